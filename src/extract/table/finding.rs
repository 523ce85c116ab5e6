//! Chooses among the tables that a document seems to have, and among the rows that may count.

use rust_decimal::Decimal;
use rustc_hash::FxHashSet;

use super::figures::Figures;
use super::header::{self, Header, Hints};
use super::items::{self, Row};
use super::part::Part;
use super::stretch::{self, Stretch};
use super::{ItemTable, unheaded};
use crate::extract::text::Text;
use crate::model::{Column, Place};

const MOST_HEADERS: usize = 8;

/// The likeliest table, with or without a header; only from `area` if a person boxed one.
pub fn find(text: &Text, hints: &Hints, area: Option<Place>) -> Option<ItemTable> {
    let figures = Figures::of(text);
    if let Some(area) = area {
        return best_reading(text, &[stretch::boxed(text, hints, area)?], hints, &figures);
    }
    let mut tables = under_headers(text, hints, &figures);
    tables.extend(joined(&tables, &figures));
    let is_beyond_doubt = |table: &ItemTable| table.confirmed && table.score > 6.9 || table.items.len() > 200;
    if !tables.iter().any(is_beyond_doubt) {
        let others = unheaded::all(text, hints)
            .into_iter()
            .filter_map(|stretches| best_reading(text, &stretches, hints, &figures));
        let likely = others
            .filter(|table| table.score > 3.5 && (table.confirmed || table.items.len() > 1) && table.is_described());
        tables.extend(likely.map(|table| ItemTable { score: table.score - 1.0, ..table }));
    }
    // Of tables that add up, the one that accounts for the most is the whole.
    let worth = |table: &ItemTable| table.sum.filter(|_| table.confirmed && table.items.len() > 1).map(|sum| sum.abs());
    let most = tables.iter().filter_map(worth).max();
    let score = |table: &ItemTable| table.score + 1.5 * f32::from(most.is_some() && worth(table) == most);
    tables.into_iter().rev().max_by(|a, b| score(a).total_cmp(&score(b)))
}

fn under_headers(text: &Text, hints: &Hints, figures: &Figures) -> Vec<ItemTable> {
    let mut read: Vec<(Header, ItemTable)> = Vec::new();
    for header in header::all(text, hints) {
        let is_within = |(earlier, table): &(Header, ItemTable)| {
            let last_row = (table.last.page, text.segment(table.last).line);
            earlier.repeats(&header) && table.confirmed && last_row > (header.page, header.lines.start)
        };
        if read.len() < MOST_HEADERS && !read.iter().any(is_within) {
            let table = best_reading(text, &stretch::under(text, header.clone(), hints), hints, figures);
            read.extend(table.filter(|table| table.score > 2.0).map(|table| (header, table)));
        }
    }
    read.into_iter().map(|(_, table)| table).collect()
}

/// The first tables taken together, wherever that adds up.
fn joined(tables: &[ItemTable], figures: &Figures) -> Vec<ItemTable> {
    let mut described = tables.iter().filter(|table| table.is_described());
    let Some(mut whole) = described.next().cloned() else { return Vec::new() };
    let mut adding_up = Vec::new();
    for later in described {
        if whole.segments.is_disjoint(&later.segments) {
            whole = whole.followed_by(later);
        }
        if whole.last == later.last && whole.sum.is_some_and(|sum| figures.confirm(sum, |at| !whole.holds(at))) {
            adding_up.push(ItemTable {
                confirmed: true,
                score: whole.score + 4.0 * f32::from(!later.confirmed),
                ..whole.clone()
            });
        }
    }
    adding_up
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
