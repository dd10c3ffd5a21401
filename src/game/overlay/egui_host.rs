//! Where egui draws. It is set up only when it is first wanted, on the camera of the first seat's view.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, FontData, FontDefinitions, FontFamily, Stroke};
use bevy_egui::{EguiContext, EguiGlobalSettings, EguiPlugin};

use crate::game::FrameSystems;
use crate::game::palette::{INK, SUN};
use crate::game::view::View;

/// In a smaller window than this, everything is drawn smaller.
const FULL_SIZE_WINDOW: Vec2 = Vec2::new(1120.0, 630.0);
const SMALLEST_ZOOM: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default());
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
    app.init_resource::<EguiHost>();
    // bevy_egui begins a context's pass in `PreUpdate`, so the context must be on its camera before then.
    app.add_systems(First, (attach_context, fit_to_window).chain().in_set(FrameSystems::Begin));
}

#[derive(Resource, Default)]
pub struct EguiHost {
    /// Set it to have a context from the next frame in which there is a view.
    pub is_wanted: bool,
    context: Option<egui::Context>,
    /// The size of window that the context's zoom was chosen for.
    fitted_to: Vec2,
}

impl EguiHost {
    /// Its pass is open from `PreUpdate` to `PostUpdate`.
    pub fn context(&self) -> Option<&egui::Context> {
        self.context.as_ref()
    }
}

pub fn egui_colour(colour: Color) -> Color32 {
    let [red, green, blue] = colour.to_srgba().to_u8_array_no_alpha();
    Color32::from_rgb(red, green, blue)
}

fn attach_context(mut commands: Commands, mut host: ResMut<EguiHost>, views: Query<(Entity, &View, Has<EguiContext>)>) {
    let Some((camera, _, has_context)) = views.iter().find(|(_, view, _)| view.seat.index == 0) else {
        host.context = None;
        return;
    };
    if has_context || !host.is_wanted {
        return;
    }
    let mut component = EguiContext::default();
    let context = component.get_mut().clone();
    set_fonts(&context);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(set_style);
    host.context = Some(context);
    host.fitted_to = Vec2::ZERO;
    commands.entity(camera).insert(component);
}

fn fit_to_window(mut host: ResMut<EguiHost>, window: Single<&Window>) {
    if let Some(context) = &host.context
        && host.fitted_to != window.size()
    {
        context.set_zoom_factor((window.size() / FULL_SIZE_WINDOW).min_element().clamp(SMALLEST_ZOOM, 1.0));
        host.fitted_to = window.size();
    }
}

/// In a browser egui has no fonts of its own, so these two are all that it draws with.
fn set_fonts(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in [("noto", notosans::REGULAR_TTF), ("icons", epaint_default_fonts::EMOJI_ICON)] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        for family in fonts.families.values_mut() {
            family.push(name.into());
        }
    }
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "noto".into());
    context.set_fonts(fonts);
}

fn set_style(style: &mut egui::Style) {
    style.animation_time = 0.0;
    style.interaction.selectable_labels = false;
    style.spacing.button_padding = egui::vec2(6.0, 2.0);
    style.spacing.item_spacing = egui::vec2(5.0, 3.0);
    style.spacing.interact_size.y = 22.0;

    let visuals = &mut style.visuals;
    visuals.weak_text_alpha = 0.72;
    visuals.panel_fill = navy(6);
    visuals.window_fill = navy(10);
    visuals.extreme_bg_color = navy(0);
    visuals.selection.bg_fill = egui_colour(SUN);
    visuals.selection.stroke = Stroke::new(1.0, egui_colour(INK));
    visuals.window_shadow = egui::Shadow::NONE;
    visuals.error_fg_color = Color32::from_rgb(0xff, 0x80, 0x84);

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = navy(32);
    set_lightness(&mut widgets.noninteractive, 6);
    set_lightness(&mut widgets.inactive, 30);
    set_lightness(&mut widgets.hovered, 50);
    set_lightness(&mut widgets.active, 64);
    set_lightness(&mut widgets.open, 40);
}

fn set_lightness(widget: &mut egui::style::WidgetVisuals, lightness: u8) {
    widget.bg_fill = navy(lightness);
    widget.weak_bg_fill = navy(lightness);
    widget.corner_radius = 4.into();
    widget.fg_stroke.color = Color32::from_gray(205 + lightness * 3 / 4);
}

fn navy(lightness: u8) -> Color32 {
    Color32::from_rgb(0x15 + lightness, 0x19 + lightness, 0x30 + lightness + lightness / 2)
}
