//! Turns what a person points at or drags over into a field or columns that extract it.

use anyhow::Result;
use indexmap::IndexSet;

use super::plain_tables;
use super::suggestions::{Suggestion, Suggestions, columns_of, suggestion};
use crate::layout::{self, Layout, Segment};
use crate::model::{
    Class, DocumentId, FieldKind, FieldSpec, Knowledge, Page, Pair, Place, PrintedTable, Rect, Role, Snippet,
    class_file,
};
use crate::workspace::Workspace;
use crate::{extract, parse};

/// In words: the longest label, the longest text that a click takes whole, and how much of a sentence marks the place of a value in it.
const LONGEST_LABEL: usize = 5;
const LONGEST_NAME: usize = 10;
const CONTEXT: usize = 3;
/// In font sizes: how far from a value a text may stand to be tried as its label.
const FARTHEST_BESIDE: f32 = 16.0;
const FARTHEST_ABOVE: f32 = 1.5;
/// A value's rivals stand on the pages around it, and reading all of a long sheet for each trial would be slow.
const PAGES_AROUND: usize = 3;

impl Workspace {
    /// The field, or the columns, at a clicked word's box or in a dragged box; nothing if no text is there. A field is
    /// tried out on the document, so that it finds what was pointed at under whatever name it is given.
    pub fn suggestions_at(&self, id: DocumentId, area: Place) -> Result<Suggestions> {
        let pages = self.pages(id)?;
        let Some(index) = pages.iter().position(|page| page.number == area.page) else {
            return Ok(Suggestions::default());
        };
        let Some(pointed) = layout::text_in(&pages[index], area.rect) else { return Ok(Suggestions::default()) };
        let columns = columns_at(&pages[index], pointed.rect);
        if !columns.is_empty() {
            return Ok(Suggestions { tables: vec![columns], ..Suggestions::default() });
        }
        let around = &pages[index.saturating_sub(PAGES_AROUND)..pages.len().min(index + PAGES_AROUND + 1)];
        let known = self.knowledge()?;
        let (value, ways) = ways_to_find(&pages[index], pointed);
        let found = ways.into_iter().find(|way| finds(&way.spec, &value, around, &known));
        let place = Place { page: area.page, rect: value.rect };
        let field = found.unwrap_or_else(|| by_its_box(suggestion("", &[&value], place), index));
        Ok(Suggestions { fields: vec![field], ..Suggestions::default() })
    }
}

/// The columns under `area`, if that lies in a table or is one.
fn columns_at(page: &Page, area: Rect) -> Vec<Suggestion> {
    // One row under its headings is rather a strip of fields.
    let is_meant = |table: &PrintedTable| {
        table.rect.holds_centre_of(area)
            && (table.rows.len() > 1 || area.holds_centre_of(table.rect) && area.width() > table.rect.width() / 2.0)
    };
    let Some(table) =
        extract::outline(page, None).tables.into_iter().find(is_meant).or_else(|| plain_tables::in_box(page, area))
    else {
        return Vec::new();
    };
    let is_touched = |&position: &usize| {
        let mut cells = table.rows.iter().chain([&table.header]).map(|row| &row[position]);
        cells.any(|cell| !cell.text.is_empty() && cell.rect.intersects(area))
    };
    columns_of(&table, page.number, (0..table.header.len()).filter(is_touched))
}

/// The value that is meant, and the fields that might find it, those that carry over best to other documents first.
fn ways_to_find(page: &Page, pointed: Snippet) -> (Snippet, Vec<Suggestion>) {
    let (layout, pairs) = (Layout::of(page), extract::outline(page, None).pairs);
    let pair = pairs.iter().find(|pair| overlap(pair.value.rect, pointed.rect));
    let segment_at =
        |rect: Rect| layout.segments.iter().find(|it| it.words.iter().any(|word| overlap(word.rect, rect)));
    let Some(first) = segment_at(pointed.rect) else { return (pointed, Vec::new()) };
    let value = meant(pointed, pair, first, page);
    let segment = segment_at(value.rect).unwrap_or(first);
    let (before, after) = segment.text.split_once(&value.text).unwrap_or_default();
    let place = Place { page: page.number, rect: value.rect };

    let is_near = |label: Rect| {
        let [across, down] = [value.rect.left - label.right, value.rect.top - label.bottom];
        across < FARTHEST_BESIDE * segment.size && down < FARTHEST_ABOVE * segment.size
    };
    let neighbours = [segment.left, segment.above].into_iter().flatten().map(|index| &layout.segments[index]);
    let neighbours = neighbours.filter(|other| is_near(other.rect)).map(|other| other.text.as_str());
    let (near, far): (Vec<_>, Vec<_>) = pair.iter().map(|pair| &pair.label).partition(|label| is_near(label.rect));
    let labels = near.iter().map(|label| label.text.as_str());
    let labels: IndexSet<_> =
        labels.chain([before].into_iter().chain(neighbours).filter(|text| is_label(text))).collect();

    let mut ways: Vec<_> = labels.iter().map(|label| suggestion(label.trim(), &[&value], place)).collect();
    if value.rect.height() > 1.5 * segment.rect.height() {
        let as_paragraph =
            |way: Suggestion| Suggestion { spec: FieldSpec { kind: FieldKind::Paragraph, ..way.spec }, ..way };
        ways.extend(ways.clone().into_iter().map(as_paragraph));
    }
    let bare = suggestion("", &[&value], place);
    let with = |spec: FieldSpec| Suggestion { spec, ..bare.clone() };
    if bare.spec.kind == FieldKind::Text {
        ways.push(with(FieldSpec { name: "issuer".into(), role: Some(Role::Issuer), ..bare.spec.clone() }));
    }
    let patterns = [in_sentence(before, after), shape_of(&value.text)].into_iter().flatten();
    ways.extend(patterns.map(|pattern| with(FieldSpec { pattern: Some(pattern), ..bare.spec.clone() })));
    ways.extend(far.iter().map(|label| suggestion(&label.text, &[&value], place)));
    (value, ways)
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.holds_centre_of(b) || b.holds_centre_of(a)
}

fn is_label(text: &str) -> bool {
    text.contains(char::is_alphabetic) && !has_digit(text) && text.split_whitespace().count() <= LONGEST_LABEL
}

fn has_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}

/// `pair` is the one whose value was pointed at, and `segment` the first that was touched.
fn meant(pointed: Snippet, pair: Option<&Pair>, segment: &Segment, page: &Page) -> Snippet {
    let is_click = !pointed.text.contains(' ');
    match pair {
        Some(Pair { value, .. }) if is_click && value.text.split(' ').count() <= LONGEST_NAME => value.clone(),
        // A box over a label and its value means the value.
        Some(Pair { label, value }) if let Some(rest) = pointed.text.strip_prefix(&label.text) => Snippet {
            text: rest.trim_start_matches([':', ' ']).to_owned(),
            rect: Rect { right: pointed.rect.right, bottom: pointed.rect.bottom, ..value.rect },
        },
        _ if is_click => clicked_in(segment, page, pointed),
        _ => pointed,
    }
}

/// A click on one word of a date, an amount or a name means all of it.
fn clicked_in(segment: &Segment, page: &Page, word: Snippet) -> Snippet {
    let place = Place { page: page.number, rect: word.rect };
    let read_as = |kind: FieldKind| {
        let spec = FieldSpec { kind, ..FieldSpec::default() };
        let evidence = extract::value_at(std::slice::from_ref(page), place, &spec, Default::default())?.evidence?;
        Some(Snippet { text: evidence.text, rect: evidence.place.rect })
    };
    let amount = || read_as(FieldKind::Money).filter(|amount| amount.text.len() > word.text.len());
    match read_as(FieldKind::Date).or_else(amount) {
        Some(value) => value,
        None if !has_digit(&word.text) && segment.words.len() <= LONGEST_NAME => plain_tables::whole(segment),
        None => Snippet { text: word.text.trim_end_matches(['.', ',', ';']).to_owned(), ..word },
    }
}

/// A pattern of the words around a value in running text.
fn in_sentence(before: &str, after: &str) -> Option<String> {
    let escaped = |words: &[&str]| words.iter().map(|word| regex::escape(word)).collect::<Vec<_>>().join(r"\s+");
    let before: Vec<&str> = before.split_whitespace().collect();
    let before = escaped(&before[before.len().saturating_sub(CONTEXT)..]);
    let after = after.split_whitespace().next().map(|word| escaped(&[word]));
    match (before.is_empty(), after) {
        (true, None) => None,
        (true, Some(after)) => Some(format!(r"^(.+?)\s*{after}")),
        (false, None) => Some(format!(r"{before}\s*(.+)$")),
        (false, Some(after)) => Some(format!(r"{before}\s*(.+?)\s*{after}(?:\s|$)")),
    }
}

/// A pattern for codes like this one: `BDT/2041` gives `\bBDT/\d+\b`. Digits alone are too common to have one.
fn shape_of(code: &str) -> Option<String> {
    let letters: Vec<char> = code.chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let part =
        |run: &[char]| if run[0].is_ascii_digit() { r"\d+".to_owned() } else { regex::escape(&String::from_iter(run)) };
    let is_code = !code.contains(' ') && code.contains(char::is_alphabetic) && has_digit(code);
    is_code.then(|| format!(r"\b{}\b", runs.map(part).collect::<String>()))
}

/// Whether a class with this field alone reads the value, and all of it.
fn finds(spec: &FieldSpec, value: &Snippet, pages: &[Page], known: &Knowledge) -> bool {
    const NAME: &str = "pointed_out";
    let fields = vec![FieldSpec { name: NAME.to_owned(), ..spec.clone() }];
    let class = Class { name: NAME.to_owned(), fields, ..Class::default() };
    let knowledge = Knowledge::new(class_file::all_classes([class.clone()]), known.company.clone(), Vec::new());
    let record = extract::document(pages, None, &knowledge, Some(&class)).record;
    let meant = parse::typed(spec.kind, &value.text, record.conventions).ok().flatten();
    let Some((found, evidence)) = record.fields.get(NAME).and_then(|it| it.value.as_deref().zip(it.evidence.as_ref()))
    else {
        return false;
    };
    Some(found) == meant.as_deref()
        || [found, &evidence.text].iter().any(|text| parse::key(text) == parse::key(&value.text))
}

/// `page` counts from 0 within the document.
fn by_its_box(mut field: Suggestion, page: usize) -> Suggestion {
    let Rect { left, top, right, bottom } = field.place.rect;
    field.spec.printed_in = Some([left.floor(), top.floor(), right.ceil(), bottom.ceil()].map(|edge| edge as u16));
    field.spec.page = std::num::NonZeroU32::new(page as u32 + 1).filter(|_| page > 0);
    field
}
