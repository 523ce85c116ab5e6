//! Short numbers that the detector passed over: a lone `1`, or a narrow column of quantities that it took for one
//! upright line. They are ink of a digit's height, on a line with other figures, that no letter accounts for.

use std::ops::RangeInclusive;

use super::bitmap::{Bitmap, TEXT_HEIGHT};
use super::detect::Strip;
use super::engine::Engine;
use super::recognise::recognise;
use super::{Scan, is_sure_number};
use crate::layout::words::Glyph;
use crate::model::Rect;
use crate::read::affine::Affine;

/// All in pixels. An unbroken line of ink of this length is a rule, or the edge of a shaded band.
const SHORTEST_RULE: usize = 2 * TEXT_HEIGHT as usize;
const DIGIT_HEIGHTS: RangeInclusive<f32> = 10.0..=21.0;
/// A typed `|` is as narrow as a `1`, but reaches below the line.
const BAR: (f32, f32) = (4.0, 18.0);
const LONGEST_NUMBER: f32 = 4.0 * TEXT_HEIGHT;
/// Digits with at most this gap, which may hold a decimal mark, are one number. A word stands at least as far away.
const GAP: f32 = 0.45 * TEXT_HEIGHT;
/// How far a letter's ink may reach beyond its box, and the paper that the recogniser expects around a number.
const OVERHANG: f32 = 2.0;
const PAPER: (f32, f32) = (0.4 * TEXT_HEIGHT, 0.25 * TEXT_HEIGHT);
/// A page with more is full of handwriting or pictures.
const MOST_STRAYS: usize = 120;

/// Adds them to `glyphs`, and uses up the `bitmap`.
pub fn read(engine: &mut Engine, mut bitmap: Bitmap, glyphs: &mut Vec<Glyph>) -> ort::Result<()> {
    for found in find(&mut bitmap, glyphs) {
        // It is read without what stands beside it: a rule would be another `1`.
        let area = found.grown(OVERHANG / 2.0);
        let (corner, size) = (Affine::shift(area.left, area.top), (area.width(), area.height() + OVERHANG));
        let alone = Scan { raster: bitmap.picture.view(corner, size.0, size.1), size };
        let strip = Strip {
            centre: (area.width() / 2.0, area.height() / 2.0),
            angle: 0.0,
            length: area.width() + 2.0 * PAPER.0,
            height: area.height() + 2.0 * PAPER.1,
            doubtful: true,
        };
        let letters = recognise(engine, &alone, strip)?;
        if is_sure_number(&letters) {
            super::append(glyphs, &letters, strip.placement().then(corner).then(bitmap.to_page));
        }
    }
    Ok(())
}

/// Their boxes, in pixels. No ink is left in the `bitmap`.
fn find(bitmap: &mut Bitmap, glyphs: &[Glyph]) -> Vec<Rect> {
    let to_pixels = bitmap.to_page.inverse();
    let boxes = |holds: fn(char) -> bool| -> Vec<Rect> {
        glyphs.iter().filter(|it| holds(it.character)).map(|it| to_pixels.rect(it.rect)).collect()
    };
    let (letters, figures) = (boxes(|it| it != ' '), boxes(char::is_numeric));
    erase_rules(bitmap);
    let width = bitmap.width;
    for (x, y) in letters.iter().flat_map(|letter| Bitmap::pixels(letter.grown(OVERHANG))).filter(|it| it.0 < width) {
        bitmap.ink.get_mut(y * width + x).into_iter().for_each(|ink| *ink = false);
    }
    let mut digits = patches(&mut bitmap.ink, width);
    digits.retain(|it| DIGIT_HEIGHTS.contains(&it.height()) && !(it.width() <= BAR.0 && it.height() >= BAR.1));
    digits.sort_by(|a, b| a.left.total_cmp(&b.left));
    let is_level = |own: Rect, other: Rect| own.overlap_y(other) * 2.0 > own.height();
    let mut numbers: Vec<Rect> = Vec::new();
    for digit in digits {
        if numbers.len() > MOST_STRAYS {
            return Vec::new();
        }
        match numbers.iter_mut().find(|number| is_level(digit, **number) && digit.left - number.right < GAP) {
            Some(number) => *number = number.union(digit),
            None => numbers.push(digit),
        }
    }
    numbers.retain(|&number| {
        number.width() < LONGEST_NUMBER
            && figures.iter().any(|figure| is_level(number, *figure))
            && letters.iter().all(|letter| !is_level(number, *letter) || -letter.overlap_x(number) > GAP)
    });
    numbers
}

fn erase_rules(bitmap: &mut Bitmap) {
    let width = bitmap.width;
    let mut kept = bitmap.ink.clone();
    // How many pixels of ink lie unbroken above each of a row, and to the left of the present one.
    let (mut above, mut before) = (vec![0; width], 0);
    for (y, row) in bitmap.ink.chunks_exact(width).enumerate() {
        for (x, (&is_ink, above)) in row.iter().zip(&mut above).enumerate() {
            (*above, before) = if is_ink { (*above + 1, if x == 0 { 1 } else { before + 1 }) } else { (0, 0) };
            for (length, along, across) in [(*above, width, 1), (before, 1, width)] {
                let new = if length == SHORTEST_RULE { SHORTEST_RULE } else { usize::from(length > SHORTEST_RULE) };
                let pixels = (0..new).map(|back| y * width + x - back * along);
                // A rule's ragged edges go with it.
                for at in pixels.flat_map(|at| [at.saturating_sub(across), at, at + across]) {
                    kept.get_mut(at).into_iter().for_each(|ink| *ink = false);
                }
            }
        }
    }
    bitmap.ink = kept;
}

/// The box of each connected patch of ink.
fn patches(ink: &mut [bool], width: usize) -> Vec<Rect> {
    let pixel = |at: usize| {
        let (x, y) = ((at % width) as f32, (at / width) as f32);
        Rect::new(x, y, x + 1.0, y + 1.0)
    };
    let (mut patches, mut open) = (Vec::new(), Vec::new());
    for start in 0..ink.len() {
        if !std::mem::take(&mut ink[start]) {
            continue;
        }
        let mut patch = pixel(start);
        open.push(start);
        while let Some(at) = open.pop() {
            patch = patch.union(pixel(at));
            let (x, rows) = (at % width, [at.wrapping_sub(width), at, at + width]);
            let sides =
                |at: usize| [at.wrapping_sub(usize::from(x > 0)), at, at.wrapping_add(usize::from(x + 1 < width))];
            open.extend(rows.into_iter().flat_map(sides).filter(|&it| ink.get_mut(it).is_some_and(std::mem::take)));
        }
        patches.push(patch);
    }
    patches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::Raster;

    /// The left edges and widths of what is found on a page with a digit at 20, 40 and these inked rectangles.
    fn strays(inked: &[[usize; 4]]) -> Vec<(f32, f32)> {
        let mut raster = Raster::white(300.0, 120.0);
        for [left, top, width, height] in inked.iter().chain(&[[20, 42, 10, 14]]) {
            for y in *top..top + height {
                raster.rgba[4 * (y * 300 + left)..][..4 * width].fill(40);
            }
        }
        let glyphs = [Glyph { character: '7', rect: Rect::new(20.0, 40.0, 30.0, 60.0), bold: false, confidence: 1.0 }];
        let size = (300.0, 120.0);
        let mut bitmap = Bitmap::of(&Scan { raster, size }, (Affine::shift(0.0, 0.0), size), &glyphs).unwrap();
        find(&mut bitmap, &glyphs).into_iter().map(|it| (it.left, it.width())).collect()
    }

    #[test]
    fn digits_on_a_line_with_figures_are_found_also_where_they_touch_a_rule() {
        assert_eq!(strays(&[[100, 42, 3, 14]]), [(100.0, 3.0)]);
        assert_eq!(strays(&[[100, 42, 3, 14], [107, 42, 9, 14], [116, 0, 2, 120]]), [(100.0, 15.0)]);
    }

    #[test]
    fn specks_rules_and_parts_of_words_are_not() {
        let cases = [
            ("a speck", [100, 50, 3, 3]),
            ("a rule", [100, 10, 2, 90]),
            ("a typed bar", [100, 41, 2, 19]),
            ("off every line", [100, 80, 3, 14]),
            ("the end of a word", [35, 42, 3, 14]),
        ];
        cases.into_iter().for_each(|(what, inked)| assert_eq!(strays(&[inked]), [], "{what}"));
    }
}
