//! The currencies that a document may be in, as candidates. There is no default: a sign that several currencies share
//! follows the issuer's country or profile, or is marked, and so does a document that prints none.

use super::candidates::{Candidate, converted};
use super::country::Whereabouts;
use super::labels::Label;
use super::table::FoundTable;
use super::text::{Mention, Text};
use super::weights::share;
use crate::model::{Alternative, Field, Origin};
use crate::parse::Concept::{AmountColumn, Currency, UnitPriceColumn};
use crate::parse::{Concepts, Country, CurrencySign, currency_sign, expected_currency_sign};

/// Beyond so many, only sightings in telling places are kept.
const MOST_SIGHTINGS: usize = 40;
/// The most confidence that a shared sign earns where nothing tells which currency it stands for.
const UNSETTLED: f32 = 0.7;
const MOST_OFFERED: usize = 4;
/// Currencies in which firms of any country bill.
const WIDELY_USED: [&str; 8] = ["USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD"];
const SETTLED: &str = "settled";

/// Where a sign stands, from the least telling place to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// Letters before a whole number may be a room or a reference: "RM 1412".
    BeforeNumber,
    Alone,
    OnAmount,
    ByTotal,
    Labelled,
    OnTotal,
}

impl Standing {
    fn name(self) -> &'static str {
        ["before_number", "alone", "on_amount", "by_total", "labelled", "on_total"][self as usize]
    }
}

struct Sighting {
    sign: CurrencySign,
    mention: Mention,
    standing: Standing,
}

/// One for each currency that a printed sign may stand for. `expected` is the one that the issuer is known to use.
pub fn candidates(
    text: &Text,
    (total, table): (Option<&Candidate>, Option<&FoundTable>),
    whereabouts: &Whereabouts,
    expected: Option<&str>,
) -> Vec<Candidate> {
    let mut sightings = sightings(text, total);
    // Three capitals among an item's words are an abbreviation.
    sightings.retain(|it| {
        let is_item = table.is_some_and(|table| table.holds(it.mention.at));
        it.standing > Standing::Alone || !is_item || text.segment(it.mention.at).words.len() <= 2
    });
    let [issuers, addressees] =
        [whereabouts.issuer, whereabouts.addressee].map(|it| it.map(|country: &Country| country.currency.as_str()));
    // "SHP" over a column is what was shipped. A code that no amount or label bears out must be one to expect.
    sightings.retain(|it| {
        let is_expected =
            |code: &&str| [issuers, addressees, expected].contains(&Some(code)) || WIDELY_USED.contains(code);
        it.standing > Standing::Alone
            || it.sign.iter().any(is_expected)
            || text.printed(&it.mention) != it.sign[0]
            || text
                .meaning(it.mention.at)
                .concepts
                .meets(Concepts::AMOUNT_LABELS | Concepts::of(&[AmountColumn, UnitPriceColumn]))
    });
    let is_spelled = |code: &str| sightings.iter().any(|sighting| sighting.sign == [code]);
    let is_likely = |code: &str| [issuers, addressees, expected].contains(&Some(code)) || is_spelled(code);
    let codes =
        sightings.iter().flat_map(|it| it.sign.iter().enumerate().filter(|(rank, code)| *rank == 0 || is_likely(code)));
    let mut codes: Vec<&str> = codes.map(|(_, code)| *code).collect();
    // The total's own sign says what it is counted in.
    let on_total = sightings.iter().find(|sighting| sighting.standing == Standing::OnTotal);
    codes.retain(|code| on_total.is_none_or(|it| it.sign.len() > 1 || it.sign.contains(code)));
    codes.sort_unstable();
    codes.dedup();
    let on_amounts = || sightings.iter().filter(|sighting| sighting.standing >= Standing::OnAmount);
    let candidate = |code: &str| {
        let own = || sightings.iter().filter(|sighting| sighting.sign.contains(&code));
        let best = own().max_by_key(|sighting| (sighting.standing, sighting.sign.len() == 1))?;
        let mut candidate = Candidate::new(text, best.mention.clone(), code.to_owned());
        let form = if is_spelled(code) { "spelled" } else { "shared" };
        let of = |country: Option<&str>| country.map_or("unknown", |own| if own == code { "same" } else { "other" });
        let features = &mut candidate.features;
        features.0.clear();
        features.in_case("stands", best.standing.name(), form);
        features.add(&[
            "of_amounts",
            share(on_amounts().filter(|it| it.sign.contains(&code)).count(), on_amounts().count()),
        ]);
        features.add(&["issuer", of(issuers), form]);
        features.add(&["addressee", of(addressees), form]);
        features.flag("seen_once", own().count() == 1);
        features.flag("usual_for_sign", !is_spelled(code) && best.sign[0] == code);
        features
            .flag("sign_is_spelled_otherwise", !is_spelled(code) && best.sign.iter().any(|other| is_spelled(other)));
        features.flag(SETTLED, is_spelled(code) || issuers.or(addressees) == Some(code));
        Some(candidate)
    };
    codes.into_iter().filter_map(candidate).collect()
}

/// Words the ranker's choice for a clerk, and marks a shared sign that nothing settles.
pub fn explained(
    mut field: Field,
    chosen: Option<&Candidate>,
    whereabouts: &Whereabouts,
    expected: Option<&str>,
) -> Field {
    let Some(chosen) = chosen else {
        if let Some(code) = expected {
            let reason = "Not printed; this issuer's usual currency".to_owned();
            return Field {
                reason,
                confidence: field.confidence.max(super::trust::SURE),
                ..Field::certain(Some(code.to_owned()), Origin::Extracted, None)
            };
        }
        let is_domestic = |issuer: &&Country| whereabouts.addressee.is_some_and(|it| it.code == issuer.code);
        if let Some(country) = whereabouts.issuer.filter(is_domestic).filter(|_| field.runners_up.is_empty()) {
            let reason = "Not printed; the currency of both parties' country".to_owned();
            let currency = Field::certain(Some(country.currency.clone()), Origin::Extracted, None);
            return Field { reason, confidence: super::trust::SURE, ..currency };
        }
        let local = whereabouts.issuer.map(|it| Alternative {
            value: it.currency.as_str().into(),
            confidence: 0.0,
            evidence: None,
        });
        field.runners_up.extend(local.filter(|_| field.runners_up.is_empty()));
        field.reason =
            if field.needs_review { "No currency could be read" } else { "No currency is printed" }.to_owned();
        return field;
    };
    let printed = &chosen.evidence.text;
    if expected == Some(&chosen.value) {
        field.reason = "This issuer's usual currency".to_owned();
    } else if !chosen.features.has(SETTLED) {
        (field.confidence, field.needs_review) = (field.confidence.min(UNSETTLED), true);
        field.reason = format!("The sign in “{printed}” is used by several currencies");
        let sign = unsettled_sign(chosen).unwrap_or_default();
        let others = sign
            .iter()
            .take(MOST_OFFERED)
            .filter(|code| **code != chosen.value && field.runners_up.iter().all(|it| *it.value != ***code));
        let others: Vec<_> =
            others.map(|code| Alternative { value: (*code).into(), confidence: 0.0, evidence: None }).collect();
        field.runners_up.extend(others);
    } else if field.needs_review {
        field.reason = if field.runners_up.is_empty() {
            format!("Not sure that “{printed}” names the currency")
        } else {
            "Several currencies are printed".to_owned()
        };
    } else {
        field.reason = format!("Printed as “{printed}”");
    }
    field
}

/// The sign of a currency that the page does not tell from the others which share it.
pub fn unsettled_sign(chosen: &Candidate) -> Option<CurrencySign> {
    let sign = chosen.evidence.text.trim_matches(|it: char| it.is_ascii_digit() || " .,-()'".contains(it));
    currency_sign(sign).filter(|_| !chosen.features.has(SETTLED))
}

fn sightings(text: &Text, total: Option<&Candidate>) -> Vec<Sighting> {
    let heading = total.and_then(|total| converted::currency_over(text, total.mention.at));
    let is_by_total = |mention: &Mention| {
        total.is_some_and(|total| {
            total.mention.at.page == mention.at.page && text.rect(mention).overlap_y(total.evidence.place.rect) > 0.0
        })
    };
    let is_labelled = |mention: &Mention| {
        let labels = [Label::left_of(text, mention), Label::above(text, mention)];
        labels.iter().flatten().any(|label| label.is(Currency.into()))
    };
    let mut sightings: Vec<Sighting> = Vec::new();
    for at in text.front_and_back() {
        let (segment, meaning) = (text.segment(at), text.meaning(at));
        let on_amounts = meaning.spans.iter().filter_map(|span| {
            let number = span.number()?;
            let is_code = number.value(text.conventions).scale() == 0
                && segment.text[span.bytes.clone()].starts_with(char::is_alphabetic);
            Some((
                span.bytes.clone(),
                number.currency?,
                if is_code { Standing::BeforeNumber } else { Standing::OnAmount },
            ))
        });
        // On its own, a sign must be unmistakable: a symbol or a code in capitals, or beside a label for money.
        let in_label = meaning.concepts.meets(Concepts::AMOUNT_LABELS | Concepts::COLUMNS | Currency.into());
        let pieces = segment.text.split_inclusive([' ', '(', ')', '[', ']', '/', ':', ',']).scan(0, |start, piece| {
            *start += piece.len();
            Some((*start - piece.len(), piece.trim_end_matches([' ', '(', ')', '[', ']', '/', ':', ','])))
        });
        let alone = pieces.filter(|(_, word)| word.len() <= 8 && (word.len() > 1 || *word == "$")).filter_map(
            |(start, word)| {
                let plain = !word.contains(char::is_alphabetic)
                    || word.len() == 3 && !word.contains(char::is_lowercase) && segment.words.len() <= 12;
                let bytes = start..start + word.len();
                let free = meaning.spans_in(&bytes).next().is_none()
                    && (plain
                        || in_label
                        || segment.words.len() == 1
                        || word.len() > 4 && word.starts_with(char::is_uppercase) && segment.words.len() > 4);
                // A code that is also a word counts only under its label, or right beside the total.
                let is_expected = |_: &CurrencySign| {
                    let mention = Mention { at, bytes: bytes.clone() };
                    is_labelled(&mention) || total.is_some_and(|total| stand_together(text, &mention, &total.mention))
                };
                let sign = currency_sign(word).or_else(|| expected_currency_sign(word).filter(is_expected));
                Some((bytes, sign.filter(|_| free)?, Standing::Alone))
            },
        );
        for (bytes, sign, standing) in on_amounts.chain(alone) {
            let mention = Mention { at, bytes };
            let labelled = meaning.spans_in(&mention.bytes).next().is_none() && is_labelled(&mention);
            let is_total = total.is_some_and(|total| total.mention == mention) || heading == Some(at);
            let standing = match () {
                () if is_total => Standing::OnTotal,
                () if labelled => Standing::Labelled,
                () if is_by_total(&mention) => Standing::ByTotal,
                () => standing,
            };
            if standing > Standing::OnAmount || sightings.len() < MOST_SIGHTINGS {
                sightings.push(Sighting { sign, mention, standing });
            }
        }
    }
    sightings
}

/// Nothing but a space is between them.
fn stand_together(text: &Text, one: &Mention, other: &Mention) -> bool {
    let between = one.bytes.end.min(other.bytes.end)..one.bytes.start.max(other.bytes.start);
    one.at == other.at && text.segment(one.at).text.get(between).is_some_and(|between| between.trim().is_empty())
}
