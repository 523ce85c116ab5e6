//! The sums of a known issuer, which may hold a charge under a label of its own, such as a levy or a deposit.
//!
//! An approval over a failed sum shows the label. The amount is read from each page, and the sum is still checked.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::extract::candidates::Candidate;
use crate::extract::text::Text;
use crate::extract::{spots, totals};
use crate::model::{Adjustment, FieldKind, FindingCode, Profile, Record, Sums, Table};
use crate::parse::Concept;

const MOST_TRIED: usize = 50;

/// What the lines lack to the subtotal, and that to the total, unless the record explains it.
fn gaps(record: &Record) -> Vec<Decimal> {
    let amount = |name| record.amount(name).unwrap_or_default();
    let lines = record.tables.get(Table::LINE_ITEMS).and_then(|table| table.sum("amount"));
    let (subtotal, total) = (record.amount("subtotal"), record.amount("total"));
    let of_lines = subtotal.zip(lines).and_then(|(subtotal, lines)| subtotal.checked_sub(lines));
    let of_total = total.zip(subtotal.or(lines)).and_then(|(total, base)| {
        [base, -amount("discount"), amount("shipping"), amount("tax")].into_iter().try_fold(total, Decimal::checked_sub)
    });
    let known: Decimal = record.adjustments.iter().map(|it| it.amount).sum();
    let is_open = |gap: &Decimal| !Sums::agree(*gap, Decimal::ZERO) && !Sums::agree(*gap, known);
    of_lines.into_iter().chain(of_total).filter(is_open).collect()
}

/// The labelled amounts that would close a gap, each with its label's key and whether it lowers the sum.
fn closing(text: &Text, record: &Record) -> Vec<(Candidate, String, bool)> {
    let gaps = gaps(record);
    let gap_of = |amount: Decimal| gaps.iter().find(|gap| Sums::agree(gap.abs(), amount.abs()));
    let is_a_value = |it: &Candidate| {
        let amounts = record.fields_and_cells().filter(|field| field.amount().is_some());
        let mut places = amounts.filter_map(|field| Some(field.evidence.as_ref()?.place));
        places.any(|place| place.page == it.evidence.place.page && place.rect.holds_centre_of(it.evidence.place.rect))
    };
    let closes = |it: Candidate| {
        let lowers = gap_of(it.amount)?.is_sign_negative();
        // An old balance in the total is paid twice, so it is worth a look every time.
        let label = it.left.as_ref().filter(|label| !label.remote && !label.concepts.has(Concept::PreviousBalance))?;
        let key = Some(label.key(text)).filter(|key| !key.is_empty() && !is_a_value(&it))?;
        Some((it, key, lowers))
    };
    let fitting = text.front_and_back().filter(|&at| text.numbers(at).any(|number| gap_of(number.value).is_some()));
    fitting
        .flat_map(|at| spots::values_in(text, &text.whole(at), FieldKind::Money))
        .take(MOST_TRIED)
        .filter_map(closes)
        .collect()
}

fn adds_up(record: &Record) -> bool {
    let amount = |name| record.amount(name).unwrap_or_default();
    let sums = |base| Sums {
        base,
        discount: amount("discount"),
        shipping: amount("shipping"),
        tax: amount("tax"),
        tip: amount("tip"),
        adjustments: record.adjustments.iter().map(|it| it.amount).collect(),
    };
    record.amount("subtotal").zip(record.amount("total")).is_some_and(|(base, total)| sums(base).reach(total))
}

/// A learned place may hold one rate's tax this time. Amounts that add up to the same total know better.
pub fn keep_those_that_add_up(unaided: &Record, taught: &mut Record) {
    let has_both = taught.value("subtotal").is_some() && taught.value("tax").is_some();
    let by_rate = unaided.tables.get(Table::TAXES).filter(|it| it.rows.iter().all(|row| row.amount("base").is_some()));
    let by_rate = by_rate.and_then(|table| table.sum("amount"));
    let misses_a_rate = by_rate.is_some() && by_rate == unaided.amount("tax") && by_rate != taught.amount("tax");
    let knows_better = has_both && adds_up(unaided) || misses_a_rate && taught.value("tax").is_some();
    if knows_better && unaided.value("total") == taught.value("total") && !adds_up(taught) {
        let amounts = unaided.fields.iter().filter(|(name, _)| totals::FIELDS.contains(&name.as_str()));
        for (name, field) in amounts {
            taught.fields.entry(name.clone()).and_modify(|known| known.clone_from(field));
        }
        taught.adjustments.clone_from(&unaided.adjustments);
        if let Some((taught, unaided)) = taught.tables.get_mut(Table::TAXES).zip(unaided.tables.get(Table::TAXES)) {
            taught.clone_from(unaided);
        }
    }
}

/// See `Profile::charges`.
pub fn charges(text: &Text, approved: &Record) -> BTreeMap<String, bool> {
    let has_failed = approved.findings.iter().any(|finding| finding.code == FindingCode::SumMismatch);
    let closing = if has_failed { closing(text, approved) } else { Vec::new() };
    closing.into_iter().map(|(_, label, lowers)| (label, lowers)).collect()
}

pub fn read_charge(text: &Text, profile: &Profile, record: &mut Record) {
    let mut closing = closing(text, record).into_iter();
    if let Some((charge, _, lowers)) = closing.find(|(_, label, lowers)| profile.charges.get(label) == Some(lowers)) {
        let label = charge.left.iter().map(|label| text.printed(&text.trimmed(label.mention.clone()))).collect();
        let amount = if lowers { -charge.amount.abs() } else { charge.amount.abs() };
        record.adjustments.push(Adjustment { label, amount });
    }
}
