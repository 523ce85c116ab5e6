//! A document's totals or balances, its tax by rate and its currency.

use std::borrow::Cow;

use super::{Candidates, Fields, Reader};
use crate::extract::candidates::summary::{self, Part, Summary};
use crate::extract::candidates::{Candidate, amounts, taxes};
use crate::extract::country::Whereabouts;
use crate::extract::ranker::{Choice, Ranking};
use crate::extract::sought::Pool;
use crate::extract::table::taxes::Printed;
use crate::extract::table::{self, FoundTable, signs};
use crate::extract::totals::{self, Agreement, Picks, Totals};
use crate::extract::{currency, together, trust};
use crate::model::{Class, Record, Table};
use crate::parse::Concept;

/// The probability of a total that two sums lead to: subtotal and tax, and balance and deposit or cash and change.
const TWICE_SUMMED: f32 = 0.99;

impl Reader<'_> {
    /// Gives all the amounts that a field could have.
    pub(super) fn read_amounts(&self, whereabouts: &Whereabouts, record: &mut Record) -> Candidates {
        if let Some(Fields { record: earlier, .. }) = self.earlier.filter(|_| self.class.has_totals()) {
            let names = self.targets().filter(|(_, sought)| sought.pool == Pool::Amounts).map(|(name, _)| name);
            record.fields.extend(names.map(|name| (name.to_owned(), earlier.fields[name].clone())));
            record.tables.extend(earlier.tables.get_key_value(Table::TAXES).map(|it| (it.0.clone(), it.1.clone())));
            record.adjustments.clone_from(&earlier.adjustments);
            let amounts = self.found(Pool::Amounts, &Vec::new);
            let total = earlier.fields["total"].evidence.as_ref().map(|evidence| evidence.place);
            self.read_currency(amounts.iter().find(|it| Some(it.evidence.place) == total), whereabouts, record);
            return amounts;
        }
        let mut amounts = amounts::find(&self.text, self.table);
        let with_tax_sums = taxes::with_sums(&self.text, &amounts);
        if self.class.has_totals() {
            self.read_totals(&amounts, &with_tax_sums, whereabouts, record);
        } else if self.class.field(signs::BALANCES[1]).is_some() {
            self.table.iter().for_each(|table| signs::describe_balances(table, &mut amounts));
            self.read_balances(&amounts, whereabouts, record);
        }
        with_tax_sums.into()
    }

    fn read_totals(
        &self,
        amounts: &[Candidate],
        with_tax_sums: &[Candidate],
        whereabouts: &Whereabouts,
        record: &mut Record,
    ) {
        let rates = summary::rates(&self.text);
        let summary = Summary::find(&self.text, amounts, &rates);
        let pools = totals::FIELDS.map(|name| {
            let (candidates, part): (Cow<[Candidate]>, Option<Part>) = match name {
                "tax" => (with_tax_sums.into(), Some(Part::Tax)),
                "subtotal" => (taxes::with_sum_of_bases(&self.text, amounts).into(), Some(Part::Base)),
                _ => (amounts.into(), None),
            };
            let candidates = match &summary {
                Some(summary) => summary.described(&self.text, amounts, candidates.into_owned(), part).into(),
                None => candidates,
            };
            self.with_learned(name, candidates)
        });
        let mut rankings: [Ranking; totals::FIELDS.len()] =
            std::array::from_fn(|at| self.rank(totals::FIELDS[at], &pools[at]));
        let totals = Totals { text: &self.text, amounts, lines: self.table.and_then(FoundTable::sum) };
        together::choose(self.judge, "totals", &totals::FIELDS, &mut rankings, &|picks| {
            totals.describe(Picks::of(picks))
        });
        let mut picks = Picks::of(&rankings.each_ref().map(|ranking| ranking[0].candidate));

        let [total, subtotal, ..] = &mut rankings;
        // What a till prints is paid there, also if it is headed as an invoice.
        let is_of_till = self.class.name == Class::RECEIPT || self.text.pages.iter().all(|page| page.is_till_roll());
        let rounded = picks.total.and_then(|total| totals.after_rounding(total));
        if let Some(paid) = rounded.filter(|_| is_of_till) {
            let others = total.extract_if(1.., |it| it.candidate.is_some_and(|it| it.same == paid.same));
            let probability = others.map(|it| it.probability).sum::<f32>() + total[0].probability;
            (total[0], picks.total) = (Choice { candidate: Some(paid), probability }, Some(paid));
        }
        let by_change = picks.total.filter(|_| is_of_till && rounded.is_none());
        let by_change = by_change.and_then(|total| totals.rounded_by_change(total));
        let computed = by_change.or_else(|| totals.total_before_payment(picks));
        if let Some(sum) = &computed {
            (*total, picks.total) = (vec![Choice { candidate: Some(sum), probability: TWICE_SUMMED }], Some(sum));
        }
        let is_named_sum = |it: &Choice| it.candidate.is_some_and(totals::is_named_sum);
        if let Some(at) = subtotal.iter().position(is_named_sum).filter(|_| picks.subtotal.is_none()) {
            subtotal[at].probability += std::mem::take(&mut subtotal[0].probability);
            subtotal.swap(0, at);
            picks.subtotal = subtotal[0].candidate;
        }
        // Before and after a discount or a charge, two subtotals can both be right: that is no doubt.
        let adds_up_too = |other: &&Choice| {
            other.candidate.is_some_and(|it| amounts::label(it).has_any(&[Concept::Subtotal, Concept::TaxBase]))
                && totals.agreement(Picks { subtotal: other.candidate, ..picks }) == Agreement::Exact
        };
        subtotal[0].probability += subtotal[1..].iter().filter(adds_up_too).map(|it| it.probability).sum::<f32>();

        let agreement = totals.agreement(picks);
        for (name, ranking) in totals::FIELDS.into_iter().zip(&rankings).filter(|it| self.class.field(it.0).is_some()) {
            let mut field = self.verdict(name, ranking, agreement);
            if name == "discount" {
                field.value = field.amount().map(|discount| discount.abs().into());
            }
            // Brackets around the tax that a total includes are no minus.
            let is_aside = name == "tax" && field.evidence.as_ref().is_some_and(|it| it.text.starts_with('('));
            if is_aside && picks.total.is_some_and(|total| total.amount.is_sign_positive()) {
                field.value = field.amount().map(|tax| tax.abs().into());
            }
            record.fields.insert(name.to_owned(), field);
        }
        self.read_pool(Pool::Amounts, amounts, record);
        settle_amount_due(amounts, record);
        record.adjustments = totals.kept_adjustments(picks);
        if self.class.table(Table::TAXES).is_some() {
            record.table_mut(Table::TAXES).rows = table::taxes::find(
                self.judge,
                &self.text,
                Printed { amounts, rates: &rates, summary },
                self.table,
                record,
            );
        }
        self.read_currency(picks.total, whereabouts, record);
    }

    fn read_balances(&self, amounts: &[Candidate], whereabouts: &Whereabouts, record: &mut Record) {
        self.read_pool(Pool::Amounts, amounts, record);
        let closing = record.fields[signs::BALANCES[1]].evidence.as_ref();
        self.read_currency(amounts.iter().find(|amount| Some(&amount.evidence) == closing), whereabouts, record);
    }

    fn read_currency(&self, total: Option<&Candidate>, whereabouts: &Whereabouts, record: &mut Record) {
        let learned = self.profile.and_then(|profile| profile.currency.as_deref());
        let candidates = currency::candidates(&self.text, (total, self.table), whereabouts, learned);
        let ranking = self.rank("currency", &candidates);
        let mut field = self.verdict("currency", &ranking, Agreement::Untested);
        // A person has approved this issuer's documents without one.
        field.needs_review &= !(candidates.is_empty() && self.profile.is_some());
        let mut field = currency::explained(field, ranking[0].candidate, whereabouts, learned);
        self.context.settle_sign(&ranking, whereabouts, &mut field);
        record.fields.insert("currency".to_owned(), field);
    }
}

/// A balance in the buyer's favour is negative, and what remains before tax is not what is due.
fn settle_amount_due(amounts: &[Candidate], record: &mut Record) {
    let [total, tax] = ["total", "tax"].map(|name| record.amount(name));
    let Some(due) = record.fields.get_mut("amount_due") else { return };
    let printed = amounts.iter().find(|it| Some(&it.evidence) == due.evidence.as_ref() && !it.amount.is_zero());
    if let Some(credit) = printed.filter(|it| it.left.as_ref().is_some_and(|it| it.is(Concept::CreditColumn.into()))) {
        due.value = Some((-credit.amount.abs()).into());
    }
    let with_tax = tax.filter(|tax| !tax.is_zero()).and_then(|tax| due.amount()?.checked_add(tax));
    if with_tax.is_some() && with_tax == total {
        due.needs_review = true;
        trust::withhold_if_doubted(due);
    }
}
