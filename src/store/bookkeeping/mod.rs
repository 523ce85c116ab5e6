//! Vendors' numbers and usual codings, the codings that those are learned from, and what the journal reads.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Db;
use super::lines::{JOINED, joined};
use super::packing::json;
use crate::model::bookkeeping::{Coding, Vendor};
use crate::model::review::{Cells, Filter, Status, Values};
use crate::model::{DocumentId, Table};

const JOURNAL_TABLES: [&str; 3] = [Table::TAXES, Table::SPLITS, Table::LINE_ITEMS];

/// What the journal needs of a document.
pub struct Figures {
    pub id: DocumentId,
    pub class: String,
    pub status: Status,
    pub party: Option<String>,
    pub number: Option<String>,
    pub date: Option<String>,
    pub values: Values,
}

/// What is left of a payable's total and tax when its advance is taken off.
pub struct Remainder {
    pub total: Option<String>,
    pub tax: Option<String>,
}

/// The value that a person gave one field of a document's coding.
#[derive(Clone, Debug, PartialEq)]
pub struct Coded {
    pub field: String,
    pub vendor_key: String,
    pub value: Option<String>,
    pub is_approved: bool,
}

impl Db {
    /// By key, with only what people told.
    pub fn told_vendors(&self) -> Result<FxHashMap<String, Vendor>> {
        self.vendors_where("TRUE", [])
    }

    pub fn told_vendor(&self, key: &str) -> Result<Option<Vendor>> {
        Ok(self.vendors_where("vendor_key = ?", [key])?.remove(key))
    }

    fn vendors_where(&self, condition: &str, values: impl rusqlite::Params) -> Result<FxHashMap<String, Vendor>> {
        let mut select = self.sql.prepare_cached(&format!("SELECT * FROM vendors WHERE {condition}"))?;
        let vendors = select.query_map(values, |row| {
            let (key, name, creditor, account, cost_centre) = row.try_into()?;
            Ok((key, Vendor { name, creditor, told: Coding { account, cost_centre }, ..Vendor::default() }))
        })?;
        Ok(vendors.collect::<Result<_, _>>()?)
    }

    pub fn put_vendor(&self, key: &str, Vendor { name, creditor, told, .. }: &Vendor) -> Result<()> {
        if creditor.is_none() && told.is_empty() {
            return self.run("DELETE FROM vendors WHERE vendor_key = ?", [key]).map(drop);
        }
        let values = (key, name, creditor, &told.account, &told.cost_centre);
        self.run("REPLACE INTO vendors VALUES (?, ?, ?, ?, ?)", values).map(drop)
    }

    pub fn codings_of(&self, id: DocumentId) -> Result<Vec<Coded>> {
        let mut select = self
            .sql
            .prepare_cached("SELECT field, vendor_key, value, is_approved FROM codings WHERE document_id = ?")?;
        let codings = select.query_map([id.0], |row| {
            let (field, vendor_key, value, is_approved) = row.try_into()?;
            Ok(Coded { field, vendor_key, value, is_approved })
        })?;
        Ok(codings.collect::<Result<_, _>>()?)
    }

    /// `event` orders it among the vendor's others.
    pub fn put_coding(&self, id: DocumentId, coded: &Coded, event: i64) -> Result<()> {
        let values = (id.0, &coded.field, &coded.vendor_key, &coded.value, coded.is_approved, event);
        self.run("REPLACE INTO codings VALUES (?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    pub fn delete_coding(&self, id: DocumentId, field: &str) -> Result<()> {
        self.run("DELETE FROM codings WHERE document_id = ? AND field = ?", (id.0, field)).map(drop)
    }

    pub fn forget_codings(&self, vendor_key: &str) -> Result<()> {
        self.run("DELETE FROM codings WHERE vendor_key = ?", [vendor_key])?;
        self.set_coding_stale(vendor_key, true)
    }

    /// Those that are approved, newest first.
    pub fn latest_codings(&self, key: &str, field: &str, but: DocumentId, count: u32) -> Result<Vec<Option<String>>> {
        let sql =
            "SELECT value FROM codings WHERE vendor_key = ? AND field = ? AND is_approved = 1 AND document_id != ?
                   ORDER BY event DESC LIMIT ?";
        self.column(sql, (key, field, but.0, count))
    }

    /// The last value typed on a document that is not approved.
    pub fn last_typed_coding(&self, key: &str, field: &str) -> Result<Option<String>> {
        let sql = "SELECT value FROM codings WHERE vendor_key = ? AND field = ? AND is_approved = 0 AND value NOT NULL
                   ORDER BY event DESC LIMIT 1";
        Ok(self.column(sql, (key, field))?.pop())
    }

    /// The values that people have given this field, in order.
    pub fn used_codings(&self, field: &str) -> Result<Vec<String>> {
        self.column("SELECT DISTINCT value FROM codings WHERE field = ? AND value NOT NULL ORDER BY value", [field])
    }

    /// The splits of this party's latest document that has any with a tax rate, unless it is rejected.
    pub fn latest_splits_with_rates(&self, party: &str) -> Result<Vec<Cells>> {
        let sql = r#"SELECT document_id FROM document_lines CROSS JOIN documents d ON d.id = document_id
                     WHERE table_name = 'splits' AND instr(lines, '"tax_rate":') AND party = ? AND status != 'rejected'
                     ORDER BY document_id DESC LIMIT 1"#;
        self.id_column(sql, [party])?.first().map_or(Ok(Vec::new()), |&id| self.table_rows(id, Table::SPLITS))
    }

    pub fn stale_codings(&self) -> Result<Vec<String>> {
        self.column("SELECT vendor_key FROM stale_codings", [])
    }

    pub fn set_coding_stale(&self, vendor_key: &str, is_stale: bool) -> Result<()> {
        let sql = match is_stale {
            true => "INSERT OR IGNORE INTO stale_codings VALUES (?)",
            false => "DELETE FROM stale_codings WHERE vendor_key = ?",
        };
        self.run(sql, [vendor_key]).map(drop)
    }

    pub fn documents_with_advance(&self) -> Result<Vec<DocumentId>> {
        let sql = r#"SELECT document_id FROM document_values INDEXED BY documents_with_advance
                     WHERE instr(fields, '"advance":')"#;
        self.id_column(sql, [])
    }

    /// The documents that stand for the debts which exports have delivered.
    pub fn delivered_debts(&self) -> Result<Vec<DocumentId>> {
        self.id_column("SELECT holder_id FROM deliveries WHERE is_debt", [])
    }

    /// Streams the matching documents that are `wanted` by their id and class. Their lines, which are most of the
    /// data, are read only if they are coded or are all that tells the tax rates.
    pub fn each_figures(
        &self,
        filter: &Filter,
        wanted: impl Fn(DocumentId, &str) -> bool,
        mut visit: impl FnMut(Figures) -> Result<()>,
    ) -> Result<()> {
        let parts = |name: &str| format!("FROM document_lines WHERE document_id = d.id AND table_name = '{name}'");
        let [taxes, splits, lines] = JOURNAL_TABLES.map(parts);
        let columns = format!(
            r#"d.id, d.class, d.status, d.party, d.number, d.date, v.fields, (SELECT {JOINED} {taxes}),
               (SELECT {JOINED} {splits}), iif(NOT EXISTS (SELECT 1 {taxes})
                   OR EXISTS (SELECT 1 {lines} AND (instr(lines, '"account":') OR instr(lines, '"cost_centre":'))),
                   (SELECT {JOINED} {lines}), NULL)"#
        );
        self.select(&columns, Vec::new(), filter, |row| {
            let (id, class): (_, String) = (DocumentId(row.get(0)?), row.get(1)?);
            if !wanted(id, &class) {
                return Ok(());
            }
            let mut values = Values { fields: json(row, 6)?, ..Values::default() };
            for (name, column) in JOURNAL_TABLES.into_iter().zip(7..) {
                let rows = Some(joined(row, column)?).filter(|rows| !rows.is_empty());
                values.tables.extend(rows.map(|rows| (name.to_owned(), rows)));
            }
            let (status, party, number, date) = (row.get(2)?, row.get(3)?, row.get(4)?, row.get(5)?);
            visit(Figures { id, class, status, party, number, date, values })
        })
    }

    /// The documents that have a value in one of the fields of the coding.
    pub fn coded_documents(&self) -> Result<Vec<DocumentId>> {
        let sql = "SELECT document_id FROM document_values WHERE fields ->> ? NOT NULL OR fields ->> ? NOT NULL";
        self.id_column(sql, Coding::NAMES)
    }
}
