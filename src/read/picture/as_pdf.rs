//! Wraps packed pixels as a PDF. PDFium knows every packing of faxes and office scanners, which `image` does not, and
//! shrinks a picture while it decodes it.

use std::borrow::Cow;

use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref};

// Compressions and colour models, by their numbers in TIFF.
pub const HUFFMAN: u32 = 2;
pub const GROUP_3: u32 = 3;
pub const GROUP_4: u32 = 4;
const LZW: u32 = 5;
pub const JPEG: u32 = 7;
const PACKED_BITS: u32 = 32773;
pub const WHITE_IS_ZERO: u32 = 0;
pub const PALETTE: u32 = 3;
const LUMA_AND_CHROMA: u32 = 6;

/// How the pixels of each strip are stored.
#[derive(Default)]
pub struct Packing {
    pub compression: u32,
    pub colours: u32,
    pub bits: u32,
    pub samples: u32,
    pub predictor: u32,
    pub group_3_options: u32,
    pub lowest_bit_first: bool,
    /// Red, green and blue of each entry.
    pub palette: Vec<u8>,
    pub jpeg_tables: Vec<u8>,
}

impl Packing {
    pub fn of_jpeg(samples: u32) -> Self {
        Self { compression: JPEG, colours: LUMA_AND_CHROMA, bits: 8, samples, predictor: 1, ..Self::default() }
    }

    /// A PDF of one page, a point for each pixel. Each strip but the last has `rows` rows.
    pub fn pdf(&self, (width, height): (u32, u32), rows: u32, packed: &[&[u8]]) -> Vec<u8> {
        let [catalog, tree, page, contents] = [1, 2, 3, 4].map(Ref::new);
        let (mut pdf, mut content, mut strips) = (Pdf::new(), Content::new(), Vec::new());
        for (data, top) in packed.iter().zip((0..height).step_by(rows as usize)) {
            let (id, name, rows) = (Ref::new(5 + strips.len() as i32), format!("S{top}"), rows.min(height - top));
            self.write_strip(&mut pdf, id, data, width as i32, rows as i32);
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
        pdf.finish()
    }

    fn write_strip(&self, pdf: &mut Pdf, id: Ref, data: &[u8], width: i32, rows: i32) {
        let data: Cow<[u8]> = match (self.jpeg_tables.split_last_chunk::<2>(), data.get(2..)) {
            // The shared tables lose their closing mark, and the strip its opening one.
            (Some((tables, _)), Some(data)) => [tables, data].concat().into(),
            _ if self.lowest_bit_first => data.iter().map(|byte| byte.reverse_bits()).collect(),
            _ => data.into(),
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
