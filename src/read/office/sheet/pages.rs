//! Lays sheets out as pages, with columns wide enough that no text is cut.

use std::ops::Range;

use super::{Entry, Worksheet};
use crate::model::{Finding, FindingCode, Page};
use crate::read::typeset::{self, Align, Block, Cell, Paper, Row, RunningText, Type, width_of};

const USUAL_WIDTH: f32 = 48.0;
/// A column grows to this width for the sake of its text, which wraps beyond it.
const WIDEST: f32 = 420.0;
const ROW_HEIGHT: f32 = 15.0;
/// A longer gap is closed up.
const MOST_EMPTY_ROWS: u32 = 2;
/// Empty columns keep their room only this far to the right.
const FAITHFUL_COLUMNS: u32 = 64;

pub fn pages(sheets: Vec<Worksheet>) -> Vec<Page> {
    let (mut pages, has_several) = (Vec::new(), sheets.len() > 1);
    for sheet in sheets.into_iter().map(Worksheet::with_records_as_tables) {
        let columns = Columns::of(&sheet);
        let small = |text: &str| Block::text(text, Type { size: 8.0, bold: false }, Align::Start);
        let stated = |text: &str| Vec::from_iter((!text.is_empty()).then(|| small(text)));
        let mut running =
            RunningText { header: stated(&sheet.arrangement.header), footer: stated(&sheet.arrangement.footer) };
        running.footer.extend(has_several.then(|| small(&format!("Sheet “{}”", sheet.name))));
        let paper = Paper { running, ..Paper::holding(columns.edges[columns.numbers.len()]) };

        let mut previous = None;
        let rows = sheet.rows().flat_map(|row| {
            let gap = previous.replace(row[0].row).map_or(0, |previous| row[0].row - previous - 1);
            std::iter::repeat_n(&[][..], gap.min(MOST_EMPTY_ROWS) as usize).chain([row])
        });
        let first = pages.len();
        typeset::set_rows(&mut pages, &paper, rows.map(|row| columns.row(row)));
        if !sheet.arrangement.uncalculated.is_empty() {
            let message = format!(
                "Sheet “{}” was saved without the results of its formulas, so those cells are empty. \
                 Open it in Excel, save it and import it again.",
                sheet.name
            );
            pages[first].findings.push(Finding::new(FindingCode::SkippedContent, &[], message));
        }
    }
    pages
}

struct Columns<'a> {
    sheet: &'a Worksheet,
    /// The sheet's columns that are shown.
    numbers: Vec<u32>,
    /// One more than there are columns.
    edges: Vec<f32>,
}

/// The width that a cell needs so that its text is not broken, or only between words if it is meant to wrap.
fn needed(entry: &Entry) -> f32 {
    let pieces = entry.text.split(|letter: char| letter == '\n' || (entry.look.wraps && letter == ' '));
    let widest = pieces.map(|piece| width_of(piece, entry.look.style)).fold(0.0, f32::max);
    widest + 2.0 * Cell::PADDING + 1.0
}

impl<'a> Columns<'a> {
    fn of(sheet: &'a Worksheet) -> Self {
        let mut numbers = sheet.columns();
        let stated = &sheet.arrangement.widths;
        if !stated.is_empty() {
            let last = sheet.arrangement.merged.values().chain(numbers.last()).copied().max().unwrap_or(0);
            numbers.extend(numbers[0]..=last.min(FAITHFUL_COLUMNS));
            numbers.sort_unstable();
            numbers.dedup();
        }
        let width = |&number: &u32| {
            let covering = stated.get(stated.partition_point(|&(_, last, _)| last < number));
            covering.filter(|it| it.0 <= number).map_or(USUAL_WIDTH, |it| it.2.max(2.0))
        };
        let mut widths: Vec<f32> = numbers.iter().map(width).collect();
        let mut columns = Self { sheet, numbers, edges: Vec::new() };
        // Cells that have one column go first: the others may then fit already.
        for single in [true, false] {
            for row in sheet.rows() {
                for index in 0..row.len() {
                    let (own, reach) = columns.reach(row, index);
                    if (reach.len() == 1) == single {
                        let lack = needed(&row[index]).min(WIDEST) - widths[reach].iter().sum::<f32>();
                        widths[own.start] += lack.max(0.0);
                    }
                }
            }
        }
        columns.edges.push(0.0);
        for width in widths {
            columns.edges.push(columns.edges[columns.edges.len() - 1] + width);
        }
        columns
    }

    /// The columns of a cell, merged ones included.
    fn own(&self, row: &[Entry], index: usize) -> Range<usize> {
        let at = |column: u32| self.numbers.partition_point(|&number| number < column);
        let entry = &row[index];
        let last = self.sheet.arrangement.merged.get(&(entry.row, entry.column)).map_or(0, |&last| last);
        let next = row.get(index + 1).map_or(u32::MAX, |next| next.column);
        let first = at(entry.column);
        first..at(last.saturating_add(1).min(next)).max(first + 1)
    }

    /// A cell's own columns, and those that its text may spill into as it does in Excel.
    fn reach(&self, row: &[Entry], index: usize) -> (Range<usize>, Range<usize>) {
        let (entry, own) = (&row[index], self.own(row, index));
        let next = row.get(index + 1);
        // In a row of data, text that spills would seem to belong to the next column.
        let is_prose = row.len() <= 2 || (row.len() <= 4 && !self.sheet.arrangement.widths.is_empty());
        let reach = match entry.look.align {
            _ if entry.look.wraps || own.len() > 1 || !is_prose => own.clone(),
            Align::Start => own.start..next.map_or(self.numbers.len(), |_| self.own(row, index + 1).start),
            Align::End if entry.text.chars().any(char::is_alphabetic) => {
                let before = index.checked_sub(1).map(|before| self.reach(row, before).1.end);
                before.unwrap_or(0)..own.end
            }
            Align::End | Align::Centre => own.clone(),
        };
        (own, reach)
    }

    fn row(&self, row: &[Entry]) -> Row {
        let width = |span: &Range<usize>| self.edges[span.end] - self.edges[span.start];
        let empty = |span: Range<usize>| Cell { left: self.edges[span.start], width: width(&span), ..Cell::default() };
        let mut cells = Vec::with_capacity(self.numbers.len());
        let mut done = 0;
        for (index, entry) in row.iter().enumerate() {
            let (mut span, reach) = self.reach(row, index);
            let needs = if span == reach { 0.0 } else { needed(entry) };
            while width(&span) < needs && span != reach {
                if span.end < reach.end { span.end += 1 } else { span.start -= 1 }
            }
            cells.extend((done..span.start).map(|column| empty(column..column + 1)));
            done = span.end;
            let blocks = vec![Block::text(&entry.text, entry.look.style, entry.look.align)];
            cells.push(Cell { blocks, borders: entry.look.borders, ..empty(span) });
        }
        cells.extend((done..self.numbers.len()).map(|column| empty(column..column + 1)));
        Row { cells, least_height: ROW_HEIGHT }
    }
}
