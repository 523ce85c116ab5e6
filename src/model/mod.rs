//! The plain types that every other module speaks in.

pub mod audit;
mod class;
pub mod class_file;
mod finding;
mod geometry;
mod knowledge;
mod outline;
mod page;
mod record;
pub mod review;
mod sums;

pub use class::{Class, FieldKind, FieldSpec};
pub use finding::{Finding, FindingCode};
pub use geometry::{Place, Rect};
pub use knowledge::{Company, Knowledge, Profile, Spot};
pub use outline::{Outline, Pair, ScoredCandidate, Snippet, Table};
pub use page::{Embedded, Grid, Page, PageRange, Reading, TextSource, Turn, Word};
pub use record::{
    Adjustment, Alternative, Column, Conventions, DocumentId, Evidence, Field, LineItem, Origin, Proposal, Record,
    TaxPart,
};
pub use sums::Sums;
