//! Word files, workbooks and CSV to typeset pages.

use super::ReadError;
use crate::model::Reading;

pub fn read_docx(_bytes: &[u8]) -> Result<Reading, ReadError> {
    Err(ReadError::UnknownFormat)
}

pub fn read_workbook(_bytes: &[u8]) -> Result<Reading, ReadError> {
    Err(ReadError::UnknownFormat)
}

pub fn read_csv(_bytes: &[u8]) -> Result<Reading, ReadError> {
    Err(ReadError::UnknownFormat)
}
