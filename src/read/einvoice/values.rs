//! An e-invoice's data as the values of a built-in class.

use indexmap::IndexMap;
use rust_decimal::Decimal;

use super::codes::DIRECT_DEBIT;
use super::data::{Account, Charge, Data, Kind, Line, Tax, Treatment};
use super::element::sum;
use crate::model::{Adjustment, Class, Embedded};

pub(super) fn embedded(data: &Data) -> Embedded {
    let kind = data.document_type.kind;
    let owed = |amount: Decimal| if kind == Kind::CreditNote && !amount.is_zero() { -amount } else { amount };
    let money = |amount: Option<Decimal>| amount.map(|amount| owed(amount).to_string());
    let plain = |number: Option<Decimal>| number.map(|number| number.normalize().to_string());
    // The class follows who owes: a negative invoice is a credit, and a negative credit note a charge.
    let total = data.total.map(owed).unwrap_or_default();
    let class = match kind {
        Kind::Order => Class::PURCHASE_ORDER,
        Kind::Other => Class::OTHER,
        _ if total < Decimal::ZERO || total.is_zero() && kind == Kind::CreditNote => Class::CREDIT_NOTE,
        _ => Class::INVOICE,
    };
    let class = Class::built_in_named(class).expect("the class is built in");

    let charges = |counts: fn(&Charge) -> bool| sum(data.charges.iter().map(|it| counts(it).then_some(it.amount)));
    let account = data.accounts.iter().find(|account| account.iban().is_some()).or(data.accounts.first());
    let iban = account.and_then(Account::iban);
    let corrects = data.document_type.corrects;
    let names_its_original = corrects || kind == Kind::CreditNote || class.name == Class::CREDIT_NOTE;
    let values = [
        ("vendor_name", data.seller.name.clone()),
        ("invoice_number", data.number.clone()),
        ("invoice_date", data.date.clone()),
        ("due_date", data.due_date.clone()),
        ("payment_method", data.payment_method.map(str::to_owned)),
        ("total", money(data.total)),
        ("currency", data.currency.clone()),
        ("subtotal", money(data.subtotal())),
        ("discount", money(charges(|charge| charge.is_allowance).map(|sum| Decimal::ZERO - sum))),
        ("shipping", money(charges(|charge| charge.is_freight))),
        ("tax", money(data.tax)),
        ("amount_due", money(data.amount_due)),
        ("po_number", if kind == Kind::Order { &data.number } else { &data.order_number }.clone()),
        ("payment_terms", data.terms()),
        ("buyer_name", data.buyer.name.clone()),
        ("vendor_address", Some(data.seller.address.join(", ")).filter(|address| !address.is_empty())),
        ("vendor_tax_id", data.seller.tax_id.clone()),
        ("buyer_tax_id", data.buyer.tax_id.clone()),
        ("iban", iban.clone()),
        ("bic", account.and_then(|account| Some(account.bank.as_ref()?.replace(' ', "").to_uppercase()))),
        ("bank_account", account.filter(|_| iban.is_none()).map(|account| account.number.clone())),
        ("original_invoice_number", data.preceding.first().filter(|_| names_its_original).cloned()),
        ("delivery_date", data.delivery_date.clone()),
        ("payee_name", data.payee.clone().filter(|_| data.payee != data.seller.name)),
        ("payment_reference", data.payment_reference.clone().filter(|_| data.payment_reference != data.number)),
        ("withholding", data.withholding.filter(|it| !it.is_zero()).map(|amount| amount.abs().to_string())),
        ("advance", data.advance().map(|amount| amount.to_string())),
        ("settlement", settlement(data).filter(|_| class.name == Class::INVOICE).map(str::to_owned)),
        ("tax_treatment", tax_treatment(data).map(str::to_owned)),
    ];
    let line = |line: &Line| {
        cells([
            ("description", line.description.clone()),
            ("product_code", line.product_code.clone()),
            ("quantity", plain(line.quantity)),
            ("unit", line.unit.clone()),
            ("unit_price", money(line.unit_price)),
            ("tax_rate", plain(line.tax_rate)),
            ("amount", money(line.amount)),
        ])
    };
    let tax = |tax: &Tax| cells([("rate", plain(tax.rate)), ("base", money(tax.base)), ("amount", money(tax.amount))]);
    let fees = data.charges.iter().filter(|charge| !charge.is_allowance && !charge.is_freight);
    let fee = |fee: &Charge| Adjustment { label: fee.label().to_owned(), amount: owed(fee.amount) };
    let unlinked = (corrects && class.name == Class::INVOICE && data.preceding.is_empty())
        .then(|| "This invoice corrects another, but does not say which. Make sure that only one is paid".to_owned());
    let mut other_ibans: Vec<_> = data.accounts.iter().filter_map(Account::iban).collect();
    other_ibans.retain(|other| Some(other) != iban.as_ref());
    other_ibans.sort();
    other_ibans.dedup();
    Embedded {
        class: class.name.clone(),
        fields: values
            .into_iter()
            .filter_map(|(name, value)| Some((class.counterpart(name)?.name.clone(), value?)))
            .collect(),
        line_items: data.lines.iter().filter(|_| kind != Kind::Other).map(line).collect(),
        taxes: data.taxes.iter().map(tax).collect(),
        adjustments: fees.map(fee).collect(),
        other_ibans,
        is_self_billed: data.document_type.is_self_billed,
        class_doubt: data.document_type.doubt.clone().or(unlinked),
        pages: None,
    }
}

fn cells<const N: usize>(cells: [(&str, Option<String>); N]) -> IndexMap<String, String> {
    cells.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

fn settlement(data: &Data) -> Option<&'static str> {
    if data.amount_due.is_some_and(|due| due.is_zero()) && data.prepaid.is_some_and(|paid| !paid.is_zero()) {
        Some("paid")
    } else if data.payment_method == Some(DIRECT_DEBIT) {
        Some("direct_debit")
    } else {
        (data.payment_method.is_some() || !data.accounts.is_empty()).then_some("open")
    }
}

/// One exempt fee among taxed lines does not make the invoice exempt.
fn tax_treatment(data: &Data) -> Option<&'static str> {
    match data.taxes.iter().filter_map(|tax| tax.treatment).min()? {
        Treatment::ReverseCharge => Some("reverse_charge"),
        Treatment::IntraEu => Some("intra_eu"),
        Treatment::Exempt => data.tax.is_none_or(|tax| tax.is_zero()).then_some("exempt"),
    }
}
