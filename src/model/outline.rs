//! What Vouch saw on a page, for people to look at.

use serde::{Deserialize, Serialize};

use super::{Place, Rect};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In reading order.
    pub lines: Vec<Snippet>,
    pub pairs: Vec<Pair>,
    pub tables: Vec<PrintedTable>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snippet {
    pub text: String,
    pub rect: Rect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub label: Snippet,
    pub value: Snippet,
}

/// Every row is as long as the header; an empty cell has no text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PrintedTable {
    pub rect: Rect,
    pub header: Vec<Snippet>,
    pub rows: Vec<Vec<Snippet>>,
}

/// A box on a form. Readers give each as a word of its own, however the file draws it.
#[derive(Clone, Debug, PartialEq)]
pub struct TickBox {
    pub checked: bool,
    pub rect: Rect,
    pub label: Option<Snippet>,
}

impl TickBox {
    pub fn as_word(&self) -> super::Word {
        let (text, rect) = (Self::character(self.checked).into(), self.rect);
        super::Word { text, rect, size: rect.height(), bold: false, confidence: 1.0 }
    }

    pub fn character(checked: bool) -> char {
        if checked { '☒' } else { '☐' }
    }
}

/// A possible value of a field, as the ranker judged it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredCandidate {
    pub field: String,
    pub value: String,
    pub place: Place,
    pub probability: f32,
    pub features: Vec<(String, f32)>,
}
