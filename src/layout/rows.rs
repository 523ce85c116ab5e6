//! Lines of a table to its rows, where a row's text wraps above or below the line that holds its figures.

use std::ops::Range;

use super::{Layout, Piece, TableLine};
use crate::model::Rect;

/// The lines of each row. `anchors` are the indexes, in `lines`, of those that hold a row's figures.
pub fn rows(layout: &Layout, lines: &[TableLine], anchors: &[usize], text_column: Option<usize>) -> Vec<Range<usize>> {
    let (Some(&first), Some(&last)) = (anchors.first(), anchors.last()) else { return Vec::new() };
    let height = lines[first].rect.height();
    // The space above a line, in line heights; a ruling line counts as a wide space.
    let space = |index: usize| {
        let (upper, lower) = (lines[index - 1].rect, lines[index].rect);
        let between = Rect::new(lower.left, upper.centre_y(), lower.right, lower.centre_y());
        let ruled = layout.level_rules.iter().any(|rule| {
            rule.top > between.top && rule.bottom < between.bottom && rule.overlap_x(between) > 0.5 * between.width()
        });
        (lower.top - upper.bottom) / height + if ruled { 3.0 } else { 0.0 }
    };
    let is_text = |piece: &Piece| {
        layout.segments[piece.segment].text[piece.bytes.clone()].chars().filter(|letter| letter.is_alphabetic()).count()
            > 2
    };
    let has_text = |index: usize| text_column.is_some_and(|column| lines[index].cells[column].iter().any(is_text));
    let text_comes_first = first > 0 && !has_text(first) && (0..first).any(has_text) && space(first) < 0.8;

    // Figures set halfway between two lines of text say nothing of its spacing.
    let in_text = |&index: &usize| text_column.is_none() || has_text(index) && has_text(index - 1);
    let leading =
        (1..lines.len()).filter(in_text).map(space).filter(|&space| space > -0.2).fold(0.7, f32::min).max(0.25);
    let start = (1..=first)
        .rev()
        .find(|&index| space(index) > leading + 0.2 && (index < first || !text_comes_first))
        .unwrap_or(0);
    let end = (last + 1..lines.len()).find(|&index| space(index) > 1.1).unwrap_or(lines.len());
    // Where each row opens with its number on a line above its figures, those lines are the rows' tops.
    let numbered: Vec<usize> =
        (0..end).filter(|&index| text_column > Some(0) && !lines[index].cells[0].is_empty()).collect();
    let leads = |row: usize| {
        numbered[row] < anchors[row] && (row == 0 || numbered[row] > anchors[row - 1]) && has_text(numbered[row])
    };
    if numbered.len() == anchors.len() && (0..anchors.len()).all(leads) {
        return numbered.iter().zip(numbered.iter().skip(1).chain([&end])).map(|(&top, &next)| top..next).collect();
    }
    let are_described = |rows: &Vec<Range<usize>>| rows.iter().all(|row| row.clone().any(has_text));
    if let Some(rows) =
        [start, 0].into_iter().find_map(|start| centred(lines, anchors, start..end).filter(are_described))
    {
        return rows;
    }
    // Figures at the foot of each row: every one has words above it, and none follow the last.
    let closes_row =
        |pair: &[usize]| pair[1] > pair[0] + 1 && (!has_text(pair[0]) || space(pair[0] + 1) > space(pair[0]) - 0.1);
    let all_close =
        (0..first).any(has_text) && anchors.windows(2).all(closes_row) && (anchors.len() > 1 || !has_text(first));
    if all_close && end == last + 1 {
        let tops = [0].into_iter().chain(anchors.iter().map(|anchor| anchor + 1));
        return tops.zip(anchors).map(|(top, anchor)| top..anchor + 1).collect();
    }
    let cut = |pair: &[usize]| {
        let cuts = pair[0] + 1..=pair[1];
        let usual = if text_comes_first && !has_text(pair[1]) { (pair[1] - 1).max(pair[0] + 1) } else { pair[1] };
        let widest = cuts.max_by(|&a, &b| space(a).total_cmp(&space(b))).unwrap_or(usual);
        if space(widest) > space(usual) + 0.12 && (space(usual) < 0.6 || !has_text(pair[1])) { widest } else { usual }
    };
    let bounds: Vec<usize> = [start].into_iter().chain(anchors.windows(2).map(cut)).chain([end]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The rows that fill `all`, if the figures of each stand exactly halfway down it and some are not on its first line.
fn centred(lines: &[TableLine], anchors: &[usize], all: Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut rows: Vec<Range<usize>> = Vec::new();
    for (row, &anchor) in anchors.iter().enumerate() {
        let (top, figures) = (rows.last().map_or(all.start, |row| row.end), lines[anchor].rect);
        let foot = 2.0 * figures.centre_y() - lines[top].rect.centre_y();
        let mut before_next = anchor..anchors.get(row + 1).copied().unwrap_or(all.end);
        rows.push(
            top..before_next.find(|&line| (lines[line].rect.centre_y() - foot).abs() < 0.2 * figures.height())? + 1,
        );
    }
    (rows.last()?.end == all.end && rows.iter().any(|row| row.len() > 1)).then_some(rows)
}
