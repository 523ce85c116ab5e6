//! One SQLite file with originals, records, edits and history. The only user of rusqlite.
//!
//! `Store` hands out transactions; each child module adds the statements of its tables to `Db`.

mod backup;
mod bookkeeping;
pub mod classes;
mod connection;
mod containers;
mod documents;
mod exports;
mod files;
mod history;
pub mod language_model;
mod ledger;
mod lessons;
mod lines;
mod listing;
mod memo;
mod named_tables;
mod neighbours;
mod packing;
mod reference;
mod row_blocks;
mod samples;
mod seals;
mod search;
mod settings;
mod shorthand;
mod sightings;
mod sql;
mod undo;
mod verify;

pub use bookkeeping::{Coded, Figures, Remainder};
pub use connection::{Db, Store};
pub use containers::{Container, ContainerId};
pub use documents::Stored;
pub use files::{FileId, StoredFile};
pub use neighbours::Ranks;
pub use sql::{QueryScope, view_headings};
pub use undo::Memento;

/// The present time as the store writes it.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}

/// The system's name for the person at work.
pub fn user() -> &'static str {
    static USER: std::sync::LazyLock<String> = std::sync::LazyLock::new(crate::platform::user_name);
    &USER
}
