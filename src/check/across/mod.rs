//! Checks of one document against others.
