//! A file's bytes to its documents: reading in a worker, then extraction.

use crate::extract;
use crate::model::{Knowledge, PageRange, Proposal, Reading, TextSource};
use crate::read::{Options, Progress, ReadError, Worker};

pub struct Processed {
    pub reading: Reading,
    pub documents: Vec<(PageRange, Proposal)>,
}

impl Processed {
    /// How many pages wait for OCR. If any do, process the file again with the models in the options.
    pub fn unread_pages(&self) -> usize {
        self.reading.pages.iter().filter(|page| page.source == TextSource::Unread).count()
    }
}

pub fn process(
    worker: &mut Worker,
    bytes: &[u8],
    options: &Options,
    knowledge: &Knowledge,
    report: &mut dyn FnMut(Progress),
) -> Result<Processed, ReadError> {
    let reading = worker.read_reporting(bytes, options, report)?;
    let documents = extract::documents(&reading, knowledge);
    Ok(Processed { reading, documents })
}
