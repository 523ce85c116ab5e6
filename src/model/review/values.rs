//! A record's bare values, and the changes that lead from one set of them to the next.

use indexmap::IndexMap;

use super::{Change, Target};
use crate::model::{Field, Record};

/// Values by field or column name; empty ones are absent.
pub type Cells = IndexMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    /// The fields, `class`, and facts about the document, whose names start with `@`.
    pub fields: Cells,
    pub lines: Vec<Cells>,
}

impl Values {
    pub fn of(record: &Record) -> Self {
        let cells = |fields: &IndexMap<String, Field>| -> Cells {
            fields.iter().filter_map(|(name, field)| Some((name.clone(), field.value.clone()?))).collect()
        };
        Self { fields: cells(&record.fields), lines: record.line_items.iter().map(|item| cells(&item.cells)).collect() }
    }

    /// What `apply` must be given to turn these values into `new`.
    pub fn changes_to(&self, new: &Self) -> Vec<Change> {
        let mut changes: Vec<_> = cell_changes(&self.fields, &new.fields).collect();
        let same = |(old, new): &(&Cells, &Cells)| old == new;
        let start = self.lines.iter().zip(&new.lines).take_while(same).count();
        let (old, new) = (&self.lines[start..], &new.lines[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            changes.extend(cell_changes(old, new).map(|change| Change {
                name: Target::Cell { row: start + index, column: change.name }.to_string(),
                ..change
            }));
        }
        let name = |index: usize| format!("line_items.{}", start + index + 1);
        let text = |cells: &Cells| serde_json::to_string(cells).ok();
        changes.extend((new.len()..old.len()).rev().map(|index| Change::new(name(index), text(&old[index]), None)));
        changes.extend((old.len()..new.len()).map(|index| Change::new(name(index), None, text(&new[index]))));
        changes
    }

    /// A change that does not fit is passed over; comparing the outcome shows it.
    pub fn apply(&mut self, change: Change) {
        let whole_row =
            change.name.strip_prefix("line_items.").and_then(|row| row.parse::<usize>().ok()?.checked_sub(1));
        match (whole_row, change.new) {
            (Some(row), Some(cells)) if row <= self.lines.len() => {
                self.lines.insert(row, serde_json::from_str(&cells).unwrap_or_default());
            }
            (Some(row), None) if row < self.lines.len() => drop(self.lines.remove(row)),
            (Some(_), _) => {}
            (None, new) => {
                let (cells, name) = match Target::named(&change.name) {
                    Target::Field(name) => (Some(&mut self.fields), name),
                    Target::Cell { row, column } => (self.lines.get_mut(row), column),
                };
                match (cells, new) {
                    (Some(cells), Some(value)) => drop(cells.insert(name, value)),
                    (Some(cells), None) => drop(cells.shift_remove(&name)),
                    (None, _) => {}
                }
            }
        }
    }
}

fn cell_changes<'a>(old: &'a Cells, new: &'a Cells) -> impl Iterator<Item = Change> + 'a {
    let names = new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)));
    names
        .filter(|name| old.get(*name) != new.get(*name))
        .map(|name| Change::new(name, old.get(name).cloned(), new.get(name).cloned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_lead_from_any_values_to_any_other() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut values = || {
            let rows = random.usize(1..6);
            let mut cells = || -> Cells {
                let values = [("a", random.u8(..3)), ("b", random.u8(..3))].into_iter().filter(|(_, value)| *value > 0);
                values.map(|(name, value)| (name.into(), value.to_string())).collect()
            };
            Values { fields: cells(), lines: (1..rows).map(|_| cells()).collect() }
        };
        for _ in 0..2000 {
            let (mut old, new) = (values(), values());
            old.changes_to(&new).into_iter().for_each(|change| old.apply(change));
            assert_eq!(old, new);
        }
    }
}
