//! What a full-text search finds.

use serde::Serialize;

use crate::model::{DocumentId, Place};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SearchHit {
    pub document: DocumentId,
    pub class: String,
    /// The party and number, or else the file's name.
    pub title: String,
    pub path: String,
    /// The line that holds the hit.
    pub excerpt: String,
    /// Empty if the words are only in the file's name or the mail it came with.
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchResults {
    /// Newest first.
    pub hits: Vec<SearchHit>,
    pub more: bool,
}
