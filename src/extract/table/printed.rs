//! The tables of a page with all their printed columns, whatever class would read them.

use super::columns::Columns;
use super::header;
use super::readings::{Finder, Reading};
use super::strips::{self, Strip};
use super::survey::Survey;
use super::tags::Tags;
use super::wanted::{Hints, Wanted};
use crate::extract::judge::Judge;
use crate::extract::text::{PageText, Text};
use crate::layout;
use crate::model::{Class, FieldKind, FieldSpec, Page, PrintedTable, Rect, Snippet, Table, TableSpec, class_file};
use crate::parse::Concepts;

/// A line of so many headings, or more, may head a table of no known kind; so many such lines are tried on a page.
const FEWEST_HEADINGS: usize = 3;
const MOST_TRIED: usize = 8;

/// Those that the file states, those that the finder reads for `class`, ruled grids, then any others under headings.
pub fn tables(text: &Text, class: &Class) -> Vec<PrintedTable> {
    let (text, page, judge) = (*text, text.pages[0].page, Judge::fitted());
    let mut tables = of_grids(page);
    let found = |class: &Class, table: &TableSpec, from: usize, known: &[PrintedTable]| {
        let wanted = Wanted::of(class, table, Hints::default());
        let survey = Survey::of(&text, &wanted);
        let tags = |(index, strip): (usize, &Strip)| {
            if index < from || is_in(known, strip) { Tags::OUTSIDE_ROWS } else { Tags::ALL }
        };
        let allowed: Vec<Tags> = survey.strips.iter().enumerate().map(tags).collect();
        let readings = Finder::new(&judge, &survey, &allowed).readings(false);
        readings.first().map(|reading| of_reading(&survey, reading)).unwrap_or_default()
    };
    for table in class.tables.iter().filter(|table| table.name != Table::TAXES || !class.is_built_in()) {
        // A page that is taken for a built-in class may have no table at all, and every such table has figures.
        let has_figures = |it: &PrintedTable| it.rows.iter().flatten().any(|cell| cell.text.contains(char::is_numeric));
        let read = found(class, table, 0, &tables);
        tables.extend(read.into_iter().filter(|it| !class.is_built_in() || has_figures(it)));
    }
    let ruled = of_grids(&Page { grids: layout::ruled_grids(page), ..page.clone() });
    tables.extend(
        ruled.into_iter().filter(|it| tables.iter().all(|known| !known.rect.intersects(it.rect))).collect::<Vec<_>>(),
    );
    let strips = strips::all(&text, false);
    let heads = |&(index, strip): &(usize, &Strip)| {
        let is_form = strip.segments().any(|at| text.segment(at).text.ends_with(':'));
        (strip.chunks.len() >= FEWEST_HEADINGS || heads_two_columns(&text, &strips[index..]))
            && !is_form
            && header::is_wording(&text, strip)
    };
    for (index, strip) in strips.iter().enumerate().filter(heads).take(MOST_TRIED) {
        if !is_in(&tables, strip) {
            let table = named_by(&text, strip, strips.get(index + 1));
            let headed = found(&Class::default(), &table, index + 1, &tables).into_iter().take(1);
            tables.extend(headed.filter(|table| table.rect.holds_centre_of(strip.rect)));
        }
    }
    tables.sort_by(|a, b| a.rect.top.total_cmp(&b.rect.top));
    tables
}

/// Two labels over two addresses look much the same, so the headings must stand out, and every row must have both cells.
fn heads_two_columns(text: &Text, strips: &[Strip]) -> bool {
    const FEWEST_ROWS: usize = 2;
    let (header, Some(rows)) = (&strips[0], strips.get(1..=FEWEST_ROWS)) else { return false };
    let is_bold = |strip: &Strip| strip.segments().all(|at| text.segment(at).bold);
    let names_a_party = header.segments().any(|at| text.meaning(at).concepts.meets(Concepts::PARTY_LABELS));
    let is_row = |row: &Strip| {
        let mut pairs = row.chunks.iter().zip(&header.chunks);
        row.chunks.len() == 2
            && !is_bold(row)
            && !row.segment_of(text, &row.chunks[0]).text.ends_with(':')
            && pairs.all(|(cell, heading)| cell.rect.overlap_x(heading.rect) > 0.0)
    };
    header.chunks.len() == 2 && (is_bold(header) || rows[0].is_ruled_off) && !names_a_party && rows.iter().all(is_row)
}

fn is_in(tables: &[PrintedTable], strip: &Strip) -> bool {
    tables.iter().any(|table| table.rect.holds_centre_of(strip.rect))
}

/// The table that a user would describe who took a strip's chunks for its headings.
fn named_by(text: &Text, header: &Strip, below: Option<&Strip>) -> TableSpec {
    let column = |chunk: &strips::Chunk| {
        let under = below.iter().flat_map(|strip| &strip.chunks).find(|it| it.rect.overlap_x(chunk.rect) > 0.0);
        let kind = match under.map(|chunk| chunk.sort) {
            Some(strips::Sort::Figure) => FieldKind::Number,
            Some(strips::Sort::Date) => FieldKind::Date,
            _ => FieldKind::Text,
        };
        let label = header.printed(text, chunk.atoms.clone());
        FieldSpec { name: class_file::name_from(&label), kind, labels: vec![label], ..FieldSpec::default() }
    };
    TableSpec { name: Table::LINE_ITEMS.to_owned(), columns: header.chunks.iter().map(column).collect() }
}

fn snippet<'a>(text: &Text, chunks: impl Iterator<Item = (&'a Strip, &'a strips::Chunk)> + Clone) -> Snippet {
    let texts: Vec<String> = chunks.clone().map(|(strip, chunk)| strip.printed(text, chunk.atoms.clone())).collect();
    Snippet { text: texts.join(" "), rect: Rect::around(chunks.map(|(_, chunk)| chunk.rect)).unwrap_or_default() }
}

fn table(header: Vec<Snippet>, rows: Vec<Vec<Snippet>>) -> Option<PrintedTable> {
    let filled = header.iter().chain(rows.iter().flatten()).filter(|cell| !cell.text.is_empty());
    let rect = Rect::around(filled.map(|cell| cell.rect)).filter(|_| !rows.is_empty())?;
    Some(PrintedTable { rect, header, rows })
}

/// One for each of its frames.
fn of_reading(survey: &Survey, reading: &Reading) -> Vec<PrintedTable> {
    let frame_of = |row: &super::cells::ReadRow| reading.frames.index_at(row.span.anchor);
    let of_frame = |rows: &[super::cells::ReadRow]| {
        let columns: &Columns = &reading.frames.all[frame_of(&rows[0])].columns;
        let heading = |column: &super::columns::PrintedColumn| {
            column.heading.as_ref().map(|it| Snippet { text: it.text.clone(), rect: it.rect }).unwrap_or_default()
        };
        let row = |row: &super::cells::ReadRow| {
            let cells = columns.cells_of(survey, &row.span);
            let cell = |column: usize| {
                let own = cells.iter().filter(move |cell| cell.column == column);
                snippet(survey.text, own.map(|cell| (&survey.strips[cell.strip], &cell.chunk)))
            };
            (0..columns.all.len()).map(cell).collect()
        };
        table(columns.all.iter().map(heading).collect(), rows.iter().map(row).collect())
    };
    reading.rows.chunk_by(|a, b| frame_of(a) == frame_of(b)).filter_map(of_frame).collect()
}

/// A grid's table begins with its first row that is mostly filled with headings.
fn of_grids(page: &Page) -> Vec<PrintedTable> {
    let pages = PageText::all(std::slice::from_ref(page));
    let text = Text::new(&pages);
    let strips: Vec<Strip> = strips::all(&text, false).into_iter().filter(|strip| strip.is_stated).collect();
    let of_grid = |strips: &[Strip]| {
        let widest = strips.iter().map(|strip| strip.chunks.len()).max()?;
        let heads = |strip: &Strip| {
            strip.chunks.len() > 1 && strip.chunks.len() * 3 >= widest * 2 && header::is_wording(&text, strip)
        };
        let (header, rows) = strips[strips.iter().position(heads)?..].split_first()?;
        let row = |strip: &Strip| {
            let cell = |heading: &strips::Chunk| {
                let from = strip.chunks.partition_point(|chunk| chunk.extent.left < heading.extent.left - 1.0);
                let own = strip.chunks[from..].iter().take_while(move |chunk| chunk.extent.left < heading.extent.right);
                snippet(&text, own.map(|chunk| (strip, chunk)))
            };
            header.chunks.iter().map(cell).collect::<Vec<_>>()
        };
        let is_form = header.chunks.len() == 2
            && rows.iter().all(|strip| text.segment(strip.atoms[0].mention.at).text.ends_with(':'));
        table(row(header), rows.iter().map(row).collect()).filter(|_| !is_form)
    };
    strips.chunk_by(|a, b| a.grid == b.grid).filter_map(of_grid).collect()
}
