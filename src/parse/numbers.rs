//! Numbers as documents print them, with their sign and currency.

use std::ops::Range;

use rust_decimal::Decimal;

use super::{CurrencySign, currency_sign};
use crate::model::Conventions;

const MINUS: [char; 4] = ['-', '−', '–', '‐'];
const GROUP_MARKS: [char; 6] = ['\'', '’', ' ', '\u{a0}', '\u{202f}', '\u{2009}'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberReading {
    /// The value if the decimal mark is a point.
    with_point: Option<Decimal>,
    /// The value if it is a comma.
    with_comma: Option<Decimal>,
    pub currency: Option<CurrencySign>,
    pub percent: bool,
    /// Letters follow without a space, as in `250g`.
    pub has_suffix: bool,
    /// Starts like `007`, as identifiers do.
    pub padded: bool,
}

impl NumberReading {
    /// Without a convention, the mark in `1.234` and `1,234` is taken to group thousands.
    pub fn value(&self, conventions: Conventions) -> Decimal {
        match (self.with_point, self.with_comma, conventions.decimal_comma) {
            (Some(value), None, _) | (None, Some(value), _) => value,
            (Some(value), _, Some(false)) | (_, Some(value), Some(true)) => value,
            (Some(point), Some(comma), None) => std::cmp::min_by_key(point, comma, Decimal::scale),
            (None, None, _) => Decimal::ZERO,
        }
    }

    pub fn is_ambiguous(&self) -> bool {
        matches!((self.with_point, self.with_comma), (Some(point), Some(comma)) if point != comma)
    }

    /// Whether the number shows that its writer uses a decimal comma.
    pub fn decimal_comma(&self) -> Option<bool> {
        (self.with_point.is_some() != self.with_comma.is_some()).then_some(self.with_comma.is_some())
    }
}

/// The number whose first digit is at `start`, and its bytes with sign and currency. Nothing before `floor` is used.
pub fn number_at(text: &str, start: usize, floor: usize) -> Option<(Range<usize>, NumberReading)> {
    // A space may group thousands or part two numbers: take the longest run that reads as one.
    let mut digits = &text[start..start + digit_run(&text[start..])];
    let (mut with_point, mut with_comma) = loop {
        let values = (value_of(digits, '.', ','), value_of(digits, ',', '.'));
        if values != (None, None) {
            break values;
        }
        digits = &digits[..digits.rfind(|mark: char| mark.is_whitespace())?];
    };
    let mut before = &text[floor..start];
    let mut after = &text[start + digits.len()..];
    let ends_word = |text: &str| !text.starts_with(char::is_alphanumeric);
    if let Some(rest) =
        before.strip_suffix('.').filter(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == '.'))
    {
        // ".50"
        (with_point, with_comma) = (value_of(&format!("0.{digits}"), '.', ','), None);
        with_point?;
        before = rest;
    }
    if let Some(rest) = after.strip_prefix([',', '.']).filter(|rest| rest.starts_with(MINUS) || rest.starts_with('—'))
    {
        // "50,-"
        after = rest.trim_start_matches(MINUS).trim_start_matches('—');
    }

    let mut negative = false;
    let mut currency = None;
    for _ in 0..2 {
        let signed = before.strip_suffix(MINUS).or_else(|| spaced_minus(before));
        if let Some(rest) =
            signed.filter(|rest| !rest.ends_with(char::is_alphanumeric) || currency_before(rest).is_some())
        {
            (negative, before) = (true, rest);
        }
        if let Some((rest, sign)) = currency.is_none().then(|| currency_before(before)).flatten() {
            (currency, before) = (Some(sign), rest);
        }
    }
    let joined = |mut letters: std::iter::Rev<std::str::Chars>| match letters.next() {
        Some('-' | '/' | '_') => letters.next().is_some_and(char::is_alphanumeric),
        Some(':' | '.' | ',') => letters.next().is_some_and(|letter| letter.is_ascii_digit()),
        Some('x' | 'X') => letters.next().is_some_and(char::is_alphabetic),
        other => other.is_some_and(|letter| letter.is_alphanumeric() || letter == '#'),
    };
    let continues =
        after.strip_prefix(['-', '/', ':', '_']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    // "KR8765432" is an identifier, not kroner.
    let is_code = text[..start].ends_with(char::is_alphabetic)
        && (digits.len() > 4 || digits.starts_with('0'))
        && !digits.contains(['.', ',']);
    if continues || is_code || (currency.is_none() && joined(text[..floor + before.len()].chars().rev())) {
        return None;
    }

    let percent = after.trim_start().strip_prefix('%').map(|rest| after = rest).is_some();
    // A till sets its tax letter right after the sign: "4.00-A".
    let is_tax_letter = |rest: &str| {
        let has_cents = digits.rfind(['.', ',']).is_some_and(|mark| digits.len() - mark == 3);
        has_cents
            && rest.strip_prefix(|letter: char| letter.is_ascii_uppercase()).is_some_and(|it| it.trim().is_empty())
    };
    if let Some(rest) =
        after.strip_prefix(MINUS).filter(|rest| (ends_word(rest) || is_tax_letter(rest)) && digits.contains(['.', ',']))
    {
        (negative, after) = (true, rest);
    }
    if let Some((rest, sign)) = (!percent).then(|| currency_after(after)).flatten() {
        // In "$ 5.00 $ 10.00" the second sign belongs to the second number.
        let leads_next = rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) && after.starts_with(' ');
        if !leads_next || (currency.is_none() && rest.starts_with(' ') && digits.contains(['.', ','])) {
            after = rest;
            currency = Some(currency.filter(|first| first.len() == 1).unwrap_or(sign));
        }
    }
    if let Some(rest) = after.trim_start().strip_prefix("CR").filter(|rest| ends_word(rest)) {
        (negative, after) = (true, rest);
    }
    if let (Some(left), Some(right)) = (before.strip_suffix('('), after.strip_prefix(')'))
        && !percent
        && (currency.is_some() || digits.contains(['.', ',']))
    {
        (negative, before, after) = (true, left, right);
        if let Some((rest, sign)) = currency_before(before) {
            (currency, before) = (Some(sign), rest);
        }
    }
    let suffix = after.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    if suffix.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let signed = |value: Option<Decimal>| value.map(|value| if negative && !value.is_zero() { -value } else { value });
    let reading = NumberReading {
        with_point: signed(with_point),
        with_comma: signed(with_comma),
        currency,
        percent,
        has_suffix: !suffix.is_empty(),
        padded: digits.starts_with('0') && digits[1..].starts_with(|letter: char| letter.is_ascii_digit()),
    };
    Some((floor + before.len()..text.len() - after.len(), reading))
}

/// A minus set off by a space counts only at the start or after a colon; elsewhere it is a dash.
fn spaced_minus(before: &str) -> Option<&str> {
    before.strip_suffix(' ')?.strip_suffix(MINUS).filter(|rest| rest.is_empty() || rest.trim_end().ends_with(':'))
}

fn is_sign_letter(letter: char) -> bool {
    letter.is_alphabetic() || matches!(letter, '$' | '£' | '¥' | '.' | '\u{20a0}'..='\u{20c0}' | '฿')
}

fn currency_before(before: &str) -> Option<(&str, CurrencySign)> {
    let end = before.strip_suffix(' ').unwrap_or(before);
    let rest = end.trim_end_matches(is_sign_letter);
    let word = &end[rest.len()..];
    let whole = currency_sign(word).filter(|_| word.len() > 1 || word == "$" || word == "R" && end != before);
    let symbol = || word.char_indices().next_back().filter(|(_, letter)| !letter.is_alphabetic());
    whole.map(|sign| (rest, sign)).or_else(|| {
        let (at, _) = symbol()?;
        Some((&end[..rest.len() + at], currency_sign(&word[at..])?))
    })
}

fn currency_after(after: &str) -> Option<(&str, CurrencySign)> {
    let start = after.strip_prefix(' ').unwrap_or(after);
    let word = start[..start.len() - start.trim_start_matches(is_sign_letter).len()].trim_end_matches('.');
    Some((&start[word.len()..], currency_sign(word).filter(|_| word.len() > 1 || word == "$")?))
}

/// The length of a run of digits with marks between them.
fn digit_run(text: &str) -> usize {
    let mut end = 0;
    for (at, letter) in text.char_indices().take(40) {
        if letter.is_ascii_digit() {
            end = at + 1;
        } else if at != end || !(matches!(letter, '.' | ',') || GROUP_MARKS.contains(&letter)) {
            break;
        }
    }
    end
}

fn value_of(digits: &str, decimal_mark: char, group_mark: char) -> Option<Decimal> {
    let (whole, fraction) = digits.split_once(decimal_mark).unwrap_or((digits, ""));
    if !fraction.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    if let Some(mark) = whole.chars().find(|letter| !letter.is_ascii_digit()) {
        let mut groups = whole.split(mark);
        let (first, last) = (groups.next()?, groups.next_back()?);
        // Indian grouping has pairs before the last three digits.
        let regular =
            groups.clone().all(|group| group.len() == 3) || mark == ',' && groups.all(|group| group.len() == 2);
        let one_mark = whole.chars().all(|letter| letter == mark || letter.is_ascii_digit());
        let grouped = regular && one_mark && first.len() <= 3 && !first.starts_with('0') && last.len() == 3;
        if !grouped || !(mark == group_mark || GROUP_MARKS.contains(&mark)) {
            return None;
        }
    }
    let mut all = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
    let mantissa = all.try_fold(0_i64, |sum, digit| sum.checked_mul(10)?.checked_add(i64::from(digit - b'0')))?;
    // Anything larger is an identifier, and sums of such would overflow.
    (whole.len() <= 19 && mantissa < 10_i64.pow(14 + fraction.len().min(4) as u32))
        .then(|| Decimal::try_new(mantissa, fraction.len() as u32).ok())?
}

/// An amount as messages show it: `1,240.00`.
pub fn shown(amount: Decimal) -> String {
    let mut amount = amount.normalize();
    amount.rescale(amount.scale().max(2));
    let mut text = amount.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let point = text.find('.').unwrap_or(text.len());
    (first_digit + 1..point).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    text
}
