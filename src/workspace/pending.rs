//! Methods that are being written. Their signatures hold.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use image::RgbaImage;
use rust_decimal::Decimal;

use super::Workspace;
use crate::model::review::*;
use crate::model::*;
use crate::store::Db;

/// What extracting again did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Improvement {
    pub examined: u64,
    /// The documents whose values changed or whose doubts became fewer.
    pub improved: Vec<DocumentId>,
}

/// What undo or redo did.
#[derive(Clone, Debug, PartialEq)]
pub struct Undone {
    /// Such as "edit of Total".
    pub label: String,
    /// The documents to show.
    pub documents: Vec<DocumentId>,
}

/// The stored form of typed text, or why it is refused. Quick enough to call on every key.
pub fn typed(_spec: &FieldSpec, _text: &str) -> Result<Option<String>, String> {
    Ok(None)
}
/// The sum of the lines less the amount they should add up to. Quick.
pub fn lines_difference(record: &Record) -> Option<Decimal> {
    crate::check::lines_difference(record)
}
/// An amount as people read it: `1,240.00`.
pub fn shown_amount(amount: Decimal) -> String {
    crate::parse::shown(amount)
}
/// Every place on a page where `needle` is printed. Quick.
pub fn find_on_page(page: &Page, needle: &str) -> Vec<Rect> {
    crate::layout::find(page, needle)
}
/// A page's lines, label-value pairs and tables.
pub fn outline(page: &Page) -> Outline {
    crate::layout::outline(page)
}

impl Workspace {
    // Importing. `report` is called on the calling thread.
    pub fn import(
        &self,
        _paths: &[PathBuf],
        _options: &ImportOptions,
        _report: &mut dyn FnMut(ImportEvent),
    ) -> Result<ImportCounts> {
        bail!("not built yet")
    }
    /// Imports what is there, then what arrives, until cancelled.
    pub fn watch(
        &self,
        _paths: &[PathBuf],
        _options: &ImportOptions,
        _report: &mut dyn FnMut(ImportEvent),
    ) -> Result<ImportCounts> {
        bail!("not built yet")
    }
    /// The folder that the window watches for this store, kept over restarts.
    pub fn watched_folder(&self) -> Result<Option<PathBuf>> {
        bail!("not built yet")
    }
    pub fn set_watched_folder(&self, _folder: Option<&Path>) -> Result<()> {
        bail!("not built yet")
    }
    /// Reads the scans that were kept unread. Call it once the models are installed; every import ends with it.
    pub fn read_waiting_scans(&self, _cancel: &Cancel, _report: &mut dyn FnMut(ImportEvent)) -> Result<ImportCounts> {
        bail!("not built yet")
    }
    /// Reads a failed file again, or unlocks one for showing; a wrong password is `Objection::NeedsPassword`.
    pub fn retry(&self, _id: DocumentId, _password: Option<&str>) -> Result<Document> {
        bail!("not built yet")
    }
    pub fn has_ocr_models(&self) -> bool {
        false
    }
    /// Downloads the OCR models, or takes them from a folder. `progress` takes bytes done and total.
    pub fn install_ocr_models(_from: Option<&Path>, _progress: &mut dyn FnMut(u64, u64)) -> Result<()> {
        bail!("not built yet")
    }

    // Batches and lists.
    /// Newest first.
    pub fn batches(&self) -> Result<Vec<Batch>> {
        bail!("not built yet")
    }
    /// The batch of this name, made if there is none.
    pub fn create_batch(&self, _name: &str) -> Result<BatchId> {
        bail!("not built yet")
    }
    pub fn batch_named(&self, _name: &str) -> Result<BatchId> {
        bail!("not built yet")
    }
    pub fn rename_batch(&self, _id: BatchId, _name: &str) -> Result<()> {
        bail!("not built yet")
    }
    /// Of one batch or the whole store.
    pub fn overview(&self, _batch: Option<BatchId>) -> Result<Overview> {
        bail!("not built yet")
    }
    /// All matching documents in order. Keep the ids and ask `rows` for those in view.
    pub fn list(&self, _filter: &Filter, _sort: &Sort) -> Result<Vec<DocumentId>> {
        bail!("not built yet")
    }
    /// In the order given; documents that are gone are left out.
    pub fn rows(&self, _ids: &[DocumentId]) -> Result<Vec<Row>> {
        bail!("not built yet")
    }
    /// The line items of a document as bare values.
    pub fn lines(&self, _id: DocumentId) -> Result<Vec<Cells>> {
        bail!("not built yet")
    }
    pub fn counts(&self, _filter: &Filter) -> Result<StatusCounts> {
        bail!("not built yet")
    }
    /// The classes that have matching documents, with how many.
    pub fn class_counts(&self, _filter: &Filter) -> Result<Vec<(String, u64)>> {
        bail!("not built yet")
    }
    /// The sums of the given amount fields for each currency.
    pub fn sums(&self, _filter: &Filter, _amounts: &[String]) -> Result<Vec<Sum>> {
        bail!("not built yet")
    }
    /// The matching documents grouped and ordered by `by.column`, with the sums of each group.
    pub fn groups(&self, _filter: &Filter, _by: &Sort, _amounts: &[String]) -> Result<Vec<Group>> {
        bail!("not built yet")
    }
    /// The next document in that order that needs review, going round; skipped ones come last. Never `after` itself.
    pub fn next_to_review(
        &self,
        _filter: &Filter,
        _sort: &Sort,
        _after: Option<DocumentId>,
    ) -> Result<Option<DocumentId>> {
        bail!("not built yet")
    }
    /// Differs from the last answer if this or any other process changed the store. Takes microseconds.
    pub fn revision(&self) -> Result<u64> {
        bail!("not built yet")
    }

    // One document. Page numbers count from 1 within its file.
    pub fn document(&self, _id: DocumentId) -> Result<Document> {
        bail!("not built yet")
    }
    /// The documents of the same file, in page order.
    pub fn siblings(&self, _id: DocumentId) -> Result<Vec<Row>> {
        bail!("not built yet")
    }
    /// The words of all the document's pages.
    pub fn pages(&self, _id: DocumentId) -> Result<Vec<Page>> {
        bail!("not built yet")
    }
    pub fn page(&self, _id: DocumentId, _number: u32) -> Result<Page> {
        bail!("not built yet")
    }
    /// The page upright. A locked file gives `Objection::NeedsPassword` until `retry` has its password.
    pub fn page_picture(&self, _id: DocumentId, _number: u32, _pixels_per_point: f32) -> Result<RgbaImage> {
        bail!("not built yet")
    }
    pub fn find(&self, _id: DocumentId, _needle: &str) -> Result<Vec<Place>> {
        bail!("not built yet")
    }
    /// The candidates of every field with their scores.
    pub fn explain(&self, _id: DocumentId) -> Result<Vec<ScoredCandidate>> {
        bail!("not built yet")
    }
    /// The bytes of the document's file as they were imported.
    pub fn original(&self, _id: DocumentId) -> Result<Vec<u8>> {
        bail!("not built yet")
    }
    pub fn history(&self, _id: DocumentId) -> Result<Vec<Event>> {
        bail!("not built yet")
    }

    // Reviewing. Each call is one transaction and one step to undo.
    /// Saves all the edits or none (`Objection::BadValue`). A changed value withdraws an approval.
    pub fn edit(&self, _id: DocumentId, _edits: &[Edit]) -> Result<Document> {
        bail!("not built yet")
    }
    /// The same edits on each document, such as a cost centre for a selection.
    pub fn edit_all(&self, _ids: &[DocumentId], _edits: &[Edit]) -> Result<()> {
        bail!("not built yet")
    }
    /// Approves as looked at, which teaches; over a failed check without a reason it is `Objection::NeedsReason`.
    pub fn approve(&self, _ids: &[DocumentId], _reason: Option<&str>) -> Result<()> {
        bail!("not built yet")
    }
    /// Approves the matching documents that are ready, in bulk, and says how many. It teaches nothing.
    pub fn approve_ready(&self, _filter: &Filter) -> Result<usize> {
        bail!("not built yet")
    }
    pub fn reject(&self, _ids: &[DocumentId], _reason: Option<&str>) -> Result<()> {
        bail!("not built yet")
    }
    pub fn reopen(&self, _ids: &[DocumentId], _reason: Option<&str>) -> Result<()> {
        bail!("not built yet")
    }
    pub fn set_note(&self, _id: DocumentId, _note: &str) -> Result<()> {
        bail!("not built yet")
    }
    pub fn set_skipped(&self, _ids: &[DocumentId], _skipped: bool) -> Result<()> {
        bail!("not built yet")
    }
    /// Makes two new documents, the second starting at `page`.
    pub fn split(&self, _id: DocumentId, _page: u32) -> Result<[DocumentId; 2]> {
        bail!("not built yet")
    }
    /// Makes one new document of two that follow each other in one file.
    pub fn join(&self, _first: DocumentId, _second: DocumentId) -> Result<DocumentId> {
        bail!("not built yet")
    }
    /// Turns a page clockwise by so many quarters and reads it again.
    pub fn turn_page(&self, _id: DocumentId, _page: u32, _quarters: u8) -> Result<Document> {
        bail!("not built yet")
    }
    /// Erases the files of these documents for good, with every document in them, and gives those.
    pub fn remove(&self, _ids: &[DocumentId], _reason: &str) -> Result<Vec<DocumentId>> {
        bail!("not built yet")
    }
    /// `None` if there is nothing to undo.
    pub fn undo(&self) -> Result<Option<Undone>> {
        bail!("not built yet")
    }
    pub fn redo(&self) -> Result<Option<Undone>> {
        bail!("not built yet")
    }
    /// What undo and redo would do. Quick.
    pub fn undo_labels(&self) -> (Option<String>, Option<String>) {
        (None, None)
    }

    // Learning.
    /// The built-in classes, with the user's fields, then the user's own.
    pub fn classes(&self) -> Result<Vec<Class>> {
        self.store.read(Db::classes)
    }
    /// Classes, company and profiles.
    pub fn knowledge(&self) -> Result<Arc<Knowledge>> {
        bail!("not built yet")
    }
    /// Extracts again the open documents of issuers whose lessons changed. Call it in the background after any
    /// approval, edit, undo, redo, reopening or forgetting; it is quick when there is nothing to do.
    pub fn apply_lessons(&self, _cancel: &Cancel) -> Result<Improvement> {
        bail!("not built yet")
    }
    /// Classifies and extracts the matching open documents again, keeping their edits. `progress` takes done and total.
    pub fn extract_again(
        &self,
        _filter: &Filter,
        _cancel: &Cancel,
        _progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Improvement> {
        bail!("not built yet")
    }
    /// Forgets what was learned about the issuer of this name, and says from how many documents.
    pub fn forget_profile(&self, _issuer: &str) -> Result<usize> {
        bail!("not built yet")
    }
    /// The company as the user told it; `knowledge().company` adds what was learned.
    pub fn company(&self) -> Result<Company> {
        bail!("not built yet")
    }
    pub fn set_company(&self, _company: &Company) -> Result<()> {
        bail!("not built yet")
    }
    /// Makes an open document's record anew from its proposal, edits and kept answers, with its checks and history.
    pub(super) fn recompose(&self, _db: &Db, _id: DocumentId, _reason: &str) -> Result<()> {
        bail!("not built yet")
    }

    // The whole store.
    pub fn verify(&self) -> Result<Verification> {
        bail!("not built yet")
    }
    /// Writes a whole copy to a new file while the store is in use.
    pub fn backup(&self, _to: &Path) -> Result<()> {
        bail!("not built yet")
    }
}
