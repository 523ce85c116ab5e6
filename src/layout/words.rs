//! Characters to words.
