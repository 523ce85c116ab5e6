//! Values, counts and times as the window writes them.

use std::time::Duration;

use crate::model::FieldKind;
use crate::model::review::Row;
use crate::workspace;

/// A stored value as people read it.
pub fn value(kind: FieldKind, stored: &str) -> String {
    match stored.parse() {
        Ok(amount) if kind == FieldKind::Money => workspace::shown_amount(amount),
        _ => stored.to_owned(),
    }
}

/// `12,345`.
pub fn number(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", self::number(number / 1000), number % 1000),
    }
}

/// "1 document", "2,000 documents".
pub fn count(how_many: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(how_many), if how_many == 1 { "" } else { "s" })
}

/// A time in the store, in the user's time zone.
pub fn moment(stored: &str) -> String {
    let local = |time: jiff::Timestamp| {
        time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    };
    stored.parse().map_or_else(|_| stored.to_owned(), local)
}

pub fn time_left(left: Duration) -> String {
    match left.as_secs() {
        0..10 => "a few seconds left".to_owned(),
        seconds @ 10..55 => format!("about {} seconds left", seconds.next_multiple_of(5)),
        seconds @ 55..5400 => format!("about {} left", count((seconds + 30) / 60, "minute")),
        seconds => format!("about {} left", count((seconds + 1800) / 3600, "hour")),
    }
}

/// What a document is called in a list: its party, or else its file.
pub fn row_title(row: &Row) -> &str {
    row.party.as_deref().unwrap_or_else(|| row.source.file_name())
}

/// A message with a capital and a full stop.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    let stop = (!message.ends_with(['.', '?', '!'])).then_some('.');
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop).collect()
}

pub fn shortened(text: &str, letters: usize) -> String {
    text.chars()
        .take(letters)
        .map(|c| if c.is_control() { ' ' } else { c })
        .chain(text.chars().nth(letters).map(|_| '…'))
        .collect()
}
