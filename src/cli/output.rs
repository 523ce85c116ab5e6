//! Writes results as lines, JSON Lines and aligned tables, and shows progress.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Longer cells are cut, so that one of them does not push all others off the screen.
const WIDEST_CELL: usize = 48;

/// Unlike `println!`, it does not panic when the reader has gone away.
pub fn line(text: impl std::fmt::Display) -> Result<()> {
    Ok(io::stdout().lock().write_all(format!("{text}\n").as_bytes())?)
}

pub fn json_line(value: &impl Serialize) -> Result<()> {
    line(serde_json::to_string(value)?)
}

/// Whether the reader of the output has had enough, as `head` does.
pub fn is_closed(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Text from a document or a file name, without what a terminal would take for a command.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect()
}

/// Columns whose heading starts with `>` are aligned right. The last column is never cut.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
    let cell = |(index, text): (usize, &String)| {
        let text = printable(text).replace('\n', " ");
        let fits = index + 1 == headings.len() || text.chars().count() <= WIDEST_CELL;
        if fits { text } else { text.chars().take(WIDEST_CELL - 1).chain(['…']).collect() }
    };
    let header = headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect();
    let rows: Vec<Vec<_>> =
        [header].into_iter().chain(rows).map(|row: Vec<_>| row.iter().enumerate().map(cell).collect()).collect();
    let width = |index: usize| rows.iter().filter_map(|row| Some(row.get(index)?.chars().count())).max().unwrap_or(0);
    let columns: Vec<_> = headings.iter().enumerate().map(|(index, it)| (width(index), it.starts_with('>'))).collect();
    let mut out = io::BufWriter::new(io::stdout().lock());
    for row in &rows {
        let padded = row.iter().zip(&columns).map(|(text, &(width, right))| {
            let padding = " ".repeat(width - text.chars().count());
            if right { padding + text } else { format!("{text}{padding}") }
        });
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(out.flush()?)
}

/// Draws only on a terminal, and vanishes when dropped.
pub fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {human_pos}/{human_len} {msg}");
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
}

/// `1 document`, `2 documents`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
