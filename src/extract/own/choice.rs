//! Chooses the value of a user's field among its candidates, and says what is in doubt.

use super::fields::{Offer, Offers};
use super::form::Form;
use super::values::TooHard;
use super::wording::Likeness;
use crate::extract::candidates::Candidate;
use crate::extract::judge::Judge;
use crate::extract::ranker::{self, Known, Precedence};
use crate::extract::spots;
use crate::extract::text::{At, Mention, Text};
use crate::extract::totals::Agreement;
use crate::extract::trust::{Contest, SURE};
use crate::extract::weights::Features;
use crate::model::{Alternative, Field, FieldKind, FieldSpec, Origin, Spot};
use crate::parse;

/// The most confidence that a label earns which is only part of the field's name.
const HALF_NAMED: f32 = 0.8;

/// The heads that weigh a field of each type.
fn heads(kind: FieldKind) -> &'static [&'static str] {
    match kind {
        FieldKind::Money | FieldKind::Number => &["own", "own_figure"],
        FieldKind::Date | FieldKind::Email | FieldKind::Phone | FieldKind::Iban | FieldKind::Currency => {
            &["own", "own_typed"]
        }
        FieldKind::Id => &["own", "own_id"],
        FieldKind::Text | FieldKind::Paragraph => &["own", "own_text"],
    }
}

/// A field, and the label that it was found by.
pub struct Chosen {
    pub field: Field,
    pub label: Option<Mention>,
}

/// `index` is the field's place in its class, and `spot` what the issuer's profile knows of it.
pub fn field(judge: &Judge, form: &Form, spec: &FieldSpec, index: usize, spot: Option<&Option<Spot>>) -> Chosen {
    let text = form.text;
    let unlabelled = |field: Field| Chosen { field, label: None };
    let Offers { all: mut offers, unreadable } = match form.offers(spec, index) {
        Ok(offers) => offers,
        Err(TooHard) => return unlabelled(doubtful(too_hard(spec))),
    };
    let spot = spot.filter(|_| spec.kind != FieldKind::Paragraph);
    if spot.is_none_or(Option::is_none) && offers.first().is_some_and(|offer| offer.likeness.is_none()) {
        return unlabelled(by_pattern(text, &offers));
    }
    // A profile knows a value by the labels that every field sees, which need not be the ones found here.
    let seen = |offer: &Offer| Candidate::new(text, offer.candidate.mention.clone(), offer.candidate.value.clone());
    if let Some(Some(spot)) = spot {
        let taught = spots::missing_at(text, spot, spec.kind, &offers.iter().map(seen).collect::<Vec<_>>());
        offers.extend(taught.into_iter().map(|candidate| Offer { candidate, other_reading: None, likeness: None }));
    }
    let at_spot = |offer: &Offer| spot.map(|_| spots::known(text, spot, Some(&seen(offer)))).unwrap_or_default();
    let learned: Vec<Known> = offers.iter().map(at_spot).collect();
    let candidates: Vec<Candidate> = offers.iter().map(|offer| offer.candidate.clone()).collect();
    let position = |candidate: &Candidate| candidates.iter().position(|it| std::ptr::eq(it, candidate)).unwrap_or(0);
    let knowing = |candidate: Option<&Candidate>| {
        candidate.map_or_else(|| spots::known(text, spot, None), |it| learned[position(it)].clone())
    };
    let mut absent = Features::default();
    absent.add(&["absent"]);
    absent.flag("absent_despite_label", unreadable.is_some());
    let ranking = ranker::rank_by_type(judge, text, &spec.name, heads(spec.kind), (&candidates, &absent), &knowing);
    let chosen = ranking[0].candidate.map(position);
    let as_learned = chosen.is_some_and(|at| learned[at].precedence == Precedence::For);
    let names: Vec<String> = spec.labels.iter().chain([&spec.name]).map(|name| parse::key(name)).collect();
    let says_name =
        |at: At| form.labels.at(at).is_empty() && names.iter().any(|name| text.meaning(at).folded.says(name));
    let is_mentioned = chosen.is_none() && spot.is_none() && text.front_and_back().any(says_name);
    let verdict = Contest {
        name: &spec.name,
        sought: None,
        ranking: &ranking,
        agreement: Agreement::Untested,
        as_learned,
        is_mentioned,
    };
    let mut field = verdict.field(judge, text);
    let Some(offer) = chosen.map(|at| &offers[at]) else {
        return unlabelled(match unreadable.filter(|_| spot.is_none()) {
            Some(evidence) => Field {
                evidence: Some(evidence.clone()),
                runners_up: field.runners_up,
                ..doubtful(not_of_type(spec, &evidence.text))
            },
            None => field,
        });
    };
    // The field's own label holds something else, so a weaker label's value may be another thing.
    let is_half_named =
        offer.likeness == Some(Likeness::Shorter) || (offer.likeness == Some(Likeness::Longer) && unreadable.is_some());
    if is_half_named && !as_learned && !field.needs_review {
        field.reason = format!("{}, which may name something else", field.reason);
        (field.confidence, field.needs_review) = (field.confidence.min(HALF_NAMED), true);
    }
    let label = offer.candidate.labels().next().map(|label| label.mention.clone());
    Chosen { field: with_other_reading(field, offer.other_reading.clone()), label }
}

/// A pattern says what the user wants, so nothing is ranked: the first match leads, as in other tools, and a later one
/// that differs leaves it in doubt.
fn by_pattern(text: &Text, offers: &[Offer]) -> Field {
    let Candidate { value, evidence, mention, same, .. } = &offers[0].candidate;
    let confidence = text.segment(mention.at).confidence_of(&mention.bytes);
    let first = Field {
        confidence,
        needs_review: confidence < SURE,
        reason: "Matches the pattern".into(),
        ..Field::certain(Some(value.clone()), Origin::Extracted, Some(evidence.clone()))
    };
    let Some(other) = offers.iter().map(|offer| &offer.candidate).find(|other| other.same != *same) else {
        return with_other_reading(first, offers[0].other_reading.clone());
    };
    let confidence = confidence / 2.0;
    let runners_up =
        vec![Alternative { value: other.value.as_str().into(), confidence, evidence: Some(other.evidence.clone()) }];
    Field {
        confidence,
        needs_review: true,
        reason: format!("It could also be “{}”", other.evidence.text),
        runners_up,
        ..first
    }
}

pub fn doubtful(reason: String) -> Field {
    Field { needs_review: true, reason, ..Field::default() }
}

pub fn too_hard(spec: &FieldSpec) -> String {
    format!("The pattern of {} gave up after too many steps; make it simpler", spec.title())
}

pub fn not_of_type(spec: &FieldSpec, printed: &str) -> String {
    let wanted = match spec.kind {
        _ if !spec.choices.is_empty() => "one of the choices",
        _ if spec.pattern.is_some() => "what the pattern asks for",
        FieldKind::Date => "a date",
        FieldKind::Money => "an amount",
        FieldKind::Number => "a number",
        FieldKind::Email => "an e-mail address",
        FieldKind::Phone => "a phone number",
        FieldKind::Iban => "an IBAN with the right check digits",
        FieldKind::Currency => "a currency",
        FieldKind::Id | FieldKind::Text | FieldKind::Paragraph => "an identifier",
    };
    format!("“{}” is not {wanted}", printed.chars().take(80).collect::<String>())
}

/// Marks a value that reads two ways, and offers the other reading first.
pub fn with_other_reading(mut field: Field, other: Option<String>) -> Field {
    if let Some((other, value)) = other.zip(field.value.as_ref()) {
        let reason = match value.contains(' ') || other.contains(' ') {
            true => "The text may end elsewhere".into(),
            false => format!("It can be read as {value} or {other}"),
        };
        field.offer_other_reading(other, reason);
    }
    field
}
