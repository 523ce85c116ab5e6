//! Whether a vendor asks to be paid into another account than before.

use super::{key_of, linked, mention};
use crate::model::reference::ListedAccounts;
use crate::model::{Class, Finding, FindingCode, KeyFacts, Origin, Record};
use crate::parse;

/// What is known of a vendor's account, apart from the document that is checked.
#[derive(Default)]
pub struct KnownAccounts {
    /// For a document that is itself approved: the last approved before it.
    pub last_approved: Option<KeyFacts>,
    pub listed: Option<ListedAccounts>,
    pub first_seen: Option<KeyFacts>,
}

pub fn has_account(document: &KeyFacts) -> bool {
    [Class::INVOICE, Class::CREDIT_NOTE].contains(&document.class.as_str()) && shown_account(document).is_some()
}

pub fn check(document: &KeyFacts, known: &KnownAccounts) -> Option<Finding> {
    let (field, account) = shown_account(document).filter(|_| has_account(document))?;
    let advice = "Confirm it with the vendor, on a number you already have, before paying.";
    let differs_from = |other: &KeyFacts, which: &str| {
        let (_, old) = shown_account(other)?;
        let is_listed = |account: &str| other.other_ibans.iter().any(|listed| listed == account);
        // A further account must be known too, or it would pass unseen now and be trusted the next time.
        let new = match same_account(document, other) || is_listed(account) {
            true => document.other_ibans.iter().find(|further| !is_listed(further) && !holds(other, further))?,
            false => account,
        };
        let message = format!("The account {new} is not {old}, {which} on {}. {advice}", mention(other));
        Some(linked(FindingCode::BankDetailsChanged, &[field], message, other))
    };
    let approved = known.last_approved.as_ref();
    if let Some(finding) = approved.and_then(|other| differs_from(other, "last approved for this vendor")) {
        return Some(finding);
    }
    match &known.listed {
        // Whoever approved this account after the table was added has overruled the table.
        Some(listed) if approved.is_some_and(|other| other.approval() >= Some(listed.added)) => None,
        Some(listed) if listed.accounts.iter().any(|listed| holds(document, listed)) => None,
        Some(ListedAccounts { table, accounts, .. }) => {
            let message =
                format!("The account {account} is not {} from the table {table}. {advice}", accounts.join(" or "));
            Some(Finding::new(FindingCode::BankDetailsChanged, &[field], message))
        }
        None if approved.is_some() => None,
        None => differs_from(known.first_seen.as_ref()?, "first seen for this vendor"),
    }
}

/// The accounts that an e-invoice lists beside the one to pay.
pub fn other_ibans(record: &Record) -> Vec<String> {
    let listed = record.fields.get("iban").filter(|iban| iban.origin == Origin::Embedded);
    // One with evidence was read from the page instead.
    let others = listed.into_iter().flat_map(|iban| &iban.runners_up).filter(|other| other.evidence.is_none());
    others.map(|other| other.value.to_string()).collect()
}

pub fn same_accounts(one: &KeyFacts, other: &KeyFacts) -> bool {
    same_account(one, other) && one.other_ibans == other.other_ibans
}

/// Where both sides give an IBAN, that alone decides: it is what gets paid.
fn same_account(one: &KeyFacts, other: &KeyFacts) -> bool {
    match (key_of(&one.iban), key_of(&other.iban)) {
        (Some(one), Some(other)) => one == other,
        _ => [&other.iban, &other.bank_account].into_iter().flatten().any(|account| holds(one, account)),
    }
}

fn shown_account(document: &KeyFacts) -> Option<(&'static str, &str)> {
    let iban = document.iban.as_deref().map(|iban| ("iban", iban));
    iban.or(document.bank_account.as_deref().map(|account| ("bank_account", account)))
}

/// An IBAN holds the national account number, so the two are the same account.
fn holds(document: &KeyFacts, account: &str) -> bool {
    let account = parse::key(account);
    let is_iban = |key: &str| key.len() >= 15 && key.starts_with(char::is_alphabetic);
    let within = |iban: &str, number: &str| is_iban(iban) && number.len() >= 6 && iban.contains(number);
    match key_of(&document.iban) {
        Some(iban) if is_iban(&account) => iban == account,
        iban => iban.into_iter().chain(key_of(&document.bank_account)).any(|own| {
            own.trim_start_matches('0') == account.trim_start_matches('0')
                || within(&own, &account)
                || within(&account, &own)
        }),
    }
}
