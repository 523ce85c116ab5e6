//! Checks across documents, reference tables, search, queries and samples.

use anyhow::Result;

use crate::model::review::Status;
use crate::model::{Class, DocumentId, Page, Record};
use crate::store::Db;

/// A document has got its words: it is new, or OCR has read it. Runs before `record_changed`.
pub(super) fn pages_changed(_db: &Db, _id: DocumentId, _pages: &[Page]) -> Result<()> {
    Ok(())
}

/// A document is new, or its values or its decision changed. Runs in the same transaction, after its rows are
/// written; `Db::set_cross_findings` flags it and others. `status` takes no account of findings across documents.
pub(super) fn record_changed(
    _db: &Db,
    _id: DocumentId,
    _record: &Record,
    _class: &Class,
    _status: Status,
) -> Result<()> {
    Ok(())
}

/// A document was split, joined or removed, and its rows are gone. Nothing of its text or values may stay.
pub(super) fn retired(_db: &Db, _id: DocumentId) -> Result<()> {
    Ok(())
}
