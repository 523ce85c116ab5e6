//! The table of tax by rate. Triples of base, rate and tax are found by arithmetic, wherever they are printed, and
//! scored together with the totals.

use indexmap::IndexMap;
use rust_decimal::{Decimal, RoundingStrategy};

use super::FoundTable;
use super::arithmetic::is_rate;
use crate::extract::candidates::summary::{Levy, Rate, Summary};
use crate::extract::candidates::{Candidate, amounts, taxes};
use crate::extract::judge::{Claim, Judge, Question, RowValues};
use crate::extract::text::{Mention, Text};
use crate::extract::weights::{Features, ordinal, probability, softmax};
use crate::model::{Evidence, Field, Origin, Record, Row, Sums, Table, is_far, roughly};
use crate::parse::Concept::*;
use crate::parse::Concepts;

const COLUMNS: [&str; 3] = ["rate", "base", "amount"];
/// Of the possible rows, so many of the best attested are combined, at most so many at a time.
const MOST_TRIED: usize = 10;
const MOST_ROWS: usize = 6;
/// Below this confidence a row is marked. Its arithmetic has been tried, which an item's words cannot be.
const SURE_OF_TAX: f32 = 0.9;
const MOST_RATES: usize = 24;
/// A lower bare number is more often the code of a rate.
const LOW_RATE: Decimal = Decimal::from_parts(4, 0, 0, false, 0);
const CENT: Decimal = Decimal::from_parts(1, 0, 0, false, 2);
/// A rate or a base this many lines from its tax is near it.
const NEAR_LINES: usize = 3;

/// Where one figure stands to another, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    SameLine,
    SameColumn,
    Near,
    Far,
}

impl Nearness {
    fn name(self) -> &'static str {
        ["same_line", "same_column", "near", "far"][self as usize]
    }

    fn of(text: &Text, a: &Mention, b: &Mention) -> Self {
        let (own, other) = (text.segment(a.at), text.segment(b.at));
        match own.line.abs_diff(other.line) {
            _ if a.at.page != b.at.page => Self::Far,
            _ if own.line == other.line || own.rect.overlap_y(other.rect) * 2.0 > own.size => Self::SameLine,
            ..=NEAR_LINES if text.rect(a).overlap_x(other.rect) > 0.0 => Self::SameColumn,
            ..=NEAR_LINES => Self::Near,
            _ => Self::Far,
        }
    }
}

/// The figures that the record's totals came from.
pub struct Printed<'a> {
    pub amounts: &'a [Candidate],
    pub rates: &'a [Rate],
    pub summary: Option<Summary>,
}

#[derive(Clone)]
struct TaxRow<'a> {
    tax: &'a Candidate,
    rate: Option<(Rate, Nearness)>,
    base: Option<Base<'a>>,
}

#[derive(Clone, Copy)]
struct Base<'a> {
    source: &'a Candidate,
    nearness: Nearness,
    /// The printed amount includes the tax.
    is_gross: bool,
    /// It gives the tax to the cent.
    is_exact: bool,
}

fn tax_on(net: Decimal, rate: Decimal) -> Decimal {
    (net.saturating_mul(rate) / Decimal::ONE_HUNDRED).round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
}

impl<'a> TaxRow<'a> {
    fn of_levy(text: &Text, amounts: &'a [Candidate], levy: &Levy) -> Self {
        let (tax, source) = (&amounts[levy.tax], &amounts[levy.base]);
        let nearness = |other: &Mention| Nearness::of(text, &tax.mention, other);
        let base = Base { source, nearness: nearness(&source.mention), is_gross: false, is_exact: true };
        Self { tax, rate: Some((levy.rate.clone(), nearness(&levy.rate.mention))), base: Some(base) }
    }

    fn net(&self) -> Option<Decimal> {
        self.base
            .map(|base| base.source.amount.abs() - if base.is_gross { self.tax.amount.abs() } else { Decimal::ZERO })
    }

    fn values(&self) -> RowValues {
        let cells = [self.rate.as_ref().map(|it| it.0.value.normalize()), self.net(), Some(self.tax.amount.abs())];
        COLUMNS.into_iter().zip(cells).filter_map(|(name, value)| Some((name.to_owned(), value?.to_string()))).collect()
    }

    /// Sorts the better attested first.
    fn weakness(&self) -> impl Ord + use<> {
        let is_labelled = amounts::label(self.tax).has_any(&[Tax, TaxTotal, TaxIncluded]);
        let rate = self.rate.as_ref().map_or(Nearness::Far, |it| it.1);
        let attested = u8::from(is_labelled) + u8::from(self.base.is_some()) + u8::from(rate <= Nearness::SameColumn);
        (std::cmp::Reverse(attested), self.tax.features.has("in_table"), rate, self.base.map(|it| it.nearness))
    }

    fn describe(&self, totals: &Totals) -> Features {
        let mut features = Features::default();
        let rate = self.rate.as_ref().map_or("none", |it| it.1.name());
        let base = self.base.map_or("none", |it| it.nearness.name());
        features.in_case(
            "rate",
            rate,
            if self.rate.as_ref().is_some_and(|it| it.0.is_percent) { "percent" } else { "bare" },
        );
        features.in_case("base", base, rate);
        features.flag("inexact", self.base.is_some_and(|it| !it.is_exact));
        features
            .flag("small_bare_rate", self.rate.as_ref().is_some_and(|it| !it.0.is_percent && it.0.value < LOW_RATE));
        features.flag("gross_base", self.base.is_some_and(|it| it.is_gross));
        features.flag("base_is_subtotal", self.net().is_some() && self.net() == totals.subtotal);
        features.flag("in_table", self.tax.features.has("in_table"));
        for (side, label) in [("left", &self.tax.left), ("above", &self.tax.above)] {
            let telling = Concepts::AMOUNT_LABELS | Concepts::of(&[TaxAmountColumn, DiscountColumn]);
            label
                .iter()
                .flat_map(|label| (label.concepts & telling).iter())
                .for_each(|it| features.add(&[side, it.name()]));
        }
        features
    }
}

struct Totals {
    subtotal: Option<Decimal>,
    tax: Option<Decimal>,
    total: Option<Decimal>,
}

impl Totals {
    fn describe(&self, rows: &[&TaxRow]) -> Features {
        let mut features = Features::default();
        let agreement = |sum: Option<Decimal>, expected: Option<Decimal>| match sum.zip(expected) {
            None => "untested",
            Some((sum, expected)) if Sums::agree(sum, expected) => "same",
            Some((sum, expected)) => {
                if sum < expected {
                    "less"
                } else {
                    "more"
                }
            }
        };
        let tax: Decimal = rows.iter().map(|row| row.tax.amount.abs()).sum();
        let net: Option<Decimal> =
            rows.iter().map(|row| row.net()).sum::<Option<Decimal>>().filter(|_| !rows.is_empty());
        let count = ordinal(rows.len().min(2));
        features.add(&["rows", count]);
        features.in_case("to_tax", agreement(Some(tax), self.tax), count);
        features.add(&["to_subtotal", agreement(net, self.subtotal)]);
        features.add(&["to_total", agreement(net.map(|net| net + tax), self.total)]);
        features.add(&["closes_gap", agreement(self.subtotal.map(|net| net + tax), self.total), count]);
        for (at, first) in rows.iter().enumerate() {
            for second in &rows[at + 1..] {
                let rate = |row: &TaxRow| row.rate.as_ref().map(|it| it.0.value);
                let (a, b) = (first.tax.evidence.place, second.tax.evidence.place);
                let is_stacked = a.page == b.page && (a.rect.overlap_x(b.rect) > 0.0 || a.rect.overlap_y(b.rect) > 0.0);
                let name = |row: &TaxRow| row.tax.labels().find(|label| !label.remote).map(|label| label.concepts);
                let same = if first.tax.same == second.tax.same && name(first) != name(second) {
                    "amount_with_its_sum"
                } else if first.tax.same == second.tax.same {
                    "amount"
                } else if rate(first) == rate(second) {
                    "rate"
                } else {
                    "nothing"
                };
                features.add(&["pair_shares", same, if is_stacked { "stacked" } else { "apart" }]);
            }
        }
        features
    }
}

/// Each rate that a tax may have been charged at, with its best base.
fn rows_of<'a>(text: &Text, tax: &'a Candidate, amounts: &'a [Candidate], rates: &[Rate]) -> Vec<TaxRow<'a>> {
    let placed = rates
        .iter()
        .filter(|rate| rate.mention != tax.mention)
        .map(|rate| (rate, Nearness::of(text, &tax.mention, &rate.mention)));
    let mut placed: Vec<(&Rate, Nearness)> =
        placed.filter(|(rate, nearness)| rate.is_percent || *nearness < Nearness::Far).collect();
    let is_its_own = |(rate, nearness): &(&Rate, Nearness)| rate.is_percent && *nearness == Nearness::SameLine;
    if placed.iter().any(is_its_own) {
        placed.retain(|(rate, nearness)| rate.is_percent || *nearness == Nearness::SameLine);
    }
    placed.sort_by_key(|(rate, nearness)| (rate.value, *nearness, !rate.is_percent));
    placed.dedup_by_key(|(rate, _)| rate.value);
    let amount = tax.amount.abs();
    let row = |(rate, nearness): (&Rate, Nearness)| {
        let base = |source: &'a Candidate| {
            let is_on = |net: Decimal| Sums::is_tax_on_top(net, rate.value, amount);
            let is_gross = !is_on(source.amount.abs());
            let is_base = source.mention != rate.mention
                && (rate.is_percent || taxes::is_bare_rate_of(rate.value, source.amount))
                && (!is_gross || is_on(source.amount.abs() - amount));
            let net = source.amount.abs() - if is_gross { amount } else { Decimal::ZERO };
            let is_exact = is_base && (tax_on(net, rate.value) - amount).abs() <= CENT;
            is_base.then(|| Base {
                source,
                nearness: Nearness::of(text, &tax.mention, &source.mention),
                is_gross,
                is_exact,
            })
        };
        let (share, tax_size) = (roughly(rate.value) / 100.0, roughly(amount));
        let may_be_base = |source: &&Candidate| {
            let size = roughly(source.amount).abs();
            [size, size - tax_size].into_iter().any(|net| !is_far(net * share, tax_size, Sums::tax_slack(tax_size)))
        };
        let base = amounts
            .iter()
            .filter(may_be_base)
            .filter_map(base)
            .min_by_key(|base| (!base.is_exact, base.is_gross, base.nearness));
        (base.is_some() || rate.is_percent && nearness <= Nearness::SameColumn).then(|| TaxRow {
            tax,
            rate: Some((rate.clone(), nearness)),
            base,
        })
    };
    placed.into_iter().take(MOST_RATES).filter_map(row).collect()
}

/// The rows of `taxes`, with the signs of an invoice.
pub fn find(
    judge: &Judge,
    text: &Text,
    Printed { amounts, rates, summary }: Printed,
    items: Option<&FoundTable>,
    record: &Record,
) -> Vec<Row> {
    let amount = |name: &str| record.amount(name).map(|amount| amount.abs());
    let totals = Totals {
        subtotal: amount("subtotal").or(items.and_then(FoundTable::sum).map(|it| it.abs())),
        tax: amount("tax"),
        total: amount("total"),
    };
    let is_possible = |it: &&Candidate| {
        !it.amount.is_zero()
            && it.origin != Origin::Computed
            && totals.total.is_none_or(|total| it.amount.abs() * Decimal::TWO < total)
    };
    let mut rows: Vec<TaxRow> =
        amounts.iter().filter(is_possible).flat_map(|tax| rows_of(text, tax, amounts, rates)).collect();
    rows.sort_by_key(TaxRow::weakness);
    rows.truncate(MOST_TRIED);
    let printed = record.fields.get("tax").and_then(|field| field.evidence.as_ref());
    let whole = amounts.iter().filter(is_possible).find(|it| Some(&it.evidence) == printed);
    let has_tax = whole.is_some();
    // A rate that is printed with the tax is its rate, even if no base bears that out.
    let is_rated = |row: &TaxRow| row.rate.as_ref().is_some_and(|it| it.0.is_percent && it.1 == Nearness::SameLine);
    let whole = whole.filter(|tax| !rows.iter().any(|row| row.tax.mention == tax.mention && is_rated(row)));
    let rated = rows.len();
    rows.extend(whole.map(|tax| TaxRow { tax, rate: None, base: None }));
    let first_levy = rows.len();
    rows.extend(summary.iter().flat_map(|it| &it.levies).map(|levy| TaxRow::of_levy(text, amounts, levy)));
    let summed = summary.is_some().then(|| (1 << rows.len()) - (1 << first_levy));
    let own: Vec<Features> = rows.iter().map(|row| row.describe(&totals)).collect();

    let members = |chosen: usize| (0..rows.len()).filter(move |row| chosen >> row & 1 == 1);
    let is_coherent = |&chosen: &usize| {
        let mentions: Vec<&Mention> = members(chosen).map(|row| &rows[row].tax.mention).collect();
        let counts = usize::from(has_tax)..=MOST_ROWS;
        counts.contains(&mentions.len()) && (1..mentions.len()).all(|at| !mentions[..at].contains(&mentions[at]))
    };
    let options: Vec<usize> =
        (0..1 << rated).filter(is_coherent).chain(whole.map(|_| 1 << rated)).chain(summed).collect();
    judge.ask(|| Question::Table(Table::TAXES.to_owned()));
    let score = |&chosen: &usize| {
        let mut together = totals.describe(&members(chosen).map(|row| &rows[row]).collect::<Vec<_>>());
        together.flag("adds_up_to_a_total", Some(chosen) == summed);
        // Where all rows add up, it does not matter where each stands.
        let of_rows = members(chosen).filter(|&row| row < first_levy).map(|row| (&["tax_row"][..], &own[row]));
        let parts = of_rows.chain([(&["tax_table"][..], &together)]);
        judge.score(&parts.collect::<Vec<_>>(), || Claim::rows(members(chosen).map(|row| rows[row].values())))
    };
    let mut probabilities: Vec<f32> = options.iter().map(score).collect();
    softmax(&mut probabilities);
    let ranked = options.iter().copied().zip(probabilities);
    let Some((best, _)) = ranked.clone().max_by(|a, b| a.1.total_cmp(&b.1)) else { return Vec::new() };

    let mut chosen: Vec<&TaxRow> = members(best).map(|row| &rows[row]).collect();
    let has_no_summary = chosen.iter().all(|row| row.rate.is_none() || row.tax.features.has("in_table"));
    if let Some(rows) = items.filter(|_| has_no_summary).and_then(|items| of_lines(&items.table.rows, record)) {
        return rows;
    }
    chosen.sort_by_key(|row| (row.tax.mention.at, row.tax.mention.bytes.start));
    let together = totals.describe(&chosen);
    let assessed = |(id, row): (u32, &&TaxRow)| {
        let is_alike =
            |other: usize| rows[other].tax.same == row.tax.same && rows[other].values().first() == row.values().first();
        let mut features = Features::default();
        features.add(&["always"]);
        features
            .odds("readings", ranked.clone().filter(|(chosen, _)| members(*chosen).any(is_alike)).map(|it| it.1).sum());
        features.flag("has_base", row.base.is_some());
        features.flag("sums_to_tax", together.has_all(&["to_tax", "same"]));
        judge.ask(|| Question::CellTrust { table: Table::TAXES.to_owned(), column: "amount".to_owned() });
        let confidence = probability(judge.score(&[(&["cell_tax"], &features)], || Claim::rows([row.values()])));
        // The one tax of a document whose rate is not printed is as sure as the field.
        let confidence = if row.rate.is_some() {
            confidence
        } else {
            record.fields.get("tax").map_or(confidence, |it| it.confidence)
        };
        stored(text, id, row, confidence)
    };
    (1..).zip(&chosen).map(assessed).collect()
}

/// The lines' own rates, where they give the document's tax but for each line's rounding.
fn of_lines(lines: &[Row], record: &Record) -> Option<Vec<Row>> {
    let mut sums = IndexMap::<Decimal, Decimal>::new();
    for (rate, amount) in lines.iter().filter_map(|line| line.amount("tax_rate").zip(line.amount("amount"))) {
        let sum = sums.entry(rate).or_default();
        *sum = sum.checked_add(amount)?;
    }
    let tax = record.fields.get("tax")?;
    let whole = tax.amount()?.abs();
    let by_rate = |is_gross: bool| {
        let taxed = |(&rate, sum): (&Decimal, &Decimal)| {
            let share = if is_gross { Decimal::ONE_HUNDRED / (Decimal::ONE_HUNDRED + rate) } else { Decimal::ONE };
            let tax = tax_on(sum.abs().saturating_mul(share), rate);
            [rate, sum.abs() - if is_gross { tax } else { Decimal::ZERO }, tax]
        };
        let mut rows: Vec<[Decimal; 3]> = sums.iter().filter(|it| is_rate(*it.0)).map(taxed).collect();
        let rounding = rows.iter().map(|row| row[2]).fold(whole, Decimal::saturating_sub);
        rows.iter_mut().max_by_key(|row| row[2])?[2] += rounding;
        (rounding.abs() * Decimal::TWO <= CENT * Decimal::from(lines.len().min(MOST_ROWS))).then_some(rows)
    };
    let rows = by_rate(false).or_else(|| by_rate(true))?;
    let cell = |value: Decimal| Field {
        confidence: tax.confidence,
        reason: "From the lines' rates, which give the tax".to_owned(),
        ..Field::certain(Some(value.to_string()), Origin::Computed, tax.evidence.clone())
    };
    let row = |(id, values): (u32, &[Decimal; 3])| Row {
        id,
        cells: COLUMNS.into_iter().zip(values).map(|(name, value)| (name.to_owned(), cell(*value))).collect(),
    };
    Some((1..).zip(&rows).map(row).collect())
}

fn stored(text: &Text, id: u32, row: &TaxRow, confidence: f32) -> Row {
    let evidence: [Option<Evidence>; 3] = [
        row.rate.as_ref().map(|(rate, _)| text.evidence(&rate.mention)),
        row.base.map(|base| base.source.evidence.clone()),
        Some(row.tax.evidence.clone()),
    ];
    let cell = |((name, value), evidence): ((String, String), Evidence)| {
        let is_computed = name == "base" && row.base.is_some_and(|base| base.is_gross);
        let needs_review = name == "amount" && confidence < SURE_OF_TAX && row.rate.is_some();
        let reason = match () {
            () if needs_review => "Not sure that this is a tax at this rate",
            () if is_computed => "The gross amount less its tax",
            () if row.base.is_some() => "The tax is this rate of the base",
            () => "Printed with the tax",
        };
        let origin = if is_computed { Origin::Computed } else { Origin::Extracted };
        (
            name,
            Field {
                value: Some(value.into()),
                confidence,
                needs_review,
                origin,
                evidence: Some(evidence),
                reason: reason.to_owned(),
                ..Field::default()
            },
        )
    };
    Row { id, cells: row.values().into_iter().zip(evidence.into_iter().flatten()).map(cell).collect() }
}
