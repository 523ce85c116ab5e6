//! The table of line items: where it is, what its columns are, and whether it adds up.

mod body;
mod figures;
mod header;
mod inline;
mod items;
mod roles;

pub use header::Hints;

use rust_decimal::Decimal;
use rustc_hash::FxHashSet;

use self::body::{Part, Stretch};
use self::figures::Figures;
use self::header::Header;
use self::items::Row;
use super::text::{At, Text};
use crate::model::{Column, LineItem, Place, Rect};
use crate::parse::{self, Concept, Span, Vocabulary};

const MOST_HEADERS: usize = 8;

#[derive(Clone)]
pub struct ItemTable {
    pub columns: Vec<Column>,
    pub items: Vec<LineItem>,
    /// See `Record::line_adjustments`.
    pub line_adjustments: Vec<(u32, Decimal)>,
    segments: FxHashSet<At>,
    last: At,
    sum: Option<Decimal>,
    confirmed: bool,
    score: f32,
}

impl ItemTable {
    pub fn holds(&self, at: At) -> bool {
        self.segments.contains(&at)
    }

    pub fn ends_before(&self, at: At) -> bool {
        self.last < at
    }

    /// Whether a segment stands between the header and the last row, as headings and section titles do.
    pub fn surrounds(&self, text: &Text, at: At) -> bool {
        let (first, rect) = (self.columns[0].place, text.segment(at).rect);
        let header = Rect::around(self.columns.iter().map(|column| column.place.rect)).unwrap_or_default();
        let has_header = self.columns.iter().any(|column| !column.heading.is_empty());
        let area = Rect { bottom: text.segment(self.last).rect.bottom, ..header };
        self.holds(at)
            || has_header
                && at.page == self.last.page
                && text.pages[at.page].page.number == first.page
                && area.holds_centre_of(rect)
    }

    /// What kind of column a figure beneath the table would be the sum of.
    pub fn column_over(&self, place: Place) -> Option<&'static str> {
        let column = self.columns.iter().find(|column| {
            column.place.page == place.page && column.place.rect.overlap_x(place.rect) > 0.5 * place.rect.width()
        })?;
        let is_tax = Vocabulary::get().meaning(&parse::key(&column.heading)).has(Concept::TaxAmountColumn);
        match column.role.as_deref() {
            Some("amount") => Some("amount"),
            Some("quantity") => Some("quantity"),
            _ => is_tax.then_some("tax"),
        }
    }

    /// This table and a later one as one, as "Labour" and "Parts" are.
    fn joined(mut self, later: &Self) -> Self {
        let shift = self.items.len() as u32;
        self.items.extend(later.items.iter().map(|item| LineItem { id: item.id + shift, ..item.clone() }));
        self.line_adjustments.extend(later.line_adjustments.iter().map(|&(id, amount)| (id + shift, amount)));
        self.segments.extend(&later.segments);
        Self {
            last: later.last,
            sum: self.sum.zip(later.sum).map(|(a, b)| a + b),
            score: self.score.max(later.score) + 0.5,
            ..self
        }
    }

    pub fn last_page(&self) -> usize {
        self.last.page
    }

    pub fn sum(&self) -> Option<Decimal> {
        self.sum
    }

    /// The sum of its lines is printed somewhere else in the document.
    pub fn is_confirmed(&self) -> bool {
        self.confirmed
    }

    fn of(text: &Text, columns: Vec<Column>, rows: &[&Row], figures: &Figures) -> Option<Self> {
        let segments: FxHashSet<At> = rows.iter().flat_map(|row| row.segments.iter().copied()).collect();
        let sum = rows.iter().filter_map(|row| row.worth).reduce(|sum, worth| sum + worth);
        let confirmed = sum.is_some_and(|sum| figures.confirm(sum, |at| !segments.contains(&at)));
        let share = |holds: fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count() as f32 / rows.len() as f32;
        let named = columns.iter().filter(|column| column.role.is_some() && !column.heading.is_empty()).count();
        let score = (if rows.len() > 1 { 4.0 } else { 2.8 }) * f32::from(confirmed)
            + 2.0 * share(|row| row.multiplies)
            + 3.0 * share(|row| row.cells.get("description").is_some_and(|(words, _)| is_description(words)))
            + 0.6 * named as f32
            - 0.3 * columns.iter().filter(|column| column.heading.is_empty()).count().min(named * 2) as f32
            + 0.3 * (rows.len() as f32).ln();
        let confidence = if confirmed { 0.99 } else { 0.8 };
        let item = |(id, row): (u32, &&Row)| row.item(text, id, confidence);
        Some(Self {
            columns,
            items: (1..).zip(rows).map(item).collect(),
            line_adjustments: (1..).zip(rows).filter_map(|(id, row)| Some((id, row.adjustment?))).collect(),
            last: *segments.iter().max()?,
            segments,
            sum,
            confirmed,
            score,
        })
    }
}

/// Words of its own, not a figure or the label of one.
fn is_description(text: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().filter(|letter| letter.is_alphabetic()).count() > 2 && parse::currency_sign(word).is_none()
    };
    let is_label = || {
        Vocabulary::get()
            .meaning(&parse::key(text).replace(|letter: char| letter.is_ascii_digit(), ""))
            .meets(body::TOTALS)
    };
    text.split(' ').any(is_word) && !text.ends_with(':') && !is_label()
}

/// The likeliest table, with or without a header; only from `area` if a person boxed one.
pub fn find(text: &Text, hints: &Hints, area: Option<Place>) -> Option<ItemTable> {
    let figures = Figures::of(text);
    if let Some(area) = area {
        return best_reading(text, &[body::boxed(text, hints, area)?], hints, &figures);
    }
    let mut tables: Vec<ItemTable> = Vec::new();
    let mut read: Vec<Header> = Vec::new();
    for header in header::all(text, hints) {
        let is_within = |(table, earlier): (&ItemTable, &Header)| {
            earlier.repeats(&header)
                && table.confirmed
                && (table.last.page, text.segment(table.last).line) > (header.page, header.lines.start)
        };
        if read.len() < MOST_HEADERS && !tables.iter().zip(&read).any(is_within) {
            let table = best_reading(text, &body::under(text, header.clone(), hints), hints, &figures)
                .filter(|table| table.score > 2.0);
            read.extend(table.as_ref().map(|_| header));
            tables.extend(table);
        }
    }
    let mut described = tables.iter().filter(|table| table.items[0].value("description").is_some_and(is_description));
    let mut joined = described.next().cloned();
    let mut together = Vec::new();
    for later in described {
        joined =
            joined.map(|table| if table.segments.is_disjoint(&later.segments) { table.joined(later) } else { table });
        let adds_up = |table: &ItemTable| {
            table.last == later.last && table.sum.is_some_and(|sum| figures.confirm(sum, |at| !table.holds(at)))
        };
        together.extend(joined.clone().filter(adds_up).map(|table| ItemTable {
            confirmed: true,
            score: table.score + 4.0 * f32::from(!later.confirmed),
            ..table
        }));
    }
    tables.extend(together);
    if !tables.iter().any(|table| table.confirmed && table.score > 6.9 || table.items.len() > 200) {
        let by_figures =
            body::by_figures(text, hints).filter_map(|stretches| best_reading(text, &stretches, hints, &figures));
        let is_likely = |table: &ItemTable| {
            table.score > 3.5
                && (table.confirmed || table.items.len() > 1)
                && table.items[0].value("description").is_some_and(is_description)
        };
        tables.extend(by_figures.filter(is_likely).map(|table| ItemTable { score: table.score - 1.0, ..table }));
    }
    // Of tables that add up, the one that accounts for the most is the whole.
    let worth = |table: &ItemTable| table.sum.filter(|_| table.confirmed && table.items.len() > 1).map(|sum| sum.abs());
    let most = tables.iter().filter_map(worth).max();
    let score = |table: &ItemTable| table.score + 1.5 * f32::from(most.is_some() && worth(table) == most);
    tables.into_iter().rev().max_by(|a, b| score(a).total_cmp(&score(b)))
}

/// Which rows count is settled by which ones add up to a printed amount: all stretches or the first few,
/// with or without rows such as "Shipping", with or without indented details.
fn best_reading(text: &Text, stretches: &[Stretch], hints: &Hints, figures: &Figures) -> Option<ItemTable> {
    let parts: Vec<(Vec<Column>, Vec<Row>)> =
        stretches.iter().map(|stretch| items::read(text, &Part::of(text, stretch), hints, figures)).collect();
    let (columns, first_rows) = parts.iter().find(|(_, rows)| !rows.is_empty())?;
    let is_priced = first_rows.iter().any(|row| row.worth.is_some());
    let closed = stretches.iter().enumerate().filter(|(_, stretch)| stretch.closed).map(|(index, _)| index + 1);
    let lengths: Vec<usize> =
        [parts.len()].into_iter().chain(closed.take(4).collect::<Vec<_>>().into_iter().rev()).collect();
    let filters: [fn(&Row) -> bool; 6] = [
        |row| !row.is_summary,
        |row| !row.is_summary || row.cells.contains_key("description"),
        |row| !row.is_summary && !row.is_detail,
        |row| row.multiplies,
        |row| !row.is_summary && !row.is_doubtful,
        |row| !row.follows_sum,
    ];
    let mut tried = FxHashSet::default();
    let mut readings =
        lengths.into_iter().flat_map(|length| filters.map(|keep| (length, keep))).filter_map(|(length, keep)| {
            let rows: Vec<&Row> = parts[..length]
                .iter()
                .flat_map(|(_, rows)| rows)
                .filter(|row| keep(row) && (row.worth.is_some() || !is_priced))
                .collect();
            let key = (rows.len(), rows.iter().filter_map(|row| row.worth).sum::<Decimal>());
            tried.insert(key).then(|| ItemTable::of(text, columns.clone(), &rows, figures))?
        });
    let first = readings.next()?;
    Some(if first.confirmed {
        first
    } else {
        readings.find(|table| table.confirmed && table.items.len() * 3 >= first.items.len()).unwrap_or(first)
    })
}

/// The role of each heading above the given line items, for a table that a person keyed or corrected.
pub fn roles_shown_by(text: &Text, items: &[LineItem]) -> Vec<(String, Option<String>)> {
    let first = items.iter().find_map(|item| item.amount("amount").or(item.amount("unit_price")));
    let holds_first = |at: &At| {
        text.meaning(*at)
            .spans
            .iter()
            .filter_map(Span::number)
            .any(|number| Some(number.value(text.conventions).abs()) == first.map(|first| first.abs()))
    };
    let headers = text.front_and_back().filter(holds_first).take(3).filter_map(|at| Header::nearest_above(text, at));
    let hints = Hints::default();
    let readings = headers.filter_map(|header| {
        Some(roles::shown_by(text, &Part::of(text, body::under(text, header, &hints).first()?), items))
    });
    readings.max_by_key(|roles| roles.iter().filter(|(_, role)| role.is_some()).count()).unwrap_or_default()
}
