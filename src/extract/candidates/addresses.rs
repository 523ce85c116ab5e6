//! What a line of a letterhead holds, and the issuer's address as a candidate.

use super::{Candidate, Parties};
use crate::extract::text::{At, Mention, Text};
use crate::model::Rect;
use crate::parse::Concept::*;
use crate::parse::{Concepts, SpanKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Address,
    Contact,
    Registration,
    Bank,
    Label,
    Figures,
    Words,
}

impl LineKind {
    pub fn name(self) -> &'static str {
        ["address", "contact", "registration", "bank", "label", "figures", "words"][self as usize]
    }

    pub fn of(text: &Text, mention: &Mention) -> Self {
        let (printed, meaning) = (text.printed(mention), text.meaning(mention.at));
        let concepts: Concepts = meaning.phrases_in(&mention.bytes).map(|phrase| phrase.concepts).collect();
        let has_span = |wanted: fn(&SpanKind) -> bool| meaning.spans_in(&mention.bytes).any(|span| wanted(&span.kind));
        let tokens = &meaning.folded.tokens[meaning.folded.tokens_in(&mention.bytes)];
        let digits = printed.bytes().filter(u8::is_ascii_digit).count();
        let has_letters = tokens.iter().any(|token| !token.digits);
        let opening = meaning
            .phrases_in(&mention.bytes)
            .next()
            .filter(|phrase| meaning.bytes_of(phrase).start <= mention.bytes.start + 1);
        let opens_with = |concepts: Concepts| opening.is_some_and(|phrase| phrase.concepts.meets(concepts));
        // A company number often follows the name unlabelled: "(123456-X)".
        let is_bare_code = has_letters
            && printed.split(' ').count() <= 2
            && printed.chars().filter(|letter| letter.is_alphabetic()).count() <= 3
            && !opens_with(Concepts::LABELS)
            && tokens.iter().any(|token| token.digits && token.text.len() > 5);
        let is_figure = |kind: &SpanKind| match kind {
            SpanKind::Number(number) => number.currency.is_some() || number.percent || number.decimal_comma().is_some(),
            other => matches!(other, SpanKind::Date(_)),
        };
        if has_span(|kind| matches!(kind, SpanKind::Iban(_)))
            || opens_with(Concepts::of(&[Iban, Bic, Bank, BankAccount]))
        {
            Self::Bank
        } else if digits >= 5
            && (concepts.has_any(&[TaxId, BuyerTaxId, Registration]) && !concepts.has(Street) || is_bare_code)
        {
            Self::Registration
        } else if digits >= 7
            && (opens_with(Contact.into()) || printed.starts_with(['+', '(']) || !has_letters && !has_span(is_figure))
            || has_span(|kind| matches!(kind, SpanKind::Email | SpanKind::Website)) && !concepts.has(Street)
        {
            Self::Contact
        } else if printed.ends_with(':') {
            Self::Label
        } else if has_span(is_figure)
            || digits > 0
                && (!has_letters && digits < 4
                    || opens_with(Concepts::LABELS.without(Concepts::of(&[Address, Number]))) && !concepts.has(Street))
        {
            Self::Figures
        } else if digits > 0
            && tokens.len() <= 24
            && (concepts.has(Street)
                || printed.split([' ', ',']).any(|word| {
                    word.starts_with(|c: char| c.is_ascii_digit())
                        || word.len() <= 4 && word.ends_with(|c: char| c.is_ascii_digit())
                }))
            || concepts.has_any(&[Street, CountryName, CountrySign])
                && !concepts.has_any(&[LegalForm, Trade])
                && tokens.len() <= 6
            || printed.rsplit_once(", ").is_some_and(|(_, state)| {
                crate::parse::countries().iter().any(|country| country.states.iter().any(|known| known == state))
            })
        {
            Self::Address
        } else {
            Self::Words
        }
    }
}

pub fn is_address_line(text: &Text, at: At) -> bool {
    text.meaning(at).concepts.has_any(&[Street, CountryName, CountrySign])
        && LineKind::of(text, &text.whole(at)) == LineKind::Address
}

/// The address lines that follow each mention of the issuer's name, in its line or beneath it.
pub fn find(text: &Text, parties: &Parties) -> Vec<Candidate> {
    let address = |name: &Mention| {
        let rest = Mention { at: name.at, bytes: name.bytes.end..text.segment(name.at).text.len() };
        let rest_has_address = text.printed(&rest).contains(|letter: char| letter.is_ascii_digit());
        let beneath = text.walk(name.at, |segment| segment.below).take(if rest_has_address { 0 } else { 7 });
        let mut upper = text.segment(name.at);
        let close = beneath.take_while(|&at| {
            let (lower, above) = (text.segment(at), std::mem::replace(&mut upper, text.segment(at)));
            lower.rect.top - above.rect.bottom < 2.0 * above.size
                && !parties.addressee.iter().any(|other| other.at == at)
        });
        let parts = [rest]
            .into_iter()
            .chain(close.map(|at| text.whole(at)))
            .flat_map(|line| super::names::parts(text, line, false));
        let parts: Vec<(LineKind, Mention)> = parts.map(|part| (LineKind::of(text, &part), part)).collect();
        let first = parts.iter().take(3).position(|(kind, _)| *kind == LineKind::Address)?;
        let run =
            parts[first..].iter().take_while(|(kind, _)| matches!(kind, LineKind::Address | LineKind::Words)).take(5);
        let last = first + run.enumerate().filter(|(_, (kind, _))| *kind == LineKind::Address).last()?.0;
        let lines: Vec<Mention> =
            parts[first..=last].iter().map(|(_, line)| super::names::after_label(text, line.clone())).collect();
        let value = lines.iter().map(|line| text.printed(line)).collect::<Vec<_>>().join(", ");
        let mut candidate = Candidate::new(text, lines[0].clone(), value.clone());
        candidate.evidence.text = value;
        candidate.evidence.place.rect = Rect::around(lines.iter().map(|line| text.rect(line)))?;
        candidate.features.step("lines", lines.len() as f32, &[2.0, 3.0, 4.0]);
        candidate.features.flag("beside_name", rest_has_address);
        Some(candidate)
    };
    parties.issuer.iter().take(6).filter_map(address).collect()
}
