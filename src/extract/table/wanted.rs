//! What a class's table looks for: its columns, and what each is for.

use std::collections::BTreeMap;

use crate::extract::own::wording::Wording;
use crate::model::{Class, Column, FieldKind, FieldSpec, Rect, Table, TableSpec};
use crate::parse::Concept::*;
use crate::parse::{self, Concept, Concepts, Vocabulary};

/// The columns that have weights of their own, in the order in which they choose among the printed ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Balance,
    Amount,
    Debit,
    Credit,
    Quantity,
    Price,
    Date,
    Description,
    Rate,
    Unit,
    Code,
    Reference,
    /// Known only by its type and labels.
    Other,
}

/// No payment rests on these.
pub const SIDE_FACTS: [Purpose; 3] = [Purpose::Code, Purpose::Unit, Purpose::Rate];

/// Each purpose with the heading that says it, and the head that weighs it.
const PURPOSES: [(Purpose, Concept, &str); 12] = [
    (Purpose::Description, DescriptionColumn, "column_description"),
    (Purpose::Amount, AmountColumn, "column_amount"),
    (Purpose::Quantity, QuantityColumn, "column_quantity"),
    (Purpose::Price, UnitPriceColumn, "column_price"),
    (Purpose::Code, ProductCodeColumn, "column_code"),
    (Purpose::Unit, UnitColumn, "column_unit"),
    (Purpose::Rate, TaxRateColumn, "column_rate"),
    (Purpose::Date, DateColumn, "column_day"),
    (Purpose::Reference, ReferenceColumn, "column_reference"),
    (Purpose::Balance, BalanceColumn, "column_balance"),
    (Purpose::Debit, DebitColumn, "column_debit"),
    (Purpose::Credit, CreditColumn, "column_credit"),
];

impl Purpose {
    pub fn is_figure(self) -> bool {
        self <= Self::Price || self == Self::Rate
    }

    fn suits(self, kind: FieldKind) -> bool {
        match self {
            Self::Date => kind == FieldKind::Date,
            Self::Rate => kind == FieldKind::Number,
            _ if self.is_figure() => kind.is_numeric(),
            _ => matches!(kind, FieldKind::Text | FieldKind::Id | FieldKind::Paragraph),
        }
    }

    pub fn head(self) -> &'static str {
        PURPOSES.iter().find(|known| known.0 == self).map_or("column_named", |known| known.2)
    }
}

pub struct WantedColumn {
    pub spec: FieldSpec,
    pub purpose: Purpose,
    /// The vocabulary's headings that name it.
    pub own: Concepts,
    /// A user named it, so its name and labels are headings too.
    pub is_users: bool,
    /// The class has no such column, and its cells are dropped.
    pub is_surplus: bool,
}

/// What a table's rows are, as far as its columns tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Things with their prices.
    Priced,
    /// Movements between two balances.
    Ledger,
    /// Things with their quantities.
    Counted,
    Plain,
}

impl Shape {
    pub fn name(self) -> &'static str {
        ["priced", "ledger", "counted", "plain"][self as usize]
    }
}

pub struct Wanted<'a> {
    pub name: &'a str,
    pub shape: Shape,
    pub columns: Vec<WantedColumn>,
    /// One for each column that is not surplus; empty if none is a user's.
    pub wordings: Vec<Wording>,
    /// No built-in class has it.
    pub is_users: bool,
    /// Its quantities are those ordered, not those supplied.
    pub is_order: bool,
    pub hints: Hints<'a>,
}

impl<'a> Wanted<'a> {
    pub fn of(class: &Class, table: &'a TableSpec, hints: Hints<'a>) -> Self {
        // Tax by rate is found by its columns only where a person boxes it, and then by their labels.
        let built_in = class.base().and_then(|base| base.table(&table.name)).filter(|table| table.name != Table::TAXES);
        let is_ledger = built_in.is_some() && class.field("closing_balance").is_some();
        let sides = ["debit", "credit"].into_iter().filter(|_| is_ledger);
        let sides =
            sides.map(|name| FieldSpec { name: name.to_owned(), kind: FieldKind::Money, ..FieldSpec::default() });
        let printed = table.columns.iter().filter(|spec| !spec.manual && spec.prompt.is_none());
        let mut columns: Vec<WantedColumn> = Vec::new();
        for spec in printed.cloned().chain(sides) {
            let is_users =
                table.column(&spec.name).is_some() && built_in.is_none_or(|it| it.column(&spec.name).is_none());
            let free = |purpose: Purpose| columns.iter().all(|column| column.purpose != purpose);
            let (purpose, own) = purpose_of(&spec, &free);
            columns.push(WantedColumn { spec, purpose, own, is_users, is_surplus: false });
        }
        let has = |purpose: Purpose| columns.iter().any(|column| column.purpose == purpose);
        let shape = match () {
            () if is_ledger => Shape::Ledger,
            () if has(Purpose::Description) && (has(Purpose::Amount) || has(Purpose::Price)) => Shape::Priced,
            () if has(Purpose::Description) && has(Purpose::Quantity) => Shape::Counted,
            () => Shape::Plain,
        };
        let worded = columns.iter().filter(|_| columns.iter().any(|column| column.is_users));
        let wordings = worded.map(|column| Wording::of(&column.spec)).collect();
        Self {
            name: &table.name,
            shape,
            columns,
            wordings,
            is_users: built_in.is_none(),
            is_order: class.name == Class::PURCHASE_ORDER,
            hints,
        }
    }

    /// A user's list of things and prices is read as an invoice's is, or the codes, units and rates that it does not ask
    /// for would be taken for its words and figures. A column that is known only by its name could be any of those.
    pub fn with_surplus(mut self) -> Self {
        let is_like_an_invoices = self.shape == Shape::Priced && self.index_of(Purpose::Other).is_none();
        let items = Class::built_in_named(Class::INVOICE).and_then(|invoice| invoice.table(Table::LINE_ITEMS));
        for spec in items.filter(|_| self.is_users && is_like_an_invoices).into_iter().flat_map(|it| &it.columns) {
            let is_free = |purpose: Purpose| SIDE_FACTS.contains(&purpose) && self.index_of(purpose).is_none();
            let (purpose, own) = purpose_of(spec, &is_free);
            if purpose != Purpose::Other && self.columns.iter().all(|column| column.spec.name != spec.name) {
                self.columns.push(WantedColumn { spec: spec.clone(), purpose, own, is_users: false, is_surplus: true });
            }
        }
        self
    }

    pub fn index_of(&self, purpose: Purpose) -> Option<usize> {
        self.columns.iter().position(|column| column.purpose == purpose)
    }

    pub fn name_of(&self, purpose: Purpose) -> Option<&str> {
        self.index_of(purpose).map(|index| self.columns[index].spec.name.as_str())
    }
}

/// By its name, or else by its first label that the vocabulary knows as a heading.
fn purpose_of(spec: &FieldSpec, is_free: &dyn Fn(Purpose) -> bool) -> (Purpose, Concepts) {
    let is_plain = spec.pattern.is_none() && spec.choices.is_empty() && spec.from.is_none();
    let possible = || PURPOSES.iter().filter(|it| is_plain && it.0.suits(spec.kind) && is_free(it.0));
    let by_name = possible().find(|it| it.1.name().strip_prefix("columns.") == Some(&spec.name));
    let meaning = |wording: &String| Vocabulary::get().meaning(&parse::key(wording)) & Concepts::COLUMNS;
    let by_meaning = || {
        let mut meanings = [&spec.name].into_iter().chain(&spec.labels).map(meaning);
        meanings.find_map(|meaning| possible().find(|it| meaning.has(it.1)))
    };
    by_name.or_else(by_meaning).map_or((Purpose::Other, Concepts::NONE), |it| (it.0, it.1.into()))
}

/// The roles that a person gave to columns, on this document or on an earlier one of its issuer.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub given: &'a [Column],
    pub learned: Option<&'a BTreeMap<String, Option<String>>>,
}

impl<'a> Hints<'a> {
    /// `Some(None)` for a column that is to be left out.
    pub fn role(&self, heading: &str, rect: Rect) -> Option<Option<&'a str>> {
        let same = |column: &&Column| column.heading == heading && column.place.rect.overlap_x(rect) > 0.0;
        let given = self.given.iter().find(same).map(|column| &column.role);
        given
            .or_else(|| self.learned?.get(&Some(parse::key(heading)).filter(|key| !key.is_empty())?))
            .map(Option::as_deref)
    }
}
