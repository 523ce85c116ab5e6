//! Whether a bill is still to be paid, will be debited, or is paid.

use super::sentences::Sentence;
use super::stack::Entry;
use super::{Bill, Grounds, put};
use crate::extract::candidates::amounts;
use crate::extract::sought::Pool;
use crate::extract::text::At;
use crate::model::{Alternative, Class, Field, Origin, Record};
use crate::parse::{self, Concept, Concepts, Cue, Folded, Said, Span};

const SETTLEMENT: &str = "settlement";
const OPEN: &str = "open";
const DEBIT: &str = "direct_debit";
const PAID: &str = "paid";
/// A stamp with a date may have so many further words: "PAID on 3 May".
const WORDS_BY_A_DATE: usize = 2;

pub fn read(bill: &Bill, stack: &[Entry], record: &mut Record) {
    let is_invoice = bill.class.name == Class::INVOICE;
    let needs_no_payment = || {
        let sentence = bill.sentences.iter().find(|it| it.states(Cue::NoNeedToPay))?;
        Some(Grounds::Implied.field(PAID, sentence.evidence(bill.text), "Says that nothing is to be paid"))
    };
    let said = is_invoice.then(|| {
        let by_card = || paid_by_card(bill, stack, record);
        paid(bill, record).or_else(|| debited(bill, record)).or_else(needs_no_payment).or_else(by_card)
    });
    let said = said.flatten();
    // An e-invoice that only names an account does not know of a stamp on its page.
    if let Some(stated) = record.fields.get_mut(SETTLEMENT).filter(|it| it.origin == Origin::Embedded)
        && stated.value.as_deref() == Some(OPEN)
        && said.is_some()
    {
        stated.origin = Origin::Extracted;
    }
    let open = || {
        let evidence =
            ["due_date", "payment_terms", "iban"].iter().find_map(|name| record.fields[*name].evidence.clone());
        Grounds::Implied.field(OPEN, evidence, "Nothing says that it is paid or will be debited")
    };
    let field = said.or_else(|| is_invoice.then(open));
    put(bill.class, record, SETTLEMENT, field);
    if record.value(SETTLEMENT) == Some(DEBIT) {
        let day = debit_day(bill, record);
        let is_debit_day = |due: &&mut Field| day.as_ref().is_some_and(|day| day.value == due.value);
        if let Some(due) = record.fields.get_mut("due_date").filter(|due| due.needs_review).filter(is_debit_day) {
            Grounds::Stated.vouch_for(due, "The day of the debit");
        }
        put(bill.class, record, "pay_by", day);
    }
}

fn paid(bill: &Bill, record: &Record) -> Option<Field> {
    let total = record.amount("total").filter(|total| !total.is_zero())?;
    let owed = record.total_less_kept()?;
    let due = record.amount("amount_due");
    let labelled =
        |concept: Concept| bill.fields.candidates(Pool::Amounts).filter(move |it| amounts::label(it) == concept.into());
    // A bare "0" under "Balance" may count crates.
    if due.is_some_and(|due| due.is_zero() && due.scale() == total.scale()) {
        let Field { evidence, needs_review, .. } = record.fields["amount_due"].clone();
        let grounds = if needs_review { Grounds::Doubted } else { Grounds::Proven };
        return Some(grounds.field(PAID, evidence, "Nothing is left to pay"));
    }
    let is_said_paid = |at| {
        bill.sentences
            .iter()
            .any(|it| it.last_at() == at && [Cue::PaidMark, Cue::Paid, Cue::PaidBy].iter().any(|&cue| it.states(cue)))
    };
    let in_full = labelled(Concept::Paid).find(|it| it.amount.abs() == owed && is_said_paid(it.mention.at));
    if let Some(payment) = in_full.filter(|_| due.is_none()) {
        return Some(Grounds::Proven.field(PAID, Some(payment.evidence.clone()), "What was paid is the total"));
    }
    let is_left_in_part = due.is_some_and(|due| due != owed);
    let names_another_sum = |sentence: &Sentence| {
        let spans = parse::spans(&sentence.text, &sentence.folded);
        let numbers = spans.iter().filter_map(Span::number).map(|it| (it, it.value(bill.text.conventions).abs()));
        let mut sums =
            numbers.filter(|(it, sum)| !it.percent && (it.currency.is_some() || sum.scale() == 2)).peekable();
        sums.peek().is_some() && sums.all(|(_, sum)| sum != owed)
    };
    // A running account thanks for the payment of the last bill, and a form offers both boxes to tick.
    let may_mislead = is_left_in_part
        || labelled(Concept::PreviousBalance).next().is_some()
        || bill.sentences.iter().any(|it| {
            it.said.iter().any(|said| said.cue == Cue::PaidMark && said.is_denied)
                && !it.says(Cue::Condition)
                && !it.says(Cue::OtherPeriod)
        });
    let names_the_deadline = |sentence: &Sentence| {
        let spans = parse::spans(&sentence.text, &sentence.folded);
        let mut days = spans.iter().filter_map(Span::date).map(|date| Some(date.value(bill.text.conventions)));
        days.any(|day| day == record.date("due_date") && day > record.date("invoice_date"))
    };
    let says_paid = |it: &&Sentence| {
        let is_of_this = !it.says(Cue::Deposit) && !it.says(Cue::OtherPeriod) && !names_another_sum(it);
        // With nothing after it, "Paid by" is the label of an empty box.
        let reports = it.states(Cue::PaidBy) && it.all(Cue::PaidBy).any(|said| said.bytes.end + 1 < it.text.len());
        let reports = reports && !it.says(Cue::Debit) && !names_the_deadline(it);
        is_of_this && (it.states(Cue::Paid) || !may_mislead && (reports || is_stamp(bill, it)))
    };
    let evidence = bill.sentences.iter().find(says_paid)?.evidence(bill.text);
    if !is_left_in_part {
        return Some(Grounds::Stated.field(PAID, evidence, "Says that it is paid"));
    }
    let mut field = Grounds::Doubted.field(PAID, evidence, "Says that it is paid, but an amount is still due");
    field.runners_up.push(Alternative { value: OPEN.into(), confidence: field.confidence, evidence: None });
    Some(field)
}

/// Whether "paid" stands all but alone, as a stamp or as the value of a label.
fn is_stamp(bill: &Bill, sentence: &Sentence) -> bool {
    let (text, at) = (bill.text, sentence.at());
    let start = sentence.text.find(':').map_or(0, |colon| colon + 1);
    let beside = [text.walk(at, |it| it.left).next(), text.walk(at, |it| it.right).next()];
    let is_heading = beside.iter().all(|it| it.is_some_and(|at| text.meaning(at).concepts.meets(Concepts::COLUMNS)));
    let is_dated = || parse::spans(&sentence.text, &sentence.folded).iter().any(|span| span.date().is_some());
    let is_alone = |said: &Said| {
        let rest = [&sentence.text[start..said.bytes.start], &sentence.text[said.bytes.end..]].join(" ");
        let words = Folded::new(&rest).tokens.iter().filter(|token| !token.digits).count();
        rest.chars().all(|letter| " .!*-".contains(letter)) || words <= WORDS_BY_A_DATE && is_dated()
    };
    sentence.states(Cue::PaidMark)
        && !sentence.says(Cue::NoNeedToPay)
        && sentence.all(Cue::PaidMark).any(|said| said.bytes.start >= start && is_alone(said))
        && (start > 0 || !is_heading)
}

/// A card or cash is paid at the purchase, if it stands by the whole sum or is the only means of payment.
fn paid_by_card(bill: &Bill, stack: &[Entry], record: &Record) -> Option<Field> {
    let issued = record.date("invoice_date");
    let terms = record.value("payment_terms").and_then(|it| parse::terms(it, issued, record.conventions).net);
    if record.date("due_date").or(terms.map(|net| net.day)) > issued {
        return None;
    }
    let owed = record.total_less_kept()?;
    let is_tendered = |it: &&Entry| {
        let is_field = ["total", "amount_due"].iter().any(|name| it.is_evidence_of(record, name));
        it.amount == owed && it.is_in_sums() && it.words.states(Cue::Card) && !is_field
    };
    let tendered = stack.iter().find(is_tendered).map(|entry| Some(entry.printed.evidence.clone()));
    let evidence = tendered.or_else(|| {
        let method = record.fields.get("payment_method").filter(|it| it.origin != Origin::Embedded)?;
        let value = method.value.as_deref().filter(|it| !it.contains([',', '/']))?;
        let is_labelled = |it: &Sentence| it.says(Cue::Method) && it.states(Cue::Card) && it.text.contains(value);
        let is_asked_for = record.amount("amount_due").is_some();
        (!is_asked_for && bill.sentences.iter().any(is_labelled)).then(|| method.evidence.clone())
    })?;
    Some(Grounds::Implied.field(PAID, evidence, "Its means of payment pays at once"))
}

fn debit_sentences<'a>(bill: &'a Bill) -> impl Iterator<Item = &'a Sentence> {
    let lists_means = |sentence: &Sentence| {
        let phrases = parse::Vocabulary::get().phrases(&sentence.folded, false);
        let means = phrases.iter().filter(|phrase| phrase.concepts.has(Concept::MeansOfPayment));
        let starts = means.map(|phrase| sentence.folded.tokens[phrase.tokens.start].text.start);
        let is_other = |start: &usize| sentence.all(Cue::Debit).all(|said| !said.bytes.contains(start));
        starts.filter(is_other).count() > 1
    };
    bill.sentences.iter().filter(move |it| it.states(Cue::Debit) && !it.says(Cue::OtherPeriod) && !lists_means(it))
}

fn debited(bill: &Bill, record: &Record) -> Option<Field> {
    // The bare word may be a heading over an empty box, or one of the ways to pay.
    let is_telling = |it: &&Sentence| {
        let is_method = record.value("payment_method").is_some_and(|method| it.text.contains(method));
        let is_phrase = it.all(Cue::Debit).any(|said| it.text[said.bytes.clone()].contains(' '));
        is_method || is_phrase || it.says(Cue::Method) || it.says(Cue::Pay) || it.folded.tokens.len() > 2
    };
    let sentence = debit_sentences(bill).find(is_telling)?;
    Some(Grounds::Stated.field(DEBIT, sentence.evidence(bill.text), "Says that it will be debited"))
}

/// A later day in the sentence about the debit, or else the one that such a label stands by.
fn debit_day(bill: &Bill, record: &Record) -> Option<Field> {
    let (text, issued) = (bill.text, record.date("invoice_date")?);
    let day_in = |sentence: &Sentence| {
        parse::spans(&sentence.text, &sentence.folded).iter().find_map(|span| {
            let day = span.date().filter(|date| !date.is_ambiguous(text.conventions))?.value(text.conventions);
            let evidence = sentence.evidence_of(text, &span.bytes);
            (day > issued).then(|| Grounds::Stated.field(day, evidence, "The day of the debit"))
        })
    };
    let day_beside = |label: &Sentence| {
        let at = label.last_at();
        let mut beside = text.walk(at, |it| it.right).take(1).chain(text.walk(at, |it| it.below).take(1));
        let is_only_a_date = |other: &At| {
            let mut dates = text.meaning(*other).spans.iter().filter(|span| span.date().is_some());
            dates.any(|date| date.bytes.len() == text.segment(*other).text.len())
        };
        day_in(&Sentence::of(text, [text.whole(beside.find(is_only_a_date)?)]))
    };
    debit_sentences(bill).find_map(day_in).or_else(|| debit_sentences(bill).find_map(day_beside))
}
