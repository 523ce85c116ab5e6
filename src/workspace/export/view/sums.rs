//! Exact sums that never mix currencies, and say what they lack.

use std::collections::BTreeMap;
use std::sync::Arc;

use rust_decimal::Decimal;

use super::Entry;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CurrencySums {
    pub by_currency: BTreeMap<Option<Arc<str>>, Decimal>,
    /// The rows that have no amount.
    pub missing: u64,
}

impl<'a> FromIterator<&'a Entry> for CurrencySums {
    fn from_iter<I: IntoIterator<Item = &'a Entry>>(entries: I) -> Self {
        let mut sums = Self::default();
        for entry in entries {
            match entry.amount {
                Some(amount) => {
                    let sum = sums.by_currency.entry(entry.currency.clone()).or_default();
                    *sum = sum.saturating_add(amount);
                }
                None => sums.missing += 1,
            }
        }
        sums
    }
}
