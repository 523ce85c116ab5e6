//! A code, unit or rate that shares a printed column with another cell, each on a line and under a heading of its own.

use super::cells::{evidence, field};
use super::frames::{Cell, Frame};
use super::strips::Sort;
use super::survey::Survey;
use super::wanted::Purpose;
use crate::model::Field;
use crate::parse::{self, Concept, Vocabulary};

/// Which of a row's `cells` it is, and its value.
pub fn find(survey: &Survey, frame: &Frame, purpose: Purpose, cells: &[Cell]) -> Option<(usize, Field)> {
    let named = survey.wanted.columns[survey.wanted.index_of(purpose)?].own;
    let in_column = |column: usize| {
        let tiers = &frame.columns.all[column].heading.as_ref().filter(|it| it.tiers.len() > 1)?.tiers;
        let says = |tier: &String| Vocabulary::get().meaning(&parse::key(tier)).meets(named);
        let tier = tiers.iter().position(says)?;
        let own: Vec<usize> = (0..cells.len()).filter(|&at| cells[at].column == column).collect();
        // A description may wrap, so what is named under it comes last.
        let at = *if tier == 0 { own.first() } else { own.last() }.filter(|_| own.len() > 1)?;
        let (chunk, printed) = (&cells[at].chunk, evidence(survey, &[&cells[at]])?);
        let value = match purpose {
            Purpose::Code => (chunk.atoms.len() == 1 && matches!(chunk.sort, Sort::Code | Sort::Figure))
                .then(|| printed.text.clone()),
            Purpose::Unit => {
                Vocabulary::get().meaning(&parse::key(&printed.text)).has(Concept::Unit).then(|| printed.text.clone())
            }
            _ => chunk
                .figure
                .filter(|(_, it)| it.percent || !it.is_money())
                .map(|(_, it)| it.value.normalize().to_string()),
        };
        Some((at, field(value?, printed)))
    };
    (0..frame.columns.all.len()).find_map(in_column)
}
