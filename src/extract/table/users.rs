//! What holds for a user's table whatever the weights say. Every row that a file states under its header becomes a
//! row, joins one, is a total, or is reported.

use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

use super::frames::Cell;
use super::header::Header;
use super::line_features::fits;
use super::readings::Reading;
use super::strips::{Chunk, Sort, Strip};
use super::survey::Survey;
use super::tags::{Tag, Tags};
use super::wanted::WantedColumn;
use crate::extract::own::cells as typed;
use crate::extract::own::wording::{self, Likeness, Wording};
use crate::model::{Class, Evidence, Field, FieldKind, Finding, FindingCode, Place, Row, Sums};
use crate::parse::Concept::{CarriedForward, Subtotal, Sum, Total};
use crate::parse::{self, Folded, Vocabulary};

const MOST_ROWS_QUOTED: usize = 3;
const LONGEST_QUOTE: usize = 80;
const LONGEST_TOTAL_LABEL: usize = 6;
/// With more cells of words, a row is no label with its value.
const MOST_WORDED_CELLS: usize = 3;
/// A gap of more font sizes than this holds an empty row.
const EMPTY_ROW: f32 = 1.2;
/// So many rows show what a column holds.
const SAMPLED_ROWS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The weights decide.
    Open,
    Row,
    /// It holds a field of the class.
    Field,
    /// It holds one more cell of the row above: the chunk with the label, and the column that this names.
    Labelled(usize, usize),
    Total,
    Unknown,
}

/// One kind for each strip; none in a built-in table.
pub struct Rules(Vec<Kind>);

struct Sorter<'a> {
    survey: &'a Survey<'a>,
    /// Of the table's columns, then the class's fields.
    wordings: Vec<Wording>,
    named: FxHashMap<String, Option<(Vec<usize>, Likeness)>>,
}

impl Rules {
    pub fn of(survey: &Survey, class: &Class) -> Self {
        if !survey.wanted.is_users {
            return Self(Vec::new());
        }
        let specs = survey.wanted.columns.iter().map(|column| &column.spec).chain(&class.fields);
        let mut sorter = Sorter { survey, wordings: specs.map(Wording::of).collect(), named: FxHashMap::default() };
        Self((0..survey.strips.len()).map(|strip| sorter.kind(strip)).collect())
    }

    pub fn allowed(&self, strip: usize) -> Tags {
        match self.0.get(strip) {
            None | Some(Kind::Open) => Tags::ALL,
            Some(Kind::Row) => Tags::of(&[Tag::Anchor]),
            Some(_) => Tags::OUTSIDE_ROWS,
        }
    }

    /// Joins labelled strips to their rows, checks totals and reports what is left. Gives the strips that it joined.
    pub fn account_for(
        &self,
        survey: &Survey,
        reading: &Reading,
        rows: &mut [Row],
        findings: &mut Vec<Finding>,
    ) -> Vec<usize> {
        let (mut joined, mut left_out, mut sums) = (Vec::new(), Vec::new(), Totals::default());
        for (strip, kind) in self.0.iter().enumerate() {
            let above = reading.rows.partition_point(|row| row.span.anchor <= strip);
            match *kind {
                Kind::Labelled(label, column) if above > sums.since => {
                    match join(survey, strip, label, column, &mut rows[above - 1]) {
                        true => joined.push(strip),
                        false => left_out.push(strip),
                    }
                }
                Kind::Total => findings
                    .extend(sums.check(survey, strip, &rows[..above]).filter(|_| findings.len() < MOST_ROWS_QUOTED)),
                Kind::Unknown if survey.facts[strip].sums > 1 && survey.facts[strip].words == 0 => {}
                Kind::Unknown | Kind::Labelled(..) if survey.strips[strip].is_stated => left_out.push(strip),
                _ => {}
            }
        }
        if !left_out.is_empty() {
            let quotes: Vec<String> =
                left_out.iter().take(MOST_ROWS_QUOTED).map(|&strip| quoted(survey, strip)).collect();
            let count = if left_out.len() == 1 { "1 row is".into() } else { format!("{} rows are", left_out.len()) };
            let message = format!("{count} not in the {}: {}.", Class::words_of(survey.wanted.name), quotes.join("; "));
            findings.push(Finding::new(FindingCode::SkippedContent, &[survey.wanted.name], message));
        }
        let unread = (survey.wanted.is_users && findings.is_empty()).then(|| unread_column(survey, reading, rows));
        let finding = |message| Finding::new(FindingCode::UncertainLines, &[survey.wanted.name], message);
        findings.extend(unread.flatten().map(finding));
        joined
    }
}

pub fn quoted(survey: &Survey, strip: usize) -> String {
    let strip = &survey.strips[strip];
    let cells: Vec<String> = strip.chunks.iter().map(|chunk| strip.printed(survey.text, chunk.atoms.clone())).collect();
    let quote: String = cells.join(", ").chars().take(LONGEST_QUOTE).collect();
    format!("“{quote}” on page {}", survey.text.pages[strip.page].page.number)
}

fn evidence(survey: &Survey, strip: &Strip, chunk: &Chunk) -> Evidence {
    let place = Place { page: survey.text.pages[strip.page].page.number, rect: chunk.rect };
    Evidence { text: strip.printed(survey.text, chunk.atoms.clone()), place }
}

/// The wanted column that a chunk stands under.
fn column_of(survey: &Survey, header: &Header, chunk: &Chunk) -> Option<usize> {
    header.over(chunk.extent)?.heads(survey.wanted).find(|&column| !survey.wanted.columns[column].is_surplus)
}

fn has_values(strip: &Strip) -> bool {
    strip.chunks.iter().any(|chunk| !matches!(chunk.sort, Sort::Words | Sort::Mark))
}

/// A column of the class that no row has, beside a printed one that nothing took and that could be it.
fn unread_column(survey: &Survey, reading: &Reading, rows: &[Row]) -> Option<String> {
    let frame = &reading.frames.all[0];
    let cells: Vec<_> = reading.rows.iter().take(SAMPLED_ROWS).map(|row| &row.span).collect();
    let cells: Vec<Cell> = cells.into_iter().flat_map(|row| frame.columns.cells_of(survey, row)).collect();
    let is_unread = |column: usize| frame.roles.iter().all(|role| role.column != Some(column));
    let mut lacking = survey.wanted.columns.iter().filter(|column| {
        !column.is_surplus
            && column.spec.from.is_none()
            && rows.iter().all(|row| !row.cells.contains_key(&column.spec.name))
    });
    lacking.find_map(|wanted| {
        frame.columns.all.iter().enumerate().filter(|(column, _)| is_unread(*column)).find_map(|(column, printed)| {
            let mut own = cells.iter().filter(|cell| cell.column == column).peekable();
            let could_be = own.peek().is_some() && own.all(|cell| is_of_kind(wanted, &cell.chunk));
            let heading = &printed.heading.as_ref().filter(|_| could_be)?.text;
            Some(format!("{} was not found. Is it the column “{heading}”?", wanted.spec.title()))
        })
    })
}

fn is_of_kind(column: &WantedColumn, chunk: &Chunk) -> bool {
    match column.spec.kind {
        FieldKind::Date => chunk.sort == Sort::Date,
        FieldKind::Text | FieldKind::Paragraph => !matches!(chunk.sort, Sort::Figure | Sort::Date),
        _ => fits(column, chunk) && chunk.sort != Sort::Date,
    }
}

fn says_total(text: &str) -> bool {
    let folded = Folded::new(text);
    let is_total = |it: &parse::Phrase| {
        it.concepts.has_any(&[Total, Sum, Subtotal, CarriedForward])
            && (it.tokens.start == 0 || it.tokens.end == folded.tokens.len())
    };
    folded.tokens.len() <= LONGEST_TOTAL_LABEL
        && (Vocabulary::get().phrases(&folded, false).iter().any(is_total) || folded.key.starts_with("total"))
}

impl Sorter<'_> {
    fn kind(&mut self, index: usize) -> Kind {
        let (survey, strip) = (self.survey, &self.survey.strips[index]);
        let header = survey.header_of(index).filter(|header| header.is_clear);
        let header = header.filter(|header| survey.strips[header.strips.start].grid == strip.grid || !strip.is_stated);
        let Some(header) = header.filter(|header| !header.strips.contains(&index)) else {
            return self.kind_without_header(index);
        };
        let columns = strip
            .chunks
            .iter()
            .filter_map(|chunk| Some((&survey.wanted.columns[column_of(survey, header, chunk)?], chunk)));
        let fitting: Vec<_> = columns.filter(|(column, chunk)| fits(column, chunk)).collect();
        let worded = || strip.chunks.iter().filter(|chunk| matches!(chunk.sort, Sort::Words));
        let is_bare_total = |chunk: &Chunk| {
            let key = parse::key(&strip.printed(survey.text, chunk.atoms.clone()));
            Vocabulary::get().meaning(&key).has_any(&[Total, Sum, Subtotal])
        };
        let has_only_figures =
            survey.facts[index].amounts > 0 && strip.chunks[1..].iter().all(|it| it.sort == Sort::Figure);
        if strip.is_stated && has_only_figures && is_bare_total(&strip.chunks[0]) {
            return if self.label(strip, Some(header)).is_some() { Kind::Field } else { Kind::Total };
        }
        if self.opens_another_table(index) {
            return Kind::Unknown;
        }
        if fitting.len() >= header.known && header.known > 2 {
            // On a page, a day or a code beside a figure is what tells a row from a sum.
            let (facts, has) =
                (&survey.facts[index], |sorts: &[Sort]| fitting.iter().any(|it| sorts.contains(&it.1.sort)));
            let is_plain = has(&[Sort::Date, Sort::Code]) && has(&[Sort::Figure]) && facts.total.is_none();
            let is_within =
                !facts.follows_total && !facts.follows_other_header && facts.twins.contains(&strip.chunks.len());
            return if strip.is_stated || is_plain && is_within { Kind::Row } else { Kind::Open };
        }
        let is_keyed = fitting.iter().any(|(column, chunk)| {
            matches!(column.spec.kind, FieldKind::Id | FieldKind::Date)
                && !matches!(chunk.sort, Sort::Words | Sort::Mark)
        });
        let label = (worded().count() <= MOST_WORDED_CELLS).then(|| self.label(strip, Some(header))).flatten();
        // A remark under a heading that nobody asked for makes no row of a total.
        let is_remark =
            |chunk: &Chunk| header.over(chunk.extent).is_some() && column_of(survey, header, chunk).is_none();
        let is_total =
            worded().next().is_some_and(|chunk| says_total(&strip.printed(survey.text, chunk.atoms.clone())))
                && worded().skip(1).all(is_remark);
        let is_sum = survey.facts[index].sums > 0;
        let has_colon = strip.segments().any(|at| survey.text.segment(at).text.contains(':'));
        match label {
            _ if is_total && strip.is_stated && !is_keyed && (fitting.len() < header.known || is_sum) => {
                if label.is_some() { Kind::Field } else { Kind::Total }
            }
            // A label that stands alone on a page heads a column there.
            Some(label @ Kind::Labelled(..)) if strip.is_stated || strip.chunks.len() > 1 || has_colon => label,
            _ if !strip.is_stated => Kind::Open,
            Some(label) => label,
            None if is_sum && survey.facts[index].words == 0 && !is_keyed && fitting.len() < header.known => {
                Kind::Unknown
            }
            None if fitting.len() * 2 > header.known || fitting.len() > 1 && is_keyed => Kind::Row,
            None => Kind::Unknown,
        }
    }

    /// After an empty row it has only words, where the rows before and after it have values.
    fn opens_another_table(&self, index: usize) -> bool {
        let [above, own, below] = [index.wrapping_sub(1), index, index + 1].map(|at| self.survey.strips.get(at));
        let (Some(above), Some(own), Some(below)) = (above, own, below) else { return false };
        own.is_stated
            && own.chunks.len() > 1
            && own.chunks.len() == below.chunks.len()
            && own.gap_after(above).is_some_and(|gap| gap > EMPTY_ROW)
            && has_values(above)
            && has_values(below)
            && !has_values(own)
    }

    /// In a sheet every row of values belongs to someone; beside a table on a page there is other matter.
    fn kind_without_header(&mut self, index: usize) -> Kind {
        let (survey, strip) = (self.survey, &self.survey.strips[index]);
        let is_sheet = survey.text.pages[strip.page].page.grids.len() == 1 && strip.is_stated;
        if !is_sheet || survey.is_in_header(index) {
            return Kind::Open;
        }
        // A row of labels has its values in the next.
        let above = index.checked_sub(1).map(|above| &survey.strips[above]).filter(|above| !has_values(above));
        let is_labelled =
            [Some(strip), above].into_iter().flatten().any(|it| self.label(it, None) == Some(Kind::Field));
        if strip.chunks.len() > 2 && has_values(strip) && !is_labelled { Kind::Unknown } else { Kind::Field }
    }

    /// What the first chunk that names a field, or a column that the header lacks, makes of a strip.
    fn label(&mut self, strip: &Strip, header: Option<&Header>) -> Option<Kind> {
        let (survey, columns) = (self.survey, &self.survey.wanted.columns);
        let worded = strip.chunks.iter().enumerate().filter(|(_, it)| it.sort == Sort::Words || it.sort == Sort::Mark);
        worded.take(MOST_WORDED_CELLS).find_map(|(at, chunk)| {
            let printed = strip.printed(survey.text, chunk.atoms.clone());
            let label = printed.split(':').next().filter(|label| label.split(' ').count() <= wording::LONGEST_LABEL)?;
            let best = self.named.entry(label.to_owned()).or_insert_with(|| wording::best(&self.wordings, label));
            let (named, likeness) = best.as_ref()?;
            let is_headed = |column: usize| {
                header.is_none_or(|it| it.headings.iter().any(|it| it.heads(survey.wanted).any(|it| it == column)))
            };
            named.iter().find_map(|&index| match columns.get(index) {
                None => (*likeness >= Likeness::Respelt).then_some(Kind::Field),
                Some(column) if column.is_surplus => None,
                Some(column) if is_headed(index) || column.spec.from.is_some() && *likeness < Likeness::Respelt => None,
                Some(_) => (strip.is_stated || *likeness >= Likeness::Respelt).then_some(Kind::Labelled(at, index)),
            })
        })
    }
}

/// Gives the value in a labelled strip to the row above it, unless that has one.
fn join(survey: &Survey, strip: usize, label: usize, column: usize, row: &mut Row) -> bool {
    let (strip, spec) = (&survey.strips[strip], &survey.wanted.columns[column].spec);
    let own = evidence(survey, strip, &strip.chunks[label]);
    let after_colon =
        own.text.split_once(':').map(|(_, rest)| Evidence { text: rest.trim().to_owned(), ..own.clone() });
    // The strip may repeat its row's number or date.
    let repeats = |it: &Evidence| {
        let keys = survey.wanted.columns.iter().filter(|column| !column.spec.kind.is_numeric());
        keys.filter_map(|column| row.cells.get(&column.spec.name)?.evidence.as_ref()).any(|own| own.text == it.text)
    };
    let others =
        strip.chunks.iter().enumerate().filter(|(at, _)| *at != label).map(|(_, it)| evidence(survey, strip, it));
    let cells = after_colon.into_iter().chain(others.filter(|it| !repeats(it)));
    let fields: Vec<Field> = cells.filter_map(|it| typed::cell(spec, it, survey.text.conventions)).collect();
    let mut read = fields.iter().filter(|field| field.value.is_some());
    let confidence = row.cells.values().map(|cell| cell.confidence).fold(0.0, f32::max);
    let field = match (read.next_back().or(fields.first()), read.next()) {
        (Some(last), Some(_)) => {
            Field { needs_review: true, reason: "Its row holds several values".into(), ..last.clone() }
        }
        (Some(only), None) if only.needs_review => only.clone(),
        (Some(only), None) => Field { confidence, reason: format!("Labelled “{}”", own.text), ..only.clone() },
        (None, _) => return true,
    };
    !row.cells.contains_key(&spec.name) && row.cells.insert(spec.name.clone(), field).is_none()
}

/// Running sums of a table's columns. A sheet may have a total every few rows, so no row is added twice.
#[derive(Default)]
struct Totals {
    /// The first row after the last total, and the first of the present table in the file.
    since: usize,
    table_start: (usize, usize),
    before_each_row: FxHashMap<String, Vec<Decimal>>,
}

impl Totals {
    fn sum(&mut self, column: &str, rows: &[Row], start: usize) -> Decimal {
        let sums = self.before_each_row.entry(column.to_owned()).or_insert_with(|| vec![Decimal::ZERO]);
        for row in &rows[(sums.len() - 1).min(rows.len())..] {
            sums.push(sums[sums.len() - 1].saturating_add(row.amount(column).unwrap_or_default()));
        }
        sums[rows.len()].saturating_sub(sums[start])
    }

    /// Whether the amounts of a total's strip are sums of the `rows` above it.
    fn check(&mut self, survey: &Survey, index: usize, rows: &[Row]) -> Option<Finding> {
        let (strip, header, columns) = (&survey.strips[index], survey.header_of(index)?, &survey.wanted.columns);
        let since = std::mem::replace(&mut self.since, rows.len());
        if self.table_start.0 != strip.grid {
            self.table_start = (strip.grid, since);
        }
        let starts = [since, self.table_start.1, 0];
        let (spec, total) = strip.chunks.iter().find_map(|chunk| {
            let spec =
                Some(&columns[column_of(survey, header, chunk)?].spec).filter(|it| it.kind == FieldKind::Money)?;
            let total = typed::cell(spec, evidence(survey, strip, chunk), survey.text.conventions)?.amount()?;
            // "Total" may stand under another column than the one that it sums.
            let mut sums = columns.iter().flat_map(|column| starts.map(|start| (&column.spec.name, start)));
            (!sums.any(|(name, start)| Sums::agree(self.sum(name, rows, start), total))).then_some((spec, total))
        })?;
        let sum = self.sum(&spec.name, rows, if since < rows.len() { since } else { self.table_start.1 });
        let page = survey.text.pages[strip.page].page.number;
        let message = format!(
            "{} adds up to {}, but the total on page {page} is {}.",
            spec.title(),
            parse::shown(sum),
            parse::shown(total)
        );
        Some(Finding::new(FindingCode::UncertainLines, &[survey.wanted.name], message))
    }
}
