//! Finds documents by a filter, and reads their current values without their evidence.

use anyhow::Result;
use regex::{Regex, RegexBuilder};
use rusqlite::functions::FunctionFlags;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::Db;
use super::files::{SOURCE_COLUMNS, source};
use super::packing::json;
use crate::model::data_table::PAYABLE_CLASSES;
use crate::model::review::{Filter, Row, Sort, Target};
use crate::model::{DocumentId, Finding, PageRange};

/// SQLite leaves out the joins that a statement does not use.
const TABLES: &str = "documents d LEFT JOIN document_values v ON v.document_id = d.id
    LEFT JOIN files f ON f.id = d.file_id LEFT JOIN batches b ON b.id = d.batch_id";
const ROW_COLUMNS: &str = "d.id, d.first_page, d.last_page, d.class, d.status, d.party, d.number, d.date, d.flagged,
    d.skipped, v.fields, v.doubtful, v.edited, v.decision, v.note, d.total, d.currency";
/// A document whose rows name accounts is taken to be coded by them.
const UNCODED: &str = r#"d.status IN ('needs_review', 'ready', 'approved') AND v.fields ->> 'account' IS NULL
    AND NOT EXISTS (SELECT 1 FROM document_lines l WHERE l.document_id = d.id AND instr(l.lines, '"account":'))"#;

/// Adds `holds(needle, text, ...)`, which unlike LIKE knows the case of every script and has no wildcards.
pub(super) fn add_functions(sql: &Connection) -> rusqlite::Result<()> {
    sql.create_scalar_function("holds", -1, FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        let needle = call.get_or_create_aux(0, |needle| -> Result<Regex> {
            Ok(RegexBuilder::new(&regex::escape(needle.as_str()?.trim())).case_insensitive(true).build()?)
        })?;
        Ok((1..call.len()).any(|index| call.get_raw(index).as_str().is_ok_and(|text| needle.is_match(text))))
    })
}

impl Db {
    /// Whether the document was put off, as a column for `scan`: `1` or `0`.
    pub const SKIPPED: &str = "@skipped";

    /// Gives each matching document's values of some columns (fields, or those of `Sort`), in the order of import.
    pub fn scan(
        &self,
        filter: &Filter,
        columns: &[&str],
        mut visit: impl FnMut(DocumentId, &[Option<&str>]),
    ) -> Result<()> {
        let mut values = Vec::new();
        let selected: String = columns.iter().map(|column| format!(", {}", expression(column, &mut values))).collect();
        self.select(&format!("d.id{selected}"), values, filter, |row| {
            let cells: Vec<_> = (1..=columns.len()).map(|index| row.get_ref_unwrap(index).as_str().ok()).collect();
            visit(DocumentId(row.get(0)?), &cells);
            Ok(())
        })
    }

    /// In the order of import.
    pub fn matching(&self, filter: &Filter) -> Result<Vec<DocumentId>> {
        let mut ids = Vec::new();
        self.scan(filter, &[], |id, _| ids.push(id))?;
        Ok(ids)
    }

    /// Streams the matching documents in the order of import.
    pub fn each_row(&self, filter: &Filter, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        self.select(&format!("{ROW_COLUMNS}, {SOURCE_COLUMNS}"), Vec::new(), filter, |row| visit(self.read_row(row)?))
    }

    pub fn row(&self, id: DocumentId) -> Result<Option<Row>> {
        let mut select =
            self.sql.prepare_cached(&format!("SELECT {ROW_COLUMNS}, {SOURCE_COLUMNS} FROM {TABLES} WHERE d.id = ?"))?;
        select.query_and_then([id.0], |row| self.read_row(row))?.next().transpose()
    }

    pub(super) fn select(
        &self,
        columns: &str,
        mut values: Vec<Value>,
        filter: &Filter,
        mut visit: impl FnMut(&rusqlite::Row) -> Result<()>,
    ) -> Result<()> {
        let conditions = conditions(filter, &mut values)?;
        let mut select =
            self.sql.prepare_cached(&format!("SELECT {columns} FROM {TABLES} WHERE {conditions} ORDER BY d.id"))?;
        let mut rows = select.query(params_from_iter(values))?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }

    fn read_row(&self, row: &rusqlite::Row) -> Result<Row> {
        let (id, flagged) = (DocumentId(row.get(0)?), row.get(8)?);
        let mut doubtful: Vec<String> = json(row, 11)?;
        let findings: Vec<Finding> = if flagged { self.cross_findings(id)? } else { Vec::new() };
        for name in findings.iter().flat_map(|finding| &finding.fields).map(|name| Target::root_of(name)) {
            if !doubtful.iter().any(|known| known == name) {
                doubtful.push(name.to_owned());
            }
        }
        let (source, error) = source(row, 17)?;
        Ok(Row {
            id,
            source,
            pages: PageRange { first: row.get(1)?, last: row.get(2)? },
            class: row.get(3)?,
            status: row.get(4)?,
            party: row.get(5)?,
            number: row.get(6)?,
            date: row.get(7)?,
            total: row.get(15)?,
            currency: row.get(16)?,
            fields: json(row, 10)?,
            doubtful,
            edited: json(row, 12)?,
            flagged,
            decision: json(row, 13)?,
            note: row.get(14)?,
            skipped: row.get(9)?,
            error,
        })
    }
}

fn expression(column: &str, values: &mut Vec<Value>) -> &'static str {
    match column {
        Sort::CLASS => "d.class",
        Sort::STATUS => "d.status",
        "import_batch" => "b.name",
        Sort::FILE => "f.path",
        "approved_by" => "iif(d.status = 'approved', v.decision ->> 'by', NULL)",
        "approved_at" => "iif(d.status = 'approved', v.decision ->> 'at', NULL)",
        Sort::PARTY => "d.party",
        Sort::NUMBER => "d.number",
        Sort::DATE => "d.date",
        Sort::MONTH => "substr(d.date, 1, 7)",
        Sort::ID => "CAST(d.id AS TEXT)",
        Db::SKIPPED => "iif(d.skipped, '1', '0')",
        "edited_fields" => "nullif(v.edited, '[]')",
        "source_pages" => "d.first_page || '-' || d.last_page",
        "source_sha256" => "f.sha256",
        "total" => "d.total",
        "currency" => "d.currency",
        field => {
            values.push(format!("$.{}", serde_json::Value::from(field)).into());
            "v.fields ->> ?"
        }
    }
}

fn conditions(filter: &Filter, values: &mut Vec<Value>) -> Result<String> {
    let Filter { batch, class, statuses, party, text, from, to, flagged, uncoded, ids } = filter;
    let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty()).map(Value::from);
    let with_values = [
        // The plus keeps the scan in the order of import, which is quicker than sorting what an index finds.
        ("+d.batch_id = ?", batch.map(|id| id.0.into())),
        ("d.class = ?", given(class)),
        ("d.date >= ?", given(from)),
        ("d.date <= ?", given(to)),
        ("holds(?, d.party)", given(party)),
        ("holds(?, d.party, d.number, d.total, f.path)", given(text)),
        (
            "d.id IN (SELECT value FROM json_each(?))",
            ids.as_ref().map(serde_json::to_string).transpose()?.map(Value::from),
        ),
    ];
    let mut conditions = vec![if *flagged { "d.flagged" } else { "1" }.to_owned()];
    conditions.extend(uncoded.then(|| format!("+d.class IN ('{}') AND {UNCODED}", PAYABLE_CLASSES.join("', '"))));
    if !statuses.is_empty() {
        let names: Vec<_> = statuses.iter().map(|status| status.name()).collect();
        conditions.push(format!("+d.status IN ('{}')", names.join("', '")));
    }
    for (condition, value) in with_values {
        if let Some(value) = value {
            conditions.push(condition.to_owned());
            values.push(value);
        }
    }
    Ok(conditions.join(" AND "))
}
