//! Opening a store, and the dialogs that ask which.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use egui::Context;

use super::jobs::Task;
use super::widgets::{self, Answer, Button, PathChooser, PathKind};
use crate::workspace::Workspace;

const EXTENSION: &str = "vouch";

#[derive(Clone, Debug)]
pub enum StoreChoice {
    /// At the start: the store named, made if need be; else the last one; else the default.
    Launch {
        named: Option<PathBuf>,
        last: Option<PathBuf>,
    },
    Existing(PathBuf),
    New(PathBuf),
}

impl StoreChoice {
    pub fn open(self, ctx: &Context, worker: &Path) -> Task<Workspace> {
        let worker = worker.to_owned();
        Task::spawn(ctx, move || Workspace::open(&std::path::absolute(self.path()?)?, &worker))
    }

    fn path(self) -> Result<PathBuf> {
        match self {
            Self::Launch { named: Some(path), .. } => Ok(path),
            Self::Launch { last: None, .. } => Workspace::default_store(),
            Self::Launch { last: Some(path), .. } | Self::Existing(path) => {
                ensure!(path.is_file(), "there is no store at {}", path.display());
                Ok(path)
            }
            Self::New(mut path) => {
                if path.extension().is_none_or(|extension| extension != EXTENSION) {
                    path.add_extension(EXTENSION);
                }
                ensure!(!path.exists(), "{} is already there; choose another name, or open it", path.display());
                Ok(path)
            }
        }
    }
}

pub fn store_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub struct StoreDialog {
    is_new: bool,
    path: PathChooser,
    pub error: Option<String>,
}

impl StoreDialog {
    pub fn new(is_new: bool) -> Self {
        Self { is_new, path: PathChooser::default().focused(), error: None }
    }

    /// `Some(None)` if it was cancelled.
    pub fn show(&mut self, ctx: &Context) -> Option<Option<StoreChoice>> {
        let (title, kind, confirm) = match self.is_new {
            true => ("New store", PathKind::NewFile, "Create"),
            false => ("Open store", PathKind::File, "Open"),
        };
        let answer = widgets::dialog(ctx, title, 480.0, |ui| {
            ui.weak("A store is one file that holds documents with their originals, corrections and history.");
            let chosen = self.path.show(ui, "Store file", kind);
            if let Some(error) = &self.error {
                widgets::error_notice(ui, error);
            }
            let confirm = Button::new(confirm).primary().enabled(self.path.path().is_some());
            widgets::dialog_buttons(ui, confirm).or(chosen.then_some(Answer::Confirm))
        })?;
        let choice = if self.is_new { StoreChoice::New } else { StoreChoice::Existing };
        Some(self.path.path().filter(|_| answer == Answer::Confirm).map(choice))
    }
}
