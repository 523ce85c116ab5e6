//! A record and its neighbours to findings. Pure.

pub mod across;
mod amounts;

pub use amounts::lines_difference;

use crate::model::{Class, Field, FieldKind, Finding, FindingCode, Origin, Record};
use crate::parse;

/// Checks a proposal's record, with people's edits applied, against itself: drops the doubts that people
/// settled, adds the findings and marks the fields they concern.
pub fn within(record: &mut Record, class: &Class) {
    let mut findings = std::mem::take(&mut record.findings);
    findings.retain(|finding| {
        finding.fields.is_empty() || !finding.fields.iter().all(|name| is_settled(record, name, finding.code))
    });
    findings.extend(missing_fields(record, class));
    if class.is_built_in() {
        findings.extend(amounts::findings(record));
        findings.extend(date_order(record, class));
    }
    findings.extend(check_digits(record, class));

    let cells = record.line_items.iter_mut().flat_map(|item| item.cells.values_mut());
    record
        .fields
        .values_mut()
        .chain(cells)
        .filter(|field| field.is_settled())
        .for_each(|field| field.needs_review = false);
    for finding in &findings {
        for name in &finding.fields {
            if let Some(field) = field_mut(record, name) {
                field.needs_review = true;
                field.reason.clone_from(&finding.message);
            }
        }
    }
    record.findings = findings;
}

/// Accepting a value settles a doubt about it, but a failed check stands until the value is typed anew.
fn is_settled(record: &Record, name: &str, code: FindingCode) -> bool {
    let settles =
        |field: &Field| if code.is_failed_check() { field.origin == Origin::Entered } else { field.is_settled() };
    cell(name)
        .map_or(record.fields.get(name), |(row, column)| record.line_items.get(row)?.cells.get(column))
        .is_some_and(settles)
}

/// The row index and column of a name such as `line_items.2.amount`.
fn cell(name: &str) -> Option<(usize, &str)> {
    let (row, column) = name.strip_prefix("line_items.")?.split_once('.')?;
    Some((row.parse::<usize>().ok()?.checked_sub(1)?, column))
}

fn field_mut<'a>(record: &'a mut Record, name: &str) -> Option<&'a mut Field> {
    match cell(name) {
        Some((row, column)) => record.line_items.get_mut(row)?.cells.get_mut(column),
        None => record.fields.get_mut(name),
    }
}

fn missing_fields(record: &Record, class: &Class) -> Vec<Finding> {
    let missing = class.fields.iter().filter(|spec| spec.required && record.value(&spec.name).is_none());
    missing
        .map(|spec| Finding::new(FindingCode::MissingField, &[&spec.name], format!("{} is missing", spec.title())))
        .collect()
}

fn date_order(record: &Record, class: &Class) -> Option<Finding> {
    let issued = class.date_field()?;
    let (issue_date, due_date) = (record.value(&issued.name)?, record.value("due_date")?);
    let message = format!("The due date, {due_date}, is before the {}, {issue_date}", issued.title().to_lowercase());
    (due_date < issue_date).then(|| Finding::new(FindingCode::DateOrder, &["due_date", &issued.name], message))
}

fn check_digits(record: &Record, class: &Class) -> Vec<Finding> {
    let wrong = class.fields.iter().filter(|spec| {
        record.value(&spec.name).is_some_and(|value| match spec.kind {
            FieldKind::Iban => !parse::iban_is_valid(value),
            _ => spec.name.ends_with("tax_id") && parse::tax_id_is_valid(value) == Some(false),
        })
    });
    let message = |title: String| format!("{title} fails its check digits: it is misread or misprinted");
    wrong.map(|spec| Finding::new(FindingCode::InvalidIdentifier, &[&spec.name], message(spec.title()))).collect()
}
