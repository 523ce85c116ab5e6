//! What is taken off a gross total before it is paid: withheld tax, and advances that earlier invoices billed.

use rust_decimal::Decimal;

use super::sentences::Sentence;
use super::stack::{self, Entry};
use super::{Bill, Grounds, only_offered, outlays, put};
use crate::model::{Class, Evidence, Field, Origin, Record, Sums, Table};
use crate::parse::Concept::*;
use crate::parse::{self, Cue, Span};

/// In runs of letters or digits, as in "Deposit invoice no. 2025-17".
const LONGEST_TITLE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Withholding,
    Advance,
    /// Paid beforehand, and nothing tells whether an invoice billed it.
    Deposit,
    /// A payment, or a security that is kept back.
    Other,
}

type Deduction<'a> = (&'a Entry<'a>, Kind);

pub fn read(bill: &Bill, stack: &[Entry], record: &mut Record) {
    let deductions = deductions(bill, stack, record);
    if deductions.is_empty() {
        return;
    }
    let proven =
        above_the_total(bill.class, stack, &deductions, record).or_else(|| below_the_total(stack, &deductions, record));
    let of_kind = |deductions: &[Deduction], kind: Kind, grounds: Grounds, reason: &str| {
        let parts: Vec<&Entry> = deductions.iter().filter(|it| it.1 == kind).map(|it| it.0).collect();
        let (sum, origin) = (
            parts.iter().map(|part| part.amount).sum::<Decimal>(),
            if parts.len() > 1 { Origin::Computed } else { Origin::Extracted },
        );
        Some(Field { origin, ..grounds.field(sum, Some(evidence_of(&parts)?), reason) })
    };
    let closes = |kind| of_kind(proven.as_deref()?, kind, Grounds::Proven, "Taken off the total; the amounts add up");
    let unproven = |kind| {
        let entry = deductions.iter().find(|it| it.1 == kind && it.0.printed.features.has("last_figure"))?;
        let is_rated = kind == Kind::Withholding && is_share(entry.0, record);
        match is_rated {
            true => of_kind(&[*entry], kind, Grounds::Proven, "It is the printed rate of the net amount"),
            false => of_kind(&[*entry], kind, Grounds::Doubted, "No sum shows that it is taken off the total"),
        }
    };
    let withholding = closes(Kind::Withholding).or_else(|| unproven(Kind::Withholding));
    let deposit = || {
        let reason = "A deposit is taken off. If an earlier invoice billed it, it is an advance";
        let deposit = of_kind(proven.as_deref()?, Kind::Deposit, Grounds::Doubted, reason)?;
        // An e-invoice would have named the earlier invoice.
        Some(Field { needs_review: record.fields["total"].origin != Origin::Embedded, ..only_offered(deposit, reason) })
    };
    let total_at = stack.iter().find(|entry| entry.is_evidence_of(record, "total")).map(|it| it.printed.mention.at);
    let is_taken_off = |it: &Deduction| {
        it.1 == Kind::Advance && it.0.printed.amount.is_sign_negative() && Some(it.0.printed.mention.at) > total_at
    };
    let advance = closes(Kind::Advance).or_else(deposit).or_else(|| {
        let after: Vec<Deduction> = deductions.iter().copied().filter(is_taken_off).collect();
        of_kind(&after, Kind::Advance, Grounds::Doubted, "No sum shows that it is taken off the total")
    });
    put(bill.class, record, "withholding", withholding);
    put(bill.class, record, "advance", advance.filter(|_| bill.class.name == Class::INVOICE));
}

fn evidence_of(parts: &[&Entry]) -> Option<Evidence> {
    let mut evidence = parts.first()?.printed.evidence.clone();
    for Evidence { text, place } in parts[1..].iter().map(|part| &part.printed.evidence) {
        evidence.text = format!("{} + {text}", evidence.text);
        if place.page == evidence.place.page {
            evidence.place.rect = evidence.place.rect.union(place.rect);
        }
    }
    Some(evidence)
}

fn deductions<'a>(bill: &Bill, stack: &'a [Entry], record: &Record) -> Vec<Deduction<'a>> {
    let tells_of_an_invoice = |it: &Sentence| {
        let is_note = it.folded.tokens.len() > LONGEST_TITLE && !it.says(Cue::Condition);
        is_note && (it.says(Cue::Advance) || it.says(Cue::Deposit) && it.says(Cue::Invoice) && cites_a_number(it))
    };
    let is_final = bill.sentences.iter().any(|it| it.says(Cue::FinalInvoice) || tells_of_an_invoice(it));
    let kind_of = |words: &Sentence| match () {
        () if words.says(Cue::Outlay) => None,
        () if words.says(Cue::Retention) => Some(Kind::Other),
        () if words.says(Cue::Withholding) => Some(Kind::Withholding),
        () if words.says(Cue::Advance) => Some(Kind::Advance),
        () if !words.says(Cue::Deposit) => None,
        () if is_final || words.says(Cue::Invoice) || cites_a_number(words) => Some(Kind::Advance),
        () => Some(Kind::Deposit),
    };
    let is_field =
        |entry: &Entry| ["subtotal", "tax", "total", "amount_due"].iter().any(|it| entry.is_evidence_of(record, it));
    let mut found: Vec<Deduction> = Vec::new();
    let mut last = None;
    for entry in stack.iter().filter(|entry| !entry.amount.is_zero()) {
        let under_heading = || entry.heading.as_ref().and_then(kind_of).filter(|&kind| kind == Kind::Advance);
        // The tax on an advance shows that an invoice billed it.
        let is_its_tax = matches!(last, Some(Kind::Advance | Kind::Deposit)) && names_tax(entry);
        let kind = match kind_of(&entry.words) {
            _ if is_field(entry) || entry.is(&[AmountDue]) && !entry.printed.amount.is_sign_negative() => None,
            Some(Kind::Deposit) | None if is_its_tax => {
                found.last_mut().into_iter().for_each(|before| before.1 = Kind::Advance);
                Some(Kind::Advance)
            }
            Some(Kind::Deposit) => under_heading().or(Some(Kind::Deposit)),
            None if entry.words.says(Cue::Invoice) && entry.printed.amount.is_sign_negative() && is_final => {
                Some(Kind::Advance)
            }
            None if entry.is(&[Withholding]) => Some(Kind::Withholding),
            None if entry.is(&[Paid, Tendered]) => Some(Kind::Other),
            None => under_heading(),
            kind => kind,
        };
        found.extend(kind.map(|kind| (entry, kind)));
        last = kind;
    }
    found
}

fn names_tax(entry: &Entry) -> bool {
    let phrases = || parse::Vocabulary::get().phrases(&entry.words.folded, false);
    entry.is(&[Tax, TaxTotal]) || entry.label.is_empty() && phrases().iter().any(|it| it.concepts.has(Tax))
}

/// Whether some words hold a figure that is no date, rate, amount or ordinal, and so is a document's number.
fn cites_a_number(words: &Sentence) -> bool {
    const FEWEST_DIGITS: usize = 3;
    let spans = parse::spans(&words.text, &words.folded);
    let is_other_value = |span: &Span| {
        span.date().is_some()
            || span.number().is_some_and(|it| {
                it.percent || it.currency.is_some() || words.text[span.bytes.clone()].contains([',', '.'])
            })
    };
    let is_cited = |start: usize| !spans.iter().any(|span| span.bytes.contains(&start) && is_other_value(span));
    words
        .folded
        .tokens
        .iter()
        .any(|token| token.digits && token.text.len() >= FEWEST_DIGITS && is_cited(token.text.start))
}

fn is_share(entry: &Entry, record: &Record) -> bool {
    let spans = parse::spans(&entry.words.text, &entry.words.folded);
    let mut rates =
        spans.iter().filter_map(Span::number).filter(|it| it.percent).map(|it| it.value(record.conventions).abs());
    let net = record.amount("subtotal").unwrap_or_default().abs();
    rates.any(|rate| Sums::is_tax_on_top(net, rate, entry.amount))
}

fn making_up<'a>(deductions: &[Deduction<'a>], sum: Decimal) -> Option<Vec<Deduction<'a>>> {
    let amounts: Vec<Decimal> = deductions.iter().map(|it| it.0.amount).collect();
    Some(stack::making_up(&amounts, sum)?.into_iter().map(|index| deductions[index]).collect())
}

/// The deductions that lead from the total to what is due, which is taken from the page if it was not found.
fn below_the_total<'a>(
    stack: &[Entry],
    deductions: &[Deduction<'a>],
    record: &mut Record,
) -> Option<Vec<Deduction<'a>>> {
    let total = record.amount("total")?;
    let sign = if total.is_sign_negative() { Decimal::NEGATIVE_ONE } else { Decimal::ONE };
    // The net amount of an invoice for an advance leaves its tax.
    let tax = record.amount("tax").map(|tax| tax.abs()).filter(|tax| !tax.is_zero());
    let leading_to = |due: Decimal| {
        making_up(deductions, total.abs().checked_sub(due)?).filter(|_| due != total.abs() && Some(due) != tax)
    };
    record.amount("amount_due").and_then(|due| leading_to(due * sign)).or_else(|| {
        let is_free = |entry: &&Entry| deductions.iter().all(|it| it.0.printed.mention != entry.printed.mention);
        let mut rests =
            stack.iter().filter(is_free).filter(|entry| entry.is(&[AmountDue, Total, Sum]) || entry.label.is_empty());
        let (rest, parts) = rests.find_map(|rest| {
            let parts = leading_to(rest.amount)?;
            parts.iter().all(|part| part.0.printed.mention.at < rest.printed.mention.at).then_some((rest, parts))
        })?;
        let is_open = record.fields["amount_due"].origin != Origin::Embedded
            && record.amount("amount_due").is_none_or(|due| due == total);
        if is_open {
            let evidence = Some(rest.printed.evidence.clone());
            record.fields["amount_due"] =
                Grounds::Proven.field(rest.amount * sign, evidence, "What the deductions leave");
        }
        Some(parts)
    })
}

/// Where what was taken for the total is already less the deductions, it becomes the amount due.
fn above_the_total<'a>(
    class: &Class,
    stack: &[Entry],
    deductions: &[Deduction<'a>],
    record: &mut Record,
) -> Option<Vec<Deduction<'a>>> {
    let rest = record.fields.get("total").filter(|total| total.origin == Origin::Extracted)?.clone();
    let amount = |name: &str| record.amount(name).map(|amount| amount.abs());
    let lines = record.tables.get(Table::LINE_ITEMS).and_then(|table| table.sum("amount"));
    let (left, tax) = (amount("total")?, amount("tax").unwrap_or_default());
    let base = amount("subtotal").or(lines.map(|lines| lines.abs()))?;
    let place = |name| stack.iter().find(|entry| entry.is_evidence_of(record, name)).map(|it| it.printed.mention.at);
    // An advance that is taken off before the tax is no part of the total.
    let is_after_tax =
        |it: &Deduction| it.1 == Kind::Withholding || place("tax").is_some_and(|tax| tax < it.0.printed.mention.at);
    let after_tax: Vec<Deduction> = deductions.iter().copied().filter(is_after_tax).collect();
    let is_deduction = |part: &Decimal| after_tax.iter().any(|it| it.0.amount == part.abs());
    let adjustments = record.adjustments.iter().map(|it| it.amount).filter(|it| !is_deduction(it));
    let [discount, shipping] = ["discount", "shipping"].map(|name| amount(name).unwrap_or_default());
    let sums = Sums { base, tax, discount, shipping, adjustments: adjustments.collect(), ..Sums::default() };
    if sums.reach(left) || sums.reach_tax_included(left) && !after_tax.iter().any(|it| it.0.amount == tax) {
        return None;
    }
    let outlays: Decimal = stack.iter().filter(|it| outlays::is_outlay(it)).map(|it| it.printed.amount).sum();
    let parts = [sums.plain_total(), base + tax, base + tax + outlays]
        .into_iter()
        .find_map(|gross| making_up(&after_tax, gross - left))?;
    let gross = left + parts.iter().map(|part| part.0.amount).sum::<Decimal>();

    let signed = if class.name == Class::CREDIT_NOTE { -gross } else { gross };
    let printed = stack.iter().find(|entry| entry.amount == gross && !entry.is_evidence_of(record, "subtotal"));
    record.fields["total"] = match printed {
        Some(entry) => Grounds::Proven.field(signed, Some(entry.printed.evidence.clone()), "The amounts add up"),
        None => {
            let reason = "The printed total with what was taken off it; the amounts add up";
            Field { origin: Origin::Computed, ..Grounds::Proven.field(signed, rest.evidence.clone(), reason) }
        }
    };
    if record.amount("amount_due").is_none() {
        record.fields["amount_due"] = Grounds::Proven.field(rest.value?, rest.evidence, "What the deductions leave");
    }
    let is_kept = |amount: Decimal| parts.iter().all(|part| part.0.amount != amount.abs());
    record.adjustments.retain(|adjustment| is_kept(adjustment.amount));
    Some(parts)
}
