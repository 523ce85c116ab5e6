//! A document's class, fields and tables, each with its evidence and its doubts.

use std::fmt;

use indexmap::IndexMap;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::target::Target;
use super::{Column, Finding, Place, Row, Sighting, Table, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DocumentId(pub i64);

impl fmt::Display for DocumentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What the machine made of a document, before checks and before any person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub record: Record,
    /// Names, tax ids and domains on the page. A profile may apply only if one of its keys is here.
    pub issuer_marks: Vec<String>,
    /// `None` for a document that tells nothing about others.
    pub sighting: Option<Sighting>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub class: String,
    pub class_confidence: f32,
    /// Every field of the class, in the class's order.
    pub fields: IndexMap<String, Field>,
    /// By name, in the class's order.
    pub tables: IndexMap<String, Table>,
    pub adjustments: Vec<Adjustment>,
    pub conventions: Conventions,
    pub findings: Vec<Finding>,
}

impl Record {
    pub fn value(&self, name: &str) -> Option<&str> {
        self.fields.get(name)?.value.as_deref()
    }

    pub fn amount(&self, name: &str) -> Option<Decimal> {
        self.fields.get(name)?.amount()
    }

    pub fn date(&self, name: &str) -> Option<Date> {
        self.fields.get(name)?.date()
    }

    /// Empty if there is no such table.
    pub fn rows(&self, table: &str) -> &[Row] {
        self.tables.get(table).map_or(&[], |table| &table.rows)
    }

    /// What is left to pay, and the field that it comes from.
    pub fn owed(&self) -> Option<(&'static str, Decimal)> {
        self.amount("amount_due").map(|due| ("amount_due", due)).or_else(|| Some(("total", self.total_less_kept()?)))
    }

    /// The total without what earlier invoices billed, and without withheld tax.
    pub fn total_less_kept(&self) -> Option<Decimal> {
        let total = self.amount("total")?;
        let kept = ["advance", "withholding"].into_iter().filter_map(|name| self.amount(name));
        let kept = kept.fold(Decimal::ZERO, Decimal::saturating_add);
        if total.is_sign_negative() { total.checked_add(kept) } else { total.checked_sub(kept) }
    }

    pub fn line_items(&self) -> &[Row] {
        self.rows(Table::LINE_ITEMS)
    }

    /// The columns of the printed table that this one came from.
    pub fn printed_columns(&self, table: &str) -> &[Column] {
        self.tables.get(table).map_or(&[], |table| &table.columns)
    }

    /// Adds the table if it is not there.
    pub fn table_mut(&mut self, name: &str) -> &mut Table {
        self.tables.entry(name.to_owned()).or_default()
    }

    pub fn at(&self, target: &Target) -> Option<&Field> {
        match target {
            Target::Field(name) => self.fields.get(name),
            Target::Cell { table, row, column } => self.rows(table).get(*row)?.cells.get(column),
        }
    }

    pub fn at_mut(&mut self, target: &Target) -> Option<&mut Field> {
        match target {
            Target::Field(name) => self.fields.get_mut(name),
            Target::Cell { table, row, column } => {
                self.tables.get_mut(table)?.rows.get_mut(*row)?.cells.get_mut(column)
            }
        }
    }

    pub fn fields_and_cells(&self) -> impl Iterator<Item = &Field> {
        self.fields.values().chain(self.tables.values().flat_map(Table::cells))
    }

    /// Takes the mark from the fields and cells that `is_cleared` names.
    pub fn unmark(&mut self, is_cleared: impl Fn(&Field) -> bool) {
        let is_wanted = |field: &Field| field.needs_review && is_cleared(field);
        let cells = self.tables.values_mut().flat_map(|table| table.cells_where(Row::is_marked, is_wanted));
        self.fields.values_mut().filter(|field| is_wanted(field)).chain(cells).for_each(|it| it.needs_review = false);
    }

    pub fn needs_review(&self) -> bool {
        !self.findings.is_empty()
            || self.fields.values().any(|field| field.needs_review)
            || self.tables.values().any(Table::is_marked)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// `None` if not printed.
    pub value: Option<Value>,
    /// The probability that `value` is right, also when it is `None`.
    pub confidence: f32,
    pub needs_review: bool,
    /// A person accepted the machine's value as it is.
    pub confirmed: bool,
    pub origin: Origin,
    pub evidence: Option<Evidence>,
    /// Why the value was accepted or doubted, in a clerk's words.
    pub reason: String,
    pub runners_up: Vec<Alternative>,
}

impl Field {
    const WITHHELD: &str = "Switched off, and left empty because the value is in doubt";

    /// A value that leaves no room for doubt, such as one a person typed.
    pub fn certain(value: Option<String>, origin: Origin, evidence: Option<Evidence>) -> Self {
        Self { value: value.map(Value::from), confidence: 1.0, origin, evidence, ..Self::default() }
    }

    /// Marks a value that reads two ways, and offers the other reading first.
    pub fn offer_other_reading(&mut self, other: String, reason: String) {
        (self.confidence, self.needs_review, self.reason) = (self.confidence / 2.0, true, reason);
        let other = Alternative { value: other.into(), confidence: self.confidence, evidence: self.evidence.clone() };
        self.runners_up.insert(0, other);
    }

    /// Whether it is in doubt between a date and the one with day and month exchanged.
    pub fn is_ambiguous_date(&self) -> bool {
        let exchanged = self.date().and_then(|date| Date::new(date.year(), date.day(), date.month()).ok());
        let other = self.runners_up.first().and_then(|other| other.value.date());
        self.needs_review && exchanged.is_some() && exchanged == other
    }

    pub fn text(&self) -> Option<String> {
        self.value.as_deref().map(str::to_owned)
    }

    pub fn amount(&self) -> Option<Decimal> {
        self.value.as_ref()?.amount()
    }

    pub fn date(&self) -> Option<Date> {
        self.value.as_ref()?.date()
    }

    /// Empties a doubted value that nobody will look at. It stays as the first runner-up.
    pub fn withhold(&mut self) {
        let (confidence, evidence) = (self.confidence, self.evidence.take());
        self.runners_up.splice(..0, self.value.take().map(|value| Alternative { value, confidence, evidence }));
        (self.confidence, self.needs_review, self.reason) = (0.0, false, Self::WITHHELD.to_owned());
    }

    pub fn is_withheld(&self) -> bool {
        self.value.is_none() && self.reason == Self::WITHHELD
    }

    /// A person typed or accepted it.
    pub fn is_settled(&self) -> bool {
        self.confirmed || self.origin == Origin::Entered
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Extracted,
    Embedded,
    Computed,
    Generated,
    Entered,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// As printed.
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub value: Value,
    pub confidence: f32,
    pub evidence: Option<Evidence>,
}

/// A printed amount that is no field but stands between subtotal and total: a fee, rounding, withheld tax.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub label: String,
    /// Negative if it lowers the total.
    pub amount: Decimal,
}

/// How a document, or a person, writes numbers and dates. `None` where nothing tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conventions {
    pub decimal_comma: Option<bool>,
    pub day_first: Option<bool>,
}
