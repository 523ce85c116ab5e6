//! The grid under the page, which shows one of the document's tables. Only the rows in view are drawn.

use egui::{Align, Frame, Margin, Panel, Rect, StrokeKind, Ui, UiBuilder, Vec2, pos2, vec2};
use lucide_icons::Icon;
use rust_decimal::Decimal;

use super::action::{Action, Actions};
use super::opened::{Stop, TableSummary};
use super::review::Review;
use super::{draft, fields};
use crate::gui::commands::Command;
use crate::gui::shell::Shell;
use crate::gui::theme::{self, BODY, CONTROL_HEIGHT, SMALL};
use crate::gui::widgets::{self, Button, Scroll, SheetLayout};
use crate::gui::wording;
use crate::model::bookkeeping::Coding;
use crate::model::review::{TableEdit, Target};
use crate::model::{Class, FieldKind, FieldSpec, TableSpec};
use crate::workspace;

const BAR_HEIGHT: f32 = 40.0;
const HEAD_HEIGHT: f32 = 24.0;
const ROW_HEIGHT: f32 = CONTROL_HEIGHT;
const CELL_INSET: Vec2 = vec2(8.5, 0.0);

#[derive(Default)]
pub struct Grid {
    enlarged: bool,
    assigning_columns: bool,
    scroll: Scroll,
}

impl Grid {
    pub fn show(&mut self, ui: &mut Ui, review: &mut Review, shell: &Shell, actions: &mut Actions) {
        let Some(table) = &review.table().cloned() else { return };
        let rows = review.opened.record().rows(&table.name).len();
        let whole = BAR_HEIGHT + if rows == 0 { 2.0 } else { HEAD_HEIGHT + rows as f32 * ROW_HEIGHT + 10.0 };
        let usual = (ui.available_height() * 0.3).max(BAR_HEIGHT + HEAD_HEIGHT + 2.5 * ROW_HEIGHT);
        let height = whole.min(if self.enlarged { ui.available_height() * 0.7 } else { usual });
        let panel = Panel::bottom("tables").exact_size(height).frame(Frame::new().fill(theme::palette(ui).surface));
        panel.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            Frame::new().inner_margin(Margin { left: 14, right: 8, top: 5, bottom: 4 }).show(ui, |ui| {
                ui.horizontal(|ui| self.bar(ui, review, table, whole > usual, shell, actions));
            });
            if rows > 0 {
                self.table(ui, review, table, shell, actions);
            }
            if review.focus.is_table() {
                ui.painter().rect_stroke(ui.max_rect(), 2, (1.5, theme::palette(ui).accent.ink), StrokeKind::Inside);
            }
        });
        self.assigning_columns = self.assigning_columns && assign_columns(review, table, shell, actions);
    }

    fn bar(
        &mut self,
        ui: &mut Ui,
        review: &Review,
        table: &TableSpec,
        can_enlarge: bool,
        shell: &Shell,
        actions: &mut Actions,
    ) {
        let (palette, opened) = (theme::palette(ui), &review.opened);
        let summary = &opened.tables[&table.name];
        names(ui, review, table, actions);
        let (typed, has_amounts) =
            (typed_change(review, summary), summary.filled_columns.contains_key(&summary.summed));
        let sum = wording::amount(summary.sum.saturating_add(typed));
        match summary.difference.map(|difference| difference.saturating_add(typed)) {
            Some(difference) if difference.is_zero() && !has_amounts => {
                _ = widgets::badge(ui, palette.good, Icon::Check, "Add up")
            }
            Some(difference) if difference.is_zero() => {
                _ = widgets::badge(ui, palette.good, Icon::Check, &format!("Add up to {sum}"))
            }
            Some(difference) => {
                let way = if difference.is_sign_negative() { "short" } else { "too much" };
                let text = format!("{} {way}", wording::amount(difference.abs()));
                widgets::badge(ui, palette.bad, Icon::TriangleAlert, &text)
                    .on_hover_text(format!("The rows add up to {sum}"));
            }
            None if has_amounts => _ = widgets::badge(ui, palette.neutral, Icon::Sigma, &sum),
            None => {}
        }
        if opened.is_doubted(&Stop::Table(table.name.clone()))
            && summary.difference.is_none_or(|difference| difference.is_zero())
        {
            widgets::icon(ui, Icon::CircleAlert, 14.0, palette.doubt.ink).on_hover_text("In doubt");
        }
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if can_enlarge {
                let (label, icon) =
                    if self.enlarged { ("Fewer rows", Icon::ChevronsDown) } else { ("More rows", Icon::ChevronsUp) };
                self.enlarged ^= Button::new(label).icon(icon).icon_only().clicked(ui);
            }
            if shell.read_only() {
                return;
            }
            self.assigning_columns |= Button::new("Columns").icon(Icon::Columns3).icon_only().clicked(ui);
            let row = review.focus.row();
            let offers = [
                (Command::BoxTable, true),
                (Command::MergeRow, row > Some(0)),
                (Command::DeleteRow, row.is_some()),
                (Command::AddRow, true),
            ];
            for (command, enabled) in offers {
                let button = Button::command(command).icon_only().enabled(enabled);
                if button.selected(command == Command::BoxTable && review.boxing_table).clicked(ui) {
                    actions.push_back(Action::Command(command));
                }
            }
        });
    }

    fn table(&mut self, ui: &mut Ui, review: &mut Review, table: &TableSpec, shell: &Shell, actions: &mut Actions) {
        let (palette, opened) = (theme::palette(ui), review.opened.clone());
        let rows = opened.record().rows(&table.name).len();
        let specs: Vec<FieldSpec> = review.columns(table).into_iter().cloned().collect();
        let gutter = 20.0 + 7.0 * rows.to_string().len() as f32;
        let edges = edges(&specs, &opened.tables[&table.name], gutter, ui.available_width() - SheetLayout::MARGIN);
        let layout = SheetLayout { edges: &edges, frozen: 0, rows, heights: [HEAD_HEIGHT, ROW_HEIGHT] };
        let focus = match &review.focus {
            Stop::Value(Target::Cell { row, column, .. }) => {
                Some((*row, specs.iter().position(|it| it.name == *column)))
            }
            _ => None,
        };
        match focus.filter(|_| review.moved) {
            Some((row, column)) => self.scroll.reveal(&layout, row, column.unwrap_or_default(), ui.available_size()),
            None if review.moved => self.scroll = Scroll::default(),
            None => {}
        }
        self.scroll.show(ui, ui.scope_id().with("rows"), layout, |ui, sheet| {
            let [gutter_pane, mut cells] = sheet.panes(ui, sheet.body());
            for row in sheet.visible_rows() {
                let line = sheet.row(row);
                gutter_pane.painter().hline(line.x_range(), line.top(), (1.0, palette.border));
                let (place, number) = (line.with_max_x(line.left() + gutter - 6.0), (row + 1).to_string());
                widgets::paint_line(&gutter_pane, place, Align::Max, &number, theme::regular(SMALL), palette.faint);
                for (column, spec) in specs.iter().enumerate() {
                    let (stop, place) = (Stop::cell(&table.name, row, &spec.name), sheet.cell(line, column));
                    if stop == review.focus {
                        let mut cell = cells.new_child(UiBuilder::new().max_rect(place));
                        review.draft.input(&mut cell, &opened, &stop, shell.read_only());
                    } else if cell_at_rest(&cells, place, review, spec, &stop) {
                        actions.push_back(Action::Focus(stop));
                    }
                }
            }
            ui.painter().hline(sheet.head().x_range(), sheet.head().bottom() - 0.5, (1.0, palette.border));
            let panes = sheet.panes(ui, sheet.head());
            for (column, ui, place) in sheet.cells(&panes, sheet.head()) {
                let (spec, place) = (&specs[column], place.shrink2(CELL_INSET));
                widgets::paint_line(ui, place, alignment(spec), &spec.title(), theme::semibold(SMALL), palette.weak);
            }
        });
    }
}

/// A tab for each of the class's tables, with its size.
fn names(ui: &mut Ui, review: &Review, shown: &TableSpec, actions: &mut Actions) {
    let opened = &review.opened;
    let size = |table: &TableSpec| opened.record().rows(&table.name).len() as u64;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for table in opened.class.tables.iter().filter(|table| review.offers(table)) {
            let mut tab = Button::new(table.title()).quiet().trailing(wording::number(size(table)));
            if table.name != shown.name && opened.doubts.iter().any(|stop| stop.table() == Some(&table.name)) {
                tab = tab.icon(Icon::CircleAlert);
            }
            if tab.selected(table.name == shown.name).clicked(ui) {
                actions.push_back(Action::Focus(Stop::Table(table.name.clone())));
            }
        }
    });
    if size(shown) == 0 {
        widgets::caption(ui, "none found");
    }
}

fn alignment(spec: &FieldSpec) -> Align {
    if spec.kind.is_numeric() { Align::Max } else { Align::Min }
}

/// Each column's left edge, and the right one of the last. No number is cut, and the first column of text takes the spare room;
/// without one, all share it.
fn edges(specs: &[FieldSpec], summary: &TableSummary, left: f32, right: f32) -> Vec<f32> {
    let stretched = specs.iter().position(|spec| matches!(spec.kind, FieldKind::Text | FieldKind::Paragraph));
    let least = |(index, spec): (usize, &FieldSpec)| {
        let longest = summary.filled_columns.get(&spec.name).copied().unwrap_or(4);
        let letters = match spec.kind {
            FieldKind::Money => longest.max(6) + 3,
            FieldKind::Number => longest + 1,
            FieldKind::Date => longest.max(12),
            FieldKind::Iban => longest.max(10) * 5 / 4,
            _ if spec.name == Coding::ACCOUNT && spec.manual => 20,
            _ if Some(index) == stretched => 14,
            _ => longest.min(11),
        };
        (letters as f32 * 7.4).max(spec.name.chars().count() as f32 * 6.2) + 2.0 * CELL_INSET.x + 3.0
    };
    let mut widths: Vec<f32> = specs.iter().enumerate().map(least).collect();
    let spare = (right - left - widths.iter().sum::<f32>()).max(0.0);
    match stretched {
        Some(index) => widths[index] += spare.floor(),
        None => widths.iter_mut().for_each(|width| *width += (spare / specs.len() as f32).floor()),
    }
    let rights = widths.iter().scan(left, |edge, width| {
        *edge += width;
        Some(*edge)
    });
    [left].into_iter().chain(rights).collect()
}

/// True if it was clicked.
fn cell_at_rest(ui: &Ui, rect: Rect, review: &Review, spec: &FieldSpec, stop: &Stop) -> bool {
    let (palette, opened) = (theme::palette(ui), &review.opened);
    let text = draft::shown(opened, stop);
    let response = fields::value_at_rest(ui, rect, opened, stop, &text, rect.width() - 2.0 * CELL_INSET.x);
    let mut place = rect.shrink2(CELL_INSET);
    if let Some((sign, ink, _)) = fields::standing(palette, opened, stop).filter(|(_, ink, _)| *ink != palette.faint) {
        let x = if spec.kind.is_numeric() { place.left() + 2.0 } else { place.right() - 2.0 };
        widgets::paint_icon(ui, pos2(x, rect.center().y), sign, 12.0, ink);
        place = if spec.kind.is_numeric() { place.with_min_x(x + 7.0) } else { place.with_max_x(x - 7.0) };
    }
    let inherited =
        (text.is_empty() && opened.choices(stop).is_some()).then(|| draft::shown(opened, &Stop::field(&spec.name)));
    let (text, ink) = inherited.map_or((text, palette.text), |inherited| (inherited, palette.faint));
    widgets::paint_line(ui, place, alignment(spec), &text, theme::regular(BODY - 0.5), ink);
    response.clicked()
}

/// By how much the amount being typed changes the sum of the rows.
fn typed_change(review: &Review, summary: &TableSummary) -> Decimal {
    let change = || {
        let spec = review
            .opened
            .spec(&review.focus)
            .filter(|spec| spec.name == summary.summed && review.focus.row().is_some())?;
        let typed = workspace::typed(spec, &review.draft.text).ok().filter(|_| review.draft.is_changed())?;
        let typed: Decimal = typed.and_then(|amount| amount.parse().ok()).unwrap_or_default();
        typed.checked_sub(review.opened.field(&review.focus).and_then(|cell| cell.amount()).unwrap_or_default())
    };
    change().unwrap_or_default()
}

/// The dialog in which a person says what each printed column is. False once it is closed.
fn assign_columns(review: &mut Review, table: &TableSpec, shell: &Shell, actions: &mut Actions) -> bool {
    let opened = review.opened.clone();
    let answer = widgets::dialog(shell.jobs.ctx(), "Columns of the printed table", 400.0, |ui| {
        ui.weak(match opened.record().printed_columns(&table.name).is_empty() {
            true => "No printed columns are known. Mark the table on the page, then name its columns here.",
            false => "Say what a column is, and every row follows.",
        });
        for (column, printed) in opened.record().printed_columns(&table.name).iter().enumerate() {
            let heading =
                if printed.heading.is_empty() { format!("Column {}", column + 1) } else { printed.heading.clone() };
            let roles = table.columns.iter().map(|spec| (Some(spec.name.clone()), Class::title_of(&spec.name)));
            let mut role = printed.role.clone();
            ui.horizontal(|ui| {
                ui.label(wording::shortened(&heading, 32));
                let roles = roles.chain([(None, "Left out".to_owned())]);
                if widgets::from_right(ui, |ui| widgets::select(ui, &format!("Role of {heading}"), &mut role, roles)) {
                    actions.extend(
                        review.table_edit(TableEdit::ColumnRole { column, role }).map(|edit| Action::Edit(vec![edit])),
                    );
                }
            });
        }
        ui.checkbox(&mut review.shows_empty_columns, "Show empty columns in the grid");
        widgets::dialog_close(ui, Button::new("Done").primary())
    });
    answer.is_none()
}
