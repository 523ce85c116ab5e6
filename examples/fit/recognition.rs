//! Documents among a few users' classes, to fit which of those a document has, if any.
//!
//! A generated class names all its fields and nothing else. A user's is less tidy, so each is varied.

use fastrand::Rng;
use vouch::extract::Weights;
use vouch::extract::fitting::{Question, SURE, classify};
use vouch::model::{Class, Knowledge, class_file};

use crate::choices::Choices;
use crate::labelled::Labelled;
use crate::report::Report;
use crate::{FOLDS, in_parallel};

const OTHER_CLASSES: usize = 2;
const CASES_OF_AN_OWN_DOCUMENT: usize = 4;
/// How often the document's own class is among the classes.
const PRESENT: f32 = 0.75;
/// How often a class has only some of the printed fields, has some that are not printed, has a name that is not
/// printed, and has a keyword.
const PARTIAL: f32 = 0.5;
const PADDED: f32 = 0.4;
const RENAMED: f32 = 0.5;
const WITH_KEYWORD: f32 = 0.3;

pub struct Case<'a> {
    document: &'a Labelled,
    knowledge: Knowledge,
    wanted: Option<String>,
}

pub fn cases<'a>(documents: &[&'a Labelled]) -> Vec<Case<'a>> {
    let (own, built_in): (Vec<&Labelled>, Vec<&Labelled>) = documents.iter().partition(|it| !it.class().is_built_in());
    let mut random = Rng::with_seed(0);
    let repeated = own.iter().flat_map(|it| [*it; CASES_OF_AN_OWN_DOCUMENT]);
    let case = |document: &'a Labelled| {
        let others: Vec<&Labelled> =
            own.iter().copied().filter(|it| it.class().name != document.class().name).collect();
        let mut classes: Vec<Class> = Vec::new();
        let is_present = !document.class().is_built_in() && random.f32() < PRESENT;
        let chosen = random.choose_multiple(others.iter().copied(), OTHER_CLASSES);
        for (index, of) in Some(document).filter(|_| is_present).into_iter().chain(chosen).enumerate() {
            let class = varied(of, random.choice(&others).map(|it| it.class()), index, &mut random);
            classes.extend(Some(class).filter(|class| classes.iter().all(|known| known.name != class.name)));
        }
        let wanted = classes.first().filter(|_| is_present).map(|class| class.name.clone());
        Case { document, wanted, knowledge: document.knowledge.with_classes(class_file::all_classes(classes)) }
    };
    repeated.chain(built_in.into_iter().filter(|it| !it.is_generated())).map(case).collect()
}

fn varied(document: &Labelled, other: Option<&Class>, index: usize, random: &mut Rng) -> Class {
    let mut class = document.class().clone();
    if random.f32() < WITH_KEYWORD {
        class.keywords.push(class.name.replace('_', " "));
    }
    if random.f32() < RENAMED || !class.keywords.is_empty() {
        class.name = format!("unprinted_{index}");
    }
    if random.f32() < PARTIAL {
        random.shuffle(&mut class.fields);
        class.fields.truncate(random.usize(1..=class.fields.len().max(1)));
        class.tables.retain(|_| random.bool());
    }
    if let Some(other) = other.filter(|_| random.f32() < PADDED) {
        let unprinted: Vec<_> = other.fields.iter().filter(|it| class.field(&it.name).is_none()).cloned().collect();
        let count = random.usize(0..=class.fields.len());
        class.fields.extend(unprinted.into_iter().take(count));
    }
    class
}

pub fn examples(cases: &[Case], unseen: &[Weights]) -> Choices {
    let answers = |case: &Case| {
        let transcript = classify(&case.document.pages, &unseen[case.document.lot() % FOLDS], &case.knowledge).2;
        transcript.questions.into_iter().find(|it| it.0 == Question::OwnClass).map(|it| it.1).unwrap_or_default()
    };
    let mut choices = Choices::default();
    for (case, answers) in cases.iter().zip(in_parallel(cases, answers)).filter(|it| it.1.len() > 1) {
        let rights: Vec<bool> = answers.iter().map(|answer| answer.claim.value == case.wanted).collect();
        choices.add(case.document.lot(), 1.0, &answers, &rights);
    }
    choices
}

pub fn evaluate(cases: &[Case], unseen: &[Weights], report: &mut Report) {
    let judged = |case: &Case| {
        let (name, confidence, _) =
            classify(&case.document.pages, &unseen[case.document.lot() % FOLDS], &case.knowledge);
        let own = Some(name).filter(|name| Class::built_in_named(name).is_none());
        (own == case.wanted, own.is_some() && confidence < SURE)
    };
    in_parallel(cases, judged)
        .into_iter()
        .for_each(|(is_right, is_marked)| report.add_recognition(is_right, is_marked));
}
