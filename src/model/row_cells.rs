//! A row's cells, which its copies share until one of them is changed. So a long table is cheap to copy, compare
//! and check again.

use std::hash::BuildHasher;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rust_decimal::Decimal;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{Field, Sums};

type ByColumn = IndexMap<String, Field>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RowCells(Arc<Shared>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Shared {
    #[serde(skip)]
    digest: OnceLock<RowDigest>,
    cells: ByColumn,
}

/// What every check of a table asks of each row. It is worked out once, until a cell changes.
#[derive(Clone, Copy, Debug)]
pub struct RowDigest {
    pub is_marked: bool,
    /// The same for rows with the same columns in the same order.
    pub columns: u64,
    /// Of a line item. `product` is quantity times price.
    pub amount: Option<Decimal>,
    pub product: Option<Decimal>,
    /// It has all three, and they disagree.
    pub is_off: bool,
}

impl RowDigest {
    fn of(cells: &ByColumn) -> Self {
        let figure = |column: &str| cells.iter().find(|(name, _)| *name == column)?.1.amount();
        let (factors, amount) = (figure("quantity").zip(figure("unit_price")), figure("amount"));
        Self {
            is_marked: cells.values().any(|cell| cell.needs_review),
            columns: cells.keys().fold(0, |before, name| FxBuildHasher.hash_one((before, name))),
            amount,
            product: factors.and_then(|(quantity, price)| quantity.checked_mul(price)),
            is_off: factors.zip(amount).is_some_and(|((quantity, price), it)| !Sums::is_product(quantity, price, it)),
        }
    }
}

impl RowCells {
    pub fn digest(&self) -> &RowDigest {
        self.0.digest.get_or_init(|| RowDigest::of(self))
    }

    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The same for all that share their cells, for as long as one of them lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl PartialEq for RowCells {
    fn eq(&self, other: &Self) -> bool {
        self.is_shared_with(other) || self.0.cells == other.0.cells
    }
}

impl Deref for RowCells {
    type Target = ByColumn;

    fn deref(&self) -> &ByColumn {
        &self.0.cells
    }
}

impl DerefMut for RowCells {
    fn deref_mut(&mut self) -> &mut ByColumn {
        let shared = Arc::make_mut(&mut self.0);
        shared.digest.take();
        &mut shared.cells
    }
}

impl<T: Into<ByColumn>> From<T> for RowCells {
    fn from(cells: T) -> Self {
        Self(Arc::new(Shared { digest: OnceLock::new(), cells: cells.into() }))
    }
}

impl FromIterator<(String, Field)> for RowCells {
    fn from_iter<I: IntoIterator<Item = (String, Field)>>(cells: I) -> Self {
        ByColumn::from_iter(cells).into()
    }
}

impl IntoIterator for RowCells {
    type Item = (String, Field);
    type IntoIter = indexmap::map::IntoIter<String, Field>;

    fn into_iter(self) -> Self::IntoIter {
        Arc::unwrap_or_clone(self.0).cells.into_iter()
    }
}

impl<'a> IntoIterator for &'a RowCells {
    type Item = (&'a String, &'a Field);
    type IntoIter = indexmap::map::Iter<'a, String, Field>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.cells.iter()
    }
}
