//! What a reviewed document shows about its issuer's layout: the raw material of a profile.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;

use super::candidates::{Candidate, dates, names};
use super::context::{history, sums};
use super::document::Document;
use super::judge::Judge;
use super::ranker::Relation;
use super::sought::{Pool, Sought};
use super::text::{PageText, Text};
use super::weights::Weights;
use super::{accounts, issuer, spots, table};
use crate::model::{Class, Field, FieldKind, FieldSpec, Knowledge, Page, Record, Role, Spot};
use crate::parse;

pub struct Observation {
    /// The class that the document gets without a profile.
    pub unaided_class: String,
    pub issuer: String,
    /// `issuer` is only its address.
    pub is_unnamed: bool,
    pub keys: Vec<String>,
    pub mistaken_name: Option<String>,
    pub spots: BTreeMap<String, Option<Spot>>,
    pub columns: BTreeMap<String, Option<String>>,
    pub day_first: Option<bool>,
    pub accounts: BTreeSet<String>,
    pub charges: BTreeMap<String, bool>,
    pub usual: BTreeMap<String, String>,
    pub number_shapes: BTreeSet<String>,
    pub answered: BTreeMap<String, Option<BTreeSet<String>>>,
}

/// Looks each approved value up on the page. `None` if nothing there would identify the issuer again.
pub fn observe(
    weights: &Weights,
    pages: &[Page],
    proposed: &Record,
    approved: &Record,
    class: &Class,
) -> Option<Observation> {
    let pages = PageText::all(pages);
    let mut knowledge = Knowledge::default();
    knowledge.classes.extend((!class.is_built_in()).then(|| class.clone()));
    let document =
        Document { judge: &Judge::by(weights), text: Text::new(&pages), embedded: None, knowledge: &knowledge };
    let (text, unaided) = (&document.text, document.read(class, &Default::default()));

    let mut spots = BTreeMap::new();
    let mut day_first = text.conventions.day_first;
    let is_printed = |spec: &&FieldSpec| !spec.manual && spec.prompt.is_none() && spec.kind != FieldKind::Currency;
    for spec in class.fields.iter().filter(is_printed) {
        let Some((field, proposed)) = approved.fields.get(&spec.name).zip(proposed.fields.get(&spec.name)) else {
            continue;
        };
        let pool = Sought::of(&class.name, &spec.name).map(|sought| sought.pool);
        let known: Vec<&Candidate> = pool.into_iter().flat_map(|pool| unaided.candidates(pool)).collect();
        if field.value.is_none() {
            // The proposal no longer makes the mistake if it has had the lesson already.
            let mut readings = [proposed].into_iter().chain(unaided.record.fields.get(&spec.name));
            let mistaken = readings.find_map(|reading| mention_of(text, spec, reading, &known));
            spots.insert(spec.name.clone(), mistaken.map(|mention| Spot { wrong: true, ..spots::of(text, &mention) }));
        } else if let Some(mention) = mention_of(text, spec, field, &known) {
            let date =
                dates::reading(text, &mention).filter(|date| spec.kind == FieldKind::Date && date.swapped.is_some());
            day_first = date.map(|date| field.date() == Some(date.date)).or(day_first);
            spots.insert(spec.name.clone(), Some(spots::of(text, &mention)));
        }
    }

    let party = class.party_field().map(|spec| spec.name.as_str());
    let address = class.field_for(Role::IssuerAddress).and_then(|spec| approved.value(&spec.name));
    let street = address.and_then(|address| issuer::street_mark(text, address));
    let is_unnamed = party.is_some_and(|field| approved.value(field).is_none());
    let issuer = match party {
        Some(field) => approved.value(field).or(address.filter(|_| street.is_some()))?,
        None => &unaided.candidates(Pool::Names).find(|name| Some(&name.same) == unaided.party_keys.first())?.value,
    };
    // The clerk gave a name that is not on the page to an issuer whose printed name was clear.
    let is_renamed = party.is_some_and(|field| {
        !spots.contains_key(field)
            && !unaided.record.fields[field].needs_review
            && unaided.record.value(field).is_some()
    });
    let mut keys = keys(text, issuer, approved, &unaided.party_keys, is_renamed);
    // An address is shared more often than a name, so it is a mark only of an issuer whose name is not printed.
    let is_printed = party.and_then(|field| spots.get(field)?.as_ref()).is_some_and(|spot: &Spot| !spot.wrong);
    keys.extend(street.filter(|_| !is_printed));
    let taken = party.and_then(|field| unaided.record.value(field)).map(parse::name_key);
    Some(Observation {
        unaided_class: document.classify().0.name.clone(),
        issuer: issuer.to_owned(),
        is_unnamed,
        mistaken_name: taken.filter(|name| !keys.contains(&issuer::name_mark(name))),
        keys,
        spots,
        columns: table::taught::columns(text, class, &unaided.record, approved),
        day_first,
        accounts: accounts::seen(&unaided, approved),
        charges: sums::charges(text, approved),
        usual: history::usual(class, approved),
        number_shapes: history::number_shapes(class, approved),
        answered: history::answered(proposed, approved),
    })
}

/// The marks by which the issuer is known again: its name as approved and as printed, its tax id and its domain.
fn keys(text: &Text, issuer: &str, approved: &Record, printed_names: &[String], is_renamed: bool) -> Vec<String> {
    let (own, buyer) = (parse::name_key(issuer), approved.value("buyer_name").map(parse::name_key));
    let mut printed: Vec<&String> = printed_names.iter().filter(|name| names::are_related(name, &own)).collect();
    if printed.is_empty() && is_renamed {
        printed.extend(printed_names.first());
    }
    printed.retain(|name| Some(*name) != buyer.as_ref());
    let domains = names::domains(text).into_iter().filter(|domain| names::matches_domain(&own, domain));
    let mut keys: BTreeSet<String> = printed.into_iter().chain([&own]).map(|name| issuer::name_mark(name)).collect();
    keys.extend(issuer::sure_tax_id(approved).map(issuer::tax_id_mark));
    keys.extend(domains.map(|domain| issuer::domain_mark(&domain)));
    keys.into_iter().collect()
}

/// Where a field's value is printed: at its evidence, or else at its likeliest mention.
fn mention_of(text: &Text, spec: &FieldSpec, field: &Field, known: &[&Candidate]) -> Option<Candidate> {
    let value = field.value.as_deref()?;
    let is_value = |candidate: &Candidate| match spec.kind {
        FieldKind::Money | FieldKind::Number => {
            value.parse::<Decimal>().is_ok_and(|amount| amount.abs() == candidate.amount.abs())
        }
        FieldKind::Date => dates::reading(text, candidate)
            .is_some_and(|date| date.swapped.into_iter().chain([date.date]).any(|date| date.to_string() == value)),
        _ => parse::key(&candidate.value) == parse::key(value) || candidate.same == parse::name_key(value),
    };
    let mut mentions: Vec<Candidate> = known.iter().copied().filter(|candidate| is_value(candidate)).cloned().collect();
    if mentions.is_empty() {
        let wanted = parse::key(value);
        let may_hold = |at: &_| {
            spec.kind.is_numeric()
                || spec.kind == FieldKind::Date
                || parse::key(&text.segment(*at).text).contains(&wanted)
        };
        mentions.extend(
            text.front_and_back()
                .filter(may_hold)
                .flat_map(|at| spots::values_in(text, &text.whole(at), spec.kind))
                .filter(is_value),
        );
    }
    let at_evidence = |candidate: &Candidate| {
        field.evidence.as_ref().is_some_and(|evidence| {
            evidence.place.page == candidate.evidence.place.page
                && evidence.place.rect.intersects(candidate.evidence.place.rect)
        })
    };
    // A typed total may equal the subtotal or a single line: prefer a mention that no other field's label claims.
    let sought = Sought::of(Class::INVOICE, &spec.name);
    let claimed = |candidate: &Candidate| {
        candidate
            .labels()
            .any(|label| sought.is_some_and(|sought| sought.relation(label).0 == Relation::Rival && !label.remote))
    };
    let labelled = |candidate: &Candidate| candidate.left.as_ref().is_some_and(|label| !label.remote);
    if spec.name != "total" {
        mentions.reverse();
    }
    mentions.into_iter().max_by_key(|candidate| {
        (at_evidence(candidate), !candidate.features.has("in_table"), !claimed(candidate), labelled(candidate))
    })
}
