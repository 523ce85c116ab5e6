//! The evaluator: how well documents' classes, fields and tables were read, and how honest the confidences were.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use vouch::extract::row_values;
use vouch::model::{Class, Field, Record, Row, Table};

use crate::labelled::Labelled;
use crate::marking::Signs;

/// The least confidence of each band.
const BANDS: [f32; 4] = [0.0, 0.7, 0.9, 0.99];
/// A value that is certain and wrong would otherwise make the loss endless.
const LEAST_PROBABILITY: f32 = 1e-3;
const TABLES: [(&str, &str); 2] = [(Table::LINE_ITEMS, "lines"), (Table::TAXES, "taxes")];

#[derive(Default)]
struct Share(usize, usize);

impl Share {
    fn percent(&self) -> f32 {
        100.0 * self.0 as f32 / self.1.max(1) as f32
    }
}

#[derive(Default)]
pub struct Report {
    /// By set and figure.
    figures: BTreeMap<(String, &'static str), Share>,
    /// How often fields and rows are right, by band. Generated documents would flatter it.
    bands: BTreeMap<(&'static str, usize), Share>,
    /// The weighed sum of the log loss of fields and of rows, and that of the weights.
    losses: BTreeMap<&'static str, (f32, f32)>,
    misses: Vec<String>,
}

impl Report {
    fn count(&mut self, document: &Labelled, figure: &'static str, part: usize, whole: usize) {
        let share = self.figures.entry((document.set.clone(), figure)).or_default();
        *share = Share(share.0 + part, share.1 + whole);
    }

    fn band(&mut self, document: &Labelled, kind: &'static str, confidence: f32, is_right: bool) {
        if !document.is_generated() && !document.set.contains('+') {
            let share =
                self.bands.entry((kind, BANDS.partition_point(|&least| least <= confidence).max(1) - 1)).or_default();
            *share = Share(share.0 + usize::from(is_right), share.1 + 1);
            let rows = document.rows(Table::LINE_ITEMS).filter(|_| kind == "rows").map_or(1, |rows| rows.len().max(1));
            let (weight, loss) = (document.weight / (rows as f32).sqrt(), self.losses.entry(kind).or_default());
            let probability = if is_right { confidence } else { 1.0 - confidence };
            *loss = (loss.0 - weight * probability.max(LEAST_PROBABILITY).ln(), loss.1 + weight);
        }
    }

    fn miss(&mut self, document: &Labelled, text: String) {
        self.misses.push(format!("{}/{} {text}", document.set, document.file()));
    }

    /// How a document fared among some users' classes, as a member of the set `recognition`.
    pub fn add_recognition(&mut self, is_right: bool, is_marked: bool) {
        for (figure, part, whole) in
            [("class", is_right, true), ("silent", !is_right && !is_marked, !is_marked), ("ready", !is_marked, true)]
        {
            let share = self.figures.entry(("recognition".to_owned(), figure)).or_default();
            *share = Share(share.0 + usize::from(part), share.1 + usize::from(whole));
        }
    }

    /// `record` has been checked.
    pub fn add(&mut self, document: &Labelled, record: &Record, class: &Class) {
        let is_class = document.is_class(&record.class);
        self.count(document, "class", is_class.into(), 1);
        if !is_class {
            self.miss(
                document,
                format!("class: want {}, got {} ({:.2})", document.class().name, record.class, record.class_confidence),
            );
        }
        let signs = if document.class().name == Class::CREDIT_NOTE { Signs::Ignored } else { Signs::Count };
        // Under a wrong class that is marked, the clerk is told before any value counts.
        let is_told = !is_class && is_doubted(record, "class");
        let is_clean = is_class
            & self.add_fields(document, record, class, signs, is_told)
            & self.add_tables(document, record, signs, is_told);
        if document.class().name != Class::OTHER {
            let doubts = doubts(record);
            self.count(document, "ready", doubts.is_empty().into(), 1);
            self.count(document, "ready_wrong", (doubts.is_empty() && !is_clean).into(), doubts.is_empty().into());
            self.count(document, "stops", doubts.len(), 100);
            if !doubts.is_empty() {
                self.miss(document, format!("doubts: {}", doubts.join(" ")));
            }
        }
    }

    fn add_fields(&mut self, document: &Labelled, record: &Record, class: &Class, signs: Signs, is_told: bool) -> bool {
        let mut is_clean = true;
        for (name, accepted) in document.fields() {
            let field = class.counterpart(name).and_then(|spec| record.fields.get(&spec.name));
            if field.is_none() && document.is_class(&record.class) {
                continue;
            }
            let Field { value, confidence, needs_review, .. } = field.cloned().unwrap_or_default();
            let is_right = document.is_field(name, value.as_deref(), signs) == Some(true);
            let is_unmarked = !needs_review && !is_told;
            self.count(document, "fields", is_right.into(), 1);
            self.count(document, "silent", (is_unmarked && !is_right).into(), is_unmarked.into());
            self.band(document, "fields", confidence, is_right);
            if !is_right {
                let (wanted, mark) =
                    (accepted.values().collect::<Vec<_>>().join(" | "), if is_unmarked { " SILENT" } else { "" });
                self.miss(
                    document,
                    format!(
                        "{name}: want {wanted}, got {} ({confidence:.2}){mark}",
                        value.as_deref().unwrap_or_default()
                    ),
                );
            }
            is_clean &= is_right;
        }
        is_clean
    }

    fn add_tables(&mut self, document: &Labelled, record: &Record, signs: Signs, is_told: bool) -> bool {
        let mut is_clean = true;
        for (table, figure) in TABLES {
            let Some(wanted) = document.rows(table) else { continue };
            let counts = |row: &&Row| table != Table::TAXES || row.amount("amount").is_some_and(|it| !it.is_zero());
            let rows: Vec<&Row> = record.rows(table).iter().filter(counts).collect();
            let found: Vec<_> = rows.iter().map(|row| row_values(row)).collect();
            let rights = document.right_rows(&wanted, &found, signs);
            let right = rights.iter().filter(|right| **right).count();
            self.count(document, figure, 2 * right, wanted.len() + found.len());
            let mut wrong = Vec::new();
            for ((row, values), is_right) in rows.iter().zip(&found).zip(rights) {
                let is_unmarked = !row.is_marked() && !is_told && !is_doubted(record, table);
                if table == Table::LINE_ITEMS {
                    self.count(document, "silent_lines", (is_unmarked && !is_right).into(), is_unmarked.into());
                    let least = row.cells.iter().filter(|(name, _)| wanted.iter().any(|it| it.contains_key(*name)));
                    self.band(document, "rows", least.map(|(_, cell)| cell.confidence).fold(1.0, f32::min), is_right);
                }
                let values: Vec<&str> = values.iter().map(|cell| cell.1.as_str()).collect();
                wrong.extend(
                    (!is_right).then(|| {
                        format!("\n    got  {}{}", values.join(" | "), if is_unmarked { " SILENT" } else { "" })
                    }),
                );
            }
            if right < wanted.len().max(found.len()) {
                let is_missed = |label: &&&crate::labelled::LabelledRow| {
                    !document.right_rows(&[label], &found, signs).contains(&true)
                };
                let missed = wanted
                    .iter()
                    .filter(is_missed)
                    .map(|row| row.values().filter_map(|it| it.values().next()).collect::<Vec<_>>());
                let missed: Vec<String> = missed.map(|values| format!("\n    want {}", values.join(" | "))).collect();
                let quoted = |rows: &[String]| rows[..rows.len().min(3)].concat();
                self.miss(
                    document,
                    format!(
                        "{table}: {right} right of {}, want {}{}{}",
                        found.len(),
                        wanted.len(),
                        quoted(&missed),
                        quoted(&wrong)
                    ),
                );
                is_clean = false;
            }
        }
        is_clean
    }

    pub fn print(&mut self, misses: bool) {
        self.misses.sort();
        self.misses.iter().filter(|_| misses).for_each(|miss| println!("{miss}"));
        let figures: Vec<_> = self.figures.iter().filter(|(_, share)| share.1 > 0).collect();
        for set in figures.chunk_by(|a, b| a.0.0 == b.0.0) {
            let figures: Vec<String> =
                set.iter().map(|((_, name), share)| format!("{name} {:.1}", share.percent())).collect();
            println!("{:11} {}", set[0].0.0, figures.join("  "));
        }
        for ((kind, band), share) in &self.bands {
            println!("{kind} with a confidence from {}: {:.1}% right of {}", BANDS[*band], share.percent(), share.1);
        }
        self.losses.iter().for_each(|(kind, (sum, weight))| println!("log loss of {kind}: {:.4}", sum / weight));
    }

    /// A floor such as `written:lines>=90`, or a ceiling such as `written:silent<=1`.
    pub fn require(&self, requirement: &str) -> anyhow::Result<()> {
        let parts = requirement.split_once(':').and_then(|(set, rest)| Some((set, rest.split_once('=')?)));
        let (set, (name, bound)) = parts.with_context(|| format!("{requirement} is not like SET:FIGURE>=N"))?;
        let figure =
            self.figures.iter().find(|((own, figure), _)| own == set && *figure == name.trim_end_matches(['<', '>']));
        let (figure, bound) =
            (figure.with_context(|| format!("no figure for {requirement}"))?.1.percent(), bound.parse()?);
        ensure!(
            if name.ends_with('<') { figure <= bound } else { figure >= bound },
            "{figure:.1} is short of {requirement}"
        );
        Ok(())
    }
}

fn is_doubted(record: &Record, name: &str) -> bool {
    record.findings.iter().any(|finding| finding.fields.iter().any(|field| field == name))
}

/// What a clerk is stopped for: findings, and the marked fields and rows that no finding explains.
fn doubts(record: &Record) -> Vec<String> {
    let findings = record.findings.iter().map(|finding| format!("{:?}", finding.code));
    let fields = record.fields.iter().filter(|(name, field)| field.needs_review && !is_doubted(record, name));
    let fields = fields
        .map(|(name, field)| format!("{name}={}({:.2})", field.value.as_deref().unwrap_or("-"), field.confidence));
    let rows = record.tables.iter().flat_map(|(name, table)| {
        let marked = table.rows.iter().zip(1..).filter_map(move |(row, number)| {
            let (column, cell) = row.cells.iter().find(|(_, cell)| cell.needs_review)?;
            Some((format!("{name}.{number}.{column}"), cell.confidence))
        });
        marked
            .filter(|(cell, _)| !is_doubted(record, cell))
            .map(|(cell, confidence)| format!("{cell}({confidence:.2})"))
    });
    findings.chain(fields).chain(rows).collect()
}
