//! Accounts for the amounts between the items and the total that are no field: fees, deposits on packaging, advances
//! before tax. One counts only if the sums need it to the cent, and what bears no tax gets a row of the taxes.

use rust_decimal::Decimal;

use super::Grounds;
use super::stack::{self, Entry};
use crate::model::{Adjustment, Field, Finding, FindingCode, Origin, Record, Row, Sums, Table};
use crate::parse::Concept::*;
use crate::parse::{self, Cue, Span};

/// A smaller difference is rounding.
const SMALLEST_CHARGE: Decimal = Decimal::from_parts(10, 0, 0, false, 2);

/// A record's amounts with the signs of an invoice, on top of `base`.
fn sums(record: &Record, base: Decimal) -> Sums {
    let [discount, shipping, tax] =
        ["discount", "shipping", "tax"].map(|it| record.amount(it).unwrap_or_default().abs());
    let adjustments = record.adjustments.iter().map(|it| it.amount).collect();
    Sums { base: base.abs(), discount, shipping, tax, adjustments, ..Sums::default() }
}

pub fn read(stack: &[Entry], record: &mut Record) {
    let place = |name| stack.iter().rposition(|entry| entry.is_evidence_of(record, name));
    let (Some(total), Some(end)) = (record.amount("total").map(|total| total.abs()), place("total")) else { return };
    let lines = record.tables.get(Table::LINE_ITEMS).and_then(|table| table.sum("amount"));
    let subtotal = record.amount("subtotal").map(|it| it.abs()).zip(place("subtotal").filter(|&at| at < end));
    let tax = sums(record, total).tax;
    let is_reached =
        |record: &Record, base| sums(record, base).reach(total) || sums(record, base).reach_tax_included(total);
    if let Some((subtotal, at)) = subtotal.filter(|&(subtotal, _)| !is_reached(record, subtotal)) {
        close(&stack[at + 1..end], subtotal, total - tax, record);
    }
    let Some(lines) = lines.filter(|&lines| !is_reached(record, lines)) else { return };
    match subtotal {
        Some((subtotal, _)) if sums(record, lines).reach_tax_included(subtotal) => {}
        Some((subtotal, at)) => close(&stack[..at], lines, subtotal, record),
        None => close(&stack[..end], lines, total - tax, record),
    }
}

/// Adds those of the amounts `between` that lead from `base` to `sum`.
fn close(between: &[Entry], base: Decimal, sum: Decimal, record: &mut Record) {
    let is_credit = record.amount("total").is_some_and(|total| total.is_sign_negative());
    let prints_minus = is_credit && between.iter().all(|entry| entry.printed.amount.is_sign_negative());
    let is_taken = |entry: &Entry| {
        let cells = record.tables.values().flat_map(Table::cells).filter_map(|cell| cell.evidence.as_ref());
        ["discount", "shipping", "tax"].iter().any(|name| entry.is_evidence_of(record, name))
            || entry.is(&[Tax, TaxTotal]) && !entry.words.says(Cue::Advance)
            || cells.into_iter().any(|evidence| *evidence == entry.printed.evidence)
    };
    // An old balance in the total is paid twice, so it is worth a look.
    let is_a_sum =
        |entry: &Entry| entry.is(&[Total, Subtotal, TaxBase, TaxIncluded, AmountDue, PreviousBalance, CarriedForward]);
    let is_charge = |entry: &&Entry| {
        let is_deducted = entry.words.says(Cue::Advance) || entry.words.says(Cue::Deposit);
        entry.is_in_sums()
            && entry.amount != base.abs()
            && !is_taken(entry)
            && (is_deducted || !is_a_sum(entry) && !is_an_item(entry))
    };
    let mut charges: Vec<(&Entry, Decimal)> = Vec::new();
    for entry in between.iter().filter(is_charge) {
        let is_negative = entry.printed.amount.is_sign_negative() != prints_minus;
        let may_lower = entry.is(&[Discount, EarlyDiscount, Paid])
            || entry.words.says(Cue::Advance)
            || entry.words.says(Cue::Deposit);
        charges.extend((!is_negative).then_some((entry, entry.amount)));
        charges.extend((is_negative || may_lower).then_some((entry, -entry.amount)));
    }
    let Sums { discount, shipping, .. } = sums(record, base);
    let amounts: Vec<Decimal> = charges.iter().map(|it| it.1).collect();
    let gaps = [shipping - discount, shipping, -discount, Decimal::ZERO].map(|known| sum - base.abs() - known);
    for index in gaps.into_iter().find_map(|gap| stack::making_up(&amounts, gap)).unwrap_or_default() {
        let (entry, amount) = charges[index];
        if record.adjustments.iter().all(|known| known.amount != amount) {
            record.adjustments.push(Adjustment { label: entry.name().to_owned(), amount });
        }
    }
}

/// A row that the table finder lost has a quantity and a price, and must stay a finding.
fn is_an_item(entry: &Entry) -> bool {
    let spans = parse::spans(&entry.words.text, &entry.words.folded);
    let numbers: Vec<_> = spans.iter().filter_map(Span::number).collect();
    numbers.len() > 1 && numbers.iter().all(|number| !number.percent)
}

/// Gives the taxes a row at 0% for what the page adds to the total without tax.
pub fn add_untaxed_row(record: &mut Record) {
    let Some(total) = record.fields.get("total").filter(|it| it.origin != Origin::Embedded && !it.needs_review) else {
        return;
    };
    let rows = record.rows(Table::TAXES);
    let Some(rest) = total.amount().zip(taxed(record)).and_then(|(total, taxed)| total.checked_sub(taxed)) else {
        return;
    };
    let Sums { shipping, tax, adjustments, .. } = sums(record, rest);
    let is_tax_free = rows.is_empty() && tax.is_zero() && record.value("tax_treatment").is_some();
    let charges: Vec<Decimal> = adjustments.into_iter().chain([shipping]).collect();
    let as_on_an_invoice = if total.amount().is_some_and(|it| it.is_sign_negative()) { -rest } else { rest };
    let is_charged = !rows.is_empty() && stack::making_up(&charges, as_on_an_invoice).is_some();
    if rest.abs() < SMALLEST_CHARGE || !is_tax_free && !is_charged {
        return;
    }
    let cell = |value: Decimal| Field {
        origin: Origin::Computed,
        ..Grounds::Proven.field(value, total.evidence.clone(), "The part of the total that bears no tax")
    };
    let cells = [("rate", Decimal::ZERO), ("base", rest), ("amount", Decimal::new(0, rest.scale()))];
    let id = rows.iter().map(|row| row.id).max().unwrap_or_default() + 1;
    let row = Row { id, cells: cells.into_iter().map(|(name, value)| (name.to_owned(), cell(value))).collect() };
    record.table_mut(Table::TAXES).rows.push(row);
}

/// A charge that the total needs, and that no field, line or row of the taxes holds.
pub fn unplaced(record: &Record) -> Option<Finding> {
    let total = record.fields.get("total").filter(|total| total.origin != Origin::Embedded)?.amount()?.abs();
    let is_in_taxes = taxed(record).is_some_and(|taxed| (taxed.abs() - total).abs() < Decimal::ONE);
    let lines = record.tables.get(Table::LINE_ITEMS).and_then(|table| table.sum("amount"));
    let mut sums = sums(record, lines.or(record.amount("subtotal"))?);
    let charges = std::mem::take(&mut sums.adjustments);
    let gap = total - sums.plain_total();
    // Less than one unit is the rounding of a cash sum.
    if is_in_taxes || sums.reach(total) || sums.reach_tax_included(total) || gap.abs() < Decimal::ONE {
        return None;
    }
    let parts = stack::making_up(&charges, gap)?;
    let known = parts.iter().filter_map(|&part| record.adjustments.get(part));
    let names: Vec<String> = known.map(|it| format!("{} {}", it.label, it.amount).trim().to_owned()).collect();
    let message = format!("The total includes what is in no field, line or tax row: {}", names.join(", "));
    Some(Finding::new(FindingCode::UnplacedAmount, &["total"], message))
}

/// What the rows of the taxes come to, with their bases.
fn taxed(record: &Record) -> Option<Decimal> {
    let gross = |row: &Row| row.amount("base")?.checked_add(row.amount("amount")?);
    record.rows(Table::TAXES).iter().try_fold(Decimal::ZERO, |sum, row| sum.checked_add(gross(row)?))
}
