//! Pages to a proposal: the class, the fields and the line items. Pure.

mod accounts;
mod candidates;
mod class;
mod context;
mod country;
mod currency;
mod document;
mod embedded;
mod fields;
mod first_reading;
mod issuer;
mod judge;
mod labels;
pub mod own;
mod payment;
mod pointed;
mod ranker;
mod sought;
mod split;
mod spots;
mod table;
mod teaching;
mod text;
mod thousandths;
mod together;
mod totals;
mod trial;
mod trust;
mod weights;

pub use context::{Own, issuer_of, objects, template_key};
pub use embedded::place_data;
pub use first_reading::{FirstReadings, Reuse};
pub use teaching::{Observation, observe};
pub use trial::explain;
pub use weights::{Weights, softmax};

/// What fitting and evaluating the weights need.
pub mod fitting {
    pub use super::judge::{Answer, Claim, Question, RowValues, TaggedLine, Tagging, Transcript};
    pub use super::table::keyed::Located;
    pub use super::table::tags::{HEAD_COUNT, Pass, Step, Tag, Tags, expect};
    pub use super::trial::{Trial, classify, locate, trial};
    pub use super::trust::SURE;
    pub use super::weights::{NETWORKS, Tally, UNITS};
}

use self::document::Document;
use self::judge::{Judge, RowValues};
use self::table::{Hints, Search};
use self::text::{Mention, PageText, Text};
use crate::model::{
    Class, Column, Conventions, Embedded, Evidence, Field, FieldKind, FieldSpec, Knowledge, Origin, Outline, Page,
    PageRange, Place, Proposal, QrCode, Reading, Record, Row, Table, signs,
};
use crate::{layout, parse};

/// The documents in a file, each with its pages.
pub fn documents(reading: &Reading, knowledge: &Knowledge, reuse: Reuse) -> Vec<(PageRange, Proposal)> {
    let pages = PageText::all(&reading.pages);
    let split = |pages: &[PageText]| split::documents(pages, knowledge);
    let propose = |range: std::ops::Range<usize>, embedded| {
        propose(&pages[range], embedded, &reading.codes, knowledge, None, reuse)
    };
    let parts = embedded::documents(&pages, &reading.embedded, split, |range| propose(range, None).record);
    let numbered = |range: &std::ops::Range<usize>| PageRange { first: range.start as u32 + 1, last: range.end as u32 };
    parts.into_iter().map(|(range, embedded)| (numbered(&range), propose(range, embedded))).collect()
}

/// One document. `class` is the class that a person chose, if any.
pub fn document(pages: &[Page], embedded: Option<&Embedded>, knowledge: &Knowledge, class: Option<&Class>) -> Proposal {
    propose(&PageText::all(pages), embedded, &[], knowledge, class, Reuse::Nothing)
}

/// The same for all that was read of its pages.
pub fn document_of(reading: &Reading, knowledge: &Knowledge, class: Option<&Class>, reuse: Reuse) -> Proposal {
    propose(&PageText::all(&reading.pages), reading.embedded.first(), &reading.codes, knowledge, class, reuse)
}

fn propose(
    pages: &[PageText],
    embedded: Option<&Embedded>,
    codes: &[QrCode],
    knowledge: &Knowledge,
    class: Option<&Class>,
    reuse: Reuse,
) -> Proposal {
    let text = Text::new(split::without_copies(embedded::without_attachments(pages, embedded)));
    let mut proposal = Document { judge: &Judge::fitted(), text, embedded, knowledge }.propose(class, reuse);
    if let Some(class) = class.or_else(|| knowledge.class(&proposal.record.class)) {
        payment::confirm(&text, class, codes, &mut proposal.record);
    }
    proposal
}

/// A page's lines, label-value pairs and tables. The tables of `class`, or else of the built-in class that the page
/// seems to have, are those that extraction finds.
pub fn outline(page: &Page, class: Option<&Class>) -> Outline {
    let pages = PageText::all(std::slice::from_ref(page));
    let text = Text::new(&pages);
    let class = class.or_else(|| Class::built_in_named(class::rank(&Judge::fitted(), &text)[0].0));
    layout::outline(page, table::printed::tables(&text, class.unwrap_or(&Class::default())))
}

/// The values of a row's cells.
pub fn row_values(row: &Row) -> RowValues {
    row.cells.iter().filter_map(|(name, cell)| Some((name.clone(), cell.text()?))).collect()
}

/// The value that a person means by clicking or boxing `area`, with its evidence.
pub fn value_at(pages: &[Page], area: Place, spec: &FieldSpec, conventions: Conventions) -> Option<Field> {
    let page = pages.iter().find(|page| page.number == area.page)?;
    let words = layout::text_in(page, area.rect)?;
    let texts = PageText::all(std::slice::from_ref(page));
    let text = Text { conventions, ..Text::new(&texts) };
    // A click on one word of a date or an amount means all of it.
    let touched = text.all().filter(|&at| text.segment(at).rect.intersects(words.rect)).map(|at| text.whole(at));
    let is_wording = matches!(spec.kind, FieldKind::Text | FieldKind::Id | FieldKind::Paragraph | FieldKind::Phone);
    let values = touched.filter(|_| !is_wording).flat_map(|whole: Mention| spots::values_in(&text, &whole, spec.kind));
    let overlap = |evidence: &Evidence| {
        evidence.place.rect.overlap_x(words.rect).min(evidence.place.rect.overlap_y(words.rect) * 100.0)
    };
    let found = values
        .filter(|value| overlap(&value.evidence) > 0.0)
        .max_by(|a, b| overlap(&a.evidence).total_cmp(&overlap(&b.evidence)));
    let (value, evidence) = match found {
        Some(candidate) => (candidate.value, candidate.evidence),
        None => {
            let bare = if spec.kind == FieldKind::Id {
                words.text.rsplit([':', '#']).next().unwrap_or_default()
            } else {
                &words.text
            };
            let value = parse::typed(spec.kind, bare.trim_end_matches([',', ';']), conventions).ok()??;
            (value, Evidence { text: words.text, place: Place { page: area.page, rect: words.rect } })
        }
    };
    Some(Field::certain(Some(value), Origin::Entered, Some(evidence)))
}

/// One of a class's tables again, from `area` if one is given, with the roles that a person gave to columns.
pub fn table(
    pages: &[Page],
    class: &Class,
    name: &str,
    record: &Record,
    area: Option<Place>,
    roles: &[Column],
) -> Table {
    let pages = PageText::all(pages);
    let pages = if area.is_some() { &pages[..] } else { split::without_copies(&pages) };
    let (text, judge) = (Text { conventions: record.conventions, ..Text::new(pages) }, Judge::fitted());
    let hints = Hints { given: roles, learned: None };
    let found = class
        .table(name)
        .and_then(|table| table::find(&judge, &text, Search { class, table, hints, area, others: &[] }));
    let Some(mut found) = found else { return Table::default() };
    let mut record = Record { tables: [(name.to_owned(), std::mem::take(&mut found.table))].into(), ..record.clone() };
    if !found.movements.is_empty() {
        table::signs::settle(&judge, &text, Some(&found), &candidates::amounts::find(&text, Some(&found)), &mut record);
    }
    let mut table = std::mem::take(record.table_mut(name));
    if class.name == Class::CREDIT_NOTE {
        signs::give_rows_sign(&mut table.rows, true);
    }
    table
}
