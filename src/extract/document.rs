//! One document from its text to its proposal.

use super::context::{self, Context};
use super::fields::{Fields, Reader};
use super::first_reading::{FirstReading, Reuse};
use super::judge::Judge;
use super::sought::Pool;
use super::table::{self, FoundTable, Hints, Search, signs, taught};
use super::text::Text;
use super::trust::SURE;
use super::{class, embedded, issuer, own, payment};
use crate::model::signs::give_credit_signs;
use crate::model::{
    Class, Embedded, FieldKind, Finding, FindingCode, Knowledge, Profile, Proposal, Record, Table, TableSpec,
    TextSource,
};

/// The OCR confidence from which a word counts as read.
const LEGIBLE: f32 = 0.9;
/// A document that is set aside as no debt is never looked at again, so that must be surer than any other class.
const SURE_OF_NO_DEBT: f32 = 0.98;
/// The confidence of the class that the issuer's last documents had, and of one that nothing legible bears out.
const AS_LEARNED: f32 = 0.99;
const GUESS: f32 = 0.5;
/// A scan is illegible with fewer known phrases, or where more than one word in so many is unsure.
const FEWEST_PHRASES: usize = 5;
const WORDS_TO_AN_UNSURE: usize = 3;

pub struct Document<'a> {
    pub judge: &'a Judge<'a>,
    pub text: Text<'a>,
    pub embedded: Option<&'a Embedded>,
    pub knowledge: &'a Knowledge,
}

impl<'a> Document<'a> {
    /// `chosen` is the class that a person gave it.
    pub fn propose(&self, chosen: Option<&Class>, reuse: Reuse) -> Proposal {
        let stated = chosen.map(|class| (class, None)).or_else(|| embedded::class(self));
        let first = match stated.clone() {
            Some((class, doubt)) => self.read_first((class, doubt, 1.0)),
            None => reuse.or_read(&self.text, &self.knowledge.classes, || self.read_first(self.classify())),
        };
        let FirstReading { class, mut doubt, mut confidence, mut fields, sighting, issuer_marks } = first;
        let stated = stated.map(|(class, _)| class);
        let mut class = stated.or_else(|| self.class_named(&class)).unwrap_or(&Class::built_in()[0]);
        let profile = issuer::profile(&self.text, self.knowledge, class, &fields, &issuer_marks);
        let profile = profile.as_deref();
        let context = Context::of(&self.text, self.knowledge, profile, class, (&fields, sighting.as_ref()));
        if let Some(learned) =
            profile.filter(|_| stated.is_none()).and_then(|profile| self.knowledge.class(&profile.class))
        {
            // An issuer's next document may be what this one seems to be, and a debt must not turn or vanish unseen.
            let is_a_turn = class.is_payable()
                && learned.is_built_in()
                && learned.name != class.name
                && (!learned.is_payable() || [class, learned].iter().any(|it| it.name == Class::CREDIT_NOTE));
            let message = || {
                format!("It looks like “{}”, as did one that was approved as this class", Class::title_of(&class.name))
            };
            doubt = is_a_turn.then(|| Finding::new(FindingCode::UncertainClass, &["class"], message()));
            (class, confidence) = (learned, if is_a_turn { GUESS } else { confidence.max(AS_LEARNED) });
        }
        let is_read_again = context.may_change(&self.text, class, &fields.record);
        let aided = is_read_again.then(|| self.read_after(class, &context, Some(&fields)));
        let unaided = aided.map(|aided| std::mem::replace(&mut fields, aided));
        let is_negative = fields.record.amount("total").is_some_and(|total| total.is_sign_negative());
        if let Some(credit_note) = self
            .knowledge
            .class(Class::CREDIT_NOTE)
            .filter(|_| stated.is_none() && class.name == Class::INVOICE && is_negative)
        {
            class = credit_note;
            fields = self.read(class, &context);
        }
        if let Some(unaided) = unaided {
            context.reconsider(&self.text, class, &unaided, &mut fields.record);
        }
        if class.name == Class::CREDIT_NOTE {
            give_credit_signs(&mut fields.record);
        }
        if let Some(embedded) = self.embedded {
            embedded::merge(&self.text, class, embedded, &mut fields);
        }
        let is_drawn = self.embedded.is_some() && !embedded::has_own_page(&self.text);
        payment::fill(&self.text, class, profile, is_drawn, &mut fields);
        let mut record = Record { class_confidence: confidence, ..fields.record };
        own::fill(self.judge, &self.text, class, profile, &fields.tables, &mut record);
        if let Some(profile) = profile {
            issuer::apply(profile, class, &mut record.fields);
        }
        super::pointed::fill(&self.text, class, &mut record);
        super::fields::doubt_together(class, &context, &mut record);
        context.conclude(&self.text, class, &mut record);
        record.findings.extend(doubt);
        record.findings.extend(self.text.pages.iter().flat_map(|page| page.page.findings.iter().cloned()));
        Proposal { record, issuer_marks, sighting }
    }

    fn read_first(&self, (class, doubt, confidence): (&Class, Option<Finding>, f32)) -> FirstReading {
        let fields = self.read(class, &Context::default());
        let sighting = context::sighting(&self.text, class, &fields);
        let issuer_marks = issuer::marks(&self.text, &fields);
        FirstReading { class: class.name.clone(), doubt, confidence, fields, sighting, issuer_marks }
    }

    fn class_named(&self, name: &str) -> Option<&'a Class> {
        self.knowledge.class(name).or_else(|| Class::built_in_named(name))
    }

    /// The class, a finding if it is in doubt, and its probability.
    pub fn classify(&self) -> (&'a Class, Option<Finding>, f32) {
        let ranked = class::rank(self.judge, &self.text);
        let doubt = |message: String| Some(Finding::new(FindingCode::UncertainClass, &["class"], message));
        // A scan that nobody has read is likeliest an invoice, and can be keyed as one.
        let is_unread = self.text.pages.iter().all(|page| page.page.source == TextSource::Unread);
        let (name, probability) = if is_unread {
            (Class::INVOICE, GUESS)
        } else {
            (ranked[0].0, class::confidence(self.judge, &self.text, &ranked))
        };
        // Whatever it is headed, what the buyer bills on the supplier's behalf is owed to the supplier.
        let name = if name == Class::CREDIT_NOTE && self.text.is_self_billed() { Class::INVOICE } else { name };
        // What would be of a built-in class is not thereby of the user's class that has taken its name.
        let name = if self.class_named(name).is_some_and(Class::is_built_in) { name } else { Class::OTHER };
        let (class, probability) = own::recognise(self.judge, &self.text, &self.knowledge.classes, (name, probability))
            .or_else(|| Some((self.class_named(name)?, probability)))
            .unwrap_or((&Class::built_in()[0], 0.0));
        let rival = ranked.iter().map(|&(rival, _)| rival).find(|&rival| rival != class.name).unwrap_or_default();
        let message = format!("The class could also be “{}”", Class::title_of(rival));
        if self.is_illegible(class) {
            return (
                class,
                doubt("Too little could be read to tell what this is. Is the page upright?".to_owned()),
                probability.min(GUESS),
            );
        }
        if class.is_built_in() && !is_unread && class::is_foreign(&self.text) {
            let message = "Vouch knows too few words of this page's language to be sure of anything on it";
            return (class, doubt(message.to_owned()), probability.min(GUESS));
        }
        if [Class::OTHER, Class::DELIVERY_NOTE].contains(&class.name.as_str()) && class::demands_payment(&self.text) {
            return (
                class,
                doubt("It asks for payment by a date, as an invoice does".to_owned()),
                probability.min(GUESS),
            );
        }
        if class.name == Class::CREDIT_NOTE && class::may_be_sale_on_credit(&self.text) {
            let message = "A “credit invoice” can be a credit note, or an invoice for a sale on credit";
            return (class, doubt(message.to_owned()), probability.min(GUESS));
        }
        let least = if class.is_built_in() && !class.has_totals() { SURE_OF_NO_DEBT } else { SURE };
        let is_doubted =
            probability < least && (least == SURE || probability < SURE || class::may_be_payable(&ranked, 1.0 - least));
        (class, (is_doubted && !is_unread).then(|| doubt(message)).flatten(), probability)
    }

    /// A scan of which OCR made no sense, or too little to set it aside.
    fn is_illegible(&self, class: &Class) -> bool {
        let scans = self.text.pages.iter().filter(|page| page.page.source == TextSource::Ocr);
        let known = scans.clone().flat_map(|page| &page.meanings).filter(|meaning| !meaning.phrases.is_empty()).count();
        let words = scans.flat_map(|page| &page.page.words);
        let unsure = words.clone().filter(|word| word.confidence < LEGIBLE).count();
        self.text.pages.iter().all(|page| page.page.source == TextSource::Ocr)
            && (known == 0 && class.is_built_in()
                || class.name == Class::OTHER
                    && (known < FEWEST_PHRASES || unsure * WORDS_TO_AN_UNSURE > words.count()))
    }

    pub fn read(&self, class: &Class, context: &Context) -> Fields {
        self.read_after(class, context, None)
    }

    /// What an `earlier` reading with less context found is not looked for again, unless a profile may change it.
    fn read_after(&self, class: &Class, context: &Context, earlier: Option<&Fields>) -> Fields {
        let profile = context.profile;
        let has_same_tables = |earlier: &&Fields| profile.is_none_or(|it| keeps_tables(it, class, earlier));
        let tables = earlier.filter(has_same_tables).map(|earlier| earlier.tables.clone());
        let tables = tables.unwrap_or_else(|| self.tables(class, profile).into());
        let earlier = earlier.filter(|_| profile.is_none());
        let items = tables.iter().find(|table| table.name == Table::LINE_ITEMS);
        let mut text = self.text;
        text.conventions.day_first = text.conventions.day_first.or(items.and_then(|table| table.day_first));
        let reader = Reader { judge: self.judge, text, class, context, profile, table: items, earlier: None };
        let mut fields = match class.base() {
            Some(base) if !base.fields.is_empty() => Reader { earlier, ..reader }.read(),
            _ => own::read_kin(reader),
        };
        let record = &mut fields.record;
        for found in tables.iter() {
            record.tables.insert(found.name.clone(), found.table.clone());
            record.findings.extend_from_slice(&found.findings);
        }
        record.tables.sort_by_cached_key(|name, _| class.tables.iter().position(|table| table.name == *name));
        if class.base().is_some_and(|base| base.field(signs::BALANCES[1]).is_some()) {
            let amounts = fields.candidates.iter().find(|(pool, _)| *pool == Pool::Amounts).map_or(&[][..], |it| &it.1);
            signs::settle(self.judge, &text, items, amounts, record);
        }
        record.findings.extend(table::doubt(&text, class, record));
        Fields { tables, ..fields }
    }

    /// The tables that are found by their columns; tax by rate is found by its arithmetic, with the totals.
    fn tables(&self, class: &Class, profile: Option<&Profile>) -> Vec<FoundTable> {
        let mut text = self.text;
        if has_dated_rows(class) {
            text.conventions.day_first = own::day_first(&text, profile);
        }
        let is_by_columns =
            |table: &&TableSpec| table.name != Table::TAXES || !(class.is_built_in() && class.has_totals());
        let mut found: Vec<FoundTable> = Vec::new();
        for table in class.tables.iter().filter(is_by_columns) {
            let find = |learned| {
                let search = Search { class, table, hints: Hints { given: &[], learned }, area: None, others: &found };
                table::find(self.judge, &text, search)
            };
            let lesson = profile.filter(|it| table.name == Table::LINE_ITEMS && !it.columns.is_empty());
            let chosen = match lesson {
                Some(profile) => taught::choose(&profile.columns, find(None), || find(Some(&profile.columns))),
                None => find(None),
            };
            found.extend(chosen);
        }
        found
    }
}

fn has_dated_rows(class: &Class) -> bool {
    class.tables.iter().flat_map(|table| &table.columns).any(|column| column.kind == FieldKind::Date)
}

/// Whether a profile would leave the tables of an `unaided` reading as they are.
fn keeps_tables(profile: &Profile, class: &Class, unaided: &Fields) -> bool {
    let stands = |found: &FoundTable| found.name == Table::LINE_ITEMS && taught::stands(&profile.columns, found);
    unaided.record.class == class.name
        && !has_dated_rows(class)
        && (profile.columns.is_empty() || unaided.tables.iter().any(stands))
}
