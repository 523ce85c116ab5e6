//! Reviewed documents to issuer profiles. Pure.

use crate::model::{Class, Company, Page, Profile, Proposal, Record};

/// What one approved document teaches; `None` if it names no issuer.
pub fn lesson(_pages: &[Page], _proposal: &Proposal, _approved: &Record, _class: &Class) -> Option<Profile> {
    None
}

/// Lessons, oldest first, merged into one profile for each issuer and kind of document.
pub fn profiles(lessons: impl IntoIterator<Item = Profile>) -> Vec<Profile> {
    lessons.into_iter().collect()
}

/// The user's company, as lessons show it: the buyer that several issuers address.
pub fn company<'a>(_lessons: impl IntoIterator<Item = &'a Profile>) -> Company {
    Company::default()
}
