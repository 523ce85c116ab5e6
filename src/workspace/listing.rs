//! Batches, lists, sums and overviews.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use rust_decimal::Decimal;

use super::Workspace;
use crate::model::review::{
    Action, Batch, BatchId, Cells, Change, Filter, Group, Overview, Row, Sort, Spend, Status, StatusCounts, Sum,
};
use crate::model::{Class, DocumentId};
use crate::store::Db;

impl Workspace {
    /// Newest first.
    pub fn batches(&self) -> Result<Vec<Batch>> {
        self.store.read(Db::batches)
    }

    /// The batch of this name, made if there is none.
    pub fn create_batch(&self, name: &str) -> Result<BatchId> {
        self.write(|db| db.ensure_batch(batch_name(name)?))
    }

    pub fn batch_named(&self, name: &str) -> Result<BatchId> {
        self.store.read(|db| db.batch_named(name.trim()))?.with_context(|| format!("there is no batch “{name}”"))
    }

    pub fn rename_batch(&self, id: BatchId, name: &str) -> Result<()> {
        let name = batch_name(name)?;
        self.write(|db| {
            ensure!(db.batch_named(name)?.is_none_or(|other| other == id), "there is a batch “{name}” already");
            let change = Change::new("@batch", Some(db.rename_batch(id, name)?), Some(name.to_owned()));
            db.add_event(None, Action::Configured, None, &[change])
        })
    }

    /// All matching documents in order. Keep the ids and ask `rows` for those in view.
    pub fn list(&self, filter: &Filter, sort: &Sort) -> Result<Vec<DocumentId>> {
        self.store.read(|db| sorted(db, filter, sort))
    }

    /// In the order given; documents that are gone are left out.
    pub fn rows(&self, ids: &[DocumentId]) -> Result<Vec<Row>> {
        self.store.read(|db| rows(db, ids))
    }

    /// The documents of the same file, in page order.
    pub fn siblings(&self, id: DocumentId) -> Result<Vec<Row>> {
        self.store.read(|db| rows(db, &db.documents_of(db.place_of(id)?.0)?))
    }

    /// The line items of a document as bare values.
    pub fn lines(&self, id: DocumentId) -> Result<Vec<Cells>> {
        self.store.read(|db| db.lines(id))
    }

    pub fn counts(&self, filter: &Filter) -> Result<StatusCounts> {
        let mut counts = StatusCounts::default();
        self.store.read(|db| db.scan(filter, &[Sort::STATUS], |_, values| counts.add(status(values[0]), 1)))?;
        Ok(counts)
    }

    /// The classes that have matching documents, with how many.
    pub fn class_counts(&self, filter: &Filter) -> Result<Vec<(String, u64)>> {
        self.store.read(|db| {
            let mut counts: IndexMap<String, u64> = db.classes()?.into_iter().map(|class| (class.name, 0)).collect();
            db.scan(filter, &[Sort::CLASS], |_, values| *entry(&mut counts, values[0]) += 1)?;
            Ok(counts.into_iter().filter(|(_, documents)| *documents > 0).collect())
        })
    }

    /// The sums of the given amount fields for each currency.
    pub fn sums(&self, filter: &Filter, amounts: &[String]) -> Result<Vec<Sum>> {
        let columns: Vec<_> = ["currency"].into_iter().chain(amounts.iter().map(String::as_str)).collect();
        let mut sums = Vec::new();
        self.store.read(|db| db.scan(filter, &columns, |_, values| add(&mut sums, amounts, values)))?;
        Ok(sums)
    }

    /// The matching documents grouped and ordered by `by.column`, with the sums of each group.
    pub fn groups(&self, filter: &Filter, by: &Sort, amounts: &[String]) -> Result<Vec<Group>> {
        self.store.read(|db| {
            let (column, order) = column_order(db, filter, by)?;
            let columns: Vec<_> = [column, "currency"].into_iter().chain(amounts.iter().map(String::as_str)).collect();
            let mut groups = IndexMap::<String, Group>::new();
            db.scan(filter, &columns, |id, values| {
                let group = entry(&mut groups, values[0]);
                group.ids.push(id);
                add(&mut group.sums, amounts, &values[1..]);
            })?;
            let keyed = groups.into_iter().map(|(value, group)| {
                let value = Some(value).filter(|value| !value.is_empty());
                (value.as_deref().and_then(order), Group { value, ..group })
            });
            Ok(in_key_order(keyed.collect(), by.descending))
        })
    }

    /// The next document in that order that needs review, going round; skipped ones come last. Never `after` itself.
    pub fn next_to_review(
        &self,
        filter: &Filter,
        sort: &Sort,
        after: Option<DocumentId>,
    ) -> Result<Option<DocumentId>> {
        self.store.read(|db| {
            let mut skipped = rustc_hash::FxHashMap::default();
            db.scan(&filter.narrowed_to(&[Status::NeedsReview]), &[Db::SKIPPED], |id, values| {
                skipped.insert(id, values[0] == Some("1"));
            })?;
            // The document just decided may no longer match, but it still marks the place in the order.
            let candidates = skipped.keys().copied().chain(after).collect();
            let mut ids = sorted(db, &Filter { ids: Some(candidates), ..Filter::default() }, sort)?;
            let place = ids.iter().position(|&id| Some(id) == after).unwrap_or(0);
            ids.rotate_left(place);
            Ok(ids.into_iter().filter(|&id| Some(id) != after).min_by_key(|id| skipped[id]))
        })
    }

    /// Of one batch or the whole store.
    pub fn overview(&self, batch: Option<BatchId>) -> Result<Overview> {
        self.store.read(|db| {
            let filter = Filter { batch, ..Filter::default() };
            let mut overview = Overview {
                files: db.file_counts(batch)?,
                failed: rows(db, &db.matching(&filter.narrowed_to(&[Status::Failed]))?)?,
                passed_over: db.passed_over(batch)?,
                scans_waiting: db.files_awaiting_ocr(batch)?.len() as u64,
                ..Overview::default()
            };
            overview.passed_over.iter().for_each(|entry| overview.files.add(entry.outcome, 1));

            let total = ["total".to_owned()];
            let mut sums = IndexMap::<String, BTreeMap<Status, Vec<Sum>>>::new();
            let mut spend = BTreeMap::<_, (Decimal, u64)>::new();
            db.scan(
                &filter,
                &[Sort::CLASS, Sort::STATUS, Sort::PARTY, Sort::MONTH, "currency", "total"],
                |_, values| {
                    let status = status(values[1]);
                    overview.counts.add(status, 1);
                    add(entry(&mut sums, values[0]).entry(status).or_default(), &total, &values[4..]);
                    let payable = matches!(values[0], Some(Class::INVOICE | Class::CREDIT_NOTE | Class::RECEIPT));
                    if let Some(amount) = values[5].and_then(number).filter(|_| payable && status != Status::Rejected) {
                        let (sum, documents) =
                            spend.entry([2, 3, 4].map(|at| values[at].map(str::to_owned))).or_default();
                        (*sum, *documents) = (sum.saturating_add(amount), *documents + 1);
                    }
                },
            )?;
            for (class, statuses) in sums {
                for (status, sums) in statuses {
                    overview.sums.extend(sums.into_iter().map(|sum| (class.clone(), status, sum)));
                }
            }
            let spend = spend.into_iter().map(|([party, month, currency], (total, documents))| Spend {
                party,
                month,
                currency,
                total,
                documents,
            });
            Ok(Overview { spend: spend.collect(), ..overview })
        })
    }
}

pub(super) fn batch_name(name: &str) -> Result<&str> {
    Some(name.trim()).filter(|name| !name.is_empty()).context("a batch needs a name")
}

fn rows(db: &Db, ids: &[DocumentId]) -> Result<Vec<Row>> {
    ids.iter().filter_map(|&id| db.row(id).transpose()).collect()
}

fn status(name: Option<&str>) -> Status {
    name.and_then(|name| name.parse().ok()).unwrap_or(Status::Failed)
}

fn number(text: &str) -> Option<Decimal> {
    text.parse().ok()
}

/// Makes a key only when it is new, since this runs for every document.
fn entry<'a, T: Default>(map: &'a mut IndexMap<String, T>, key: Option<&str>) -> &'a mut T {
    let key = key.unwrap_or_default();
    let index = map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.to_owned(), T::default()).0);
    &mut map[index]
}

/// `values` are a document's currency and then its amounts.
fn add(sums: &mut Vec<Sum>, amounts: &[String], values: &[Option<&str>]) {
    let index = sums.binary_search_by(|sum| sum.currency.as_deref().cmp(&values[0])).unwrap_or_else(|index| {
        let amounts = amounts.iter().map(|name| (name.clone(), Decimal::ZERO)).collect();
        sums.insert(index, Sum { currency: values[0].map(str::to_owned), documents: 0, amounts });
        index
    });
    sums[index].documents += 1;
    for (sum, value) in sums[index].amounts.values_mut().zip(&values[1..]) {
        *sum = sum.saturating_add(value.and_then(number).unwrap_or_default());
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(Decimal),
    Text(String),
}

type Order = fn(&str) -> Option<Key>;

/// The quickest column that holds the values to sort by, and how they compare.
fn column_order<'a>(db: &Db, filter: &Filter, sort: &'a Sort) -> Result<(&'a str, Order)> {
    let mut classes = db.classes()?;
    classes.retain(|class| filter.class.as_ref().is_none_or(|name| *name == class.name));
    let column = if sort.column.is_empty() { Sort::ID } else { &sort.column };
    let copy = match &classes[..] {
        [class] => {
            [(class.party_field(), Sort::PARTY), (class.number_field(), Sort::NUMBER), (class.date_field(), Sort::DATE)]
                .into_iter()
                .find_map(|(spec, copy)| (spec?.name == column).then_some(copy))
        }
        _ => None,
    };
    let numeric = classes.iter().filter_map(|class| class.field(column)).any(|spec| spec.kind.is_numeric());
    let order: Order = match column {
        Sort::STATUS => |name| Some(Key::Number((status(Some(name)) as u8).into())),
        _ if numeric || column == Sort::ID => |text| number(text).map(Key::Number),
        _ => |text| Some(Key::Text(text.to_lowercase())),
    };
    Ok((copy.unwrap_or(column), order))
}

fn sorted(db: &Db, filter: &Filter, sort: &Sort) -> Result<Vec<DocumentId>> {
    if sort.column.is_empty() || sort.column == Sort::ID {
        let ids = db.matching(filter)?.into_iter();
        return Ok(if sort.descending { ids.rev().collect() } else { ids.collect() });
    }
    let (column, order) = column_order(db, filter, sort)?;
    let mut keyed = Vec::new();
    db.scan(filter, &[column], |id, values| keyed.push((values[0].and_then(order), id)))?;
    Ok(in_key_order(keyed, sort.descending))
}

/// Those without a key come last either way.
fn in_key_order<T>(mut keyed: Vec<(Option<Key>, T)>, descending: bool) -> Vec<T> {
    keyed.sort_by(|(left, _), (right, _)| -> Ordering {
        match (left, right) {
            (Some(left), Some(right)) if !descending => left.cmp(right),
            _ => right.cmp(left),
        }
    });
    keyed.into_iter().map(|(_, item)| item).collect()
}
