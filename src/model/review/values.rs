//! A record's bare values, and the changes that lead from one set of them to the next.

use indexmap::IndexMap;

use super::{Change, RowName, Target};
use crate::model::{Field, Record, Row};

/// Values by field or column name; empty ones are absent.
pub type Cells = IndexMap<String, String>;

/// Rows by table name; a table without rows is absent.
pub type TableCells = IndexMap<String, Vec<Cells>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    /// The fields, `class`, and facts about the document, whose names start with `@`.
    pub fields: Cells,
    pub tables: TableCells,
}

impl Values {
    pub fn of(record: &Record) -> Self {
        let filled = record.tables.iter().filter(|(_, table)| !table.rows.is_empty());
        let tables = filled.map(|(name, it)| (name.clone(), it.rows.iter().map(of_row).collect()));
        Self { fields: Self::of_fields(&record.fields), tables: tables.collect() }
    }

    pub fn of_fields(fields: &IndexMap<String, Field>) -> Cells {
        fields.iter().filter_map(|(name, field)| Some((name.clone(), field.text()?))).collect()
    }

    /// Whether two records have the same class and values.
    pub fn are_same(old: &Record, new: &Record) -> bool {
        let [old_fields, new_fields] = [old, new].map(|record| Self::of_fields(&record.fields));
        old.class == new.class && Self::changes_between((&old_fields, old), (&new_fields, new)).is_empty()
    }

    /// As `changes_to`, for some fields and the tables of a record. The rows that both share cost next to nothing.
    pub fn changes_between((old_fields, old): (&Cells, &Record), (new_fields, new): (&Cells, &Record)) -> Vec<Change> {
        let of_table =
            |table: &String| row_changes(table, (old.rows(table), new.rows(table)), Row::has_values_of, of_row);
        cell_changes(old_fields, new_fields).chain(names_in(&old.tables, &new.tables).flat_map(of_table)).collect()
    }

    pub fn rows(&self, table: &str) -> &[Cells] {
        self.tables.get(table).map_or(&[], Vec::as_slice)
    }

    /// What `apply` must be given to turn these values into `new`.
    pub fn changes_to(&self, new: &Self) -> Vec<Change> {
        let tables = names_in(&self.tables, &new.tables);
        let of_rows =
            tables.flat_map(|table| row_changes(table, (self.rows(table), new.rows(table)), Cells::eq, Cells::clone));
        cell_changes(&self.fields, &new.fields).chain(of_rows).collect()
    }

    /// A change that does not fit is passed over; comparing the outcome shows it.
    pub fn apply(&mut self, change: Change) {
        if let Some(RowName { table, row }) = RowName::read(&change.name) {
            let rows = self.tables.entry(table.to_owned()).or_default();
            match change.new {
                Some(cells) if row <= rows.len() => rows.insert(row, serde_json::from_str(&cells).unwrap_or_default()),
                None if row < rows.len() => drop(rows.remove(row)),
                _ => {}
            }
            return self.tables.retain(|_, rows| !rows.is_empty());
        }
        let (cells, name) = match Target::named(&change.name) {
            Target::Field(name) => (Some(&mut self.fields), name),
            Target::Cell { table, row, column } => (self.tables.get_mut(&table).and_then(|it| it.get_mut(row)), column),
        };
        match (cells, change.new) {
            (Some(cells), Some(value)) => drop(cells.insert(name, value)),
            (Some(cells), None) => drop(cells.shift_remove(&name)),
            (None, _) => {}
        }
    }
}

fn names_in<'a, T>(old: &'a IndexMap<String, T>, new: &'a IndexMap<String, T>) -> impl Iterator<Item = &'a String> {
    new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)))
}

fn of_row(row: &Row) -> Cells {
    Values::of_fields(&row.cells)
}

fn row_changes<R>(
    table: &str,
    (old, new): (&[R], &[R]),
    is_same: fn(&R, &R) -> bool,
    cells: fn(&R) -> Cells,
) -> Vec<Change> {
    let same = |(old, new): &(&R, &R)| is_same(old, new);
    let start = old.iter().zip(new).take_while(same).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    let mut changes = Vec::new();
    for (row, (old, new)) in (start..).zip(old.iter().zip(new)).filter(|(_, rows)| !same(rows)) {
        let of_cell = |change: Change| Change { name: Target::cell(table, row, &change.name).to_string(), ..change };
        changes.extend(cell_changes(&cells(old), &cells(new)).map(of_cell));
    }
    let name = |index: usize| RowName { table, row: start + index }.to_string();
    let text = |row: &R| serde_json::to_string(&cells(row)).ok();
    changes.extend((new.len()..old.len()).rev().map(|index| Change::new(name(index), text(&old[index]), None)));
    changes.extend((old.len()..new.len()).map(|index| Change::new(name(index), None, text(&new[index]))));
    changes
}

fn cell_changes<'a>(old: &'a Cells, new: &'a Cells) -> impl Iterator<Item = Change> + 'a {
    names_in(old, new)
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
            let sizes = [("line_items", random.usize(..5)), ("taxes", random.usize(..3))];
            let mut cells = || -> Cells {
                let values = [("a", random.u8(..3)), ("b", random.u8(..3))].into_iter().filter(|(_, value)| *value > 0);
                values.map(|(name, value)| (name.into(), value.to_string())).collect()
            };
            let fields = cells();
            let filled = sizes.into_iter().filter(|&(_, rows)| rows > 0);
            let tables = filled.map(|(name, rows)| (name.to_owned(), (0..rows).map(|_| cells()).collect()));
            Values { fields, tables: tables.collect() }
        };
        for _ in 0..2000 {
            let (mut old, new) = (values(), values());
            old.changes_to(&new).into_iter().for_each(|change| old.apply(change));
            assert_eq!(old, new);
        }
    }
}
