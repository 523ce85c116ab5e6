//! The bare values of documents' rows, for lists, exports and SQL. A long table is kept in parts.

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};

use super::Db;
use super::row_blocks::Contents;
use crate::model::review::{Cells, TableCells};
use crate::model::{DocumentId, Record, Row, Table};

/// All parts of a table, for `joined`.
pub(super) const JOINED: &str = "group_concat(lines, '' ORDER BY rows_before)";

pub(super) fn joined(row: &rusqlite::Row, column: usize) -> Result<Vec<Cells>> {
    let mut rows = Vec::new();
    for part in
        serde_json::Deserializer::from_str(row.get_ref(column)?.as_str_or_null()?.unwrap_or_default()).into_iter()
    {
        rows.append(&mut part?);
    }
    Ok(rows)
}

/// Is written as `{"description": "Toner", "amount": "3.00"}`.
struct BareRow<'a>(&'a Row);

impl Serialize for BareRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.values())
    }
}

/// The name of its table, the rows before it, and the block that has the same rows.
type Part = (String, i64, Option<i64>);

impl Db {
    pub fn lines(&self, id: DocumentId) -> Result<Vec<Cells>> {
        self.table_rows(id, Table::LINE_ITEMS)
    }

    pub fn table_rows(&self, id: DocumentId, table: &str) -> Result<Vec<Cells>> {
        let select = format!("SELECT {JOINED} FROM document_lines WHERE document_id = ? AND table_name = ?");
        self.sql
            .prepare_cached(&select)?
            .query_and_then((id.0, table), |row| joined(row, 0))?
            .next()
            .unwrap_or(Ok(Vec::new()))
    }

    pub fn tables(&self, id: DocumentId) -> Result<TableCells> {
        let select =
            format!("SELECT table_name, {JOINED} FROM document_lines WHERE document_id = ? GROUP BY table_name");
        self.sql.prepare_cached(&select)?.query_and_then([id.0], |row| Ok((row.get(0)?, joined(row, 1)?)))?.collect()
    }

    /// `contents` are the blocks that were just written for the record. Parts that have not changed stay.
    pub(super) fn put_lines(&self, id: DocumentId, record: &Record, contents: &Contents, is_new: bool) -> Result<()> {
        let mut parts: Vec<(Part, &[Row])> = Vec::new();
        for (name, table) in record.tables.iter().filter(|(_, table)| !table.rows.is_empty()) {
            let lengths: Vec<(Option<i64>, usize)> = match contents.record.get(name) {
                Some(chain) => {
                    self.with_blocks(id, |blocks| Ok(chain.iter().map(|&it| (Some(it), blocks.length(it))).collect()))?
                }
                None => vec![(None, table.rows.len())],
            };
            let mut before = 0;
            for (block, length) in lengths {
                parts.push(((name.clone(), before as i64, block), &table.rows[before..before + length]));
                before += length;
            }
        }
        let mut missing: FxHashSet<&Part> = parts.iter().map(|(part, _)| part).collect();
        for old in if is_new { Vec::new() } else { self.parts(id)? } {
            if old.2.is_none() || !missing.remove(&old) {
                let delete = "DELETE FROM document_lines WHERE document_id = ? AND table_name = ? AND rows_before = ?";
                self.run(delete, (id.0, old.0, old.1))?;
            }
        }
        for ((name, before, block), rows) in parts.iter().filter(|(part, _)| missing.contains(part)) {
            let lines = serde_json::to_string(&Vec::from_iter(rows.iter().map(BareRow)))?;
            self.run("INSERT INTO document_lines VALUES (?, ?, ?, ?, ?)", (id.0, name, before, block, lines))?;
        }
        Ok(())
    }

    fn parts(&self, id: DocumentId) -> Result<Vec<Part>> {
        let select = "SELECT table_name, rows_before, block FROM document_lines WHERE document_id = ?";
        Ok(self.sql.prepare_cached(select)?.query_map([id.0], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }
}
