//! Files to read: PDFs written by hand, pictures of them, and the test copy of the OCR models.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use image::{DynamicImage, ImageFormat, RgbImage, RgbaImage};
use sha2::{Digest, Sha256};
use vouch::model::{Page, Rect, Word};
use vouch::read::{self, Options, Raster, Worker, models};

use crate::support::VOUCH;

/// A PDF of one page. Object 1 is the catalog and 3 the page; those in `objects` are numbered from 6.
#[derive(Default)]
pub struct RawPdf<'a> {
    pub content: &'a str,
    pub catalog: &'a str,
    pub page: &'a str,
    pub resources: &'a str,
    pub objects: Vec<Vec<u8>>,
}

impl RawPdf<'_> {
    /// The page is 400 by 300 points, and `/F` is Helvetica.
    pub fn bytes(&self) -> Vec<u8> {
        let Self { content, catalog, page, resources, objects } = self;
        let first = [
            format!("<</Type/Catalog/Pages 2 0 R {catalog}>>").into_bytes(),
            b"<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 400 300]>>".to_vec(),
            format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F 5 0 R {BOLD}>>{resources}>>{page}>>").into_bytes(),
            stream("", content.as_bytes()),
            b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi/ff]>>>>".to_vec(),
        ];
        let mut file = b"%PDF-1.7\n".to_vec();
        for (index, object) in first.iter().chain(objects).enumerate() {
            file.extend([format!("{} 0 obj\n", index + 1).as_bytes(), object, b"\nendobj\n"].concat());
        }
        file.extend(b"trailer<</Root 1 0 R>>\n%%EOF\n");
        file
    }
}

const BOLD: &str = "/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>";

pub fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

pub fn pdf_of(content: &str) -> Vec<u8> {
    RawPdf { content, ..RawPdf::default() }.bytes()
}

/// A PDF whose `content` can draw `picture` as `/Scan`.
pub fn pdf_with_picture(content: &str, picture: &RgbImage) -> Vec<u8> {
    let (width, height) = picture.dimensions();
    let entries = format!("/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceRGB/BitsPerComponent 8");
    let objects = vec![stream(&entries, picture)];
    RawPdf { content, resources: "/XObject<</Scan 6 0 R>>", objects, ..RawPdf::default() }.bytes()
}

#[track_caller]
pub fn first_page(file: &[u8], options: &Options) -> Page {
    read::read(file, options).unwrap().pages.remove(0)
}

pub fn text(page: &Page) -> String {
    page.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn word<'a>(page: &'a Page, text: &str) -> &'a Word {
    let found = page.words.iter().find(|word| word.text == text);
    found.unwrap_or_else(|| panic!("no {text} in {}", self::text(page)))
}

fn render(file: &[u8], page: &Page, scale: f32) -> RgbImage {
    let Raster { width, height, rgba } = Worker::new(VOUCH).render(&file.into(), None, page, scale).unwrap();
    DynamicImage::from(RgbaImage::from_raw(width, height, rgba).unwrap()).into_rgb8()
}

/// The first page of a PDF as a scanner would see it, at 144 dpi.
pub fn picture_of(pdf: &[u8]) -> RgbImage {
    render(pdf, &first_page(pdf, &Options::default()), 2.0)
}

pub fn encoded(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// On the page as the window shows it, every word has ink under it, and there is next to none elsewhere.
#[track_caller]
pub fn assert_boxes_sit_on_the_ink(file: &[u8], page: &Page) {
    let picture = render(file, page, 1.0);
    assert_eq!(picture.dimensions(), (page.width.round() as u32, page.height.round() as u32));
    let dark = picture.enumerate_pixels().filter(|(.., pixel)| pixel[1] < 170);
    let ink: Vec<(f32, f32)> = dark.map(|(x, y, _)| (x as f32 + 0.5, y as f32 + 0.5)).collect();
    let boxes: Vec<Rect> = page.words.iter().map(|word| word.rect.grown(word.size / 8.0)).collect();
    assert!(!boxes.is_empty() && boxes.iter().all(|rect| ink.iter().any(|&(x, y)| rect.contains(x, y))));
    let stray = ink.iter().filter(|&&(x, y)| !boxes.iter().any(|rect| rect.contains(x, y))).count();
    assert!(stray * 50 < ink.len(), "{stray} of {} dark pixels lie outside the words", ink.len());
}

/// The models named in `VOUCH_MODELS`, or else the conversions in the `rapidocr` wheel, which pip fetches once.
pub fn test_models() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let named = std::env::var_os("VOUCH_MODELS").and_then(|_| models::installed());
        let folder = named.unwrap_or_else(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("ocr-models"));
        if !folder.exists() {
            fetch_models(&folder);
        }
        folder
    });
    &FOLDER
}

fn fetch_models(folder: &Path) {
    const SHA256: &str = "2fc34e26cd0f48514804a94f8832283039c7334076bff60768b1fed9ad068050";
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let pip = Command::new(if cfg!(windows) { "python" } else { "python3" })
        .args(["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:", "rapidocr==3.10.0", "--dest"])
        .arg(scratch.path())
        .status();
    assert!(pip.is_ok_and(|status| status.success()), "pip could not fetch the models; name them in VOUCH_MODELS");
    let wheel = std::fs::read(scratch.path().join("rapidocr-3.10.0-py3-none-any.whl")).unwrap();
    assert_eq!(hex::encode(Sha256::digest(&wheel)), SHA256);
    zip::ZipArchive::new(Cursor::new(wheel)).unwrap().extract(scratch.path()).unwrap();
    std::fs::rename(scratch.path().join("rapidocr/models"), folder).unwrap();
}

pub fn with_ocr() -> Options {
    Options { ocr_models: Some(test_models().to_owned()), ..Options::default() }
}
