//! Names of companies and people as candidates, with all that tells an issuer from an addressee.

mod addressing;
mod cutting;
mod mending;
mod shop;
mod surroundings;
mod wording;

pub use cutting::{after_label, parts};

use rustc_hash::FxHashMap;

use self::cutting::{continuation, is_name_like, names_in};
use self::mending::{with_legal_form_mended, without_misread_digits};
use self::surroundings::describe_surroundings;
use self::wording::{describe_words, describe_wrap};
use super::addresses::is_address_line;
use super::{Candidate, describe_repeats};
use crate::extract::table::FoundTable;
use crate::extract::text::{At, Mention, Text};
use crate::parse::Concept::*;
use crate::parse::{self, Concepts, SpanKind};

const MOST: usize = 90;
const MOST_WORDS: usize = 9;

pub fn find(text: &Text, table: Option<&FoundTable>) -> Vec<Candidate> {
    let pages = text.all().filter(|at| at.page == 0 || at.page + 1 == text.pages.len());
    let first_address = text.all().take(60).find(|&at| text.meaning(at).has_digits() && is_address_line(text, at));
    let mut candidates = Vec::new();
    let segments = pages.filter(|&at| table.is_none_or(|table| !table.surrounds(text, at)));
    for at in segments.clone() {
        let crowded = candidates.len() > MOST;
        if crowded && !text.meaning(at).concepts.meets(Concepts::PARTY_LABELS | LegalForm.into())
            || candidates.len() > 2 * MOST
        {
            continue;
        }
        for (index, part) in parts(text, text.whole(at)).into_iter().enumerate() {
            for (mention, cut) in names_in(text, part).into_iter().filter(|(mention, _)| is_name_like(text, mention)) {
                let mut candidate = named(text, mention.clone(), None, first_address);
                candidate.features.add(&["cut", cut]);
                candidate.features.flag("later_part", index > 0);
                candidate.features.step("order", candidates.len() as f32, &[1.0, 2.0, 3.0, 5.0, 9.0]);
                if let Some(second_line) = continuation(text, &mention) {
                    let mut wrapped = named(text, mention, Some(second_line), first_address);
                    let is_completed =
                        wrapped.same != parse::key(&wrapped.value) && wrapped.same.len() <= candidate.same.len();
                    wrapped.features.flag("completes_legal_form", is_completed);
                    wrapped.features.0.extend(&candidate.features.0[candidate.features.0.len() - 1..]);
                    candidate.features.flag("legal_form_wraps", is_completed);
                    candidates.push(wrapped);
                }
                candidates.push(candidate);
            }
        }
    }
    drop_bare_endings(&mut candidates);
    describe_repeats(&mut candidates, Concepts::PARTY_LABELS);
    describe_across_mentions(text, &mut candidates);
    addressing::describe(text, segments, &mut candidates);
    shop::describe(text, &mut candidates);
    candidates
}

/// "Trading Ltd" under "Harbour Tools" is the end of that name, and none by itself.
fn drop_bare_endings(candidates: &mut Vec<Candidate>) {
    let wrapped = candidates.iter().filter(|name| name.features.has("wrapped"));
    let wrapped: Vec<String> = wrapped.map(|name| name.value.clone()).collect();
    candidates.retain(|name| {
        let is_bare = name.features.has("generic") && name.features.has("legal_form") && !name.features.has("wrapped");
        !(is_bare && wrapped.iter().any(|whole| whole.ends_with(&name.value)))
    });
}

/// Anywhere in it: Japanese may set it first.
pub fn holds_legal_form(name: &Candidate) -> bool {
    name.features.has_all(&["holds", LegalForm.name()])
}

/// Whether two names' keys may stand for one party: "Acme" and "Acme Trading".
pub fn are_related(a: &str, b: &str) -> bool {
    a == b || a.len().min(b.len()) >= 4 && (a.contains(b) || b.contains(a))
}

fn named(text: &Text, mention: Mention, second_line: Option<Mention>, first_address: Option<At>) -> Candidate {
    let mut candidate = Candidate::printed(text, mention.clone());
    let last = second_line.clone().unwrap_or(mention.clone());
    if let Some(line) = &second_line {
        candidate.value = format!("{} {}", candidate.value, text.printed(line));
        candidate.evidence.text.clone_from(&candidate.value);
        candidate.evidence.place.rect = candidate.evidence.place.rect.union(text.rect(line));
        describe_wrap(text, &mut candidate, line);
    }
    if text.is_scanned(mention.at) {
        candidate.value = with_legal_form_mended(without_misread_digits(&candidate.value));
        candidate.mended = candidate.value != candidate.evidence.text;
    }
    candidate.same = parse::name_key(&candidate.value);
    describe_words(text, &mut candidate, &last);
    describe_surroundings(text, &mut candidate, &last, first_address);
    candidate
}

/// The first part of each web or mail domain in the document.
pub fn domains(text: &Text) -> Vec<String> {
    let spans = text.front_and_back().flat_map(|at| text.meaning(at).spans.iter().map(move |span| (at, span)));
    let addresses = spans.filter(|(_, span)| matches!(span.kind, SpanKind::Email | SpanKind::Website));
    let domain = |(at, span): (At, &parse::Span)| {
        let host = text.segment(at).text[span.bytes.clone()].rsplit(['@', '/']).next()?;
        Some(parse::key(host.rsplit('.').skip(1).find(|part| !["co", "com", "org", "ac", "net"].contains(part))?))
    };
    addresses.filter_map(domain).collect()
}

/// What stands before the @ of each mail address.
fn mailboxes(text: &Text) -> Vec<String> {
    let spans = text.front_and_back().flat_map(|at| text.meaning(at).spans.iter().map(move |span| (at, span)));
    let addresses = spans.filter(|(_, span)| span.kind == SpanKind::Email);
    addresses
        .filter_map(|(at, span)| Some(parse::key(text.segment(at).text[span.bytes.clone()].split_once('@')?.0)))
        .collect()
}

pub fn matches_domain(name: &str, domain: &str) -> bool {
    let shared = name.bytes().zip(domain.bytes()).take_while(|(a, b)| a == b).count();
    are_related(name, domain) || shared >= 6
}

/// What one mention of a name shows holds for all of them.
fn describe_across_mentions(text: &Text, candidates: &mut [Candidate]) {
    const TELLING: [&str; 4] = ["one_line_address", "legal_form", "last_lines", "under_one_line_address"];
    let (domains, mailboxes) = (domains(text), mailboxes(text));
    let mut told = FxHashMap::<String, Vec<&'static str>>::default();
    for candidate in candidates.iter() {
        let known = told.entry(candidate.same.clone()).or_default();
        let new: Vec<_> =
            TELLING.into_iter().filter(|name| candidate.features.has(name) && !known.contains(name)).collect();
        known.extend(new);
    }
    let labelled = |concept: parse::Concept| {
        candidates
            .iter()
            .filter(|candidate| candidate.label_among(concept.into()).has(concept))
            .map(|candidate| candidate.same.clone())
            .collect::<Vec<_>>()
    };
    let labelled = [Vendor, Buyer, Sender, Recipient].map(|concept| (concept, labelled(concept)));
    let largest = candidates.iter().map(|candidate| text.segment(candidate.mention.at).size).fold(0.0, f32::max);
    let is_company = |name: &&Candidate| name.features.has("legal_form") && !name.features.has("wrapped");
    let companies: Vec<At> = candidates.iter().filter(is_company).map(|name| name.mention.at).collect();
    let mut segments_with = FxHashMap::<&str, usize>::default();
    for folded in text.front_and_back().map(|at| &text.meaning(at).folded) {
        (0..folded.tokens.len()).for_each(|token| *segments_with.entry(folded.word(token)).or_default() += 1);
    }
    let places: Vec<(String, At)> = candidates.iter().map(|name| (name.same.clone(), name.mention.at)).collect();
    let is_addressed = |name: &Candidate| name.features.has("addressed") && holds_legal_form(name);
    let addressed = candidates.iter().find(|name| is_addressed(name)).map(|name| name.same.clone());
    let mut addresses = 0;
    for candidate in candidates {
        let (at, folded) = (candidate.mention.at, &text.meaning(candidate.mention.at).folded);
        // A company's brand recurs in its small print, also where its name does not.
        let brand =
            folded.tokens_in(&candidate.mention.bytes).map(|token| folded.word(token)).find(|word| word.len() > 3);
        let brand =
            brand.filter(|word| !parse::Vocabulary::get().is_form_word(word)).and_then(|word| segments_with.get(word));
        candidate.features.step("brand", brand.copied().unwrap_or_default() as f32, &[2.0, 3.0, 5.0]);
        let mut words = folded.tokens_in(&candidate.mention.bytes).map(|token| folded.word(token));
        let is_in_mailbox = words.any(|word| word.len() > 3 && mailboxes.iter().any(|it| it.contains(word)));
        candidate.features.flag("in_mailbox", is_in_mailbox);
        let is_twin = |(key, other): &(String, At)| {
            *key == candidate.same
                && *other != at
                && other.page == at.page
                && text.segment(*other).line == text.segment(at).line
        };
        candidate.features.flag("twin_beside", places.iter().any(is_twin));
        let (key, features) = (&candidate.same, &mut candidate.features);
        features.flag("another_is_addressed", addressed.as_ref().is_some_and(|other| !are_related(other, key)));
        told[key].iter().for_each(|name| features.add(&["somewhere", name]));
        features.flag("in_domain", domains.iter().any(|domain| matches_domain(key, domain)));

        let by_company = companies
            .iter()
            .any(|&company| company != candidate.mention.at && text.share_a_block(company, candidate.mention.at));
        let is_lesser = by_company && !features.has("legal_form");
        features.flag("by_company", is_lesser);
        features.flag("largest", text.segment(candidate.mention.at).size >= largest);
        features.flag(
            "starts_another",
            key.len() >= 4 && told.keys().any(|other| other != key && other.starts_with(key.as_str())),
        );
        features.flag(
            "extends_another",
            told.keys().any(|other| other != key && other.len() >= 4 && key.starts_with(other.as_str())),
        );
        for (concept, names) in &labelled {
            if !names.is_empty() && !names.iter().any(|name| are_related(name, key)) {
                features.add(&["another_is", concept.name()]);
            }
        }
        if features.has_all(&["next", "address"]) && !features.has_all(&["is", "address"]) {
            features.step("address_block", addresses as f32, &[1.0, 2.0, 3.0]);
            addresses += 1;
        }
    }
}
