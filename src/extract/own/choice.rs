//! Chooses the value of a user's field among its candidates, and says what is in doubt.

use super::fields::{Offer, Offers};
use super::form::Form;
use super::values::TooHard;
use super::wording::Likeness;
use crate::extract::candidates::Candidate;
use crate::extract::ranker::{self, Choice, Relation};
use crate::extract::spots;
use crate::extract::totals::Agreement;
use crate::extract::trust::Verdict;
use crate::extract::weights::Judge;
use crate::model::{Alternative, Field, FieldKind, FieldSpec, Spot};

/// The most confidence that a label earns which is only part of the field's name.
const HALF_NAMED: f32 = 0.8;

/// The user chose the name after the label, so a label says more here than a vocabulary's guess does.
fn log_odds(likeness: Likeness) -> f32 {
    match likeness {
        Likeness::Same => 7.0,
        Likeness::Respelt => 6.0,
        Likeness::Longer => 3.5,
        Likeness::Shorter => 2.0,
    }
}

/// `index` is the field's place in its class, and `spot` what the issuer's profile knows of it.
pub fn field(judge: &Judge, form: &Form, spec: &FieldSpec, index: usize, spot: Option<&Option<Spot>>) -> Field {
    let text = form.text;
    let Offers { all: mut offers, unreadable } = match form.offers(spec, index) {
        Ok(offers) => offers,
        Err(TooHard) => return doubtful(too_hard(spec)),
    };
    let spot = spot.filter(|_| spec.kind != FieldKind::Paragraph);
    // A profile knows a value by the labels that every field sees, which need not be the ones found here.
    let seen = |offer: &Offer| Candidate::new(text, offer.candidate.mention.clone(), offer.candidate.value.clone());
    if let Some(Some(spot)) = spot {
        let taught = spots::missing_at(text, spot, spec.kind, &offers.iter().map(seen).collect::<Vec<_>>());
        offers.extend(taught.into_iter().map(|candidate| Offer {
            candidate,
            other_reading: None,
            likeness: None,
            bonus: 0.0,
        }));
    }
    let learned: Vec<f32> =
        offers.iter().map(|offer| spot.map_or(0.0, |_| spots::bonus(text, spot, Some(&seen(offer))))).collect();
    let candidates: Vec<Candidate> = offers.iter().map(|offer| offer.candidate.clone()).collect();
    let position = |candidate: &Candidate| candidates.iter().position(|it| std::ptr::eq(it, candidate)).unwrap_or(0);
    let bonus = |candidate: Option<&Candidate>| match candidate.map(position) {
        Some(at) => learned[at] + offers[at].bonus + offers[at].likeness.map_or(0.0, log_odds),
        None => spots::bonus(text, spot, None),
    };
    let ranking = match offers.is_empty() {
        true => vec![Choice { candidate: None, probability: 0.95 }],
        false => ranker::rank_by_label(judge, &spec.name, &candidates, &|label| (Relation::Own, label.fit), &bonus),
    };
    let chosen = ranking[0].candidate.map(position);
    let as_learned = chosen.is_some_and(|at| learned[at] > 0.0);
    let verdict =
        Verdict { name: &spec.name, target: None, ranking: &ranking, agreement: Agreement::Untested, as_learned };
    let mut field = verdict.field(judge, text);
    let Some(offer) = chosen.map(|at| &offers[at]) else {
        return match unreadable.filter(|_| spot.is_none()) {
            Some(evidence) => Field {
                evidence: Some(evidence.clone()),
                runners_up: field.runners_up,
                ..doubtful(not_of_type(spec, &evidence.text))
            },
            None => field,
        };
    };
    // The field's own label holds something else, so a weaker label's value may be another thing.
    let is_half_named =
        offer.likeness == Some(Likeness::Shorter) || (offer.likeness == Some(Likeness::Longer) && unreadable.is_some());
    if is_half_named && !as_learned && !field.needs_review {
        field.reason = format!("{}, which may name something else", field.reason);
        (field.confidence, field.needs_review) = (field.confidence.min(HALF_NAMED), true);
    } else if offer.likeness.is_none() && !as_learned && !field.needs_review {
        field.reason = "Matches the pattern".into();
    }
    with_other_reading(field, offer.other_reading.clone())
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
        field.reason = match value.contains(' ') || other.contains(' ') {
            true => "The text may end elsewhere".into(),
            false => format!("It can be read as {value} or {other}"),
        };
        (field.confidence, field.needs_review) = (field.confidence / 2.0, true);
        field
            .runners_up
            .insert(0, Alternative { value: other, confidence: field.confidence, evidence: field.evidence.clone() });
    }
    field
}

/// Whether `with_other_reading` marked it.
pub fn reads_two_ways(field: &Field) -> bool {
    field.needs_review
        && field
            .runners_up
            .first()
            .is_some_and(|other| other.confidence == field.confidence && field.reason.ends_with(&other.value))
}
