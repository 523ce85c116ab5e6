//! The files inside a ZIP or a saved e-mail.

mod eml;
mod message;
mod outlook;

use std::io::{Cursor, Read};

use zip::ZipArchive;

pub(super) use self::message::read as read_message;
use super::limits::{self, Limit};
use super::{Format, ReadError};

pub struct Member {
    /// As the container has it, so no path to write to.
    pub name: String,
    pub bytes: Result<Vec<u8>, ReadError>,
}

/// Hands `each` the files inside, one at a time. A mail's own text comes last, as a file that can be read.
pub fn unpack(format: Format, bytes: &[u8], each: &mut dyn FnMut(Member)) -> Result<(), ReadError> {
    match format {
        Format::Zip => unzip(bytes, each),
        Format::Mail => eml::unpack(bytes, each),
        Format::OutlookMail => outlook::unpack(bytes, each),
        _ => Err(ReadError::UnknownFormat),
    }
}

/// Refuses an archive that says it unpacks to more than the limit.
pub(super) fn open_zip(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>, ReadError> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| ReadError::damaged("ZIP", error))?;
    let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_data(index).ok()?.size()));
    if sizes.fold(0, u64::saturating_add) > limits::UNPACKED_BYTES { Err(Limit::Unpacked.into()) } else { Ok(archive) }
}

fn unzip(bytes: &[u8], each: &mut dyn FnMut(Member)) -> Result<(), ReadError> {
    let damaged = |error: &dyn std::error::Error| ReadError::damaged("file in the ZIP", error);
    let mut archive = open_zip(bytes)?;
    let mut is_empty = true;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(|error| damaged(&error))?;
        if entry.is_dir() {
            continue;
        }
        is_empty = false;
        let name = entry.name().map_or_else(|_| String::from_utf8_lossy(entry.name_raw()).into(), String::from);
        let (size, encrypted) = (entry.size(), entry.encrypted());
        let mut read = || {
            limits::check_file_size(size)?;
            let mut file = archive.by_index(index).map_err(|error| match error {
                _ if encrypted => {
                    ReadError::Unsupported("The ZIP has a password. Unpack it and import the files.".into())
                }
                error => ReadError::Unsupported(format!(
                    "The file cannot be unpacked ({error}). Unpack the ZIP and import the files."
                )),
            })?;
            // One byte more than was stated shows a size that lies, and reaches the checksum of one that does not.
            let mut bytes = Vec::new();
            file.by_ref().take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            if bytes.len() as u64 == size {
                Ok(bytes)
            } else {
                Err(ReadError::damaged("file in the ZIP", "its size is wrong"))
            }
        };
        each(Member { name, bytes: read() });
    }
    if is_empty { Err(ReadError::Empty) } else { Ok(()) }
}
