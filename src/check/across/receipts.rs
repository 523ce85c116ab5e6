//! Which receipt is an invoice's own, so that the two are counted once.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{day, number_of};
use super::{amount, both_differ, both_equal, same_vendor};
use crate::model::DocumentId;
use crate::model::audit::Particulars;

/// How many days after an invoice its receipt may be dated, if it names the invoice.
pub const DAYS_IF_NAMED: RangeInclusive<i64> = -31..=183;
/// If it does not: less than a month, so that next month's receipt is not taken for this month's.
const DAYS_OTHERWISE: RangeInclusive<i64> = -3..=27;

/// A receipt that may be an invoice's own. Likelier pairs sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    unnamed: bool,
    days_apart: i64,
    invoice: DocumentId,
    receipt: DocumentId,
}

/// `prints` tells whether some text stands on the receipt.
pub fn pair<E>(
    receipt: &Particulars,
    invoice: &Particulars,
    prints: impl FnOnce(&str) -> Result<bool, E>,
) -> Result<Option<Pair>, E> {
    let alike = both_equal(amount(&receipt.total), amount(&invoice.total))
        && !both_differ(receipt.currency.as_ref(), invoice.currency.as_ref())
        && same_vendor(receipt, invoice);
    let Some((paid, billed)) = day(&receipt.date).zip(day(&invoice.date)).filter(|_| alike) else { return Ok(None) };
    // A short number stands on any receipt by chance.
    let distinctive = invoice.number.as_deref().filter(|number| number.len() >= 4);
    let named =
        both_equal(number_of(&receipt.number), number_of(&invoice.number)) || distinctive.map_or(Ok(false), prints)?;
    let days = if named { DAYS_IF_NAMED } else { DAYS_OTHERWISE };
    let pair = Pair { unnamed: !named, days_apart: (paid - billed).abs(), invoice: invoice.id, receipt: receipt.id };
    Ok(days.contains(&(paid - billed)).then_some(pair))
}

/// Each invoice's own receipt. No receipt serves two invoices.
pub fn by_invoice(mut pairs: Vec<Pair>) -> FxHashMap<DocumentId, DocumentId> {
    pairs.sort_unstable();
    let (mut receipts, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for pair in pairs {
        if !receipts.contains_key(&pair.invoice) && taken.insert(pair.receipt) {
            receipts.insert(pair.invoice, pair.receipt);
        }
    }
    receipts
}
