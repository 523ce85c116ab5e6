//! The candidates of a user's field: what stands beside or under its labels, and what matches its pattern.

use std::ops::Range;

use super::flow::Flow;
use super::labels::{Found, LEADERS, Labels, opens_with_colon};
use super::paragraph::{self, joined};
use super::values::{self, TooHard, Value};
use super::wording::Likeness;
use crate::extract::candidates::Candidate;
use crate::extract::labels::{Fit, Label};
use crate::extract::text::{At, Mention, Text};
use crate::layout::Segment;
use crate::model::{Evidence, FieldKind, FieldSpec, Rect};
use crate::parse::{self, Concepts};

const MOST_MENTIONS: usize = 24;
/// A line of more words is running text.
const PROSE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Beside,
    Under,
}

/// A candidate with what only this module knows of it.
pub struct Offer {
    pub candidate: Candidate,
    pub other_reading: Option<String>,
    /// `None` if only the pattern speaks for it.
    pub likeness: Option<Likeness>,
    /// Log-odds from the arrangement of the page.
    pub bonus: f32,
}

#[derive(Default)]
pub struct Offers {
    pub all: Vec<Offer>,
    /// What stands by the field's label but is no value of its type.
    pub unreadable: Option<Evidence>,
}

pub struct Form<'a> {
    pub text: &'a Text<'a>,
    pub labels: &'a Labels,
    pub flow: Flow,
}

fn same_type(a: &Segment, b: &Segment) -> bool {
    a.bold == b.bold && (a.size / b.size - 1.0).abs() < 0.06
}

fn cell_of(text: &Text, at: At) -> Option<Rect> {
    let mut cells = text.pages[at.page].page.grids.iter().flat_map(|grid| &grid.rows).flatten();
    cells.find(|cell| cell.holds_centre_of(text.segment(at).rect)).copied()
}

impl Form<'_> {
    fn next(&self, at: At, step: fn(&Segment) -> Option<usize>) -> Option<At> {
        self.text
            .walk(at, step)
            .take_while(|&other| self.flow.in_one_column(self.text, at, other))
            .find(|&at| !self.text.segment(at).text.trim_matches(LEADERS).is_empty())
    }

    fn is_label(&self, at: At) -> bool {
        self.labels.opens(self.text, at) || opens_with_colon(self.text.segment(at))
    }

    /// From `start` to the next label or separator in the same segment.
    fn rest(&self, at: At, start: usize, is_paragraph: bool) -> Option<Mention> {
        let printed = &self.text.segment(at).text;
        let rest = printed[start..].trim_start_matches(LEADERS);
        let rest = rest.strip_prefix("- ").unwrap_or(rest);
        let start = printed.len() - rest.len();
        let next_label =
            self.labels.at(at).iter().map(|label| label.mention.bytes.start).find(|&next| next >= start && start > 0);
        let unknown_label = rest
            .find(": ")
            .and_then(|colon| rest[..colon].rfind(' '))
            .filter(|&space| rest[space + 1..].starts_with(char::is_uppercase));
        let separator = [" | ", " · ", " • "].iter().filter_map(|separator| rest.find(separator)).min();
        let end = match next_label {
            _ if is_paragraph => printed.len(),
            Some(next) => separator.map_or(next, |it| next.min(start + it)),
            None => separator.or(unknown_label).map_or(printed.len(), |it| start + it),
        };
        let kept = if end < printed.len() { printed[start..end].trim_end_matches([' ', ',', ';', '|']) } else { rest };
        (!kept.is_empty()).then(|| Mention { at, bytes: start..start + kept.len() })
    }

    /// The segment under a label. In a table it need not line up with it.
    fn under(&self, at: At) -> Option<At> {
        let (page, own) = (&self.text.pages[at.page], self.text.segment(at));
        let cell = cell_of(self.text, at);
        let in_cell_below = cell.and_then(|cell| {
            let below = Rect { top: cell.bottom, bottom: cell.bottom + 1.5 * own.size, ..cell };
            let mut later = page.layout.segments.iter().enumerate().skip(at.segment);
            later.find(|(_, other)| below.holds_centre_of(other.rect)).map(|(segment, _)| At { segment, ..at })
        });
        let is_near = |&below: &At| {
            let lower = self.text.segment(below);
            lower.rect.top - own.rect.bottom < 3.2 * own.size.max(lower.size) && self.flow.holds(self.text, below)
        };
        let below = self.next(at, |segment| segment.below).filter(is_near);
        let in_own_cell =
            below.filter(|&below| cell.is_some_and(|cell| cell.holds_centre_of(self.text.segment(below).rect)));
        in_own_cell.or(in_cell_below).or(below)
    }

    /// Whether a segment that is level with a label belongs to another column of the page.
    fn is_foreign(&self, label: &Segment, beside: At) -> bool {
        let (text, segment) = (self.text, self.text.segment(beside));
        let follows_line =
            self.next(beside, |segment| segment.above).map(|above| text.segment(above)).is_some_and(|upper| {
                let is_tight =
                    upper.block == segment.block && segment.rect.top - upper.rect.bottom < 0.5 * segment.size;
                is_tight
                    && upper.words.len() > 3
                    && !upper.text.ends_with('.')
                    && segment.text.starts_with(char::is_lowercase)
            });
        let among_labels = || {
            text.block(beside).any(|at| {
                self.labels.opens(text, at) && (text.segment(at).rect.left - segment.rect.left).abs() < segment.size
            })
        };
        segment.rect.left - label.rect.right > 3.0 * label.size
            && (follows_line && segment.words.len() > 1 || among_labels())
    }

    /// Where the values of a label that stands alone may start, the likelier first, with the log-odds of each.
    fn starts(&self, label: &Found) -> Vec<(Side, At, f32)> {
        let (text, at) = (self.text, label.mention.at);
        let own = text.segment(at);
        let right = label.upper.into_iter().chain([at]).find_map(|at| self.next(at, |segment| segment.right));
        let beside = right.filter(|&at| !self.is_label(at));
        let under = self.under(at).filter(|&at| !self.is_label(at));
        let known = |at: Option<At>| u8::from(at.is_some_and(|at| self.labels.opens(text, at)));
        let unlike = |at: At| !same_type(own, text.segment(at));
        let left = self.next(at, |segment| segment.left);
        let above = self.next(label.upper.unwrap_or(at), |segment| segment.above);
        match (beside, under) {
            (Some(beside), Some(under)) => {
                // Labels keep company with labels, and share their type with them.
                let is_heading = text.segment(under).right.is_none()
                    && text.segment(under).rect.top - own.rect.bottom > 0.7 * own.size;
                let last_in_line = text.walk(beside, |segment| segment.right).last().filter(|&last| {
                    text.segment(last).text.len()
                        < self.labels.at(last).first().map_or(0, |label| label.mention.bytes.end + 2)
                });
                let in_a_row = 2 * known(left)
                    + 2 * known(last_in_line)
                    + 2 * u8::from(unlike(under) && !unlike(beside) && !is_heading)
                    + 3 * u8::from(self.is_foreign(own, beside))
                    + u8::from(text.segment(under).text.contains(|it: char| it.is_ascii_digit()) && !is_heading);
                let in_a_column = 2 * known(above)
                    + 2 * u8::from(unlike(beside))
                    + u8::from(is_heading)
                    + u8::from(text.segment(beside).text.contains(|it: char| it.is_ascii_digit()));
                let lead = 2.0 * f32::from(in_a_row.abs_diff(in_a_column)) + 1.0;
                if in_a_row > in_a_column {
                    vec![(Side::Under, under, 0.0), (Side::Beside, beside, -lead - 2.0)]
                } else {
                    vec![(Side::Beside, beside, 0.0), (Side::Under, under, -lead)]
                }
            }
            (Some(beside), None) => vec![(Side::Beside, beside, if self.is_foreign(own, beside) { -4.0 } else { 0.0 })],
            (None, Some(under)) => {
                // The next line of a list of labels is no value, even if this label has none.
                let next_value = self
                    .next(under, |segment| segment.right)
                    .filter(|&at| !self.is_label(at) && !self.is_foreign(own, at));
                let is_next_label =
                    right.is_none() && left.is_none() && !unlike(under) && next_value.is_some() && known(above) == 1;
                Vec::from_iter((!is_next_label).then_some((Side::Under, under, 0.0)))
            }
            (None, None) => Vec::new(),
        }
    }

    /// Whether the first word of `lower` would not have fitted on the line of `upper`.
    fn is_full(&self, upper: At, lower: At) -> bool {
        let (segments, own) = (&self.text.pages[upper.page].layout.segments, self.text.segment(upper));
        let near =
            segments.iter().filter(|other| other.line.abs_diff(own.line) <= 3 && other.rect.left > own.rect.right);
        let next_column = near.map(|other| other.rect.left - 2.0 * own.size).reduce(f32::min);
        let left_margin = segments.iter().map(|other| other.rect.left).fold(f32::INFINITY, f32::min);
        let prose_edge = || {
            segments
                .iter()
                .filter(|other| other.words.len() > PROSE && other.line != own.line)
                .map(|other| other.rect.right)
                .reduce(f32::max)
        };
        let edge = next_column
            .or_else(|| prose_edge().filter(|&edge| edge + own.size > own.rect.right))
            .unwrap_or(self.text.pages[upper.page].page.width - left_margin - own.size);
        own.rect.right + self.text.segment(lower).words[0].rect.width() + own.size > edge
    }

    /// A short text with the lines that it wraps onto.
    fn wrapped(&self, label: &Found, first: Mention) -> Vec<Vec<Mention>> {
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
        let below = overrun.is_none().then(|| text.walk(last, |segment| segment.below).take(3)).into_iter().flatten();
        for at in overrun.into_iter().chain(below).filter(|_| ends_segment) {
            let (upper, lower) = (text.segment(last), text.segment(at));
            let is_close =
                lower.rect.top - upper.rect.bottom < 0.6 * lower.size && (lower.size / upper.size - 1.0).abs() < 0.06;
            let has_own_label = self.next(at, |segment| segment.left).is_some_and(|other| {
                other != label.mention.at && text.segment(other).rect.overlap_x(heading.rect) > 0.0
            });
            let hangs = (lower.rect.left - left).abs() < lower.size && left > heading.rect.left + lower.size;
            let runs_on = lower.text.starts_with(char::is_lowercase) && !lower.text.contains('@');
            let stands_out = !is_inline && !same_type(heading, upper) && same_type(upper, lower);
            let is_flush =
                (overrun.is_some() || (lower.rect.left - upper.rect.left).abs() < lower.size) && !lower.words[0].bold;
            let is_broken_line = is_flush && self.is_full(last, at);
            let carries_on = match cell_of(text, last) {
                Some(cell) => {
                    cell.holds_centre_of(lower.rect) && (!cell.holds_centre_of(heading.rect) || runs_on || stands_out)
                }
                None => is_close && !has_own_label && (hangs || runs_on || stands_out || is_broken_line),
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

    /// The texts that a label may announce.
    fn passages(&self, spec: &FieldSpec, label: &Found) -> Vec<(Side, Vec<Vec<Mention>>, f32)> {
        let (text, at) = (self.text, label.mention.at);
        let is_paragraph = spec.kind == FieldKind::Paragraph;
        let paragraph = |first: Option<Mention>| paragraph::read(self, label, first);
        let passage = |side: Side, first: Mention| match spec.kind {
            FieldKind::Paragraph => paragraph(Some(first)),
            FieldKind::Text if text.printed(&first).split(' ').count() > PROSE => {
                paragraph((side == Side::Beside).then_some(first))
            }
            FieldKind::Text => self.wrapped(label, first),
            _ if self.value(spec, &[vec![first.clone()]]) == Ok(None) => self.wrapped(label, first),
            _ => vec![vec![first]],
        };
        if let Some(rest) = self.rest(at, label.mention.bytes.end, is_paragraph) {
            return vec![(Side::Beside, passage(Side::Beside, rest), if label.runs_on { -2.0 } else { 0.0 })];
        }
        let starts = self.starts(label);
        if is_paragraph {
            let own = text.segment(at);
            let is_heading = |at: At| own.bold && text.segment(at).bold;
            let has_text_under = starts.iter().any(|&(side, under, _)| {
                let lower = text.segment(under);
                side == Side::Under && lower.words.len() > 3 && lower.rect.top - own.rect.bottom < own.size
            });
            let first = starts.iter().find(|start| start.0 == Side::Beside).map(|start| start.1).filter(|&beside| {
                let is_near = text.segment(beside).rect.left - own.rect.right < 3.0 * own.size;
                is_near || !(has_text_under || is_heading(beside) || self.is_foreign(own, beside))
            });
            let first = first.map(|at| text.whole(at));
            return vec![(if first.is_some() { Side::Beside } else { Side::Under }, paragraph(first), 0.0)];
        }
        let of_start = |(side, at, bonus)| Some((side, passage(side, self.rest(at, 0, false)?), bonus));
        let mut passages: Vec<_> = starts.iter().copied().filter_map(of_start).collect();
        if starts.is_empty() {
            let overleaf =
                paragraph(None).into_iter().take(1).filter(|line| line[0].at.page > at.page || line[0].at < at);
            passages.extend(overleaf.map(|line| (Side::Under, vec![line], -2.0)));
        }
        if matches!(spec.kind, FieldKind::Date | FieldKind::Money | FieldKind::Email | FieldKind::Iban) {
            // A row of a table may have other cells first, and a timeline puts the date before its label.
            let further = text.walk(at, |segment| segment.right).take(4).take_while(|&at| !self.is_label(at)).skip(1);
            let before = self.next(at, |segment| segment.left).filter(|&left| {
                text.segment(left).left.is_none() && text.segment(left).words.len() <= 4 && !self.is_label(left)
            });
            let others = further.chain(before).filter(|&at| {
                text.meaning(at).spans.iter().any(|span| span.bytes.len() + 1 >= text.segment(at).text.len())
            });
            let is_answered = passages
                .iter()
                .any(|(side, lines, _)| *side == Side::Beside && self.value(spec, lines).is_ok_and(|it| it.is_some()));
            passages.extend(others.filter(|_| !is_answered).map(|at| (Side::Beside, vec![vec![text.whole(at)]], -1.0)));
        }
        passages
    }

    fn value(&self, spec: &FieldSpec, lines: &[Vec<Mention>]) -> Result<Option<Value>, TooHard> {
        let printed = joined(self.text, lines);
        if values::is_blank(&printed) {
            return Ok(None);
        }
        // A typed value far into a sentence is about something else.
        let is_near = |value: &Value| spec.pattern.is_some() || printed[..value.bytes.start].split(' ').count() <= 4;
        Ok(values::find(spec, &printed, self.text.conventions)?.filter(is_near))
    }

    fn offer(&self, value: Value, lines: &[Vec<Mention>]) -> Offer {
        let first = &lines[0][0];
        let is_within_first = value.bytes.end <= first.bytes.len();
        let shifted = |bytes: &Range<usize>| first.bytes.start + bytes.start..first.bytes.start + bytes.end;
        let mention =
            if is_within_first { Mention { at: first.at, bytes: shifted(&value.bytes) } } else { first.clone() };
        let mut candidate = Candidate::new(self.text, mention, value.stored);
        if !is_within_first {
            let on_page = lines.iter().flatten().filter(|mention| mention.at.page == first.at.page);
            candidate.evidence.place.rect = Rect::around(on_page.map(|it| self.text.rect(it))).unwrap_or_default();
            candidate.evidence.text = joined(self.text, lines)[value.bytes].to_owned();
        }
        if candidate.value.parse::<rust_decimal::Decimal>().is_ok() {
            // Folding would make -1.50 the same as 150.
            candidate.same.clone_from(&candidate.value);
        }
        (candidate.left, candidate.above) = (None, None);
        Offer { candidate, other_reading: value.other, likeness: None, bonus: 0.0 }
    }

    /// `index` is the field's place in its class.
    pub fn offers(&self, spec: &FieldSpec, index: usize) -> Result<Offers, TooHard> {
        let mut offers = Offers::default();
        let mut labels = self.labels.of(index);
        // "Scope of Work" is a heading, not the label "Scope of" with its text.
        labels.retain(|label| {
            !(label.runs_on && spec.kind == FieldKind::Paragraph && self.labels.at(label.mention.at).len() > 1)
        });
        labels.sort_by_key(|label| std::cmp::Reverse(label.likeness));
        for label in labels.into_iter().take(MOST_MENTIONS) {
            for (side, lines, bonus) in self.passages(spec, label).into_iter().filter(|passage| !passage.1.is_empty()) {
                let Some(value) = self.value(spec, &lines)? else {
                    let is_sure = label.likeness >= Likeness::Respelt && !label.runs_on;
                    if is_sure && !values::is_blank(self.text.printed(&lines[0][0])) {
                        offers.unreadable.get_or_insert_with(|| self.text.evidence(&lines[0][0]));
                    }
                    continue;
                };
                let mut offer = Offer { likeness: Some(label.likeness), bonus, ..self.offer(value, &lines) };
                let fit = if label.likeness == Likeness::Longer { Fit::End } else { Fit::Whole };
                let label = Some(Label {
                    mention: label.mention.clone(),
                    concepts: Concepts::NONE,
                    fit,
                    remote: false,
                    busy: false,
                });
                if side == Side::Beside {
                    offer.candidate.left = label
                } else {
                    offer.candidate.above = label
                }
                offers.all.push(offer);
            }
        }
        if let Some(pattern) = spec.pattern.as_ref().filter(|_| offers.all.is_empty()) {
            offers.all = self.matches(spec, pattern)?;
        }
        Ok(offers)
    }

    /// The matches of a pattern anywhere in the text, which is read line by line as other tools would.
    fn matches(&self, spec: &FieldSpec, pattern: &str) -> Result<Vec<Offer>, TooHard> {
        let mut whole = String::new();
        let mut starts: Vec<(usize, At)> = Vec::new();
        for at in self.text.all() {
            if let Some(&(_, last)) = starts.last() {
                let same_line = last.page == at.page && self.text.segment(last).line == self.text.segment(at).line;
                whole.push(if same_line { ' ' } else { '\n' });
            }
            starts.push((whole.len(), at));
            whole.push_str(&self.text.segment(at).text);
        }
        let offer = |bytes: Range<usize>| {
            let mut value = values::clean(spec, &whole, bytes, self.text.conventions)?;
            let first = starts.partition_point(|start| start.0 <= value.bytes.start) - 1;
            let covered = starts[first..].iter().take_while(|start| start.0 < value.bytes.end);
            let part = |&(start, at): &(usize, At)| {
                let end = (value.bytes.end - start).min(self.text.segment(at).text.len());
                Mention { at, bytes: value.bytes.start.saturating_sub(start)..end }
            };
            let line: Vec<Mention> = covered.map(part).collect();
            value.bytes = 0..value.bytes.len();
            if spec.kind == FieldKind::Paragraph {
                value.stored = value.stored.replace('\n', " ");
            }
            (!parse::key(&value.stored).is_empty()).then(|| self.offer(value, &[line]))
        };
        // The first match leads, as in other tools; a later one that differs leaves it in doubt.
        let offers = values::matches(pattern, &whole, MOST_MENTIONS)?.into_iter().filter_map(offer).enumerate();
        Ok(offers.map(|(index, offer)| Offer { bonus: if index == 0 { 13.0 } else { 11.5 }, ..offer }).collect())
    }
}
