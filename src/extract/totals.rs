//! How a choice of a document's amounts adds up.

use rust_decimal::Decimal;

use super::candidates::{Candidate, amounts, taxes};
use super::labels::{Fit, Label};
use super::text::Text;
use super::weights::{Features, step};
use crate::model::{Adjustment, Origin, Sums};
use crate::parse::Concept::*;
use crate::parse::Concepts;

pub const FIELDS: [&str; 6] = ["total", "subtotal", "tax", "discount", "shipping", "tip"];

/// A total is explained by at most so many amounts that are no field's.
const MOST_ADJUSTMENTS: usize = 4;

/// A candidate for each of `FIELDS`, unless it is taken as not printed.
#[derive(Clone, Copy)]
pub struct Picks<'a> {
    pub total: Option<&'a Candidate>,
    pub subtotal: Option<&'a Candidate>,
    pub tax: Option<&'a Candidate>,
    pub discount: Option<&'a Candidate>,
    pub shipping: Option<&'a Candidate>,
    pub tip: Option<&'a Candidate>,
}

impl<'a> Picks<'a> {
    /// `picks` are in the order of `FIELDS`.
    pub fn of(picks: &[Option<&'a Candidate>]) -> Self {
        let [total, subtotal, tax, discount, shipping, tip] = std::array::from_fn(|at| picks[at]);
        Self { total, subtotal, tax, discount, shipping, tip }
    }

    fn all(self) -> impl Iterator<Item = &'a Candidate> {
        [self.total, self.subtotal, self.tax, self.discount, self.shipping, self.tip].into_iter().flatten()
    }
}

fn size(pick: Option<&Candidate>) -> Option<Decimal> {
    pick.map(|pick| pick.amount.abs())
}

/// The lines' sum under the word for it is the subtotal, even where it is the total too.
pub fn is_named_sum(candidate: &Candidate) -> bool {
    let is_own = |label: &Label| label.fit == Fit::Whole && !label.remote && label.is(Subtotal.into());
    candidate.features.has_all(&["lines", "equal"]) && candidate.labels().any(is_own)
}

fn is_rounding(candidate: &Candidate) -> bool {
    amounts::label(candidate).has(Rounding) && !candidate.amount.is_zero() && candidate.amount.abs() < Decimal::ONE
}

/// How the chosen amounts bear each other out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// The subtotal, or the lines with a tax, and the rest give the total.
    Exact,
    /// They do with further charges, or with tax included in the prices.
    Loose,
    Untested,
    Broken,
}

impl Agreement {
    pub fn name(self) -> &'static str {
        ["exact", "loose", "untested", "broken"][self as usize]
    }
}

pub struct Totals<'a> {
    pub text: &'a Text<'a>,
    pub amounts: &'a [Candidate],
    pub lines: Option<Decimal>,
}

impl<'a> Totals<'a> {
    /// `None` for what cannot be: one figure in two fields, a tax that is all of the total, or a charge that is named in
    /// passing and that the sums have no room for.
    pub fn describe(&self, picks: Picks) -> Option<Features> {
        let mut features = Features::default();
        let [total, subtotal, tax, discount] = [picks.total, picks.subtotal, picks.tax, picks.discount].map(size);
        let printed = match (subtotal, tax) {
            (Some(_), Some(_)) => "both",
            (Some(_), None) => "subtotal",
            (None, Some(_)) => "tax",
            (None, None) => "neither",
        };
        features.in_case("sums", self.agreement(picks).name(), printed);
        let gaps = self.gaps(picks);
        let is_closed = !gaps.is_empty() && gaps.iter().all(|&gap| Sums::agree(gap, Decimal::ZERO));
        let parts = [(picks.discount, Discount), (picks.shipping, Shipping), (picks.tip, Tip)];
        let is_in_passing = |it: &Candidate| !it.amount.is_zero() && it.labels().all(|label| label.fit != Fit::Whole);
        let fills_a_gap =
            |it: &Candidate| !it.amount.is_zero() && gaps.iter().any(|gap| Sums::agree(gap.abs(), it.amount.abs()));
        for (pick, concept) in parts.into_iter().filter(|_| !is_closed) {
            let is_wanted = self.amounts.iter().any(|other| amounts::label(other).has(concept) && fills_a_gap(other));
            features.flag("leaves_a_gap", is_wanted && !pick.is_some_and(fills_a_gap));
        }
        let mentions: Vec<_> = picks.all().filter(|it| it.origin != Origin::Computed).map(|it| &it.mention).collect();
        let is_used_twice = (1..mentions.len()).any(|index| mentions[..index].contains(&mentions[index]));
        let exceeds = |part: Option<Decimal>, whole: Option<Decimal>| {
            part.zip(whole).is_some_and(|(part, whole)| !part.is_zero() && part >= whole)
        };
        let is_needless = is_closed && parts.iter().any(|(pick, _)| pick.is_some_and(is_in_passing));
        // A carrier's "total freight" is its lines, and no charge on top of them.
        let is_the_lines = size(picks.shipping).zip(self.lines).zip(total).is_some_and(|((shipping, lines), total)| {
            !shipping.is_zero() && shipping == lines.abs() && total < shipping * Decimal::TWO
        });
        if is_used_twice || exceeds(tax, total) || is_needless || is_the_lines {
            return None;
        }
        features.flag("discount_exceeds_total", exceeds(discount.map(|it| it * Decimal::TWO), total));
        if let Some((part, whole)) = tax.zip(subtotal.or(total)).filter(|(tax, _)| !tax.is_zero()) {
            let share = part.checked_div(whole).and_then(|share| f32::try_from(share).ok()).unwrap_or(1.0);
            features.add(&["tax_share", step(share, &[0.01, 0.28]), printed]);
        }
        if let Some(lines) = self.lines.map(|lines| lines.abs()) {
            let is_met = |pick: Option<Decimal>| pick.is_some_and(|pick| Sums::agree(pick, lines));
            features.flag("lines_unmet", !is_met(subtotal) && !is_met(total));
        }
        Some(features)
    }

    pub fn agreement(&self, picks: Picks) -> Agreement {
        let (Some(total), Some(base)) = (size(picks.total), size(picks.subtotal).or(self.lines.map(|it| it.abs())))
        else {
            return Agreement::Untested;
        };
        let [tax, discount, shipping, tip] =
            [picks.tax, picks.discount, picks.shipping, picks.tip].map(|pick| size(pick).unwrap_or_default());
        let mut sums = Sums { base, discount, shipping, tax, tip, adjustments: Vec::new() };
        if sums.reach(total) {
            // A subtotal that merely repeats the total, with no tax between, shows nothing.
            let trivial = picks.tax.is_none() && base == total;
            let is_untaxed_sum = picks.subtotal.is_none() && (tax.is_zero() || base == total);
            return if trivial || is_untaxed_sum { Agreement::Loose } else { Agreement::Exact };
        }
        sums.adjustments = self.adjustments(picks).into_iter().map(|(_, amount)| amount).collect();
        match (sums.reach(total), picks.subtotal) {
            (true, Some(_)) if picks.tax.is_some() => Agreement::Exact,
            (true, _) => Agreement::Loose,
            _ if sums.reach_tax_included(total) => Agreement::Loose,
            (_, Some(_)) => Agreement::Broken,
            (_, None) => Agreement::Untested,
        }
    }

    /// What the subtotal, and the lines, leave of the total beside the tax.
    fn gaps(&self, picks: Picks) -> Vec<Decimal> {
        let bases = [size(picks.subtotal), self.lines.map(|lines| lines.abs())].into_iter().flatten();
        bases.filter_map(|base| Some(size(picks.total)? - base - size(picks.tax).unwrap_or_default())).collect()
    }

    /// The other amounts that may count towards the total: those labelled as a charge, and any stacked above it.
    fn adjustments(&self, picks: Picks) -> Vec<(&Candidate, Decimal)> {
        let Some(total) = picks.total else { return Vec::new() };
        let lowers = Concepts::of(&[Discount, EarlyDiscount, Withholding]);
        let raises = Concepts::of(&[OtherCharge, Shipping, Tip, Rounding]);
        let is_picked = |other: &Candidate| picks.all().any(|pick| pick.same == other.same);
        let in_stack = |other: &Candidate| {
            let (rect, total_rect) = (other.evidence.place.rect, total.evidence.place.rect);
            let below_subtotal = picks.subtotal.is_some_and(|subtotal| subtotal.evidence.place.rect.top < rect.top);
            other.mention.at.page == total.mention.at.page
                && below_subtotal
                && rect.top < total_rect.top
                && other.features.has("last_figure")
        };
        let mut found: Vec<(&Candidate, Decimal)> = Vec::new();
        for other in self.amounts.iter().filter(|other| {
            !other.amount.is_zero()
                && !other.mended
                && !is_picked(other)
                && !["in_table", taxes::IN_SUMMARY].iter().any(|it| other.features.has(it))
        }) {
            let label = amounts::label(other);
            let signed = if total.amount.is_sign_negative() { -other.amount } else { other.amount };
            let amount = match label {
                _ if label.meets(lowers) => -signed.abs(),
                _ if label.meets(raises) || label.is_empty() && in_stack(other) => signed,
                _ => continue,
            };
            if found.len() < MOST_ADJUSTMENTS && found.iter().all(|(known, _)| known.same != other.same) {
                found.push((other, amount));
            }
        }
        found
    }

    /// What was paid, where a rounding follows a total and the rounded amount is printed beneath it.
    pub fn after_rounding(&self, total: &Candidate) -> Option<&'a Candidate> {
        let later = &self.amounts[self.amounts.iter().position(|it| it.mention == total.mention)? + 1..];
        let [rounding, rounded, ..] = later else { return None };
        let is_rounded = is_rounding(rounding) && (rounded.amount - total.amount).abs() == rounding.amount.abs();
        is_rounded.then_some(rounded)
    }

    /// The same where it is not printed, but is what the cash and the change leave.
    pub fn rounded_by_change(&self, total: &Candidate) -> Option<Candidate> {
        let later = &self.amounts[self.amounts.iter().position(|it| it.mention == total.mention)? + 1..];
        let [rounding, cash, change, ..] = later else { return None };
        let amount = cash.amount.abs() - change.amount.abs();
        let is_rounded = is_rounding(rounding) && (amount - total.amount).abs() == rounding.amount.abs();
        let mut paid = Candidate { origin: Origin::Computed, value: amount.to_string(), amount, ..total.clone() };
        paid.evidence.text = format!("{} and the rounding of {}", total.evidence.text, rounding.evidence.text);
        is_rounded.then_some(paid)
    }

    /// Where only the balance after a deposit is printed, the total that balance and deposit make.
    pub fn total_before_payment(&self, picks: Picks) -> Option<Candidate> {
        let is_balance = |candidate: &&Candidate| amounts::label(candidate).has(AmountDue);
        if picks.total.is_some() && self.agreement(picks) != Agreement::Broken {
            return None;
        }
        let balance = picks.total.filter(is_balance).or_else(|| self.amounts.iter().rfind(is_balance))?;
        let mut payments = self.amounts.iter().filter(|other| amounts::label(other).has(Paid));
        payments.find_map(|paid| {
            let amount = balance.amount + paid.amount.abs();
            let mut total =
                Candidate { origin: Origin::Computed, value: amount.to_string(), amount, ..balance.clone() };
            total.evidence.text =
                format!("{} + {}", balance.evidence.text, paid.evidence.text.trim_start_matches(['-', ' ']));
            (self.agreement(Picks { total: Some(&total), ..picks }) == Agreement::Exact).then_some(total)
        })
    }

    /// The adjustments to keep with the record, with the sign they have on an invoice.
    pub fn kept_adjustments(&self, picks: Picks) -> Vec<Adjustment> {
        let label = |candidate: &Candidate| {
            candidate
                .labels()
                .next()
                .map_or("", |label| self.text.printed(&label.mention))
                .trim_matches([' ', ':'])
                .to_owned()
        };
        self.adjustments(picks)
            .into_iter()
            .map(|(candidate, amount)| Adjustment { label: label(candidate), amount })
            .collect()
    }
}
