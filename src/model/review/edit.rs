//! The corrections that a person can ask for, and what is kept of them.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::model::{Alternative, Class, Column, Field, LineItem, Place};

/// A field or a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Field(String),
    /// `row` is the position among the line items, from 0.
    Cell {
        row: usize,
        column: String,
    },
}

impl Target {
    /// Reads a name as findings and commands write it: `total`, or `line_items.2.amount` (rows count from 1).
    pub fn named(name: &str) -> Self {
        let cell = || {
            let (row, column) = name.strip_prefix("line_items.")?.split_once('.')?;
            Some(Self::Cell { row: row.parse::<usize>().ok()?.checked_sub(1)?, column: column.to_owned() })
        };
        cell().unwrap_or_else(|| Self::Field(name.to_owned()))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => f.write_str(name),
            Self::Cell { row, column } => write!(f, "line_items.{}.{column}", row + 1),
        }
    }
}

/// Rows and columns are positions, from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Text as a person typed it; empty text empties the value.
    Type(Target, String),
    /// Accepts the value as it is.
    Confirm(Target),
    /// Takes one of the runners-up.
    Choose(Target, Alternative),
    /// Takes the value at a clicked word's box, or in a dragged box, with that place as its evidence.
    Point(Target, Place),
    /// Goes back to the machine's value of a field.
    Revert(String),
    /// Extracts again as this class and keeps the edits that still apply. The present class confirms it.
    Class(String),
    /// Inserts an empty row at this position.
    AddLine(usize),
    DeleteLine(usize),
    /// Joins this row to the one above it.
    MergeLineUp(usize),
    /// Says which of the class's columns a printed column (of `Record::columns`) fills, if any.
    ColumnRole {
        column: usize,
        role: Option<String>,
    },
    /// Takes the line items from the table in this box.
    TableAt(Place),
    /// Replaces all line items by typed text, by column name.
    Lines(Vec<IndexMap<String, String>>),
    /// Accepts the line items as they are.
    ConfirmLines,
}

/// What people entered or confirmed. It is laid over every new proposal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    pub class: Option<String>,
    /// The machine's class before a person first chose one.
    pub former_class: Option<String>,
    /// Also those that the present class lacks, so that they come back with their class or field.
    pub fields: IndexMap<String, Field>,
    pub lines: Option<FrozenLines>,
}

/// The line items from their first edit on: the machine no longer changes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FrozenLines {
    pub columns: Vec<Column>,
    pub items: Vec<LineItem>,
    /// See `Record::line_adjustments`.
    pub adjustments: BTreeMap<u32, String>,
    /// The box that a person drew around the table.
    pub area: Option<Place>,
    /// A person accepted the table as a whole.
    pub confirmed: bool,
    /// A person did more than confirm.
    pub changed: bool,
}

impl FrozenLines {
    /// Whether the table means anything in this class, which may not be the one it was edited in.
    pub fn fit(&self, class: &Class) -> bool {
        let mut names = self.items.iter().flat_map(|item| item.cells.keys()).peekable();
        !class.columns.is_empty() && (names.peek().is_none() || names.any(|name| class.column(name).is_some()))
    }
}

/// The errors of the workspace that a front end answers in its own way: `error.downcast_ref::<Objection>()`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Objection {
    /// Nothing was saved.
    #[error("{target}: {message}")]
    BadValue { target: Target, message: String },
    /// Holds the messages of the failed checks.
    #[error("approving over a failed check takes a reason: {}", .0.join("; "))]
    NeedsReason(Vec<String>),
    #[error("the file needs its password")]
    NeedsPassword,
    #[error("the store is open for audit, so nothing in it can be changed")]
    ReadOnly,
}
