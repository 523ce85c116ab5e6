//! Amounts as candidates, with the arithmetic that ties them to each other.

use rust_decimal::Decimal;
use rustc_hash::FxHashSet;

use super::{Candidate, converted, describe_repeats, taxes};
use crate::extract::labels::Fit;
use crate::extract::table::FoundTable;
use crate::extract::text::{At, Mention, Text};
use crate::model::{FieldKind, Place, Sums};
use crate::parse::Concept::*;
use crate::parse::{self, Concept, Concepts, NumberReading};

const MOST: usize = 60;
const LONGEST_BARE_AMOUNT: usize = 9;

fn corner(place: Place) -> [u32; 3] {
    [place.page, place.rect.left.to_bits(), place.rect.top.to_bits()]
}

/// Where the quantities stand that give their rows' amounts. The 1 after "Freight" is no charge.
fn counts_in(found: &FoundTable) -> FxHashSet<[u32; 3]> {
    let proved =
        found.table.rows.iter().filter(|row| row.cells.digest().product.is_some() && !row.cells.digest().is_off);
    proved.filter_map(|row| Some(corner(row.cells.get("quantity")?.evidence.as_ref()?.place))).collect()
}

/// The amounts outside the item table, in reading order.
pub fn find(text: &Text, table: Option<&FoundTable>) -> Vec<Candidate> {
    let last_table_page = table.map_or(0, FoundTable::last_page);
    let pages = text.all().filter(|at| {
        at.page < 3 || at.page + 2 >= text.pages.len() || (last_table_page..last_table_page + 2).contains(&at.page)
    });
    let counts = table.filter(|table| !table.is_confirmed()).map(counts_in).unwrap_or_default();
    let mut candidates = Vec::new();
    for at in pages.filter(|&at| text.meaning(at).has_digits()) {
        let in_table = table.is_some_and(|table| table.holds(at));
        if in_table && table.is_some_and(FoundTable::is_confirmed) {
            continue;
        }
        let numbers = text.meaning(at).spans.iter().filter_map(|span| Some((span, span.number()?)));
        let found =
            numbers.filter_map(|(span, number)| candidate(text, Mention { at, bytes: span.bytes.clone() }, number));
        let is_money = |it: &Candidate| !(in_table && counts.contains(&corner(it.evidence.place)));
        for mut candidate in found.chain(misread(text, at)).filter(is_money) {
            candidate.features.flag("in_table", in_table);
            if let Some(column) = table
                .filter(|table| !in_table && table.ends_before(at))
                .and_then(|table| table.column_over(at, candidate.evidence.place.rect))
            {
                candidate.features.add(&["under_column", column]);
            }
            candidate.features.flag("after_table", !in_table && table.is_some_and(|table| table.ends_before(at)));
            candidates.push(candidate);
        }
    }
    table.and_then(FoundTable::sum).into_iter().for_each(|lines| converted::drop_from(text, &mut candidates, lines));
    // An account's total may stand beside what was paid off it, in the column of credits.
    candidates.dedup_by(|credit, charge| {
        let line = |it: &Candidate| (it.mention.at.page, text.segment(it.mention.at).line);
        credit.amount < Decimal::ZERO
            && credit.amount == -charge.amount
            && line(credit) == line(charge)
            && label(charge).has_any(&[Total, Sum])
    });
    // Those without a label go first, from the top; then those in the middle.
    let excess = candidates.len().saturating_sub(MOST);
    candidates.extract_if(.., |candidate| label(candidate).is_empty()).take(excess).for_each(drop);
    if candidates.len() > MOST {
        candidates.drain(MOST / 2..candidates.len() - MOST / 2);
    }
    describe_repeats(&mut candidates, Concepts::AMOUNT_LABELS);
    describe_order(text, &mut candidates);
    describe_columns(text, &mut candidates);
    taxes::describe_summary(text, &mut candidates);
    describe_arithmetic(text, &mut candidates, table.and_then(FoundTable::sum));
    candidates
}

/// What kind of amount a candidate's label says it is. A means of payment labels what was handed over.
pub fn label(candidate: &Candidate) -> Concepts {
    let concepts = candidate.label_among(Concepts::AMOUNT_LABELS | MeansOfPayment.into());
    if concepts == MeansOfPayment.into() { Tendered.into() } else { concepts & Concepts::AMOUNT_LABELS }
}

pub fn of_value(text: &Text, mention: Mention, amount: Decimal) -> Candidate {
    Candidate {
        same: amount.abs().normalize().to_string(),
        amount,
        ..Candidate::new(text, mention, amount.to_string())
    }
}

fn candidate(text: &Text, mention: Mention, number: &NumberReading) -> Option<Candidate> {
    let (amount, segment) = (number.value(text.conventions), text.segment(mention.at));
    let has_cents = amount.scale() == 2;
    if number.percent || (number.padded || number.has_suffix) && !has_cents {
        return None;
    }
    // So many digits without a mark between them are a tracking or an account number.
    let printed = text.printed(&mention);
    if printed.len() > LONGEST_BARE_AMOUNT && printed.bytes().all(|letter| letter.is_ascii_digit()) {
        return None;
    }
    let ends_segment = mention.bytes.end + 2 >= segment.text.len();
    if !has_cents && number.currency.is_none() && !ends_segment {
        return None;
    }
    let mut candidate = of_value(text, mention, amount);
    let announced = candidate.labels().any(|label| label.is(Concepts::AMOUNT_LABELS) && label.fit <= Fit::End);
    let stands_alone =
        segment.words.len() == 1 && segment.right.is_none() && candidate.label_among(Concepts::LABELS).is_empty();
    if !has_cents && number.currency.is_none() && !announced && !stands_alone {
        return None;
    }
    let mut to_the_right =
        text.walk(candidate.mention.at, |segment| segment.right).flat_map(|at| &text.meaning(at).spans);
    // A shop's "(includes 33.42 21% VAT)".
    let rest = candidate.mention.bytes.end..segment.text.len();
    let names_tax = text
        .meaning(candidate.mention.at)
        .phrases_in(&rest)
        .next()
        .is_some_and(|it| it.concepts.has_any(&[Tax, TaxIncluded]));
    let before = &segment.text[..candidate.mention.bytes.start];
    let features = &mut candidate.features;
    if names_tax {
        features.add(&["tax_follows", if before.rfind('(') > before.rfind(')') { "in_brackets" } else { "openly" }]);
    }
    features.step("decimals", amount.scale() as f32, &[1.0, 2.0, 3.0]);
    features.flag("currency", number.currency.is_some());
    features.flag("negative", amount.is_sign_negative());
    features.flag("zero", amount.is_zero());
    features.flag("last_figure", ends_segment && to_the_right.all(|span| span.number().is_none()));
    Some(candidate)
}

/// Amounts of a scan in which a digit was read as a letter, or the decimal mark as something else or not at all.
fn misread(text: &Text, at: At) -> Option<Candidate> {
    let segment = text.segment(at);
    let word = segment.words.last().filter(|_| text.is_scanned(at))?;
    let is_digits = |bytes: &std::ops::Range<usize>| {
        segment.text[bytes.clone()].trim_end_matches(['.', ',']).bytes().all(|letter| letter.is_ascii_digit())
    };
    let previous =
        segment.words.iter().nth_back(1).filter(|previous| word.bytes.len() == 2 && is_digits(&previous.bytes));
    let bytes = previous.map_or(word.bytes.start, |previous| previous.bytes.start)..word.bytes.end;
    let printed = &segment.text[bytes.clone()];
    let digit = |letter: char| match letter {
        'O' | 'o' | 'D' | 'C' => Some('0'),
        'l' | 'I' => Some('1'),
        'S' => Some('5'),
        'B' => Some('8'),
        other => other.is_ascii_digit().then_some(other),
    };
    let figures = printed.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    let digits: String = figures
        .chars()
        .filter(|letter| !matches!(letter, '.' | ',' | ' ' | ':' | '-'))
        .map(digit)
        .collect::<Option<_>>()?;
    let has_cents = figures.rfind(['.', ',', ' ', ':', '-']).is_none_or(|mark| figures.len() - mark == 3);
    let (whole, cents) =
        digits.split_at_checked(digits.len().checked_sub(2).filter(|&whole| (1..7).contains(&whole) && has_cents)?)?;
    let amount: Decimal =
        parse::typed(FieldKind::Money, &format!("{whole}.{cents}"), text.conventions).ok()??.parse().ok()?;
    let as_read = text
        .meaning(at)
        .spans_in(&bytes)
        .filter_map(parse::Span::number)
        .any(|number| number.value(text.conventions).abs() == amount);
    let mut candidate = of_value(text, Mention { at, bytes }, amount);
    candidate.mended = true;
    candidate.features.add(&["mended", if figures == digits { "no_mark" } else { "look_alike" }]);
    (!as_read && !label(&candidate).is_empty()).then_some(candidate)
}

/// Each amount's place in the run of labelled amounts: a "Total" before the tax is a subtotal.
fn describe_order(text: &Text, candidates: &mut [Candidate]) {
    const TOTALS: Concepts = Concepts::of(&[Total, Sum, AmountDue]);
    const TAXES: Concepts = Concepts::of(&[Tax, TaxTotal]);
    let labels: Vec<(Concepts, Decimal, At)> =
        candidates.iter().map(|candidate| (label(candidate), candidate.amount.abs(), candidate.mention.at)).collect();
    let first = |concepts: Concepts| concepts.iter().next().map_or("unlabelled", Concept::name);
    for (index, candidate) in candidates.iter_mut().enumerate() {
        let (own, amount, at) = labels[index];
        let rect = text.segment(at).rect;
        let in_stack = |other: &&(Concepts, Decimal, At)| {
            let other_rect = text.segment(other.2).rect;
            other.2.page == at.page
                && other_rect.overlap_x(rect) > -rect.height()
                && (-2.5 * rect.height()..0.5 * rect.height()).contains(&other_rect.overlap_y(rect))
        };
        let (before, after) = (&labels[..index], &labels[index + 1..]);
        let neighbours = [("after", before.iter().rfind(in_stack)), ("before", after.iter().find(in_stack))];
        for (side, neighbour) in neighbours {
            let name = neighbour.map_or("nothing", |other| first(other.0));
            candidate.features.add(&[side, name]);
            if own.meets(TOTALS | Subtotal.into()) {
                candidate.features.add(&[side, name, first(own)]);
            }
        }
        let differs = |others: &[(Concepts, Decimal, At)], concepts: Concepts| {
            others.iter().any(|other| other.0.meets(concepts) && other.1 != amount && !other.1.is_zero())
        };
        let facts = [
            ("other_total", differs(&labels, Total.into())),
            ("later_total", differs(after, Concepts::of(&[Total, Sum]))),
            (
                "later_due",
                differs(after, AmountDue.into())
                    && !differs(after, Concepts::of(&[Paid, PreviousBalance, Withholding])),
            ),
            ("earlier_total", differs(before, Concepts::of(&[Total, Sum]))),
            ("other_subtotal", differs(&labels, Subtotal.into())),
            ("later_tax", differs(after, TAXES)),
            ("earlier_tax", differs(before, TAXES)),
            ("earlier_payment", differs(before, Concepts::of(&[Paid, PreviousBalance, Withholding]))),
            ("later_rounding", differs(after, Rounding.into())),
            ("earlier_rounding", differs(before, Rounding.into())),
            ("before_tendered", after.first().is_some_and(|next| next.0.has_any(&[Tendered, Paid]))),
            ("after_tendered", before.iter().any(|other| other.0.has_any(&[Tendered, Change]))),
        ];
        for (fact, _) in facts.into_iter().filter(|(_, holds)| *holds) {
            candidate.features.add(&[fact]);
            candidate.features.add(&[fact, first(own)]);
        }
    }
}

/// In a summary by tax rate, only the last row holds the document's amounts.
fn describe_columns(text: &Text, candidates: &mut [Candidate]) {
    for index in 0..candidates.len() {
        let stacked = text.walk(candidates[index].mention.at, |segment| segment.above).take(4);
        let parts: Vec<usize> = stacked
            .map_while(|at| {
                candidates
                    .iter()
                    .position(|other| other.mention.at == at && other.left.as_ref().is_none_or(|label| label.remote))
            })
            .collect();
        if parts.len() > 1
            && Sums::agree(parts.iter().map(|&part| candidates[part].amount).sum(), candidates[index].amount)
        {
            candidates[index].features.add(&["column_sum"]);
            parts.into_iter().for_each(|part| candidates[part].features.add(&["column_part"]));
        }
    }
}

/// The percentages that a document prints.
pub fn rates(text: &Text) -> Vec<Decimal> {
    let numbers = text.front_and_back().flat_map(|at| &text.meaning(at).spans).filter_map(parse::Span::number);
    let mut rates: Vec<Decimal> =
        numbers.filter(|number| number.percent).map(|number| number.value(text.conventions).abs()).collect();
    rates.sort_unstable();
    rates.dedup();
    rates.retain(|rate| !rate.is_zero() && *rate < Decimal::from(40));
    rates.truncate(12);
    rates
}

fn describe_arithmetic(text: &Text, candidates: &mut [Candidate], lines: Option<Decimal>) {
    // Whole thousandths: thousands of sums are tried here.
    let exact = |amount: Decimal| i64::try_from(amount.abs() * Decimal::ONE_THOUSAND).unwrap_or(0);
    let close = |a: i64, b: i64| (a - b).abs() <= exact(Sums::TOLERANCE) / 2;
    let mut values: Vec<i64> = candidates
        .iter()
        .filter(|candidate| !candidate.mended)
        .map(|candidate| exact(candidate.amount))
        .chain(lines.map(exact))
        .filter(|&value| value > 0)
        .collect();
    values.sort_unstable();
    values.dedup();
    let printed = |value: i64| {
        values.get(values.partition_point(|&other| other < value - 10)).is_some_and(|&other| close(other, value))
    };
    let labelled = |concepts: &[Concept]| {
        candidates
            .iter()
            .filter(|candidate| label(candidate).has_any(concepts))
            .map(|candidate| exact(candidate.amount))
            .collect::<Vec<_>>()
    };
    let (taxes, subtotals, tendered, change) = (
        labelled(&[Tax, TaxTotal, TaxIncluded]),
        labelled(&[Subtotal, TaxBase]),
        labelled(&[Tendered, Paid]),
        labelled(&[Change]),
    );
    let labelled_totals = labelled(&[Total, Sum, AmountDue, Subtotal]);
    let largest = labelled_totals.iter().copied().max();
    let rates: Vec<i128> = rates(text).into_iter().map(|rate| i128::from(exact(rate))).collect();
    let share = |base: i64, rate: i128| (i128::from(base) * rate / 100_000) as i64;
    for candidate in candidates {
        let (value, features) = (exact(candidate.amount), &mut candidate.features);
        if value == 0 {
            continue;
        }
        let others = || values.iter().copied().filter(|&other| other != value && other > 20);
        features
            .flag("is_sum", others().any(|other| other * 2 > value && value - other > 20 && printed(value - other)));
        features.flag("larger_part", others().any(|other| other < value && printed(value + other)));
        features.flag("smaller_part", value > 20 && others().any(|other| other > value && printed(value + other)));
        features.flag("plus_tax_printed", taxes.iter().any(|&tax| tax > 20 && tax < value && printed(value + tax)));
        features.flag("less_tax_printed", taxes.iter().any(|&tax| tax > 20 && tax * 2 < value && printed(value - tax)));
        features.flag(
            "plus_subtotal_printed",
            value > 20 && subtotals.iter().any(|&subtotal| subtotal > value && printed(value + subtotal)),
        );
        features.flag("is_rate_of", others().any(|other| rates.iter().any(|&rate| close(share(other, rate), value))));
        features
            .flag("has_rate_part", rates.iter().any(|&rate| share(value, rate) > 20 && printed(share(value, rate))));
        features.flag(
            "tendered_less_change",
            tendered.iter().any(|&cash| change.iter().any(|&change| cash - change == value)),
        );
        features.flag("equals_tendered", tendered.contains(&value));
        features.flag(
            "rounded",
            labelled_totals.iter().any(|&total| total != value && (total - value).abs() < 50 && value % 50 == 0),
        );
        features.flag("largest", values.last() == Some(&value));
        features.flag("largest_total", largest == Some(value));
        features.step(
            "share",
            value as f32 / largest.or(values.last().copied()).unwrap_or(value).max(1) as f32,
            &[0.03, 0.3, 0.7, 1.001],
        );
        if let Some(lines) = lines.map(exact) {
            features.add(&[
                "lines",
                if close(value, lines) {
                    "equal"
                } else if value < lines {
                    "more"
                } else {
                    "less"
                },
            ]);
        }
    }
}
