//! Characters to words.
//!
//! Characters stay in the order they were drawn: sorting them by position would shred text that is printed over
//! other text. All distances are in font sizes.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::model::{Rect, Word};

/// A wider gap parts two words. A thin space is 0.17.
const WORD_GAP: f32 = 0.13;
/// A wider gap is not letter spacing.
const WIDEST_SPACING: f32 = 0.75;

/// One drawn character. Its box is as high as the font size, and as wide as the room it takes on the line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    pub character: char,
    pub rect: Rect,
    pub bold: bool,
    /// 1 unless OCR read it.
    pub confidence: f32,
}

/// A glyph that shows, and how it stands to the one before.
#[derive(Clone, Copy)]
struct Letter {
    glyph: Glyph,
    /// Infinite where a new run of type starts.
    gap: f32,
    after_space: bool,
    starts_word: bool,
}

pub fn words(glyphs: &[Glyph]) -> Vec<Word> {
    let mut letters = without_leaders(letters(glyphs));
    for run in letters.chunk_by_mut(|_, next| next.gap.is_finite()) {
        join_spaced_letters(run);
    }
    without_overprints(letters.chunk_by(|_, next| !next.starts_word).map(word).collect())
}

/// The box of type on a baseline. Fonts' own figures for how far they reach above and below it vary wildly.
pub fn line_high(across: Range<f32>, baseline: f32, font_size: f32) -> Rect {
    Rect::new(across.start, baseline - 0.8 * font_size, across.end, baseline + 0.2 * font_size)
}

/// An icon, or a character that its font does not name.
pub fn is_meaningless(character: char) -> bool {
    (character.is_control() && !character.is_whitespace()) || matches!(character, '\u{E000}'..='\u{F8FF}' | '\u{FFFD}')
}

fn letters(glyphs: &[Glyph]) -> Vec<Letter> {
    let mut letters = Vec::<Letter>::with_capacity(glyphs.len());
    let mut after_space = false;
    for &glyph in glyphs {
        let character = match glyph.character {
            '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' => continue,
            '\u{AD}' | '\u{2010}' | '\u{2011}' => '-',
            blank if blank.is_whitespace() || is_meaningless(blank) => {
                after_space = true;
                continue;
            }
            other => other,
        };
        let glyph = Glyph { character, ..glyph };
        let mut gap = f32::INFINITY;
        if let Some(last) = letters.last_mut() {
            if is_second_strike(last.glyph, glyph) {
                last.glyph.bold = true;
                continue;
            }
            gap = gap_between(last.glyph, glyph);
        }
        letters.push(Letter { glyph, gap, after_space, starts_word: after_space || gap > WORD_GAP });
        after_space = false;
    }
    letters
}

fn gap_between(last: Glyph, next: Glyph) -> f32 {
    let (a, b) = (last.rect, next.rect);
    let size = a.height().max(b.height());
    let gap = (b.left - a.right) / size;
    // Neighbours may overlap far, by a tail or a ligature. Only accents and leftward scripts start further back.
    let goes_back = is_accent(last.character) || is_accent(next.character) || runs_leftward(next.character);
    let jumps_back = (b.left - a.left) / size < if goes_back { -1.5 } else { -0.1 };
    let leaves_line = (a.bottom - b.bottom).abs() > 0.25 * size;
    if jumps_back || leaves_line || gap > WIDEST_SPACING { f32::INFINITY } else { gap }
}

fn runs_leftward(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FEFC}')
}

fn is_accent(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36F}') || combining(character).is_some()
}

fn combining(accent: char) -> Option<char> {
    match accent {
        '`' => Some('\u{300}'),
        '´' => Some('\u{301}'),
        'ˆ' => Some('\u{302}'),
        '˜' => Some('\u{303}'),
        '¨' => Some('\u{308}'),
        '˚' => Some('\u{30A}'),
        'ˇ' => Some('\u{30C}'),
        '¸' => Some('\u{327}'),
        _ => None,
    }
}

/// Bold faked by drawing a letter again, a hair to the side.
fn is_second_strike(first: Glyph, second: Glyph) -> bool {
    first.character == second.character && first.rect != second.rect && coincide(first.rect, second.rect)
}

fn coincide(a: Rect, b: Rect) -> bool {
    let reach = (0.15 * a.height()).min(0.4 * a.width());
    (a.left - b.left).abs() < reach && (a.top - b.top).abs() < 0.15 * a.height()
}

/// Removes the dots and underscores that lead the eye from a label to its value.
fn without_leaders(mut letters: Vec<Letter>) -> Vec<Letter> {
    let weight = |letter: &Letter| match letter.glyph.character {
        '.' | '·' | '․' => 1,
        '_' | '…' => 2,
        _ => 0,
    };
    let mut kept = Vec::<Letter>::with_capacity(letters.len());
    let mut after_leader = false;
    for stretch in letters.chunk_by_mut(|a, b| weight(a) > 0 && weight(b) > 0 && b.gap.is_finite()) {
        if let (true, Some(last), [first, ..]) = (after_leader, kept.last(), &mut *stretch) {
            first.gap = gap_between(last.glyph, first.glyph);
            first.starts_word = first.gap > WORD_GAP;
        }
        after_leader = stretch.iter().map(weight).sum::<u32>() >= 4;
        if !after_leader {
            kept.extend_from_slice(stretch);
        }
    }
    kept
}

/// Makes `I N V O I C E` one word: where letter after letter stands alone, only a wider gap than usual parts words.
fn join_spaced_letters(run: &mut [Letter]) {
    let (mut start, mut end) = (0, 0);
    while end < run.len() {
        let rest = run[end + 1..].iter().take_while(|letter| !letter.starts_word);
        // Kerning may pull some letters of a spaced word closer than a word gap.
        let (length, is_spaced) = (1 + rest.clone().count(), rest.clone().all(|letter| letter.gap > WORD_GAP / 4.0));
        if !is_spaced {
            respace(&mut run[start..end], false);
            start = end + length;
        }
        end += length;
    }
    respace(&mut run[start..], start == 0);
}

fn respace(stretch: &mut [Letter], is_whole_run: bool) {
    if stretch.len() < 3 {
        return;
    }
    let mut gaps: Vec<f32> = stretch[1..].iter().map(|letter| letter.gap).collect();
    gaps.sort_by(f32::total_cmp);
    let usual = gaps[(gaps.len() - 1) / 2];
    let typed_apart = stretch[1..].iter().filter(|letter| letter.after_space).count() * 3 > gaps.len() * 2;
    let alphabetic = stretch.iter().filter(|letter| letter.glyph.character.is_alphabetic()).count();
    // `1 x 2`, `Size S M L` and digits in narrow columns stand apart and are meant to.
    let is_one_text = alphabetic >= if is_whole_run || !typed_apart { 3 } else { 4 }
        || (!typed_apart && stretch.len() > 3 && usual < WIDEST_SPACING / 2.0);
    if is_one_text && gaps[0] > usual - 1.5 * WORD_GAP {
        for letter in &mut stretch[1..] {
            letter.starts_word = letter.gap > usual + WORD_GAP || (letter.after_space && !typed_apart);
        }
    }
}

fn word(letters: &[Letter]) -> Word {
    let mut text: String = letters.iter().map(|letter| letter.glyph.character).collect();
    if !text.is_ascii() {
        text = composed(letters);
    }
    let rect = letters.iter().fold(letters[0].glyph.rect, |rect, letter| rect.union(letter.glyph.rect));
    let size = letters.iter().map(|letter| letter.glyph.rect.height()).fold(0.0, f32::max);
    let bold = letters.iter().filter(|letter| letter.glyph.bold).count() * 2 > letters.len();
    let confidence = letters.iter().map(|letter| letter.glyph.confidence).fold(1.0, f32::min);
    Word { text, rect, size: (size * 100.0).round() / 100.0, bold, confidence }
}

/// The text with ligatures spelt out and with accents that were drawn apart put on their letters.
fn composed(letters: &[Letter]) -> String {
    let mut text = String::new();
    let mut waiting = None;
    for (index, letter) in letters.iter().enumerate() {
        let Glyph { character, rect, .. } = letter.glyph;
        let stands_over =
            |other: Option<&Letter>| other.is_some_and(|o| o.glyph.rect.overlap_x(rect) > rect.width() / 2.0);
        match combining(character) {
            Some(accent) if stands_over(letters.get(index + 1)) => waiting = Some(accent),
            Some(accent) if stands_over(letters[..index].last()) => text.push(accent),
            _ if matches!(character, 'ﬀ'..='ﬆ' | '！'..='～') => text.extend(character.nfkc()),
            _ => {
                let accent = waiting.take();
                text.push(if character == 'ı' && accent.is_some() { 'i' } else { character });
                text.extend(accent);
            }
        }
    }
    text.nfc().collect()
}

/// Keeps the first of the words that are printed on top of each other to look bold.
fn without_overprints(mut words: Vec<Word>) -> Vec<Word> {
    const NEIGHBOURS: usize = 16;
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.sort_by(|&a, &b| words[a].text.cmp(&words[b].text).then(words[a].rect.top.total_cmp(&words[b].rect.top)));
    let mut repeated = vec![false; words.len()];
    for (place, &a) in order.iter().enumerate() {
        for &b in order[place + 1..].iter().take(NEIGHBOURS) {
            if words[a].text != words[b].text || words[b].rect.top > words[a].rect.centre_y() {
                break;
            }
            if coincide(words[a].rect, words[b].rect) {
                repeated[a.max(b)] = true;
                words[a.min(b)].bold = true;
            }
        }
    }
    words.into_iter().zip(repeated).filter(|(_, repeated)| !repeated).map(|(word, _)| word).collect()
}
