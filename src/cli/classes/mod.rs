//! The commands for the user's own classes.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::Context;
use crate::model::class_file;
use crate::model::review::{Cancel, Filter};
use crate::workspace::Improvement;
use crate::workspace::classes::read_class_file;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Your own kinds of document, and fields added to the built-in ones
    #[command(subcommand)]
    Class(ClassCommand),
}

#[derive(clap::Subcommand)]
pub enum ClassCommand {
    /// Adds or replaces a class, then sorts and extracts the unreviewed documents again
    Add {
        #[arg(value_name = "FILE.toml")]
        file: PathBuf,
    },
    /// Lists the classes
    List {
        #[arg(long)]
        json: bool,
    },
    /// Prints a class as a file to share
    Show { name: String },
    /// Removes a class, or what was added to a built-in one; what people entered is kept
    Remove { name: String },
}

pub fn run(Command::Class(command): Command, context: &Context) -> Result<ExitCode> {
    let mut out = std::io::stdout().lock();
    let report = |done: &str, again: Improvement| {
        eprintln!("{done}; {} unreviewed documents read again, {} changed", again.examined, again.improved.len());
    };
    match command {
        ClassCommand::Add { file } => {
            let class = read_class_file(&file)?;
            let again = context.workspace()?.save_class(&class, &Cancel::default(), &mut |_, _| {})?;
            report(&format!("Saved {}", class.name), again);
        }
        ClassCommand::List { json } => {
            let workspace = context.workspace()?;
            let counts = workspace.class_counts(&Filter::default())?;
            for class in workspace.classes()? {
                let documents = counts.iter().find(|count| count.0 == class.name).map_or(0, |count| count.1);
                let (name, built_in) = (&class.name, class.is_built_in());
                if json {
                    let line = serde_json::json!({"name": name, "built_in": built_in, "documents": documents,
                        "fields": class.fields, "columns": class.columns});
                    writeln!(out, "{line}")?;
                } else {
                    let (origin, fields) = (if built_in { "built in" } else { "own" }, class.fields.len());
                    let columns = class.columns.len();
                    writeln!(
                        out,
                        "{name:24} {origin:9} {fields:3} fields {columns:3} columns {documents:7} documents"
                    )?;
                }
            }
        }
        ClassCommand::Show { name } => write!(out, "{}", class_file::write(&context.workspace()?.class(&name)?))?,
        ClassCommand::Remove { name } => {
            let again = context.workspace()?.remove_class(&name, &Cancel::default(), &mut |_, _| {})?;
            report(&format!("Removed {name}"), again);
        }
    }
    Ok(ExitCode::SUCCESS)
}
