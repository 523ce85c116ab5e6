//! Maps from one plane to another: moving, scaling and turning.

use crate::model::{Rect, Turn};

/// Takes (x, y) to (ax + cy + e, bx + dy + f), in the order in which PDF writes `[a b c d e f]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine(pub [f32; 6]);

impl Affine {
    pub const fn scale(x: f32, y: f32) -> Self {
        Self([x, 0.0, 0.0, y, 0.0, 0.0])
    }

    pub const fn shift(x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    /// Clockwise about the origin, where y runs down.
    pub fn rotation(radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self([cos, sin, -sin, cos, 0.0, 0.0])
    }

    /// Stands a page of this size upright. Also gives its size afterwards, which a tilt grows to keep the corners.
    pub fn turning(turn: Turn, (width, height): (f32, f32)) -> (Self, (f32, f32)) {
        let (quarters, (width, height)) = match turn.quarters % 4 {
            0 => (Self::shift(0.0, 0.0), (width, height)),
            1 => (Self([0.0, 1.0, -1.0, 0.0, height, 0.0]), (height, width)),
            2 => (Self([-1.0, 0.0, 0.0, -1.0, width, height]), (width, height)),
            _ => (Self([0.0, -1.0, 1.0, 0.0, 0.0, width]), (height, width)),
        };
        let tilted = Self::rotation(turn.tilt_degrees.to_radians());
        let whole = tilted.rect(Rect::new(0.0, 0.0, width, height));
        (quarters.then(tilted).then(Self::shift(-whole.left, -whole.top)), (whole.width(), whole.height()))
    }

    pub fn inverse(self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let area = a * d - b * c;
        Self::shift(-e, -f).then(Self([d / area, -b / area, -c / area, a / area, 0.0, 0.0]))
    }

    pub fn then(self, next: Self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let ((a, b), (c, d), (e, f)) = (next.direction(a, b), next.direction(c, d), next.point(e, f));
        Self([a, b, c, d, e, f])
    }

    pub fn direction(self, x: f32, y: f32) -> (f32, f32) {
        let [a, b, c, d, ..] = self.0;
        (a * x + c * y, b * x + d * y)
    }

    pub fn point(self, x: f32, y: f32) -> (f32, f32) {
        let (x, y) = self.direction(x, y);
        (x + self.0[4], y + self.0[5])
    }

    /// A box of the same size as `rect` at the image of its centre: a word stays line-high under a slight tilt.
    pub fn level_rect(self, rect: Rect) -> Rect {
        let (x, y) = self.point(rect.centre_x(), rect.centre_y());
        Self::shift(x - rect.centre_x(), y - rect.centre_y()).rect(rect)
    }

    /// The box around the image of `rect`.
    pub fn rect(self, rect: Rect) -> Rect {
        let (x, y) = self.point(rect.centre_x(), rect.centre_y());
        let [a, b, c, d, ..] = self.0;
        let (half_width, half_height) = (rect.width() / 2.0, rect.height() / 2.0);
        let reach_x = (a * half_width).abs() + (c * half_height).abs();
        let reach_y = (b * half_width).abs() + (d * half_height).abs();
        Rect::new(x - reach_x, y - reach_y, x + reach_x, y + reach_y)
    }
}
