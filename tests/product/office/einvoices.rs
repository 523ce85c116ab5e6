//! UBL and CII give exact values.

use vouch::model::Embedded;
use vouch::read;

use super::values;
use crate::support::Sandbox;

const UBL: &str = r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
  <ID>000417</ID><IssueDate>2025-04-03</IssueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
  <AccountingSupplierParty><Party><PartyName><Name>Müller Papier GmbH</Name></PartyName></Party></AccountingSupplierParty>
  <AccountingCustomerParty><Party><PartyName><Name>Harbour Works Ltd</Name></PartyName></Party></AccountingCustomerParty>
  <PaymentMeans><PayeeFinancialAccount><ID>DE89 3704 0044 0532 0130 00</ID></PayeeFinancialAccount></PaymentMeans>
  <AllowanceCharge><ChargeIndicator>true</ChargeIndicator><AllowanceChargeReasonCode>FC</AllowanceChargeReasonCode>
    <Amount>10.00</Amount></AllowanceCharge>
  <TaxTotal><TaxAmount currencyID="SEK">230.00</TaxAmount></TaxTotal>
  <TaxTotal><TaxAmount currencyID="EUR">20.90</TaxAmount></TaxTotal>
  <LegalMonetaryTotal><TaxExclusiveAmount>110.00</TaxExclusiveAmount><TaxInclusiveAmount>130.90</TaxInclusiveAmount></LegalMonetaryTotal>
  <InvoiceLine><InvoicedQuantity unitCode="H87">400</InvoicedQuantity><LineExtensionAmount>100.00</LineExtensionAmount>
    <Item><Name>Envelopes</Name></Item><Price><PriceAmount>25.00</PriceAmount><BaseQuantity>100</BaseQuantity></Price></InvoiceLine>
</Invoice>"#;

const CII: &str = r#"<CrossIndustryInvoice>
  <ExchangedDocument><ID>C-9</ID><TypeCode>381</TypeCode><IssueDateTime><DateTimeString>20250403</DateTimeString></IssueDateTime></ExchangedDocument>
  <SupplyChainTradeTransaction>
    <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Lune SARL</Name></SellerTradeParty></ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
      <SpecifiedTradeSettlementHeaderMonetarySummation><TaxBasisTotalAmount>50.00</TaxBasisTotalAmount>
        <GrandTotalAmount>60.00</GrandTotalAmount></SpecifiedTradeSettlementHeaderMonetarySummation>
    </ApplicableHeaderTradeSettlement>
  </SupplyChainTradeTransaction>
</CrossIndustryInvoice>"#;

fn embedded(xml: &str) -> Result<Embedded, read::ReadError> {
    Ok(read::read(xml.as_bytes(), &read::Options::default())?.embedded.unwrap())
}

#[test]
fn a_ubl_invoice_is_ready_with_its_exact_values_on_a_page() {
    let sandbox = Sandbox::new();
    let document = sandbox.show(sandbox.import("a.xml", encoding_rs::WINDOWS_1252.encode(UBL).0));
    let names = ["vendor_name", "invoice_number", "invoice_date", "shipping", "tax", "total", "iban"];
    let expected = ["Müller Papier GmbH", "000417", "2025-04-03", "10.00", "20.90", "130.90", "DE89370400440532013000"];
    assert_eq!(values(&document["fields"], &names), expected);
    assert_eq!(values(&document["line_items"][0], &["quantity", "unit", "unit_price"]), ["400", "pcs", "0.25"]);
    assert_eq!((&document["status"], &document["fields"]["total"]["page"]), (&"ready".into(), &1.into()));
}

#[test]
fn each_edition_of_cii_gives_its_class_with_the_right_names_and_signs() {
    let first_edition =
        CII.replace("CrossIndustryInvoice", "CrossIndustryDocument").replace("ExchangedD", "HeaderExchangedD");
    for xml in [CII, &first_edition.replace("ApplicableHeader", "ApplicableSupplyChain")] {
        let note = embedded(xml).unwrap();
        assert_eq!([&note.class, &note.fields["subtotal"], &note.fields["total"]], ["credit_note", "-50.00", "-60.00"]);
    }
    let order = CII.replace("CrossIndustryInvoice", "SCRDMCCBDACIOMessageStructure").replace("381", "220");
    let order = embedded(&order.replace("InvoiceCurrency", "OrderCurrency")).unwrap();
    let names = ["merchant_name", "po_number", "purchase_order_date", "currency", "total"];
    assert_eq!(names.map(|name| &order.fields[name]), ["Lune SARL", "C-9", "2025-04-03", "EUR", "60.00"]);
}

#[test]
fn other_or_broken_xml_is_refused() {
    assert!(embedded("<catalogue/>").unwrap_err().to_string().contains("not a UBL or CII"));
    assert!(embedded(&CII[..200]).unwrap_err().to_string().contains("e-invoice is damaged"));
}
