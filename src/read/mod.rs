//! Bytes to pages of words, and pages to pictures.
