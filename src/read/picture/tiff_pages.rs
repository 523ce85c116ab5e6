//! The pages of a TIFF.

use std::io::Cursor;

use tiff::decoder::Decoder;
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::as_pdf::{GROUP_3, GROUP_4, HUFFMAN, JPEG, PALETTE, Packing, WHITE_IS_ZERO};
use crate::read::{ReadError, limits};

pub struct TiffPage {
    /// Which of the file's directories describes it, and where that starts.
    index: usize,
    start: u64,
    pub pixels: (u32, u32),
    /// How many times as high as wide a pixel is: 2 in an ordinary fax.
    pub pixel_shape: f32,
    pub needs_pdf: bool,
}

fn damaged(error: TiffError) -> ReadError {
    match error {
        TiffError::IoError(_) => ReadError::damaged("picture", "it is cut short"),
        error => ReadError::damaged("picture", error),
    }
}

/// Previews are left out.
pub fn pages(bytes: &[u8]) -> Result<Vec<TiffPage>, ReadError> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut pages = Vec::new();
    for index in 0.. {
        if pages.is_empty() || number(&mut decoder, Tag::NewSubfileType, 0) & 1 == 0 {
            pages.push(TiffPage::of(&mut decoder, index).map_err(damaged)?);
        }
        limits::check_pages(pages.len())?;
        if !decoder.more_images() {
            break;
        }
        decoder.next_image().map_err(damaged)?;
    }
    Ok(pages)
}

fn number(decoder: &mut Decoder<Cursor<&[u8]>>, tag: Tag, default: u32) -> u32 {
    decoder.get_tag_u32_vec(tag).ok().and_then(|values| values.first().copied()).unwrap_or(default)
}

impl TiffPage {
    fn of(decoder: &mut Decoder<Cursor<&[u8]>>, index: usize) -> TiffResult<Self> {
        let mut resolution = |tag| match decoder.get_tag_u32_vec(tag).as_deref() {
            Ok(&[dots, length]) => dots as f32 / length as f32,
            _ => f32::NAN,
        };
        let pixel_shape = resolution(Tag::XResolution) / resolution(Tag::YResolution);
        let needs_pdf = matches!(number(decoder, Tag::Compression, 1), HUFFMAN | GROUP_3 | GROUP_4 | JPEG)
            || matches!(number(decoder, Tag::BitsPerSample, 1), 2 | 4)
            || number(decoder, Tag::PhotometricInterpretation, 0) == PALETTE;
        Ok(Self {
            index,
            start: decoder.ifd_pointer().map_or(0, |pointer| pointer.0),
            pixels: decoder.dimensions()?,
            pixel_shape: if (0.25..=4.0).contains(&pixel_shape) { pixel_shape } else { 1.0 },
            needs_pdf: needs_pdf && decoder.get_tag(Tag::StripOffsets).is_ok(),
        })
    }

    /// Makes this page the first of its file, which is the only one that `image` decodes.
    pub fn put_first(&self, tiff: &mut [u8]) {
        match tiff[..4] {
            [b'I', _, 42, _] => tiff[4..8].copy_from_slice(&(self.start as u32).to_le_bytes()),
            [b'M', _, _, 42] => tiff[4..8].copy_from_slice(&(self.start as u32).to_be_bytes()),
            [b'I', ..] => tiff[8..16].copy_from_slice(&self.start.to_le_bytes()),
            _ => tiff[8..16].copy_from_slice(&self.start.to_be_bytes()),
        }
    }

    pub fn as_pdf(&self, tiff: &[u8]) -> Result<Vec<u8>, ReadError> {
        let mut decoder = Decoder::new(Cursor::new(tiff)).map_err(damaged)?;
        decoder.seek_to_image(self.index).map_err(damaged)?;
        let height = self.pixels.1;
        let rows = number(&mut decoder, Tag::RowsPerStrip, height).clamp(1, height.max(1));
        let starts = decoder.get_tag_u64_vec(Tag::StripOffsets).map_err(damaged)?;
        let lengths = decoder.get_tag_u64_vec(Tag::StripByteCounts).map_err(damaged)?;
        let strip = |(start, length): (u64, u64)| tiff.get(start as usize..)?.get(..length as usize);
        let strips: Option<Vec<&[u8]>> = starts.into_iter().zip(lengths).map(strip).collect();
        let strips = strips.ok_or_else(|| ReadError::damaged("picture", "it is cut short"))?;
        Ok(packing(&mut decoder).pdf(self.pixels, rows, &strips))
    }
}

fn packing(decoder: &mut Decoder<Cursor<&[u8]>>) -> Packing {
    let planes = decoder.get_tag_u16_vec(Tag::ColorMap).unwrap_or_default();
    let entries = planes.len() / 3;
    Packing {
        compression: number(decoder, Tag::Compression, 1),
        colours: number(decoder, Tag::PhotometricInterpretation, WHITE_IS_ZERO),
        bits: number(decoder, Tag::BitsPerSample, 1),
        samples: number(decoder, Tag::SamplesPerPixel, 1),
        predictor: number(decoder, Tag::Predictor, 1),
        group_3_options: number(decoder, Tag::from_u16_exhaustive(292), 0),
        lowest_bit_first: number(decoder, Tag::FillOrder, 1) == 2,
        palette: (0..entries * 3).map(|at| (planes[at % 3 * entries + at / 3] >> 8) as u8).collect(),
        jpeg_tables: decoder.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default(),
    }
}
