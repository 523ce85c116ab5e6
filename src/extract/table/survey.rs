//! What is known of a document's strips before any column is: their labels, their arithmetic and their headers.

use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::arithmetic::Product;
use super::days::Calendar;
use super::figures::Figures;
use super::header::{self, Header};
use super::strips::{self, Chunk, Figure, Sort, Strip};
use super::wanted::{Shape, Wanted};
use crate::extract::labels::{Fit, Label};
use crate::extract::text::{PageText, Text};
use crate::parse::Concept::*;
use crate::parse::{self, Concepts, Vocabulary};

/// Labels of what follows a table's rows.
pub const TOTALS: Concepts =
    Concepts::of(&[Total, Sum, Subtotal, TaxBase, Tax, TaxTotal, TaxIncluded, AmountDue, ItemCount, ClosingBalance]);
/// Figures whose middles are this many font sizes apart are in different columns.
const STACK_GAP: f32 = 1.5;
/// How many strips back a row looks for its like.
const TWIN_REACH: usize = 12;
/// Edges this many font sizes apart line up.
pub const FLUSH: f32 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub figures: usize,
    pub amounts: usize,
    pub words: usize,
    /// Its last amount, or else its last figure, as an index of its chunks.
    pub last: Option<(usize, Figure)>,
    pub product: Option<Product>,
    /// How well it is labelled as a total.
    pub total: Option<Fit>,
    /// The header that it stands under or is part of.
    pub header: Option<usize>,
    /// How many figures above it in its column add up to its own.
    pub sums: usize,
    /// How many figures, its own among them, add up to one below.
    pub summed: usize,
    /// How many of its chunks line up with those of a strip above, and of one below.
    pub twins: [usize; 2],
    /// A strip between it and its header is labelled as a total.
    pub follows_total: bool,
    /// One between them looks like the header of another table.
    pub follows_other_header: bool,
    /// Another page has the same text at the same height.
    pub recurs: bool,
    /// It opens with the next number after that of a strip above; and a strip below does so after it.
    pub counts: [bool; 2],
}

pub struct Survey<'a> {
    pub text: &'a Text<'a>,
    pub wanted: &'a Wanted<'a>,
    pub strips: Vec<Strip>,
    pub headers: Vec<Header>,
    pub facts: Vec<Facts>,
    pub figures: Figures,
    pub calendar: Calendar,
    /// By page.
    pub is_till_roll: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn of(text: &'a Text<'a>, wanted: &'a Wanted<'a>) -> Self {
        let is_ledger = wanted.shape == Shape::Ledger;
        let strips = strips::all(text, is_ledger);
        let mut survey = Self {
            headers: header::all(text, wanted, &strips),
            facts: strips.iter().map(|strip| facts_of(text, strip)).collect(),
            calendar: if is_ledger { Calendar::of(text, &strips) } else { Calendar::default() },
            figures: Figures::of(text),
            is_till_roll: text.pages.iter().map(PageText::is_till_roll).collect(),
            text,
            wanted,
            strips,
        };
        survey.find_headers();
        survey.find_sums();
        survey.find_twins();
        survey.find_recurring();
        survey.find_counting();
        survey
    }

    pub fn header_of(&self, strip: usize) -> Option<&Header> {
        self.facts[strip].header.map(|header| &self.headers[header])
    }

    pub fn repeats_a_header(&self, strip: usize) -> bool {
        let own = self.facts[strip].header.filter(|_| self.is_in_header(strip));
        own.is_some_and(|own| {
            own > 0 && self.headers[own].is_clear && self.headers[own].repeats(&self.headers[own - 1])
        })
    }

    /// It stands under no header, and holds nothing but a word for the subtotal and one figure.
    pub fn is_subtotal(&self, index: usize) -> bool {
        let (strip, facts) = (&self.strips[index], &self.facts[index]);
        let is_whole = |label: Label| label.fit == Fit::Whole && label.concepts.has(Subtotal);
        facts.total == Some(Fit::Whole)
            && facts.figures == 1
            && strip.chunks.len() == 2
            && self.header_of(index).is_none()
            && labels(self.text, strip).any(is_whole)
    }

    /// Whether a strip is a lone amount under a line that says only "Subtotal".
    pub fn is_under_its_label(&self, index: usize) -> bool {
        let [label, amount] = &self.strips[index.saturating_sub(1)..=index] else { return false };
        let says = || Vocabulary::get().meaning(&parse::key(&label.printed(self.text, 0..label.atoms.len())));
        amount.chunks.len() == 1
            && amount.chunks[0].sort == Sort::Figure
            && label.chunks.len() == 1
            && says().has(Subtotal)
    }

    pub fn is_in_header(&self, strip: usize) -> bool {
        self.header_of(strip).is_some_and(|header| header.strips.contains(&strip))
    }

    /// A header that names little counts only until a clear one has come on its page.
    fn find_headers(&mut self) {
        let mut headers = self.headers.iter().enumerate().peekable();
        let (mut current, mut clear_on, mut follows_total) = (None, None, false);
        let mut follows_other_header = false;
        for (index, (facts, strip)) in self.facts.iter_mut().zip(&self.strips).enumerate() {
            if let Some((next, header)) = headers.next_if(|(_, header)| header.strips.start == index) {
                let is_clear = header.is_clear;
                if is_clear || clear_on.is_none() || follows_total && clear_on != Some(strip.page) {
                    (current, follows_total, follows_other_header) = (Some(next), false, false);
                }
                clear_on = if is_clear { Some(strip.page) } else { clear_on };
            }
            (facts.header, facts.follows_total) = (current, follows_total);
            facts.follows_other_header = follows_other_header;
            let is_own = current.is_none_or(|header: usize| self.headers[header].strips.contains(&index));
            follows_other_header |= !is_own
                && strip.chunks.len() > 2
                && facts.figures == 0
                && header::is_wording(self.text, strip)
                && header::stands_out(self.text, strip);
            follows_total |= facts.total == Some(Fit::Whole) && facts.last.is_some();
        }
    }

    /// Running sums down each stack of last figures.
    fn find_sums(&mut self) {
        let last = |(strip, facts): (usize, &Facts)| {
            let (chunk, figure) = facts.last.filter(|(_, figure)| !figure.value.is_zero())?;
            Some((self.strips[strip].chunks[chunk].extent.centre_x(), strip, figure.value))
        };
        let mut figures: Vec<(f32, usize, Decimal)> = self.facts.iter().enumerate().filter_map(last).collect();
        figures.sort_by(|a, b| a.0.total_cmp(&b.0));
        for stack in figures.chunk_by_mut(|a, b| b.0 - a.0 < STACK_GAP * self.strips[a.1].size) {
            stack.sort_by_key(|figure| figure.1);
            let (mut sum, mut starts, mut marked) = (Decimal::ZERO, FxHashMap::<Decimal, usize>::default(), 0);
            for (position, &(_, strip, value)) in stack.iter().enumerate() {
                if let Some(&start) = starts.get(&sum.saturating_sub(value)) {
                    let count: usize = position - start;
                    self.facts[strip].sums = count;
                    let fresh = if count > 1 { start.max(std::mem::replace(&mut marked, position)) } else { start };
                    for part in &stack[fresh..position] {
                        self.facts[part.1].summed = self.facts[part.1].summed.max(count);
                    }
                }
                starts.insert(sum, position);
                sum = sum.saturating_add(value);
            }
        }
    }

    fn find_twins(&mut self) {
        for own in (0..self.strips.len()).filter(|&own| self.strips[own].chunks.len() > 1) {
            for above in (own.saturating_sub(TWIN_REACH)..own).rev() {
                let aligned = aligned_chunks(&self.strips[above], &self.strips[own]);
                self.facts[own].twins[0] = self.facts[own].twins[0].max(aligned);
                self.facts[above].twins[1] = self.facts[above].twins[1].max(aligned);
                if aligned == self.strips[own].chunks.len() {
                    break;
                }
            }
        }
    }

    fn find_counting(&mut self) {
        const STEPS: [u32; 2] = [1, 10];
        let position = |strip: &Strip| {
            let printed = self.text.printed(&strip.atoms[0].mention).trim_end_matches(['.', ')']);
            printed.parse::<u32>().ok().filter(|_| strip.atoms.len() > 1)
        };
        let positions: Vec<Option<u32>> = self.strips.iter().map(position).collect();
        for (own, number) in positions.iter().enumerate().filter_map(|(own, number)| Some((own, (*number)?))) {
            let is_flush =
                |above: &usize| self.strips[*above].atoms[0].rect.overlap_x(self.strips[own].atoms[0].rect) > 0.0;
            let mut above = (own.saturating_sub(TWIN_REACH)..own).rev().filter(is_flush);
            if let Some((above, earlier)) = above.find_map(|above| Some((above, positions[above]?)))
                && STEPS.contains(&number.wrapping_sub(earlier))
            {
                (self.facts[own].counts[0], self.facts[above].counts[1]) = (true, true);
            }
        }
    }

    fn find_recurring(&mut self) {
        let mut first_seen = FxHashMap::default();
        for (index, strip) in self.strips.iter().enumerate().filter(|_| self.text.pages.len() > 1) {
            let key = &self.text.meaning(strip.atoms[0].mention.at).folded.key;
            let first: usize = *first_seen.entry((key, strip.rect.top as i32, strip.atoms.len())).or_insert(index);
            if self.strips[first].page != strip.page {
                (self.facts[first].recurs, self.facts[index].recurs) = (true, true);
            }
        }
    }
}

/// The known labels of a strip's segments.
pub fn labels<'a>(text: &'a Text, strip: &'a Strip) -> impl Iterator<Item = Label> + 'a {
    const MOST: usize = 4;
    let worded = strip.segments().filter(|&at| text.meaning(at).concepts.meets(Concepts::LABELS | Concepts::TITLES));
    worded.take(MOST).filter_map(|at| Label::of(text, text.whole(at)))
}

fn facts_of(text: &Text, strip: &Strip) -> Facts {
    let figures = strip.chunks.iter().enumerate().filter_map(|(at, chunk)| Some((at, chunk.bare_figure()?)));
    let figures = figures.filter(|(_, figure)| !figure.percent);
    let amounts = figures.clone().filter(|(_, figure)| figure.is_money());
    let values: Vec<Decimal> = strip.atoms.iter().filter_map(|atom| Some(atom.figure()?.value)).collect();
    Facts {
        figures: figures.clone().count(),
        amounts: amounts.clone().count(),
        words: strip.chunks.iter().filter(|chunk| chunk.sort == Sort::Words).map(|chunk| chunk.atoms.len()).sum(),
        last: { amounts }.next_back().or_else(|| { figures }.next_back()),
        product: Some(Product::among(&values)).filter(|product| *product != Product::None),
        total: labels(text, strip).filter(|label| label.concepts.meets(TOTALS)).map(|label| label.fit).min(),
        ..Facts::default()
    }
}

/// How many chunks of two strips are of one sort and line up.
fn aligned_chunks(upper: &Strip, lower: &Strip) -> usize {
    let is_flush = |a: &Chunk, b: &Chunk| {
        let (a, b) = (a.extent, b.extent);
        [a.left - b.left, a.right - b.right, a.centre_x() - b.centre_x()].iter().any(|it| it.abs() < FLUSH * lower.size)
    };
    let mut others = upper.chunks.iter().peekable();
    let aligned = lower.chunks.iter().filter(|chunk| {
        while others.next_if(|other| other.extent.right < chunk.extent.left).is_some() {}
        others.peek().is_some_and(|other| other.sort == chunk.sort && is_flush(other, chunk))
    });
    aligned.count()
}
