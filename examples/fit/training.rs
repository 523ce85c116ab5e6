//! Logistic regression over the answers to each question, by AdaGrad with an L2 penalty.

use std::fmt;

use rustc_hash::FxHashMap;
use vouch::extract::{Answer, softmax};

use crate::labelled::Labelled;

const EPOCHS: usize = 16;
const BATCH: usize = 32;
const STEP: f32 = 0.5;

/// How a fit is kept from learning its examples by heart.
#[derive(Clone, Copy)]
pub struct Restraint {
    pub penalty: f32,
    /// The share of features hidden from each example, so that no answer rests on one cue.
    pub dropped: f32,
}

struct Choice {
    /// The weight's index, the feature's hash and its value.
    terms: Vec<(u32, u32, f32)>,
    right: bool,
}

struct Example<'a> {
    document: &'a Labelled,
    weight: f32,
    choices: Vec<Choice>,
}

#[derive(Default)]
pub struct Examples<'a> {
    names: Vec<String>,
    indexes: FxHashMap<(&'static str, u64), u32>,
    examples: Vec<Example<'a>>,
}

pub struct Model(Vec<(String, f32)>);

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, weight)| writeln!(f, "{name} {weight:.2}"))
    }
}

impl<'a> Examples<'a> {
    /// Each question whose right answer is among the candidates.
    pub fn add_rankings(&mut self, document: &'a Labelled, answers: &[Answer]) {
        for answers in answers.chunk_by(|a, b| a.question == b.question) {
            let question = answers[0].question.trim_start_matches("own ");
            let rights: Option<Vec<bool>> = answers
                .iter()
                .map(|answer| {
                    if question == "class" {
                        Some(answer.value.as_deref() == Some(document.class()))
                    } else {
                        document.is_right(question, answer.value.as_deref())
                    }
                })
                .collect();
            if let Some(rights) = rights.filter(|rights| rights.contains(&true) && rights.contains(&false)) {
                let choices = answers.iter().zip(rights).map(|(answer, right)| self.choice(answer, right)).collect();
                self.examples.push(Example { document, weight: document.weight, choices });
            }
        }
    }

    /// Each chosen value, as a choice between trusting it and not.
    pub fn add_verdicts(&mut self, document: &'a Labelled, answers: &[Answer]) {
        for answer in answers {
            let field = answer.question.strip_prefix("trust ");
            if let Some(right) = field.and_then(|field| document.is_right(field, answer.value.as_deref())) {
                let choices = vec![self.choice(answer, right), Choice { terms: Vec::new(), right: !right }];
                // Generated documents are easier than real ones, and would flatter the confidence.
                let weight = document.weight * if document.is_generated() { 0.25 } else { 1.0 };
                self.examples.push(Example { document, weight, choices });
            }
        }
    }

    fn choice(&mut self, answer: &Answer, right: bool) -> Choice {
        let terms = answer.terms.iter().map(|(head, feature, _)| {
            let index = *self.indexes.entry((head, feature.key)).or_insert_with(|| {
                self.names.push(format!("{head} {feature}"));
                self.names.len() as u32 - 1
            });
            (index, feature.key as u32, feature.value)
        });
        Choice { terms: terms.collect(), right }
    }

    pub fn fit(&self, restraint: Restraint, included: impl Fn(&Labelled) -> bool) -> Model {
        let mut examples: Vec<&Example> = self.examples.iter().filter(|example| included(example.document)).collect();
        let batches = examples.len().div_ceil(BATCH) as f32;
        let penalties: Vec<f32> = self.names.iter().map(|name| restraint.penalty * suspicion(name) / batches).collect();
        let [mut current, mut gradient, mut weights] = [(); 3].map(|()| vec![0.0_f32; self.names.len()]);
        let mut squares = vec![0.3_f32; self.names.len()];
        let mut random = fastrand::Rng::with_seed(0);
        for epoch in 0..EPOCHS {
            random.shuffle(&mut examples);
            for batch in examples.chunks(BATCH) {
                batch.iter().for_each(|example| {
                    example.add_gradient(&current, restraint.dropped, random.u32(..), &mut gradient)
                });
                for (((weight, square), slope), penalty) in
                    current.iter_mut().zip(&mut squares).zip(&mut gradient).zip(&penalties)
                {
                    let slope = std::mem::take(slope) + penalty * *weight;
                    *square += slope * slope;
                    *weight -= STEP * slope / square.sqrt();
                }
            }
            // The mean of the later epochs is steadier than the last.
            if epoch >= EPOCHS / 2 {
                weights.iter_mut().zip(&current).for_each(|(mean, weight)| *mean += weight / (EPOCHS / 2) as f32);
            }
        }
        let mut model: Vec<(String, f32)> =
            self.names.iter().cloned().zip(weights).filter(|(_, weight)| weight.abs() >= 0.03).collect();
        model.sort_by(|a, b| a.0.cmp(&b.0));
        Model(model)
    }
}

/// Labels and titles mean the same for every issuer, so their weights may grow larger than those of circumstances.
fn suspicion(name: &str) -> f32 {
    match name.split([' ', ':']).nth(1) {
        Some("left" | "above" | "sides" | "title" | "absent" | "odds") => 0.4,
        Some("labels" | "mentions") if name.starts_with("is_") => 4.0,
        _ => 1.0,
    }
}

impl Example<'_> {
    /// Any of the right choices will do, so they share the target as the model shares its belief among them.
    fn add_gradient(&self, weights: &[f32], dropped: f32, seed: u32, gradient: &mut [f32]) {
        let bound = (dropped * u32::MAX as f32) as u32;
        let kept =
            |feature: u32| if (feature ^ seed).wrapping_mul(0x9E37_79B1) < bound { 0.0 } else { 1.0 / (1.0 - dropped) };
        let score = |choice: &Choice| {
            choice
                .terms
                .iter()
                .map(|&(index, feature, value)| weights[index as usize] * value * kept(feature))
                .sum::<f32>()
        };
        let mut believed: Vec<f32> = self.choices.iter().map(score).collect();
        let mut wanted: Vec<f32> = believed
            .iter()
            .zip(&self.choices)
            .map(|(&score, choice)| if choice.right { score } else { f32::NEG_INFINITY })
            .collect();
        softmax(&mut believed);
        softmax(&mut wanted);
        for ((choice, believed), wanted) in self.choices.iter().zip(believed).zip(wanted) {
            let error = (believed - wanted) * self.weight;
            if error.abs() > 1e-4 {
                choice
                    .terms
                    .iter()
                    .for_each(|&(index, feature, value)| gradient[index as usize] += error * value * kept(feature));
            }
        }
    }
}
