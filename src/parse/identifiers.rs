//! Bank accounts and tax ids, and their check digits.

use std::ops::Range;

use super::{countries, key};

const IBAN_LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 \
    EE20 EG29 ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 \
    LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MT31 MU30 NL18 NO15 PK24 PL28 PT25 QA29 RO24 RS22 SA24 SE24 SI19 SK24 SM27 \
    TN24 TR26 UA29 VA22 XK20";

/// The bytes of what has the form and length of an IBAN and starts at `start`, and the IBAN without spaces.
pub fn iban_at(text: &str, start: usize) -> Option<(Range<usize>, String)> {
    let country = text.get(start..start + 2).filter(|code| code.bytes().all(|letter| letter.is_ascii_uppercase()))?;
    text[start + 2..].trim_start().starts_with(|letter: char| letter.is_ascii_digit()).then_some(())?;
    let length: usize = IBAN_LENGTHS.split(' ').find_map(|entry| entry.strip_prefix(country))?.parse().ok()?;
    let letters = text[start..].char_indices().filter(|&(_, letter)| !matches!(letter, ' ' | '-' | '.'));
    let letters = letters.take_while(|(_, letter)| letter.is_ascii_digit() || letter.is_ascii_uppercase()).take(length);
    let (ends, iban): (Vec<usize>, String) = letters.map(|(at, letter)| (start + at + 1, letter)).unzip();
    let end = *ends.get(length - 1)?;
    let mostly_digits = iban.bytes().filter(u8::is_ascii_digit).count() * 2 > length;
    (mostly_digits && !text[end..].starts_with(char::is_alphanumeric)).then_some((start..end, iban))
}

pub fn iban_is_valid(iban: &str) -> bool {
    let iban = key(iban).to_uppercase();
    iban_at(&iban, 0).is_some() && remainder(iban[4..].chars().chain(iban[..4].chars()), 97) == Some(1)
}

pub fn is_bic(text: &str) -> bool {
    matches!(text.len(), 8 | 11)
        && text
            .bytes()
            .enumerate()
            .all(|(at, letter)| letter.is_ascii_uppercase() || at >= 6 && letter.is_ascii_digit())
        && countries().iter().any(|country| country.code == text[4..6])
}

/// Whether the text has the form of a VAT number with its country's prefix.
pub fn is_vat_number(text: &str) -> bool {
    let id = key(text).to_uppercase();
    let digits = id.bytes().filter(u8::is_ascii_digit).count();
    let prefix = id.get(..2).unwrap_or_default();
    (7..=12).contains(&digits)
        && (9..=16).contains(&id.len())
        && text.starts_with(prefix)
        && (matches!(prefix, "EU" | "EL") || IBAN_LENGTHS.split(' ').any(|entry| entry.starts_with(prefix)))
}

/// Whether a tax id's check digits are right; `None` for a kind that has none or is not known here.
pub fn tax_id_is_valid(id: &str) -> Option<bool> {
    let id = key(id).to_uppercase();
    let (country, rest) = id.split_at_checked(2)?;
    let digits: Vec<u32> = rest.chars().filter_map(|letter| letter.to_digit(10)).collect();
    let weighted = |weights: &[u32]| weights.iter().zip(&digits).map(|(weight, digit)| weight * digit).sum::<u32>();
    let luhn =
        |digits: &[u32]| digits.iter().zip([1, 2].iter().cycle()).map(|(d, w)| d * w / 10 + d * w % 10).sum::<u32>();
    let modulo_97 = |text: &str| remainder(text.chars(), 97);
    Some(match (country, rest.len(), digits.len()) {
        ("DE", 9, 9) => {
            let product = digits[..8].iter().fold(10, |product, digit| ((digit + product + 9) % 10 + 1) * 2 % 11);
            (11 - product) % 10 == digits[8]
        }
        ("AT", 9, 8) => (96 - luhn(&digits[..7])) % 10 == digits[7],
        ("BE", 10, 10) => 97 - modulo_97(&rest[..8])? == digits[8] * 10 + digits[9],
        ("FR", 11, 11) => (12 + 3 * modulo_97(&rest[2..])?) % 97 == digits[0] * 10 + digits[1],
        ("IT", 11, 11) => luhn(&digits) % 10 == 0,
        ("NL", 12, 11) => weighted(&[9, 8, 7, 6, 5, 4, 3, 2]) % 11 == digits[8] || modulo_97(&id)? == 1,
        ("PL", 10, 10) => weighted(&[6, 5, 7, 2, 3, 4, 5, 6, 7]) % 11 == digits[9],
        ("PT", 9, 9) => (11 - weighted(&[9, 8, 7, 6, 5, 4, 3, 2]) % 11) % 11 % 10 == digits[8],
        ("GB", 9, 9) => matches!(weighted(&[8, 7, 6, 5, 4, 3, 2, 10, 1]) % 97, 0 | 42),
        ("CH", 10.., 9) if rest.starts_with('E') => (11 - weighted(&[5, 4, 3, 2, 7, 6, 5, 4]) % 11) % 11 == digits[8],
        ("ES", 9, 8) if rest.starts_with(['A', 'B']) => {
            (luhn(&[&[0], &digits[..7]].concat()) + digits[7]).is_multiple_of(10)
        }
        ("DE" | "PT", 9, 7 | 8) | ("NL", 12, 9..) | ("IT", 11, 9 | 10) | ("ES", 9, 5 | 6) => false,
        _ => return None,
    })
}

/// Letters count as 10 to 35, as in ISO 7064.
fn remainder(letters: impl Iterator<Item = char>, modulus: u32) -> Option<u32> {
    let mut values = letters.map(|letter| letter.to_digit(36));
    values.try_fold(0, |rest, value| Some((rest * if value? < 10 { 10 } else { 100 } + value?) % modulus))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_digit_fails_the_check() {
        assert!(iban_is_valid("GB82 WEST 1234 5698 7654 32"));
        assert!(!iban_is_valid("GB82 WEST 1234 5698 7654 33"));
        let ids = [
            "DE136695976",
            "ATU13585627",
            "BE0403019261",
            "FR40303265045",
            "IT00743110157",
            "NL004495445B01",
            "PL8567346215",
            "PT501964843",
            "GB980780684",
            "CHE-107.787.577",
            "ESB58378431",
        ];
        for id in ids {
            assert_eq!(tax_id_is_valid(id), Some(true), "{id}");
            let digit = id.as_bytes()[6];
            let changed = format!("{}{}{}", &id[..6], (digit - b'0' + 1) % 10, &id[7..]);
            assert_eq!(tax_id_is_valid(&changed), Some(false), "{changed}");
        }
        assert_eq!(tax_id_is_valid("12-3456789"), None);
    }
}
