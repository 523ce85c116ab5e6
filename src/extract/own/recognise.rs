//! Whether a document is of one of the user's classes.

use super::is_printed;
use super::labels::{Labels, wordings};
use super::values;
use super::wording::Likeness;
use crate::extract::judge::{Claim, Judge, Question};
use crate::extract::text::{At, Text};
use crate::extract::trust::SURE;
use crate::extract::weights::{Features, softmax};
use crate::model::{Class, FieldSpec};
use crate::parse::Concept::{OtherCharge, OtherColumn, OtherDate, OtherNumber};
use crate::parse::{self, Concepts, Vocabulary};

/// A document shows what it is near its start.
const PAGES: usize = 4;
const SEGMENTS: usize = 600;
/// A title has at most so many words, and stands within so many lines.
const TITLE_WORDS: usize = 6;
const TITLE_LINES: usize = 8;
/// With no title or keyword, it takes so many labels that only this class has to move a document out of the payables.
const LABELS_TO_LEAVE_PAYABLES: usize = 3;
/// The confidence of a built-in class under a title that the user gave it.
const AS_TITLED: f32 = 0.99;
const HEAD: &[&str] = &["own_class"];

/// The user's class that the document belongs to rather than to `built_in` (the likeliest built-in class and its
/// probability), with its confidence.
pub fn recognise<'c>(
    judge: &Judge,
    text: &Text,
    classes: &'c [Class],
    built_in: (&str, f32),
) -> Option<(&'c Class, f32)> {
    let is_payable = Class::built_in_named(built_in.0).is_some_and(Class::has_totals) && built_in.1 >= SURE;
    let own = classes.iter().filter(|class| !class.is_built_in());
    let signs: Vec<(&Class, Signs)> = own.map(|class| (class, Signs::of(text, class))).collect();
    let signs: Vec<_> = signs.into_iter().filter(|(_, signs)| signs.are_enough(is_payable)).collect();
    judge.ask(|| Question::OwnClass);
    let score = |(class, signs): &(&Class, Signs)| {
        judge.score(&[(HEAD, &signs.features())], || Claim::value(Some(&class.name), None))
    };
    let mut probabilities: Vec<f32> = signs.iter().map(score).collect();
    let mut none = Features::default();
    none.add(&["none"]);
    probabilities.push(judge.score(&[(HEAD, &none)], Claim::default));
    softmax(&mut probabilities);
    let of_none = probabilities.pop().unwrap_or_default();
    let best = signs.iter().map(|(class, _)| *class).zip(probabilities).max_by(|a, b| a.1.total_cmp(&b.1));
    // The user has said that the keywords tell it, however few of its labels are found.
    let has_keywords = |class: &Class| {
        signs.iter().any(|(own, it)| own.name == class.name && it.keywords.found > 0 && it.keywords.missing == 0)
    };
    let is_likely = |(class, _): &(&Class, f32)| match is_payable {
        true => 1.0 - of_none >= SURE,
        false => of_none < 1.0 - of_none || has_keywords(class),
    };
    best.filter(is_likely).or_else(|| {
        // A user may give a built-in class titles that the vocabulary lacks.
        let titled = classes.iter().find(|class| class.is_built_in() && is_titled(text, class.titles.iter()));
        titled.map(|class| (class, AS_TITLED))
    })
}

fn is_titled<'t>(text: &Text, mut titles: impl Iterator<Item = &'t String>) -> bool {
    let head = || text.all().take_while(|&at| at.page == 0 && text.segment(at).line < TITLE_LINES);
    let is_short = |&at: &At| text.segment(at).words.len() <= TITLE_WORDS && !text.segment(at).text.contains(':');
    titles.any(|title| head().filter(is_short).any(|at| text.meaning(at).folded.says(&parse::key(title))))
}

/// Whether it goes by a label that one of the built-in fields or columns has too.
fn is_common(spec: &FieldSpec) -> bool {
    let particular = Concepts::of(&[OtherNumber, OtherDate, OtherColumn, OtherCharge]);
    let built_in = (Concepts::LABELS | Concepts::COLUMNS).without(particular);
    let is_known = |name: &String| Vocabulary::get().meaning(&parse::key(name)).meets(built_in);
    spec.pattern.is_none() && spec.labels.iter().chain([&spec.name]).all(is_known)
}

/// How many of a class's labels a document has.
#[derive(Default)]
struct Count {
    found: usize,
    /// Within a longer label, or only in part.
    partly: usize,
    missing: usize,
}

/// What a document shows of one class.
#[derive(Default)]
struct Signs {
    /// The labels that any invoice might have, such as "Date" or "Total", and the others.
    common: Count,
    particular: Count,
    is_titled: bool,
    keywords: Count,
}

impl Signs {
    fn of(text: &Text, class: &Class) -> Self {
        let segments = || text.all().take_while(|at| at.page < PAGES).take(SEGMENTS);
        let labels = Labels::find(text, &wordings(class), segments());
        let mut signs =
            Self { is_titled: is_titled(text, class.titles.iter().chain([&class.name])), ..Self::default() };
        let specs = class.fields.iter().chain(class.line_columns()).enumerate();
        for (index, spec) in specs.filter(|(_, spec)| is_printed(spec)) {
            let matches = |pattern: &String| {
                segments().any(|at| values::matches(pattern, &text.segment(at).text, 1).is_ok_and(|it| !it.is_empty()))
            };
            let count = if is_common(spec) { &mut signs.common } else { &mut signs.particular };
            match labels.of(index).iter().map(|label| label.likeness).max() {
                Some(Likeness::Same | Likeness::Respelt) => count.found += 1,
                _ if spec.pattern.as_ref().is_some_and(matches) => count.found += 1,
                Some(Likeness::Longer | Likeness::Shorter) => count.partly += 1,
                None => count.missing += 1,
            }
        }
        for keyword in class.keywords.iter().map(|keyword| parse::key(keyword)) {
            let is_said = segments().any(|at| text.meaning(at).folded.says(&keyword));
            *(if is_said { &mut signs.keywords.found } else { &mut signs.keywords.missing }) += 1;
        }
        signs
    }

    /// Labels that any invoice has tell no class, and nor does a title under which nothing else of it is found.
    fn are_enough(&self, is_payable: bool) -> bool {
        let labels = if is_payable { LABELS_TO_LEAVE_PAYABLES } else { 1 };
        let counts = [&self.common, &self.particular, &self.keywords];
        let is_belied = counts.iter().all(|it| it.found + it.partly == 0) && counts.iter().any(|it| it.missing > 0);
        self.is_titled && !is_belied || self.keywords.found > 0 || self.particular.found >= labels
    }

    fn features(&self) -> Features {
        let mut features = Features::default();
        features.flag("titled", self.is_titled);
        for (kind, count) in [("common", &self.common), ("particular", &self.particular), ("keywords", &self.keywords)]
        {
            // Each further label says less than the one before.
            for (outcome, number) in [("found", count.found), ("partly", count.partly), ("missing", count.missing)] {
                features.measure(&[kind, outcome], (number as f32).sqrt());
            }
        }
        features
    }
}
