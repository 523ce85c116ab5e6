//! Keeps a lesson from hiding an account that is new on the page.
//!
//! A lesson says where the account stood, or that none was printed. That holds for the accounts which the person saw
//! when approving. A factor's or a swindler's account is added beside them.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::fields::Fields;
use super::sought::Pool;
use crate::model::{Alternative, Field, Profile, Record};
use crate::parse;

const IBAN: &str = "iban";
const NATIONAL_ACCOUNT: &str = "bank_account";
const BIC: &str = "bic";
const FINGERPRINT_BYTES: usize = 8;
/// With a second account on the page, neither is likelier to be the one to pay.
const EVEN: f32 = 0.5;

/// Tells an account again without holding it.
pub fn fingerprint(account: &str) -> String {
    hex::encode(&Sha256::digest(parse::key(account))[..FINGERPRINT_BYTES])
}

/// The fingerprints of the accounts on an approved document, whoever's they are.
pub fn seen(unaided: &Fields, approved: &Record) -> BTreeSet<String> {
    let printed = unaided.candidates(Pool::Ibans).map(|candidate| candidate.value.as_str());
    let read = [&unaided.record, approved].into_iter().flat_map(|it| [it.value(IBAN), it.value(NATIONAL_ACCOUNT)]);
    printed.chain(read.flatten()).map(fingerprint).collect()
}

/// Where `taught` passes over a new account it raises a doubt, and takes that account if the page alone gives it.
pub fn show_new(profile: &Profile, unaided: &Fields, is_users: &dyn Fn(&str) -> bool, taught: &mut Record) {
    let is_new = |account: &str| !profile.seen_accounts.contains(&fingerprint(account)) && !is_users(account);
    let was_printed = |name: &str| profile.spots.get(name).and_then(Option::as_ref).is_some_and(|spot| !spot.wrong);
    for name in [IBAN, NATIONAL_ACCOUNT] {
        let (Some(field), Some(read)) = (taught.fields.get_mut(name), unaided.record.fields.get(name)) else {
            continue;
        };
        let (taken, taken_key) = (field.value.clone().filter(|it| is_new(it)), field.value.as_deref().map(parse::key));
        let is_hidden = |account: &Alternative| is_new(&account.value) && Some(parse::key(&account.value)) != taken_key;
        let mut others = unaided.candidates(Pool::Ibans).filter(|_| name == IBAN).map(|candidate| Alternative {
            value: candidate.value.as_str().into(),
            confidence: EVEN,
            evidence: Some(candidate.evidence.clone()),
        });
        match (alternative(read.clone()).filter(is_hidden), taken) {
            (Some(new), None) => {
                let passed_over = std::mem::replace(field, read.clone());
                doubt(field, &new.value, alternative(passed_over));
                if let Some((bic, read)) = taught.fields.get_mut(BIC).zip(unaided.record.fields.get(BIC)) {
                    bic.clone_from(read);
                }
            }
            (read, taken) => match (read.or_else(|| others.find(is_hidden)), taken) {
                (Some(new), _) => doubt(field, &new.value.clone(), Some(new)),
                // The check of changed bank details has no approved account to compare it with.
                (None, Some(new)) if !was_printed(IBAN) && !was_printed(NATIONAL_ACCOUNT) => doubt(field, &new, None),
                _ => {}
            },
        }
    }
}

fn alternative(field: Field) -> Option<Alternative> {
    Some(Alternative { value: field.value?, confidence: EVEN, evidence: field.evidence })
}

fn doubt(field: &mut Field, new_account: &str, other: Option<Alternative>) {
    field.reason = format!("The account {new_account} is on no approved document of this issuer");
    (field.needs_review, field.confidence) = (true, field.confidence.min(EVEN));
    if let Some(other) = other {
        field.runners_up.retain(|known| known.value != other.value);
        field.runners_up.insert(0, other);
    }
}
