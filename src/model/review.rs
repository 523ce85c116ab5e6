//! Stored documents, what people decide about them, and their history.
