//! What people settled on documents that are split or joined, carried over to the new ones.

use std::collections::BTreeMap;

use super::tables::is_level_with;
use crate::model::review::{Document, Edits, FrozenTable, Status, Work};
use crate::model::{Class, Field, Origin, PageRange, Record, Row, Table};
use crate::workspace::approval;

/// A new document as the machine reads it.
pub(super) struct Part<'a> {
    pub pages: PageRange,
    pub class: &'a Class,
    pub proposed: &'a Record,
}

impl Part<'_> {
    /// A table like `like` of these rows, each with the table that it comes from. A row takes the id of the proposed
    /// one at its place, by which the history finds the machine's value.
    fn table_of(&self, name: &str, like: &FrozenTable, rows: &[(&Row, &Table)]) -> FrozenTable {
        let (mut on_page, proposed) = (BTreeMap::<_, Vec<_>>::new(), self.proposed.rows(name));
        proposed.iter().rev().for_each(|row| on_page.entry(page_of_row(row)).or_default().push(row));
        let first_unused = proposed.iter().map(|row| row.id).max().unwrap_or(0) + 1;
        let is_here = like.table.columns.first().is_some_and(|column| self.pages.holds(column.place.page));
        let columns = if is_here { &like.table.columns } else { self.proposed.printed_columns(name) }.to_vec();
        let mut table = Table { columns, ..Table::default() };
        for (&(row, source), unused) in rows.iter().zip(first_unused..) {
            let others = page_of_row(row).and_then(|page| on_page.get_mut(&Some(page)));
            let level = others.and_then(|it| Some(it.remove(it.iter().rposition(|other| is_level_with(row, other))?)));
            let id = level.map_or(unused, |other| other.id);
            let cells = row.cells.iter().map(|(name, cell)| (name.clone(), within(cell, self.pages))).collect();
            table.rows.push(Row { id, cells });
            table.adjustments.extend(source.adjustments.get(&row.id).map(|&amount| (id, amount)));
        }
        let area = like.area.filter(|area| self.pages.holds(area.page));
        FrozenTable { table, area, confirmed: like.confirmed, changed: like.changed }
    }
}

/// What tells which document a value or a row belongs to.
#[derive(Clone, Copy)]
enum Home {
    Page(u32),
    /// An e-invoice's data goes to one document whole, whichever pages show it.
    Data,
}

impl Home {
    fn of<'a>(cells: impl IntoIterator<Item = &'a Field, IntoIter: Clone>) -> Option<Self> {
        let mut cells = cells.into_iter();
        let is_stated = cells.clone().any(|cell| cell.origin == Origin::Embedded);
        if is_stated { Some(Self::Data) } else { cells.find_map(page_of).map(Self::Page) }
    }

    fn is_in(self, pages: PageRange, record: &Record) -> bool {
        match self {
            Self::Page(page) => pages.holds(page),
            Self::Data => record.fields.values().any(|field| field.origin == Origin::Embedded),
        }
    }
}

/// The edits of each part. A value goes with the page that shows it, if that part has a place for it. All else stays
/// with the part at `main`, which is the document that the person meant.
pub(super) fn split_edits(whole: &Edits, parts: &[Part], main: usize) -> Vec<Edits> {
    let part_for = |home: Home, has_place: &dyn Fn(&Class) -> bool| {
        parts.iter().position(|part| home.is_in(part.pages, part.proposed) && has_place(part.class)).unwrap_or(main)
    };
    let mut edits = vec![Edits::default(); parts.len()];
    edits[main] = Edits { fields: Default::default(), tables: Default::default(), ..whole.clone() };
    for (name, field) in &whole.fields {
        let index = Home::of([field]).map_or(main, |home| part_for(home, &|class| class.field(name).is_some()));
        edits[index].fields.insert(name.clone(), within(field, parts[index].pages));
    }
    for (name, frozen) in &whole.tables {
        let (mut rows, mut index) = (vec![Vec::new(); parts.len()], main);
        for row in &frozen.table.rows {
            // A row that was typed whole stays under the one above it.
            if let Some(home) = Home::of(row.cells.values()) {
                let has_place = |class: &Class| class.table(name).is_some_and(|spec| frozen.fits(spec));
                index = part_for(home, &has_place);
            }
            rows[index].push((row, &frozen.table));
        }
        for (index, (part, rows)) in parts.iter().zip(rows).enumerate() {
            if !rows.is_empty() || index == main && frozen.table.rows.is_empty() {
                edits[index].tables.insert(name.clone(), part.table_of(name, frozen, &rows));
            }
        }
    }
    edits
}

/// The class that a person gave the first of `old`, or else the other one.
pub(super) fn joined_class(old: &[&Document]) -> Edits {
    let mut chosen = old.iter().map(|document| &document.work.edits).enumerate();
    // Terms or a covering letter do not make the invoice an "other".
    let is_meant = |edits: &Edits, leads: bool| edits.class.as_ref().is_some_and(|it| leads || it != Class::OTHER);
    let edits = chosen.find(|(index, edits)| is_meant(edits, *index == 0)).map(|(_, edits)| edits);
    let (class, former_class) = edits.map(|it| (it.class.clone(), it.former_class.clone())).unwrap_or_default();
    Edits { class, former_class, ..Edits::default() }
}

/// The edits of a joined document. The first of `old` leads.
pub(super) fn joined_edits(old: &[&Document], joined: &Part) -> Edits {
    let mut edits = joined_class(old);
    edits.approval = old[0].work.edits.approval.clone();
    for (name, field) in old.iter().flat_map(|document| settled_fields(document, joined.class)) {
        edits.fields.entry(name.to_owned()).or_insert_with(|| field.clone());
    }
    // That a value is not printed was true only of the pages that the person saw.
    for (name, field) in old[0].work.edits.fields.iter().filter(|(_, field)| is_absent(field)) {
        if joined.proposed.fields.get(name).and_then(page_of).is_none_or(|page| old[0].pages.holds(page)) {
            edits.fields.entry(name.clone()).or_insert_with(|| field.clone());
        }
    }
    for (name, frozen) in old.iter().flat_map(|document| &document.work.edits.tables) {
        edits.tables.entry(name.clone()).or_insert_with(|| joined_table(name, frozen, old, joined));
    }
    edits
}

/// People's rows where they settled a table, and the machine's on the other pages.
fn joined_table(name: &str, leading: &FrozenTable, old: &[&Document], joined: &Part) -> FrozenTable {
    let mut in_order = old.to_vec();
    in_order.sort_by_key(|document| document.pages.first);
    let (mut rows, mut confirmed, mut changed) = (Vec::new(), true, false);
    for Document { pages, record, work, .. } in in_order {
        if let Some(frozen) = work.edits.tables.get(name) {
            rows.extend(frozen.table.rows.iter().map(|row| (row, &frozen.table)));
            (confirmed, changed) = (confirmed && frozen.confirmed, changed || frozen.changed);
        } else if let Some(proposed) = joined.proposed.tables.get(name) {
            let is_here = |row: &&Row| {
                Home::of(row.cells.values()).map_or(leading.table.rows.is_empty(), |home| home.is_in(*pages, record))
            };
            confirmed &= proposed.rows.iter().find(is_here).is_none();
            rows.extend(proposed.rows.iter().filter(is_here).map(|row| (row, proposed)));
        }
    }
    FrozenTable { confirmed, changed, ..joined.table_of(name, leading, &rows) }
}

/// Where people settled two documents differently, in words. The first of them leads.
pub(super) fn conflicts(one: &Document, other: &Document, class: &Class) -> Vec<String> {
    let mut conflicts = Vec::new();
    let mut compare = |what: &str, ours: &str, theirs: &str| {
        if ours != theirs {
            conflicts.push(format!("{what}: {ours} in document {}, {theirs} in document {}", one.id, other.id));
        }
    };
    if decisions_conflict(one, other) {
        let words = |document: &Document| document.work.verdict().map_or("none".into(), |it| it.status().title());
        compare("Decision", &words(one), &words(other));
    }
    let chosen = |document: &Document| document.work.edits.class.clone().filter(|class| class != Class::OTHER);
    if let Some((ours, theirs)) = chosen(one).zip(chosen(other)) {
        compare("Class", &Class::title_of(&ours), &Class::title_of(&theirs));
    }
    let shown = |field: &Field| field.value.as_ref().map_or("empty".to_owned(), |value| format!("“{value}”"));
    for (name, ours) in settled_fields(one, class) {
        if let Some((_, theirs)) = settled_fields(other, class).find(|(other, _)| *other == name) {
            compare(&Class::title_of(name), &shown(ours), &shown(theirs));
        }
    }
    conflicts
}

/// A rejected page of terms says nothing about the invoice that it is joined to.
pub(super) fn decisions_conflict(leading: &Document, other: &Document) -> bool {
    match (&leading.work.decision, &other.work.decision) {
        (Some(_), Some(_)) => leading.status != other.status,
        (None, Some(_)) => other.status != Status::Approved && other.record.class != leading.record.class,
        (_, None) => false,
    }
}

/// The notes, and being put off.
pub(super) fn work_around(edits: Edits, old: &[&Document]) -> Work {
    let notes = old.iter().map(|document| document.work.note.as_str()).filter(|note| !note.is_empty());
    let note = Vec::from_iter(notes.collect::<indexmap::IndexSet<_>>()).join("\n");
    Work { edits, note, skipped: old.iter().all(|document| document.work.skipped), decision: None }
}

/// Gives a composed document the decision of one of `old`: a rejection or a hold always, an approval only of the same values.
pub(super) fn decide(new: &mut Document, old: &[&Document], class: &Class) {
    let values = |document: &Document| class.values_without_coding(&document.record);
    let still_holds = |old: &&&Document| {
        let has_its_values = old.record.class == new.record.class && values(old) == values(new);
        old.work.decision.is_some() && (old.status != Status::Approved || has_its_values && is_heir(new, old))
    };
    let decision = old.iter().find(still_holds).and_then(|old| old.work.decision.clone());
    approval::note_changes(&old[0].record, new);
    if let Some(decision) = decision {
        new.decide(decision);
    }
}

/// Of two copies of an invoice in one document, only one was approved.
fn is_heir(new: &Document, old: &Document) -> bool {
    new.work.edits.class == old.work.edits.class
}

/// By their names in `class`.
fn settled_fields<'a>(document: &'a Document, class: &'a Class) -> impl Iterator<Item = (&'a str, &'a Field)> {
    let fields = document.work.edits.fields.iter().filter(|(_, field)| !is_absent(field));
    fields.map(|(name, field)| (class.counterpart(name).map_or(name, |spec| &spec.name).as_str(), field))
}

/// Accepted as not printed, rather than emptied by a person.
fn is_absent(field: &Field) -> bool {
    field.value.is_none() && field.origin != Origin::Entered
}

fn page_of(field: &Field) -> Option<u32> {
    Some(field.evidence.as_ref()?.place.page)
}

fn page_of_row(row: &Row) -> Option<u32> {
    row.cells.values().find_map(page_of)
}

/// Without evidence on pages that are now another document's.
fn within(field: &Field, pages: PageRange) -> Field {
    let mut field = field.clone();
    field.evidence.take_if(|evidence| !pages.holds(evidence.place.page));
    field.runners_up.retain(|other| other.evidence.as_ref().is_none_or(|evidence| pages.holds(evidence.place.page)));
    field
}
