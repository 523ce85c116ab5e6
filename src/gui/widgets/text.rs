//! Text and icons in the theme's few sizes.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Align2, Color32, FontId, Pos2, Rect, Response, RichText, Sense, StrokeKind, Ui, Vec2, vec2};
use lucide_icons::Icon;

use crate::gui::theme::{self, BODY, HEADING, SMALL, TITLE};

/// The name of a screen.
pub fn title(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::semibold(TITLE)))
}

/// The name of a card or a dialog.
pub fn heading(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::semibold(HEADING)))
}

pub fn strong(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::semibold(BODY)))
}

/// The name of a group of rows, or of the input below it.
pub fn section(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::semibold(SMALL)).color(theme::palette(ui).weak))
}

/// Small print.
pub fn caption(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::regular(SMALL)).color(theme::palette(ui).weak))
}

/// Takes what is left of a row, from the left, and is cut to fit.
pub fn truncated(ui: &mut Ui, text: RichText) -> Response {
    ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(text).truncate())).inner
}

pub fn icon(ui: &mut Ui, icon: Icon, size: f32, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size + 2.0), Sense::hover());
    paint_icon(ui, rect.center(), icon, size, colour);
    response
}

pub fn paint_icon(ui: &Ui, centre: Pos2, icon: Icon, size: f32, colour: Color32) {
    ui.painter().text(centre, Align2::CENTER_CENTER, icon.unicode(), theme::regular(size), colour);
}

/// One line in the middle of `rect`'s height, cut with an ellipsis. Gives the place it took.
pub fn paint_line(ui: &Ui, rect: Rect, align: Align, text: &str, font: FontId, colour: Color32) -> Rect {
    let line = text.chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let mut job = LayoutJob::simple_singleline(line, font, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let place = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
    place
}

/// Keys, drawn as a key cap.
pub fn key_cap(ui: &mut Ui, keys: &str) -> Response {
    let palette = theme::palette(ui);
    let galley = ui.painter().layout_no_wrap(keys.to_owned(), theme::semibold(SMALL - 1.0), palette.weak);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 12.0, 20.0), Sense::hover());
    ui.painter().rect(rect, 4, palette.canvas, (1.0, palette.control_border), StrokeKind::Inside);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, palette.weak);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, keys));
    response
}
