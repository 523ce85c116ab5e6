//! Fills fields from the user's language model.

use anyhow::Result;

use super::Workspace;
use crate::model::review::Cancel;
use crate::model::{Class, DocumentId, Record};
use crate::store::Db;

/// Lays kept answers over a record whose edits are applied and whose checks have yet to run. It asks nothing.
/// After keeping a new answer, call `Workspace::recompose` in the same transaction.
pub(super) fn apply_answers(_db: &Db, _id: DocumentId, _class: &Class, _record: &mut Record) -> Result<()> {
    Ok(())
}

/// A document is gone, and so must be its answers.
pub(super) fn retired(_db: &Db, _id: DocumentId) -> Result<()> {
    Ok(())
}

/// Fills the prompt fields of a record that `vouch extract` will not store. Runs before its checks.
pub(super) fn fill_unstored(_workspace: Option<&Workspace>, _class: &Class, _record: &mut Record) {}

impl Workspace {
    /// Asks for the prompt fields that have no answer yet. Every import ends with it. `progress` takes done and total.
    pub fn fill_prompt_fields(&self, _cancel: &Cancel, _progress: &mut dyn FnMut(u64, u64)) -> Result<()> {
        Ok(())
    }
}
