//! Named features, their fitted weights, and the judge that adds them up.

use std::cell::RefCell;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::Place;

#[derive(Clone, Copy, Debug)]
pub struct Feature {
    parts: [&'static str; 3],
    pub key: u64,
    pub value: f32,
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.parts.join(":").trim_end_matches(':'))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Features(pub Vec<Feature>);

impl Features {
    /// A feature of up to three parts, none with a colon or a space.
    pub fn add(&mut self, name: &[&'static str]) {
        self.measure(name, 1.0);
    }

    pub fn flag(&mut self, name: &'static str, holds: bool) {
        if holds {
            self.add(&[name]);
        }
    }

    pub fn measure(&mut self, name: &[&'static str], value: f32) {
        let parts = std::array::from_fn(|index| name.get(index).copied().unwrap_or_default());
        self.0.push(Feature { parts, key: FxBuildHasher.hash_one(parts), value });
    }

    pub fn has(&self, name: &str) -> bool {
        self.has_all(&[name])
    }

    pub fn has_all(&self, parts: &[&str]) -> bool {
        self.0.iter().any(|feature| feature.parts.starts_with(parts))
    }

    /// Names the step of `bounds` that `value` falls in.
    pub fn step(&mut self, name: &'static str, value: f32, bounds: &[f32]) {
        self.add(&[name, ordinal(bounds.partition_point(|&bound| bound <= value))]);
    }
}

pub fn ordinal(index: usize) -> &'static str {
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][index.min(9)]
}

/// A weight for each head and feature. A head is a role that several fields can share, such as "issuer".
#[derive(Default)]
pub struct Weights(FxHashMap<(u64, u64), f32>);

impl Weights {
    pub fn fitted() -> &'static Self {
        static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("../../assets/weights.txt")));
        &WEIGHTS
    }

    /// Reads lines of a head, a feature and a weight; other lines are comments.
    pub fn parse(text: &str) -> Self {
        let entry = |line: &str| {
            let mut words = line.split(' ');
            let (head, mut name, weight) = (words.next()?, words.next()?.split(':'), words.next()?.parse().ok()?);
            let parts: [&str; 3] = std::array::from_fn(|_| name.next().unwrap_or_default());
            Some(((FxBuildHasher.hash_one(head), FxBuildHasher.hash_one(parts)), weight))
        };
        Self(text.lines().filter_map(entry).collect())
    }
}

/// One possible answer to a question such as "total", with all that spoke for and against it.
#[derive(Clone, Debug)]
pub struct Answer {
    pub question: String,
    /// `None` is "not printed".
    pub value: Option<String>,
    pub place: Option<Place>,
    /// Head, feature and weight.
    pub terms: Vec<(&'static str, Feature, f32)>,
    pub score: f32,
}

pub struct Judge<'a> {
    weights: &'a Weights,
    minutes: Option<RefCell<Vec<Answer>>>,
}

impl<'a> Judge<'a> {
    pub fn fitted() -> Self {
        Self { weights: Weights::fitted(), minutes: None }
    }

    /// A judge that keeps every answer it scores, for fitting and for explaining.
    pub fn keeping_minutes(weights: &'a Weights) -> Self {
        Self { weights, minutes: Some(RefCell::default()) }
    }

    pub fn keeps_minutes(&self) -> bool {
        self.minutes.is_some()
    }

    pub fn into_minutes(self) -> Vec<Answer> {
        self.minutes.unwrap_or_default().into_inner()
    }

    /// The log-odds of an answer: every feature of each part, weighed by each head of that part.
    pub fn score(
        &self,
        question: &str,
        value: Option<&str>,
        place: Option<Place>,
        parts: &[(&[&'static str], &Features)],
    ) -> f32 {
        let terms = parts
            .iter()
            .flat_map(|&(heads, features)| heads.iter().map(move |&head| (head, features)))
            .flat_map(|(head, features)| {
                let head_key = FxBuildHasher.hash_one(head);
                features.0.iter().map(move |feature| {
                    (head, feature, self.weights.0.get(&(head_key, feature.key)).copied().unwrap_or(0.0))
                })
            });
        let score = terms.clone().map(|(_, feature, weight)| feature.value * weight).sum();
        if let Some(minutes) = &self.minutes {
            let terms = terms.map(|(head, feature, weight)| (head, *feature, weight)).collect();
            minutes.borrow_mut().push(Answer {
                question: question.to_owned(),
                value: value.map(str::to_owned),
                place,
                terms,
                score,
            });
        }
        score
    }
}

/// Turns log-odds into probabilities that add up to 1.
pub fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).exp());
    let sum: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= sum);
}
