//! The doubts about a table as a whole, each of which is one question however many rows it touches.

use super::{Assessor, EXPECTED};
use crate::extract::table::arithmetic::Product;
use crate::extract::table::figures::Echo;
use crate::extract::table::survey::Survey;
use crate::extract::table::tags::Head;
use crate::extract::table::users::quoted;
use crate::extract::table::wanted::Shape;
use crate::model::{Class, Field, Row};

/// A column is asked about once if so many of its unmarked cells are expected to be wrong, unless they are this sure.
const MOST_EXPECTED_WRONG: f32 = 0.15;
const SURE_OF_COLUMN: f32 = 0.99;
pub const TOO_LONG: &str = "Not sure enough for so many rows. Check the first; all are read alike";
/// A column that is doubted in so many rows, and in most, is one doubt about the table.
const MANY_DOUBTS: usize = 3;
/// A strip that is a row with this probability is not left out in silence.
const MAY_BE_A_ROW: f32 = 0.25;

impl Assessor<'_> {
    /// Rows are read alike, so a mistake in one is likely in all, and a longer table must be surer.
    pub(super) fn doubt_by_length(&self, rows: &[Row]) -> Option<String> {
        let (wanted, is_guessed) = (self.survey.wanted, self.is_priced_on_a_page(&self.readings[0].rows[0]));
        let mut columns = wanted.columns.iter().filter(|column| is_guessed && EXPECTED.contains(&column.purpose));
        let doubted = columns.find(|column| {
            let cells = rows.iter().filter(|row| !row.is_marked()).filter_map(|row| row.cells.get(&column.spec.name));
            is_too_long(cells.map(|cell| cell.confidence))
        })?;
        Some(format!("{}: {TOO_LONG}", doubted.spec.title()))
    }

    /// A priced row that is left out, though it stands on a later page under the table's own header.
    fn row_under_repeated_header(&self) -> Option<usize> {
        let (survey, last) = (self.survey, self.readings[0].rows.last()?.span.anchor);
        let headings = survey.header_of(last)?.concepts;
        (last..survey.strips.len()).find(|&strip| {
            survey.strips[strip].page > survey.strips[last].page
                && survey.facts[strip].product == Some(Product::Several)
                && !survey.facts[strip].follows_total
                && survey.header_of(strip).is_some_and(|header| header.concepts == headings)
        })
    }

    /// A table that may have lost a row says so, unless the class's own checks would.
    pub(super) fn lost_row(&self, class: &Class) -> Option<String> {
        let (survey, best) = (self.survey, &self.readings[0]);
        if let Some(strip) = self.row_under_repeated_header() {
            return Some(format!("{} may be a row too", quoted(survey, strip)));
        }
        if best.echo >= Echo::Total || class.has_totals() && best.sum.is_some() {
            return None;
        }
        let is_left_out = |&&strip: &&usize| {
            best.tagged.probability(strip, Head::Anchor) > MAY_BE_A_ROW
                && best.rows.binary_search_by_key(&strip, |row| row.span.anchor).is_err()
        };
        if let Some(&strip) = best.tagged.strips.iter().find(is_left_out) {
            return Some(format!("{} may be a row too", quoted(survey, strip)));
        }
        let (sum, total) = best.sum.zip(survey.figures.largest_total())?;
        let message = format!("The rows add up to {}, which no printed total does", crate::parse::shown(sum));
        (survey.wanted.shape == Shape::Priced && best.echo == Echo::Nowhere && !total.is_zero()).then_some(message)
    }
}

fn is_too_long(confidences: impl Iterator<Item = f32>) -> bool {
    let (count, expected) = confidences.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + 1.0 - it));
    expected > MOST_EXPECTED_WRONG.max(count * (1.0 - SURE_OF_COLUMN))
}

/// One doubt is one stop: a column that is doubted throughout makes a finding in place of its marks.
pub(super) fn gathered_doubts(survey: &Survey, rows: &mut [Row]) -> Option<String> {
    let mut message = None;
    for spec in survey.wanted.columns.iter().map(|column| &column.spec) {
        let count = rows.len();
        let cells = rows.iter_mut().filter_map(|row| row.cells.get_mut(&spec.name));
        let mut doubted: Vec<&mut Field> =
            cells.filter(|cell| cell.needs_review && cell.confidence > 0.0 && cell.reason.starts_with("No")).collect();
        if doubted.len() >= MANY_DOUBTS && doubted.len() * 2 > count {
            message.get_or_insert_with(|| format!("{}: {}", spec.title(), doubted[0].reason));
            doubted.iter_mut().for_each(|cell| cell.needs_review = false);
        }
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_column_must_be_surer_up_to_a_point() {
        for (rows, confidence, is_asked) in
            [(2, 0.96, false), (8, 0.96, true), (8, 0.985, false), (40, 0.985, true), (5000, 0.995, false)]
        {
            assert_eq!(is_too_long(std::iter::repeat_n(confidence, rows)), is_asked, "{rows} at {confidence}");
        }
    }
}
