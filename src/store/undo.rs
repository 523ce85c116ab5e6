//! Keeps the states that undo goes back to, in a temporary table that ends with the process.

use std::borrow::Cow;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::packing::{pack, unpack};
use super::{Db, Stored};
use crate::model::review::Work;
use crate::model::{DocumentId, Page};

/// One document's part in a step.
#[derive(Serialize, Deserialize)]
pub struct Memento<'a> {
    pub id: DocumentId,
    /// `None` if the step made the document.
    pub before: Option<Cow<'a, Stored>>,
    /// `None` if the step retired it. Anything else found here means that someone has changed it since.
    pub after: Option<Cow<'a, Work>>,
    /// The page as it was, if the step turned one.
    pub page: Option<Page>,
}

impl Db {
    pub fn keep_memento(&self, step: u32, memento: &Memento) -> Result<()> {
        self.ensure_mementos()?;
        self.sql.prepare_cached("INSERT INTO temp.mementos VALUES (?, ?)")?.execute((step, pack(memento)?))?;
        Ok(())
    }

    /// Takes out a step's last memento.
    pub fn take_memento(&self, step: u32) -> Result<Option<Memento<'static>>> {
        let mut delete = self.sql.prepare_cached(
            "DELETE FROM temp.mementos WHERE rowid = (SELECT max(rowid) FROM temp.mementos WHERE step = ?) RETURNING packed",
        )?;
        delete.query_and_then([step], |row| unpack(row, 0))?.next().transpose()
    }

    pub fn has_mementos(&self, step: u32) -> Result<bool> {
        self.ensure_mementos()?;
        Ok(self.sql.prepare_cached("SELECT 1 FROM temp.mementos WHERE step = ?")?.exists([step])?)
    }

    pub fn clear_mementos(&self) -> Result<()> {
        Ok(self.sql.execute_batch("DROP TABLE IF EXISTS temp.mementos")?)
    }

    fn ensure_mementos(&self) -> Result<()> {
        self.sql.prepare_cached("CREATE TEMP TABLE IF NOT EXISTS mementos (step INTEGER, packed BLOB)")?.execute([])?;
        self.sql.prepare_cached("CREATE INDEX IF NOT EXISTS temp.mementos_by_step ON mementos (step)")?.execute([])?;
        Ok(())
    }
}
