//! The value of a field or cell: its text, and the money or date that it is. That is worked out once.

use std::fmt;
use std::ops::Deref;

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize, Serializer};

/// Is stored and shown as its text: an ISO date, a plain decimal with a point, an ISO 4217 code or words.
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub struct Value {
    text: Box<str>,
    typed: Typed,
}

#[derive(Clone, Copy)]
enum Typed {
    Text,
    /// Also a quantity or a rate. A class's field says which, and the record's `currency` of what.
    Money(Decimal),
    Date(Date),
}

impl Value {
    pub fn amount(&self) -> Option<Decimal> {
        if let Typed::Money(amount) = self.typed { Some(amount) } else { None }
    }

    pub fn date(&self) -> Option<Date> {
        if let Typed::Date(date) = self.typed { Some(date) } else { None }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        let typed = match text.as_bytes() {
            [_, _, _, _, b'-', _, _, b'-', _, _] => text.parse().map_or(Typed::Text, Typed::Date),
            [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => text.parse().map_or(Typed::Text, Typed::Money),
            _ => Typed::Text,
        };
        Self { text: text.into(), typed }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<Decimal> for Value {
    fn from(amount: Decimal) -> Self {
        Self { text: amount.to_string().into(), typed: Typed::Money(amount) }
    }
}

impl From<Date> for Value {
    fn from(date: Date) -> Self {
        Self { text: date.to_string().into(), typed: Typed::Date(date) }
    }
}

impl From<Value> for String {
    fn from(value: Value) -> Self {
        value.text.into()
    }
}

impl Deref for Value {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.text, f)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_value_is_stored_as_its_text_and_comes_back_with_its_type() {
        let cases = [
            ("-12.50", Some(Decimal::new(-1250, 2)), None),
            ("007", Some(Decimal::from(7)), None),
            ("2026-02-28", None, Some(date(2026, 2, 28))),
            ("2026-02-30", None, None),
            ("12 bolts", None, None),
        ];
        for (text, amount, day) in cases {
            let stored = serde_json::to_string(&Value::from(text)).unwrap();
            assert_eq!(stored, format!("\"{text}\""));
            let value: Value = serde_json::from_str(&stored).unwrap();
            assert_eq!((&*value, value.amount(), value.date()), (text, amount, day));
        }
    }
}
