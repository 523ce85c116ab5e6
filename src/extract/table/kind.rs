//! What a line in or near an item table is: a row, a total, or something between.

use rust_decimal::Decimal;

use crate::extract::labels::{Fit, Label};
use crate::extract::text::{At, Number, Text};
use crate::model::Sums;
use crate::parse::Concept::*;
use crate::parse::Concepts;

pub const TOTALS: Concepts =
    Concepts::of(&[Total, Sum, Subtotal, TaxBase, Tax, TaxTotal, TaxIncluded, AmountDue, ItemCount, Tendered, Change]);
const BETWEEN_TOTALS: Concepts =
    Concepts::of(&[Shipping, Discount, Rounding, Withholding, PreviousBalance, Tip, Paid, EarlyDiscount]);
/// Labels that end a table even where no figure stands beside them.
const BENEATH_TABLE: Concepts = Concepts::of(&[Total, Sum, Subtotal, AmountDue, TaxBase, TaxTotal, PaymentTerms, Bank]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Words,
    Figures,
    /// Quantity times price gives an amount.
    Product,
    /// Labelled like an amount of the summary, though it may be an item.
    Summary,
    Total,
    CarriedForward,
    PageNumber,
}

/// What is known of the table that a line may belong to.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// Where its money columns begin; zero if no header says so.
    pub figures_from: f32,
    /// Where its first row began, once there is one.
    pub rows_from: Option<f32>,
}

impl Kind {
    pub fn is_row(self) -> bool {
        matches!(self, Self::Figures | Self::Product)
    }

    pub fn of(text: &Text, page: usize, line: usize, frame: Frame) -> Self {
        let has_label = |concepts: Concepts| {
            let mut mentioning = text.line(page, line).filter(|&at| text.meaning(at).concepts.meets(concepts));
            mentioning.any(|at| {
                Label::of(text, text.whole(at)).is_some_and(|label| label.fit == Fit::Whole && label.is(concepts))
            })
        };
        let numbers = text.numbers_on(page, line);
        let most_words = if numbers.is_empty() { 2 } else { 7 };
        let carries =
            |at: At| text.meaning(at).concepts.has(CarriedForward) && text.segment(at).words.len() <= most_words;
        let is_figure = |number: &&Number| {
            let stands_out =
                number.has_currency || number.value.scale() > 0 || text.segment(number.mention.at).words.len() == 1;
            text.rect(&number.mention).right > frame.figures_from && (frame.figures_from > 0.0 || stands_out)
        };
        if (has_product(&numbers) || is_free_item(text, &numbers))
            && !has_label(Concepts::of(&[Total, Sum, Subtotal, Page]))
        {
            Self::Product
        } else if text.line(page, line).any(carries) {
            Self::CarriedForward
        } else if has_label(Page.into()) && numbers.iter().all(|number| number.value.scale() == 0) {
            Self::PageNumber
        } else if let Some(last) = numbers.iter().rfind(is_figure) {
            let label = Label::left_of(text, &last.mention).filter(|label| label.is(TOTALS | BETWEEN_TOTALS));
            let opening = At { page, segment: text.pages[page].layout.lines[line].segments.start };
            label.map_or(Self::Figures, |label| Self::under_label(text, &label, opening, frame))
        } else if frame.rows_from.is_some() && has_label(BENEATH_TABLE) {
            Self::Total
        } else {
            Self::Words
        }
    }

    /// An item may be worded like a total ("Total station", "City tax"); where its line opens tells them apart.
    fn under_label(text: &Text, label: &Label, opening: At, frame: Frame) -> Self {
        let segment = text.segment(opening);
        let is_all_figure =
            text.meaning(opening).spans.first().is_some_and(|span| span.bytes.len() + 1 >= segment.text.len());
        let is_numbered = opening != label.mention.at && is_all_figure;
        let is_flush = frame.rows_from.map(|left| (segment.rect.left - left).abs() < segment.size);
        let as_labelled = if label.is(TOTALS) { Self::Total } else { Self::Summary };
        match is_flush {
            None | Some(true) if is_numbered => Self::Figures,
            _ if label.fit == Fit::Whole => as_labelled,
            Some(false) => as_labelled,
            Some(true) if label.is(TOTALS) => Self::Summary,
            _ => Self::Figures,
        }
    }
}

/// A count, a price of nothing and an amount of nothing.
fn is_free_item(text: &Text, numbers: &[Number]) -> bool {
    let is_count = |number: &Number| {
        number.value > Decimal::ZERO && !number.is_money() && !text.segment(number.mention.at).text.contains('%')
    };
    match numbers {
        [.., first, second, amount] if amount.value.is_zero() && amount.is_money() => {
            is_count(first) && second.value.is_zero() || first.value.is_zero() && is_count(second)
        }
        _ => false,
    }
}

/// Whether two of a line's last numbers, in either order, give a later one.
fn has_product(numbers: &[Number]) -> bool {
    let values: Vec<Decimal> = numbers[numbers.len().saturating_sub(7)..].iter().map(|number| number.value).collect();
    let give = |first: Decimal, second: Decimal, amount: Decimal| {
        Sums::is_product(first, second, amount) || first.scale() > 1 && Sums::is_product(second, first, amount)
    };
    let is_product = |last: usize| {
        (0..last).any(|second| (0..second).any(|first| give(values[first], values[second], values[last])))
    };
    (2..values.len()).any(|last| !values[last].is_zero() && is_product(last))
}
