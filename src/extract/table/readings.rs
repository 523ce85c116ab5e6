//! The few likeliest readings of a table, and the choice among them by how each agrees with the totals.

use std::ops::Range;
use std::rc::Rc;

use rust_decimal::Decimal;
use rustc_hash::FxHashSet;

use super::cells::ReadRow;
use super::figures::Echo;
use super::frames::{Choice, Frames};
use super::row_features::Draft;
use super::survey::{self, Survey};
use super::tags::{self, Head, HeadScores, Pass, RowSpan, Step, Tag, Tags};
use super::wanted::{Purpose, Shape};
use crate::extract::judge::{Claim, Judge, Question, RowValues, TaggedLine, Tagging};
use crate::extract::text::At;
use crate::extract::weights::{Features, ordinal, share, softmax, step};
use crate::parse::Concepts;

/// Less likely than this, a row or a column is not tried while the first reading adds up.
const WORTH_TRYING: f32 = 0.02;
/// So many doubtful rows are each tried the other way.
const MOST_FLIPS: usize = 4;
/// Where the rows meet no total, every choice among so many is tried.
const MOST_TURNED: usize = 7;
/// A table of more rows is read only once.
const MANY_ROWS: usize = 300;
/// A summary has at most so many strips.
const LONGEST_SUMMARY: usize = 16;
/// The fine pass looks this many strips above the first possible row and below the last.
const MARGIN: (usize, usize) = (8, 16);
/// Log-probabilities below this are all as bad.
const HOPELESS: f32 = -12.0;
const LEAST_PROBABILITY: f32 = 1e-3;

/// What the fine pass made of some strips.
pub struct Tagged {
    pub strips: Vec<usize>,
    steps: Vec<Step>,
    /// For each strip, the probability that each head holds.
    heads: Vec<HeadScores>,
}

impl Tagged {
    pub fn probability(&self, strip: usize, head: Head) -> f32 {
        self.strips.binary_search(&strip).map_or(0.0, |at| self.heads[at][head as usize])
    }
}

pub struct Reading {
    pub rows: Vec<ReadRow>,
    pub frames: Rc<Frames>,
    pub tagged: Rc<Tagged>,
    pub segments: FxHashSet<At>,
    pub sum: Option<Decimal>,
    pub echo: Echo,
    pub probability: f32,
    features: Features,
}

pub struct Finder<'a> {
    judge: &'a Judge<'a>,
    survey: &'a Survey<'a>,
    rough: Vec<Step>,
    /// What each strip's own features say in the fine pass.
    fine: Vec<HeadScores>,
}

/// The likeliest path on which some steps have, or have not, a row's figures.
fn forced(steps: &[Step], turned: &[(usize, bool)]) -> Option<(Vec<Tag>, f32)> {
    let mut steps = steps.to_vec();
    for &(at, is_anchor) in turned {
        let allowed = Some(steps[at].allowed).filter(|allowed| !is_anchor || allowed.has(Tag::Anchor))?;
        steps[at].allowed = if is_anchor { Tags::of(&[Tag::Anchor]) } else { allowed.without(Tag::Anchor) };
    }
    tags::best(&steps)
}

/// The likeliest path that has a row at all.
fn best_with_rows(steps: &[Step], heads: &[HeadScores]) -> Option<(Vec<Tag>, f32)> {
    let anchor = |&at: &usize| heads[at][Head::Anchor as usize];
    let best = tags::best(steps).filter(|(tags, _)| tags.contains(&Tag::Anchor));
    best.or_else(|| forced(steps, &[((0..steps.len()).max_by(|a, b| anchor(a).total_cmp(&anchor(b)))?, true)]))
}

impl<'a> Finder<'a> {
    /// `allowed` gives the tags that each strip may have.
    pub fn new(judge: &'a Judge<'a>, survey: &'a Survey<'a>, allowed: &[Tags]) -> Self {
        let scored = |strip: usize| {
            let [scores, fine] = judge.weights.of_line(&survey.line_features(strip));
            let turns_page = strip > 0 && survey.strips[strip - 1].page != survey.strips[strip].page;
            (Step { scores, turns_page, allowed: allowed[strip] }, fine)
        };
        let (rough, fine) = (0..survey.strips.len()).map(scored).unzip();
        let finder = Self { judge, survey, rough, fine };
        judge.note(|| finder.tagging(Pass::Rough, 0..survey.strips.len(), |_, _| ()));
        finder
    }

    fn tagging(&self, pass: Pass, strips: impl Iterator<Item = usize>, more: impl Fn(usize, &mut Features)) -> Tagging {
        let line = |index: usize| {
            let (strip, mut features) = (&self.survey.strips[index], self.survey.line_features(index));
            more(index, &mut features);
            let words = strip.atoms.iter().map(|atom| atom.rect).collect();
            TaggedLine { page: self.survey.text.pages[strip.page].page.number, words, features }
        };
        Tagging { table: self.survey.wanted.name.to_owned(), pass, lines: strips.map(line).collect() }
    }

    /// The readings, the likeliest first; none if it is likelier that there is no table, unless one `is_certain`.
    pub fn readings(&self, is_certain: bool) -> Vec<Reading> {
        let mut readings = Vec::new();
        let Some(all) = tags::expect(&self.rough) else { return readings };
        let Some((tags, score)) = best_with_rows(&self.rough, &all.heads) else { return readings };
        let rows = tags::rows(tags.into_iter().enumerate());
        let is_possible = |at: &usize| all.heads[*at][Head::Anchor as usize] > WORTH_TRYING;
        let possible = || (0..self.rough.len()).filter(is_possible).chain(rows.iter().map(|row| row.anchor));
        let reach = possible().min().unwrap_or_default()..possible().max().unwrap_or_default() + 1;
        self.refine(&rows, reach, false, &mut readings);
        let is_settled = readings.first().is_some_and(|first| first.echo >= Echo::Total && first.rows.len() > 1);
        if rows.len() < MANY_ROWS && (!is_settled || possible().count() > 2 * rows.len()) {
            let mut elsewhere = self.rough.clone();
            for row in &rows {
                elsewhere[row.anchor].allowed = elsewhere[row.anchor].allowed.without(Tag::Anchor);
            }
            let other = tags::expect(&elsewhere).and_then(|rest| best_with_rows(&elsewhere, &rest.heads));
            if let Some((tags, _)) = other.filter(|(_, other)| other - score > HOPELESS) {
                let rows = tags::rows(tags.into_iter().enumerate());
                self.refine(&rows, rows[0].anchor..rows[rows.len() - 1].anchor + 1, false, &mut readings);
            }
        }
        if let Some(summed) = self.summed_elsewhere(&readings).filter(|_| rows.len() < MANY_ROWS) {
            let rows = tags::rows(summed.into_iter().enumerate());
            self.refine(&rows, rows[0].anchor..rows[rows.len() - 1].anchor + 1, true, &mut readings);
        }
        self.rank(readings, &all.heads, is_certain)
    }

    /// The tags that make rows of the first run of worded amounts with their sum beneath, which no reading has touched.
    /// A bill's summary and its detail both add up.
    fn summed_elsewhere(&self, readings: &[Reading]) -> Option<Vec<Tag>> {
        let facts = &self.survey.facts;
        let is_read = |strip: &usize| readings.iter().flat_map(|it| &it.rows).any(|row| row.span.anchor == *strip);
        let run = |sum: usize| {
            let above = (sum.saturating_sub(LONGEST_SUMMARY)..sum).rev().filter(|&it| facts[it].summed > 0);
            let parts: Vec<usize> = above.take(facts[sum].sums).collect();
            let is_item = |strip: &usize| facts[*strip].words > 0 && facts[*strip].total.is_none() && !is_read(strip);
            (parts.len() > 1 && parts.len() == facts[sum].sums && parts.iter().all(is_item)).then_some(parts)
        };
        let parts = (0..facts.len()).find_map(run).filter(|_| self.survey.wanted.shape == Shape::Priced)?;
        let turned: Vec<(usize, bool)> = (0..facts.len()).map(|strip| (strip, parts.contains(&strip))).collect();
        Some(forced(&self.rough, &turned)?.0)
    }

    /// The fine pass with its best path and score. The first row shows where every row's text stands, so if the pass
    /// finds that this begins elsewhere than was thought, it is made again.
    fn settled_tags(
        &self,
        frames: &Frames,
        rough: &[RowSpan],
        reach: &Range<usize>,
    ) -> Option<(Rc<Tagged>, Vec<Tag>, f32)> {
        let pass = |draft: &[RowSpan]| {
            let tagged = self.tag_finely(frames, draft, reach)?;
            let (tags, score) = best_with_rows(&tagged.steps, &tagged.heads)?;
            Some((Rc::new(tagged), tags, score))
        };
        let first = pass(rough)?;
        let rows = tags::rows(first.0.strips.iter().copied().zip(first.1.iter().copied()));
        let begins_elsewhere = rows[0].anchor == rough[0].anchor && rows[0].strips.start != rough[0].strips.start;
        (begins_elsewhere && rows.len() < MANY_ROWS).then(|| pass(&rows)).flatten().or(Some(first))
    }

    /// Adds the readings that the fine pass makes of some rough rows, in each layout of columns. Where they
    /// `are_given`, it only shares out the text between them.
    fn refine(&self, rough: &[RowSpan], reach: Range<usize>, are_given: bool, readings: &mut Vec<Reading>) {
        let first = readings.len();
        for is_ragged in [false, true] {
            let choice = Choice { is_ragged, other_amounts: false };
            let has_header =
                |it: &Reading| it.frames.all[0].columns.header.as_ref().is_some_and(|header| header.is_clear);
            let is_sound = |it: &Reading| has_header(it) && it.echo != Echo::Nowhere && !it.lacks_dates(self.survey);
            let is_aligned = readings[first..].iter().any(is_sound)
                || self.survey.wanted.hints.given.iter().any(|column| !column.heading.is_empty());
            if is_ragged
                && (is_aligned
                    || self.survey.wanted.shape == Shape::Plain
                    || self.survey.strips[rough[0].anchor].is_stated)
            {
                return;
            }
            let mut frames = Rc::new(Frames::of(self.judge, self.survey, rough, choice));
            let Some((tagged, tags, score)) = self.settled_tags(&frames, rough, &reach) else { continue };
            let given =
                tagged.strips.iter().enumerate().map(|(at, strip)| (at, rough.iter().any(|it| it.anchor == *strip)));
            let given = are_given.then(|| forced(&tagged.steps, &Vec::from_iter(given))).flatten();
            let (tags, own_score) = given.unwrap_or((tags, score));
            let rows_of = |tags: &[Tag]| tags::rows(tagged.strips.iter().copied().zip(tags.iter().copied()));
            let rows = rows_of(&tags);
            if rows != rough {
                frames = Rc::new(Frames::of(self.judge, self.survey, &rows, choice));
            }
            let read = |rows: Vec<RowSpan>, frames: &Rc<Frames>, own: f32| {
                let mut reading = Reading::of(self.survey, rows, frames, &tagged);
                reading.features.measure(&["fine"], (own - score).max(HOPELESS));
                reading.features.step("over_nothing", score, &[-3.0, 0.0, 3.0, 8.0]);
                reading
            };
            let best = read(rows.clone(), &frames, own_score);
            let least = if best.echo >= Echo::Total { WORTH_TRYING } else { 0.0 };
            let unmet = best.sum.filter(|_| best.echo == Echo::Nowhere && self.survey.wanted.shape == Shape::Priced);
            readings.push(best);
            if rows.len() >= MANY_ROWS || are_given {
                return;
            }
            let amounts = self.survey.wanted.index_of(Purpose::Amount).map(|index| frames.all[0].roles[index]);
            if amounts.and_then(|role| role.runner_up).is_some_and(|(_, probability)| probability > least) {
                let frames = Frames::of(self.judge, self.survey, &rows, Choice { other_amounts: true, ..choice });
                readings.push(read(rows, &Rc::new(frames), score));
            }
            let doubt =
                |at: usize| (f32::from(tags[at] == Tag::Anchor) - tagged.heads[at][Head::Anchor as usize]).abs();
            let mut doubted: Vec<usize> = (0..tags.len()).filter(|&at| doubt(at) > least).collect();
            doubted.sort_by(|&a, &b| doubt(b).total_cmp(&doubt(a)));
            let turned = |&at: &usize| (at, tags[at] != Tag::Anchor);
            let flipped = doubted.iter().take(MOST_FLIPS).filter_map(|at| forced(&tagged.steps, &[turned(at)]));
            let flipped = flipped.filter(|(_, own)| own - score > HOPELESS);
            let change = |at: &usize| {
                let amount = frames
                    .figure(self.survey, tagged.strips[*at], Purpose::Amount)
                    .filter(|amount| !amount.is_zero())?;
                Some((*at, if tags[*at] == Tag::Anchor { -amount } else { amount }))
            };
            let mended = unmet.and_then(|sum| self.to_meet_a_total(sum, doubted.iter().filter_map(change)));
            let mended = mended.and_then(|mended| {
                let kept = (0..tags.len()).filter(|at| tags[*at] == Tag::Anchor && !mended.contains(at));
                forced(&tagged.steps, &mended.iter().map(turned).chain(kept.map(|at| (at, true))).collect::<Vec<_>>())
            });
            readings.extend(flipped.chain(mended).map(|(tags, score)| read(rows_of(&tags), &frames, score)));
        }
    }

    /// The steps whose rows, taken or left out, bring `sum` to a printed total. The most doubted `changes` come first.
    fn to_meet_a_total(&self, sum: Decimal, changes: impl Iterator<Item = (usize, Decimal)>) -> Option<Vec<usize>> {
        let changes: Vec<(usize, Decimal)> = changes.take(MOST_TURNED).collect();
        let some = |chosen: usize| changes.iter().enumerate().filter(move |it| chosen >> it.0 & 1 == 1).map(|it| *it.1);
        let meets = |chosen: usize, least: Echo| {
            let sum = some(chosen).map(|change| change.1).fold(sum, Decimal::saturating_add);
            // A total that is taken for a row meets itself.
            some(chosen).all(|change| change.1 != sum) && self.survey.figures.echo(sum, |_| true) >= least
        };
        let find = |least: Echo| (1..1 << changes.len()).find(|&chosen| meets(chosen, least));
        Some(some(find(Echo::Total).or_else(|| find(Echo::Implied))?).map(|change| change.0).collect())
    }

    fn tag_finely(&self, frames: &Frames, rough: &[RowSpan], reach: &Range<usize>) -> Option<Tagged> {
        let draft = Draft::of(self.survey, frames, rough);
        let start = reach.start.min(rough[0].strips.start).saturating_sub(MARGIN.0);
        let end = (reach.end.max(rough[rough.len() - 1].strips.end) + MARGIN.1).min(self.rough.len());
        let strips: Vec<usize> = (start..end).filter(|&strip| !draft.is_aside(strip)).collect();
        let openings = draft.sentence_openings();
        let step = |(at, &strip): (usize, &usize)| {
            let allowed = self.rough[strip].allowed;
            let is_lead = allowed.has(Tag::Lead) && openings.binary_search(&strip).is_ok();
            let mut features = Features::default();
            draft.describe(strip, &mut features);
            let added = self.judge.weights.of_line(&features)[Pass::Fine as usize];
            let turns_page = at > 0 && self.survey.strips[strips[at - 1]].page != self.survey.strips[strip].page;
            Step {
                scores: std::array::from_fn(|head| self.fine[strip][head] + added[head]),
                turns_page,
                allowed: if is_lead { Tags::of(&[Tag::Lead, Tag::Anchor]) } else { allowed },
            }
        };
        let steps: Vec<Step> = strips.iter().enumerate().map(step).collect();
        self.judge.note(|| {
            self.tagging(Pass::Fine, strips.iter().copied(), |strip, features| draft.describe(strip, features))
        });
        let all = tags::expect(&steps)?;
        Some(Tagged { strips, steps, heads: all.heads })
    }

    fn rank(&self, readings: Vec<Reading>, rough: &[HeadScores], is_certain: bool) -> Vec<Reading> {
        let wanted = self.survey.wanted;
        let mut distinct: Vec<Reading> = Vec::new();
        let all_lack_dates = readings.iter().all(|reading| reading.lacks_dates(self.survey));
        let is_possible = |it: &Reading| !it.rows.is_empty() && (all_lack_dates || !it.lacks_dates(self.survey));
        for reading in readings.into_iter().filter(is_possible) {
            let same =
                |other: &Reading| other.rows.iter().map(|row| &row.cells).eq(reading.rows.iter().map(|row| &row.cells));
            distinct.extend((!distinct.iter().any(same)).then_some(reading));
        }
        let outdone: Vec<bool> = distinct.iter().map(|it| distinct.iter().any(|other| other.outdoes(it))).collect();
        let mut distinct: Vec<Reading> = distinct.into_iter().zip(outdone).filter(|it| !it.1).map(|it| it.0).collect();
        // How likely the rough pass found each reading's choice of rows, beside the likeliest choice.
        let odds = |strip: usize| {
            let probability = rough[strip][Head::Anchor as usize].clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
            (probability / (1.0 - probability)).ln()
        };
        let of_rows: Vec<f32> =
            distinct.iter().map(|it| it.rows.iter().map(|row| odds(row.span.anchor)).sum()).collect();
        let best = of_rows.iter().copied().fold(0.0, f32::max);
        for (reading, own) in distinct.iter_mut().zip(of_rows) {
            reading.features.measure(&["rough"], -(best - own).ln_1p());
        }
        self.judge.ask(|| Question::Table(wanted.name.to_owned()));
        let claim = |reading: &Reading| Claim::rows(reading.rows.iter().map(|row| values(self.survey, row)));
        let score = |reading: &Reading| self.judge.score(&[(&["table"], &reading.features)], || claim(reading));
        let mut probabilities: Vec<f32> = distinct.iter().map(score).collect();
        let mut nothing = Features::default();
        nothing.in_case("nothing", "found", wanted.shape.name());
        nothing.measure(&["rough"], -best.ln_1p());
        let is_certain = is_certain
            || distinct.iter().any(|it| it.rows.len() > 1 && it.echo >= Echo::Total && it.names_its_rows(self.survey));
        probabilities.extend((!is_certain).then(|| self.judge.score(&[(&["table"], &nothing)], Claim::default)));
        softmax(&mut probabilities);
        let of_nothing = probabilities.get(distinct.len()).copied().unwrap_or_default();
        distinct.iter_mut().zip(probabilities).for_each(|(reading, probability)| reading.probability = probability);
        distinct.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        distinct.retain(|_| of_nothing < 0.5);
        distinct
    }
}

/// A row's values by the names of their columns. A debit or a credit is an amount.
pub fn values(survey: &Survey, row: &ReadRow) -> RowValues {
    let value = |(column, cell): (&super::wanted::WantedColumn, &Option<crate::model::Field>)| match column.purpose {
        Purpose::Debit | Purpose::Credit => None,
        Purpose::Amount if survey.wanted.index_of(Purpose::Debit).is_some() => {
            Some((column.spec.name.clone(), row.worth?.to_string()))
        }
        _ => Some((column.spec.name.clone(), cell.as_ref()?.text()?)),
    };
    survey.wanted.columns.iter().zip(&row.cells).filter_map(value).collect()
}

impl Reading {
    fn of(survey: &Survey, rows: Vec<RowSpan>, frames: &Rc<Frames>, tagged: &Rc<Tagged>) -> Self {
        let rows = rows.into_iter().map(|span| ReadRow::of(survey, frames.at(span.anchor), span));
        let rows: Vec<ReadRow> = rows.filter(|row| !row.is_unused()).collect();
        let strips = rows.iter().flat_map(|row| row.span.strips.clone());
        let strips = strips.filter(|strip| tagged.strips.binary_search(strip).is_ok());
        let segments: FxHashSet<At> = strips.flat_map(|strip| survey.strips[strip].segments()).collect();
        let sum = rows.iter().filter_map(|row| row.worth).reduce(Decimal::saturating_add);
        let echo = sum.map_or(Echo::Nowhere, |sum| survey.figures.echo(sum, |at| !segments.contains(&at)));
        let (frames, tagged) = (Rc::clone(frames), Rc::clone(tagged));
        let mut reading =
            Self { rows, frames, tagged, segments, sum, echo, probability: 0.0, features: Features::default() };
        reading.features = reading.describe(survey);
        reading
    }

    /// With the same columns and the same first and last row, it has the rows that the other lacks to meet a total.
    fn outdoes(&self, other: &Self) -> bool {
        let ends = |it: &Self| [it.rows.first(), it.rows.last()].map(|row| row.map(|row| row.span.anchor));
        self.echo >= Echo::Total
            && other.echo < Echo::Unlabelled
            && Rc::ptr_eq(&self.frames, &other.frames)
            && ends(self) == ends(other)
            && self.rows.len() > other.rows.len()
    }

    /// Every row has words of its own, which are not those of a total.
    fn names_its_rows(&self, survey: &Survey) -> bool {
        let is_named = |row: &ReadRow| row.cell(survey, Purpose::Description).is_some();
        let is_summary = |row: &ReadRow| {
            survey::labels(survey.text, &survey.strips[row.span.anchor]).any(|label| label.is(Concepts::AMOUNT_LABELS))
        };
        self.rows.iter().all(is_named) && self.rows.iter().filter(|row| is_summary(row)).count() * 2 < self.rows.len()
    }

    /// It is a statement's, and has next to none of the dates that its rows print.
    fn lacks_dates(&self, survey: &Survey) -> bool {
        let printed = self.rows.iter().filter(|row| survey.strips[row.span.anchor].atoms.iter().any(|it| it.is_date()));
        let read = self.rows.iter().filter(|row| row.cell(survey, Purpose::Date).is_some());
        survey.wanted.shape == Shape::Ledger && read.count() * 2 < printed.count()
    }

    fn describe(&self, survey: &Survey) -> Features {
        let (mut features, shape, frame) = (Features::default(), survey.wanted.shape.name(), &self.frames.all[0]);
        let holding = |holds: &dyn Fn(&ReadRow) -> bool| {
            share(self.rows.iter().filter(|row| holds(row)).count(), self.rows.len())
        };
        features.add(&["sum", self.echo.name(), shape]);
        features.add(&["sum", self.echo.name(), ordinal(self.rows.len().min(3))]);
        let end = self.rows.last().map_or(0, |row| row.span.strips.end);
        let beneath = survey.facts[end..].iter().find_map(|facts| facts.last.filter(|it| it.1.is_money()));
        features.flag("sum_beneath", self.rows.len() > 1 && beneath.is_some_and(|it| Some(it.1.value) == self.sum));
        features.flag("overleaf", self.rows.first().is_some_and(|row| survey.strips[row.span.anchor].page > 0));
        features.add(&["multiplies", holding(&|row| row.multiplies == Some(true))]);
        features.add(&["fails_to_multiply", holding(&|row| row.multiplies == Some(false))]);
        for purpose in [Purpose::Description, Purpose::Quantity, Purpose::Date] {
            if survey.wanted.index_of(purpose).is_some() {
                features.add(&["has", purpose.head(), holding(&|row| row.cell(survey, purpose).is_some())]);
            }
        }
        features.add(&["has_worth", holding(&|row| row.worth.is_some()), shape]);
        features.add(&["labelled_total", holding(&|row| survey.facts[row.span.anchor].total.is_some())]);
        features.in_case("rows", step(self.rows.len() as f32, &[2.0, 3.0, 6.0]), shape);
        if let Some((sum, total)) = self.sum.zip(survey.figures.largest_total()) {
            let part = f32::try_from(sum.abs().checked_div(total).unwrap_or_default()).unwrap_or_default();
            features.add(&["of_total", step(part, &[0.3, 0.7, 0.999, 1.001, 1.5]), shape]);
        }
        features.flag("ragged", frame.columns.is_ragged());
        features.add(&["header", ordinal(frame.columns.header.as_ref().map_or(0, |header| 1 + header.known.min(4)))]);
        features.measure(&["roles"], frame.roles.iter().map(|role| role.probability.ln().max(HOPELESS)).sum());
        if let Some(index) = survey.wanted.index_of(Purpose::Amount) {
            features.measure(&["amount_role"], frame.roles[index].probability.ln().max(HOPELESS));
        }
        features
    }
}
