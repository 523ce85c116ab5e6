//! A page's text: all of it, the part in a box, and the places of a phrase.

use super::Layout;
use crate::model::{Page, Rect, Snippet};

/// The page's text in reading order, a line of text for each line of the page.
pub fn text(page: &Page) -> String {
    let layout = Layout::of(page);
    (0..layout.lines.len()).map(|line| layout.line_text(line)).collect::<Vec<_>>().join("\n")
}

/// The words whose centres lie in `area`, in reading order; for a click, the word under it.
pub fn text_in(page: &Page, area: Rect) -> Option<Snippet> {
    let inside = |rect: Rect| area.holds_centre_of(rect) || rect.grown(1.0).holds_centre_of(area);
    let words = page.words.iter().filter(|word| inside(word.rect)).cloned().collect();
    let layout = Layout::of(&Page { words, ..Page::default() });
    let text = layout.segments.iter().map(|segment| segment.text.as_str()).collect::<Vec<_>>().join(" ");
    Some(Snippet { text, rect: Rect::around(layout.lines.iter().map(|line| line.rect))? })
}

/// Every place where `needle` is printed within a line, case and spacing aside.
pub fn find(page: &Page, needle: &str) -> Vec<Rect> {
    let needle: Vec<char> =
        needle.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase).collect();
    if needle.is_empty() {
        return Vec::new();
    }
    let layout = Layout::of(page);
    let mut found = Vec::new();
    for line in 0..layout.lines.len() {
        let mut letters = Vec::new();
        for segment in layout.segments_of(line) {
            for (at, letter) in segment.text.char_indices().filter(|(_, letter)| !letter.is_whitespace()) {
                letters.extend(letter.to_lowercase().map(|lower| (lower, segment, at..at + letter.len_utf8())));
            }
        }
        let hits = letters.windows(needle.len()).filter(|window| window.iter().map(|(letter, ..)| letter).eq(&needle));
        found.extend(hits.filter_map(|hit| Rect::around(hit.iter().map(|(_, segment, bytes)| segment.rect_of(bytes)))));
    }
    found
}

impl Layout {
    pub(super) fn line_text(&self, line: usize) -> String {
        self.segments_of(line).iter().map(|segment| segment.text.as_str()).collect::<Vec<_>>().join("  ")
    }
}
