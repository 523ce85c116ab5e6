//! What a stored value is to a spreadsheet: a number, a date or text.

use crate::model::FieldKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Empty,
    /// A plain decimal with a point.
    Number(&'a str),
    /// An ISO date.
    Date(&'a str),
    Text(&'a str),
}

impl<'a> Cell<'a> {
    /// A value that does not have the form of its kind is text, so it gets the protection of text.
    pub fn of(kind: FieldKind, value: Option<&'a str>) -> Self {
        match value {
            None | Some("") => Self::Empty,
            Some(text) if kind.is_numeric() && is_plain_decimal(text) => Self::Number(text),
            Some(text) if kind == FieldKind::Date && is_iso_date(text) => Self::Date(text),
            Some(text) => Self::Text(text),
        }
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_plain_decimal(text: &str) -> bool {
    text.strip_prefix('-').unwrap_or(text).splitn(2, '.').all(is_digits)
}

fn is_iso_date(text: &str) -> bool {
    text.split('-').map(|part| is_digits(part).then_some(part.len())).eq([4, 2, 2].map(Some))
}
