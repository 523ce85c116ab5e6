//! The amounts that a table's lines could add up to.

use rust_decimal::Decimal;

use crate::extract::text::{At, Text};
use crate::model::Sums;
use crate::parse::Concept::*;
use crate::parse::Concepts;

const TOTALS: Concepts = Concepts::of(&[Total, Sum, AmountDue]);
const ON_TOP: Concepts = Concepts::of(&[Tax, TaxTotal, Shipping, Tip, OtherCharge]);
const MOST_IMPLIED: usize = 6;

pub struct Figures {
    /// Sorted by value.
    printed: Vec<(Decimal, At)>,
    /// What totals leave once tax and charges are taken off.
    implied: Vec<Decimal>,
}

impl Figures {
    pub fn of(text: &Text) -> Self {
        let (mut printed, mut totals, mut on_top) = (Vec::new(), Vec::new(), Vec::new());
        for at in text.all() {
            let own = text.meaning(at).concepts & Concepts::AMOUNT_LABELS;
            let left =
                text.walk(at, |segment| segment.left).next().map_or(Concepts::NONE, |left| text.meaning(left).concepts);
            let above = || {
                text.walk(at, |segment| segment.above)
                    .next()
                    .map_or(Concepts::NONE, |above| text.meaning(above).concepts)
            };
            let label =
                [own, left & Concepts::AMOUNT_LABELS].into_iter().find(|label| !label.is_empty()).unwrap_or_else(above);
            for value in text.numbers(at).map(|number| number.value.abs()).filter(|value| !value.is_zero()) {
                let is_total = label.meets(TOTALS | Concepts::of(&[Subtotal, TaxBase]));
                match (is_total, label.meets(ON_TOP), label.has(Discount)) {
                    (false, true, _) => on_top.push(value),
                    (false, _, true) => on_top.push(-value),
                    _ => printed.push((value, at)),
                }
                totals.extend(label.meets(TOTALS).then_some(value));
            }
        }
        printed.sort_unstable();
        let last = |values: &[Decimal]| values[values.len().saturating_sub(MOST_IMPLIED)..].to_vec();
        let (totals, on_top) = (last(&totals), last(&on_top));
        let some = |chosen: usize| {
            on_top.iter().enumerate().filter(|(part, _)| chosen >> part & 1 == 1).map(|(_, part)| part).sum::<Decimal>()
        };
        let implied =
            (1..1 << on_top.len()).map(some).flat_map(|parts| totals.iter().map(move |total| total - parts)).collect();
        Self { printed, implied }
    }

    /// Whether `sum` is printed somewhere `outside` the rows it came from, or follows from the totals.
    pub fn confirm(&self, sum: Decimal, outside: impl Fn(At) -> bool) -> bool {
        let sum = sum.abs();
        let from = self.printed.partition_point(|&(value, _)| value <= sum - Sums::TOLERANCE);
        let mut equal = self.printed[from..].iter().take_while(|&&(value, _)| Sums::agree(value, sum));
        !sum.is_zero()
            && (equal.any(|&(_, at)| outside(at)) || self.implied.iter().any(|&value| Sums::agree(value, sum)))
    }
}
