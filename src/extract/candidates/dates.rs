//! Dates as candidates.

use super::{Candidate, describe_repeats};
use crate::extract::table::ItemTable;
use crate::extract::text::{Mention, Text};
use crate::parse::{Concept, Concepts, DateReading, Span};
use jiff::civil::Date;

const MOST: usize = 60;

pub fn find(text: &Text, table: Option<&ItemTable>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for at in text.front_and_back() {
        let (segment, meaning) = (text.segment(at), text.meaning(at));
        let dates = || meaning.spans.iter().filter_map(|span| Some((span, span.date()?)));
        for (span, date) in dates().filter(|_| candidates.len() < MOST).collect::<Vec<_>>() {
            let mention = Mention { at, bytes: span.bytes.clone() };
            let mut candidate = Candidate::new(text, mention, date.value(text.conventions).to_string());
            let (before, after) = (&segment.text[..span.bytes.start], &segment.text[span.bytes.end..]);
            let is_next_to = |other: &Span| {
                other.bytes.start.abs_diff(span.bytes.end).min(span.bytes.start.abs_diff(other.bytes.end)) < 8
            };
            let dashed = before.trim_end().ends_with(['-', '–']) || after.trim_start().starts_with(['-', '–']);
            let beside = text.walk(at, |segment| segment.right).next().map_or("", |right| &text.segment(right).text);
            let features = &mut candidate.features;
            features.flag("in_range", dates().any(|(other, _)| other != span && is_next_to(other)));
            features.flag("dashed", dashed);
            features.flag("with_time", [after, beside].iter().any(|text| starts_with_time(text)));
            features.flag("after_place", before.trim_end().ends_with(',') && before.split(' ').count() <= 4);
            // A browser prints the day and time of printing in the top margin.
            let in_margin = segment.rect.bottom < 0.05 * text.pages[at.page].page.height && !segment.scanned;
            features.flag("print_stamp", in_margin && before.is_empty());
            features.flag("in_table", table.is_some_and(|table| table.holds(at)));
            features.flag("by_title", meaning.concepts.meets(Concepts::TITLES));
            features.step("order", candidates.len() as f32, &[1.0, 2.0, 4.0]);
            candidates.push(candidate);
        }
    }
    let mut values: Vec<String> = candidates.iter().map(|candidate| candidate.value.clone()).collect();
    values.sort_unstable();
    values.dedup();
    let labelled =
        |concept: Concept| candidates.iter().find(|candidate| !candidate.label_among(concept.into()).is_empty());
    let issued = labelled(Concept::InvoiceDate)
        .or_else(|| labelled(Concept::Date))
        .or(candidates.iter().find(|date| date.label_among(Concepts::DATE_LABELS).is_empty()));
    let issued = issued.and_then(|issued| Some((issued.mention.clone(), issued.value.parse::<Date>().ok()?)));
    for candidate in &mut candidates {
        if let Some(((mention, issued), date)) = issued.as_ref().zip(candidate.value.parse::<Date>().ok()) {
            let term = match (date - *issued).get_days() {
                _ if *mention == candidate.mention => "itself",
                ..0 => "before",
                0 => "same_day",
                7 | 8 | 10 | 14 | 15 | 20 | 21 | 28 | 30 | 31 | 45 | 60 | 90 => "usual_term",
                1..100 => "after",
                _ => "long_after",
            };
            candidate.features.add(&["since_issue", term]);
        }
        let rank = match &values[..] {
            [_] => "only",
            [first, ..] if *first == candidate.value => "earliest",
            [.., last] if *last == candidate.value => "latest",
            _ => "between",
        };
        candidate.features.add(&["when", rank]);
    }
    describe_repeats(&mut candidates, Concepts::DATE_LABELS);
    candidates
}

/// Both readings of a date candidate.
pub fn reading<'a>(text: &Text<'a>, candidate: &Candidate) -> Option<&'a DateReading> {
    text.meaning(candidate.mention.at).spans_in(&candidate.mention.bytes).find_map(Span::date)
}

fn starts_with_time(text: &str) -> bool {
    let time = text.trim_start_matches([' ', ',', 'T']).split_once(':');
    time.is_some_and(|(hour, _)| hour.parse::<u8>().is_ok())
}
