//! The signs of a credit note. Issuers print credits with and without a minus; Vouch keeps them negative.

use rust_decimal::Decimal;

use super::{Field, Record, Row, Table};

const SIGNED_FIELDS: [&str; 6] = ["total", "subtotal", "discount", "shipping", "tax", "amount_due"];
/// Prices, quantities and rates keep their signs.
pub const SIGNED_COLUMNS: [&str; 2] = ["amount", "base"];

/// Zero stays without a sign, and what is no amount stays as it is.
pub fn negated(amount: &str) -> String {
    amount.parse::<Decimal>().ok().filter(|it| !it.is_zero()).map_or_else(|| amount.to_owned(), |it| (-it).to_string())
}

pub fn credited(amount: &str) -> String {
    if amount.starts_with('-') { amount.to_owned() } else { negated(amount) }
}

fn change(field: &mut Field, changed: fn(&str) -> String) {
    let others = field.runners_up.iter_mut().map(|other| &mut other.value);
    field.value.iter_mut().chain(others).for_each(|value| *value = changed(value).into());
}

/// Turns each column of amounts as a whole, so that a charge among credits stays their opposite.
pub fn give_rows_sign(rows: &mut [Row], negative: bool) {
    for column in SIGNED_COLUMNS {
        let sum = rows.iter().filter_map(|row| row.amount(column)).fold(Decimal::ZERO, Decimal::saturating_add);
        if !sum.is_zero() && sum.is_sign_negative() != negative {
            rows.iter_mut().filter_map(|row| row.cells.get_mut(column)).for_each(|cell| change(cell, negated));
        }
    }
}

pub fn give_credit_signs(record: &mut Record) {
    for name in SIGNED_FIELDS {
        record.fields.get_mut(name).into_iter().for_each(|field| change(field, credited));
    }
    for table in [Table::LINE_ITEMS, Table::TAXES] {
        give_rows_sign(&mut record.table_mut(table).rows, true);
    }
}
