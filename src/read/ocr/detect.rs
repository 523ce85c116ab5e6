//! Where the lines of text are on a scan, and which way they run.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::Scan;
use super::engine::Engine;
use crate::read::affine::Affine;

/// The publisher's settings: the least score of a pixel and of a whole line, and how much a core is grown.
const PIXEL_SCORE: f32 = 0.2;
const LINE_SCORE: f32 = 0.45;
const GROWTH: f32 = 1.4;
/// A core this many times as long as it is thick shows its own direction.
const ELONGATED: f32 = 3.0;

/// A box at an angle around one line of text, in the points of the scan.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    pub centre: (f32, f32),
    /// The way the text runs, in radians clockwise.
    pub angle: f32,
    pub length: f32,
    pub height: f32,
    /// Mostly a speck or a rule, but a lone `1` in a table scores as low.
    pub doubtful: bool,
}

impl Strip {
    /// From points along and down the strip, counted from its corner, to the scan.
    pub fn placement(self) -> Affine {
        Affine::shift(-self.length / 2.0, -self.height / 2.0)
            .then(Affine::rotation(self.angle))
            .then(Affine::shift(self.centre.0, self.centre.1))
    }

    pub fn reversed(self) -> Self {
        Self { angle: self.angle + PI, ..self }
    }
}

pub struct Detection {
    pub strips: Vec<Strip>,
    /// The way most text runs on the scan, or else the opposite way: only reading it tells which.
    pub angle: f32,
}

/// The pixels of one line's core.
struct Core {
    pixels: Vec<(f32, f32)>,
    /// Its own direction, if it is long enough to have one, and its length.
    axis: Option<(f32, f32)>,
    doubtful: bool,
}

/// Finds the lines in an area of `size` points, which `area` places on the scan, looking at `scale` pixels a point.
pub fn detect(engine: &mut Engine, scan: &Scan, area: Affine, size: (f32, f32), scale: f32) -> ort::Result<Detection> {
    let [width, height] = [size.0, size.1].map(|side| (side * scale / 32.0).ceil().clamp(1.0, 256.0) * 32.0);
    let to_scan = Affine::scale(1.0 / scale, 1.0 / scale).then(area);
    let cores = cores(engine.detect(&scan.view(to_scan, width, height))?, width as usize);
    let angle = main_angle(&cores);
    let on_scan = |angle: f32| {
        let (x, y) = to_scan.direction(angle.cos(), angle.sin());
        y.atan2(x)
    };
    let strips = cores.iter().map(|core| {
        let strip = core.strip(angle);
        Strip {
            centre: to_scan.point(strip.centre.0, strip.centre.1),
            angle: on_scan(strip.angle),
            length: strip.length / scale,
            height: strip.height / scale,
            ..strip
        }
    });
    Ok(Detection { strips: strips.collect(), angle: on_scan(angle) })
}

/// The connected patches of likely pixels.
fn cores(mut scores: Vec<f32>, width: usize) -> Vec<Core> {
    let mut cores = Vec::new();
    for start in 0..scores.len() {
        if scores[start] <= PIXEL_SCORE {
            continue;
        }
        let mut total = std::mem::take(&mut scores[start]);
        let (mut pixels, mut open) = (Vec::new(), vec![start]);
        while let Some(at) = open.pop() {
            let column = at % width;
            pixels.push((column as f32 + 0.5, (at / width) as f32 + 0.5));
            let sides = [(column > 0).then(|| at - 1), (column + 1 < width).then_some(at + 1)];
            for next in sides.into_iter().chain([at.checked_sub(width), Some(at + width)]).flatten() {
                if let Some(score) = scores.get_mut(next).filter(|score| **score > PIXEL_SCORE) {
                    total += std::mem::take(score);
                    open.push(next);
                }
            }
        }
        if pixels.len() >= 6 {
            cores.push(Core { axis: axis(&pixels), doubtful: total < LINE_SCORE * pixels.len() as f32, pixels });
        }
    }
    cores
}

/// The direction of greatest spread, between a quarter turn to the left and to the right, and the length that way.
fn axis(pixels: &[(f32, f32)]) -> Option<(f32, f32)> {
    let count = pixels.len() as f32;
    let (first_x, first_y) = pixels[0];
    let mean = |value: &dyn Fn(f32, f32) -> f32| {
        pixels.iter().map(|&(x, y)| value(x - first_x, y - first_y)).sum::<f32>() / count
    };
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let (xx, yy) = (mean(&|x, _| (x - mean_x).powi(2)), mean(&|_, y| (y - mean_y).powi(2)));
    let xy = mean(&|x, y| (x - mean_x) * (y - mean_y));
    let lean = (xx - yy).hypot(2.0 * xy);
    let (along, across) = ((xx + yy + lean) / 2.0, (xx + yy - lean) / 2.0);
    (along > across * ELONGATED * ELONGATED).then(|| ((2.0 * xy).atan2(xx - yy) / 2.0, (12.0 * along).sqrt()))
}

/// How far a line at `angle` is turned from one at `reference`, whichever way along it each is taken.
fn deviation(angle: f32, reference: f32) -> f32 {
    (angle - reference + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2
}

/// The median direction, by length, of the lines that run with the majority.
fn main_angle(cores: &[Core]) -> f32 {
    let axes = || cores.iter().filter_map(|core| core.axis);
    let pull = |part: fn(f32) -> f32| axes().map(|(angle, length)| part(2.0 * angle) * length).sum::<f32>();
    let rough = if axes().next().is_some() { pull(f32::sin).atan2(pull(f32::cos)) / 2.0 } else { 0.0 };
    let deviations = axes().map(|(angle, length)| (deviation(angle, rough), length * length));
    rough + weighted_median(deviations.filter(|(deviation, _)| deviation.abs() < FRAC_PI_4)).unwrap_or(0.0)
}

/// Of pairs of a value and its weight.
pub fn weighted_median(pairs: impl Iterator<Item = (f32, f32)>) -> Option<f32> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = pairs.iter().map(|pair| pair.1).sum::<f32>() / 2.0;
    let middle = pairs.into_iter().find(|pair| {
        left -= pair.1;
        left <= 0.0
    });
    middle.map(|pair| pair.0)
}

impl Core {
    /// The line that this is the core of, in pixels. A short one is taken to run like the rest of the page.
    fn strip(&self, main_angle: f32) -> Strip {
        let own = self.axis.map(|(angle, _)| deviation(angle, main_angle));
        let angle = main_angle + own.unwrap_or(0.0);
        let (sin, cos) = angle.sin_cos();
        let (mut least, mut most) = ((f32::MAX, f32::MAX), (f32::MIN, f32::MIN));
        for &(x, y) in &self.pixels {
            let (along, across) = (x * cos + y * sin, y * cos - x * sin);
            (least, most) = ((least.0.min(along), least.1.min(across)), (most.0.max(along), most.1.max(across)));
        }
        let (length, height) = (most.0 - least.0 + 1.0, most.1 - least.1 + 1.0);
        let margin = GROWTH * length * height / (length + height);
        let centre = Affine::rotation(angle).point(least.0.midpoint(most.0), least.1.midpoint(most.1));
        Strip { centre, angle, length: length + margin, height: height + margin, doubtful: self.doubtful }
    }
}
