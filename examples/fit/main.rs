//! Fits the weights and their confidences to labelled documents, and evaluates them on the groups left out.

mod choices;
mod descent;
mod disguise;
mod estrange;
mod fingerprint;
mod folders;
mod labelled;
mod marking;
mod recognition;
mod report;
mod taggings;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::ensure;
use clap::Parser;
use vouch::extract::Weights;
use vouch::extract::fitting::{self, Answer, Question, Transcript, Trial};
use vouch::model::{Class, Record, Table};

use choices::Choices;
use descent::Regularisation;
use labelled::Labelled;
use report::Report;
use taggings::{KnownRow, Taggings};

const FOLDS: usize = 5;
const RANKING: Regularisation = Regularisation { epochs: 14, step: 0.3, penalty: 0.2, dropped: 0.13 };
const NAMING: Regularisation = Regularisation { dropped: 0.25, ..RANKING };
/// Few features, each of which must be able to outweigh all that speaks for a value alone.
const COMBINING: Regularisation = Regularisation { epochs: 14, step: 0.6, penalty: 0.05, dropped: 0.0 };
const TABLE_RANKING: Regularisation = Regularisation { epochs: 14, step: 0.25, penalty: 0.6, dropped: 0.2 };
const TAGGING: Regularisation = Regularisation { epochs: 12, step: 0.2, penalty: 1.0, dropped: 0.25 };
/// Mistakes are few, and come by the document.
const CONFIDENCE: Regularisation = Regularisation { epochs: 16, step: 0.5, penalty: 3.0, dropped: 0.0 };
/// What the store knows is seldom wrong, and must be able to outweigh the page.
const KNOWING: Regularisation = Regularisation { epochs: 30, step: 1.0, penalty: 0.05, dropped: 0.0 };
const RECOGNISING: Regularisation = Regularisation { epochs: 30, step: 0.6, penalty: 0.05, dropped: 0.0 };
/// Hidden units need many examples. Real receipts are less tidy than generated ones, and must not be outweighed.
const GENERATED_NAMES: f32 = 5.0;
/// A user's class has only generated examples, so they count for more.
const OWN_CLASS: f32 = 2.5;
const HEADING: &str = "# A head, a feature and its log-odds. Written by `cargo run --release --example fit`.\n";

/// Fits the weights to folders that each hold documents and a truth.jsonl.
#[derive(Parser)]
struct Arguments {
    #[arg(required = true)]
    sets: Vec<PathBuf>,
    /// Fits nothing: evaluates the weights as they are, and fails if they are stale
    #[arg(long)]
    evaluate: bool,
    /// One answer is a feature of the next, so fit several times after a large change
    #[arg(long, default_value_t = 1)]
    rounds: usize,
    /// Keeps each file's words here, so that OCR runs only once
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Lists every value that was wrong or doubted
    #[arg(long)]
    misses: bool,
    /// Fails unless a figure holds, as in written:lines>=90
    #[arg(long, value_name = "SET:FIGURE>=N")]
    require: Vec<String>,
    /// The weights to start from, and to write
    #[arg(long, default_value = "assets/weights.txt")]
    weights: PathBuf,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let documents = labelled::load(&arguments.sets, arguments.cache.as_deref())?;
    let text = std::fs::read_to_string(&arguments.weights)?;
    let mut report = if arguments.evaluate {
        let weights = Weights::parse(&text);
        ensure!(
            text.contains(&fingerprint::line(&weights)?),
            "a feature or a vocabulary has changed: fit the weights again"
        );
        evaluate(&documents, &|_| &weights)
    } else {
        let (fitted, report) = fit(&documents, text, &arguments)?;
        let fingerprint = fingerprint::line(&Weights::parse(&fitted))?;
        std::fs::write(&arguments.weights, [HEADING, &fingerprint, &fitted].concat())?;
        report
    };
    report.print(arguments.misses);
    arguments.require.iter().try_for_each(|requirement| report.require(requirement))
}

/// The weights for all documents, and how each fared while its group was left out. `text` are those to start from.
fn fit(originals: &[Labelled], text: String, arguments: &Arguments) -> anyhow::Result<(String, Report)> {
    let estranged: Vec<Labelled> = originals.iter().filter_map(|it| it.estranged(it.file())).collect();
    let documents: Vec<&Labelled> = originals.iter().chain(&estranged).collect();
    let known = in_parallel(&documents, |document| taggings::known_rows(document));
    let with_rows: Vec<(&Labelled, Option<Vec<KnownRow>>)> = documents.iter().copied().zip(known).collect();
    let mut folds = Folds::cached(arguments.cache.as_deref()).unwrap_or_else(|| Folds(vec![text; FOLDS + 1]));
    for _ in 0..arguments.rounds {
        folds = Examples::of(&with_rows, &folds.parsed()).fit();
    }
    folds.cache(arguments.cache.as_deref())?;
    folds = calibrate(&documents, folds);

    // In a folder, an issuer's words are unknown on all its documents alike.
    let alike: Vec<Labelled> = originals.iter().filter_map(|it| it.estranged(it.group())).collect();
    let (in_folders, unseen) = (Vec::from_iter(originals.iter().chain(&alike)), folds.parsed());
    let of_folders = folders::Examples::of(&folders::replayed(&in_folders, &unseen), &unseen);
    let among_classes = recognition::cases(&documents);
    let of_classes = recognition::examples(&among_classes, &unseen);
    folds = folds.and(Folds::fitted(|lots| of_folders.fit(KNOWING, lots) + &of_classes.fit(RECOGNISING, lots)));

    let unseen = folds.parsed();
    let replayed = folders::replayed(&in_folders, &unseen);
    let mut report = evaluate(documents.into_iter().chain(&replayed), &|document| &unseen[document.lot() % FOLDS]);
    recognition::evaluate(&among_classes, &unseen, &mut report);
    Ok((folds.0.swap_remove(FOLDS), report))
}

/// The weights without each fold, and last those for all documents.
struct Folds(Vec<String>);

impl Folds {
    /// `fit` is told which lots it may see.
    fn fitted(fit: impl Fn(&dyn Fn(usize) -> bool) -> String + Sync) -> Self {
        Self(in_parallel(&Vec::from_iter(0..=FOLDS), |&fold| fit(&|lot| lot % FOLDS != fold)))
    }

    fn and(self, more: Self) -> Self {
        Self(self.0.into_iter().zip(more.0).map(|(first, second)| first + &second).collect())
    }

    fn parsed(&self) -> Vec<Weights> {
        self.0[..FOLDS].iter().map(|text| Weights::parse(text)).collect()
    }

    fn paths(cache: &Path) -> impl Iterator<Item = PathBuf> {
        (0..=FOLDS).map(|fold| cache.join(format!("fold-{fold}.txt")))
    }

    fn cached(cache: Option<&Path>) -> Option<Self> {
        Self::paths(cache?).map(|path| std::fs::read_to_string(path).ok()).collect::<Option<_>>().map(Self)
    }

    fn cache(&self, cache: Option<&Path>) -> std::io::Result<()> {
        cache.into_iter().flat_map(Self::paths).zip(&self.0).try_for_each(|(path, text)| std::fs::write(path, text))
    }
}

/// Adds the weights of confidence.
fn calibrate(documents: &[&Labelled], rankers: Folds) -> Folds {
    let unseen = rankers.parsed();
    let mut verdicts = Choices::default();
    for documents in documents.chunks(CHUNK) {
        let marked = in_parallel(documents, |document| marked(document, &unseen[document.lot() % FOLDS], true).0);
        for (document, marked) in documents.iter().zip(marked) {
            for it in marked {
                verdicts.add(document.lot(), document.weight * it.share, &it.answers, &it.rights);
            }
        }
    }
    rankers.and(Folds::fitted(|is_included| verdicts.fit(CONFIDENCE, is_included)))
}

fn evaluate<'a>(
    documents: impl IntoIterator<Item = &'a Labelled>,
    weights: &(dyn Fn(&Labelled) -> &'a Weights + Sync),
) -> Report {
    let read = |document: &&Labelled| -> Record {
        // Which of a user's classes a document has is evaluated apart.
        let class = Some(document.class()).filter(|class| !class.is_built_in());
        let trial = Trial { weights: weights(document), knowledge: &document.knowledge, class, by_type_alone: false };
        fitting::trial(&document.pages, trial).0.record
    };
    let (documents, mut report): (Vec<&Labelled>, _) = (documents.into_iter().collect(), Report::default());
    for (document, mut record) in documents.iter().zip(in_parallel(&documents, read)) {
        if let Some(class) = document.knowledge.class(&record.class) {
            vouch::check::within(&mut record, class);
            report.add(document, &record, class);
        }
    }
    report
}

/// Transcripts are large, so only so many are held at a time.
const CHUNK: usize = 64;

/// Each kind of question is fitted apart.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Value,
    Name,
    Combination,
    Table,
}

/// A question whose answers the labels can mark.
struct Marked {
    answers: Vec<Answer>,
    rights: Vec<bool>,
    /// Of its document's weight. The cells of a long table do not each count as much as a field.
    share: f32,
    kind: Kind,
}

/// The questions of trust, or else all others, for a document read as its own class and as a user's.
fn marked(document: &Labelled, weights: &Weights, of_trust: bool) -> (Vec<Marked>, Transcript) {
    let trial = |class: &Class, by_type_alone| {
        fitting::trial(
            &document.pages,
            Trial { weights, knowledge: &document.knowledge, class: Some(class), by_type_alone },
        )
        .1
    };
    let mut transcript = trial(document.class(), !document.class().is_built_in());
    let mut questions = Vec::new();
    if document.class().has_totals() && !document.is_generated() {
        questions = trial(&disguise::of(document, &transcript), true).questions;
        questions.retain(|(question, _)| matches!(question, Question::Field(_) | Question::FieldTrust(_)));
    }
    questions.append(&mut transcript.questions);
    let rows = document.rows(Table::LINE_ITEMS).map_or(1, |rows| rows.len().max(1));
    let mark = |(question, answers): (Question, Vec<Answer>)| {
        let is_trust = matches!(question, Question::ClassTrust | Question::FieldTrust(_) | Question::CellTrust { .. });
        let claims: Vec<_> = answers.iter().map(|answer| &answer.claim).collect();
        let rights = (is_trust == of_trust && answers.len() > usize::from(!is_trust))
            .then(|| document.mark(&question, &claims))??;
        let is_cell = matches!(&question, Question::CellTrust { table, .. } if table == Table::LINE_ITEMS);
        let kind = match question {
            Question::Column { .. } | Question::Table(_) | Question::Signs => Kind::Table,
            Question::Together(_) => Kind::Combination,
            _ if answers[0].terms.iter().any(|term| term.0 == "name") => Kind::Name,
            _ => Kind::Value,
        };
        Some(Marked { answers, rights, kind, share: if is_cell { 1.0 / (rows as f32).sqrt() } else { 1.0 } })
    };
    (questions.into_iter().filter_map(mark).collect(), transcript)
}

struct Examples {
    choices: Choices,
    names: Choices,
    combinations: Choices,
    tables: Choices,
    taggings: Taggings,
}

impl Examples {
    /// One answer is a feature of the next, and will be given for unseen documents. So each document is read with the
    /// weights of the fold that left it out.
    fn of(documents: &[(&Labelled, Option<Vec<KnownRow>>)], unseen: &[Weights]) -> Self {
        let mut examples = Self {
            choices: Choices::default(),
            names: Choices::with_units(),
            combinations: Choices::default(),
            tables: Choices::default(),
            taggings: Taggings::default(),
        };
        for documents in documents.chunks(CHUNK) {
            let read = in_parallel(documents, |(document, _)| marked(document, &unseen[document.lot() % FOLDS], false));
            for ((document, rows), (marked, transcript)) in documents.iter().zip(read) {
                let (lot, weight) =
                    (document.lot(), document.weight * if document.class().is_built_in() { 1.0 } else { OWN_CLASS });
                let is_receipt = document.class().name == Class::RECEIPT;
                for it in marked {
                    let (choices, factor) = match it.kind {
                        Kind::Value => (&mut examples.choices, 1.0),
                        Kind::Name => (
                            &mut examples.names,
                            if document.is_generated() && !is_receipt { GENERATED_NAMES } else { 1.0 },
                        ),
                        Kind::Combination => (&mut examples.combinations, 1.0),
                        Kind::Table => (&mut examples.tables, 1.0),
                    };
                    choices.add(lot, weight * it.share * factor, &it.answers, &it.rights);
                }
                for (tagging, rows) in transcript.taggings.iter().filter_map(|tagging| Some((tagging, rows.as_ref()?)))
                {
                    examples.taggings.add(lot, weight, tagging, rows);
                }
            }
        }
        examples
    }

    fn fit(&self) -> Folds {
        Folds::fitted(|is_included| {
            self.choices.fit(RANKING, is_included)
                + &self.names.fit(NAMING, is_included)
                + &self.combinations.fit(COMBINING, is_included)
                + &self.tables.fit(TABLE_RANKING, is_included)
                + &self.taggings.fit(TAGGING, is_included)
        })
    }
}

/// Maps on all cores, in order.
fn in_parallel<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let (queue, done) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || queue.lock().expect("no worker has failed").next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((index, item)) = next() {
                    let result = work(item);
                    done.lock().expect("no worker has failed").push((index, result));
                }
            });
        }
    });
    let mut done = done.into_inner().expect("no worker has failed");
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
