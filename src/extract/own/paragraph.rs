//! The running text after a label or under a heading, up to the next one, across pages.

use super::fields::Form;
use super::flow::Flow;
use super::labels::{Found, Labels, opens_with_colon};
use crate::extract::text::{At, Mention, Text};
use crate::layout::Segment;
use crate::model::Rect;

const BULLETS: [char; 8] = ['•', '·', '-', '–', '*', '▪', '◦', '●'];

/// The lines of the paragraph that `label` announces. It starts with `first`, or else on the next line.
pub fn read(form: &Form, label: &Found, first: Option<Mention>) -> Vec<Vec<Mention>> {
    let (text, flow) = (form.text, &form.flow);
    let heading = text.segment(label.mention.at);
    let start = first.as_ref().map_or(label.mention.at, |first| first.at);
    let mut reader = Reader {
        text,
        labels: form.labels,
        flow,
        heading,
        page: start.page,
        under_heading: first.is_none(),
        beside_label: start != label.mention.at,
        left: heading.rect.left,
        right: heading.rect.right,
        lines: Vec::new(),
    };
    if let Some(first) = first {
        let rest = reader.run_from(first.at).into_iter().skip(1);
        let line: Vec<Mention> = [first].into_iter().chain(rest).collect();
        (reader.left, reader.right) = (text.segment(start).rect.left, reader.rect(&line).right);
        reader.lines.push(line);
    }
    let (mut page, mut from) = (start.page, text.segment(start).line + 1);
    while page < text.pages.len() && reader.read(flow.segments(text, page, from)) {
        // The text goes on at the top of the next column, or else of the next page.
        let left = match flow.gutter(page) {
            Some(gutter) if reader.left < gutter => Some(gutter + 1.0),
            gutter => {
                page += 1;
                gutter.and_then(|_| flow.segments(text, page, 0).map(|at| text.segment(at).rect.left).reduce(f32::min))
            }
        };
        if let Some(left) = left {
            (reader.left, reader.right, reader.beside_label) = (left, reader.right + left - reader.left, false);
        }
        from = 0;
    }
    reader.lines
}

struct Reader<'a> {
    text: &'a Text<'a>,
    labels: &'a Labels,
    flow: &'a Flow,
    heading: &'a Segment,
    /// The heading's.
    page: usize,
    under_heading: bool,
    /// The text starts in a segment of its own, right of the label.
    beside_label: bool,
    left: f32,
    right: f32,
    lines: Vec<Vec<Mention>>,
}

impl Reader<'_> {
    fn rect(&self, line: &[Mention]) -> Rect {
        Rect::around(line.iter().map(|mention| self.text.segment(mention.at).rect)).unwrap_or_default()
    }

    /// Takes the lines that carry the text on; false if it has ended.
    fn read(&mut self, segments: impl Iterator<Item = At>) -> bool {
        for at in segments {
            let (text, segment) = (self.text, self.text.segment(at));
            let last = self.lines.last().map(|line| line[line.len() - 1].at);
            if last.is_some_and(|last| last.page == at.page && text.segment(last).line == segment.line && at <= last) {
                continue;
            }
            if segment.rect.right > self.left && segment.rect.left < self.right.max(self.left + 4.0 * segment.size)
                || self.beside_label
                    && self.lines.len() == 1
                    && segment.words.len() > 2
                    && segment.rect.overlap_x(self.heading.rect) > 0.0
            {
                if self.ends_before(at) {
                    return false;
                }
                let line = self.run_from(at);
                self.left = if self.lines.is_empty() { segment.rect.left } else { self.left.min(segment.rect.left) };
                self.right = self.right.max(self.rect(&line).right);
                self.lines.push(line);
            } else if self.beside_label && segment.rect.overlap_x(self.heading.rect) > 0.0 {
                let after_sentence = last.is_some_and(|last| text.segment(last).text.ends_with('.'));
                let ends_the_label =
                    segment.line <= self.heading.line + 1 && !after_sentence && !self.labels.opens(text, at);
                if !ends_the_label {
                    return false;
                }
            }
        }
        true
    }

    /// A segment with those after it on its line, across the wide spaces of justified text and after a bullet.
    fn run_from(&self, first: At) -> Vec<Mention> {
        let mut run = vec![self.text.whole(first)];
        let mut last = self.text.segment(first);
        for at in self.text.walk(first, |segment| segment.right) {
            let next = self.text.segment(at);
            if !self.flow.in_one_column(self.text, first, at) {
                break;
            }
            let reach = if last.text.chars().count() <= 3 && run.len() == 1 { 4.0 } else { 1.5 };
            let is_within = self.flow.gutter(at.page).is_some()
                || next.rect.right < self.right + next.size
                || next.text.starts_with(char::is_lowercase) && last.words.len() < 3;
            if (next.rect.left - last.rect.right > reach * next.size && !is_within) || next.line != last.line {
                break;
            }
            run.push(self.text.whole(at));
            last = next;
        }
        run
    }

    fn ends_before(&self, at: At) -> bool {
        let (text, next) = (self.text, self.text.segment(at));
        let run = self.run_from(at);
        let has_label = run.iter().take(2).any(|mention| self.labels.opens(text, mention.at));
        let Some(line) = self.lines.last() else {
            let far = at.page == self.page && next.rect.top - self.heading.rect.bottom > 5.0 * self.heading.size;
            let is_another_heading =
                next.bold && self.heading.bold && next.size >= self.heading.size && next.words.len() <= 6;
            return has_label || far || is_another_heading;
        };
        let last_at = line[line.len() - 1].at;
        let (last, rect) = (text.segment(last_at), self.rect(line));
        let gap = if last_at.page == at.page { (next.rect.top - rect.bottom) / last.size } else { 0.0 };
        let usual_gap = match self.lines.as_slice() {
            [first, second, ..] if first[0].at.page == second[0].at.page => {
                (self.rect(second).top - self.rect(first).bottom) / last.size
            }
            _ => 0.5,
        };
        let is_spaced = gap > usual_gap.min(1.2) + 0.35;
        let last_is_bold = last.words.last().is_some_and(|word| word.bold);
        if (next.bold && !last_is_bold && next.words.len() <= 10)
            || !(0.85..1.12).contains(&(next.size / last.size))
            || gap > 4.0
        {
            return true;
        }
        let after_sentence = last.text.ends_with(['.', '!', '?']);
        let was_wrapped =
            !after_sentence && self.right - rect.right < 8.0 * last.size && rect.width() > 12.0 * last.size;
        let opens_in_bold = next.words[0].bold && !last_is_bold;
        if was_wrapped && !is_spaced && !(opens_in_bold && has_label) && (self.under_heading || !has_label) {
            return false;
        }
        let words: usize = run.iter().map(|mention| text.segment(mention.at).words.len()).sum();
        let ending = text.printed(&run[run.len() - 1]);
        let is_title = words <= 6
            && !ending.ends_with(['.', ',', ';'])
            && !next.text.starts_with(BULLETS)
            && !next.text.starts_with(char::is_lowercase);
        // Under a heading that stands out, only another that stands out ends the text.
        let heading_is_plain = !self.heading.bold && self.heading.size < 1.1 * last.size;
        let is_plain_heading = is_title && (heading_is_plain || !self.under_heading) && (is_spaced || after_sentence);
        let is_other_label =
            opens_with_colon(next) && (!self.under_heading || (opens_in_bold && self.heading.text.ends_with(':')));
        has_label || is_plain_heading || is_other_label || (!self.under_heading && gap > usual_gap + 1.5)
    }
}

/// Lines joined by spaces, or by a line break before a list item.
pub fn joined(text: &Text, lines: &[Vec<Mention>]) -> String {
    let mut joined = String::new();
    for line in lines {
        let printed = line.iter().map(|mention| text.printed(mention)).collect::<Vec<_>>().join(" ");
        let is_hyphenated = joined.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        if !joined.is_empty() && !is_hyphenated {
            joined.push(if printed.starts_with(BULLETS) { '\n' } else { ' ' });
        }
        joined.push_str(&printed);
    }
    joined
}
