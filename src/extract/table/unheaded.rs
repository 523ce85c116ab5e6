//! Tables that show by their figures alone: lines that each end in an amount, as on a till receipt.

use super::header::{Header, Hints, is_wording};
use super::kind::{Frame, Kind};
use super::stretch::{self, Stretch};
use crate::extract::text::{At, Text};

const MOST: usize = 4;

/// The stretches of each such table on the first two pages; for one without a header, also read as ragged.
pub fn all(text: &Text, hints: &Hints) -> Vec<Vec<Stretch>> {
    let mut tables = Vec::new();
    let (mut found, mut read_to) = (0, (0, 0));
    for (page, first) in (0..2).flat_map(|page| (0..text.line_count(page)).map(move |line| (page, line))) {
        if found == MOST || (page, first) < read_to || !is_item(text, page, first) {
            continue;
        }
        let start = first.saturating_sub(usize::from(starts_a_line_earlier(text, page, first)));
        let header =
            header_over(text, hints, page, first).unwrap_or(Header { page, lines: start..start, ..Header::default() });
        let stretches = stretch::under(text, header, hints);
        let ragged =
            stretches[0].header.headings.is_empty().then(|| vec![Stretch { ragged: true, ..stretches[0].clone() }]);
        found += 1;
        read_to = (page, stretches[0].lines.last().map_or(first, |&(line, _)| line.max(first)) + 1);
        tables.extend([stretches].into_iter().chain(ragged));
    }
    tables
}

fn is_item(text: &Text, page: usize, line: usize) -> bool {
    // A tax code of a few letters may follow the amount.
    let ends_in_money = text.numbers_on(page, line).last().is_some_and(|last| {
        let mut further = text.walk(last.mention.at, |segment| segment.right);
        let ends_segment = last.mention.bytes.end + 4 >= text.segment(last.mention.at).text.len();
        last.is_money() && ends_segment && further.all(|at| text.segment(at).text.len() <= 4)
    });
    matches!((Kind::of(text, page, line, Frame::default()), ends_in_money), (Kind::Product, _) | (Kind::Figures, true))
}

/// Whether the first item's words begin above its figures: it has none beside them, or they stand halfway down them.
fn starts_a_line_earlier(text: &Text, page: usize, first: usize) -> bool {
    let mut words = text.line(page, first).flat_map(|at| text.segment(at).text.split(' '));
    let is_second_of_three = |at: At| {
        let mut lines = text.block(at).map(|other| text.segment(other).line + 1);
        [first, first + 1, first + 2].into_iter().all(|line| lines.next() == Some(line))
            && !is_item(text, page, first + 1)
    };
    !words.any(|word| word.chars().filter(|letter| letter.is_alphabetic()).count() > 3)
        || text.line(page, first).any(is_second_of_three)
}

/// The headings right above the first item, if any of them is known.
fn header_over(text: &Text, hints: &Hints, page: usize, first: usize) -> Option<Header> {
    let is_header = |&line: &usize| {
        let (rect, next) = (text.line_rect(page, line), text.line_rect(page, line + 1));
        is_wording(text, page, line)
            && text.line(page, line).count() > 1
            && next.top - rect.bottom < 2.5 * rect.height()
    };
    // The first item's words may take some lines before its figures come.
    let wrapped = (0..first).rev().take(2).take_while(|&line| text.line(page, line).count() == 1).count();
    let line = (first.saturating_sub(2 + wrapped)..first).rfind(is_header)?;
    Some(Header::from_line(text, hints, page, line)).filter(|header| header.known() > 0)
}
