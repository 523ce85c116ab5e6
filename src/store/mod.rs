//! One SQLite file with originals, records, edits and history. The only user of rusqlite.
//!
//! `Store` hands out transactions; each child module adds the statements of its tables to `Db`.

pub mod audit;
pub mod classes;
mod connection;
pub mod language_model;
mod pending;
mod settings;

pub use connection::{Db, Store};

/// The present time as the store writes it.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// The system's name for the person at work.
pub fn user() -> &'static str {
    static USER: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| whoami::username().unwrap_or_else(|_| "unknown".to_owned()));
    &USER
}
