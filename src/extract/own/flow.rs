//! The order in which a document is read: its columns, and its lines without running headers and footers.

use rustc_hash::FxHashMap;

use super::labels::Labels;
use crate::extract::text::{At, Text};
use crate::parse::Concept;

/// Headers and footers stand within this share of a page's top and bottom.
const MARGIN: f32 = 0.11;

pub struct Flow {
    /// Page and line.
    lines: Vec<(usize, usize)>,
    gutters: Vec<Option<f32>>,
}

impl Flow {
    pub fn of(text: &Text, labels: &Labels) -> Self {
        let segments = |page: usize, line: usize| {
            text.pages[page].layout.lines[line].segments.clone().map(move |segment| At { page, segment })
        };
        let wording = |page: usize, line: usize| -> String {
            let key: String = segments(page, line).map(|at| text.meaning(at).folded.key.as_str()).collect();
            // Page numbers differ from page to page, but a long figure by itself is none.
            let is_figure = key.len() > 3 && !key.contains(char::is_alphabetic);
            key.chars().filter(|it| is_figure || !it.is_ascii_digit()).collect()
        };
        let in_margin = |&(page, line): &(usize, usize)| {
            let (rect, height) = (text.pages[page].layout.lines[line].rect, text.pages[page].page.height);
            rect.bottom < MARGIN * height || rect.top > (1.0 - MARGIN) * height
        };
        let all = || {
            (0..text.pages.len())
                .flat_map(|page| (0..text.pages[page].layout.lines.len()).map(move |line| (page, line)))
        };
        let mut repeats = FxHashMap::<String, Vec<usize>>::default();
        for (page, line) in all().filter(in_margin) {
            repeats.entry(wording(page, line)).or_default().push(page);
        }
        let is_running = |&(page, line): &(usize, usize)| {
            let (lines, body_size) = (&text.pages[page].layout.lines, text.pages[page].body_size);
            let at_top = lines[line].rect.centre_y() < text.pages[page].page.height / 2.0;
            let inner = if at_top { lines.get(line + 1) } else { line.checked_sub(1).map(|above| &lines[above]) };
            let is_outermost = if at_top { line == 0 } else { line + 1 == lines.len() };
            let set_apart =
                is_outermost && inner.is_none_or(|inner| -inner.rect.overlap_y(lines[line].rect) > 1.6 * body_size);
            let numbers_page = |at: At| text.meaning(at).concepts.has(Concept::Page) && text.meaning(at).has_digits();
            let pages = &repeats[&wording(page, line)];
            pages.first() != pages.last()
                || segments(page, line).any(|at| numbers_page(at) && text.segment(at).words.len() <= 10)
                || segments(page, line).all(|at| text.segment(at).size < 0.92 * body_size && !labels.opens(text, at))
                || (set_apart && !segments(page, line).any(|at| labels.opens(text, at) || text.segment(at).bold))
        };
        let mut flow =
            Self { lines: all().filter(|line| !(in_margin(line) && is_running(line))).collect(), gutters: Vec::new() };
        let of_page = |page: usize| gutter(text, labels, page, &flow.segments(text, page, 0).collect::<Vec<_>>());
        flow.gutters = (0..text.pages.len()).map(of_page).collect();
        flow
    }

    /// False for a running header or footer.
    pub fn holds(&self, text: &Text, at: At) -> bool {
        self.lines.binary_search(&(at.page, text.segment(at).line)).is_ok()
    }

    /// Where the second column of a page starts, if it has two.
    pub fn gutter(&self, page: usize) -> Option<f32> {
        self.gutters[page]
    }

    pub fn in_one_column(&self, text: &Text, a: At, b: At) -> bool {
        self.gutter(a.page)
            .is_none_or(|gutter| (text.segment(a).rect.left < gutter) == (text.segment(b).rect.left < gutter))
    }

    /// In reading order, from a line of a page to its end.
    pub fn segments<'a>(&'a self, text: &'a Text, page: usize, from: usize) -> impl Iterator<Item = At> + 'a {
        let lines = self.lines[self.lines.partition_point(|&line| line < (page, from))..]
            .iter()
            .take_while(move |line| line.0 == page);
        lines.flat_map(|&(page, line)| {
            text.pages[page].layout.lines[line].segments.clone().map(move |segment| At { page, segment })
        })
    }
}

/// A label or running text starts there, near the middle, and next to nothing crosses it.
fn gutter(text: &Text, labels: &Labels, page: usize, segments: &[At]) -> Option<f32> {
    let width = text.pages[page].page.width;
    let is_prose = |at: &&At| text.segment(**at).words.len() >= 5;
    let has_prose = text.pages[page].page.grids.is_empty() && segments.iter().filter(is_prose).count() >= 3;
    let starts = segments.iter().filter(|at| has_prose && (labels.opens(text, **at) || is_prose(at)));
    let lefts =
        starts.map(|&at| text.segment(at).rect.left - 2.0).filter(|left| (0.45 * width..0.62 * width).contains(left));
    let crossing = |x: f32| {
        segments
            .iter()
            .map(|&at| text.segment(at))
            .filter(|it| it.line > 1 && it.rect.left < x && x < it.rect.right)
            .count()
    };
    let has_text_before = |x: f32| segments.iter().filter(is_prose).any(|&at| text.segment(at).rect.right < x);
    let has_labels_after = |x: f32| segments.iter().any(|&at| text.segment(at).rect.left > x && labels.opens(text, at));
    lefts
        .reduce(f32::min)
        .filter(|&x| crossing(x) * 25 <= segments.len() && (has_text_before(x) || has_labels_after(x)))
}
