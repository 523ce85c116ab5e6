//! What every table on the screen is drawn on: rows of any number, which scroll under headings that stay.

use std::ops::Range;

use egui::{Id, Rangef, Rect, ScrollArea, Ui, UiBuilder, Vec2, vec2};

#[derive(Clone, Copy)]
pub struct SheetLayout<'a> {
    /// The left edge of each column, and the right one of the last. What is left of the first stays in place.
    pub edges: &'a [f32],
    /// So many columns stay in place too.
    pub frozen: usize,
    pub rows: usize,
    /// Of the headings, and of a row.
    pub heights: [f32; 2],
}

impl SheetLayout<'_> {
    /// After the last column and the last row.
    pub const MARGIN: f32 = 10.0;

    /// The far corner of so many rows and columns.
    fn end(&self, rows: usize, columns: usize) -> Vec2 {
        let right = self.edges[columns.min(self.edges.len() - 1)];
        vec2(right, self.heights[0] + rows as f32 * self.heights[1]) + Vec2::splat(Self::MARGIN)
    }
}

/// How far a sheet is scrolled.
#[derive(Clone, Copy, Default)]
pub struct Scroll(Vec2);

impl Scroll {
    /// Goes no further than it takes to bring a cell into a `room`.
    pub fn reveal(&mut self, layout: &SheetLayout, row: usize, column: usize, room: Vec2) {
        let start = vec2((layout.edges[column] - layout.edges[layout.frozen]).max(0.0), row as f32 * layout.heights[1]);
        self.0 = self.0.max(layout.end(row + 1, column + 1) - room).min(start);
    }

    pub fn rewind(&mut self) {
        self.0.y = 0.0;
    }

    /// Fills the rest of `ui`.
    pub fn show<T>(&mut self, ui: &mut Ui, id: Id, layout: SheetLayout, paint: impl FnOnce(&mut Ui, &Sheet) -> T) -> T {
        let (room, size) = (ui.available_rect_before_wrap(), layout.end(layout.rows, layout.edges.len()));
        let offset = self.0.min(size - room.size()).max(Vec2::ZERO);
        let area = ScrollArea::both().id_salt(id).auto_shrink(false).min_scrolled_height(0.0).scroll_offset(offset);
        let shown = area.show_viewport(ui, |ui, viewport| {
            ui.set_min_size(size);
            paint(ui, &Sheet { room, offset: viewport.min.to_vec2(), layout, id })
        });
        self.0 = shown.state.clamped_offset();
        shown.inner
    }
}

/// Where a sheet lies on the screen in this frame.
pub struct Sheet<'a> {
    room: Rect,
    offset: Vec2,
    pub layout: SheetLayout<'a>,
    pub id: Id,
}

impl Sheet<'_> {
    pub fn head(&self) -> Rect {
        self.room.with_max_y(self.room.top() + self.layout.heights[0])
    }

    pub fn body(&self) -> Rect {
        self.room.with_min_y(self.head().bottom())
    }

    pub fn visible_rows(&self) -> Range<usize> {
        let row_at = |y: f32| (y / self.layout.heights[1]) as usize;
        let end = row_at(self.offset.y + self.body().height()) + 1;
        row_at(self.offset.y).min(self.layout.rows)..end.min(self.layout.rows)
    }

    pub fn is_scrolled_sideways(&self) -> bool {
        self.offset.x > 0.0
    }

    /// Where the part that scrolls sideways begins.
    pub fn first_column(&self) -> f32 {
        self.room.left() + self.layout.edges[self.layout.frozen]
    }

    pub fn row(&self, row: usize) -> Rect {
        let height = self.layout.heights[1];
        // Single precision would make the rows jitter far down a long table.
        let top = (row as f64 * f64::from(height) - f64::from(self.offset.y)).round() as f32;
        Rect::from_min_size(self.body().min + vec2(0.0, top), vec2(self.room.width(), height))
    }

    pub fn cell(&self, row: Rect, column: usize) -> Rect {
        let left = self.room.left() - if column >= self.layout.frozen { self.offset.x.round() } else { 0.0 };
        let span = Rangef::new(left + self.layout.edges[column], left + self.layout.edges[column + 1]);
        Rect::from_x_y_ranges(span, row.y_range())
    }

    /// All of `area`, and the part of it that scrolls sideways.
    pub fn panes(&self, ui: &mut Ui, area: Rect) -> [Ui; 2] {
        [area, area.with_min_x(self.first_column())].map(|area| {
            let mut pane = ui.new_child(UiBuilder::new().max_rect(area));
            pane.shrink_clip_rect(area);
            pane
        })
    }

    /// The columns in view, each with its pane and its cell in `row`.
    pub fn cells<'u>(&self, panes: &'u [Ui; 2], row: Rect) -> impl Iterator<Item = (usize, &'u Ui, Rect)> {
        (0..self.layout.edges.len() - 1).filter_map(move |column| {
            let (pane, cell) = (&panes[usize::from(column >= self.layout.frozen)], self.cell(row, column));
            cell.x_range().intersects(pane.max_rect().x_range()).then_some((column, pane, cell))
        })
    }
}
