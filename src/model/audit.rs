//! What auditors work with: samples, ledger matches, search hits and query results.
