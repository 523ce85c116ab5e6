//! The tick boxes of a scan: free-standing squares of about the text's size.

use super::bitmap::Bitmap;
use crate::layout::words::Glyph;
use crate::model::{Rect, TickBox};

/// In pixels.
const SIDES: std::ops::RangeInclusive<usize> = 13..=40;
/// As shares of a side: how far the two sides may differ, the rim in which no mark is looked for, and the paper
/// around a box, which a letter within a word lacks.
const UNEVEN: f32 = 0.13;
const RIM: f32 = 0.25;
const MARGIN: f32 = 0.3;
/// The share of ink: within a box from which it is ticked, from which it is a bullet, and around it at most.
const TICKED: f32 = 0.06;
const FILLED: f32 = 0.9;
const STRAY: f32 = 0.1;
/// A letter or digit that is read so surely is no mark, unless it looks like one.
const LEGIBLE: f32 = 0.9;
const LIKE_MARKS: &str = "xXvV";

/// Finds the boxes, and takes what was read in them out of `glyphs`.
pub fn take(bitmap: &Bitmap, glyphs: &mut [Glyph]) -> Vec<TickBox> {
    let mut boxes = bitmap.boxes();
    boxes.iter_mut().for_each(|found| found.rect = bitmap.to_page.rect(found.rect));
    boxes.retain(|found| is_for_ticking(found, glyphs));
    for glyph in glyphs.iter_mut().filter(|glyph| boxes.iter().any(|found| found.rect.holds_centre_of(glyph.rect))) {
        glyph.character = ' ';
    }
    boxes
}

/// It stands in a line of text, and is no square letter of a word nor a frame around a character.
fn is_for_ticking(found: &TickBox, glyphs: &[Glyph]) -> bool {
    let is_written = |at: usize| {
        let Glyph { character, confidence, .. } = glyphs[at];
        let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| glyphs.get(at));
        let is_in_a_word = beside.into_iter().any(|it| it.character != ' ');
        character.is_ascii_alphanumeric()
            && !(found.checked && LIKE_MARKS.contains(character))
            && (is_in_a_word || confidence > LEGIBLE)
    };
    let is_inside = |at: &usize| found.rect.holds_centre_of(glyphs[*at].rect);
    let level = || (0..glyphs.len()).filter(|&at| glyphs[at].rect.overlap_y(found.rect) > 0.0);
    level().any(|at| glyphs[at].character.is_alphabetic() && !is_inside(&at))
        && !level().filter(is_inside).any(is_written)
}

impl Bitmap {
    /// The length of the line that starts here, which may wander by a pixel.
    fn across(&self, x: usize, y: usize) -> usize {
        (x..x + SIDES.end() + 1).take_while(|&x| self.at(x, y) || self.at(x, y + 1)).count()
    }

    fn down(&self, x: usize, y: usize) -> usize {
        (y..y + SIDES.end() + 1).take_while(|&y| self.at(x, y) || self.at(x + 1, y)).count()
    }

    /// How many pixels within a box are ink, and how many it has.
    fn count(&self, rect: Rect) -> (f32, f32) {
        Self::pixels(rect).fold((0.0, 0.0), |(ink, all), (x, y)| (ink + f32::from(self.at(x, y)), all + 1.0))
    }

    fn boxes(&self) -> Vec<TickBox> {
        let mut boxes: Vec<TickBox> = Vec::new();
        let inked = (self.width..self.ink.len()).filter(|&at| self.ink[at] && !self.ink[at - 1]);
        for found in inked.filter_map(|at| self.box_from(at % self.width, at / self.width)) {
            boxes.extend(Some(found).filter(|new| boxes.iter().all(|known| !known.rect.intersects(new.rect))));
        }
        boxes
    }

    /// The box whose top left corner this is.
    fn box_from(&self, x: usize, y: usize) -> Option<TickBox> {
        let width = Some(self.across(x, y)).filter(|side| SIDES.contains(side))?;
        let height = Some(self.down(x, y)).filter(|side| SIDES.contains(side))?;
        let (side, rect) =
            (width.max(height) as f32, Rect::new(x as f32, y as f32, (x + width) as f32, (y + height) as f32));
        let is_closed =
            self.across(x + 1, y + height - 2) + 2 >= width && self.down(x + width - 2, y + 1) + 2 >= height;
        let (right, bottom) = (x + width - 1, y + height - 1);
        // A round letter has none on the right. A corner may be blurred by a pixel.
        let has_corners = [y, bottom - 1].into_iter().all(|y| self.at(right, y) || self.at(right, y + 1));
        if !is_closed || !has_corners || width.abs_diff(height) as f32 > UNEVEN * side {
            return None;
        }
        let (inner, outer) = (self.count(rect.grown(1.0)), self.count(rect.grown(MARGIN * side + 1.0)));
        let (ink, inside) = self.count(rect.grown(-RIM * side));
        let is_free = outer.0 - inner.0 <= STRAY * (outer.1 - inner.1);
        (is_free && ink < FILLED * inside).then_some(TickBox { checked: ink >= TICKED * inside, rect, label: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::Raster;
    use crate::read::affine::Affine;
    use crate::read::ocr::Scan;

    /// The boxes of a page with a letter at the right, and with these inked rectangles and this letter read in them.
    fn boxes(inked: &[[usize; 4]], read: char) -> (Vec<bool>, String) {
        let mut raster = Raster::white(200.0, 100.0);
        for [left, top, width, height] in inked {
            for y in *top..top + height {
                raster.rgba[4 * (y * 200 + left)..][..4 * width].fill(40);
            }
        }
        let glyph = |character, left: f32| Glyph {
            character,
            rect: Rect::new(left, 38.0, left + 10.0, 58.0),
            bold: false,
            confidence: 1.0,
        };
        let (size, mut glyphs) = ((200.0, 100.0), vec![glyph(read, 44.0), glyph('P', 80.0)]);
        let bitmap = Bitmap::of(&Scan { raster, size }, (Affine::shift(0.0, 0.0), size), &glyphs).unwrap();
        let found = take(&bitmap, &mut glyphs);
        (found.iter().map(|it| it.checked).collect(), glyphs.iter().map(|it| it.character).collect())
    }

    const SQUARE: [[usize; 4]; 4] = [[40, 39, 18, 2], [40, 55, 18, 2], [40, 39, 2, 18], [56, 39, 2, 18]];
    const MARK: [usize; 4] = [46, 45, 6, 3];

    #[test]
    fn a_square_is_a_box_and_replaces_what_was_read_in_it() {
        assert_eq!(boxes(&SQUARE, '口'), (vec![false], " P".to_owned()));
        assert_eq!(boxes(&[&SQUARE[..], &[MARK]].concat(), 'X'), (vec![true], " P".to_owned()));
    }

    #[test]
    fn cells_bullets_letters_and_boxed_digits_are_no_boxes() {
        let with = |more: [usize; 4]| [&SQUARE[..], &[more]].concat();
        let cases = [
            ("a cell", with([10, 39, 150, 2]), 'X'),
            ("a bullet", with([40, 39, 18, 18]), 'X'),
            ("a letter within a word", with([60, 39, 8, 18]), '口'),
            ("a square letter", SQUARE.to_vec(), 'O'),
            ("a boxed digit", with(MARK), '7'),
            ("an open corner", SQUARE[..3].to_vec(), 'C'),
        ];
        for (what, inked, read) in cases {
            assert_eq!(boxes(&inked, read), (vec![], format!("{read}P")), "{what}");
        }
    }
}
