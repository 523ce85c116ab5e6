//! What each export delivered, and what has changed since.

use std::collections::BTreeMap;

use anyhow::Result;
use indexmap::IndexMap;

use crate::export::Destination;
use crate::model::DocumentId;
use crate::model::audit::{ChangedExport, ExportOptions, ExportReport, RecordedExport};
use crate::model::review::{Action, Change, Status};
use crate::store::{self, Db};
use crate::workspace::Workspace;

impl Workspace {
    /// Newest first.
    pub fn exports(&self) -> Result<Vec<RecordedExport>> {
        self.store.read(Db::exports)
    }

    /// The documents that are no longer what an export delivered. The next export that covers one lists it under
    /// `changed`, and that ends it.
    pub fn changed_exports(&self) -> Result<Vec<ChangedExport>> {
        self.store.read(all_changed)
    }

    /// The same for one document. Quick.
    pub fn changed_since_export(&self, id: DocumentId) -> Result<Option<ChangedExport>> {
        self.store.read(|db| changed(db, id))
    }
}

fn all_changed(db: &Db) -> Result<Vec<ChangedExport>> {
    db.touched_since_export()?.into_iter().filter_map(|id| changed(db, id).transpose()).collect()
}

fn changed(db: &Db, id: DocumentId) -> Result<Option<ChangedExport>> {
    let Some(delivery) = db.delivery(id)? else { return Ok(None) };
    let change = match db.row(id)? {
        None => "split, joined or removed".to_owned(),
        Some(row) if row.status == Status::Rejected => "rejected".to_owned(),
        Some(_) => {
            let since = db.history(id)?.into_iter().filter(|event| event.number > delivery.head_number);
            let mut net = IndexMap::<_, Change>::new();
            for change in since.flat_map(|event| event.changes).filter(|change| !change.name.starts_with('@')) {
                net.entry(change.name.clone()).and_modify(|first| first.new.clone_from(&change.new)).or_insert(change);
            }
            let describe = |Change { name, old, new, .. }: Change| {
                let [old, new] = [old, new].map(|value| value.unwrap_or_else(|| "empty".to_owned()));
                format!("{name} was {old} and is {new}")
            };
            net.into_values().filter(|change| change.old != change.new).map(describe).collect::<Vec<_>>().join("; ")
        }
    };
    Ok((!change.is_empty()).then_some(ChangedExport { document: id, exported_at: delivery.at, change }))
}

/// What an export did with the documents, gathered while it is written.
pub(super) struct Outcome {
    pub report: ExportReport,
    head_number: i64,
    untold: BTreeMap<DocumentId, ChangedExport>,
    delivered: Vec<DocumentId>,
    withdrawn: Vec<DocumentId>,
}

impl Outcome {
    pub fn begin(db: &Db) -> Result<Self> {
        let (head_number, history_head) = db.history_head()?;
        Ok(Self {
            report: ExportReport { history_head, ..ExportReport::default() },
            head_number,
            untold: all_changed(db)?.into_iter().map(|changed| (changed.document, changed)).collect(),
            delivered: Vec::new(),
            withdrawn: Vec::new(),
        })
    }

    pub fn note(&mut self, id: DocumentId, destination: Destination) {
        let report = &mut self.report;
        match destination {
            Destination::Main => report.exported += 1,
            Destination::NeedsReview => report.held_back += 1,
            Destination::Undated => report.undated += 1,
            Destination::ExportedBefore => report.exported_before += 1,
            Destination::Failed => report.failed += 1,
            Destination::Rejected => {}
        }
        let changed = self.untold.remove(&id);
        if changed.is_some() && destination == Destination::Rejected {
            self.withdrawn.push(id);
        } else if changed.is_some() || destination == Destination::Main {
            self.delivered.push(id);
        }
        report.changed.extend(changed);
    }

    /// Documents that are gone match no filter, so every export tells of them.
    pub fn note_retired(&mut self, db: &Db) -> Result<()> {
        for (id, changed) in std::mem::take(&mut self.untold) {
            if db.row(id)?.is_none() {
                self.withdrawn.push(id);
                self.report.changed.push(changed);
            }
        }
        Ok(())
    }
}

pub(super) fn add(db: &Db, outcome: &Outcome, options: &ExportOptions) -> Result<()> {
    let export = RecordedExport {
        id: 0,
        at: store::now(),
        by: store::user().to_owned(),
        folder: std::path::absolute(&outcome.report.folder)?.display().to_string(),
        format: options.format.name().to_owned(),
        documents: outcome.report.exported.try_into()?,
        history_head: outcome.report.history_head.clone(),
    };
    db.add_export(&export, outcome.head_number, &outcome.delivered, &outcome.withdrawn)?;
    let reason = format!("{} documents as {} to {}", export.documents, export.format, export.folder);
    db.add_event(None, Action::Exported, Some(&reason), &[])
}
