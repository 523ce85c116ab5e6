//! Short messages at the foot of the window.

use egui::{Align2, Area, Context, Frame, Id, Label, Margin, Order, Role, vec2};
use lucide_icons::Icon;

use super::{Button, icon};
use crate::gui::theme;

const SECONDS_SHOWN: f64 = 5.0;
const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Done,
    /// Nothing was done, and nothing is wrong.
    Hint,
    /// Stays until it is dismissed.
    Error,
}

struct Toast {
    text: String,
    tone: Tone,
    shown_at: Option<f64>,
}

impl Toasts {
    pub fn add(&mut self, text: String, tone: Tone) {
        self.0.retain(|toast| toast.text != text && [toast.tone, tone].contains(&Tone::Error));
        self.0.push(Toast { text, tone, shown_at: None });
    }

    pub fn show(&mut self, ctx: &Context) {
        let now = ctx.time();
        self.0.retain(|toast| {
            toast.tone == Tone::Error || toast.shown_at.is_none_or(|since| now < since + SECONDS_SHOWN)
        });
        if self.0.is_empty() {
            return;
        }
        let mut dismissed = None;
        let area = Area::new(Id::unique("toasts")).order(Order::Tooltip).role(Role::Status).accessible_name("Messages");
        area.anchor(Align2::LEFT_BOTTOM, vec2(12.0, -44.0)).show(ctx, |ui| {
            let palette = theme::palette(ui);
            ui.set_max_width(440.0);
            for (index, toast) in self.0.iter_mut().enumerate().take(MOST_SHOWN) {
                let since = *toast.shown_at.get_or_insert(now);
                let (sign, tint) = match toast.tone {
                    Tone::Done => (Icon::CircleCheck, palette.good),
                    Tone::Hint => (Icon::Info, palette.doubt),
                    Tone::Error => (Icon::CircleAlert, palette.bad),
                };
                Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        icon(ui, sign, 16.0, tint.ink);
                        ui.scope(|ui| {
                            ui.set_max_width(340.0);
                            ui.add(Label::new(&toast.text).wrap());
                        });
                        if toast.tone != Tone::Error {
                            ctx.request_repaint_after_secs((since + SECONDS_SHOWN - now) as f32);
                        } else if Button::new("Dismiss").icon(Icon::X).icon_only().clicked(ui) {
                            dismissed = Some(index);
                        }
                    });
                });
            }
        });
        if let Some(index) = dismissed {
            self.0.remove(index);
        }
    }
}
