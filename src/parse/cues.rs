//! What a sentence says about paying: the phrases under `[payment]` in the vocabularies.
//!
//! They are apart from the concepts, which label values and so are features of the fit.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{Concept, Folded, Vocabulary, key};

/// A phrase of this many bytes is no other language's word by chance.
const TELLING_LENGTH: usize = 5;
/// How many words may stand between a negation and what it denies.
const NEGATION_REACH: usize = 2;
/// Phrases are looked up by so many of their first bytes.
const INDEXED_BYTES: usize = 4;
const ANY_LETTERS: char = '*';
const ANY_WORDS: char = '…';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Pay,
    Days,
    WorkingDays,
    Weeks,
    AtOnce,
    Net,
    /// The days are counted first, and the term runs on to the end of that month.
    MonthEnd,
    /// The days are counted from the end of the month.
    AfterMonthEnd,
    NextMonth,
    Discount,
    /// Its days and rates are not those of paying: interest, returns, warranty.
    OtherPeriod,
    /// Denies what follows it.
    Negation,
    /// Denies what it follows: "Discount: none".
    None,
    /// Makes a sentence an offer or a rule instead of a fact.
    Condition,
    /// Makes what stands beside it one of several ways.
    Or,
    Debit,
    Paid,
    /// Holds for what is paid, and for what will be debited.
    NoNeedToPay,
    /// Says that something was paid, which may be only a part.
    PaidBy,
    /// Says so only where it stands alone, as a stamp does.
    PaidMark,
    Method,
    /// A means that pays at the time of the purchase.
    Card,
    /// Heads who is owed, where a marketplace writes the invoice.
    SoldBy,
    ReverseCharge,
    IntraEu,
    Services,
    Exempt,
    Withholding,
    /// Kept back as a security, and so no tax.
    Retention,
    /// Paid beforehand, with or without an invoice.
    Deposit,
    /// Billed beforehand.
    Advance,
    /// Passed on without tax: a court's fee, a stamp duty, a deposit on crates.
    Outlay,
    OldDebt,
    FinalInvoice,
    Invoice,
    Reference,
    /// Labels a reference only where it opens its line.
    BareReference,
    /// Labels a reference only among the details of where to pay.
    LooseReference,
    /// Asks to have something quoted.
    Quote,
    Assignment,
    Payee,
    Replaces,
    Slip,
    /// Holds another cue's words, and means something else: "duty paid".
    Unrelated,
}

impl Cue {
    /// The cue that a concept's phrases are too.
    pub(super) fn of(concept: Concept) -> Option<Self> {
        Some(match concept {
            Concept::PaymentTerms => Self::Pay,
            Concept::Days => Self::Days,
            Concept::Immediately => Self::AtOnce,
            Concept::EarlyDiscount => Self::Discount,
            Concept::PaidMark => Self::PaidMark,
            Concept::PaymentMethod => Self::Method,
            Concept::ReverseCharge => Self::ReverseCharge,
            Concept::Withholding => Self::Withholding,
            Concept::InvoiceTitle => Self::Invoice,
            Concept::Assignment => Self::Assignment,
            Concept::AccountHolder => Self::Payee,
            _ => return None,
        })
    }

    /// It keeps its meaning within a longer phrase, and so does a shorter one within it.
    fn shows_through(self) -> bool {
        use Cue::*;
        matches!(self, Pay | Days | NextMonth | Invoice | Services | Card | Assignment | LooseReference | Quote)
    }
}

/// Letters that follow each other in a folded text.
struct Part {
    key: String,
    starts_word: bool,
    ends_word: bool,
    /// It starts in the word after the part before it.
    is_adjacent: bool,
}

struct Pattern {
    cue: Cue,
    language: &'static str,
    parts: Vec<Part>,
}

impl Pattern {
    fn new(cue: Cue, language: &'static str, phrase: &str) -> Self {
        let mut parts = Vec::new();
        for run in phrase.split(ANY_WORDS).map(str::trim) {
            for (index, piece) in run.split_inclusive("* ").map(str::trim).enumerate() {
                let (starts_word, ends_word) = (!piece.starts_with(ANY_LETTERS), !piece.ends_with(ANY_LETTERS));
                parts.push(Part { key: key(piece), starts_word, ends_word, is_adjacent: index > 0 });
            }
        }
        Self { cue, language, parts }
    }

    fn is_of(&self, language: Option<&str>) -> bool {
        let length: usize = self.parts.iter().map(|part| part.key.len()).sum();
        // What rules a word out in one language may be all that another has for it, as "incasso" is.
        let is_telling = match self.cue {
            Cue::Unrelated => length >= 2 * TELLING_LENGTH,
            _ => length >= TELLING_LENGTH || language.is_none(),
        };
        // "Pago por" is "paid by" in Portuguese, and "payment by" in Spanish.
        let is_telling = is_telling && (language.is_none() || !matches!(self.cue, Cue::PaidBy | Cue::PaidMark));
        is_telling || !self.parts[0].key.is_ascii() || self.language == "en" || language == Some(self.language)
    }

    /// The token after a match that starts at `start`.
    fn end_from(&self, folded: &Folded, start: usize) -> Option<usize> {
        let first = self.parts[0].end_from(folded, start)?;
        self.parts[1..].iter().try_fold(first, |next, part| {
            let last = if part.is_adjacent { next + 1 } else { usize::MAX };
            (next..last.min(folded.tokens.len())).find_map(|start| part.end_from(folded, start))
        })
    }

    fn has_gap(&self) -> bool {
        self.parts[1..].iter().any(|part| !part.is_adjacent)
    }
}

impl Part {
    fn end_from(&self, folded: &Folded, token: usize) -> Option<usize> {
        let is_here = |part: &[u8]| part[0] == self.key.as_bytes()[0] && part == self.key.as_bytes();
        let within = if self.starts_word {
            0
        } else {
            folded.word(token).as_bytes().windows(self.key.len()).position(is_here)?
        };
        let start = folded.tokens[token].key.start + within;
        let end = folded.key[start..].starts_with(&self.key).then_some(start + self.key.len())?;
        let last = token + folded.tokens[token..].iter().position(|token| token.key.end >= end)?;
        // A stem is not made of several short words.
        let fits =
            if self.ends_word { folded.tokens[last].key.end == end } else { last == token || self.key.len() > 6 };
        fits.then_some(last + 1)
    }
}

#[derive(Default)]
struct Patterns {
    by_start: FxHashMap<Vec<u8>, Vec<Pattern>>,
    /// Those that may start within a word.
    endings: Vec<Pattern>,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let mut patterns = Patterns::default();
    for (cue, language, phrase) in Vocabulary::get().cues() {
        let pattern = Pattern::new(*cue, language, phrase);
        let Part { key, starts_word, .. } = &pattern.parts[0];
        let start = key.bytes().take(INDEXED_BYTES).collect();
        if *starts_word { patterns.by_start.entry(start).or_default() } else { &mut patterns.endings }.push(pattern);
    }
    patterns
});

/// A cue in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Said {
    pub cue: Cue,
    pub bytes: Range<usize>,
    pub is_denied: bool,
}

/// The cues of a text, from left to right. With a `language`, the short words of others than it and English are left out.
pub fn cues(text: &str, folded: &Folded, language: Option<&str>) -> Vec<Said> {
    let mut found: Vec<(Range<usize>, &Pattern)> = Vec::new();
    for (start, token) in folded.tokens.iter().enumerate() {
        let rest = &folded.key.as_bytes()[token.key.start..];
        let starts = (1..=INDEXED_BYTES.min(rest.len())).filter_map(|length| PATTERNS.by_start.get(&rest[..length]));
        let endings = PATTERNS.endings.iter().filter(|pattern| pattern.parts[0].key.len() <= token.key.len());
        for pattern in starts.flatten().chain(endings).filter(|pattern| pattern.is_of(language)) {
            found.extend(pattern.end_from(folded, start).map(|end| (start..end, pattern)));
        }
    }
    let is_hidden = |(tokens, pattern): &&(Range<usize>, &Pattern)| {
        found.iter().any(|(longer, other)| {
            let covers = longer.start <= tokens.start && tokens.end <= longer.end && !other.has_gap();
            let outweighs = longer.len() > tokens.len() && !pattern.cue.shows_through() && !other.cue.shows_through();
            covers && (other.cue == Cue::Unrelated || outweighs)
        })
    };
    let bytes = |tokens: &Range<usize>| folded.tokens[tokens.start].text.start..folded.tokens[tokens.end - 1].text.end;
    let shown: Vec<_> = found.iter().filter(|it| !is_hidden(it)).map(|(tokens, it)| (tokens, it.cue)).collect();
    let said = |&(own, cue): &(&Range<usize>, Cue)| {
        let denies = |&(other, denial): &(&Range<usize>, Cue)| match denial {
            Cue::Negation if other.end <= own.start => {
                let between = &text[bytes(other).end..bytes(own).start];
                own.start - other.end <= NEGATION_REACH
                    && !between.contains(|letter: char| letter.is_ascii_digit() || ",.;:!-–(".contains(letter))
            }
            Cue::Negation => own.start < other.start && other.end < own.end,
            Cue::None => other.start == own.end && !text[bytes(other).end..].contains(char::is_alphanumeric),
            _ => false,
        };
        Said { cue, bytes: bytes(own), is_denied: shown.iter().any(denies) }
    };
    shown.iter().map(said).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn says(text: &str, cue: Cue) -> bool {
        cues(text, &Folded::new(text), None).iter().any(|said| said.cue == cue && !said.is_denied)
    }

    #[test]
    fn a_phrase_may_have_open_ends_and_gaps() {
        assert!(says("per SEPA-Firmenlastschrift", Cue::Debit));
        assert!(says("Wir buchen den Betrag am 3. Mai ab.", Cue::Debit));
        assert!(says("Sprzedaż zwolniona z VAT", Cue::Exempt));
        assert!(!says("Wir buchen Ihre Reise", Cue::Debit));
    }

    #[test]
    fn what_is_denied_or_part_of_another_phrase_is_not_said() {
        for text in ["Not yet paid", "Facture non acquittée", "Paid: no", "Delivered duty paid", "未付清"] {
            assert!(!says(text, Cue::PaidMark) && !says(text, Cue::Paid), "{text}");
        }
        assert!(says("Invoice no. 12 has been paid", Cue::Paid));
    }
}
