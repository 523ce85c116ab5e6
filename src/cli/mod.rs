//! The command line. Results go to standard output, progress and messages to standard error.

mod audit;
mod classes;
mod export;
mod language_model;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::workspace::Workspace;

/// Reads invoices, orders and receipts offline, for review beside the page and export to Excel.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    context: Context,
    /// Files or folders to import as the window opens
    paths: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

/// The options of every command.
#[derive(clap::Args)]
pub struct Context {
    /// The store's file [default: in your data folder]
    #[arg(long, global = true, env = "VOUCH_STORE", value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// The auditor's mode, in which no value can change
    #[arg(long, global = true)]
    pub read_only: bool,
}

impl Context {
    /// Opens the store that the user chose.
    pub fn workspace(&self) -> Result<Workspace> {
        let store = self.store.clone().map_or_else(Workspace::default_store, Ok)?;
        let workspace = Workspace::open(&store, &std::env::current_exe()?)?;
        workspace.set_read_only(self.read_only);
        Ok(workspace)
    }
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Export(export::Command),
    #[command(flatten)]
    Classes(classes::Command),
    #[command(flatten)]
    LanguageModel(language_model::Command),
    #[command(flatten)]
    Audit(audit::Command),
}

/// Runs the command given. With none it calls `open_window` with the options and the paths to import.
pub fn run(open_window: impl FnOnce(Context, Vec<PathBuf>) -> Result<()>) -> ExitCode {
    let Arguments { context, paths, command } = Arguments::parse();
    let result = match command {
        None => open_window(context, paths).map(|()| ExitCode::SUCCESS),
        Some(Command::Export(command)) => export::run(command, &context),
        Some(Command::Classes(command)) => classes::run(command, &context),
        Some(Command::LanguageModel(command)) => language_model::run(command, &context),
        Some(Command::Audit(command)) => audit::run(command, &context),
    };
    result.unwrap_or_else(|error| {
        eprintln!("vouch: {error:#}");
        ExitCode::FAILURE
    })
}
