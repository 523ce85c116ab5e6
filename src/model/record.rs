//! A document's class, fields and line items, each with its evidence and its doubts.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Finding, Place};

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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub class: String,
    pub class_confidence: f32,
    /// Every field of the class, in the class's order.
    pub fields: IndexMap<String, Field>,
    pub line_items: Vec<LineItem>,
    /// The columns of the printed table that the line items came from.
    pub columns: Vec<Column>,
    pub adjustments: Vec<Adjustment>,
    /// By row id: what a printed discount or tax adds to that row's quantity times price, as a plain decimal.
    pub line_adjustments: BTreeMap<u32, String>,
    pub tax_parts: Vec<TaxPart>,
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

    pub fn needs_review(&self) -> bool {
        let cells = self.line_items.iter().flat_map(|item| item.cells.values());
        !self.findings.is_empty() || self.fields.values().chain(cells).any(|field| field.needs_review)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// An ISO date, a plain decimal with a point, an ISO 4217 code or text; `None` if not printed.
    pub value: Option<String>,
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
    /// A value that leaves no room for doubt, such as one a person typed.
    pub fn certain(value: Option<String>, origin: Origin, evidence: Option<Evidence>) -> Self {
        Self { value, confidence: 1.0, origin, evidence, ..Self::default() }
    }

    pub fn amount(&self) -> Option<Decimal> {
        self.value.as_deref()?.parse().ok()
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
    pub value: String,
    pub confidence: f32,
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LineItem {
    /// Stays with the row when others are added or deleted.
    pub id: u32,
    /// By column name; a cell that is not printed may be absent.
    pub cells: IndexMap<String, Field>,
}

impl LineItem {
    pub fn value(&self, column: &str) -> Option<&str> {
        self.cells.get(column)?.value.as_deref()
    }

    pub fn amount(&self, column: &str) -> Option<Decimal> {
        self.cells.get(column)?.amount()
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

/// A printed amount that is no field but stands between subtotal and total: a fee, rounding, withheld tax.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub label: String,
    /// A plain decimal, negative if it lowers the total.
    pub amount: String,
}

/// One printed tax amount with its rate in percent, as plain decimals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaxPart {
    pub rate: String,
    pub amount: String,
}

/// How a document, or a person, writes numbers and dates. `None` where nothing tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conventions {
    pub decimal_comma: Option<bool>,
    pub day_first: Option<bool>,
}
