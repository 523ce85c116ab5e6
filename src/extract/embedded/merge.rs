//! Lays an e-invoice's values over those that were read from its page.

use rust_decimal::Decimal;

use super::{has_own_page, tables};
use crate::extract::candidates::{Candidate, dates, names};
use crate::extract::fields::Fields;
use crate::extract::sought::{Pool, Sought};
use crate::extract::spots;
use crate::extract::text::Text;
use crate::extract::trust::SURE;
use crate::model::{
    Adjustment, Alternative, Class, Embedded, Evidence, Field, FieldKind, FieldSpec, Finding, FindingCode, Origin,
    Sums, Table, signs,
};
use crate::parse;

/// A total that was read this surely stands even if the data's total is printed too, as some other sum.
const BEYOND_DOUBT: f32 = 0.99;
/// A shorter one is on most pages by chance.
const SHORTEST_TELLING_NUMBER: usize = 4;

pub fn merge(text: &Text, class: &Class, embedded: &Embedded, fields: &mut Fields) {
    let Some(embedded) = &in_class(embedded, class).filter(|_| class.has_totals()) else { return };
    let stated_total = embedded.fields.get("total").and_then(|total| total.parse::<Decimal>().ok());
    let totals_differ =
        fields.record.amount("total").zip(stated_total).is_some_and(|(shown, stated)| !Sums::agree(shown, stated));
    for spec in class.fields.iter().filter(|spec| !spec.manual && spec.prompt.is_none()) {
        // Data and page may take the subtotal before or after charges.
        let decides_payment = spec.required
            || matches!(spec.name.as_str(), "iban" | "currency" | "tax" | "due_date" | "amount_due")
            || spec.name == "subtotal" && totals_differ;
        merge_field(text, spec, embedded, decides_payment, fields);
    }
    let record = &mut fields.record;
    let page_leads =
        stated_total.is_some() && record.fields.get("total").is_some_and(|total| total.origin != Origin::Embedded);
    if !has_own_page(text) {
        record.table_mut(Table::LINE_ITEMS).adjustments.clear();
    }
    if !has_own_page(text) || !embedded.line_items.is_empty() && (!page_leads || record.line_items().is_empty()) {
        tables::replace_lines(record, embedded);
    }
    if stated_total.is_some() && !page_leads {
        let sign = if class.name == Class::CREDIT_NOTE { Decimal::NEGATIVE_ONE } else { Decimal::ONE };
        let as_on_an_invoice = |it: &Adjustment| Adjustment { amount: it.amount * sign, ..it.clone() };
        record.adjustments = embedded.adjustments.iter().map(as_on_an_invoice).collect();
    }
    let tax_is_stated = record.fields.get("tax").is_some_and(|tax| tax.origin == Origin::Embedded);
    if tax_is_stated && class.table(Table::TAXES).is_some() {
        // What is read from a drawn page adds nothing to the data that it was drawn from.
        if !has_own_page(text) {
            record.table_mut(Table::TAXES).rows.clear();
        }
        let locate = |value: &str| locate(text, FieldKind::Money, &|other| same(FieldKind::Money, None, value, other));
        tables::replace_taxes(record, embedded, locate);
    }
}

/// The data under the names and with the signs of the class that the page or a person gave the document.
/// `None` if it is about another kind of document.
fn in_class(embedded: &Embedded, class: &Class) -> Option<Embedded> {
    let is_payable = |name: &str| [Class::INVOICE, Class::CREDIT_NOTE, Class::RECEIPT].contains(&name);
    if embedded.class != class.name && !(is_payable(&embedded.class) && is_payable(&class.name)) {
        return None;
    }
    let mut data = embedded.clone();
    let renamed = |(name, value): (String, String)| Some((class.counterpart(&name)?.name.clone(), value));
    data.fields = data.fields.into_iter().filter_map(renamed).collect();
    data.fields.retain(|name, value| name != "bic" || parse::is_bic(value));
    if (embedded.class == Class::CREDIT_NOTE) != (class.name == Class::CREDIT_NOTE) {
        let is_money = |name: &str| class.field(name).is_some_and(|spec| spec.kind == FieldKind::Money);
        let fields = data
            .fields
            .iter_mut()
            .filter(|(name, _)| is_money(name) && !["withholding", "advance"].contains(&name.as_str()));
        let cells = data.line_items.iter_mut().chain(&mut data.taxes).flatten();
        let cells = cells.filter(|(column, _)| matches!(column.as_str(), "unit_price" | "base" | "amount"));
        fields.chain(cells).for_each(|(_, text)| *text = signs::negated(text));
        data.adjustments.iter_mut().filter(|it| !it.amount.is_zero()).for_each(|it| it.amount = -it.amount);
    }
    data.class.clone_from(&class.name);
    Some(data)
}

fn merge_field(text: &Text, spec: &FieldSpec, embedded: &Embedded, decides_payment: bool, fields: &mut Fields) {
    let Fields { record, candidates, .. } = fields;
    let name = spec.name.as_str();
    let pool = Sought::of(&embedded.class, name).map(|sought| sought.pool);
    let Some(field) = record.fields.get_mut(name) else { return };
    let from_data = |value: Option<&String>, reason: &str, evidence| Field {
        reason: reason.to_owned(),
        ..Field::certain(value.cloned(), Origin::Embedded, evidence)
    };
    let Some(value) = embedded.fields.get(name) else {
        if !has_own_page(text) && (pool.is_some() || spec.kind == FieldKind::Currency) {
            *field = from_data(None, "Not in the e-invoice", None);
            record.findings.retain(|finding| finding.fields != [name]);
        }
        return;
    };
    let agrees = |other: &str| same(spec.kind, pool, value, other);
    let mut of_kind = candidates.iter().filter(|(known, _)| Some(*known) == pool).flat_map(|(_, found)| found.iter());
    let agreeing = field.evidence.clone().filter(|_| field.value.as_deref().is_some_and(agrees));
    let printed = agreeing
        .or_else(|| of_kind.find(|candidate| reads_as(text, candidate, &agrees)).map(|found| found.evidence.clone()));
    let others = if name == "iban" { &embedded.other_ibans[..] } else { &[] };

    let is_negative = |amount: &str| amount.starts_with('-');
    let has_other_sign = |shown: &str| name == "total" && is_negative(shown) != is_negative(value);
    let shown = field.text().filter(|shown| !agrees(shown) && !others.contains(shown) || has_other_sign(shown));
    let is_unprinted = || printed.is_none() && !is_printed(text, pool, value);
    let contradicts =
        |shown: &String| is_unprinted() || agrees(shown) || name == "total" && field.confidence > BEYOND_DOUBT;
    let shown = shown.filter(|shown| has_own_page(text) && decides_payment && contradicts(shown));
    let is_certain = field.confidence >= SURE && !field.needs_review;
    // A reading in doubt cannot lead, but a sum or an account that only the data knows must be looked at.
    let mismatch = shown.filter(|_| is_certain || matches!(name, "total" | "iban"));

    let alternative = |value: &String, evidence| Alternative { value: value.into(), confidence: 0.5, evidence };
    if mismatch.is_some() && is_certain {
        field.runners_up.insert(0, alternative(value, printed));
    } else {
        let of_page = mismatch.iter().map(|shown| alternative(shown, field.evidence.clone()));
        let runners_up = of_page.chain(others.iter().map(|other| alternative(other, None))).collect();
        let evidence = printed.or_else(|| locate(text, spec.kind, &agrees));
        *field = Field { runners_up, ..from_data(Some(value), "From the e-invoice data", evidence) };
        record.findings.retain(|finding| finding.fields != [name]);
    }
    if let Some(shown) = mismatch {
        let title = spec.title().to_lowercase();
        let message = format!("The page shows {shown} as the {title}, but the e-invoice data says {value}");
        record.findings.push(Finding::new(FindingCode::EmbeddedMismatch, &[name], message));
    }
}

/// Signs aside: pages print credits and deductions with and without a minus.
fn same(kind: FieldKind, pool: Option<Pool>, a: &str, b: &str) -> bool {
    match (a.parse::<Decimal>(), b.parse::<Decimal>()) {
        (Ok(a), Ok(b)) if kind.is_numeric() => a.abs() == b.abs(),
        _ if pool == Some(Pool::Names) => names::are_related(&parse::name_key(a), &parse::name_key(b)),
        _ => parse::key(a) == parse::key(b),
    }
}

/// The data settles which way a date reads.
fn reads_as(text: &Text, candidate: &Candidate, agrees: &dyn Fn(&str) -> bool) -> bool {
    let date = dates::reading(text, candidate);
    agrees(&candidate.value)
        || date
            .into_iter()
            .flat_map(|date| date.swapped.into_iter().chain([date.date]))
            .any(|date| agrees(&date.to_string()))
}

/// Whether the page shows a name or a number somewhere, although it was not found as one.
fn is_printed(text: &Text, pool: Option<Pool>, value: &str) -> bool {
    let mut folded = text.front_and_back().map(|at| &text.meaning(at).folded);
    match pool {
        Some(Pool::Names) => folded.map(|it| it.key.as_str()).collect::<String>().contains(&parse::name_key(value)),
        Some(Pool::Identifiers) if value.len() >= SHORTEST_TELLING_NUMBER => {
            folded.any(|it| it.says(&parse::key(value)))
        }
        _ => false,
    }
}

fn locate(text: &Text, kind: FieldKind, agrees: &dyn Fn(&str) -> bool) -> Option<Evidence> {
    let whole =
        text.front_and_back().find(|&at| agrees(&text.segment(at).text)).map(|at| text.evidence(&text.whole(at)));
    whole.or_else(|| {
        let mut values = text
            .front_and_back()
            .filter(|_| kind.is_numeric())
            .flat_map(|at| spots::values_in(text, &text.whole(at), kind));
        values.find(|candidate| agrees(&candidate.value)).map(|candidate| candidate.evidence)
    })
}
