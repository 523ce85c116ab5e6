//! Tests a Swiss QR bill's or an EPC code against the page: it confirms the account, the amount and the reference, or
//! contradicts them. A banking app pays what the code says, whatever is printed.

use rust_decimal::Decimal;

use super::{Grounds, has_payment_fields, put, reference};
use crate::extract::text::{Mention, Text};
use crate::model::{Alternative, Class, Evidence, Field, Finding, FindingCode, QrCode, Record};
use crate::parse::{self, PaymentOrder, SpanKind};

const IBAN: &str = "iban";
const REFERENCE: &str = "payment_reference";
/// Francs are paid in steps of five cents.
const CASH_ROUNDING: Decimal = Decimal::from_parts(25, 0, 0, false, 3);
/// An IBAN that fails its check digits and differs from the code's in no more signs was misread.
const MISREAD_SIGNS: usize = 3;

pub fn confirm(text: &Text, class: &Class, codes: &[QrCode], record: &mut Record) {
    let is_own = |code: &&QrCode| text.pages.iter().any(|page| page.page.number == code.place.page);
    let orders: Vec<(PaymentOrder, &QrCode)> =
        codes.iter().filter(is_own).filter_map(|code| Some((PaymentOrder::read(&code.text)?, code))).collect();
    if !has_payment_fields(class) || class.name == Class::CREDIT_NOTE {
        return;
    }
    // There may be a code for each instalment, or for each currency.
    let is_whole = |order: &PaymentOrder| order.amount.is_some_and(|amount| is_owed(amount, record));
    let Some((order, code)) = orders.iter().find(|(order, _)| is_whole(order)).or(orders.first()) else { return };
    let instalments: Decimal = orders.iter().filter_map(|(order, _)| order.amount).sum();
    let amount = order.amount.map(|amount| if is_owed(instalments, record) { instalments } else { amount });
    let evidence = |text: &str| Some(Evidence { text: text.to_owned(), place: code.place });
    let findings = [
        account(text, order, evidence(&order.iban), record),
        amount.and_then(|amount| sum(amount, &order.currency, record)),
        order.reference.as_deref().and_then(|quoted| reference(class, quoted, evidence(quoted), record)),
    ];
    for finding in findings.into_iter().flatten() {
        record.findings.retain(|known| known.code != finding.code || known.fields != finding.fields);
        record.findings.push(finding);
    }
}

pub fn mismatch(field: &str, message: String) -> Finding {
    Finding::new(FindingCode::PaymentCodeMismatch, &[field], message)
}

fn vouch(field: &mut Field) {
    Grounds::Proven.vouch_for(field, "The payment code says the same");
}

/// A Swiss account has a second IBAN for QR bills, which differs only in the bank's number.
pub fn is_same_account(a: &str, b: &str) -> bool {
    const ACCOUNT_START: usize = 9;
    let is_for_qr = |iban: &str| ["CH", "LI"].iter().any(|it| iban.starts_with(it)) && iban.get(4..5) == Some("3");
    a == b
        || is_for_qr(a) != is_for_qr(b) && a.get(..2) == b.get(..2) && a.get(ACCOUNT_START..) == b.get(ACCOUNT_START..)
}

fn account(text: &Text, order: &PaymentOrder, evidence: Option<Evidence>, record: &mut Record) -> Option<Finding> {
    let is_assigned = record.value("payee_name").is_some();
    let is_debited = record.value("settlement") == Some("direct_debit");
    let field = record.fields.get_mut(IBAN)?;
    let printed = text.all().find_map(|at| {
        let span =
            text.meaning(at).spans.iter().find(|it| matches!(&it.kind, SpanKind::Iban(it) if *it == order.iban))?;
        Some(text.evidence(&Mention { at, bytes: span.bytes.clone() }))
    });
    // A doubt about a new account is not lifted by a code that came with it.
    let is_disputed = field.needs_review && field.confidence <= Grounds::Doubted.confidence();
    match field.value.clone().filter(|read| parse::iban_is_valid(read)) {
        Some(read) if *read == *order.iban && is_disputed => None,
        Some(read) if *read == *order.iban => {
            vouch(field);
            None
        }
        Some(read) if is_same_account(&read, &order.iban) || printed.is_some() && !is_assigned => {
            if is_same_account(&read, &order.iban) && !is_disputed {
                *field = Grounds::Proven.field(&order.iban, printed.or(evidence), "The account of the payment code");
            }
            None
        }
        Some(read) => {
            let confidence = Grounds::Doubted.confidence();
            field.runners_up.insert(0, Alternative { value: order.iban.as_str().into(), confidence, evidence });
            Some(mismatch(IBAN, format!("The payment code pays to {}, but the page names {read}", order.iban)))
        }
        None if is_debited => None,
        None => {
            let is_misread =
                field.value.as_deref().is_none_or(|read| strsim::levenshtein(read, &order.iban) <= MISREAD_SIGNS);
            let grounds = if is_misread { Grounds::Proven } else { Grounds::Doubted };
            *field = grounds.field(&order.iban, printed.or(evidence), "From the payment code");
            None
        }
    }
}

/// Whether an amount is what is to be paid, with or without the cash discount.
pub fn is_owed(amount: Decimal, record: &Record) -> bool {
    let Some((_, owed)) = record.owed() else { return false };
    let terms =
        record.value("payment_terms").map(|it| parse::terms(it, record.date("invoice_date"), record.conventions));
    let discount = terms.and_then(|terms| terms.discount?.off(owed)).unwrap_or_default();
    [owed, owed - discount].iter().any(|owed| owed.saturating_sub(amount).abs() <= CASH_ROUNDING)
}

fn sum(amount: Decimal, currency: &str, record: &mut Record) -> Option<Finding> {
    let (name, owed) = record.owed()?;
    let own = record.fields.get("currency").filter(|it| !it.needs_review).and_then(|it| it.value.clone());
    if own.as_deref().is_some_and(|own| own != currency) || !is_owed(amount, record) {
        let (asked, owed, own) =
            (parse::shown(amount), parse::shown(owed), own.as_deref().unwrap_or_default().to_owned());
        let message = format!("The payment code asks for {asked} {currency}, but the page for {owed} {own}");
        return Some(mismatch(name, message.trim_end().to_owned()));
    }
    if record.amount(name) == Some(amount) {
        vouch(&mut record.fields[name]);
    }
    if let Some(field) = record.fields.get_mut("currency") {
        field.value = Some(currency.into());
        vouch(field);
    }
    None
}

fn reference(class: &Class, quoted: &str, evidence: Option<Evidence>, record: &mut Record) -> Option<Finding> {
    let printed = record.value(REFERENCE).filter(|_| class.has_built_in(REFERENCE)).map(str::to_owned);
    let is_structured = |reference: &str| parse::reference_is_valid(reference) == Some(true);
    match printed.filter(|it| parse::reference_is_valid(it) != Some(false)) {
        Some(printed) if parse::key(quoted).contains(&parse::key(&printed)) => vouch(&mut record.fields[REFERENCE]),
        Some(printed) if is_structured(&printed) || !is_structured(quoted) && reference::says_more(quoted, record) => {
            return Some(mismatch(REFERENCE, format!("The payment code quotes {quoted}, but the page {printed}")));
        }
        Some(_) if !is_structured(quoted) => {}
        _ => {
            let is_telling =
                is_structured(quoted) || quoted.contains(char::is_numeric) && reference::says_more(quoted, record);
            let field = is_telling.then(|| Grounds::Proven.field(quoted, evidence, "From the payment code"));
            put(class, record, REFERENCE, field);
        }
    }
    None
}
