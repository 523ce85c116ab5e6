//! Statements that are being written.

use anyhow::{Result, bail};

use super::Db;
use crate::model::review::{Action, BatchId, Cells, Change, Document, Event, FileEntry, Filter, Row};
use crate::model::{DocumentId, Finding, Page};

impl Db {
    /// With its findings across documents.
    pub fn document(&self, _id: DocumentId) -> Result<Document> {
        bail!("not built yet")
    }
    /// The words of a document's pages.
    pub fn document_pages(&self, _id: DocumentId) -> Result<Vec<Page>> {
        bail!("not built yet")
    }
    pub fn row(&self, _id: DocumentId) -> Result<Option<Row>> {
        bail!("not built yet")
    }
    /// Streams the matching documents in the order of import.
    pub fn each_row(&self, _filter: &Filter, _visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        bail!("not built yet")
    }
    pub fn lines(&self, _id: DocumentId) -> Result<Vec<Cells>> {
        bail!("not built yet")
    }
    /// Skipped files and copies.
    pub fn passed_over(&self, _batch: Option<BatchId>) -> Result<Vec<FileEntry>> {
        bail!("not built yet")
    }
    pub fn cross_findings(&self, _id: DocumentId) -> Result<Vec<Finding>> {
        bail!("not built yet")
    }
    /// Replaces a document's findings against other documents, and moves it between `ready` and `needs_review`.
    pub fn set_cross_findings(&self, _id: DocumentId, _findings: &[Finding]) -> Result<()> {
        bail!("not built yet")
    }
    /// Appends to the history. The names of changes that are no values of the document start with `@`.
    pub fn add_event(
        &self,
        _document: Option<DocumentId>,
        _action: Action,
        _reason: Option<&str>,
        _changes: &[Change],
    ) -> Result<()> {
        bail!("not built yet")
    }
    pub fn history(&self, _id: DocumentId) -> Result<Vec<Event>> {
        bail!("not built yet")
    }
    /// The number and hash of the last event; 0 and empty if there is none.
    pub fn history_head(&self) -> Result<(i64, String)> {
        bail!("not built yet")
    }
}
