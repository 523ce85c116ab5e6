//! The fields of a built-in class: parties first, since they tell the country, and so the dates and the currency.

mod amounts;
mod listed_accounts;
mod parties;

pub use parties::doubt_together;

use std::borrow::Cow;
use std::sync::Arc;

use super::candidates::{Candidate, addresses, dates, identifiers, names, payment};
use super::context::{Context, history};
use super::country::{self, Whereabouts};
use super::judge::Judge;
use super::ranker::{self, Choice, Known, Precedence, Ranking};
use super::sought::{Pool, Sought};
use super::table::FoundTable;
use super::text::Text;
use super::totals::Agreement;
use super::trust::{self, Contest};
use super::weights::Features;
use super::{spots, together};
use crate::model::{Class, Field, Finding, FindingCode, Profile, Record};
use crate::parse;

pub struct Reader<'a> {
    pub judge: &'a Judge<'a>,
    pub text: Text<'a>,
    pub class: &'a Class,
    pub context: &'a Context<'a>,
    pub profile: Option<&'a Profile>,
    pub table: Option<&'a FoundTable>,
    /// A reading of the same tables with less context, whose candidates and amounts still hold.
    pub earlier: Option<&'a Fields>,
}

type Candidates = Arc<Vec<Candidate>>;

#[derive(Clone)]
pub struct Fields {
    pub record: Record,
    /// Every candidate, by field or kind, for finding a known value on the page.
    pub candidates: Vec<(Pool, Candidates)>,
    /// The names that could be the other party's, the likeliest first.
    pub party_keys: Vec<String>,
    pub tables: Arc<[FoundTable]>,
}

impl Fields {
    pub fn candidates(&self, pool: Pool) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(move |(known, _)| *known == pool).flat_map(|(_, candidates)| candidates.iter())
    }
}

impl Reader<'_> {
    pub fn read(mut self) -> Fields {
        let mut record = Record { class: self.class.name.clone(), ..Record::default() };
        let names = self.found(Pool::Names, &|| names::find(&self.text, self.table));
        let (parties, party_keys) = self.read_parties(&names, &mut record.fields);
        let whereabouts = Whereabouts::of(&self.text, &parties, self.table);
        let learned_order = self.profile.and_then(|profile| profile.day_first);
        let has_two_readings = self
            .text
            .front_and_back()
            .flat_map(|at| &self.text.meaning(at).spans)
            .any(|span| span.date().is_some_and(|date| date.swapped.is_some()));
        let day_first = self.text.conventions.day_first.or(learned_order);
        let by_country = || {
            country::day_first(&self.text, &whereabouts).or_else(|| self.context.day_first(&self.text, &whereabouts))
        };
        self.text.conventions.day_first = day_first.or_else(|| has_two_readings.then(by_country).flatten());
        record.conventions = self.text.conventions;

        let text = &self.text;
        let amounts = self.read_amounts(&whereabouts, &mut record);
        let identifiers = self.found(Pool::Identifiers, &|| identifiers::find(text, self.table));
        let wanted = |pool: Pool| self.targets().any(|(_, sought)| sought.pool == pool);
        let pools: [(Pool, &dyn Fn() -> Vec<Candidate>); 7] = [
            (Pool::Dates, &|| {
                let month_ends = self.class.field("statement_date").map(|_| dates::month_ends(text));
                [dates::find(text, self.table), month_ends.unwrap_or_default()].concat()
            }),
            (Pool::TaxIds, &|| identifiers::tax_ids(text, &identifiers, &parties)),
            (Pool::Ibans, &|| identifiers::ibans(text, &identifiers, &parties)),
            (Pool::Bics, &|| identifiers::bics(text)),
            (Pool::Addresses, &|| addresses::find(text, &parties)),
            (Pool::PaymentMethods, &|| payment::methods(text, self.table)),
            (Pool::Terms, &|| payment::terms(text, self.table)),
        ];
        let mut candidates: Vec<_> = pools
            .into_iter()
            .filter(|&(pool, _)| wanted(pool))
            .map(|(pool, find)| (pool, self.found(pool, find)))
            .collect();
        candidates.push((Pool::Identifiers, identifiers));
        for (pool, candidates) in &candidates {
            self.read_pool(*pool, candidates, &mut record);
        }
        if record.fields.get("iban").is_some_and(|iban| iban.value.is_some() && !iban.needs_review) {
            record.fields.get_mut("bank_account").into_iter().for_each(trust::withhold_if_doubted);
        }
        candidates.extend([(Pool::Amounts, amounts), (Pool::Names, names)]);
        let mut found = std::mem::take(&mut record.fields);
        record.fields = self
            .class
            .fields
            .iter()
            .map(|spec| (spec.name.clone(), found.swap_remove(&spec.name).unwrap_or_default()))
            .collect();
        Fields { record, candidates, party_keys, tables: Arc::default() }
    }

    /// The candidates of a pool. Some depend on who the parties are, and dates on their order.
    fn found(&self, pool: Pool, find: &dyn Fn() -> Vec<Candidate>) -> Candidates {
        let still_holds = |earlier: &&Fields| match pool {
            Pool::TaxIds | Pool::Ibans | Pool::Addresses => false,
            Pool::Dates => earlier.record.conventions == self.text.conventions,
            _ => true,
        };
        let known = self.earlier.filter(still_holds).and_then(|it| it.candidates.iter().find(|it| it.0 == pool));
        known.map_or_else(|| find().into(), |(_, candidates)| candidates.clone())
    }

    /// Only what tells the issuer, for a class that has no built-in fields.
    pub fn identify(self) -> Fields {
        let fields = self.class.fields.iter().map(|spec| (spec.name.clone(), Field::default())).collect();
        let record =
            Record { class: self.class.name.clone(), fields, conventions: self.text.conventions, ..Record::default() };
        let first_page = Text { pages: &self.text.pages[..self.text.pages.len().min(1)], ..self.text };
        let names = names::find(&first_page, self.table);
        let sought = Sought::of(Class::INVOICE, "vendor_name");
        let ranking = sought.map(|sought| {
            ranker::rank(&Judge::fitted(), &first_page, "issuer", &sought, &names, &|_| Known::default())
        });
        let party_keys =
            ranking.iter().flatten().filter_map(|choice| choice.candidate).map(|name| name.same.clone()).collect();
        Fields { record, candidates: vec![(Pool::Names, names.into())], party_keys, tables: Arc::default() }
    }

    /// An invoice that the buyer wrote has its parties where an order has them, and its number where a credit note has.
    fn sought(&self, name: &str) -> Option<Sought> {
        let as_elsewhere = match name {
            "vendor_name" => Sought::of(Class::PURCHASE_ORDER, "merchant_name"),
            "buyer_name" => Sought::of(Class::PURCHASE_ORDER, name),
            "invoice_number" => Sought::of(Class::CREDIT_NOTE, name),
            _ => None,
        };
        as_elsewhere
            .filter(|_| self.class.name == Class::INVOICE && self.text.is_self_billed())
            .or_else(|| Sought::of(&self.class.name, name))
    }

    fn targets(&self) -> impl Iterator<Item = (&str, Sought)> {
        self.class
            .fields
            .iter()
            .filter_map(|spec| Some((spec.name.as_str(), Sought::of(&self.class.name, &spec.name)?)))
    }

    /// A field's candidates: those of its kind, and any other that is known or stands at a learned spot.
    fn with_learned<'c>(&self, name: &str, candidates: impl Into<Cow<'c, [Candidate]>>) -> Cow<'c, [Candidate]> {
        let mut candidates = candidates.into();
        let spot = self.profile.and_then(|profile| profile.spots.get(name)?.as_ref());
        let mut more = self.context.missing(&self.text, self.class, name, &candidates);
        if let Some((spot, spec)) = spot.zip(self.class.field(name)) {
            more.extend(spots::missing_at(&self.text, spot, spec.kind, &candidates));
        }
        if !more.is_empty() {
            candidates.to_mut().extend(more);
        }
        candidates
    }

    fn known(&self, name: &str, sought: &Sought, candidate: Option<&Candidate>) -> Known {
        let mut known = spots::known(&self.text, self.profile.and_then(|profile| profile.spots.get(name)), candidate);
        let Some(candidate) = candidate else { return known };
        // The account to pay is never the one that is debited, and is the factor's where the debt is assigned.
        if candidate.features.has(identifiers::DEBITED) {
            known.precedence = known.precedence.min(Precedence::Against);
        } else if candidate.features.has(identifiers::ASSIGNED) {
            known.precedence = Precedence::For;
        }
        if known.precedence == Precedence::Nothing && sought.pool == Pool::Names {
            known.precedence = parties::by_closing_word(candidate, sought.heads.contains(&"addressee"));
        }
        let is_untaught = self.profile.is_none_or(|it| !it.spots.contains_key(name));
        if name == "vendor_name" && is_untaught && parties::is_named_seller(&self.text, candidate) {
            known.precedence = Precedence::Stated;
        }
        self.context.describe(&self.text, (self.class, name, sought), candidate, &mut known);
        known
    }

    /// Whether the issuer's approved documents have this value's place, or this currency.
    fn is_as_learned(&self, name: &str, candidate: Option<&Candidate>) -> bool {
        let Some(profile) = self.profile else { return false };
        match candidate {
            Some(it) if name == "currency" => history::is_usual_currency(profile, it),
            _ => {
                let known = spots::known(&self.text, profile.spots.get(name), candidate);
                known.precedence == Precedence::For || known.features.has("was_absent")
            }
        }
    }

    fn rank<'c>(&self, name: &str, candidates: &'c [Candidate]) -> Ranking<'c> {
        // A receipt has no buyer field, but knowing the buyer keeps it from being taken for the shop.
        let Some(sought) =
            self.sought(name).or_else(|| Sought::of(Class::INVOICE, name).filter(|_| name == "buyer_name"))
        else {
            return vec![Choice { candidate: None, probability: 1.0 }];
        };
        ranker::rank(self.judge, &self.text, name, &sought, candidates, &|it| self.known(name, &sought, it))
    }

    fn verdict(&self, name: &str, ranking: &Ranking, agreement: Agreement) -> Field {
        let as_learned = self.is_as_learned(name, ranking[0].candidate);
        let verdict = Contest { name, sought: self.sought(name), ranking, agreement, as_learned, is_mentioned: false };
        let mut field = verdict.field(self.judge, &self.text);
        self.context.settle(&self.text, self.class, name, ranking, &mut field);
        field
    }

    /// The fields still open that draw on one kind of candidate.
    fn read_pool(&self, pool: Pool, candidates: &[Candidate], record: &mut Record) {
        let names: Vec<&str> = self
            .targets()
            .filter(|(name, sought)| sought.pool == pool && !record.fields.contains_key(*name))
            .map(|(name, _)| name)
            .collect();
        let pools: Vec<_> = names.iter().map(|name| self.with_learned(name, candidates)).collect();
        let mut rankings: Vec<Ranking> = names.iter().zip(&pools).map(|(name, pool)| self.rank(name, pool)).collect();
        let heads: Vec<&'static str> = names.iter().filter_map(|name| Some(self.sought(name)?.heads[0])).collect();
        if names.len() > 1 {
            together::choose(self.judge, "pairs", &names, &mut rankings, &|picks| {
                let is_parted = |a, b| pool == Pool::TaxIds && (are_one_partys(a, b) || are_one_partys(b, a));
                (!matches!(*picks, [Some(a), Some(b)] if is_parted(a, b))).then(|| describe_pairs(pool, &heads, picks))
            });
        }
        if let (Pool::TaxIds, [vendors, buyers]) = (pool, &mut rankings[..]) {
            prefer_vat_number(vendors, buyers);
        }
        if let (Pool::Ibans, [accounts], None) = (pool, &mut rankings[..], self.profile) {
            listed_accounts::settle(&self.text, record.value("currency"), accounts);
        }
        for (name, ranking) in names.into_iter().zip(&rankings) {
            let mut field = self.verdict(name, ranking, Agreement::Untested);
            let date = ranking[0]
                .candidate
                .filter(|_| pool == Pool::Dates)
                .and_then(|candidate| dates::reading(&self.text, candidate));
            if let Some((date, swapped)) = date
                .filter(|date| date.is_ambiguous(self.text.conventions))
                .and_then(|date| Some((date.date, date.swapped?)))
            {
                let (date, swapped) =
                    if country::leans_to_month_first(&self.text) { (swapped, date) } else { (date, swapped) };
                field.value = Some(date.into());
                record.findings.push(ambiguous_date(name, &mut field, date, swapped));
            }
            record.fields.insert(name.to_owned(), field);
        }
    }
}

/// A tax office's file number, such as `43/120/04411`, right beside a VAT number that is not labelled as the buyer's.
fn are_one_partys(national: &Candidate, vat: &Candidate) -> bool {
    /// In line heights.
    const BESIDE: f32 = 2.0;
    let [own, other] = [national, vat].map(|it| it.evidence.place);
    national.value.contains('/')
        && parse::is_vat_number(&vat.value)
        && vat.label_among(parse::Concept::BuyerTaxId.into()).is_empty()
        && own.page == other.page
        && -own.rect.overlap_y(other.rect) < BESIDE * own.rect.height()
}

/// A vendor that prints its national tax number beside its VAT number leaves no doubt, unless the latter is the buyer's.
fn prefer_vat_number(vendors: &mut Ranking, buyers: &Ranking) {
    let is_vat = |it: &Choice| it.candidate.map(|it| parse::is_vat_number(&it.value));
    if let [first, second, ..] = &mut vendors[..]
        && (is_vat(first), is_vat(second)) == (Some(false), Some(true))
        && second.probability > trust::RIVAL
        && first.candidate.zip(second.candidate).is_some_and(|(national, vat)| are_one_partys(national, vat))
        && buyers[0].candidate.zip(second.candidate).is_none_or(|(buyers, own)| buyers.same != own.same)
    {
        std::mem::swap(first, second);
    }
    let Some(vat) = vendors[0].candidate.filter(|it| parse::is_vat_number(&it.value)) else { return };
    let is_national = |it: &&Choice| it.candidate.is_some_and(|it| !parse::is_vat_number(&it.value));
    let national: f32 = vendors.iter().filter(is_national).map(|it| it.probability).sum();
    let as_buyers = buyers.iter().find(|it| it.candidate.is_some_and(|it| it.same == vat.same));
    vendors[0].probability += (national - as_buyers.map_or(0.0, |it| it.probability)).max(0.0);
}

/// How the values that were picked for some fields of one kind stand to each other. `heads` tell the fields.
fn describe_pairs(pool: Pool, heads: &[&'static str], picks: &[Option<&Candidate>]) -> Features {
    let mut features = Features::default();
    let picked: Vec<(&str, &Candidate)> = heads.iter().zip(picks).filter_map(|it| Some((*it.0, (*it.1)?))).collect();
    for (at, &(head, first)) in picked.iter().enumerate() {
        for &(other_head, second) in &picked[at + 1..] {
            let relation = match () {
                () if first.mention.at == second.mention.at && first.same == second.same => "one_mention",
                () if pool == Pool::Dates && first.same == second.same => "one_day",
                () if first.same == second.same => "one_value",
                () if pool == Pool::Dates && second.value < first.value => "earlier",
                () if first.mention.at == second.mention.at => "one_segment",
                () => "apart",
            };
            features.add(&[relation]);
            features.add(&[relation, head, other_head]);
        }
    }
    features
}

/// Marks a date that reads two ways, and offers the other reading first.
pub fn ambiguous_date(name: &str, field: &mut Field, date: jiff::civil::Date, swapped: jiff::civil::Date) -> Finding {
    let printed = field.evidence.as_ref().map_or("", |evidence| &evidence.text);
    let reason = format!("“{printed}” can be {} or {}", date.strftime("%-d %B %Y"), swapped.strftime("%-d %B %Y"));
    field.offer_other_reading(swapped.to_string(), reason);
    Finding::new(FindingCode::AmbiguousDate, &[name], field.reason.clone())
}
