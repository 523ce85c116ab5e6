//! The payment fields: terms, references, settlement, tax treatment, deductions, charges and the payee.

use vouch::model::{FindingCode, Origin};

use super::*;

const ITEMS: &str = "Description                           Qty      Unit price        Amount
Bench vice                              2          120.00        240.00
Oil stone                               3           20.00         60.00";
const TAXED: &str = "Subtotal | 300.00\nVAT 20% | 60.00\nTotal | £360.00";
const UNTAXED: &str = "Subtotal | 300.00\nVAT 0% | 0.00\nTotal | £300.00";

/// An invoice of 2 May 2025 without a due date, with these sums (`label | amount`) and this text at its foot.
fn bill(sums: &str, foot: &str) -> Record {
    let row = |row: &str| row.split_once(" | ").map(|(label, amount)| format!("{label:>56}{amount:>15}\n")).unwrap();
    let sums: String = sums.lines().map(row).collect();
    read(&letter(&format!("{ITEMS}\n\n{sums}\n\n{foot}")).replace("Due date: 1 June 2025", ""))
}

#[track_caller]
fn check(sums: &str, name: &str, expected: &str, feet: &[&str]) {
    for foot in feet {
        let record = bill(sums, foot);
        assert_eq!(record.value(name).unwrap_or_default(), expected, "{foot}");
        assert!(!record.fields[name].needs_review, "{foot}");
        assert!(expected.is_empty() || expected == "open" || record.fields[name].evidence.is_some(), "{foot}");
    }
}

#[test]
fn the_day_to_pay_is_the_due_date_or_else_follows_from_the_terms() {
    let record = read(&letter(&format!("{BODY}\n\nTerms: 14 days")));
    assert_eq!((record.value("pay_by"), record.fields["pay_by"].origin), (Some("2025-06-01"), Origin::Computed));
    let feet = [
        "Terms: 14 days",
        "We would be grateful for your payment to the account below within\n14 days of the date of this invoice.",
        "Gelieve het bedrag binnen 14 dagen over te maken.",
        "Condizioni di pagamento          Bonifico 14 gg d.f.",
        "Claims must be made within 7 days. Payment is due in 14 days.",
    ];
    check(TAXED, "pay_by", "2025-05-16", &feet);
    check(TAXED, "pay_by", "", &["Returns are accepted within 14 days.", "Delivery terms: within 14 days of order"]);
}

#[test]
fn a_cash_discount_is_read_or_worked_out() {
    let feet = [
        "Terms: 2% 10 days, net 30",
        "2% discount if paid within 10 days.\nOtherwise payment is due within 30 days.",
        "Zahlbar bis 12.05.2025 mit 2 % Skonto (7,20 GBP)\nZahlbar bis 01.06.2025 ohne Abzug",
        "Règlement à 30 jours. Escompte de 2 % pour paiement sous 10 jours.",
        "Terms: Net 30\n\nSkonto       2 %       12.05.2025       7.20",
        "Terms: Net 30\n\nSkonto       Skontodatum       Skontobetrag\n2 %          12.05.2025        7.20",
    ];
    for (name, value) in
        [("early_payment_date", "2025-05-12"), ("early_payment_discount", "7.20"), ("pay_by", "2025-06-01")]
    {
        check(TAXED, name, value, &feet);
    }
    let none = ["Terms: 30 days, no discount", "Take 10% discount on your next order until 30 June 2025"];
    check(TAXED, "early_payment_discount", "", &none);
}

#[test]
fn a_reference_is_one_with_check_digits_or_one_that_is_asked_for() {
    check(TAXED, "payment_reference", "RF18 5390 0754 7034", &["Our bank needs RF18 5390 0754 7034 from you."]);
    check(TAXED, "payment_reference", "+++090/9337/55493+++", &["Mededeling      +++090/9337/55493+++"]);
    let feet = [
        "Payment reference: K-771/417",
        "Payment reference\nK-771/417",
        "Please quote K-771/417 when you pay 360.00.",
        "Merci de régler en rappelant la référence K-771/417.",
        "Tytuł przelewu: K-771/417",
        "Rogamos indiquen en la transferencia la referencia K-771/417",
        "Please use K-771/417 as your payment reference.",
        "Sort code 20-58-17, account number 40418827\nReference: K-771/417",
    ];
    check(TAXED, "payment_reference", "K-771/417", &feet);
    let no_more = [
        "Reference: K-771/417",
        "Payment reference: 000417",
        "Payment reference: Invoice 000417",
        "Please quote the invoice number",
    ];
    check(TAXED, "payment_reference", "", &no_more);
    assert_eq!(codes(&bill(TAXED, "Payment reference: RF19 5390 0754 7034")), [FindingCode::InvalidIdentifier]);
}

#[test]
fn a_debit_is_one_that_will_happen_and_not_one_that_is_offered() {
    let debits = [
        "We will collect this by Direct Debit on or after 20 May 2025.",
        "Le montant sera prélevé le 20/05/2025 sur votre compte.",
        "Het bedrag wordt rond 20-05-2025 automatisch afgeschreven.",
        "No payment is required. We will collect it by Direct Debit on 20 May 2025.",
        "This invoice is paid by Direct Debit.\n\nCollection date          20 May 2025",
        "Forma de pago: recibo domiciliado el 20/05/2025",
        "L'importo sarà addebitato il 20/05/2025 sul vostro conto.",
    ];
    check(TAXED, "settlement", "direct_debit", &debits);
    check(TAXED, "pay_by", "2025-05-20", &debits);
    let offers = ["Why not pay by Direct Debit?", "Pay by transfer or direct debit.", "No direct debit is in place."];
    check(TAXED, "settlement", "open", &offers);
}

#[test]
fn a_bill_is_paid_if_it_says_so_or_nothing_is_left() {
    let paid = ["!PAID", "Status: paid", "Paid by card on 2 May 2025", "Facture acquittée", "Payment method: Visa"];
    check(TAXED, "settlement", "paid", &paid);
    check(&format!("{TAXED}\nDebit card | 360.00"), "settlement", "paid", &[""]);
    check(&format!("{TAXED}\nAmount paid | 360.00\nBalance due | 0.00"), "settlement", "paid", &[""]);
    let open = [
        "Status: not paid",
        "Goods remain ours until paid in full.",
        "To be paid by bank transfer.",
        "Delivered duty paid",
        "Pago por transferencia",
        "TVA acquittée sur les débits",
        "If this invoice has already been paid, please ignore it.",
    ];
    check(TAXED, "settlement", "open", &open);
    check(&format!("{TAXED}\nAmount paid | 100.00\nBalance due | 260.00"), "settlement", "open", &[""]);
}

#[test]
fn a_sentence_tells_why_no_tax_is_charged() {
    let reverse = [
        "Reverse charge: customer to pay the VAT to HMRC",
        "Autoliquidation, article 283-2 du CGI",
        "Inversión del sujeto pasivo (art. 84.Uno.2º LIVA)",
        "Steuerschuldnerschaft des Leistungsempfängers",
        "Odwrotne obciążenie",
        "No VAT, under Article 44 of the Directive",
    ];
    check(UNTAXED, "tax_treatment", "reverse_charge", &reverse);
    let goods = [
        "VAT exempt intra-Community supply, Article 138 of Directive 2006/112/EC",
        "Exonération de TVA, article 262 ter I du CGI",
        "Cessione intracomunitaria non imponibile",
        "Intracommunautaire levering, btw verlegd",
    ];
    check(UNTAXED, "tax_treatment", "intra_eu", &goods);
    check(UNTAXED, "tax_treatment", "exempt", &["TVA non applicable, art. 293 B du CGI", "Operación exenta de IVA"]);
    check(UNTAXED, "tax_treatment", "", &["Reverse charge: no", "Not subject to reverse charge", ""]);
    check(TAXED, "tax_treatment", "", &["Supplies to other EU states are subject to reverse charge"]);
    assert_eq!(rows_of(&bill(UNTAXED, reverse[0]), "taxes", &["rate", "base", "amount"]), ["0 | 300.00 | 0.00"]);
}

#[track_caller]
fn check_sums(sums: &str, [total, withholding, advance, due]: [&str; 4]) {
    let record = bill(sums, "");
    let expected = [("total", total), ("withholding", withholding), ("advance", advance), ("amount_due", due)];
    assert_eq!(expected.map(|(name, _)| (name, record.value(name).unwrap_or_default())), expected, "{sums}");
    let failed: Vec<_> = record.findings.iter().filter(|finding| finding.code.is_failed_check()).collect();
    assert!(failed.is_empty() && !record.fields["advance"].needs_review, "{failed:?}");
}

#[test]
fn withheld_tax_is_within_the_total_wherever_it_is_printed() {
    check_sums(&format!("{TAXED}\nLess CIS deduction | 48.00\nAmount due | 312.00"), ["360.00", "48.00", "", "312.00"]);
    let before_the_total = "Subtotal | 300.00\nVAT 20% | 60.00\nIRPF 15% | -45.00\nTotal | £315.00";
    check_sums(before_the_total, ["360.00", "45.00", "", "315.00"]);
    check_sums(&format!("{TAXED}\nLess retention 5% | 15.00\nAmount due | 345.00"), ["360.00", "", "", "345.00"]);
}

#[test]
fn an_advance_is_what_earlier_invoices_billed_with_its_tax() {
    let deductions = [
        "Less deposit invoice 000398 | -120.00",
        "Less advance, net | -100.00\nLess VAT 20% on it | -20.00",
        "Previously invoiced | 120.00",
        "Acompte facture F-398 | -72.00\nAcompte facture F-405 | -48.00",
    ];
    for deduction in deductions {
        check_sums(&format!("{TAXED}\n{deduction}\nBalance due | 240.00"), ["360.00", "", "120.00", "240.00"]);
    }
    let before_tax =
        "Goods | 300.00\nLess deposit invoice 000398 | -100.00\nSubtotal | 200.00\nVAT 20% | 40.00\nTotal | £240.00";
    check_sums(before_tax, ["240.00", "", "", ""]);
    check_sums(&format!("{TAXED}\nAmount paid | 120.00\nBalance due | 240.00"), ["360.00", "", "", "240.00"]);
    let unexplained = bill(&format!("{TAXED}\nLess deposit | 120.00\nBalance due | 240.00"), "");
    let advance = &unexplained.fields["advance"];
    assert!(advance.value.is_none() && advance.needs_review && advance.runners_up[0].value == "120.00".into());
    let foot = "The deposit was billed on our invoice 000398 of 14 April.";
    check(&format!("{TAXED}\nLess deposit | 120.00\nBalance due | 240.00"), "advance", "120.00", &[foot]);
}

#[test]
fn an_outlay_after_the_total_is_part_of_it_and_an_old_debt_is_not() {
    let with = |label: &str| format!("{TAXED}\n{label} | 45.00\nAmount due | 405.00");
    check(&with("Disbursements"), "total", "405.00", &[""]);
    let rows = rows_of(&bill(&with("Disbursements"), ""), "taxes", &["rate", "base"]);
    assert_eq!(rows, ["20 | 300.00", "0 | 45.00"]);
    check(&with("Unpaid from earlier invoices"), "total", "360.00", &[""]);
    assert!(bill(&with("Land Registry"), "").fields["total"].needs_review);
    let withheld = "Subtotal | 300.00\nVAT 20% | 60.00\nIRPF 15% | -45.00\nSuplidos | 20.00\nTotal | £335.00";
    check_sums(withheld, ["380.00", "45.00", "", "335.00"]);
}

#[test]
fn a_charge_that_no_tax_row_can_hold_is_a_doubt() {
    let record = bill("Subtotal | 300.00\nInsurance | 45.00\nTotal | £345.00", "");
    assert!(codes(&record).contains(&FindingCode::UnplacedAmount), "{:?}", record.findings);
}

#[test]
fn a_fee_under_any_name_is_in_a_tax_row_and_a_gap_stays_a_finding() {
    let taxes = |sums: &str| {
        let record = bill(sums, "");
        assert!(!codes(&record).contains(&FindingCode::SumMismatch), "{:?}", record.findings);
        rows_of(&record, "taxes", &["rate", "base", "amount"])
    };
    assert_eq!(
        taxes("Crate hire | 10.00\nSubtotal | 310.00\nVAT 20% | 62.00\nTotal | £372.00"),
        ["20 | 310.00 | 62.00"]
    );
    for untaxed in ["Court filing", "Deposit", "Disbursements (no VAT)"] {
        let sums = format!("Subtotal | 300.00\nVAT 20% | 60.00\n{untaxed} | 25.00\nTotal | £385.00");
        assert_eq!(taxes(&sums), ["20 | 300.00 | 60.00", "0 | 25.00 | 0.00"]);
    }
    let gap = bill("Subtotal | 300.00\nVAT 20% | 60.00\nCourt filing | 25.00\nTotal | £395.00", "");
    assert!(codes(&gap).contains(&FindingCode::SumMismatch));
}

#[test]
fn the_payee_is_a_factor_or_another_company_that_is_to_be_paid() {
    let cases = [
        ("This debt has been assigned to Wold Invoice Finance Ltd. Pay only them.", "Wold Invoice Finance Ltd"),
        ("Créance cédée à Loire Factor S.A., seule habilitée à recevoir le paiement.", "Loire Factor S.A."),
        ("Deze vordering is overgedragen aan Maas Finance B.V. te Venlo.", "Maas Finance B.V."),
        ("Il credito è stato ceduto a Adige Crediti S.p.A. con sede a Trento.", "Adige Crediti S.p.A."),
        ("Esta factura ha sido cedida a Banco del Ebro S.A. en su totalidad.", "Banco del Ebro S.A."),
        ("Account holder: Quay Holdings Ltd", "Quay Holdings Ltd"),
        ("Account holder: Harbour Tools Limited", ""),
    ];
    cases.iter().for_each(|(foot, payee)| check(TAXED, "payee_name", payee, &[foot]));
}

#[test]
fn the_delivery_date_and_a_replaced_invoice_are_read_by_their_labels() {
    check(TAXED, "delivery_date", "2025-04-28", &["Delivery date: 28 April 2025"]);
    check(TAXED, "delivery_date", "", &["Delivered on 21 April 2025\nDelivered on 28 April 2025"]);
    let replaces = ["This invoice replaces invoice no. 000398.", "Annule et remplace la facture 000398 du 14/04/2025"];
    check(TAXED, "original_invoice_number", "000398", &replaces);
    check(TAXED, "original_invoice_number", "", &["Your deposit was billed on invoice 000398."]);
}

#[test]
fn a_slip_that_contradicts_the_page_is_a_finding() {
    let with_slip = |iban: &str, amount: &str| {
        let slip = format!("Payment part\n\nAccount\n{iban}\n\nCurrency      Amount\nGBP           {amount}");
        let record = bill(TAXED, &format!("IBAN: CH93 0076 2011 6238 5295 7\n\n\n{slip}"));
        let mismatches = record.findings.into_iter().filter(|it| it.code == FindingCode::PaymentCodeMismatch);
        mismatches.map(|finding| finding.fields[0].clone()).collect::<Vec<_>>()
    };
    assert_eq!(with_slip("CH93 0076 2011 6238 5295 7", "360.00"), [""; 0]);
    assert_eq!(with_slip("CH44 3199 9123 0008 8901 2", "360.00"), ["iban"]);
    assert_eq!(with_slip("CH93 0076 2011 6238 5295 7", "630.00"), ["total"]);
}
