//! Lines of a table to its columns. The body shows where the columns are; the header only names them,
//! since a heading is often centred or flush left above numbers that are flush right.

use std::ops::Range;

use super::{Layout, Segment};
use crate::model::Rect;

#[derive(Clone, Debug)]
pub struct Heading {
    pub text: String,
    pub rect: Rect,
    /// Whether numbers or words are expected beneath it, if the caller knows.
    pub holds_numbers: Option<bool>,
}

/// The part of a segment that lies in one column.
#[derive(Clone, Debug)]
pub struct Piece {
    pub segment: usize,
    pub bytes: Range<usize>,
    pub rect: Rect,
    pub numeric: bool,
}

#[derive(Clone, Debug)]
pub struct TableColumn {
    pub heading: Option<usize>,
    pub rect: Rect,
    pub holds_words: bool,
}

#[derive(Clone, Debug)]
pub struct TableLine {
    pub line: usize,
    pub rect: Rect,
    /// One for each column.
    pub cells: Vec<Vec<Piece>>,
}

/// The headings on some lines, from left to right, with wrapped ones joined. `split` parts a segment that holds several.
pub fn headings(layout: &Layout, lines: Range<usize>, split: impl Fn(usize) -> Vec<Range<usize>>) -> Vec<Heading> {
    let mut headings: Vec<Heading> = Vec::new();
    for index in lines.flat_map(|line| layout.lines[line].segments.clone()) {
        let segment = &layout.segments[index];
        for bytes in split(index) {
            let (text, rect) = (&segment.text[bytes.clone()], segment.rect_of(&bytes));
            // The headings of a two-line row are staggered, and overlap only by chance.
            let stacked = |heading: &&mut Heading| {
                let (upper, narrower) = (heading.rect, rect.width().min(heading.rect.width()));
                let is_aligned = [upper.left - rect.left, upper.right - rect.right]
                    .iter()
                    .any(|offset| offset.abs() < 0.3 * rect.height());
                upper.overlap_x(rect) > narrower * if is_aligned { 0.3 } else { 0.9 }
            };
            match headings.iter_mut().find(stacked) {
                Some(heading) => {
                    (heading.text, heading.rect) = (format!("{} {text}", heading.text), heading.rect.union(rect))
                }
                None => headings.push(Heading { text: text.to_owned(), rect, holds_numbers: None }),
            }
        }
    }
    headings.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
    headings
}

/// The columns of some lines, from left to right, and each line's cells. Only the lines, by their index, that are
/// `full_rows` shape the columns.
pub fn split_into_columns(
    layout: &Layout,
    headings: &[Heading],
    lines: &[usize],
    full_rows: impl Fn(usize) -> bool,
) -> (Vec<TableColumn>, Vec<TableLine>) {
    let pieces_of = |line: usize| layout.lines[line].segments.clone().flat_map(|index| pieces(layout, index, headings));
    let pieces: Vec<Vec<Piece>> = lines.iter().map(|&line| pieces_of(line).collect()).collect();
    let rows: Vec<&Vec<Piece>> =
        pieces.iter().enumerate().filter(|&(index, _)| full_rows(index)).map(|(_, row)| row).collect();
    let mut found = stacks(&rows);
    // Where no row's words share a line with its figures, the other lines must show their column.
    if found.iter().all(Stack::is_numeric) {
        let figures_from = found.last().map_or(f32::INFINITY, |stack| stack.rect.left);
        let words = pieces
            .iter()
            .flatten()
            .filter(|piece| !piece.numeric && piece.rect.right < figures_from)
            .map(|piece| piece.rect);
        let clear = words.filter(|rect| found.iter().all(|stack| stack.rect.overlap_x(*rect) < 0.0));
        let rect = clear.min_by(|a, b| a.left.total_cmp(&b.left)).or_else(|| {
            pieces.iter().flatten().find(|piece| !piece.numeric && headings.is_empty()).map(|piece| piece.rect)
        });
        found.extend(rect.map(|rect| Stack { rect, rows: vec![usize::MAX], numeric: 0 }));
        found.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
    }
    let columns = name_stacks(&found, headings);
    let line = |(&line, pieces): (&usize, Vec<Piece>)| {
        let mut cells = vec![Vec::new(); columns.len()];
        for piece in pieces {
            if let Some(column) = column_of(&piece, &columns, headings) {
                cells[column].push(piece);
            }
        }
        let rect = Rect::around(cells.iter().flatten().map(|piece: &Piece| piece.rect))?;
        Some(TableLine { line, rect, cells })
    };
    let lines = lines.iter().zip(pieces).filter_map(line).collect();
    (columns, lines)
}

fn is_number(word: &str) -> bool {
    let letters = word.chars().filter(|letter| letter.is_alphabetic()).count();
    word.contains(|letter: char| letter.is_ascii_digit()) && (letters == 0 || letters <= 3 && word.contains(['.', ',']))
}

/// Parts a segment where tight columns ran together.
fn pieces(layout: &Layout, index: usize, headings: &[Heading]) -> Vec<Piece> {
    let segment = &layout.segments[index];
    let word = |at: usize| &segment.text[segment.words[at].bytes.clone()];
    let heading_of = |at: usize| {
        let overlaps = headings.iter().map(|heading| heading.rect.overlap_x(segment.words[at].rect)).enumerate();
        overlaps.filter(|&(_, overlap)| overlap > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(heading, _)| heading)
    };
    let is_amount = |at: usize| {
        is_number(word(at))
            && word(at)
                .rfind(['.', ','])
                .is_some_and(|mark| word(at)[mark + 1..].bytes().take_while(u8::is_ascii_digit).count() == 2)
    };
    let mut starts = vec![0];
    let mut current = heading_of(0);
    for at in 1..segment.words.len() {
        let heading = heading_of(at);
        let gap = segment.words[at].rect.left - segment.words[at - 1].rect.right;
        let wants_numbers = |heading: Option<usize>| heading.and_then(|heading| headings[heading].holds_numbers);
        let other_heading = heading.is_some() && heading != current;
        let number_begins = is_number(word(at)) && wants_numbers(heading) != Some(false);
        let flush = heading.is_some_and(|heading| {
            (headings[heading].rect.left - segment.words[at].rect.left).abs() < 0.15 * segment.size
        });
        // Words under a heading for numbers are no cell of their own.
        let has_cell =
            wants_numbers(current) != Some(true) || (0..at).any(|at| word(at).contains(|c: char| c.is_ascii_digit()));
        let after_number = at == 1 && is_number(word(0));
        let text_begins = flush && (after_number || current.is_some() && has_cell)
            || after_number && current.is_some() && wants_numbers(heading) == Some(false);
        let in_words = wants_numbers(heading) == Some(false);
        let ends_line = !in_words
            && segment.right.is_none()
            && (at..segment.words.len()).all(|at| is_amount(at) || word(at).len() <= 2);
        let thousands = word(at - 1).len() <= 3 && is_number(word(at - 1)) && gap < 0.35 * segment.size;
        let after_sign = word(at - 1).chars().count() <= 3 && at == 1 && !is_number(word(0));
        if !thousands
            && !after_sign
            && (other_heading && number_begins || is_amount(at) && (ends_line || is_amount(at - 1)))
            || other_heading && text_begins
        {
            starts.push(at);
        }
        current = heading.or(current);
    }
    let ends = starts.iter().skip(1).copied().chain([segment.words.len()]);
    let pieces = starts.iter().zip(ends).map(|(&start, end)| {
        let under = |numbers: bool| {
            (start..end).filter_map(heading_of).any(|heading| headings[heading].holds_numbers == Some(numbers))
        };
        let expects_numbers =
            under(true) || !headings.is_empty() && !under(false) && segment.left.is_some() && end - start <= 2;
        piece(segment, index, start..end, expects_numbers)
    });
    pieces.filter(|piece| segment.text[piece.bytes.clone()].contains(char::is_alphanumeric)).collect()
}

fn piece(segment: &Segment, index: usize, words: Range<usize>, expects_numbers: bool) -> Piece {
    let bytes = segment.words[words.start].bytes.start..segment.words[words.end - 1].bytes.end;
    let text = &segment.text[bytes.clone()];
    let mut leading =
        text.split(' ').skip_while(|word| word.chars().count() <= 3 && !word.contains(|c: char| c.is_ascii_digit()));
    let starts_with_digit = text.starts_with(|letter: char| letter.is_ascii_digit());
    let letters = text.chars().filter(|letter| letter.is_alphabetic()).count();
    let numeric = if expects_numbers {
        (leading.next().is_some_and(is_number) || starts_with_digit) && letters <= 12
    } else {
        (leading.next().is_some_and(is_number) || starts_with_digit && words.len() == 1) && letters <= 4
    };
    Piece { segment: index, rect: segment.rect_of(&bytes), bytes, numeric }
}

/// Pieces that stand above each other.
struct Stack {
    rect: Rect,
    rows: Vec<usize>,
    numeric: usize,
}

impl Stack {
    fn is_numeric(&self) -> bool {
        self.numeric * 2 > self.rows.len()
    }
}

/// Narrow pieces go first, so that a long text that runs on under its neighbours does not join their columns.
fn stacks(rows: &[&Vec<Piece>]) -> Vec<Stack> {
    let mut pieces: Vec<(usize, &Piece)> =
        rows.iter().enumerate().flat_map(|(row, pieces)| pieces.iter().map(move |piece| (row, piece))).collect();
    pieces.sort_by(|a, b| a.1.rect.width().total_cmp(&b.1.rect.width()));
    let mut stacks: Vec<Stack> = Vec::new();
    for (row, piece) in pieces {
        let mut touched: Vec<&mut Stack> =
            stacks.iter_mut().filter(|stack| stack.rect.overlap_x(piece.rect) > 0.0).collect();
        match &mut touched[..] {
            [] => stacks.push(Stack { rect: piece.rect, rows: vec![row], numeric: usize::from(piece.numeric) }),
            [stack] => {
                stack.rect = stack.rect.union(piece.rect);
                stack.rows.push(row);
                stack.numeric += usize::from(piece.numeric);
            }
            _ => {}
        }
    }
    stacks.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
    stacks.iter_mut().for_each(|stack| stack.rows.sort_unstable());
    stacks
}

/// Gives each stack a heading or none, keeping their order, at the least cost.
fn name_stacks(stacks: &[Stack], headings: &[Heading]) -> Vec<TableColumn> {
    const NO_HEADING: f32 = 3.0;
    let size = headings.iter().map(|heading| heading.rect.height()).fold(f32::INFINITY, f32::min);
    let cost = |stack: &Stack, heading: &Heading| {
        let overlap = stack.rect.overlap_x(heading.rect);
        let distance = if overlap > 0.0 {
            -overlap / stack.rect.width().min(heading.rect.width())
        } else {
            (-overlap / size).sqrt() * 0.6
        };
        let wrong_kind = heading.holds_numbers.is_some_and(|numbers| numbers != stack.is_numeric());
        distance + if wrong_kind { 1.8 } else { 0.0 }
    };
    // The best way to name the stacks so far, for each last heading used.
    let mut best: Vec<Option<(f32, Vec<Option<usize>>)>> = vec![None; headings.len() + 1];
    best[0] = Some((0.0, Vec::new()));
    for stack in stacks {
        let mut next = vec![None::<(f32, Vec<Option<usize>>)>; best.len()];
        for (used, (so_far, names)) in best.iter().enumerate().filter_map(|(used, way)| Some((used, way.as_ref()?))) {
            let mut offer = |state: usize, name: Option<usize>, cost: f32| {
                if next[state].as_ref().is_none_or(|(known, _)| so_far + cost < *known) {
                    next[state] = Some((so_far + cost, names.iter().copied().chain([name]).collect()));
                }
            };
            let is_sidebar = headings.first().is_some_and(|first| stack.rect.right + 3.0 * size < first.rect.left);
            offer(used, None, if is_sidebar { NO_HEADING / 2.0 } else { NO_HEADING });
            (used..headings.len())
                .for_each(|heading| offer(heading + 1, Some(heading), cost(stack, &headings[heading])));
            if let (Some(heading), Some(&Some(_))) = (used.checked_sub(1), names.last()) {
                let previous = &stacks[names.len() - 1];
                let side_by_side = stack.rows.iter().any(|row| previous.rows.binary_search(row).is_ok());
                let sharing = if !side_by_side {
                    0.3
                } else if stack.is_numeric() && previous.is_numeric() {
                    4.5
                } else {
                    1.5
                };
                offer(used, Some(heading), cost(stack, &headings[heading]) + sharing);
            }
        }
        best = next;
    }
    let names =
        best.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, names)| names).unwrap_or_default();

    let mut columns: Vec<TableColumn> = Vec::new();
    for (stack, heading) in stacks.iter().zip(&names) {
        // "Description / Quantity" stands over two columns.
        let is_one = |last: &TableColumn, heading: usize| {
            last.heading == Some(heading)
                && (headings[heading].holds_numbers.is_some() || last.holds_words != stack.is_numeric())
        };
        match columns.last_mut() {
            Some(last) if heading.is_some_and(|heading| is_one(last, heading)) => {
                last.rect = last.rect.union(stack.rect)
            }
            _ => columns.push(TableColumn { heading: *heading, rect: stack.rect, holds_words: !stack.is_numeric() }),
        }
    }
    let unused = headings.iter().enumerate().filter(|(heading, _)| !names.contains(&Some(*heading)));
    columns.extend(unused.map(|(index, heading)| TableColumn {
        heading: Some(index),
        rect: heading.rect,
        holds_words: false,
    }));
    columns.sort_by(|a, b| a.rect.centre_x().total_cmp(&b.rect.centre_x()));
    columns
}

/// A number belongs to the column it overlaps most; text to the one it starts in, or the widest it covers.
fn column_of(piece: &Piece, columns: &[TableColumn], headings: &[Heading]) -> Option<usize> {
    let fit = |column: &TableColumn| {
        let overlap = column.rect.overlap_x(piece.rect);
        let for_words =
            column.heading.map_or(column.holds_words, |heading| headings[heading].holds_numbers == Some(false));
        let starts_here = (piece.rect.left - column.rect.left).abs() < piece.rect.height();
        let bonus =
            if piece.numeric || overlap <= 0.0 { 0.0 } else { f32::from(for_words) + 0.6 * f32::from(starts_here) };
        overlap / piece.rect.width().max(1.0) + bonus
    };
    let (index, column) = columns.iter().enumerate().max_by(|a, b| fit(a.1).total_cmp(&fit(b.1)))?;
    (column.rect.overlap_x(piece.rect) > -3.0 * piece.rect.height()).then_some(index)
}
