//! Batches, and what becomes of each file of an import.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Document, StatusCounts};
use crate::model::DocumentId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BatchId(pub i64);

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub id: BatchId,
    pub name: String,
    pub created_at: String,
    pub counts: StatusCounts,
}

/// Asks long work on another thread to stop. What it has done is kept.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// The batch's name; today's date if there is none.
    pub batch: Option<String>,
    /// Tried on files that need one. They are never stored.
    pub passwords: Vec<String>,
    pub cancel: Cancel,
}

#[derive(Clone, Debug)]
pub enum ImportEvent {
    Progress(ImportProgress),
    /// Told once for each file, after it is safely stored.
    File(FileOutcome),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImportProgress {
    pub stage: ImportStage,
    /// Of this stage.
    pub done: u64,
    pub total: u64,
    pub time_left: Option<Duration>,
    pub counts: ImportCounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImportStage {
    #[default]
    Files,
    Scans,
    /// A language model fills the fields that have a prompt.
    Prompts,
    /// A watched folder has nothing new.
    Watching,
}

#[derive(Clone, Debug)]
pub struct FileOutcome {
    pub path: String,
    pub outcome: Outcome,
    /// Why it was skipped or failed.
    pub cause: Option<String>,
    pub ids: Vec<DocumentId>,
    /// Filled only by an `Extraction`, whose documents are not stored.
    pub documents: Vec<Document>,
}

impl FileOutcome {
    pub fn new(path: String, outcome: Outcome) -> Self {
        Self { path, outcome, cause: None, ids: Vec::new(), documents: Vec::new() }
    }

    pub fn skipped(path: String, cause: &str) -> Self {
        Self { cause: Some(cause.to_owned()), ..Self::new(path, Outcome::Skipped) }
    }

    /// Imported, unless there is an error.
    pub fn read(path: String, error: Option<String>) -> Self {
        let outcome = if error.is_some() { Outcome::Failed } else { Outcome::Imported };
        Self { cause: error, ..Self::new(path, outcome) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Imported,
    AlreadyThere,
    Skipped,
    Failed,
}

/// A ZIP or an e-mail counts as the files in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImportCounts {
    pub imported: u64,
    pub already_there: u64,
    pub skipped: u64,
    pub failed: u64,
}

impl ImportCounts {
    pub fn found(self) -> u64 {
        self.imported + self.already_there + self.skipped + self.failed
    }

    pub fn add(&mut self, outcome: Outcome, files: u64) {
        *match outcome {
            Outcome::Imported => &mut self.imported,
            Outcome::AlreadyThere => &mut self.already_there,
            Outcome::Skipped => &mut self.skipped,
            Outcome::Failed => &mut self.failed,
        } += files;
    }
}

impl fmt::Display for ImportCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { imported, already_there, skipped, failed } = self;
        let found = self.found();
        let files = if found == 1 { "file" } else { "files" };
        write!(
            f,
            "{imported} imported + {already_there} already there + {skipped} skipped + {failed} failed = {found} {files} found"
        )
    }
}

/// A file that an import found and that gave no document of its own: skipped, or a copy of another.
#[derive(Clone, Debug, PartialEq)]
pub struct FileEntry {
    pub batch: String,
    pub path: String,
    pub outcome: Outcome,
    pub cause: String,
    /// The first document of the file that it is a copy of.
    pub same_as: Option<DocumentId>,
}
