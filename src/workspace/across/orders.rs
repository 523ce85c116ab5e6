//! Finds an invoice's order, and keeps count of what is billed on it.

use std::collections::hash_map::Entry;

use anyhow::{Result, ensure};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::checks::{self, ANY, recheck};
use crate::check::across::keys::{self, OrderKeys};
use crate::check::across::order::{self, Order, Tally};
use crate::model::review::{Action, Change};
use crate::model::{Class, DocumentId, Field, Finding, KeyFacts, Row};
use crate::store::Db;
use crate::workspace::Workspace;

const TOLERANCE: &str = "order_tolerance";
/// Bounds the memory of a long import.
pub(super) const MOST_ORDERS_KEPT: usize = 10_000;

/// By order number and order. They stay in memory, so that one more invoice does not add up all the others again.
#[derive(Default)]
struct Tallies(FxHashMap<String, FxHashMap<DocumentId, Tally>>);

impl Workspace {
    /// The percentage by which an invoice may exceed its purchase order.
    pub fn order_tolerance(&self) -> Result<Decimal> {
        self.store.read(tolerance)
    }

    /// Checks every invoice that has an order again.
    pub fn set_order_tolerance(&self, percent: Decimal) -> Result<()> {
        ensure!((Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&percent), "a tolerance is between 0 and 100 percent");
        self.write(|db| {
            let change = Change::new("@order_tolerance", Some(tolerance(db)?.to_string()), Some(percent.to_string()));
            db.add_event(None, Action::Configured, None, &[change])?;
            db.set_setting(TOLERANCE, &percent.to_string())?;
            db.memo::<Tallies>()?.0.clear();
            recheck(db, db.keyed_like(keys::ALL_BILLED)?.into_iter().collect())
        })
    }
}

fn tolerance(db: &Db) -> Result<Decimal> {
    Ok(db.setting::<String>(TOLERANCE)?.map_or(Ok(Decimal::TWO), |text| text.parse())?)
}

pub(super) fn findings(db: &Db, invoice: &KeyFacts) -> Result<Vec<Finding>> {
    let Some(keys) = keys::order(invoice).filter(|_| invoice.class == Class::INVOICE) else { return Ok(Vec::new()) };
    let Some(order) = order_for(db, invoice, &keys)? else { return Ok(Vec::new()) };
    let mut tallies = db.memo::<Tallies>()?;
    if tallies.0.len() > MOST_ORDERS_KEPT {
        tallies.0.clear();
    }
    let tally = match tallies.0.entry(keys.placed.clone()).or_default().entry(order.id) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(place) => place.insert(add_up(db, order, &keys)?),
    };
    Ok(order::check(invoice, &line_items(db, invoice.id)?, tally))
}

/// Counts a document as it is `now`, on the order that `version` of it names. Gives the invoices to check again.
pub(super) fn recount(db: &Db, version: &KeyFacts, now: Option<&KeyFacts>) -> Result<Vec<DocumentId>> {
    let Some(keys) = keys::order(version).filter(|_| version.class != Class::DELIVERY_NOTE) else {
        return Ok(Vec::new());
    };
    let mut tallies = db.memo::<Tallies>()?;
    if version.class == Class::PURCHASE_ORDER {
        tallies.0.remove(&keys.placed);
        return db.keyed(&keys.billed, ANY);
    }
    let Some(order) = order_for(db, version, &keys)? else { return Ok(Vec::new()) };
    let is_counted = |now: &&KeyFacts| {
        !now.rejected
            && now.class != Class::PURCHASE_ORDER
            && keys::order(now).is_some_and(|it| it.placed == keys.placed)
    };
    let (now, lines) = (now.filter(is_counted), line_items(db, version.id)?);
    let kept = tallies.0.entry(keys.placed.clone()).or_default();
    let now = now.map(|now| (now, lines.as_slice()));
    let mut concerned: Vec<_> = kept.values_mut().flat_map(|tally| tally.replace(version.id, now)).collect();
    // Without the count from before, nothing tells what has changed.
    if !kept.contains_key(&order.id) {
        concerned.extend(db.keyed(&keys.billed, ANY)?);
    }
    Ok(concerned)
}

/// The vendor's order with the document's order number, or else anyone's.
pub(super) fn order_for(db: &Db, document: &KeyFacts, keys: &OrderKeys) -> Result<Option<KeyFacts>> {
    let mut first = None;
    let own = db.first_keyed(&keys.placed, ANY, |placed| {
        first.get_or_insert_with(|| placed.clone());
        order::is_from_vendor(&placed, document).then_some(placed)
    })?;
    Ok(own.or(first))
}

fn add_up(db: &Db, order: KeyFacts, keys: &OrderKeys) -> Result<Tally> {
    let lines = line_items(db, order.id)?;
    let mut tally = Tally::new(Order::new(order, &lines, tolerance(db)?));
    for document in [db.all_keyed(&keys.credited)?, db.all_keyed(&keys.billed)?].concat() {
        tally.add(&document, &line_items(db, document.id)?);
    }
    Ok(tally)
}

/// A credit note that names its invoice but no order lowers what was billed on that invoice's order.
pub(super) fn order_of_invoice(db: &Db, credit_note: &KeyFacts, number: &str) -> Result<Option<String>> {
    let mut keys = keys::same_number(credit_note, Class::INVOICE, &Some(number.to_owned()));
    keys.find_map(|key| db.first_keyed(&key, ANY, |invoice| Some(invoice.po_number)).map(Option::flatten).transpose())
        .transpose()
}

/// An invoice has changed, so those that take their order from it follow, whichever came first.
pub(super) fn pass_on_order(db: &Db, invoice: &KeyFacts) -> Result<()> {
    for key in keys::naming(invoice, &invoice.number).filter(|_| invoice.class == Class::INVOICE) {
        for old in db.all_keyed(&key)?.into_iter().filter(|other| other.id != invoice.id) {
            let has_its_own = db.row(old.id)?.is_some_and(|row| row.value("po_number").is_some());
            let Some(named) = old.corrects.as_deref().filter(|_| !has_its_own) else { continue };
            let new = KeyFacts { po_number: order_of_invoice(db, &old, named)?, ..old.clone() };
            if new != old {
                checks::update(db, old.id, Some(old), Some(new))?;
            }
        }
    }
    Ok(())
}

pub(super) fn line_items(db: &Db, id: DocumentId) -> Result<Vec<Row>> {
    let cell = |(name, value): (String, String)| (name, Field { value: Some(value.into()), ..Field::default() });
    Ok(db.lines(id)?.into_iter().map(|cells| Row { id: 0, cells: cells.into_iter().map(cell).collect() }).collect())
}
