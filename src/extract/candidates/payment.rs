//! The means and the terms of payment as candidates.

use super::Candidate;
use crate::extract::labels::{Fit, Label};
use crate::extract::table::FoundTable;
use crate::extract::text::{At, Meaning, Mention, Text};
use crate::parse::Concept::*;
use crate::parse::{Concept, Concepts};

const MOST: usize = 12;

pub fn methods(text: &Text, table: Option<&FoundTable>) -> Vec<Candidate> {
    let mut candidates = labelled(text, PaymentMethod, MeansOfPayment.into());
    for at in text.front_and_back().filter(|&at| text.meaning(at).concepts.has(MeansOfPayment)).take(MOST) {
        let meaning = text.meaning(at);
        let means: Vec<_> = meaning.phrases.iter().filter(|phrase| phrase.concepts.has(MeansOfPayment)).collect();
        // "Round bar" is an item, though "bar" is cash.
        let is_of_item = means[0].tokens.start > 0 && table.is_some_and(|table| table.holds(at));
        // "CB4" is a postcode, though "CB" is a card.
        let (printed, end) = (&text.segment(at).text, meaning.bytes_of(means[0]).end);
        let is_code =
            printed[end..].split(' ').next().is_some_and(|rest| rest.len() <= 2 && rest.parse::<u8>().is_ok());
        if !is_of_item && !is_code && candidates.iter().all(|known| known.mention.at != at) {
            let mut candidate = Candidate::printed(text, Mention { at, bytes: meaning.bytes_of(means[0]) });
            let beside = [at].into_iter().chain(text.walk(at, |segment| segment.right).take(1));
            candidate
                .features
                .flag("with_amount", beside.flat_map(|at| &text.meaning(at).spans).any(|span| span.number().is_some()));
            candidate.features.flag("one_of_several", means.len() > 1);
            candidate.features.flag("opens_line", means[0].tokens.start == 0);
            candidates.push(candidate);
        }
    }
    candidates
}

pub fn terms(text: &Text, table: Option<&FoundTable>) -> Vec<Candidate> {
    let is_term =
        |meaning: &Meaning| meaning.concepts.has(Immediately) || meaning.concepts.has(Days) && meaning.has_digits();
    let telling = Concepts::of(&[Days, Immediately]);
    let mut candidates = labelled(text, PaymentTerms, telling);
    for at in text
        .front_and_back()
        .filter(|&at| is_term(text.meaning(at)) && table.is_none_or(|table| !table.holds(at)))
        .take(MOST)
    {
        if candidates.iter().all(|known| known.mention.at != at) {
            let mut candidate =
                Candidate::printed(text, first_sentence(text, super::names::after_label(text, text.whole(at))));
            candidate.features.flag(
                "about_paying",
                text.meaning(at).concepts.has_any(&[DueDate, PaymentTerms, Subtotal, Paid, Immediately]),
            );
            candidates.push(candidate);
        }
    }
    candidates
}

/// The text after, beside or under each `label`. A value with one of `telling` in it is likelier.
fn labelled(text: &Text, label: Concept, telling: Concepts) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for at in text.front_and_back().filter(|&at| text.meaning(at).concepts.has(label)).take(MOST) {
        for mention in values_after(text, at, label) {
            // The rest of a longer label, as in "Payment route: Cheque", is no part of the value.
            let goes_on = mention.at == at
                && !text.segment(at).text[..mention.bytes.start].contains(':')
                && text.printed(&mention).split_once(':').is_some_and(|(start, _)| !start.contains(char::is_numeric));
            let mention = if goes_on { super::names::after_label(text, mention) } else { mention };
            if mention.bytes.is_empty() {
                continue;
            }
            let meaning = text.meaning(mention.at);
            let concepts: Concepts = meaning.phrases_in(&mention.bytes).map(|phrase| phrase.concepts).collect();
            let is_label = Label::of(text, mention.clone())
                .is_some_and(|label| label.fit == Fit::Whole && label.concepts.meets(Concepts::LABELS));
            let mut candidate = Candidate::printed(text, mention);
            candidate.features.add(&["labelled", if concepts.meets(telling) { "telling" } else { "plain" }]);
            candidate.features.flag("is_label", is_label && !meaning.has_digits() || candidate.value.contains(':'));
            candidate.features.flag("digits", candidate.value.contains(|letter: char| letter.is_ascii_digit()));
            candidate.features.step("words", candidate.value.split(' ').count() as f32, &[4.0, 8.0]);
            candidates.push(candidate);
        }
    }
    candidates
}

fn values_after(text: &Text, at: At, label: Concept) -> Vec<Mention> {
    let (segment, meaning) = (text.segment(at), text.meaning(at));
    let ends =
        meaning.phrases.iter().filter(|phrase| phrase.concepts.has(label)).map(|phrase| meaning.bytes_of(phrase).end);
    let end = ends.clone().find(|&end| segment.text[end..].trim_start().starts_with(':')).or(ends.min()).unwrap_or(0);
    // "Payable within 30 days" is all terms; "Paid by card on 3 May" ends before the date.
    let start = if label == PaymentTerms
        && !segment.text[end..].contains(':')
        && meaning.has_digits()
        && segment.text[end..].trim_start().starts_with(|letter: char| letter.is_ascii_digit())
        && segment.words.len() > 4
    {
        0
    } else {
        end
    };
    let date =
        meaning.spans.iter().find(|span| label == PaymentMethod && span.date().is_some() && span.bytes.start > end);
    let stop = date.and_then(|date| segment.text[..date.bytes.start].trim_end().rfind(' ')).filter(|&stop| stop > end);
    let rest = text.trimmed(Mention { at, bytes: start..stop.unwrap_or(segment.text.len()) });
    let beside = text.walk(at, |segment| segment.right).take(1);
    let beneath = text
        .walk(at, |segment| segment.below)
        .take(1)
        .filter(|&lower| text.segment(lower).rect.top - segment.rect.bottom < 2.4 * segment.size);
    let values = if rest.bytes.is_empty() {
        beside.chain(beneath).map(|at| text.trimmed(text.whole(at))).collect()
    } else {
        vec![rest]
    };
    values
        .into_iter()
        .filter(|value| {
            text.printed(value).contains(char::is_alphabetic) || label == PaymentTerms && !value.bytes.is_empty()
        })
        .map(|value| first_sentence(text, value))
        .map(|value| if label == PaymentMethod { means_in_sentence(text, value) } else { value })
        .collect()
}

/// Of "Please pay by transfer to the account below", the method is "transfer".
fn means_in_sentence(text: &Text, value: Mention) -> Mention {
    let meaning = text.meaning(value.at);
    let means = meaning.phrases_in(&value.bytes).find(|phrase| phrase.concepts.has(MeansOfPayment));
    match means.map(|phrase| meaning.bytes_of(phrase)) {
        Some(bytes) if bytes.start > value.bytes.start && text.printed(&value).split(' ').count() > 5 => {
            Mention { bytes, ..value }
        }
        _ => value,
    }
}

fn first_sentence(text: &Text, mention: Mention) -> Mention {
    let printed = text.printed(&mention);
    let ends_sentence = |&(at, _): &(usize, &str)| {
        printed[at + 2..].starts_with(char::is_uppercase)
            && printed[..at].rsplit(' ').next().is_some_and(|word| word.len() > 3)
    };
    let end = printed.match_indices(". ").find(ends_sentence).map_or(printed.trim_end_matches('.').len(), |(at, _)| at);
    Mention { bytes: mention.bytes.start..mention.bytes.start + end, ..mention }
}
