//! Dates as candidates.

use super::{Candidate, describe_repeats};
use crate::extract::table::FoundTable;
use crate::extract::text::{At, Mention, Text};
use crate::parse::{self, Concept, Concepts, DateReading, Span, Vocabulary};
use jiff::civil::Date;

const MOST: usize = 60;
/// As a share of the page's height.
const MARGIN: f32 = 0.05;

pub fn find(text: &Text, table: Option<&FoundTable>) -> Vec<Candidate> {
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
            features.flag("ends_range", dates().any(|(other, _)| other.bytes.end <= span.bytes.start));
            features.flag("dashed", dashed);
            features.flag("with_time", [after, beside].iter().any(|text| starts_with_time(text)));
            features.flag("after_place", before.trim_end().ends_with(',') && before.split(' ').count() <= 4);
            // A browser prints the day and time of printing in the top margin.
            let in_margin = segment.rect.bottom < MARGIN * text.pages[at.page].page.height && !segment.scanned;
            features.flag("print_stamp", in_margin && before.is_empty());
            features.flag("in_table", table.is_some_and(|table| table.holds(at)));
            let is_by = |concepts: Concepts| {
                text.line(at.page, segment.line).any(|it| text.meaning(it).concepts.meets(concepts))
            };
            features.flag(
                "by_number",
                is_by(Concepts::of(&[Concept::InvoiceNumber, Concept::ReceiptNumber, Concept::ReceiptTitle])),
            );
            for concept in [Concept::MeansOfPayment, Concept::EarlyDiscount, Concept::PaymentTerms, Concept::PaidMark] {
                if is_by(concept.into()) {
                    features.add(&["by", concept.name()]);
                }
            }
            features.flag("by_amount", text.numbers_on(at.page, segment.line).iter().any(|number| number.is_money()));
            features.flag("by_title", meaning.concepts.meets(Concepts::TITLES));
            features.step("order", candidates.len() as f32, &[1.0, 2.0, 4.0]);
            candidates.push(candidate);
        }
    }
    candidates.extend(text.front_and_back().filter_map(|at| wrapped(text, at)).take(MOST));
    let is_stamp = |it: &Candidate| it.features.has("print_stamp") && it.features.has("with_time");
    if candidates.iter().any(|it| !is_stamp(it)) && has_address_in_foot(text) {
        candidates.retain(|it| !is_stamp(it));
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

/// A browser prints the page's address in the bottom margin.
fn has_address_in_foot(text: &Text) -> bool {
    let first_page = text.all().take_while(|at| at.page == 0).map(|at| text.segment(at));
    let mut foot = first_page.filter(|segment| segment.rect.top > (1.0 - MARGIN) * text.pages[0].page.height);
    foot.any(|segment| segment.text.contains("://"))
}

/// A date that wraps in its cell, if it reads only one way.
fn wrapped(text: &Text, at: At) -> Option<Candidate> {
    const LONGEST_PART: usize = 4;
    let lower = text.walk(at, |segment| segment.below).next().filter(|&lower| text.share_a_block(at, lower))?;
    let is_part = |at: At| {
        text.segment(at).words.len() <= LONGEST_PART && text.meaning(at).spans.iter().all(|span| span.date().is_none())
    };
    let upper = text.segment(at);
    if !is_part(at) || !is_part(lower) || !text.meaning(at).has_digits() || !text.meaning(lower).has_digits() {
        return None;
    }
    let joined =
        [upper.text.as_str(), if upper.text.ends_with(['-', '/', '.']) { "" } else { " " }, &text.segment(lower).text]
            .concat();
    let spans = parse::spans(&joined, &parse::Folded::new(&joined));
    let span = spans.iter().find(|span| span.bytes.start < upper.text.len() && span.bytes.end == joined.len())?;
    let date = span.date().filter(|date| !date.is_ambiguous(text.conventions))?;
    let mut candidate = Candidate::new(
        text,
        Mention { at, bytes: span.bytes.start..upper.text.len() },
        date.value(text.conventions).to_string(),
    );
    candidate.evidence.text = joined[span.bytes.clone()].to_owned();
    candidate.evidence.place.rect = candidate.evidence.place.rect.union(text.segment(lower).rect);
    Some(candidate)
}

/// The last day of each month that is named as a period, as in "Period: February 2026".
pub fn month_ends(text: &Text) -> Vec<Candidate> {
    let of_segment = |at: At| {
        let meaning =
            Some(text.meaning(at)).filter(|meaning| meaning.spans.iter().all(|span| span.date().is_none()))?;
        let (folded, year) = (&meaning.folded, meaning.folded.tokens.len().checked_sub(1).filter(|&year| year > 0)?);
        let month = Vocabulary::get().month(folded.word(year - 1))?;
        let first =
            Date::new(folded.word(year).parse().ok().filter(|_| folded.word(year).len() == 4)?, month, 1).ok()?;
        let mention = Mention { at, bytes: folded.tokens[year - 1].text.start..folded.tokens[year].text.end };
        let mut candidate = Candidate::new(text, mention, first.last_of_month().to_string());
        candidate.features.add(&["month_end"]);
        Some(candidate)
    };
    text.all().take_while(|at| at.page == 0).filter_map(of_segment).collect()
}

/// Both readings of a date candidate.
pub fn reading<'a>(text: &Text<'a>, candidate: &Candidate) -> Option<&'a DateReading> {
    text.meaning(candidate.mention.at).spans_in(&candidate.mention.bytes).find_map(Span::date)
}

fn starts_with_time(text: &str) -> bool {
    let time = text.trim_start_matches([' ', ',', 'T']).split_once(':');
    time.is_some_and(|(hour, _)| hour.parse::<u8>().is_ok())
}
