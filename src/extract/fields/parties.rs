//! The names of the two parties, chosen together.

use indexmap::IndexMap;

use super::Reader;
use crate::extract::candidates::{Candidate, Parties, names};
use crate::extract::context::Context;
use crate::extract::labels::{Fit, Label};
use crate::extract::ranker::{Choice, Precedence, Ranking};
use crate::extract::text::Text;
use crate::extract::together;
use crate::extract::totals::Agreement;
use crate::extract::trust::RIVAL;
use crate::extract::weights::{Features, compared};
use crate::model::{Alternative, Class, Field, Record, Role};
use crate::parse::{self, Concept, Concepts, Cue, Folded};

/// From this probability on, a party's name says whose the things around it are.
const LIKELY_PARTY: f32 = 0.6;
/// Two names of one block with at most so many segments between them are lines of one address.
const LINES_OF_A_NAME: usize = 3;
/// The most confidence in one of two names that nothing tells apart.
const EITHER: f32 = 0.7;
/// Where one name is in doubt, and where both are, a party's value is marked below this.
const SURE_BESIDE_DOUBTS: [f32; 2] = [0.98, 0.995];

impl Reader<'_> {
    /// Where the parties stand, and the names that could be the other party's.
    pub(super) fn read_parties(
        &self,
        names: &[Candidate],
        fields: &mut IndexMap<String, Field>,
    ) -> (Parties, Vec<String>) {
        let both = [self.class.party_field().map_or("vendor_name", |spec| &spec.name), "buyer_name"];
        let pools = both.map(|name| self.with_learned(name, names));
        let mut rankings = [0, 1].map(|at| self.rank(both[at], &pools[at]));
        let is_order = self.class.name == Class::PURCHASE_ORDER;
        let shops = (self.class.name == Class::RECEIPT && self.text.is_scan()).then(|| rankings[0].clone());
        together::choose(self.judge, "parties", &both, &mut rankings, &|picks| {
            let mut features =
                describe(&self.text, self.class, picks[usize::from(is_order)], picks[usize::from(!is_order)]);
            shops.iter().for_each(|shops| describe_shop(shops, picks[0], &mut features));
            Some(features)
        });
        for (name, ranking) in both.into_iter().zip(&rankings) {
            let mut field = self.verdict(name, ranking, Agreement::Untested);
            let is_unknown_buyer = name == both[1] && !self.context.knows_buyer(ranking);
            if is_unknown_buyer && let Some(twin) = twin_of(&self.text, ranking) {
                let reason = format!("It could also be “{}”", twin.value);
                (field.confidence, field.needs_review, field.reason) = (field.confidence.min(EITHER), true, reason);
                if field.runners_up.iter().all(|known| *known.value != *twin.value) {
                    let (value, evidence) = (twin.value.as_str().into(), Some(twin.evidence.clone()));
                    field.runners_up.insert(0, Alternative { value, confidence: 1.0 - EITHER, evidence });
                }
            }
            // Of the ways a name is printed, the one with its legal form is the proper one.
            let chosen = ranking[0].candidate.filter(|chosen| !chosen.features.has("legal_form"));
            let is_fuller =
                |other: &&Candidate| chosen.is_some_and(|it| it.same == other.same) && other.features.has("legal_form");
            if let Some(fullest) = names.iter().find(is_fuller) {
                (field.value, field.evidence) = (Some(fullest.value.as_str().into()), Some(fullest.evidence.clone()));
            }
            fields.insert(name.to_owned(), field);
        }
        let [party, mut buyer] = rankings;
        // A shop's customer is rarely printed, and must not claim the shop's address.
        if self.class.field("buyer_name").is_none()
            && buyer[0].candidate.is_some_and(|name| name.label_among(Concepts::PARTY_LABELS).is_empty())
        {
            buyer[0].probability = 0.0;
        }
        let mentions = |ranking: &Ranking| {
            let chosen = ranking[0].candidate.filter(|_| ranking[0].probability > LIKELY_PARTY);
            let is_chosen = |name: &&Candidate| {
                chosen.is_some_and(|it| name.same == it.same || name.same.len() > 3 && it.same.starts_with(&name.same))
            };
            names.iter().filter(is_chosen).map(|name| name.mention.clone()).collect()
        };
        let keys = party.iter().filter_map(|choice| choice.candidate).map(|name| name.same.clone()).collect();
        let (issuer, addressee) = if is_order { (&buyer, &party) } else { (&party, &buyer) };
        let is_other_party = |choice: &Choice| {
            let pair = choice.candidate.zip(addressee[0].candidate);
            choice.probability > RIVAL && pair.is_some_and(|(rival, other)| rival.same == other.same)
        };
        let are_in_doubt = issuer.iter().any(is_other_party);
        (Parties { issuer: mentions(issuer), addressee: mentions(addressee), are_in_doubt }, keys)
    }
}

/// A marketplace prints its own name, number and domain around the company that it says has sold. Other labels of a
/// vendor may as well head a maker, a carrier or a factor.
pub fn is_named_seller(text: &Text, name: &Candidate) -> bool {
    let says_sold_by = |label: &Label| {
        let printed = text.printed(&label.mention);
        let said = || parse::cues(printed, &Folded::new(printed), text.language);
        !label.remote
            && !label.has_other_value
            && label.fit == Fit::Whole
            && said().iter().any(|it| it.cue == Cue::SoldBy)
    };
    name.features.has("legal_form") && !name.features.has("wrapped") && name.labels().any(says_sold_by)
}

/// Japanese and Chinese close an addressee's name with a word that leaves no doubt. A contact may have it too.
pub fn by_closing_word(name: &Candidate, of_addressee: bool) -> Precedence {
    let has = |feature| name.features.has(feature);
    let is_company = names::holds_legal_form(name);
    match of_addressee {
        true if has("addressed") && is_company => Precedence::For,
        false if has("addressed") => Precedence::Against,
        false if has("another_is_addressed") && is_company => Precedence::For,
        _ => Precedence::Nothing,
    }
}

/// Who the parties are is one question. While it is asked about a name, their other values must be surer to be left out
/// of it: a tax id is told from the other party's by the name that it stands under.
pub fn doubt_together(class: &Class, context: &Context, record: &mut Record) {
    let name_of = |role: Role| class.field_for(role).map(|spec| &spec.name);
    let is_doubted = |name: &&String| record.fields.get(*name).is_some_and(|it| it.needs_review && it.value.is_some());
    let doubted = [Role::Issuer, Role::Buyer].into_iter().filter_map(name_of).filter(is_doubted).count();
    let Some(least) = doubted.checked_sub(1).filter(|_| context.profile.is_none()).map(|it| SURE_BESIDE_DOUBTS[it])
    else {
        return;
    };
    for name in [Role::Issuer, Role::Buyer, Role::IssuerTaxId, Role::BuyerTaxId].into_iter().filter_map(name_of) {
        let Some(field) = record.fields.get_mut(name).filter(|it| !it.needs_review && it.confidence < least) else {
            continue;
        };
        if field.value.as_deref().is_some_and(|value| !context.is_own(value)) {
            (field.needs_review, field.reason) = (true, "It depends on who the parties are".to_owned());
        }
    }
}

/// A company and its contact stand in either order. The other of the two, if no word says which is which.
fn twin_of<'a>(text: &Text, ranking: &Ranking<'a>) -> Option<&'a Candidate> {
    const TELLING: [Concept; 5] =
        [Concept::LegalForm, Concept::Trade, Concept::GivenName, Concept::Honorific, Concept::Attention];
    let is_plain = |it: &&Candidate| {
        !text.meaning(it.mention.at).concepts.has_any(&TELLING)
            && it.features.has("whole_segment")
            && it.features.has_all(&["is", "words"])
            && it.features.has_all(&["form_words", "none"])
            && !it.features.has("wrapped")
            && it.value.contains(' ')
    };
    let upper = ranking[0].candidate.filter(is_plain).filter(|it| it.features.has_all(&["among_names", "0", "1"]))?;
    let under = text.walk(upper.mention.at, |segment| segment.below).next()?;
    ranking.iter().filter_map(|it| it.candidate).filter(is_plain).find(|it| it.mention.at == under)
}

fn describe(text: &Text, class: &Class, issuer: Option<&Candidate>, addressee: Option<&Candidate>) -> Features {
    let mut features = Features::default();
    let kind = |name: Option<&Candidate>| match name {
        None => "absent",
        Some(name) if name.features.has("legal_form") => "company",
        Some(_) => "other",
    };
    if class.field("buyer_name").is_some() {
        features.add(&["are", kind(issuer), kind(addressee)]);
    }
    let Some((issuer, addressee)) = issuer.zip(addressee) else { return features };
    let (own, other) = (issuer.mention.at, addressee.mention.at);
    if names::are_related(&issuer.same, &addressee.same) {
        features.add(&["one_party"]);
        features.flag("one_name", issuer.same == addressee.same);
    } else if text.share_a_block(own, other) {
        features
            .add(&["one_block", if own.segment.abs_diff(other.segment) <= LINES_OF_A_NAME { "near" } else { "apart" }]);
    } else if own.page == other.page {
        let (own, other) = (text.segment(own), text.segment(other));
        let down = compared(own.rect.top, other.rect.top, own.size);
        features.add(&["issuer_stands", down, compared(own.rect.left, other.rect.left, own.size)]);
    }
    features
}

/// Names are ranked mostly by what invoices show, which holds less on a scanned slip. So a few plain signs are weighed
/// again, against how far that ranking can be trusted there.
fn describe_shop(ranking: &Ranking, shop: Option<&Candidate>, features: &mut Features) {
    const SIGNS: [&str; 8] = [
        "head",
        "head_numbered",
        "head_over",
        "head_under",
        "head_in_small_letters",
        "unsure_reading",
        "wrapped",
        "capitals",
    ];
    let is_shop = |it: &&Choice| it.candidate.map(|it| &it.same) == shop.map(|it| &it.same);
    features.odds("shop_odds", ranking.iter().find(is_shop).map_or(0.0, |it| it.probability));
    features.flag("no_shop", shop.is_none());
    let own = shop.iter().flat_map(|shop| &shop.features.0);
    features.0.extend(own.filter(|feature| SIGNS.contains(&feature.name())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_more_names_are_in_doubt_the_surer_a_tax_id_must_be() {
        const NAMES: [&str; 4] = ["vendor_name", "buyer_name", "vendor_tax_id", "buyer_tax_id"];
        let cases = [
            ([0.95, 0.95, 0.95, 0.99], [false, false, false, false]),
            ([0.6, 0.99, 0.95, 0.99], [true, false, true, false]),
            ([0.6, 0.6, 0.999, 0.99], [true, true, false, true]),
        ];
        for (confidences, marks) in cases {
            let field = |confidence: f32| Field {
                value: Some("x".into()),
                confidence,
                needs_review: confidence < crate::extract::trust::SURE,
                ..Field::default()
            };
            let fields = NAMES.map(str::to_owned).into_iter().zip(confidences.map(field)).collect();
            let mut record = Record { fields, ..Record::default() };
            doubt_together(Class::built_in_named(Class::INVOICE).unwrap(), &Context::default(), &mut record);
            assert_eq!(NAMES.map(|name| record.fields[name].needs_review), marks);
        }
    }
}
