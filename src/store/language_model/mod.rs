//! The language model's answers, kept so that nothing is asked twice.
