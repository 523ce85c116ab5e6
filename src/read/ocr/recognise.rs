//! One strip of a scan to its letters, each with its place and how sure the reading is.

use super::Scan;
use super::decode::{SLICE, Sighting, decode};
use super::detect::{Strip, weighted_median};
use super::engine::Engine;
use super::ink::Ink;
use crate::layout::words::line_high;
use crate::model::Rect;
use crate::read::affine::Affine;

/// In pixels: the height at which the recogniser sees a line, and its longest line.
pub const LINE_HEIGHT: f32 = 48.0;
const LONGEST_LINE: f32 = 3200.0;

#[derive(Clone, Copy, Debug)]
pub struct Letter {
    /// A space stands between words.
    pub character: char,
    /// In points from the corner of the strip.
    pub rect: Rect,
    pub confidence: f32,
}

pub fn recognise(engine: &mut Engine, scan: &Scan, strip: Strip) -> ort::Result<Vec<Letter>> {
    let mut look = |stretch: f32| {
        let width = stretch * strip.length / strip.height * LINE_HEIGHT;
        let width = ((width / SLICE).round() * SLICE).clamp(2.0 * SLICE, LONGEST_LINE);
        let to_strip = Affine::scale(strip.length / width, strip.height / LINE_HEIGHT);
        let line = scan.view(to_strip.then(strip.placement()), width, LINE_HEIGHT);
        engine.recognise(&line, decode).map(|sightings| (sightings, line, to_strip))
    };
    let mut seen = look(1.0)?;
    if has_crowded_repeats(&seen.0) {
        seen = look(1.4)?;
    }
    let (sightings, line, to_strip) = seen;
    let letters = place(without_rules(&sightings), &Ink::of(&line));
    Ok(letters.into_iter().map(|letter| Letter { rect: to_strip.rect(letter.rect), ..letter }).collect())
}

/// A table's upright rule at either end of a line looks like a bar or a bracket without its partner.
fn without_rules(mut line: &[Sighting]) -> &[Sighting] {
    let holds = |line: &[Sighting], partner| line.iter().any(|sighting| sighting.character == partner);
    if let [first, rest @ ..] = line
        && (first.character == '|' || (first.character == '[' && !holds(rest, ']')))
    {
        line = rest;
    }
    if let [rest @ .., last] = line
        && (last.character == '|' || (last.character == ']' && !holds(rest, '[')))
    {
        line = rest;
    }
    line
}

/// A digit printed twice needs a slice of nothing in between, so narrow type loses some of `0000`.
fn has_crowded_repeats(line: &[Sighting]) -> bool {
    line.windows(3).any(|three| {
        three.iter().all(|sighting| sighting.character == three[0].character && sighting.character.is_ascii_digit())
            && three[2].x - three[0].x <= 4.0 * SLICE
    })
}

/// The mean confidence of the letters.
pub fn certainty(letters: &[Letter]) -> f32 {
    let shown = || letters.iter().filter(|letter| letter.character != ' ');
    shown().map(|letter| letter.confidence).sum::<f32>() / shown().count().max(1) as f32
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    weighted_median(values.map(|value| (value, 1.0)))
}

/// Gives each letter its width, and parts the words.
fn place(sightings: &[Sighting], ink: &Ink) -> Vec<Letter> {
    let gaps: Vec<_> = sightings.windows(2).map(|pair| ink.widest_gap(pair[0].x, pair[1].x)).collect();
    let pitch = median(sightings.windows(2).map(|pair| pair[1].x - pair[0].x)).unwrap_or(LINE_HEIGHT / 2.0);
    let usual_gap = median(gaps.iter().map(|gap| gap.end - gap.start)).unwrap_or(0.0).min(SLICE);
    let extent = ink.extent();
    let letter = |character, left, right, confidence| {
        let rect = line_high(left..right, ink.baseline, ink.font_size);
        Letter { character, rect, confidence }
    };

    let mut letters = Vec::<Letter>::with_capacity(sightings.len());
    for (index, sighting) in sightings.iter().enumerate() {
        let mut left = extent.start.clamp(sighting.x - 1.5 * pitch, sighting.x - 1.0);
        if let Some(Letter { rect: last, .. }) = letters.last_mut() {
            let (before, gap) = (sightings[index - 1], &gaps[index - 1]);
            left = before.x.midpoint(sighting.x);
            last.right = left;
            if starts_word(sightings, index, gap.end - gap.start - usual_gap, pitch) {
                let end = gap.start.min(gap.end - SLICE / 2.0).clamp(before.x + 1.0, before.x + pitch);
                last.right = end;
                left = gap.end.max(end).clamp(sighting.x - 1.5 * pitch, sighting.x - 1.0);
                letters.push(letter(' ', end, left, 1.0));
            }
        }
        let right = extent.end.clamp(sighting.x + 1.0, sighting.x + pitch);
        letters.push(letter(sighting.character, left, right, sighting.confidence));
    }
    letters
}

/// The recogniser leaves out spaces that it half sees, so the less likely it finds one, the more `extra_blank`
/// pixels beyond the line's usual gap it takes. Blank alone does not do: faint print is full of holes.
fn starts_word(line: &[Sighting], index: usize, extra_blank: f32, pitch: f32) -> bool {
    let at = |offset: isize| index.checked_add_signed(offset).and_then(|at| line.get(at));
    let is = |offset, test: fn(char) -> bool| at(offset).is_some_and(|sighting| test(sighting.character));
    let is_digit = |offset| is(offset, |c| c.is_ascii_digit());
    let step = line[index].x - line[index - 1].x;

    // A typewriter leaves as much room after a decimal point as other type leaves between words.
    // In a line with words, a longer number may be a year after its day.
    let has_decimals = is_digit(1) && (!is_digit(2) || line.iter().all(|it| !it.character.is_alphabetic()));
    let is_decimal = is_digit(-2) && is(-1, |c| ".,".contains(c)) && is_digit(0) && has_decimals;
    if is_decimal && line[index].x - line[index - 2].x < 2.7 * pitch {
        return false;
    }
    let follows_label = is(-2, char::is_alphabetic) && is(-1, |c| ":：".contains(c)) && is(0, char::is_alphanumeric);
    let needed_blank = match line[index].space_before {
        0.5.. => f32::MIN,
        0.3.. => 4.0,
        0.1.. => 7.0,
        0.01.. => 12.0,
        _ => f32::MAX,
    };
    follows_label || extra_blank >= needed_blank || step > (2.6 * pitch).max(LINE_HEIGHT)
}
