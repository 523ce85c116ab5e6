//! A record and its neighbours to findings. Pure.

pub mod across;

use crate::model::{Class, Record};

/// Checks a proposal's record, with people's edits applied, against itself: drops the doubts that people
/// settled, adds the findings and marks the fields they concern.
pub fn within(_record: &mut Record, _class: &Class) {}

/// The sum of the lines less the amount they should add up to; zero if they do.
pub fn lines_difference(_record: &Record) -> Option<rust_decimal::Decimal> {
    None
}
