//! Which lines belong to an item table: from its header to the totals, across sections and pages.

use rust_decimal::Decimal;

use super::header::{Header, Hints, MONEY, is_wording};
use crate::extract::labels::{Fit, Label};
use crate::extract::text::{At, Mention, Text};
use crate::layout::{self, Piece, Segment, TableColumn, TableLine};
use crate::model::{Place, Rect, Sums};
use crate::parse::Concept::*;
use crate::parse::{Concepts, NumberReading};

pub const TOTALS: Concepts =
    Concepts::of(&[Total, Sum, Subtotal, TaxBase, Tax, TaxTotal, TaxIncluded, AmountDue, ItemCount, Tendered, Change]);
const BETWEEN_TOTALS: Concepts =
    Concepts::of(&[Shipping, Discount, Rounding, Withholding, PreviousBalance, Tip, Paid, EarlyDiscount]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Words,
    Figures,
    /// Quantity times price gives an amount.
    Product,
    /// Labelled like an amount of the summary, though it may be an item.
    Summary,
    Total,
    CarriedForward,
    PageNumber,
}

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

/// A stretch split into columns.
pub struct Part<'a> {
    pub stretch: &'a Stretch,
    pub columns: Vec<TableColumn>,
    pub lines: Vec<TableLine>,
}

impl Stretch {
    /// "2 x 3.50" beneath an item has figures, but stops short of the amounts.
    fn with_short_lines_as_words(mut self, text: &Text) -> Self {
        let rect = |line: usize| text.pages[self.page].layout.lines[line].rect;
        let rows = Rect::around(self.lines.iter().filter(|&&(_, kind)| is_row(kind)).map(|&(line, _)| rect(line)))
            .unwrap_or_default();
        for (_, kind) in self
            .lines
            .iter_mut()
            .filter(|(line, kind)| *kind == Kind::Figures && rect(*line).right < rows.right - 0.4 * rows.width())
        {
            *kind = Kind::Words;
        }
        self
    }
}

impl<'a> Part<'a> {
    pub fn of(text: &Text, stretch: &'a Stretch) -> Self {
        if stretch.ragged {
            return Self::ragged(text, stretch);
        }
        let lines: Vec<usize> = stretch.lines.iter().map(|&(line, _)| line).collect();
        let shapes_columns = |index: usize| is_row(stretch.lines[index].1);
        let (columns, lines) = layout::split_into_columns(
            &text.pages[stretch.page].layout,
            &stretch.header.headings,
            &lines,
            shapes_columns,
        );
        Self { stretch, columns, lines }
    }

    /// Two columns: each line's last number, and all before it.
    fn ragged(text: &Text, stretch: &'a Stretch) -> Self {
        let layout = &text.pages[stretch.page].layout;
        let piece = |mention: Mention, numeric: bool| Piece {
            segment: mention.at.segment,
            rect: text.rect(&mention),
            bytes: mention.bytes,
            numeric,
        };
        let line = |&(line, kind): &(usize, Kind)| {
            let last = numbers(text, stretch.page, line)
                .pop()
                .map(|(mention, _)| mention)
                .filter(|mention| kind != Kind::Words || text.printed(mention).contains(['.', ',']));
            let before =
                layout.lines[line].segments.clone().map(|segment| At { page: stretch.page, segment }).filter_map(
                    |at| match &last {
                        Some(last) if at == last.at => Some(Mention { at, bytes: 0..last.bytes.start }),
                        Some(last) if at > last.at => None,
                        _ => Some(text.whole(at)),
                    },
                );
            let words = before
                .map(|mention| text.trimmed(mention))
                .filter(|mention| !mention.bytes.is_empty())
                .map(|mention| piece(mention, false));
            let cells = vec![words.collect(), last.iter().map(|last| piece(last.clone(), true)).collect()];
            TableLine { line, rect: layout.lines[line].rect, cells }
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

fn numbers<'a>(text: &Text<'a>, page: usize, line: usize) -> Vec<(Mention, &'a NumberReading)> {
    let text = *text;
    let segments = text.pages[page].layout.lines[line].segments.clone().map(|segment| At { page, segment });
    let numbers = |at: At| {
        text.meaning(at)
            .spans
            .iter()
            .filter_map(move |span| Some((Mention { at, bytes: span.bytes.clone() }, span.number()?)))
    };
    segments.flat_map(numbers).filter(|(_, number)| !number.percent).collect()
}

fn has_product(values: &[Decimal]) -> bool {
    let values = &values[values.len().saturating_sub(7)..];
    let product_of_two = |amount: usize| {
        (0..amount).any(|a| {
            (0..a).any(|b| {
                Sums::is_product(values[b], values[a], values[amount])
                    || Sums::is_product(values[a], values[b], values[amount]) && values[b].scale() > 1
            })
        })
    };
    (2..values.len()).any(|amount| !values[amount].is_zero() && product_of_two(amount))
}

/// `figures_from` is where the money columns begin; `text_left` where earlier rows' lines began.
fn kind_of(text: &Text, page: usize, line: usize, figures_from: f32, text_left: Option<f32>) -> Kind {
    let segments = text.pages[page].layout.lines[line].segments.clone().map(|segment| At { page, segment });
    let whole_label = |concepts: Concepts| {
        segments.clone().any(|at| {
            text.meaning(at).concepts.meets(concepts)
                && Label::of(text, text.whole(at)).is_some_and(|label| label.fit == Fit::Whole && label.is(concepts))
        })
    };
    let numbers = numbers(text, page, line);
    let values: Vec<Decimal> = numbers.iter().map(|(_, number)| number.value(text.conventions)).collect();
    if has_product(&values) && !whole_label(Concepts::of(&[Total, Sum, Subtotal, Page])) {
        return Kind::Product;
    }
    if segments.clone().any(|at| {
        text.meaning(at).concepts.has(CarriedForward)
            && text.segment(at).words.len() <= if values.is_empty() { 2 } else { 7 }
    }) {
        return Kind::CarriedForward;
    }
    if whole_label(Page.into()) && values.iter().all(|value| value.scale() == 0) {
        return Kind::PageNumber;
    }
    let Some((last, _)) = numbers.iter().rfind(|(mention, number)| {
        let is_money = number.currency.is_some() || number.value(text.conventions).scale() > 0;
        text.rect(mention).right > figures_from
            && (figures_from > 0.0 || is_money || text.segment(mention.at).words.len() == 1)
    }) else {
        let ends = whole_label(Concepts::of(&[Total, Sum, Subtotal, AmountDue, TaxBase, TaxTotal, PaymentTerms, Bank]));
        return if ends && text_left.is_some() { Kind::Total } else { Kind::Words };
    };
    let Some(label) = Label::left_of(text, last).filter(|label| label.is(TOTALS | BETWEEN_TOTALS)) else {
        return Kind::Figures;
    };
    let opening = At { page, segment: text.pages[page].layout.lines[line].segments.start };
    let numbered = opening != label.mention.at
        && text
            .meaning(opening)
            .spans
            .first()
            .is_some_and(|span| span.bytes.len() + 1 >= text.segment(opening).text.len());
    let flush =
        text_left.is_some_and(|left| (text.segment(opening).rect.left - left).abs() < text.segment(opening).size);
    match label.fit {
        _ if numbered && (flush || text_left.is_none()) => Kind::Figures,
        Fit::Whole if label.is(TOTALS) => Kind::Total,
        Fit::Whole => Kind::Summary,
        _ if !flush && text_left.is_some() => {
            if label.is(TOTALS) {
                Kind::Total
            } else {
                Kind::Summary
            }
        }
        _ if label.is(TOTALS) && text_left.is_some() => Kind::Summary,
        _ => Kind::Figures,
    }
}

fn is_row(kind: Kind) -> bool {
    matches!(kind, Kind::Figures | Kind::Product)
}

/// The stretch from a line on, and the line that ended it.
fn stretch(text: &Text, hints: &Hints, header: &Header, page: usize, from: usize) -> (Stretch, usize) {
    let layout = &text.pages[page].layout;
    let headed = |concepts: Concepts| {
        header
            .headings
            .iter()
            .zip(&header.concepts)
            .find(|(_, known)| known.meets(concepts))
            .map(|(heading, _)| heading.rect.left)
    };
    let figures_from = headed(MONEY).or(headed(QuantityColumn.into())).unwrap_or(0.0);
    let mut stretch = Stretch { header: header.clone(), page, lines: Vec::new(), closed: false, ragged: false };
    let mut text_left = None;
    for line in from..layout.lines.len() {
        let kind = kind_of(text, page, line, figures_from, text_left);
        let rect = layout.lines[line].rect;
        let far = text_left.is_some()
            && kind != Kind::Product
            && rect.top - layout.lines[line - 1].rect.bottom > 5.0 * rect.height();
        let adrift = text_left.is_none() && !is_row(kind) && line > from + 6;
        let another_header = kind == Kind::Words
            && Header::at(text, hints, page, line).is_some_and(|other| {
                other.lines.end > from
                    && (other.known() > 2
                        || other.repeats(header)
                        || text_left.is_none() && other.known() > header.known().max(1))
            });
        stretch.closed = kind == Kind::Total;
        if stretch.closed
            || far
            || adrift
            || another_header
            || text_left.is_some() && matches!(kind, Kind::CarriedForward | Kind::PageNumber)
        {
            return (stretch, line);
        }
        if matches!(kind, Kind::CarriedForward | Kind::PageNumber) {
            stretch.lines.clear();
        } else {
            stretch.lines.push((line, kind));
        }
        text_left = text_left.or(is_row(kind).then_some(rect.left));
    }
    (stretch, layout.lines.len())
}

pub fn under(text: &Text, header: Header, hints: &Hints) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut next = Some((header.page, header.lines.end, header));
    while let Some((page, from, header)) = next.take() {
        let (stretch, end) = stretch(text, hints, &header, page, from);
        let lines_of = |page: usize| text.pages.get(page).map_or(0, |page| page.layout.lines.len());
        let repeated = |page: usize, from: usize| {
            (from..lines_of(page)).find_map(|line| {
                Header::at(text, hints, page, line).filter(|other| other.repeats(&header) && other.lines.end > from)
            })
        };
        let after = |header: Header| (header.page, header.lines.end, header);
        let kind = |page: usize, line: usize| kind_of(text, page, line, 0.0, None);
        let multiplies = |page: usize, line: usize| kind(page, line) == Kind::Product;
        let has_products = stretch.lines.iter().any(|&(_, kind)| kind == Kind::Product);
        // A section's subtotal does not end the table; nor does the foot of a page.
        let following = end + 1..lines_of(page).min(end + 5);
        let first_row = stretch
            .lines
            .iter()
            .find(|&&(_, kind)| is_row(kind))
            .map(|&(line, _)| text.pages[page].layout.lines[line].rect);
        let is_like_first = |line: usize| {
            let rect = text.pages[page].layout.lines[line].rect;
            first_row
                .is_some_and(|first| (first.left - rect.left).abs() < 2.0 && (first.right - rect.right).abs() < 2.0)
        };
        let opens_section = |line: usize| {
            line > end + 1
                && kind(page, line - 1) == Kind::Words
                && kind(page, line) == Kind::Figures
                && is_like_first(line)
        };
        let section = following
            .into_iter()
            .find(|&line| if has_products { multiplies(page, line) } else { stretch.closed && opens_section(line) });
        let next_page = || {
            let repeated = repeated(page + 1, 0);
            let before_header = repeated.as_ref().map_or(lines_of(page + 1), |header| header.lines.start).min(25);
            let ends_page = || !stretch.closed && !(end..lines_of(page)).any(|line| kind(page, line) == Kind::Total);
            let start = match has_products {
                true => (0..before_header).find(|&line| multiplies(page + 1, line)),
                false => (repeated.is_none() && before_header > 0 && ends_page()).then_some(0),
            };
            start.map(|line| (page + 1, line, header.clone())).or(repeated.map(after))
        };
        let repeated_here = repeated(page, end);
        let section = section.filter(|&line| repeated_here.as_ref().is_none_or(|header| line < header.lines.start));
        next = section.map(|line| (page, line, header.clone())).or(repeated_here.map(after)).or_else(next_page);
        stretches.push(stretch.with_short_lines_as_words(text));
    }
    stretches
}

/// Tables that show by their figures alone: lines that each end in an amount, as on a till receipt.
/// Whatever headings stand right above them are their header.
pub fn by_figures<'a>(text: &'a Text, hints: &'a Hints) -> impl Iterator<Item = Vec<Stretch>> + 'a {
    let is_item = move |page: usize, line: usize| {
        let priced = numbers(text, page, line).last().is_some_and(|(mention, number)| {
            let ends_line = text.walk(mention.at, |segment| segment.right).all(|at| text.segment(at).text.len() <= 4);
            let is_money = number.currency.is_some() || number.value(text.conventions).scale() == 2;
            ends_line && is_money && mention.bytes.end + 4 >= text.segment(mention.at).text.len()
        });
        matches!((kind_of(text, page, line, 0.0, None), priced), (Kind::Product, _) | (Kind::Figures, true))
    };
    let mut read_to = (0, 0);
    let lines = text
        .pages
        .iter()
        .take(2)
        .enumerate()
        .flat_map(|(page, text)| (0..text.layout.lines.len()).map(move |line| (page, line)));
    let table_at = move |(page, first): (usize, usize)| {
        if (page, first) < read_to || !is_item(page, first) {
            return None;
        }
        let layout = &text.pages[page].layout;
        let words = |line: usize| layout.segments_of(line).iter().flat_map(|segment| segment.text.split(' '));
        let is_named = words(first).any(|word| word.chars().filter(|letter| letter.is_alphabetic()).count() > 3);
        // The figures may stand halfway down a block of text, which then starts on the line before.
        let is_amid_block = |segment: &Segment| {
            let on_line = |other: Option<usize>, line: usize| {
                other.is_some_and(|other| {
                    layout.segments[other].line == line && layout.segments[other].block == segment.block
                })
            };
            first > 0
                && on_line(segment.above, first - 1)
                && on_line(segment.below, first + 1)
                && !is_item(page, first + 1)
                && layout.blocks[segment.block][0] == segment.above.unwrap_or_default()
        };
        let start = first.saturating_sub(usize::from(!is_named || layout.segments_of(first).iter().any(is_amid_block)));
        let is_header = |&line: &usize| {
            is_wording(text, page, line)
                && layout.segments_of(line).len() > 1
                && layout.lines[line + 1].rect.top - layout.lines[line].rect.bottom
                    < 2.5 * layout.lines[line].rect.height()
        };
        let header =
            (first.saturating_sub(2)..first).rfind(is_header).map(|line| Header::from_line(text, hints, page, line));
        let stretches = under(
            text,
            header.filter(|header| header.known() > 0).unwrap_or(Header {
                page,
                lines: start..start,
                ..Header::default()
            }),
            hints,
        );
        read_to = (page, stretches[0].lines.last().map_or(first, |&(line, _)| line.max(first)) + 1);
        Some(stretches)
    };
    let also_ragged = |stretches: Vec<Stretch>| {
        let ragged =
            stretches[0].header.headings.is_empty().then(|| vec![Stretch { ragged: true, ..stretches[0].clone() }]);
        [stretches].into_iter().chain(ragged)
    };
    lines.filter_map(table_at).take(4).flat_map(also_ragged)
}

/// The lines in a box that a person drew; the first is the header if it has no figures.
pub fn boxed(text: &Text, hints: &Hints, area: Place) -> Option<Stretch> {
    let page = text.pages.iter().position(|text| text.page.number == area.page)?;
    let layout = &text.pages[page].layout;
    let inside: Vec<usize> = (0..layout.lines.len())
        .filter(|&line| layout.segments_of(line).iter().any(|segment| area.rect.holds_centre_of(segment.rect)))
        .collect();
    let first = *inside.first()?;
    let header = if numbers(text, page, first).is_empty() && layout.segments_of(first).len() > 1 {
        Header::from_line(text, hints, page, first)
    } else {
        first.checked_sub(1).and_then(|line| Header::at(text, hints, page, line)).unwrap_or_default()
    };
    let lines = inside
        .into_iter()
        .filter(|&line| line >= header.lines.end)
        .map(|line| (line, kind_of(text, page, line, area.rect.left, None)));
    let lines = lines.filter(|(_, kind)| !matches!(kind, Kind::Total | Kind::CarriedForward)).collect();
    Some(Stretch { header, page, lines, closed: true, ragged: false })
}
