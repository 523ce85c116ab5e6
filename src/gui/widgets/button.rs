//! Buttons in their few weights, and the menus they open.

use egui::{Align2, Color32, Popup, Response, Role, Sense, Stroke, StrokeKind, Ui, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use crate::gui::commands::Command;
use crate::gui::theme::{self, BODY, CONTROL_HEIGHT, RADIUS, SMALL};

const ICON_SIZE: f32 = 15.0;
const INSET: f32 = 10.0;
const SPACE: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Primary,
    Danger,
    Outlined,
    Quiet,
    MenuItem,
}

/// Its label is its accessible name, also when only its icon shows.
#[must_use = "call `show` or `clicked`"]
pub struct Button {
    label: String,
    name: Option<String>,
    icon: Option<Icon>,
    trailing: Option<String>,
    command: Option<Command>,
    weight: Weight,
    selected: Option<bool>,
    enabled: bool,
    icon_only: bool,
    min_width: f32,
}

impl Button {
    pub fn new(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            name: None,
            icon: None,
            trailing: None,
            command: None,
            weight: Weight::Outlined,
            selected: None,
            enabled: true,
            icon_only: false,
            min_width: 0.0,
        }
    }

    /// With the command's label and icon, and its keys in the tooltip.
    pub fn command(command: Command) -> Self {
        Self { command: Some(command), ..Self::new(command.entry().label).icon(command.entry().icon) }
    }

    /// The one button that leads on a screen or in a dialog.
    pub fn primary(self) -> Self {
        Self { weight: Weight::Primary, ..self }
    }

    pub fn danger(self) -> Self {
        Self { weight: Weight::Danger, ..self }
    }

    /// Without an outline.
    pub fn quiet(self) -> Self {
        Self { weight: Weight::Quiet, ..self }
    }

    /// As wide as its menu, with its keys at the right.
    pub fn menu_item(self) -> Self {
        Self { weight: Weight::MenuItem, ..self }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Shows other words than its accessible name.
    pub fn worded(self, label: &str) -> Self {
        Self { name: Some(self.label), label: label.to_owned(), ..self }
    }

    pub fn without_icon(self) -> Self {
        Self { icon: None, ..self }
    }

    /// Quiet, with the label in the tooltip.
    pub fn icon_only(self) -> Self {
        Self { icon_only: true, ..self.quiet() }
    }

    /// Small text after the label, such as a count or a key.
    pub fn trailing(self, text: impl ToString) -> Self {
        Self { trailing: Some(text.to_string()).filter(|text| !text.is_empty()), ..self }
    }

    /// An accessible name other than the label.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    pub fn min_width(self, min_width: f32) -> Self {
        Self { min_width, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        ui.add_enabled(self.enabled, self)
    }

    pub fn clicked(self, ui: &mut Ui) -> bool {
        self.show(ui).clicked()
    }

    /// Opens a menu, which `items` fills with `menu_item` buttons.
    pub fn menu<R>(self, ui: &mut Ui, items: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        let button = if self.icon_only { self } else { self.trailing(Icon::ChevronDown.unicode()) }.show(ui);
        menu(&button, items)
    }

    fn fill_and_ink(&self, ui: &Ui, hovered: bool) -> (Color32, Color32) {
        let palette = theme::palette(ui);
        let solid = |fill: Color32| fill.lerp_to_gamma(Color32::BLACK, if hovered { 0.12 } else { 0.0 });
        match self.weight {
            Weight::Primary => (solid(palette.accent_fill), palette.on_accent),
            Weight::Danger => (solid(theme::LIGHT.bad.ink), palette.on_accent),
            _ if self.selected == Some(true) => (palette.accent.wash, palette.accent.ink),
            _ if hovered => (palette.hover, palette.text),
            Weight::Outlined => (palette.surface, palette.text),
            Weight::Quiet => (Color32::TRANSPARENT, palette.weak),
            Weight::MenuItem => (Color32::TRANSPARENT, palette.text),
        }
    }
}

impl Widget for Button {
    fn ui(self, ui: &mut Ui) -> Response {
        let in_menu = self.weight == Weight::MenuItem;
        let keys = self.command.and_then(|command| command.keys(ui.ctx()));
        let lay = |text: String, font| ui.painter().layout_no_wrap(text, font, Color32::PLACEHOLDER);
        let font = if in_menu { theme::regular(BODY) } else { theme::semibold(BODY - 0.5) };
        let label = (!self.icon_only).then(|| lay(self.label.clone(), font));
        let trailing = self.trailing.clone().or(keys.clone().filter(|_| in_menu));
        let trailing = trailing.map(|text| lay(text, theme::regular(SMALL)));
        let trailing_space = if in_menu { 4.0 * SPACE } else { SPACE };
        let content = self.icon.map_or(0.0, |_| ICON_SIZE + if self.icon_only { 0.0 } else { SPACE })
            + label.as_ref().map_or(0.0, |label| label.size().x)
            + trailing.as_ref().map_or(0.0, |trailing| trailing.size().x + trailing_space);
        let width = if self.icon_only { CONTROL_HEIGHT } else { (content + 2.0 * INSET).ceil() };
        let size = vec2(width.max(self.min_width), CONTROL_HEIGHT);
        let (rect, response) = ui.allocate_at_least(size, Sense::click());
        let name = self.name.as_ref().unwrap_or(&self.label);
        response.widget_info(|| WidgetInfo {
            selected: self.selected,
            ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), name)
        });

        let palette = theme::palette(ui);
        let (fill, ink) = self.fill_and_ink(ui, response.hovered());
        let painter = ui.painter();
        let outline = if self.weight == Weight::Outlined { palette.control_border } else { Color32::TRANSPARENT };
        painter.rect(rect, RADIUS, fill, Stroke::new(1.0, outline), StrokeKind::Inside);
        if response.has_focus() {
            painter.rect_stroke(rect, RADIUS, Stroke::new(1.5, palette.accent.ink), StrokeKind::Outside);
        }
        let middle = rect.center().y;
        let mut x = if in_menu { rect.left() + INSET } else { rect.center().x - content / 2.0 };
        if let Some(icon) = self.icon {
            super::paint_icon(ui, pos2(x + ICON_SIZE / 2.0, middle), icon, ICON_SIZE, ink);
            x += ICON_SIZE + SPACE;
        }
        if let Some(label) = label {
            let place = Align2::LEFT_CENTER.anchor_size(pos2(x, middle), label.size());
            x = place.right() + SPACE;
            painter.galley(place.min, label, ink);
        }
        if let Some(trailing) = trailing {
            let x = if in_menu { rect.right() - INSET - trailing.size().x } else { x };
            painter.galley(pos2(x, middle - trailing.size().y / 2.0), trailing, ink.gamma_multiply(0.75));
        }
        match keys.filter(|_| !in_menu) {
            Some(keys) => response.on_hover_text(format!("{}   {keys}", self.label)),
            None if self.icon_only => response.on_hover_text(&self.label),
            None => response,
        }
    }
}

/// The menu that a click on `button` opens.
pub fn menu<R>(button: &Response, items: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let shown = Popup::menu(button).gap(4.0).show(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.set_min_width(180.0);
        items(ui)
    });
    shown.map(|shown| shown.inner)
}

/// A row of tabs of which one is `current`; true if another was chosen.
pub fn tabs<T: PartialEq, L: Into<String>>(
    ui: &mut Ui,
    current: &mut T,
    options: impl IntoIterator<Item = (T, L)>,
) -> bool {
    let mut changed = false;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (value, label) in options {
            if Button::new(label).quiet().selected(*current == value).clicked(ui) && *current != value {
                (*current, changed) = (value, true);
            }
        }
    });
    changed
}

/// A drop-down called `name` that shows the label of `current`; true if another was chosen.
pub fn select<T: PartialEq, L: Into<String>>(
    ui: &mut Ui,
    name: &str,
    current: &mut T,
    options: impl IntoIterator<Item = (T, L)>,
) -> bool {
    let options: Vec<(T, String)> = options.into_iter().map(|(value, label)| (value, label.into())).collect();
    let shown = options.iter().find(|(value, _)| value == current).map_or(name, |(_, label)| label).to_owned();
    let mut changed = false;
    Button::new(shown).named(name).menu(ui, |ui| {
        egui::ScrollArea::vertical().max_height(ui.spacing().combo_height).show(ui, |ui| {
            for (value, label) in options {
                if Button::new(label).menu_item().selected(*current == value).clicked(ui) && *current != value {
                    (*current, changed) = (value, true);
                }
            }
        })
    });
    changed
}
