//! What is passed on without tax: a court's fee, a stamp duty, a deposit on crates. It is billed by this document, and
//! so a part of its total wherever it is printed, as an old balance is not.

use rust_decimal::Decimal;

use super::Grounds;
use super::stack::{self, Entry};
use crate::model::{Adjustment, Alternative, Field, Origin, Record, Table};
use crate::parse::Concept::*;
use crate::parse::Cue;

pub fn is_outlay(entry: &Entry) -> bool {
    entry.words.says(Cue::Outlay) && entry.is_in_sums()
}

fn is_deduction(entry: &Entry) -> bool {
    let cues = [Cue::Withholding, Cue::Retention, Cue::Advance, Cue::Deposit];
    !is_outlay(entry) && (entry.is(&[Paid]) || cues.into_iter().any(|cue| entry.words.says(cue)))
}

pub fn read(stack: &[Entry], record: &mut Record) {
    take_out_of_tax(stack, record);
    add_to_total(stack, record);
}

/// A label such as "not subject to VAT" can get an outlay summed with the taxes.
fn take_out_of_tax(stack: &[Entry], record: &mut Record) {
    let outlays: Decimal = stack.iter().filter(|entry| is_outlay(entry)).map(|entry| entry.amount).sum();
    let Some(by_rate) = record.tables.get(Table::TAXES).and_then(|table| table.sum("amount")) else { return };
    let evidence = record.rows(Table::TAXES).first().and_then(|row| row.cells.get("amount")?.evidence.clone());
    let Some(tax) = record.fields.get_mut("tax").filter(|tax| tax.origin == Origin::Computed) else { return };
    if !outlays.is_zero() && tax.amount().map(|tax| tax.abs()) == by_rate.abs().checked_add(outlays) {
        *tax = Field { origin: Origin::Computed, ..Grounds::Proven.field(by_rate, evidence, "The taxes by rate") };
    }
}

fn add_to_total(stack: &[Entry], record: &mut Record) {
    let Some(old) = record.fields.get("total").filter(|total| total.origin == Origin::Extracted).cloned() else {
        return;
    };
    let Some(total) = old.amount().filter(Decimal::is_sign_positive) else { return };
    let Some(at) = stack.iter().position(|entry| entry.is_evidence_of(record, "total")) else { return };
    let after = &stack[at + 1..];
    let Some(added) = (0..after.len().min(stack::MOST_COMBINED)).find_map(|end| added_before(after, end, total)) else {
        return;
    };
    let gross = total + added.iter().map(|entry| entry.printed.amount).sum::<Decimal>();
    let printed = after.iter().find(|entry| entry.amount == gross).map(|entry| entry.printed.evidence.clone());
    let confidence = Grounds::Doubted.confidence();
    if let Some(unknown) = added.iter().find(|entry| !is_outlay(entry)) {
        let field = &mut record.fields["total"];
        field.runners_up.insert(0, Alternative { value: gross.into(), confidence, evidence: printed });
        (field.confidence, field.needs_review) = (confidence, true);
        field.reason = format!("“{}” is added after it. Is that billed here, or an old debt?", unknown.name());
        return;
    }
    let origin = if printed.is_some() { Origin::Extracted } else { Origin::Computed };
    let reason = "With what is passed on without tax; the amounts add up";
    record.fields["total"] = Field { origin, ..Grounds::Proven.field(gross, printed.or(old.evidence), reason) };
    for entry in added {
        let amount = entry.printed.amount;
        if record.adjustments.iter().all(|known| known.amount != amount) {
            record.adjustments.push(Adjustment { label: entry.name().to_owned(), amount });
        }
    }
}

/// The charges that, with any deductions, lead from `total` to the sum at `end` of the amounts after it.
fn added_before<'a>(after: &'a [Entry], end: usize, total: Decimal) -> Option<Vec<&'a Entry<'a>>> {
    let rest = Some(&after[end]).filter(|rest| rest.is(&[AmountDue, Total]) && rest.amount != total)?;
    let is_charge = |entry: &Entry| {
        let is_known = !entry.label.is_empty() && !entry.is(&[OtherCharge]) || entry.words.says(Cue::OldDebt);
        is_outlay(entry) || entry.is_in_sums() && !is_known && entry.printed.amount.is_sign_positive()
    };
    let between: Vec<&Entry> = after[..end].iter().filter(|entry| is_deduction(entry) || is_charge(entry)).collect();
    let signed = |entry: &&Entry| if is_deduction(entry) { -entry.amount } else { entry.printed.amount };
    let parts = stack::making_up(&between.iter().map(signed).collect::<Vec<_>>(), rest.printed.amount - total)?;
    let added: Vec<&Entry> = parts.into_iter().map(|at| between[at]).filter(|entry| !is_deduction(entry)).collect();
    (!added.is_empty()).then_some(added)
}
