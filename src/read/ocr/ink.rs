//! Where the ink lies in the picture of one line, which places letters more exactly than the networks do.

use std::ops::Range;

use crate::read::Raster;

/// Capitals and digits are about this share of the font size high.
const CAPITAL_SHARE: f32 = 0.72;

/// All in pixels.
pub struct Ink {
    pub baseline: f32,
    pub font_size: f32,
    /// For each column, whether the line has ink in it.
    columns: Vec<bool>,
}

impl Ink {
    pub fn of(line: &Raster) -> Self {
        let (width, height) = (line.width as usize, line.height as usize);
        let pixels = line.rgba.as_chunks::<4>().0;
        let mut levels: Vec<u8> = pixels.iter().step_by(7).map(|pixel| pixel[1]).collect();
        levels.sort_unstable();
        let level = |share: f32| i32::from(levels[(levels.len() as f32 * share) as usize]);
        let paper = level(0.5);
        let contrast = (paper - level(0.02)).max(level(0.98) - paper);
        let inked: Vec<bool> = pixels.iter().map(|pixel| (i32::from(pixel[1]) - paper).abs() * 2 > contrast).collect();

        let rows: Vec<usize> = inked.chunks(width).map(|row| row.iter().filter(|&&ink| ink).count()).collect();
        let body = body_rows(&rows);
        let font_size = (body.len() as f32 / CAPITAL_SHARE).clamp(0.5 * height as f32, 0.95 * height as f32);
        let band = &inked[body.start * width..body.end * width];
        let columns = (0..width).map(|column| band.iter().skip(column).step_by(width).any(|&ink| ink)).collect();
        Self { baseline: body.start.midpoint(body.end) as f32 + font_size * CAPITAL_SHARE / 2.0, font_size, columns }
    }

    /// From the first ink to the last.
    pub fn extent(&self) -> Range<f32> {
        let first = self.columns.iter().position(|&ink| ink).unwrap_or(0);
        let end = self.columns.iter().rposition(|&ink| ink).map_or(self.columns.len(), |last| last + 1);
        first as f32..end as f32
    }

    /// The longest stretch without ink between two points.
    pub fn widest_gap(&self, from: f32, to: f32) -> Range<f32> {
        let mut widest = from.midpoint(to)..from.midpoint(to);
        let mut x = from.floor();
        let between = self.columns.get(from as usize..(to as usize).min(self.columns.len())).unwrap_or_default();
        for stretch in between.chunk_by(|a, b| a == b) {
            let end = x + stretch.len() as f32;
            if !stretch[0] && end - x > widest.end - widest.start {
                widest = x..end;
            }
            x = end;
        }
        widest
    }
}

/// From the top of the tall letters to the baseline, given the ink in each row. The search goes outward from the
/// middle, so that it stops before the neighbouring lines.
fn body_rows(rows: &[usize]) -> Range<usize> {
    let middle = rows.len() / 2;
    let usual = rows[middle - 4..middle + 4].iter().sum::<usize>() / 8;
    let above = rows[..middle].iter().rev().take_while(|&&ink| ink * 10 > usual).count();
    let below = rows[middle..].iter().take_while(|&&ink| ink * 3 > usual).count();
    middle - above..middle + below
}
