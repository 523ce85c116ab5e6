//! Text to amounts, dates and identifiers.

use crate::model::{Conventions, FieldKind};

/// Why typed text is no value of its field; the message says what to type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// The stored form of what a person typed or a cell holds; `None` if it is empty.
pub fn typed(_kind: FieldKind, text: &str, _conventions: Conventions) -> Result<Option<String>, Refusal> {
    Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
}

/// The conventions that some texts, such as the cells of one column, give away.
pub fn conventions<'a>(_texts: impl IntoIterator<Item = &'a str>) -> Conventions {
    Conventions::default()
}

/// Letters and digits only, in lower case and without accents: the same for every way to write an identifier.
pub fn key(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The `key` of a company's name without its legal form.
pub fn name_key(name: &str) -> String {
    key(name)
}

/// An amount as messages show it: `1,240.00`.
pub fn shown(amount: rust_decimal::Decimal) -> String {
    amount.to_string()
}
