//! Document numbers, tax ids and bank details as candidates.

use super::codes::codes;
use super::{Candidate, Parties, describe_repeats};
use crate::extract::class::titles;
use crate::extract::labels::Label;
use crate::extract::sought::Pool;
use crate::extract::table::FoundTable;
use crate::extract::text::{At, Mention, Text};
use crate::parse::Concept::*;
use crate::parse::{self, Concept, Concepts, SpanKind};

/// Features of the buyer's own account, and of that of a factor to whom the debt is assigned.
pub const DEBITED: &str = "debited";
pub const ASSIGNED: &str = "assigned";
const MOST_UNLABELLED: usize = 25;
/// Characters that OCR takes for each other.
const LOOK_ALIKES: [(char, char); 5] = [('O', '0'), ('I', '1'), ('S', '5'), ('B', '8'), ('Z', '2')];

/// Words with a digit, alone and with the like words that follow them: `INV 12 345`.
pub fn find(text: &Text, table: Option<&FoundTable>) -> Vec<Candidate> {
    let announcing = Pool::Identifiers.labels() | Concepts::TITLES | Tax.into();
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut unlabelled = 0;
    for at in text.front_and_back().filter(|&at| text.meaning(at).has_digits()) {
        let in_table = table.is_some_and(|table| table.holds(at));
        if in_table && !text.meaning(at).concepts.meets(announcing) {
            continue;
        }
        for (bytes, extent) in codes(text, at) {
            let mention = Mention { at, bytes };
            let kind = kind_of(text, &mention);
            let cuts_a_date = text
                .meaning(at)
                .spans_in(&mention.bytes)
                .any(|span| span.date().is_some() && span.bytes != mention.bytes);
            let kind = if extent == "whole_rest" && kind == "date" { "mixed" } else { kind };
            // A form numbers its boxes: "3. Date of invoice".
            let numbers_a_box = mention.bytes.start == 0
                && mention.bytes.len() <= 2
                && text.segment(at).text[mention.bytes.end..].starts_with(". ");
            if matches!(kind, "money" | "address") || numbers_a_box || cuts_a_date && kind == "date" {
                continue;
            }
            let mut candidate = Candidate::printed(text, mention);
            if !candidate.labels().any(|label| label.is(announcing) && !label.remote) && !has_tax_form(&candidate.value)
            {
                let announced = candidate.labels().any(|label| text.printed(&label.mention).trim_end().ends_with(':'));
                unlabelled += usize::from(!announced);
                if kind == "date"
                    || candidate.same.len() < 3
                    || !announced && (unlabelled > MOST_UNLABELLED || at.page > 0)
                {
                    continue;
                }
            }
            take_in_serial(text, &mut candidate);
            describe_form(&mut candidate, kind, extent);
            let is_title = |upper: At| titles::is_heading(text, upper);
            candidate.features.flag("under_title", text.walk(at, |segment| segment.above).take(2).any(is_title));
            candidate.features.flag("in_table", in_table);
            let (segment, bytes) = (&text.segment(at).text, &candidate.mention.bytes);
            candidate
                .features
                .flag("bracketed", segment[..bytes.start].ends_with('(') && segment[bytes.end..].starts_with(')'));
            candidate.features.flag("in_address", super::addresses::is_address_line(text, at));
            candidates.push(candidate);
        }
    }
    describe_repeats(&mut candidates, announcing);
    candidates
}

/// A series and its number may each be padded to a width, as in "Invoice no.  90   -   3796".
fn take_in_serial(text: &Text, series: &mut Candidate) -> Option<()> {
    /// In font sizes.
    const WIDEST_PADDING: f32 = 4.0;
    const LONGEST_SERIES: usize = 4;
    let own = text.segment(series.mention.at);
    let is_series = series.same.len() <= LONGEST_SERIES && series.mention.bytes.end == own.text.len();
    if !is_series || series.label_among(Concepts::NUMBER_LABELS | Concepts::TITLES).is_empty() {
        return None;
    }
    let (mut rest, mut rect) = (String::new(), series.evidence.place.rect);
    for next in text.walk(series.mention.at, |segment| segment.right).take(2).map(|at| text.segment(at)) {
        if rest.len() > 1 || next.rect.left - rect.right > WIDEST_PADDING * own.size {
            break;
        }
        rest.extend(next.text.split(' '));
        rect = rect.union(next.rect);
    }
    rest.strip_prefix(['-', '/']).filter(|it| !it.is_empty() && it.bytes().all(|letter| letter.is_ascii_digit()))?;
    series.value.push_str(&rest);
    (series.same, series.evidence.text) = (parse::key(&series.value), series.value.clone());
    series.evidence.place.rect = rect;
    Some(())
}

fn has_tax_form(code: &str) -> bool {
    parse::is_vat_number(code) || parse::is_national_tax_id(code)
}

fn kind_of(text: &Text, mention: &Mention) -> &'static str {
    let spans = text.meaning(mention.at).spans_in(&mention.bytes);
    let mut covering =
        spans.filter(|span| span.bytes.start <= mention.bytes.start + 4 && mention.bytes.end <= span.bytes.end);
    match covering.next().map(|span| &span.kind) {
        Some(SpanKind::Date(_)) => "date",
        Some(SpanKind::Number(_)) if is_lettered_number(text.printed(mention)) => "mixed",
        Some(SpanKind::Number(number)) if number.currency.is_some() || number.percent => "money",
        Some(SpanKind::Number(number)) if number.value(text.conventions).scale() == 2 => {
            if text.printed(mention).contains(',') { "money" } else { "decimal" }
        }
        Some(SpanKind::Number(_)) => "digits",
        Some(SpanKind::Iban(_)) => "iban",
        Some(SpanKind::Email | SpanKind::Website) => "address",
        None if text.printed(mention).contains(char::is_alphabetic) => "mixed",
        None => "digits_and_marks",
    }
}

/// As "RS-55120" is, whose letters are also a currency's.
fn is_lettered_number(printed: &str) -> bool {
    printed.split_once('-').is_some_and(|(letters, digits)| {
        letters.starts_with(char::is_alphabetic) && digits.bytes().all(|letter| letter.is_ascii_digit())
    })
}

fn describe_form(candidate: &mut Candidate, kind: &'static str, extent: &'static str) {
    let features = &mut candidate.features;
    features.add(&["form", kind]);
    features.add(&["extent", extent]);
    features.step("length", candidate.same.len() as f32, &[2.0, 4.0, 6.0, 13.0, 18.0]);
    features.flag("lower_case", candidate.value.contains(char::is_lowercase));
    features.flag("vat_form", parse::is_vat_number(&candidate.value));
    features.flag("national_form", parse::is_national_tax_id(&candidate.value));
    features.flag("says_po", candidate.value.split(['-', '/', ' ']).skip(1).any(|part| part == "PO"));
    let prefix = candidate.same.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
    let prefixes: [(&str, &[&str]); 4] = [
        ("invoice", &["inv", "in", "re", "rg", "fa", "fac", "f", "ft", "fv"]),
        ("order", &["po", "bc", "oc", "b", "ord"]),
        ("credit", &["cn", "cm", "av", "gs", "nc", "cr"]),
        ("receipt", &["r", "rc", "rcp", "rcpt", "rec"]),
    ];
    if let Some((kind, _)) = prefixes.iter().find(|(_, known)| known.contains(&prefix)) {
        features.add(&["prefix", kind]);
    }
}

/// The identifiers that are labelled as tax ids or registrations, or have the form of a tax id.
pub fn tax_ids(text: &Text, identifiers: &[Candidate], parties: &Parties) -> Vec<Candidate> {
    let labels = Concepts::of(&[TaxId, BuyerTaxId, Tax, Registration]);
    let plausible = identifiers.iter().filter(|id| {
        (7..=20).contains(&id.same.len())
            && !id.features.has_all(&["form", "date"])
            && (has_tax_form(&id.value) || !id.label_among(labels).is_empty())
    });
    let mut candidates: Vec<Candidate> = plausible.map(|id| mended(text, id.clone(), parse::tax_id_is_valid)).collect();
    // The digits after a country's letters are no second tax id.
    let with_country = candidates.iter().filter(|id| parse::is_vat_number(&id.value));
    let wholes: rustc_hash::FxHashMap<_, _> =
        with_country.map(|id| ((id.mention.at, id.mention.bytes.end), id.mention.bytes.start)).collect();
    candidates.retain(|Candidate { mention, .. }| {
        wholes.get(&(mention.at, mention.bytes.end)).is_none_or(|&start| start >= mention.bytes.start)
    });
    let several = candidates.iter().any(|candidate| candidate.same != candidates[0].same);
    for (index, candidate) in candidates.iter_mut().enumerate() {
        parties.describe(text, candidate);
        parties.describe_distances(text, candidate);
        candidate.features.flag("parties_in_doubt", parties.are_in_doubt);
        candidate.features.flag("fails_its_check", parse::tax_id_is_valid(&candidate.value) == Some(false));
        candidate.features.add(&[
            "among",
            if !several {
                "none"
            } else if index == 0 {
                "first"
            } else {
                "later"
            },
        ]);
    }
    candidates
}

pub fn ibans(text: &Text, identifiers: &[Candidate], parties: &Parties) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for at in text.front_and_back() {
        for span in &text.meaning(at).spans {
            if let SpanKind::Iban(iban) = &span.kind {
                candidates.push(Candidate::new(text, Mention { at, bytes: span.bytes.clone() }, iban.clone()));
            }
        }
        if candidates.last().is_none_or(|last| last.mention.at != at) {
            candidates.extend(spread_iban(text, at));
        }
    }
    // One of the wrong length is still the printed IBAN; the checks will say what is wrong with it.
    let labelled = identifiers.iter().filter(|id| id.label_among(Iban.into()).has(Iban) && id.same.len() > 14);
    let malformed: Vec<Candidate> = labelled
        .filter(|id| candidates.iter().all(|known: &Candidate| known.mention.at != id.mention.at))
        .map(|id| {
            let next_line = text
                .walk(id.mention.at, |segment| segment.below)
                .next()
                .map_or("", |below| &text.meaning(below).folded.key);
            let wrapped = Some(format!("{}{next_line}", id.same)).filter(|iban| parse::iban_is_valid(iban));
            Candidate::new(text, id.mention.clone(), wrapped.unwrap_or(id.same.clone()).to_uppercase())
        })
        .collect();
    let mut candidates: Vec<Candidate> = candidates
        .into_iter()
        .chain(malformed)
        .map(|iban| mended(text, iban, |iban| Some(parse::iban_is_valid(iban))))
        .collect();
    for (index, candidate) in candidates.iter_mut().enumerate() {
        let valid = parse::iban_is_valid(&candidate.value);
        candidate.features.0.clear();
        candidate.features.add(&["check_digits", if valid { "right" } else { "wrong" }]);
        candidate.features.flag("first", index == 0);
        candidate.features.flag(DEBITED, is_introduced_by(text, &candidate.mention, YourAccount, 1));
        candidate.features.flag(ASSIGNED, is_introduced_by(text, &candidate.mention, Assignment, 4));
        parties.describe(text, candidate);
    }
    candidates
}

/// An IBAN that is spread over the boxes of a line, if its check digits bear that out.
fn spread_iban(text: &Text, at: At) -> Option<Candidate> {
    const MOST_BOXES: usize = 9;
    let segment = text.segment(at);
    let is_opening = |word: &str| matches!(word.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..]);
    let start = segment.words.iter().find(|word| is_opening(&segment.text[word.bytes.clone()]))?.bytes.start;
    let mut printed = segment.text[start..].to_owned();
    for right in text.walk(at, |segment| segment.right).take(MOST_BOXES) {
        printed = format!("{printed} {}", text.segment(right).text);
        if parse::iban_is_valid(&printed) {
            let mention = Mention { at, bytes: start..segment.text.len() };
            let mut candidate = Candidate::new(text, mention, parse::key(&printed).to_uppercase());
            candidate.evidence.place.rect = candidate.evidence.place.rect.union(text.segment(right).rect);
            candidate.evidence.text = printed;
            return Some(candidate);
        }
    }
    None
}

/// Whether a phrase stands before a value on its line, or in one of so many `lines` close above it.
fn is_introduced_by(text: &Text, value: &Mention, concept: Concept, lines: usize) -> bool {
    let before = text.meaning(value.at).phrases_in(&(0..value.bytes.start)).any(|phrase| phrase.concepts.has(concept));
    let own = text.segment(value.at);
    let is_close = |at: &At| own.rect.top - text.segment(*at).rect.bottom < 2.0 * own.size * lines as f32;
    let openings = || [value.at].into_iter().chain(text.walk(value.at, |segment| segment.left).take(1));
    let above = openings().flat_map(|at| text.walk(at, |segment| segment.above).take(lines)).filter(is_close);
    before || openings().skip(1).chain(above).any(|at| text.meaning(at).concepts.has(concept))
}

pub fn bics(text: &Text) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for at in text.front_and_back() {
        let segment = text.segment(at);
        for word in segment.words.iter().filter(|word| word.bytes.len() >= 8) {
            let start = segment.text[word.bytes.clone()].rfind(':').map_or(0, |colon| colon + 1);
            let mut mention = text.trimmed(Mention { at, bytes: word.bytes.start + start..word.bytes.end });
            mention.bytes.end = mention.bytes.start + text.printed(&mention).trim_end_matches(['.', ')']).len();
            if parse::is_bic(text.printed(&mention)) {
                let labelled = |label: Option<Label>| label.is_some_and(|label| label.concepts.has(Bic));
                if labelled(Label::left_of(text, &mention)) || labelled(Label::above(text, &mention)) {
                    let mut candidate = Candidate::printed(text, mention);
                    candidate.features.flag(DEBITED, is_introduced_by(text, &candidate.mention, YourAccount, 2));
                    candidate.features.flag(ASSIGNED, is_introduced_by(text, &candidate.mention, Assignment, 5));
                    candidates.push(candidate);
                }
            }
        }
    }
    candidates
}

/// Where a scanned code fails its check digits, the one exchange of look-alikes that passes them.
fn mended(text: &Text, mut candidate: Candidate, is_valid: impl Fn(&str) -> Option<bool>) -> Candidate {
    if !text.is_scanned(candidate.mention.at) || is_valid(&candidate.value) != Some(false) {
        return candidate;
    }
    let (country, rest) = candidate.value.split_at_checked(2).unwrap_or_default();
    let all_digits =
        LOOK_ALIKES.iter().fold(rest.to_owned(), |code, &(letter, digit)| code.replace(letter, &digit.to_string()));
    let single = rest.char_indices().filter_map(|(at, read)| {
        let (letter, digit) = LOOK_ALIKES.into_iter().find(|&(letter, digit)| read == letter || read == digit)?;
        Some(format!("{}{}{}", &rest[..at], if read == letter { digit } else { letter }, &rest[at + 1..]))
    });
    // Any exchange passes by chance now and then: take only those that give the code its usual form.
    let letters = |code: &str| code.bytes().filter(u8::is_ascii_alphabetic).count();
    let plausible = |code: &String| letters(code) < letters(rest) || country == "NL";
    let found = [all_digits]
        .into_iter()
        .chain(single)
        .filter(plausible)
        .map(|rest| format!("{country}{rest}"))
        .find(|code| is_valid(code) == Some(true));
    if let Some(code) = found {
        (candidate.same, candidate.value, candidate.mended) = (parse::key(&code), code, true);
    }
    candidate
}
