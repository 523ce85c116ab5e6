//! Reads and writes class files.
