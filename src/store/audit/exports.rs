//! Which export delivered which document.

use anyhow::Result;

use super::Db;
use crate::model::DocumentId;
use crate::model::audit::RecordedExport;

/// When a document was exported, and the number of the last event that the export included.
pub struct Delivery {
    pub at: String,
    pub head_number: i64,
}

impl Db {
    /// `withdrawn` documents count as not exported from now on.
    pub fn add_export(
        &self,
        export: &RecordedExport,
        head_number: i64,
        delivered: &[DocumentId],
        withdrawn: &[DocumentId],
    ) -> Result<()> {
        let RecordedExport { at, by, folder, format, documents, history_head, .. } = export;
        let values = (at, by, folder, format, documents, head_number, history_head);
        self.run("INSERT INTO exports VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)?;
        let export = self.sql.last_insert_rowid();
        for id in delivered {
            self.run("REPLACE INTO exported_documents VALUES (?, ?)", [id.0, export])?;
        }
        for id in withdrawn {
            self.run("DELETE FROM exported_documents WHERE document_id = ?", [id.0])?;
        }
        Ok(())
    }

    /// Newest first.
    pub fn exports(&self) -> Result<Vec<RecordedExport>> {
        let mut select =
            self.sql.prepare("SELECT id, at, by, folder, format, documents, head FROM exports ORDER BY id DESC")?;
        let exports = select.query_map([], |row| {
            let (id, at, by, folder, format, documents, history_head) = row.try_into()?;
            Ok(RecordedExport { id, at, by, folder, format, documents, history_head })
        })?;
        Ok(exports.collect::<Result<_, _>>()?)
    }

    pub fn delivery(&self, id: DocumentId) -> Result<Option<Delivery>> {
        let mut select = self.sql.prepare_cached(
            "SELECT at, head_number FROM exported_documents JOIN exports ON id = export_id WHERE document_id = ?",
        )?;
        let mut found = select.query_map([id.0], |row| Ok(Delivery { at: row.get(0)?, head_number: row.get(1)? }))?;
        Ok(found.next().transpose()?)
    }

    /// The exported documents that have events after their export.
    pub fn touched_since_export(&self) -> Result<Vec<DocumentId>> {
        self.id_column(
            "SELECT document_id FROM exported_documents AS exported JOIN exports ON exports.id = export_id
             WHERE EXISTS (SELECT 1 FROM history WHERE document_id = exported.document_id AND number > head_number)
             ORDER BY document_id",
            [],
        )
    }
}
