//! A stored document: where it came from, its record, and what people did with it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Cells, Change, Edits, Target, Values};
use crate::model::{DocumentId, Field, Finding, FindingCode, Origin, PageRange, Record};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// `DocumentId(0)` for one that was extracted without being stored.
    pub id: DocumentId,
    pub source: Source,
    pub pages: PageRange,
    pub status: Status,
    /// The machine's proposal with people's edits applied, and all findings, those across documents included.
    pub record: Record,
    pub work: Work,
    /// Why the file failed and what to do.
    pub error: Option<String>,
}

impl Document {
    /// The status that follows from the decision, the error and the record's doubts.
    pub fn derived_status(&self) -> Status {
        match self.work.verdict() {
            Some(verdict) => verdict.status(),
            None if self.error.is_some() => Status::Failed,
            None if self.record.needs_review() => Status::NeedsReview,
            None => Status::Ready,
        }
    }

    /// An approval leaves no value in doubt. One in bulk adds nothing to what an earlier one taught, and takes nothing.
    pub fn decide(&mut self, decision: Decision) {
        let (verdict, record) = (decision.verdict, &mut self.record);
        (self.work.decision, self.work.skipped) = (Some(decision), false);
        self.work.edits.approval.take_if(|_| verdict.status() != Status::Approved);
        if verdict.status() == Status::Approved {
            record.unmark(|_| true);
            record.findings.retain(|finding| finding.code != FindingCode::RelatedDoubts);
        }
    }

    /// All that the history keeps track of.
    pub fn facts(&self) -> Values {
        Values { fields: self.facts_but_tables(), ..Values::of(&self.record) }
    }

    /// What leads from the facts of `old` to its own.
    pub fn changes_since(&self, old: &Self) -> Vec<Change> {
        Values::changes_between((&old.facts_but_tables(), &old.record), (&self.facts_but_tables(), &self.record))
    }

    fn facts_but_tables(&self) -> Cells {
        let mut facts = Values::of_fields(&self.record.fields);
        let decision = self.work.decision.as_ref();
        let about = [
            ("class", Some(self.record.class.clone())),
            ("@file", Some(self.source.path.clone())),
            ("@sha256", Some(self.source.sha256.clone())),
            ("@pages", Some(format!("{}-{}", self.pages.first, self.pages.last))),
            ("@error", self.error.clone()),
            ("@decision", decision.map(|it| format!("{} by {} at {}", it.verdict.words(), it.by, it.at))),
            ("@decision_reason", decision.and_then(|it| it.reason.clone())),
            ("@note", Some(self.work.note.clone()).filter(|note| !note.is_empty())),
            ("@skipped", self.work.skipped.then(|| "yes".to_owned())),
        ];
        facts.extend(about.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        facts
    }

    /// The fields that a person changed, and `class` and such tables.
    pub fn edited(&self) -> Vec<&str> {
        let edits = &self.work.edits;
        let fields = self.record.fields.iter().filter(|(_, field)| field.origin == Origin::Entered);
        let class = edits.former_class.as_ref().is_some_and(|former| *former != self.record.class);
        let tables = edits.tables.iter().filter(|(_, frozen)| frozen.changed).map(|(name, _)| name.as_str());
        let fields = fields.map(|(name, _)| name.as_str());
        class.then_some("class").into_iter().chain(fields).chain(tables).collect()
    }

    /// The fields that are in doubt or have a finding, and `class` and such tables.
    pub fn doubtful(&self) -> Vec<&str> {
        let marked = |field: &Field| field.needs_review;
        let fields = self.record.fields.iter().filter(|(_, field)| marked(field)).map(|(name, _)| name.as_str());
        let tables = self.record.tables.iter().filter(|(_, table)| table.is_marked());
        let tables = tables.map(|(name, _)| name.as_str());
        let found = self.record.findings.iter().flat_map(|finding| &finding.fields);
        let found = found.map(|name| Target::root_of(name));
        let names: indexmap::IndexSet<_> = fields.chain(tables).chain(found).collect();
        names.into_iter().collect()
    }

    /// The findings that an approval must give a reason for.
    pub fn failed_checks(&self) -> impl Iterator<Item = &Finding> {
        self.record.findings.iter().filter(|finding| finding.code.is_failed_check())
    }
}

/// The file that a document is part of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// As it was given to the import. A member of a ZIP or an e-mail is `container/member`.
    pub path: String,
    /// The path of the ZIP or e-mail that held it.
    pub container: Option<String>,
    /// Empty if the file could not be opened.
    pub sha256: String,
    pub page_count: u32,
    pub batch: String,
    pub imported_at: String,
    /// It failed for want of a password.
    pub needs_password: bool,
    /// It has scanned pages that OCR has yet to read.
    pub awaits_ocr: bool,
}

impl Source {
    pub fn file_name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// All that people have done to a document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub edits: Edits,
    pub decision: Option<Decision>,
    pub note: String,
    /// Put off until the others are reviewed.
    pub skipped: bool,
}

impl Work {
    pub fn verdict(&self) -> Option<Verdict> {
        self.decision.as_ref().map(|decision| decision.verdict)
    }

    /// As in `KeptApproval`. `None` if nobody has looked and approved, or that was taken back.
    pub fn changed_since_approval(&self) -> Option<&BTreeSet<String>> {
        static NOTHING: BTreeSet<String> = BTreeSet::new();
        match self.verdict() {
            Some(Verdict::Approved) => Some(&NOTHING),
            _ => self.edits.approval.as_ref().map(|kept| &kept.changed),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub verdict: Verdict,
    /// The system's user name.
    pub by: String,
    /// In UTC, as `2025-03-04T09:30:00Z`, like every time in the store.
    pub at: String,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// By a person who looked at it. Only this teaches.
    Approved,
    ApprovedInBulk,
    Rejected,
    OnHold,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Approved => "approved",
            Self::ApprovedInBulk => "approved in bulk",
            Self::Rejected => "rejected",
            Self::OnHold => "put on hold",
        }
    }

    pub fn status(self) -> Status {
        match self {
            Self::Approved | Self::ApprovedInBulk => Status::Approved,
            Self::Rejected => Status::Rejected,
            Self::OnHold => Status::OnHold,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    NeedsReview,
    /// Nothing is in doubt, but no person has approved it.
    Ready,
    Approved,
    Rejected,
    Failed,
    /// Out of the queue and the main tables until it is reopened.
    OnHold,
}

impl Status {
    pub const ALL: [Self; 6] =
        [Self::NeedsReview, Self::Ready, Self::Approved, Self::Rejected, Self::Failed, Self::OnHold];
    /// Those of the documents that count: all but the rejected and the failed.
    pub const STANDING: [Self; 4] = [Self::NeedsReview, Self::Ready, Self::Approved, Self::OnHold];

    /// As in JSON, exports and SQL.
    pub fn name(self) -> &'static str {
        match self {
            Self::NeedsReview => "needs_review",
            Self::Ready => "ready",
            Self::Approved => "approved",
            Self::Rejected => "rejected",
            Self::Failed => "failed",
            Self::OnHold => "on_hold",
        }
    }

    pub fn title(self) -> String {
        crate::model::Class::title_of(self.name())
    }

    /// No decision has been made, and one can be.
    pub fn is_open(self) -> bool {
        matches!(self, Self::NeedsReview | Self::Ready)
    }
}

impl std::str::FromStr for Status {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|status| status.name() == text);
        found.ok_or_else(|| format!("a status is one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
