//! Word's tables as rows of cells.

use roxmltree::Node;

use super::styles::{align, points};
use super::text::{Frame, blocks, content};
use crate::read::office::package::Xml;
use crate::read::typeset::{Align, Block, Borders, Cell, Row};

/// Word allows 63.
const MOST_COLUMNS: usize = 256;

fn named<'a>(parent: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    content(parent).into_iter().filter(|node| node.name() == name).collect()
}

fn property<'a>(element: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    element.children().find(|node| matches!(node.name(), "tblPr" | "trPr" | "tcPr"))?.child(name)
}

fn count<'a>(element: Node<'a, 'a>, name: &str) -> usize {
    property(element, name).and_then(|node| node.number("val")).map_or(0, |count| (count as usize).min(MOST_COLUMNS))
}

fn span<'a>(cell: Node<'a, 'a>) -> usize {
    count(cell, "gridSpan").max(1)
}

/// Where the columns start and end, from left to right.
fn edges<'a>(table: Node<'a, 'a>, rows: &[Node<'a, 'a>], room: f32) -> Vec<f32> {
    let used = |row: &Node<'a, 'a>| count(*row, "gridBefore") + named(*row, "tc").into_iter().map(span).sum::<usize>();
    let columns = rows.iter().map(used).max().unwrap_or(0).max(1);
    let grid = table.child("tblGrid").into_iter().flat_map(|grid| named(grid, "gridCol"));
    let mut widths: Vec<f32> = grid.map(|column| points(column, "w").unwrap_or(0.0).max(0.5)).collect();
    // Programs that write Word files often leave the widths out, or put in token ones.
    if widths.len() < columns || widths.iter().sum::<f32>() < 12.0 * columns as f32 {
        widths = vec![room / columns as f32; columns];
    }
    let stated: f32 = widths.iter().sum();
    let scale = (room * 1.1 / stated).min(1.0);
    let side = property(table, "jc").and_then(|it| it.value("val"));
    let side = side.or_else(|| property(table, "tblpPr")?.value("tblpXSpec")).map(align).unwrap_or_default();
    let (scale, indent) = match side {
        _ if scale < 1.0 => (room / stated, 0.0),
        Align::Start => (1.0, property(table, "tblInd").and_then(|it| points(it, "w")).unwrap_or(0.0)),
        Align::Centre => (1.0, (room - stated) / 2.0),
        Align::End => (1.0, room - stated),
    };
    let left = indent.min(room - stated).max(0.0) - Cell::PADDING;
    let rights = widths.into_iter().scan(left, |edge, width| {
        *edge += width * scale;
        Some(*edge)
    });
    [left].into_iter().chain(rights).collect()
}

pub(super) fn read<'a>(table: Node<'a, 'a>, frame: Frame<'_, 'a>) -> Block {
    let mut rows = named(table, "tr");
    rows.retain(|row| property(*row, "del").is_none());
    let edges = edges(table, &rows, frame.width + 2.0 * Cell::PADDING);
    let table_borders = frame.styles.borders_of(table);
    let read_row = |(index, &row): (usize, &Node<'a, 'a>)| {
        let mut column = count(row, "gridBefore");
        let cells = named(row, "tc").into_iter().map(|cell| {
            let (first, end) = (column, column + span(cell));
            column = end;
            let drawn = |side: &str, outer: bool, inner: &str| {
                let own = property(cell, "tcBorders").and_then(|borders| borders.child(side));
                let stated =
                    own.or_else(|| table_borders.iter().find_map(|it| it.child(if outer { side } else { inner })));
                stated.is_some_and(|border| !matches!(border.value("val"), Some("nil" | "none")))
            };
            let merged_upward = property(cell, "vMerge").is_some_and(|merge| merge.value("val") != Some("restart"));
            let borders = Borders {
                left: drawn("left", first == 0, "insideV"),
                top: drawn("top", index == 0, "insideH") && !merged_upward,
                right: drawn("right", end + 1 == edges.len(), "insideV"),
                bottom: drawn("bottom", index + 1 == rows.len(), "insideH"),
            };
            let width = edges[end] - edges[first];
            Cell {
                left: edges[first],
                width,
                blocks: blocks(
                    &content(cell),
                    Frame { width: (width - 2.0 * Cell::PADDING).max(width / 2.0), ..frame },
                ),
                borders,
                vertical: property(cell, "vAlign").and_then(|it| it.value("val")).map(align).unwrap_or_default(),
            }
        });
        let least_height = property(row, "trHeight").and_then(|height| points(height, "val")).unwrap_or(0.0);
        Row { cells: cells.collect(), least_height }
    };
    Block::Table(rows.iter().enumerate().map(read_row).collect())
}
