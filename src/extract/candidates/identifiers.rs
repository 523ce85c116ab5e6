//! Document numbers, tax ids and bank details as candidates.

use std::ops::Range;

use super::{Candidate, Parties, describe_repeats};
use crate::extract::class;
use crate::extract::labels::Label;
use crate::extract::table::ItemTable;
use crate::extract::targets::Pool;
use crate::extract::text::{At, Mention, Text};
use crate::parse::Concept::*;
use crate::parse::{self, Concepts, SpanKind};

const MOST_UNLABELLED: usize = 25;
/// Characters that OCR takes for each other.
const LOOK_ALIKES: [(char, char); 5] = [('O', '0'), ('I', '1'), ('S', '5'), ('B', '8'), ('Z', '2')];

/// Words with a digit, alone and with the like words that follow them: `INV 12 345`.
pub fn find(text: &Text, table: Option<&ItemTable>) -> Vec<Candidate> {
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
            if matches!(kind, "money" | "address") || cuts_a_date && kind == "date" {
                continue;
            }
            let mut candidate = Candidate::printed(text, mention);
            if !candidate.labels().any(|label| label.is(announcing) && !label.remote) {
                let announced = candidate.labels().any(|label| text.printed(&label.mention).trim_end().ends_with(':'));
                unlabelled += usize::from(!announced);
                if kind == "date"
                    || candidate.same.len() < 3
                    || !announced && (unlabelled > MOST_UNLABELLED || at.page > 0)
                {
                    continue;
                }
            }
            describe_form(&mut candidate, kind, extent);
            let is_title = |upper: At| class::title(text, upper).is_some_and(|(_, prominence)| prominence > 0.8);
            candidate.features.flag("under_title", text.walk(at, |segment| segment.above).take(2).any(is_title));
            candidate.features.flag("in_table", in_table);
            candidate.features.flag("in_address", super::addresses::is_address_line(text, at));
            candidates.push(candidate);
        }
    }
    describe_repeats(&mut candidates, announcing);
    candidates
}

/// The codes in a segment, each with how much it covers of a run of code-like words.
fn codes(text: &Text, at: At) -> Vec<(Range<usize>, &'static str)> {
    let (segment, meaning) = (text.segment(at), text.meaning(at));
    let labels = Pool::Identifiers.labels() | Concepts::TITLES;
    // A label may be glued on: "No.17", "Ref:A5". A prefix such as "INV-" or "PO" is part of the code.
    let bare = |word: &Range<usize>| {
        let glued = meaning
            .phrases_in(word)
            .filter(|phrase| phrase.concepts.meets(labels))
            .map(|phrase| meaning.bytes_of(phrase).end);
        let number_word = ["nr.", "no."]
            .iter()
            .find(|label| segment.text[word.clone()].to_lowercase().starts_with(**label))
            .map(|_| word.start + 2);
        let label_end = glued
            .rev()
            .find(|&end| segment.text[end..].starts_with('.') || segment.text[..end].ends_with(['°', 'º', '№']));
        let mark = segment.text[word.clone()]
            .rfind([':', '#'])
            .map(|mark| word.start + mark + 1)
            .filter(|&start| start < word.end);
        let mention =
            text.trimmed(Mention { at, bytes: mark.or(label_end).or(number_word).unwrap_or(word.start)..word.end });
        let printed = text.printed(&mention);
        let start = mention.bytes.start + usize::from(printed.starts_with('('));
        start..(mention.bytes.start + printed.trim_end_matches(['.', ')']).len()).max(start)
    };
    let words: Vec<Range<usize>> = segment.words.iter().map(|word| bare(&word.bytes)).collect();
    let word = |index: usize| &segment.text[words[index].clone()];
    let has_digit = |index: usize| word(index).contains(|letter: char| letter.is_ascii_digit());
    let is_prefix =
        |index: usize| word(index).len() <= 4 && word(index).bytes().all(|letter| letter.is_ascii_uppercase());
    let joins = |index: usize| {
        let between = &segment.text[words[index - 1].end..words[index].start];
        let is_value = meaning.spans_in(&words[index]).any(|span| span.date().is_some());
        !between.contains([',', ':', ';', '(', '#', '·', '•'])
            && !is_value
            && (has_digit(index)
                || is_prefix(index)
                    && index + 1 < words.len()
                    && has_digit(index + 1)
                    && between == " "
                    && word(index).len() < 2
                || word(index).is_empty())
    };
    let mut codes = Vec::new();
    let mut first = 0;
    while first < words.len() {
        if !has_digit(first) {
            first += 1;
            continue;
        }
        let end = (first + 1..words.len()).find(|&index| !joins(index)).unwrap_or(words.len());
        let last = (first..end).rfind(|&index| has_digit(index)).unwrap_or(first);
        let prefixed = first > 0 && !word(first - 1).is_empty() && is_prefix(first - 1) && joins(first);
        let prefix_is_label = prefixed
            && meaning.phrases_in(&(0..words[first].start)).next_back().is_some_and(|phrase| {
                phrase.concepts.meets(labels) && meaning.bytes_of(phrase).end > words[first - 1].start
            });
        let extent = if prefixed && !prefix_is_label { "after_prefix" } else { "whole" };
        codes.push((
            words[first].start..words[last].end,
            if last > first && extent == "whole" { "several_words" } else { extent },
        ));
        if prefixed && !meaning.phrases_in(&segment.words[first - 1].bytes).any(|phrase| phrase.concepts.has(Number)) {
            codes.push((
                words[first - 1].start..words[last].end,
                if prefix_is_label { "with_label" } else { "with_prefix" },
            ));
        }
        if last > first {
            codes.push((words[first].clone(), "first_word"));
        }
        first = end;
    }
    // Whatever follows a label for a number may be that number, however it is spaced: "TD / 042 / 25-26".
    let label_end = meaning
        .phrases
        .iter()
        .rfind(|phrase| phrase.concepts.meets(Concepts::NUMBER_LABELS | Concepts::TITLES))
        .map(|phrase| meaning.bytes_of(phrase).end);
    let rest = text.trimmed(Mention { at, bytes: label_end.unwrap_or(0)..segment.text.len() });
    let printed = text.printed(&rest);
    let is_code = printed.split(' ').count() <= 5
        && printed.contains(|letter: char| letter.is_ascii_digit())
        && !printed.contains(|letter: char| letter.is_lowercase() || matches!(letter, ':' | ','));
    let ends_in_date = meaning.spans.last().is_some_and(|span| {
        span.date().is_some() && segment.text[..span.bytes.start].contains(|letter: char| letter.is_ascii_digit())
    });
    let announced = || {
        Label::left_of(text, &rest).is_some_and(|label| label.is(Concepts::NUMBER_LABELS | Concepts::TITLES))
            || Label::above(text, &rest).is_some_and(|label| label.is(Concepts::NUMBER_LABELS))
    };
    if is_code && !ends_in_date && printed.contains(' ') && announced() {
        codes.retain(|(bytes, _)| *bytes != rest.bytes);
        codes.iter_mut().for_each(|(_, extent)| *extent = "part_of_rest");
        codes.push((rest.bytes, "whole_rest"));
    }
    codes
}

fn kind_of(text: &Text, mention: &Mention) -> &'static str {
    let spans = text.meaning(mention.at).spans_in(&mention.bytes);
    let mut covering =
        spans.filter(|span| span.bytes.start <= mention.bytes.start + 4 && mention.bytes.end <= span.bytes.end);
    match covering.next().map(|span| &span.kind) {
        Some(SpanKind::Date(_)) => "date",
        Some(SpanKind::Number(number)) if number.currency.is_some() || number.percent => "money",
        Some(SpanKind::Number(number)) if number.value(text.conventions).scale() == 2 => "decimal",
        Some(SpanKind::Number(_)) => "digits",
        Some(SpanKind::Iban(_)) => "iban",
        Some(SpanKind::Email | SpanKind::Website) => "address",
        None if text.printed(mention).contains(char::is_alphabetic) => "mixed",
        None => "digits_and_marks",
    }
}

fn describe_form(candidate: &mut Candidate, kind: &'static str, extent: &'static str) {
    let features = &mut candidate.features;
    features.add(&["form", kind]);
    features.add(&["extent", extent]);
    features.step("length", candidate.same.len() as f32, &[2.0, 4.0, 6.0, 13.0, 18.0]);
    features.flag("lower_case", candidate.value.contains(char::is_lowercase));
    features.flag("vat_form", parse::is_vat_number(&candidate.value));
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

/// The identifiers that are labelled as tax ids or look like VAT numbers.
pub fn tax_ids(text: &Text, identifiers: &[Candidate], parties: &Parties) -> Vec<Candidate> {
    let labels = Concepts::of(&[TaxId, BuyerTaxId, Tax]);
    let plausible = identifiers.iter().filter(|id| {
        (7..=20).contains(&id.same.len()) && (parse::is_vat_number(&id.value) || !id.label_among(labels).is_empty())
    });
    let mut candidates: Vec<Candidate> = plausible.map(|id| mended(text, id.clone(), parse::tax_id_is_valid)).collect();
    let several = candidates.iter().any(|candidate| candidate.same != candidates[0].same);
    for (index, candidate) in candidates.iter_mut().enumerate() {
        parties.describe(text, candidate);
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
        parties.describe(text, candidate);
    }
    candidates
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
                    candidates.push(Candidate::printed(text, mention));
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
