//! One method for each use case: the only door for the window and the command line.
//!
//! Methods block, so the window calls them from background threads. Errors that a front end answers in its own
//! way are an [`Objection`]; show any other with `{:#}`.

pub mod audit;
pub mod classes;
pub mod export;
pub mod language_model;
mod pending;
pub mod pipeline;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};

pub use pending::*;

use crate::model::review::Objection;
use crate::store::{Db, Store};

/// An open store. Clones share it.
#[derive(Clone)]
pub struct Workspace {
    store: Arc<Store>,
    /// The `vouch` binary, which reads and draws files in worker processes.
    worker: Arc<Path>,
    read_only: Arc<AtomicBool>,
}

impl Workspace {
    /// Opens the store, or makes it. `worker` is the path of the `vouch` binary.
    pub fn open(store: &Path, worker: &Path) -> Result<Self> {
        Ok(Self { store: Arc::new(Store::open(store)?), worker: worker.into(), read_only: Arc::default() })
    }

    /// The store in the user's data folder.
    pub fn default_store() -> Result<PathBuf> {
        let folders = directories::ProjectDirs::from("", "", "Vouch");
        Ok(folders.context("you have no home folder; name a store with --store")?.data_dir().join("documents.vouch"))
    }

    pub fn path(&self) -> &Path {
        self.store.path()
    }

    pub fn worker(&self) -> &Path {
        &self.worker
    }

    /// In the auditor's mode every change is refused with `Objection::ReadOnly`, except samples and their marks.
    pub fn set_read_only(&self, read_only: bool) {
        self.read_only.store(read_only, Ordering::Relaxed);
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only.load(Ordering::Relaxed)
    }

    /// A transaction that the auditor's mode refuses. An auditor's own marks go through `self.store.write`.
    fn write<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        ensure!(!self.is_read_only(), Objection::ReadOnly);
        self.store.write(work)
    }
}
