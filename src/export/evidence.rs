//! The evidence pack's web pages, where each value stands beside the crop it came from.

use std::fmt::Write;
use std::io::Cursor;

use anyhow::Result;
use base64::Engine;
use image::{GrayImage, ImageFormat, imageops};

use super::Folder;
use crate::model::review::{Action, Change, Event};
use crate::model::{Class, DocumentId, Field, Origin, Place, Record, Rect, Table};

/// More would make a page slow to open.
const DOCUMENTS_ON_A_PAGE: usize = 100;

/// The policy forbids scripts and every fetch, whatever a document's text holds.
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Evidence pack</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1100px; margin: 2em auto; padding: 0 1em }
h2 { margin: 2em 0 .2em; border-top: 2px solid #1c2430; padding-top: .6em; font-size: 1.2em }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { text-align: left; padding: .35em .6em; border-bottom: 1px solid #dde2e8; overflow-wrap: anywhere; white-space: pre-wrap }
th { width: 15%; font-weight: 500; color: #566170 } td:nth-child(2) { width: 27% } tr { break-inside: avoid }
img { max-width: 100%; border: 1px solid #dde2e8; vertical-align: middle }
small, .about { color: #566170; overflow-wrap: anywhere } .finding { background: #fff4dc; padding: .4em .6em }
</style></head><body><h1>Evidence pack</h1>
"#;

/// A page as a picture, for cutting crops from.
pub struct PagePicture {
    pub pixels: GrayImage,
    pub pixels_per_point: f32,
}

pub struct Exhibit<'a> {
    pub id: DocumentId,
    pub title: String,
    /// Status, approval, source and hash, in a sentence.
    pub about: String,
    /// The original's name within the pack.
    pub original: &'a str,
    pub record: &'a Record,
    pub history: &'a [Event],
}

pub struct EvidencePages {
    introduction: String,
    documents: usize,
    added: usize,
    body: String,
}

impl EvidencePages {
    /// `links` are further files of the pack, each with what it is.
    pub fn new(introduction: &str, links: &[(&str, &str)], documents: usize) -> Self {
        let links: String = links.iter().map(|(file, title)| format!(" <a href=\"{file}\">{title}</a>.")).collect();
        Self { introduction: escaped(introduction) + &links, documents, added: 0, body: String::new() }
    }

    /// `picture` draws a page, or says why it cannot.
    pub fn add(
        &mut self,
        folder: &mut Folder,
        exhibit: &Exhibit,
        mut picture: impl FnMut(u32) -> Result<PagePicture>,
    ) -> Result<()> {
        let Exhibit { id, record, .. } = exhibit;
        let (title, about, original) = (escaped(&exhibit.title), escaped(&exhibit.about), escaped(exhibit.original));
        let out = &mut self.body;
        writeln!(out, "<h2 id=\"document-{id}\">{id}. {title}</h2>")?;
        writeln!(out, "<p class=\"about\">{about} <a href=\"{original}\">Open the original</a></p>")?;
        for finding in &record.findings {
            writeln!(out, "<p class=\"finding\">{}</p>", escaped(&finding.told()))?;
        }
        let rows = rows(record);
        let mut sources = vec![String::new(); rows.len()];
        let mut placed: Vec<_> = rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.place?))).collect();
        placed.sort_by_key(|(_, place)| place.page);
        for on_page in placed.chunk_by(|(_, one), (_, other)| one.page == other.page) {
            let picture = picture(on_page[0].1.page);
            for &(index, Place { page, rect }) in on_page {
                let crop = match &picture {
                    Ok(picture) => crop(picture, rect, &rows[index].printed)?,
                    Err(error) => escaped(&format!("The page cannot be drawn: {error:#}")),
                };
                sources[index] = format!("{crop} <small>page {page}</small>");
            }
        }
        out.push_str("<table>\n");
        for (Row { name, value, remark, .. }, source) in rows.iter().zip(sources) {
            let (name, value) = (escaped(name), escaped(value));
            writeln!(out, "<tr><th>{name}</th><td>{value} <small>{remark}</small></td><td>{source}</td></tr>")?;
        }
        out.push_str("</table>\n<ol class=\"about\">\n");
        for event in exhibit.history {
            writeln!(out, "<li value=\"{}\">{}</li>", event.number, escaped(&told(event)))?;
        }
        out.push_str("</ol>\n");
        self.added += 1;
        if self.added.is_multiple_of(DOCUMENTS_ON_A_PAGE) && self.added < self.documents {
            self.close_page(folder)?;
        }
        Ok(())
    }

    pub fn finish(mut self, folder: &mut Folder) -> Result<()> {
        self.close_page(folder)
    }

    fn close_page(&mut self, folder: &mut Folder) -> Result<()> {
        let name = |page: usize| if page <= 1 { "index.html".to_owned() } else { format!("page-{page}.html") };
        let pages = self.documents.div_ceil(DOCUMENTS_ON_A_PAGE);
        let link = |page| format!("<a href=\"{}\">{page}</a> ", name(page));
        let links = if pages > 1 {
            format!("<nav>Pages: {}</nav>", (1..=pages).map(link).collect::<String>())
        } else {
            String::new()
        };
        let body = std::mem::take(&mut self.body);
        let html = format!("{HEAD}<p class=\"about\">{}</p>{links}\n{body}{links}</body></html>\n", self.introduction);
        folder.write(&name(self.added.div_ceil(DOCUMENTS_ON_A_PAGE)), html.as_bytes())
    }
}

struct Row {
    name: String,
    value: String,
    remark: &'static str,
    printed: String,
    place: Option<Place>,
}

/// A row for each field that has a value, then one for each row of its tables.
fn rows(record: &Record) -> Vec<Row> {
    let row = |name: String, value: String, parts: &[&Field]| {
        let evidence = || parts.iter().filter_map(|field| field.evidence.as_ref());
        let place = evidence().next().and_then(|first| {
            let on_page = evidence().filter(|other| other.place.page == first.place.page);
            Some(Place { page: first.place.page, rect: Rect::around(on_page.map(|other| other.place.rect))? })
        });
        let printed = evidence().map(|evidence| evidence.text.as_str()).collect::<Vec<_>>().join(" ");
        Row { name, value, remark: parts.iter().find_map(|field| remark(field)).unwrap_or_default(), printed, place }
    };
    let fields =
        record.fields.iter().filter_map(|(name, field)| Some(row(Class::title_of(name), field.text()?, &[field])));
    let rows = record.tables.iter().flat_map(|(name, table)| table.rows.iter().enumerate().map(move |row| (name, row)));
    let lines = rows.map(|(table, (index, item))| {
        let cell =
            |(name, cell): (&String, &Field)| Some(format!("{}: {}", Class::title_of(name), cell.value.as_ref()?));
        let value = item.cells.iter().filter_map(cell).collect::<Vec<_>>().join("\n");
        row(Table::row_title(table, index), value, &item.cells.values().collect::<Vec<_>>())
    });
    fields.chain(lines).collect()
}

fn remark(field: &Field) -> Option<&'static str> {
    match field.origin {
        Origin::Entered => Some("entered by a person"),
        Origin::Generated => Some("written by a language model"),
        _ if field.needs_review => Some("in doubt"),
        Origin::Computed => Some("computed"),
        Origin::Embedded => Some("from the e-invoice's data"),
        Origin::Extracted => None,
    }
}

/// An event in a line. What the machine read is left to the table above and to the pack's history file.
fn told(event: &Event) -> String {
    let by_hand = !matches!(event.action, Action::Imported | Action::Extracted);
    let changes = event.changes.iter().filter(|change| by_hand && !change.name.starts_with('@'));
    let changed = |change: &Change| {
        let [old, new] = [&change.old, &change.new].map(|value| value.as_deref().unwrap_or("empty"));
        format!("{} from {old} to {new}", change.title())
    };
    let start = format!("{} by {} at {}", event.action.title(), event.by, event.at);
    [start].into_iter().chain(changes.map(changed)).chain(event.reason.clone()).collect::<Vec<_>>().join("; ")
}

/// What stands left of and above the value is shown paler, since that is where its label is.
fn crop(picture: &PagePicture, value: Rect, printed: &str) -> Result<String> {
    const LEAST_WIDTH_POINTS: f32 = 230.0;
    const CSS_PIXELS_PER_POINT: f32 = 1.5;
    let value = value.grown(2.0);
    let area =
        Rect { left: value.left.min(value.right - LEAST_WIDTH_POINTS), top: value.top - 12.0, ..value }.grown(2.0);
    let [left, top, right, bottom] =
        [area.left, area.top, area.right, area.bottom].map(|edge| (edge * picture.pixels_per_point) as u32);
    let mut crop =
        imageops::crop_imm(&picture.pixels, left, top, right.saturating_sub(left), bottom.saturating_sub(top))
            .to_image();
    for (x, y, pixel) in crop.enumerate_pixels_mut() {
        if !value.contains((left + x) as f32 / picture.pixels_per_point, (top + y) as f32 / picture.pixels_per_point) {
            pixel[0] = 128 + pixel[0] / 2;
        }
    }
    if crop.is_empty() {
        return Ok(escaped(printed));
    }
    let mut png = Cursor::new(Vec::new());
    crop.write_to(&mut png, ImageFormat::Png)?;
    let data = base64::engine::general_purpose::STANDARD.encode(png.get_ref());
    let width = (crop.width() as f32 / picture.pixels_per_point * CSS_PIXELS_PER_POINT).round();
    Ok(format!("<img src=\"data:image/png;base64,{data}\" width=\"{width}\" alt=\"{}\">", escaped(printed)))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
