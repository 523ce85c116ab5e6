//! The tick boxes of a PDF page that are no characters: form fields, and small drawn squares.

use super::document::wide_text;
use super::sheet::{NO_RECT, Sheet};
use crate::model::{Page, Rect, TickBox, Word};
use crate::read::Raster;
use crate::read::affine::Affine;

/// In points: the longest side of a drawn box, and how far its lines may miss each other's ends.
const LONGEST_SIDE: f32 = 18.0;
const CORNER_SLACK: f32 = 1.6;
/// A page with more is a chart or a grid of puzzles, and comparing them all would take long.
const MOST_BOXES: usize = 1000;
/// The rim of a box that is left out when looking for a mark, as a share of its side.
const RIM: f32 = 0.22;
const PIXELS_PER_POINT: f32 = 3.0;
/// Of 255: how much darker than its ground a mark is, and the brightness of a box that is blacked out or left blank.
const MARK_CONTRAST: u8 = 80;
const BLACK: u8 = 60;
const BLANK: u8 = 200;
/// What is typed or stamped into a box to tick it.
const MARKS: [&str; 9] = ["x", "X", "×", "✓", "✔", "✕", "✖", "✗", "✘"];

/// The check boxes and radio buttons of a page that is not flattened yet, in PDF coordinates.
pub fn fields(sheet: &Sheet) -> Vec<TickBox> {
    const WIDGET: i32 = 20;
    const HIDDEN: i32 = 2;
    const CHECK_BOX_OR_RADIO: [i32; 2] = [2, 3];
    let (pdfium, form) = (sheet.pdfium, sheet.document.form.as_ref().map(|form| form.0));
    let mut boxes = Vec::new();
    // SAFETY: the page is loaded, each buffer has the stated size, and each annotation is closed after its use.
    unsafe {
        for index in 0..pdfium.FPDFPage_GetAnnotCount(sheet.handle) {
            let annotation = pdfium.FPDFPage_GetAnnot(sheet.handle, index);
            let entry = |key| wide_text(|text, size| pdfium.FPDFAnnot_GetStringValue(annotation, key, text, size));
            let is_box = || match form {
                Some(form) => CHECK_BOX_OR_RADIO.contains(&pdfium.FPDFAnnot_GetFormFieldType(form, annotation)),
                None => !entry("AS").is_empty(),
            };
            let is_shown = pdfium.FPDFAnnot_GetFlags(annotation) & HIDDEN == 0;
            if pdfium.FPDFAnnot_GetSubtype(annotation) == WIDGET && is_shown && is_box() {
                let mut place = NO_RECT;
                pdfium.FPDFAnnot_GetRect(annotation, &mut place);
                // The state that is drawn leads, since it is what people saw.
                let state = [entry("AS"), entry("V")].into_iter().find(|state| !state.is_empty());
                let rect = Rect::new(place.left, place.bottom, place.right, place.top);
                boxes.push(TickBox { checked: state.is_some_and(|state| state != "Off"), rect, label: None });
            }
            pdfium.FPDFPage_CloseAnnot(annotation);
        }
    }
    boxes
}

/// Gives the page a word for each box, in place of the mark in it.
pub fn add_as_words(sheet: &Sheet, page: &mut Page) {
    let (display, size) = sheet.display();
    let turning = Affine::turning(page.turn, size).0;
    let placed = |field: &TickBox| TickBox { rect: display.then(turning).rect(field.rect), ..field.clone() };
    let mut boxes: Vec<_> = sheet.tick_fields.iter().take(MOST_BOXES).map(placed).collect();
    let mut drawn = squares(&page.rules);
    drawn.retain(|&square| boxes.iter().all(|field| !field.rect.intersects(square)) && is_for_ticking(square, page));
    if let Some(area) = Rect::around(drawn.iter().copied()) {
        let to_area = Affine::shift(-area.left, -area.top);
        let picture = sheet.render_area(turning.then(to_area), (area.width(), area.height()), PIXELS_PER_POINT);
        let judged =
            |&rect: &Rect| Some(TickBox { checked: is_marked(&picture, to_area.rect(rect))?, rect, label: None });
        boxes.extend(drawn.iter().filter_map(judged));
    }
    for found in boxes {
        page.words.retain(|word| !(found.rect.holds_centre_of(word.rect) && word.text.chars().count() == 1));
        page.rules.retain(|&rule| !is_side_of(rule, found.rect));
        page.words.push(Word { size: found.rect.height().min(LONGEST_SIDE), ..found.as_word() });
    }
}

fn is_side_of(rule: Rect, square: Rect) -> bool {
    let around = square.grown(CORNER_SLACK);
    around.contains(rule.left, rule.top) && around.contains(rule.right, rule.bottom)
}

/// Four short rules that close a square. The cells of a table have longer ones.
fn squares(rules: &[Rect]) -> Vec<Rect> {
    let short = rules.iter().filter(|rule| rule.width().max(rule.height()) <= LONGEST_SIDE).take(4 * MOST_BOXES);
    let (level, standing): (Vec<Rect>, Vec<Rect>) = short.partition(|rule| rule.width() > rule.height());
    let meet = |a: f32, b: f32| (a - b).abs() <= CORNER_SLACK;
    let from_top = |top: &Rect| {
        let side_at = |x: f32| standing.iter().find(|side| meet(side.centre_x(), x) && meet(side.top, top.centre_y()));
        let (left, right) = (side_at(top.left)?, side_at(top.right)?);
        let bottom = level
            .iter()
            .find(|it| meet(it.centre_y(), left.bottom) && meet(it.left, top.left) && meet(it.right, top.right))?;
        let square = Rect::new(left.centre_x(), top.centre_y(), right.centre_x(), bottom.centre_y());
        ((square.width() - square.height()).abs() <= 2.0 * CORNER_SLACK).then_some(square)
    };
    level.iter().filter_map(from_top).collect()
}

/// It stands in a line of text, and holds none but a mark.
fn is_for_ticking(square: Rect, page: &Page) -> bool {
    let mut level = page.words.iter().filter(|word| word.rect.overlap_y(square) > 0.0);
    let is_in_it = |word: &Word| square.holds_centre_of(word.rect) || word.rect.holds_centre_of(square);
    level.clone().any(|word| !is_in_it(word))
        && level.all(|word| !is_in_it(word) || MARKS.contains(&word.text.as_str()))
}

/// Whatever made the mark, it shows. `None` for a square of one colour, as in a chart's legend.
fn is_marked(picture: &Raster, square: Rect) -> Option<bool> {
    let inside = square.grown(-RIM * square.width().min(square.height()));
    let pixels =
        |from: f32, to: f32, end: u32| (from * PIXELS_PER_POINT) as u32..((to * PIXELS_PER_POINT) as u32).min(end);
    let brightness = pixels(inside.top, inside.bottom, picture.height).flat_map(|y| {
        pixels(inside.left, inside.right, picture.width).map(move |x| {
            let colours = &picture.rgba[4 * (y as usize * picture.width as usize + x as usize)..][..3];
            (colours.iter().map(|&colour| u32::from(colour)).sum::<u32>() / 3) as u8
        })
    });
    let (darkest, lightest) = (brightness.clone().min()?, brightness.max()?);
    let is_marked = lightest - darkest >= MARK_CONTRAST || lightest <= BLACK;
    (is_marked || darkest >= BLANK).then_some(is_marked)
}
