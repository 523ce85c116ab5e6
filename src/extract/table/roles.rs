//! What each column of an item table holds, by its heading, its content and the arithmetic.

use rust_decimal::Decimal;

use super::body::{Kind, Part};
use super::figures::Figures;
use super::header::Hints;
use crate::extract::text::{At, Text};
use crate::layout::TableLine;
use crate::model::{LineItem, Sums};
use crate::parse::Concept::*;
use crate::parse::{self, Concept, Vocabulary};

/// Rows beyond these add nothing to the choice.
const SAMPLE: usize = 40;
pub const NAMES: [&str; 7] = ["description", "product_code", "quantity", "unit", "unit_price", "tax_rate", "amount"];

/// The role of each column.
pub struct Roles(pub Vec<Option<&'static str>>);

impl Roles {
    pub fn column(&self, role: &str) -> Option<usize> {
        self.0.iter().position(|known| *known == Some(role))
    }

    pub fn of(text: &Text, part: &Part, hints: &Hints, figures: &Figures) -> Self {
        let hint = |column: usize| hints.role(part.heading(column), part.columns[column].rect);
        let columns = 0..part.columns.len();
        let mut roles = Self(
            columns.clone().map(|column| NAMES.into_iter().find(|&name| hint(column) == Some(Some(name)))).collect(),
        );
        let rows: Vec<&TableLine> =
            part.lines.iter().filter(|line| matches!(part.kind(line), Kind::Product | Kind::Figures)).collect();
        let sample = &rows[..rows.len().min(SAMPLE)];
        let free: Vec<usize> = columns.filter(|&column| hint(column).is_none()).collect();
        roles.assign_figures(text, part, &rows, &free, figures);

        let texts = |column: usize| {
            part.lines
                .iter()
                .take(2 * SAMPLE)
                .filter_map(move |line| text.pages[part.stretch.page].layout.snippet_of(line.cells[column].iter()))
                .map(|cell| cell.text)
        };
        let mostly = |column: usize, holds: &dyn Fn(&str) -> bool| {
            texts(column).filter(|cell| holds(cell)).count() * 2 > texts(column).count()
        };
        let is_code = |cell: &str| cell.contains(|letter: char| letter.is_ascii_digit()) && !cell.contains(' ');
        let is_unit = |cell: &str| Vocabulary::get().meaning(&parse::key(cell)).has(Unit);
        let discounts = roles.column("unit_price").is_some()
            && sample.iter().any(|line| part.kind(line) != Kind::Product)
            && !part.columns.iter().enumerate().any(|(column, _)| part.concepts(column).has(DiscountColumn));
        let is_rate = |column: usize| {
            let percent =
                sample.iter().any(|line| part.number(text, line, column).is_some_and(|(_, number)| number.percent));
            let named = part.concepts(column);
            named.has(TaxRateColumn)
                && (percent
                    || part.heading(column).contains('%')
                        && !part.heading(column).contains(|c: char| c.is_ascii_digit())
                    || !named.has(TaxAmountColumn)
                    || sample.iter().all(|line| {
                        part.value(text, line, column).is_some_and(|rate| rate.scale() < 2 && rate < Decimal::from(30))
                    }))
                || percent && (named.has(TaxAmountColumn) || !named.has(DiscountColumn) && !discounts)
        };
        let describes = |column: usize| part.concepts(column).has(DescriptionColumn);
        let letters = |column: usize| {
            texts(column).map(|cell| cell.chars().filter(|letter| letter.is_alphabetic()).count()).sum::<usize>()
        };
        let pieces = |column: usize| part.lines.iter().take(2 * SAMPLE).flat_map(move |line| &line.cells[column]);
        let is_words = |column: usize| {
            !pieces(column).all(|piece| piece.numeric)
                && letters(column) > 3 * sample.len() / 2 + 1
                && !mostly(column, &|cell| is_unit(cell) || parse::currency_sign(cell).is_some())
        };
        let may_describe = |&column: &usize| {
            roles.0[column].is_none() && (describes(column) && letters(column) > 0 || is_words(column))
        };
        let rank = |&column: &usize| {
            (describes(column) && !mostly(column, &is_code), !part.concepts(column).has(DateColumn), letters(column))
        };
        let description = free.iter().copied().filter(may_describe).max_by_key(rank);
        for &column in &free {
            let role = match part.concepts(column) {
                _ if roles.0[column].is_some() => continue,
                _ if Some(column) == description => "description",
                _ if is_rate(column) => "tax_rate",
                // Figures set halfway down a tall row are on none of the lines that were compared.
                named if named.has(QuantityColumn) && sample.iter().all(|line| line.cells[column].is_empty()) => {
                    "quantity"
                }
                named if named.has(UnitPriceColumn) && sample.iter().all(|line| line.cells[column].is_empty()) => {
                    "unit_price"
                }
                named
                    if named.has(ProductCodeColumn) && mostly(column, &is_code)
                        || named == ProductCodeColumn.into() =>
                {
                    "product_code"
                }
                named if named.has(UnitColumn) && letters(column) > 0 || mostly(column, &is_unit) => "unit",
                _ if describes(column) && letters(column) > 0 => {
                    if mostly(column, &is_code) {
                        "product_code"
                    } else {
                        "description"
                    }
                }
                named
                    if named.is_empty()
                        && description.is_some_and(|description| column + 1 == description)
                        && mostly(column, &|cell| is_code(cell) && cell.len() > 3) =>
                {
                    "product_code"
                }
                // "Plan" beside "Details", or "Worker" beside "Task": together they describe the item.
                named
                    if named.is_empty()
                        && !part.heading(column).is_empty()
                        && is_words(column)
                        && !mostly(column, &is_code) =>
                {
                    "description"
                }
                _ => continue,
            };
            if role == "description"
                && !roles
                    .0
                    .iter()
                    .enumerate()
                    .any(|(other, role)| hint(other).is_some() && *role == Some("description"))
                || roles.column(role).is_none()
            {
                roles.0[column] = Some(role);
            }
        }
        roles
    }

    /// Tries every way to pick quantity, price and amount.
    fn assign_figures(&mut self, text: &Text, part: &Part, rows: &[&TableLine], free: &[usize], figures: &Figures) {
        let figure = |line: &TableLine, column: usize| {
            part.number(text, line, column)
                .filter(|(_, number)| !number.percent)
                .map(|(_, number)| number.value(text.conventions))
        };
        let values: Vec<Vec<Option<Decimal>>> =
            (0..part.columns.len()).map(|column| rows.iter().map(|line| figure(line, column)).collect()).collect();
        let filled = |column: usize| values[column].iter().flatten().count() as f32 / rows.len().max(1) as f32;
        let numeric: Vec<usize> = free.iter().copied().filter(|&column| filled(column) > 0.0).collect();
        let numeric = &numeric[numeric.len().saturating_sub(8)..];
        let last_row = rows.last().map_or(0, |line| line.line);
        let outside =
            |at: At| at.page != part.stretch.page || !(rows[0].line..=last_row).contains(&text.segment(at).line);
        let is_printed = |sum: Decimal| figures.confirm(sum, outside);
        let adds_up: Vec<bool> = (0..values.len())
            .map(|column| filled(column) > 0.0 && is_printed(values[column].iter().flatten().sum()))
            .collect();
        let prior = |column: Option<usize>, worth: &[(Concept, f32)], unnamed: f32| {
            let Some(column) = column else { return 0.0 };
            let named = worth.iter().find(|(concept, _)| part.concepts(column).has(*concept)).map(|&(_, worth)| worth);
            named.unwrap_or(if part.concepts(column).is_empty() { unnamed } else { -3.0 })
                * if named.is_some_and(|worth| worth > 0.0) { filled(column).sqrt() } else { 1.0 }
        };
        let options = |role: &str| match self.column(role) {
            Some(given) => vec![Some(given)],
            None => numeric.iter().copied().map(Some).chain([None]).collect(),
        };
        let whole_numbers = |column: usize| {
            values[column].iter().flatten().all(|value| value.scale() == 0 && value.abs() < Decimal::ONE_HUNDRED)
        };
        let counts_up = |column: usize| {
            rows.len() > 1
                && values[column][0] == Some(Decimal::ONE)
                && values[column].windows(2).all(|pair| pair[0].zip(pair[1]).is_none_or(|(a, b)| b == a + Decimal::ONE))
        };
        let mut best = (f32::NEG_INFINITY, [None; 3]);
        for amount in options("amount") {
            for quantity in options("quantity").into_iter().filter(|&quantity| quantity.is_none() || quantity != amount)
            {
                for price in options("unit_price")
                    .into_iter()
                    .filter(|&price| price.is_none() || price != amount && price != quantity)
                {
                    let mut score =
                        prior(amount, &[(AmountColumn, 2.5), (GrossAmountColumn, 1.6), (UnitPriceColumn, 1.0)], 0.4)
                            + prior(
                                quantity,
                                &[
                                    (QuantityColumn, 2.0),
                                    (UnitColumn, -0.3),
                                    (AmountColumn, -1.0),
                                    (PositionColumn, -1.2),
                                    (OtherColumn, -1.0),
                                ],
                                -0.5,
                            )
                            + prior(
                                price,
                                &[
                                    (UnitPriceColumn, 1.6),
                                    (AmountColumn, -0.4),
                                    (UnitColumn, -0.5),
                                    (GrossAmountColumn, -1.0),
                                ],
                                -0.5,
                            );
                    score += amount.map_or(0.0, |amount| {
                        2.0 * f32::from(adds_up[amount]) + 0.02 * amount as f32 + filled(amount) - 0.5
                    });
                    score += quantity.map_or(0.0, |quantity| {
                        0.6 * f32::from(whole_numbers(quantity)) - 0.7 * f32::from(counts_up(quantity))
                    });
                    if let (Some(quantity), Some(price)) = (quantity, price) {
                        let pairs = || {
                            values[quantity]
                                .iter()
                                .zip(&values[price])
                                .enumerate()
                                .filter_map(|(row, (quantity, price))| Some((row, (*quantity)?, (*price)?)))
                        };
                        score += 0.05 * f32::from(quantity < price);
                        score += match amount {
                            Some(amount) => {
                                let multiplies = |&(row, quantity, price): &(usize, Decimal, Decimal)| {
                                    values[amount][row].is_some_and(|amount| Sums::is_product(quantity, price, amount))
                                };
                                let share = pairs().take(SAMPLE).filter(multiplies).count() as f32
                                    / rows.len().clamp(1, SAMPLE) as f32;
                                let only_a_price = share == 0.0
                                    && !part.concepts(amount).has_any(&[AmountColumn, GrossAmountColumn])
                                    && !adds_up[amount];
                                3.0 * share - 2.0 * f32::from(only_a_price)
                            }
                            None => {
                                1.9 * f32::from(is_printed(
                                    pairs()
                                        .filter_map(|(_, quantity, price)| quantity.checked_mul(price))
                                        .take(SAMPLE)
                                        .sum(),
                                ))
                            }
                        };
                    }
                    if score > best.0 {
                        best = (score, [amount, quantity, price]);
                    }
                }
            }
        }
        for (column, role) in best.1.into_iter().zip(["amount", "quantity", "unit_price"]) {
            column.into_iter().for_each(|column| self.0[column] = Some(role));
        }
    }
}

/// Each heading's key with the role whose values in `items` stand under it.
pub fn shown_by(text: &Text, part: &Part, items: &[LineItem]) -> Vec<(String, Option<String>)> {
    let layout = &text.pages[part.stretch.page].layout;
    let shows = |column: usize, role: &str, item: &LineItem| {
        let wanted = item.value(role).map(parse::key).unwrap_or_default();
        part.lines.iter().any(|line| {
            match item.amount(role).filter(|_| !matches!(role, "description" | "product_code")) {
                Some(amount) => part.value(text, line, column).is_some_and(|value| value.abs() == amount.abs()),
                None => layout.snippet_of(line.cells[column].iter()).map(|cell| parse::key(&cell.text)).is_some_and(
                    |cell| {
                        !wanted.is_empty()
                            && (cell == wanted
                                || cell.len().min(wanted.len()) > 4
                                    && (wanted.contains(&cell) || cell.contains(&wanted)))
                    },
                ),
            }
        })
    };
    let mut roles = vec![None; part.columns.len()];
    for role in ["amount", "unit_price", "quantity", "description", "product_code", "unit", "tax_rate"] {
        let count = |column: usize| items.iter().take(SAMPLE).filter(|item| shows(column, role, item)).count();
        let best = (0..roles.len()).filter(|&column| roles[column].is_none()).max_by_key(|&column| count(column));
        best.filter(|&column| count(column) > 0).into_iter().for_each(|column| roles[column] = Some(role.to_owned()));
    }
    let shown = roles.into_iter().enumerate().map(|(column, role)| (parse::key(part.heading(column)), role));
    let is_unique =
        |key: &str| (0..part.columns.len()).filter(|&column| parse::key(part.heading(column)) == key).count() == 1;
    shown.filter(|(heading, role)| !heading.is_empty() && role.is_some() && is_unique(heading)).collect()
}
