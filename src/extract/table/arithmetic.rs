//! Which columns are quantity, price and amount: the choice that headings and arithmetic agree on best.

use rust_decimal::Decimal;

use super::figures::Figures;
use super::part::Part;
use super::roles::SAMPLE;
use crate::extract::text::{At, Text};
use crate::layout::TableLine;
use crate::model::Sums;
use crate::parse::Concept;
use crate::parse::Concept::*;

/// What a heading says for a role: by the first of these that it can mean, and if it means nothing.
struct Prior(&'static [(Concept, f32)], f32);

const AMOUNT: Prior = Prior(&[(AmountColumn, 2.5), (GrossAmountColumn, 1.6), (UnitPriceColumn, 1.0)], 0.4);
const QUANTITY: Prior = Prior(
    &[(QuantityColumn, 2.0), (UnitColumn, -0.3), (AmountColumn, -1.0), (PositionColumn, -1.2), (OtherColumn, -1.0)],
    -0.5,
);
const PRICE: Prior =
    Prior(&[(UnitPriceColumn, 1.6), (AmountColumn, -0.4), (UnitColumn, -0.5), (GrossAmountColumn, -1.0)], -0.5);
const NAMED_OTHERWISE: f32 = -3.0;

/// The columns of the amount, the quantity and the price.
pub type Choice = [Option<usize>; 3];

/// The best choice among the `free` columns that keeps what is `given`.
pub fn choose(
    text: &Text,
    part: &Part,
    rows: &[&TableLine],
    figures: &Figures,
    free: &[usize],
    given: Choice,
) -> Choice {
    let lines = rows.first().zip(rows.last()).map_or(0..=0, |(first, last)| first.line..=last.line);
    let is_outside = |at: At| at.page != part.stretch.page || !lines.contains(&text.segment(at).line);
    let is_printed = |sum: Decimal| figures.confirm(sum, is_outside);
    let column = |column: usize| {
        let figure = |line: &&TableLine| part.number(text, line, column).filter(|(_, number)| !number.percent);
        let values: Vec<Option<Decimal>> =
            rows.iter().map(|line| figure(line).map(|(_, number)| number.value(text.conventions))).collect();
        let filled = values.iter().flatten().count() as f32 / rows.len().max(1) as f32;
        Numbers { adds_up: is_printed(values.iter().flatten().sum()), values, filled }
    };
    let table = Table { part, columns: (0..part.columns.len()).map(column).collect(), is_printed: &is_printed };

    let numeric: Vec<usize> = free.iter().copied().filter(|&column| table.columns[column].filled > 0.0).collect();
    let any = numeric[numeric.len().saturating_sub(8)..].iter().copied().map(Some).chain([None]);
    let [amounts, quantities, prices] =
        given.map(|given| given.map_or_else(|| any.clone().collect(), |column| vec![Some(column)]));
    let mut best = (f32::NEG_INFINITY, [None; 3]);
    for &amount in &amounts {
        for &quantity in quantities.iter().filter(|&&quantity| quantity.is_none() || quantity != amount) {
            for &price in prices.iter().filter(|&&price| price.is_none() || price != amount && price != quantity) {
                let score = table.score([amount, quantity, price]);
                if score > best.0 {
                    best = (score, [amount, quantity, price]);
                }
            }
        }
    }
    best.1
}

struct Numbers {
    /// One for each row.
    values: Vec<Option<Decimal>>,
    /// The share of rows that have one.
    filled: f32,
    /// Their sum is printed.
    adds_up: bool,
}

struct Table<'a> {
    part: &'a Part<'a>,
    columns: Vec<Numbers>,
    is_printed: &'a dyn Fn(Decimal) -> bool,
}

impl Table<'_> {
    fn score(&self, [amount, quantity, price]: Choice) -> f32 {
        amount.map_or(0.0, |column| self.as_amount(column))
            + quantity.map_or(0.0, |column| self.as_quantity(column))
            + price.map_or(0.0, |column| self.by_heading(column, &PRICE))
            + quantity.zip(price).map_or(0.0, |(quantity, price)| self.as_factors(quantity, price, amount))
    }

    fn by_heading(&self, column: usize, prior: &Prior) -> f32 {
        let concepts = self.part.concepts(column);
        match prior.0.iter().find(|(concept, _)| concepts.has(*concept)) {
            Some(&(_, worth)) if worth > 0.0 => worth * self.columns[column].filled.sqrt(),
            Some(&(_, worth)) => worth,
            None if concepts.is_empty() => prior.1,
            None => NAMED_OTHERWISE,
        }
    }

    /// Of two that are otherwise equal, the one further right.
    fn as_amount(&self, column: usize) -> f32 {
        let numbers = &self.columns[column];
        self.by_heading(column, &AMOUNT) + 2.0 * f32::from(numbers.adds_up) + numbers.filled - 0.5
            + 0.02 * column as f32
    }

    /// Small whole numbers are quantities, unless they count the rows.
    fn as_quantity(&self, column: usize) -> f32 {
        let values = &self.columns[column].values;
        let are_small = values.iter().flatten().all(|value| value.scale() == 0 && value.abs() < Decimal::ONE_HUNDRED);
        let steps_by_one = |pair: &[Option<Decimal>]| pair[0].zip(pair[1]).is_none_or(|(a, b)| b == a + Decimal::ONE);
        let count_rows = values.len() > 1 && values[0] == Some(Decimal::ONE) && values.windows(2).all(steps_by_one);
        self.by_heading(column, &QUANTITY) + 0.6 * f32::from(are_small) - 0.7 * f32::from(count_rows)
    }

    /// How well quantity times price gives each amount, or without amounts a printed sum.
    fn as_factors(&self, quantity: usize, price: usize, amount: Option<usize>) -> f32 {
        let rows = self.columns[quantity].values.iter().zip(&self.columns[price].values).enumerate();
        let factors = rows.filter_map(|(row, (quantity, price))| Some((row, (*quantity)?, (*price)?))).take(SAMPLE);
        let usual_order = 0.05 * f32::from(quantity < price);
        let Some(amount) = amount else {
            let sum = factors.filter_map(|(_, quantity, price)| quantity.checked_mul(price)).sum();
            return usual_order + 1.9 * f32::from((self.is_printed)(sum));
        };
        let amounts = &self.columns[amount];
        let holding = factors.filter(|&(row, quantity, price)| {
            amounts.values[row].is_some_and(|amount| Sums::is_product(quantity, price, amount))
        });
        let share = holding.count() as f32 / amounts.values.len().clamp(1, SAMPLE) as f32;
        let is_another_price =
            share == 0.0 && !amounts.adds_up && !self.part.concepts(amount).has_any(&[AmountColumn, GrossAmountColumn]);
        // One row may multiply by chance.
        usual_order + if amounts.values.len() > 1 { 4.0 } else { 3.0 } * share - 2.0 * f32::from(is_another_price)
    }
}
