//! The files inside a ZIP or a saved e-mail.

use super::{Format, ReadError};

pub struct Member {
    pub name: String,
    pub bytes: Result<Vec<u8>, ReadError>,
}

/// Hands `each` the files inside, one at a time, and returns the text of a mail.
pub fn unpack(_format: Format, _bytes: &[u8], _each: &mut dyn FnMut(Member)) -> Result<String, ReadError> {
    Err(ReadError::UnknownFormat)
}
