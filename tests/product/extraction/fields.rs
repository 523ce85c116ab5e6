//! Classes and fields.

use vouch::model::{Company, FindingCode, Knowledge, Origin};

use super::*;

#[test]
fn a_plain_invoice_is_ready_and_shows_its_evidence() {
    let record = read(&invoice(HEAD, TOTALS));
    let expected = [
        ("vendor_name", "Harbour Tools Ltd"),
        ("buyer_name", "Meadow Bakery Ltd"),
        ("invoice_number", "000417"),
        ("invoice_date", "2025-05-02"),
        ("due_date", ""),
        ("total", "360.00"),
        ("currency", "GBP"),
    ];
    assert_values(&record, &expected);
    assert!(!record.needs_review(), "{:?}", record.findings);
    assert_eq!(record.fields["total"].evidence.as_ref().unwrap().text, "£360.00");
    assert_eq!(record.fields["total"].reason, "Labelled “Total”; the amounts add up");
}

#[test]
fn every_language_has_its_labels() {
    let languages = [
        ["Rechnung", "Rechnungsnummer", "Rechnungsdatum", "2. Mai 2025", "Nettobetrag", "MwSt.", "Gesamtbetrag"],
        ["Factura", "Núm. de factura", "Data de factura", "2 de maig de 2025", "Base imposable", "IVA", "Import total"],
        ["Facture", "Facture n°", "Date de facture", "2 mai 2025", "Total HT", "TVA", "Total TTC"],
        ["Factura", "Nº de factura", "Fecha", "2 de mayo de 2025", "Base imponible", "IVA", "Total factura"],
        ["Fattura", "Numero fattura", "Data", "2 maggio 2025", "Imponibile", "IVA", "Totale documento"],
        ["Factuur", "Factuurnummer", "Factuurdatum", "2 mei 2025", "Subtotaal", "BTW", "Totaal incl. btw"],
        ["Fatura", "Fatura n.º", "Data de emissão", "2 de maio de 2025", "Total sem IVA", "IVA", "Total a pagar"],
    ];
    for [title, number, date, day, net, tax, total] in languages {
        let tax = format!("{tax} 20 %");
        let record = read(&format!(
            "!Nordwerk\n\n!{title}\n{number}: 2025/07\n{date}: {day}\n\n{net:30}1 000,00\n{tax:32}200,00\n{total:30}1 200,00 €"
        ));
        assert_eq!(record.class, "invoice", "{title}");
        let expected = [
            ("invoice_number", "2025/07"),
            ("invoice_date", "2025-05-02"),
            ("subtotal", "1000.00"),
            ("tax", "200.00"),
            ("total", "1200.00"),
        ];
        assert_values(&record, &expected);
    }
}

#[test]
fn labels_may_stand_above_their_values() {
    let record =
        read(&invoice("Invoice no.    Date          Due date\nINV 12 345     2 May 2025    1 Jun 2025", TOTALS));
    assert_values(
        &record,
        &[("invoice_number", "INV 12 345"), ("invoice_date", "2025-05-02"), ("due_date", "2025-06-01")],
    );
}

#[test]
fn the_total_is_this_documents_gross_total() {
    let cases = [
        ("Previous balance          500.00\nAmount due               £860.00", "860.00"),
        ("Amount paid               360.00\nAmount due                 £0.00", "0.00"),
        ("Less deposit              100.00\nBalance due              £260.00", "260.00"),
        ("If paid within 10 days    352.80", ""),
    ];
    for (after, due) in cases {
        let record = read(&invoice(HEAD, &format!("{TOTALS}\n{after}")));
        assert_values(&record, &[("total", "360.00"), ("amount_due", due)]);
        assert_eq!(codes(&record), []);
    }
}

#[test]
fn a_total_that_is_not_printed_follows_from_balance_and_deposit() {
    let record = read(&invoice(
        HEAD,
        "Subtotal                  300.00\nVAT 20%                    60.00\nLess deposit              100.00\nBalance due              £260.00",
    ));
    assert_values(&record, &[("total", "360.00"), ("amount_due", "260.00")]);
    assert_eq!(record.fields["total"].origin, Origin::Computed);
}

#[test]
fn taxes_are_summed_and_the_checks_still_pass() {
    let cases = [
        (
            "Subtotal                  300.00\nCGST 9%                    27.00\nSGST 9%                    27.00\nTotal                     354.00",
            "54.00",
        ),
        (
            "Subtotal                  300.00\nVAT 20% on 240.00          48.00\nVAT 5% on 60.00             3.00\nTotal                     351.00",
            "51.00",
        ),
        ("Total                     300.00\nof which VAT 20%           50.00", "50.00"),
        (
            "Subtotal                  300.00\nVAT 0% reverse charge       0.00\nTotal                     300.00",
            "0.00",
        ),
        (
            "Subtotal                  300.00\nVAT 8.11%                  24.33\nRounding                    0.02\nTotal                     324.35",
            "24.33",
        ),
    ];
    for (totals, tax) in cases {
        let record = read(&invoice(HEAD, totals));
        assert_values(&record, &[("tax", tax)]);
        assert_eq!(codes(&record), [], "{totals}");
    }
}

#[test]
fn a_date_that_reads_two_ways_is_settled_or_marked() {
    let with = |more: &str| {
        read(&invoice(&format!("Invoice no: 17\nInvoice date: 03/04/2025\n{more}"), &TOTALS.replace('£', "€")))
    };
    let cases = [
        ("Delivery date: 28/03/2025", "2025-04-03"),
        ("Delivery date: 02/28/2025", "2025-03-04"),
        ("Due date: 04/03/2025\nTerms: 30 days", "2025-03-04"),
    ];
    for (more, date) in cases {
        let record = with(more);
        assert_eq!((record.value("invoice_date"), codes(&record)), (Some(date), vec![]), "{more}");
    }
    let record = with("");
    let field = &record.fields["invoice_date"];
    assert_eq!(codes(&record), [FindingCode::AmbiguousDate]);
    assert!(field.needs_review);
    assert_eq!([field.value.as_deref().unwrap(), &field.runners_up[0].value], ["2025-04-03", "2025-03-04"]);
}

#[test]
fn a_dollar_follows_the_issuers_country_or_is_marked() {
    let from = |address: &str| {
        let text = invoice(HEAD, &TOTALS.replace('£', "$")).replace("billing@", &format!("{address}\nbilling@"));
        let field = read(&text).fields["currency"].clone();
        (field.value.unwrap(), field.needs_review)
    };
    assert_eq!(from("9 Pier Road, Portland, OR 97201"), ("USD".into(), false));
    assert_eq!(from("9 Pier Road, Hobart TAS 7000"), ("AUD".into(), false));
    assert_eq!(from("9 Pier Road"), ("USD".into(), true));
    assert_eq!(read(&invoice(HEAD, &TOTALS.replace('£', " "))).value("currency"), None);
}

#[test]
fn the_vendor_is_the_party_with_the_tax_id_and_the_bank() {
    let text = invoice(HEAD, TOTALS)
        .replace("Bill to:\nMeadow Bakery Ltd", "")
        .replace("Harbour Tools Ltd\nbilling@harbourtools.example", "Meadow Bakery Ltd\n4 Mill Lane\nBath BA1 2AB");
    let footer = "Harbour Tools Ltd · 9 Pier Road · Hull HU1 1AA\nVAT no. GB980780684 · www.harbourtools.co.uk\nIBAN GB82 WEST 1234 5698 7654 32";
    let record = read(&format!("{text}{}{footer}", "\n".repeat(30)));
    let expected = [
        ("vendor_name", "Harbour Tools Ltd"),
        ("buyer_name", "Meadow Bakery Ltd"),
        ("vendor_address", "9 Pier Road, Hull HU1 1AA"),
        ("vendor_tax_id", "GB980780684"),
        ("iban", "GB82WEST12345698765432"),
    ];
    assert_values(&record, &expected);
}

#[test]
fn the_users_own_company_is_never_the_vendor() {
    let text = invoice(HEAD, TOTALS).replace("Bill to:\n", "").replace("billing@harbourtools.example", "");
    let company = Company { names: vec!["Harbour Tools".to_owned()], ..Company::default() };
    let record = read_with(page(1, &text), &Knowledge::new(Knowledge::default().classes, company, Vec::new()));
    assert_ne!(record.value("vendor_name"), Some("Harbour Tools Ltd"));
    assert_eq!(record.value("buyer_name"), Some("Harbour Tools Ltd"));
}

#[test]
fn a_look_alike_that_says_invoice_is_no_debt() {
    let others = ["QUOTATION", "PRO FORMA INVOICE", "PAYMENT REMINDER"].map(|title| (title, "other"));
    for (title, class) in
        others.into_iter().chain([("STATEMENT OF ACCOUNT", "statement"), ("DELIVERY NOTE", "delivery_note")])
    {
        let text = invoice("Date: 2 May 2025", TOTALS).replace("INVOICE", title)
            + "\nPlease quote the invoice number when you pay the invoice.";
        assert_eq!(read(&text).class, class, "{title}");
    }
}

#[test]
fn credits_are_negative_however_they_are_printed() {
    let titled = invoice(&HEAD.replace("Invoice", "Credit note"), TOTALS).replace("INVOICE", "CREDIT NOTE");
    let signed = invoice(
        HEAD,
        "Subtotal                 300.00-\nVAT 20%                   60.00-\nTotal                   (£360.00)",
    );
    for record in [read(&titled), read(&signed)] {
        assert_eq!(record.class, "credit_note");
        assert_values(&record, &[("subtotal", "-300.00"), ("tax", "-60.00"), ("total", "-360.00")]);
        assert_eq!(lines(&record, &["amount"]), ["-240.00", "-60.00"]);
        assert_eq!(codes(&record), []);
    }
}

const TILL: &str = "!CORNER CAFE\n5 Market Street\nRECEIPT\n14/05/2025 12:30\n\nFlat white           3.40\n2 x Scone            7.18\n\nSubtotal            10.58\nRounding             0.02\nTOTAL               10.60\nCash                20.00\nChange               9.40";

#[test]
fn a_till_receipts_total_is_not_the_cash_or_the_change() {
    let record = read_with(scanned(TILL), &Knowledge::default());
    assert_eq!(record.class, "receipt");
    assert_values(&record, &[("merchant_name", "CORNER CAFE"), ("transaction_date", "2025-05-14"), ("total", "10.60")]);
    assert_eq!(lines(&record, &["description", "quantity", "amount"]), ["Flat white | - | 3.40", "Scone | 2 | 7.18"]);
}

#[test]
fn sums_and_check_digits_mend_a_misreading_and_say_so() {
    for misread in ["1O.6O", "1060"] {
        let record = read_with(scanned(&TILL.replace("10.60", misread)), &Knowledge::default());
        assert_values(&record, &[("total", "10.60")]);
        assert!(record.fields["total"].reason.contains(misread), "{}", record.fields["total"].reason);
    }
    let record =
        read_with(scanned(&(invoice(HEAD, TOTALS) + "\nIBAN: GB82 WEST 1234 S698 7654 32")), &Knowledge::default());
    assert_values(&record, &[("iban", "GB82WEST12345698765432")]);
    assert!(record.fields["iban"].reason.starts_with("Read as"));
}

#[test]
fn a_poorly_read_value_is_marked() {
    let mut page = scanned(&invoice(HEAD, TOTALS));
    page.words.iter_mut().filter(|word| word.text == "000417").for_each(|word| word.confidence = 0.4);
    assert!(read_with(page, &Knowledge::default()).fields["invoice_number"].needs_review);
}

#[test]
fn a_scan_that_makes_no_sense_is_not_set_aside_unseen() {
    let record = read_with(scanned("lIl 0o8 zq\nww 11 xk"), &Knowledge::default());
    assert!(codes(&record).contains(&FindingCode::UncertainClass));
}

#[test]
fn a_number_keeps_a_prefix_in_small_letters() {
    let record = read(&invoice("Invoice number: kt 42\nInvoice date: 2 May 2025", TOTALS));
    assert_values(&record, &[("invoice_number", "kt 42")]);
}

#[test]
fn in_a_form_the_row_under_the_vendor_is_no_address() {
    let rows = [
        ("Vendor", "Harbour Tools Ltd"),
        ("Invoice Number", "A-17"),
        ("Invoice Date", "2025-03-14"),
        ("Total", "£300.00"),
    ];
    let record = read(&rows.map(|(label, value)| format!("{label:20}{value}\n")).concat());
    assert_values(&record, &[("vendor_name", "Harbour Tools Ltd"), ("invoice_number", "A-17"), ("vendor_address", "")]);
}

#[test]
fn the_payment_method_is_cut_out_of_its_sentence() {
    let text =
        format!("{}\nPayment method: Please settle this by bank transfer to the account below", invoice(HEAD, TOTALS));
    assert_values(&read(&text), &[("payment_method", "bank transfer")]);
}

#[test]
fn a_column_headed_invoice_is_no_title() {
    let record = read(
        "Meadow Bakery Ltd
Payment date: 2 May 2025

We have paid the following into your account.

NO.     INVOICE        DATE            AMOUNT
1       000417         3 Apr 2025      360.00
2       000431         9 Apr 2025      120.00",
    );
    assert_eq!(record.class, "other");
}

#[test]
fn a_legal_form_keeps_its_brackets() {
    let record = read(&invoice(HEAD, TOTALS).replace("Tools Ltd", "Tools UG (haftungsbeschränkt)"));
    assert_values(&record, &[("vendor_name", "Harbour Tools UG (haftungsbeschränkt)")]);
}

#[test]
fn a_room_number_is_no_amount_in_ringgit() {
    let text = invoice(HEAD, &TOTALS.replace('£', " ")).replace("    Amount", "Amount (£)");
    let record = read(&text.replace("Bench vice    ", "Lodging RM 141").replace("Oil stone     ", "Parking RM 141"));
    assert_values(&record, &[("currency", "GBP")]);
}

#[test]
fn an_iban_is_read_however_widely_its_groups_are_set() {
    let record = read(&format!("{}\n\nIBAN   DE89   3704   0044   0532   0130   00", letter(BODY)));
    assert_values(&record, &[("iban", "DE89370400440532013000")]);
}

#[test]
fn a_vat_number_goes_before_a_national_tax_number() {
    let head = "Steuernummer: 21/815/08150\nUSt-IdNr.: DE136695976";
    let record = read(&letter(BODY).replace("VAT no. GB980780684", head));
    assert_values(&record, &[("vendor_tax_id", "DE136695976")]);
}

#[test]
fn of_two_accounts_that_the_issuer_lists_the_first_is_taken_unless_each_is_for_a_currency() {
    let iban = |first: &str, second: &str| {
        let accounts = format!("{first}  IBAN GB82 WEST 1234 5698 7654 32\n{second}  IBAN GB33 BUKB 2020 1555 5555 55");
        read(&letter(&format!("{BODY}\n\n\n{accounts}"))).fields["iban"].clone()
    };
    let listed = iban("Westmoor Bank", "Humber Bank  ");
    assert_eq!((listed.value.as_deref(), listed.needs_review), (Some("GB82WEST12345698765432"), false));
    let by_currency = iban("USD account", "GBP account");
    assert!(by_currency.needs_review || by_currency.value.as_deref() == Some("GB33BUKB20201555555555"));
}

#[test]
fn a_date_that_nothing_calls_due_is_no_reason_to_doubt_an_empty_due_date() {
    let text = letter(&format!("{BODY}\n\nPrices as of 14 June 2025")).replace("Due date: 1 June 2025", "");
    let due = &read(&text).fields["due_date"];
    assert_eq!((due.value.as_deref(), due.needs_review), (None, false));
}

#[test]
fn of_two_names_over_an_address_that_nothing_tells_apart_neither_is_certain() {
    let text = letter(BODY).replace("Meadow Bakery Ltd ", "Orvel Tannis\nQuillon Mare      ");
    let buyer = &read(&text).fields["buyer_name"];
    assert!(buyer.needs_review, "{buyer:?}");
}
