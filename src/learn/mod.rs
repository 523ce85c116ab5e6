//! Reviewed documents to issuer profiles, and all documents to what they show about each other. Pure.

mod company;
mod folder;

use std::collections::BTreeSet;

pub use folder::folder;
use rustc_hash::FxHashMap;

use crate::extract::Weights;
use crate::model::review::KeptApproval;
use crate::model::{Class, Company, FieldKind, Knowledge, Page, Profile, Proposal, Record};
use crate::{extract, parse};

/// What one approved document teaches; `None` if nothing tells its issuer.
pub fn lesson(pages: &[Page], proposal: &Proposal, approved: &Record, class: &Class) -> Option<Profile> {
    lesson_by(Weights::fitted(), pages, proposal, approved, class)
}

/// The same with the weights that made the proposal.
pub fn lesson_by(
    weights: &Weights,
    pages: &[Page],
    proposal: &Proposal,
    approved: &Record,
    class: &Class,
) -> Option<Profile> {
    let seen = extract::observe(weights, pages, &proposal.record, approved, class)?;
    let typed_only = class.fields.iter().filter(|spec| spec.manual && spec.kind == FieldKind::Text);
    let values = |name: &str| approved.value(name).map(str::to_owned).into_iter().collect();
    Some(Profile {
        issuer: seen.issuer,
        is_unnamed: seen.is_unnamed,
        keys: seen.keys,
        class: class.name.clone(),
        proposed_class: seen.unaided_class,
        day_first: seen.day_first,
        currency: approved.value("currency").map(str::to_owned),
        spots: seen.spots,
        columns: seen.columns,
        defaults: typed_only
            .filter_map(|spec| Some((spec.name.clone(), approved.value(&spec.name)?.to_owned())))
            .collect(),
        seen_accounts: seen.accounts,
        buyer: Company { names: values("buyer_name"), tax_ids: values("buyer_tax_id"), ..Company::default() },
        mistaken_names: seen.mistaken_name.into_iter().collect(),
        charges: seen.charges,
        usual: seen.usual,
        number_shapes: seen.number_shapes,
        answered: seen.answered,
        documents: 1,
    })
}

/// What a document teaches of which these values have changed since its approval: nothing about them.
pub fn lesson_without(
    changed: &BTreeSet<String>,
    pages: &[Page],
    proposal: &Proposal,
    record: &Record,
    class: &Class,
) -> Option<Profile> {
    if changed.contains(KeptApproval::CLASS) {
        return None;
    }
    let mut approved = record.clone();
    approved.fields.retain(|name, _| !changed.contains(name));
    approved.tables.retain(|name, _| !changed.contains(name));
    let Some(party) = class.party_field().map(|spec| &spec.name).filter(|name| changed.contains(*name)) else {
        return lesson(pages, proposal, &approved, class);
    };
    // The rest is kept under the name that the page gives.
    let mut unaided = extract::document(pages, None, &Knowledge::default(), Some(class)).record;
    approved.fields.insert(party.clone(), unaided.fields.swap_remove(party)?);
    let mut lesson = lesson(pages, proposal, &approved, class)?;
    lesson.spots.remove(party);
    Some(Profile { is_unnamed: true, ..lesson })
}

/// Lessons, oldest first, merged into one profile for each issuer and kind of document. Later lessons lead.
pub fn profiles(lessons: impl IntoIterator<Item = Profile>) -> Vec<Profile> {
    let mut profiles: Vec<Profile> = Vec::new();
    let mut by_issuer = FxHashMap::<(String, String), usize>::default();
    for lesson in lessons {
        let index = *by_issuer
            .entry((parse::name_key(&lesson.issuer), lesson.proposed_class.clone()))
            .or_insert(profiles.len());
        match profiles.get_mut(index) {
            Some(profile) => *profile = merged(std::mem::take(profile), lesson),
            None => profiles.push(lesson),
        }
    }
    profiles
}

fn merged(mut earlier: Profile, later: Profile) -> Profile {
    for (field, spot) in later.spots {
        // A field that one document lacks is still where the others had it.
        if spot.is_some() || !earlier.spots.contains_key(&field) {
            earlier.spots.insert(field, spot);
        }
    }
    earlier.keys.extend(later.keys);
    earlier.keys.sort_unstable();
    earlier.keys.dedup();
    earlier.columns.extend(later.columns);
    earlier.defaults.extend(later.defaults);
    earlier.charges.extend(later.charges);
    earlier.mistaken_names.extend(later.mistaken_names);
    earlier.usual.extend(later.usual);
    earlier.number_shapes.extend(later.number_shapes);
    for (table, answered) in later.answered {
        let known = earlier.answered.remove(&table).flatten().unwrap_or_default();
        earlier.answered.insert(table, answered.map(|answered| &answered | &known));
    }
    earlier.seen_accounts.extend(later.seen_accounts);
    Profile {
        issuer: if later.is_unnamed { earlier.issuer.clone() } else { later.issuer },
        is_unnamed: earlier.is_unnamed && later.is_unnamed,
        class: later.class,
        day_first: later.day_first.or(earlier.day_first),
        currency: later.currency.or(earlier.currency),
        buyer: later.buyer,
        documents: earlier.documents + later.documents,
        ..earlier
    }
}
