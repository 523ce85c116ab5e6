//! A calibrated confidence for each cell of the likeliest reading. A sum vouches for amounts, not for words.

mod features;
mod whole;

use indexmap::IndexMap;

pub use self::whole::TOO_LONG;
use self::whole::gathered_doubts;
use super::cells::{self, ReadRow};
use super::readings::{self, Reading};
use super::survey::Survey;
use super::tags::Head;
use super::wanted::{Purpose, SIDE_FACTS, Shape};
use crate::extract::judge::{Claim, Judge, Question};
use crate::extract::weights::{Features, ordinal, probability};
use crate::model::{Alternative, Class, Field, FieldKind, Finding, FindingCode, Origin, Row};

/// Below this confidence a cell is marked for review.
pub const SURE_OF_CELL: f32 = 0.95;
/// The cells whose absence is judged too. No payment rests on the others.
const EXPECTED: [Purpose; 4] = [Purpose::Description, Purpose::Quantity, Purpose::Price, Purpose::Amount];
/// A side fact, or an absence, is marked only below this.
const SURE_ENOUGH: f32 = 0.5;

struct Assessor<'a> {
    judge: &'a Judge<'a>,
    survey: &'a Survey<'a>,
    readings: &'a [Reading],
}

/// The first reading's rows, and the doubts about the table as a whole.
pub fn rows(judge: &Judge, survey: &Survey, readings: &[Reading], class: &Class) -> (Vec<Row>, Vec<Finding>) {
    let (assessor, best) = (Assessor { judge, survey, readings }, &readings[0]);
    let mut rows: Vec<Row> =
        (1..).zip(&best.rows).map(|(id, row)| Row { id, cells: assessor.cells(row).into() }).collect();
    if survey.wanted.shape == Shape::Ledger {
        carry_dates_down(survey, best, &mut rows);
    }
    let of_long_table = assessor.doubt_by_length(&rows);
    let messages = [gathered_doubts(survey, &mut rows), assessor.lost_row(class), of_long_table].into_iter().flatten();
    let finding = |message: String| Finding::new(FindingCode::UncertainLines, &[survey.wanted.name], message);
    (rows, messages.take(1).map(finding).collect())
}

impl Assessor<'_> {
    fn cells(&self, row: &ReadRow) -> IndexMap<String, Field> {
        let wanted = self.survey.wanted;
        let is_ledger = wanted.shape == Shape::Ledger;
        let assessed = |index: usize| {
            let column = &wanted.columns[index];
            // A statement's amount may stand in either of two columns.
            let source = match column.purpose {
                _ if column.is_surplus => return None,
                Purpose::Debit | Purpose::Credit if is_ledger => return None,
                Purpose::Amount if is_ledger => super::signs::column_of_amount(self.survey, row).unwrap_or(index),
                _ => index,
            };
            let field = match &row.cells[source] {
                Some(field) if field.value.is_none() || field.needs_review => field.clone(),
                Some(field) => self.assess(row, index, source, field.clone()),
                None if EXPECTED.contains(&column.purpose) && wanted.shape != Shape::Plain => {
                    Some(self.assess(row, index, source, Field::default())).filter(|field| field.needs_review)?
                }
                None => return None,
            };
            Some((column.spec.name.clone(), field))
        };
        (0..wanted.columns.len()).filter_map(assessed).collect()
    }

    /// It lists a thing with its price, in cells that no file states.
    fn is_priced_on_a_page(&self, row: &ReadRow) -> bool {
        self.survey.wanted.shape == Shape::Priced && !self.survey.strips[row.span.anchor].is_stated
    }

    /// The same row in each reading that has it, with that reading's probability.
    fn versions<'r>(&'r self, row: &'r ReadRow) -> impl Iterator<Item = (&'r ReadRow, f32)> {
        self.readings.iter().filter_map(|reading| {
            let at = reading.rows.binary_search_by_key(&row.span.anchor, |other| other.span.anchor).ok()?;
            Some((&reading.rows[at], reading.probability))
        })
    }

    fn assess(&self, row: &ReadRow, index: usize, source: usize, mut field: Field) -> Field {
        let (survey, best) = (self.survey, &self.readings[0]);
        let (column, frame, span) = (&survey.wanted.columns[index], best.frames.at(row.span.anchor), &row.span);
        let role = frame.roles[source];
        let value = |row: &'_ ReadRow| row.cells[source].as_ref().and_then(|cell| cell.value.clone());
        let agreeing: f32 = self.versions(row).filter(|(other, _)| value(other) == field.value).map(|it| it.1).sum();
        let is_row = best.tagged.probability(span.anchor, Head::Anchor);
        let starts = best.tagged.probability(span.strips.start, Head::OpensRow);
        let is_wording = matches!(column.spec.kind, FieldKind::Text | FieldKind::Paragraph);
        let outcome = if field.value.is_some() { "found" } else { "absent" };

        let mut features = Features::default();
        features.in_case("outcome", outcome, survey.wanted.shape.name());
        features.odds("readings", agreeing);
        features.odds("is_row", is_row);
        features.odds("role", role.probability);
        let mut least = agreeing.min(is_row).min(role.probability);
        if is_wording {
            let (last, next) = (span.strips.end - 1, span.strips.end);
            let ends = if last > span.anchor { best.tagged.probability(last, Head::Tail) } else { 1.0 };
            let ends = ends.min(1.0 - best.tagged.probability(next, Head::Tail));
            least = least.min(starts).min(ends);
            features.odds("starts", starts);
            features.odds("ends", ends);
            features.add(&[
                "lines",
                ordinal((span.anchor - span.strips.start).min(2)),
                ordinal((last - span.anchor).min(2)),
            ]);
        }
        if column.purpose == Purpose::Description {
            self.describe_opening(row, &field, &mut features);
        }
        let is_unheaded = |purpose: Purpose| {
            let index = survey.wanted.index_of(purpose).filter(|&index| frame.roles[index].column.is_some());
            index.is_some_and(|index| {
                frame.heading_of(index).is_none_or(|it| it.heads(survey.wanted).all(|it| it != index))
            })
        };
        features.add(&["unheaded", ordinal(EXPECTED.into_iter().filter(|&it| is_unheaded(it)).count())]);
        features.step("columns", frame.columns.all.len() as f32, &[3.0, 6.0, 9.0]);
        features.add(&["sum", best.echo.name(), ordinal(best.rows.len().min(2))]);
        features.add(&[
            "multiplies",
            row.multiplies.map_or("untested", |holds| if holds { "yes" } else { "no" }),
            outcome,
        ]);
        if survey.wanted.shape == Shape::Ledger {
            features.add(&[
                "moves_balance",
                self.moves_balance(row).map_or("untested", |holds| if holds { "yes" } else { "no" }),
            ]);
        }
        let heading = frame.heading_of(source);
        features.add(&[
            "heading",
            heading.map_or("none", |it| if it.heads(survey.wanted).any(|it| it == source) { "own" } else { "other" }),
        ]);
        self.describe_row(row, &mut features);
        features.flag("stated", survey.strips[span.anchor].is_stated);
        features.flag("ragged", frame.columns.is_ragged());
        features.flag("labelled_total", survey.facts[span.anchor].total.is_some());
        let legibility = self.legibility(row, &field);
        if let Some(legibility) = legibility {
            features.add(&["scanned"]);
            features.odds("legible", legibility);
        }
        self.judge
            .ask(|| Question::CellTrust { table: survey.wanted.name.to_owned(), column: column.spec.name.clone() });
        let heads = ["cell", if is_wording { "cell_of_words" } else { "cell_of_value" }, head_of(column.purpose)];
        field.confidence =
            probability(self.judge.score(&[(&heads, &features)], || Claim::rows([readings::values(survey, row)])));
        // Where a user's own headings are all answered, only the steps before can be wrong. Prices on a page are
        // those that the confidences were fitted on.
        if survey.wanted.is_users
            && !self.is_priced_on_a_page(row)
            && legibility.is_none()
            && features.has_all(&["typed", "all"])
        {
            field.confidence = field.confidence.max(least);
        }
        // "Invoice 4711" names its row's reference, whatever the columns are.
        let is_named = column.purpose == Purpose::Reference && role.column.is_none();
        let is_side_fact =
            field.value.is_none() || is_named || SIDE_FACTS.contains(&column.purpose) && !column.is_users;
        field.needs_review = field.confidence < if is_side_fact { SURE_ENOUGH } else { SURE_OF_CELL };

        // A user's class states no check that would catch this.
        let fails = survey.wanted.is_users && column.purpose == Purpose::Price && row.multiplies == Some(false);
        if fails {
            (field.confidence, field.needs_review) = (field.confidence.min(SURE_ENOUGH), true);
            field.runners_up = self.runners_up(row, index, source, &field);
            field.reason = "Not the price that gives the row's amount".to_owned();
        } else if field.needs_review {
            field.runners_up = self.runners_up(row, index, source, &field);
            let title = column.spec.title().to_lowercase();
            let doubts = [
                (is_row.min(agreeing), "Not sure that this is a row of the table".to_owned()),
                (role.probability, format!("Not sure which column holds the {title}")),
                (if is_wording { starts } else { 1.0 }, "The text may begin elsewhere".to_owned()),
                (legibility.unwrap_or(1.0), "The scan is hard to read here".to_owned()),
            ];
            let worst = doubts.into_iter().filter(|doubt| doubt.0 < SURE_OF_CELL).min_by(|a, b| a.0.total_cmp(&b.0));
            field.reason = worst.map_or_else(|| "No heading or sum confirms it".to_owned(), |doubt| doubt.1);
        } else if let Some(heading) = heading {
            field.reason = format!("Under “{}”", heading.text);
        }
        field
    }

    /// How surely OCR read a cell's words.
    fn legibility(&self, row: &ReadRow, field: &Field) -> Option<f32> {
        let (text, rect) = (self.survey.text, field.evidence.as_ref()?.place.rect);
        let atoms = self.survey.strips[row.span.strips.clone()].iter().flat_map(|strip| &strip.atoms);
        let own = atoms.filter(|atom| text.is_scanned(atom.mention.at) && rect.intersects(atom.rect));
        own.map(|atom| text.segment(atom.mention.at).confidence_of(&atom.mention.bytes)).reduce(f32::min)
    }

    /// What the other readings, and the second likeliest column, make of the cell.
    fn runners_up(&self, row: &ReadRow, index: usize, source: usize, field: &Field) -> Vec<Alternative> {
        let (survey, frame) = (self.survey, self.readings[0].frames.at(row.span.anchor));
        let of_column = frame.roles[source].runner_up.and_then(|(column, probability)| {
            let cells = frame.columns.cells_of(survey, &row.span);
            Some((cells::read(survey, &survey.wanted.columns[index], &row.span, &cells, column)?, probability))
        });
        let of_readings =
            self.versions(row).filter_map(|(other, probability)| Some((other.cells[source].clone()?, probability)));
        let mut others: Vec<Alternative> = Vec::new();
        for (other, confidence) in of_readings.chain(of_column).filter(|(other, _)| other.value != field.value) {
            let value = other.value.filter(|value| others.iter().all(|known| known.value != *value));
            others.extend(value.map(|value| Alternative { value, confidence, evidence: other.evidence }));
        }
        others.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        others
    }
}

fn head_of(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Description => "cell_description",
        Purpose::Amount => "cell_amount",
        Purpose::Quantity => "cell_quantity",
        Purpose::Price => "cell_price",
        Purpose::Other => "cell_named",
        _ => "cell_side_fact",
    }
}

/// A statement prints a day once, on its first row or over it.
fn carry_dates_down(survey: &Survey, reading: &Reading, rows: &mut [Row]) {
    let Some(name) = survey.wanted.name_of(Purpose::Date) else { return };
    let (mut carried, mut from) = (None::<Field>, reading.rows[0].span.strips.start.saturating_sub(1));
    for (read, row) in reading.rows.iter().zip(rows) {
        let between = survey.strips[from.min(read.span.strips.start)..read.span.strips.start].iter();
        let is_heading = |strip: &&super::strips::Strip| {
            strip.atoms.len() <= 2 || strip.chunks.len() > 1 && strip.atoms[0].is_date()
        };
        let headings = between.filter(is_heading).flat_map(|strip| &strip.atoms);
        let heading = headings.filter_map(|atom| cells::date(survey, atom)).next_back();
        let sure = row.cells.values().map(|cell| cell.confidence).fold(1.0, f32::min);
        carried = row.cells.get(name).cloned().or(heading.map(|it| Field { confidence: sure, ..it })).or(carried);
        if let Some(date) = carried.as_ref().filter(|_| !row.cells.contains_key(name)) {
            let reason = "The date of the row above".to_owned();
            row.cells.shift_insert(0, name.to_owned(), Field { origin: Origin::Computed, reason, ..date.clone() });
        }
        from = read.span.strips.end;
    }
}
