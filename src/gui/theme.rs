//! Colours, fonts and spacing, named by purpose, in light and dark.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Margin, Shadow, Stroke,
    Style, TextStyle, Theme, Ui, vec2,
};

pub const RADIUS: u8 = 6;
pub const CARD_RADIUS: u8 = 10;
/// Between things that belong together.
pub const GAP: f32 = 8.0;
/// Between groups, and inside cards and panes.
pub const PADDING: f32 = 16.0;
/// Of buttons, inputs and table rows.
pub const CONTROL_HEIGHT: f32 = 30.0;

pub const SMALL: f32 = 12.0;
pub const BODY: f32 = 13.5;
pub const HEADING: f32 = 16.0;
pub const TITLE: f32 = 22.0;

const SEMIBOLD: &str = "semibold";

pub struct Palette {
    /// Behind cards, and under lists.
    pub canvas: Color32,
    /// Panes, cards, inputs and dialogs.
    pub surface: Color32,
    /// Behind a page.
    pub backdrop: Color32,
    pub hover: Color32,
    pub border: Color32,
    pub control_border: Color32,
    pub text: Color32,
    pub weak: Color32,
    /// Placeholders and absent values.
    pub faint: Color32,
    /// The fill of the one leading button, under `on_accent`.
    pub accent_fill: Color32,
    pub on_accent: Color32,
    pub accent: Tint,
    pub good: Tint,
    pub doubt: Tint,
    pub bad: Tint,
    pub neutral: Tint,
}

/// A colour for text and icons, and the wash that goes behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tint {
    pub ink: Color32,
    pub wash: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn tint(ink: u32, wash: u32) -> Tint {
    Tint { ink: rgb(ink), wash: rgb(wash) }
}

/// Also for marks on a page, since paper is white in both themes.
pub const LIGHT: Palette = Palette {
    canvas: rgb(0xf8f9fb),
    surface: rgb(0xffffff),
    backdrop: rgb(0xeceef2),
    hover: rgb(0xeff1f5),
    border: rgb(0xe4e6ec),
    control_border: rgb(0xd3d7e0),
    text: rgb(0x1a1d26),
    weak: rgb(0x5d6475),
    faint: rgb(0x8a91a1),
    accent_fill: rgb(0x4a55d8),
    on_accent: rgb(0xffffff),
    accent: tint(0x4550d0, 0xeceefd),
    good: tint(0x17784a, 0xe5f5ec),
    doubt: tint(0x975500, 0xfef3dc),
    bad: tint(0xbf2c32, 0xfdecec),
    neutral: tint(0x5d6475, 0xeff1f5),
};

pub const DARK: Palette = Palette {
    canvas: rgb(0x15161b),
    surface: rgb(0x1b1d23),
    backdrop: rgb(0x0f1014),
    hover: rgb(0x262932),
    border: rgb(0x2a2d36),
    control_border: rgb(0x3b3f4b),
    text: rgb(0xe8eaef),
    weak: rgb(0xa0a6b5),
    faint: rgb(0x747b8c),
    accent_fill: rgb(0x5a64e0),
    on_accent: rgb(0xffffff),
    accent: tint(0xaab1ff, 0x272b4a),
    good: tint(0x5ecf96, 0x183026),
    doubt: tint(0xf0b95a, 0x352b17),
    bad: tint(0xff8d8d, 0x3a2023),
    neutral: tint(0xa0a6b5, 0x262932),
};

pub fn palette(ui: &Ui) -> &'static Palette {
    palette_of(ui.ctx().theme())
}

pub fn palette_of(theme: Theme) -> &'static Palette {
    match theme {
        Theme::Light => &LIGHT,
        Theme::Dark => &DARK,
    }
}

/// Figures are tabular in both weights, and any text may hold an icon's `unicode`.
pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn semibold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(SEMIBOLD.into()))
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    for theme in [Theme::Light, Theme::Dark] {
        ctx.style_mut_of(theme, |style| {
            measure(style);
            colour(style, palette_of(theme));
        });
    }
    // Those keys zoom the page; the size of the window's own text is in the menu.
    ctx.options_mut(|options| (options.zoom_with_keyboard, options.fallback_theme) = (false, Theme::Light));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).tweak(FontTweak {
        hinting: Some(false),
        y_offset_factor: 0.12,
        ..FontTweak::default()
    });
    fonts.font_data.insert("icons".into(), Arc::new(icons));
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let weights = [
        ("regular", damascene_fonts_roboto::ROBOTO_REGULAR, FontFamily::Proportional),
        (SEMIBOLD, damascene_fonts_roboto::ROBOTO_MEDIUM, FontFamily::Name(SEMIBOLD.into())),
    ];
    for (name, bytes, family) in weights {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [name.into(), "icons".into()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn measure(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, regular(SMALL)),
        (TextStyle::Body, regular(BODY)),
        (TextStyle::Button, regular(BODY)),
        (TextStyle::Heading, semibold(HEADING)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, GAP);
    spacing.button_padding = vec2(10.0, 6.0);
    spacing.interact_size = vec2(CONTROL_HEIGHT, CONTROL_HEIGHT);
    spacing.extra_text_line_spacing = 2.0;
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(20);
    spacing.icon_width = 16.0;
    spacing.icon_spacing = GAP;
    spacing.tooltip_width = 360.0;
    spacing.combo_height = 360.0;
    spacing.scroll.bar_width = 8.0;
    spacing.scroll.floating_width = 4.0;
    spacing.scroll.handle_min_length = 28.0;
    spacing.scroll.dormant_handle_opacity = 0.18;
    spacing.scroll.active_handle_opacity = 0.3;
    spacing.scroll.interact_handle_opacity = 0.5;
    spacing.scroll.interact_background_opacity = 0.4;
    spacing.scroll.active_background_opacity = 0.0;
    spacing.scroll.fade.strength = 0.0;
    style.interaction.selectable_labels = false;
    style.animation_time = 0.08;
    #[cfg(debug_assertions)]
    {
        style.debug.warn_if_rect_changes_id = false;
        style.debug.show_unaligned = false;
    }
}

fn colour(style: &mut Style, palette: &Palette) {
    let visuals = &mut style.visuals;
    let border = Stroke::new(1.0, palette.border);
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 28 });
    visuals.panel_fill = palette.surface;
    visuals.window_fill = palette.surface;
    visuals.window_stroke = Stroke::new(1.0, palette.control_border);
    visuals.window_corner_radius = CornerRadius::same(12);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.window_shadow = Shadow { offset: [0, 12], blur: 36, spread: 0, color: shade };
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: shade };
    visuals.extreme_bg_color = palette.hover;
    visuals.text_edit_bg_color = Some(palette.surface);
    visuals.faint_bg_color = palette.canvas;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent.ink;
    visuals.warn_fg_color = palette.doubt.ink;
    visuals.error_fg_color = palette.bad.ink;
    visuals.selection.bg_fill = palette.accent_fill.gamma_multiply(if visuals.dark_mode { 0.3 } else { 0.14 });
    visuals.selection.stroke = Stroke::new(1.0, palette.accent.ink);
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.accent.ink);
    // A blinking cursor would redraw an idle window.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, palette.surface, border),
        (&mut widgets.inactive, palette.surface, Stroke::new(1.0, palette.control_border)),
        (&mut widgets.hovered, palette.hover, Stroke::new(1.0, palette.faint)),
        (&mut widgets.active, palette.hover, Stroke::new(1.0, palette.accent.ink)),
        (&mut widgets.open, palette.hover, Stroke::new(1.0, palette.control_border)),
    ];
    for (state, fill, outline) in states {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = outline;
        state.fg_stroke = Stroke::new(1.5, palette.text);
        state.corner_radius = CornerRadius::same(RADIUS);
        state.expansion = 0.0;
    }
}
