//! Names of companies and people as candidates, with all that tells an issuer from an addressee.

use rustc_hash::FxHashMap;

use super::addresses::{LineKind, is_address_line};
use super::{Candidate, describe_repeats};
use crate::extract::labels::{Fit, Label};
use crate::extract::table::ItemTable;
use crate::extract::text::{At, Mention, Text};
use crate::extract::weights::ordinal;
use crate::parse::Concept::*;
use crate::parse::{self, Concepts, SpanKind, Vocabulary};

const MOST: usize = 90;
const MOST_WORDS: usize = 9;

pub fn find(text: &Text, table: Option<&ItemTable>) -> Vec<Candidate> {
    let pages = text.all().filter(|at| at.page == 0 || at.page + 1 == text.pages.len());
    let first_address = text.all().take(60).find(|&at| text.meaning(at).has_digits() && is_address_line(text, at));
    let mut candidates = Vec::new();
    for at in pages.filter(|&at| table.is_none_or(|table| !table.holds(at))) {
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
                    wrapped.features.0.extend(&candidate.features.0[candidate.features.0.len() - 1..]);
                    candidates.push(wrapped);
                }
                candidates.push(candidate);
            }
        }
    }
    describe_repeats(&mut candidates, Concepts::PARTY_LABELS);
    describe_across_mentions(text, &mut candidates);
    candidates
}

/// Whether two names' keys may stand for one party: "Acme" and "Acme Trading".
pub fn are_related(a: &str, b: &str) -> bool {
    a == b || a.len().min(b.len()) >= 4 && (a.contains(b) || b.contains(a))
}

/// A line split at bullets and dashes, and at commas that no legal form follows.
pub fn parts(text: &Text, line: Mention) -> Vec<Mention> {
    let (printed, meaning) = (&text.segment(line.at).text, text.meaning(line.at));
    let legal_form_at = |start: usize| {
        meaning
            .phrases_in(&(start..line.bytes.end))
            .next()
            .is_some_and(|phrase| phrase.concepts.has(LegalForm) && meaning.bytes_of(phrase).start <= start + 2)
    };
    let mut parts = Vec::new();
    let (mut start, mut in_tag) = (line.bytes.start, false);
    for (at, letter) in printed[line.bytes.clone()].char_indices().map(|(at, letter)| (line.bytes.start + at, letter)) {
        let end = at + letter.len_utf8();
        let spaced = printed[..at].ends_with(' ') && printed[end..].starts_with(' ');
        in_tag |= letter == '<';
        let parts_here = match letter {
            '•' | '·' | '|' | '●' | '▪' | '∙' | '⋅' | ';' => true,
            '-' | '–' | '—' | '/' | '*' => spaced || in_tag,
            ',' => !legal_form_at(end),
            '(' => printed[end..].split(')').next().is_some_and(|aside| aside.contains(|c: char| c.is_ascii_digit())),
            _ => in_tag,
        };
        in_tag &= letter != '>';
        if parts_here {
            parts.push(start..at);
            start = end;
        }
    }
    parts.push(start..line.bytes.end);
    let parts = parts.into_iter().map(|bytes| Mention { at: line.at, bytes });
    parts
        .filter(|part| text.printed(part).contains(char::is_alphanumeric))
        .map(|part| if text.printed(&part).ends_with(':') { part } else { text.trimmed(part) })
        .collect()
}

/// What follows a "Label:" at the start, or else all of it.
pub fn after_label(text: &Text, part: Mention) -> Mention {
    let start = text.printed(&part).rfind(':').map_or(part.bytes.start, |colon| part.bytes.start + colon + 1);
    text.trimmed(Mention { bytes: start..part.bytes.end, ..part })
}

/// The readings of one part of a line as a name, each with how it was cut.
fn names_in(text: &Text, part: Mention) -> Vec<(Mention, &'static str)> {
    let (segment, meaning) = (text.segment(part.at), text.meaning(part.at));
    let cut = |bytes| text.trimmed(Mention { at: part.at, bytes });
    let mut names = Vec::new();
    if let Some(colon) = text.printed(&part).find(':').filter(|&colon| text.printed(&part)[colon + 1..].contains(':')) {
        // "Customer: Acme Date: ..." holds a name between two labels.
        let start = part.bytes.start + colon + 1;
        let next_label = meaning
            .phrases_in(&(start..part.bytes.end))
            .map(|phrase| meaning.bytes_of(phrase))
            .find(|bytes| segment.text[bytes.end..].starts_with(':'));
        names.extend(next_label.map(|label| (cut(start..label.start), "none")));
    }
    let part = after_label(text, part.clone());
    names.push((part.clone(), "none"));
    for phrase in meaning.phrases_in(&part.bytes).filter(|phrase| !phrase.partial) {
        let bytes = meaning.bytes_of(phrase);
        let opens = bytes.start == part.bytes.start;
        let announces = phrase.concepts.meets(Concepts::PARTY_LABELS) && (opens || phrase.tokens.len() > 1);
        if announces || opens && phrase.concepts.meets(Concepts::of(&[Honorific, InvoiceTitle, ReceiptTitle])) {
            let rest =
                segment.words.iter().filter(|word| bytes.end <= word.bytes.start && word.bytes.start < part.bytes.end);
            let name = rest.take_while(|word| !segment.text[word.bytes.clone()].starts_with(char::is_lowercase)).last();
            names.extend(name.map(|last| {
                (
                    cut(bytes.end..last.bytes.end.min(part.bytes.end)),
                    if announces { "after_label" } else { "after_title" },
                )
            }));
        }
        let next = meaning.phrases_in(&(bytes.end..part.bytes.end)).next();
        let form_goes_on =
            next.is_some_and(|next| next.concepts.has(LegalForm) && next.tokens.start == phrase.tokens.end);
        if phrase.concepts.has(LegalForm)
            && !opens
            && !form_goes_on
            && !segment.text[bytes.start..].starts_with(char::is_lowercase)
        {
            let before = segment
                .words
                .iter()
                .rev()
                .filter(|word| part.bytes.start < word.bytes.end && word.bytes.end <= bytes.start);
            let is_name_word = |word: &str| {
                !word.starts_with(|letter: char| letter.is_lowercase() || letter.is_ascii_digit() || letter == '©')
            };
            let first = before.take_while(|word| is_name_word(&segment.text[word.bytes.clone()])).last();
            let end = (bytes.end + usize::from(segment.text[bytes.end..].starts_with('.'))).min(part.bytes.end);
            names.extend(first.map(|first| (cut(first.bytes.start.max(part.bytes.start)..end), "at_legal_form")));
        }
    }
    let mut distinct: Vec<(Mention, &str)> = Vec::new();
    names.into_iter().for_each(|name| distinct.extend(distinct.iter().all(|known| known.0 != name.0).then_some(name)));
    distinct
}

fn is_name_like(text: &Text, mention: &Mention) -> bool {
    let (printed, meaning) = (text.printed(mention), text.meaning(mention.at));
    let letters = printed.chars().filter(|letter| letter.is_alphabetic()).count();
    let digits = printed.bytes().filter(u8::is_ascii_digit).count();
    let known = Vocabulary::get().meaning(meaning.folded.joined(meaning.folded.tokens_in(&mention.bytes)));
    let is_value = |kind: &SpanKind| match kind {
        SpanKind::Number(number) => number.currency.is_some() || number.percent,
        other => *other != SpanKind::Website,
    };
    let lower_words = printed
        .split(' ')
        .filter(|word| {
            word.len() > 3 && word.starts_with(char::is_lowercase) && Vocabulary::get().is_form_word(&parse::key(word))
        })
        .count();
    letters >= 2
        && lower_words < 2
        && digits <= 4
        && digits < letters
        && printed.split(' ').count() <= MOST_WORDS
        && known.without(Concepts::of(&[Trade, MeansOfPayment, CountrySign, GivenName])).is_empty()
        && !meaning.spans_in(&mention.bytes).any(|span| is_value(&span.kind))
}

/// The line beneath, if it could be the rest of a name that wraps.
fn continuation(text: &Text, name: &Mention) -> Option<Mention> {
    let upper = text.segment(name.at);
    let at = text.walk(name.at, |segment| segment.below).next()?;
    let lower = text.segment(at);
    let line = parts(text, text.whole(at)).into_iter().next()?;
    let same_type = (lower.size / upper.size - 1.0).abs() < if text.is_scanned(at) { 0.4 } else { 0.03 }
        && lower.bold == upper.bold;
    let closed = last_phrase(text, name).has(LegalForm) && !last_phrase(text, &line).has(LegalForm);
    let fits = same_type && name.bytes.end + 2 >= upper.text.len() && text.share_a_block(name.at, at) && !closed;
    let is_words = LineKind::of(text, &line) == LineKind::Words
        && !lower.text.contains(':')
        && text.printed(&line).split(' ').count() <= 5;
    (fits && is_words).then_some(line)
}

/// What the phrase that ends a name means.
fn last_phrase(text: &Text, name: &Mention) -> Concepts {
    let meaning = text.meaning(name.at);
    let last = meaning
        .phrases_in(&name.bytes)
        .next_back()
        .filter(|phrase| phrase.tokens.end == meaning.folded.tokens_in(&name.bytes).end);
    last.map_or(Concepts::NONE, |phrase| phrase.concepts)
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

/// A 0 or a 1 between two capitals is an O or an I.
fn without_misread_digits(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let between_capitals = |at: usize| {
        at > 0 && letters[at - 1].is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_uppercase())
    };
    let mended = letters.iter().enumerate().map(|(at, &letter)| match letter {
        '0' if between_capitals(at) => 'O',
        '1' if between_capitals(at) => 'I',
        other => other,
    });
    mended.collect()
}

fn with_legal_form_mended(mut name: String) -> String {
    let letters: Vec<usize> = name.char_indices().filter(|(_, letter)| letter.is_ascii_alphanumeric()).map(|(at, _)| at).collect();
    let mut word_starts = (1..letters.len()).rev().filter(|&index| name[..letters[index]].ends_with(' ')).take(2);
    let mend = |first: usize| Vocabulary::get().legal_form_but_for(&parse::key(&name[letters[first]..])).and_then(|(at, letter)| Some((*letters.get(first + at)?, letter)));
    if let Some((at, letter)) = word_starts.find_map(mend) {
        let letter = if name.contains(char::is_lowercase) && !name[..at].ends_with(' ') { letter } else { letter.to_ascii_uppercase() };
        name.replace_range(at..=at, &letter.to_string());
    }
    name
}

fn describe_wrap(text: &Text, candidate: &mut Candidate, second_line: &Mention) {
    let segment = text.segment(second_line.at);
    let first = text.printed(&candidate.mention);
    let features = &mut candidate.features;
    features.add(&["wrapped"]);
    features.flag("wrapped_display", segment.bold || segment.size > 1.15 * text.pages[second_line.at.page].body_size);
    let second = text.meaning(second_line.at);
    let is_generic = |token: usize| {
        second
            .phrases
            .iter()
            .any(|phrase| phrase.tokens.contains(&token) && phrase.concepts.has_any(&[Trade, LegalForm]))
    };
    features.flag("wrapped_generic", second.folded.tokens_in(&second_line.bytes).all(is_generic));
    features.flag(
        "wrapped_one_word",
        parse::name_key(&format!("x {}", segment.text)).len() <= 1 || segment.words.len() == 1,
    );
    features.flag(
        "wrapped_at_and",
        text.segment(candidate.mention.at).text.ends_with(['&', '-']) || segment.text.starts_with('&'),
    );
    features.flag("wrapped_one_case", first.contains(char::is_lowercase) == segment.text.contains(char::is_lowercase));
}

fn describe_words(text: &Text, candidate: &mut Candidate, last: &Mention) {
    let (name, meaning) = (&candidate.value, text.meaning(candidate.mention.at));
    let lines = [&candidate.mention, last];
    let concepts: Concepts = lines
        .iter()
        .flat_map(|line| text.meaning(line.at).phrases_in(&line.bytes))
        .map(|phrase| phrase.concepts)
        .collect();
    let opening = meaning
        .phrases_in(&candidate.mention.bytes)
        .next()
        .filter(|phrase| meaning.bytes_of(phrase).start == candidate.mention.bytes.start);
    let words = name.split(' ').count();
    let lower_words = name.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count();
    let features = &mut candidate.features;
    features.flag("legal_form", candidate.mended && candidate.same != parse::key(name) || last_phrase(text, last).has(LegalForm));
    for concept in [
        LegalForm,
        Trade,
        Street,
        Honorific,
        CommonWord,
        CountryName,
        CountrySign,
        MeansOfPayment,
        Bank,
        PaidMark,
        CopyMark,
        Days,
    ] {
        if concepts.has(concept) {
            features.add(&["holds", concept.name()]);
        }
    }
    let tokens = lines.iter().flat_map(|line| {
        let folded = &text.meaning(line.at).folded;
        folded.tokens_in(&line.bytes).map(|token| folded.word(token))
    });
    let (of_forms, others): (Vec<&str>, Vec<&str>) =
        tokens.filter(|word| word.len() > 2).partition(|word| Vocabulary::get().is_form_word(word));
    features.add(&[
        "form_words",
        if of_forms.is_empty() {
            "none"
        } else if others.is_empty() {
            "all"
        } else if of_forms.len() > others.len() {
            "most"
        } else {
            "some"
        },
    ]);
    let is_generic = |token: usize| {
        meaning
            .phrases
            .iter()
            .any(|phrase| phrase.tokens.contains(&token) && phrase.concepts.has_any(&[Trade, LegalForm]))
    };
    features.flag("generic", meaning.folded.tokens_in(&candidate.mention.bytes).all(is_generic));
    features.flag("person", opening.is_some_and(|phrase| phrase.concepts.has(GivenName)) && words > 1);
    features.flag("holds_title", concepts.meets(Concepts::TITLES));
    features.flag("holds_label", concepts.meets(Concepts::LABELS | Concepts::COLUMNS));
    features
        .flag("opens_with_party_label", opening.is_some_and(|phrase| phrase.concepts.meets(Concepts::PARTY_LABELS)));
    features.flag("opens_with_label", opening.is_some_and(|phrase| phrase.concepts.meets(Concepts::LABELS)));
    features.flag("all_label", Label::of(text, candidate.mention.clone()).is_some_and(|label| label.fit == Fit::Whole));
    features.flag("digits", name.contains(|letter: char| letter.is_ascii_digit()));
    features.flag("capitals", !name.contains(char::is_lowercase));
    features.flag("lower_start", name.starts_with(char::is_lowercase));
    features.flag("mostly_lower", lower_words * 2 >= words);
    features.flag("short", candidate.same.len() <= 3);
    features.flag("full_stop", name.ends_with(['.', '!']) && !last_phrase(text, last).has(LegalForm) && words > 2);
    features.flag("bracket", name.starts_with('('));
    features.flag("website", meaning.spans_in(&candidate.mention.bytes).any(|span| span.kind == SpanKind::Website));
    features.flag("other_script", !candidate.same.is_ascii());
    features.step("words", words as f32, &[2.0, 3.0, 5.0, 7.0]);
    features.add(&["is", LineKind::of(text, &candidate.mention).name()]);
}

/// Segments stacked on `at` in one direction, as long as no wide space parts them.
fn stacked<'a>(
    text: &Text<'a>,
    at: At,
    step: fn(&crate::layout::Segment) -> Option<usize>,
) -> impl Iterator<Item = At> + use<'a> {
    let (text, mut previous) = (*text, text.segment(at));
    text.walk(at, step).take_while(move |&next| {
        let (near, far) = (std::mem::replace(&mut previous, text.segment(next)), text.segment(next));
        -near.rect.overlap_y(far.rect) < 2.2 * near.size.max(far.size)
    })
}

/// The party label that heads the lines a name stands in, and how many lines lie between.
fn heading(text: &Text, candidate: &Candidate) -> Option<(Concepts, usize)> {
    let party = |label: Label| {
        (label.fit <= Fit::End && !label.remote)
            .then_some(label.concepts & Concepts::PARTY_LABELS)
            .filter(|concepts| !concepts.is_empty())
    };
    let line = |at: At| {
        let own = after_label(text, text.whole(at));
        let alone = Label::of(text, text.whole(at))
            .filter(|label| label.fit <= Fit::Start)
            .map(|label| Label { fit: Fit::Whole, ..label });
        Label::left_of(text, &own)
            .filter(|label| !label.busy && !text.printed(&own).is_empty())
            .and_then(party)
            .map(|concepts| (concepts, 1))
            .or_else(|| Some((party(alone?)?, 0)))
    };
    let mut above = stacked(text, candidate.mention.at, |segment| segment.above).take(4).enumerate();
    candidate.left.clone().filter(|label| !label.busy).and_then(party).map(|concepts| (concepts, 0)).or_else(|| {
        above.find_map(|(steps, at)| {
            line(at)
                .filter(|(concepts, _)| *concepts != Attention.into())
                .map(|(concepts, more)| (concepts, steps + more))
        })
    })
}

/// A name and its address in one small line, as above the window of an envelope or in a footer.
fn is_one_line_address(text: &Text, at: At) -> bool {
    let parts = parts(text, text.whole(at));
    parts.len() >= 3
        && LineKind::of(text, &parts[0]) == LineKind::Words
        && parts[1..].iter().any(|part| LineKind::of(text, part) == LineKind::Address)
}

fn describe_surroundings(text: &Text, candidate: &mut Candidate, last: &Mention, first_address: Option<At>) {
    let at = candidate.mention.at;
    let (segment, page) = (text.segment(at), &text.pages[at.page]);
    let kind = |at: At| LineKind::of(text, &text.whole(at));
    let rest = parts(text, Mention { at: last.at, bytes: last.bytes.end..text.segment(last.at).text.len() });
    let beneath = stacked(text, last.at, |segment| segment.below).take(6).map(kind);
    let following: Vec<LineKind> = rest.iter().map(|part| LineKind::of(text, part)).chain(beneath).take(7).collect();
    let above: Vec<At> = stacked(text, at, |segment| segment.above).take(3).collect();
    let heading = heading(text, candidate);

    let features = &mut candidate.features;
    let name_of = |kind: Option<&LineKind>| kind.map_or("nothing", |kind| kind.name());
    features.add(&["next", name_of(following.first())]);
    features.add(&["next", name_of(following.first()), name_of(following.get(1))]);
    for kind in [LineKind::Address, LineKind::Contact, LineKind::Registration, LineKind::Bank] {
        if following.contains(&kind) {
            features.add(&["followed_by", kind.name()]);
        }
    }
    let same_block = above.first().filter(|&&upper| text.share_a_block(at, upper));
    features.add(&["previous", name_of(same_block.map(|&upper| kind(upper)).as_ref())]);
    features.flag("after_person", same_block.is_some_and(|&upper| text.meaning(upper).concepts.has(GivenName)));
    features.flag(
        "after_legal_form",
        same_block.is_some_and(|&upper| last_phrase(text, &text.whole(upper)).has(LegalForm)),
    );
    features.flag(
        "after_honorific",
        same_block.is_some_and(|&upper| Vocabulary::get().meaning(&text.meaning(upper).folded.key).has(Honorific)),
    );
    features.flag(
        "before_legal_form",
        text.walk(last.at, |segment| segment.below)
            .next()
            .is_some_and(|lower| text.share_a_block(at, lower) && last_phrase(text, &text.whole(lower)).has(LegalForm)),
    );
    features.flag(
        "before_attention",
        text.walk(last.at, |segment| segment.below)
            .next()
            .is_some_and(|lower| text.meaning(lower).concepts.has(Attention)),
    );
    features.flag(
        "larger_than_previous",
        same_block.is_some_and(|&upper| {
            segment.size > 1.1 * text.segment(upper).size || segment.bold && !text.segment(upper).bold
        }),
    );
    features.flag(
        "smaller_than_previous",
        same_block.is_some_and(|&upper| {
            segment.size < 0.9 * text.segment(upper).size || !segment.bold && text.segment(upper).bold
        }),
    );
    features.flag("one_line_address", candidate.mention.bytes.start == 0 && is_one_line_address(text, at));
    features.flag("under_one_line_address", above.iter().take(2).any(|&upper| is_one_line_address(text, upper)));
    features.flag(
        "figure_beside",
        text.walk(at, |segment| segment.right).next().is_some_and(|right| {
            kind(right) == LineKind::Figures && !text.meaning(right).concepts.meets(Concepts::LABELS)
        }),
    );
    features.flag(
        "by_picture",
        page.page.pictures.iter().any(|picture| {
            picture.height() < 0.3 * page.page.height && picture.grown(3.0 * segment.size).intersects(segment.rect)
        }),
    );

    features.step("line", segment.line as f32, &[1.0, 2.0, 4.0, 8.0]);
    if let Some(address) = first_address.filter(|address| address.page == at.page) {
        let lines_before = text.segment(address).line.checked_sub(text.segment(last.at).line);
        features.add(&["before_first_address", lines_before.map_or("after", |lines| ordinal(lines.min(5)))]);
    }
    features.flag("shares_line", page.layout.lines[segment.line].segments.len() > 1);
    features.flag("last_lines", segment.line + 4 >= page.layout.lines.len());
    let sort = ["legal_form", "person"]
        .into_iter()
        .find(|sort| features.has(sort))
        .or(features.has_all(&["holds", Trade.name()]).then_some("trade"))
        .unwrap_or("plain");
    features.add(&[
        "in_block",
        if same_block.is_some_and(|&upper| kind(upper) == LineKind::Words) { "under_words" } else { "first" },
        sort,
    ]);
    if let Some((concepts, steps)) = heading {
        for concept in concepts.iter() {
            features.add(&["under", concept.name()]);
            if steps == 0 {
                features.add(&["right_under", concept.name()]);
            }
            features.add(&["under_any", ordinal(steps.min(2)), sort]);
        }
    }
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

pub fn matches_domain(name: &str, domain: &str) -> bool {
    let shared = name.bytes().zip(domain.bytes()).take_while(|(a, b)| a == b).count();
    are_related(name, domain) || shared >= 6
}

/// What one mention of a name shows holds for all of them.
fn describe_across_mentions(text: &Text, candidates: &mut [Candidate]) {
    const TELLING: [&str; 4] = ["one_line_address", "legal_form", "last_lines", "under_one_line_address"];
    let domains = domains(text);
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
    let labelled = [Vendor, Buyer].map(|concept| (concept, labelled(concept)));
    let largest = candidates.iter().map(|candidate| text.segment(candidate.mention.at).size).fold(0.0, f32::max);
    let is_company = |name: &&Candidate| name.features.has("legal_form") && !name.features.has("wrapped");
    let companies: Vec<At> = candidates.iter().filter(is_company).map(|name| name.mention.at).collect();
    let mut addresses = 0;
    for candidate in candidates {
        let (key, features) = (&candidate.same, &mut candidate.features);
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
