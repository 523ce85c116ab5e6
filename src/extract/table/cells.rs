//! The values of a row's cells.

use rust_decimal::Decimal;

use super::arithmetic;
use super::frames::{Cell, Frame};
use super::strips::{Atom, Chunk, Content, Sort};
use super::survey::Survey;
use super::tags::RowSpan;
use super::wanted::{Purpose, SIDE_FACTS, Shape, WantedColumn};
use super::{inline, stacked};
use crate::extract::own::cells as typed;
use crate::extract::text::{Mention, Number};
use crate::model::{Conventions, Evidence, Field, FieldKind, Place, Rect, Sums, Value};
use crate::parse::{self, Concept, Concepts, Span, Vocabulary};

/// So many of a row's figures may explain its amount.
const MOST_OTHER_FIGURES: usize = 12;

const THOUSANDTHS: u32 = 3;

pub struct ReadRow {
    pub span: RowSpan,
    /// One for each wanted column.
    pub cells: Vec<Option<Field>>,
    /// The amount, or else quantity times price.
    pub worth: Option<Decimal>,
    /// Whether quantity times price gives the amount, if all three are printed.
    pub multiplies: Option<bool>,
    /// What the row's printed discount or tax adds to quantity times price.
    pub adjustment: Option<Decimal>,
}

pub(super) fn field(value: impl Into<Value>, evidence: Evidence) -> Field {
    Field { value: Some(value.into()), evidence: Some(evidence), ..Field::default() }
}

pub(super) fn evidence(survey: &Survey, cells: &[&Cell]) -> Option<Evidence> {
    let printed = |cell: &&Cell| survey.strips[cell.strip].printed(survey.text, cell.chunk.atoms.clone());
    let page = survey.text.pages[survey.strips[cells.first()?.strip].page].page.number;
    let rect = Rect::around(cells.iter().map(|cell| cell.chunk.rect))?;
    Some(Evidence { text: cells.iter().map(printed).collect::<Vec<_>>().join(" "), place: Place { page, rect } })
}

/// The cells of a column, those on the line with the row's figures first.
fn anchor_first<'a>(row: &RowSpan, cells: &'a [Cell], column: usize) -> impl Iterator<Item = &'a Cell> + Clone {
    let (anchor, own) = (row.anchor, cells.iter().filter(move |cell| cell.column == column));
    own.clone().filter(move |cell| cell.strip == anchor).chain(own.filter(move |cell| cell.strip != anchor))
}

fn figures<'a>(
    survey: &'a Survey,
    row: &RowSpan,
    cells: &'a [Cell],
    column: usize,
) -> impl Iterator<Item = (&'a Atom, Decimal)> + Clone {
    anchor_first(row, cells, column).filter_map(|cell| {
        let (atom, figure) = cell.chunk.figure?;
        Some((&survey.strips[cell.strip].atoms[atom], figure.value))
    })
}

fn figure_field(survey: &Survey, purpose: Purpose, (atom, value): (&Atom, Decimal)) -> Field {
    let value = if purpose == Purpose::Rate { value.normalize() } else { value };
    field(value, survey.text.evidence(&atom.mention))
}

/// What one printed column of a row holds for a wanted one.
pub fn read(survey: &Survey, wanted: &WantedColumn, row: &RowSpan, cells: &[Cell], column: usize) -> Option<Field> {
    let own: Vec<&Cell> = cells.iter().filter(|cell| cell.column == column).collect();
    let is_stated = survey.strips[row.anchor].is_stated;
    let of_type = |cells: &[&Cell]| typed::cell(&wanted.spec, evidence(survey, cells)?, survey.text.conventions);
    let main_line = || {
        let strip =
            if wanted.spec.kind.is_numeric() { anchor_first(row, cells, column).next()? } else { own.first()? }.strip;
        Some(own.iter().copied().filter(|cell| cell.strip == strip).collect::<Vec<_>>())
    };
    match wanted.purpose {
        purpose if purpose.is_figure() && !(wanted.is_users && is_stated) => {
            figures(survey, row, cells, column).next().map(|figure| figure_field(survey, purpose, figure))
        }
        Purpose::Date if survey.wanted.shape == Shape::Ledger => own
            .iter()
            .flat_map(|cell| &survey.strips[cell.strip].atoms[cell.chunk.atoms.clone()])
            .find_map(|atom| date(survey, atom)),
        Purpose::Code | Purpose::Unit | Purpose::Reference if !wanted.is_users => {
            evidence(survey, &main_line()?).map(|it| field(it.text.clone(), it))
        }
        _ if matches!(wanted.spec.kind, FieldKind::Text | FieldKind::Paragraph | FieldKind::Iban) => of_type(&own),
        // A date or a code may wrap in a narrow cell.
        _ => of_type(&main_line()?).filter(|field| field.value.is_some()).or_else(|| of_type(&own)),
    }
}

/// "2. Oil stone -" is the item "Oil stone".
fn without_list_marks(words: &str) -> &str {
    let rest = words.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix(['.', ')', '•', '-']);
    rest.and_then(|rest| rest.strip_prefix(' ')).unwrap_or(words).trim_end_matches([' ', '-', '–', ':', '='])
}

/// A statement's date, whose year may have to be inferred.
pub fn date(survey: &Survey, atom: &Atom) -> Option<Field> {
    let date = match atom.content {
        Content::Day(day) => survey.calendar.date(day),
        Content::Date => {
            let conventions = Conventions {
                day_first: survey.calendar.day_first.or(survey.text.conventions.day_first),
                decimal_comma: None,
            };
            let spans = survey.text.meaning(atom.mention.at).spans_in(&atom.mention.bytes);
            spans.filter_map(Span::date).map(|date| date.value(conventions)).next()
        }
        _ => return None,
    };
    let evidence = survey.text.evidence(&atom.mention);
    Some(match date {
        Some(date) => field(date, evidence),
        None => Field { evidence: Some(evidence), ..typed::doubtful("Nothing on the statement tells the year".into()) },
    })
}

impl ReadRow {
    pub fn of(survey: &Survey, frame: &Frame, span: RowSpan) -> Self {
        let (wanted, mut cells) = (survey.wanted, frame.columns.cells_of(survey, &span));
        let mut row =
            Self { cells: vec![None; wanted.columns.len()], worth: None, multiplies: None, adjustment: None, span };
        let description = wanted.index_of(Purpose::Description);
        for (index, column) in wanted.columns.iter().enumerate().filter(|(index, _)| Some(*index) != description) {
            row.cells[index] = frame.roles[index].column.and_then(|role| read(survey, column, &row.span, &cells, role));
        }
        row.prefer_factors(survey, frame, &cells);
        row.settle_thousandths(survey);
        row.take_unit(survey, frame, &cells);
        row.take_stacked(survey, frame, &mut cells);
        if let Some((index, column)) = description.and_then(|index| Some((index, frame.roles[index].column?))) {
            row.gather_description(survey, frame, column, &mut cells);
            row.take_labelled_code(survey, column, &mut cells);
            row.drop_posting_date(survey, column, &mut cells);
            row.cells[index] = read(survey, &wanted.columns[index], &row.span, &cells, column);
        }
        row.take_inline_quantity(survey);
        row.take_named_reference(survey);
        if let Some(words) = description
            .filter(|_| frame.columns.is_ragged())
            .and_then(|index| row.cells[index].as_mut()?.value.as_mut())
        {
            *words = without_list_marks(words).into();
        }
        row.work_out(survey);
        row
    }

    pub fn cell(&self, survey: &Survey, purpose: Purpose) -> Option<&Field> {
        self.cells[survey.wanted.index_of(purpose)?].as_ref()
    }

    pub fn figure(&self, survey: &Survey, purpose: Purpose) -> Option<Decimal> {
        self.cell(survey, purpose)?.amount()
    }

    fn set(&mut self, survey: &Survey, purpose: Purpose, field: Field) {
        survey.wanted.index_of(purpose).into_iter().for_each(|index| self.cells[index] = Some(field.clone()));
    }

    /// A sheet's formulas print zeros in the rows that were left blank.
    pub fn is_unused(&self) -> bool {
        self.cells.iter().flatten().all(|cell| cell.amount().is_some_and(|figure| figure.is_zero()))
    }

    /// A cell may hold a list price over the price that counts, or a count of boxes over a weight. Some rows of a
    /// table may be priced by a weight, or by single pieces, that have a column of their own.
    fn prefer_factors(&mut self, survey: &Survey, frame: &Frame, cells: &[Cell]) {
        let [Some(quantities), Some(prices)] =
            [Purpose::Quantity, Purpose::Price].map(|it| frame.column_for(survey, it))
        else {
            return;
        };
        let Some(amount) = self.figure(survey, Purpose::Amount) else { return };
        let span = self.span.clone();
        let prices = figures(survey, &span, cells, prices);
        let is_spare = |cell: &&Cell| frame.roles.iter().all(|role| role.column != Some(cell.column));
        let lacks_quantity = self.cell(survey, Purpose::Quantity).is_none();
        let spare = cells.iter().rev().take(MOST_OTHER_FIGURES).filter(is_spare).filter_map(|cell| {
            let is_counted = lacks_quantity && frame.columns.all[cell.column].heading.is_some();
            let (atom, figure) =
                cell.chunk.figure.filter(|(_, it)| !it.percent && (is_counted || !it.value.fract().is_zero()))?;
            Some((&survey.strips[cell.strip].atoms[atom], figure.value))
        });
        let quantities = figures(survey, &span, cells, quantities).chain(spare.filter(|_| !amount.is_zero()));
        let mut pairs = quantities.flat_map(|it| prices.clone().map(move |price| (it, price)));
        if let Some((quantity, price)) = pairs.find(|(quantity, price)| Sums::is_product(quantity.1, price.1, amount)) {
            self.set(survey, Purpose::Quantity, figure_field(survey, Purpose::Quantity, quantity));
            self.set(survey, Purpose::Price, figure_field(survey, Purpose::Price, price));
        }
    }

    /// `4,500` may be four and a half, whatever the page's other numbers suggest: OCR confuses the two marks, and some
    /// programs print a quantity otherwise than an amount. The row's amount tells.
    fn settle_thousandths(&mut self, survey: &Survey) -> Option<()> {
        let [quantity, price, amount] =
            [Purpose::Quantity, Purpose::Price, Purpose::Amount].map(|it| self.figure(survey, it));
        let (quantity, price, amount) = (quantity?, price?, amount.filter(|it| !it.is_zero())?);
        let as_decimals = |purpose: Purpose, value: Decimal| {
            let (_, last) = self.cell(survey, purpose)?.evidence.as_ref()?.text.split_once(['.', ','])?;
            let is_grouped =
                value.scale() == 0 && last.chars().filter(char::is_ascii_digit).count() == THOUSANDTHS as usize;
            is_grouped.then(|| Decimal::from_i128_with_scale(value.mantissa(), THOUSANDTHS))
        };
        // A price may be one for a thousand, and then the quantity is rightly read.
        let of_quantity = as_decimals(Purpose::Quantity, quantity).filter(|_| survey.text.is_scan());
        let readings =
            [(Purpose::Price, as_decimals(Purpose::Price, price), quantity), (Purpose::Quantity, of_quantity, price)];
        let (purpose, value) = readings.into_iter().filter(|_| !Sums::is_product(quantity, price, amount)).find_map(
            |(purpose, value, other)| {
                value
                    .filter(|&value| Sums::agree(value.saturating_mul(other).abs(), amount.abs()))
                    .map(|value| (purpose, value))
            },
        )?;
        self.cells[survey.wanted.index_of(purpose)?].as_mut()?.value = Some(value.into());
        Some(())
    }

    /// The unit after a quantity, where it has no column.
    fn take_unit(&mut self, survey: &Survey, frame: &Frame, cells: &[Cell]) {
        let Some(column) = frame.column_for(survey, Purpose::Quantity) else { return };
        let unit = anchor_first(&self.span, cells, column).find_map(|cell| {
            let after = &survey.strips[cell.strip].atoms[cell.chunk.figure?.0 + 1..cell.chunk.atoms.end];
            let Mention { at, bytes } = &after.first()?.mention;
            survey.text.meaning(*at).opening(bytes).filter(|it| it.concepts.has(Concept::Unit))?;
            Some(survey.text.evidence(&after[0].mention))
        });
        if let Some(unit) = unit.filter(|_| self.cell(survey, Purpose::Unit).is_none()) {
            self.set(survey, Purpose::Unit, field(unit.text.clone(), unit));
        }
    }

    /// Under two headings that stand one over the other, such as "Art. no." and "Description", a row has two cells.
    fn take_stacked(&mut self, survey: &Survey, frame: &Frame, cells: &mut Vec<Cell>) {
        for purpose in SIDE_FACTS {
            if frame.column_for(survey, purpose).is_none()
                && self.cell(survey, purpose).is_none()
                && let Some((at, field)) = stacked::find(survey, frame, purpose, cells)
            {
                cells.remove(at);
                self.set(survey, purpose, field);
            }
        }
    }

    /// Moves into the description's column the words that run on beside it or stand under other columns, and out of
    /// it what other cells have taken.
    fn gather_description(&self, survey: &Survey, frame: &Frame, column: usize, cells: &mut Vec<Cell>) {
        let taken = || self.cells.iter().flatten().filter_map(|cell| Some(cell.evidence.as_ref()?.place.rect));
        let is_shared = frame.roles.iter().filter(|role| role.column == Some(column)).count() > 1;
        cells.retain_mut(|cell| {
            let atoms = &survey.strips[cell.strip].atoms;
            let last_taken =
                cell.chunk.atoms.clone().rfind(|&atom| taken().any(|rect| rect.holds_centre_of(atoms[atom].rect)));
            let Some(last) = last_taken.filter(|_| is_shared && cell.column == column) else { return true };
            let is_times =
                |atom: &usize| survey.text.printed(&atoms[*atom].mention).chars().all(|it| inline::TIMES.contains(&it));
            let rest = last + 1 + (last + 1..cell.chunk.atoms.end).take_while(is_times).count()..cell.chunk.atoms.end;
            cell.chunk = Chunk::of(atoms, rest, None);
            !cell.chunk.atoms.is_empty()
        });
        let is_spare = |other: &usize| {
            frame.columns.all[*other].heading.is_none() && frame.roles.iter().all(|role| role.column != Some(*other))
        };
        let spare = (column + 1..frame.columns.all.len()).take_while(is_spare).count();
        let is_empty = cells.iter().all(|cell| cell.column != column);
        // "Product" beside "Description" holds the description's first words.
        let opens = |other: &usize| {
            frame.columns.all[*other].heading.as_ref().is_some_and(|it| it.concepts.has(Concept::DescriptionColumn))
                && frame.columns.all[*other].holds_words
                && survey.wanted.shape != Shape::Ledger
                && !survey.strips[self.span.anchor].is_stated
                && frame.roles.iter().all(|role| role.column != Some(*other))
        };
        if let Some(opening) = column.checked_sub(1).filter(opens) {
            cells.iter_mut().filter(|cell| cell.column == opening).for_each(|cell| cell.column = column);
        }
        // A row that has only its code beside the figures has its name under that.
        let is_nameless = cells.iter().all(|cell| cell.column != column || cell.strip != self.span.anchor);
        let codes = frame.column_for(survey, Purpose::Code).filter(|_| is_nameless);
        for cell in cells.iter_mut().filter(|cell| cell.chunk.sort == Sort::Words) {
            let is_astray = is_empty || codes == Some(cell.column) && cell.strip > self.span.anchor;
            if (column..=column + spare).contains(&cell.column) || is_astray && cell.strip != self.span.anchor {
                cell.column = column;
            }
        }
        // A line of words over or under the figures is not parted by their columns.
        for at in 1..cells.len() {
            let (before, cell) = (&cells[at - 1], &cells[at]);
            let runs_on = cell.strip != self.span.anchor
                && (before.strip, before.column) == (cell.strip, column)
                && survey.strips[cell.strip].chunks.iter().all(|chunk| chunk.atoms.start != cell.chunk.atoms.start);
            if runs_on && !taken().any(|rect| rect.holds_centre_of(cell.chunk.rect)) {
                cells[at].column = column;
            }
        }
    }

    /// A statement's second date may stand so close to the description as to open it.
    fn drop_posting_date(&self, survey: &Survey, description: usize, cells: &mut Vec<Cell>) {
        if survey.wanted.shape != Shape::Ledger {
            return;
        }
        let is_own = |cell: &Cell| cell.column == description && cell.strip == self.span.anchor;
        let atoms = &survey.strips[self.span.anchor].atoms;
        let opening = atoms.iter().take_while(|atom| !matches!(atom.content, Content::Word)).count();
        let Some(last_date) = atoms[..opening].iter().rposition(Atom::is_date) else { return };
        cells.retain(|cell| !is_own(cell) || cell.chunk.atoms.end > last_date + 1);
        for cell in cells.iter_mut().filter(|cell| is_own(cell) && cell.chunk.atoms.start <= last_date) {
            cell.chunk = Chunk::of(atoms, last_date + 1..cell.chunk.atoms.end, None);
        }
    }

    /// "SKU: 4711" under a description is the row's code.
    fn take_labelled_code(&mut self, survey: &Survey, description: usize, cells: &mut Vec<Cell>) {
        let code = |cell: &Cell| {
            let (strip, atoms) = (&survey.strips[cell.strip], &cell.chunk.atoms);
            let (label, last) = (strip.printed(survey.text, atoms.start..atoms.end - 1), &strip.atoms[atoms.end - 1]);
            let is_label = Vocabulary::get().meaning(&parse::key(&label)).has(Concept::ProductCodeColumn);
            (is_label && matches!(last.content, Content::Code | Content::Figure(_)))
                .then(|| survey.text.evidence(&last.mention))
        };
        let is_free = |cell: &Cell| {
            cell.column == description && cell.strip > self.span.strips.start && !survey.strips[cell.strip].is_stated
        };
        let found =
            cells.iter().enumerate().filter(|(_, cell)| is_free(cell)).find_map(|(at, cell)| Some((at, code(cell)?)));
        let is_wanted = survey.wanted.index_of(Purpose::Code).is_some() && self.cell(survey, Purpose::Code).is_none();
        if let Some((at, code)) = found.filter(|_| is_wanted) {
            cells.remove(at);
            self.set(survey, Purpose::Code, field(code.text.clone(), code));
        }
    }

    /// "Invoice 4711" in a statement's description names the row's reference.
    fn take_named_reference(&mut self, survey: &Survey) {
        const NAMES: Concepts =
            Concepts::of(&[Concept::InvoiceTitle, Concept::InvoiceNumber, Concept::CreditNoteTitle]);
        if survey.wanted.shape != Shape::Ledger || self.cell(survey, Purpose::Reference).is_some() {
            return;
        }
        let (text, strip) = (survey.text, &survey.strips[self.span.anchor]);
        let number = strip.chunks.iter().find_map(|chunk| {
            let atoms = &strip.atoms[chunk.atoms.clone()];
            let at = atoms.iter().position(|atom| matches!(atom.content, Content::Code | Content::Figure(_)))?;
            let name = strip.printed(text, chunk.atoms.start..chunk.atoms.start + Some(at).filter(|&at| at > 0)?);
            let is_money = atoms[at].figure().is_some_and(|figure| figure.is_money());
            (Vocabulary::get().meaning(&parse::key(&name)).meets(NAMES) && !is_money)
                .then(|| text.evidence(&atoms[at].mention))
        });
        if let Some(number) = number {
            self.set(survey, Purpose::Reference, field(number.text.trim_matches(['#', ':', ',']).to_owned(), number));
        }
    }

    fn take_inline_quantity(&mut self, survey: &Survey) {
        let (text, lacks) = (survey.text, |purpose: Purpose| self.cell(survey, purpose).is_none());
        let lacks_quantity = lacks(Purpose::Quantity);
        let description = self.cell(survey, Purpose::Description).cloned();
        let words = description.as_ref().and_then(|it| it.value.as_deref()).unwrap_or_default();
        let is_inline = lacks_quantity || lacks(Purpose::Price) || words.ends_with('@');
        let is_wanted = survey.wanted.index_of(Purpose::Quantity).is_some() && is_inline;
        let Some(amount) = self.figure(survey, Purpose::Amount).filter(|_| is_wanted) else { return };
        let segments = survey.strips[self.span.strips.clone()].iter().flat_map(|strip| strip.segments());
        let numbers: Vec<Number> = segments.flat_map(|at| text.numbers(at)).collect();
        let Some((quantity, price, shorter)) = inline::quantity(text, &numbers, amount, words, lacks_quantity) else {
            return;
        };
        let cell = |number: &Number| field(number.value, text.evidence(&number.mention));
        self.set(survey, Purpose::Quantity, cell(quantity));
        price.into_iter().for_each(|price| self.set(survey, Purpose::Price, cell(price)));
        description.into_iter().for_each(|it| {
            self.set(survey, Purpose::Description, Field { value: Some(shorter.as_str().into()), ..it })
        });
    }

    fn work_out(&mut self, survey: &Survey) {
        let [quantity, price, amount, debit, credit] =
            [Purpose::Quantity, Purpose::Price, Purpose::Amount, Purpose::Debit, Purpose::Credit]
                .map(|it| self.figure(survey, it));
        let product = quantity.zip(price).and_then(|(quantity, price)| quantity.checked_mul(price));
        self.worth = amount.or(product).or(debit.filter(|it| !it.is_zero())).or(credit).or(debit);
        let (Some(quantity), Some(price), Some(amount), Some(product)) = (quantity, price, amount, product) else {
            return;
        };
        if !Sums::is_product(quantity, price, amount) {
            let atoms = survey.strips[self.span.strips.clone()].iter().flat_map(|strip| &strip.atoms);
            let others: Vec<Decimal> =
                atoms.rev().filter_map(|it| Some(it.figure()?.value.abs())).take(MOST_OTHER_FIGURES).collect();
            self.adjustment =
                arithmetic::explains(quantity, price, amount, &others).then(|| amount.abs() - product.abs());
        }
        self.multiplies = Some(self.adjustment.is_some() || Sums::is_product(quantity, price, amount));
    }
}
