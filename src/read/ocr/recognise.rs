//! One strip of a scan to its letters, each with its place and how sure the reading is.

use super::Scan;
use super::detect::Strip;
use super::engine::Engine;
use crate::read::Raster;
use crate::read::affine::Affine;

/// In pixels: the height at which the recogniser sees a line, the width of each slice it names, and its longest line.
pub const LINE_HEIGHT: f32 = 48.0;
const SLICE: f32 = 8.0;
const LONGEST_LINE: f32 = 3200.0;
/// The classes up to here are "nothing new" and ASCII, among which nearly every slice is settled.
const COMMON_CLASSES: usize = 96;

#[derive(Clone, Copy, Debug)]
pub struct Letter {
    /// A space stands between words.
    pub character: char,
    /// In points along the strip.
    pub left: f32,
    pub right: f32,
    pub confidence: f32,
}

/// A letter as the recogniser names it: at a point, in pixels.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    character: char,
    x: f32,
    confidence: f32,
    /// How likely a space stands before it.
    space_before: f32,
}

pub fn recognise(engine: &mut Engine, scan: &Scan, strip: Strip) -> ort::Result<Vec<Letter>> {
    let width = ((strip.length / strip.height * LINE_HEIGHT / SLICE).round() * SLICE).clamp(2.0 * SLICE, LONGEST_LINE);
    let points_per_pixel = strip.length / width;
    let to_scan = Affine::scale(points_per_pixel, strip.height / LINE_HEIGHT).then(strip.placement());
    let line = scan.view(to_scan, width, LINE_HEIGHT);
    let sightings = engine.recognise(&line, decode)?;
    let mut letters = place(&sightings, &inked_columns(&line));
    for letter in &mut letters {
        (letter.left, letter.right) = (letter.left * points_per_pixel, letter.right * points_per_pixel);
    }
    Ok(letters)
}

/// The mean confidence of the letters.
pub fn certainty(letters: &[Letter]) -> f32 {
    let shown = || letters.iter().filter(|letter| letter.character != ' ');
    shown().map(|letter| letter.confidence).sum::<f32>() / shown().count().max(1) as f32
}

/// The likeliest class of a slice other than "nothing new" and the space.
fn likeliest_letter(slice: &[f32]) -> (usize, f32) {
    let best = |end: usize| (1..end).fold((1, 0.0), |best, at| if slice[at] > best.1 { (at, slice[at]) } else { best });
    let common = best(COMMON_CLASSES);
    let elsewhere = 1.0 - slice[..COMMON_CLASSES].iter().sum::<f32>() - slice[slice.len() - 1];
    if elsewhere > common.1.max(0.05) { best(slice.len() - 1) } else { common }
}

/// Takes the likeliest class of each slice, and a class that lasts for several slices once.
fn decode(alphabet: &[char], scores: &[f32]) -> Vec<Sighting> {
    let slices: Vec<_> = scores
        .chunks_exact(alphabet.len())
        .map(|slice| (likeliest_letter(slice), slice[0], slice[slice.len() - 1]))
        .collect();
    let shown = |index: usize| {
        let &((class, score), nothing, space) = slices.get(index)?;
        (score > nothing.max(space)).then_some(class)
    };
    let mut sightings = Vec::<Sighting>::new();
    let (mut space_before, mut nothing_missed) = (0.0_f32, 1.0_f32);
    for (index, &((class, score), _, space)) in slices.iter().enumerate() {
        let before = index.checked_sub(1).and_then(shown);
        if shown(index).is_none() {
            space_before = space_before.max(space);
            // A letter that was nearly seen here, such as a faint decimal point, casts doubt on its neighbours.
            if before != Some(class) && shown(index + 1) != Some(class) {
                nothing_missed = nothing_missed.min(1.0 - score);
            }
        } else if let Some(last) = sightings.last_mut().filter(|_| before == Some(class)) {
            last.x += SLICE / 2.0;
            last.confidence = last.confidence.max(score);
        } else {
            if let Some(last) = sightings.last_mut() {
                last.confidence = last.confidence.min(nothing_missed);
            }
            let x = (index as f32 + 0.5) * SLICE;
            sightings.push(Sighting { character: alphabet[class], x, confidence: score, space_before });
            (space_before, nothing_missed) = (0.0, 1.0);
        }
    }
    if let Some(last) = sightings.last_mut() {
        last.confidence = last.confidence.min(nothing_missed);
    }
    sightings
}

/// For each column of the line, whether it has ink between the neighbouring lines above and below.
fn inked_columns(line: &Raster) -> Vec<bool> {
    let width = line.width as usize;
    let rows = &line.rgba.as_chunks::<4>().0[10 * width..38 * width];
    let mut levels: Vec<u8> = rows.iter().step_by(5).map(|pixel| pixel[1]).collect();
    levels.sort_unstable();
    let level = |share: f32| i32::from(levels[(levels.len() as f32 * share) as usize]);
    let paper = level(0.5);
    let contrast = (paper - level(0.02)).max(level(0.98) - paper);
    let is_ink = |pixel: &[u8; 4]| (i32::from(pixel[1]) - paper).abs() * 2 > contrast;
    (0..width).map(|column| rows[column..].iter().step_by(width).any(is_ink)).collect()
}

/// The longest stretch without ink between two points.
fn widest_gap(inked: &[bool], from: f32, to: f32) -> (f32, f32) {
    let mut widest = (from.midpoint(to), from.midpoint(to));
    let mut x = from.floor();
    for stretch in inked.get(from as usize..(to as usize).min(inked.len())).unwrap_or_default().chunk_by(|a, b| a == b)
    {
        let end = x + stretch.len() as f32;
        if !stretch[0] && end - x > widest.1 - widest.0 {
            widest = (x, end);
        }
        x = end;
    }
    widest
}

/// Gives each letter its width, and parts the words. The recogniser alone leaves out many spaces.
fn place(sightings: &[Sighting], inked: &[bool]) -> Vec<Letter> {
    let mut steps: Vec<f32> = sightings.windows(2).map(|pair| pair[1].x - pair[0].x).collect();
    steps.sort_by(f32::total_cmp);
    let pitch = steps.get(steps.len() / 2).copied().unwrap_or(LINE_HEIGHT / 2.0);
    let first_ink = inked.iter().position(|&ink| ink).unwrap_or(0) as f32;
    let last_ink = inked.iter().rposition(|&ink| ink).map_or(inked.len(), |column| column + 1) as f32;

    let mut letters = Vec::<Letter>::with_capacity(sightings.len());
    for (index, sighting) in sightings.iter().enumerate() {
        let mut left = first_ink.clamp(sighting.x - pitch, sighting.x - 1.0);
        if let Some(last) = letters.last_mut() {
            let before = sightings[index - 1];
            let gap = widest_gap(inked, before.x, sighting.x);
            left = before.x.midpoint(sighting.x);
            last.right = left;
            if is_word_gap(before, *sighting, gap.1 - gap.0, pitch) {
                last.right = gap.0.min(gap.1 - SLICE / 2.0).clamp(before.x + 1.0, before.x + pitch);
                left = gap.1.max(last.right).clamp(sighting.x - pitch, sighting.x - 1.0);
                let space = Letter { character: ' ', left: last.right, right: left, confidence: 1.0 };
                letters.push(space);
            }
        }
        let right = last_ink.clamp(sighting.x + 1.0, sighting.x + pitch);
        letters.push(Letter { character: sighting.character, left, right, confidence: sighting.confidence });
    }
    letters
}

fn is_word_gap(before: Sighting, after: Sighting, blank: f32, pitch: f32) -> bool {
    let step = after.x - before.x;
    let is_narrow = |sighting: Sighting| ".,:;'1il|!".contains(sighting.character);
    let usual_blank = pitch * if is_narrow(before) || is_narrow(after) { 1.1 } else { 0.75 };
    after.space_before > 0.4
        || (blank > usual_blank && step > 1.5 * pitch)
        || (after.space_before > 0.1 && blank > usual_blank * 0.7)
}
