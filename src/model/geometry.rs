//! Boxes on a page: in points, from the top left of the page as it is displayed.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The smallest box around all of `rects`.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre_x(self) -> f32 {
        self.left.midpoint(self.right)
    }

    pub fn centre_y(self) -> f32 {
        self.top.midpoint(self.bottom)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
    }

    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)
    }

    /// The width that both boxes cover; the gap between them, negated, if there is none.
    pub fn overlap_x(self, other: Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    /// The height that both boxes cover; the gap between them, negated, if there is none.
    pub fn overlap_y(self, other: Self) -> f32 {
        self.bottom.min(other.bottom) - self.top.max(other.top)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.overlap_x(other) > 0.0 && self.overlap_y(other) > 0.0
    }

    pub fn contains(self, x: f32, y: f32) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn holds_centre_of(self, other: Self) -> bool {
        self.contains(other.centre_x(), other.centre_y())
    }
}

/// A box on a page of a file. Pages count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub page: u32,
    pub rect: Rect,
}
