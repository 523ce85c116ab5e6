//! Pages to a proposal: the class, the fields and the line items. Pure.

use crate::model::{
    Class, Column, Conventions, Embedded, Field, FieldSpec, Knowledge, LineItem, Page, PageRange, Place, Proposal,
    Reading, Record, ScoredCandidate,
};

/// The documents in a file, each with its pages.
pub fn documents(reading: &Reading, knowledge: &Knowledge) -> Vec<(PageRange, Proposal)> {
    let range = PageRange { first: 1, last: reading.pages.len() as u32 };
    vec![(range, document(&reading.pages, reading.embedded.as_ref(), knowledge, None))]
}

/// One document. `class` is the class that a person chose, if any.
pub fn document(
    _pages: &[Page],
    _embedded: Option<&Embedded>,
    knowledge: &Knowledge,
    class: Option<&Class>,
) -> Proposal {
    let class = class.unwrap_or(&knowledge.classes[0]);
    let fields = class.fields.iter().map(|spec| (spec.name.clone(), Field::default())).collect();
    Proposal { record: Record { class: class.name.clone(), fields, ..Record::default() }, ..Proposal::default() }
}

/// The value that a person means by clicking or boxing `area`, with its evidence.
pub fn value_at(_pages: &[Page], _area: Place, _spec: &FieldSpec, _conventions: Conventions) -> Option<Field> {
    None
}

/// The line items again, from the table in `area` if one is given, with the roles that a person gave to columns.
pub fn line_items(
    _pages: &[Page],
    _class: &Class,
    _conventions: Conventions,
    _area: Option<Place>,
    _roles: &[Column],
) -> (Vec<Column>, Vec<LineItem>) {
    (Vec::new(), Vec::new())
}

/// The likeliest candidates of every field with their scores, to draw over the page.
pub fn explain(_pages: &[Page], _knowledge: &Knowledge, _class: &Class) -> Vec<ScoredCandidate> {
    Vec::new()
}
