//! Header lines of item tables, known by their words.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::extract::text::{At, Text};
use crate::layout::{self, Heading, Segment};
use crate::model::{Column, Rect};
use crate::parse::Concept::*;
use crate::parse::{self, Concepts, Folded, Span, SpanKind, Vocabulary};

pub const MONEY: Concepts = Concepts::of(&[AmountColumn, GrossAmountColumn, UnitPriceColumn]);
const NUMBERS: Concepts = Concepts::of(&[
    AmountColumn,
    GrossAmountColumn,
    UnitPriceColumn,
    QuantityColumn,
    DiscountColumn,
    TaxRateColumn,
    TaxAmountColumn,
    PositionColumn,
]);

/// The roles that a person gave to columns, on this document or on an earlier one of its issuer.
#[derive(Default)]
pub struct Hints<'a> {
    pub given: &'a [Column],
    pub learned: Option<&'a BTreeMap<String, Option<String>>>,
}

impl Hints<'_> {
    /// `Some(None)` for a column that is to be left out.
    pub fn role(&self, heading: &str, rect: Rect) -> Option<Option<&str>> {
        let same = |column: &&Column| column.heading == heading && column.place.rect.overlap_x(rect) > 0.0;
        let given = self.given.iter().find(same).map(|column| &column.role);
        given.or_else(|| self.learned?.get(&parse::key(heading))).map(Option::as_deref)
    }

    fn concepts(&self, heading: &str, rect: Rect) -> Option<Concepts> {
        let name = self.role(heading, rect)?.unwrap_or("other");
        Concepts::COLUMNS
            .iter()
            .find(|concept| concept.name().strip_prefix("columns.") == Some(name))
            .map(Concepts::from)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Header {
    pub page: usize,
    pub lines: Range<usize>,
    pub headings: Vec<Heading>,
    /// What each heading can mean.
    pub concepts: Vec<Concepts>,
}

impl Header {
    /// The header that begins on a line, with the lines it wraps onto.
    pub fn at(text: &Text, hints: &Hints, page: usize, line: usize) -> Option<Self> {
        let layout = &text.pages[page].layout;
        let known = |segment: usize| {
            let (at, segment) = (At { page, segment }, &layout.segments[segment]);
            text.meaning(at).concepts.meets(Concepts::COLUMNS) || hints.role(&segment.text, segment.rect).is_some()
        };
        if !is_wording(text, page, line) || !layout.lines[line].segments.clone().any(known) {
            return None;
        }
        let header = Self::from_line(text, hints, page, line);
        let count = |concepts: Concepts| header.concepts.iter().filter(|known| known.meets(concepts)).count();
        let named = header.known();
        let has_figures = count(MONEY) > 0 || count(QuantityColumn.into()) > 0 && count(DescriptionColumn.into()) > 0;
        let one_of_two =
            header.headings.len() == 2 && count(MONEY) == 1 && layout.segments_of(line)[0].words.len() <= 3;
        let names_items = count(Concepts::of(&[DescriptionColumn, QuantityColumn, ProductCodeColumn, DateColumn])) > 0;
        let opening = At { page, segment: layout.lines[line].segments.start };
        let is_summary = !names_items
            && (header.concepts[0].has_any(&[TaxRateColumn, TaxAmountColumn])
                || text.meaning(opening).concepts.meets(Concepts::AMOUNT_LABELS));
        (has_figures && !is_summary && (named >= 2 && named * 5 >= header.headings.len() * 2 || one_of_two))
            .then_some(header)
    }

    /// The nearest line of several headings above a segment, whatever its words.
    pub fn nearest_above(text: &Text, at: At) -> Option<Self> {
        let is_header = |&line: &usize| {
            is_wording(text, at.page, line) && text.pages[at.page].layout.lines[line].segments.len() > 1
        };
        let line = (0..text.segment(at).line).rev().take(6).find(is_header)?;
        Some(Self::from_line(text, &Hints::default(), at.page, line))
    }

    pub fn from_line(text: &Text, hints: &Hints, page: usize, line: usize) -> Self {
        let layout = &text.pages[page].layout;
        let wraps = |lower: usize, added: usize| {
            let (upper_rect, lower_rect) = (layout.lines[lower - 1].rect, layout.lines[lower].rect);
            let (own, segments) = (&layout.segments_of(line)[0], layout.segments_of(added));
            let is_known = |&segment: &usize| {
                let meaning = text.meaning(At { page, segment });
                meaning.concepts.meets(Concepts::COLUMNS | Concepts::of(&[Tax, Subtotal, TaxIncluded, Number]))
                    && meaning.folded.tokens.len()
                        <= if segments.len() > 1 {
                            4
                        } else {
                            meaning.phrases.iter().map(|phrase| phrase.tokens.len()).sum()
                        }
                    || meaning.folded.key.len() <= 3
                    || !meaning.folded.key.is_ascii()
            };
            let known = layout.lines[added].segments.clone().filter(is_known).count();
            let same_type = segments
                .iter()
                .all(|segment| segment.bold == own.bold && (segment.size - own.size).abs() < 0.15 * own.size);
            let ruled = layout.level_rules.iter().any(|rule| {
                (upper_rect.centre_y()..lower_rect.centre_y()).contains(&rule.top)
                    && rule.overlap_x(lower_rect) > 0.5 * lower_rect.width()
            });
            let in_first_half = segments.len() == 1 && segments[0].rect.left < layout.lines[line].rect.centre_x();
            let gap = (lower_rect.top - upper_rect.bottom) / own.size;
            let is_second_header =
                gap < 1.2 && known == segments.len() && known > 1 && layout.segments_of(line).len() > 1;
            is_wording(text, page, added)
                && (is_second_header
                    || gap < 0.7
                        && (gap < 0.0
                            || !ruled
                                && (known * 2 >= segments.len() && (same_type || !in_first_half)
                                    || same_type && !in_first_half && gap < 0.45)))
        };
        let start =
            (line.saturating_sub(2)..line).rev().take_while(|&upper| wraps(upper + 1, upper)).last().unwrap_or(line);
        let end = (line + 1..layout.lines.len().min(line + 4))
            .take_while(|&lower| wraps(lower, lower))
            .last()
            .unwrap_or(line)
            + 1;
        // A label in a sidebar may stand about as high as the header, but not on its line.
        let is_beside = |at: At| {
            let (own, meaning) = (text.segment(at), text.meaning(at));
            let is_level = |other: &Segment| (other.rect.bottom - own.rect.bottom).abs() < 0.2 * own.size;
            let header = (start..end).flat_map(|line| layout.segments_of(line));
            meaning.concepts.meets(Concepts::NUMBER_LABELS | Concepts::DATE_LABELS | Concepts::PARTY_LABELS)
                && meaning_of(&own.text).without(Concepts::of(&[PositionColumn, DateColumn])).is_empty()
                && header.clone().all(|other| other.rect.left >= own.rect.left)
                && header.clone().filter(|other| other.rect.left > own.rect.right).count() > 1
                && header.filter(|other| is_level(other)).count() == 1
        };
        // "Net Unit" over "Price" is one heading, though each word could be one.
        let is_wrapped = |at: At| {
            let own = text.segment(at);
            let is_short = |other: &Segment| other.words.len() == 1 && other.rect.overlap_x(own.rect) > 0.0;
            let others = (start..end).filter(|&line| line != own.line).flat_map(|line| layout.segments_of(line));
            matches!(&own.words[..], [first, second] if second.rect.left - first.rect.right < 0.4 * own.size)
                && others.filter(|other| is_short(other)).count() == 1
        };
        let parts = |at: At| match at {
            _ if is_beside(at) => Vec::new(),
            _ if is_wrapped(at) => vec![text.whole(at).bytes],
            _ => split(text, hints, at),
        };
        let mut headings = layout::headings(layout, start..end, |segment| parts(At { page, segment }));
        let concepts: Vec<Concepts> = headings
            .iter()
            .map(|heading| hints.concepts(&heading.text, heading.rect).unwrap_or_else(|| meaning_of(&heading.text)))
            .collect();
        for (heading, concepts) in headings.iter_mut().zip(&concepts) {
            heading.holds_numbers = match (concepts.meets(NUMBERS), concepts.has(DescriptionColumn)) {
                (true, false) => Some(true),
                (false, true) => Some(false),
                _ => None,
            };
        }
        Self { page, lines: start..end, headings, concepts }
    }

    /// How many of its headings are known words.
    pub fn known(&self) -> usize {
        self.concepts.iter().filter(|concepts| !concepts.is_empty()).count()
    }

    pub fn repeats(&self, other: &Self) -> bool {
        let shared =
            self.headings.iter().filter(|own| other.headings.iter().any(|heading| heading.text == own.text)).count();
        shared > 0 && shared * 4 >= self.headings.len().max(other.headings.len()) * 3
    }
}

/// The headers on the first pages, in reading order.
pub fn all<'a>(text: &'a Text, hints: &'a Hints) -> impl Iterator<Item = Header> + 'a {
    let mut next = (0, 0);
    let lines = text
        .pages
        .iter()
        .take(4)
        .enumerate()
        .flat_map(|(page, text)| (0..text.layout.lines.len()).map(move |line| (page, line)));
    lines.filter_map(move |(page, line)| {
        let header = ((page, line) >= next).then(|| Header::at(text, hints, page, line))??;
        next = (page, header.lines.end);
        Some(header)
    })
}

/// A line without amounts or dates. A heading may hold a rate.
pub fn is_wording(text: &Text, page: usize, line: usize) -> bool {
    let is_figure = |at: At, span: &Span| match &span.kind {
        SpanKind::Number(number) => {
            !number.percent
                && (number.decimal_comma().is_some()
                    || number.currency.is_some()
                    || span.bytes.start == 0
                    || span.bytes.len() + 4 > text.segment(at).text.len())
        }
        _ => true,
    };
    let mut segments = text.pages[page].layout.lines[line].segments.clone().map(|segment| At { page, segment });
    segments.all(|at| {
        !text.meaning(at).spans.iter().any(|span| is_figure(at, span))
            && (text.segment(at).words.len() <= 7 && !text.segment(at).text.contains(": ")
                || text.meaning(at).phrases.iter().filter(|phrase| phrase.concepts.meets(Concepts::COLUMNS)).count()
                    > 3)
    })
}

fn meaning_of(heading: &str) -> Concepts {
    // A label with its value is no heading.
    if heading.contains(": ")
        || heading.contains(|letter: char| letter.is_ascii_digit())
            && !heading.contains('%')
            && heading.split(' ').count() > 2
    {
        return Concepts::NONE;
    }
    let phrases = Vocabulary::get().phrases(&Folded::new(heading), false);
    let mut meanings =
        phrases.iter().map(|phrase| phrase.concepts & Concepts::COLUMNS).filter(|concepts| !concepts.is_empty());
    let first = meanings.next().unwrap_or_default();
    let all = meanings.fold(first, |all, next| all | next);
    let is_currency = heading.split([' ', '(', ')']).any(|word| parse::currency_sign(word).is_some());
    match all {
        Concepts::NONE if is_currency => AmountColumn.into(),
        // "Price incl. VAT" is a price; "VAT amount" is no amount.
        _ if first.meets(MONEY) => all.without(Concepts::of(&[TaxRateColumn, TaxAmountColumn])),
        _ if first.has_any(&[TaxRateColumn, TaxAmountColumn, DiscountColumn]) => all.without(MONEY),
        _ => all,
    }
}

/// Parts headings that stand as close as the words of one: "Qty Unit Price".
fn split(text: &Text, hints: &Hints, at: At) -> Vec<Range<usize>> {
    let (segment, meaning) = (text.segment(at), text.meaning(at));
    let headings = meaning.phrases.iter().filter(|phrase| phrase.concepts.meets(Concepts::COLUMNS) && !phrase.partial);
    let parted = |(before, after): &(&parse::Phrase, &parse::Phrase)| {
        let between = &segment.text[meaning.bytes_of(before).end..meaning.bytes_of(after).start];
        let gap = segment.rect_of(&meaning.bytes_of(after)).left - segment.rect_of(&meaning.bytes_of(before)).right;
        let linked = (before.concepts | after.concepts).has(CommonWord) || after.concepts == UnitColumn.into();
        let qualifies = !between.contains('%')
            && before.concepts.has_any(&[TaxRateColumn, TaxAmountColumn, DiscountColumn, DescriptionColumn])
            && gap < 0.4 * segment.size;
        let qualifies = qualifies
            || before.concepts.has(OtherColumn) && after.concepts.has(DescriptionColumn) && gap < 0.4 * segment.size;
        let closed = between.ends_with(' ')
            && (between.contains('%') || !between.contains(['/', '&', '-']))
            && between.rfind('(') <= between.rfind(')');
        closed
            && !qualifies
            && !(linked && gap < 0.4 * segment.size)
            && (before.tokens.end == after.tokens.start || between.contains(')'))
            && !before.concepts.meets(after.concepts & Concepts::COLUMNS)
    };
    let cuts = headings.clone().zip(headings.skip(1)).filter(parted).map(|(_, after)| meaning.bytes_of(after).start);
    let cuts = cuts.filter(|_| hints.role(&segment.text, segment.rect).is_none());
    let gaps = || segment.words.windows(2).map(|pair| (pair[1].rect.left - pair[0].rect.right, pair[1].bytes.start));
    let space = gaps().map(|(gap, _)| gap).fold(f32::INFINITY, f32::min);
    let wide = gaps()
        .filter(|&(gap, _)| !segment.scanned && gap > (1.6 * space).max(0.45 * segment.size))
        .map(|(_, start)| start);
    let mut starts: Vec<usize> = [0].into_iter().chain(cuts).chain(wide).chain([segment.text.len() + 1]).collect();
    starts.sort_unstable();
    starts.dedup();
    starts.windows(2).map(|pair| pair[0]..pair[1] - 1).collect()
}
