//! A vendor's usual coding: learning it from what people code and approve, and proposing it on the documents that they have not.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::bookkeeping::Coding;
use crate::model::data_table::PAYABLE_CLASSES;
use crate::model::review::{Cancel, Document, Edit, Filter, Row, Sort, Status, Target, Verdict};
use crate::model::{Class, DocumentId, Field, Origin, Record};
use crate::parse;
use crate::store::{Coded, Db};
use crate::workspace::Workspace;

/// The usual value is the commonest of so many latest ones: one exception does not change it, and two in a row do.
const LATEST_CODINGS: u32 = 3;
/// Others may write after this many documents.
const DOCUMENTS_AT_ONCE: usize = 200;
const REASON: &str = "This vendor's usual coding";
const NO_DOCUMENT: DocumentId = DocumentId(0);

fn vendor_key(record: &Record, class: &Class) -> Option<String> {
    Some(parse::name_key(record.value(&class.party_field()?.name)?)).filter(|key| !key.is_empty())
}

/// What the vendor's documents show, `but` aside. Of two values that are as common, the older stays.
fn learned_without(db: &Db, key: &str, but: DocumentId) -> Result<Coding> {
    let commonest = |field: &str| {
        let latest = db.latest_codings(key, field, but, LATEST_CODINGS)?;
        let count = |value: &&Option<String>| latest.iter().filter(|other| other == value).count();
        anyhow::Ok(latest.iter().max_by_key(count).cloned().flatten())
    };
    Ok(Coding { account: commonest(Coding::ACCOUNT)?, cost_centre: commonest(Coding::COST_CENTRE)? })
}

pub(super) fn learned(db: &Db, key: &str) -> Result<Coding> {
    learned_without(db, key, NO_DOCUMENT)
}

fn usual(db: &Db, key: &str, but: DocumentId) -> Result<Coding> {
    Ok(db.told_vendor(key)?.unwrap_or_default().told.or(&learned_without(db, key, but)?))
}

/// The usual coding, or else what a person typed on a document that is not approved.
fn likeliest(db: &Db, key: &str) -> Result<Coding> {
    let account = db.last_typed_coding(key, Coding::ACCOUNT)?;
    let typed = Coding { account, cost_centre: db.last_typed_coding(key, Coding::COST_CENTRE)? };
    Ok(usual(db, key, NO_DOCUMENT)?.or(&typed))
}

/// What gives a payable without an account its vendor's. Empty if it has one, or the vendor has none.
pub(in crate::workspace) fn edits(db: &Db, id: DocumentId) -> Result<Vec<Edit>> {
    let uncoded = |row: &Row| PAYABLE_CLASSES.contains(&row.class.as_str()) && row.value(Coding::ACCOUNT).is_none();
    let Some(row) = db.row(id)?.filter(uncoded) else { return Ok(Vec::new()) };
    let usual = likeliest(db, &parse::name_key(row.party.as_deref().unwrap_or_default()))?;
    let lacking = Coding::NAMES.into_iter().filter(|name| usual.account.is_some() && row.value(name).is_none());
    Ok(lacking.filter_map(|name| Some(Edit::Type(Target::Field(name.into()), usual.get(name)?.into()))).collect())
}

/// A person typed it, emptied it or accepted it.
fn is_chosen(field: &Field) -> bool {
    field.origin == Origin::Entered || field.confirmed && field.value.is_some()
}

/// Fills the coding that nobody chose in `record`, the new one of `document`. What is approved or delivered stays.
pub(in crate::workspace) fn propose(db: &Db, document: &Document, class: &Class, record: &mut Record) -> Result<()> {
    if !class.is_payable() {
        return Ok(());
    }
    let usual = vendor_key(record, class).map(|key| usual(db, &key, document.id)).transpose()?.unwrap_or_default();
    for name in class.typed_coding() {
        let Some(field) = record.fields.get_mut(name).filter(|field| !is_chosen(field)) else { continue };
        let former = document.record.fields.get(name).filter(|former| !is_chosen(former));
        let mut value = usual.get(name).filter(|_| !class.switched_off.contains(name));
        let former = former.and_then(|former| former.value.as_deref());
        if value != former && (document.status == Status::Approved || !db.deliveries_held_by(document.id)?.is_empty()) {
            value = former;
        }
        *field = match value {
            Some(value) => {
                Field { reason: REASON.into(), ..Field::certain(Some(value.into()), Origin::Computed, None) }
            }
            None if field.value.is_some() => Field::default(),
            None => continue,
        };
    }
    Ok(())
}

/// Makes what a document teaches of its vendor's coding follow its values and its decision.
pub(in crate::workspace) fn learn(db: &Db, document: &Document, class: &Class) -> Result<()> {
    let Document { id, status, record, work, .. } = document;
    let teaches = |field: &&Field| {
        *status != Status::Rejected
            && (is_chosen(field) || field.value.is_some() && work.verdict() == Some(Verdict::Approved))
    };
    let is_approved = *status == Status::Approved || work.changed_since_approval().is_some();
    let coded = |name: &str| {
        let value = record.fields.get(name).filter(teaches)?.text();
        Some(Coded { field: name.to_owned(), vendor_key: vendor_key(record, class)?, value, is_approved })
    };
    replace(db, *id, &class.typed_coding().filter_map(coded).collect::<Vec<_>>())
}

/// The document was split, joined or removed.
pub(in crate::workspace) fn retired(db: &Db, id: DocumentId) -> Result<()> {
    replace(db, id, &[])
}

fn replace(db: &Db, id: DocumentId, new: &[Coded]) -> Result<()> {
    let old = db.codings_of(id)?;
    if old == new {
        return Ok(());
    }
    let keys: FxHashSet<_> = old.iter().chain(new).map(|coded| &coded.vendor_key).collect();
    let before: Vec<_> = keys.iter().map(|key| usual(db, key, NO_DOCUMENT)).collect::<Result<_>>()?;
    old.iter().filter(|coded| !new.contains(coded)).try_for_each(|coded| db.delete_coding(id, &coded.field))?;
    let event = db.history_head()?.0;
    new.iter().filter(|coded| !old.contains(coded)).try_for_each(|coded| db.put_coding(id, coded, event))?;
    for (key, before) in keys.into_iter().zip(before) {
        if usual(db, key, NO_DOCUMENT)? != before {
            db.set_coding_stale(key, true)?;
        }
    }
    Ok(())
}

/// The first format had no coding, but users had fields of these names. What they typed there becomes the usual coding.
pub(in crate::workspace) fn learn_from_earlier_fields(db: &Db) -> Result<()> {
    let classes = db.classes()?;
    // A damaged record must not lock the others away; `verify` names it.
    for document in db.coded_documents()?.into_iter().filter_map(|id| db.document(id).ok()) {
        let Some(class) = classes.iter().find(|class| class.name == document.record.class) else { continue };
        learn(db, &document, class)?;
        let event = db.history(document.id)?.last().map_or(0, |event| event.number);
        db.codings_of(document.id)?.iter().try_for_each(|coded| db.put_coding(document.id, coded, event))?;
    }
    // The open documents have their vendors' usual values already.
    db.stale_codings()?.iter().try_for_each(|key| db.set_coding_stale(key, false))
}

impl Workspace {
    /// Proposes each usual coding that changed on its vendor's open documents, and gives those that it changed.
    /// If they are more than `most`, it changes none and says how many wait.
    pub(in crate::workspace) fn propose_codings(
        &self,
        most: usize,
        cancel: &Cancel,
    ) -> Result<(Vec<DocumentId>, usize)> {
        let (stale, ids) = self.store.read(|db| {
            let with_usual = |key: String| Ok((key.clone(), usual(db, &key, NO_DOCUMENT)?));
            let stale: FxHashMap<_, _> = db.stale_codings()?.into_iter().map(with_usual).collect::<Result<_>>()?;
            let ids = if stale.is_empty() { Vec::new() } else { coded_otherwise(db, &stale)? };
            Ok((stale, ids))
        })?;
        if ids.len() > most {
            return Ok((Vec::new(), ids.len()));
        }
        let mut changed = Vec::new();
        for ids in ids.chunks(DOCUMENTS_AT_ONCE).take_while(|_| !cancel.is_cancelled()) {
            changed.append(&mut self.give_usual_coding(ids)?);
        }
        if !stale.is_empty() && !cancel.is_cancelled() {
            self.write(|db| {
                stale.iter().try_for_each(|(key, was)| db.set_coding_stale(key, usual(db, key, NO_DOCUMENT)? != *was))
            })?;
        }
        Ok((changed, 0))
    }

    /// Gives those of these documents that it changed.
    pub(in crate::workspace) fn give_usual_coding(&self, ids: &[DocumentId]) -> Result<Vec<DocumentId>> {
        self.with_books(None, |books| {
            let mut changed = Vec::new();
            for &id in ids {
                if let Some(now) = books.db.stored_if_current(id)?.filter(|it| it.document.status.is_open())
                    && books.repropose(&now, now.proposal.clone(), "the vendor's usual coding changed")?
                {
                    changed.push(id);
                }
            }
            Ok(changed)
        })
    }
}

/// The open documents of these vendors that are not delivered and do not have their usual coding.
fn coded_otherwise(db: &Db, usual: &FxHashMap<String, Coding>) -> Result<Vec<DocumentId>> {
    let (mut by_name, mut theirs) = (FxHashMap::<String, Option<&Coding>>::default(), Vec::new());
    db.scan(&Filter::default().narrowed_to(&[Status::NeedsReview, Status::Ready]), &[Sort::PARTY], |id, values| {
        let name = values[0].unwrap_or_default();
        let known = by_name.get(name).copied();
        let usual = known.unwrap_or_else(|| *by_name.entry(name.into()).or_insert(usual.get(&parse::name_key(name))));
        theirs.extend(usual.map(|usual| (id, usual)));
    })?;
    let mut ids = Vec::new();
    for (id, usual) in theirs {
        let differs =
            db.row(id)?.is_some_and(|row| Coding::NAMES.iter().any(|name| row.value(name) != usual.get(name)));
        ids.extend((differs && db.deliveries_held_by(id)?.is_empty()).then_some(id));
    }
    Ok(ids)
}
