//! The lines that a short value wraps onto, told by the page's geometry and the order in which its text was drawn.

use super::form::{Form, cell_of, same_type};
use super::labels::Found;
use crate::extract::text::{At, Mention};
use crate::layout::Segment;
use crate::model::TextSource;

const MOST_LINES: usize = 20;

fn is_close(upper: &Segment, lower: &Segment) -> bool {
    lower.rect.top - upper.rect.bottom < 0.7 * lower.size && (lower.size / upper.size - 1.0).abs() < 0.06
}

impl Form<'_> {
    /// Programs draw the lines of one cell or paragraph one after the other.
    pub fn drawn_after(&self, at: At) -> Option<At> {
        let page = &self.text.pages[at.page];
        if page.page.source != TextSource::TextLayer {
            return None;
        }
        let last = self.text.segment(at).words.last()?.rect;
        let next = page.page.words.iter().skip_while(|word| word.rect != last).nth(1)?;
        let segment = page.layout.segments.iter().position(|segment| segment.words[0].rect == next.rect)?;
        Some(At { segment, ..at })
    }

    /// All that was drawn after `at`, in that order. The count is capped since overprinted words can lead in a circle.
    pub fn drawn_from(&self, at: At) -> impl Iterator<Item = At> {
        std::iter::successors(self.drawn_after(at), |&at| self.drawn_after(at))
            .take(self.text.pages[at.page].layout.segments.len())
    }

    /// Whether something other than `label` stands level with `at` in the label's column.
    fn has_own_label(&self, label: &Found, at: At) -> bool {
        let own = label.rect(self.text);
        let left = self.next(at, |segment| segment.left).map(|other| self.text.segment(other).rect);
        left.is_some_and(|other| other.overlap_x(own) > 0.0 && !own.holds_centre_of(other))
    }

    /// Whether the text under a label was drawn as its value, whatever stands beside it in another column.
    pub fn is_drawn_under(&self, label: At, under: At) -> bool {
        let (upper, lower) = (self.text.segment(label), self.text.segment(under));
        let is_no_label = !same_type(upper, lower) || upper.text.ends_with(':') && !lower.text.ends_with(':');
        is_no_label && self.drawn_after(label) == Some(under)
    }

    /// The lines of the table cell right of a label, which may be level with their top, middle or bottom.
    pub fn cell_beside(&self, label: &Found) -> Option<Vec<Vec<Mention>>> {
        let (text, at) = (self.text, label.mention.at);
        if label.upper.is_some_and(|upper| !self.drawn_from(upper).take(2).any(|next| next == at)) {
            return None;
        }
        let heading = label.rect(text);
        let is_free = |&at: &At| {
            text.segment(at).rect.left > heading.right && !self.is_label(at) && !self.has_own_label(label, at)
        };
        let mut drawn = self.drawn_from(at).take_while(is_free);
        let mut last = drawn.next()?;
        let (mut lines, mut cell) = (vec![vec![self.rest(last, 0, true)?]], text.segment(last).rect);
        for at in drawn {
            let (before, next) = (text.segment(last), text.segment(at));
            let gap = next.rect.top - before.rect.bottom;
            if next.line == before.line {
                // Justified text falls apart at its wide spaces; anything else on the line is another cell.
                if next.rect.right > cell.right + next.size && !next.text.starts_with(char::is_lowercase) {
                    break;
                }
                lines.last_mut()?.push(text.whole(at));
            } else if next.line > before.line && gap < 1.2 * next.size && next.rect.overlap_x(cell) > 0.0 {
                lines.push(vec![text.whole(at)]);
            } else {
                break;
            }
            (last, cell) = (at, cell.union(next.rect));
        }
        let offsets = [cell.top - heading.top, cell.centre_y() - heading.centre_y(), cell.bottom - heading.bottom];
        offsets.iter().any(|offset| offset.abs() < 0.5 * text.segment(at).size).then_some(lines)
    }

    /// Whether the first word of `lower` would not have fitted on the line of `upper`.
    fn is_full(&self, upper: At, lower: At) -> bool {
        let (page, own, next) = (&self.text.pages[upper.page], self.text.segment(upper), self.text.segment(lower));
        let segments = &page.layout.segments;
        let near =
            segments.iter().filter(|other| other.line.abs_diff(own.line) <= 3 && other.rect.left > own.rect.right);
        let next_column = near.map(|other| other.rect.left - 2.0 * own.size).reduce(f32::min);
        let column = || segments.iter().filter(|other| (other.rect.left - next.rect.left).abs() < own.size);
        let wraps = |line: &Segment| {
            let runs_on = |below: &Segment| is_close(line, below) && below.text.starts_with(char::is_lowercase);
            line.words.len() > 3 && line.below.is_some_and(|below| runs_on(&segments[below]))
        };
        // Where text wraps, the longest line shows how wide the column is.
        let has_edge = self.flow.gutter(upper.page).is_some() || column().any(wraps);
        let longest =
            column().filter(|other| other.line > 0).map(|other| other.rect.right).reduce(f32::max).filter(|_| has_edge);
        let left_margin = segments.iter().map(|other| other.rect.left).fold(f32::INFINITY, f32::min);
        let edge = next_column.into_iter().chain(longest).fold(page.page.width - left_margin - own.size, f32::min);
        own.rect.right + next.words[0].rect.width() + own.size > edge
    }

    /// A short text with the lines that it wraps onto.
    pub fn wrapped(&self, label: &Found, first: Mention) -> Vec<Vec<Mention>> {
        let text = self.text;
        let (heading, mut last) = (text.segment(label.mention.at), first.at);
        let (left, is_inline) = (text.rect(&first).left, first.at == label.mention.at);
        let ends_segment = first.bytes.end == text.segment(first.at).text.len();
        let mut lines = vec![vec![first]];
        // A value at the end of a line of running text goes on at the start of the next.
        let (layout, line) = (&text.pages[last.page].layout, text.segment(last).line);
        let overrun = layout.lines.get(line + 1).filter(|next| {
            let is_flush = (next.rect.left - layout.lines[line].rect.left).abs() < heading.size;
            let is_inline = left - text.rect(&label.mention).right < 12.0 * heading.size && next.segments.len() == 1;
            is_flush && is_inline && text.segment(last).right.is_none() && text.segment(last).left.is_some()
        });
        let overrun = overrun.map(|next| At { segment: next.segments.start, ..last });
        let overrun = overrun.filter(|&at| self.flow.in_one_column(text, last, at));
        let below = overrun.is_none().then(|| text.walk(last, |segment| segment.below).take(MOST_LINES));
        for at in overrun.into_iter().chain(below.into_iter().flatten()).filter(|_| ends_segment) {
            let (upper, lower) = (text.segment(last), text.segment(at));
            let hangs = (lower.rect.left - left).abs() < lower.size && left > heading.rect.left + lower.size;
            let runs_on = lower.text.starts_with(char::is_lowercase) && !lower.text.contains('@');
            let stands_out = !is_inline && !same_type(heading, upper) && same_type(upper, lower);
            let is_flush =
                (overrun.is_some() || (lower.rect.left - upper.rect.left).abs() < lower.size) && !lower.words[0].bold;
            let carries_on = match cell_of(text, last) {
                Some(cell) => {
                    cell.holds_centre_of(lower.rect) && (!cell.holds_centre_of(heading.rect) || runs_on || stands_out)
                }
                None => {
                    is_close(upper, lower)
                        && !self.has_own_label(label, at)
                        && (hangs || runs_on || stands_out || is_flush && self.is_full(last, at))
                }
            };
            if !carries_on || self.is_label(at) {
                break;
            }
            let Some(line) = self.rest(at, 0, false) else { break };
            let ends_early = line.bytes.end < lower.text.len();
            lines.push(vec![line]);
            if ends_early {
                break;
            }
            last = at;
        }
        lines
    }

    /// A line that belongs to no label and may be the rest of a value: close under it, or at the top of the next column.
    pub fn loose_line(&self, label: &Found, lines: &[Vec<Mention>]) -> Option<At> {
        let (text, last) = (self.text, lines.last()?.last()?);
        let upper = text.segment(last.at);
        let below = text.walk(last.at, |segment| segment.below).next().filter(|&at| self.flow.holds(text, at));
        // Where several pairs share a line, a value goes on at the start of the next.
        let next_line = self.drawn_after(last.at).filter(|&at| {
            let lower = text.segment(at);
            lower.line == upper.line + 1 && lower.left.is_none() && upper.left.is_some() && is_close(upper, lower)
        });
        let next = match below {
            _ if next_line.is_some() => next_line,
            Some(below) => Some(below).filter(|&at| {
                is_close(upper, text.segment(at)) && (text.segment(at).rect.left - upper.rect.left).abs() < upper.size
            }),
            None => {
                let overleaf = || {
                    let page = Some(last.at.page + 1).filter(|&page| page < text.pages.len())?;
                    self.flow.segments(text, page, 0).next()
                };
                self.drawn_after(last.at).filter(|&at| self.flow.holds(text, at)).or_else(overleaf)
            }
        }?;
        let lower = text.segment(next);
        let starts_a_pair = self.next(next, |segment| segment.right).is_some_and(|right| !self.is_label(right));
        let is_like = upper.words.last()?.bold == lower.words[0].bold && (lower.size / upper.size - 1.0).abs() < 0.06;
        let is_open = last.bytes.end == upper.text.len() && cell_of(text, last.at).is_none();
        let is_claimed =
            self.is_label(next) || !self.labels.at(next).is_empty() || starts_a_pair || self.has_own_label(label, next);
        (is_open && is_like && !is_claimed).then_some(next)
    }
}
