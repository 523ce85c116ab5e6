//! The commands for reference tables, ledgers, search, queries and samples.

pub(super) mod print;
mod sample;
pub(super) mod scope;
mod table;

use std::process::ExitCode;

use anyhow::Result;
use rust_decimal::Decimal;

use super::Context;
use crate::model::audit::SearchHit;
use crate::model::review::Cancel;
use crate::workspace::Workspace;
use scope::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Reference tables, such as suppliers or a ledger extract
    #[command(subcommand)]
    Table(table::Command),
    /// Finds each row of a ledger extract its document
    Ledger(table::Ledger),
    /// Finds the documents that hold all these words, newest first
    Search {
        #[arg(required = true, allow_negative_numbers = true)]
        words: Vec<String>,
        /// The most documents to show
        #[arg(long, default_value_t = 50)]
        limit: usize,
        /// Prints JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Runs read-only SQL; without any, lists the views and their columns
    Query {
        sql: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    /// Draws a sample to test, marks it and writes its workpaper
    Sample(sample::Arguments),
    /// Shows or sets by how many percent an invoice may exceed its purchase order
    Tolerance {
        #[arg(value_parser = percent)]
        percent: Option<Decimal>,
    },
}

fn percent(text: &str) -> Result<Decimal, &'static str> {
    text.trim_end_matches('%').trim().replace(',', ".").parse().map_err(|_| "type a number such as 2.5")
}

pub fn run(command: Command, context: &Context) -> Result<ExitCode> {
    let workspace = context.workspace()?;
    match command {
        Command::Table(command) => table::run(command, &workspace),
        Command::Ledger(arguments) => table::match_ledger(arguments, &workspace),
        Command::Search { words, limit, json } => search(&workspace, &words.join(" "), limit, json),
        Command::Query { sql: Some(sql), output } => {
            print::deliver(&workspace.query(&sql, &Cancel::default())?, output)
        }
        Command::Query { sql: None, .. } => {
            print::lines(workspace.query_views()?.into_iter().map(|(name, headings)| {
                format!("{name}: {}", headings.into_iter().map(|heading| heading.name).collect::<Vec<_>>().join(", "))
            }))
        }
        Command::Sample(arguments) => sample::run(arguments, &workspace),
        Command::Tolerance { percent: Some(percent) } => workspace.set_order_tolerance(percent),
        Command::Tolerance { percent: None } => print::lines([format!("{}%", workspace.order_tolerance()?)]),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn search(workspace: &Workspace, words: &str, limit: usize, json: bool) -> Result<()> {
    let found = workspace.search(words, limit)?;
    if json {
        let line = |hit: &SearchHit| {
            let first = hit.places.first();
            let edges = first.map(|place| [place.rect.left, place.rect.top, place.rect.right, place.rect.bottom]);
            serde_json::json!({
                "id": hit.document, "path": hit.path, "class": hit.class, "title": hit.title, "text": hit.excerpt,
                "page": first.map(|place| place.page),
                "box": edges.map(|edges| edges.map(|edge| (f64::from(edge) * 10.0).round() / 10.0)),
            })
        };
        print::json_lines(&found.hits.iter().map(line).collect::<Vec<_>>())?;
    } else {
        print::lines(found.hits.iter().flat_map(|hit| {
            let page = hit.places.first().map(|place| format!(", page {}", place.page)).unwrap_or_default();
            [format!("{:<6} {} ({}{page})", hit.document, hit.title, hit.path), format!("       {}", hit.excerpt)]
        }))?;
    }
    if found.more {
        eprintln!("More documents match than these {limit}. Add a word, or raise --limit.");
    } else if found.hits.is_empty() {
        eprintln!("No document holds these words.");
    }
    Ok(())
}
