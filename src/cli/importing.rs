//! The commands that read files: import, extract and parse.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar};
use serde_json::json;

use super::output::{self, counted, json_line, printable};
use super::{Context, json};
use crate::model::TextSource;
use crate::model::review::{
    FileOutcome, ImportCounts, ImportEvent, ImportOptions, ImportProgress, ImportStage, Outcome,
};
use crate::workspace::{self, Extraction, Workspace};

const SOME_FILES_FAILED: u8 = 3;
const NO_MODELS: &str = "Run `vouch models install` to read scans.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Imports files and folders into the store
    Import {
        #[command(flatten)]
        input: Input,
        /// The batch to import into [default: today's date]
        #[arg(long, value_name = "NAME")]
        batch: Option<String>,
        /// Prints each document as a line of JSON
        #[arg(long)]
        json: bool,
        /// Goes on to import files as they arrive, until it is stopped
        #[arg(long)]
        watch: bool,
    },
    /// Prints each document as a line of JSON and stores nothing; uses a store only if one is named
    Extract {
        #[command(flatten)]
        input: Input,
        /// A class file to use as well
        #[arg(long = "class", value_name = "FILE.toml")]
        classes: Vec<PathBuf>,
        /// Changes nothing: the output is always JSON
        #[arg(long, hide = true)]
        json: bool,
    },
    /// Prints a file's pages with their lines, label-value pairs and tables
    Parse {
        file: PathBuf,
        #[arg(long, value_enum, default_value_t = Format::Json)]
        format: Format,
        #[command(flatten)]
        passwords: Passwords,
    },
}

#[derive(clap::Args)]
pub struct Input {
    /// Files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    passwords: Passwords,
}

#[derive(clap::Args)]
pub struct Passwords {
    /// A password to try on PDFs that need one; it is not stored
    #[arg(long = "password", env = "VOUCH_PASSWORD", hide_env_values = true, value_name = "TEXT")]
    given: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Json,
    Text,
}

pub fn run(command: Command, context: &Context) -> Result<ExitCode> {
    let worker = std::env::current_exe()?;
    let counts = match command {
        Command::Import { input, batch, json, watch } => {
            let options = ImportOptions { batch, passwords: input.passwords.given, ..ImportOptions::default() };
            import(&context.workspace()?, &input.paths, &options, json, watch)?
        }
        Command::Extract { input, classes, .. } => {
            let workspace = context.store.is_some().then(|| context.workspace()).transpose()?;
            let extraction = Extraction {
                worker: &worker,
                workspace: workspace.as_ref(),
                class_files: &classes,
                passwords: &input.passwords.given,
            };
            extraction.run(&input.paths, &mut |file| {
                if let Some(news) = news(&file) {
                    eprintln!("{news}");
                }
                file.documents.iter().try_for_each(|document| json_line(&json::document(document)))
            })?
        }
        Command::Parse { file, format, passwords } => {
            let pages = workspace::parse_file(&worker, &file, &passwords.given)?.pages;
            if pages.iter().any(|page| page.source == TextSource::Unread) {
                eprintln!("The file has scanned pages. {NO_MODELS}");
            }
            match format {
                Format::Json => json_line(
                    &json!({"path": file.to_string_lossy(), "pages": pages.iter().map(json::page).collect::<Vec<_>>()}),
                )?,
                Format::Text => {
                    output::line(printable(&pages.iter().map(workspace::page_text).collect::<Vec<_>>().join("\n\n")))?
                }
            }
            ImportCounts::default()
        }
    };
    Ok(if counts.failed > 0 { SOME_FILES_FAILED.into() } else { ExitCode::SUCCESS })
}

fn import(
    workspace: &Workspace,
    paths: &[PathBuf],
    options: &ImportOptions,
    as_json: bool,
    watch: bool,
) -> Result<ImportCounts> {
    let bar = output::progress_bar();
    // The import goes on to its end even if nobody reads its output any more.
    let mut printed = Ok(());
    let mut report = |event| match event {
        ImportEvent::Progress(progress) => show_progress(&bar, progress),
        ImportEvent::File(file) => {
            if let Some(news) = news(&file) {
                bar.suspend(|| eprintln!("{news}"));
            }
            if as_json && printed.is_ok() {
                printed = bar.suspend(|| {
                    file.ids.iter().try_for_each(|&id| json_line(&json::document(&workspace.document(id)?)))
                });
            }
        }
    };
    let counts = if watch {
        workspace.watch(paths, options, &mut report)
    } else {
        workspace.import(paths, options, &mut report)
    };
    bar.finish_and_clear();
    let counts = counts?;
    let waiting = workspace.scans_waiting()?;
    if waiting > 0 && !workspace.has_ocr_models() {
        eprintln!("{} with scanned pages kept unread. {NO_MODELS}", counted(waiting, "file"));
    }
    printed?;
    if as_json {
        eprintln!("{counts}");
    } else {
        output::line(counts)?;
    }
    Ok(counts)
}

pub fn show_progress(bar: &ProgressBar, progress: ImportProgress) {
    bar.set_prefix(match progress.stage {
        ImportStage::Files => "Reading files",
        ImportStage::Scans => "Reading scans",
        ImportStage::Prompts => "Asking the language model",
        ImportStage::Watching => {
            return bar.suspend(|| eprintln!("{}. Watching for more; Ctrl+C stops.", progress.counts));
        }
    });
    bar.set_length(progress.total);
    bar.set_position(progress.done);
    bar.set_message(progress.time_left.map(|left| format!("{} left", HumanDuration(left))).unwrap_or_default());
}

/// What there is to say about a file that gave no documents.
fn news(file: &FileOutcome) -> Option<String> {
    let verb = if file.outcome == Outcome::Failed { "Failed" } else { "Skipped" };
    Some(printable(&format!("{verb} {}: {}", file.path, file.cause.as_ref()?)))
}
