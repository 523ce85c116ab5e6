//! Typed tables and their writers.
