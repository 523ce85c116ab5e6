//! Reads and writes whole documents.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};
use serde_json::to_string as to_json;

use super::files::{SOURCE_COLUMNS, source};
use super::packing::{json, pack, unpack};
use super::row_blocks::{Contents, frozen_tables_of, tables_of};
use super::{Db, FileId};
use crate::model::review::{Document, Status, Values, Work};
use crate::model::{Class, DocumentId, FieldSpec, Finding, Page, PageRange, Proposal, Role};

/// A document with what its record is made from. Its record and status leave out findings across documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub file: FileId,
    pub document: Document,
    pub proposal: Proposal,
}

/// The tables with a row for each current document, besides `documents` itself.
const DOCUMENT_TABLES: [&str; 5] = ["document_values", "document_lines", "records", "issuer_marks", "cross_findings"];

impl Db {
    /// With its findings across documents.
    pub fn document(&self, id: DocumentId) -> Result<Document> {
        let mut document = self.document_alone(id)?;
        let findings = self.cross_findings(id)?;
        if document.status.is_open() {
            for (finding, name) in findings.iter().flat_map(|it| it.fields.iter().map(move |name| (it, name))) {
                if let Some(field) = document.record.fields.get_mut(name).filter(|field| !field.is_settled()) {
                    (field.needs_review, field.reason) = (true, finding.message.clone());
                }
            }
        }
        document.record.findings.extend(findings);
        document.status = document.derived_status();
        Ok(document)
    }

    pub(super) fn document_alone(&self, id: DocumentId) -> Result<Document> {
        Ok(self.load(id, false)?.0)
    }

    /// The proposal is left empty unless it is wanted.
    fn load(&self, id: DocumentId, with_proposal: bool) -> Result<(Document, Proposal)> {
        let mut select = self.sql.prepare_cached(&format!(
            "SELECT d.first_page, d.last_page, d.skipped, v.decision, v.note, r.edits, r.record, r.blocks,
                    iif(?2, r.proposal, NULL), {SOURCE_COLUMNS}
             FROM documents d JOIN document_values v ON v.document_id = d.id JOIN records r ON r.document_id = d.id
             JOIN files f ON f.id = d.file_id JOIN batches b ON b.id = d.batch_id WHERE d.id = ?1"
        ))?;
        let mut rows = select.query((id.0, with_proposal))?;
        let row = rows.next()?.ok_or_else(|| self.absence(id))?;
        let (source, error) = source(row, 9)?;
        let mut document = Document {
            id,
            source,
            pages: PageRange { first: row.get(0)?, last: row.get(1)? },
            status: Status::Ready,
            record: unpack(row, 6)?,
            work: Work { edits: unpack(row, 5)?, decision: json(row, 3)?, note: row.get(4)?, skipped: row.get(2)? },
            error,
        };
        let mut proposal: Proposal = if with_proposal { unpack(row, 8)? } else { Proposal::default() };
        if let Some(contents) = json::<Option<Contents>>(row, 7)? {
            self.with_blocks(id, |blocks| {
                blocks.fill(self, tables_of(&mut proposal.record), &contents.proposal)?;
                blocks.fill(self, frozen_tables_of(&mut document.work.edits), &contents.edits)?;
                blocks.fill(self, tables_of(&mut document.record), &contents.record)
            })?;
        }
        document.status = document.derived_status();
        Ok((document, proposal))
    }

    pub fn stored(&self, id: DocumentId) -> Result<Stored> {
        let (document, proposal) = self.load(id, true)?;
        Ok(Stored { file: self.place_of(id)?.0, document, proposal })
    }

    /// `None` if it is retired.
    pub fn stored_if_current(&self, id: DocumentId) -> Result<Option<Stored>> {
        self.has_document(id)?.then(|| self.stored(id)).transpose()
    }

    pub fn has_document(&self, id: DocumentId) -> Result<bool> {
        Ok(self.sql.prepare_cached("SELECT 1 FROM documents WHERE id = ?")?.exists([id.0])?)
    }

    /// A document's file and its pages there.
    pub fn place_of(&self, id: DocumentId) -> Result<(FileId, PageRange)> {
        let mut select =
            self.sql.prepare_cached("SELECT file_id, first_page, last_page FROM documents WHERE id = ?")?;
        let place = select
            .query_row([id.0], |row| Ok((FileId(row.get(0)?), PageRange { first: row.get(1)?, last: row.get(2)? })));
        place.optional()?.ok_or_else(|| self.absence(id))
    }

    /// The words of a document's pages.
    pub fn document_pages(&self, id: DocumentId) -> Result<Vec<Page>> {
        let (file, range) = self.place_of(id)?;
        self.pages(file, range)
    }

    /// In page order.
    pub fn documents_of(&self, file: FileId) -> Result<Vec<DocumentId>> {
        self.ids("SELECT id FROM documents WHERE file_id = ? ORDER BY first_page", [file.0])
    }

    pub fn retired_documents_of(&self, file: FileId) -> Result<Vec<DocumentId>> {
        self.ids("SELECT id FROM retired_documents WHERE file_id = ?", [file.0])
    }

    pub(super) fn ids(&self, select: &str, values: impl rusqlite::Params) -> Result<Vec<DocumentId>> {
        self.sql.prepare_cached(select)?.query_and_then(values, |row| Ok(DocumentId(row.get(0)?)))?.collect()
    }

    /// What became of a document that is no more.
    fn retirement(&self, id: DocumentId) -> Result<Option<String>> {
        let mut select = self.sql.prepare_cached("SELECT cause FROM retired_documents WHERE id = ?")?;
        Ok(select.query_row([id.0], |row| row.get(0)).optional()?)
    }

    /// The error for a document that is not there.
    pub fn absence(&self, id: DocumentId) -> anyhow::Error {
        match self.retirement(id) {
            Ok(Some(cause)) => anyhow!("document {id} was {cause}"),
            _ => anyhow!("there is no document {id}"),
        }
    }

    /// Writes a document, under a new id if its id is 0, and gives the id. The history is the caller's to write.
    pub fn put_document(&self, stored: &Stored, class: &Class) -> Result<DocumentId> {
        let Stored { file, document, proposal } = stored;
        let Document { record, work, pages, .. } = document;
        let known = (document.id.0 != 0).then_some(document.id.0);
        let flagged = known.is_some() && !self.cross_findings(document.id)?.is_empty();
        let status = if flagged && document.status == Status::Ready { Status::NeedsReview } else { document.status };
        let value = |spec: Option<&FieldSpec>| record.value(&spec?.name);
        let mut replace = self.sql.prepare_cached(
            "REPLACE INTO documents (id, batch_id, class, status, party, number, date, total, currency, in_doubt, flagged,
                                     skipped, file_id, first_page, last_page)
             VALUES (?1, (SELECT batch_id FROM files WHERE id = ?12), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)",
        )?;
        replace.execute(params![
            known,
            record.class,
            status.name(),
            value(class.party_field()),
            value(class.number_field()),
            value(class.date_field()),
            value(class.field_for(Role::Total)),
            value(class.field_for(Role::Currency)),
            record.needs_review(),
            flagged,
            work.skipped,
            file.0,
            pages.first,
            pages.last,
        ])?;
        let id = self.sql.last_insert_rowid();

        let decision = work.decision.as_ref().map(to_json).transpose()?;
        let (doubtful, edited) = (to_json(&document.doubtful())?, to_json(&document.edited())?);
        let mut replace = self.sql.prepare_cached("REPLACE INTO document_values VALUES (?, ?, ?, ?, ?, ?)")?;
        replace.execute((id, to_json(&Values::of_fields(&record.fields))?, doubtful, edited, decision, &work.note))?;
        self.put_record(DocumentId(id), stored)?;
        let marks = format!("\n{}\n", proposal.issuer_marks.join("\n"));
        self.sql.prepare_cached("REPLACE INTO issuer_marks VALUES (?, ?)")?.execute((id, marks))?;
        self.put_sighting(DocumentId(id), proposal.sighting.as_ref())?;
        if known.is_some() {
            self.sql.prepare_cached("DELETE FROM retired_documents WHERE id = ?")?.execute([id])?;
        }
        Ok(DocumentId(id))
    }

    /// The edits, the record and the proposal, and the bare values of the record's rows.
    fn put_record(&self, id: DocumentId, stored: &Stored) -> Result<()> {
        let select = "SELECT blocks FROM records WHERE document_id = ? AND blocks NOT NULL";
        let old: Contents = self.json_column(select, [id.0])?.pop().unwrap_or_default();
        let (mut short, mut contents) = (Cow::Borrowed(stored), Contents::default());
        if stored.has_long_table() || old != contents {
            contents = self.put_blocks(id, short.to_mut())?;
        }
        let blocks = (contents != Contents::default()).then(|| to_json(&contents)).transpose()?;
        let Stored { document: Document { record, work, .. }, proposal, .. } = &*short;
        let packed = (id.0, pack(&work.edits)?, pack(record)?, pack(proposal)?, blocks);
        self.run("REPLACE INTO records VALUES (?, ?, ?, ?, ?)", packed)?;
        self.put_lines(id, &stored.document.record, &contents, stored.document.id != id)
    }

    /// Takes a document out of the current ones. `cause` follows "it was".
    pub fn retire(&self, id: DocumentId, cause: &str) -> Result<()> {
        self.sql.execute(
            "REPLACE INTO retired_documents SELECT id, file_id, ? FROM documents WHERE id = ?",
            (cause, id.0),
        )?;
        self.sql.execute("DELETE FROM documents WHERE id = ?", [id.0])?;
        for table in DOCUMENT_TABLES {
            self.sql.execute(&format!("DELETE FROM {table} WHERE document_id = ?"), [id.0])?;
        }
        self.delete_blocks(id)?;
        self.put_sighting(id, None)
    }

    pub fn cross_findings(&self, id: DocumentId) -> Result<Vec<Finding>> {
        let mut select = self.sql.prepare_cached("SELECT findings FROM cross_findings WHERE document_id = ?")?;
        Ok(select.query_and_then([id.0], |row| json(row, 0))?.next().transpose()?.unwrap_or_default())
    }

    /// Replaces a document's findings against other documents, and moves it between `ready` and `needs_review`.
    pub fn set_cross_findings(&self, id: DocumentId, findings: &[Finding]) -> Result<()> {
        let changed = if findings.is_empty() {
            self.sql.prepare_cached("DELETE FROM cross_findings WHERE document_id = ?")?.execute([id.0])?
        } else {
            self.sql.prepare_cached("REPLACE INTO cross_findings VALUES (?, ?)")?.execute((id.0, to_json(findings)?))?
        };
        if changed > 0 {
            let mut update = self.sql.prepare_cached(
                "UPDATE documents SET flagged = ?2, status = CASE WHEN status NOT IN ('ready', 'needs_review') THEN status
                     WHEN in_doubt OR ?2 THEN 'needs_review' ELSE 'ready' END
                 WHERE id = ?1",
            )?;
            update.execute((id.0, !findings.is_empty()))?;
        }
        Ok(())
    }
}
