//! Mends the misreadings in a scanned name that its own spelling gives away.

use crate::parse::{self, Vocabulary};

/// A 0 or a 1 between two capitals is an O or an I.
pub fn without_misread_digits(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let between_capitals = |at: usize| {
        at > 0 && letters[at - 1].is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_uppercase())
    };
    let mended = letters.iter().enumerate().map(|(at, &letter)| match letter {
        '0' if between_capitals(at) => 'O',
        '1' if between_capitals(at) => 'I',
        other => other,
    });
    mended.collect()
}

pub fn with_legal_form_mended(mut name: String) -> String {
    let letters: Vec<usize> =
        name.char_indices().filter(|(_, letter)| letter.is_ascii_alphanumeric()).map(|(at, _)| at).collect();
    let mut word_starts = (1..letters.len()).rev().filter(|&index| name[..letters[index]].ends_with(' ')).take(2);
    let mend = |first: usize| {
        Vocabulary::get()
            .legal_form_but_for(&parse::key(&name[letters[first]..]))
            .and_then(|(at, letter)| Some((*letters.get(first + at)?, letter)))
    };
    if let Some((at, letter)) = word_starts.find_map(mend) {
        let letter = if name.contains(char::is_lowercase) && !name[..at].ends_with(' ') {
            letter
        } else {
            letter.to_ascii_uppercase()
        };
        name.replace_range(at..=at, &letter.to_string());
    }
    name
}
