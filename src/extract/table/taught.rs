//! What an approved table teaches about its headings. A lesson is obeyed, so it says no more than the rows show.

use std::collections::BTreeMap;

use super::{FoundTable, keyed};
use crate::extract::row_values;
use crate::extract::text::Text;
use crate::model::{Class, Column, Origin, Record, Rect, Row, Table};
use crate::parse;

const DESCRIPTION: &str = "description";
const QUANTITY: &str = "quantity";

/// The role of each heading: as approved, and for rows that were keyed, as their values show. `unaided` is the
/// document as it is read with no lesson.
pub fn columns(text: &Text, class: &Class, unaided: &Record, approved: &Record) -> BTreeMap<String, Option<String>> {
    let (printed, rows) = (approved.printed_columns(Table::LINE_ITEMS), approved.line_items());
    let keys: Vec<String> = printed.iter().map(|column| parse::key(&column.heading)).collect();
    // Signs are no part of a key, so "Discount" and "Discount %" have the same, and "#" has none.
    let is_distinct = |key: &String| !key.is_empty() && keys.iter().filter(|other| *other == key).count() == 1;
    let distinct = keys.iter().zip(printed).filter(|(key, _)| is_distinct(key));
    let mut columns: BTreeMap<_, _> = distinct.map(|(key, it)| (key.clone(), filled_role(it, rows).cloned())).collect();
    let is_keyed = rows.iter().flat_map(|row| row.cells.values()).any(|cell| cell.origin == Origin::Entered);
    if let Some(table) = class.table(Table::LINE_ITEMS).filter(|_| is_keyed) {
        let shown = keyed::roles_shown_by(text, class, table, &Vec::from_iter(rows.iter().map(row_values)));
        for role in columns.values_mut() {
            role.take_if(|role| shown.iter().any(|(_, other)| other.as_ref() == Some(role)));
        }
        columns.extend(shown);
    }
    // A column that is merely empty here may be filled the next time. Only one that a person took away is left out.
    let read = unaided.printed_columns(Table::LINE_ITEMS).iter();
    let read = read.filter(|column| filled_role(column, unaided.line_items()).is_some());
    let read: Vec<String> = read.map(|column| parse::key(&column.heading)).collect();
    columns.retain(|heading, role| role.is_some() || read.contains(heading));
    for shared in printed.iter().filter(|column| rows.iter().any(|row| holds_both(column, row))) {
        columns.remove(&parse::key(&shared.heading));
    }
    columns
}

fn filled_role<'a>(column: &'a Column, rows: &[Row]) -> Option<&'a String> {
    column.role.as_ref().filter(|role| rows.iter().any(|row| row.value(role).is_some()))
}

/// A lesson overrules the weights and may part the rows otherwise. So it is used only where they read other columns
/// than were `learned`, or to confirm rows that they doubt.
pub fn choose(
    learned: &BTreeMap<String, Option<String>>,
    unaided: Option<FoundTable>,
    taught: impl FnOnce() -> Option<FoundTable>,
) -> Option<FoundTable> {
    let Some(unaided) = unaided.filter(|it| is_followed(learned, &it.table.columns)) else { return taught() };
    let has_same_rows = |other: &FoundTable| {
        let (own, others) = (&unaided.table.rows, &other.table.rows);
        own.len() == others.len() && own.iter().zip(others).all(|(own, other)| own.has_values_of(other))
    };
    is_doubted(&unaided).then(taught).flatten().filter(has_same_rows).or(Some(unaided))
}

/// Whether `choose` would keep it without a second look.
pub fn stands(learned: &BTreeMap<String, Option<String>>, unaided: &FoundTable) -> bool {
    is_followed(learned, &unaided.table.columns) && !is_doubted(unaided)
}

fn is_doubted(found: &FoundTable) -> bool {
    found.table.is_marked() || !found.findings.is_empty()
}

/// Whether some printed columns have the roles that were `learned`, and are the table that they were learned of.
fn is_followed(learned: &BTreeMap<String, Option<String>>, printed: &[Column]) -> bool {
    let roles = |heading: &String| -> Vec<&Option<String>> {
        printed
            .iter()
            .filter(|it| !heading.is_empty() && parse::key(&it.heading) == *heading)
            .map(|it| &it.role)
            .collect()
    };
    let compared: Vec<bool> = learned
        .iter()
        .map(|(heading, role)| (roles(heading), role))
        .filter(|it| !it.0.is_empty())
        .map(|(read, role)| read.contains(&role))
        .collect();
    // An issuer may leave out a column, but half of its headings are there if this is the table.
    !compared.contains(&false) && 2 * compared.len() >= learned.len()
}

/// A heading has one role, which would take the other from a column with quantities before its descriptions.
fn holds_both(column: &Column, row: &Row) -> bool {
    let rect = |name: &str| Some(row.cells.get(name)?.evidence.as_ref()?.place.rect);
    let Some((words, quantity)) = rect(DESCRIPTION).zip(rect(QUANTITY)) else { return false };
    // A long description may run on under the figures, so only its start counts.
    let start = Rect { right: words.left + quantity.height(), ..words };
    [start, quantity].iter().all(|it| it.overlap_x(column.place.rect) > 0.0)
}
