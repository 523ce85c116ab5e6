//! Turns what a person typed, or a cell holds, into a stored value.

use super::{Folded, SpanKind, currency_sign, iban_is_valid, key, spans};
use crate::model::{Conventions, FieldKind};

/// Why typed text is no value of its field; the message says what to type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// The stored form of `text`; `None` if it is empty. Text that reads two ways is refused unless `conventions` settle it.
pub fn typed(kind: FieldKind, text: &str, conventions: Conventions) -> Result<Option<String>, Refusal> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    let value = match kind {
        FieldKind::Text | FieldKind::Id | FieldKind::Paragraph => Ok(text.to_owned()),
        FieldKind::Money | FieldKind::Number => number(text, conventions),
        FieldKind::Date => date(text, conventions),
        FieldKind::Currency => currency(text),
        FieldKind::Iban if iban_is_valid(text) => Ok(key(text).to_uppercase()),
        FieldKind::Iban => Err("is not an IBAN: its length or its check digits are wrong".to_owned()),
        FieldKind::Email if whole(text) == Some(SpanKind::Email) => Ok(text.to_owned()),
        FieldKind::Email => Err("is not an e-mail address such as name@example.com".to_owned()),
        FieldKind::Phone if text.bytes().filter(u8::is_ascii_digit).count() >= 5 => Ok(text.to_owned()),
        FieldKind::Phone => Err("is not a phone number".to_owned()),
    };
    value.map(Some).map_err(|cause| Refusal(format!("“{text}” {cause}")))
}

fn whole(text: &str) -> Option<SpanKind> {
    spans(text, &Folded::new(text)).pop().filter(|span| span.bytes == (0..text.len())).map(|span| span.kind)
}

fn number(text: &str, conventions: Conventions) -> Result<String, String> {
    let Some(SpanKind::Number(number)) = whole(text.trim_start_matches('+')) else {
        return Err("is not a number: type one like 1234.50 or 1.234,50".to_owned());
    };
    if number.is_ambiguous() && conventions.decimal_comma.is_none() {
        let thousands = number.value(conventions);
        let fraction = thousands / rust_decimal::Decimal::ONE_THOUSAND;
        return Err(format!("can be read two ways: type {thousands} or {fraction:.4}"));
    }
    Ok(number.value(conventions).to_string())
}

fn date(text: &str, conventions: Conventions) -> Result<String, String> {
    let compact = text.len() == 8 && text.bytes().all(|digit| digit.is_ascii_digit());
    let spaced = if compact { format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]) } else { text.to_owned() };
    // A weekday or a time of day may stand beside it.
    let found = spans(&spaced, &Folded::new(&spaced));
    let mut dates = found.iter().filter_map(|span| span.date());
    let (Some(date), None) = (dates.next(), dates.next()) else {
        return Err("is not a date: type one like 2025-03-31 or 31 Mar 25".to_owned());
    };
    match date.swapped {
        Some(swapped) if date.is_ambiguous(conventions) && !date.dotted => Err(format!(
            "can be read two ways: type {} or {}",
            date.date.strftime("%-d %b %Y"),
            swapped.strftime("%-d %b %Y")
        )),
        _ => Ok(date.value(conventions).to_string()),
    }
}

fn currency(text: &str) -> Result<String, String> {
    match currency_sign(&text.to_uppercase()) {
        Some([code]) => Ok((*code).to_owned()),
        Some([first, second, ..]) => Err(format!("can be several currencies: type a code such as {first} or {second}")),
        _ if text.len() == 3 && text.bytes().all(|letter| letter.is_ascii_alphabetic()) => Ok(text.to_uppercase()),
        _ => Err("is not a currency: type a code such as EUR or USD".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::Date;
    use rust_decimal::Decimal;

    use super::*;
    use crate::parse::shown;

    fn check(kind: FieldKind, expected: &str, texts: &[&str]) {
        for text in texts {
            assert_eq!(typed(kind, text, Conventions::default()), Ok(Some(expected.to_owned())), "{text}");
        }
    }

    #[test]
    fn amounts() {
        let spellings =
            ["1,234.56", "1.234,56", "1 234,56", "1\u{202f}234,56", "1'234.56", "1’234.56", "€ 1234.56", "1234,56 EUR"];
        check(FieldKind::Money, "1234.56", &spellings);
        check(FieldKind::Money, "123456.00", &["1,23,456.00", "Rs. 1,23,456.00"]);
        check(FieldKind::Money, "50", &["50,-", "50.–", "CHF 50.-", "+50"]);
        check(
            FieldKind::Money,
            "-30.00",
            &["-30.00", "−30.00", "30.00-", "(30.00)", "30.00 CR", "-$30.00", "$-30.00", "($30.00)", "- £30.00"],
        );
        check(FieldKind::Number, "0.125", &["0.125", "0,125", ".125"]);
    }

    #[test]
    fn dates() {
        let spellings = [
            "2nd May 2025",
            "02-MAY-25",
            "2. Mai 2025",
            "2 de mayo de 2025",
            "2025/05/02",
            "May 2, 2025",
            "2.5.25",
            "20250502",
            "2025-05-02T10:30:00",
            "Friday, 2 maggio 2025",
        ];
        check(FieldKind::Date, "2025-05-02", &spellings);
        check(FieldKind::Date, "2025-05-01", &["1er mai 2025"]);
    }

    #[test]
    fn what_does_not_parse_or_reads_two_ways_is_refused() {
        let cases = [
            (FieldKind::Money, "12..5", "not a number"),
            (FieldKind::Money, "12 apples", "not a number"),
            (FieldKind::Money, "1,234", "1234 or 1.2340"),
            (FieldKind::Date, "May 2025", "not a date"),
            (FieldKind::Date, "31/02/2025", "not a date"),
            (FieldKind::Date, "03/04/2025", "3 Apr 2025 or 4 Mar 2025"),
            (FieldKind::Currency, "$", "several currencies"),
            (FieldKind::Iban, "GB82 WEST 1234 5698 7654 33", "check digits"),
        ];
        for (kind, text, cause) in cases {
            let refusal = typed(kind, text, Conventions::default()).unwrap_err().0;
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn any_amount_or_date_survives_being_printed() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let amount = Decimal::new(random.i64(-9_999_999_999..9_999_999_999) / 10_i64.pow(random.u32(0..9)), 2);
            let english = shown(amount);
            let french = english.replace(',', " ").replace('.', ",");
            check(FieldKind::Money, &amount.to_string(), &[&english, &french, &french.replace(' ', ".")]);

            let date = Date::new(random.i16(1990..2050), random.i8(1..=12), random.i8(1..=28)).unwrap();
            for format in ["%d.%m.%Y", "%-d %B %Y", "%b %-d, %Y", "%d-%b-%y", "%Y/%m/%d"] {
                check(FieldKind::Date, &date.to_string(), &[&date.strftime(format).to_string()]);
            }
        }
    }

    #[test]
    fn no_text_makes_parsing_panic() {
        let mut random = fastrand::Rng::with_seed(2);
        let parts = [
            "1", "23", "456", "2025", ".", ",", " ", "-", "−", "/", "€", "$", "(", ")", "%", "May", "DE", "é", "@",
            "年", "#",
        ];
        for _ in 0..5000 {
            let text: String = (0..random.usize(1..12)).map(|_| parts[random.usize(..parts.len())]).collect();
            let found = spans(&text, &Folded::new(&text));
            assert!(found.windows(2).all(|pair| pair[0].bytes.end <= pair[1].bytes.start), "{text}");
        }
    }
}
