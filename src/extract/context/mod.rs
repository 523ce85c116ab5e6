//! What the store knows about one document beyond its page: the user's company, the folder and the issuer's history.
//!
//! It gives the ranker features of what is printed, and settles doubts by named rules. It supplies no value.

mod addressee;
pub mod history;
mod home;
mod known;
mod own;
mod sighting;
pub mod sums;

pub use own::Own;
pub use sighting::{issuer_of, objects, sighting, template_key};

use super::candidates::Candidate;
use super::country::Whereabouts;
use super::fields::Fields;
use super::ranker::{Ranking, Relation};
use super::sought::Sought;
use super::text::Text;
use super::trust::{RIVAL, SURE};
use super::{accounts, currency, issuer};
use crate::model::{Alternative, Class, Field, Knowledge, Profile, Record, Role, Sighting, Template};
use crate::parse::{self, Concept};

/// The confidence of a value that the company or an approval vouches for, and how likely it must be to begin with.
const VOUCHED: f32 = 0.99;
const LIKELY: f32 = 0.7;
/// The confidence of a value that the page and the store disagree about.
const DISPUTED: f32 = 0.5;
const IBAN: &str = "iban";

/// The default knows nothing.
#[derive(Default)]
pub struct Context<'a> {
    knowledge: Option<&'a Knowledge>,
    pub profile: Option<&'a Profile>,
    /// The user's company, as far as it is to be taken for the buyer here.
    own: Own,
    /// Only while the issuer has no profile, which knows better.
    template: Option<&'a Template>,
    /// The template speaks against the document as it is read alone.
    is_disputed: bool,
}

fn field_for<'a>(class: &Class, record: &'a Record, role: Role) -> Option<&'a Field> {
    record.fields.get(&class.field_for(role)?.name)
}

fn has_own_label(sought: &Sought, candidate: &Candidate) -> bool {
    candidate.labels().any(|label| !label.remote && sought.relation(label).0 == Relation::Own)
}

fn vouch(field: &mut Field, reason: &str) {
    (field.needs_review, field.confidence) = (false, field.confidence.max(VOUCHED));
    reason.clone_into(&mut field.reason);
}

fn dispute(field: &mut Field, reason: String, other: Option<&Field>) {
    (field.needs_review, field.confidence, field.reason) = (true, field.confidence.min(DISPUTED), reason);
    if let Some((value, evidence)) = other.and_then(|other| Some((other.value.clone()?, other.evidence.clone()))) {
        field.runners_up.retain(|known| known.value != value);
        field.runners_up.insert(0, Alternative { value, confidence: DISPUTED, evidence });
    }
}

impl<'a> Context<'a> {
    pub fn of(
        text: &Text,
        knowledge: &'a Knowledge,
        profile: Option<&'a Profile>,
        class: &Class,
        (unaided, sighting): (&Fields, Option<&Sighting>),
    ) -> Self {
        let mut own = Own::of(&knowledge.company);
        let template = sighting.and_then(|it| knowledge.folder.templates.get(&template_key(it, &own)?));
        let template = template.filter(|_| profile.is_none());
        if addressee::bills_another(text, class, &own, unaided) {
            own = Own::default();
        }
        // A person approved such an account as this issuer's: it is a factor's.
        let is_factors = |iban: &String| {
            !knowledge.folder.company.ibans.is_empty() && profile.is_some_and(|it| history::is_usual(it, IBAN, iban))
        };
        own.ibans.retain(|iban| !is_factors(iban));
        let is_disputed = template.zip(sighting).is_some_and(|(template, sighting)| objects(template, sighting));
        Self { knowledge: Some(knowledge), profile, own, template, is_disputed }
    }

    /// False if a second reading would only agree with the first.
    pub fn may_change(&self, text: &Text, class: &Class, unaided: &Record) -> bool {
        let Some(knowledge @ Knowledge { company, folder, .. }) = self.knowledge else { return false };
        let knows_something = !company.facts().is_empty()
            || *folder != Default::default()
            || text.is_scan() && !knowledge.profiles().is_empty();
        let value = |role| field_for(class, unaided, role).and_then(|field| field.value.as_deref());
        let lacks = |role, printed: &dyn Fn() -> Vec<Candidate>| {
            !value(role).is_some_and(|value| self.own.has(value)) && !printed().is_empty()
        };
        let is_buyers = |name: &str| matches!(class.role_of(name), Some(Role::Buyer | Role::BuyerTaxId));
        let is_users = |value: &str| {
            let key = parse::name_key(value);
            self.own.has(value)
                || self.own.is_within(&key)
                || folder.bystanders.contains(&key)
                || self.is_own_street(&key)
        };
        let mut of_issuer = unaided.fields.iter().filter(|(name, _)| !is_buyers(name));
        self.profile.is_some()
            || knows_something
                && (self.is_disputed
                    || unaided.fields.values().any(|field| field.needs_review)
                    || of_issuer.any(|(_, field)| field.value.as_deref().is_some_and(is_users))
                    || lacks(Role::Buyer, &|| own::printed_names(text, &self.own.names))
                    || lacks(Role::BuyerTaxId, &|| own::printed_tax_ids(text, &self.own.tax_ids)))
    }

    /// The known names and tax ids that are printed but are not among a field's candidates.
    pub fn missing(&self, text: &Text, class: &Class, name: &str, known: &[Candidate]) -> Vec<Candidate> {
        let mut printed = match class.role_of(name) {
            Some(Role::Buyer) => own::printed_names(text, &self.own.names),
            Some(Role::BuyerTaxId) => own::printed_tax_ids(text, &self.own.tax_ids),
            Some(Role::IssuerTaxId) => {
                own::printed_tax_ids(text, &self.profile.map(issuer::tax_keys).unwrap_or_default())
            }
            _ => Vec::new(),
        };
        printed.retain(|it| known.iter().all(|known| known.same != it.same));
        printed
    }

    /// Whether the likeliest buyer is the user's company, or the issuer's documents have taught where it stands.
    pub fn knows_buyer(&self, ranking: &Ranking) -> bool {
        self.profile.is_some() || ranking[0].candidate.is_some_and(|it| self.is_own(&it.value))
    }

    /// Whether it is the name or a number of the user's company.
    pub fn is_own(&self, value: &str) -> bool {
        self.own.has(value)
    }

    pub fn day_first(&self, text: &Text, whereabouts: &Whereabouts) -> Option<bool> {
        home::day_first(self.knowledge.filter(|_| whereabouts.issuer.is_none())?, text)
    }

    /// Gives a sign that several currencies share the meaning that it has at home.
    pub fn settle_sign(&self, ranking: &Ranking, whereabouts: &Whereabouts, field: &mut Field) {
        let knowledge = self.knowledge.filter(|_| field.needs_review && whereabouts.issuer.is_none());
        let Some((knowledge, sign)) = knowledge.zip(ranking[0].candidate.and_then(currency::unsettled_sign)) else {
            return;
        };
        let of_sign = ranking.iter().filter(|it| it.candidate.is_some_and(|it| sign.contains(&it.value.as_str())));
        let is_the_sign = of_sign.map(|it| it.probability).sum::<f32>() >= LIKELY;
        if let Some(code) = home::currency(knowledge, sign).filter(|_| is_the_sign) {
            let reason = "What this sign means on your company's documents".to_owned();
            let evidence = field.evidence.take();
            *field = Field { value: Some(code.into()), confidence: SURE, reason, evidence, ..Field::default() };
        }
    }

    /// Takes away a doubt that the store has the answer to, and raises one where the issuer's habits are broken.
    pub fn settle(&self, text: &Text, class: &Class, name: &str, ranking: &Ranking, field: &mut Field) {
        let (Some(knowledge), Some(sought)) = (self.knowledge, Sought::of(&class.name, name)) else { return };
        let role = class.role_of(name);
        let Some(best) = ranking[0].candidate else {
            let is_unprinted = match role {
                Some(Role::BuyerTaxId) => {
                    !self.own.tax_ids.is_empty()
                        && !ranking.iter().filter_map(|it| it.candidate).any(|it| has_own_label(&sought, it))
                }
                Some(Role::Currency) => ranking.len() == 1 && !text.is_scan() && knowledge.company.currency.is_some(),
                _ => false,
            };
            if field.needs_review && is_unprinted {
                vouch(field, "Not printed");
            }
            let Some(profile) = self.profile else { return };
            if field.needs_review && history::stays_empty(text, profile, name, &sought, ranking) {
                vouch(field, "This issuer does not print it");
            } else if name == IBAN && history::usually_has(profile, name) {
                dispute(field, "Not found, though this issuer usually prints one".to_owned(), None);
            }
            return;
        };
        let is_likely = ranking[0].probability >= LIKELY;
        let is_known_issuer = || knowledge.profiles_with(&issuer::name_mark(&best.same)).next().is_some();
        match role {
            Some(Role::Buyer | Role::BuyerTaxId) if is_likely && self.own.has(&best.value) => {
                vouch(field, "Your company");
            }
            Some(Role::Number) if self.profile.is_some_and(|it| history::is_odd_number(it, &best.value)) => {
                dispute(field, "This issuer's numbers have looked different so far".to_owned(), None);
            }
            Some(Role::Issuer) if text.is_scan() && ranking[0].probability >= SURE && is_known_issuer() => {
                vouch(field, "An issuer that you have approved");
            }
            _ if is_likely && field.needs_review && self.is_approved(role, name, best) => {
                vouch(field, "As approved for this issuer");
            }
            _ => {}
        }
    }

    /// Marks what the second reading changed on weaker grounds than the company or an approval.
    pub fn reconsider(&self, text: &Text, class: &Class, unaided: &Fields, record: &mut Record) {
        let found_ibans = self.knowledge.map_or(&[][..], |knowledge| &knowledge.folder.company.ibans);
        let is_debited = text.front_and_back().any(|at| text.meaning(at).concepts.has(Concept::YourAccount));
        let is_surely_own =
            |account: &str| self.is_own_account(&parse::key(account)) && (found_ibans.is_empty() || is_debited);
        if let Some(profile) = self.profile {
            sums::keep_those_that_add_up(&unaided.record, record);
            sums::read_charge(text, profile, record);
            return accounts::show_new(profile, unaided, &is_surely_own, record);
        }
        for (name, field) in &mut record.fields {
            let Some(alone) = unaided.record.fields.get(name) else { continue };
            let is_company = field.value.as_deref().is_some_and(parse::has_legal_form);
            // Only a rival can be ruled out. A doubt about the value itself stays.
            let had_rival = alone.runners_up.first().is_some_and(|rival| rival.confidence >= RIVAL);
            let is_ranked = matches!(class.role_of(name), Some(Role::Issuer | Role::Number)) && !text.is_scan();
            if is_ranked && alone.needs_review && alone.value == field.value && !had_rival && !is_company {
                field.clone_from(alone);
            }
            let Some(was) = alone.value.as_deref().filter(|_| alone.value != field.value) else { continue };
            let is_users = self.own.has(was) || self.own.is_within(&parse::name_key(was));
            match class.role_of(name) {
                Some(Role::Issuer) if is_users && !is_company && field.value.is_some() => {
                    dispute(field, format!("“{was}” is your own company; is this the issuer?"), None);
                }
                Some(Role::Issuer | Role::Number) if !is_users && !alone.needs_review && !is_company => {
                    dispute(field, format!("The page suggests “{was}”, but the other documents do not"), Some(alone));
                }
                _ if name == IBAN && is_users && !is_surely_own(was) => {
                    dispute(
                        field,
                        format!("{was} is on other issuers' documents too: yours, or a factor's"),
                        Some(alone),
                    );
                }
                _ => {}
            }
        }
    }

    /// What is left to do once the record is whole.
    pub fn conclude(&self, text: &Text, class: &Class, record: &mut Record) {
        if let Some(profile) = self.profile.filter(|_| class.has_totals()) {
            history::drop_answered(text, profile, record);
        }
        record.findings.extend(self.wrong_addressee(text, class, record));
    }

    fn is_approved(&self, role: Option<Role>, name: &str, candidate: &Candidate) -> bool {
        self.profile.is_some_and(|profile| {
            history::is_usual(profile, name, &candidate.value)
                || role == Some(Role::IssuerTaxId)
                    && issuer::tax_keys(profile).contains(&parse::tax_key(&candidate.value))
        })
    }

    /// A national account number is the end of its IBAN.
    fn is_own_account(&self, key: &str) -> bool {
        const SHORTEST_ACCOUNT: usize = 8;
        key.len() >= SHORTEST_ACCOUNT && self.own.ibans.iter().any(|iban| iban.ends_with(key))
    }

    fn is_own_street(&self, key: &str) -> bool {
        let mut streets = self.knowledge.iter().flat_map(|it| &it.folder.streets);
        !self.own.names.is_empty() && streets.any(|street| key.starts_with(street))
    }
}
