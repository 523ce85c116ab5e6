//! Pixels.

/// An opaque picture: red, green, blue and alpha for each pixel, row by row from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Raster {
    pub(super) fn white(width: f32, height: f32) -> Self {
        let [width, height] = [width, height].map(|side| (side.round() as u32).max(1));
        Self { width, height, rgba: vec![255; width as usize * height as usize * 4] }
    }
}
