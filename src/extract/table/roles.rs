//! What each column of an item table holds, by what a person said, its heading and its content.

use rust_decimal::Decimal;

use super::arithmetic;
use super::figures::Figures;
use super::header::Hints;
use super::kind::Kind;
use super::part::Part;
use crate::extract::text::Text;
use crate::layout::TableLine;
use crate::parse::Concept::*;
use crate::parse::{self, Concepts, Vocabulary};

/// Rows beyond these add nothing to the choice.
pub const SAMPLE: usize = 40;
pub const NAMES: [&str; 7] = ["description", "product_code", "quantity", "unit", "unit_price", "tax_rate", "amount"];
const FIGURES: [&str; 3] = ["amount", "quantity", "unit_price"];

/// The role of each column.
pub struct Roles(pub Vec<Option<&'static str>>);

impl Roles {
    pub fn column(&self, role: &str) -> Option<usize> {
        self.0.iter().position(|known| *known == Some(role))
    }

    pub fn of(text: &Text, part: &Part, hints: &Hints, figures: &Figures) -> Self {
        let hint = |column: usize| hints.role(part.heading(column), part.columns[column].rect);
        let columns = 0..part.columns.len();
        let mut roles = Self(
            columns.clone().map(|column| NAMES.into_iter().find(|&name| hint(column) == Some(Some(name)))).collect(),
        );
        let description_is_given = roles.column("description").is_some();
        let mut free: Vec<usize> = columns.clone().filter(|&column| hint(column).is_none()).collect();

        let rows: Vec<&TableLine> = part.lines.iter().filter(|line| part.kind(line).is_row()).collect();
        let chosen = arithmetic::choose(text, part, &rows, figures, &free, FIGURES.map(|role| roles.column(role)));
        for (column, role) in chosen.into_iter().zip(FIGURES) {
            column.into_iter().for_each(|column| roles.0[column] = Some(role));
        }
        free.retain(|&column| roles.0[column].is_none());

        let rows = &rows[..rows.len().min(SAMPLE)];
        // Where rows do not multiply and no column is called a discount, an unnamed percentage is that discount.
        let has_unnamed_discount = roles.column("unit_price").is_some()
            && rows.iter().any(|line| part.kind(line) != Kind::Product)
            && !columns.into_iter().any(|column| part.concepts(column).has(DiscountColumn));
        let contents: Vec<Content> = free.into_iter().map(|column| Content::of(text, part, rows, column)).collect();
        let description =
            contents.iter().filter(|content| content.may_describe()).max_by_key(|content| content.describes_how_well());
        let description = description.map(|content| content.column);
        for content in &contents {
            let role = content.role(description, has_unnamed_discount);
            let is_open = |role: &&str| *role == "description" && !description_is_given || roles.column(role).is_none();
            roles.0[content.column] = role.filter(is_open);
        }
        roles
    }
}

/// What a column's cells look like.
struct Content<'a> {
    column: usize,
    heading: &'a str,
    named: Concepts,
    cells: Vec<String>,
    letters: usize,
    /// No line with a row's figures has anything in it.
    is_blank: bool,
    is_wordy: bool,
    has_percent: bool,
    /// Every row has a number here that could be a tax rate.
    has_rates: bool,
}

fn is_code(cell: &str) -> bool {
    cell.contains(|letter: char| letter.is_ascii_digit()) && !cell.contains(' ')
}

fn is_unit(cell: &str) -> bool {
    Vocabulary::get().meaning(&parse::key(cell)).has(Unit)
}

impl<'a> Content<'a> {
    fn of(text: &Text, part: &'a Part, rows: &[&TableLine], column: usize) -> Self {
        let lines = || part.lines.iter().take(2 * SAMPLE);
        let cells: Vec<String> = lines().filter_map(|line| part.words(text, line, column)).collect();
        let letters = cells.iter().flat_map(|cell| cell.chars()).filter(|letter| letter.is_alphabetic()).count();
        let is_rate = |rate: Decimal| rate.scale() < 2 && rate < Decimal::from(30);
        Self {
            column,
            heading: part.heading(column),
            named: part.concepts(column),
            cells,
            letters,
            is_blank: rows.iter().all(|line| line.cells[column].is_empty()),
            is_wordy: letters > 3 * rows.len() / 2 + 1
                && lines().flat_map(|line| &line.cells[column]).any(|piece| !piece.numeric),
            has_percent: rows
                .iter()
                .any(|line| part.number(text, line, column).is_some_and(|(_, number)| number.percent)),
            has_rates: rows.iter().all(|line| part.value(text, line, column).is_some_and(is_rate)),
        }
    }

    fn mostly(&self, holds: fn(&str) -> bool) -> bool {
        self.cells.iter().filter(|cell| holds(cell)).count() * 2 > self.cells.len()
    }

    fn is_words(&self) -> bool {
        self.is_wordy && !self.mostly(|cell| is_unit(cell) || parse::currency_sign(cell).is_some())
    }

    fn is_named_description(&self) -> bool {
        self.named.has(DescriptionColumn) && self.letters > 0
    }

    fn may_describe(&self) -> bool {
        self.is_named_description() || self.is_words()
    }

    fn describes_how_well(&self) -> impl Ord + use<> {
        (self.named.has(DescriptionColumn) && !self.mostly(is_code), !self.named.has(DateColumn), self.letters)
    }

    /// A heading such as "VAT" may mean the rate or the amount.
    fn is_tax_rate(&self, has_unnamed_discount: bool) -> bool {
        let says_percent = self.heading.contains('%') && !self.heading.contains(|letter: char| letter.is_ascii_digit());
        let may_be_discount = self.named.has(DiscountColumn) || has_unnamed_discount;
        match (self.named.has(TaxRateColumn), self.named.has(TaxAmountColumn)) {
            (true, false) => true,
            (true, true) => self.has_percent || says_percent || self.has_rates,
            (false, is_tax) => self.has_percent && (is_tax || !may_be_discount),
        }
    }

    fn role(&self, description: Option<usize>, has_unnamed_discount: bool) -> Option<&'static str> {
        let (named, has_codes) = (self.named, self.mostly(is_code));
        let leads_description =
            description == Some(self.column + 1) && self.mostly(|cell| is_code(cell) && cell.len() > 3);
        // The first that holds.
        let roles = [
            (description == Some(self.column), "description"),
            (self.is_tax_rate(has_unnamed_discount), "tax_rate"),
            // Figures set halfway down a tall row are on none of the lines that were compared.
            (self.is_blank && named.has(QuantityColumn), "quantity"),
            (self.is_blank && named.has(UnitPriceColumn), "unit_price"),
            (named.has(ProductCodeColumn) && has_codes || named == ProductCodeColumn.into(), "product_code"),
            (named.has(UnitColumn) && self.letters > 0 || self.mostly(is_unit), "unit"),
            (self.is_named_description() && has_codes, "product_code"),
            (self.is_named_description(), "description"),
            (named.is_empty() && leads_description, "product_code"),
            // "Plan" beside "Details", or "Worker" beside "Task": together they describe the item.
            (named.is_empty() && !self.heading.is_empty() && self.is_words() && !has_codes, "description"),
        ];
        roles.into_iter().find(|&(holds, _)| holds).map(|(_, role)| role)
    }
}
