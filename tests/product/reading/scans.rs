//! OCR, on pictures of pages made here.

use std::io::Cursor;
use std::sync::LazyLock;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, RgbImage, imageops};
use tiff::encoder::{TiffEncoder, colortype};
use vouch::model::{FindingCode, TextSource};
use vouch::read::{self, LogoReader, Options, Worker};

use super::samples::{
    assert_boxes_sit_on_the_ink, encoded, first_page, pdf_of, pdf_with_picture, picture_of, test_models, text,
    with_ocr, word,
};
use crate::support::{Invoice, Sandbox, VOUCH};

const BILL: &str =
    "BT /F 12 Tf 60 210 Td (Invoice number 000417) Tj 0 -30 Td (Copy paper) Tj 180 0 Td (1,234.56) Tj ET";
const BILL_TEXT: &str = "Invoice number 000417 Copy paper 1,234.56";

static SCAN: LazyLock<RgbImage> = LazyLock::new(|| picture_of(&pdf_of(BILL)));

#[test]
fn a_scan_gives_the_words_of_the_text_layer() {
    let (exact, page) =
        (first_page(&pdf_of(BILL), &Options::default()), first_page(&encoded(&SCAN, ImageFormat::Png), &with_ocr()));
    assert_eq!((text(&page).as_str(), page.source), (BILL_TEXT, TextSource::Ocr));
    let scale = exact.width / page.width;
    for (read, set) in page.words.iter().zip(&exact.words) {
        let sides = |rect: vouch::model::Rect| [rect.left, rect.top, rect.right, rect.bottom];
        let misses = sides(read.rect).into_iter().zip(sides(set.rect)).map(|(read, set)| (read * scale - set).abs());
        assert!(misses.fold(0.0, f32::max) < 3.0, "{read:?} {set:?}");
        assert!((0.8..1.0).contains(&read.confidence), "{read:?}");
    }
}

#[test]
fn sideways_upside_down_and_tilted_scans_are_read_and_shown_upright() {
    let tilted = picture_of(&pdf_of(&format!(".9976 .0698 -.0698 .9976 0 0 cm {BILL}")));
    let cases = [
        (imageops::rotate90(&*SCAN), 3, 0.0),
        (imageops::rotate180(&*SCAN), 2, 0.0),
        (imageops::rotate270(&tilted), 1, 4.0),
        (tilted, 0, 4.0),
    ];
    for (picture, quarters, tilt) in cases {
        let file = encoded(&picture, ImageFormat::Png);
        let page = first_page(&file, &with_ocr());
        assert_eq!((text(&page).as_str(), page.turn.quarters), (BILL_TEXT, quarters));
        assert!((page.turn.tilt_degrees - tilt).abs() < 0.5, "{:?}", page.turn);
        assert_boxes_sit_on_the_ink(&file, &page);
    }
}

#[test]
fn a_narrow_column_of_quantities_between_rules_is_read() {
    let counts = ["12", "12", "8", "1", "10", "8", "6", "1"];
    let row = |(at, count): (usize, &&str)| {
        let (y, x) = (230 - 10 * at, 199 - 5 * count.len());
        format!(
            "BT /F 9 Tf 60 {y} Td (Copy paper) Tj ET BT /F 9 Tf {x} {y} Td ({count}) Tj ET BT /F 9 Tf 240 {y} Td (2,34) Tj ET "
        )
    };
    let table: String = counts.iter().enumerate().map(row).collect();
    let scan = picture_of(&pdf_of(&format!("{table} 0.6 w 180 145 m 180 245 l 200 145 m 200 245 l S")));
    let lines = vouch::layout::text(&first_page(&encoded(&scan, ImageFormat::Png), &with_ocr()));
    let read: Vec<String> = lines.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    assert_eq!(read, counts.map(|count| format!("Copy paper {count} 2,34")));
}

#[test]
fn a_person_s_turn_is_kept() {
    let page = first_page(&encoded(&SCAN, ImageFormat::Png), &Options { turns: vec![(1, 2)], ..with_ocr() });
    assert_eq!(page.turn.quarters, 2);
    let unread = first_page(&encoded(&SCAN, ImageFormat::Png), &Options { turns: vec![(1, 1)], ..Options::default() });
    assert!(unread.turn.quarters == 1 && unread.width < unread.height);
}

#[test]
fn a_photo_is_turned_as_its_camera_noted() {
    let picture = imageops::rotate270(&*SCAN);
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    // One entry: orientation 6, a quarter turn clockwise.
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.encode_image(&picture).unwrap();
    let (unread, page) = (first_page(&file, &Options::default()), first_page(&file, &with_ocr()));
    assert!(unread.width > unread.height);
    assert_eq!((text(&page).as_str(), page.turn.quarters), (BILL_TEXT, 0));
    assert_boxes_sit_on_the_ink(&file, &page);
}

#[test]
fn every_page_of_a_tiff_is_read() {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    for picture in [&*SCAN, &picture_of(&pdf_of("BT /F 14 Tf 60 100 Td (Total 87.20) Tj ET"))] {
        encoder.write_image::<colortype::RGB8>(picture.width(), picture.height(), picture).unwrap();
    }
    let pages = read::read(file.get_ref(), &with_ocr()).unwrap().pages;
    assert_eq!(pages.iter().map(text).collect::<Vec<_>>(), [BILL_TEXT, "Total 87.20"]);
    assert_boxes_sit_on_the_ink(file.get_ref(), &pages[1]);
    let turned = read::read(file.get_ref(), &Options { turns: vec![(2, 0)], ..with_ocr() }).unwrap().pages;
    assert_eq!(turned.iter().map(text).collect::<Vec<_>>(), ["", "Total 87.20"]);
}

#[test]
fn the_formats_of_faxes_scanners_and_messengers_are_read() {
    // The TIFF's pages: Group 3 with tall pixels, Group 4 with the lowest bit first, JPEG, and a palette.
    for (file, count) in [(&include_bytes!("files/scanners.tif")[..], 4), (include_bytes!("files/photo.webp"), 1)] {
        let pages = read::read(file, &with_ocr()).unwrap().pages;
        assert_eq!(pages.iter().map(text).collect::<Vec<_>>(), vec!["Total 87.20"; count]);
        assert!(pages.iter().all(|page| (page.width / page.height - 4.0 / 3.0).abs() < 0.1));
    }
}

#[test]
fn a_scanned_body_under_a_header_is_read_and_the_header_kept() {
    let header = "BT /F 9 Tf 20 280 Td (Received 3 March) Tj ET";
    let file = pdf_with_picture(&format!("q 400 0 0 300 0 0 cm /Scan Do Q {header}"), &SCAN);
    let page = first_page(&file, &with_ocr());
    assert_eq!(text(&page), format!("Received 3 March {BILL_TEXT}"));
    assert_eq!((word(&page, "March").confidence, page.findings.len()), (1.0, 0));
    assert_boxes_sit_on_the_ink(&file, &page);
}

#[test]
fn a_scanner_s_own_text_is_doubted_and_then_replaced() {
    let file = pdf_with_picture("q 400 0 0 300 0 0 cm /Scan Do Q BT 3 Tr /F 12 Tf 240 180 Td (7,234.56) Tj ET", &SCAN);
    assert!(word(&first_page(&file, &Options::default()), "7,234.56").confidence < 1.0);
    assert_eq!(text(&first_page(&file, &with_ocr())), BILL_TEXT);
}

#[test]
fn without_models_a_scan_is_kept_and_says_what_to_do() {
    let page = first_page(&encoded(&SCAN, ImageFormat::Png), &Options::default());
    assert_eq!((page.source, page.findings[0].code), (TextSource::Unread, FindingCode::UnreadPage));
    assert!(page.findings[0].message.contains("vouch models install"));
}

#[test]
fn a_logo_is_read_where_it_stands() {
    let logo = picture_of(&pdf_of("BT /B 70 Tf 30 130 Td (Northwind) Tj ET"));
    let file = pdf_with_picture(&format!("q 96 0 0 72 280 226 cm /Scan Do Q {BILL}"), &logo);
    let mut page = first_page(&file, &with_ocr());
    assert_eq!(text(&page), BILL_TEXT);
    assert!(LogoReader::new(test_models().into()).complete(&mut page, &mut Worker::new(VOUCH), &file, None));
    assert_eq!(text(&page), format!("{BILL_TEXT} Northwind"));
    assert_boxes_sit_on_the_ink(&file, &page);
}

#[test]
fn a_letterhead_is_read_once_whatever_is_printed_over_it_and_another_is_not_taken_for_it() {
    let sandbox = Sandbox::new();
    let models = sandbox.path("models");
    std::fs::create_dir(&models).unwrap();
    for file in std::fs::read_dir(test_models()).unwrap().flatten().filter(|it| it.path().is_file()) {
        std::fs::copy(file.path(), models.join(file.file_name())).unwrap();
    }
    let reader = LogoReader::new(models.clone());
    let read = |name: &str, number: &str| {
        let logo = picture_of(&pdf_of(&format!("BT /B 70 Tf 30 130 Td ({name}) Tj ET")));
        let over = format!("BT /B 9 Tf 290 232 Td ({number}) Tj ET");
        let file = pdf_with_picture(&format!("q 96 0 0 72 280 226 cm /Scan Do Q {BILL} {over}"), &logo);
        let mut page = first_page(&file, &Options::default());
        reader.complete(&mut page, &mut Worker::new(VOUCH), &file, None);
        text(&page)
    };
    assert_eq!(read("Northwind", "A-1"), format!("{BILL_TEXT} A-1 Northwind"));
    std::fs::remove_dir_all(&models).unwrap();
    assert_eq!(read("Northwind", "B-22"), format!("{BILL_TEXT} B-22 Northwind"));
    assert_eq!(read("Southwind", "A-1"), format!("{BILL_TEXT} A-1"));
}

#[test]
fn a_scanned_invoice_gives_the_values_of_the_digital_one() {
    let (sandbox, digital) = (Sandbox::new(), Invoice::default().pdf());
    sandbox.write("scan.png", encoded(&picture_of(&digital), ImageFormat::Png));
    let output = sandbox.command(&["extract", "scan.png"]).env("VOUCH_MODELS", test_models()).output().unwrap();
    let document = crate::support::Run::from(output).json().remove(0);
    for (name, value) in [("invoice_number", "INV-1001"), ("invoice_date", "2025-03-14"), ("total", "300.00")] {
        assert_eq!(document["fields"][name]["value"], value);
    }
}
