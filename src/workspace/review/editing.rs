//! Turns what a person does to fields and the class into edits that outlast extraction.

use anyhow::{Context, Result, bail};
use rust_decimal::Decimal;

use crate::model::bookkeeping::{Booking, Coding};
use crate::model::review::{Action, Document, Edit, Objection, Status, TableEdit, Target, Values};
use crate::model::{Class, Conventions, DocumentId, Field, FieldKind, FieldSpec, Origin, Page, Record, Table, signs};
use crate::store::Stored;
use crate::workspace::bookkeeping::{typed_coding, usual};
use crate::workspace::books::Books;
use crate::workspace::{Workspace, learning};
use crate::{extract, parse};

/// The stored form of typed text, or why it is refused. Quick enough to call on every key.
///
/// People type in their own way, not the document's, so text that reads two ways is refused.
pub fn typed(spec: &FieldSpec, text: &str) -> Result<Option<String>, String> {
    Typist::default().reads(spec, text)
}

/// What else is known of typed text.
#[derive(Clone, Copy, Default)]
pub struct Typist<'a> {
    /// The person is shown dates in figures with the day first, and so types them.
    pub day_first: bool,
    /// What `+21` counts from.
    pub document_date: Option<&'a str>,
}

impl Typist<'_> {
    /// As `typed`.
    pub fn reads(self, spec: &FieldSpec, text: &str) -> Result<Option<String>, String> {
        if spec.choices.is_empty() || text.trim().is_empty() {
            let reckoned = match spec.kind {
                FieldKind::Date => parse::typed_days(text, self.document_date),
                kind if kind.is_numeric() => parse::typed_sum(text),
                _ => None,
            };
            let conventions = Conventions { day_first: self.day_first.then_some(true), decimal_comma: None };
            let value = reckoned.map_or_else(|| parse::typed(spec.kind, text, conventions), |value| value.map(Some));
            return value.map_err(|refusal| refusal.0);
        }
        let plain = |text: &str| text.trim().to_lowercase().replace('_', " ");
        let choice = spec.choices.iter().find(|choice| plain(choice) == plain(text));
        choice.cloned().map(Some).ok_or_else(|| format!("“{}” is not one of {}", text.trim(), spec.choices.join(", ")))
    }
}

impl Workspace {
    /// Saves all the edits or none (`Objection::BadValue`). A changed value withdraws an approval, unless it is coding.
    pub fn edit(&self, id: DocumentId, edits: &[Edit]) -> Result<Document> {
        self.step(&label(edits), |books| {
            self.edit_in(books, id, edits, None)?;
            books.db.document(id)
        })
    }

    /// The same edits on each document, such as a cost centre for a selection.
    pub fn edit_all(&self, ids: &[DocumentId], edits: &[Edit]) -> Result<()> {
        self.step(&label(edits), |books| {
            ids.iter()
                .try_for_each(|&id| self.edit_in(books, id, edits, None).with_context(|| format!("document {id}")))
        })
    }

    /// Gives those of these payables that have no account their vendor's usual coding, whatever their status, and says
    /// how many got one.
    pub fn code_as_usual(&self, ids: &[DocumentId]) -> Result<usize> {
        self.step("usual coding", |books| {
            let mut coded = 0;
            for &id in ids {
                let edits = usual::edits(books.db, id)?;
                if !edits.is_empty() {
                    self.edit_in(books, id, &edits, Some("the vendor's usual coding"))?;
                    coded += 1;
                }
            }
            Ok(coded)
        })
    }

    /// `cause` is for the history.
    pub(super) fn edit_in(&self, books: &Books, id: DocumentId, edits: &[Edit], cause: Option<&str>) -> Result<()> {
        let before = books.db.stored(id)?;
        if let Some(error) = &before.document.error {
            bail!("document {id} could not be read, so it has no values. {error}");
        }
        let class = books.class_of(&before.proposal.record).into_owned();
        let mut editor = Editor { workspace: self, books, stored: before.clone(), class };
        books.keep_approved_values(&mut editor.stored)?;
        // Composing takes in what changed since an approval, such as a new field, which is no reason to withdraw it.
        if before.document.work.decision.is_some() {
            books.compose(&mut editor.stored)?;
        }
        let unedited = editor.stored.document.record.clone();
        for edit in edits {
            editor.apply(edit)?;
            books.compose(&mut editor.stored)?;
        }
        editor.check_splits(&unedited)?;
        let (mut after, class) = (editor.stored, editor.class);
        let changed = !Values::are_same(&unedited, &after.document.record);
        if before.document.status == Status::Approved {
            if !changed {
                return Ok(());
            }
            let record = &mut after.document.record;
            if record.class == unedited.class
                && class.values_without_coding(record) == class.values_without_coding(&unedited)
            {
                class.copy_coding(&std::mem::replace(record, before.document.record.clone()), record);
            } else {
                after.document.work.decision = None;
            }
        }
        if changed {
            return books.save(&before, &mut after, Action::Edited, cause);
        }
        let reason = cause.map_or_else(|| subject(edits), |cause| format!("{}, {cause}", subject(edits)));
        books.save(&before, &mut after, Action::Confirmed, Some(&reason))
    }
}

pub(super) struct Editor<'a> {
    workspace: &'a Workspace,
    books: &'a Books<'a>,
    pub stored: Stored,
    pub class: Class,
}

impl Editor<'_> {
    fn apply(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Type(Target::Field(name), text) if self.means_table(name, text) => self.type_rows(name, text),
            Edit::Type(target, text) => self.type_in(target, text),
            Edit::Confirm(target) => self.put(target, confirmed(self.current(target))),
            Edit::Choose(target, choice) => self.enter(
                target,
                Field::certain(Some(choice.value.to_string()), Origin::Entered, choice.evidence.clone()),
            ),
            Edit::Point(target, area) => {
                let (spec, conventions) = (self.spec(target)?, self.stored.document.record.conventions);
                let found = extract::value_at(&self.pages()?, *area, spec, conventions).filter(|it| it.value.is_some());
                let found = found.ok_or_else(|| refusal(target, "nothing there can be read as this value"))?;
                let value = found.value.map(|value| self.signed(spec, value.into()).into());
                // Pointing says where a value is, not how to read one that reads two ways.
                let field = Field { value, ..found };
                self.enter(
                    target,
                    if field.needs_review {
                        Field { origin: Origin::Extracted, ..field }
                    } else {
                        Field {
                            runners_up: field.runners_up,
                            ..Field::certain(field.value.map(String::from), Origin::Entered, field.evidence)
                        }
                    },
                )
            }
            Edit::Revert(name) => {
                self.stored.document.work.edits.fields.shift_remove(name);
                Ok(())
            }
            Edit::Class(name) => self.change_class(name),
            Edit::Table(name, edit) => self.edit_table(name, edit),
        }
    }

    pub fn pages(&self) -> Result<Vec<Page>> {
        self.books.db.pages(self.stored.file, self.stored.document.pages)
    }

    pub fn spec(&self, target: &Target) -> Result<&FieldSpec> {
        let (specs, kind) = match target {
            Target::Field(_) => (&self.class.fields, "field"),
            Target::Cell { table, .. } => (&self.table_spec(table)?.columns, "column"),
        };
        self.class.spec(target).ok_or_else(|| self.lacking(target, kind, specs.iter().map(|spec| spec.name.as_str())))
    }

    /// The refusal of a name that the class does not have among the `known` ones of its `kind`.
    pub fn lacking<'n>(&self, target: &Target, kind: &str, known: impl Iterator<Item = &'n str>) -> anyhow::Error {
        let known = known.collect::<Vec<_>>().join(", ");
        let known = if known.is_empty() { "none" } else { &known };
        refusal(target, format!("the class {} has no such {kind}; it has {known}", self.class.name))
    }

    fn current(&self, target: &Target) -> Field {
        self.stored.document.record.at(target).cloned().unwrap_or_default()
    }

    /// A user's field may have the name of a table; then only a list is meant for the table.
    fn means_table(&self, name: &str, text: &str) -> bool {
        let is_list = text.trim_start().starts_with('[');
        match self.class.field(name) {
            Some(_) => is_list && self.class.table(name).is_some(),
            None => is_list || self.class.table(name).is_some(),
        }
    }

    fn type_in(&mut self, target: &Target, text: &str) -> Result<()> {
        let (spec, current) = (self.spec(target)?, self.current(target));
        if current.value.as_deref() == Some(text.trim()) {
            return self.put(target, confirmed(current));
        }
        let value = self.typed(target, text)?;
        // A plus sign keeps a charge among the lines of a credit note positive.
        let is_charge = matches!(target, Target::Cell { .. }) && text.trim_start().starts_with('+');
        let value = value.map(|value| if is_charge { value } else { self.signed(spec, value) });
        let runner_up = current.runners_up.into_iter().find(|other| Some(&*other.value) == value.as_deref());
        self.enter(target, Field::certain(value, Origin::Entered, runner_up.and_then(|other| other.evidence)))
    }

    /// The stored form of typed text. An account is looked up in the chart.
    pub fn typed(&self, target: &Target, text: &str) -> Result<Option<String>> {
        let spec = self.spec(target)?;
        let document_date = self.class.date_field().and_then(|date| self.stored.document.record.value(&date.name));
        let is_coding = Coding::NAMES.contains(&spec.name.as_str()) && self.class.is_coding(target);
        let value = match is_coding && spec.choices.is_empty() && spec.kind == FieldKind::Text {
            true => typed_coding(self.books.db, self.books.classes(), &spec.name, text)?,
            false => Typist { document_date, ..Typist::default() }.reads(spec, text),
        };
        value.map_err(|message| refusal(target, message))
    }

    /// Refuses splits that the edits have made impossible. A corrected total may do so too, and is not refused.
    fn check_splits(&self, unedited: &Record) -> Result<()> {
        let record = &self.stored.document.record;
        if !self.class.is_payable() || record.rows(Table::SPLITS) == unedited.rows(Table::SPLITS) {
            return Ok(());
        }
        let [old, new] = [unedited, record].map(|record| Booking::of_record(record, &self.class).faults);
        match new.iter().find(|fault| new.len() > old.len() && !old.contains(fault)) {
            Some(fault) => Err(refusal(&Target::Field(Table::SPLITS.to_owned()), fault)),
            None => Ok(()),
        }
    }

    fn enter(&mut self, target: &Target, mut field: Field) -> Result<()> {
        let current = self.current(target);
        if field.value == current.value && !field.needs_review {
            let evidence = field.evidence.or_else(|| current.evidence.clone());
            return self.put(target, Field { evidence, ..confirmed(current) });
        }
        if field.runners_up.is_empty() {
            field.runners_up = current.runners_up;
            field.runners_up.retain(|other| Some(&other.value) != field.value.as_ref());
        }
        let is_credit = *target == Target::Field("total".into()) && field.amount().is_some_and(|it| it < Decimal::ZERO);
        self.put(target, field)?;
        if let Target::Cell { table, .. } = target
            && (table == Table::SPLITS || !self.class.is_coding(target))
        {
            self.changed(table)?;
        }
        if is_credit && self.class.name == Class::INVOICE { self.change_class(Class::CREDIT_NOTE) } else { Ok(()) }
    }

    fn put(&mut self, target: &Target, field: Field) -> Result<()> {
        self.spec(target)?;
        match target {
            Target::Field(name) => self.stored.document.work.edits.fields.insert(name.clone(), field),
            Target::Cell { table, row, column } => self.row(table, *row)?.cells.insert(column.clone(), field),
        };
        Ok(())
    }

    /// The amounts of a credit note are negative, however they are printed or typed. Its prices stay as they are.
    fn signed(&self, spec: &FieldSpec, value: String) -> String {
        let is_credit =
            self.class.name == Class::CREDIT_NOTE && spec.kind == FieldKind::Money && spec.name != "unit_price";
        if is_credit { signs::credited(&value) } else { value }
    }

    fn change_class(&mut self, name: &str) -> Result<()> {
        let classes = self.books.classes();
        let class = classes.iter().find(|class| parse::key(&class.name) == parse::key(name)).ok_or_else(|| {
            let names: Vec<_> = classes.iter().map(|class| class.name.as_str()).collect();
            refusal(&Target::Field("class".into()), format!("“{name}” is not one of {}", names.join(", ")))
        })?;
        let edits = &mut self.stored.document.work.edits;
        edits.class = Some(class.name.clone());
        if class.name == self.class.name {
            return Ok(());
        }
        edits.former_class.get_or_insert_with(|| self.class.name.clone());
        let reading = self.books.db.reading(self.stored.file, self.stored.document.pages)?;
        self.stored.proposal = learning::proposal(&reading, edits, &*self.workspace.knowledge_in(self.books.db)?);

        // Edited amounts take the sign of those beside them, which outside a credit note is the printed one.
        let is_credit = class.name == Class::CREDIT_NOTE;
        let turns = is_credit || self.class.name == Class::CREDIT_NOTE;
        let negative = is_credit || self.stored.proposal.record.amount("total").is_some_and(|it| it < Decimal::ZERO);
        for (name, mut field) in std::mem::take(&mut edits.fields) {
            let spec = class.counterpart(&name);
            let is_money = spec.or(self.class.field(&name)).is_some_and(|spec| spec.kind == FieldKind::Money);
            if let Some(value) = field.value.as_mut().filter(|it| turns && is_money && it.starts_with('-') != negative)
            {
                *value = signs::negated(value).into();
            }
            edits.fields.insert(spec.map_or(name, |spec| spec.name.clone()), field);
        }
        for frozen in edits.tables.values_mut().filter(|_| turns) {
            signs::give_rows_sign(&mut frozen.table.rows, negative);
        }
        self.class = class.clone();
        Ok(())
    }
}

pub(super) fn refusal(target: &Target, message: impl Into<String>) -> anyhow::Error {
    Objection::BadValue { target: target.clone(), message: message.into() }.into()
}

pub fn confirmed(field: Field) -> Field {
    Field { confirmed: true, needs_review: false, confidence: 1.0, reason: String::new(), ..field }
}

/// What some edits are about, in a few words.
fn subject(edits: &[Edit]) -> String {
    let subjects = edits.iter().map(|edit| match edit {
        Edit::Type(target, _) | Edit::Confirm(target) | Edit::Choose(target, _) | Edit::Point(target, _) => {
            Class::title_of(Target::root_of(&target.to_string()))
        }
        Edit::Revert(name) | Edit::Table(name, _) => Class::title_of(name),
        Edit::Class(_) => "Class".to_owned(),
    });
    subjects.collect::<indexmap::IndexSet<_>>().into_iter().collect::<Vec<_>>().join(", ")
}

fn label(edits: &[Edit]) -> String {
    let only_confirms = edits.iter().all(|edit| matches!(edit, Edit::Confirm(_) | Edit::Table(_, TableEdit::Confirm)));
    format!("{} of {}", if only_confirms { "confirmation" } else { "edit" }, subject(edits))
}
