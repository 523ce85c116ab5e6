//! Keeps the rows of long tables in blocks, so that an edit writes only those that it changes.
//!
//! A document's proposal, edits and record share the blocks in which they agree.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::packing::{pack_compactly, unpack_compact};
use super::{Db, Stored};
use crate::model::review::Edits;
use crate::model::{DocumentId, Record, Row, Table};

const ROWS_IN_A_BLOCK: usize = 500;

/// The ids of the blocks of each long table, by its name.
type Chains = BTreeMap<String, Vec<i64>>;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Contents {
    pub edits: Chains,
    pub record: Chains,
    pub proposal: Chains,
}

/// Blocks of one document that are in the store. The writer remembers them from one edit to the next.
#[derive(Default)]
pub(super) struct Blocks {
    document: Option<DocumentId>,
    rows: FxHashMap<i64, Vec<Row>>,
    by_first_row: FxHashMap<usize, i64>,
}

pub(super) fn tables_of(record: &mut Record) -> impl Iterator<Item = (&String, &mut Table)> {
    record.tables.iter_mut()
}

pub(super) fn frozen_tables_of(edits: &mut Edits) -> impl Iterator<Item = (&String, &mut Table)> {
    edits.tables.iter_mut().map(|(name, frozen)| (name, &mut frozen.table))
}

impl Stored {
    pub(super) fn has_long_table(&self) -> bool {
        let frozen = self.document.work.edits.tables.values().map(|frozen| &frozen.table);
        let mut tables = self.document.record.tables.values().chain(self.proposal.record.tables.values()).chain(frozen);
        tables.any(is_long)
    }
}

fn is_long(table: &Table) -> bool {
    table.rows.len() > ROWS_IN_A_BLOCK
}

impl Db {
    pub(super) fn with_blocks<T>(&self, id: DocumentId, work: impl FnOnce(&mut Blocks) -> Result<T>) -> Result<T> {
        let remembered = Some(std::mem::take(&mut *self.memo::<Blocks>()?)).filter(|it| it.document == Some(id));
        let mut blocks = remembered.unwrap_or(Blocks { document: Some(id), ..Blocks::default() });
        let result = work(&mut blocks)?;
        if !self.sql.is_readonly(rusqlite::MAIN_DB)? {
            *self.memo()? = blocks;
        }
        Ok(result)
    }

    /// Moves the rows of the long tables out of `stored` into blocks, and deletes the document's other blocks.
    pub(super) fn put_blocks(&self, id: DocumentId, stored: &mut Stored) -> Result<Contents> {
        self.with_blocks(id, |blocks| {
            let contents = Contents {
                proposal: blocks.take_rows(self, tables_of(&mut stored.proposal.record))?,
                edits: blocks.take_rows(self, frozen_tables_of(&mut stored.document.work.edits))?,
                record: blocks.take_rows(self, tables_of(&mut stored.document.record))?,
            };
            let chains = [&contents.proposal, &contents.edits, &contents.record].into_iter().flat_map(Chains::values);
            let used: FxHashSet<i64> = chains.flatten().copied().collect();
            let delete = "DELETE FROM row_blocks WHERE document_id = ? AND id NOT IN (SELECT value FROM json_each(?))";
            self.run(delete, (id.0, serde_json::to_string(&used)?))?;
            blocks.rows.retain(|block, _| used.contains(block));
            blocks.by_first_row.retain(|_, block| used.contains(block));
            Ok(contents)
        })
    }

    pub(super) fn delete_blocks(&self, id: DocumentId) -> Result<()> {
        if self.run("DELETE FROM row_blocks WHERE document_id = ?", [id.0])? > 0 {
            *self.memo()? = Blocks::default();
        }
        Ok(())
    }
}

impl Blocks {
    /// Of a block that is known.
    pub fn length(&self, id: i64) -> usize {
        self.rows[&id].len()
    }

    /// Gives the tables that `chains` names their rows.
    pub fn fill<'a>(
        &mut self,
        db: &Db,
        tables: impl Iterator<Item = (&'a String, &'a mut Table)>,
        chains: &Chains,
    ) -> Result<()> {
        let mut select = db.sql.prepare_cached("SELECT packed FROM row_blocks WHERE id = ?")?;
        for (name, table) in tables {
            for &id in chains.get(name).into_iter().flatten() {
                if !self.rows.contains_key(&id) {
                    let rows = select.query_and_then([id], |row| unpack_compact(row, 0))?.next();
                    self.remember(id, rows.context("some rows of a table are missing from the store")??);
                }
                table.rows.extend_from_slice(&self.rows[&id]);
            }
        }
        Ok(())
    }

    fn take_rows<'a>(&mut self, db: &Db, tables: impl Iterator<Item = (&'a String, &'a mut Table)>) -> Result<Chains> {
        let long = tables.filter(|(_, table)| is_long(table));
        long.map(|(name, table)| Ok((name.clone(), self.chain(db, &std::mem::take(&mut table.rows))?))).collect()
    }

    /// The blocks that hold these rows. Those that no known block holds are written.
    fn chain(&mut self, db: &Db, mut rows: &[Row]) -> Result<Vec<i64>> {
        let mut chain = Vec::new();
        while !rows.is_empty() {
            let id = match self.leading(rows) {
                Some(id) => id,
                None => {
                    let most = rows.len().min(ROWS_IN_A_BLOCK);
                    let new = &rows[..(1..most).find(|&at| self.leading(&rows[at..]).is_some()).unwrap_or(most)];
                    let document = self.document.map(|id| id.0);
                    db.run("INSERT INTO row_blocks VALUES (NULL, ?, ?)", (document, pack_compactly(&new)?))?;
                    self.remember(db.sql.last_insert_rowid(), new.to_vec());
                    db.sql.last_insert_rowid()
                }
            };
            rows = &rows[self.rows[&id].len()..];
            chain.push(id);
        }
        Ok(chain)
    }

    /// The known block that `rows` begin with.
    fn leading(&self, rows: &[Row]) -> Option<i64> {
        let id = *self.by_first_row.get(&rows.first()?.cells.identity())?;
        rows.starts_with(&self.rows[&id]).then_some(id)
    }

    fn remember(&mut self, id: i64, rows: Vec<Row>) {
        self.by_first_row.extend(rows.first().map(|row| (row.cells.identity(), id)));
        self.rows.insert(id, rows);
    }
}

#[cfg(test)]
mod tests {
    use crate::model::{Alternative, Evidence, Field, Origin, Place, Rect, Row};

    /// Blocks name no fields, so a change that fails this test needs a migration.
    #[test]
    fn a_row_is_written_as_released_stores_hold_it() {
        let evidence =
            Some(Evidence { text: "t".into(), place: Place { page: 2, rect: Rect::new(0.0, 0.0, 2.0, 2.0) } });
        let runners_up = vec![Alternative { value: "b".into(), confidence: 0.0, evidence: None }];
        let cell = Field { runners_up, ..Field::certain(Some("a".into()), Origin::Entered, evidence) };
        let bytes = postcard::to_stdvec(&Row { id: 7, cells: [("c".to_owned(), cell)].into() }).unwrap();
        assert_eq!(
            hex::encode(bytes),
            "070101630101610000803f0000040101740200000000000000000000004000000040000101620000000000"
        );
    }
}
