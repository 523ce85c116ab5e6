//! Adds, changes, tries out and removes the user's classes.

mod suggestions;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::suggestions::{Suggestion, Suggestions};
use super::{Improvement, Workspace};
use crate::model::review::{Cancel, Filter, Row, Status};
use crate::model::{Class, DocumentId, Knowledge, Record, class_file};
use crate::{check, extract};

/// What a draft class would make of one document.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    /// The document as it is now.
    pub row: Row,
    /// Vouch would sort it into the draft class by itself.
    pub recognised: bool,
    /// Read as the draft class, whether it is recognised or not.
    pub record: Record,
}

/// A mistake in the file is a `class_file::Mistake`.
pub fn read_class_file(path: &Path) -> Result<Class> {
    let read = || {
        let bytes = std::fs::read(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(!malformed, "it is not UTF-8 text; save it as UTF-8");
        Ok(class_file::read(&text)?)
    };
    read().with_context(|| format!("cannot use the class file {}", path.display()))
}

pub fn write_class_file(class: &Class, path: &Path) -> Result<()> {
    std::fs::write(path, class_file::write(class)).with_context(|| format!("cannot write {}", path.display()))
}

/// `classes` with those of the given class files added or merged in.
pub(super) fn with_class_files(classes: Vec<Class>, files: &[PathBuf]) -> Result<Vec<Class>> {
    let added: Vec<Class> = files.iter().map(|path| read_class_file(path)).collect::<Result<_>>()?;
    Ok(class_file::all_classes(classes.into_iter().chain(added)))
}

impl Workspace {
    /// Adds a class or replaces the one of its name, then sorts and extracts the unreviewed documents again.
    /// What people entered in a field that is gone comes back with the field. A mistake is a `class_file::Mistake`.
    pub fn save_class(
        &self,
        class: &Class,
        cancel: &Cancel,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Improvement> {
        class_file::validate(class)?;
        self.write(|db| {
            let is_taken = db.reference_tables()?.iter().any(|table| table.name == class.name);
            ensure!(!is_taken, "a reference table is called {} already; choose another name", class.name);
            db.set_class(&class.name, Some(class))
        })?;
        let improvement = self.extract_again(&Filter::default(), cancel, progress)?;
        self.fill_prompt_fields(cancel, progress)?;
        Ok(improvement)
    }

    /// Removes a class of the user's, or all that was added to a built-in one, then sorts and extracts the
    /// unreviewed documents again. What people entered comes back if the class is added again.
    pub fn remove_class(&self, name: &str, cancel: &Cancel, progress: &mut dyn FnMut(u64, u64)) -> Result<Improvement> {
        let class = self.class(name)?;
        let approved = Filter { class: Some(name.to_owned()), statuses: vec![Status::Approved], ..Filter::default() };
        self.write(|db| {
            db.each_row(&approved, |row| {
                ensure!(
                    class.is_built_in(),
                    "{name} has approved documents, such as {}, which would drop out of exports; reopen them first",
                    row.id
                );
                Ok(())
            })?;
            ensure!(
                db.set_class(name, None)?,
                "{name} is built in and has nothing added, so there is nothing to remove"
            );
            Ok(())
        })?;
        self.extract_again(&Filter::default(), cancel, progress)
    }

    pub fn class(&self, name: &str) -> Result<Class> {
        let classes = self.classes()?;
        let names = || classes.iter().map(|class| class.name.as_str()).collect::<Vec<_>>().join(", ");
        let found = classes.iter().find(|class| class.name == name).cloned();
        found.with_context(|| format!("there is no class {name}; the classes are {}", names()))
    }

    /// What a class that is not saved would make of these documents, at a few milliseconds each. Failed files are
    /// left out. A mistake is a `class_file::Mistake`.
    pub fn preview_class(&self, draft: &Class, ids: &[DocumentId], cancel: &Cancel) -> Result<Vec<Preview>> {
        class_file::validate(draft)?;
        let known = self.knowledge()?;
        let classes = class_file::all_classes(known.classes.iter().chain([draft]).cloned());
        let knowledge = Knowledge::new(classes, known.company.clone(), known.profiles().to_vec());
        let class = knowledge.class(&draft.name).unwrap_or(draft);
        let rows = self.rows(ids)?.into_iter().filter(|row| row.status != Status::Failed);
        let preview = |row: Row| {
            let pages = self.pages(row.id)?;
            let mut record = extract::document(&pages, None, &knowledge, None).record;
            let recognised = record.class == class.name;
            if !recognised {
                record = extract::document(&pages, None, &knowledge, Some(class)).record;
            }
            check::within(&mut record, class);
            Ok(Preview { row, recognised, record })
        };
        rows.take_while(|_| !cancel.is_cancelled()).map(preview).collect()
    }
}
