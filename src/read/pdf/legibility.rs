//! Whether a page's text layer says what the page shows, or OCR has to.

use super::drawing::Drawing;
use crate::layout::words::{Glyph, is_meaningless};
use crate::model::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legibility {
    Whole,
    /// The text is right, but there is more in a picture or in outlines.
    Partial,
    /// A scanner's own OCR, whose mistakes carry no warning.
    SecondHand,
    Garbled,
}

impl Legibility {
    /// How far the words of the text layer can be trusted while OCR has not read the page.
    pub fn confidence(self) -> f32 {
        match self {
            Self::Whole | Self::Partial => 1.0,
            Self::SecondHand => 0.9,
            Self::Garbled => 0.5,
        }
    }
}

pub fn judge(glyphs: &[Glyph], words: &[Word], invisible: bool, drawing: &Drawing) -> Legibility {
    let is_pictured = drawing.pictured_share > 0.3;
    if is_garbled(glyphs, words) {
        Legibility::Garbled
    } else if is_pictured && invisible {
        Legibility::SecondHand
    } else if (is_pictured && leaves_pictures_bare(words, drawing)) || is_mostly_shapes(words, drawing) {
        Legibility::Partial
    } else {
        Legibility::Whole
    }
}

fn is_garbled(glyphs: &[Glyph], words: &[Word]) -> bool {
    let meaningless = glyphs.iter().filter(|glyph| is_meaningless(glyph.character)).count();
    let worded = || words.iter().map(|word| word.text.as_str()).filter(|text| text.len() >= 4 && !is_code(text));
    let (count, spoken) = (worded().count(), worded().filter(|text| can_be_spoken(text)).count());
    meaningless * 4 > glyphs.len() || (count >= 10 && spoken * 2 < count)
}

/// A number, an article code or a row of dashes, which says nothing about the font.
fn is_code(word: &str) -> bool {
    let is_mark = |c: char| c.is_ascii_digit() || "-/_".contains(c);
    word.chars().filter(|c| c.is_alphabetic()).count() * 2 <= word.chars().count()
        || (word.contains(is_mark) && word.chars().all(|c| is_mark(c) || c == '.' || c.is_ascii_uppercase()))
}

/// A font without its table of characters gives letters that cannot.
fn can_be_spoken(word: &str) -> bool {
    let has_vowels = |part: &str| {
        let vowels = part.chars().filter(|&c| !c.is_ascii() || "aeiouyAEIOUY".contains(c)).count();
        vowels > 0 && vowels * 4 >= part.chars().count() && part.chars().all(char::is_alphabetic)
    };
    let core = word.trim_start_matches(['(', '"']).trim_end_matches([':', ',', '.', ')', '"']);
    core.split(['-', '/', '.', '\'']).any(has_vowels) || word.chars().any(|c| c > '\u{36F}' && c.is_alphabetic())
}

/// A letterhead has the page's text all over it; a scan has at most a header, a footer or a stamp.
fn leaves_pictures_bare(words: &[Word], drawing: &Drawing) -> bool {
    let covered = |word: &&Word| drawing.pictures.iter().any(|picture| picture.holds_centre_of(word.rect));
    let mut lines: Vec<i32> = words.iter().filter(covered).map(|word| (word.rect.bottom / 12.0) as i32).collect();
    lines.sort_unstable();
    lines.dedup();
    lines.len() < 8 && (words.len() < 100 || drawing.pictured_share > 0.5)
}

fn is_mostly_shapes(words: &[Word], drawing: &Drawing) -> bool {
    let pieces: usize = drawing.shapes.iter().map(|&(_, pieces)| pieces).sum();
    let letters: usize = words.iter().map(|word| word.text.len()).sum();
    (words.is_empty() && (pieces >= 10 || drawing.pictured_share > 0.02)) || (pieces >= 300 && pieces > letters * 2)
}
