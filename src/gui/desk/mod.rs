//! The review desk: the list of documents, the page, and the values beside it.

use egui::Ui;

use super::import_form::ImportForm;
use super::shell::{Shell, Spot};
use crate::model::DocumentId;

pub struct Desk {
    pub list_hidden: bool,
    document: Option<DocumentId>,
    first_screen: Option<ImportForm>,
}

impl Desk {
    pub fn new(document: Option<DocumentId>, list_hidden: bool) -> Self {
        Self { list_hidden, document, first_screen: None }
    }

    pub fn document(&self) -> Option<DocumentId> {
        self.document
    }

    pub fn toggle_list(&mut self) {
        self.list_hidden = !self.list_hidden;
    }

    pub fn open(&mut self, id: DocumentId, _spot: Spot, _shell: &mut Shell) {
        self.document = Some(id);
    }

    pub fn save_typing(&mut self, _shell: &mut Shell) {}

    pub fn begin_frame(&mut self, _shell: &mut Shell) {}

    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        self.first_screen.get_or_insert_with(|| ImportForm::new(shell)).first_screen(ui, shell);
    }
}
