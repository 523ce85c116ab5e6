//! What a reviewed document shows about its issuer's layout: the raw material of a profile.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::candidates::{Candidate, dates, names};
use super::document::Document;
use super::targets::Target;
use super::text::{PageText, Text};
use super::weights::Judge;
use super::{issuer, spots, table};
use crate::model::{Class, Field, FieldKind, FieldSpec, Knowledge, Page, Record, Spot};
use crate::parse;

pub struct Observation {
    /// The class that the document gets without a profile.
    pub unaided_class: String,
    pub issuer: String,
    pub keys: Vec<String>,
    pub spots: BTreeMap<String, Option<Spot>>,
    pub columns: BTreeMap<String, Option<String>>,
    pub day_first: Option<bool>,
}

/// Looks each approved value up on the page. `None` if nothing there would identify the issuer again.
pub fn observe(pages: &[Page], proposed: &Record, approved: &Record, class: &Class) -> Option<Observation> {
    let pages = PageText::all(pages);
    let mut knowledge = Knowledge::default();
    knowledge.classes.extend((!class.is_built_in()).then(|| class.clone()));
    let document = Document { judge: &Judge::fitted(), text: Text::new(&pages), embedded: None, knowledge: &knowledge };
    let (text, unaided) = (&document.text, document.read(class, None));

    let mut spots = BTreeMap::new();
    let mut day_first = text.conventions.day_first;
    for spec in
        class.fields.iter().filter(|spec| !spec.manual && spec.prompt.is_none() && spec.kind != FieldKind::Currency)
    {
        let (Some(field), Some(proposed)) = (approved.fields.get(&spec.name), proposed.fields.get(&spec.name)) else {
            continue;
        };
        let pool = Target::of(&class.name, &spec.name).map(|target| target.pool);
        let known =
            unaided.candidates.iter().filter(|(kind, _)| Some(*kind) == pool).flat_map(|(_, candidates)| candidates);
        let known: Vec<&Candidate> = known.collect();
        if field.value.is_none() {
            let mistaken = mention_of(text, spec, proposed, &known)
                .map(|candidate| Spot { wrong: true, ..spots::of(text, &candidate) });
            spots.insert(spec.name.clone(), mistaken);
        } else if let Some(candidate) = mention_of(text, spec, field, &known) {
            let date =
                dates::reading(text, &candidate).filter(|date| spec.kind == FieldKind::Date && date.swapped.is_some());
            day_first = date.map(|date| field.value == Some(date.date.to_string())).or(day_first);
            spots.insert(spec.name.clone(), Some(spots::of(text, &candidate)));
        }
    }

    let party = class.party_field().and_then(|spec| approved.value(&spec.name));
    let mut names = unaided.candidates.iter().flat_map(|(_, candidates)| candidates);
    let issuer = party.map(str::to_owned).or_else(|| {
        names
            .find(|name| Some(&name.same) == unaided.party_keys.first())
            .filter(|_| class.party_field().is_none())
            .map(|name| name.value.clone())
    })?;
    let issuer_key = parse::name_key(&issuer);
    let buyer = approved.value("buyer_name").map(parse::name_key);
    // A proper name that is printed otherwise, or only in a logo, is known again by what is printed.
    let printed =
        unaided.party_keys.iter().filter(|key| names::are_related(key, &issuer_key) && Some(*key) != buyer.as_ref());
    let mut keys: Vec<String> = [&issuer_key].into_iter().chain(printed).map(|key| issuer::name_mark(key)).collect();
    let renamed = party.is_some() && !unaided.party_keys.iter().any(|key| names::are_related(key, &issuer_key));
    let sure_of_printed = class
        .party_field()
        .and_then(|spec| unaided.record.fields.get(&spec.name))
        .is_some_and(|field| !field.needs_review && field.value.is_some());
    keys.extend(
        unaided
            .party_keys
            .first()
            .filter(|key| {
                renamed
                    && sure_of_printed
                    && Some(*key) != buyer.as_ref()
                    && !spots.keys().any(|name| Some(name) == class.party_field().map(|spec| &spec.name))
            })
            .map(|key| issuer::name_mark(key)),
    );
    keys.extend(issuer::sure_tax_id(approved).map(issuer::tax_id_mark));
    keys.extend(
        names::domains(text)
            .iter()
            .filter(|domain| names::matches_domain(&issuer_key, domain))
            .map(|domain| issuer::domain_mark(domain)),
    );
    keys.sort_unstable();
    keys.dedup();

    let mut columns: BTreeMap<_, _> = approved
        .columns
        .iter()
        .filter(|column| {
            !column.heading.is_empty()
                && approved.columns.iter().filter(|other| other.heading == column.heading).count() == 1
        })
        .map(|column| (parse::key(&column.heading), column.role.clone()))
        .collect();
    let keyed = approved
        .line_items
        .iter()
        .flat_map(|item| item.cells.values())
        .any(|cell| cell.origin == crate::model::Origin::Entered);
    if keyed && class.is_built_in() {
        let shown = table::roles_shown_by(text, &approved.line_items);
        columns.retain(|_, role| shown.iter().all(|(_, other)| other != role));
        columns.extend(shown);
    }
    Some(Observation { unaided_class: document.classify().0.name.clone(), issuer, keys, spots, columns, day_first })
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
    let target = Target::of(Class::INVOICE, &spec.name);
    let claimed = |candidate: &Candidate| {
        candidate.labels().any(|label| {
            target.is_some_and(|target| target.relation(label).0 == super::ranker::Relation::Rival && !label.remote)
        })
    };
    let labelled = |candidate: &Candidate| candidate.left.as_ref().is_some_and(|label| !label.remote);
    if spec.name != "total" {
        mentions.reverse();
    }
    mentions.into_iter().max_by_key(|candidate| {
        (at_evidence(candidate), !candidate.features.has("in_table"), !claimed(candidate), labelled(candidate))
    })
}
