//! Words to lines, blocks, label-value pairs and tables. Knows no invoices.

use crate::model::{Outline, Page, Rect, Snippet};

pub mod words;

pub fn outline(_page: &Page) -> Outline {
    Outline::default()
}

/// The page's text in reading order, a line of text for each line of the page.
pub fn text(page: &Page) -> String {
    page.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The words whose centres lie in `area`, in reading order.
pub fn text_in(_page: &Page, _area: Rect) -> Option<Snippet> {
    None
}

/// Every place where `needle` is printed, case and spacing aside.
pub fn find(_page: &Page, _needle: &str) -> Vec<Rect> {
    Vec::new()
}
