//! The commands for reference tables, ledgers, search, queries and samples.

use std::process::ExitCode;

use anyhow::Result;

use super::Context;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _context: &Context) -> Result<ExitCode> {
    match command {}
}
