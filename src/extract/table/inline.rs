//! A quantity and a price that have no columns of their own: "2 x 3.50", "2 Coffee", "Coffee × 2".

use rust_decimal::Decimal;

use crate::extract::text::{Mention, Number, Text};
use crate::model::Sums;
use crate::parse::{self, Concept};

pub const TIMES: [char; 6] = ['x', 'X', '×', '@', '*', 'à'];
const MOST_UNIT_LETTERS: usize = 8;
/// From here on, a number before a name is rather a size or a model than a count.
const LARGEST_COUNT: i64 = 50;

/// A row's quantity, its price if that is printed, and its description without them.
type Found<'a> = (&'a Number, Option<&'a Number>, String);

/// Finds them among the `numbers` of a row. A lone count is taken only by a row that `lacks_quantity`.
pub fn quantity<'a>(
    text: &Text,
    numbers: &'a [Number],
    amount: Decimal,
    description: &str,
    lacks_quantity: bool,
) -> Option<Found<'a>> {
    let alone = || leading(text, numbers.first()?, description).or_else(|| trailing(text, numbers, description));
    let (quantity, price, shorter) = around_words(text, numbers, amount, description)
        .or_else(|| factors(text, numbers, amount, description))
        .or_else(|| labelled(text, numbers, amount, description))
        .or_else(|| alone().filter(|_| lacks_quantity))?;
    let words = shorter.split_whitespace().filter(|word| *word != "()").collect::<Vec<_>>().join(" ");
    Some((quantity, price, words.trim_matches([' ', '-', '–', '(', ':', '=']).to_owned()))
}

fn after<'a>(text: &Text<'a>, number: &Number) -> &'a str {
    &text.segment(number.mention.at).text[number.mention.bytes.end..]
}

/// "2 x 3.50", where that gives the amount.
fn factors<'a>(text: &Text, numbers: &'a [Number], amount: Decimal, description: &str) -> Option<Found<'a>> {
    let (quantity, price) = numbers.iter().zip(numbers.iter().skip(1)).find(|(quantity, price)| {
        let between = after(text, quantity).split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
        let last_word = between.split_whitespace().rfind(|word| parse::currency_sign(word).is_none());
        last_word.is_some_and(|word| word.len() <= 2 && word.starts_with(TIMES))
            && Sums::is_product(quantity.value, price.value, amount)
    })?;
    let at = quantity.mention.at;
    let end = if price.mention.at == at { price.mention.bytes.end } else { text.segment(at).text.len() };
    let figures = text.printed(&Mention { at, bytes: quantity.mention.bytes.start..end });
    // "3 hours of recording @ 110.00" has its words between the figures.
    let holds_words = figures.chars().filter(|letter| letter.is_alphabetic()).count() > MOST_UNIT_LETTERS;
    // The quantity may have been taken for a column already.
    let without_price = || description.strip_suffix(text.printed(&price.mention)).filter(|rest| rest.ends_with(' '));
    let shorter = match description.contains(figures) {
        _ if holds_words => description.to_owned(),
        true => description.replacen(figures, "", 1),
        false => without_price().unwrap_or(description).to_owned(),
    };
    Some((quantity, Some(price), shorter))
}

/// "Price per hour: 150", where another of the row's numbers times that gives the amount.
fn labelled<'a>(text: &Text, numbers: &'a [Number], amount: Decimal, description: &str) -> Option<Found<'a>> {
    let says = |number: &Number, concept: Concept| {
        let Mention { at, bytes } = &number.mention;
        text.meaning(*at).phrases_in(&(0..bytes.start)).any(|phrase| phrase.concepts.has(concept))
            && text.segment(*at).text[..bytes.start].trim_end().ends_with(':')
    };
    numbers.iter().filter(|price| says(price, Concept::UnitPriceColumn)).find_map(|price| {
        let is_factor = |it: &&Number| it.mention != price.mention && Sums::is_product(it.value, price.value, amount);
        let quantity = numbers.iter().find(is_factor)?;
        let without = |words: String, number: &Number| {
            let Mention { at, bytes } = &number.mention;
            let labelled = text.printed(&Mention { at: *at, bytes: 0..bytes.end });
            let label = text.printed(&Mention { at: *at, bytes: 0..bytes.start }).trim_end();
            if label.ends_with(':') { words.replacen(labelled, "", 1).replacen(label, "", 1) } else { words }
        };
        let rest = [quantity, price].into_iter().fold(description.to_owned(), without);
        Some((quantity, Some(price), if rest.trim().is_empty() { description.to_owned() } else { rest }))
    })
}

/// "3 x Recording, 48 kHz @ 110.00", where that gives the amount.
fn around_words<'a>(text: &Text, numbers: &'a [Number], amount: Decimal, description: &str) -> Option<Found<'a>> {
    let (quantity, others) = numbers.split_first()?;
    let rest = description.strip_prefix(text.printed(&quantity.mention));
    let rest = rest.and_then(|rest| rest.trim_start().strip_prefix(TIMES)).filter(|rest| rest.starts_with(' '));
    // The figures may have been taken for columns already.
    let (name, priced) = rest.or(description.ends_with('@').then_some(description))?.rsplit_once('@')?;
    let is_price = |price: &&Number| {
        (priced.is_empty() || priced.contains(text.printed(&price.mention)))
            && Sums::is_product(quantity.value, price.value, amount)
    };
    Some((quantity, Some(others.iter().find(is_price)?), name.to_owned()))
}

/// "2 x Coffee", and on a till roll "2 Coffee".
fn leading<'a>(text: &Text, first: &'a Number, description: &str) -> Option<Found<'a>> {
    let name = description.strip_prefix(text.printed(&first.mention)).filter(|_| first.mention.bytes.start == 0)?;
    let marked =
        name.trim_start().strip_prefix(TIMES).or(name.strip_prefix(" of:")).filter(|name| name.starts_with(' '));
    let is_small = first.value < Decimal::from(LARGEST_COUNT);
    // "100 x 60 board" is a size.
    let marked = marked.filter(|name| is_small || name.trim_start().starts_with(char::is_alphabetic));
    let is_count = is_small
        && first.value.scale() == 0
        && after(text, first).starts_with(' ')
        && text.pages[first.mention.at.page].is_till_roll();
    (marked.is_some() || is_count).then(|| (first, None, marked.unwrap_or(name).to_owned()))
}

/// "Coffee × 2", but not the size in "Board 40 x 60".
fn trailing<'a>(text: &Text, numbers: &'a [Number], description: &str) -> Option<Found<'a>> {
    numbers.iter().find_map(|number| {
        let rest = description.strip_suffix(text.printed(&number.mention))?;
        let after_words =
            rest.strip_suffix(" x ").filter(|name| !name.ends_with(|letter: char| letter.is_ascii_digit()));
        Some((number, None, rest.strip_suffix(" × ").or(after_words)?.to_owned()))
    })
}
