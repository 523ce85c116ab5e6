//! Whether an answer is right. The fit and the report share this.

use rust_decimal::Decimal;
use vouch::extract::fitting::{Claim, Question, RowValues};
use vouch::model::{Class, FieldKind, Table};
use vouch::parse;

use crate::labelled::{Labelled, LabelledRow};

/// A description may have so many words, such as a code, before its label.
const WORDS_BEFORE: usize = 2;
/// Another row's description of so many letters within a row's own was swallowed.
const TELLING_LETTERS: usize = 12;
/// Every label lists these cells if they are printed; only generated ones list the others.
const ALWAYS_LABELLED: [&str; 4] = ["description", "quantity", "unit_price", "amount"];
const SIDES: [&str; 2] = ["debit", "credit"];
/// Where a label says only "other", any class that is not to be paid is right.
const UNPAYABLE: [&str; 4] = [Class::OTHER, Class::STATEMENT, Class::BANK_STATEMENT, Class::DELIVERY_NOTE];

fn number(text: &str) -> Option<Decimal> {
    text.parse().ok()
}

fn value<'a>(row: &'a RowValues, column: &str) -> Option<&'a str> {
    row.iter().find(|cell| cell.0 == column).map(|cell| cell.1.as_str())
}

/// Signs are given last, so all that comes before is marked without them.
#[derive(Clone, Copy, PartialEq)]
pub enum Signs {
    Count,
    Ignored,
}

impl Labelled {
    pub fn is_class(&self, name: &str) -> bool {
        self.classes().values().any(|wanted| wanted == name || wanted == Class::OTHER && UNPAYABLE.contains(&name))
    }

    fn is_same(&self, name: &str, wanted: &str, value: &str, signs: Signs) -> bool {
        let specs =
            || self.class().fields_and_columns().chain(Class::built_in().iter().flat_map(Class::fields_and_columns));
        match specs().find(|spec| spec.name == name).map(|spec| spec.kind) {
            Some(FieldKind::Money | FieldKind::Number) => number(wanted)
                .zip(number(value))
                .is_some_and(|(a, b)| if signs == Signs::Count { a == b } else { a.abs() == b.abs() }),
            // A label holds a description's first line.
            _ if name == "description" => {
                let words: Vec<&str> = value.split(' ').collect();
                (0..words.len().min(WORDS_BEFORE + 1))
                    .any(|skip| parse::key(&words[skip..].concat()).starts_with(&parse::key(wanted)))
            }
            _ if name.ends_with("_name") => parse::name_key(wanted) == parse::name_key(value),
            _ if name.ends_with("tax_id") => {
                let digits = |id: &str| parse::key(id).trim_start_matches(char::is_alphabetic).to_owned();
                digits(wanted) == digits(value)
            }
            _ => parse::key(wanted) == parse::key(value),
        }
    }

    /// `None` if the field is not labelled.
    pub fn is_field(&self, name: &str, value: Option<&str>, signs: Signs) -> Option<bool> {
        Some(self.fields().get(name)?.all().iter().any(|wanted| match (wanted, value) {
            (Some(wanted), Some(value)) => self.is_same(name, wanted, value, signs),
            (wanted, value) => wanted.is_none() && value.is_none(),
        }))
    }

    /// `None` if the row's label has no such cell.
    fn is_cell(&self, wanted: &LabelledRow, column: &str, row: &RowValues, signs: Signs) -> Option<bool> {
        let mut accepted = wanted.get(column)?.values().peekable();
        accepted.peek()?;
        Some(accepted.any(|wanted| value(row, column).is_some_and(|value| self.is_same(column, wanted, value, signs))))
    }

    fn swallows_another(all: &[&LabelledRow], wanted: &LabelledRow, row: &RowValues) -> bool {
        let key = |row: &LabelledRow| row.get("description").and_then(|it| it.values().next()).map(parse::key);
        let (own, read) =
            (key(wanted).unwrap_or_default(), value(row, "description").map(parse::key).unwrap_or_default());
        let mut others =
            all.iter().filter(|_| read.len() >= own.len() + TELLING_LETTERS).filter_map(|other| key(other));
        others.any(|other| {
            other.len() >= TELLING_LETTERS && !own.contains(&other) && !other.contains(&own) && read.contains(&other)
        })
    }

    /// For each found row, whether it answers a labelled one in every cell.
    pub fn right_rows(&self, wanted: &[&LabelledRow], found: &[RowValues], signs: Signs) -> Vec<bool> {
        let mut rights = vec![false; found.len()];
        for label in wanted {
            let answers = |row: &RowValues| {
                label.keys().all(|column| self.is_cell(label, column, row, signs) != Some(false))
                    && !Self::swallows_another(wanted, label, row)
            };
            (0..found.len())
                .find(|&at| !rights[at] && answers(&found[at]))
                .into_iter()
                .for_each(|at| rights[at] = true);
        }
        rights
    }

    /// The F1 of some rows. Those that have only the right amount count for a little.
    fn table_score(&self, wanted: &[&LabelledRow], found: &[RowValues]) -> f32 {
        const OF_AMOUNTS: f32 = 0.2;
        let rights = self.right_rows(wanted, found, Signs::Ignored).into_iter().filter(|right| *right).count();
        let score = rights as f32 + OF_AMOUNTS * self.matching(wanted, "amount", found, Signs::Ignored) as f32;
        if wanted.is_empty() && found.is_empty() { 1.0 } else { score / (wanted.len() + found.len()) as f32 }
    }

    /// How many of the found rows have a labelled row's value in one column.
    fn matching(&self, wanted: &[&LabelledRow], column: &str, found: &[RowValues], signs: Signs) -> usize {
        let mut left = wanted.to_vec();
        let mut take = |row: &RowValues| {
            Some(left.remove(left.iter().position(|it| self.is_cell(it, column, row, signs) == Some(true))?))
        };
        found.iter().filter(|row| take(row).is_some()).count()
    }

    /// Which of the claims to a question are right; `None` if the labels cannot tell.
    pub fn mark(&self, question: &Question, claims: &[&Claim]) -> Option<Vec<bool>> {
        match question {
            Question::OwnClass => None,
            Question::Class | Question::ClassTrust if !self.class().is_built_in() => None,
            Question::Class | Question::ClassTrust => {
                claims.iter().map(|claim| Some(self.is_class(claim.value.as_deref()?))).collect()
            }
            Question::Field(name) | Question::Known(name) | Question::FieldTrust(name) => {
                claims.iter().map(|claim| self.is_field(name, claim.value.as_deref(), Signs::Ignored)).collect()
            }
            Question::Together(names) => best(claims.iter().map(|claim| {
                let is_right =
                    |name: &&String| self.is_field(name, value(&claim.rows[0], name), Signs::Ignored) == Some(true);
                names.iter().filter(is_right).count() as f32
            })),
            Question::Column { table, column } => self.mark_columns(&self.rows(table)?, column, claims),
            Question::Table(table) => {
                let wanted = self.rows(table)?;
                // A tax without its rate is not labelled.
                let is_unlabelled = |claim: &&Claim| claim.rows.iter().any(|row| value(row, "rate").is_none());
                let is_open = table == Table::TAXES
                    && wanted.is_empty()
                    && !self.is_generated()
                    && claims.iter().any(is_unlabelled);
                best(claims.iter().map(|claim| self.table_score(&wanted, &claim.rows))).filter(|_| !is_open)
            }
            Question::CellTrust { table, column } => {
                Some(vec![self.mark_cell(&self.rows(table)?, table, column, &claims[0].rows[0])?])
            }
            Question::Signs => {
                let wanted = self.rows(Table::LINE_ITEMS)?;
                let closing = |claim: &Claim| {
                    self.is_field("closing_balance", claim.value.as_deref(), Signs::Count) == Some(true)
                };
                best(claims.iter().map(|claim| {
                    (self.matching(&wanted, "amount", &claim.rows, Signs::Count) + usize::from(closing(claim))) as f32
                }))
            }
        }
    }

    /// The last claim is that no printed column fills it.
    fn mark_columns(&self, wanted: &[&LabelledRow], column: &str, claims: &[&Claim]) -> Option<Vec<bool>> {
        let none = || Some((0..claims.len()).map(|at| at + 1 == claims.len()).collect());
        let is_ledger = self.class().field("closing_balance").is_some();
        let is_side = is_ledger && SIDES.contains(&column);
        let name = if is_side { "amount" } else { column };
        let is_debit = |row: &&LabelledRow| {
            let is_negative = row.get(name).is_some_and(|it| it.values().any(|it| it.starts_with('-')));
            is_negative == (self.class().name == Class::BANK_STATEMENT)
        };
        let own: Vec<&LabelledRow> =
            wanted.iter().copied().filter(|row| !is_side || is_debit(row) == (column == SIDES[0])).collect();
        if wanted.iter().all(|row| !row.contains_key(name)) {
            return none().filter(|_| !wanted.is_empty() && (self.is_generated() || ALWAYS_LABELLED.contains(&name)));
        }
        let renamed = |claim: &Claim| -> Vec<RowValues> {
            claim.rows.iter().map(|row| row.iter().map(|cell| (name.to_owned(), cell.1.clone())).collect()).collect()
        };
        let matches: Vec<usize> =
            claims.iter().map(|claim| self.matching(&own, name, &renamed(claim), Signs::Ignored)).collect();
        let (rows, most) = (claims[0].rows.len(), matches.iter().copied().max()?);
        let filled = |claim: &Claim| {
            claim.rows.iter().flatten().filter(|cell| number(&cell.1).is_none_or(|it| !it.is_zero())).count()
        };
        if is_ledger && name == "amount" {
            // One column for all amounts, or one for each side.
            let is_whole = |at: usize| {
                if is_side {
                    matches[at] > 0 && matches[at] * 10 >= filled(claims[at]) * 9
                } else {
                    matches[at] * 10 >= rows * 9
                }
            };
            return if (0..claims.len() - 1).any(is_whole) {
                best((0..claims.len()).map(|at| f32::from(is_whole(at)) * matches[at] as f32))
            } else {
                none()
            };
        }
        let labelled = own.iter().filter(|row| row.contains_key(name)).count();
        best(matches.iter().map(|&count| count as f32)).filter(|_| most * 2 >= rows.min(labelled))
    }

    /// A cell is judged by the labelled row that its row is most like, and is wrong if that is like none.
    fn mark_cell(&self, wanted: &[&LabelledRow], table: &str, column: &str, row: &RowValues) -> Option<bool> {
        let cells = |label: &LabelledRow| {
            label.keys().filter_map(|name| self.is_cell(label, name, row, Signs::Ignored)).collect::<Vec<_>>()
        };
        let rights = |label: &&&LabelledRow| cells(label).into_iter().filter(|right| *right).count();
        if value(row, column).is_some() && !wanted.is_empty() && wanted.iter().all(|label| !label.contains_key(column))
        {
            return None;
        }
        if table == Table::TAXES {
            return value(row, "rate").map(|_| wanted.iter().any(|label| cells(label).iter().all(|right| *right)));
        }
        let Some(label) = wanted.iter().max_by_key(rights).filter(|label| rights(label) > 0) else {
            return Some(false);
        };
        let is_right = self.is_cell(label, column, row, Signs::Ignored);
        let is_whole = column != "description" || !Self::swallows_another(wanted, label, row);
        is_right.map(|is_right| is_right && is_whole).or(value(row, column).is_none().then_some(true))
    }
}

/// Those with the highest score, if any has one.
fn best(scores: impl Iterator<Item = f32>) -> Option<Vec<bool>> {
    let scores: Vec<f32> = scores.collect();
    let highest = scores.iter().copied().reduce(f32::max).filter(|&highest| highest > 0.0)?;
    Some(scores.into_iter().map(|score| score == highest).collect())
}
