//! A stretch of an item table, split into columns.

use rust_decimal::Decimal;

use super::kind::Kind;
use super::stretch::Stretch;
use crate::extract::text::{At, Mention, Text};
use crate::layout::{self, Piece, TableColumn, TableLine};
use crate::model::Rect;
use crate::parse::{Concepts, NumberReading};

pub struct Part<'a> {
    pub stretch: &'a Stretch,
    pub columns: Vec<TableColumn>,
    pub lines: Vec<TableLine>,
}

impl<'a> Part<'a> {
    pub fn of(text: &Text, stretch: &'a Stretch) -> Self {
        if stretch.ragged {
            return Self::ragged(text, stretch);
        }
        let (layout, headings) = (&text.pages[stretch.page].layout, &stretch.header.headings);
        let lines: Vec<usize> = stretch.lines.iter().map(|&(line, _)| line).collect();
        // Totals under a label that no vocabulary holds look like rows, but keep to no columns.
        let count = |kind: Kind| stretch.lines.iter().filter(|line| line.1 == kind).count();
        let last_product = stretch.lines.iter().rposition(|line| line.1 == Kind::Product);
        let last = last_product.filter(|_| count(Kind::Product) > count(Kind::Figures)).unwrap_or(lines.len());
        let (columns, lines) = layout::split_into_columns(layout, headings, &lines, |index| {
            index <= last && stretch.lines[index].1.is_row()
        });
        Self { stretch, columns, lines }
    }

    /// Two columns: each line's last number, and all before it.
    fn ragged(text: &Text, stretch: &'a Stretch) -> Self {
        let piece = |mention: Mention, numeric: bool| Piece {
            segment: mention.at.segment,
            rect: text.rect(&mention),
            bytes: mention.bytes,
            numeric,
        };
        let line = |&(line, kind): &(usize, Kind)| {
            let last = text.numbers_on(stretch.page, line).pop().map(|number| number.mention);
            let last = last.filter(|last| kind != Kind::Words || text.printed(last).contains(['.', ',']));
            let before = text.line(stretch.page, line).filter_map(|at| match &last {
                Some(last) if at == last.at => Some(Mention { at, bytes: 0..last.bytes.start }),
                Some(last) if at > last.at => None,
                _ => Some(text.whole(at)),
            });
            let words = before.map(|words| text.trimmed(words)).filter(|words| !words.bytes.is_empty());
            let cells = vec![
                words.map(|words| piece(words, false)).collect(),
                Vec::from_iter(last.clone().map(|last| piece(last, true))),
            ];
            TableLine { line, rect: text.line_rect(stretch.page, line), cells }
        };
        let lines: Vec<TableLine> = stretch.lines.iter().map(line).collect();
        let column = |index: usize| {
            let rect = Rect::around(lines.iter().flat_map(|line| &line.cells[index]).map(|piece| piece.rect));
            TableColumn { heading: None, rect: rect.unwrap_or_default(), holds_words: index == 0 }
        };
        Self { stretch, columns: vec![column(0), column(1)], lines }
    }

    pub fn kind(&self, line: &TableLine) -> Kind {
        self.stretch.lines[self.stretch.lines.partition_point(|&(other, _)| other < line.line)].1
    }

    pub fn concepts(&self, column: usize) -> Concepts {
        self.columns[column].heading.map_or(Concepts::NONE, |heading| self.stretch.header.concepts[heading])
    }

    pub fn heading(&self, column: usize) -> &str {
        self.columns[column].heading.map_or("", |heading| &self.stretch.header.headings[heading].text)
    }

    pub fn words(&self, text: &Text, line: &TableLine, column: usize) -> Option<String> {
        text.pages[self.stretch.page].layout.snippet_of(line.cells[column].iter()).map(|cell| cell.text)
    }

    /// The number that a cell is, as opposed to one within its words.
    pub fn number<'t>(&self, text: &Text<'t>, line: &TableLine, column: usize) -> Option<(Mention, &'t NumberReading)> {
        line.cells[column].iter().filter(|piece| piece.numeric).find_map(|piece| {
            let at = At { page: self.stretch.page, segment: piece.segment };
            let span = text.meaning(at).spans_in(&piece.bytes).next()?;
            Some((Mention { at, bytes: span.bytes.clone() }, span.number()?))
        })
    }

    pub fn value(&self, text: &Text, line: &TableLine, column: usize) -> Option<Decimal> {
        self.number(text, line, column).map(|(_, number)| number.value(text.conventions))
    }
}
