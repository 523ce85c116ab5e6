//! Signs of a misread item table that no sum would show.

use rust_decimal::Decimal;

use crate::extract::text::{Number, Text};
use crate::model::{Class, Field, Finding, FindingCode, Record, Row, Table, TableSpec};

pub fn doubt(text: &Text, class: &Class, record: &Record) -> Vec<Finding> {
    let is_printed = |table: &&TableSpec| table.columns.iter().any(|column| !column.manual && column.prompt.is_none());
    let is_optional =
        |table: &TableSpec| class.base().is_some_and(|base| base.has_totals() && base.table(&table.name).is_some());
    let missing =
        class.tables.iter().filter(is_printed).filter(|it| record.rows(&it.name).is_empty() && !is_optional(it));
    let finding = |table: &str, message: String| Finding::new(FindingCode::UncertainLines, &[table], message);
    let missing = missing.map(|table| {
        let whose = if table.name == Table::LINE_ITEMS {
            "this class's columns".to_owned()
        } else {
            format!("the columns of {}", table.title())
        };
        finding(&table.name, format!("No table with {whose} was found."))
    });
    let of_items = (class.is_built_in() && class.has_totals()).then(|| of_items(text, record)).flatten();
    missing.chain(of_items.map(|message| finding(Table::LINE_ITEMS, message))).collect()
}

fn of_items(text: &Text, record: &Record) -> Option<String> {
    let line = |holds: fn(&Row) -> bool| record.line_items().iter().position(holds).map(|row| row + 1);
    Some(if has_unread_amounts(text, record) {
        "The document shows amounts that are in no field and no line item".to_owned()
    } else if let Some(line) = line(is_nameless) {
        format!("Line {line} has no description")
    } else {
        format!("Line {} has a price and another amount, but no quantity", line(lacks_quantity)?)
    })
}

/// Without a priced line there is no sum to check, so a missed table would pass unseen.
fn has_unread_amounts(text: &Text, record: &Record) -> bool {
    if record.line_items().iter().any(|item| item.amount("amount").or(item.amount("unit_price")).is_some()) {
        return false;
    }
    let adjustments = record.adjustments.iter().map(|adjustment| adjustment.amount);
    let read: Vec<Decimal> = record.fields.values().filter_map(Field::amount).chain(adjustments).collect();
    let is_unread = |number: &Number| {
        number.is_money() && !number.value.is_zero() && read.iter().all(|amount| amount.abs() != number.value.abs())
    };
    text.front_and_back().flat_map(|at| text.numbers(at)).filter(is_unread).count() > 1
}

fn is_nameless(item: &Row) -> bool {
    let is_figure = |name: &str| name.contains(['.', ',']) && !name.contains(char::is_alphabetic);
    item.value("description").or(item.value("product_code")).is_none_or(str::is_empty)
        || item.value("description").is_some_and(|it| is_figure(it) && !it.contains(' '))
}

fn lacks_quantity(item: &Row) -> bool {
    let differ = |(price, amount): (Decimal, Decimal)| price.abs() != amount.abs();
    item.value("quantity").is_none() && item.amount("unit_price").zip(item.amount("amount")).is_some_and(differ)
}
