//! The features of a cell's confidence that lie in its row.

use rust_decimal::Decimal;

use super::Assessor;
use crate::extract::table::arithmetic::moves_by;
use crate::extract::table::cells::ReadRow;
use crate::extract::table::strips::Content;
use crate::extract::table::wanted::Purpose;
use crate::extract::weights::{Features, compared, share};
use crate::model::{Field, FieldKind};
use crate::parse::Concepts;

impl Assessor<'_> {
    /// Whether a statement's row leads to its balance from that of a neighbour. Untested for a first row
    /// that does not, which follows from the opening balance.
    pub(super) fn moves_balance(&self, row: &ReadRow) -> Option<bool> {
        let rows = &self.readings[0].rows;
        let at = rows.binary_search_by_key(&row.span.anchor, |other| other.span.anchor).ok()?;
        let balance = |row: &ReadRow| row.cell(self.survey, Purpose::Balance)?.amount();
        let (own, amount) = (balance(row)?, row.worth?);
        let others: Vec<_> = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| balance(rows.get(at)?)).collect();
        let follows = |other: &Decimal| moves_by(*other, own, amount);
        Some(others.iter().any(follows)).filter(|holds| *holds || others.len() > 1)
    }

    /// How well the row as a whole answers the header that it stands under.
    pub(super) fn describe_row(&self, row: &ReadRow, features: &mut Features) {
        let (survey, frame) = (self.survey, self.readings[0].frames.at(row.span.anchor));
        let (wanted, facts) = (survey.wanted, &survey.facts[row.span.anchor]);
        let printed = || (0..wanted.columns.len()).filter(|&index| frame.roles[index].column.is_some());
        let is_filled = |index: &usize| row.cells[*index].as_ref().is_some_and(|cell| cell.value.is_some());
        let is_headed =
            |index: &usize| frame.heading_of(*index).is_some_and(|it| it.heads(wanted).any(|it| it == *index));
        let is_typed =
            |index: &usize| !matches!(wanted.columns[*index].spec.kind, FieldKind::Text | FieldKind::Paragraph);
        let answers = share(printed().filter(is_filled).filter(is_headed).count(), printed().count());
        let has_typed = printed().filter(is_filled).any(|index| is_typed(&index));
        features.in_case("answers_header", answers, wanted.shape.name());
        features.add(&["typed", if has_typed { answers } else { "no" }, wanted.shape.name()]);
        features.add(&["columns_found", share(printed().count(), wanted.columns.len()), wanted.shape.name()]);
        features.flag("follows_other_header", facts.follows_other_header);
        features.flag("follows_total", facts.follows_total);
    }

    /// What a description's first line is like: a date, a label or a code is seldom how the name of a thing begins.
    pub(super) fn describe_opening(&self, row: &ReadRow, field: &Field, features: &mut Features) {
        let (survey, frames) = (self.survey, &self.readings[0].frames);
        let words = |strip: usize| Some((strip, frames.cell(survey, strip, Purpose::Description)?));
        let Some((index, chunk)) = row.span.strips.clone().find_map(words).filter(|_| field.value.is_some()) else {
            return;
        };
        let (strip, place) = (&survey.strips[index], compared(index as f32, row.span.anchor as f32, 0.0));
        let (atoms, printed) = (&strip.atoms[chunk.atoms.clone()], strip.printed(survey.text, chunk.atoms.clone()));
        let opening = survey.text.meaning(atoms[0].mention.at).opening(&(atoms[0].mention.bytes.start..usize::MAX));
        let words = atoms.iter().filter(|atom| matches!(atom.content, Content::Word)).count();
        let signs = [
            ("no_words", words == 0),
            ("few_words", words * 2 < atoms.len()),
            ("date", atoms.iter().any(|atom| atom.is_date())),
            ("figure", atoms[0].figure().is_some()),
            ("colon", printed.contains(':')),
            ("lower_case", printed.starts_with(char::is_lowercase)),
            ("label", opening.is_some_and(|it| it.concepts.meets(Concepts::LABELS | Concepts::COLUMNS))),
        ];
        signs.into_iter().filter(|sign| sign.1).for_each(|(sign, _)| features.in_case("opening", sign, place));
        // Words right above that no row has may be where this one begins.
        let above = row.span.strips.start.checked_sub(1).filter(|&above| !survey.is_in_header(above));
        if let Some(above) = above.filter(|&above| survey.facts[above].amounts == 0) {
            let gap = survey.strips[above + 1].gap_after(&survey.strips[above]).unwrap_or(f32::MAX);
            features.step("words_above", gap, &[0.3, 0.8]);
        }
    }
}
