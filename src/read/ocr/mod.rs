//! Scans to words: find the lines, stand the page upright, read each line.

mod bitmap;
mod decode;
mod detect;
mod engine;
mod ink;
mod mend;
mod orient;
mod recognise;
mod strays;
mod tick_boxes;
mod worn_dates;

use std::path::Path;

use bitmap::Bitmap;
use detect::{Strip, detect, weighted_median};
use engine::Engine;
pub use engine::{NO_TELEMETRY, check, unload};
use recognise::{Letter, certainty, recognise};

use super::affine::Affine;
use super::{Raster, ReadError};
use crate::layout::words::{Glyph, words};
use crate::model::{Finding, FindingCode, Page, Rect, TextSource, TickBox, Word};

/// The pixels in which lines are first looked for, and the most in a second look at small print.
const FIRST_LOOK: f32 = 600_000.0;
const CLOSEST_LOOK: f32 = 1_600_000.0;
/// A logo is looked at in so many pixels a point, or in all, with so many points of paper around it.
const LOGO_SCALE: f32 = 1.6;
const LOGO_LOOK: f32 = 120_000.0;
const LOGO_MARGIN: f32 = 6.0;
/// Strips lower than this, in pixels, call for the second look, which aims at the greater height.
const SMALL_PRINT: f32 = 12.0;
const GOOD_PRINT: f32 = 17.0;
/// Beyond this tilt, in degrees, lines are looked for again on the straightened page.
const STEEP_TILT: f32 = 4.0;
/// A line read with less certainty is left out.
const LEGIBLE: f32 = 0.5;
const SURE_DIGIT: f32 = 0.9;
/// The clerk is told if more than this share of a page's lines is left out.
const MUCH_ILLEGIBLE: f32 = 0.2;

/// A picture of a page of `size` points.
pub struct Scan {
    pub raster: Raster,
    pub size: (f32, f32),
}

impl Scan {
    /// A picture of `width` by `height` pixels, which `to_scan` places on the page.
    pub fn view(&self, to_scan: Affine, width: f32, height: f32) -> Raster {
        self.raster.view(to_scan.then(self.to_pixels()), width, height)
    }

    /// The box around all that is drawn.
    fn inked(&self) -> Option<Rect> {
        self.raster.inked().map(|pixels| self.to_pixels().inverse().rect(pixels))
    }

    fn to_pixels(&self) -> Affine {
        Affine::scale(self.raster.width as f32 / self.size.0, self.raster.height as f32 / self.size.1)
    }
}

/// Reads `scan`, a picture of `page` before any turn. The words that the page has are taken as exact and kept,
/// unless the scan under them runs another way. `quarters` are those that a person chose.
pub fn read_page(scan: &Scan, page: &mut Page, quarters: Option<u8>, models: &Path) -> Result<(), ReadError> {
    engine::with(models, |engine| {
        let scale = (FIRST_LOOK / (scan.size.0 * scan.size.1)).sqrt();
        let mut found = detect(engine, scan, Affine::shift(0.0, 0.0), scan.size, scale)?;
        let mut turn = orient::upright(engine, scan, &found, quarters)?;

        let usual_height = weighted_median(found.strips.iter().map(|strip| (strip.height, strip.length)));
        let closer = usual_height.filter(|height| height * scale < SMALL_PRINT).map(|height| GOOD_PRINT / height);
        if closer.is_some() || turn.quarters != 0 || turn.tilt_degrees.abs() > STEEP_TILT {
            let (turning, size) = Affine::turning(turn, scan.size);
            let scale = closer.unwrap_or(scale).min((CLOSEST_LOOK / (size.0 * size.1)).sqrt());
            found = detect(engine, scan, turning.inverse(), size, scale)?;
            turn = orient::upright(engine, scan, &found, Some(turn.quarters))?;
        }
        let (turning, size) = Affine::turning(turn, scan.size);

        let moved = Affine::turning(page.turn, scan.size).0.inverse().then(turning);
        if turn.quarters != page.turn.quarters {
            page.words.clear();
        }
        page.words.iter_mut().for_each(|word| word.rect = moved.level_rect(word.rect));
        let mut lines = read_lines(engine, scan, found.strips, turning, &page.words)?;
        // A page with exact words gets its boxes from its drawing.
        let bitmap = page.words.is_empty().then(|| Bitmap::of(scan, (turning, size), &lines.glyphs)).flatten();
        let boxes = bitmap.as_ref().map(|bitmap| tick_boxes::take(bitmap, &mut lines.glyphs));
        bitmap.map_or(Ok(()), |bitmap| strays::read(engine, bitmap, &mut lines.glyphs))?;
        worn_dates::restore(&mut lines.glyphs);
        let mut read = words(&lines.glyphs);
        read.retain(|word| !page.words.iter().any(|known| known.rect.holds_centre_of(word.rect)));
        page.words.extend(read.into_iter().chain(boxes.iter().flatten().map(TickBox::as_word)));
        if lines.illegible_share > MUCH_ILLEGIBLE {
            let message = format!("Part of page {} is too faint, or is handwriting, and was not read.", page.number);
            page.findings.push(Finding::new(FindingCode::UnreadPage, &[], message));
        }
        if turn != page.turn {
            page.rules.clear();
        }
        page.pictures.clear();
        (page.width, page.height, page.turn, page.source) = (size.0, size.1, turn, TextSource::Ocr);
        Ok(())
    })
}

/// The words in `scan`, an upright picture of a logo.
pub fn read_logo(scan: &Scan, models: &Path) -> Result<Vec<Word>, ReadError> {
    let Some(inked) = scan.inked() else { return Ok(Vec::new()) };
    let area = inked.grown(LOGO_MARGIN);
    let (corner, size) = (Affine::shift(area.left, area.top), (area.width(), area.height()));
    let scale = (LOGO_LOOK / (size.0 * size.1)).sqrt().min(LOGO_SCALE);
    engine::with(models, |engine| {
        let strips = detect(engine, scan, corner, size, scale)?.strips;
        let mut words = words(&read_lines(engine, scan, strips, Affine::shift(0.0, 0.0), &[])?.glyphs);
        // An emblem is often taken for a letter or a digit.
        words.retain(|word| word.text == "&" || word.text.chars().count() > 1);
        Ok(words)
    })
}

struct Lines {
    glyphs: Vec<Glyph>,
    /// By length, of all the lines found.
    illegible_share: f32,
}

/// The characters on the page after `turning`, other than the lines of words that are `known` already.
fn read_lines(
    engine: &mut Engine,
    scan: &Scan,
    strips: Vec<Strip>,
    turning: Affine,
    known: &[Word],
) -> ort::Result<Lines> {
    let mut glyphs = Vec::new();
    let (mut illegible, mut whole) = (0.0, f32::EPSILON);
    for Placed { strip, placement, .. } in in_reading_order(strips, turning, known) {
        let letters = recognise(engine, scan, strip)?;
        if strip.doubtful && !is_sure_number(&letters) {
            continue;
        }
        whole += strip.length;
        if certainty(&letters) < LEGIBLE {
            illegible += if letters.len() > 2 { strip.length } else { 0.0 };
            continue;
        }
        append(&mut glyphs, &letters, placement);
    }
    mend::mend(&mut glyphs);
    Ok(Lines { glyphs, illegible_share: illegible / whole })
}

/// What is mostly a speck or a rule counts only if it is read as a number.
fn is_sure_number(letters: &[Letter]) -> bool {
    let is_digit = |letter: &Letter| letter.character.is_ascii_digit() && letter.confidence > SURE_DIGIT;
    let mut parts = letters.split(|letter| ".,".contains(letter.character));
    parts.all(|digits| !digits.is_empty() && digits.iter().all(is_digit))
}

/// Adds a line, which `placement` puts on the page, and a space after it.
fn append(glyphs: &mut Vec<Glyph>, letters: &[Letter], placement: Affine) {
    glyphs.extend(letters.iter().map(|letter| Glyph {
        character: letter.character,
        rect: placement.level_rect(letter.rect),
        bold: false,
        confidence: letter.confidence,
    }));
    glyphs.extend(glyphs.last().map(|&last| Glyph { character: ' ', ..last }));
}

/// A strip with the map from it to the upright page, and its box there.
struct Placed {
    strip: Strip,
    placement: Affine,
    rect: Rect,
}

/// The strips that are level after `turning` and are not under `known` words, row by row.
fn in_reading_order(strips: Vec<Strip>, turning: Affine, known: &[Word]) -> Vec<Placed> {
    let mut level = Vec::new();
    for strip in strips {
        let (along, across) = turning.direction(strip.angle.cos(), strip.angle.sin());
        let strip = if along < 0.0 { strip.reversed() } else { strip };
        let placement = strip.placement().then(turning);
        let rect = placement.level_rect(Rect::new(0.0, 0.0, strip.length, strip.height));
        let covered: f32 =
            known.iter().filter(|word| rect.holds_centre_of(word.rect)).map(|word| word.rect.width()).sum();
        if across.abs() < 0.3 && covered < strip.length / 2.0 {
            level.push(Placed { strip, placement, rect });
        }
    }
    level.sort_by(|a, b| a.rect.centre_y().total_cmp(&b.rect.centre_y()));
    for row in
        level.chunk_by_mut(|a, b| b.rect.centre_y() - a.rect.centre_y() < 0.3 * a.rect.height().min(b.rect.height()))
    {
        row.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
    }
    level
}
