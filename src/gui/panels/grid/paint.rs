//! Draws a grid's headings and rows, and answers the pointer.

use std::hash::Hash;

use egui::{Align, CursorIcon, Id, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::{
    Action, CELL_INSET, CHECKBOX_WIDTH, Cursor, Grid, Line, NARROWEST, ROW_HEIGHT, Rows, SIGN_WIDTH, Values,
    WIDEST_FIT, width_for,
};
use crate::gui::panels::forms::dress_as_checkbox;
use crate::gui::theme::{self, BODY, SMALL};
use crate::gui::widgets::{Sheet, paint_icon, paint_line};
use crate::model::data_table::Heading;
use crate::model::review::Sort;

fn alignment(heading: &Heading) -> Align {
    if heading.kind.is_numeric() { Align::Max } else { Align::Min }
}

fn checkbox_place(row: Rect) -> Rect {
    row.with_min_x(row.left() + CELL_INSET).with_max_x(row.left() + CHECKBOX_WIDTH)
}

impl<K: Copy + Eq + Hash> Grid<K> {
    pub(super) fn paint(
        &mut self,
        ui: &mut Ui,
        sheet: &Sheet,
        rows: &impl Rows<Key = K>,
        sort: Option<&Sort>,
        has_keyboard: bool,
    ) -> Option<Action> {
        let (head, body) = (sheet.head(), sheet.body());
        self.visible = sheet.visible_rows();
        self.cursor_rect = None;
        let palette = theme::palette(ui);
        let panes = sheet.panes(ui, body);
        let whole_rows = &panes[0];
        let mut action = None;
        for row in self.visible.clone() {
            let rect = sheet.row(row);
            let selected = self.has_checkboxes && rows.key(row).is_some_and(|key| self.selection.contains(&key));
            if selected || row == self.cursor.row || whole_rows.rect_contains_pointer(rect) {
                whole_rows.painter().rect_filled(rect, 0, if selected { palette.accent.wash } else { palette.canvas });
            }
            let done = match rows.line(ui, row) {
                Line::Loading => None,
                Line::Group { title, detail, folded } => {
                    let heading = group(whole_rows, sheet.id.with(("group", row)), rect, [&title, &detail], folded);
                    heading.clicked().then_some(Action::Activate(Cursor { row, column: 0 }))
                }
                Line::Values(values) => {
                    let opened = self.gutter(whole_rows, sheet, rows, row, &values, selected);
                    opened.or(self.cells(&panes, sheet, rows, row, &values))
                }
            };
            whole_rows.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, palette.border));
            action = action.or(done);
        }
        if let Some(rect) = self.cursor_rect.filter(|_| has_keyboard) {
            panes[usize::from(self.cursor.column >= sheet.layout.frozen)].painter().rect_stroke(
                rect,
                3,
                (1.5, palette.accent.ink),
                StrokeKind::Inside,
            );
        }
        if sheet.is_scrolled_sideways() {
            ui.painter().vline(sheet.first_column(), body.y_range(), (1.0, palette.control_border));
        }
        self.headings(ui, sheet, head, rows, sort).or(action)
    }

    fn headings(
        &mut self,
        ui: &mut Ui,
        sheet: &Sheet,
        head: Rect,
        rows: &impl Rows<Key = K>,
        sort: Option<&Sort>,
    ) -> Option<Action> {
        let palette = theme::palette(ui);
        ui.painter().rect_filled(head, 0, palette.canvas);
        ui.painter().hline(head.x_range(), head.bottom() - 0.5, (1.0, palette.control_border));
        let any = !self.selection.is_empty();
        if self.checkbox(ui, sheet, head, None, any.then_some(Icon::Minus)) {
            if any { self.clear_selection() } else { self.select_rows(rows, 0, rows.count(), true) }
        }

        let panes = sheet.panes(ui, head);
        let mut action = None;
        for (column, ui, cell) in sheet.cells(&panes, head) {
            let heading = &rows.headings()[column];
            let title = self.title(heading);
            let sense = if sort.is_some() { Sense::CLICK } else { Sense::hover() };
            let response = ui.interact(cell.shrink2(vec2(4.0, 0.0)), sheet.id.with(("heading", column)), sense);
            response.widget_info(|| WidgetInfo::labeled(Role::ColumnHeader, true, &title));
            let sorted = sort.filter(|sort| sort.column == heading.name);
            let ink =
                if sorted.is_some() || sort.is_some() && response.hovered() { palette.text } else { palette.weak };
            let text = match sorted {
                Some(sort) => {
                    format!("{title} {}", if sort.descending { Icon::ArrowDown } else { Icon::ArrowUp }.unicode())
                }
                None => title,
            };
            let inner = cell.shrink2(vec2(CELL_INSET, 0.0));
            paint_line(ui, inner, alignment(heading), &text, theme::semibold(SMALL), ink);
            action = action.or(response.clicked().then_some(Action::Heading(column)));

            let edge = Rect::from_center_size(cell.right_center(), vec2(8.0, ROW_HEIGHT));
            let handle = ui.interact(edge, sheet.id.with(("edge", column)), Sense::DRAG);
            ui.painter().vline(cell.right() - 0.5, cell.y_range().shrink(8.0), (1.0, palette.control_border));
            if let Some(pointer) = handle.on_hover_and_drag_cursor(CursorIcon::ResizeColumn).interact_pointer_pos() {
                self.dragged.insert(heading.name.clone(), (pointer.x - cell.left()).round().max(NARROWEST));
            }
        }
        action
    }

    /// That of a row, or of all rows. True if it was clicked.
    fn checkbox(&mut self, ui: &Ui, sheet: &Sheet, rect: Rect, row: Option<usize>, tick: Option<Icon>) -> bool {
        if !self.has_checkboxes {
            return false;
        }
        let response = ui.interact(checkbox_place(rect), sheet.id.with(("tick", row)), Sense::CLICK);
        let name = || row.map_or("Select all rows".to_owned(), |row| format!("Select row {}", row + 1));
        dress_as_checkbox(ui, &response, response.rect, name, tick);
        self.wants_keyboard |= response.clicked();
        response.clicked()
    }

    fn gutter(
        &mut self,
        ui: &Ui,
        sheet: &Sheet,
        rows: &impl Rows<Key = K>,
        row: usize,
        values: &Values,
        selected: bool,
    ) -> Option<Action> {
        let rect = sheet.row(row);
        if self.checkbox(ui, sheet, rect, Some(row), selected.then_some(Icon::Check)) {
            self.toggle(rows, row, ui.input(|input| input.modifiers.shift));
            self.cursor.row = row;
        }
        let place =
            Rect::from_min_size(rect.min + vec2(sheet.layout.edges[0] - SIGN_WIDTH, 0.0), vec2(SIGN_WIDTH, ROW_HEIGHT));
        let palette = theme::palette(ui);
        let plain = values.document.map(|_| (palette.neutral, Icon::FileText, "Document"));
        let (tint, icon, state) = values.sign.or(plain)?;
        let sign = ui.interact(place, sheet.id.with(("sign", row)), Sense::CLICK);
        let opens = values.document.is_some() && sign.hovered();
        paint_icon(ui, place.center(), if opens { Icon::ArrowUpRight } else { icon }, 15.0, tint.ink);
        let (role, label) = match values.document {
            Some(id) => (Role::Button, format!("{state}: open document {id}")),
            None => (Role::Label, state.to_owned()),
        };
        sign.widget_info(|| WidgetInfo::labeled(role, true, &label));
        let clicked = sign.on_hover_text(label).clicked();
        values.document.filter(|_| clicked).map(Action::Open)
    }

    fn cells(
        &mut self,
        panes: &[Ui; 2],
        sheet: &Sheet,
        rows: &impl Rows<Key = K>,
        row: usize,
        values: &Values,
    ) -> Option<Action> {
        let palette = theme::palette(&panes[0]);
        let mut action = None;
        for (column, ui, cell) in sheet.cells(panes, sheet.row(row)) {
            let (heading, here) = (&rows.headings()[column], Cursor { row, column });
            let text = self.shown(heading, &values.values[column]);
            let (doubtful, edited) = (values.doubtful.contains(&column), values.edited.contains(&column));
            let inner = cell.shrink2(vec2(CELL_INSET, 0.0));
            if doubtful {
                ui.painter().rect_filled(cell.shrink2(vec2(2.0, 3.0)), 4, palette.doubt.wash);
                let line = [inner.left_bottom() - vec2(0.0, 6.0), inner.right_bottom() - vec2(0.0, 6.0)];
                ui.painter().extend(egui::Shape::dashed_line(&line, (1.0, palette.doubt.ink), 2.0, 2.0));
            } else if edited {
                ui.painter().circle_filled(pos2(cell.right() - 5.0, cell.top() + 7.0), 2.0, palette.accent.ink);
            }
            let ink = if heading.name == "document_id" { palette.weak } else { palette.text };
            let written = paint_line(ui, inner, alignment(heading), &text, theme::regular(BODY), ink);
            let response = ui.interact(cell, sheet.id.with((row, column)), Sense::CLICK);
            let state = [(doubtful, " (in doubt)"), (edited, " (entered)")].into_iter().find(|(holds, _)| *holds);
            let label = |grid: &Self| format!("{}: {text}{}", grid.title(heading), state.map_or("", |state| state.1));
            response.widget_info(|| WidgetInfo::labeled(Role::Cell, true, label(self)));
            if response.clicked() {
                if ui.input(|input| input.modifiers.shift) {
                    self.select_rows(rows, self.cursor.row, row, true);
                }
                (self.cursor, self.wants_keyboard) = (here, true);
            }
            action = action.or(response.double_clicked().then_some(Action::Activate(here)));
            let is_tight = written.width() > inner.width() - 1.5 * CELL_INSET;
            let needed = if is_tight { width_for(ui, &text) } else { 0.0 };
            if let Some(width) = self.widths.get_mut(&heading.name).filter(|width| **width < needed) {
                *width = needed;
                ui.ctx().request_repaint();
            }
            if response.hovered() && (state.is_some() || needed >= WIDEST_FIT.min(cell.width() + CELL_INSET)) {
                response.on_hover_text(label(self));
            }
            if here == self.cursor {
                self.cursor_rect = Some(cell);
            }
        }
        action
    }
}

fn group(ui: &Ui, id: Id, rect: Rect, [title, detail]: [&str; 2], folded: bool) -> Response {
    let palette = theme::palette(ui);
    ui.painter().rect_filled(rect, 0, palette.hover);
    let arrow = if folded { Icon::ChevronRight } else { Icon::ChevronDown };
    paint_icon(ui, checkbox_place(rect).center(), arrow, 15.0, palette.weak);
    let room = rect.with_min_x(rect.left() + CHECKBOX_WIDTH + 6.0).with_max_x(rect.center().x);
    let written = paint_line(ui, room, Align::Min, title, theme::semibold(BODY), palette.text);
    paint_line(ui, rect.with_min_x(written.right() + 14.0), Align::Min, detail, theme::regular(BODY), palette.weak);
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{title}: {detail}")));
    response
}
