//! Prints a typed cell with its format's currency and decimals, in a spelling that has one reading.

use calamine::{Data, ExcelDateTime};
use rust_decimal::{Decimal, RoundingStrategy};

/// What a number format says, for positive numbers. Negative ones always get a leading minus.
#[derive(Clone, Debug, Default)]
pub(super) struct NumberStyle {
    prefix: String,
    suffix: String,
    least_digits: usize,
    decimals: usize,
    grouped: bool,
    percent: bool,
    /// What stands for zero, if that is not a number.
    zero: Option<String>,
}

impl NumberStyle {
    pub fn of(code: &str) -> Self {
        let mut sections = code.split(';').map(Self::section);
        let mut style = sections.next().flatten().and_then(Result::ok).unwrap_or_default();
        style.zero = sections.nth(1).flatten().and_then(Result::err);
        style
    }

    /// A style; or the section's text, if it has no digits; or nothing, if it is no plain number.
    fn section(code: &str) -> Option<Result<Self, String>> {
        let mut style = Self::default();
        let (mut digits, mut in_fraction) = (false, false);
        let mut letters = code.chars();
        while let Some(letter) = letters.next() {
            let literal: String = match letter {
                '"' => letters.by_ref().take_while(|&letter| letter != '"').collect(),
                '\\' => letters.next().into_iter().collect(),
                '[' => {
                    let inside: String = letters.by_ref().take_while(|&letter| letter != ']').collect();
                    inside.strip_prefix('$').and_then(|it| it.split('-').next()).unwrap_or_default().to_owned()
                }
                '_' | '*' => letters.next().map(|_| String::new())?,
                '0' | '#' if !style.suffix.trim().is_empty() => return None,
                '0' | '#' => {
                    digits = true;
                    let count = if in_fraction { &mut style.decimals } else { &mut style.least_digits };
                    *count += usize::from(letter == '0');
                    continue;
                }
                '.' | ',' | '?' => {
                    in_fraction |= letter == '.';
                    style.grouped |= letter == ',';
                    continue;
                }
                'G' | 'g' | 'E' | 'e' | '@' | '/' => return None,
                _ => {
                    style.percent |= letter == '%';
                    letter.into()
                }
            };
            if digits { &mut style.suffix } else { &mut style.prefix }.push_str(&literal);
        }
        Some(if digits { Ok(style) } else { Err(style.prefix) })
    }

    fn print(&self, number: f64) -> String {
        let number = if self.percent { number * 100.0 } else { number };
        // Sums of floats leave dust behind the 15 digits that a sheet shows.
        let Ok(exact) = Decimal::from_scientific(&format!("{number:.14e}")) else {
            return if number.abs() < 1.0 { self.print_decimal(Decimal::ZERO) } else { number.to_string() };
        };
        self.print_decimal(exact)
    }

    fn print_decimal(&self, exact: Decimal) -> String {
        // A format that hides the cents must not lose them.
        let kept = if self.least_digits + self.decimals == 0 { 10 } else { self.decimals.clamp(2, 10) };
        let number = exact.round_dp_with_strategy(kept as u32, RoundingStrategy::MidpointAwayFromZero).normalize();
        if let Some(zero) = self.zero.as_ref().filter(|_| number.is_zero()) {
            return zero.trim().to_owned();
        }
        let decimals = match self.decimals.min(10).max(number.scale() as usize) {
            3 => 4,
            decimals => decimals,
        };
        let digits = format!("{:.decimals$}", number.abs());
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        let mut whole = format!("{whole:0>width$}", width = self.least_digits);
        if self.grouped && decimals > 0 {
            (1..whole.len()).rev().skip(2).step_by(3).for_each(|at| whole.insert(at, ','));
        }
        let sign = if number < Decimal::ZERO { "-" } else { "" };
        format!("{sign}{}{whole}{fraction}{}", self.prefix.trim_start(), self.suffix.trim_end())
    }
}

fn moment(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let minutes = (days * 1440.0).round() as i64;
        return format!("{}:{:02}", minutes / 60, minutes.abs() % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, ..) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, ..) => format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}"),
    }
}

pub(super) fn text(value: &Data, style: &NumberStyle) -> String {
    match value {
        Data::Int(number) => style.print(*number as f64),
        Data::Float(number) => style.print(*number),
        Data::DateTime(it) => moment(it),
        Data::DateTimeIso(text) => text.trim_end_matches("T00:00:00").replace('T', " "),
        Data::String(text) | Data::DurationIso(text) => text.trim().to_owned(),
        Data::Bool(true) => "TRUE".into(),
        Data::Bool(false) => "FALSE".into(),
        Data::Error(error) => error.to_string(),
        Data::Empty => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::NumberStyle;

    #[test]
    fn numbers_keep_their_currency_and_have_one_reading() {
        let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
        let cases = [
            ("General", 0.1 + 0.2, "0.3"),
            ("General", 1.234, "1.2340"),
            ("General", 2092340328.0, "2092340328"),
            ("General", 1e-17, "0"),
            (accounting, 1234567.891, "$1,234,567.89"),
            (accounting, -50.0, "-$50.00"),
            (accounting, 0.0, "$-"),
            (r"#,##0.00\ [$€-407]", 547.3125, "547.31 €"),
            ("#,##0", 1234.0, "1234"),
            ("#,##0", 1234.5, "1,234.5"),
            ("00000", 375.0, "00375"),
            (r#""INV-"0000"#, 7.0, "INV-0007"),
            ("0.0%", 0.075, "7.5%"),
            (r"###\-####", 5550123.0, "5550123"),
        ];
        for (code, number, printed) in cases {
            assert_eq!(NumberStyle::of(code).print(number), printed, "{code}");
        }
    }
}
