//! Choosing a file or folder: in the system's dialog, or typed, since the dialog can be missing.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Ui;

use super::{Button, caption, entered, from_right, select_all, text_input};
use crate::gui::jobs::Task;

/// A missing dialog answers like a cancelled one, only faster than a person could.
const FASTER_THAN_A_PERSON: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PathKind {
    #[default]
    Folder,
    File,
    NewFile,
}

#[derive(Default)]
pub struct PathChooser {
    pub text: String,
    /// Its answer, and how long that took.
    dialog: Task<(Option<PathBuf>, Duration)>,
    /// Kept beside `text`, which cannot hold every name.
    picked: Option<PathBuf>,
    dialog_missing: bool,
    wants_focus: bool,
}

impl PathChooser {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { text: path.display().to_string(), picked: Some(path), ..Self::default() }
    }

    /// Takes the keyboard when it first shows, so that typing replaces the path.
    pub fn focused(self) -> Self {
        Self { wants_focus: true, ..self }
    }

    /// The path without the quotes that "Copy as path" adds, and with `~` spelt out.
    pub fn path(&self) -> Option<PathBuf> {
        let picked = self.picked.clone().filter(|path| path.display().to_string() == self.text);
        let typed = PathBuf::from(self.text.trim().trim_matches(['"', '\'']));
        let in_home = typed.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        picked.or(in_home).or(Some(typed)).filter(|path| !path.as_os_str().is_empty())
    }

    /// An input called `name` and a Browse button. True when a path was picked, or typed and ended with Enter.
    pub fn show(&mut self, ui: &mut Ui, name: &str, kind: PathKind) -> bool {
        let mut chosen = self.take_answer();
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                if Button::new("Browse…")
                    .named(format!("Browse for {name}"))
                    .enabled(!self.dialog.is_running())
                    .clicked(ui)
                {
                    self.browse(ui, name, kind);
                }
                let hint = if kind == PathKind::Folder { "Path of a folder" } else { "Path of a file" };
                let input = text_input(ui, name, hint, &mut self.text, ui.available_width());
                chosen |= entered(&input);
                if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                    input.request_focus();
                    select_all(ui.ctx(), input.id, &self.text);
                }
            });
        });
        if self.dialog_missing {
            caption(ui, "This desktop has no file dialog. Type or paste the path instead.");
        }
        chosen && self.path().is_some()
    }

    fn browse(&mut self, ui: &Ui, title: &str, kind: PathKind) {
        let (title, start) = (title.to_owned(), self.path().unwrap_or_default());
        self.dialog = Task::spawn(ui.ctx(), move || {
            let folder = if start.is_dir() { Some(start.as_path()) } else { start.parent() };
            let mut dialog = rfd::FileDialog::new().set_title(title);
            if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
                dialog = dialog.set_directory(folder);
            }
            let asked_at = Instant::now();
            let answer = match kind {
                PathKind::Folder => dialog.pick_folder(),
                PathKind::File => dialog.pick_file(),
                PathKind::NewFile => {
                    dialog.set_file_name(start.file_name().unwrap_or_default().to_string_lossy()).save_file()
                }
            };
            Ok((answer, asked_at.elapsed()))
        });
    }

    fn take_answer(&mut self) -> bool {
        let Some((answer, took)) = self.dialog.take().map(Result::unwrap_or_default) else { return false };
        let picked = answer.is_some();
        match answer {
            Some(path) => *self = Self::at(path),
            None => (self.dialog_missing, self.wants_focus) = (took < FASTER_THAN_A_PERSON, true),
        }
        picked
    }
}
