//! Offers fields and columns for a class from what a document shows.

use anyhow::Result;

use crate::model::audit::RESERVED_COLUMNS;
use crate::model::{Conventions, DocumentId, FieldKind, FieldSpec, Pair, Place, Snippet, class_file};
use crate::workspace::Workspace;
use crate::{layout, parse};

/// A long sheet shows all its labels and columns on its first pages.
const MOST_PAGES: usize = 10;
const EXAMPLES_OF_A_COLUMN: usize = 20;

/// A field or column, ready to go into a class.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// The name is empty if no label was found; the user gives one.
    pub spec: FieldSpec,
    /// As printed.
    pub label: String,
    /// The value as printed, or a column's first.
    pub example: String,
    pub place: Place,
}

/// In reading order, each name once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suggestions {
    pub fields: Vec<Suggestion>,
    pub columns: Vec<Suggestion>,
}

impl Workspace {
    /// A field for each label-value pair of a document, and a column for each column of its tables.
    pub fn suggestions(&self, id: DocumentId) -> Result<Suggestions> {
        let mut found = Suggestions::default();
        let add = |list: &mut Vec<Suggestion>, new: Suggestion| {
            if !new.spec.name.is_empty() && list.iter().all(|known| known.spec.name != new.spec.name) {
                list.push(new);
            }
        };
        for page in self.pages(id)?.iter().take(MOST_PAGES) {
            let outline = layout::outline(page);
            for Pair { label, value } in &outline.pairs {
                add(
                    &mut found.fields,
                    suggestion(&label.text, &[value], Place { page: page.number, rect: value.rect }),
                );
            }
            for table in &outline.tables {
                for (index, heading) in table.header.iter().enumerate() {
                    let cells = table.rows.iter().map(|row| &row[index]).filter(|cell| !cell.text.is_empty());
                    let examples: Vec<&Snippet> = cells.take(EXAMPLES_OF_A_COLUMN).collect();
                    let place = Place { page: page.number, rect: heading.rect };
                    add(&mut found.columns, suggestion(&heading.text, &examples, place));
                }
            }
        }
        for column in &mut found.columns {
            if found.fields.iter().any(|field| field.spec.name == column.spec.name) {
                column.spec.name.insert_str(0, "line_");
            }
        }
        Ok(found)
    }

    /// A field for the value at a clicked word's box or in a dragged box; `None` if no text is there. Its label is in
    /// `spec.labels`, so it is found under any name.
    pub fn suggestion_at(&self, id: DocumentId, area: Place) -> Result<Option<Suggestion>> {
        let page = self.page(id, area.page)?;
        let Some(pointed) = layout::text_in(&page, area.rect) else { return Ok(None) };
        let outline = layout::outline(&page);
        let pair = outline.pairs.into_iter().find(|pair| pair.value.rect.holds_centre_of(pointed.rect));
        let (label, value) = match pair {
            Some(pair) if pair.value.text.len() >= pointed.text.len() => (pair.label.text, pair.value),
            Some(pair) => (pair.label.text, pointed),
            None => (String::new(), pointed),
        };
        Ok(Some(suggestion(&label, &[&value], Place { page: area.page, rect: value.rect })))
    }
}

fn suggestion(label: &str, examples: &[&Snippet], place: Place) -> Suggestion {
    let label = label.trim_end_matches([':', ' ']).to_owned();
    let mut name = class_file::name_from(&label);
    if RESERVED_COLUMNS.contains(&name.as_str()) {
        name.insert_str(0, "own_");
    }
    let kinds: Vec<FieldKind> = examples.iter().map(|example| kind_of(&name, &example.text)).collect();
    let commonest = kinds.iter().copied().max_by_key(|kind| kinds.iter().filter(|other| *other == kind).count());
    let labels = Vec::from_iter((!label.is_empty()).then(|| label.clone()));
    let spec = FieldSpec { name, kind: commonest.unwrap_or_default(), labels, ..FieldSpec::default() };
    let example = examples.first().map(|example| example.text.clone()).unwrap_or_default();
    Suggestion { spec, label, example, place }
}

fn kind_of(name: &str, text: &str) -> FieldKind {
    let conventions = Conventions { decimal_comma: None, day_first: Some(true) };
    let reads_as = |kind| matches!(parse::typed(kind, text, conventions), Ok(Some(_)));
    let says = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let names_a_thing = says(&["id", "no", "nr", "number", "code", "ref", "reference", "zip", "account"]);
    let is_bare = text.chars().all(|letter| letter.is_ascii_digit());
    match () {
        () if text.len() > 100 => FieldKind::Paragraph,
        () if text.contains('@') && reads_as(FieldKind::Email) => FieldKind::Email,
        () if digits == 0 => FieldKind::Text,
        () if digits >= 7 && (text.starts_with('+') || says(&["phone", "tel", "telephone", "mobile", "fax"])) => {
            FieldKind::Phone
        }
        () if text.starts_with(char::is_alphabetic) && reads_as(FieldKind::Iban) => FieldKind::Iban,
        () if !is_bare && !names_a_thing && reads_as(FieldKind::Date) => FieldKind::Date,
        () if is_bare && digits <= 4 && !names_a_thing && !text.starts_with('0') => FieldKind::Number,
        () if text.ends_with('%') && reads_as(FieldKind::Number) => FieldKind::Number,
        () if !is_bare && !names_a_thing && reads_as(FieldKind::Money) => FieldKind::Money,
        () if !text.contains(' ') => FieldKind::Id,
        () => FieldKind::Text,
    }
}
