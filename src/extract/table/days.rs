//! The dates of a statement's rows, which often leave out the year.

use jiff::civil::Date;

use super::strips::{Content, Strip};
use crate::extract::text::{At, Text};
use crate::parse::{self, Concept, Span, Vocabulary};

/// A day and a month as printed, in whichever order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    first: i8,
    second: i8,
    /// The month is a word, and is `second`.
    is_named: bool,
}

const MONTHS: i8 = 12;
const LONGEST_MONTH: i8 = 31;

/// The day that some text begins with, and its length. "02.10" is an amount, unless it `opens_row`.
pub fn day_at(text: &str, opens_row: bool) -> Option<(usize, Day)> {
    let mut words = text.split(' ');
    let (word, next) = (words.next()?, words.next().unwrap_or_default());
    let small = |digits: &str| {
        let digits = digits.trim_end_matches(['.', ',']);
        digits.parse().ok().filter(|day| digits.len() <= 2 && (1..=LONGEST_MONTH).contains(day))
    };
    let named = |day: &str, month: &str| {
        Some(Day { first: small(day)?, second: Vocabulary::get().month(&parse::key(month))?, is_named: true })
    };
    if let Some(day) = named(word, next).or_else(|| named(next, word)) {
        return Some((word.len() + 1 + next.len(), day));
    }
    let letters = word.find(char::is_alphabetic).unwrap_or_default();
    if let Some(day) = named(word[..letters].trim_end_matches(['-', '/']), &word[letters..]) {
        return Some((word.len(), day));
    }
    let (first, second) = word.split_once(['/', '-', '.'])?;
    let is_amount = word.trim_end_matches('.').contains('.') && !word.ends_with('.') && !(opens_row && word.len() == 5);
    let day = Day { first: small(first)?, second: small(second)?, is_named: false };
    (!is_amount && day.first.min(day.second) <= MONTHS).then_some((word.len(), day))
}

pub fn opens_with_day(text: &Text, at: At) -> bool {
    let is_date = text.meaning(at).spans.first().is_some_and(|span| span.bytes.start == 0 && span.date().is_some());
    is_date || text.meaning(at).has_digits() && day_at(&text.segment(at).text, false).is_some()
}

/// What the days of a statement are read by.
#[derive(Clone, Copy, Default)]
pub struct Calendar {
    pub day_first: Option<bool>,
    /// Some days read two ways, and nothing tells which.
    pub is_ambiguous: bool,
    /// The period that it covers, or else the one date that it gives.
    period: Option<(Date, Date)>,
}

impl Calendar {
    pub fn of(text: &Text, strips: &[Strip]) -> Self {
        let pairs = numeric_days(text, strips);
        let day_first = order_shown(&pairs).or(text.conventions.day_first);
        let conventions = crate::model::Conventions { day_first, ..text.conventions };
        let dates_of = |at| text.meaning(at).spans.iter().filter_map(Span::date).map(move |it| it.value(conventions));
        let range = text.front_and_back().find_map(|at| {
            let dates: Vec<Date> = dates_of(at).collect();
            <[Date; 2]>::try_from(dates).ok().filter(|[from, to]| from < to).map(|[from, to]| (from, to))
        });
        let is_labelled = |at: &_| {
            let around = text.walk(*at, |it| it.left).take(1).chain(text.walk(*at, |it| it.above).take(1));
            around.chain([*at]).any(|at| text.meaning(at).concepts.has_any(&[Concept::StatementDate, Concept::Period]))
        };
        let single =
            || text.front_and_back().filter(is_labelled).chain(text.front_and_back()).flat_map(dates_of).next();
        let is_ambiguous = day_first.is_none() && pairs.iter().any(|pair| pair.0 != pair.1);
        Self { day_first, is_ambiguous, period: range.or_else(|| single().map(|date| (date, date))) }
    }

    /// In the year that puts it within the period, or nearest to it. `None` if the statement names no year.
    pub fn date(&self, day: Day) -> Option<Date> {
        let (from, to) = self.period?;
        let month_first =
            !day.is_named && day.first <= MONTHS && (day.second > MONTHS || self.day_first == Some(false));
        let (month, day) = if month_first { (day.first, day.second) } else { (day.second, day.first) };
        let dates = (from.year() - 1..=to.year() + 1).filter_map(|year| Date::new(year, month, day).ok());
        dates.min_by_key(|&date| (from - date).get_days().max((date - to).get_days()).max(0))
    }
}

/// The first two numbers of the dates that come first in their strips, where their form does not tell which is the month.
fn numeric_days(text: &Text, strips: &[Strip]) -> Vec<(i8, i8)> {
    let openings = strips.iter().filter_map(|strip| strip.atoms.iter().find(|atom| atom.is_date()));
    let pairs = openings.filter_map(|atom| match atom.content {
        Content::Day(day) => (!day.is_named).then_some((day.first, day.second)),
        _ => {
            let date = text.meaning(atom.mention.at).spans_in(&atom.mention.bytes).find_map(Span::date)?;
            date.swapped.map(|_| (date.date.day(), date.date.month()))
        }
    });
    pairs.collect()
}

/// A number over twelve is a day; failing that, the rows of a statement lie in fewer months than days.
fn order_shown(pairs: &[(i8, i8)]) -> Option<bool> {
    let (mut firsts, mut seconds): (Vec<i8>, Vec<i8>) = pairs.iter().copied().unzip();
    for numbers in [&mut firsts, &mut seconds] {
        numbers.sort_unstable();
        numbers.dedup();
    }
    let are_days = |own: &[i8], other: &[i8]| own.last() > Some(&MONTHS) || (own.len() > 2 && other.len() == 1);
    let (day_first, month_first) = (are_days(&firsts, &seconds), are_days(&seconds, &firsts));
    (day_first != month_first).then_some(day_first)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_day_takes_its_year_from_the_period() {
        let calendar = Calendar {
            day_first: Some(false),
            is_ambiguous: false,
            period: Some((date(2024, 12, 15), date(2025, 1, 14))),
        };
        let cases = [
            ("12/30 Rent", Some(date(2024, 12, 30))),
            ("01/02", Some(date(2025, 1, 2))),
            ("3 Jan Rent", Some(date(2025, 1, 3))),
            ("Dec 14", Some(date(2024, 12, 14))),
            ("20-Dec", Some(date(2024, 12, 20))),
            ("30.12.", Some(date(2024, 12, 30))),
            ("12.10", None),
            ("40/50", None),
        ];
        for (text, expected) in cases {
            assert_eq!(day_at(text, false).and_then(|(_, day)| calendar.date(day)), expected, "{text}");
        }
    }
}
