//! Reads the UN/CEFACT syntax: ZUGFeRD 1 and 2, Factur-X, Order-X and XRechnung.

use super::data::{self, Charge, Data, Kind, Line, Party};
use super::element::{Element, joined};

pub(super) fn read(root: Element<'_>) -> Option<Data> {
    let document = root.first("*ExchangedDocument")?;
    let trade = root.first("*SupplyChainTradeTransaction")?;
    let agreement = trade.first("*TradeAgreement")?;
    let settlement = trade.first("*TradeSettlement")?;
    let currency = settlement.text("InvoiceCurrencyCode").or_else(|| settlement.text("OrderCurrencyCode"));
    let total = |name: &str| settlement.amount_in(&format!("*MonetarySummation/{name}"), currency.as_deref());
    let means = settlement.all("SpecifiedTradeSettlementPaymentMeans");
    let payee = means.iter().find(|means| means.first("PayeePartyCreditorFinancialAccount").is_some());
    let of_payee = |path: &str| payee?.text(path);
    let reference = |document: Element<'_>| document.text("IssuerAssignedID").or_else(|| document.text("ID"));
    let allowances = settlement.all("SpecifiedTradeAllowanceCharge").into_iter().filter_map(charge);
    let logistics = settlement.all("SpecifiedLogisticsServiceCharge").into_iter().filter_map(logistics_charge);
    Some(Data {
        kind: document.text("TypeCode").and_then(|code| Kind::of_code(&code)).unwrap_or_default(),
        number: document.text("ID"),
        date: document.date("IssueDateTime"),
        due_date: settlement.date("SpecifiedTradePaymentTerms/DueDateDateTime"),
        delivery_date: trade
            .date("*TradeDelivery/*DeliverySupplyChainEvent/OccurrenceDateTime")
            .or_else(|| trade.date("*TradeDelivery/*DeliverySupplyChainEvent/*Period/EndDateTime")),
        order_number: agreement.first("BuyerOrderReferencedDocument").and_then(reference),
        original_number: settlement.first("InvoiceReferencedDocument").and_then(reference),
        seller: agreement.first("SellerTradeParty").map(party).unwrap_or_default(),
        buyer: agreement.first("BuyerTradeParty").map(party).unwrap_or_default(),
        payment_method: means.iter().find_map(|means| data::payment_method(&means.text("TypeCode")?)),
        payment_terms: settlement.text("SpecifiedTradePaymentTerms/Description"),
        account: of_payee("PayeePartyCreditorFinancialAccount/IBANID")
            .or_else(|| of_payee("PayeePartyCreditorFinancialAccount/ProprietaryID")),
        bic: of_payee("PayeeSpecifiedCreditorFinancialInstitution/BICID"),
        notes: document.texts("IncludedNote/Content"),
        lines: trade.all("IncludedSupplyChainTradeLineItem").into_iter().filter_map(line).collect(),
        charges: allowances.chain(logistics).collect(),
        lines_total: total("LineTotalAmount"),
        net_total: total("TaxBasisTotalAmount"),
        tax: total("TaxTotalAmount"),
        total: total("GrandTotalAmount"),
        rounding: total("RoundingAmount"),
        prepaid: total("TotalPrepaidAmount"),
        amount_due: total("DuePayableAmount"),
        currency,
    })
}

fn party(party: Element<'_>) -> Party {
    let part = |name: &str| party.text(&format!("PostalTradeAddress/{name}"));
    let town = joined([part("PostcodeCode"), part("CityName")]);
    let address = [part("LineOne"), part("LineTwo"), part("LineThree"), town, part("CountryID")];
    let tax_ids = party.all("SpecifiedTaxRegistration/ID");
    let vat_id = tax_ids.iter().find(|id| id.attribute("schemeID") == Some("VA"));
    Party {
        name: party.text("Name"),
        address: address.into_iter().flatten().collect(),
        tax_id: vat_id.or(tax_ids.first()).and_then(|id| id.content()),
        email: party.text("DefinedTradeContact/EmailURIUniversalCommunication/URIID"),
    }
}

/// `None` for a line that is only a remark, or that groups or details other lines.
fn line(line: Element<'_>) -> Option<Line> {
    let role = line.text("AssociatedDocumentLineDocument/LineStatusReasonCode");
    if matches!(role.as_deref(), Some("GROUP" | "INFORMATION")) {
        return None;
    }
    let quantity = ["BilledQuantity", "RequestedQuantity", "AgreedQuantity"]
        .iter()
        .find_map(|name| line.first(&format!("*TradeDelivery/{name}")));
    let price = line.first("*TradeAgreement/NetPriceProductTradePrice");
    let product = |name: &str| line.text(&format!("SpecifiedTradeProduct/{name}"));
    let line = Line {
        description: product("Name").or_else(|| product("Description")),
        product_code: product("SellerAssignedID").or_else(|| product("GlobalID")),
        quantity: quantity.and_then(|quantity| quantity.content()?.parse().ok()),
        unit: quantity.and_then(|quantity| quantity.attribute("unitCode")).map(data::unit),
        unit_price: price.and_then(|it| data::price_of_one(it.number("ChargeAmount"), it.number("BasisQuantity"))),
        tax_rate: line.number("*TradeSettlement/ApplicableTradeTax/*ApplicablePercent"),
        amount: line.number("*TradeSettlement/*MonetarySummation/LineTotalAmount"),
    };
    (line.description.is_some() || line.amount.is_some()).then_some(line)
}

fn charge(charge: Element<'_>) -> Option<Charge> {
    let amount = charge.number("ActualAmount")?;
    Some(Charge::new(charge.text("ChargeIndicator"), amount, charge.text("Reason"), charge.text("ReasonCode")))
}

fn logistics_charge(charge: Element<'_>) -> Option<Charge> {
    let amount = charge.number("AppliedAmount")?;
    Some(Charge { reason: charge.text("Description"), amount, is_allowance: false, is_freight: true })
}
