//! The fitted table finder: where a class's table is, what its columns and rows are, and how sure each cell is.
//!
//! | Step | Where |
//! |---|---|
//! | Lines and stated rows become strips of chunks | `strips`, `header`, `survey` |
//! | A rough pass tags the strips | `tags`, `line_features` |
//! | Its rows give columns, and the columns roles | `columns`, `frames`, `roles` |
//! | A fine pass tags the strips again, knowing those | `row_features` |
//! | The few best readings are scored with the totals | `cells`, `readings` |
//! | Each cell gets a calibrated confidence | `trust` |

mod arithmetic;
mod cells;
mod columns;
mod days;
mod doubts;
mod figures;
mod frames;
mod header;
mod inline;
pub mod keyed;
mod line_features;
mod pairing;
pub mod printed;
mod readings;
mod roles;
mod row_features;
pub mod signs;
mod stacked;
mod strips;
mod survey;
pub mod tags;
pub mod taught;
pub mod taxes;
mod trust;
mod users;
mod wanted;

pub use arithmetic::{Product, is_rate};
pub use days::opens_with_day;
pub use doubts::doubt;
pub use trust::TOO_LONG;
pub use wanted::Hints;

use rust_decimal::Decimal;
use rustc_hash::FxHashSet;

use self::figures::Echo;
use self::readings::{Finder, Reading};
use self::survey::Survey;
use self::tags::{Tag, Tags};
use self::wanted::{Purpose, Shape, Wanted};
use super::judge::Judge;
use super::text::{At, Text};
use crate::model::{Class, Column, Finding, FindingCode, Place, Rect, Row, Table, TableSpec};
use crate::parse::Concept;

/// What to find, and what is known of it.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub class: &'a Class,
    pub table: &'a TableSpec,
    pub hints: Hints<'a>,
    /// A person boxed it.
    pub area: Option<Place>,
    /// The class's other tables, whose rows it cannot have.
    pub others: &'a [FoundTable],
}

pub struct FoundTable {
    pub name: String,
    pub table: Table,
    pub findings: Vec<Finding>,
    /// A statement's rows, whose signs are still to be settled; and the order of day and month that they show.
    pub movements: Vec<signs::Movement>,
    pub day_first: Option<bool>,
    segments: FxHashSet<At>,
    /// Its headers, and the labelled lines that its rows took values from.
    other_segments: FxHashSet<At>,
    last: At,
    /// From its first header to its last row, if those share a page.
    area: Option<Rect>,
    /// The columns that may have a sum beneath them, by kind.
    summed: Vec<(&'static str, Rect)>,
    sum: Option<Decimal>,
    echo: Echo,
}

pub fn find(judge: &Judge, text: &Text, search: Search) -> Option<FoundTable> {
    let wanted = Wanted::of(search.class, search.table, search.hints);
    // A file that states its cells leaves no doubt where one ends.
    let wanted = if text.pages.iter().all(|it| it.page.grids.is_empty()) { wanted.with_surplus() } else { wanted };
    let survey = (!wanted.columns.is_empty()).then(|| Survey::of(text, &wanted))?;
    let rules = users::Rules::of(&survey, search.class);
    let readings = Finder::new(judge, &survey, &allowed(&survey, &rules, search)).readings(search.area.is_some());
    let best = readings.first()?;
    let (mut rows, mut findings) = trust::rows(judge, &survey, &readings, search.class);
    let joined = rules.account_for(&survey, best, &mut rows, &mut findings);
    if survey.calendar.is_ambiguous {
        let message = "Nothing tells whether the rows' dates put the day or the month first";
        findings.push(Finding::new(FindingCode::AmbiguousDate, &[wanted.name], message));
    }
    let mut found = FoundTable::of(&survey, best, rows, findings);
    found.other_segments.extend(joined.into_iter().flat_map(|strip| survey.strips[strip].segments()));
    super::own::cells::derive(search.table, &mut found.table.rows, text.conventions);
    Some(found)
}

/// The tags that each strip may have.
fn allowed(survey: &Survey, rules: &users::Rules, search: Search) -> Vec<Tags> {
    let is_ledger = survey.wanted.shape == Shape::Ledger && search.area.is_none();
    let plain_rows = if is_ledger { signs::plain_rows(survey) } else { Vec::new() };
    let of_strip = |(index, strip): (usize, &strips::Strip)| {
        let is_boxed =
            |area: Place| area.page == survey.text.pages[strip.page].page.number && area.rect.intersects(strip.rect);
        let is_taken = strip.segments().any(|at| search.others.iter().any(|other| other.uses(at)));
        let is_balance = is_ledger && signs::is_balance(survey, index);
        let is_subtotal = search.area.is_none() && (survey.is_subtotal(index) || survey.is_under_its_label(index));
        let is_no_row = is_taken || is_balance || is_subtotal || survey.repeats_a_header(index);
        if is_no_row || !search.area.is_none_or(is_boxed) {
            Tags::OUTSIDE_ROWS
        } else if plain_rows.binary_search(&index).is_ok() {
            Tags::of(&[Tag::Anchor])
        } else {
            rules.allowed(index)
        }
    };
    survey.strips.iter().enumerate().map(of_strip).collect()
}

impl FoundTable {
    fn of(survey: &Survey, reading: &Reading, rows: Vec<Row>, findings: Vec<Finding>) -> Self {
        let (wanted, frame) = (survey.wanted, &reading.frames.all[0]);
        let (first, last) = (&reading.rows[0].span, &reading.rows[reading.rows.len() - 1].span);
        let (first_strip, last_strip) = (&survey.strips[first.anchor], &survey.strips[last.strips.end - 1]);
        let header = frame.columns.header.as_ref();
        let header_page = header.map_or(first_strip.page, |header| survey.strips[header.strips.start].page);
        let column = |(index, printed): (usize, &columns::PrintedColumn)| {
            let role = frame.roles.iter().position(|role| role.column == Some(index)).map(|at| &wanted.columns[at]);
            let role = role.filter(|it| !it.is_surplus).and_then(|it| match it.purpose {
                Purpose::Debit | Purpose::Credit if wanted.shape == Shape::Ledger => wanted.name_of(Purpose::Amount),
                _ => Some(&it.spec.name),
            });
            let rect = printed.heading.as_ref().map_or(printed.rect, |heading| Rect {
                left: printed.rect.left.min(heading.rect.left),
                right: printed.rect.right.max(heading.rect.right),
                ..heading.rect
            });
            Column {
                heading: printed.heading.as_ref().map(|heading| heading.text.clone()).unwrap_or_default(),
                role: role.map(str::to_owned),
                place: Place { page: survey.text.pages[header_page].page.number, rect },
            }
        };
        let columns: Vec<Column> = frame.columns.all.iter().enumerate().map(column).collect();
        let used = columns.iter().filter(|column| !column.heading.is_empty() || column.role.is_some());
        let area = Rect::around(used.map(|column| column.place.rect))
            .filter(|_| header.is_some() && header_page == last_strip.page);
        let last_frame = reading.frames.at(last.anchor);
        let of_role =
            |(kind, purpose)| Some((kind, last_frame.columns.all[last_frame.column_for(survey, purpose)?].rect));
        let is_tax = |column: &&columns::PrintedColumn| {
            column.heading.as_ref().is_some_and(|it| it.concepts.has(Concept::TaxAmountColumn))
        };
        let taxes = last_frame.columns.all.iter().filter(is_tax).map(|column| ("tax", column.rect));
        let headers = survey.headers.iter().filter(|it| {
            it.is_clear && (header.map_or(first.anchor, |it| it.strips.start)..last.anchor).contains(&it.strips.start)
        });
        let header_strips = headers.chain(header).flat_map(|header| header.strips.clone());
        let adjustment = |(read, row): (&cells::ReadRow, &Row)| Some((row.id, read.adjustment?));
        Self {
            name: wanted.name.to_owned(),
            movements: if wanted.shape == Shape::Ledger { signs::movements(survey, reading) } else { Vec::new() },
            day_first: survey.calendar.day_first,
            table: Table {
                columns,
                adjustments: reading.rows.iter().zip(&rows).filter_map(adjustment).collect(),
                rows,
            },
            findings,
            segments: reading.segments.clone(),
            other_segments: header_strips.flat_map(|strip| survey.strips[strip].segments()).collect(),
            last: last_strip.segments().max().unwrap_or(last_strip.atoms[0].mention.at),
            area: area.map(|area| Rect { bottom: last_strip.rect.bottom, ..area }),
            summed: [("amount", Purpose::Amount), ("quantity", Purpose::Quantity)]
                .into_iter()
                .filter_map(of_role)
                .chain(taxes)
                .collect(),
            sum: reading.sum,
            echo: reading.echo,
        }
    }

    /// Whether a segment is part of a row.
    pub fn holds(&self, at: At) -> bool {
        self.segments.contains(&at)
    }

    /// Whether a segment is part of a row or a header, and so no label of a field.
    pub fn uses(&self, at: At) -> bool {
        self.holds(at) || self.other_segments.contains(&at)
    }

    pub fn ends_before(&self, at: At) -> bool {
        self.last < at
    }

    /// Whether a segment stands between the header and the last row, as headings and section titles do.
    pub fn surrounds(&self, text: &Text, at: At) -> bool {
        let is_within = self.area.map(|area| at.page == self.last.page && area.holds_centre_of(text.segment(at).rect));
        // A side panel shares its lines with the rows.
        is_within.filter(|_| at.page == self.last.page).unwrap_or_else(|| self.uses(at))
    }

    /// What kind of column a figure beneath the table would be the sum of.
    pub fn column_over(&self, at: At, rect: Rect) -> Option<&'static str> {
        let mut columns = self.summed.iter().filter(|_| at.page == self.last.page);
        columns
            .find(|(_, column)| column.overlap_x(rect) * 2.0 > rect.width().min(column.width()))
            .map(|(kind, _)| *kind)
    }

    pub fn last_page(&self) -> usize {
        self.last.page
    }

    pub fn sum(&self) -> Option<Decimal> {
        self.sum
    }

    /// It has several rows, and their sum is printed somewhere else in the document or they move a balance.
    pub fn is_confirmed(&self) -> bool {
        self.table.rows.len() > 1 && (self.echo != Echo::Nowhere || !self.movements.is_empty())
    }
}
