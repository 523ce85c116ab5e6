//! Cleans printed text into a value of a user's field: by its pattern, its type and its choices.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::model::{Conventions, FieldKind, FieldSpec, class_file};
use crate::parse::{self, Folded, Span, SpanKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// In the form that is stored.
    pub stored: String,
    /// Of the text that it was found in.
    pub bytes: Range<usize>,
    /// Another reading that nothing in the document rules out.
    pub other: Option<String>,
}

/// A pattern gave up at the backtracking limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooHard;

/// "-" and "n/a" say that there is no value.
pub fn is_blank(text: &str) -> bool {
    let key = parse::key(text);
    key.is_empty() || (key == "na" && text.len() > 2)
}

pub fn has_iban_shape(text: &str) -> bool {
    static SHAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]){11,}").expect("a valid pattern"));
    SHAPE.is_match(text)
}

/// The first group of each match, or the whole match if the pattern has no group.
pub fn matches(pattern: &str, text: &str, most: usize) -> Result<Vec<Range<usize>>, TooHard> {
    thread_local! {
        static COMPILED: RefCell<FxHashMap<String, Option<Rc<fancy_regex::Regex>>>> = RefCell::default();
    }
    let compiled = COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            compiled.insert(pattern.to_owned(), class_file::pattern(pattern).ok().map(Rc::new));
        }
        compiled[pattern].clone()
    });
    let pattern = compiled.ok_or(TooHard)?;
    let mut found = Vec::new();
    for captures in pattern.captures_iter(text).take(most) {
        let captures = captures.map_err(|_| TooHard)?;
        let wanted = captures.iter().skip(usize::from(captures.len() > 1)).flatten().next();
        found.extend(wanted.map(|it| it.range()).filter(|bytes| !text[bytes.clone()].trim().is_empty()));
    }
    Ok(found)
}

/// The first value of the field in `text`.
pub fn find(spec: &FieldSpec, text: &str, conventions: Conventions) -> Result<Option<Value>, TooHard> {
    let Some(pattern) = &spec.pattern else { return Ok(clean(spec, text, 0..text.len(), conventions)) };
    // Vendors change the case of their wording far more often than users mean it.
    let exact = matches(pattern, text, 1)?;
    let found =
        if exact.is_empty() && has_wording(pattern) { matches(&format!("(?i){pattern}"), text, 1)? } else { exact };
    Ok(found.into_iter().find_map(|bytes| clean(spec, text, bytes, conventions)))
}

/// Whether a pattern starts with words and takes its value from a group, as `SWIFT Code: (\w+)` does.
pub fn has_wording(pattern: &str) -> bool {
    pattern
        .split_once('(')
        .is_some_and(|(before, _)| before.chars().take_while(|letter| letter.is_alphabetic()).count() >= 3)
}

/// The value in some bytes of `text`, by the field's type and choices.
pub fn clean(spec: &FieldSpec, text: &str, within: Range<usize>, conventions: Conventions) -> Option<Value> {
    let printed = &text[within.clone()];
    let start = within.start + printed.len() - printed.trim_start().len();
    let printed = printed.trim();
    let mut value = match as_sheets_write(spec.kind, printed) {
        Some(usual) => Value { bytes: 0..printed.len(), ..of_kind(spec, &usual, conventions)? },
        None => of_kind(spec, printed, conventions).filter(|_| !printed.is_empty())?,
    };
    value.bytes = start + value.bytes.start..start + value.bytes.end;
    if !spec.choices.is_empty() {
        value.stored = spec.choices.iter().find(|choice| parse::key(choice) == parse::key(&value.stored))?.clone();
    }
    Some(value)
}

/// The usual spelling of a figure that lost its format in a sheet, or has the wide digits of East Asian text.
fn as_sheets_write(kind: FieldKind, text: &str) -> Option<String> {
    const DAYS_OF_OUR_TIME: Range<i32> = 30_000..60_000;
    match kind {
        FieldKind::Date | FieldKind::Money | FieldKind::Number if text.contains(|it| ('０'..='９').contains(&it)) => {
            Some(text.nfkc().collect())
        }
        FieldKind::Date => {
            let days = text.parse().ok().filter(|days| DAYS_OF_OUR_TIME.contains(days))?;
            Some(jiff::civil::date(1899, 12, 30).checked_add(jiff::Span::new().days(days)).ok()?.to_string())
        }
        FieldKind::Money | FieldKind::Number if text.contains("E+") || text.contains("E-") => {
            let number = Decimal::from_scientific(&text.replace(',', ".")).ok()?.normalize();
            Some(if number.scale() == 3 { format!("{number}0") } else { number.to_string() })
        }
        _ => None,
    }
}

fn of_kind(spec: &FieldSpec, text: &str, conventions: Conventions) -> Option<Value> {
    static PHONE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)[+(]*\d[\d ()./-]{4,}\d(?: ?(?:x|ext\.?) ?\d+)?").expect("a valid pattern"));
    let plain = |bytes: Range<usize>, stored: String| Value { stored, bytes, other: None };
    let printed =
        |bytes: Range<usize>| plain(bytes.clone(), text[bytes].split_whitespace().collect::<Vec<_>>().join(" "));
    let spans = || parse::spans(text, &Folded::new(text)).into_iter();
    match spec.kind {
        FieldKind::Text => Some(printed(0..text.len())),
        FieldKind::Paragraph => Some(plain(0..text.len(), text.to_owned())),
        FieldKind::Id if spec.pattern.is_some() => Some(printed(0..text.len())),
        FieldKind::Id => identifier(text, spec.from.is_some()).map(printed),
        FieldKind::Phone => PHONE.find(text).map(|found| printed(found.range())),
        FieldKind::Email => spans().find(|span| span.kind == SpanKind::Email).map(|span| printed(span.bytes)),
        FieldKind::Iban => spans().find_map(|span| match span.kind {
            SpanKind::Iban(iban) if parse::iban_is_valid(&iban) => Some(plain(span.bytes, iban)),
            _ => None,
        }),
        FieldKind::Currency => {
            let of_number = |span: Span| Some((span.number()?.currency?, span.bytes));
            let words = Folded::new(text).tokens.into_iter().map(|token| token.text);
            let mut codes = words
                .chain(std::iter::once(0..text.len()))
                .filter_map(|it| Some((parse::currency_sign(&text[it.clone()])?, it)));
            let (sign, bytes) = codes.find(|(sign, _)| sign.len() == 1).or_else(|| spans().find_map(of_number))?;
            Some(Value { other: sign.get(1).map(|&code| code.to_owned()), ..plain(bytes, sign[0].to_owned()) })
        }
        FieldKind::Date => match spans().find_map(|span| Some((*span.date()?, span.bytes))) {
            Some((date, bytes)) => {
                let value = date.value(conventions);
                let other = [Some(date.date), date.swapped].into_iter().flatten().find(|&other| other != value);
                let other = other.filter(|_| date.is_ambiguous(conventions)).map(|other| other.to_string());
                Some(Value { other, ..plain(bytes, value.to_string()) })
            }
            None => Some(plain(0..text.len(), parse::typed(spec.kind, text, conventions).ok()??)),
        },
        FieldKind::Money | FieldKind::Number => {
            let is_money = spec.kind == FieldKind::Money;
            let numbers: Vec<Span> =
                spans().filter(|span| span.number().is_some_and(|it| !(is_money && it.percent))).collect();
            let with_sign =
                numbers.iter().find(|span| is_money && span.number().is_some_and(|it| it.currency.is_some()));
            let span = with_sign.or(numbers.first())?;
            let number = span.number()?;
            if text[..span.bytes.start].ends_with(char::is_alphabetic) {
                return None;
            }
            let (factor, length) = if is_money { scale(&text[span.bytes.end..]) } else { (1, 0) };
            let read = |conventions| number.value(conventions).checked_mul(factor.into());
            let shown = |number: Decimal| if factor > 1 { number.normalize() } else { number }.to_string();
            // Money seldom has three decimals, so only a bare figure such as 1.250 reads two ways.
            let is_open = number.is_ambiguous()
                && conventions.decimal_comma.is_none()
                && !(is_money && number.currency.is_some());
            let readings = [false, true].map(|comma| read(Conventions { decimal_comma: Some(comma), ..conventions }));
            let value = read(conventions)?;
            let other = readings.into_iter().flatten().find(|&other| is_open && other != value).map(shown);
            Some(Value { other, ..plain(span.bytes.start..span.bytes.end + length, shown(value)) })
        }
    }
}

/// The factor of a word such as "million" at the start of `rest`, and the bytes up to its end.
fn scale(rest: &str) -> (i64, usize) {
    let word = rest.trim_start().split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    let factor = match word.to_lowercase().as_str() {
        "k" | "thousand" | "tsd" => 1_000,
        "lakh" | "lakhs" => 100_000,
        "m" | "mm" | "mn" | "mio" | "mln" | "million" | "millions" | "millionen" | "millones" => 1_000_000,
        "crore" | "crores" => 10_000_000,
        "b" | "bn" | "mrd" | "billion" => 1_000_000_000,
        _ => return (1, 0),
    };
    (factor, rest.len() - rest.trim_start().len() + word.len())
}

/// An identifier as printed, without the remarks after it. In free text it is the first word with a digit.
fn identifier(text: &str, in_free_text: bool) -> Option<Range<usize>> {
    let is_word =
        |word: &str| word.chars().any(char::is_lowercase) && !word.contains(|letter: char| letter.is_ascii_digit());
    let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let mut words =
        text.split_whitespace().skip_while(|word| in_free_text && !word.contains(|it: char| it.is_ascii_digit()));
    let first = words.next()?;
    let last =
        words.take_while(|word| !in_free_text && !is_word(word) && word.starts_with(char::is_alphanumeric)).last();
    let (first, last) = (first.trim_start_matches('#'), last.unwrap_or(first).trim_end_matches([',', ';', '.']));
    let is_prose = is_word(first) && text.contains(' ') && offset(last) <= offset(first);
    Some(offset(first)..offset(last) + last.len()).filter(|bytes| !bytes.is_empty() && !is_prose)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(kind: FieldKind, pattern: Option<&str>, text: &str) -> Result<Option<String>, TooHard> {
        let spec = FieldSpec { kind, pattern: pattern.map(str::to_owned), ..FieldSpec::default() };
        Ok(find(&spec, text, Conventions::default())?.map(|value| value.stored))
    }

    #[test]
    fn types_and_patterns_clean_a_value() {
        let cases = [
            (FieldKind::Money, None, "$16,000,000", Some("16000000")),
            (FieldKind::Money, None, "about USD 16.5 million", Some("16500000")),
            (FieldKind::Money, None, "to be agreed", None),
            (FieldKind::Date, None, "Friday, 21 February 2025 (planned)", Some("2025-02-21")),
            (FieldKind::Date, None, "Q3 2025", None),
            (FieldKind::Date, None, "45463", Some("2024-06-20")),
            (FieldKind::Money, None, "2.56777E+03", Some("2567.77")),
            (FieldKind::Money, None, "２５.５０", Some("25.50")),
            (FieldKind::Id, None, "INV 12 345 (copy)", Some("INV 12 345")),
            (FieldKind::Id, None, "#00375", Some("00375")),
            (FieldKind::Phone, None, "+1 (202) 555-0159, mornings", Some("+1 (202) 555-0159")),
            (FieldKind::Iban, None, "from GB29 NWBK 6016 1331 9268 19 thanks", Some("GB29NWBK60161331926819")),
            (FieldKind::Text, Some(r"(?<=Ref )(?P<ref>\w+)(?=;)"), "Ref A1, Ref B2;", Some("B2")),
            (FieldKind::Text, Some("Currency: ([A-Z]{3})"), "CURRENCY: EUR", Some("EUR")),
        ];
        for (kind, pattern, text, value) in cases {
            assert_eq!(found(kind, pattern, text).unwrap().as_deref(), value, "{text}");
        }
    }

    #[test]
    fn a_pattern_that_explodes_gives_up() {
        assert_eq!(found(FieldKind::Text, Some(r"(a|b|ab)*(?=c)\1"), &"ab".repeat(40)), Err(TooHard));
    }
}
