//! Whether a record's amounts add up: each line, the lines to the subtotal, and that to the total.

use rust_decimal::Decimal;

use super::{MOST_ROW_FINDINGS, more_or_less, taxes, wrong_product};
use crate::model::{Class, Finding, FindingCode, Origin, Record, Row, Sums, Table};
use crate::parse::shown;

/// A record's amounts with the signs they would have on an invoice.
struct Amounts {
    subtotal: Option<Decimal>,
    total: Option<Decimal>,
    lines: Option<Decimal>,
    sums: Sums,
}

impl Amounts {
    fn of(record: &Record) -> Self {
        let is_credit =
            record.class == Class::CREDIT_NOTE || record.amount("total").is_some_and(|total| total.is_sign_negative());
        let signed = |amount: Decimal| if is_credit { -amount } else { amount };
        let amount = |name: &str| record.amount(name).map(signed);
        let worth = |item: &Row| item.cells.digest().amount.map(signed).or(item.cells.digest().product);
        let lines = record.line_items().iter().filter_map(worth).reduce(Decimal::saturating_add);
        let sums = Sums {
            base: amount("subtotal").or(lines).unwrap_or_default(),
            discount: amount("discount").unwrap_or_default().abs(),
            shipping: amount("shipping").unwrap_or_default(),
            tax: amount("tax").unwrap_or_default(),
            tip: amount("tip").unwrap_or_default(),
            adjustments: record.adjustments.iter().map(|adjustment| adjustment.amount).collect(),
        };
        Self { subtotal: amount("subtotal"), total: amount("total"), lines, sums }
    }

    /// The lines' sum less what it should be. Lines may be net or gross, and before or after discount and charges.
    fn lines_difference(&self, rows: usize) -> Option<Decimal> {
        let lines = self.lines?;
        let from_lines = Sums { base: lines, ..self.sums.clone() };
        let reaches = |target: Decimal| {
            from_lines.reach_tax_included(target) || from_lines.reach(target) && Some(target) == self.total
        };
        let expected = self.subtotal.or(self.total.map(|total| total - self.sums.plain_total() + lines))?;
        // Each line may have been rounded on its own.
        let rounding = (lines - expected).abs() <= Decimal::new(5, 3) * Decimal::from(rows.min(20));
        Some(if rounding || self.subtotal.into_iter().chain(self.total).any(reaches) {
            Decimal::ZERO
        } else {
            lines - expected
        })
    }
}

/// The sum of the lines less the amount they should add up to; zero if they do.
pub fn lines_difference(record: &Record) -> Option<Decimal> {
    Amounts::of(record).lines_difference(record.line_items().len())
}

pub fn findings(record: &Record) -> Vec<Finding> {
    let amounts = Amounts::of(record);
    let lines = record
        .line_items()
        .iter()
        .enumerate()
        .filter(|(_, item)| item.cells.digest().is_off)
        .filter_map(|(row, item)| line(record, row, item))
        .take(MOST_ROW_FINDINGS);
    lines
        .chain(lines_to_subtotal(record, &amounts))
        .chain(subtotal_to_total(record, &amounts))
        .chain(taxes::findings(record, |rate| possible_bases(record, &amounts, rate)))
        .collect()
}

/// Unless something explains why its quantity times its price is not its amount.
fn line(record: &Record, row: usize, item: &Row) -> Option<Finding> {
    let (quantity, price, amount) = (item.amount("quantity")?, item.amount("unit_price")?, item.amount("amount")?);
    // An e-invoice's line may hold allowances and a price per so many units, which are no columns here.
    let stated = item.cells.values().all(|cell| cell.origin == Origin::Embedded);
    let adjustment = record.tables.get(Table::LINE_ITEMS)?.adjustment(item).unwrap_or_default();
    let with_tax =
        item.amount("tax_rate").and_then(|rate| price.checked_mul(Decimal::ONE + rate / Decimal::ONE_HUNDRED));
    let gross_up = record
        .amount("tax")
        .zip(record.amount("subtotal"))
        .and_then(|(tax, subtotal)| (subtotal + tax).checked_div(subtotal));
    let holds = Sums::is_product(quantity, price, amount.abs() - adjustment)
        || is_weighed(quantity, price, amount)
        || gross_up
            .and_then(|factor| price.checked_mul(factor))
            .is_some_and(|price| Sums::is_product(quantity, price.round_dp(2), amount))
        || with_tax.is_some_and(|price| Sums::is_product(quantity, price.round_dp(2), amount));
    wrong_product(Table::LINE_ITEMS, row, "amount", [quantity, price, amount]).filter(|_| !holds && !stated)
}

/// Whether the amount is the price of a weight that is printed rounded, such as 2.405 kg as 2.40.
fn is_weighed(quantity: Decimal, price: Decimal, amount: Decimal) -> bool {
    const QUARTERS: Decimal = Decimal::from_parts(4, 0, 0, false, 0);
    // Pieces, and halves and quarters as of hours, are exact.
    let may_be_rounded = quantity.scale() >= 2 && !(quantity.fract() * QUARTERS).fract().is_zero();
    let half_a_digit = Decimal::new(5, quantity.scale().min(20) + 1);
    let weight = amount.checked_div(price).filter(|_| may_be_rounded);
    let a_cents_worth = Decimal::new(1, 2).checked_div(price.abs()).unwrap_or_default();
    weight.is_some_and(|weight| (weight.abs() - quantity.abs()).abs() <= half_a_digit + a_cents_worth)
}

fn lines_to_subtotal(record: &Record, amounts: &Amounts) -> Option<Finding> {
    let difference = amounts.lines_difference(record.line_items().len()).filter(|difference| !difference.is_zero())?;
    let (field, expected) =
        if amounts.subtotal.is_some() { ("subtotal", "the subtotal") } else { ("total", "the total leaves for them") };
    let message =
        format!("The lines add up to {}, {} than {expected}", shown(amounts.lines?), more_or_less(difference));
    Some(Finding::new(FindingCode::SumMismatch, &[Table::LINE_ITEMS, field], message))
}

fn subtotal_to_total(record: &Record, amounts: &Amounts) -> Option<Finding> {
    let (total, sums) = (amounts.subtotal.and(amounts.total)?, &amounts.sums);
    // Where the smallest coin is five cents, the total is rounded to it, often without a word.
    let cash_rounded =
        (total * Decimal::from(20)).fract().is_zero() && (sums.plain_total() - total).abs() < Decimal::new(3, 2);
    if sums.reach(total) || sums.reach_tax_included(total) || cash_rounded {
        return None;
    }
    let parts: Vec<&str> = ["subtotal", "discount", "shipping", "tax", "tip"]
        .into_iter()
        .filter(|name| record.value(name).is_some())
        .collect();
    let expected = Sums { adjustments: Vec::new(), ..sums.clone() }.plain_total();
    let message = match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("The {} and {last} come to {}", rest.join(", "), shown(expected))
        }
        _ => format!("The subtotal is {}", shown(expected)),
    };
    let message = format!("{message}, {} than the total", more_or_less(expected - total));
    // The gap may be a tax that was not found.
    let fields: Vec<&str> =
        parts.iter().copied().chain((!parts.contains(&"tax")).then_some("tax")).chain(["total"]).collect();
    Some(Finding::new(FindingCode::SumMismatch, &fields, message))
}

/// The amounts that a tax at this rate may have been taken of, where its base is not printed.
fn possible_bases(record: &Record, amounts: &Amounts, rate: Decimal) -> Vec<Decimal> {
    /// Up to this many lines, any choice of them may be the taxed ones.
    const MOST_LINES_TO_COMBINE: usize = 8;
    let sums = &amounts.sums;
    let net = sums.base - sums.discount;
    let charges = sums.adjustments.iter().sum::<Decimal>();
    let mut bases = vec![
        net,
        sums.base,
        net + sums.shipping,
        sums.base + sums.shipping,
        net + charges,
        net + sums.shipping + charges,
    ];
    bases.extend(amounts.total.into_iter().flat_map(|total| [total - sums.tax, total - sums.tax - sums.tip]));
    // Only some lines may be taxed, or each at its own rate.
    let lines: Vec<Decimal> =
        record.line_items().iter().filter_map(|item| item.amount("amount")).map(|amount| amount.abs()).collect();
    let at_rate = record.line_items().iter().filter(|item| item.amount("tax_rate") == Some(rate));
    bases.push(at_rate.filter_map(|item| item.amount("amount")).sum::<Decimal>().abs());
    if lines.len() <= MOST_LINES_TO_COMBINE {
        let some = |chosen: usize| {
            lines
                .iter()
                .enumerate()
                .filter(|(line, _)| chosen >> line & 1 == 1)
                .map(|(_, amount)| amount)
                .sum::<Decimal>()
        };
        bases.extend((1..1 << lines.len()).map(some));
    }
    bases
}
