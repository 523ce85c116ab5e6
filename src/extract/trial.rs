//! A document read with a transcript of every answer that was scored: for fitting the weights, and for the overlay.

use super::document::Document;
use super::judge::{Answer, Judge, Question, RowValues, Transcript};
use super::table::keyed::{self, Located};
use super::text::{PageText, Text};
use super::weights::{Weights, softmax};
use crate::model::{Class, Knowledge, Page, Proposal, ScoredCandidate, TableSpec};

/// The overlay leaves out candidates and features that count for less.
const LEAST_PROBABILITY: f32 = 0.002;
const LEAST_WEIGHT: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub weights: &'a Weights,
    pub knowledge: &'a Knowledge,
    /// The class to read it as; it is classified all the same.
    pub class: Option<&'a Class>,
    /// Hides the built-in fields' weights from a user's fields.
    pub by_type_alone: bool,
}

pub fn trial(pages: &[Page], Trial { weights, knowledge, class, by_type_alone }: Trial) -> (Proposal, Transcript) {
    let pages = PageText::all(pages);
    let judge = Judge::recording(weights, by_type_alone);
    let document =
        Document { judge: &judge, text: Text::new(super::split::without_copies(&pages)), embedded: None, knowledge };
    if class.is_some() {
        document.classify();
    }
    let proposal = document.propose(class, super::Reuse::Nothing);
    (proposal, judge.into_transcript())
}

/// Only the class, and its confidence.
pub fn classify(pages: &[Page], weights: &Weights, knowledge: &Knowledge) -> (String, f32, Transcript) {
    let pages = PageText::all(pages);
    let judge = Judge::recording(weights, false);
    let (class, _, confidence) =
        Document { judge: &judge, text: Text::new(&pages), embedded: None, knowledge }.classify();
    (class.name.clone(), confidence, judge.into_transcript())
}

/// Where each of some known rows stands; `None` if one of them is not on the page.
pub fn locate(pages: &[Page], class: &Class, table: &TableSpec, rows: &[RowValues]) -> Option<Vec<Located>> {
    keyed::locate(&Text::new(&PageText::all(pages)), class, table, rows)
}

/// The likeliest candidates of every field with their scores, to draw over the page.
pub fn explain(pages: &[Page], knowledge: &Knowledge, class: &Class) -> Vec<ScoredCandidate> {
    let knowledge = &Knowledge::new(knowledge.classes.clone(), Default::default(), Vec::new());
    let (_, transcript) =
        trial(pages, Trial { weights: Weights::fitted(), knowledge, class: Some(class), by_type_alone: false });
    let of_field = |(question, answers): &(Question, Vec<Answer>)| match question {
        Question::Field(name) if class.field(name).is_some() => scored(name, answers),
        _ => Vec::new(),
    };
    transcript.questions.iter().flat_map(of_field).collect()
}

fn scored(field: &str, answers: &[Answer]) -> Vec<ScoredCandidate> {
    let mut probabilities: Vec<f32> = answers.iter().map(|answer| answer.score).collect();
    softmax(&mut probabilities);
    let candidate = |(Answer { claim, terms, .. }, probability): (&Answer, f32)| {
        let terms = terms.iter().map(|(head, feature, weight)| (format!("{head} {feature}"), feature.value * weight));
        let mut features: Vec<(String, f32)> = terms.filter(|(_, weight)| weight.abs() > LEAST_WEIGHT).collect();
        features.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        Some(ScoredCandidate {
            field: field.to_owned(),
            value: claim.value.clone()?,
            place: claim.place?,
            probability,
            features,
        })
    };
    answers.iter().zip(probabilities).filter(|it| it.1 > LEAST_PROBABILITY).filter_map(candidate).collect()
}
