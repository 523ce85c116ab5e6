//! A table of any length: draws the rows in view, under headings that stay, with a cursor and a selection.

mod keys;
mod paint;
mod results;

use std::hash::Hash;
use std::ops::Range;

use egui::{Id, Rect, Role, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::results::{Remark, Results, ResultsGrid};
use crate::gui::theme::{self, Tint};
use crate::gui::widgets::{Scroll, SheetLayout};
use crate::gui::wording;
use crate::model::data_table::Heading;
use crate::model::review::Sort;
use crate::model::{Class, DocumentId, FieldKind};

const ROW_HEIGHT: f32 = 32.0;
const CHECKBOX_WIDTH: f32 = 36.0;
const SIGN_WIDTH: f32 = 28.0;
const CELL_INSET: f32 = 10.0;
const NARROWEST: f32 = 56.0;
const WIDEST_FIT: f32 = 360.0;

/// Says in colour, icon and words what state a row is in.
pub type Sign = (Tint, Icon, &'static str);

pub trait Rows {
    /// Stays with a row when the order changes.
    type Key: Copy + Eq + Hash;

    fn headings(&self) -> &[Heading];
    fn count(&self) -> usize;
    /// `None` for the heading of a group.
    fn key(&self, row: usize) -> Option<Self::Key>;
    fn line(&self, ui: &Ui, row: usize) -> Line<'_>;
}

pub enum Line<'a> {
    Loading,
    Group { title: String, detail: String, folded: bool },
    Values(Values<'a>),
}

#[derive(Default)]
pub struct Values<'a> {
    pub values: &'a [Option<String>],
    pub sign: Option<Sign>,
    /// Opened by a click on the sign.
    pub document: Option<DocumentId>,
    /// By position.
    pub doubtful: &'a [usize],
    pub edited: &'a [usize],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cursor {
    pub row: usize,
    pub column: usize,
}

pub enum Action {
    Heading(usize),
    /// Enter or a double click on a cell, or a click on a group.
    Activate(Cursor),
    Type(Cursor, String),
    Open(DocumentId),
    CopySelection,
}

pub struct Grid<K> {
    pub cursor: Cursor,
    pub selection: FxHashSet<K>,
    /// Goes up whenever the selection changes.
    pub selections: u64,
    /// The rows that were drawn.
    pub visible: Range<usize>,
    /// Where the cursor's cell was drawn.
    pub cursor_rect: Option<Rect>,
    /// Names and values appear as SQL knows them.
    pub verbatim: bool,
    pub wants_keyboard: bool,
    pub has_checkboxes: bool,
    /// So many columns stay at the left, if there is room, so that one knows whose row it is.
    pub frozen: usize,
    /// By heading. They fit the first rows shown, and grow for a value that does not fit.
    widths: FxHashMap<String, f32>,
    /// The widths that a person set.
    dragged: FxHashMap<String, f32>,
    /// The row from which Shift extends the selection.
    anchor: usize,
    scroll: Scroll,
    follows_cursor: bool,
}

impl<K> Default for Grid<K> {
    fn default() -> Self {
        Self {
            cursor: Cursor::default(),
            selection: FxHashSet::default(),
            selections: 0,
            visible: 0..0,
            cursor_rect: None,
            verbatim: false,
            wants_keyboard: false,
            has_checkboxes: true,
            frozen: 0,
            widths: FxHashMap::default(),
            dragged: FxHashMap::default(),
            anchor: 0,
            scroll: Scroll::default(),
            follows_cursor: false,
        }
    }
}

impl<K: Copy + Eq + Hash> Grid<K> {
    /// Fills the rest of `ui`.
    pub fn show(&mut self, ui: &mut Ui, name: &str, rows: &impl Rows<Key = K>, sort: Option<&Sort>) -> Option<Action> {
        let room = ui.available_rect_before_wrap();
        ui.painter().rect_filled(room, 0, theme::palette(ui).surface);
        let whole = ui.interact(room, Id::unique(("grid", name)), Sense::focusable_noninteractive());
        whole.widget_info(|| WidgetInfo::labeled(Role::Grid, true, name));
        if std::mem::take(&mut self.wants_keyboard) {
            whole.request_focus();
        }
        let pressed = if whole.has_focus() { self.obey_keys(ui, whole.id, rows) } else { None };
        self.cursor.row = self.cursor.row.min(rows.count().saturating_sub(1));
        self.cursor.column = self.cursor.column.min(rows.headings().len().saturating_sub(1));

        let edges = self.edges(ui, rows);
        let frozen = edges.get(self.frozen).filter(|&&edge| edge < 0.45 * room.width()).map_or(0, |_| self.frozen);
        let layout = SheetLayout { edges: &edges, frozen, rows: rows.count(), heights: [ROW_HEIGHT; 2] };
        let mut scroll = self.scroll;
        if std::mem::take(&mut self.follows_cursor) {
            scroll.reveal(&layout, self.cursor.row, self.cursor.column, room.size());
        }
        let done = scroll.show(ui, whole.id, layout, |ui, sheet| self.paint(ui, sheet, rows, sort, whole.has_focus()));
        self.scroll = scroll;
        if std::mem::take(&mut self.wants_keyboard) {
            whole.request_focus();
        }
        pressed.or(done)
    }

    pub fn move_cursor(&mut self, down: isize, right: isize) {
        let Cursor { row, column } = self.cursor;
        self.cursor = Cursor { row: row.saturating_add_signed(down), column: column.saturating_add_signed(right) };
        self.follows_cursor = true;
    }

    /// For other rows under the same headings.
    pub fn rewind(&mut self) {
        (self.cursor.row, self.anchor) = (0, 0);
        self.scroll.rewind();
    }

    pub fn clear_selection(&mut self) {
        self.selection.clear();
        self.selections += 1;
    }

    fn select_rows(&mut self, rows: &impl Rows<Key = K>, from: usize, to: usize, selected: bool) {
        let range = from.min(to)..(from.max(to).saturating_add(1)).min(rows.count());
        for key in range.filter_map(|row| rows.key(row)) {
            _ = if selected { self.selection.insert(key) } else { self.selection.remove(&key) };
        }
        self.selections += 1;
    }

    /// Ticks a row or takes its tick away; `extend` does the same to all since the last one.
    fn toggle(&mut self, rows: &impl Rows<Key = K>, row: usize, extend: bool) {
        let selected = rows.key(row).is_some_and(|key| !self.selection.contains(&key));
        self.select_rows(rows, if extend { self.anchor } else { row }, row, selected);
        self.anchor = row;
    }

    /// The left edge of each column, and the right one of the last.
    fn edges(&mut self, ui: &Ui, rows: &impl Rows<Key = K>) -> Vec<f32> {
        const ROWS_FITTED: usize = 40;

        // Each row's checkbox and sign stay at the left.
        let mut edges = vec![SIGN_WIDTH + if self.has_checkboxes { CHECKBOX_WIDTH } else { CELL_INSET }];
        for (column, heading) in rows.headings().iter().enumerate() {
            let width =
                self.dragged.get(&heading.name).or(self.widths.get(&heading.name)).copied().unwrap_or_else(|| {
                    let (mut widest, mut loaded) = (width_for(ui, &self.title(heading)), false);
                    for row in (self.visible.start..rows.count()).take(ROWS_FITTED) {
                        if let Line::Values(Values { values, .. }) = rows.line(ui, row) {
                            widest = widest.max(width_for(ui, &self.shown(heading, &values[column])));
                            loaded = true;
                        }
                    }
                    self.widths.extend(loaded.then(|| (heading.name.clone(), widest)));
                    widest
                });
            edges.push(edges[column] + width);
        }
        edges
    }

    fn title(&self, heading: &Heading) -> String {
        match heading.name.as_str() {
            name if self.verbatim => name.to_owned(),
            "document_id" => "ID".to_owned(),
            name => Class::title_of(name),
        }
    }

    fn shown(&self, heading: &Heading, value: &Option<String>) -> String {
        match value {
            Some(value) if self.verbatim && heading.kind == FieldKind::Money => wording::value(heading.kind, value),
            Some(value) if self.verbatim => value.clone(),
            Some(value) => shown_value(heading, value),
            None => String::new(),
        }
    }
}

/// With room for the sign of a sorted column.
fn width_for(ui: &Ui, text: &str) -> f32 {
    let galley =
        ui.painter().layout_no_wrap(wording::shortened(text, 80), theme::regular(theme::BODY), theme::palette(ui).text);
    (galley.size().x + 3.0 * CELL_INSET).ceil().clamp(NARROWEST, WIDEST_FIT)
}

/// A stored value as people read it, Vouch's own names included.
pub fn shown_value(heading: &Heading, value: &str) -> String {
    match heading.name.as_str() {
        "review_status" | "class" => Class::title_of(value),
        "approved_at" | "marked_at" => wording::moment(value),
        name => match Class::built_in_named(Class::INVOICE).and_then(|class| class.field(name)) {
            Some(spec) if spec.kind == heading.kind => wording::value_of(spec, value),
            _ => wording::value(heading.kind, value),
        },
    }
}
