//! Gathers the doubts that are one question, so that a person is asked it once.
//!
//! It changes only how findings are cut. Every field and cell keeps its mark and its reason.

use indexmap::{IndexMap, IndexSet};
use rust_decimal::Decimal;

use super::{MOST_ROW_FINDINGS, stated};
use crate::model::review::Target;
use crate::model::{Check, Class, FieldKind, FieldSpec, Finding, FindingCode, Record, Role, Row, Table};

/// More doubts than this cannot be seen at once.
const MOST_AT_ONCE: usize = 6;
/// Rows that are off by shares that agree in this many digits are off for the same cause.
const SAME_SHARE_DIGITS: u32 = 3;

/// What a doubt is about. Values of one topic are printed together and read against each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Amounts,
    Parties,
    Account,
}

impl Topic {
    fn of_field(spec: &FieldSpec, class: &Class) -> Option<Self> {
        let is_summed = |check: &Check| match check {
            Check::Sum { of, equals } => of.iter().chain([equals]).any(|it| it.table.is_none() && it.name == spec.name),
            Check::Totals {} => true,
            _ => false,
        };
        match class.role_of(&spec.name) {
            Some(Role::Issuer | Role::IssuerAddress | Role::IssuerTaxId | Role::Buyer | Role::BuyerTaxId) => {
                Some(Self::Parties)
            }
            _ if spec.kind == FieldKind::Money && class.checks.iter().any(is_summed) => Some(Self::Amounts),
            _ if ["iban", "bic", "bank_account"].contains(&spec.name.as_str()) => Some(Self::Account),
            _ => None,
        }
    }

    fn question(self) -> &'static str {
        match self {
            Self::Amounts => "Are the amounts right?",
            Self::Parties => "Who is it from, and who is it to?",
            Self::Account => "Is this the account to pay?",
        }
    }
}

pub fn gather(record: &mut Record, class: &Class) {
    let mut findings = with_one_finding_a_cause(std::mem::take(&mut record.findings), record, class);
    for (topic, names) in marked_by_topic(record, class) {
        ask_together(&mut findings, topic, &names);
    }
    for (name, table) in record.tables.iter().filter(|(name, _)| !rests_on_totals(name, class)) {
        let of_rows = rows_in_like_doubt(name, table, &findings);
        findings.extend(of_rows);
    }
    record.findings = findings;
}

fn rests_on_totals(table: &str, class: &Class) -> bool {
    table == Table::TAXES && class.has_totals()
}

fn is_named(name: &str, findings: &[Finding]) -> bool {
    findings.iter().flat_map(|finding| &finding.fields).any(|named| named == name)
}

/// The columns in which a row has a doubt that nobody has settled.
fn doubted_columns(row: &Row) -> Vec<&str> {
    let doubted = row.cells.iter().filter(|(_, cell)| cell.needs_review && !cell.is_settled());
    doubted.map(|(column, _)| column.as_str()).collect()
}

fn marked_by_topic(record: &Record, class: &Class) -> IndexMap<Topic, Vec<String>> {
    let mut topics = IndexMap::<_, Vec<_>>::new();
    for spec in &class.fields {
        let is_doubted = record.fields.get(&spec.name).is_some_and(|field| field.needs_review && !field.is_settled());
        if let Some(topic) = Topic::of_field(spec, class).filter(|_| is_doubted) {
            topics.entry(topic).or_default().push(spec.name.clone());
        }
    }
    if class.has_totals() {
        for (index, row) in record.rows(Table::TAXES).iter().enumerate().take(MOST_ROW_FINDINGS) {
            let cells = doubted_columns(row).into_iter().map(|it| Target::cell(Table::TAXES, index, it).to_string());
            topics.entry(Topic::Amounts).or_default().extend(cells);
        }
    }
    topics
}

/// Amounts that do not add up are the question already, and the other doubted amounts may be its answer.
fn ask_together(findings: &mut Vec<Finding>, topic: Topic, names: &[String]) {
    let alone: Vec<String> = names.iter().filter(|name| !is_named(name, findings)).cloned().collect();
    let is_about_sums = |finding: &&mut Finding| {
        topic == Topic::Amounts && matches!(finding.code, FindingCode::SumMismatch | FindingCode::TaxMismatch)
    };
    if let Some(failed) = findings.iter_mut().find(is_about_sums) {
        let room = MOST_AT_ONCE.saturating_sub(failed.fields.len());
        return failed.fields.extend(alone.into_iter().take(room));
    }
    let questions =
        names.chunks(MOST_AT_ONCE).filter(|some| some.len() > 1 && some.iter().any(|it| alone.contains(it)));
    findings.extend(questions.map(|some| related_doubts(topic.question(), some.to_vec())));
}

fn related_doubts(question: &str, fields: Vec<String>) -> Finding {
    Finding { fields, ..Finding::new(FindingCode::RelatedDoubts, &[], question) }
}

/// The doubted cells of a row are one question, and so are those of rows that are doubted in the same columns.
fn rows_in_like_doubt(name: &str, table: &Table, findings: &[Finding]) -> Vec<Finding> {
    let mut alike = IndexMap::<_, Vec<_>>::new();
    for (index, row) in table.rows.iter().enumerate().filter(|(_, row)| row.is_marked()) {
        alike.entry(doubted_columns(row)).or_default().push(index);
    }
    let mut questions = Vec::new();
    for (columns, rows) in alike.iter().filter(|(columns, _)| !columns.is_empty()) {
        let titles = columns.iter().map(|column| Class::title_of(column)).collect::<Vec<_>>().join(", ");
        let cells = |&row: &usize| columns.iter().map(move |column| Target::cell(name, row, column).to_string());
        let together = rows.chunks((MOST_AT_ONCE / columns.len()).max(1)).take(MOST_ROW_FINDINGS);
        for names in together.map(|rows| rows.iter().flat_map(cells).collect::<Vec<_>>()) {
            if names.len() > 1 && !names.iter().any(|name| is_named(name, findings)) {
                questions.push(related_doubts(&format!("{titles}: are these cells right?"), names));
            }
        }
    }
    questions.truncate(MOST_ROW_FINDINGS);
    questions
}

/// What several findings can have in common.
#[derive(PartialEq, Eq, Hash)]
enum Cause {
    /// Nothing tells whether the day or the month comes first.
    DateOrder,
    /// The rows of this table are off by the same share, as under a discount that no column shows.
    Share(String, Decimal),
    /// Most rows of this table are off, as when a column was mistaken.
    Columns(String),
    /// That of the finding at this position alone.
    Own(usize),
}

fn with_one_finding_a_cause(findings: Vec<Finding>, record: &Record, class: &Class) -> Vec<Finding> {
    let causes: Vec<_> = (0..findings.len()).map(|index| cause(index, &findings, record, class)).collect();
    let mut by_cause = IndexMap::<_, Vec<_>>::new();
    for (cause, finding) in causes.into_iter().zip(findings) {
        by_cause.entry(cause).or_default().push(finding);
    }
    let joined = |(cause, mut alike): (Cause, Vec<Finding>)| {
        let fields: IndexSet<_> = alike.iter().flat_map(|finding| finding.fields.clone()).collect();
        let (others, first) = (alike.len() - 1, alike.swap_remove(0));
        let more = if others == 1 { "1 more row is".to_owned() } else { format!("{others} more rows are") };
        let message = match cause {
            _ if others == 0 => first.message,
            Cause::DateOrder => "Nothing tells whether the day or the month comes first".to_owned(),
            Cause::Share(..) => format!("{}. {more} off by the same share", first.message),
            Cause::Columns(_) | Cause::Own(_) => {
                format!("{}. {more} off too, so a column may be mistaken", first.message)
            }
        };
        Finding { fields: Vec::from_iter(fields), message, ..first }
    };
    by_cause.into_iter().map(joined).collect()
}

fn cause(index: usize, findings: &[Finding], record: &Record, class: &Class) -> Cause {
    let wrong_cell = |finding: &Finding| match Target::named(finding.fields.last()?) {
        Target::Cell { table, row, column } if finding.code == FindingCode::LineMismatch => Some((table, row, column)),
        _ => None,
    };
    let share = |(table, row, column): &(String, usize, String)| {
        let ([quantity, price], row) = (stated::factors(class, table, column)?, record.rows(table).get(*row)?);
        let product = row.amount(quantity)?.checked_mul(row.amount(price)?)?;
        row.amount(column)?.checked_div(product)?.abs().round_sf(SAME_SHARE_DIGITS).map(|it| it.normalize())
    };
    let Some(cell) = wrong_cell(&findings[index]) else {
        return if findings[index].code == FindingCode::AmbiguousDate { Cause::DateOrder } else { Cause::Own(index) };
    };
    let (table, own_share) = (cell.0.clone(), share(&cell));
    let wrong: Vec<_> = findings.iter().filter_map(wrong_cell).filter(|other| other.0 == table).collect();
    let most_are_wrong = 2 * wrong.len() > record.rows(&table).len().min(MOST_ROW_FINDINGS);
    let all_share = own_share.is_some() && wrong.iter().all(|other| share(other) == own_share);
    match own_share {
        _ if most_are_wrong && !all_share => Cause::Columns(table),
        Some(share) => Cause::Share(table, share),
        None => Cause::Own(index),
    }
}
