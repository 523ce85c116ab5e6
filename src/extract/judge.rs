//! Scores the answers to a question by their features, and can keep a transcript of that for fitting and explaining.

use std::cell::RefCell;

use super::table::tags::Pass;
use super::weights::{Feature, Features, Tally, Weights};
use crate::model::{Place, Rect};

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Class,
    /// Whether the class that was chosen is right.
    ClassTrust,
    /// Which of the user's classes it has; the last answer is none of them.
    OwnClass,
    Field(String),
    /// The same field again, with what the store knows.
    Known(String),
    /// Which values these fields have together; a claim holds them as one row.
    Together(Vec<String>),
    /// Whether the value that was chosen for a field is right.
    FieldTrust(String),
    /// Which printed column fills a column of a table.
    Column {
        table: String,
        column: String,
    },
    /// Which rows a table has.
    Table(String),
    /// Whether one cell of a row is right.
    CellTrust {
        table: String,
        column: String,
    },
    /// Which signs a statement's rows and its closing balance have.
    Signs,
}

/// A row's values by the names of their columns.
pub type RowValues = Vec<(String, String)>;

/// What an answer says: a value, which is `None` for "not printed", or rows.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub value: Option<String>,
    pub place: Option<Place>,
    /// As printed beside the value.
    pub label: Option<String>,
    pub rows: Vec<RowValues>,
}

impl Claim {
    pub fn value(value: Option<&str>, place: Option<Place>) -> Self {
        Self { value: value.map(str::to_owned), place, ..Self::default() }
    }

    pub fn rows(rows: impl IntoIterator<Item = RowValues>) -> Self {
        Self { rows: rows.into_iter().collect(), ..Self::default() }
    }
}

/// One possible answer with all that spoke for and against it.
#[derive(Clone, Debug)]
pub struct Answer {
    pub claim: Claim,
    /// Head, feature and what it weighs here, hidden units included.
    pub terms: Vec<(&'static str, Feature, f32)>,
    /// The part of the score that an earlier step gave.
    pub prior: f32,
    pub score: f32,
}

/// The lines that the tagger saw in one pass.
pub struct Tagging {
    pub table: String,
    pub pass: Pass,
    pub lines: Vec<TaggedLine>,
}

pub struct TaggedLine {
    pub page: u32,
    pub words: Vec<Rect>,
    pub features: Features,
}

#[derive(Default)]
pub struct Transcript {
    pub questions: Vec<(Question, Vec<Answer>)>,
    pub taggings: Vec<Tagging>,
}

/// Features, and the heads that weigh them.
pub type Part<'a> = (&'a [&'static str], &'a Features);

pub struct Judge<'a> {
    pub weights: &'a Weights,
    /// Users' fields get only the weights of their type, whatever they are called. Fitting calibrates those so.
    pub by_type_alone: bool,
    transcript: Option<RefCell<Transcript>>,
}

impl<'a> Judge<'a> {
    pub fn fitted() -> Self {
        Self::by(Weights::fitted())
    }

    pub fn by(weights: &'a Weights) -> Self {
        Self { weights, by_type_alone: false, transcript: None }
    }

    pub fn recording(weights: &'a Weights, by_type_alone: bool) -> Self {
        Self { weights, by_type_alone, transcript: Some(RefCell::default()) }
    }

    pub fn into_transcript(self) -> Transcript {
        self.transcript.unwrap_or_default().into_inner()
    }

    /// The answers that are scored from now on are to this question.
    pub fn ask(&self, question: impl FnOnce() -> Question) {
        if let Some(transcript) = &self.transcript {
            transcript.borrow_mut().questions.push((question(), Vec::new()));
        }
    }

    /// The log-odds of an answer: every feature of each part, weighed by each head of that part.
    pub fn score(&self, parts: &[Part], claim: impl FnOnce() -> Claim) -> f32 {
        self.score_beyond(0.0, parts, claim)
    }

    /// The same on top of the log-odds that an earlier step gave it.
    pub fn score_beyond(&self, prior: f32, parts: &[Part], claim: impl FnOnce() -> Claim) -> f32 {
        let heads = || parts.iter().flat_map(|&(heads, features)| heads.iter().map(move |&head| (head, features)));
        let add = |head: &str, features: &[Feature], tally: &mut Tally| {
            self.weights.of_head(head).into_iter().for_each(|weights| weights.add_to(tally, features));
        };
        let mut tally = Tally::default();
        heads().for_each(|(head, features)| add(head, &features.0, &mut tally));
        let score = prior + tally.log_odds();
        if let Some(transcript) = &self.transcript
            && let Some((_, answers)) = transcript.borrow_mut().questions.last_mut()
        {
            let slopes = tally.slopes();
            let term = |head: &'static str, feature: &Feature| {
                let mut weights = Tally::default();
                add(head, &[feature.at_unit_value()], &mut weights);
                (head, *feature, weights.0.iter().zip(slopes).map(|(weight, slope)| weight * slope).sum())
            };
            let terms = heads().flat_map(|(head, features)| features.0.iter().map(move |it| term(head, it)));
            answers.push(Answer { claim: claim(), terms: terms.collect(), prior, score });
        }
        score
    }

    pub fn note(&self, tagging: impl FnOnce() -> Tagging) {
        if let Some(transcript) = &self.transcript {
            transcript.borrow_mut().taggings.push(tagging());
        }
    }
}
