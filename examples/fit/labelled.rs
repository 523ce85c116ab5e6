//! Documents with their right answers.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use vouch::extract::fitting::RowValues;
use vouch::model::{Class, Knowledge, Page, Place, Rect, Table, TextSource, class_file};
use vouch::read;

/// There are many generated documents, and real ones are what counts.
const GENERATED_WEIGHT: f32 = 0.12;
/// A document that credits no source was written to fit on. Those of one group still differ in layout.
const WRITTEN_WEIGHT: f32 = 0.6;
const ESTRANGED_WEIGHT: f32 = 0.5;
const LARGEST_WRITTEN_GROUP: usize = 3;

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Accepted {
    One(Option<String>),
    Any(Vec<Option<String>>),
}

impl Accepted {
    pub fn all(&self) -> &[Option<String>] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Any(values) => values,
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &str> + Clone {
        self.all().iter().flatten().map(String::as_str).filter(|value| !value.eq_ignore_ascii_case("n/a"))
    }
}

pub type LabelledRow = BTreeMap<String, Accepted>;

#[derive(Clone, Deserialize)]
struct Truth {
    file: String,
    group: String,
    /// The buyer in whose folder it lies.
    company: Option<String>,
    class: Accepted,
    fields: BTreeMap<String, Accepted>,
    line_items: Option<Vec<LabelledRow>>,
    taxes: Option<Vec<LabelledRow>>,
    /// By table, row and column: the page, and the box's left, top, right and bottom.
    #[serde(default)]
    boxes: BTreeMap<String, Vec<BTreeMap<String, [f32; 5]>>>,
    class_file: Option<String>,
    #[serde(default)]
    labels: String,
    source: Option<String>,
}

pub struct Labelled {
    pub set: String,
    pub pages: Vec<Page>,
    /// The classes, with any that its set or its answer brings.
    pub knowledge: Knowledge,
    /// An issuer with many documents counts for less with each.
    pub weight: f32,
    truth: Truth,
}

impl Labelled {
    pub fn file(&self) -> &str {
        &self.truth.file
    }

    pub fn group(&self) -> &str {
        &self.truth.group
    }

    pub fn is_generated(&self) -> bool {
        self.truth.labels == "generated"
    }

    pub fn classes(&self) -> &Accepted {
        &self.truth.class
    }

    pub fn class(&self) -> &Class {
        let class = self.truth.class.values().find_map(|name| self.knowledge.class(name));
        class.unwrap_or(&self.knowledge.classes[0])
    }

    pub fn fields(&self) -> &BTreeMap<String, Accepted> {
        &self.truth.fields
    }

    /// `None` if the table is not labelled. A tax of nothing may be listed or left out, so it is left out.
    pub fn rows(&self, table: &str) -> Option<Vec<&LabelledRow>> {
        let is_nothing = |row: &&LabelledRow| {
            row.get("amount").is_none_or(|it| it.values().all(|it| it.trim_matches(['0', '.', '-']).is_empty()))
        };
        match table {
            Table::LINE_ITEMS => Some(self.truth.line_items.as_ref()?.iter().collect()),
            Table::TAXES => Some(self.truth.taxes.as_ref()?.iter().filter(|row| !is_nothing(row)).collect()),
            _ => None,
        }
    }

    /// Each row's first accepted values.
    pub fn row_values(&self, table: &str) -> Option<Vec<RowValues>> {
        let first = |(name, cell): (&String, &Accepted)| Some((name.clone(), cell.values().next()?.to_owned()));
        Some(self.rows(table)?.into_iter().map(|row| row.iter().filter_map(first).collect()).collect())
    }

    /// Where each row's cells are, if the answer says.
    pub fn boxes(&self, table: &str) -> Option<Vec<BTreeMap<&str, Place>>> {
        let place = |[page, left, top, right, bottom]: [f32; 5]| Place {
            page: page as u32,
            rect: Rect::new(left, top, right, bottom),
        };
        let rows = self.truth.boxes.get(table)?.iter();
        Some(rows.map(|row| row.iter().map(|(name, sides)| (name.as_str(), place(*sides))).collect()).collect())
    }

    /// A real document with some words unknown, as a member of the set `NAME~`. Those of one `seed` lose the same words.
    pub fn estranged(&self, seed: &str) -> Option<Self> {
        self.truth.source.as_ref().filter(|_| self.pages.iter().all(|page| page.source == TextSource::TextLayer))?;
        let cells = self.truth.line_items.iter().flatten().flat_map(BTreeMap::values);
        let answers = self.truth.fields.values().chain(cells).flat_map(Accepted::values);
        Some(Self {
            set: format!("{}~", self.set),
            pages: crate::estrange::pages(&self.pages, answers, seed),
            knowledge: self.knowledge.clone(),
            weight: self.weight * ESTRANGED_WEIGHT,
            truth: self.truth.clone(),
        })
    }

    /// The documents that a store would hold with it: its company's, or else its issuer's. Only real ones have any.
    pub fn folder(&self) -> Option<(&str, &str)> {
        self.truth
            .source
            .as_ref()
            .map(|_| (self.set.as_str(), self.truth.company.as_ref().unwrap_or(&self.truth.group).as_str()))
    }

    /// The same document in a store that knows more, as a member of the set `NAME+suffix`.
    pub fn knowing(&self, knowledge: Knowledge, suffix: &str) -> Self {
        let set = format!("{}+{suffix}", self.set);
        Self { set, pages: self.pages.clone(), knowledge, weight: self.weight, truth: self.truth.clone() }
    }

    /// A number that is the same for all documents of an issuer, which are left out together.
    pub fn lot(&self) -> usize {
        (FxBuildHasher.hash_one(&self.truth.group) >> u8::BITS) as usize
    }
}

pub fn load(sets: &[PathBuf], cache: Option<&Path>) -> anyhow::Result<Vec<Labelled>> {
    let read_class = |text: &str| class_file::read(text).map_err(|mistake| anyhow!("{mistake}"));
    let mut documents = Vec::new();
    for folder in sets {
        let set = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let lines = std::fs::read_to_string(folder.join("truth.jsonl"))
            .with_context(|| format!("{folder:?} has no truth.jsonl"))?;
        let truths: Vec<Truth> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let paths = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let class_files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
        let classes: Vec<Class> =
            class_files.map(|path| read_class(&std::fs::read_to_string(path)?)).collect::<Result<_, _>>()?;
        let mut sizes = BTreeMap::<String, usize>::new();
        truths.iter().for_each(|truth| *sizes.entry(truth.group.clone()).or_default() += 1);
        for truth in truths {
            let cached = cache.map(|cache| cache.join(&set).join(format!("{}.pages", truth.file)));
            let pages = pages(&folder.join(&truth.file), cached.as_deref()).with_context(|| truth.file.clone())?;
            let own = truth.class_file.as_deref().map(read_class).transpose()?;
            let knowledge = Knowledge::new(
                class_file::all_classes(classes.iter().cloned().chain(own)),
                Default::default(),
                Vec::new(),
            );
            let (weight, size) = match (truth.labels.as_str(), &truth.source) {
                ("generated", _) => (GENERATED_WEIGHT, sizes[&truth.group]),
                (_, None) => (WRITTEN_WEIGHT, sizes[&truth.group].min(LARGEST_WRITTEN_GROUP)),
                (_, Some(_)) => (1.0, sizes[&truth.group]),
            };
            documents.push(Labelled {
                set: set.clone(),
                pages,
                knowledge,
                weight: weight / (size as f32).sqrt(),
                truth,
            });
        }
    }
    Ok(documents)
}

fn pages(path: &Path, cached: Option<&Path>) -> anyhow::Result<Vec<Page>> {
    if let Some(bytes) = cached.and_then(|cached| std::fs::read(cached).ok()) {
        return Ok(postcard::from_bytes(&bytes)?);
    }
    let options =
        read::Options { ocr_models: std::env::var_os("VOUCH_MODELS").map(PathBuf::from), ..Default::default() };
    let pages = read::read(&std::fs::read(path)?, &options)?.pages;
    if let Some(cached) = cached {
        std::fs::create_dir_all(cached.parent().unwrap_or(cached))?;
        std::fs::write(cached, postcard::to_stdvec(&pages)?)?;
    }
    Ok(pages)
}
