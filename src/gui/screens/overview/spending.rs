//! Boils a batch's spend down to what one chart can show: a few vendors over a few months.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;

use crate::model::review::Spend;

pub const MOST_VENDORS: usize = 6;
const MOST_MONTHS: usize = 12;

/// The spend in one currency. Nothing is left out: what does not fit is summed as others, or as earlier.
pub struct Spending {
    pub currency: Option<String>,
    pub periods: Vec<String>,
    /// The largest first.
    pub series: Vec<Series>,
}

pub struct Series {
    /// `None` for all other vendors.
    pub party: Option<String>,
    /// One for each period.
    pub amounts: Vec<Decimal>,
}

impl Series {
    pub fn title(&self) -> &str {
        self.party.as_deref().unwrap_or("Others")
    }

    pub fn total(&self) -> Decimal {
        sum(self.amounts.iter().copied())
    }
}

pub fn sum(amounts: impl IntoIterator<Item = Decimal>) -> Decimal {
    amounts.into_iter().fold(Decimal::ZERO, Decimal::saturating_add)
}

impl Spending {
    /// The currency with the most documents comes first.
    pub fn by_currency(spend: &[Spend]) -> Vec<Self> {
        let mut by_currency = BTreeMap::<_, Vec<_>>::new();
        spend.iter().for_each(|part| by_currency.entry(&part.currency).or_default().push(part));
        let mut parts: Vec<_> = by_currency.into_values().collect();
        parts.sort_by_cached_key(|parts| std::cmp::Reverse(parts.iter().map(|part| part.documents).sum::<u64>()));
        parts.iter().map(|parts| Self::of(parts)).collect()
    }

    fn of(parts: &[&Spend]) -> Self {
        let months: BTreeSet<_> = parts.iter().filter_map(|part| part.month.as_deref()).collect();
        let first_shown = months.iter().nth_back(MOST_MONTHS - 1).copied().unwrap_or_default();
        let period = |part: &Spend| match part.month.as_deref() {
            Some(month) if month < first_shown => (0, "Earlier".to_owned()),
            Some(month) => (1, month.to_owned()),
            None => (2, "No date".to_owned()),
        };
        let periods: Vec<_> = parts.iter().map(|part| period(part)).collect::<BTreeSet<_>>().into_iter().collect();

        let mut totals = BTreeMap::<_, Decimal>::new();
        for (party, total) in parts.iter().filter_map(|part| Some((part.party.as_ref()?, part.total))) {
            totals.entry(party).and_modify(|sum| *sum = sum.saturating_add(total)).or_insert(total);
        }
        let mut leaders: Vec<_> = totals.into_iter().collect();
        leaders.sort_by_key(|(_, total)| -total.abs());
        leaders.truncate(MOST_VENDORS);
        let empty = |party| Series { party, amounts: vec![Decimal::ZERO; periods.len()] };
        let mut series: Vec<_> = leaders.iter().map(|&(party, _)| empty(Some(party.clone()))).collect();
        for part in parts {
            let rank =
                leaders.iter().position(|&(party, _)| part.party.as_ref() == Some(party)).unwrap_or(leaders.len());
            if rank == series.len() {
                series.push(empty(None));
            }
            let amount = &mut series[rank].amounts[periods.binary_search(&period(part)).unwrap_or_default()];
            *amount = amount.saturating_add(part.total);
        }
        Self {
            currency: parts[0].currency.clone(),
            periods: periods.into_iter().map(|(_, name)| title(name)).collect(),
            series,
        }
    }
}

/// `2025-03` is "Mar 2025".
fn title(period: String) -> String {
    format!("{period}-01").parse::<jiff::civil::Date>().map_or(period, |date| date.strftime("%b %Y").to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_does_not_fit_is_summed_and_never_dropped() {
        let part = |index: i64| Spend {
            party: (index > 0).then(|| format!("Vendor {index}")),
            month: (index > 1).then(|| format!("{}-{:02}", 2024 + index / 12, index % 12 + 1)),
            currency: Some(if index == 20 { "CHF" } else { "EUR" }.to_owned()),
            total: Decimal::from(index + 1),
            documents: 1,
        };
        let [euros, francs] = &Spending::by_currency(&(0..=20).map(part).collect::<Vec<_>>())[..] else { panic!() };
        assert_eq!(sum(euros.series.iter().map(Series::total)), Decimal::from(210));
        assert_eq!((euros.series[0].title(), euros.series[MOST_VENDORS].title()), ("Vendor 19", "Others"));
        assert_eq!([&euros.periods[0], &euros.periods[1], &euros.periods[13]], ["Earlier", "Sep 2024", "No date"]);
        assert_eq!(francs.series[0].total(), Decimal::from(21));
    }
}
