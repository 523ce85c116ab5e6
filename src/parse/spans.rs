//! Finds every date, number, account and address in a text, and the conventions they give away.

use std::ops::Range;

use super::dates::date_at;
use super::identifiers::iban_at;
use super::numbers::number_at;
use super::{DateReading, Folded, NumberReading};
use crate::model::Conventions;

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub bytes: Range<usize>,
    pub kind: SpanKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SpanKind {
    Date(DateReading),
    Number(NumberReading),
    Iban(String),
    Email,
    Website,
}

impl Span {
    pub fn number(&self) -> Option<&NumberReading> {
        if let SpanKind::Number(number) = &self.kind { Some(number) } else { None }
    }

    pub fn date(&self) -> Option<&DateReading> {
        if let SpanKind::Date(date) = &self.kind { Some(date) } else { None }
    }
}

/// The spans of a text, from left to right; none overlaps another.
pub fn spans(text: &str, folded: &Folded) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut floor = 0;
    for (index, token) in folded.tokens.iter().enumerate() {
        let start = token.text.start;
        if start < floor {
            continue;
        }
        let found = address_at(text, start)
            .or_else(|| date_at(text, folded, index).map(|(bytes, date)| (bytes, SpanKind::Date(date))))
            .or_else(|| match token.digits {
                true => number_at(text, start, floor).map(|(bytes, number)| (bytes, SpanKind::Number(number))),
                false => iban_at(text, start).map(|(bytes, iban)| (bytes, SpanKind::Iban(iban))),
            });
        if let Some((bytes, kind)) = found {
            floor = bytes.end;
            spans.push(Span { bytes, kind });
        }
    }
    spans
}

/// An e-mail or web address.
fn address_at(text: &str, start: usize) -> Option<(Range<usize>, SpanKind)> {
    let is_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '-' | '_' | '@' | '+');
    if text[..start].ends_with(is_part) {
        return None;
    }
    let rest = &text[start..];
    let host = rest.strip_prefix("https://").or(rest.strip_prefix("http://")).unwrap_or(rest);
    let word = host.split(|letter| !is_part(letter)).next()?.trim_end_matches('.');
    let (name, ending) = word.rsplit_once('.')?;
    let bytes = start..text.len() - host.len() + word.len();
    if ending.len() < 2 || name.len() < 2 || !ending.bytes().all(|letter| letter.is_ascii_alphabetic()) {
        None
    } else if name.contains('@') {
        Some((bytes, SpanKind::Email))
    } else {
        let known_ending = matches!(ending, "com" | "net" | "org" | "io" | "eu")
            || word.bytes().all(|letter| !letter.is_ascii_uppercase())
                && name.len() > 4
                && super::countries().iter().any(|country| country.domain == ending);
        let announced = host.len() < rest.len() || word.get(..4).is_some_and(|www| www.eq_ignore_ascii_case("www."));
        (announced || known_ending).then_some((bytes, SpanKind::Website))
    }
}

/// The conventions that some texts, such as the cells of one column, give away.
pub fn conventions<'a>(texts: impl IntoIterator<Item = &'a str>) -> Conventions {
    let all: Vec<Span> = texts.into_iter().flat_map(|text| spans(text, &Folded::new(text))).collect();
    conventions_of(&all)
}

pub fn conventions_of<'a>(spans: impl IntoIterator<Item = &'a Span>) -> Conventions {
    let (mut commas, mut day_first, mut month_first, mut dotted, mut undotted) = (0, false, false, false, false);
    for span in spans {
        match &span.kind {
            SpanKind::Number(number) => {
                // "2.5" may be a section or a version; "2.50" is an amount.
                let cents = number.value(Conventions::default()).scale() == 2;
                let weight = 1 + 3 * i64::from(cents) + 3 * i64::from(number.currency.is_some());
                commas += number.decimal_comma().map_or(0, |comma| if comma { weight } else { -weight });
            }
            SpanKind::Date(date) => {
                day_first |= date.day_first == Some(true);
                month_first |= date.day_first == Some(false);
                dotted |= date.swapped.is_some() && date.dotted;
                undotted |= date.swapped.is_some() && !date.dotted;
            }
            _ => {}
        }
    }
    Conventions {
        decimal_comma: (commas != 0).then_some(commas > 0),
        day_first: match (day_first, month_first) {
            (false, false) => (dotted && !undotted).then_some(true),
            (true, true) => None,
            _ => Some(day_first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        spans(text, &Folded::new(text)).into_iter().map(|span| &text[span.bytes]).collect()
    }

    #[test]
    fn values_are_found_among_words() {
        let cases: &[(&str, &[&str])] = &[
            ("plus 19% VAT on 1 200,00 €", &["19%", "1 200,00 €"]),
            ("Total (incl. VAT) 30.00", &["30.00"]),
            ("$ 5.00 $ 10.00", &["$ 5.00", "$ 10.00"]),
            ("RM12.50 paid 3 Mar 25 at 12:30", &["RM12.50", "3 Mar 25"]),
            ("01.06.2025-30.06.2025", &["01.06.2025", "30.06.2025"]),
            ("INV-2025-01-07, PO#4411, tel 555-0101", &[]),
            ("IBAN: GB82 WEST 1234 5698 7654 32 BIC", &["GB82 WEST 1234 5698 7654 32"]),
            ("mail pay@example.com or see www.example.org.", &["pay@example.com", "www.example.org"]),
            ("May 2025", &["2025"]),
        ];
        for (text, expected) in cases {
            assert_eq!(found(text), *expected, "{text}");
        }
    }

    #[test]
    fn neighbours_settle_conventions() {
        let settled = conventions(["1.234", "12,50", "03/04/2025", "04/28/2025"]);
        assert_eq!(settled, Conventions { decimal_comma: Some(true), day_first: Some(false) });
        assert_eq!(conventions(["1.234", "03/04/2025"]), Conventions::default());
    }
}
