//! PDF files, through PDFium.

mod document;
mod drawing;
mod legibility;
mod sheet;
mod text;

use document::Document;
use drawing::Drawing;
use legibility::Legibility;
use sheet::Sheet;
use text::Text;

use super::affine::Affine;
use super::{Options, Progress, Raster, ReadError, einvoice, limits};
use crate::layout::words::words;
use crate::model::{Finding, FindingCode, Page, Reading, Rect, TextSource, Turn};

pub fn read(bytes: &[u8], options: &Options, report: &mut dyn FnMut(Progress)) -> Result<Reading, ReadError> {
    let document = Document::open(bytes, options.password.as_deref())?;
    let count = document.page_count();
    limits::check_pages(count as usize)?;
    let mut reading = Reading::default();
    for number in 1..=count {
        let sheet = Sheet::load(&document, number)?;
        let (mut page, legibility) = text_layer(&sheet, number);
        if legibility != Legibility::Whole {
            page.source = TextSource::Unread;
        }
        reading.pages.push(page);
        report(Progress { done: number, pages: count });
    }
    for xml in document.xml_attachments() {
        match einvoice::embedded(&xml) {
            Ok(embedded) => reading.embedded = reading.embedded.or(embedded),
            Err(error) => {
                let message = format!("The data attached to this PDF was left out. {error}");
                reading.pages[0].findings.push(Finding::new(FindingCode::SkippedContent, &[], message));
            }
        }
    }
    Ok(reading)
}

/// Page `number` (from 1) after `turn`, at `scale` pixels a point.
pub fn render(bytes: &[u8], password: Option<&str>, number: u32, turn: Turn, scale: f32) -> Result<Raster, ReadError> {
    let document = Document::open(bytes, password)?;
    Ok(Sheet::load(&document, number)?.render(turn, scale))
}

fn text_layer(sheet: &Sheet, number: u32) -> (Page, Legibility) {
    let text = Text::of(sheet);
    let (display, size) = sheet.display();
    let turn = Turn { quarters: text.quarters_to_upright(display), tilt_degrees: 0.0 };
    let (turning, (width, height)) = Affine::turning(turn, size);
    let (upright, bounds) = (display.then(turning), Rect::new(0.0, 0.0, width, height));
    let glyphs = text.glyphs(upright, bounds);
    let words = words(&glyphs);
    let drawing = Drawing::of(sheet, upright, bounds);
    let legibility = legibility::judge(&glyphs, &words, text.is_invisible(), &drawing);
    let Drawing { rules, pictures, .. } = drawing;
    (Page { number, width, height, turn, words, rules, pictures, ..Page::default() }, legibility)
}
