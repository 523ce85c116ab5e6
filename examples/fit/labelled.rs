//! Documents with their right answers.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rust_decimal::Decimal;
use serde::Deserialize;
use vouch::model::{Class, FieldKind, Page, Reading};
use vouch::{parse, read};

/// There are many generated documents, and real ones are what counts.
const GENERATED_WEIGHT: f32 = 0.12;
/// A document that credits no source was written to fit on.
const WRITTEN_WEIGHT: f32 = 0.6;

#[derive(Deserialize)]
#[serde(untagged)]
enum Accepted {
    One(Option<String>),
    Any(Vec<Option<String>>),
}

impl Accepted {
    fn all(&self) -> &[Option<String>] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Any(values) => values,
        }
    }
}

#[derive(Deserialize)]
struct Truth {
    file: String,
    group: String,
    class: Accepted,
    fields: BTreeMap<String, Accepted>,
    #[serde(default)]
    labels: String,
    source: Option<String>,
}

pub struct Labelled {
    pub set: String,
    pub pages: Vec<Page>,
    /// An issuer with many documents counts for less with each.
    pub weight: f32,
    truth: Truth,
}

impl Labelled {
    pub fn file(&self) -> &str {
        &self.truth.file
    }

    pub fn is_generated(&self) -> bool {
        self.truth.labels == "generated"
    }

    pub fn class(&self) -> &str {
        self.truth.class.all()[0].as_deref().unwrap_or_default()
    }

    pub fn labelled_fields(&self) -> impl Iterator<Item = &str> {
        self.truth.fields.keys().map(String::as_str)
    }

    /// All documents of an issuer are left out together.
    pub fn fold(&self, folds: usize) -> usize {
        (rustc_hash::FxBuildHasher.hash_one(&self.truth.group) >> 8) as usize % folds
    }

    pub fn accepted(&self, question: &str) -> Option<&[Option<String>]> {
        if question == "class" {
            Some(self.truth.class.all())
        } else {
            self.truth.fields.get(question).map(Accepted::all)
        }
    }

    /// Whether a value answers a question, which is `class` or a field; `None` if that is not labelled.
    pub fn is_right(&self, question: &str, value: Option<&str>) -> Option<bool> {
        let kind = Class::built_in().iter().find_map(|class| class.field(question)).map(|spec| spec.kind);
        let same = |wanted: &str, value: &str| match kind {
            Some(FieldKind::Money) => {
                wanted.parse().ok().zip(value.parse().ok()).is_some_and(|(a, b): (Decimal, Decimal)| a.abs() == b.abs())
            }
            _ if question.ends_with("_name") => parse::name_key(wanted) == parse::name_key(value),
            _ => parse::key(wanted) == parse::key(value),
        };
        Some(self.accepted(question)?.iter().any(|wanted| match (wanted, value) {
            (Some(wanted), Some(value)) => same(wanted, value),
            (wanted, value) => wanted.is_none() && value.is_none(),
        }))
    }
}

pub fn load(sets: &[PathBuf], cache: Option<&Path>) -> anyhow::Result<Vec<Labelled>> {
    let mut documents = Vec::new();
    for folder in sets {
        let set = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let lines = std::fs::read_to_string(folder.join("truth.jsonl"))
            .with_context(|| format!("{folder:?} has no truth.jsonl"))?;
        let truths: Vec<Truth> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let sizes: Vec<usize> =
            truths.iter().map(|truth| truths.iter().filter(|other| other.group == truth.group).count()).collect();
        for (truth, size) in truths.into_iter().zip(sizes) {
            let cached = cache.map(|cache| cache.join(&set).join(format!("{}.json", truth.file)));
            let pages =
                reading(&folder.join(&truth.file), cached.as_deref()).with_context(|| truth.file.clone())?.pages;
            let mut document = Labelled { set: set.clone(), pages, weight: 1.0 / (size as f32).sqrt(), truth };
            document.weight *= match document.truth.source {
                _ if document.is_generated() => GENERATED_WEIGHT,
                None => WRITTEN_WEIGHT,
                Some(_) => 1.0,
            };
            documents.push(document);
        }
    }
    Ok(documents)
}

fn reading(path: &Path, cached: Option<&Path>) -> anyhow::Result<Reading> {
    if let Some(json) = cached.and_then(|cached| std::fs::read(cached).ok()) {
        return Ok(serde_json::from_slice(&json)?);
    }
    let options =
        read::Options { ocr_models: std::env::var_os("VOUCH_MODELS").map(PathBuf::from), ..Default::default() };
    let reading = read::read(&std::fs::read(path)?, &options)?;
    if let Some(cached) = cached {
        std::fs::create_dir_all(cached.parent().unwrap_or(cached))?;
        std::fs::write(cached, serde_json::to_vec(&reading)?)?;
    }
    Ok(reading)
}
