//! Gives a person's answer to a doubt on the issuer's other documents that have the very same doubt.

use std::collections::BTreeSet;

use anyhow::Result;
use indexmap::IndexMap;

use crate::model::review::{Edit, Filter, Status, Target};
use crate::model::{Class, DocumentId, Field, FieldKind, FieldSpec, Record, Role};
use crate::store::{Db, Stored};
use crate::workspace::Workspace;
use crate::workspace::books::class_of;

/// What a person made of a field, and the open documents on which the machine has the same doubt about it.
#[derive(Clone, Debug, PartialEq)]
pub struct SameDoubt {
    pub field: String,
    /// The machine's value, here and there.
    pub doubted: Option<String>,
    /// The same, if it was accepted.
    pub answer: Option<String>,
    pub documents: Vec<DocumentId>,
}

impl SameDoubt {
    fn edit(&self) -> Edit {
        let target = Target::Field(self.field.clone());
        match self.answer == self.doubted {
            true => Edit::Confirm(target),
            false => Edit::Type(target, self.answer.clone().unwrap_or_default()),
        }
    }
}

impl Workspace {
    /// The answers given on this open document that would settle others too.
    pub fn same_doubts(&self, id: DocumentId) -> Result<Vec<SameDoubt>> {
        self.store.read(|db| same_doubts(db, &db.classes()?, id))
    }

    /// Gives the answers that were `offered` wherever they still apply, as one step, and says on how many documents.
    pub fn answer_same_doubts(&self, id: DocumentId, offered: &[SameDoubt]) -> Result<usize> {
        self.step("answer on other documents", |books| {
            let mut edits = IndexMap::<_, Vec<_>>::new();
            for doubt in same_doubts(books.db, books.classes(), id)? {
                let is_same = |it: &&SameDoubt| it.edit() == doubt.edit() && it.doubted == doubt.doubted;
                let Some(offer) = offered.iter().find(is_same) else { continue };
                for &other in doubt.documents.iter().filter(|other| offer.documents.binary_search(other).is_ok()) {
                    edits.entry(other).or_default().push(doubt.edit());
                }
            }
            let cause = format!("as on document {id}");
            edits.iter().try_for_each(|(&other, edits)| self.edit_in(books, other, edits, Some(&cause)))?;
            Ok(edits.len())
        })
    }
}

fn same_doubts(db: &Db, classes: &[Class], id: DocumentId) -> Result<Vec<SameDoubt>> {
    let Some(own) = db.stored_if_current(id)?.filter(|it| it.document.status.is_open()) else { return Ok(Vec::new()) };
    let (record, proposed) = (&own.document.record, &own.proposal.record);
    let class = class_of(classes, record);
    let Some(party) = class.party_field().map(|spec| spec.name.as_str()) else { return Ok(Vec::new()) };
    let answered = |spec: &FieldSpec| {
        let answer = record.fields.get(&spec.name).filter(|field| field.is_settled())?.text();
        let doubted = proposed.fields.get(&spec.name)?.text();
        let doubt = SameDoubt { field: spec.name.clone(), doubted, answer, documents: Vec::new() };
        holds_for_others(&doubt, spec, &class).then_some(doubt)
    };
    let mut doubts: Vec<_> = class.fields.iter().filter_map(answered).collect();
    let issuers: Vec<&str> = [proposed, record].into_iter().filter_map(|record| record.value(party)).collect();
    if doubts.is_empty() || issuers.is_empty() {
        return Ok(Vec::new());
    }
    for other in candidates(db, &record.class, &issuers, &doubts)?.into_iter().filter(|&other| other != id) {
        let other = db.stored(other)?;
        if tell_apart(proposed, &other.proposal.record, &class) {
            continue;
        }
        // Two issuers can be given the same wrong name, such as that of their buyer.
        let is_renamed_wrongly = |doubt: &SameDoubt| {
            doubt.field == party && doubt.answer != doubt.doubted && !bear_the_same_marks(&own, &other)
        };
        for doubt in doubts.iter_mut().filter(|doubt| !is_renamed_wrongly(doubt)) {
            let field = other.document.record.fields.get(&doubt.field);
            if field.is_some_and(|field| is_same_doubt(&proposed.fields[&doubt.field], field)) {
                doubt.documents.push(other.document.id);
            }
        }
    }
    doubts.retain(|doubt| !doubt.documents.is_empty());
    Ok(doubts)
}

/// No answer ever gives another document its own number, a date, an amount, or a value where it had none.
fn holds_for_others(doubt: &SameDoubt, spec: &FieldSpec, class: &Class) -> bool {
    let is_about_parties = matches!(class.role_of(&spec.name), Some(Role::IssuerTaxId | Role::BuyerTaxId));
    let is_particular =
        spec.kind.is_numeric() || spec.kind == FieldKind::Date || class.role_of(&spec.name) == Some(Role::Number);
    match (&doubt.doubted, &doubt.answer) {
        (None, answer) => answer.is_none() && !spec.required,
        (Some(_), _) if is_particular => false,
        (Some(_), None) => true,
        (Some(doubted), Some(answer)) => {
            doubted == answer || is_about_parties || !matches!(spec.kind, FieldKind::Id | FieldKind::Iban)
        }
    }
}

/// The documents to review, in the order of import, that name this issuer and have one of the values in doubt.
fn candidates(db: &Db, class: &str, issuers: &[&str], doubts: &[SameDoubt]) -> Result<Vec<DocumentId>> {
    let mut ids = BTreeSet::new();
    for &issuer in indexmap::IndexSet::<_>::from_iter(issuers) {
        let (class, party) = (Some(class.to_owned()), Some(issuer.to_owned()));
        db.each_row(&Filter { class, party, statuses: vec![Status::NeedsReview], ..Filter::default() }, |row| {
            let has =
                |it: &SameDoubt| row.doubtful.contains(&it.field) && row.value(&it.field) == it.doubted.as_deref();
            ids.extend((row.party.as_deref() == Some(issuer) && doubts.iter().any(has)).then_some(row.id));
            Ok(())
        })?;
    }
    Ok(Vec::from_iter(ids))
}

/// An empty field is doubted for the value that it might have had.
fn is_same_doubt(proposed: &Field, other: &Field) -> bool {
    let likeliest = |field: &Field| field.value.clone().or(field.runners_up.first().map(|it| it.value.clone()));
    other.needs_review
        && !other.is_settled()
        && other.value == proposed.value
        && likeliest(other) == likeliest(proposed)
}

/// Issuers of one name are two if their tax ids differ.
fn tell_apart(one: &Record, other: &Record, class: &Class) -> bool {
    let tax_ids =
        class.field_for(Role::IssuerTaxId).and_then(|spec| one.value(&spec.name).zip(other.value(&spec.name)));
    tax_ids.is_some_and(|(one, other)| one != other)
}

fn bear_the_same_marks(one: &Stored, other: &Stored) -> bool {
    let marks = |stored: &Stored| BTreeSet::from_iter(stored.proposal.issuer_marks.clone());
    marks(one) == marks(other)
}
