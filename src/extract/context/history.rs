//! What an issuer's approved documents settle beyond the places of its values.

use std::collections::{BTreeMap, BTreeSet};

use super::{field_for, has_own_label};
use crate::extract::accounts::fingerprint;
use crate::extract::candidates::Candidate;
use crate::extract::ranker::Ranking;
use crate::extract::sought::{Pool, Sought};
use crate::extract::spots;
use crate::extract::table::TOO_LONG;
use crate::extract::text::Text;
use crate::model::{Class, Field, Finding, FindingCode, Profile, Record, Role, Row, Table};
use crate::parse;

/// A cell that is less likely than this is asked about until so many of the issuer's documents have been approved.
const LIKELY_CELL: f32 = 0.5;
const APPROVALS_FOR_ANY_CELL: u32 = 2;
/// So many approved numbers of one shape make another shape remarkable.
const NUMBERS_FOR_A_SHAPE: u32 = 2;

fn usual_key(value: &str) -> String {
    fingerprint(&parse::name_key(value))
}

/// See `Profile::usual`. An empty field has an empty fingerprint.
pub fn usual(class: &Class, approved: &Record) -> BTreeMap<String, String> {
    let seldom_changes = |name: &String| {
        let pool = Sought::of(&class.name, name).map(|sought| sought.pool);
        name == "bank_account" || pool.is_some_and(|it| !matches!(it, Pool::Amounts | Pool::Dates | Pool::Identifiers))
    };
    let fields = approved.fields.iter().filter(|(name, _)| seldom_changes(name));
    fields.map(|(name, field)| (name.clone(), field.value.as_deref().map(usual_key).unwrap_or_default())).collect()
}

pub fn is_usual(profile: &Profile, name: &str, value: &str) -> bool {
    profile.usual.get(name).is_some_and(|usual| !usual.is_empty() && *usual == usual_key(value))
}

/// The issuer's usual currency settles a shared sign, but not against one that the page spells out.
pub fn is_usual_currency(profile: &Profile, currency: &Candidate) -> bool {
    profile.currency.as_ref() == Some(&currency.value) && !currency.features.has("sign_is_spelled_otherwise")
}

pub fn usually_has(profile: &Profile, name: &str) -> bool {
    profile.usual.get(name).is_some_and(|usual| !usual.is_empty())
}

pub fn number_shapes(class: &Class, approved: &Record) -> BTreeSet<String> {
    field_for(class, approved, Role::Number).and_then(|it| it.value.as_deref()).map(parse::shape).into_iter().collect()
}

pub fn is_odd_number(profile: &Profile, number: &str) -> bool {
    profile.documents >= NUMBERS_FOR_A_SHAPE
        && profile.number_shapes.len() == 1
        && !profile.number_shapes.contains(&parse::shape(number))
}

/// Whether a field was empty on every approved document, and nothing on this page is newly labelled as it.
pub fn stays_empty(text: &Text, profile: &Profile, name: &str, sought: &Sought, ranking: &Ranking) -> bool {
    let Some(mistaken) = profile.spots.get(name).filter(|spot| spot.as_ref().is_none_or(|spot| spot.wrong)) else {
        return false;
    };
    ranking.iter().filter_map(|choice| choice.candidate).all(|rival| {
        !has_own_label(sought, rival) || mistaken.as_ref().is_some_and(|spot| spots::fits(text, spot, rival))
    })
}

/// The same for a doubt about any row.
fn doubt_key(column: &str, reason: &str) -> String {
    fingerprint(&column.chars().chain(reason.chars()).filter(|letter| !letter.is_numeric()).collect::<String>())
}

fn doubts_rows(finding: &Finding, table: &str) -> bool {
    finding.code == FindingCode::UncertainLines && finding.fields == [table]
}

/// See `Profile::answered`.
pub fn answered(proposed: &Record, approved: &Record) -> BTreeMap<String, Option<BTreeSet<String>>> {
    let values = |rows: &[Row]| rows.iter().map(crate::extract::row_values).collect::<Vec<_>>();
    let doubts = |table: &str| {
        let cells = proposed.rows(table).iter().flat_map(|row| &row.cells).filter(|(_, cell)| cell.needs_review);
        let findings = proposed.findings.iter().filter(|finding| doubts_rows(finding, table));
        let of_cells = cells.map(|(column, cell)| doubt_key(column, &cell.reason));
        of_cells.chain(findings.map(|finding| doubt_key("", &finding.message))).collect()
    };
    let answer = |table: &String| (values(proposed.rows(table)) == values(approved.rows(table))).then(|| doubts(table));
    approved.tables.keys().map(|table| (table.clone(), answer(table))).collect()
}

/// Does not ask again about rows that are printed and read as those which a person found right. Sums are still checked.
pub fn drop_answered(text: &Text, profile: &Profile, record: &mut Record) {
    // On a scan, each doubt is about other letters.
    if text.is_scan() {
        return;
    }
    let mut headings = record.printed_columns(Table::LINE_ITEMS).iter().filter(|it| !it.heading.is_empty());
    let is_as_approved =
        headings.all(|it| profile.columns.get(&parse::key(&it.heading)).is_none_or(|role| *role == it.role));
    for (table, answered) in profile.answered.iter().filter(|_| is_as_approved) {
        let Some(answered) = answered else { continue };
        let is_answered = |message: &str| message.ends_with(TOO_LONG) || answered.contains(&doubt_key("", message));
        record.findings.retain(|it| !(doubts_rows(it, table) && is_answered(&it.message)));
        let rows = record.tables.get_mut(table).into_iter().flat_map(|table| &mut table.rows);
        for (column, cell) in rows.flat_map(|row| row.cells.iter_mut()) {
            if cell.needs_review
                && (cell.confidence >= LIKELY_CELL || profile.documents >= APPROVALS_FOR_ANY_CELL)
                && answered.contains(&doubt_key(column, &cell.reason))
            {
                let reason = "Read as the rows that were approved for this issuer".to_owned();
                *cell = Field { needs_review: false, reason, ..std::mem::take(cell) };
            }
        }
    }
}
