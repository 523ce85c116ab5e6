//! Real documents as a clerk meets them: imported with their folder, and approved one by one in date order.

use std::collections::BTreeMap;

use vouch::extract::fitting::{Answer, Question, Trial, trial};
use vouch::extract::{Weights, row_values};
use vouch::learn;
use vouch::model::{Company, Field, Knowledge, Origin, Profile, Proposal, Record, Row, Sighting, Table};

use crate::choices::Choices;
use crate::descent::Regularisation;
use crate::labelled::Labelled;
use crate::marking::Signs;
use crate::{FOLDS, in_parallel};

/// Each document that is not alone twice: in `NAME+folder` before any is approved, and in `NAME+history` in its turn.
pub fn replayed(documents: &[&Labelled], unseen: &[Weights]) -> Vec<Labelled> {
    let mut folders = BTreeMap::<_, Vec<&Labelled>>::new();
    for (folder, document) in documents.iter().filter_map(|it| Some((it.folder()?, *it))) {
        folders.entry(folder).or_default().push(document);
    }
    let folders: Vec<_> = folders.into_values().filter(|folder| folder.len() > 1).collect();
    in_parallel(&folders, |folder| replay(folder.clone(), unseen)).into_iter().flatten().collect()
}

fn replay(mut folder: Vec<&Labelled>, unseen: &[Weights]) -> Vec<Labelled> {
    folder.sort_by_key(|it| it.class().date_field().and_then(|date| it.fields().get(&date.name)?.values().next()));
    let read = |document: &Labelled, knowledge: &Knowledge| {
        let weights = &unseen[document.lot() % FOLDS];
        trial(&document.pages, Trial { weights, knowledge, class: Some(document.class()), by_type_alone: false }).0
    };
    let sightings: Vec<Sighting> = folder.iter().filter_map(|it| read(it, &it.knowledge).sighting).collect();
    let knowledge = |lessons: &[Profile]| {
        let profiles = learn::profiles(lessons.iter().cloned());
        let seen = learn::folder(&Vec::from_iter(&sightings), &profiles, &Company::default(), true);
        Knowledge::new(folder[0].knowledge.classes.clone(), Company::default(), profiles).in_folder(seen)
    };
    let mut replayed: Vec<Labelled> = folder.iter().map(|it| it.knowing(knowledge(&[]), "folder")).collect();
    let mut lessons = Vec::new();
    for document in &folder {
        let met = document.knowing(knowledge(&lessons), "history");
        let mut proposal = read(&met, &met.knowledge);
        vouch::check::within(&mut proposal.record, met.class());
        if proposal.record.needs_review() {
            let weights = &unseen[met.lot() % FOLDS];
            lessons.extend(learn::lesson_by(weights, &met.pages, &proposal, &corrected(&met, &proposal), met.class()));
        }
        replayed.push(met);
    }
    replayed
}

/// The record with what is wrong in it typed over.
fn corrected(document: &Labelled, proposal: &Proposal) -> Record {
    let typed = |value: Option<&str>| Field::certain(value.map(Into::into), Origin::Entered, None);
    let mut record = proposal.record.clone();
    for (name, field) in &mut record.fields {
        if document.is_field(name, field.value.as_deref(), Signs::Ignored) == Some(false) {
            *field = typed(document.fields()[name].values().next());
        }
    }
    if let Some((wanted, values)) = document.rows(Table::LINE_ITEMS).zip(document.row_values(Table::LINE_ITEMS)) {
        let found: Vec<_> = record.line_items().iter().map(row_values).collect();
        if found.len() != wanted.len() || document.right_rows(&wanted, &found, Signs::Ignored).contains(&false) {
            let row = |(cells, id): (Vec<(String, String)>, u32)| Row {
                id,
                cells: cells.into_iter().map(|(column, value)| (column, typed(Some(&value)))).collect(),
            };
            record.table_mut(Table::LINE_ITEMS).rows = values.into_iter().zip(0..).map(row).collect();
        }
    }
    record
}

/// The fields of which a store knew something.
#[derive(Default)]
pub struct Examples {
    /// A lesson counts where the page misleads, which is seldom so here. So spots are fitted with the page hidden.
    spots: Choices,
    others: Choices,
}

impl Examples {
    pub fn of(documents: &[Labelled], unseen: &[Weights]) -> Self {
        let questions = |document: &Labelled| {
            let (weights, class) = (&unseen[document.lot() % FOLDS], Some(document.class()));
            let (_, mut transcript) =
                trial(&document.pages, Trial { weights, knowledge: &document.knowledge, class, by_type_alone: false });
            transcript
                .questions
                .retain(|(question, answers)| matches!(question, Question::Known(_)) && answers.len() > 1);
            transcript.questions
        };
        let mut examples = Self::default();
        for (document, questions) in documents.iter().zip(in_parallel(documents, questions)) {
            for (question, answers) in questions {
                let claims = Vec::from_iter(answers.iter().map(|answer| &answer.claim));
                let Some(rights) = document.mark(&question, &claims) else { continue };
                for (choices, of_spots) in [(&mut examples.spots, true), (&mut examples.others, false)] {
                    let part = |answer: &Answer| {
                        let terms =
                            answer.terms.iter().filter(|term| (term.0 == "spot") == of_spots).copied().collect();
                        Answer { terms, prior: if of_spots { 0.0 } else { answer.prior }, ..answer.clone() }
                    };
                    choices.add(document.lot(), document.weight, &Vec::from_iter(answers.iter().map(part)), &rights);
                }
            }
        }
        examples
    }

    pub fn fit(&self, regularisation: Regularisation, is_included: &dyn Fn(usize) -> bool) -> String {
        self.spots.fit(regularisation, is_included) + &self.others.fit(regularisation, is_included)
    }
}
