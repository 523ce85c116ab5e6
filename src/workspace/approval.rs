//! What outlasts an approval that is withdrawn: its values, and all that they taught, but for those that changed.

use anyhow::Result;

use crate::model::review::{Document, KeptApproval, Status, Verdict};
use crate::model::{Class, Field, Origin, Record, Role};
use crate::store::{Db, Stored};

/// Makes an approved document's values a person's own, so that extraction leaves them alone once it is open again.
/// Call it before anything that may withdraw the approval.
pub(super) fn keep_values(db: &Db, stored: &mut Stored) -> Result<()> {
    let Document { id, status, record, work, .. } = &mut stored.document;
    if *status != Status::Approved {
        return Ok(());
    }
    if work.verdict() == Some(Verdict::Approved) {
        let event = db.key_facts(*id)?.and_then(|key_facts| key_facts.approval());
        work.edits.approval = Some(KeptApproval { event, ..KeptApproval::default() });
    }
    let edits = &mut work.edits;
    edits.class = Some(record.class.clone());
    for (name, field) in record.fields.iter().filter(|(_, field)| !is_awaited(field) && !field.is_withheld()) {
        edits.fields.insert(name.clone(), accepted(field));
    }
    // An older version read some rows without showing them. Nobody has approved that there are none.
    let was_shown = |name: &str| !record.rows(name).is_empty() || stored.proposal.record.rows(name).is_empty();
    for (name, table) in record.tables.iter().filter(|(name, _)| was_shown(name)) {
        let frozen = edits.tables.entry(name.clone()).or_default();
        (frozen.table, frozen.confirmed) = (table.clone(), true);
        frozen
            .table
            .cells_where(|_| true, |cell| !is_awaited(cell) && !cell.is_settled())
            .for_each(|cell| *cell = accepted(cell));
    }
    Ok(())
}

/// A language model has yet to write it.
fn is_awaited(field: &Field) -> bool {
    field.origin == Origin::Generated && field.value.is_none()
}

fn accepted(field: &Field) -> Field {
    if field.is_settled() { field.clone() } else { super::review::confirmed(field.clone()) }
}

/// Notes the values in which a document whose approval was withdrawn now differs from `before`.
pub(super) fn note_changes(before: &Record, after: &mut Document) {
    let Document { record, work, .. } = after;
    let is_approved = work.verdict() == Some(Verdict::Approved);
    let Some(kept) = work.edits.approval.as_mut().filter(|_| !is_approved) else { return };
    let fields = record.fields.keys().filter(|name| before.value(name) != record.value(name));
    let class = (before.class != record.class).then_some(KeptApproval::CLASS);
    let roles = |record: &Record, table: &str| -> Vec<_> {
        record.printed_columns(table).iter().map(|column| column.role.clone()).collect()
    };
    let tables = record.tables.keys().filter(|name| roles(before, name) != roles(record, name));
    kept.changed.extend(fields.chain(tables).map(String::as_str).chain(class).map(str::to_owned));
}

/// Whether a person has looked at this account and approved it for this vendor.
pub(super) fn covers_account(document: &Document, class: &Class) -> bool {
    let vendor = [Role::Issuer, Role::IssuerTaxId].into_iter().filter_map(|role| class.field_for(role));
    let mut names = vendor.map(|spec| spec.name.as_str()).chain([KeptApproval::CLASS, "iban", "bank_account"]);
    document.work.changed_since_approval().is_some_and(|changed| !names.any(|name| changed.contains(name)))
}
