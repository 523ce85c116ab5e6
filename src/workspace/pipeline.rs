//! One file's bytes to its documents with their proposals.
