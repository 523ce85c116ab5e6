//! Dialogs over the window.

use egui::{Color32, Context, Frame, Id, Key, Modal, Modifiers, ScrollArea, Sense, Ui, UiBuilder, vec2};

use super::{Button, from_right, heading};
use crate::gui::theme::{CONTROL_HEIGHT, GAP};

/// Room for the ring around what has the keyboard.
const MARGIN: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Confirm,
    Cancel,
}

/// Shows a dialog until `contents` answers, usually through `dialog_buttons`. Escape cancels.
pub fn dialog(
    ctx: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Option<Answer>,
) -> Option<Answer> {
    let id = Id::unique(("dialog", title));
    let room = ctx.content_rect().size() - vec2(72.0, 130.0);
    let modal = Modal::new(id)
        .area(Modal::default_area(id).accessible_name(title))
        .frame(Frame::window(&ctx.global_style()))
        .backdrop_color(Color32::from_black_alpha(90));
    let menu_was_open = egui::Popup::is_any_open(ctx);
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width.min(room.x));
        heading(ui, title);
        ui.add_space(GAP / 2.0);
        ui.spacing_mut().scroll.floating_allocated_width = 12.0;
        ScrollArea::vertical()
            .content_margin(MARGIN)
            .max_height(room.y)
            .min_scrolled_height(room.y)
            .show(ui, contents)
            .inner
    });
    let escaped =
        shown.is_top_modal && !menu_was_open && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    let answer = shown.inner.or(escaped.then_some(Answer::Cancel));
    if answer.is_some() {
        ctx.request_repaint();
    }
    answer
}

/// A dialog's last row, laid out from the right. It stays in view while the rest scrolls.
pub fn dialog_foot<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, place) = ui.allocate_space(vec2(ui.available_width(), CONTROL_HEIGHT + GAP));
    let hidden = (place.bottom() + MARGIN - ui.clip_rect().bottom()).max(0.0);
    let place = place.translate(vec2(0.0, -hidden));
    ui.painter().rect_filled(place.expand(MARGIN), 0, ui.visuals().window_fill);
    // Takes the clicks that would reach what it covers.
    ui.interact(place, ui.scope_id().with("foot"), Sense::CLICK);
    let mut foot = ui.new_child(UiBuilder::new().max_rect(place.with_min_y(place.top() + GAP)));
    from_right(&mut foot, contents)
}

/// Cancel, and the button that confirms.
pub fn dialog_buttons(ui: &mut Ui, confirm: Button) -> Option<Answer> {
    dialog_foot(ui, |ui| {
        let confirmed = confirm.clicked(ui).then_some(Answer::Confirm);
        Button::new("Cancel").clicked(ui).then_some(Answer::Cancel).or(confirmed)
    })
}

/// The last row of a dialog that has nothing to confirm.
pub fn dialog_close(ui: &mut Ui, close: Button) -> Option<Answer> {
    dialog_foot(ui, |ui| close.clicked(ui)).then_some(Answer::Cancel)
}
