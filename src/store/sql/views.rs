//! The views that a user's SQL sees. They are temporary, so they follow the classes and never touch the file.

use anyhow::Result;

use super::{QueryScope, payables};
use crate::model::FieldKind::{self, Currency, Date, Id, Money, Number, Text};
use crate::model::data_table::{Heading, NOTE};
use crate::model::reference::ReferenceTable;
use crate::model::{Class, FieldSpec};
use crate::store::Db;

pub(super) const DOCUMENTS: &str = "main.documents d JOIN main.document_values v ON v.document_id = d.id
    JOIN main.files f ON f.id = d.file_id JOIN main.batches b ON b.id = d.batch_id";
pub(super) const COUNTS: &str = "d.status NOT IN ('rejected', 'failed')";

/// Follows `PROVENANCE_COLUMNS`.
const PROVENANCE: [&str; 8] = [
    "d.status",
    "iif(d.status = 'approved', v.decision ->> 'by', NULL)",
    "iif(d.status = 'approved', v.decision ->> 'at', NULL)",
    "(SELECT group_concat(value, ' ') FROM json_each(v.edited))",
    "b.name",
    "f.path",
    "iif(d.first_page = d.last_page, d.first_page, d.first_page || '-' || d.last_page)",
    "f.sha256",
];

pub(super) struct View {
    pub name: String,
    pub headings: Vec<Heading>,
    pub expressions: Vec<String>,
    pub source: String,
}

/// Each view's name and columns.
pub fn view_headings(classes: &[Class], tables: &[ReferenceTable]) -> Vec<(String, Vec<Heading>)> {
    views(classes, tables).into_iter().map(|view| (view.name, view.headings)).collect()
}

impl Db {
    pub(super) fn create_views(&self, scope: &QueryScope) -> Result<()> {
        self.prepare_payables(scope)?;
        for View { name, headings, expressions, source } in views(&scope.classes, &scope.tables) {
            let column = |(heading, expression): (&Heading, &String)| {
                format!("CAST({expression} AS {}) AS {}", sql_type(heading.kind), identifier(&heading.name))
            };
            let columns = headings.iter().zip(&expressions).map(column).collect::<Vec<_>>().join(", ");
            // The OFFSET keeps SQLite from merging the view into a join, so it indexes the view's rows instead
            // of parsing JSON for every pair of them.
            let name = identifier(&name);
            self.sql.execute_batch(&format!(
                "CREATE TEMP VIEW IF NOT EXISTS {name} AS SELECT {columns} FROM {source} LIMIT -1 OFFSET 0"
            ))?;
        }
        Ok(())
    }
}

fn views(classes: &[Class], tables: &[ReferenceTable]) -> Vec<View> {
    let mut views = Vec::new();
    let owned = |expressions: &[&str]| expressions.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
    let field = |field: &FieldSpec| member("v.fields", &field.name);
    for class in classes {
        let chosen = format!("WHERE d.class = {} AND {COUNTS}", literal(&class.name));
        let mut headings = [class.headings(), vec![Heading::new(NOTE, Text)]].concat();
        Heading::make_unique(&mut headings);
        let ending = [owned(&PROVENANCE), vec![payables::expression(NOTE)]].concat();
        views.push(View {
            name: class.name.clone(),
            headings,
            expressions: [owned(&["d.id"]), class.fields.iter().map(field).collect(), ending].concat(),
            source: format!("{DOCUMENTS} {chosen}"),
        });
        for table in &class.tables {
            let cells = table.columns.iter().map(|column| member("line.value", &column.name));
            let values = class.repeated_fields().into_iter().map(field).chain(cells).collect();
            views.push(View {
                name: class.export_name(table, classes),
                headings: class.row_headings(table),
                expressions: [owned(&["d.id", "l.rows_before + line.key + 1"]), values].concat(),
                source: format!(
                    "{DOCUMENTS} JOIN main.document_lines l ON l.document_id = d.id AND l.table_name = {},
                     json_each(l.lines) line {chosen}",
                    literal(&table.name)
                ),
            });
        }
    }
    views.extend(payables::views(classes));
    let leading = [("document_id", Number), ("class", Text), ("party", Text), ("number", Id), ("date", Date)];
    let ending = [("review_status", Text), ("import_batch", Text), ("source_file", Text), (NOTE, Text)];
    let columns = [&leading[..], &[("total", Money), ("currency", Currency)], &ending].concat();
    // This view shows a total as it is printed.
    let expression = |column: &str| if column == "total" { "d.total".to_owned() } else { payables::expression(column) };
    views.push(View {
        name: "documents".to_owned(),
        headings: Heading::list(&columns),
        expressions: columns.iter().map(|(column, _)| expression(column)).collect(),
        source: DOCUMENTS.to_owned(),
    });
    views.push(View {
        name: "findings".to_owned(),
        headings: Heading::list(&[("document_id", Number), ("code", Text), ("related_id", Number), ("message", Text)]),
        expressions: owned(&["c.document_id", "value ->> 'code'", "value ->> 'related'", "value ->> 'message'"]),
        source: "main.cross_findings c, json_each(c.findings)".to_owned(),
    });
    // A reference table keeps a name that a built-in class or table has taken since.
    views.retain(|view| tables.iter().all(|table| table.name != view.name));
    views.extend(tables.iter().map(|table| View {
        name: table.name.clone(),
        headings: table.headings.clone(),
        expressions: (0..table.headings.len()).map(|index| format!("cells ->> {index}")).collect(),
        source: format!("main.reference_rows WHERE table_name = {}", literal(&table.name)),
    }));
    views
}

/// Money is REAL even when whole, so that dividing it never drops the cents.
fn sql_type(kind: FieldKind) -> &'static str {
    match kind {
        Money => "REAL",
        Number => "NUMERIC",
        _ => "TEXT",
    }
}

pub(super) fn member(object: &str, name: &str) -> String {
    format!("{object} ->> {}", literal(&format!("$.{}", serde_json::Value::from(name))))
}

pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
