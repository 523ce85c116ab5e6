//! Lays people's edits over the machine's proposal.

use jiff::civil::Date;

use crate::model::review::{Edits, Target};
use crate::model::{Class, Field, FieldSpec, Finding, FindingCode, Origin, Record, Row, Table};

/// The columns of the taxes, and the fields that print the same amounts where there is one rate.
const TAX_FIGURES: [(&str, &str); 2] = [("base", "subtotal"), ("amount", "tax")];

/// The proposal with those edits that its class has a place for. It has every field and table of the class.
pub(super) fn overlaid(proposal: &Record, edits: &Edits, class: &Class) -> Record {
    let mut record = proposal.clone();
    let mut proposed = std::mem::take(&mut record.fields);
    for FieldSpec { name, .. } in &class.fields {
        let (name, field) = proposed.swap_remove_entry(name).unwrap_or_else(|| (name.clone(), Default::default()));
        let field = edits.fields.get(&name).cloned().unwrap_or(field);
        record.fields.insert(name, field);
    }
    if edits.class.as_ref() == Some(&record.class) {
        record.class_confidence = 1.0;
        record.findings.retain(|finding| finding.code != FindingCode::UncertainClass);
    }
    follow_date_order(&mut record, proposal);
    if class.has_totals() {
        follow_corrected_tax(&mut record, proposal);
    }
    let mut proposed = std::mem::take(&mut record.tables);
    for spec in &class.tables {
        let mut table = proposed.shift_remove(&spec.name).unwrap_or_default();
        if let Some(frozen) = edits.tables.get(&spec.name).filter(|frozen| frozen.fits(spec)) {
            let mut fitting = None;
            let known_cells = |row: &Row| {
                let (own, mut columns) = (Some(row.cells.digest().columns), spec.columns.iter());
                if own == fitting || row.cells.keys().all(|name| columns.any(|column| column.name == *name)) {
                    fitting = own;
                    return row.clone();
                }
                let cells = spec.columns.iter().filter_map(|column| row.cells.get_key_value(&column.name));
                Row { id: row.id, cells: cells.map(|(name, cell)| (name.clone(), cell.clone())).collect() }
            };
            let Table { columns, rows, adjustments } = &frozen.table;
            let rows = rows.iter().map(known_cells).collect();
            table = Table { columns: columns.clone(), rows, adjustments: adjustments.clone() };
            record.findings.retain(|finding| !(frozen.confirmed && doubts_table(finding, &spec.name)));
        }
        record.tables.insert(spec.name.clone(), table);
    }
    record
}

fn doubts_table(finding: &Finding, table: &str) -> bool {
    finding.code == FindingCode::UncertainLines && finding.fields.iter().all(|name| Target::root_of(name) == table)
}

/// A document writes all its dates one way. If a person took the other reading of one, the others lead with theirs.
fn follow_date_order(record: &mut Record, proposal: &Record) {
    let ambiguous = proposal.findings.iter().filter(|finding| finding.code == FindingCode::AmbiguousDate);
    let turned = |name: &String| {
        let date = proposal.date(name)?;
        Some(Date::new(date.year(), date.day(), date.month()).ok()?.to_string())
    };
    let dates = ambiguous.flat_map(|finding| &finding.fields).filter_map(|name| Some((name, turned(name)?)));
    let dates: Vec<_> = dates.collect();
    if !dates.iter().any(|(name, turned)| record.value(name) == Some(turned)) {
        return;
    }
    for (name, turned) in dates {
        let Some(field) = record.fields.get_mut(name).filter(|field| !field.is_settled()) else { continue };
        let (Some(value), Some(other)) =
            (&mut field.value, field.runners_up.iter_mut().find(|it| *it.value == *turned))
        else {
            continue;
        };
        std::mem::swap(value, &mut other.value);
    }
}

/// With one rate, the row and the totals are the same printed figures, so a person corrects them only once.
fn follow_corrected_tax(record: &mut Record, proposal: &Record) {
    let Some(taxes) = record.tables.get_mut(Table::TAXES).filter(|taxes| taxes.rows.len() == 1) else { return };
    for (column, name) in TAX_FIGURES {
        let Some((cell, field)) = taxes.rows[0].cells.get_mut(column).zip(record.fields.get(name)) else { continue };
        if field.is_settled() && cell.amount().is_some() && cell.amount() == proposal.amount(name) {
            let origin = if field.origin == Origin::Entered { Origin::Computed } else { cell.origin };
            let evidence = cell.evidence.take().filter(|_| origin == cell.origin).or(field.evidence.clone());
            *cell =
                Field { reason: format!("The same as the {name}"), ..Field::certain(field.text(), origin, evidence) };
        }
    }
    if taxes.rows[0].value("amount").is_none() && record.fields.get("tax").is_some_and(Field::is_settled) {
        taxes.rows.clear();
    }
}

/// What the machine proposed for a field, or for a cell of the same row wherever that now stands.
pub(super) fn machine_value(proposal: &Record, record: &Record, name: &str) -> Option<String> {
    let value = match Target::named(name) {
        Target::Field(name) => proposal.value(&name),
        Target::Cell { table, row, column } => {
            let (id, rows) = (record.rows(&table).get(row)?.id, proposal.rows(&table));
            rows[rows.binary_search_by_key(&id, |row| row.id).ok()?].value(&column)
        }
    };
    value.map(str::to_owned)
}
