//! Mends letters that were read as digits, digits read as letters, and specks read as accents.
//!
//! Only a character that the recogniser itself doubts is changed, and only where its word or its page speaks for another.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::layout::words::Glyph;

/// A character read at least so surely is never changed, and is evidence for others.
const SURE: f32 = 0.97;
/// An accent that is less sure than this is a speck, on a page of so many letters that has no surer one.
const SPECK: f32 = 0.85;
const ENOUGH_LETTERS: usize = 150;
/// The most that is left of a character's confidence once its neighbours alone have changed it.
const GUESSED: f32 = 0.6;
const SHORTEST_WORD: usize = 3;
/// An account has so many digits, and an amount with its sign for a decimal mark has fewer.
const LONG_NUMBER: usize = 10;

/// `glyphs` are a page's, with a space after each word.
pub fn mend(glyphs: &mut [Glyph]) {
    follow_surer_readings(glyphs);
    drop_specks(glyphs);
    glyphs.split_mut(is_space).for_each(mend_initials);
    glyphs.split_mut(is_space).for_each(mend_dollar);
    for word in glyphs.chunk_by_mut(|a, b| a.character.is_alphanumeric() && b.character.is_alphanumeric()) {
        mend_word(word);
    }
    let signs: FxHashSet<String> = glyphs.split(is_space).filter_map(sign_before_amount).collect();
    for word in glyphs.split_mut(is_space) {
        mend_number(word, &signs);
    }
}

fn is_space(glyph: &Glyph) -> bool {
    glyph.character == ' '
}

fn spelt(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|glyph| glyph.character).collect()
}

fn without_accent(character: char) -> char {
    character.nfd().next().filter(char::is_ascii_alphabetic).unwrap_or(character)
}

fn digit_like(letter: char) -> Option<char> {
    match letter {
        'O' | 'o' => Some('0'),
        'I' | 'l' => Some('1'),
        'S' => Some('5'),
        _ => None,
    }
}

fn letter_like(digit: char, is_capital: bool) -> Option<char> {
    let (capital, small) = match digit {
        '0' => ('O', 'o'),
        '1' => ('I', 'l'),
        '5' => ('S', 's'),
        _ => return None,
    };
    Some(if is_capital { capital } else { small })
}

fn guess(glyph: &mut Glyph, character: char) {
    (glyph.character, glyph.confidence) = (character, glyph.confidence.min(GUESSED));
}

/// Spells a word as it is surely read elsewhere on the page, unless the sure readings differ, as `Cafe` and `Café` may.
fn follow_surer_readings(glyphs: &mut [Glyph]) {
    let together = |a: &Glyph, b: &Glyph| a.character.is_alphanumeric() && b.character.is_alphanumeric();
    let shape = |word: &[Glyph]| -> String {
        word.iter().map(|glyph| without_accent(glyph.character)).map(|it| digit_like(it).unwrap_or(it)).collect()
    };
    let mut sure = FxHashMap::<String, Option<String>>::default();
    for word in glyphs.chunk_by(together).filter(|word| word.len() >= SHORTEST_WORD) {
        // A lone digit among letters may be misread however sure it is.
        let digits = word.iter().filter(|glyph| glyph.character.is_numeric()).count();
        if digits != 1 && word.iter().all(|glyph| glyph.confidence >= SURE) {
            let own = spelt(word);
            sure.entry(shape(word)).or_insert_with(|| Some(own.clone())).take_if(|known| *known != own);
        }
    }
    for word in glyphs.chunk_by_mut(together) {
        let Some(Some(known)) = sure.get(&shape(word)) else { continue };
        if word.iter().zip(known.chars()).all(|(glyph, known)| glyph.character == known || glyph.confidence < SURE) {
            word.iter_mut().zip(known.chars()).for_each(|(glyph, known)| glyph.character = known);
        }
    }
}

fn drop_specks(glyphs: &mut [Glyph]) {
    let is_accented = |glyph: &Glyph| without_accent(glyph.character) != glyph.character;
    let letters = glyphs.iter().filter(|glyph| glyph.character.is_ascii_alphabetic()).count();
    if letters >= ENOUGH_LETTERS && glyphs.iter().filter(|it| is_accented(it)).all(|it| it.confidence < SPECK) {
        glyphs.iter_mut().filter(|it| is_accented(it)).for_each(|it| guess(it, without_accent(it.character)));
    }
}

/// A nought in an abbreviation, as in `P.0. Box` and `z 0.0.`. The two look the same to the recogniser.
fn mend_initials(word: &mut [Glyph]) {
    let [initial, point, nought, last, rest @ ..] = word else { return };
    let is_abbreviated = [point.character, last.character] == ['.', '.'] && "0o".contains(nought.character);
    match initial.character {
        _ if !is_abbreviated || rest.first().is_some_and(|next| next.character.is_numeric()) => {}
        '0' | 'o' => (initial.character, nought.character) = ('o', 'o'),
        capital if capital.is_uppercase() && nought.character == '0' => nought.character = 'O',
        _ => {}
    }
}

/// `USS12.50` has a dollar sign, and `217$243` has none.
fn mend_dollar(word: &mut [Glyph]) {
    for at in 1..word.len().saturating_sub(1) {
        let is_digit = |at: usize| word[at].character.is_ascii_digit();
        match word[at].character {
            'S' if at == 2 && spelt(&word[..at]) == "US" && sign_before_amount(word).is_some() => {
                word[at].character = '$'
            }
            '$' if word.iter().filter(|it| it.character.is_numeric()).count() >= LONG_NUMBER
                && is_digit(at - 1)
                && is_digit(at + 1) =>
            {
                guess(&mut word[at], '5')
            }
            _ => {}
        }
    }
}

/// A lone digit inside what is otherwise a word that can be spoken, as in `CL0SED` or `S1ip`.
fn mend_word(word: &mut [Glyph]) {
    const SHORTEST_IN_CAPITALS: usize = 5;
    let Some(at) = word.iter().position(|glyph| !glyph.character.is_alphabetic()) else { return };
    let (before, after) = (spelt(&word[..at]), spelt(&word[at + 1..]));
    let is_capitals = before.chars().chain(after.chars()).all(char::is_uppercase);
    let is_small = before.chars().skip(1).chain(after.chars()).all(char::is_lowercase);
    let is_worded =
        if is_capitals { word.len() >= SHORTEST_IN_CAPITALS } else { is_small && word.len() > SHORTEST_WORD };
    let Some(letter) = letter_like(word[at].character, is_capitals) else { return };
    let letters = before.chars().chain([letter]).chain(after.chars());
    let vowels = letters.filter(|&it| "aeiouyAEIOUY".contains(without_accent(it))).count();
    if is_worded && !before.is_empty() && !after.is_empty() && vowels * 4 >= word.len() && word[at].confidence < SURE {
        guess(&mut word[at], letter);
    }
}

/// The `RM` of `RM12.50`.
fn sign_before_amount(word: &[Glyph]) -> Option<String> {
    let start = word.iter().position(|glyph| !glyph.character.is_alphabetic()).filter(|&start| start > 0)?;
    let has_cents = matches!(word[start..], [_, .., point, _, _] if ".,".contains(point.character));
    let is_numeric =
        word[start].character.is_ascii_digit() && !word[start..].iter().any(|it| it.character.is_alphabetic());
    (has_cents && is_numeric).then(|| spelt(&word[..start]))
}

/// A letter within what is otherwise an amount or a date, as in `1O.50` or `12/O3/2025`. `signs` are the letters that
/// the page sets before its amounts.
fn mend_number(word: &mut [Glyph], signs: &FxHashSet<String>) {
    const LONGEST_SIGN: usize = 3;
    let sign = (1..word.len().min(LONGEST_SIGN + 1)).rfind(|&end| signs.contains(&spelt(&word[..end])));
    let number = &mut word[sign.unwrap_or(0)..];
    let is = |span: Range<usize>, test: fn(char) -> bool| {
        number.get(span).is_some_and(|glyphs| glyphs.iter().all(|glyph| test(glyph.character)))
    };
    let is_digit = |character: char| character.is_ascii_digit();
    let is_mark = |character: char| ".,/:".contains(character);
    let Some(at) = number.iter().position(|glyph| glyph.character.is_alphabetic()) else { return };
    let (Some(digit), end) = (digit_like(number[at].character), number.len()) else { return };
    let is_otherwise_numeric = is(at + 1..end, |c| !c.is_alphabetic())
        && number.iter().filter(|glyph| is_digit(glyph.character)).count() >= 2
        && number.windows(2).any(|two| is_mark(two[0].character) && two[1].character.is_alphanumeric());
    let is_inside =
        number[..at].iter().any(|it| is_digit(it.character)) && number[at..].iter().any(|it| is_digit(it.character));
    // At either end an `l` may be litres and an `S` a tax code, but an `O` beside the cents is nothing else.
    let is_by_cents = digit == '0'
        && ((at + 4 == end && is(at + 1..at + 2, is_mark) && is(at + 2..end, is_digit))
            || (at + 1 == end && at >= 3 && is(at - 2..at - 1, is_mark) && is(at - 1..at, is_digit)));
    if is_otherwise_numeric && (is_inside || is_by_cents) && number[at].confidence < SURE {
        guess(&mut number[at], digit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rect;

    /// A character after `?` is doubted.
    fn mended(text: &str) -> Vec<Glyph> {
        let marked = text.chars().zip([' '].into_iter().chain(text.chars())).filter(|&(character, _)| character != '?');
        let glyph = |(character, before): (char, char)| {
            let confidence = if before == '?' { 0.8 } else { 1.0 };
            Glyph { character, rect: Rect::default(), bold: false, confidence }
        };
        let mut glyphs: Vec<Glyph> = marked.map(glyph).collect();
        mend(&mut glyphs);
        glyphs
    }

    #[test]
    fn a_doubted_character_follows_its_word_or_its_page() {
        let cases = [
            ("CL?0SED S?1ip: INV?0ICE Inv?0ice", "CLOSED Slip: INVOICE Invoice"),
            ("1?O.50 12/?O3/2025 4?S2,00 ?O.08 12.5?O 1?l:30", "10.50 12/03/2025 452,00 0.08 12.50 11:30"),
            ("RM1.30 RM?O.08", "RM1.30 RM0.08"),
            ("P.0.# V.0.9 z 0.0. z 0.o., 0.0.1", "P.O.# V.0.9 z o.o. z o.o., 0.0.1"),
            ("USS1,250.00 USS2 TR600577934$243 12$50", "US$1,250.00 USS2 TR6005779345243 12$50"),
            ("Te?1: Tel:", "Tel: Tel:"),
            ("Rest?äurant Restaurant", "Restaurant Restaurant"),
            ("M?uller Müller M?üller", "Müller Müller Müller"),
        ];
        for (read, expected) in cases {
            assert_eq!(spelt(&mended(read)), expected);
        }
        assert_eq!(mended("1?O.50")[1].confidence, GUESSED);
    }

    #[test]
    fn codes_units_and_sure_readings_stay() {
        let cases = [
            "B?2B 10?l 1.5?l 12.50?S 7.1?S ?S7.10 WC?1E QX?0PLM No?1 Guest?1 ?1KG N?O.12 12?S34 A1?O.50",
            "CL0SED 1O.50 Café Cafe Caf?è",
            "Te1 T?el M?üller",
        ];
        for read in cases {
            assert_eq!(spelt(&mended(read)), read.replace('?', ""));
        }
    }

    #[test]
    fn a_faint_accent_is_a_speck_only_on_a_page_without_accents() {
        let page = "Thank you and please come again ".repeat(6);
        assert!(spelt(&mended(&format!("{page}Rest?äurant"))).ends_with(" Restaurant"));
        assert!(spelt(&mended(&format!("{page}Grüße B?äcker"))).ends_with(" Bäcker"));
    }
}
