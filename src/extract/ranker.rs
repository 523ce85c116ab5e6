//! The one ranker: from a field's candidates to its likeliest values, "not printed" among them.

use super::candidates::Candidate;
use super::judge::{Claim, Judge, Question};
use super::labels::{Fit, Label};
use super::sought::{Pool, Sought};
use super::text::Text;
use super::weights::{Features, softmax};
use crate::parse::Concepts;

/// The head that all fields but names share; it weighs how labels relate to the field, whatever the field is.
const ANY: &[&str] = &["any"];
const KEPT: usize = 6;
/// About what a label is worth, in log-odds. `Precedence` counts in these.
const A_LABEL: f32 = 5.0;

/// What a label means to the field that is being ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Own,
    Weak,
    /// It names another value of the same kind.
    Rival,
    Unrelated,
    Unknown,
}

impl Relation {
    pub fn name(self) -> &'static str {
        ["own", "weak", "rival", "unrelated", "unknown"][self as usize]
    }
}

/// A value with the probability of all its mentions together.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    /// Its likeliest mention; `None` is "not printed".
    pub candidate: Option<&'a Candidate>,
    pub probability: f32,
}

/// A field's choices, the likeliest first. Never empty.
pub type Ranking<'a> = Vec<Choice<'a>>;

/// What a person has settled about a candidate, or the page says outright. That is obeyed and not fitted, so a company
/// outranks all that labels and a learned spot can add.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    RuledOut = -12,
    Against = -3,
    #[default]
    Nothing = 0,
    For = 1,
    /// The page names it as the seller.
    Stated = 3,
    /// It leads over a learned spot, where a contact may stand the next time.
    OwnCompany = 6,
    /// A company was approved as this issuer's buyer, though it may be another than the user's.
    ApprovedCompany = 12,
}

/// What the store knows of a candidate, or of "not printed".
#[derive(Clone, Debug, Default)]
pub struct Known {
    pub precedence: Precedence,
    /// What it has in common with the place where the issuer's approved documents had the value.
    pub spot: Features,
    pub features: Features,
}

impl Known {
    /// Whether it may be the value though no label says so.
    fn is_proposed(&self) -> bool {
        self.precedence > Precedence::Nothing || self.features.has("approved")
    }
}

pub type Knowing<'a> = &'a dyn Fn(Option<&Candidate>) -> Known;

/// A candidate, or "not printed", with its log-odds by the page alone.
type Scored<'a> = (Option<&'a Candidate>, f32, Known);

impl Sought {
    pub fn relation(&self, label: &Label) -> (Relation, Fit) {
        let relation = match label.concepts {
            concepts if concepts.meets(self.own) => Relation::Own,
            concepts if concepts.meets(self.weak) => Relation::Weak,
            concepts if concepts.meets(self.pool.labels()) => Relation::Rival,
            Concepts::NONE => Relation::Unknown,
            _ => Relation::Unrelated,
        };
        (relation, label.fit)
    }
}

/// Ranks a built-in field.
pub fn rank<'a>(
    judge: &Judge,
    text: &Text,
    field: &str,
    sought: &Sought,
    candidates: &'a [Candidate],
    knowing: Knowing,
) -> Ranking<'a> {
    let relate = |label: &Label| sought.relation(label);
    judge.ask(|| Question::Field(field.to_owned()));
    let mut absent = Features::default();
    absent.add(&["absent"]);
    let stands_alone = |at| {
        text.meaning(at).concepts.meets(sought.own)
            && Label::of(text, text.whole(at)).is_some_and(|label| label.fit == Fit::Whole && label.is(sought.own))
    };
    absent.flag("absent_despite_label", text.front_and_back().any(stands_alone));
    absent.flag("absent_in_scan", text.is_scan());

    let labelled = |candidate: &Candidate| {
        candidate.labels().any(|label| label.is(sought.own)) && !candidate.features.has_all(&["form", "iban"])
    };
    let possible = candidates.iter().filter(|it| !sought.refuses(it)).map(|it| (it, knowing(Some(it))));
    let possible = possible.filter(|(it, known)| {
        known.precedence != Precedence::RuledOut && (!sought.needs_label() || labelled(it) || known.is_proposed())
    });
    let is_sure =
        |label: &Label| !label.remote && label.fit == Fit::Whole && label.is(sought.own) && !label.is(sought.weak);
    let surely_labelled =
        candidates.iter().find(|it| sought.pool == Pool::Identifiers && it.left.as_ref().is_some_and(is_sure));
    let scored = possible.map(|(candidate, known)| {
        let mut relations = label_features(candidate, &relate);
        // "Order number" may be the seller's own; "purchase order" cannot.
        let own = candidate.labels().find(|label| !label.remote && label.is(sought.own));
        own.iter().for_each(|it| {
            relations.add(&["own_label", if it.concepts.meets(sought.weak) { "shared" } else { "alone" }])
        });
        let is_outdone =
            surely_labelled.is_some_and(|it| it.mention.at != candidate.mention.at && it.same != candidate.same);
        relations.flag("surer_label_elsewhere", is_outdone && !candidate.labels().any(is_sure));
        let parts = [
            (if sought.pool == Pool::Names { &[] } else { ANY }, &relations),
            (sought.heads, &relations),
            (sought.heads, &candidate.features),
        ];
        (Some(candidate), judge.score(&parts, || claim(text, candidate)), known)
    });
    let mut scored: Vec<_> = scored.collect();
    scored.push((None, judge.score(&[(sought.heads, &absent)], Claim::default), knowing(None)));
    grouped(judge, field, scored)
}

/// Ranks a field that has no weights of its own, by the `heads` of its type.
pub fn rank_by_type<'a>(
    judge: &Judge,
    text: &Text,
    field: &str,
    heads: &[&'static str],
    (candidates, absent): (&'a [Candidate], &Features),
    knowing: Knowing,
) -> Ranking<'a> {
    judge.ask(|| Question::Field(field.to_owned()));
    let scored = candidates
        .iter()
        .map(|it| (Some(it), judge.score(&[(heads, &it.features)], || claim(text, it)), knowing(Some(it))));
    let mut scored: Vec<_> = scored.collect();
    scored.push((None, judge.score(&[(heads, absent)], Claim::default), knowing(None)));
    grouped(judge, field, scored)
}

fn claim(text: &Text, candidate: &Candidate) -> Claim {
    let label = candidate.labels().find(|label| !label.remote).map(|label| text.printed(&label.mention).to_owned());
    Claim { label, ..Claim::value(Some(&candidate.value), Some(candidate.evidence.place)) }
}

fn label_features(candidate: &Candidate, relate: &dyn Fn(&Label) -> (Relation, Fit)) -> Features {
    let mut features = Features::default();
    let related = |label: &Option<Label>| label.as_ref().map(|label| (relate(label), label.remote));
    let (left, above) = (related(&candidate.left), related(&candidate.above));
    for (near, far, label) in [("left", "far_left", left), ("above", "far_above", above)] {
        let Some(((relation, fit), remote)) = label else { continue };
        let side = if remote { far } else { near };
        features.add(&[side, relation.name()]);
        if relation <= Relation::Rival {
            features.add(&[side, relation.name(), fit.name()]);
        }
    }
    for (side, label) in [("left", &candidate.left), ("above", &candidate.above)] {
        if let Some(label) = label.as_ref().filter(|label| label.has_other_value && !label.remote) {
            features.add(&[side, relate(label).0.name(), "has_other_value"]);
        }
    }
    // A label above counts for less when one on the left speaks.
    let near = |label: Option<((Relation, Fit), bool)>| match label {
        Some(((relation, fit), false)) if fit != Fit::Inside => relation.name(),
        _ => "none",
    };
    features.add(&["sides", near(left), near(above)]);
    features
}

fn grouped<'a>(judge: &Judge, field: &str, scored: Vec<Scored<'a>>) -> Ranking<'a> {
    let knows_something = scored.iter().any(|(.., known)| !(known.features.0.is_empty() && known.spot.0.is_empty()));
    if knows_something {
        judge.ask(|| Question::Known(field.to_owned()));
    }
    let with_known = |(candidate, score, known): &Scored| {
        let prior = score + A_LABEL * f32::from(known.precedence as i8);
        let claim = || Claim::value(candidate.map(|it| it.value.as_str()), None);
        if knows_something {
            judge.score_beyond(prior, &[(&["spot"], &known.spot), (&["known"], &known.features)], claim)
        } else {
            prior
        }
    };
    let mut probabilities: Vec<f32> = scored.iter().map(with_known).collect();
    softmax(&mut probabilities);
    let mut mentions: Ranking = scored
        .iter()
        .zip(probabilities)
        .map(|(&(candidate, ..), probability)| Choice { candidate, probability })
        .collect();
    sort(&mut mentions);
    let mut choices = Ranking::new();
    let same = |choice: &Choice<'a>| choice.candidate.map(|candidate| &candidate.same);
    for mention in mentions {
        match choices.iter().position(|choice| same(choice) == same(&mention)) {
            Some(known) => choices[known].probability += mention.probability,
            None if choices.len() < KEPT || mention.candidate.is_none() => choices.push(mention),
            None => {}
        }
    }
    sort(&mut choices);
    choices
}

pub fn sort(choices: &mut Ranking) {
    choices.sort_by(|a, b| b.probability.total_cmp(&a.probability));
}
