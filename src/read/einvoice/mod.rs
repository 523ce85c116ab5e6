//! E-invoices in XML, alone or attached to a PDF.

use super::ReadError;
use crate::model::{Embedded, Reading};

pub fn read(_xml: &[u8]) -> Result<Reading, ReadError> {
    Err(ReadError::UnknownFormat)
}

/// The data in a PDF's XML attachment; `None` if that is no e-invoice.
pub fn embedded(_xml: &[u8]) -> Result<Option<Embedded>, ReadError> {
    Ok(None)
}
