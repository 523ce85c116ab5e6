//! Which lines belong to an item table: from its header to the totals, across sections and pages.

use super::header::{Header, Hints, MONEY};
use super::kind::{Frame, Kind};
use crate::extract::text::Text;
use crate::model::{Place, Rect};
use crate::parse::Concept::QuantityColumn;
use crate::parse::Concepts;

/// Lines of one page under one header.
#[derive(Clone)]
pub struct Stretch {
    pub header: Header,
    pub page: usize,
    pub lines: Vec<(usize, Kind)>,
    /// A total follows it.
    pub closed: bool,
    /// Its amounts follow their words directly instead of standing in a column.
    pub ragged: bool,
}

/// Where a stretch begins.
struct Start {
    header: Header,
    page: usize,
    line: usize,
}

impl Start {
    fn under(header: Header) -> Self {
        Self { page: header.page, line: header.lines.end, header }
    }
}

/// All stretches of the table under a header. A section's subtotal does not end it, nor does the foot of a page.
pub fn under(text: &Text, header: Header, hints: &Hints) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    let mut next = Some(Start::under(header));
    while let Some(start) = next {
        let (stretch, end) = Stretch::read(text, hints, start);
        next = stretch.on_same_page(text, hints, end).or_else(|| stretch.on_next_page(text, hints, end));
        stretches.push(stretch.with_short_lines_as_words(text));
    }
    stretches
}

/// The lines in a box that a person drew; the first is the header if it has no figures.
pub fn boxed(text: &Text, hints: &Hints, area: Place) -> Option<Stretch> {
    let page = text.pages.iter().position(|text| text.page.number == area.page)?;
    let is_inside = |&line: &usize| text.line(page, line).any(|at| area.rect.holds_centre_of(text.segment(at).rect));
    let inside = (0..text.line_count(page)).filter(is_inside);
    let first = inside.clone().next()?;
    let header = if text.numbers_on(page, first).is_empty() && text.line(page, first).count() > 1 {
        Header::from_line(text, hints, page, first)
    } else {
        first.checked_sub(1).and_then(|line| Header::at(text, hints, page, line)).unwrap_or_default()
    };
    let frame = Frame { figures_from: area.rect.left, rows_from: None };
    let lines = inside.filter(|&line| line >= header.lines.end).map(|line| (line, Kind::of(text, page, line, frame)));
    let lines = lines.filter(|(_, kind)| !matches!(kind, Kind::Total | Kind::CarriedForward)).collect();
    Some(Stretch { header, page, lines, closed: true, ragged: false })
}

fn kind(text: &Text, page: usize, line: usize) -> Kind {
    Kind::of(text, page, line, Frame::default())
}

impl Stretch {
    /// The stretch from `start` on, and the line that ended it.
    fn read(text: &Text, hints: &Hints, start: Start) -> (Self, usize) {
        let Start { header, page, line: from } = start;
        let left_of = |concepts: Concepts| {
            Some(header.headings[header.concepts.iter().position(|known| known.meets(concepts))?].rect.left)
        };
        let mut frame =
            Frame { figures_from: left_of(MONEY).or(left_of(QuantityColumn.into())).unwrap_or(0.0), rows_from: None };
        let mut stretch = Self { header, page, lines: Vec::new(), closed: false, ragged: false };
        for line in from..text.line_count(page) {
            let (kind, rect) = (Kind::of(text, page, line, frame), text.line_rect(page, line));
            let is_page_break = matches!(kind, Kind::CarriedForward | Kind::PageNumber);
            let has_rows = frame.rows_from.is_some();
            let is_too_far = match has_rows {
                true => {
                    is_page_break
                        || kind != Kind::Product
                            && rect.top - text.line_rect(page, line - 1).bottom > 5.0 * rect.height()
                }
                false => !kind.is_row() && line > from + 6,
            };
            let takes_over = |other: Header| {
                let is_better = !has_rows && other.known() > stretch.header.known().max(1);
                other.lines.end > from && (other.known() > 2 || other.repeats(&stretch.header) || is_better)
            };
            let is_new_header = kind == Kind::Words && Header::at(text, hints, page, line).is_some_and(takes_over);
            stretch.closed = kind == Kind::Total;
            if stretch.closed || is_too_far || is_new_header {
                return (stretch, line);
            }
            if is_page_break {
                stretch.lines.clear();
            } else {
                stretch.lines.push((line, kind));
            }
            frame.rows_from = frame.rows_from.or(kind.is_row().then_some(rect.left));
        }
        (stretch, text.line_count(page))
    }

    fn row_rects(&self, text: &Text) -> impl Iterator<Item = Rect> {
        self.lines.iter().filter(|(_, kind)| kind.is_row()).map(|&(line, _)| text.line_rect(self.page, line))
    }

    fn has_products(&self) -> bool {
        self.lines.iter().any(|&(_, kind)| kind == Kind::Product)
    }

    fn repeated_header(&self, text: &Text, hints: &Hints, page: usize, from: usize) -> Option<Header> {
        let mut headers = (from..text.line_count(page)).filter_map(|line| Header::at(text, hints, page, line));
        headers.find(|other| other.repeats(&self.header) && other.lines.end > from)
    }

    /// More rows soon after `end`, or the same header again.
    fn on_same_page(&self, text: &Text, hints: &Hints, end: usize) -> Option<Start> {
        let page = self.page;
        let repeated = self.repeated_header(text, hints, page, end);
        let before_header = repeated.as_ref().map_or(text.line_count(page), |header| header.lines.start);
        let opens_section = |line: usize| {
            let rect = text.line_rect(page, line);
            let is_like = |first: Rect| (first.left - rect.left).abs() < 2.0 && (first.right - rect.right).abs() < 2.0;
            let has_title = line > end + 1 && kind(text, page, line - 1) == Kind::Words;
            self.closed
                && has_title
                && kind(text, page, line) == Kind::Figures
                && self.row_rects(text).next().is_some_and(is_like)
        };
        let is_row = |&line: &usize| {
            if self.has_products() { kind(text, page, line) == Kind::Product } else { opens_section(line) }
        };
        let row = (end + 1..before_header.min(end + 5)).find(is_row);
        // Its words may begin above its figures.
        let top = |row: usize| (end + 1..row).rev().take_while(|&line| kind(text, page, line) == Kind::Words).last();
        let row = row.map(|row| {
            top(row).filter(|_| text.line(page, row).all(|at| text.meaning(at).has_digits())).unwrap_or(row)
        });
        row.map(|line| Start { header: self.header.clone(), page, line }).or(repeated.map(Start::under))
    }

    fn on_next_page(&self, text: &Text, hints: &Hints, end: usize) -> Option<Start> {
        let page = self.page + 1;
        let repeated = self.repeated_header(text, hints, page, 0);
        let before_header = repeated.as_ref().map_or(text.line_count(page), |header| header.lines.start).min(25);
        let is_open =
            || !self.closed && (end..text.line_count(self.page)).all(|line| kind(text, self.page, line) != Kind::Total);
        let row = match self.has_products() {
            true => (0..before_header).find(|&line| kind(text, page, line) == Kind::Product),
            false => (repeated.is_none() && before_header > 0 && is_open()).then_some(0),
        };
        row.map(|line| Start { header: self.header.clone(), page, line }).or(repeated.map(Start::under))
    }

    /// "2 x 3.50" beneath an item has figures, but stops short of the amounts.
    fn with_short_lines_as_words(mut self, text: &Text) -> Self {
        let rows = Rect::around(self.row_rects(text)).unwrap_or_default();
        for (line, kind) in &mut self.lines {
            if *kind == Kind::Figures && text.line_rect(self.page, *line).right < rows.right - 0.4 * rows.width() {
                *kind = Kind::Words;
            }
        }
        self
    }
}
