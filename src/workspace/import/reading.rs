//! Reads one file's bytes, so that whatever goes wrong costs no more than that file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use crate::extract;
use crate::model::{Knowledge, Reading};
use crate::read::{Options, ReadError, Worker};
use crate::workspace::pipeline::{self, Processed};
use crate::workspace::viewing::with_passwords;

pub(super) type ReadResult = Result<Processed, ReadError>;

/// A result with the knowledge that it was extracted with. People review, and so teach, while an import runs.
pub(super) struct Read {
    pub result: ReadResult,
    pub knowledge: Arc<Knowledge>,
}

impl Read {
    /// The result as this knowledge gives it.
    pub fn into_result(self, knowledge: &Arc<Knowledge>) -> ReadResult {
        let mut processed = self.result?;
        if !Arc::ptr_eq(&self.knowledge, knowledge) {
            processed.documents = extract::documents(&processed.reading, knowledge);
        }
        Ok(processed)
    }
}

pub(super) struct Reader {
    pub passwords: Vec<String>,
    /// Without them, scanned pages stay unread.
    pub models: Option<PathBuf>,
}

impl Reader {
    pub fn read(&self, worker: &mut Worker, bytes: &[u8], knowledge: &Knowledge) -> ReadResult {
        with_passwords(&self.passwords, |password| {
            let process = || pipeline::process(worker, bytes, &self.options(password), knowledge, &mut |_| ());
            catch_unwind(AssertUnwindSafe(process)).unwrap_or(Err(ReadError::Crashed))
        })
    }

    pub fn read_turned(
        &self,
        worker: &mut Worker,
        bytes: &[u8],
        page: u32,
        quarters: u8,
    ) -> Result<Reading, ReadError> {
        with_passwords(&self.passwords, |password| {
            worker.read(bytes, &Options { turns: vec![(page, quarters)], ..self.options(password) })
        })
    }

    fn options(&self, password: Option<&str>) -> Options {
        Options { password: password.map(str::to_owned), ocr_models: self.models.clone(), ..Options::default() }
    }
}
