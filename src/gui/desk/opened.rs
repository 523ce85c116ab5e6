//! A document with all that the desk shows of it, worked out off the frame.

use std::sync::Arc;

use anyhow::Result;
use rust_decimal::Decimal;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::review::{Document, Row, Status, Target};
use crate::model::{Class, DocumentId, Field, FieldSpec, Finding, Page, Place, Record, Rect, TextSource};
use crate::workspace::{self, Workspace};

pub const AMOUNT: &str = "amount";

/// A place where the keyboard can be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stop {
    Class,
    Value(Target),
    /// The line items as a whole.
    Lines,
    Approve,
}

impl Stop {
    pub fn field(name: &str) -> Self {
        Self::Value(Target::Field(name.to_owned()))
    }

    pub fn cell(row: usize, column: &str) -> Self {
        Self::Value(Target::Cell { row, column: column.to_owned() })
    }

    /// Reads a name as findings write it.
    pub fn named(name: &str) -> Self {
        match name {
            "class" => Self::Class,
            "line_items" => Self::Lines,
            _ => Self::Value(Target::named(name)),
        }
    }

    pub fn row(&self) -> Option<usize> {
        match self {
            Self::Value(Target::Cell { row, .. }) => Some(*row),
            _ => None,
        }
    }

    pub fn is_in_lines(&self) -> bool {
        *self == Self::Lines || self.row().is_some()
    }
}

pub struct Opened {
    pub document: Document,
    /// The store's revision before it was read, if that is known.
    revision: Option<u64>,
    pub pages: Arc<[Page]>,
    pub class: Class,
    pub classes: Vec<Class>,
    /// The documents of the same file, in page order.
    pub siblings: Vec<Row>,
    pub has_ocr_models: bool,
    /// How it differs from what was exported.
    pub changed_since_export: Option<String>,
    /// Where the user's language model runs, if they have chosen one.
    pub model_host: Option<String>,
    /// What no person has settled yet, in the order of review.
    pub doubts: Vec<Stop>,
    doubted: FxHashSet<Stop>,
    /// What findings speak of, settled or not.
    questioned: FxHashSet<Stop>,
    pub lines_sum: Decimal,
    pub lines_difference: Option<Decimal>,
    /// With the length of the longest value in each.
    pub filled_columns: FxHashMap<String, usize>,
    pub rows_by_page: FxHashMap<u32, Vec<usize>>,
}

impl Opened {
    /// `None` if the document has been removed, split or joined.
    pub fn load(workspace: &Workspace, id: DocumentId) -> Result<Option<Arc<Self>>> {
        Self::load_with(workspace, id, None)
    }

    /// Like `load`, but reads no more than may have changed, since a sheet can run to thousands of pages.
    pub fn reload(self: Arc<Self>, workspace: &Workspace) -> Result<Option<Arc<Self>>> {
        // Only OCR and turning change a page.
        if self.document.status == Status::Failed || self.pages.iter().any(is_scan) || self.document.source.awaits_ocr {
            return Self::load(workspace, self.id());
        }
        if self.revision == Some(workspace.revision()?) {
            return Ok(Some(self));
        }
        Self::load_with(workspace, self.id(), Some(self.pages.clone()))
    }

    fn load_with(workspace: &Workspace, id: DocumentId, pages: Option<Arc<[Page]>>) -> Result<Option<Arc<Self>>> {
        let revision = Some(workspace.revision()?);
        if workspace.rows(&[id])?.is_empty() {
            return Ok(None);
        }
        let document = workspace.document(id)?;
        let pages = match pages {
            Some(pages) => pages,
            None if document.status == Status::Failed => Arc::default(),
            None => workspace.pages(id)?.into(),
        };
        Ok(Some(Arc::new(Self { revision, ..Self::new(workspace, document, pages)? })))
    }

    pub fn new(workspace: &Workspace, document: Document, pages: Arc<[Page]>) -> Result<Self> {
        let (record, classes) = (&document.record, workspace.classes()?);
        let mut opened = Self {
            revision: None,
            pages,
            class: class_of(record, &classes),
            classes,
            siblings: workspace.siblings(document.id)?,
            has_ocr_models: document.source.awaits_ocr && workspace.has_ocr_models(),
            changed_since_export: workspace.changed_since_export(document.id)?.map(|export| export.change),
            model_host: workspace.language_model().ok().flatten().map(|endpoint| endpoint.host()),
            doubts: Vec::new(),
            doubted: FxHashSet::default(),
            questioned: record
                .findings
                .iter()
                .flat_map(|finding| &finding.fields)
                .map(|name| Stop::named(name))
                .collect(),
            lines_sum: record
                .line_items
                .iter()
                .filter_map(|item| item.amount(AMOUNT))
                .fold(Decimal::ZERO, Decimal::saturating_add),
            lines_difference: workspace::lines_difference(record),
            filled_columns: FxHashMap::default(),
            rows_by_page: FxHashMap::default(),
            document,
        };
        opened.index_lines();
        opened.doubts = opened.find_doubts();
        opened.doubted = opened.doubts.iter().cloned().collect();
        Ok(opened)
    }

    fn index_lines(&mut self) {
        for (row, item) in self.document.record.line_items.iter().enumerate() {
            for (column, cell) in &item.cells {
                let length = cell.value.as_ref().map(|value| value.chars().count());
                if let Some(length) = length.filter(|length| Some(length) > self.filled_columns.get(column)) {
                    self.filled_columns.insert(column.clone(), length);
                }
            }
            if let Some(evidence) = item.cells.values().find_map(|cell| cell.evidence.as_ref()) {
                self.rows_by_page.entry(evidence.place.page).or_default().push(row);
            }
        }
    }

    fn find_doubts(&self) -> Vec<Stop> {
        if !self.document.status.is_open() {
            return Vec::new();
        }
        let (record, edits) = (self.record(), &self.document.work.edits);
        let fields = record.fields.iter().filter(|(_, field)| field.needs_review).map(|(name, _)| Stop::field(name));
        let cells = record.line_items.iter().enumerate().flat_map(|(row, item)| {
            item.cells.iter().filter(|(_, cell)| cell.needs_review).map(move |(column, _)| Stop::cell(row, column))
        });
        let lines_confirmed = edits.lines.as_ref().is_some_and(|lines| lines.confirmed);
        let is_unsettled = |stop: &Stop| match stop {
            Stop::Class => edits.class.is_none(),
            _ if stop.is_in_lines() && lines_confirmed => false,
            _ => self.has(stop) && !self.field(stop).is_some_and(Field::is_settled),
        };
        let mut doubts: Vec<_> =
            fields.chain(cells).chain(self.questioned.iter().cloned()).filter(is_unsettled).collect();
        doubts.sort_by_cached_key(|stop| self.rank(stop));
        doubts.dedup();
        doubts
    }

    pub fn id(&self) -> DocumentId {
        self.document.id
    }

    pub fn record(&self) -> &Record {
        &self.document.record
    }

    /// Its party, or else its file's name.
    pub fn title(&self) -> &str {
        let party = self.class.party_field().and_then(|spec| self.record().value(&spec.name));
        party.unwrap_or_else(|| self.document.source.file_name())
    }

    pub fn is_doubted(&self, stop: &Stop) -> bool {
        self.doubted.contains(stop)
    }

    pub fn is_questioned(&self, stop: &Stop) -> bool {
        self.questioned.contains(stop)
    }

    pub fn findings_on<'a>(&'a self, stop: &'a Stop) -> impl Iterator<Item = &'a Finding> {
        self.record()
            .findings
            .iter()
            .filter(move |finding| finding.fields.iter().any(|name| Stop::named(name) == *stop))
    }

    pub fn has(&self, stop: &Stop) -> bool {
        match stop {
            Stop::Value(_) => {
                self.spec(stop).is_some() && stop.row().is_none_or(|row| row < self.record().line_items.len())
            }
            Stop::Lines => !self.class.columns.is_empty(),
            Stop::Class | Stop::Approve => true,
        }
    }

    pub fn field(&self, stop: &Stop) -> Option<&Field> {
        match stop {
            Stop::Value(Target::Field(name)) => self.record().fields.get(name),
            Stop::Value(Target::Cell { row, column }) => self.record().line_items.get(*row)?.cells.get(column),
            _ => None,
        }
    }

    pub fn spec(&self, stop: &Stop) -> Option<&FieldSpec> {
        match stop {
            Stop::Value(Target::Field(name)) => self.class.field(name),
            Stop::Value(Target::Cell { column, .. }) => self.class.column(column),
            _ => None,
        }
    }

    /// What people and screen readers call it.
    pub fn name(&self, stop: &Stop) -> String {
        match stop {
            Stop::Class => "Class".to_owned(),
            Stop::Value(Target::Field(name)) => Class::title_of(name),
            Stop::Value(Target::Cell { row, column }) => format!("{}, row {}", Class::title_of(column), row + 1),
            Stop::Lines => "Line items".to_owned(),
            Stop::Approve => "Approve".to_owned(),
        }
    }

    /// Where it is printed; for the line items, their table on its first page.
    pub fn place(&self, stop: &Stop) -> Option<Place> {
        if *stop != Stop::Lines {
            return Some(self.field(stop)?.evidence.as_ref()?.place);
        }
        let (&page, rows) = self.rows_by_page.iter().min_by_key(|(page, _)| **page)?;
        let cells = rows.iter().flat_map(|&row| self.record().line_items[row].cells.values());
        let places = cells.filter_map(|cell| Some(cell.evidence.as_ref()?.place)).filter(|place| place.page == page);
        Some(Place { page, rect: Rect::around(places.map(|place| place.rect))? })
    }

    pub fn page(&self, number: u32) -> Option<&Page> {
        self.pages.iter().find(|page| page.number == number)
    }

    /// Only a scan can be turned; a page of text is stood upright as it is read.
    pub fn is_scan(&self, page: u32) -> bool {
        self.page(page).is_some_and(is_scan)
    }

    /// Orders stops as the desk shows them.
    pub fn rank(&self, stop: &Stop) -> (u8, usize, usize) {
        let position = |specs: &[FieldSpec], name: &str| specs.iter().position(|spec| spec.name == name).unwrap_or(0);
        match stop {
            Stop::Class => (0, 0, 0),
            Stop::Value(Target::Field(name)) => (1, position(&self.class.fields, name), 0),
            Stop::Lines => (2, 0, 0),
            Stop::Value(Target::Cell { row, column }) => (3, *row, position(&self.class.columns, column)),
            Stop::Approve => (4, 0, 0),
        }
    }

    /// The documents of the same file before and after this one.
    pub fn neighbours(&self) -> [Option<DocumentId>; 2] {
        let position = self.siblings.iter().position(|row| row.id == self.id());
        [-1, 1].map(|step| Some(self.siblings.get(position?.checked_add_signed(step)?)?.id))
    }

    /// The language model's fields are out of date, since a value that a prompt uses differs from `before`.
    pub fn needs_prompting(&self, before: &Self) -> bool {
        let prompts = || self.class.fields.iter().filter_map(|spec| spec.prompt.as_ref());
        let is_used = |name: &&String| prompts().any(|prompt| prompt.contains(&format!("{{{name}}}")));
        let differs = |name: &String| self.record().value(name) != before.record().value(name);
        self.model_host.is_some() && self.record().fields.keys().filter(is_used).any(differs)
    }

    /// The first other document that a finding links to.
    pub fn related(&self) -> Option<DocumentId> {
        self.record().findings.iter().find_map(|finding| finding.related)
    }
}

fn is_scan(page: &Page) -> bool {
    matches!(page.source, TextSource::Ocr | TextSource::Unread)
}

/// An approved document can outlive its class or one of its fields, and still shows all that it holds.
fn class_of(record: &Record, classes: &[Class]) -> Class {
    let known = classes.iter().find(|class| class.name == record.class).cloned();
    let mut class = known.unwrap_or_else(|| Class { name: record.class.clone(), ..Class::default() });
    for name in record.fields.keys() {
        if class.field(name).is_none() {
            class.fields.push(FieldSpec { name: name.clone(), ..FieldSpec::default() });
        }
    }
    class
}
