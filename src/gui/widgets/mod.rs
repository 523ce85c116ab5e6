//! The pieces that every screen is made of.

mod button;
mod dialog;
mod input;
mod path;
mod sheet;
mod surfaces;
mod text;
mod toast;

pub use self::sheet::{Scroll, Sheet, SheetLayout};
pub use button::{Button, menu, select, tabs};
pub use dialog::{Answer, dialog, dialog_buttons, dialog_close, dialog_foot};
pub use input::{
    Typed, ValueLook, entered, focus_if_free, hinted_input, password_input, search_input, select_all, text_input,
    type_on, value_input,
};
pub use path::{PathChooser, PathKind};
pub use surfaces::{
    badge, card, empty_state, error_notice, from_right, notice, progress_bar, screen_header, status_badge, status_look,
};
pub use text::{caption, heading, icon, key_cap, paint_icon, paint_line, section, strong, title, truncated};
pub use toast::{Toasts, Tone};
