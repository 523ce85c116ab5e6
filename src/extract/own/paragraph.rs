//! The running text after a label or under a heading, up to the next one, across pages.

use super::form::{Form, same_type};
use super::labels::{Found, opens_with_colon};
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
        form,
        text,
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
    reader.finish_sentence();
    reader.lines
}

/// The paragraph in the order in which it was drawn, if that order leads into another column.
pub fn across_columns(form: &Form, label: &Found) -> Option<Vec<Vec<Mention>>> {
    let (text, at) = (form.text, label.mention.at);
    let first = text.segment(form.drawn_after(at)?);
    let is_body = |&at: &At| same_type(first, text.segment(at)) && !form.is_label(at) && form.flow.holds(text, at);
    let body = form.drawn_from(at).take_while(is_body).map(|at| text.whole(at));
    let lines: Vec<Mention> = form.rest(at, label.mention.bytes.end, true).into_iter().chain(body).collect();
    let places: Vec<Rect> =
        [at].into_iter().chain(lines.iter().map(|it| it.at)).map(|at| text.segment(at).rect).collect();
    let climbs =
        places.windows(2).any(|pair| pair[1].bottom < pair[0].top - 3.0 * first.size && pair[1].left > pair[0].right);
    climbs.then(|| lines.into_iter().map(|line| vec![line]).collect())
}

struct Reader<'a> {
    form: &'a Form<'a>,
    text: &'a Text<'a>,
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

    /// A sentence that breaks off goes on with what was drawn next, in whichever column that stands.
    fn finish_sentence(&mut self) {
        while let Some(last) = self.lines.last().and_then(|line| line.last()).map(|mention| mention.at)
            && let Some(at) = self.form.drawn_after(last)
        {
            let (before, next) = (self.text.segment(last), self.text.segment(at));
            let is_in_step = next.words.len() > 3 && !next.words[0].bold && before.words.len() > 3;
            let goes_on = (next.text.starts_with(char::is_lowercase) && !next.text.contains('@'))
                || (is_in_step && next.line < before.line);
            let is_free = !self.form.is_label(at) && self.form.flow.holds(self.text, at);
            let is_taken = self.lines.iter().flatten().any(|mention| mention.at == at);
            if before.text.ends_with(['.', '!', '?']) || !goes_on || !is_free || is_taken {
                break;
            }
            self.lines.push(vec![self.text.whole(at)]);
        }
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
                    segment.line <= self.heading.line + 1 && !after_sentence && !self.form.labels.opens(text, at);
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
            let drawn_next = self.form.drawn_after(run[run.len() - 1].at);
            let ends_line = drawn_next.is_some_and(|it| it > at && self.text.segment(it).rect.left < last.rect.right);
            if ends_line || !self.form.flow.in_one_column(self.text, first, at) {
                break;
            }
            let reach = if last.text.chars().count() <= 3 && run.len() == 1 { 4.0 } else { 1.5 };
            let is_within = self.form.flow.gutter(at.page).is_some()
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
        let has_label = run.iter().take(2).any(|mention| self.form.labels.opens(text, mention.at));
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
        let is_marked_label = has_label && (opens_in_bold || next.text.ends_with(':'));
        if was_wrapped && !is_spaced && !is_marked_label && (self.under_heading || !has_label) {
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
