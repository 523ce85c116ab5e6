//! Ranks the printed columns for each wanted one. They choose in turn, so that arithmetic with the earlier is a feature.

mod features;

use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::arithmetic::{self, Product};
use super::cells;
use super::columns::Columns;
use super::frames::Cell;
use super::strips::{Figure, Sort};
use super::survey::Survey;
use super::tags::RowSpan;
use super::wanted::{Purpose, Shape, WantedColumn};
use crate::extract::judge::{Claim, Judge, Question};
use crate::extract::own::wording::Likeness;
use crate::extract::weights::{Features, softmax};
use crate::model::{FieldKind, Sums};
use crate::parse::{self, Concept, Vocabulary};

/// Arithmetic is tried on this many rows, among this many columns from the right.
const TRIED_ROWS: usize = 12;
const TRIED_COLUMNS: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    pub column: Option<usize>,
    pub probability: f32,
    pub runner_up: Option<(usize, f32)>,
}

/// One printed column in the sampled rows.
#[derive(Default)]
struct Stack<'a> {
    /// Each filled row's main cell: on the line with the figures if there is one.
    cells: Vec<&'a Cell>,
    /// One for each row.
    figures: Vec<Option<Figure>>,
    /// How many rows have words in it, and how many words those are.
    worded: (usize, usize),
}

impl Stack<'_> {
    fn values(&self) -> impl Iterator<Item = Option<Decimal>> + Clone + '_ {
        self.figures.iter().map(|figure| figure.filter(|it| !it.percent).map(|it| it.value))
    }

    fn value(&self, row: usize) -> Option<Decimal> {
        self.figures[row].map(|figure| figure.value)
    }
}

struct Ranker<'a> {
    survey: &'a Survey<'a>,
    columns: &'a Columns,
    rows: &'a [RowSpan],
    stacks: Vec<Stack<'a>>,
    /// The last columns that hold figures.
    numeric: Vec<usize>,
    roles: Vec<Role>,
    /// The sample is all rows.
    is_whole: bool,
}

/// `rows` are the first of `count`. With `other_amounts` the amounts take their second choice.
pub fn choose(
    judge: &Judge,
    survey: &Survey,
    columns: &Columns,
    rows: &[RowSpan],
    count: usize,
    other_amounts: bool,
) -> Vec<Role> {
    let cells: Vec<Vec<Cell>> = rows.iter().map(|row| columns.cells_of(survey, row)).collect();
    let stacks = stacks(columns, rows, &cells);
    let mut numeric: Vec<usize> =
        (0..stacks.len()).filter(|&it| stacks[it].figures.iter().any(Option::is_some)).collect();
    numeric.drain(..numeric.len().saturating_sub(TRIED_COLUMNS));
    let wanted = &survey.wanted.columns;
    let roles = vec![Role::default(); wanted.len()];
    let mut ranker = Ranker { survey, columns, rows, stacks, numeric, roles, is_whole: count == rows.len() };
    let heading = |column: usize| columns.all[column].heading.as_ref().map_or("", |it| &it.text);
    // A lesson cannot tell apart headings that differ only in a sign.
    let mut alike = FxHashMap::<String, usize>::default();
    for column in (0..columns.all.len()).filter(|_| survey.wanted.hints.learned.is_some()) {
        *alike.entry(parse::key(heading(column))).or_default() += 1;
    }
    let told = |column: usize| {
        let mut hints = survey.wanted.hints;
        hints.learned.take_if(|_| alike[&parse::key(heading(column))] > 1);
        hints.role(heading(column), columns.all[column].rect)
    };
    let mut told: Vec<Option<Option<&str>>> = (0..columns.all.len()).map(told).collect();
    // Of a statement's two columns of amounts, the weights tell which holds the debits.
    let amounts = Some(survey.wanted.name_of(Purpose::Amount));
    if survey.wanted.shape == Shape::Ledger && told.iter().filter(|told| **told == amounts).count() > 1 {
        told.iter_mut().filter(|told| **told == amounts).for_each(|told| *told = None);
    }
    let own: Vec<Features> = (0..columns.all.len()).map(|column| ranker.describe(column)).collect();
    let mut order: Vec<usize> = (0..wanted.len()).collect();
    order.sort_by_key(|&index| wanted[index].purpose);
    for index in order {
        let WantedColumn { spec, purpose, .. } = &wanted[index];
        if let Some(column) = told.iter().rposition(|told| *told == Some(Some(&spec.name))) {
            ranker.roles[index] = Role { column: Some(column), probability: 1.0, runner_up: None };
            continue;
        }
        let mut options: Vec<usize> =
            (0..columns.all.len()).filter(|&column| told[column].is_none() && ranker.is_open(index, column)).collect();
        let is_proved = ranker.keep_proved_factors(*purpose, &mut options);
        if *purpose == Purpose::Quantity && !survey.wanted.is_order {
            ranker.keep_supplied(index, &mut options);
        }
        let heads = ["column", kind_head(spec.kind), purpose.head()];
        let claim = |column: Option<usize>| {
            let value =
                |(row, cells): (&RowSpan, &Vec<Cell>)| cells::read(survey, &wanted[index], row, cells, column?)?.text();
            Claim::rows(rows.iter().zip(&cells).map(|row| Vec::from_iter(value(row).map(|it| (spec.name.clone(), it)))))
        };
        judge.ask(|| Question::Column { table: survey.wanted.name.to_owned(), column: spec.name.clone() });
        let score = |&column: &usize| {
            let parts = [(&heads[..], &ranker.relate(index, column)), (&heads[2..], &own[column])];
            judge.score(&parts, || claim(Some(column)))
        };
        let mut probabilities: Vec<f32> = options.iter().map(score).collect();
        let absence = judge.score(&[(&heads, &ranker.describe_absence(index))], || claim(None));
        let is_printed = is_proved || options.iter().any(|&column| ranker.is_there(index, column));
        probabilities.push(if is_printed { f32::NEG_INFINITY } else { absence });
        softmax(&mut probabilities);
        let mut ranked: Vec<(Option<usize>, f32)> =
            options.into_iter().map(Some).chain([None]).zip(probabilities).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        if other_amounts && *purpose == Purpose::Amount && ranked.len() > 1 {
            ranked.swap(0, 1);
        }
        let runner_up = ranked[1..].iter().find_map(|&(column, probability)| Some((column?, probability)));
        ranker.roles[index] = Role { column: ranked[0].0, probability: ranked[0].1, runner_up };
    }
    ranker.complete_sides();
    ranker.roles
}

fn kind_head(kind: FieldKind) -> &'static str {
    match kind {
        FieldKind::Money | FieldKind::Number => "column_of_figures",
        FieldKind::Date => "column_of_dates",
        _ => "column_of_text",
    }
}

fn stacks<'a>(columns: &Columns, rows: &[RowSpan], cells: &'a [Vec<Cell>]) -> Vec<Stack<'a>> {
    let mut stacks: Vec<Stack> = columns.all.iter().map(|_| Stack::default()).collect();
    for (row, cells) in rows.iter().zip(cells) {
        let mut cells: Vec<&Cell> = cells.iter().collect();
        cells.sort_by_key(|cell| (cell.column, cell.strip != row.anchor));
        stacks.iter_mut().for_each(|stack| stack.figures.push(None));
        for cells in cells.chunk_by(|a, b| a.column == b.column) {
            let stack = &mut stacks[cells[0].column];
            stack.cells.push(cells[0]);
            stack.figures.pop();
            stack.figures.push(cells.iter().find_map(|cell| Some(cell.chunk.figure?.1)));
            let words: usize =
                cells.iter().filter(|it| it.chunk.sort == Sort::Words).map(|it| it.chunk.atoms.len()).sum();
            stack.worded = (stack.worded.0 + usize::from(words > 0), stack.worded.1 + words);
        }
    }
    stacks
}

impl Ranker<'_> {
    fn taken_by(&self, purpose: Purpose) -> Option<usize> {
        self.roles[self.survey.wanted.index_of(purpose)?].column
    }

    /// A statement's rows each move an amount. Where one column holds those of some, and another those of all the
    /// rest, the two are its sides.
    fn complete_sides(&mut self) -> Option<()> {
        let sides = [Purpose::Amount, Purpose::Debit, Purpose::Credit];
        let taken: Vec<usize> = sides.into_iter().filter_map(|it| self.taken_by(it)).collect();
        let (&[taken], Shape::Ledger) = (&taken[..], self.survey.wanted.shape) else { return None };
        let has = |column: usize, row: usize| self.stacks[column].value(row).is_some();
        let completes = |&column: &usize| {
            self.roles.iter().all(|role| role.column != Some(column))
                && (0..self.rows.len()).all(|row| has(column, row) != has(taken, row))
        };
        let column = self.numeric.iter().copied().find(completes)?;
        let indexes = sides.map(|it| self.survey.wanted.index_of(it));
        let [amount, debit, credit] = [indexes[0]?, indexes[1]?, indexes[2]?];
        let held = [amount, debit, credit].into_iter().find(|&it| self.roles[it].column == Some(taken))?;
        let probability = self.roles[held].probability;
        // Which side is which is settled with the signs.
        let is_debit = held == debit || held == amount && taken < column;
        let columns = [
            (amount, None),
            (debit, Some(if is_debit { taken } else { column })),
            (credit, Some(if is_debit { column } else { taken })),
        ];
        columns
            .into_iter()
            .for_each(|(index, column)| self.roles[index] = Role { column, probability, runner_up: None });
        Some(())
    }

    /// In a row of several lines, the description may stand over or under another column's figure.
    fn is_open(&self, index: usize, column: usize) -> bool {
        let (wanted, stack) = (&self.survey.wanted.columns[index], &self.stacks[column]);
        let is_named = self.columns.all[column].heading.as_ref().is_some_and(|it| it.likeness(index).is_some());
        let is_taken = self.roles.iter().any(|role| role.column == Some(column));
        match wanted.purpose {
            Purpose::Description if !is_named && self.names_nothing(column) => false,
            Purpose::Description if is_taken => stack.worded.0 * 2 > self.rows.len(),
            _ if is_taken => false,
            Purpose::Other => is_named,
            // A statement's rows need no description, and its codes are references.
            Purpose::Description if self.survey.wanted.shape == Shape::Ledger => is_named || stack.worded.0 > 0,
            _ if self.names_surely(column, None) && !is_named => false,
            Purpose::Amount if self.has_both_sides() && !self.says(column, Concept::AmountColumn) => false,
            Purpose::Date if self.columns.is_ragged() => column == 0 && !stack.cells.is_empty(),
            Purpose::Date => {
                is_named || stack.cells.iter().any(|cell| cell.chunk.sort == Sort::Date || cell.chunk.figure.is_some())
            }
            purpose if purpose.is_figure() => is_named || stack.figures.iter().any(Option::is_some),
            _ => is_named || !stack.cells.is_empty(),
        }
    }

    /// It holds only units or only amounts of money, and is not headed as a description.
    fn names_nothing(&self, column: usize) -> bool {
        let stack = &self.stacks[column];
        let is_money =
            |cell: &&Cell| cell.chunk.sort == Sort::Figure && cell.chunk.figure.is_some_and(|it| it.1.is_money());
        !self.says(column, Concept::DescriptionColumn)
            && (self.holds_units(column) || stack.worded.0 == 0 && stack.cells.iter().all(is_money))
    }

    fn holds_units(&self, column: usize) -> bool {
        let (survey, cells) = (self.survey, &self.stacks[column].cells);
        let printed = |cell: &&Cell| survey.strips[cell.strip].printed(survey.text, cell.chunk.atoms.clone());
        cells.len() > 1
            && cells.iter().all(|it| Vocabulary::get().meaning(&parse::key(&printed(it))).has(Concept::Unit))
    }

    fn says(&self, column: usize, concept: Concept) -> bool {
        self.columns.all[column].heading.as_ref().is_some_and(|it| it.concepts.has(concept))
    }

    /// It is a statement with figures under a heading for debits, and others under one for credits.
    fn has_both_sides(&self) -> bool {
        let headed = |concept| self.numeric.iter().copied().filter(move |&column| self.says(column, concept));
        self.survey.wanted.shape == Shape::Ledger
            && headed(Concept::DebitColumn).any(|debits| headed(Concept::CreditColumn).any(|it| it != debits))
    }

    /// Whether a printed column shows that a wanted one is not missing: things with prices have names.
    fn is_there(&self, index: usize, column: usize) -> bool {
        let wanted = self.survey.wanted;
        let names = self.stacks[column].cells.iter().filter(|it| matches!(it.chunk.sort, Sort::Words | Sort::Code));
        let is_named = self.columns.all[column].heading.as_ref().is_some_and(|it| it.likeness(index).is_some());
        // A statement's rows move some amount.
        let is_only_amount = matches!(wanted.columns[index].purpose, Purpose::Debit | Purpose::Credit)
            && self.taken_by(Purpose::Amount).is_none()
            && self.stacks[column].figures.iter().any(Option::is_some);
        let likeness = self.columns.all[column].heading.as_ref().and_then(|it| it.likeness(index));
        let is_users_own =
            wanted.is_users && likeness >= Some(Likeness::Respelt) && !self.stacks[column].cells.is_empty();
        self.names_surely(column, Some(index))
            || is_users_own
            || wanted.columns[index].purpose == Purpose::Unit && self.holds_units(column)
            || wanted.shape == Shape::Ledger && (is_named || self.has_both_sides()) && is_only_amount
            || wanted.shape == Shape::Priced
                && wanted.columns[index].purpose == Purpose::Description
                && names.count() * 2 > self.rows.len()
    }

    /// Where a quantity times a price gives the amount in every row, drops the columns that are no such factor. A price
    /// may be one before a discount or a tax.
    fn keep_proved_factors(&self, purpose: Purpose, options: &mut Vec<usize>) -> bool {
        let partners: Vec<usize> = match purpose {
            Purpose::Quantity => self.numeric.iter().copied().filter(|it| options.contains(it)).collect(),
            Purpose::Price => self.taken_by(Purpose::Quantity).into_iter().collect(),
            _ => return false,
        };
        let Some(amounts) = self.taken_by(Purpose::Amount) else { return false };
        // What is given away proves nothing.
        let is_charged = |row: &usize| self.stacks[amounts].value(*row) != Some(Decimal::ZERO);
        let rows = || (0..self.rows.len().min(TRIED_ROWS)).filter(is_charged);
        let product = |[own, partner]: [usize; 2], row: usize| {
            let [own, partner, amount] = [own, partner, amounts].map(|it| self.stacks[it].value(row));
            Some(Product::of(own?, partner?, amount?).max(Product::of(partner?, own?, amount?)))
        };
        let is_explained = |pair: [usize; 2], row: usize| {
            let others = self.numeric.iter().filter(|it| !pair.contains(it) && **it != amounts);
            let others: Vec<Decimal> = others.filter_map(|&it| Some(self.stacks[it].value(row)?.abs())).collect();
            let [own, partner, amount] = [pair[0], pair[1], amounts].map(|it| self.stacks[it].value(row));
            Some(
                arithmetic::explains(own?, partner?, amount?, &others)
                    || arithmetic::explains(partner?, own?, amount?, &others),
            )
        };
        let pairs = |own: usize| partners.iter().filter(move |&&it| it != own).map(move |&partner| [own, partner]);
        let is_exact = |pair: [usize; 2]| {
            let products = || rows().map(|row| product(pair, row));
            products().all(|it| it > Some(Product::None)) && products().any(|it| it == Some(Product::Several))
        };
        let is_proved = self.numeric.iter().filter(|it| options.contains(it)).flat_map(|&own| pairs(own)).any(is_exact);
        let holds = |pair: [usize; 2]| {
            let is_list_price = |row: usize| purpose == Purpose::Price && is_explained(pair, row) == Some(true);
            rows().all(|row| product(pair, row) > Some(Product::None) || is_list_price(row))
        };
        options.retain(|&own| !is_proved || pairs(own).any(holds));
        is_proved
    }

    /// What was ordered is not the quantity where another column says what was supplied, unless a user asks for it.
    fn keep_supplied(&self, index: usize, options: &mut Vec<usize>) {
        let is_supplied = |&column: &usize| {
            self.says(column, Concept::QuantityColumn)
                && !self.says(column, Concept::OrderedColumn)
                && !self.stacks[column].cells.is_empty()
        };
        if options.iter().any(is_supplied) {
            let likeness = |column: usize| self.columns.all[column].heading.as_ref().and_then(|it| it.likeness(index));
            options.retain(|&it| !self.says(it, Concept::OrderedColumn) || likeness(it) >= Some(Likeness::Respelt));
        }
    }

    /// Whether a heading is the name that a user gave to a column that is known by nothing else, or to that at `index`.
    fn names_surely(&self, column: usize, index: Option<usize>) -> bool {
        let named = self.columns.all[column].heading.as_ref().and_then(|heading| heading.named.as_ref());
        let is_meant = |&it: &usize| {
            self.survey.wanted.columns[it].purpose == Purpose::Other && index.is_none_or(|index| index == it)
        };
        named.is_some_and(|(columns, likeness)| *likeness >= Likeness::Respelt && columns.iter().any(is_meant))
    }

    /// How many of the first rows something holds for.
    fn holding(&self, holds: impl Fn(usize) -> Option<bool>) -> usize {
        (0..self.rows.len().min(TRIED_ROWS)).filter(|&row| holds(row) == Some(true)).count()
    }
}

fn multiplies(first: Decimal, second: Decimal, amount: Decimal) -> bool {
    let (quantity, price) = if first.scale() > second.scale() { (second, first) } else { (first, second) };
    !amount.is_zero() && Sums::is_product(quantity, price, amount)
}
