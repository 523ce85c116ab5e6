//! Where a value stands, in terms that hold on an issuer's next document.

use super::candidates::Candidate;
use super::labels::Label;
use super::ranker::{Known, Precedence};
use super::text::{Mention, Text};
use super::weights::Features;
use crate::model::{FieldKind, Spot};
use crate::parse::{self, SpanKind};

/// In line heights: how far a value may have moved and still be in its place, and how near its label stands.
const SAME_HEIGHT: f32 = 0.7;
const NEAR: f32 = 3.0;

pub fn of(text: &Text, candidate: &Candidate) -> Spot {
    let key = |label: &Option<Label>| {
        label.as_ref().filter(|label| !label.remote).map(|label| label.key(text)).unwrap_or_default()
    };
    Spot {
        label_left: key(&candidate.left),
        label_above: key(&candidate.above),
        rect: candidate.evidence.place.rect,
        first_page: candidate.mention.at.page == 0,
        shape: parse::shape(&candidate.evidence.text),
        wrong: false,
    }
}

pub fn fits(text: &Text, spot: &Spot, candidate: &Candidate) -> bool {
    likeness(text, spot, candidate).is_some()
}

/// What a candidate has in common with a spot, if it stands there: by its label, or else by its place.
fn likeness(text: &Text, spot: &Spot, candidate: &Candidate) -> Option<Features> {
    let own = of(text, candidate);
    let height = spot.rect.height();
    let in_column = own.rect.overlap_x(spot.rect) > 0.0;
    let in_place =
        in_column && own.first_page == spot.first_page && (own.rect.top - spot.rect.top).abs() < SAME_HEIGHT * height;
    let (left, above) = (own.label_left == spot.label_left, own.label_above == spot.label_above);
    let by_label = left && !spot.label_left.is_empty()
        || above && !spot.label_above.is_empty() && (left || in_place || !is_near(text, candidate, &candidate.left));
    // Beside a figure, the words on the left are its label; beside a name, they may be the next block.
    let is_figure = own.shape.contains('9') && !own.label_left.is_empty() && !spot.label_left.is_empty();
    let by_place =
        in_place && (left || own.shape == spot.shape && !is_figure && !is_near(text, candidate, &candidate.left));
    (by_label || by_place).then(|| {
        let mut features = Features::default();
        features.flag("same_label", by_label && left);
        features.flag("same_left", left);
        features.flag("same_above", above);
        features.flag("same_column", in_column);
        features.flag("same_place", in_place);
        features.flag("same_shape", own.shape == spot.shape);
        features
    })
}

fn is_near(text: &Text, candidate: &Candidate, label: &Option<Label>) -> bool {
    let rect = candidate.evidence.place.rect;
    label.as_ref().is_some_and(|label| {
        !label.remote
            && (text.printed(&label.mention).ends_with(':')
                || rect.left - text.rect(&label.mention).right < NEAR * rect.height())
    })
}

/// What a profile's spot for a field says for or against a candidate, or for "not printed".
pub fn known(text: &Text, spot: Option<&Option<Spot>>, candidate: Option<&Candidate>) -> Known {
    match (spot, candidate) {
        (Some(Some(spot)), Some(candidate)) => match likeness(text, spot, candidate) {
            Some(_) if spot.wrong => Known { precedence: Precedence::Against, ..Known::default() },
            Some(spot) => Known { precedence: Precedence::For, spot, ..Known::default() },
            None => Known::default(),
        },
        (Some(None | Some(Spot { wrong: true, .. })), None) => {
            let mut known = Known::default();
            known.features.add(&["was_absent"]);
            known
        }
        _ => Known::default(),
    }
}

/// Every value of a kind that a segment could be read as, whatever its label: for values that a person points at,
/// types or has taught, which the usual candidates may lack.
pub fn values_in(text: &Text, whole: &Mention, kind: FieldKind) -> Vec<Candidate> {
    let spans = text.meaning(whole.at).spans_in(&whole.bytes);
    let typed = spans.filter_map(|span| {
        let mention = Mention { at: whole.at, bytes: span.bytes.clone() };
        match (&span.kind, kind) {
            (SpanKind::Number(number), FieldKind::Money | FieldKind::Number) => {
                Some(super::candidates::amounts::of_value(text, mention, number.value(text.conventions)))
            }
            (SpanKind::Number(number), FieldKind::Currency) => {
                Some(Candidate::new(text, mention, number.currency?[0].to_owned()))
            }
            (SpanKind::Date(date), FieldKind::Date) => {
                Some(Candidate::new(text, mention, date.value(text.conventions).to_string()))
            }
            (SpanKind::Iban(iban), FieldKind::Iban) => Some(Candidate::new(text, mention, iban.clone())),
            (SpanKind::Email, FieldKind::Email) => Some(Candidate::printed(text, mention)),
            _ => None,
        }
    });
    let is_wording = matches!(kind, FieldKind::Text | FieldKind::Id | FieldKind::Paragraph | FieldKind::Phone);
    let printed = text.printed(whole);
    let starts = printed.match_indices([':', ' ']).map(|(at, _)| whole.bytes.start + at + 1).take(6);
    let tails = [whole.bytes.start]
        .into_iter()
        .chain(starts)
        .filter(|_| is_wording)
        .map(|start| text.trimmed(Mention { at: whole.at, bytes: start..whole.bytes.end }));
    let mut tails: Vec<Mention> = tails.filter(|tail| !tail.bytes.is_empty()).collect();
    tails.dedup();
    typed.chain(tails.into_iter().map(|tail| Candidate::printed(text, tail))).collect()
}

/// The values at a learned spot that `known` lacks.
pub fn missing_at(text: &Text, spot: &Spot, kind: FieldKind, known: &[Candidate]) -> Vec<Candidate> {
    if spot.wrong || known.iter().any(|candidate| fits(text, spot, candidate)) {
        return Vec::new();
    }
    let values = text.front_and_back().flat_map(|at| values_in(text, &text.whole(at), kind));
    let is_fitting = |candidate: &Candidate| {
        fits(text, spot, candidate) && (!spot.label_left.is_empty() || candidate.mention.bytes.start == 0)
    };
    values.filter(is_fitting).take(4).collect()
}
