//! The screens beside the review desk.

use egui::{Context, Ui};
use lucide_icons::Icon;
use serde::{Deserialize, Serialize};

use super::shell::Shell;
use super::widgets;
use crate::model::DocumentId;
use crate::model::review::Filter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    Table,
    Overview,
    Search,
    Query,
    Ledger,
    Audit,
    Classes,
    Settings,
}

/// Made anew for each store that is opened.
#[derive(Default)]
pub struct Screens {}

impl Screens {
    /// Fills the window below the top bar. `ui` has the canvas colour and no margin.
    pub fn show(&mut self, screen: Screen, ui: &mut Ui, _shell: &mut Shell) {
        widgets::empty_state(ui, Icon::Table, &format!("{screen:?}"), "", |_| ());
    }

    /// Runs in every frame, whatever is shown.
    pub fn dialogs(&mut self, _ctx: &Context, _shell: &mut Shell) {}

    /// The person has turned to this screen, perhaps by keyboard.
    pub fn entered(&mut self, _screen: Screen) {}

    /// The documents that Export takes while this screen is shown.
    pub fn export_filter(&self, _screen: Screen, shell: &Shell) -> Filter {
        shell.filter()
    }

    pub fn open_export(&mut self, _filter: Filter, _shell: &mut Shell) {}

    /// `Screen::Classes` is shown next.
    pub fn start_class_from(&mut self, _document: DocumentId, _shell: &mut Shell) {}
}
