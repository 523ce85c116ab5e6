//! An upright scan as ink and paper, with its text at one height: for what the networks do not find.

use super::Scan;
use super::detect::weighted_median;
use crate::layout::words::Glyph;
use crate::model::Rect;
use crate::read::Raster;
use crate::read::affine::Affine;

/// In pixels.
pub const TEXT_HEIGHT: f32 = 20.0;
const MOST_PIXELS: f32 = 4_000_000.0;
/// Of 255: how much darker than the paper a thin line is.
const INK_CONTRAST: u8 = 50;

pub struct Bitmap {
    pub picture: Raster,
    /// From pixels to the page's points.
    pub to_page: Affine,
    pub width: usize,
    pub ink: Vec<bool>,
}

impl Bitmap {
    /// The page of `size` after `turning`; `None` if no `glyphs` tell how high its text is.
    pub fn of(scan: &Scan, (turning, size): (Affine, (f32, f32)), glyphs: &[Glyph]) -> Option<Self> {
        const SAMPLED_ONE_IN: usize = 101;
        let height = weighted_median(glyphs.iter().map(|glyph| (glyph.rect.height(), 1.0)))?;
        let scale = (TEXT_HEIGHT / height).min((MOST_PIXELS / (size.0 * size.1)).sqrt());
        let to_page = Affine::scale(1.0 / scale, 1.0 / scale);
        let picture = scan.view(to_page.then(turning.inverse()), size.0 * scale, size.1 * scale);
        let levels = picture.rgba.as_chunks::<4>().0.iter().map(|pixel| pixel[1]);
        let mut sample: Vec<u8> = levels.clone().step_by(SAMPLED_ONE_IN).collect();
        let middle = sample.len() / 2;
        let lightest_ink = sample.select_nth_unstable(middle).1.saturating_sub(INK_CONTRAST);
        let ink = levels.map(|level| level < lightest_ink).collect();
        Some(Self { width: picture.width as usize, picture, to_page, ink })
    }

    pub fn at(&self, x: usize, y: usize) -> bool {
        x < self.width && self.ink.get(y * self.width + x).is_some_and(|&ink| ink)
    }

    /// The pixels within a box, some of which may lie off the page.
    pub fn pixels(rect: Rect) -> impl Iterator<Item = (usize, usize)> {
        let span = |from: f32, to: f32| from.round().max(0.0) as usize..to.round().max(0.0) as usize;
        span(rect.top, rect.bottom).flat_map(move |y| span(rect.left, rect.right).map(move |x| (x, y)))
    }
}
