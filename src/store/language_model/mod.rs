//! The language model's answers, kept so that nothing is asked twice.

use anyhow::Result;
use rusqlite::OptionalExtension;
use rustc_hash::FxHashMap;

use super::Db;
use crate::model::DocumentId;

/// The model's text, or why it gave none.
pub type Answer = Result<String, String>;

impl Db {
    /// By question.
    pub fn answers(&self, id: DocumentId) -> Result<FxHashMap<String, Answer>> {
        let mut select =
            self.sql.prepare_cached("SELECT question, answer, failure FROM answers WHERE document_id = ?")?;
        let rows = select.query_map([id.0], |row| {
            let (answer, failure): (Option<String>, Option<String>) = (row.get(1)?, row.get(2)?);
            Ok((row.get(0)?, answer.ok_or(failure.unwrap_or_default())))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The answer that any document got to this question.
    pub fn known_answer(&self, question: &str) -> Result<Option<String>> {
        let mut select =
            self.sql.prepare_cached("SELECT answer FROM answers WHERE question = ? AND answer IS NOT NULL")?;
        Ok(select.query_row([question], |row| row.get(0)).optional()?)
    }

    pub fn keep_answer(&self, id: DocumentId, question: &str, answer: &Answer) -> Result<()> {
        let mut replace = self.sql.prepare_cached("REPLACE INTO answers VALUES (?, ?, ?, ?)")?;
        replace.execute((id.0, question, answer.as_ref().ok(), answer.as_ref().err()))?;
        Ok(())
    }

    pub fn forget_answers(&self, id: DocumentId) -> Result<()> {
        self.sql.prepare_cached("DELETE FROM answers WHERE document_id = ?")?.execute([id.0])?;
        Ok(())
    }
}
