//! The questions that a record's prompt fields ask, and what their answers make of it.

use sha2::{Digest, Sha256};

use crate::model::review::Target;
use crate::model::{
    Class, Conventions, Field, FieldKind, FieldSpec, Finding, FindingCode, Origin, Record, Row, class_file,
};
use crate::parse;
use crate::store::language_model::Answer;

pub(super) struct Question<'a> {
    target: Target,
    spec: &'a FieldSpec,
    pub text: String,
    /// What its answer is kept under.
    pub hash: String,
}

pub(super) fn has_prompts(class: &Class) -> bool {
    class.fields_and_columns().any(|spec| spec.prompt.is_some())
}

/// One for each prompt field and cell that has something to go on and that no person has settled.
pub(super) fn questions<'a>(class: &'a Class, record: &Record) -> Vec<Question<'a>> {
    let question = |spec: &'a FieldSpec, line: Option<(Target, &Row)>| {
        let prompt = spec.prompt.as_deref()?;
        let value = |name: &str| line.as_ref().and_then(|line| line.1.value(name)).or_else(|| record.value(name));
        let present = line.as_ref().map_or(&record.fields, |line| &line.1.cells).get(&spec.name);
        if present.is_some_and(Field::is_settled) || class_file::placeholders(prompt).all(|name| value(name).is_none())
        {
            return None;
        }
        let form = match spec.kind {
            _ if !spec.choices.is_empty() => format!("Answer with exactly one of: {}.", spec.choices.join(", ")),
            FieldKind::Date => "Answer with only a date, as YYYY-MM-DD.".into(),
            FieldKind::Money | FieldKind::Number => "Answer with only a number, with a decimal point.".into(),
            _ => "Answer with only the text asked for.".into(),
        };
        let text = format!("{}\n\n{form}", class_file::filled(prompt, |name| value(name).unwrap_or_default()));
        let target = line.map_or_else(|| Target::Field(spec.name.clone()), |(cell, _)| cell);
        Some(Question { target, spec, hash: hex::encode(Sha256::digest(&text)), text })
    };
    let columns = class.tables.iter().flat_map(|table| table.columns.iter().map(|spec| (table.name.as_str(), spec)));
    let of_cells = columns.filter(|(_, spec)| spec.prompt.is_some()).flat_map(|(table, spec)| {
        let rows = record.rows(table).iter().enumerate();
        rows.filter_map(move |(index, row)| question(spec, Some((Target::cell(table, index, &spec.name), row))))
    });
    class.fields.iter().filter_map(|spec| question(spec, None)).chain(of_cells).collect()
}

impl Question<'_> {
    pub fn is_answered_in(&self, record: &Record) -> bool {
        record.at(&self.target).is_some_and(|field| field.value.is_some())
    }

    /// The answer as a value of the field, or why it is none.
    pub fn value_of(&self, answer: String) -> Answer {
        let spec = self.spec;
        if !spec.choices.is_empty() {
            let chosen = spec.choices.iter().find(|choice| parse::key(choice) == parse::key(&answer));
            return chosen.cloned().ok_or_else(|| "the answer was none of the choices".into());
        }
        let conventions = Conventions { decimal_comma: Some(false), day_first: None };
        let value = parse::typed(spec.kind, &answer, conventions).ok().flatten();
        value.ok_or_else(|| "the answer was not of the field's type".into())
    }

    /// `None` leaves the field empty and raises nothing: no language model is set.
    pub fn settle(&self, record: &mut Record, answer: Option<Answer>) {
        // Nothing tells how likely a written text is to be right; a number or date that no page shows needs a look.
        const UNKNOWN: f32 = 0.5;
        let is_prose = matches!(self.spec.kind, FieldKind::Text | FieldKind::Paragraph);
        let empty = Field { origin: Origin::Generated, ..Field::default() };
        let field = match answer {
            Some(Ok(value)) => {
                let reason = "Written by the language model.".into();
                Field { value: Some(value.into()), confidence: UNKNOWN, needs_review: !is_prose, reason, ..empty }
            }
            Some(Err(cause)) => {
                let reason = format!("{} was not written: {cause}.", self.spec.title());
                record.findings.push(Finding::new(FindingCode::GenerationFailed, &[&self.target.to_string()], &reason));
                Field { needs_review: true, reason, ..empty }
            }
            None => Field { reason: "A language model writes this, and none is set.".into(), ..empty },
        };
        match &self.target {
            Target::Field(name) => record.fields.insert(name.clone(), field),
            Target::Cell { table, row, column } => record.tables[table].rows[*row].cells.insert(column.clone(), field),
        };
    }
}
