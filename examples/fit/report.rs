//! How documents fared while their issuer was left out of the fit.

use std::collections::BTreeMap;

use vouch::model::{Class, Field, Record};

use crate::labelled::Labelled;

#[derive(Default)]
struct Share(u32, u32);

impl Share {
    fn add(&mut self, holds: bool) {
        *self = Self(self.0 + u32::from(holds), self.1 + 1);
    }

    fn percent(&self) -> f32 {
        100.0 * self.0 as f32 / self.1.max(1) as f32
    }
}

#[derive(Default)]
pub struct Report {
    /// By set and figure.
    figures: BTreeMap<String, BTreeMap<&'static str, Share>>,
    /// How often real documents' fields are right, by the least confidence of their band.
    bands: BTreeMap<&'static str, Share>,
    misses: Vec<String>,
}

impl Report {
    pub fn add(&mut self, document: &Labelled, record: &Record, class: &Class) {
        let figures = self.figures.entry(document.set.clone()).or_default();
        let mut count = |figure: &'static str, holds: bool| figures.entry(figure).or_default().add(holds);
        let mut miss = |name: &str, got: Option<&str>, confidence: f32, mark: &str| {
            let wanted =
                document.accepted(name).unwrap_or_default().iter().map(|value| value.as_deref().unwrap_or("-"));
            let wanted = wanted.collect::<Vec<_>>().join(" | ");
            self.misses.push(format!(
                "{}/{} {name}: want {wanted}, got {} ({confidence:.2}){mark}",
                document.set,
                document.file(),
                got.unwrap_or("-")
            ));
        };
        let mut clean = document.is_right("class", Some(&record.class)) == Some(true);
        let another_right_class = clean && record.class != document.class();
        count("class", clean);
        if !clean {
            miss("class", Some(&record.class), record.class_confidence, "");
        }
        for name in document.labelled_fields() {
            let field = class.counterpart(name).and_then(|spec| record.fields.get(&spec.name));
            if field.is_none() && another_right_class {
                continue;
            }
            let Field { value, confidence, needs_review, .. } = field.cloned().unwrap_or_default();
            let right = document.is_right(name, value.as_deref()) == Some(true);
            count("fields", right);
            if !needs_review {
                count("silent", !right);
            }
            if !right {
                miss(name, value.as_deref(), confidence, if needs_review { "" } else { " SILENT" });
            }
            let bands = [(0.99, "0.99"), (0.9, "0.90"), (0.7, "0.70"), (0.0, "0.00")];
            if let Some((_, band)) = bands.iter().find(|(least, _)| confidence >= *least && !document.is_generated()) {
                self.bands.entry(band).or_default().add(right);
            }
            clean &= right;
        }
        if document.class() != Class::OTHER {
            count("ready", !record.needs_review());
            let found = record.findings.iter().map(|finding| format!("{:?}", finding.code));
            let unexplained = record.fields.iter().filter(|(name, field)| {
                field.needs_review && record.findings.iter().all(|finding| !finding.fields.contains(name))
            });
            let doubts: Vec<String> = found
                .chain(unexplained.map(|(name, field)| {
                    format!("{name}={}({:.2})", field.value.as_deref().unwrap_or("-"), field.confidence)
                }))
                .collect();
            self.misses.extend(
                (!doubts.is_empty())
                    .then(|| format!("{}/{} doubts: {}", document.set, document.file(), doubts.join(" "))),
            );
            if !record.needs_review() {
                count("ready_wrong", !clean);
            }
        }
    }

    pub fn print(mut self, misses: bool) {
        self.misses.sort();
        self.misses.iter().filter(|_| misses).for_each(|miss| println!("{miss}"));
        for (set, figures) in &self.figures {
            let figures: Vec<String> =
                figures.iter().map(|(name, share)| format!("{name} {:.1}", share.percent())).collect();
            println!("{set:10} {}", figures.join("  "));
        }

        for (band, share) in &self.bands {
            println!("confidence from {band}: {:.1}% right of {}", share.percent(), share.1);
        }
    }
}
