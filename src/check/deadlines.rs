//! The fields that follow from others: the day to pay by, and the cash discount. They follow every edit of what they
//! rest on, also after an approval, until a person types them.

use jiff::civil::Date;

use crate::model::{Class, Field, Finding, FindingCode, Origin, Record};
use crate::parse::{self, Deadline};

const PAY_BY: &str = "pay_by";
const DISCOUNT_DAY: &str = "early_payment_date";
const DISCOUNT: &str = "early_payment_discount";
const TERMS: &str = "payment_terms";
const ISSUED: &str = "invoice_date";
const DUE: &str = "due_date";

/// A field that was worked out, and the one that it is no surer than.
pub struct Followed(Vec<(&'static str, &'static str)>);

pub fn follow(record: &mut Record, class: &Class) -> Followed {
    let mut followed = Followed(Vec::new());
    if ![PAY_BY, DISCOUNT_DAY, DISCOUNT].iter().any(|name| class.has_built_in(name)) {
        return followed;
    }
    let terms = record.value(TERMS).map(|text| parse::terms(text, record.date(ISSUED), record.conventions));
    let parse::Terms { net, discount } = terms.unwrap_or_default();
    let of_terms = |Deadline { day, is_printed }| match is_printed {
        true => (day.to_string(), TERMS, "The day that the terms name"),
        false => (day.to_string(), ISSUED, "The terms, counted from the invoice date"),
    };
    let due = record.date(DUE).map(|day: Date| (day.to_string(), DUE, "The due date"));
    let off = record.owed().filter(|(_, debt)| !debt.is_zero()).and_then(|(owed, debt)| {
        let mut off = discount.as_ref()?.off(debt.abs())?;
        off.set_sign_negative(debt.is_sign_negative());
        Some((off.to_string(), owed, "The cash discount that the terms give"))
    });
    let has_due_date = due.is_some();
    let outcomes =
        [(PAY_BY, due.or(net.map(of_terms))), (DISCOUNT_DAY, discount.map(|it| of_terms(it.until))), (DISCOUNT, off)];
    for (name, outcome) in outcomes.into_iter().filter(|(name, _)| class.has_built_in(name)) {
        let Some(old) = record.fields.get(name) else { continue };
        let is_read = old.origin != Origin::Computed && old.value.is_some() && !(name == PAY_BY && has_due_date);
        if old.origin == Origin::Entered || is_read || outcome.is_none() && old.value.is_none() {
            continue;
        }
        let mut field = Field::certain(None, Origin::Computed, None);
        if let Some((value, source, reason)) = outcome {
            let shown = &record.fields[if source == DUE { DUE } else { TERMS }];
            let trust = |field: &Field| if field.is_settled() { 1.0 } else { field.confidence };
            (field.confidence, field.evidence) =
                (trust(shown).min(trust(&record.fields[source])), shown.evidence.clone());
            (field.value, field.reason) = (Some(value.into()), reason.to_owned());
            followed.0.push((name, source));
        }
        field.confirmed = old.confirmed && old.value == field.value;
        record.fields.insert(name.to_owned(), field);
    }
    followed
}

impl Followed {
    /// What follows from a doubted value is in doubt too, as a part of the same question.
    pub fn share_doubts(self, record: &mut Record, class: &Class) {
        for (name, source) in self.0.into_iter().filter(|(name, _)| !class.switched_off.contains(*name)) {
            let (doubted, field) = (&record.fields[source], &record.fields[name]);
            if !doubted.needs_review || doubted.is_settled() || field.is_settled() {
                continue;
            }
            let title = Class::words_of(source);
            let field = &mut record.fields[name];
            (field.needs_review, field.reason) = (true, format!("Follows from the {title}, which is in doubt"));
            match record.findings.iter_mut().find(|finding| finding.fields.iter().any(|it| it == source)) {
                Some(finding) => finding.fields.push(name.to_owned()),
                None => {
                    let question = format!("Is the {title} right?");
                    record.findings.push(Finding::new(FindingCode::RelatedDoubts, &[source, name], question));
                }
            }
        }
    }
}
