//! A quantity and a price that have no columns of their own: "2 x 3.50", "2 @ 3.50", "2 Coffee".

use rust_decimal::Decimal;

use super::items::Cells;
use crate::extract::text::{At, Mention, Text};
use crate::layout::TableLine;
use crate::model::Sums;
use crate::parse;

const TIMES: [char; 6] = ['x', 'X', '×', '@', '*', 'à'];

/// Moves them from a row's description to their own cells.
pub fn take_quantity(text: &Text, page: usize, lines: &[TableLine], cells: &mut Cells) {
    let Some(amount) = cells.get("amount").and_then(|(amount, _)| amount.parse::<Decimal>().ok()) else { return };
    let segments = lines
        .iter()
        .flat_map(|line| text.pages[page].layout.lines[line.line].segments.clone())
        .map(|segment| At { page, segment });
    let of_segment = |at: At| {
        let numbers = text
            .meaning(at)
            .spans
            .iter()
            .filter_map(|span| Some((span, span.number().filter(|number| !number.percent)?)));
        numbers.map(move |(span, number)| (Mention { at, bytes: span.bytes.clone() }, number.value(text.conventions)))
    };
    let numbers: Vec<(Mention, Decimal)> = segments.flat_map(of_segment).collect();
    let rest = |mention: &Mention| &text.segment(mention.at).text[mention.bytes.end..];
    let multiplies = |pair: &&[(Mention, Decimal)]| {
        let between = rest(&pair[0].0).split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
        between
            .split_whitespace()
            .rfind(|word| parse::currency_sign(word).is_none())
            .is_some_and(|word| word.len() <= 2 && word.starts_with(TIMES))
            && Sums::is_product(pair[0].1, pair[1].1, amount)
    };
    let description = cells.get("description").map_or(String::new(), |(description, _)| description.clone());
    let cell = |(mention, value): &(Mention, Decimal)| (value.to_string(), text.evidence(mention));
    let shorter = if let Some([quantity, price]) = numbers.windows(2).find(multiplies) {
        cells.extend([("quantity", cell(quantity)), ("unit_price", cell(price))]);
        let end = if price.0.at == quantity.0.at { price.0.bytes.end } else { text.segment(quantity.0.at).text.len() };
        let figures = text.printed(&Mention { bytes: quantity.0.bytes.start..end, ..quantity.0 });
        // "3 x Recording at 110.00" has its words between the figures.
        if figures.chars().filter(|letter| letter.is_alphabetic()).count() > 8 {
            description
        } else {
            description.replacen(figures, "", 1)
        }
    } else if let Some(quantity) =
        numbers.first().filter(|_| !cells.contains_key("quantity")).filter(|(mention, value)| {
            let marked = rest(mention).trim_start().strip_prefix(TIMES).is_some_and(|rest| rest.starts_with(' '));
            let is_till = text.pages[page].is_till_roll();
            mention.bytes.start == 0
                && *value < Decimal::from(50)
                && description.starts_with(text.printed(mention))
                && (marked || is_till && value.scale() == 0 && rest(mention).starts_with(' '))
        })
    {
        cells.insert("quantity", cell(quantity));
        let name = description[quantity.0.bytes.len()..].trim_start();
        name.strip_prefix(TIMES).filter(|name| name.starts_with(' ')).unwrap_or(name).to_owned()
    } else if let Some(quantity) = numbers.iter().filter(|_| !cells.contains_key("quantity")).find(|(mention, _)| {
        description.strip_suffix(text.printed(mention)).is_some_and(|name| {
            name.ends_with(" × ")
                || name.ends_with(" x ") && !name.trim_end_matches(" x ").ends_with(|c: char| c.is_ascii_digit())
        })
    }) {
        cells.insert("quantity", cell(quantity));
        description[..description.len() - quantity.0.bytes.len()].trim_end().trim_end_matches(TIMES).to_owned()
    } else {
        return;
    };
    if let Some((description, _)) = cells.get_mut("description") {
        let words = shorter.split_whitespace().filter(|word| *word != "()").collect::<Vec<_>>().join(" ");
        *description = words.trim_matches([' ', '-', '–', '(', ':', '=']).to_owned();
    }
}
