//! Fits the ranker's weights and the confidences to labelled documents, and writes `assets/weights.txt`.

mod labelled;
mod report;
mod training;

use std::path::PathBuf;

use clap::Parser;
use vouch::extract::{self, Weights};
use vouch::model::Knowledge;

use labelled::Labelled;
use training::{Examples, Model, Restraint};

const FOLDS: usize = 10;
const RANKING: Restraint = Restraint { penalty: 0.2, dropped: 0.13 };
const CONFIDENCE: Restraint = Restraint { penalty: 1.0, dropped: 0.0 };

/// Fits the ranker to folders that each hold documents and a truth.jsonl.
#[derive(Parser)]
struct Arguments {
    #[arg(required = true)]
    sets: Vec<PathBuf>,
    /// Keeps each file's words here, so that OCR runs only once
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Lists every value that was wrong or doubted while its issuer was left out
    #[arg(long)]
    misses: bool,
    #[arg(long, default_value = "assets/weights.txt")]
    out: PathBuf,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let documents = labelled::load(&arguments.sets, arguments.cache.as_deref())?;
    let knowledge = Knowledge::default();
    let trial = |document: &Labelled, class: Option<&str>, weights: &Weights| {
        extract::trial(&document.pages, &knowledge, class.and_then(|class| knowledge.class(class)), weights)
    };

    let mut rankings = Examples::default();

    for document in &documents {
        rankings.add_rankings(document, &trial(document, Some(document.class()), Weights::fitted()).1);
    }
    let left_out = |fold: usize| documents.iter().filter(move |document| document.fold(FOLDS) == fold);
    let folds: Vec<Model> =
        (0..FOLDS).map(|fold| rankings.fit(RANKING, |document| document.fold(FOLDS) != fold)).collect();

    // Confidence is fitted to how the ranker fares on issuers it has not seen.
    let mut verdicts = Examples::default();
    for (fold, model) in folds.iter().enumerate() {
        let weights = Weights::parse(&model.to_string());
        for document in left_out(fold) {
            verdicts.add_verdicts(document, &trial(document, Some(document.class()), &weights).1);
        }
    }
    let trust = verdicts.fit(CONFIDENCE, |_| true);

    let mut report = report::Report::default();
    for (fold, model) in folds.iter().enumerate() {
        let weights = Weights::parse(&format!("{model}{trust}"));
        for document in left_out(fold) {
            let mut record = trial(document, None, &weights).0.record;
            if let Some(class) = knowledge.class(&record.class) {
                vouch::check::within(&mut record, class);
                report.add(document, &record, class);
            }
        }
    }
    report.print(arguments.misses);

    let heading = "# A head, a feature and its log-odds. Written by `cargo run --release --example fit`.";
    Ok(std::fs::write(arguments.out, format!("{heading}\n{}{trust}", rankings.fit(RANKING, |_| true)))?)
}
