//! Stores what became of each file: its documents, its failure, or that it was passed over.

use anyhow::Result;

use super::finding::{Arrival, Content};
use crate::model::review::{Action, Edits, FileOutcome, Outcome, Source};
use crate::model::{Class, DocumentId, Knowledge, PageRange, Proposal, Reading, Record};
use crate::read::ReadError;
use crate::store::{self, Db, FileId, Stored, StoredFile};
use crate::workspace::books::{Books, blank_document};
use crate::workspace::pipeline::Processed;
use crate::workspace::{Workspace, audit, learning};

pub(super) type ReadResult = Result<Processed, ReadError>;

/// What became of a file, and its id if OCR has yet to read it.
pub(super) type Kept = (FileOutcome, Option<FileId>);

/// A file on its way into the store.
pub(super) struct Entry {
    arrival: Arrival,
    fate: Fate,
}

enum Fate {
    Skipped(&'static str),
    CopyOf(Box<StoredFile>),
    /// With the hash of its bytes, which is empty if it has none.
    Read(String, ReadResult),
}

impl Entry {
    pub fn read(arrival: Arrival, sha256: String, result: ReadResult) -> Self {
        Self { arrival, fate: Fate::Read(sha256, result) }
    }

    pub fn ends_found_file(&self) -> bool {
        self.arrival.is_last
    }
}

/// The entry of a file that needs no reading; else the file back, with its hash.
pub(super) fn without_reading(
    workspace: &Workspace,
    mut arrival: Arrival,
    unasked: bool,
) -> Result<Result<Entry, (Arrival, String)>> {
    let sha256 = match &arrival.content {
        Content::Skipped(cause) => return Ok(Ok(Entry { fate: Fate::Skipped(cause), arrival })),
        Content::Unreadable(_) => return Ok(Err((arrival, String::new()))),
        Content::Bytes(bytes) => store::sha256(bytes),
    };
    let fate = workspace.store.read(|db| {
        Ok(match read_file(db, &sha256)? {
            Some(file) => Some(Fate::CopyOf(file.into())),
            None => (unasked && db.was_removed(&sha256)?).then_some(Fate::Skipped("it was removed from the store")),
        })
    })?;
    let Some(fate) = fate else { return Ok(Err((arrival, sha256))) };
    arrival.content = Content::Bytes(Vec::new());
    Ok(Ok(Entry { arrival, fate }))
}

/// The file with these bytes that was read.
fn read_file(db: &Db, sha256: &str) -> Result<Option<StoredFile>> {
    Ok(db.files_with_hash(sha256)?.into_iter().find(|file| file.error.is_none()))
}

/// Stores a group of entries in one transaction.
pub(super) fn keep_all(
    workspace: &Workspace,
    entries: Vec<Entry>,
    batch: &str,
    knowledge: &Knowledge,
    has_models: bool,
) -> Result<Vec<Kept>> {
    workspace.with_books(None, |books| {
        entries.into_iter().map(|entry| keep(books, entry, batch, knowledge, has_models)).collect()
    })
}

fn keep(
    books: &Books,
    Entry { arrival, fate }: Entry,
    batch: &str,
    knowledge: &Knowledge,
    has_models: bool,
) -> Result<Kept> {
    let (sha256, result) = match fate {
        Fate::Skipped(cause) => {
            books.db.pass_over(batch, &arrival.path, cause, None)?;
            return Ok((
                FileOutcome { cause: Some(cause.to_owned()), ..FileOutcome::new(arrival.path, Outcome::Skipped) },
                None,
            ));
        }
        Fate::CopyOf(file) => return keep_copy(books.db, arrival.path, &file, batch),
        Fate::Read(_, Err(error @ ReadError::Unavailable(_))) => return Err(error.into()),
        Fate::Read(sha256, result) => (sha256, result),
    };
    let mut same_bytes = if sha256.is_empty() { Vec::new() } else { books.db.files_with_hash(&sha256)? };
    if let Some(file) = same_bytes.iter().find(|file| file.error.is_none()) {
        return keep_copy(books.db, arrival.path, file, batch);
    }
    let Arrival { path, container, .. } = &arrival;
    let source = Source {
        path: path.clone(),
        container: container.clone(),
        sha256,
        batch: batch.to_owned(),
        imported_at: store::now(),
        ..Source::default()
    };
    // Failures with the same bytes, such as two empty files, each keep a row of their own.
    same_bytes.retain(|file| result.is_ok() || file.source.file_name() == source.file_name());
    let earlier_failure = same_bytes.pop().map_or_else(|| books.db.unopened_file(path), |file| Ok(Some(file)))?;

    let (file, ids) = match earlier_failure {
        Some(mut file) => {
            if file.source.sha256.is_empty() {
                books.db.put_original(file.id, arrival.bytes().unwrap_or_default())?;
                file.source.sha256 = source.sha256;
            }
            keep_again(books, file, result, knowledge, has_models)?
        }
        None => keep_new(books, source, arrival.bytes().unwrap_or_default(), result, has_models)?,
    };
    let outcome = if file.error.is_some() { Outcome::Failed } else { Outcome::Imported };
    let outcome = FileOutcome { cause: file.error, ids, ..FileOutcome::new(arrival.path, outcome) };
    Ok((outcome, file.source.awaits_ocr.then_some(file.id)))
}

fn keep_copy(db: &Db, path: String, file: &StoredFile, batch: &str) -> Result<Kept> {
    let ids = db.documents_of(file.id)?;
    if let Some(first) = ids.first().filter(|_| path != file.source.path) {
        db.pass_over(batch, &path, &format!("the same file as document {first}"), Some(file.id))?;
    }
    Ok((
        FileOutcome { ids, ..FileOutcome::new(path, Outcome::AlreadyThere) },
        file.source.awaits_ocr.then_some(file.id),
    ))
}

/// Notes in `source` how reading went, and gives the error, the words and the documents: one blank one if it failed.
pub(super) fn outcome_of(
    result: ReadResult,
    source: &mut Source,
    has_models: bool,
) -> (Option<String>, Reading, Vec<(PageRange, Proposal)>) {
    source.needs_password = result.as_ref().is_err_and(ReadError::wants_password);
    source.awaits_ocr = result.as_ref().is_ok_and(|it| it.unread_pages() > 0 || (has_models && it.wants_ocr()));
    match result {
        Ok(processed) => {
            source.page_count = processed.reading.pages.len() as u32;
            (None, processed.reading, processed.documents)
        }
        Err(error) => {
            let record = Record { class: Class::OTHER.to_owned(), ..Record::default() };
            let documents = vec![(PageRange { first: 1, last: 1 }, Proposal { record, ..Proposal::default() })];
            (Some(error.to_string()), Reading::default(), documents)
        }
    }
}

fn keep_new(
    books: &Books,
    mut source: Source,
    bytes: &[u8],
    result: ReadResult,
    has_models: bool,
) -> Result<(StoredFile, Vec<DocumentId>)> {
    let (error, reading, documents) = outcome_of(result, &mut source, has_models);
    let file = StoredFile { id: books.db.add_file(&source, error.as_deref())?, source, error };
    books.db.put_original(file.id, bytes)?;
    books.db.put_reading(file.id, &reading)?;
    let ids = documents.into_iter().map(|document| add(books, &file, &reading, document)).collect::<Result<_>>()?;
    Ok((file, ids))
}

fn add(
    books: &Books,
    file: &StoredFile,
    reading: &Reading,
    (range, proposal): (PageRange, Proposal),
) -> Result<DocumentId> {
    let mut stored =
        Stored { file: file.id, document: blank_document(file.source.clone(), range, file.error.clone()), proposal };
    books.compose(&mut stored)?;
    books.add(&mut stored, if file.error.is_some() { &[] } else { range.of(&reading.pages) }, Action::Imported, None)
}

/// Stores what OCR made of a waiting file, unless another import was quicker.
pub(super) fn keep_scan(books: &Books, file: FileId, result: ReadResult, knowledge: &Knowledge) -> Result<FileOutcome> {
    let mut cause = None;
    match (books.db.file(file)?.filter(|file| file.source.awaits_ocr), result) {
        (_, Err(error @ ReadError::Unavailable(_))) => return Err(error.into()),
        // It waits until its password is given again.
        (_, Err(error)) if error.wants_password() => {}
        (Some(file), result) => cause = keep_again(books, file, result, knowledge, false)?.0.error,
        (None, _) => {}
    }
    Ok(FileOutcome { cause, ids: books.db.documents_of(file)?, ..FileOutcome::new(String::new(), Outcome::Imported) })
}

/// Stores a new reading of a file that failed or waited for OCR. Its documents keep their ids, edits and decisions.
pub(super) fn keep_again(
    books: &Books,
    mut file: StoredFile,
    result: ReadResult,
    knowledge: &Knowledge,
    has_models: bool,
) -> Result<(StoredFile, Vec<DocumentId>)> {
    let old: Vec<_> =
        books.db.documents_of(file.id)?.into_iter().map(|id| books.db.stored(id)).collect::<Result<_>>()?;
    let had_pages = file.source.page_count > 0;
    let (error, reading, documents) = outcome_of(result, &mut file.source, has_models);
    file.error = error;
    books.db.update_file(&file)?;
    books.db.put_reading(file.id, &reading)?;

    let worked_on = |it: &Stored| it.document.work.decision.is_some() || it.document.work.edits != Edits::default();
    let keeps_ranges = had_pages && (old.iter().any(worked_on) || !books.db.retired_documents_of(file.id)?.is_empty());
    let mut documents = if keeps_ranges || file.error.is_some() {
        let same_range = |old: &Stored| {
            let range = old.document.pages;
            let fresh =
                || Ok(learning::proposal(&books.db.reading(file.id, range)?, &old.document.work.edits, knowledge));
            Ok((range, if file.error.is_some() { Ok::<_, anyhow::Error>(old.proposal.clone()) } else { fresh() }?))
        };
        old.iter().map(same_range).collect::<Result<_>>()?
    } else {
        documents
    }
    .into_iter();

    for before in old {
        let Some((range, proposal)) = documents.next() else {
            books.retire(before, "joined to its neighbour when the file was read again", Action::Joined, None)?;
            continue;
        };
        let mut after = Stored { file: file.id, document: before.document.clone(), proposal };
        (after.document.source, after.document.error, after.document.pages) =
            (file.source.clone(), file.error.clone(), range);
        if after.document.work.decision.is_none() {
            books.compose(&mut after)?;
        }
        if file.error.is_none() {
            audit::pages_changed(books.db, before.document.id, range.of(&reading.pages))?;
        }
        books.save(&before, &mut after, Action::Extracted, Some("the file was read again"))?;
    }
    documents.try_for_each(|document| add(books, &file, &reading, document).map(drop))?;
    let ids = books.db.documents_of(file.id)?;
    Ok((file, ids))
}
