//! The tables behind checks across documents, search, queries, samples and recorded exports.
