//! Edits of the line items. The first one freezes the table, so that extraction no longer changes it.

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::editing::{Editor, confirmed, negated, refusal, typed};
use crate::model::review::{FrozenLines, Target};
use crate::model::{Class, Conventions, Evidence, Field, FieldKind, FieldSpec, LineItem, Origin, Place};
use crate::{extract, parse};

impl Editor<'_> {
    pub fn frozen_lines(&mut self) -> Result<&mut FrozenLines> {
        ensure!(!self.class.columns.is_empty(), "the class {} has no line items", self.class.name);
        let (lines, proposed) = (&mut self.stored.document.work.edits.lines, &self.stored.proposal.record);
        lines.take_if(|lines| !lines.fit(&self.class));
        Ok(lines.get_or_insert_with(|| FrozenLines {
            columns: proposed.columns.clone(),
            items: proposed.line_items.clone(),
            adjustments: proposed.line_adjustments.clone(),
            ..FrozenLines::default()
        }))
    }

    fn changed_lines(&mut self) -> Result<&mut FrozenLines> {
        let lines = self.frozen_lines()?;
        lines.changed = true;
        Ok(lines)
    }

    pub fn line(&mut self, row: usize) -> Result<&mut LineItem> {
        let items = &mut self.frozen_lines()?.items;
        let rows = items.len();
        items.get_mut(row).with_context(|| format!("there is no line {}; the document has {rows}", row + 1))
    }

    /// Never that of a proposed row, even a deleted one.
    fn unused_line_id(&self) -> u32 {
        let items = self.stored.proposal.record.line_items.iter().chain(&self.stored.document.record.line_items);
        items.map(|item| item.id).max().unwrap_or(0) + 1
    }

    pub fn add_line(&mut self, row: usize) -> Result<()> {
        let item = LineItem { id: self.unused_line_id(), ..LineItem::default() };
        let items = &mut self.changed_lines()?.items;
        items.insert(row.min(items.len()), item);
        Ok(())
    }

    pub fn take_line(&mut self, row: usize) -> Result<LineItem> {
        self.line(row)?;
        Ok(self.changed_lines()?.items.remove(row))
    }

    pub fn merge_line_up(&mut self, row: usize) -> Result<()> {
        ensure!(row > 0, "the first line has none above it");
        let (lower, columns) = (self.take_line(row)?, self.class.columns.clone());
        let upper = self.line(row - 1)?;
        for (name, cell) in lower.cells.into_iter().filter(|(_, cell)| cell.value.is_some()) {
            let above = upper.cells.entry(name.clone()).or_default();
            *above = merged(std::mem::take(above), cell, columns.iter().find(|spec| spec.name == name));
        }
        Ok(())
    }

    pub fn give_role(&mut self, column: usize, role: Option<&str>) -> Result<()> {
        if let Some(role) = role {
            self.spec(&Target::Cell { row: 0, column: role.to_owned() })?;
        }
        let lines = self.changed_lines()?;
        let former = lines.columns.get(column).context("the table has no such column")?.role.clone();
        lines.columns.iter_mut().filter(|other| other.role.as_deref() == role).for_each(|other| other.role = None);
        lines.columns[column].role = role.map(str::to_owned);

        let old: FxHashMap<_, _> = lines.items.drain(..).map(|item| (item.id, item)).collect();
        let items = &mut self.read_table()?.items;
        // What people settled in the other columns stays, as long as the rows are the same.
        for item in items.iter_mut() {
            let same_row = old.get(&item.id).filter(|old| is_level_with(old, item));
            let settled = same_row.into_iter().flat_map(|old| &old.cells).filter(|(name, cell)| {
                cell.is_settled() && Some(name.as_str()) != role && Some(*name) != former.as_ref()
            });
            item.cells.extend(settled.map(|(name, cell)| (name.clone(), cell.clone())).collect::<Vec<_>>());
        }
        Ok(())
    }

    pub fn take_table(&mut self, area: Place) -> Result<()> {
        *self.frozen_lines()? = FrozenLines { area: Some(area), changed: true, ..FrozenLines::default() };
        self.read_table().map(drop)
    }

    fn read_table(&mut self) -> Result<&mut FrozenLines> {
        let (pages, class, conventions) = (self.pages()?, self.class.clone(), self.stored.document.record.conventions);
        let lines = self.frozen_lines()?;
        (lines.columns, lines.items) = extract::line_items(&pages, &class, conventions, lines.area, &lines.columns);
        lines.adjustments.clear();
        ensure!(!lines.items.is_empty(), "no line items can be read that way");
        Ok(lines)
    }

    pub fn replace_lines(&mut self, rows: &[IndexMap<String, String>]) -> Result<()> {
        let mut items = Vec::new();
        for ((row, texts), id) in rows.iter().enumerate().zip(self.unused_line_id()..) {
            let mut cells = IndexMap::new();
            for (column, text) in texts {
                let target = Target::Cell { row, column: column.clone() };
                let spec = self.spec(&target)?;
                // Whole tables come from programs, whose `1.125` is a decimal.
                let with_point = Conventions { decimal_comma: Some(false), ..Conventions::default() };
                let value = if spec.kind.is_numeric() && text.parse::<Decimal>().is_ok() {
                    parse::typed(spec.kind, text, with_point).map_err(|refusal| refusal.0)
                } else {
                    typed(spec, text)
                };
                let value = value.map_err(|message| refusal(&target, message))?;
                cells.insert(column.clone(), Field::certain(value, Origin::Entered, None));
            }
            items.push(LineItem { id, cells });
        }
        if self.class.name == Class::CREDIT_NOTE {
            give_sign(&mut items, true);
        }
        let lines = self.changed_lines()?;
        (lines.items, lines.confirmed) = (items, true);
        lines.adjustments.clear();
        Ok(())
    }

    pub fn confirm_lines(&mut self) -> Result<()> {
        let lines = self.frozen_lines()?;
        lines.confirmed = true;
        for cell in lines.items.iter_mut().flat_map(|item| item.cells.values_mut()) {
            *cell = confirmed(std::mem::take(cell));
        }
        Ok(())
    }
}

/// Turns the signs of all amounts if their sum has the wrong one; a charge among credits keeps its contrast.
pub(super) fn give_sign(items: &mut [LineItem], negative: bool) {
    let sum = items.iter().filter_map(|item| item.amount("amount")).fold(Decimal::ZERO, Decimal::saturating_add);
    if !sum.is_zero() && sum.is_sign_negative() != negative {
        for cell in items.iter_mut().filter_map(|item| item.cells.get_mut("amount")) {
            cell.value = cell.value.as_deref().map(negated);
        }
    }
}

fn is_level_with(one: &LineItem, other: &LineItem) -> bool {
    let places = |item: &LineItem| -> Vec<Place> {
        item.cells.values().filter_map(|cell| Some(cell.evidence.as_ref()?.place)).collect()
    };
    let others = places(other);
    places(one)
        .iter()
        .any(|one| others.iter().any(|other| one.page == other.page && one.rect.overlap_y(other.rect) > 0.0))
}

/// Texts are joined and amounts added; of other values the upper one stays.
fn merged(upper: Field, lower: Field, spec: Option<&FieldSpec>) -> Field {
    let (Some(above), Some(below)) = (&upper.value, &lower.value) else { return lower };
    let value = match (spec, upper.amount().zip(lower.amount())) {
        (Some(spec), Some((above, below))) if spec.name == "amount" => above.saturating_add(below).to_string(),
        (Some(spec), _) if matches!(spec.kind, FieldKind::Text | FieldKind::Paragraph) && above != below => {
            format!("{above} {below}")
        }
        _ => return upper,
    };
    let evidence = upper.evidence.zip(lower.evidence).filter(|(above, below)| above.place.page == below.place.page);
    let evidence = evidence.map(|(above, below)| Evidence {
        text: format!("{} {}", above.text, below.text),
        place: Place { page: above.place.page, rect: above.place.rect.union(below.place.rect) },
    });
    Field::certain(Some(value), Origin::Entered, evidence)
}
