//! Values that a page makes easy to get wrong: whose account, which currency, which year, who owes.

use vouch::model::FindingCode;

use super::*;

const VENDORS_ACCOUNT: &str = "Our bank: Westmoor Bank plc\nIBAN: GB82 WEST 1234 5698 7654 32\nBIC: WESTGB2L";

fn followed_by(foot: &str) -> Record {
    read(&letter(&format!("{BODY}\n{foot}")))
}

fn dated(date: &str) -> String {
    letter(BODY).replace("2 May 2025", date).replace("Due date: 1 June 2025", "")
}

#[test]
fn on_a_self_billed_invoice_the_vendor_is_who_supplied() {
    let record = read(
        "!Mühlbach Molkerei GmbH
Am Anger 4
87435 Kempten

Hofgut Lindner KG                                 Gutschrift Nr.: 2025-0417
Feldweg 12                                        Datum: 14.05.2025
87452 Altusried                                   Lieferantennummer: 7031

!Gutschrift
Abrechnung im Gutschriftsverfahren gemäß § 14 Abs. 2 UStG

Bezeichnung                         Menge     Einzelpreis        Betrag
Rohmilch April                       4000            0,50      2.000,00
Rahm                                   50            4,00        200,00

                                             Nettobetrag       2.200,00
                                             USt 7%              154,00
                                             Gesamtbetrag    2.354,00 €

Wir überweisen den Betrag auf Ihr Konto.",
    );
    assert_eq!(record.class, "invoice");
    assert_values(
        &record,
        &[
            ("vendor_name", "Hofgut Lindner KG"),
            ("buyer_name", "Mühlbach Molkerei GmbH"),
            ("invoice_number", "2025-0417"),
            ("total", "2354.00"),
        ],
    );
}

#[test]
fn the_account_that_is_debited_is_not_the_one_to_pay() {
    let debit = "\nWe will collect the total by direct debit from your account\nIBAN: GB29 NWBK 6016 1331 9268 19\n";
    assert_values(&followed_by(debit), &[("iban", "")]);
    let both = followed_by(&format!("{debit}\n\n{VENDORS_ACCOUNT}"));
    assert_values(&both, &[("iban", "GB82WEST12345698765432"), ("bic", "WESTGB2L")]);
}

#[test]
fn an_assigned_debt_is_paid_to_the_factor() {
    let record = followed_by(&format!(
        "
This debt has been assigned to Calder Invoice Finance Ltd. Pay only to:
IBAN: GB29 NWBK 6016 1331 9268 19
BIC: NWBKGB2L


{VENDORS_ACCOUNT}"
    ));
    assert_values(
        &record,
        &[("vendor_name", "Harbour Tools Ltd"), ("iban", "GB29NWBK60161331926819"), ("bic", "NWBKGB2L")],
    );
}

#[test]
fn a_date_may_wrap_in_its_cell() {
    let record = read(&format!(
        "{LETTERHEAD}

!INVOICE

Bill to:
Meadow Bakery Ltd
4 Mill Lane
Bath BA1 2AB

Invoice no        Invoice date        Due date          Customer no
000417            15 September        15 October        M-204
                  2025                2025

{BODY}"
    ));
    assert_values(&record, &[("invoice_date", "2025-09-15"), ("due_date", "2025-10-15")]);
}

#[test]
fn a_browsers_print_date_is_not_the_documents() {
    let record = read(&format!("19/06/2025, 09:41{:30}Billing portal\n\n{}", "", dated("2 May 2025")));
    assert_values(&record, &[("invoice_date", "2025-05-02"), ("due_date", "")]);
}

#[test]
fn a_buddhist_year_is_converted() {
    let text = dated("14/05/2568").replace("Hull HU1 1AA\nVAT no. GB980780684", "Bangkok 10110, Thailand");
    assert_values(&read(&text.replace("   £", "THB ")), &[("invoice_date", "2025-05-14"), ("currency", "THB")]);
}

#[test]
fn a_japanese_year_is_converted() {
    let record = read(
        "!請求書

株式会社青葉製菓 御中                             請求書番号: 000417
                                                  請求日: 令和7年5月14日

                                                  港工具株式会社
                                                  東京都港区芝浦1-2-3
                                                  登録番号: T7000012050002

品名                                 数量            単価          金額
万力                                    2          12,000        24,000
砥石                                    3           2,000         6,000

                                             小計                30,000
                                             消費税 10%           3,000
                                             合計               ¥33,000",
    );
    assert_values(&record, &[("invoice_date", "2025-05-14"), ("total", "33000"), ("currency", "JPY")]);
}

#[test]
fn three_decimals_hold_beside_thousands_and_in_the_taxes() {
    let record = read(
        "!Outillage du Cap SARL
14 rue de Marseille
1000 Tunis, Tunisie

!FACTURE

Client :                                          Facture n° : 000417
Boulangerie des Oliviers SA                       Date : 14/05/2025
3000 Sfax

Désignation                           Qté   Prix unitaire       Montant
Étau                                    2         712,025     1 424,050
Pierre à huile                          3          25,150        75,450

                                         Total HT             1 499,500
                                         TVA 19%                284,905
                                         Total TTC        1 784,405 TND",
    );
    assert_values(&record, &[("total", "1784.405"), ("tax", "284.905"), ("currency", "TND")]);
    assert_eq!(lines(&record, &["unit_price", "amount"]), ["712.025 | 1424.050", "25.150 | 75.450"]);
    assert_eq!(rows_of(&record, "taxes", &["rate", "base", "amount"]), ["19 | 1499.500 | 284.905"]);
    assert_eq!(record.findings, []);
}

#[test]
fn totals_in_a_second_currency_are_left_aside() {
    let converted = "

For VAT purposes only, at 1 EUR = 0.8500 GBP:
Net GBP 255.00     VAT GBP 51.00     Total GBP 306.00";
    let record = read(&letter(&(BODY.replace("   £", "EUR ") + converted)));
    assert_values(&record, &[("currency", "EUR"), ("subtotal", "300.00"), ("tax", "60.00"), ("total", "360.00")]);
    assert_eq!(rows_of(&record, "taxes", &["rate", "base", "amount"]), ["20 | 300.00 | 60.00"]);
    assert_eq!(record.findings, []);
}

#[test]
fn a_settlement_may_end_in_credit() {
    let record = followed_by(&format!("{:45}Less payments       400.00\n{:45}Balance due        -£40.00", "", ""));
    assert_eq!(record.class, "invoice");
    assert_values(&record, &[("total", "360.00"), ("amount_due", "-40.00")]);
    assert_eq!(record.findings, []);
}

#[test]
fn a_known_word_inside_other_text_is_no_payment_method_and_no_terms() {
    let text = letter(&format!("{BODY}\n\nDelivery terms: ex works"));
    let record = read(&text.replace("Oil stone", "Round bar").replace("Bath BA1 2AB", "Cambridge CB4 1AB"));
    assert_values(&record, &[("payment_method", ""), ("payment_terms", "")]);
}

#[test]
fn a_page_in_a_language_without_a_vocabulary_is_doubted_as_a_whole() {
    let record = read(
        "!Sataman Työkalu Oy
Laiturikatu 9
20100 Turku

!LASKU

Niityn Leipomo Oy                                 Laskun numero: 000417
Myllytie 4                                        Laskun päiväys: 14.5.2025
33100 Tampere                                     Eräpäivä: 13.6.2025

Tuote                               Määrä    Yksikköhinta      Yhteensä
Ruuvipenkki                             2          120,00        240,00
Hiomakivi                               3           20,00         60,00

                                         Veroton hinta           300,00
                                         Arvonlisävero 25,5 %     76,50
                                         Maksettava            376,50 €

Kiitos tilauksestanne. Huomautukset kahdeksan päivän kuluessa.",
    );
    let is_of_language =
        |it: &vouch::model::Finding| it.code == FindingCode::UncertainClass && it.message.contains("language");
    assert!(record.findings.iter().any(is_of_language), "{:?}", record.findings);
}

fn check_demand_is_seen(title: &str) {
    let text = letter(&format!("{BODY}\n\nPlease pay £360.00 by 1 June 2025.\n{VENDORS_ACCOUNT}"));
    let record = read(&text.replace("INVOICE", title).replace("Invoice no", "Reference").replace("Invoice d", "D"));
    assert!(
        record.class == "invoice" || codes(&record).contains(&FindingCode::UncertainClass),
        "{title}: {}",
        record.class
    );
}

#[test]
fn a_demand_for_payment_under_an_unusual_title_is_not_set_aside_unseen() {
    ["FEE NOTE", "CONTRIBUTION NOTICE", ""].into_iter().for_each(check_demand_is_seen);
}

#[test]
fn where_a_marketplace_invoices_for_a_seller_the_vendor_is_the_seller() {
    let record = read(&format!(
        "!Tradehall Marketplace Ltd
www.tradehall.example

!INVOICE

Invoice no: 000417
Invoice date: 2 May 2025

Sold by:                                          Bill to:
Harbour Tools Ltd                                 Meadow Bakery Ltd
9 Pier Road                                       4 Mill Lane
Hull HU1 1AA                                      Bath BA1 2AB
VAT no. GB980780684

{BODY}

Issued by Tradehall Marketplace Ltd on behalf of the seller."
    ));
    assert_values(&record, &[("vendor_name", "Harbour Tools Ltd"), ("buyer_name", "Meadow Bakery Ltd")]);
}

#[test]
fn a_confirmation_that_demands_payment_is_not_set_aside_unseen() {
    ["ORDER CONFIRMATION", "PRO FORMA INVOICE"].into_iter().for_each(check_demand_is_seen);
}

#[test]
fn totals_in_two_columns_of_currencies_are_those_of_the_lines() {
    let record = read(&letter(
        "Description                           Qty      Unit price    Amount USD
Bench vice                              2          120.00        240.00
Oil stone                               3           20.00         60.00

                                                      GBP           USD
                                   Subtotal        225.00        300.00
                                   VAT 20%          45.00         60.00
                                   Total           270.00        360.00",
    ));
    assert_values(&record, &[("currency", "USD"), ("subtotal", "300.00"), ("tax", "60.00"), ("total", "360.00")]);
}

#[test]
fn capitals_in_an_items_name_are_no_currency() {
    let record = read(&letter(&BODY.replace("Oil stone     ", "Oil stone COP ").replace('£', " ")));
    assert_eq!(record.value("currency"), Some("GBP"), "that of both parties' country");
}

#[test]
fn a_column_headed_like_a_rare_currency_is_none() {
    let body = "Description                  ORD     SHP      Unit price        Amount
Bench vice                     2       2          120.00        240.00

                                             Total              240.00";
    assert_eq!(read(&letter(body)).value("currency"), Some("GBP"));
}

#[test]
fn a_vat_number_after_a_registration_in_the_footer_is_found() {
    for footer in ["Amtsgericht Kiel HRB 20418 USt-IdNr. DE179811832", "RCS Lille 889 224 358 - DE179811832"] {
        let record = read(&format!("{}\n\n\n{footer}", invoice(HEAD, TOTALS)));
        assert_eq!(record.value("vendor_tax_id"), Some("DE179811832"), "{footer}");
    }
}

#[test]
fn an_order_number_may_begin_like_a_currency_or_complete_a_word() {
    for (label, number) in [("PO#", "RS-55120"), ("P.O.", "R-2207-KLM")] {
        assert_eq!(read(&invoice(&format!("{HEAD}\n{label} {number}"), TOTALS)).value("po_number"), Some(number));
    }
}

#[test]
fn a_country_in_an_items_name_tells_nothing_of_the_issuer() {
    let record = read(&format!(
        "!Harbour Foods\n\n!INVOICE\n{HEAD}\n\n{BUYER}\n4 Mill Lane\nDover, NH 03820\n\n{}",
        BODY.replace("Oil stone    ", "Chile peppers").replace('£', "$")
    ));
    assert_values(&record, &[("currency", "USD")]);
}

#[test]
fn a_credit_invoice_without_a_minus_is_never_a_certain_credit_note() {
    let record = read(&letter(BODY).replace("INVOICE", "CREDIT INVOICE"));
    assert!(record.class == "invoice" || codes(&record).contains(&FindingCode::UncertainClass));
}

#[test]
fn the_sum_of_the_lines_under_its_label_is_a_certain_subtotal_without_any_tax() {
    let record = read(&invoice(HEAD, "Subtotal                  300.00\nAmount paid              £300.00"));
    assert_values(&record, &[("subtotal", "300.00")]);
    assert!(!record.fields["subtotal"].needs_review);
}

#[test]
fn freight_that_is_the_sum_of_the_lines_is_no_charge_on_top() {
    let sums = "Total freight             300.00\nVAT 20%                    60.00\nTotal                    £360.00";
    assert_values(&read(&invoice(HEAD, sums)), &[("shipping", ""), ("total", "360.00")]);
}

#[test]
fn of_a_vendors_two_tax_numbers_the_vat_number_is_taken() {
    let text = letter(&format!("{BODY}\n\nSteuernummer: 43/120/04411   USt-IdNr.: DE136695976"));
    assert_values(&read(&text.replace("VAT no. GB980780684\n", "")), &[("vendor_tax_id", "DE136695976")]);
}

#[test]
fn the_company_under_sold_by_is_the_vendor_though_the_domain_and_footer_are_the_marketplaces() {
    let record = read(&format!(
        "!tradehall.example                                INVOICE
                                                  Invoice no: 000417
                                                  Invoice date: 2 May 2025

Billing address         Delivery address         Sold by
Meadow Bakery           Meadow Bakery            Harbour Tools Ltd
4 Mill Lane             4 Mill Lane              9 Pier Road
Bath BA1 2AB            Bath BA1 2AB             Hull HU1 1AA

{BODY}



Tradehall Services Ltd · 1 Canal Street · London EC1A 1BB"
    ));
    assert_values(&record, &[("vendor_name", "Harbour Tools Ltd")]);
}

#[test]
fn a_total_beside_the_payment_that_clears_it_is_no_credit() {
    let record = read(&letter(
        "Date         Description             Charges       Credits
01 May 25    Room                     180.00
02 May 25    Room                     180.00
02 May 25    Visa                                  -360.00

             Total                    360.00       -360.00
             Balance                    0.00",
    ));
    assert_eq!((record.class.as_str(), record.value("total")), ("invoice", Some("360.00")));
}

#[test]
fn an_included_tax_in_brackets_is_not_negative() {
    let record = read(&invoice(HEAD, "Total                    £300.00\nIncludes VAT 20%         (£50.00)"));
    assert_values(&record, &[("total", "300.00"), ("tax", "50.00")]);
}

#[test]
fn totals_that_stand_under_their_labels_are_no_rows() {
    let record = read(&letter("Subtotal\n£300.00\n\nVAT\n£60.00\n\nTotal\n£360.00"));
    assert_values(&record, &[("subtotal", "300.00"), ("tax", "60.00"), ("total", "360.00")]);
}

#[test]
fn a_factor_a_maker_or_a_carrier_is_not_the_vendor_by_its_label() {
    for label in ["Remit to", "Pay to", "Manufacturer", "Ship from"] {
        let record = read(&letter(&format!("{BODY}\n\n{label}:\nNorthgate Finance Ltd\nPO Box 12\nLeeds LS1 4DY")));
        assert_values(&record, &[("vendor_name", "Harbour Tools Ltd")]);
    }
}

#[test]
fn a_series_and_its_number_are_one_however_they_are_padded() {
    for printed in ["90    -    3796", "90    - 3796"] {
        let head = format!("Invoice no:  {printed}\nInvoice date: 2 May 2025");
        assert_values(&read(&invoice(&head, TOTALS)), &[("invoice_number", "90-3796")]);
    }
}

#[test]
fn the_company_that_a_japanese_invoice_addresses_is_the_buyer_and_the_other_the_vendor() {
    let record = read(
        "!請求書

                                                       請求書番号 25-0031
北山運送株式会社 御中                                    発行日 2025年6月20日
〒600-0001 京都市下京区本町1-2-3
                                                       株式会社若草文具
                                                       〒530-0001 大阪市北区中町4-5-6
                                                       登録番号: T1234567890123

品目                    数量          単価          金額
コピー用紙                 10           600         6,000

                                      合計         ¥6,000",
    );
    assert_values(&record, &[("vendor_name", "株式会社若草文具"), ("buyer_name", "北山運送株式会社")]);
}
