//! What an export is asked for, and what it reports.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::DocumentId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportFormat {
    /// For a double click in Excel.
    #[default]
    Csv,
    /// For other programs.
    PlainCsv,
    Xlsx,
    Jsonl,
}

impl ExportFormat {
    pub const ALL: [Self; 4] = [Self::Csv, Self::PlainCsv, Self::Xlsx, Self::Jsonl];

    pub fn name(self) -> &'static str {
        if self == Self::PlainCsv { "plain-csv" } else { self.extension() }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Csv => "CSV for Excel",
            Self::PlainCsv => "Plain CSV",
            Self::Xlsx => "Excel workbook",
            Self::Jsonl => "JSON Lines",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv | Self::PlainCsv => "csv",
            Self::Xlsx => "xlsx",
            Self::Jsonl => "jsonl",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportOptions {
    pub format: ExportFormat,
    /// Such as `de-DE`; the system's region if `None`.
    pub locale: Option<String>,
    /// Documents in doubt go into the main tables, not under `needs_review/`.
    pub all: bool,
    /// Leaves out what an earlier export has delivered.
    pub only_new: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportReport {
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    /// Documents in the main tables.
    pub exported: usize,
    /// Documents left out because an earlier export delivered them.
    pub exported_before: usize,
    /// Documents under `needs_review/`.
    pub held_back: usize,
    /// Files that could not be read; they are in no table.
    pub failed: usize,
    /// Documents left out of a range of dates because they have no date.
    pub undated: usize,
    /// Documents that differ from what an earlier export delivered.
    pub changed: Vec<ChangedExport>,
    pub history_head: String,
}

impl ExportReport {
    /// What was written, then each thing that a clerk must know before trusting a sum.
    pub fn messages(&self) -> Vec<String> {
        let documents = |count: usize| format!("{count} document{}", if count == 1 { "" } else { "s" });
        let mut messages = vec![format!("Exported {} to {}.", documents(self.exported), self.folder.display())];
        let remarks = [
            (self.held_back, "Still in doubt, so under needs_review"),
            (self.exported_before, "Left out as exported before"),
            (self.undated, "Left out for want of a date"),
            (self.failed, "Could not be read, so in no table"),
            (self.changed.len(), "Changed since an earlier export"),
        ];
        let remarks = remarks.into_iter().filter(|&(count, _)| count > 0);
        messages.extend(remarks.map(|(count, remark)| format!("{remark}: {}.", documents(count))));
        messages
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RecordedExport {
    pub id: i64,
    pub at: String,
    pub by: String,
    pub folder: String,
    pub format: String,
    pub documents: u32,
    pub history_head: String,
}

/// A document that is no longer what an export delivered.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangedExport {
    pub document: DocumentId,
    pub exported_at: String,
    /// Such as `total 12.50 is now 13.50` or `rejected`.
    pub change: String,
}
