//! Whether a vendor asks to be paid into another account than before.

use super::{key_of, linked, mention};
use crate::model::audit::{ListedAccounts, Particulars};
use crate::model::{Class, Finding, FindingCode};
use crate::parse;

/// What is known of a vendor's account, apart from the document that is checked.
#[derive(Default)]
pub struct KnownAccounts {
    /// For a document that is itself approved: the last approved before it.
    pub last_approved: Option<Particulars>,
    pub listed: Option<ListedAccounts>,
    pub first_seen: Option<Particulars>,
}

pub fn has_account(document: &Particulars) -> bool {
    [Class::INVOICE, Class::CREDIT_NOTE].contains(&document.class.as_str()) && shown_account(document).is_some()
}

pub fn check(document: &Particulars, known: &KnownAccounts) -> Option<Finding> {
    let (field, account) = shown_account(document).filter(|_| has_account(document))?;
    let advice = "Confirm it with the vendor, on a number you already have, before paying.";
    let differs_from = |other: &Particulars, which: &str| {
        let (_, old) = shown_account(other).filter(|_| !same_account(document, other))?;
        let message = format!("The account {account} is not {old}, {which} on {}. {advice}", mention(other));
        Some(linked(FindingCode::BankDetailsChanged, &[field], message, other))
    };
    let approved = known.last_approved.as_ref();
    if let Some(finding) = approved.and_then(|other| differs_from(other, "last approved for this vendor")) {
        return Some(finding);
    }
    match &known.listed {
        // Whoever approved this account after the table was added has overruled the table.
        Some(listed) if approved.is_some_and(|other| other.approval >= Some(listed.added)) => None,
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

/// Where both sides give an IBAN, that alone decides: it is what gets paid.
pub fn same_account(one: &Particulars, other: &Particulars) -> bool {
    match (key_of(&one.iban), key_of(&other.iban)) {
        (Some(one), Some(other)) => one == other,
        _ => [&other.iban, &other.bank_account].into_iter().flatten().any(|account| holds(one, account)),
    }
}

fn shown_account(document: &Particulars) -> Option<(&'static str, &str)> {
    let iban = document.iban.as_deref().map(|iban| ("iban", iban));
    iban.or(document.bank_account.as_deref().map(|account| ("bank_account", account)))
}

/// An IBAN holds the national account number, so the two are the same account.
fn holds(document: &Particulars, account: &str) -> bool {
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
