//! Vouch reads business documents offline, keeps them with their corrections and exports tables.
//!
//! `docs/architecture.md` maps the modules and says what each may know.

pub mod check;
pub mod cli;
pub mod export;
pub mod extract;
pub mod gui;
pub mod layout;
pub mod learn;
pub mod model;
pub mod parse;
pub mod platform;
pub mod read;
pub mod store;
pub mod workspace;
