//! Reads the UBL syntax, which Peppol and XRechnung use.

use super::data::{self, Charge, Data, Kind, Line, Party};
use super::element::{Element, joined};

pub(super) fn read(root: Element<'_>) -> Data {
    let kind = match root.0.tag_name().name() {
        "Invoice" | "SelfBilledInvoice" | "FreightInvoice" | "DebitNote" => {
            root.text("InvoiceTypeCode").and_then(|code| Kind::of_code(&code)).unwrap_or_default()
        }
        "CreditNote" | "SelfBilledCreditNote" => Kind::CreditNote,
        "Order" => Kind::Order,
        other => Kind::Other(in_words(other)),
    };
    let currency = root.text("DocumentCurrencyCode");
    let means = root.all("PaymentMeans");
    let account = root.first("PaymentMeans/PayeeFinancialAccount");
    let bank = account.and_then(|account| account.first("FinancialInstitutionBranch"));
    let total = |name: &str| root.number(&format!("*MonetaryTotal/{name}"));
    let party_at = |paths: [&str; 2]| paths.iter().find_map(|path| root.first(path)).map(party).unwrap_or_default();
    let lines = root.all("*Line").into_iter().map(|line| line.first("LineItem").unwrap_or(line));
    Data {
        kind,
        number: root.text("ID"),
        date: root.date("IssueDate"),
        due_date: root.date("DueDate").or_else(|| root.date("*/PaymentDueDate")),
        delivery_date: ["ActualDeliveryDate", "RequestedDeliveryPeriod/EndDate", "RequestedDeliveryPeriod/StartDate"]
            .iter()
            .find_map(|path| root.date(&format!("Delivery/{path}"))),
        // Peppol asks for "NA" where there is only the seller's order number.
        order_number: root.text("OrderReference/ID").filter(|number| number != "NA"),
        original_number: root.text("BillingReference/InvoiceDocumentReference/ID"),
        seller: party_at(["AccountingSupplierParty/Party", "*SupplierParty/Party"]),
        buyer: party_at(["BuyerCustomerParty/Party", "*CustomerParty/Party"]),
        payment_method: means.iter().find_map(|means| data::payment_method(&means.text("PaymentMeansCode")?)),
        payment_terms: root.text("PaymentTerms/Note"),
        account: account.and_then(|account| account.text("ID")),
        bic: bank.and_then(|bank| bank.text("FinancialInstitution/ID").or_else(|| bank.text("ID"))),
        notes: root.texts("Note"),
        lines: lines.map(line).collect(),
        charges: root.all("AllowanceCharge").into_iter().filter_map(charge).collect(),
        lines_total: total("LineExtensionAmount"),
        net_total: total("TaxExclusiveAmount"),
        tax: root.amount_in("TaxTotal/TaxAmount", currency.as_deref()),
        total: total("TaxInclusiveAmount")
            .or_else(|| total("PayableAmount").filter(|_| total("PrepaidAmount").is_none())),
        rounding: total("PayableRoundingAmount"),
        prepaid: total("PrepaidAmount"),
        amount_due: total("PayableAmount"),
        currency,
    }
}

/// `DespatchAdvice` is "Despatch advice".
fn in_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.extend([' ', letter.to_ascii_lowercase()]);
        } else {
            words.push(letter);
        }
    }
    words
}

fn party(party: Element<'_>) -> Party {
    let part = |name: &str| party.text(&format!("PostalAddress/{name}"));
    let address = [
        joined([part("StreetName"), part("BuildingNumber")]),
        part("AdditionalStreetName"),
        part("AddressLine/Line"),
        joined([part("PostalZone"), part("CityName")]),
        part("Country/IdentificationCode"),
    ];
    let schemes = party.all("PartyTaxScheme");
    let vat = schemes.iter().find(|scheme| scheme.text("TaxScheme/ID").as_deref() == Some("VAT"));
    Party {
        name: party.text("PartyLegalEntity/RegistrationName").or_else(|| party.text("PartyName/Name")),
        address: address.into_iter().flatten().collect(),
        tax_id: vat.or(schemes.first()).and_then(|scheme| scheme.text("CompanyID")),
        email: party.text("Contact/ElectronicMail"),
    }
}

fn line(line: Element<'_>) -> Line {
    let quantity = line.first("*Quantity");
    Line {
        description: line.text("Item/Name").or_else(|| line.text("Item/Description")),
        product_code: line.text("Item/SellersItemIdentification/ID").or_else(|| line.text("Item/*Identification/ID")),
        quantity: line.number("*Quantity"),
        unit: quantity.and_then(|quantity| quantity.attribute("unitCode")).map(data::unit),
        unit_price: data::price_of_one(line.number("Price/PriceAmount"), line.number("Price/BaseQuantity")),
        tax_rate: line.number("Item/ClassifiedTaxCategory/Percent"),
        amount: line.number("LineExtensionAmount"),
    }
}

fn charge(charge: Element<'_>) -> Option<Charge> {
    let (reason, code) = (charge.text("AllowanceChargeReason"), charge.text("AllowanceChargeReasonCode"));
    Some(Charge::new(charge.text("ChargeIndicator"), charge.number("Amount")?, reason, code))
}
