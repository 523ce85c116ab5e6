//! A document's tables as rows of cell texts: those that the file states, and those printed under a known header.

use super::wording::{self, Likeness, Wording};
use crate::extract::text::{PageText, Text};
use crate::layout;
use crate::model::{Grid, Page, Place, Rect, Snippet};

/// The cells of a row that hold text, from left to right.
pub struct Row {
    pub page: u32,
    pub cells: Vec<Cell>,
    /// The first row of a sheet or table.
    pub opens_table: bool,
}

pub struct Cell {
    pub text: String,
    /// Around its words.
    pub rect: Rect,
    /// Where its column lies across the page.
    pub column: Rect,
}

impl Row {
    pub fn place(&self) -> Place {
        Place { page: self.page, rect: Rect::around(self.cells.iter().map(|cell| cell.rect)).unwrap_or_default() }
    }

    pub fn text(&self) -> String {
        self.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(", ")
    }
}

/// The columns that a header row may name.
pub struct Columns<'a> {
    pub wordings: &'a [Wording],
    /// How many of them make a header.
    pub enough: usize,
}

impl Columns<'_> {
    /// The column that each text names, if together they are a header. No column is named twice.
    pub fn header<'t>(&self, texts: impl Iterator<Item = &'t str> + Clone) -> Option<Vec<Option<usize>>> {
        let is_figure = |text: &str| {
            text.chars().filter(char::is_ascii_digit).count() > text.chars().filter(|it| it.is_alphabetic()).count()
        };
        if texts.clone().count() < self.enough
            || texts.clone().filter(|text| is_figure(text)).count() * 4 > texts.clone().count()
        {
            return None;
        }
        let mut claims: Vec<(Likeness, usize, usize)> = Vec::new();
        for (cell, text) in texts.clone().enumerate() {
            if let Some((named, likeness)) = wording::best(self.wordings, text) {
                claims.extend(named.into_iter().map(|column| (likeness, cell, column)));
            }
        }
        claims.sort_by_key(|claim| std::cmp::Reverse(claim.0));
        let mut roles = vec![None; texts.count()];
        for &(_, cell, column) in &claims {
            if roles[cell].is_none() && !roles.contains(&Some(column)) {
                roles[cell] = Some(column);
            }
        }
        let is_sure = claims.first().is_some_and(|claim| claim.0 >= Likeness::Respelt);
        (is_sure && roles.iter().flatten().count() >= self.enough).then_some(roles)
    }
}

/// Page by page, without empty rows.
pub fn rows<'a>(text: &Text<'a>, columns: &'a Columns) -> impl Iterator<Item = Row> + 'a {
    text.pages.iter().flat_map(move |page| {
        let stated = page.page.grids.iter().flat_map(|grid| of_grid(page.page, grid));
        if page.page.grids.is_empty() { printed(page, columns) } else { stated.collect() }
    })
}

fn of_grid(page: &Page, grid: &Grid) -> Vec<Row> {
    let blank = |&column: &Rect| Cell { text: String::new(), rect: column, column };
    let mut rows: Vec<Vec<Cell>> = grid.rows.iter().map(|row| row.iter().map(blank).collect()).collect();
    for word in &page.words {
        let row = grid.rows.partition_point(|row| row.first().is_some_and(|cell| cell.bottom < word.rect.centre_y()));
        let Some(cells) = rows.get_mut(row) else { continue };
        let at = cells.partition_point(|cell| cell.column.right < word.rect.centre_x());
        match cells.get_mut(at).filter(|cell| cell.column.holds_centre_of(word.rect)) {
            Some(cell) if cell.text.is_empty() => (cell.text, cell.rect) = (word.text.clone(), word.rect),
            Some(cell) => {
                cell.text.extend([" ", &word.text]);
                cell.rect = cell.rect.union(word.rect);
            }
            None => {}
        }
    }
    rows.iter_mut().for_each(|cells| cells.retain(|cell| !cell.text.is_empty()));
    let filled = rows.into_iter().filter(|cells| !cells.is_empty()).enumerate();
    filled.map(|(index, cells)| Row { page: page.number, cells, opens_table: index == 0 && !grid.continued }).collect()
}

/// The tables of a page that states none: a line that names the columns, and the close lines under it.
fn printed(page: &PageText, columns: &Columns) -> Vec<Row> {
    let layout = &page.layout;
    let is_header = |line: usize| columns.header(layout.segments_of(line).iter().map(|it| it.text.as_str())).is_some();
    let mut found = Vec::new();
    let mut line = 0;
    while line < layout.lines.len() {
        let header = line;
        line += 1;
        if !is_header(header) {
            continue;
        }
        let size = layout.segments_of(header)[0].size;
        let gap = |line: usize| layout.lines[line].rect.top - layout.lines[line - 1].rect.bottom;
        let is_alone = |line: usize| layout.segments_of(line).len() == 1;
        let is_heading = |line: usize| is_alone(line) && (layout.segments_of(line)[0].bold || gap(line) > size);
        let is_second_header_line = line < layout.lines.len()
            && gap(line) < 0.5 * size
            && layout
                .segments_of(line)
                .iter()
                .all(|it| it.bold && !it.text.contains(|letter: char| letter.is_ascii_digit()));
        line += usize::from(is_second_header_line);
        let headings = layout::headings(layout, header..line, |index| {
            std::iter::once(0..layout.segments[index].text.len()).collect()
        });
        let in_body = |&line: &usize| gap(line) < 3.0 * size && !is_heading(line) && !is_header(line);
        let body: Vec<usize> = (line..layout.lines.len()).take_while(in_body).collect();
        line += body.len();

        let (table_columns, lines) =
            layout::split_into_columns(layout, &headings, &body, |index| !is_alone(body[index]));
        let row = |snippets: Vec<Option<Snippet>>, opens_table: bool| {
            // Each column is given a place of its own, since their texts may overlap.
            let cell = |(index, snippet): (usize, Option<Snippet>)| {
                let column = Rect::new(index as f32 * 10.0, 0.0, index as f32 * 10.0 + 10.0, 1.0);
                snippet.map(|Snippet { text, rect }| Cell { text, rect, column })
            };
            Row {
                page: page.page.number,
                cells: snippets.into_iter().enumerate().filter_map(cell).collect(),
                opens_table,
            }
        };
        let named = |heading: usize| Snippet { text: headings[heading].text.clone(), rect: headings[heading].rect };
        found.push(row(table_columns.iter().map(|column| column.heading.map(named)).collect(), true));
        let has_figures = |cells: &[Vec<layout::Piece>]| cells.iter().flatten().any(|piece| piece.numeric);
        let is_anchor = |&index: &usize| {
            let cells = &lines[index].cells;
            let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
            filled * 3 > cells.len() * 2 || (filled >= 2 && has_figures(cells))
        };
        let anchors: Vec<usize> = (0..lines.len()).filter(is_anchor).collect();
        for range in layout::rows(layout, &lines, &anchors, None) {
            let cell =
                |column: usize| layout.snippet_of(lines[range.clone()].iter().flat_map(|line| &line.cells[column]));
            found.push(row((0..table_columns.len()).map(cell).collect(), false));
        }
    }
    found
}
