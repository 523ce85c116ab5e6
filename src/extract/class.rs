//! Which built-in class a document is, by what it calls itself and what it holds.

use super::labels::{Fit, Label};
use super::text::{At, PageText, Text};
use super::weights::{Features, Judge, softmax};
use crate::model::Class;
use crate::parse::Concept::*;
use crate::parse::{Concept, Concepts, Span};

const HEADS: [(&str, &[&str]); 5] = [
    (Class::INVOICE, &["is_invoice", "is_trade"]),
    (Class::CREDIT_NOTE, &["is_credit_note", "is_trade"]),
    (Class::PURCHASE_ORDER, &["is_order", "is_trade"]),
    (Class::RECEIPT, &["is_receipt", "is_trade"]),
    (Class::OTHER, &["is_other"]),
];
const PAGES: usize = 2;

/// The classes with their probabilities, the likeliest first.
pub fn rank(judge: &Judge, text: &Text) -> Vec<(&'static str, f32)> {
    let features = features(text);
    let mut scores = HEADS.map(|(class, heads)| judge.score("class", Some(class), None, &[(heads, &features)]));
    softmax(&mut scores);
    let mut ranked: Vec<(&str, f32)> = HEADS.iter().map(|&(class, _)| class).zip(scores).collect();
    // In doubt, a document is better read and set aside than never read.
    let worth =
        |&(class, probability): &(&str, f32)| if class == Class::OTHER { probability / 2.0 } else { probability };
    ranked.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    ranked
}

/// What a segment calls the document, and how much it looks like a heading.
pub fn title(text: &Text, at: At) -> Option<(Concepts, f32)> {
    let (segment, meaning, page) = (text.segment(at), text.meaning(at), &text.pages[at.page]);
    let numbered = [(InvoiceNumber, InvoiceTitle), (CreditNoteNumber, CreditNoteTitle), (ReceiptNumber, ReceiptTitle)];
    let titles = |concepts: Concepts| {
        let implied =
            numbered.iter().filter(|(label, _)| concepts.has(*label)).map(|&(_, title)| Concepts::from(title));
        implied.chain([concepts & Concepts::TITLES]).collect::<Concepts>()
    };
    let phrase = meaning.phrases.iter().find(|phrase| {
        !titles(phrase.concepts).is_empty()
            || phrase.concepts.meets(Concepts::of(&[PoNumber, OtherNumber])) && phrase.tokens.len() > 1
    })?;
    // "Quote no" and "Purchase order no" are labels that begin with a title.
    let within = (phrase.tokens.start + 1..phrase.tokens.end)
        .map(|end| crate::parse::Vocabulary::get().meaning(meaning.folded.joined(phrase.tokens.start..end)));
    let named = within.chain([phrase.concepts]).map(titles).rfind(|titles| !titles.is_empty())?;
    let neighbours =
        text.walk(at, |segment| segment.right).take(1).chain(text.walk(at, |segment| segment.below).take(1));
    let has_value = || {
        neighbours.into_iter().any(|next| {
            text.meaning(next).has_digits()
                && text.segment(next).words.len() == 1
                && text.segment(next).size >= 0.95 * segment.size
        })
    };
    // Statements and remittance advices have a column headed "Invoice".
    let heads_a_column = |other: &At| {
        let meaning = text.meaning(*other);
        *other != at
            && meaning.concepts.meets(Concepts::COLUMNS | Concepts::LABELS)
            && !meaning.has_digits()
            && text.segment(*other).size >= 0.95 * segment.size
    };
    let is_label = !phrase.concepts.meets(Concepts::TITLES)
        || text.line(at.page, segment.line).filter(heads_a_column).count() >= 3
        || phrase.concepts.meets(Concepts::LABELS) && has_value()
        || segment.text[meaning.bytes_of(phrase).end..].trim_start().starts_with(':');
    let words = meaning.folded.tokens.iter().filter(|token| !token.digits).count();
    let others = words - phrase.tokens.len().min(words);
    let in_capitals = !segment.text[meaning.bytes_of(phrase)].contains(char::is_lowercase);
    let looks = 1.5 * (segment.size / page.body_size).clamp(0.8, 2.2) - 1.5
        + 0.4 * f32::from(segment.bold)
        + 0.4 * f32::from(in_capitals);
    let place =
        -1.5 * (segment.rect.top / page.page.height.max(1.0) - 0.3).max(0.0) - 0.02 * segment.line.min(20) as f32;
    let alone = 1.0
        - 0.22 * others as f32
        - 0.8 * f32::from(is_label)
        - 0.4 * f32::from(phrase.partial)
        - 0.5
            * f32::from(
                phrase.tokens.start > 0 && segment.text[meaning.bytes_of(phrase)].starts_with(char::is_lowercase),
            );
    // "Receipt rolls" in a row of figures is an item.
    let figures = page.layout.lines[segment.line]
        .segments
        .clone()
        .flat_map(|other| &page.meanings[other].spans)
        .filter_map(Span::number);
    let alone = alone
        - 1.5 * f32::from(figures.filter(|number| number.decimal_comma().is_some()).count() > usize::from(others == 0));
    let also = meaning
        .phrases
        .iter()
        .filter(|_| others <= 3)
        .map(|phrase| phrase.concepts & Concepts::TITLES)
        .collect::<Concepts>();
    Some((named | also, looks + place + alone))
}

/// The most prominent title of a page.
pub fn main_title(text: &Text, page: usize) -> Option<(Concepts, f32)> {
    let segments = (0..text.pages[page].meanings.len()).map(|segment| At { page, segment });
    segments
        .filter_map(|at| title(text, at))
        .filter(|&(_, prominence)| prominence > -0.3)
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

fn features(text: &Text) -> Features {
    let mut features = Features::default();
    features.add(&["always"]);
    let front = || text.front_and_back().filter(|at| at.page < PAGES || at.page + 1 == text.pages.len());
    let not_payable =
        Concepts::TITLES.without(Concepts::of(&[InvoiceTitle, CreditNoteTitle, PurchaseOrderTitle, ReceiptTitle]));
    let main = (0..text.pages.len().min(PAGES)).find_map(|page| main_title(text, page));
    match main {
        Some((titles, prominence)) => {
            let strength = if prominence > 0.7 { "clear" } else { "faint" };
            for name in
                titles.iter().map(|title| title.name()).chain(titles.meets(not_payable).then_some("not_payable"))
            {
                features.add(&["title", name]);
                features.add(&["title", name, strength]);
            }
        }
        None => features.add(&["untitled"]),
    }
    features.flag(
        "headed_order",
        front().any(|at| {
            text.meaning(at).concepts.has(OrderNumber)
                && text.segment(at).words.len() <= 3
                && text.segment(at).size > 1.25 * text.pages[at.page].body_size
        }),
    );
    let headings: Concepts = front()
        .filter(|at| at.page == 0)
        .filter_map(|at| title(text, at))
        .filter(|&(_, prominence)| prominence > 0.4)
        .map(|(titles, _)| titles)
        .collect();
    headings.iter().for_each(|title| features.add(&["heading", title.name()]));

    let mentioned: Concepts = front().map(|at| text.meaning(at).concepts).collect();
    let telling = Concepts::TITLES | Concepts::of(&[PaidMark, MeansOfPayment, Days, Iban]);
    (mentioned & telling).iter().for_each(|concept| features.add(&["mentions", concept.name()]));
    let label = |at: At| {
        let meaning = text.meaning(at);
        let end = text.segment(at).text.find(':').or(meaning
            .folded
            .tokens
            .iter()
            .find(|token| token.digits)
            .map(|token| token.text.start));
        let mention = super::text::Mention { at, bytes: 0..end.unwrap_or(text.segment(at).text.len()) };
        Label::of(text, mention).filter(|label| label.fit == Fit::Whole).map(|label| label.concepts)
    };
    let labels: Concepts = front()
        .filter(|&at| text.meaning(at).concepts.meets(Concepts::LABELS | Concepts::COLUMNS))
        .filter_map(label)
        .collect();
    let columns = Concepts::of(&[QuantityColumn, UnitPriceColumn, DescriptionColumn]);
    (labels & (Concepts::LABELS | columns)).iter().for_each(|concept| features.add(&["labels", concept.name()]));

    let signs: [(&str, &[Concept]); 5] = [
        ("invoice", &[InvoiceNumber, DueDate]),
        ("credit_note", &[CreditNoteNumber, OriginalInvoiceNumber]),
        ("order", &[OrderDate, DeliveryDate, PoNumber, Vendor]),
        ("receipt", &[ReceiptNumber, PaymentDate, Change]),
        ("trade", &[Subtotal, Tax, Total, Buyer]),
    ];
    for (class, concepts) in signs {
        features.measure(&["signs", class], concepts.iter().filter(|&&concept| labels.has(concept)).count() as f32);
    }

    let amounts = front().flat_map(|at| text.numbers(at)).filter(|number| number.is_money()).count();
    let in_prose = front().map(|at| text.segment(at).words.len()).filter(|&words| words > 8).sum::<usize>();
    let words = front().map(|at| text.segment(at).words.len()).sum::<usize>();
    features.step("amounts", amounts as f32, &[1.0, 3.0]);
    features.step("prose", in_prose as f32 / words.max(1) as f32, &[0.4, 0.7]);
    features.flag("has_total", labels.has_any(&[Total, Sum, AmountDue]) && amounts > 0);
    features.flag("narrow", text.pages.first().is_some_and(PageText::is_till_roll));
    features
}
