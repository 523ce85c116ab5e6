//! The overview's sums for each class and currency, by status.

use std::collections::BTreeMap;

use egui::{Align, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use rust_decimal::Decimal;

use crate::gui::screens::frames;
use crate::gui::shell::Shell;
use crate::gui::theme::{self, BODY, CONTROL_HEIGHT, SMALL};
use crate::gui::{widgets, wording};
use crate::model::Class;
use crate::model::review::{Overview, Status};
use crate::workspace::shown_amount;

const COUNTED: [Status; 3] = [Status::Approved, Status::Ready, Status::NeedsReview];
const HEADINGS: [&str; 7] = ["Class", "Currency", "Documents", "Approved", "Ready", "To review", "Total"];

/// Gives the class whose row was clicked.
pub fn card(ui: &mut Ui, shell: &Shell, overview: &Overview) -> Option<String> {
    let classes = shell.classes();
    let mut rows = BTreeMap::<_, (u64, [Option<Decimal>; 3])>::new();
    for (class, status, sum) in &overview.sums {
        let Some(column) = COUNTED.iter().position(|counted| counted == status) else { continue };
        let order = classes.iter().position(|known| known.name == *class);
        let (documents, totals) = rows.entry((order, class, sum.currency.is_none(), &sum.currency)).or_default();
        *documents += sum.documents;
        let has_total = order.is_some_and(|order| classes[order].field("total").is_some());
        totals[column] = sum.amounts.get("total").copied().filter(|_| has_total);
    }
    if rows.is_empty() {
        return None;
    }
    frames::topic(ui, "Sums", "The documents' totals. Rejected ones are left out.", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        line(ui, HEADINGS.map(str::to_owned), false);
        let mut clicked = None;
        for ((_, class, _, currency), (documents, totals)) in rows {
            let all = totals.into_iter().flatten().reduce(Decimal::saturating_add);
            let [approved, ready, doubtful] = totals;
            let [approved, ready, doubtful, all] =
                [approved, ready, doubtful, all].map(|sum| sum.map_or("–".into(), shown_amount));
            let currency = currency.clone().unwrap_or("–".into());
            if line(
                ui,
                [Class::title_of(class), currency, wording::number(documents), approved, ready, doubtful, all],
                true,
            ) {
                clicked = Some(class.clone());
            }
        }
        clicked
    })
}

fn line(ui: &mut Ui, cells: [String; 7], is_row: bool) -> bool {
    let palette = theme::palette(ui);
    let sense = if is_row { Sense::click() } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CONTROL_HEIGHT), sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Row, true, cells.join(", ")));
    if is_row {
        let lit = response.hovered() || response.has_focus();
        ui.painter().rect_filled(rect.expand2(vec2(6.0, 0.0)), 4, if lit { palette.hover } else { palette.surface });
        ui.painter().hline(rect.x_range(), rect.top(), (1.0, palette.border));
    }
    let size = vec2(rect.width() / cells.len() as f32, rect.height());
    for (index, text) in cells.iter().enumerate() {
        let cell = Rect::from_min_size(rect.min + vec2(index as f32 * size.x, 0.0), size);
        let (font, ink) = match index {
            _ if !is_row => (theme::semibold(SMALL), palette.weak),
            0 | 6 => (theme::semibold(BODY), palette.text),
            _ => (theme::regular(BODY), palette.text),
        };
        widgets::paint_line(ui, cell, if index < 2 { Align::Min } else { Align::Max }, text, font, ink);
    }
    response.clicked()
}
