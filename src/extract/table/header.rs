//! The headers of tables: strips of headings, with what each heading can mean.

use std::ops::Range;

use super::strips::{Chunk, Sort, Strip};
use super::wanted::{Shape, Wanted};
use crate::extract::own::wording::{self, Likeness};
use crate::extract::text::{At, Text};
use crate::model::Rect;
use crate::parse::Concept::*;
use crate::parse::{self, Concepts, Folded, Phrase, Vocabulary};

const MONEY: Concepts = Concepts::of(&[AmountColumn, GrossAmountColumn, UnitPriceColumn]);
/// What a heading says of the amount after it: "VAT amount" is no amount.
const QUALIFIERS: Concepts = Concepts::of(&[TaxRateColumn, TaxAmountColumn, DiscountColumn]);
pub const FIGURES: Concepts = Concepts::of(&[
    AmountColumn,
    GrossAmountColumn,
    UnitPriceColumn,
    QuantityColumn,
    OrderedColumn,
    DiscountColumn,
    TaxRateColumn,
    TaxAmountColumn,
    DebitColumn,
    CreditColumn,
    BalanceColumn,
]);
const LONGEST_HEADING: usize = 7;
const KNOWN_AT_LEAST_ONE_IN: usize = 3;
/// A header wraps onto at most this many further lines on each side, each at most so many font sizes away.
const MOST_WRAPPED: usize = 3;
const WRAP_GAP: f32 = 0.75;
/// Words this many font sizes apart are parted by a plain space.
const SPACE: f32 = 0.4;

#[derive(Clone, Debug)]
pub struct Heading {
    pub text: String,
    /// The same line by line.
    pub tiers: Vec<String>,
    pub rect: Rect,
    /// Its cell if the file states one.
    pub extent: Rect,
    pub concepts: Concepts,
    /// The vocabulary knows all of it as one phrase.
    pub is_whole: bool,
    /// The user's columns that it is most like.
    pub named: Option<(Vec<usize>, Likeness)>,
}

impl Heading {
    fn new(wanted: &Wanted, tiers: Vec<String>, rect: Rect, extent: Rect) -> Self {
        let text = tiers.join(" ");
        let is_whole = Vocabulary::get().meaning(&parse::key(&text)).meets(Concepts::COLUMNS);
        let named = (!wanted.wordings.is_empty()).then(|| wording::best(&wanted.wordings, &text)).flatten();
        let taught = wanted.hints.role(&text, rect).flatten();
        let taught = taught.and_then(|role| wanted.columns.iter().position(|column| column.spec.name == role));
        let meaning = meaning_of(&text)
            | if wanted.shape == Shape::Ledger { meaning_in_a_statement(&text) } else { Concepts::NONE };
        let taught = taught.filter(|_| wanted.shape != Shape::Ledger || !meaning.has_any(&[DebitColumn, CreditColumn]));
        let concepts = taught.map_or(meaning, |column| wanted.columns[column].own);
        let named = taught.map(|column| (vec![column], Likeness::Same)).or(named);
        Self { concepts, is_whole, named, text, tiers, rect, extent }
    }

    pub fn is_of_words(&self) -> bool {
        self.concepts == DescriptionColumn.into()
    }

    pub fn is_of_figures(&self) -> bool {
        self.concepts.meets(FIGURES) && self.concepts.without(FIGURES).is_empty()
    }

    pub fn likeness(&self, column: usize) -> Option<Likeness> {
        self.named.as_ref().filter(|(columns, _)| columns.contains(&column)).map(|(_, likeness)| *likeness)
    }

    /// The wanted columns that it may head, the one that a user named so first.
    pub fn heads<'a>(&'a self, wanted: &'a Wanted) -> impl Iterator<Item = usize> + 'a {
        let own = (0..wanted.columns.len()).filter(|&column| self.concepts.meets(wanted.columns[column].own));
        self.named.iter().flat_map(|(columns, _)| columns).copied().chain(own)
    }
}

#[derive(Clone, Debug)]
pub struct Header {
    pub strips: Range<usize>,
    /// From left to right.
    pub headings: Vec<Heading>,
    /// How many of them name a wanted column.
    pub known: usize,
    /// Of all headings together.
    pub concepts: Concepts,
    /// It names enough of the wanted columns to head their table.
    pub is_clear: bool,
}

impl Header {
    /// The header whose main line is a strip, with the lines that it wraps onto from `floor` on.
    pub fn at(text: &Text, wanted: &Wanted, strips: &[Strip], main: usize, floor: usize) -> Self {
        let wraps = |own: usize, inner: usize| {
            let (upper, lower) = (&strips[own.min(inner)], &strips[own.max(inner)]);
            lower.gap_after(upper).is_some_and(|gap| gap < WRAP_GAP)
                && !(lower.is_ruled_off && lower.rect.top > upper.rect.bottom)
                && continues_header(text, &strips[own], &strips[main])
        };
        let above = (floor..main).rev().take(MOST_WRAPPED).take_while(|&own| wraps(own, own + 1)).count();
        let below = (main + 1..strips.len()).take(MOST_WRAPPED).take_while(|&own| wraps(own, own - 1)).count();
        let range = main - above..main + below + 1;
        let mut stacked: Vec<(Vec<String>, Rect, Rect)> = Vec::new();
        for strip in &strips[range.clone()] {
            let earlier = stacked.len();
            for chunk in strip.chunks.iter().flat_map(|chunk| headings_in(text, wanted, strip, chunk)) {
                let printed = strip.printed(text, chunk.atoms);
                let upper = stacked[..earlier].iter_mut().filter(|upper| upper.2.overlap_x(chunk.extent) > 0.0);
                match upper.max_by(|a, b| a.2.overlap_x(chunk.extent).total_cmp(&b.2.overlap_x(chunk.extent))) {
                    Some(upper) => {
                        upper.0.push(printed);
                        (upper.1, upper.2) = (upper.1.union(chunk.rect), upper.2.union(chunk.extent));
                    }
                    None => stacked.push((vec![printed], chunk.rect, chunk.extent)),
                }
            }
        }
        stacked.sort_by(|a, b| a.2.centre_x().total_cmp(&b.2.centre_x()));
        let headings: Vec<Heading> =
            stacked.into_iter().map(|(tiers, rect, extent)| Heading::new(wanted, tiers, rect, extent)).collect();
        let known = headings.iter().filter(|heading| heading.heads(wanted).next().is_some()).count();
        let concepts: Concepts = headings.iter().map(|heading| heading.concepts).collect();
        let is_sure = |it: &&Heading| it.named.as_ref().is_some_and(|(_, likeness)| *likeness >= Likeness::Respelt);
        let is_named = headings.iter().filter(is_sure).count() >= wanted.columns.len().min(2);
        let is_familiar = known >= 2
            && (known > 2 || known * KNOWN_AT_LEAST_ONE_IN >= headings.len())
            && (wanted.shape == Shape::Plain || concepts.meets(FIGURES));
        Self { strips: range, headings, known, concepts, is_clear: is_named || is_familiar }
    }

    /// The same headings in the same places.
    pub fn repeats(&self, other: &Self) -> bool {
        let same =
            |(a, b): (&Heading, &Heading)| a.text == b.text && (a.extent.left - b.extent.left).abs() < a.rect.height();
        self.headings.len() == other.headings.len() && self.headings.iter().zip(&other.headings).all(same)
    }

    /// The heading that stands over most of a box.
    pub fn over(&self, rect: Rect) -> Option<&Heading> {
        let near = self.headings.partition_point(|heading| heading.extent.centre_x() < rect.centre_x());
        let near = &self.headings[near.saturating_sub(2)..self.headings.len().min(near + 2)];
        let best = near.iter().max_by(|a, b| a.extent.overlap_x(rect).total_cmp(&b.extent.overlap_x(rect)));
        best.filter(|heading| heading.extent.overlap_x(rect) > -rect.height())
    }
}

/// The headers that name any wanted column, in reading order.
pub fn all(text: &Text, wanted: &Wanted, strips: &[Strip]) -> Vec<Header> {
    let mut headers: Vec<Header> = Vec::new();
    for (index, strip) in strips.iter().enumerate() {
        let last = headers.last();
        let floor = last.map_or(0, |header| header.strips.end);
        // Within a stated table only a row that opens like the header can be one.
        let is_row = last.is_some_and(|header| {
            let opening = || strip.printed(text, strip.chunks[0].atoms.clone());
            strip.is_stated
                && strips[header.strips.start].page == strip.page
                && header.is_clear
                && !wanted.wordings.is_empty()
                && strips[index - 1].chunks.len() > 1
                && index > floor + MOST_WRAPPED
                && header.headings[0].text != opening()
        });
        let may_name = || {
            !wanted.wordings.is_empty()
                || wanted.hints.learned.is_some()
                || !wanted.hints.given.is_empty()
                || strip.segments().any(|at| text.meaning(at).concepts.meets(Concepts::COLUMNS))
        };
        if index >= floor && !is_row && strip.atoms.len() > 1 && is_wording(text, strip) && may_name() {
            let header = Header::at(text, wanted, strips, index, floor);
            let familiar = header.headings.iter().filter(|it| !it.concepts.is_empty() || it.named.is_some()).count();
            let is_header = header.known > 0 && header.headings.len() > 1 && (familiar > 1 || strip.chunks.len() > 1);
            headers.extend(is_header.then_some(header));
        }
    }
    headers
}

/// A strip without amounts, dates, sentences or labels with their values. A heading may hold a rate or a year.
pub fn is_wording(text: &Text, strip: &Strip) -> bool {
    const CHUNKS_TO_A_NUMBER: usize = 4;
    const HEADINGS_IN_A_RUN: usize = 3;
    let numbers = strip.figures().filter(|(_, figure)| !figure.percent);
    let is_heading = |chunk: &Chunk| {
        let meaning = text.meaning(strip.atoms[chunk.atoms.start].mention.at);
        let is_run =
            meaning.phrases.iter().filter(|it| it.concepts.meets(Concepts::COLUMNS)).count() > HEADINGS_IN_A_RUN;
        chunk.sort != Sort::Date
            && (is_run || chunk.atoms.len() <= LONGEST_HEADING && !strip.segment_of(text, chunk).text.contains(": "))
    };
    numbers.clone().all(|(_, figure)| !figure.is_money())
        && numbers.count() * CHUNKS_TO_A_NUMBER < strip.chunks.len()
        && strip.chunks.iter().all(is_heading)
}

/// It is set as headings are: in bold, or in a form's words.
pub fn stands_out(text: &Text, strip: &Strip) -> bool {
    let is_formal = |at: At| text.meaning(at).concepts.meets(Concepts::COLUMNS | Concepts::LABELS);
    strip.segments().all(|at| text.segment(at).bold) || strip.segments().filter(|&at| is_formal(at)).count() > 1
}

/// Whether a strip next to a header is more of it, and not the first words of a row.
fn continues_header(text: &Text, strip: &Strip, main: &Strip) -> bool {
    let is_formal = |chunk: &&Chunk| {
        strip.atoms[chunk.atoms.clone()].iter().all(|atom| {
            let word = text.printed(&atom.mention);
            let folded = Folded::new(word);
            atom.is_mark() || (0..folded.tokens.len()).all(|token| Vocabulary::get().is_form_word(folded.word(token)))
        })
    };
    let is_bold = |strip: &Strip| strip.segments().all(|at| text.segment(at).bold);
    let interleaves = strip.rect.overlap_y(main.rect) > 0.0 && strip.chunks.iter().all(|it| it.atoms.len() <= 3);
    let opens_like_a_row = strip.chunks.len() == 1 && strip.rect.left < main.chunks[main.chunks.len() / 2].rect.left;
    let formal = strip.chunks.iter().filter(is_formal).count();
    !strip.is_stated
        && is_wording(text, strip)
        && (interleaves && strip.rect.overlap_y(main.rect) * 4.0 > strip.size
            || formal * 2 >= strip.chunks.len()
                && (!opens_like_a_row || is_bold(strip) == is_bold(main) && strip.atoms.len() <= 2)
            || strip.chunks.len() > 1 && is_bold(strip) && is_bold(main))
}

/// Parts headings that stand as close as the words of one: "Qty Unit Price".
fn headings_in(text: &Text, wanted: &Wanted, strip: &Strip, chunk: &Chunk) -> Vec<Chunk> {
    let at = strip.atoms[chunk.atoms.start].mention.at;
    let (segment, meaning) = (text.segment(at), text.meaning(at));
    let is_one = || {
        let printed = strip.printed(text, chunk.atoms.clone());
        wanted.hints.role(&printed, chunk.rect).is_some()
            || wording::best(&wanted.wordings, &printed).is_some_and(|it| it.1 >= Likeness::Respelt)
    };
    if strip.is_stated || chunk.atoms.len() == 1 || is_one() {
        return vec![chunk.clone()];
    }
    let phrases = meaning.phrases.iter().filter(|phrase| phrase.concepts.meets(Concepts::COLUMNS) && !phrase.partial);
    let are_two = |(before, after): &(&Phrase, &Phrase)| {
        let between = &segment.text[meaning.bytes_of(before).end..meaning.bytes_of(after).start];
        let gap = segment.rect_of(&meaning.bytes_of(after)).left - segment.rect_of(&meaning.bytes_of(before)).right;
        let is_linked = (before.concepts | after.concepts).has(CommonWord)
            || after.concepts == UnitColumn.into()
            || !between.contains('%') && before.concepts.meets(QUALIFIERS | DescriptionColumn.into())
            || after.concepts.has(DescriptionColumn) && !before.concepts.meets(FIGURES);
        let is_closed = between.ends_with(' ')
            && (between.contains('%') || !between.contains(['/', '&', '-']))
            && between.rfind('(') <= between.rfind(')');
        is_closed
            && !(is_linked && gap < SPACE * segment.size)
            && (before.tokens.end == after.tokens.start || between.contains(')'))
            && !before.concepts.meets(after.concepts & Concepts::COLUMNS)
    };
    let starts: Vec<usize> =
        phrases.clone().zip(phrases.skip(1)).filter(are_two).map(|(_, after)| meaning.bytes_of(after).start).collect();
    let cuts = chunk.atoms.clone().skip(1).filter(|&atom| starts.contains(&strip.atoms[atom].mention.bytes.start));
    let bounds: Vec<usize> = [chunk.atoms.start].into_iter().chain(cuts).chain([chunk.atoms.end]).collect();
    bounds.windows(2).map(|pair| Chunk::of(&strip.atoms, pair[0]..pair[1], None)).collect()
}

fn meaning_of(heading: &str) -> Concepts {
    let phrases = Vocabulary::get().phrases(&Folded::new(heading), false);
    let mut meanings =
        phrases.iter().map(|phrase| phrase.concepts & Concepts::COLUMNS).filter(|concepts| !concepts.is_empty());
    let first = meanings.next().unwrap_or_default();
    let all = meanings.fold(first, |all, next| all | next);
    let is_currency = heading.split([' ', '(', ')']).any(|word| parse::currency_sign(word).is_some());
    let is_money = |words: &str| parse::currency_sign(words.trim()).is_some();
    let is_per_unit = heading.split_once('/').is_some_and(|(price, unit)| is_money(price) && !is_money(unit));
    match all {
        _ if is_per_unit => UnitPriceColumn.into(),
        Concepts::NONE if is_currency => AmountColumn.into(),
        // "Price incl. VAT" is a price.
        _ if first.meets(MONEY) => all.without(Concepts::of(&[TaxRateColumn, TaxAmountColumn])),
        _ if first.meets(QUALIFIERS) => all.without(MONEY),
        _ => all,
    }
}

/// A statement heads its columns with what labels an invoice's fields.
fn meaning_in_a_statement(heading: &str) -> Concepts {
    match Vocabulary::get().meaning(&parse::key(heading)) {
        label if label.has_any(&[InvoiceNumber, Reference, Number]) => ReferenceColumn.into(),
        label if label.has_any(&[InvoiceDate, PaymentDate]) => DateColumn.into(),
        _ => Concepts::NONE,
    }
}
