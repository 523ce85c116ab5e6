//! Named features and their fitted weights.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::table::tags::{HEAD_COUNT, HeadScores, Pass};

const USUAL_FEATURES: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Feature {
    parts: [&'static str; 3],
    pub key: u64,
    pub value: f32,
}

impl Feature {
    pub fn name(&self) -> &'static str {
        self.parts[0]
    }

    pub fn at_unit_value(self) -> Self {
        Self { value: 1.0, ..self }
    }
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
        if self.0.is_empty() {
            self.0.reserve(USUAL_FEATURES);
        }
        let parts = std::array::from_fn(|index| name.get(index).copied().unwrap_or_default());
        self.0.push(Feature { parts, key: FxBuildHasher.hash_one(parts), value });
    }

    pub fn has(&self, name: &str) -> bool {
        self.has_all(&[name])
    }

    pub fn has_all(&self, parts: &[&str]) -> bool {
        self.0.iter().any(|feature| feature.parts.starts_with(parts))
    }

    /// A fact that weighs differently in each `case`, and also the same in all.
    pub fn in_case(&mut self, name: &'static str, value: &'static str, case: &'static str) {
        self.add(&[name, value]);
        self.add(&[name, value, case]);
    }

    /// A probability, as log-odds within the range in which they can be told apart.
    pub fn odds(&mut self, name: &'static str, probability: f32) {
        self.measure(&[name], log_odds(probability));
    }

    /// Names the step of `bounds` that `value` falls in.
    pub fn step(&mut self, name: &'static str, value: f32, bounds: &[f32]) {
        self.add(&[name, step(value, bounds)]);
    }
}

pub fn step(value: f32, bounds: &[f32]) -> &'static str {
    ordinal(bounds.partition_point(|&bound| bound <= value))
}

/// Names how much of a whole some part is.
pub fn share(part: usize, whole: usize) -> &'static str {
    match part {
        0 => "none",
        _ if part >= whole => "all",
        _ if part * 2 >= whole => "most",
        _ => "some",
    }
}

pub fn compared(own: f32, other: f32, tolerance: f32) -> &'static str {
    match own - other {
        difference if difference > tolerance => "more",
        difference if difference < -tolerance => "less",
        _ => "same",
    }
}

pub fn log_odds(probability: f32) -> f32 {
    const LEAST: f32 = 1e-4;
    const RANGE: (f32, f32) = (-4.0, 6.0);
    (probability.max(LEAST) / (1.0 - probability).max(LEAST)).ln().clamp(RANGE.0, RANGE.1)
}

pub fn ordinal(index: usize) -> &'static str {
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][index.min(9)]
}

/// How many hidden units a head can have.
pub const UNITS: usize = 24;
/// They are those of so many networks, fitted apart, whose mean is steadier than any one.
pub const NETWORKS: usize = 3;

/// What some features say to a head, and to each of its hidden units. A unit counts only while its sum is positive, so
/// it stands for features that matter together; half of the units speak for an answer, and half against it.
#[derive(Clone, Copy, Debug)]
pub struct Tally<const WIDTH: usize = { 1 + UNITS }>(pub [f32; WIDTH]);

impl Default for Tally {
    fn default() -> Self {
        Self([0.0; 1 + UNITS])
    }
}

impl<const WIDTH: usize> Tally<WIDTH> {
    pub fn add(&mut self, weights: &Self, value: f32) {
        self.0.iter_mut().zip(weights.0).for_each(|(sum, weight)| *sum += value * weight);
    }

    /// How much of each sum reaches the log-odds.
    pub fn slopes(&self) -> [f32; WIDTH] {
        let networks = (WIDTH - 1) * NETWORKS / UNITS;
        std::array::from_fn(|at| match at {
            0 => 1.0,
            _ if self.0[at] <= 0.0 => 0.0,
            _ => [-1.0, 1.0][at % 2] / networks as f32,
        })
    }

    pub fn log_odds(&self) -> f32 {
        if self.0[1..].iter().fold(true, |are_idle, sum| are_idle & (*sum <= 0.0)) {
            return self.0[0];
        }
        self.0.iter().zip(self.slopes()).map(|(sum, slope)| sum * slope).sum()
    }
}

/// By feature. Few heads have hidden units, and the others are quicker without.
#[derive(Default)]
pub struct HeadWeights {
    direct: FxHashMap<u64, f32>,
    with_units: FxHashMap<u64, Tally>,
}

impl HeadWeights {
    pub fn add_to(&self, tally: &mut Tally, features: &[Feature]) {
        for feature in features.iter().filter(|_| !self.direct.is_empty()) {
            tally.0[0] += self.direct.get(&feature.key).map_or(0.0, |weight| weight * feature.value);
        }
        for feature in features.iter().filter(|_| !self.with_units.is_empty()) {
            self.with_units.get(&feature.key).into_iter().for_each(|weights| tally.add(weights, feature.value));
        }
    }
}

/// The weights of each head and feature. A head is a role that several fields can share, such as "issuer".
#[derive(Default)]
pub struct Weights {
    by_head: FxHashMap<u64, HeadWeights>,
    /// Every line of a document is scored by all the tagger's heads, so those of one feature lie together.
    of_lines: FxHashMap<u64, [HeadScores; 2]>,
}

impl Weights {
    pub fn fitted() -> &'static Self {
        static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("../../assets/weights.txt")));
        &WEIGHTS
    }

    /// Reads lines of a head, a feature, its weight and those for any hidden units; other lines are comments.
    pub fn parse(text: &str) -> Self {
        let mut weights = Self::default();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split(' ');
            let (Some(head), Some(name)) = (words.next(), words.next()) else { continue };
            let own = Tally(std::array::from_fn(|_| words.next().and_then(|it| it.parse().ok()).unwrap_or_default()));
            let mut name = name.split(':');
            let feature = FxBuildHasher.hash_one::<[&str; 3]>(std::array::from_fn(|_| name.next().unwrap_or_default()));
            let of_tagger = |pass: Pass| Some((pass, pass.heads().iter().position(|known| *known == head)?));
            match of_tagger(Pass::Rough).or_else(|| of_tagger(Pass::Fine)) {
                Some((pass, index)) => weights.of_lines.entry(feature).or_default()[pass as usize][index] = own.0[0],
                None => {
                    let head = weights.by_head.entry(FxBuildHasher.hash_one(head)).or_default();
                    match own.0[1..].iter().all(|weight| *weight == 0.0) {
                        true => drop(head.direct.insert(feature, own.0[0])),
                        false => drop(head.with_units.insert(feature, own)),
                    }
                }
            }
        }
        weights
    }

    pub fn of_head(&self, head: &str) -> Option<&HeadWeights> {
        self.by_head.get(&FxBuildHasher.hash_one(head))
    }

    /// What a line's features say to each head of the tagger, in each pass.
    pub fn of_line(&self, features: &Features) -> [HeadScores; 2] {
        let mut scores = [[0.0; HEAD_COUNT]; 2];
        for (feature, weights) in features.0.iter().filter_map(|it| Some((it, self.of_lines.get(&it.key)?))) {
            let pairs = scores.as_flattened_mut().iter_mut().zip(weights.as_flattened());
            pairs.for_each(|(score, weight)| *score += feature.value * weight);
        }
        scores
    }
}

/// Turns log-odds into probabilities that add up to 1.
pub fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).exp());
    let sum: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= sum);
}

pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
