//! The values in the cells of a user's columns: printed ones, and those taken from another column.

pub use super::choice::doubtful;
use super::choice::{not_of_type, too_hard, with_other_reading};
use super::values::{self, TooHard};
use crate::model::{Conventions, Evidence, Field, FieldKind, FieldSpec, Row, TableSpec};

/// The value of `spec` in a cell's text, or a doubt if the cell holds something else. The caller gives it its confidence.
pub fn cell(spec: &FieldSpec, evidence: Evidence, conventions: Conventions) -> Option<Field> {
    let field = match values::find(spec, &evidence.text, conventions) {
        _ if values::is_blank(&evidence.text) => return None,
        Ok(Some(value)) => {
            let field = with_other_reading(Field { value: Some(value.stored.into()), ..Field::default() }, value.other);
            if spec.from.is_some() {
                let text = evidence.text[value.bytes].to_owned();
                return Some(Field { evidence: Some(Evidence { text, ..evidence }), ..field });
            }
            let rest = [&evidence.text[..value.bytes.start], &evidence.text[value.bytes.end..]].concat();
            let has_more_figures =
                spec.kind.is_numeric() && spec.pattern.is_none() && rest.contains(|it: char| it.is_ascii_digit());
            if has_more_figures {
                Field { value: field.value, ..doubtful("The cell holds more than one number".into()) }
            } else {
                field
            }
        }
        // Free text need not hold everything, but an account with wrong check digits must not pass for none.
        Ok(None)
            if spec.from.is_some() && !(spec.kind == FieldKind::Iban && values::has_iban_shape(&evidence.text)) =>
        {
            return None;
        }
        Ok(None) => doubtful(not_of_type(spec, &evidence.text)),
        Err(TooHard) => doubtful(too_hard(spec)),
    };
    Some(Field { evidence: Some(evidence), ..field })
}

/// Fills the columns that are taken from another.
pub fn derive(table: &TableSpec, rows: &mut [Row], conventions: Conventions) {
    for (spec, source) in table.columns.iter().filter_map(|spec| Some((spec, spec.from.as_ref()?))) {
        for row in rows.iter_mut().filter(|row| row.value(&spec.name).is_none()) {
            let field = row.cells.get(source).and_then(|source| taken_from(spec, source, conventions));
            row.cells.extend(field.map(|field| (spec.name.clone(), field)));
        }
    }
}

/// The value of `spec` within the text of another field or cell, as sure as that is.
pub fn taken_from(spec: &FieldSpec, source: &Field, conventions: Conventions) -> Option<Field> {
    let field = cell(spec, Evidence { text: source.text()?, place: source.evidence.as_ref()?.place }, conventions)?;
    Some(if field.needs_review { field } else { Field { confidence: source.confidence, ..field } })
}
