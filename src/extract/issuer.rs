//! Recognises an issuer that has a profile, and never mistakes another for it.

use std::borrow::Cow;

use super::candidates::{addresses, names};
use super::context::Own;
use super::fields::Fields;
use super::sought::Pool;
use super::spots;
use super::text::Text;
use super::trust::SURE;
use crate::model::{Class, Field, Knowledge, Profile, Record, Role, Spot};
use crate::parse::{self, Concept, Folded, Vocabulary, has_legal_form};

const TAX_ID: &str = "tax:";
const STREET: &str = "at:";
const MOST_STREETS: usize = 6;
/// In a shorter name, one other letter makes another name.
const SHORTEST_MISREAD_NAME: usize = 10;
/// The confidence of an issuer's name as it was approved, and of what was typed for its last document.
const APPROVED_NAME: f32 = 0.995;
const USUAL_VALUE: f32 = 0.95;

pub fn name_mark(name_key: &str) -> String {
    format!("name:{name_key}")
}

pub fn tax_id_mark(id: &str) -> String {
    format!("{TAX_ID}{}", parse::key(id))
}

/// The issuer's tax ids, each as its `tax_key`.
pub fn tax_keys(profile: &Profile) -> Vec<String> {
    profile.keys.iter().filter_map(|key| key.strip_prefix(TAX_ID)).map(parse::tax_key).collect()
}

pub fn domain_mark(domain: &str) -> String {
    format!("web:{domain}")
}

/// The keys of the lines with a street and a number.
pub fn streets<'a>(text: &Text<'a>) -> impl Iterator<Item = &'a String> {
    let is_street = |&at: &_| text.meaning(at).has_digits() && addresses::is_address_line(text, at);
    text.front_and_back().filter(is_street).map(|at| &text.meaning(at).folded.key).take(MOST_STREETS)
}

/// The mark of the line that an address begins with.
pub fn street_mark(text: &Text, address: &str) -> Option<String> {
    streets(text).find(|street| parse::key(address).starts_with(*street)).map(|street| format!("{STREET}{street}"))
}

/// The vendor's tax id, unless it may be the buyer's.
pub fn sure_tax_id(record: &Record) -> Option<&str> {
    let is_sure =
        |name: &str| record.fields.get(name).is_some_and(|field| field.is_settled() || field.confidence >= SURE);
    let id = record.value("vendor_tax_id").filter(|_| is_sure("vendor_tax_id"))?;
    (record.value("buyer_tax_id").map(parse::key) != Some(parse::key(id))).then_some(id)
}

/// Everything on the page that may identify the issuer.
pub fn marks(text: &Text, fields: &Fields) -> Vec<String> {
    let names = fields.party_keys.iter().map(|key| name_mark(key));
    let tax_ids = fields.candidates(Pool::TaxIds).take(3).map(|id| id.value.as_str());
    let tax_ids = tax_ids.chain(fields.record.value("vendor_tax_id")).map(tax_id_mark);
    let domains = names::domains(text).into_iter().take(4).map(|domain| domain_mark(&domain));
    let mut marks: Vec<String> = names.chain(tax_ids).chain(domains).collect();
    marks.extend(streets(text).map(|street| format!("{STREET}{street}")));
    marks.sort_unstable();
    marks.dedup();
    marks
}

/// The profile of the document's issuer, given what was read without one.
pub fn profile<'a>(
    text: &Text,
    knowledge: &'a Knowledge,
    class: &Class,
    fields: &Fields,
    marks: &[String],
) -> Option<Cow<'a, Profile>> {
    let (record, own) = (&fields.record, Own::of(&knowledge.company));
    let party = class.party_field().and_then(|spec| record.fields.get(&spec.name));
    let is_users = |key: &String| own.names.contains(key) || knowledge.folder.bystanders.contains(key);
    let read = party.and_then(|field| field.value.as_deref()).map(parse::name_key);
    let is_unnamed = party.is_none_or(|party| party.needs_review) || read.as_ref().is_none_or(is_users);
    let address = class.field_for(Role::IssuerAddress).and_then(|spec| record.value(&spec.name));
    let names_a_company = party.and_then(|it| it.value.as_deref()).is_some_and(|it| has_legal_form(it) && !own.has(it));
    let street = address.filter(|_| is_unnamed && !names_a_company).and_then(|address| street_mark(text, address));
    let street = street.filter(|mark| !knowledge.folder.streets.contains(&mark[STREET.len()..]));
    let name = read.filter(|key| !own.names.contains(key));
    let party_mark = name.as_deref().map(name_mark);
    let tax_id = sure_tax_id(record).filter(|id| !own.has_tax_id(id)).map(tax_id_mark);
    let printed_ids: Vec<_> = marks.iter().filter_map(|mark| mark.strip_prefix(TAX_ID)).map(parse::tax_key).collect();
    let misread = name.as_ref().filter(|key| text.is_scan() && key.len() >= SHORTEST_MISREAD_NAME);
    let is_misread = |profile: &Profile| {
        let is_like = |key: &String| party_mark.as_ref().is_some_and(|mark| strsim::levenshtein(key, mark) == 1);
        misread.is_some() && profile.keys.iter().any(is_like)
    };
    let is_issuer = |profile: &&Profile| {
        let has = |mark: &Option<String>| mark.as_ref().is_some_and(|mark| profile.keys.contains(mark));
        let tax_ids = tax_keys(profile);
        if tax_id.is_some() && !tax_ids.is_empty() && !tax_ids.iter().any(|key| printed_ids.contains(key)) {
            return false;
        }
        // A name that is merely mentioned, such as a bank's or a carrier's, must stand where the issuer's did.
        let spot = ["vendor_name", "merchant_name"].iter().find_map(|name| profile.spots.get(*name)?.as_ref());
        let is_its = |key: &String| profile.keys.contains(&name_mark(key)) && !own.names.contains(key);
        let in_its_spot = spot.is_some_and(|spot| {
            let mut names = fields.candidates(Pool::Names);
            names.any(|it| {
                (is_its(&it.same) || Some(&it.same) == misread && is_misread(profile)) && spots::fits(text, spot, it)
            })
        });
        // A tax id or a domain may be a parent company's or a portal's: it speaks only where no name does.
        let by_domain = profile.keys.iter().any(|key| key.starts_with("web:") && marks.contains(key));
        let is_mistaken_again = name.as_ref().is_some_and(|name| profile.mistaken_names.contains(name));
        has(&party_mark)
            || has(&street)
            || in_its_spot
            || (is_unnamed || is_mistaken_again || is_misread(profile)) && (has(&tax_id) || by_domain)
    };
    let alike = misread.into_iter().flat_map(|_| knowledge.profiles()).filter(|profile| is_misread(profile));
    let known = marks.iter().flat_map(|mark| knowledge.profiles_with(mark)).chain(alike);
    let is_of_class = |profile: &Profile| profile.proposed_class == class.name || profile.class == class.name;
    let is_credited = |profile: &Profile| class.name == Class::CREDIT_NOTE && profile.class == Class::INVOICE;
    let profile =
        known.filter(|profile| is_of_class(profile) || is_credited(profile)).filter(is_issuer).max_by_key(|it| {
            (is_of_class(it), !is_misread(it), !it.is_unnamed, it.proposed_class == class.name, it.documents)
        })?;
    Some(if is_of_class(profile) { Cow::Borrowed(profile) } else { Cow::Owned(for_credit_notes(profile)) })
}

/// What an issuer's invoices teach about its credit notes, on which “invoice” labels the one that is credited.
fn for_credit_notes(invoices: &Profile) -> Profile {
    let names_invoice = |spot: &Spot| {
        let concepts = [Concept::InvoiceNumber, Concept::InvoiceDate, Concept::InvoiceTitle];
        [&spot.label_left, &spot.label_above]
            .iter()
            .flat_map(|label| Vocabulary::get().phrases(&Folded::new(label), false))
            .any(|it| it.concepts.has_any(&concepts))
    };
    let mut profile = Profile { class: Class::CREDIT_NOTE.to_owned(), ..invoices.clone() };
    profile.spots.remove("original_invoice_number");
    profile.spots.retain(|name, spot| !(name.starts_with("invoice_") && spot.as_ref().is_some_and(names_invoice)));
    profile.number_shapes.clear();
    profile.usual.remove("iban");
    profile
}

/// Gives the party its proper name, and typed-only fields the issuer's usual values.
pub fn apply(profile: &Profile, class: &Class, fields: &mut indexmap::IndexMap<String, Field>) {
    if let Some(party) = class.party_field().filter(|_| !profile.is_unnamed).and_then(|spec| fields.get_mut(&spec.name))
    {
        let is_printed =
            party.value.as_deref().is_some_and(|name| profile.keys.contains(&name_mark(&parse::name_key(name))));
        let evidence = party.evidence.take().filter(|_| is_printed);
        *party = Field {
            value: Some(profile.issuer.as_str().into()),
            confidence: APPROVED_NAME,
            evidence,
            reason: "As approved for this issuer".to_owned(),
            ..Field::default()
        };
    }
    for (name, value) in profile.defaults.iter().filter(|(name, _)| class.field(name).is_some_and(|spec| spec.manual)) {
        fields.insert(
            name.clone(),
            Field {
                value: Some(value.into()),
                confidence: USUAL_VALUE,
                reason: "This issuer's usual value".to_owned(),
                ..Field::default()
            },
        );
    }
}
