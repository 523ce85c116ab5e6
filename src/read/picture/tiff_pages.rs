//! The pages of a TIFF. Those of faxes and office scanners, which `image` cannot decode, are wrapped as PDF:
//! both formats pack pixels in the same ways, and PDFium knows them all.

use std::io::Cursor;

use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref};
use tiff::decoder::Decoder;
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use crate::read::{ReadError, limits};

const HUFFMAN: u32 = 2;
const GROUP_3: u32 = 3;
const GROUP_4: u32 = 4;
const LZW: u32 = 5;
const JPEG: u32 = 7;
const PACKED_BITS: u32 = 32773;
const WHITE_IS_ZERO: u32 = 0;
const PALETTE: u32 = 3;
const LUMA_AND_CHROMA: u32 = 6;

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

    /// A PDF of one page, a point for each pixel.
    pub fn as_pdf(&self, tiff: &[u8]) -> Result<Vec<u8>, ReadError> {
        let mut decoder = Decoder::new(Cursor::new(tiff)).map_err(damaged)?;
        decoder.seek_to_image(self.index).map_err(damaged)?;
        let (width, height) = self.pixels;
        let rows = number(&mut decoder, Tag::RowsPerStrip, height).clamp(1, height.max(1));
        let starts = decoder.get_tag_u64_vec(Tag::StripOffsets).map_err(damaged)?;
        let lengths = decoder.get_tag_u64_vec(Tag::StripByteCounts).map_err(damaged)?;
        let packing = Packing::of(&mut decoder);

        let [catalog, tree, page, contents] = [1, 2, 3, 4].map(Ref::new);
        let (mut pdf, mut content, mut strips) = (Pdf::new(), Content::new(), Vec::new());
        for ((start, length), top) in starts.into_iter().zip(lengths).zip((0..height).step_by(rows as usize)) {
            let data = tiff.get(start as usize..).and_then(|rest| rest.get(..length as usize));
            let data = data.ok_or_else(|| ReadError::damaged("picture", "it is cut short"))?;
            let (id, name, rows) = (Ref::new(5 + strips.len() as i32), format!("S{top}"), rows.min(height - top));
            packing.write_strip(&mut pdf, id, data, width as i32, rows as i32);
            let place = [width, 0, 0, rows, 0, height - top - rows].map(|value| value as f32);
            content.save_state().transform(place).x_object(Name(name.as_bytes())).restore_state();
            strips.push((name, id));
        }
        pdf.catalog(catalog).pages(tree);
        pdf.pages(tree).kids([page]).count(1);
        let mut page = pdf.page(page);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width as f32, height as f32)).contents(contents);
        page.resources().x_objects().pairs(strips.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
        page.finish();
        pdf.stream(contents, &content.finish());
        Ok(pdf.finish())
    }
}

/// How the pixels of each strip are stored.
struct Packing {
    compression: u32,
    colours: u32,
    bits: u32,
    samples: u32,
    predictor: u32,
    group_3_options: u32,
    lowest_bit_first: bool,
    /// Red, green and blue of each entry.
    palette: Vec<u8>,
    jpeg_tables: Vec<u8>,
}

impl Packing {
    fn of(decoder: &mut Decoder<Cursor<&[u8]>>) -> Self {
        let planes = decoder.get_tag_u16_vec(Tag::ColorMap).unwrap_or_default();
        let entries = planes.len() / 3;
        Self {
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

    fn write_strip(&self, pdf: &mut Pdf, id: Ref, data: &[u8], width: i32, rows: i32) {
        let data: Vec<u8> = match (self.jpeg_tables.split_last_chunk::<2>(), data.get(2..)) {
            // The shared tables lose their closing mark, and the strip its opening one.
            (Some((tables, _)), Some(data)) => [tables, data].concat(),
            _ if self.lowest_bit_first => data.iter().map(|byte| byte.reverse_bits()).collect(),
            _ => data.to_vec(),
        };
        let mut image = pdf.image_xobject(id, &data);
        image.width(width).height(rows).bits_per_component(self.bits as i32);
        match (self.colours, self.samples) {
            (PALETTE, _) => {
                let last = self.palette.len() as i32 / 3 - 1;
                image.color_space().indexed(Name(b"DeviceRGB"), last, &self.palette);
            }
            (_, 1) => image.color_space().device_gray(),
            (_, 3) => image.color_space().device_rgb(),
            _ => image.color_space().device_cmyk(),
        }
        if self.colours == WHITE_IS_ZERO {
            image.decode([1.0, 0.0]);
        }
        image.filter(match self.compression {
            1 => return,
            HUFFMAN | GROUP_3 | GROUP_4 => Filter::CcittFaxDecode,
            LZW => Filter::LzwDecode,
            JPEG => Filter::DctDecode,
            PACKED_BITS => Filter::RunLengthDecode,
            _ => Filter::FlateDecode,
        });
        // Each filter takes its own settings from these and overlooks the rest.
        let dimensions = if self.compression == GROUP_4 { -1 } else { self.group_3_options as i32 & 1 };
        let mut settings = image.insert(Name(b"DecodeParms")).dict();
        settings.pair(Name(b"Columns"), width).pair(Name(b"Rows"), rows).pair(Name(b"K"), dimensions);
        settings.pair(Name(b"BlackIs1"), true).pair(Name(b"EndOfLine"), self.compression == GROUP_3);
        settings.pair(Name(b"EncodedByteAlign"), self.compression == HUFFMAN);
        settings.pair(Name(b"Predictor"), self.predictor as i32).pair(Name(b"BitsPerComponent"), self.bits as i32);
        settings.pair(Name(b"ColorTransform"), i32::from(self.colours == LUMA_AND_CHROMA));
    }
}
