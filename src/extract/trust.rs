//! From a field's ranking to its value, a calibrated confidence, and the reason in a clerk's words.

use super::candidates::{Candidate, names};
use super::judge::{Claim, Judge, Question};
use super::labels::{Fit, Label};
use super::ranker::{Choice, Ranking, Relation};
use super::sought::{Pool, Sought};
use super::text::Text;
use super::totals::{self, Agreement};
use super::weights::{Features, log_odds, probability};
use crate::model::{Alternative, Class, Field, Origin};
use crate::parse;

/// Below this confidence a field is marked for review.
pub const SURE: f32 = 0.93;
/// No sum or check digit catches a misread name, so one from a scan must be surer.
const SURE_OF_SCANNED_NAME: f32 = 0.98;
/// The same for what no payment rests on: descriptive fields, and the absence of side facts such as a tip.
const SURE_ENOUGH: f32 = 0.5;
/// An empty field misleads less than a wrong one, least of all where its candidates are weak.
const SURE_OF_ABSENCE: f32 = 0.85;
const SURE_OVER_WEAK: f32 = 0.65;
/// What OCR is less sure of than this is a guess, however well it is placed, unless a sum bears it out.
const HALF_READ: f32 = 0.5;
/// Less likely runners-up are junk.
const WORTH_OFFERING: f32 = 0.02;
const MOST_OFFERED: usize = 3;
/// From this probability on, a runner-up is named as the reason for a doubt.
pub const RIVAL: f32 = 0.03;

pub struct Contest<'a> {
    pub name: &'a str,
    /// `None` for a user's field.
    pub sought: Option<Sought>,
    pub ranking: &'a Ranking<'a>,
    pub agreement: Agreement,
    /// It stands where the issuer's profile expects it.
    pub as_learned: bool,
    /// A label of a user's field is on the page, if only within other words.
    pub is_mentioned: bool,
}

impl Contest<'_> {
    pub fn field(&self, judge: &Judge, text: &Text) -> Field {
        let best = self.ranking[0];
        let calibrated = self.confidence(judge, text);
        let read = best.candidate.map_or(1.0, |candidate| reading_confidence(text, candidate));
        let confidence = if self.as_learned { calibrated.max(best.probability.min(read)) } else { calibrated };
        let is_guessed = read < HALF_READ && self.agreement != Agreement::Exact;
        let confidence = if is_guessed { confidence.min(read) } else { confidence };
        let descriptive = self
            .sought
            .is_some_and(|sought| matches!(sought.pool, Pool::Addresses | Pool::PaymentMethods | Pool::Terms));
        let is_side_fact =
            self.sought.map_or(!self.is_mentioned, |sought| sought.needs_label() || sought.pool == Pool::Bics);
        // A charge of nothing is the same as none, and an account number under its own label has no check to await.
        let is_undisputed = match self.name {
            "discount" | "shipping" | "tip" => {
                let is_nothing = |it: &&Choice| it.candidate.is_none_or(|it| it.amount.is_zero());
                is_nothing(&&best)
                    && self.ranking.iter().filter(is_nothing).map(|it| it.probability).sum::<f32>() > SURE
            }
            "subtotal" => best.candidate.is_some_and(|it| {
                let has_rival = self.ranking[1..].iter().any(|it| it.candidate.is_some() && it.probability > RIVAL);
                totals::is_named_sum(it) && !has_rival
            }),
            "bank_account" => {
                let has_check_digits = best.candidate.is_some_and(|it| parse::is_checked_account(&it.value));
                has_check_digits || best.probability > SURE && read > SURE
            }
            _ => false,
        };
        let least = match best.candidate {
            _ if descriptive => SURE_ENOUGH,
            None if is_side_fact => SURE_ENOUGH,
            None if self.sought.is_some_and(|sought| self.has_only_weak_candidates(&sought)) => SURE_OVER_WEAK,
            None if self.sought.is_some() => SURE_OF_ABSENCE,
            Some(_) if is_undisputed => SURE_ENOUGH,
            _ if text.is_scan() && self.sought.is_some_and(|sought| sought.pool == Pool::Names) => SURE_OF_SCANNED_NAME,
            _ => SURE,
        };
        let needs_review = confidence < least;
        let others = self.ranking[1..].iter().filter(|choice| choice.probability > WORTH_OFFERING);
        let alternative = |choice: &Choice| {
            let candidate = choice.candidate?;
            Some(Alternative {
                value: candidate.value.as_str().into(),
                confidence: choice.probability,
                evidence: Some(candidate.evidence.clone()),
            })
        };
        let mut field = Field {
            value: best.candidate.map(|candidate| candidate.value.as_str().into()),
            confidence,
            needs_review,
            confirmed: false,
            origin: best.candidate.map_or(Origin::Extracted, |candidate| candidate.origin),
            evidence: best.candidate.map(|candidate| candidate.evidence.clone()),
            reason: if needs_review { self.doubt(text) } else { self.grounds(text) },
            runners_up: others.filter_map(alternative).take(MOST_OFFERED).collect(),
        };
        if descriptive {
            withhold_if_doubted(&mut field);
        }
        field
    }

    /// Any page has dates and numbers. Those that are labelled as something else are no reason to doubt an empty field.
    fn has_only_weak_candidates(&self, sought: &Sought) -> bool {
        let rivals = self.ranking.iter().filter(|it| it.probability > RIVAL).filter_map(|it| it.candidate);
        let mut labels = rivals.flat_map(Candidate::labels).filter(|it| !it.remote);
        matches!(sought.pool, Pool::Dates | Pool::Identifiers)
            && labels.all(|it| !matches!(sought.relation(it).0, Relation::Own | Relation::Unknown))
    }

    /// The ranker's probability, corrected by how such answers fared on issuers left out of the fit.
    fn confidence(&self, judge: &Judge, text: &Text) -> f32 {
        let best = self.ranking[0];
        let claim = || Claim::value(best.candidate.map(|candidate| candidate.value.as_str()), None);
        judge.ask(|| Question::FieldTrust(self.name.to_owned()));
        let Some(sought) = self.sought else {
            let mut features = Features::default();
            features.add(&[if best.candidate.is_some() { "found" } else { "absent" }]);
            features.odds("odds", best.probability);
            features.flag("absent_but_mentioned", best.candidate.is_none() && self.is_mentioned);
            for sign in
                [&["likeness", "same"][..], &["likeness", "same", "beside"], &["beside", "colon"], &["has_digits"]]
            {
                best.candidate.iter().filter(|it| it.features.has_all(sign)).for_each(|_| features.add(sign));
            }
            let calibrated = probability(judge.score(&[(&["trust_own"], &features)], claim));
            return calibrated.min(best.candidate.map_or(1.0, |candidate| reading_confidence(text, candidate)));
        };
        let is_variant = |other: &&Choice| {
            sought.pool == Pool::Names
                && best
                    .candidate
                    .zip(other.candidate)
                    .is_some_and(|(best, other)| names::are_related(&best.same, &other.same))
        };
        let variants: f32 = self.ranking[1..].iter().filter(is_variant).map(|other| other.probability).sum();
        let scanned = text.is_scan();

        let mut shared = Features::default();

        shared.measure(&["variants"], log_odds(best.probability + variants) - log_odds(best.probability));
        let mut own = Features::default();
        let outcome = if best.candidate.is_some() { "found" } else { "absent" };
        shared.add(&["field", sought.heads[sought.heads.len() - 1], outcome]);
        own.add(&[outcome]);
        own.measure(&["odds"], log_odds(best.probability));
        own.measure(&["odds", if scanned { "scanned" } else { "digital" }], log_odds(best.probability) / 2.0);
        own.flag("scanned", scanned);
        own.flag("has_candidates", best.candidate.is_none() && self.ranking.len() > 1);
        if self.agreement != Agreement::Untested {
            own.add(&["sums", self.agreement.name(), outcome]);
        }
        if let Some(candidate) = best.candidate {
            own.flag(
                "unlabelled",
                sought.pool != Pool::Names && candidate.labels().all(|label| sought.relation(label).0 > Relation::Weak),
            );
            own.flag("repeated", !candidate.features.has_all(&["mentions", "0"]));
            own.flag("mended", candidate.mended);
            own.flag("parties_in_doubt", candidate.features.has("parties_in_doubt"));
            if sought.pool == Pool::Names {
                // A plain page has few names to mistake for each other.
                own.step("page_holds", text.pages[0].meanings.len() as f32, &[40.0, 70.0]);
                own.step("choices", self.ranking.len() as f32, &[4.0, 6.0]);
                own.flag(
                    "labelled",
                    candidate.labels().any(|it| !it.remote && it.fit == Fit::Whole && it.is(sought.own)),
                );
                let rival = self.ranking.get(1).map(|rival| (is_variant(&rival), rival.candidate));
                own.add(&[
                    "rival",
                    match rival {
                        Some((true, _)) => "variant",
                        Some((_, Some(_))) => "another",
                        _ => "none",
                    },
                ]);
                let signs = [
                    "in_domain",
                    "legal_form",
                    "largest",
                    "right_under",
                    "person",
                    "wrapped",
                    "whole_segment",
                    "extends_another",
                    "starts_another",
                    "by_company",
                ];
                signs.into_iter().for_each(|sign| own.flag(sign, candidate.features.has(sign)));
            }
            if scanned {
                own.measure(&["misread"], -(reading_confidence(text, candidate).max(0.3).ln()) * 5.0);
                own.flag("unsure_reading", reading_confidence(text, candidate) < 0.95);
            }
        }
        // However well a scanned name is ranked, a letter of it may be misread.
        let heads: &[&str] = if scanned && sought.pool == Pool::Names {
            &["trust_scanned_name"]
        } else {
            &["trust", trust_head(sought.pool)]
        };
        probability(judge.score(&[(&["trust"], &shared), (heads, &own)], claim))
    }

    fn grounds(&self, text: &Text) -> String {
        let Some(candidate) = self.ranking[0].candidate else { return "Not printed".to_owned() };
        let is_own = |label: &&Label| self.sought.is_none_or(|sought| sought.relation(label).0 <= Relation::Weak);
        let found = match candidate.labels().find(is_own) {
            _ if candidate.origin == Origin::Computed => format!("The sum of {}", candidate.evidence.text),
            _ if candidate.mended => format!("Read as “{}” and mended to fit the checks", candidate.evidence.text),
            _ if self.as_learned => "Stands where this issuer prints it".to_owned(),
            Some(label) => format!("Labelled “{}”", text.printed(&text.trimmed(label.mention.clone()))),
            None if candidate.features.has("in_domain") => "Matches the web or mail address".to_owned(),
            None => "Stands where such a value usually does".to_owned(),
        };
        if self.agreement == Agreement::Exact { format!("{found}; the amounts add up") } else { found }
    }

    fn doubt(&self, text: &Text) -> String {
        let rival = self.ranking.get(1).filter(|rival| rival.probability > RIVAL);
        match (self.ranking[0].candidate, rival.map(|rival| rival.candidate)) {
            (Some(best), _) if best.mended => {
                format!("Read as “{}”, which looks like a misreading", best.evidence.text)
            }
            (Some(best), _) if reading_confidence(text, best) < SURE => "The scan is hard to read here".to_owned(),
            (Some(_), Some(Some(rival))) => format!("It could also be “{}”", rival.evidence.text),
            (Some(_), Some(None)) => format!("Not sure that this is the {}", Class::words_of(self.name)),
            (Some(_), None) => "No label or check confirms it".to_owned(),
            (None, Some(Some(rival))) => format!("Not found for sure; it could be “{}”", rival.evidence.text),
            (None, _) => "Not found, though it may be printed".to_owned(),
        }
    }
}

/// What no payment rests on is worth no stop: a doubted value is left out, and offered instead.
pub fn withhold_if_doubted(field: &mut Field) {
    if !std::mem::take(&mut field.needs_review) {
        return;
    }
    let offered = field.value.take().map(|value| Alternative {
        value,
        confidence: field.confidence,
        evidence: field.evidence.take(),
    });
    field.runners_up.splice(..0, offered);
    field.reason = "Not found for sure".to_owned();
}

fn reading_confidence(text: &Text, candidate: &Candidate) -> f32 {
    text.segment(candidate.mention.at).confidence_of(&candidate.mention.bytes)
}

fn trust_head(pool: Pool) -> &'static str {
    match pool {
        Pool::Amounts => "trust_amount",
        Pool::Dates => "trust_date",
        Pool::Identifiers => "trust_number",
        Pool::Names => "trust_name",
        Pool::TaxIds | Pool::Ibans | Pool::Bics => "trust_account",
        Pool::Addresses | Pool::PaymentMethods | Pool::Terms => "trust_wording",
        Pool::Currencies => "trust_currency",
    }
}
