//! Reads one file's bytes, so that whatever goes wrong costs no more than that file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use crate::model::{Knowledge, Reading};
use crate::read::{Options, ReadError, Worker};
use crate::workspace::pipeline::{self, Processed};
use crate::workspace::viewing::with_passwords;

pub(super) struct Reader {
    pub knowledge: Arc<Knowledge>,
    pub passwords: Vec<String>,
    /// Without them, scanned pages stay unread.
    pub models: Option<PathBuf>,
}

impl Reader {
    pub fn read(&self, worker: &mut Worker, bytes: &[u8]) -> Result<Processed, ReadError> {
        with_passwords(&self.passwords, |password| {
            let process = || pipeline::process(worker, bytes, &self.options(password), &self.knowledge, &mut |_| ());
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
