//! Prints tables for people and as JSON Lines.

use std::io::{BufWriter, Write, stdout};

use anyhow::Result;
use serde::Serialize;

use super::scope::Output;
use crate::model::audit::{DataTable, Heading};
use crate::workspace::export::save_table;

pub fn deliver(table: &DataTable, output: Output) -> Result<()> {
    match output.output {
        Some(file) => {
            save_table(&file, table, &output.form.options_for(&file))?;
            eprintln!("Wrote {} rows to {}.", table.rows.len(), file.display());
            Ok(())
        }
        None if output.json => as_json(table),
        None => as_text(table),
    }
}

pub fn json_lines(items: &[impl Serialize]) -> Result<()> {
    lines(items.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?)
}

/// A document's text cannot move the cursor or change the terminal.
pub fn lines(lines: impl IntoIterator<Item = String>) -> Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    for line in lines {
        writeln!(out, "{}", line.replace(char::is_control, " "))?;
    }
    Ok(out.flush()?)
}

/// Numbers are written with their own digits, so they stay exact.
fn as_json(table: &DataTable) -> Result<()> {
    let member = |(heading, value): (&Heading, &Option<String>)| {
        let name = serde_json::Value::from(heading.name.as_str());
        match value {
            Some(number) if heading.kind.is_numeric() => format!("{name}:{number}"),
            _ => format!("{name}:{}", serde_json::Value::from(value.clone())),
        }
    };
    lines(
        table
            .rows
            .iter()
            .map(|row| format!("{{{}}}", table.headings.iter().zip(row).map(member).collect::<Vec<_>>().join(","))),
    )
}

pub fn as_text(table: &DataTable) -> Result<()> {
    const WIDEST_PADDING: usize = 60;
    let names: Vec<_> = table.headings.iter().map(|heading| Some(heading.name.clone())).collect();
    let rows = || [&names].into_iter().chain(&table.rows);
    let width = |column: usize| rows().flat_map(|row| &row[column]).map(|text| text.chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..names.len()).map(|column| width(column).min(WIDEST_PADDING)).collect();
    let cell = |(column, value): (usize, &Option<String>)| {
        let (text, width) = (value.as_deref().unwrap_or_default(), widths[column]);
        if table.headings[column].kind.is_numeric() { format!("{text:>width$}") } else { format!("{text:<width$}") }
    };
    lines(rows().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()))
}
