//! The signs of a statement's rows and balances. They follow from columns, marks, section headings or the running
//! balance, and a card prints as positive what is owed.

use rust_decimal::Decimal;

use super::FoundTable;
use super::arithmetic::moves_by;
use super::cells::ReadRow;
use super::readings::Reading;
use super::strips::Sort;
use super::survey::Survey;
use super::wanted::Purpose;
use crate::extract::candidates::Candidate;
use crate::extract::judge::{Claim, Judge, Question};
use crate::extract::text::{Mention, Text};
use crate::extract::trust::SURE;
use crate::extract::weights::{Features, ordinal, share, softmax};
use crate::model::{Class, Field, Finding, FindingCode, Record, Sums};
use crate::parse::Concept::*;
use crate::parse::{self, Concepts};

pub const BALANCES: [&str; 2] = ["opening_balance", "closing_balance"];
const DEBIT_MARKS: [&str; 7] = ["dr", "d", "db", "s", "af", "od", "debit"];
const CREDIT_MARKS: [&str; 5] = ["cr", "c", "h", "bij", "credit"];
const LONGEST_SECTION_HEADING: usize = 8;
/// Each of so many sections is also tried the other way.
const MOST_SECTIONS: usize = 6;

/// A figure as printed, with the side that its column or mark gives it: true for a debit.
#[derive(Clone, Copy, Debug)]
pub struct Printed {
    value: Decimal,
    is_debit: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
pub struct Movement {
    amount: Option<Printed>,
    balance: Option<Printed>,
    /// The number of its section, and whether the heading of that says debits.
    section: Option<(usize, bool)>,
    /// Its side is that of a column whose heading does not tell.
    is_guessed: bool,
    /// What its own words say.
    says_debit: Option<bool>,
}

fn side_of(concepts: Concepts) -> Option<bool> {
    (concepts.has(DebitColumn) != concepts.has(CreditColumn)).then_some(concepts.has(DebitColumn))
}

impl Printed {
    fn at(text: &Text, mention: &Mention, value: Decimal) -> Self {
        let segment = text.segment(mention.at);
        let beside = text.walk(mention.at, |it| it.right).next().map(|at| text.segment(at).text.as_str());
        let after = segment.text[mention.bytes.end..].split_whitespace().next().or(beside);
        let printed = text.printed(mention);
        let attached = printed.rsplit(|letter: char| !letter.is_alphabetic()).next();
        let side = |mark: &str| {
            let key = parse::key(mark);
            DEBIT_MARKS
                .contains(&key.as_str())
                .then_some(true)
                .or(CREDIT_MARKS.contains(&key.as_str()).then_some(false))
        };
        Self { value, is_debit: [attached, after].into_iter().flatten().find_map(side) }
    }

    /// With what the holder has as positive. `plain_is_debit` tells the side of a figure without a mark or a minus.
    fn held(self, plain_is_debit: bool) -> Decimal {
        let is_debit = self.is_debit.unwrap_or(plain_is_debit != self.value.is_sign_negative());
        if is_debit && !self.value.is_zero() { -self.value.abs() } else { self.value.abs() }
    }
}

/// Whether a strip states a balance rather than moves one: by its own words, or by the title of a table without any.
pub fn is_balance(survey: &Survey, index: usize) -> bool {
    let (text, strip) = (survey.text, &survey.strips[index]);
    let says_balance = |chunk: &super::strips::Chunk| {
        // It may stand with its date, and in two languages.
        let undated = strip.atoms[chunk.atoms.clone()].iter().filter(|atom| !atom.is_date());
        let words = undated.map(|atom| text.printed(&atom.mention)).collect::<Vec<_>>().join(" ");
        let says = |words: &str| {
            parse::Vocabulary::get().meaning(&parse::key(words)).has_any(&[OpeningBalance, ClosingBalance])
        };
        says(&words) || words.split(['/', '(']).any(says)
    };
    let header =
        survey.header_of(index).filter(|it| survey.facts[index].words == 0 && !it.concepts.has(DescriptionColumn));
    let title = header.and_then(|header| survey.strips[..header.strips.start].last()).filter(|it| it.chunks.len() == 1);
    let is_of_balances =
        |at| text.meaning(at).concepts.has_any(&[BalanceColumn, ClosingBalance]) && !text.meaning(at).has_digits();
    survey.facts[index].amounts == 1 && strip.chunks.iter().filter(|it| it.sort == Sort::Words).any(says_balance)
        || title.is_some_and(|title| title.segments().any(is_of_balances))
}

/// The strips that can be nothing but a statement's rows: many alike or under its header, each a day, words and an amount.
pub fn plain_rows(survey: &Survey) -> Vec<usize> {
    const FEWEST: usize = 12;
    /// A card's number may stand before the day.
    const OPENING_ATOMS: usize = 2;
    let is_plain = |&index: &usize| {
        let (strip, facts) = (&survey.strips[index], &survey.facts[index]);
        strip.atoms.iter().take(OPENING_ATOMS).any(|atom| atom.is_date())
            && facts.words > 1
            && facts.last.is_some_and(|(chunk, figure)| figure.is_money() && chunk + 1 == strip.chunks.len())
            && facts.twins.contains(&strip.chunks.len())
            && facts.total.is_none()
            && !is_balance(survey, index)
    };
    let is_headed = |index: usize| {
        let (facts, header) = (&survey.facts[index], survey.header_of(index));
        header.is_some_and(|it| it.is_clear && it.concepts.has(DescriptionColumn))
            && !facts.follows_total
            && !facts.follows_other_header
    };
    let mut rows: Vec<usize> = (0..survey.strips.len()).filter(is_plain).collect();
    let are_many = rows.len() >= FEWEST;
    rows.retain(|&index| are_many || is_headed(index));
    rows
}

/// The wanted column that holds a row's amount: its own, or else that of the debits or credits.
pub fn column_of_amount(survey: &Survey, row: &ReadRow) -> Option<usize> {
    let columns =
        [Purpose::Amount, Purpose::Debit, Purpose::Credit].into_iter().filter_map(|it| survey.wanted.index_of(it));
    let amounts = columns.filter_map(|index| Some((index, row.cells[index].as_ref()?.amount()?)));
    amounts.min_by_key(|(_, amount)| amount.is_zero()).map(|(index, _)| index)
}

pub fn movements(survey: &Survey, reading: &Reading) -> Vec<Movement> {
    let text = survey.text;
    let (mut section, mut from) = (None::<(usize, bool)>, 0);
    let movement = |row: &ReadRow| {
        for strip in (from..row.span.strips.start)
            .filter(|&strip| survey.facts[strip].total.is_none() || survey.facts[strip].last.is_none())
        {
            let own = &survey.strips[strip];
            let is_heading = own.atoms.len() <= LONGEST_SECTION_HEADING
                && own.chunks[0].sort == Sort::Words
                && own.chunks.len() <= 2;
            let phrases = own.segments().flat_map(|at| &text.meaning(at).phrases).filter(|_| is_heading);
            if let Some(is_debit) = phrases.filter_map(|phrase| side_of(phrase.concepts)).last() {
                section = Some((section.map_or(0, |(number, _)| number + 1), is_debit));
            }
        }
        from = row.span.strips.end;
        let atoms = || survey.strips[row.span.strips.clone()].iter().flat_map(|strip| &strip.atoms);
        let printed = |index: usize| {
            let cell = row.cells[index].as_ref()?;
            let atom = atoms()
                .find(|atom| cell.evidence.as_ref().is_some_and(|it| it.place.rect.holds_centre_of(atom.rect)))?;
            let printed = Printed::at(text, &atom.mention, cell.amount()?);
            let heading = reading.frames.at(row.span.anchor).heading_of(index);
            let by_column = match survey.wanted.columns[index].purpose {
                Purpose::Balance => None,
                Purpose::Amount => heading.filter(|_| reading.frames.all.len() > 1).and_then(|it| side_of(it.concepts)),
                purpose => Some(purpose == Purpose::Debit),
            };
            Some(Printed { is_debit: by_column.or(printed.is_debit), ..printed })
        };
        let is_guessed = |index: usize| {
            let heading = reading.frames.at(row.span.anchor).heading_of(index);
            survey.wanted.columns[index].purpose != Purpose::Amount
                && heading.is_none_or(|it| side_of(it.concepts).is_none())
        };
        Movement {
            amount: column_of_amount(survey, row).and_then(printed),
            is_guessed: column_of_amount(survey, row).is_some_and(is_guessed),
            balance: survey.wanted.index_of(Purpose::Balance).and_then(printed),
            section,
            says_debit: side_of(
                survey.strips[row.span.anchor].segments().map(|at| text.meaning(at).concepts).collect(),
            ),
        }
    };
    reading.rows.iter().map(movement).collect()
}

/// Tells the candidates for a balance how they stand to the rows.
pub fn describe_balances(table: &FoundTable, candidates: &mut [Candidate]) {
    let value = |printed: Option<Printed>| printed.map(|it| it.value);
    let ends = [table.movements.first(), table.movements.last()];
    let nets = Scheme::all(&table.movements)
        .into_iter()
        .map(|it| it.amounts(&table.movements).into_iter().flatten().fold(Decimal::ZERO, Decimal::saturating_add));
    let nets: Vec<Decimal> = nets.collect();
    let all: Vec<Decimal> = candidates.iter().map(|candidate| candidate.amount).collect();
    for Candidate { amount, features, .. } in candidates {
        for (end, row) in ["first", "last"].into_iter().zip(ends).filter_map(|(end, row)| Some((end, row?))) {
            let Some((balance, moved)) = value(row.balance).zip(value(row.amount)) else { continue };
            let relations = [
                ("is_balance", balance.abs() == amount.abs()),
                ("precedes_balance", moves_by(*amount, balance, moved)),
            ];
            relations.iter().filter(|it| it.1).for_each(|it| features.add(&[it.0, end]));
        }
        let is_apart = |other: &Decimal| nets.iter().any(|&net| moves_by(*amount, *other, net));
        features.flag("rows_apart_from_another", all.iter().any(is_apart));
        features.flag("sum_of_rows", nets.iter().any(|net| net.abs() == amount.abs()));
    }
}

#[derive(Clone, Copy)]
struct Scheme {
    /// A plain balance is what the holder owes.
    is_owed: bool,
    plain_is_debit: bool,
    by_sections: bool,
    by_balance: bool,
    turned_section: Option<usize>,
    /// The guessed columns of debits and credits are the other way round.
    turned_columns: bool,
}

impl Scheme {
    /// The plainest first.
    fn all(movements: &[Movement]) -> Vec<Self> {
        let sections = movements.last().and_then(|it| it.section).map_or(0, |(number, _)| number + 1);
        let turned = (0..sections).take(MOST_SECTIONS).map(|number| (true, false, Some(number)));
        let sources = [(false, false, None), (true, false, None), (false, true, None), (true, true, None)]
            .into_iter()
            .chain(turned);
        let sides = [(false, false), (true, true), (false, true), (true, false)];
        let scheme = |(by_sections, by_balance, turned_section)| {
            sides.map(|(is_owed, plain_is_debit)| Self {
                is_owed,
                plain_is_debit,
                by_sections,
                by_balance,
                turned_section,
                turned_columns: false,
            })
        };
        let plain: Vec<Self> = sources.flat_map(scheme).collect();
        let turned = plain.iter().take(sides.len()).map(|it| Self { turned_columns: true, ..*it });
        plain.iter().copied().chain(turned.filter(|_| movements.iter().any(|it| it.is_guessed))).collect()
    }

    /// With money in as positive.
    fn amounts(self, movements: &[Movement]) -> Vec<Option<Decimal>> {
        let balance = |row: usize| Some(movements.get(row)?.balance?.held(self.is_owed));
        let amount = |(row, movement): (usize, &Movement)| {
            let (printed, is_turned) = (movement.amount?, self.turned_columns && movement.is_guessed);
            let printed = Printed { is_debit: printed.is_debit.map(|side| side != is_turned), ..printed };
            let moved =
                |other: usize| Some(balance(row)? - balance(other)?).filter(|it| it.abs() == printed.value.abs());
            let by_balance = self.by_balance.then(|| moved(row.wrapping_sub(1)).or_else(|| moved(row + 1))).flatten();
            let section = movement.section.filter(|_| self.by_sections && !printed.value.is_sign_negative());
            let section = section.map(|(number, is_debit)| is_debit != (self.turned_section == Some(number)));
            by_balance.or(Some(printed.held(section.unwrap_or(self.plain_is_debit))))
        };
        movements.iter().enumerate().map(amount).collect()
    }

    fn describe(self, movements: &[Movement], amounts: &[Option<Decimal>], balances: [Option<Decimal>; 2]) -> Features {
        let mut features = Features::default();
        features.flag("by_sections", self.by_sections);
        features.flag("by_balance", self.by_balance);
        features.flag("turned_section", self.turned_section.is_some() || self.turned_columns);
        let has = |holds: &dyn Fn(Printed) -> bool| {
            if movements.iter().filter_map(|it| it.amount).any(holds) { "some" } else { "none" }
        };
        let is_plain = |it: Printed| it.is_debit.is_none() && !it.value.is_sign_negative();
        if self.plain_is_debit != self.is_owed && has(&is_plain) == "some" {
            features.add(&[
                "against_balance",
                has(&|it| it.is_debit == Some(self.is_owed)),
                has(&|it| it.value.is_sign_negative()),
            ]);
        }
        let net = amounts.iter().flatten().copied().fold(Decimal::ZERO, Decimal::saturating_add);
        if let Some(closing) = balances[1] {
            let adds_up = Sums::agree(balances[0].unwrap_or_default().saturating_add(net), closing);
            features.add(&[
                "adds_up",
                if adds_up { "yes" } else { "no" },
                if balances[0].is_some() { "" } else { "from_nothing" },
            ]);
        }
        let balance = |row: usize| Some(movements.get(row)?.balance?.held(self.is_owed));
        let steps = (0..movements.len()).filter_map(|row| {
            let (own, amount) = (balance(row)?, amounts[row]?);
            Some([row.wrapping_sub(1), row + 1].into_iter().filter_map(balance).any(|other| own - other == amount))
        });
        if steps.clone().count() > 1 {
            features.add(&["runs", share(steps.clone().filter(|holds| *holds).count() + 1, steps.count())]);
        }
        let agreeing = |side: &dyn Fn(&Movement) -> Option<bool>| {
            let told = movements
                .iter()
                .zip(amounts)
                .filter_map(|(it, amount)| Some(side(it)? == (*amount)?.is_sign_negative()));
            told.clone().map(|agrees| if agrees { 1.0 } else { -1.0 }).sum::<f32>() / (1 + told.count()) as f32
        };
        features.measure(&["words_agree"], agreeing(&|it| it.says_debit));
        features.measure(&["sections_agree"], agreeing(&|it| it.section.map(|it| it.1)));
        features.measure(&["debits"], agreeing(&|_| Some(true)));
        features
    }
}

/// Gives the rows and balances of a statement their signs. `amounts` are the candidates that the balances came from.
pub fn settle(judge: &Judge, text: &Text, table: Option<&FoundTable>, amounts: &[Candidate], record: &mut Record) {
    let movements = table.map_or(&[][..], |table| &table.movements);
    let printed = BALANCES.map(|name| {
        let evidence = record.fields.get(name)?.evidence.as_ref()?;
        amounts.iter().find(|it| it.evidence == *evidence).map(|it| Printed::at(text, &it.mention, it.amount))
    });
    // A supplier's statement is the holder's debt, and keeps that positive.
    let is_suppliers = record.class == Class::STATEMENT;
    let stored = |held: Decimal| if is_suppliers && !held.is_zero() { -held } else { held };
    let concepts =
        || text.front_and_back().filter(|&at| table.is_none_or(|it| !it.holds(at))).map(|at| text.meaning(at).concepts);
    let card_marks = ordinal(concepts().filter(|it| it.has(CardMark)).count().min(2));
    let is_due = concepts().any(|it| it.has(DueDate));

    judge.ask(|| Question::Signs);
    let mut options: Vec<(Scheme, Vec<Option<Decimal>>, f32)> = Vec::new();
    for scheme in Scheme::all(movements).into_iter().filter(|scheme| scheme.is_owed || !is_suppliers) {
        let amounts = scheme.amounts(movements);
        if options.iter().any(|(known, known_amounts, _)| known.is_owed == scheme.is_owed && *known_amounts == amounts)
        {
            continue;
        }
        let balances = printed.map(|it| it.map(|it| it.held(scheme.is_owed)));
        let mut features = scheme.describe(movements, &amounts, balances);
        if scheme.is_owed && !is_suppliers {
            features.add(&["card", card_marks]);
            features.flag("card_is_due", is_due);
        }
        let claim = || Claim {
            rows: amounts
                .iter()
                .flatten()
                .map(|&amount| vec![("amount".to_owned(), stored(amount).to_string())])
                .collect(),
            ..Claim::value(balances[1].map(|it| stored(it).to_string()).as_deref(), None)
        };
        let score = judge.score(&[(&["signs"], &features)], claim);
        options.push((scheme, amounts, score));
    }
    let mut probabilities: Vec<f32> = options.iter().map(|option| option.2).collect();
    softmax(&mut probabilities);
    let Some(((scheme, amounts, _), probability)) =
        options.into_iter().zip(probabilities).max_by(|a, b| a.1.total_cmp(&b.1))
    else {
        return;
    };

    let set = |field: Option<&mut Field>, held: Option<Decimal>| {
        if let Some((field, held)) = field.zip(held) {
            (field.value, field.confidence) = (Some(stored(held).into()), field.confidence * probability);
        }
    };
    for (name, printed) in BALANCES.into_iter().zip(printed) {
        set(record.fields.get_mut(name), printed.map(|it| it.held(scheme.is_owed)));
    }
    // Rows that give the closing balance by themselves show that there was no opening one.
    let net = amounts.iter().flatten().copied().fold(Decimal::ZERO, Decimal::saturating_add);
    let is_from_nothing = !net.is_zero() && printed[1].is_some_and(|it| Sums::agree(net, it.held(scheme.is_owed)));
    if let Some(opening) = record.fields.get_mut(BALANCES[0]).filter(|it| it.value.is_none() && is_from_nothing) {
        (opening.needs_review, opening.reason) = (false, "Not printed; the rows give the closing balance".to_owned());
    }
    let rows = table.and_then(|table| record.tables.get_mut(&table.name)).into_iter().flat_map(|it| &mut it.rows);
    for ((row, amount), movement) in rows.zip(amounts).zip(movements) {
        set(row.cells.get_mut("amount"), amount);
        set(row.cells.get_mut("balance"), movement.balance.map(|it| it.held(scheme.is_owed)));
    }
    if probability < SURE {
        let names: Vec<&str> = table.map(|table| table.name.as_str()).into_iter().chain([BALANCES[1]]).collect();
        record.findings.push(Finding::new(
            FindingCode::UncertainLines,
            &names,
            "Not sure which amounts are money in and which out",
        ));
    }
}
