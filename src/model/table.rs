//! One of a record's tables, such as its line items or its tax by rate.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Field, Place, RowCells};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Table {
    /// The columns of the printed table that the rows came from.
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// By row id: what a printed discount or tax adds to that row's quantity times price.
    pub adjustments: BTreeMap<u32, Decimal>,
}

impl Table {
    pub const LINE_ITEMS: &str = "line_items";
    /// A row for each rate or kind of tax: `rate` in percent, `base` and `amount`.
    pub const TAXES: &str = "taxes";
    /// The parts of a payable that are coded apart: all of a `tax_rate`, or a `net` or `gross` amount.
    pub const SPLITS: &str = "splits";

    pub fn cells(&self) -> impl Iterator<Item = &Field> {
        self.rows.iter().flat_map(|row| row.cells.values())
    }

    pub fn cells_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.rows.iter_mut().flat_map(|row| row.cells.values_mut())
    }

    /// Looks only in the rows that `may_have` one. The other rows stay shared with the table's copies.
    pub fn cells_where(
        &mut self,
        may_have: fn(&Row) -> bool,
        is_wanted: impl Fn(&Field) -> bool + Copy,
    ) -> impl Iterator<Item = &mut Field> {
        let rows = self.rows.iter_mut().filter(move |row| may_have(row) && row.cells.values().any(is_wanted));
        rows.flat_map(|row| row.cells.values_mut()).filter(move |cell| is_wanted(cell))
    }

    pub fn is_marked(&self) -> bool {
        self.rows.iter().any(Row::is_marked)
    }

    /// `None` if no row has an amount there.
    pub fn sum(&self, column: &str) -> Option<Decimal> {
        self.rows.iter().filter_map(|row| row.amount(column)).reduce(Decimal::saturating_add)
    }

    pub fn adjustment(&self, row: &Row) -> Option<Decimal> {
        self.adjustments.get(&row.id).copied()
    }

    /// A row as people call it: "Line 2", "Taxes row 1". `row` counts from 0.
    pub fn row_title(table: &str, row: usize) -> String {
        match table {
            Self::LINE_ITEMS => format!("Line {}", row + 1),
            Self::SPLITS => format!("Split {}", row + 1),
            _ => format!("{} row {}", super::Class::title_of(table), row + 1),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    /// Stays with the row when others are added or deleted. Those of a proposed table ascend.
    pub id: u32,
    /// By column name; a cell that is not printed may be absent.
    pub cells: RowCells,
}

impl Row {
    pub fn is_marked(&self) -> bool {
        self.cells.digest().is_marked
    }

    pub fn value(&self, column: &str) -> Option<&str> {
        self.cell(column)?.value.as_deref()
    }

    pub fn amount(&self, column: &str) -> Option<Decimal> {
        self.cell(column)?.amount()
    }

    /// The columns that have a value, with it.
    pub fn values(&self) -> impl Iterator<Item = (&String, &str)> {
        self.cells.iter().filter_map(|(column, cell)| Some((column, cell.value.as_deref()?)))
    }

    pub fn has_values_of(&self, other: &Self) -> bool {
        self.cells.is_shared_with(&other.cells)
            || self.values().count() == other.values().count()
                && self.values().all(|(column, value)| other.value(column) == Some(value))
    }

    /// A row has so few cells that looking through them beats hashing the name.
    fn cell(&self, column: &str) -> Option<&Field> {
        self.cells.iter().find(|(name, _)| *name == column).map(|(_, cell)| cell)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// As printed; empty in a table without a header.
    pub heading: String,
    /// The class's column that it fills.
    pub role: Option<String>,
    pub place: Place,
}
