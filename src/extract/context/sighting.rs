//! What a document shows by itself of its parties and its template.

use indexmap::IndexMap;
use sha2::{Digest, Sha256};

use super::{Own, field_for};
use crate::extract::candidates::names::are_related;
use crate::extract::candidates::{Candidate, identifiers};
use crate::extract::fields::Fields;
use crate::extract::issuer;
use crate::extract::sought::Pool;
use crate::extract::text::Text;
use crate::extract::trust::SURE;
use crate::model::{Class, Field, Role, SeenCode, SeenName, Sighting, Template};
use crate::parse;

/// These keep a sighting small, whatever the page.
const MOST_NAMES: usize = 24;
const MOST_OF_A_KIND: usize = 12;
const MOST_NUMBERS: usize = 32;
const DIGITS_OF_A_TAX_ID: std::ops::RangeInclusive<usize> = 7..=20;
/// A name less likely than this is not taken for a document's issuer.
const MAY_BE_ISSUER: f32 = 0.02;
const BY_ADDRESS: f32 = 0.4;

/// `None` for a class that has no buyer or seller to speak of.
pub fn sighting(text: &Text, class: &Class, unaided: &Fields) -> Option<Sighting> {
    class.base().filter(|base| base.has_totals())?;
    let record = &unaided.record;
    let field = |role| field_for(class, record, role);
    let value = |role| field(role).and_then(|field| field.value.as_deref());
    let identifiers = || unaided.candidates(Pool::Identifiers);
    let number = value(Role::Number).and_then(|number| identifiers().find(|it| it.value == number));
    let ibans = |holds: fn(&Candidate) -> bool| {
        let valid = unaided.candidates(Pool::Ibans).filter(|it| parse::iban_is_valid(&it.value) && holds(it));
        valid.take(MOST_OF_A_KIND).map(|it| it.value.clone()).collect()
    };
    let mut names = names(unaided, [field(Role::Issuer), field(Role::Buyer)]);
    // An issuer whose name is only a logo is told from others by its address.
    let address = value(Role::IssuerAddress).filter(|_| value(Role::Issuer).is_none());
    names.extend(address.map(|it| SeenName { key: parse::name_key(it), issuer: BY_ADDRESS, ..SeenName::default() }));
    Some(Sighting {
        class: class.name.clone(),
        names,
        codes: codes(class, unaided),
        ibans: ibans(|it| !it.features.has(identifiers::ASSIGNED)),
        buyers_ibans: ibans(|it| it.features.has(identifiers::DEBITED) || it.features.has_all(&["by", "addressee"])),
        streets: issuer::streets(text).cloned().collect(),
        numbers: number.into_iter().chain(identifiers()).take(MOST_NUMBERS).map(|it| labelled(text, it)).collect(),
        number: number.map(|it| labelled(text, it)),
        date_and_total: [Role::Date, Role::Total].map(|role| fingerprint(value(role).unwrap_or_default())),
        currency: field(Role::Currency).filter(|it| it.confidence >= SURE).and_then(|it| it.text()),
        day_first: record.conventions.day_first,
    })
}

fn names(unaided: &Fields, [issuer, buyer]: [Option<&Field>; 2]) -> Vec<SeenName> {
    let mut names = IndexMap::<String, SeenName>::new();
    for (field, is_buyer) in issuer.map(|it| (it, false)).into_iter().chain(buyer.map(|it| (it, true))) {
        let others = field.runners_up.iter().map(|other| (&other.value, other.confidence));
        for (name, probability) in field.value.iter().map(|name| (name, field.confidence)).chain(others) {
            let key = parse::name_key(name);
            let seen = names.entry(key.clone()).or_insert_with(|| SeenName { key, ..SeenName::default() });
            if is_buyer {
                (seen.buyer, seen.name) = (probability, name.to_string());
            } else {
                seen.issuer = probability;
            }
        }
    }
    let is_label = |it: &Candidate| it.features.has("all_label") || it.features.has_all(&["form_words", "all"]);
    for name in unaided.candidates(Pool::Names).filter(|it| !is_label(it)) {
        let has_legal_form = name.features.has("legal_form");
        if let Some(seen) = names.get_mut(&name.same) {
            seen.has_legal_form |= has_legal_form;
        } else if names.len() < MOST_NAMES {
            names.insert(name.same.clone(), SeenName { key: name.same.clone(), has_legal_form, ..SeenName::default() });
        }
    }
    names.into_values().filter(|name| !name.key.is_empty()).collect()
}

fn codes(class: &Class, unaided: &Fields) -> Vec<SeenCode> {
    let key = |value: Option<&str>| value.map(parse::tax_key);
    let issuers = key(issuer::sure_tax_id(&unaided.record));
    let buyers = key(field_for(class, &unaided.record, Role::BuyerTaxId).and_then(|it| it.value.as_deref()));
    let is_long = |it: &&Candidate| DIGITS_OF_A_TAX_ID.contains(&it.same.bytes().filter(u8::is_ascii_digit).count());
    let tax_ids = unaided.candidates(Pool::TaxIds).map(|it| (it, true));
    let others = unaided.candidates(Pool::Identifiers).filter(is_long).map(|it| (it, false));
    let mut codes = IndexMap::new();
    for (code, is_tax_id) in tax_ids.chain(others) {
        let key = Some(parse::tax_key(&code.value));
        let is_buyers = key == buyers || code.features.has_all(&["by", "addressee"]);
        let seen = SeenCode { code: code.same.to_uppercase(), is_tax_id, is_issuers: key == issuers, is_buyers };
        codes.entry(key).or_insert(seen);
    }
    codes.into_values().take(MOST_OF_A_KIND).collect()
}

fn fingerprint(text: &str) -> u32 {
    Sha256::digest(text).iter().take(size_of::<u32>()).fold(0, |sum, &byte| sum << u8::BITS | u32::from(byte))
}

/// With its label, since one invoice's number comes back on the next as that of the last.
pub fn labelled(text: &Text, number: &Candidate) -> u32 {
    let label = number.labels().find(|label| !label.remote).map(|label| label.key(text)).unwrap_or_default();
    fingerprint(&format!("{label} {}", number.same))
}

/// The likeliest issuer of a document, given the keys of names that are not.
pub fn issuer_of<'a>(sighting: &'a Sighting, own: &[String]) -> Option<&'a SeenName> {
    let likely = sighting.names.iter().filter(|name| name.issuer >= MAY_BE_ISSUER);
    likely
        .filter(|name| !own.iter().any(|own| are_related(own, &name.key)))
        .max_by(|a, b| a.issuer.total_cmp(&b.issuer))
}

/// The same for the documents of one issuer and class.
pub fn template_key(sighting: &Sighting, own: &Own) -> Option<String> {
    let tax_id = sighting.codes.iter().find(|it| it.is_issuers && !own.has_tax_id(&it.code));
    let by_name = || issuer_of(sighting, &own.names).map(|name| issuer::name_mark(&name.key));
    Some(format!("{} {}", sighting.class, tax_id.map(|it| issuer::tax_id_mark(&it.code)).or_else(by_name)?))
}

/// Whether the document was read with a number that never changes, or an issuer that does.
pub fn objects(template: &Template, sighting: &Sighting) -> bool {
    sighting.number.is_some_and(|number| template.numbers.contains(&number))
        || issuer_of(sighting, &[]).is_some_and(|name| !template.names.contains(&name.key))
}
