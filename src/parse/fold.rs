//! Text with case, accents and punctuation folded away, so that spellings compare equal.

use std::ops::Range;
use std::sync::OnceLock;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// A text's runs of letters and of digits, folded and joined.
#[derive(Clone, Debug, Default)]
pub struct Folded {
    pub key: String,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug)]
pub struct Token {
    /// Bytes of the original text.
    pub text: Range<usize>,
    /// Bytes of the key.
    pub key: Range<usize>,
    pub digits: bool,
}

impl Folded {
    /// Number signs (`#`, `n°`, `№`) become the word "no", and each sign of Chinese and Japanese is a word.
    pub fn new(text: &str) -> Self {
        let mut folded =
            Self { key: String::with_capacity(text.len()), tokens: Vec::with_capacity(text.len().min(64) / 4) };
        let mut open = false;
        for (at, letter) in text.char_indices() {
            let start = folded.key.len();
            let stands_alone = letter == '#' || is_unspaced(letter);
            match letter {
                '#' => folded.key.push_str("no"),
                '°' if open && folded.key.ends_with('n') => folded.key.push('o'),
                _ => push_folded(letter, &mut folded.key),
            }
            if folded.key.len() == start {
                open &= is_combining_mark(letter);
                continue;
            }
            let (end, digits) = (at + letter.len_utf8(), letter.is_ascii_digit());
            match folded.tokens.last_mut() {
                Some(token) if open && token.digits == digits && !stands_alone => {
                    (token.text.end, token.key.end) = (end, folded.key.len());
                }
                _ => folded.tokens.push(Token { text: at..end, key: start..folded.key.len(), digits }),
            }
            open = !stands_alone;
        }
        folded
    }

    pub fn word(&self, index: usize) -> &str {
        &self.key[self.tokens[index].key.clone()]
    }

    /// The joined key of some tokens.
    pub fn joined(&self, tokens: Range<usize>) -> &str {
        if tokens.is_empty() {
            return "";
        }
        &self.key[self.tokens[tokens.start].key.start..self.tokens[tokens.end - 1].key.end]
    }

    /// Whether some run of whole tokens spells `key`.
    pub fn says(&self, key: &str) -> bool {
        let spells = |first: &Token| {
            self.key[first.key.start..].starts_with(key)
                && self.tokens.iter().any(|last| last.key.end == first.key.start + key.len())
        };
        !key.is_empty() && self.tokens.iter().any(spells)
    }

    /// The tokens that lie wholly within some bytes of the text.
    pub fn tokens_in(&self, text: &Range<usize>) -> Range<usize> {
        let start = self.tokens.partition_point(|token| token.text.start < text.start);
        start..self.tokens.partition_point(|token| token.text.end <= text.end).max(start)
    }
}

/// Of a script that puts no spaces between its words: kana and the Han signs.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Letters and digits only, in lower case and without accents: the same for every way to write an identifier.
pub fn key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    text.chars().for_each(|letter| push_folded(letter, &mut key));
    key
}

/// The pattern of a value, without the value: `INV-2025/07` is `a-9/9`.
pub fn shape(text: &str) -> String {
    let class = |letter: char| match letter {
        _ if letter.is_alphabetic() => 'a',
        '0'..='9' => '9',
        other => other,
    };
    let mut classes: Vec<char> = text.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().collect()
}

fn push_folded(letter: char, key: &mut String) {
    /// Unicode's own tables are slow, so each run of so many letters of the alphabets is folded once.
    const RUN: u32 = 64;
    const LAST_OF_ALPHABETS: char = '\u{1fff}';
    static RUNS: [OnceLock<Vec<String>>; (LAST_OF_ALPHABETS as usize + 1) / RUN as usize] =
        [const { OnceLock::new() }; _];
    let folded = |code: u32| {
        let mut key = String::new();
        char::from_u32(code).into_iter().for_each(|letter| push_any_folded(letter, &mut key));
        key
    };
    match letter {
        _ if letter.is_ascii_alphanumeric() => key.push(letter.to_ascii_lowercase()),
        '\0'..='\x7f' | '‐'..='⁞' | '₠'..='₿' => {}
        ..=LAST_OF_ALPHABETS => {
            let (run, at) = (letter as u32 / RUN, letter as u32 % RUN);
            key.push_str(
                &RUNS[run as usize].get_or_init(|| (run * RUN..(run + 1) * RUN).map(folded).collect())[at as usize],
            );
        }
        '一'..='鿿' => key.push(letter),
        _ => push_any_folded(letter, key),
    }
}

fn push_any_folded(letter: char, key: &mut String) {
    if letter.is_alphanumeric() || letter == '№' {
        decompose_compatible(letter, |part| {
            for lower in part.to_lowercase().filter(|&lower| lower.is_alphanumeric() && !is_combining_mark(lower)) {
                match lower {
                    'ß' => key.push_str("ss"),
                    'æ' => key.push_str("ae"),
                    'œ' => key.push_str("oe"),
                    'ø' => key.push('o'),
                    'ł' => key.push('l'),
                    'ı' => key.push('i'),
                    other => key.push(other),
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_label_fold_alike() {
        for text in ["Facture N°", "FACTURE nº", "facture #", "Facture №:", "Façture-No."] {
            assert_eq!(Folded::new(text).key, "factureno", "{text}");
        }
    }

    #[test]
    fn tokens_point_back_into_the_text() {
        let text = "Größe#12a";
        let tokens: Vec<_> = Folded::new(text).tokens.into_iter().map(|token| &text[token.text]).collect();
        assert_eq!(tokens, ["Größe", "#", "12", "a"]);
    }
}
