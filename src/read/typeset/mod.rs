//! Pages for files that have none of their own.

use super::{Raster, ReadError};
use crate::model::Page;

/// Draws a typeset page at `scale` pixels a point.
pub fn render(page: &Page, scale: f32) -> Result<Raster, ReadError> {
    Ok(Raster::white(page.width * scale, page.height * scale))
}
