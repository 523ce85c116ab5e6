//! Reads and extracts files without storing anything.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::finding::{self, Arrival, Content, Finder};
use super::keeping::outcome_of;
use super::reading::Reader;
use crate::check;
use crate::model::review::{Cancel, Document, FileOutcome, ImportCounts, Source};
use crate::model::{Knowledge, Reading};
use crate::read::{Options, ReadError, Worker, limits, models};
use crate::store;
use crate::workspace::books::{blank_document, class_of};
use crate::workspace::viewing::with_passwords;
use crate::workspace::{Workspace, classes, language_model, queue};

pub struct Extraction<'a> {
    /// The `vouch` binary.
    pub worker: &'a Path,
    /// The store whose classes and lessons to use.
    pub workspace: Option<&'a Workspace>,
    pub class_files: &'a [PathBuf],
    pub passwords: &'a [String],
}

impl Extraction<'_> {
    /// Gives `report` each file with its documents, in order.
    pub fn run(&self, paths: &[PathBuf], report: &mut dyn FnMut(FileOutcome) -> Result<()>) -> Result<ImportCounts> {
        let known = self.workspace.map(Workspace::knowledge).transpose()?.unwrap_or_default();
        let classes = classes::with_class_files(known.classes.clone(), self.class_files)?;
        let knowledge = Knowledge::new(classes, known.company.clone(), known.profiles().to_vec());
        let reader = Reader { passwords: self.passwords.to_vec(), models: models::installed() };
        let cancel = Cancel::default();
        let found = Finder::new(self.workspace.map(Workspace::path), &cancel).find(paths)?;

        let mut counts = ImportCounts::default();
        let tell = |group: Vec<Result<FileOutcome>>| {
            group.into_iter().try_for_each(|file| {
                let file = file?;
                counts.add(file.outcome, 1);
                report(file)
            })
        };
        queue::run(
            self.worker,
            &cancel,
            |worker, arrival| self.extract(&reader, &knowledge, worker, arrival),
            tell,
            |queue| {
                finding::load_all(found, &cancel, &mut |arrival| match arrival {
                    None => queue.finish(),
                    Some(arrival) => {
                        let bytes = arrival.bytes().map_or(0, <[u8]>::len);
                        queue.push(arrival, bytes)
                    }
                })
            },
        )?;
        Ok(counts)
    }

    fn extract(
        &self,
        reader: &Reader,
        knowledge: &Knowledge,
        worker: &mut Worker,
        arrival: Arrival,
    ) -> Result<FileOutcome> {
        if let Content::Skipped(cause) = arrival.content {
            return Ok(FileOutcome::skipped(arrival.path, cause));
        }
        let result = arrival.bytes().and_then(|bytes| reader.read(worker, bytes, knowledge));
        if let Err(error @ ReadError::Unavailable(_)) = result {
            bail!(error);
        }
        let sha256 = arrival.bytes().map(store::sha256).unwrap_or_default();
        let mut source =
            Source { path: arrival.path.clone(), container: arrival.container, sha256, ..Source::default() };
        let (error, _, documents) = outcome_of(result, &mut source, false);
        let documents = documents.into_iter().map(|(range, proposal)| {
            let mut record = proposal.record;
            if error.is_none() {
                let class = class_of(&knowledge.classes, &record);
                language_model::fill_unstored(self.workspace, &class, &mut record);
                check::within(&mut record, &class);
            }
            let document = Document { record, ..blank_document(source.clone(), range, error.clone()) };
            Document { status: document.derived_status(), ..document }
        });
        Ok(FileOutcome { documents: documents.collect(), ..FileOutcome::read(arrival.path, error) })
    }
}

/// The words of a file's pages. `worker` is the `vouch` binary.
pub fn parse_file(worker: &Path, path: &Path, passwords: &[String]) -> Result<Reading> {
    let read = || -> Result<Reading> {
        limits::check_file_size(path.metadata()?.len())?;
        let (bytes, mut worker) = (std::fs::read(path)?, Worker::new(worker));
        Ok(with_passwords(passwords, |password| {
            let (password, ocr_models) = (password.map(str::to_owned), models::installed());
            worker.read(&bytes, &Options { password, ocr_models, ..Options::default() })
        })?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
