//! Where egui draws. It is set up only when it is first wanted, on the view's own camera.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, FontData, FontDefinitions, FontFamily, Stroke};
use bevy_egui::{EguiContext, EguiGlobalSettings, EguiPlugin};

use crate::game::ui::{INK, SUN};
use crate::game::view::View;

/// In a smaller window than this, everything is drawn smaller.
const ROOM: Vec2 = Vec2::new(1120.0, 630.0);
const SMALLEST_ZOOM: f32 = 0.5;

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default()).init_resource::<Easel>().add_systems(First, set_up);
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
}

#[derive(Resource, Default)]
pub struct Easel {
    pub is_wanted: bool,
    /// Its pass is open from `PreUpdate` to `PostUpdate`.
    pub context: Option<egui::Context>,
    fitted_to: Vec2,
}

impl Easel {
    pub fn colour(colour: Color) -> Color32 {
        let [red, green, blue] = colour.to_srgba().to_u8_array_no_alpha();
        Color32::from_rgb(red, green, blue)
    }
}

fn set_up(
    mut commands: Commands,
    mut easel: ResMut<Easel>,
    views: Query<(Entity, &View, Has<EguiContext>)>,
    window: Single<&Window>,
) {
    match views.iter().find(|(_, view, _)| view.seat.index == 0 && easel.is_wanted) {
        None => easel.context = None,
        Some((camera, _, false)) => {
            let mut context = EguiContext::default();
            dress(context.get_mut());
            (easel.context, easel.fitted_to) = (Some(context.get_mut().clone()), Vec2::ZERO);
            commands.entity(camera).insert(context);
        }
        Some(_) => {}
    }
    if let Some(context) = easel.context.as_ref().filter(|_| easel.fitted_to != window.size()) {
        context.set_zoom_factor((window.size() / ROOM).min_element().clamp(SMALLEST_ZOOM, 1.0));
        easel.fitted_to = window.size();
    }
}

fn dress(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("noto".into(), Arc::new(FontData::from_static(notosans::REGULAR_TTF)));
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "noto".into());
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let shade = |light: u8| Color32::from_rgb(0x15 + light, 0x19 + light, 0x30 + light + light / 2);
        (style.animation_time, style.interaction.selectable_labels) = (0.0, false);
        (style.spacing.button_padding, style.spacing.item_spacing) = (egui::vec2(6.0, 2.0), egui::vec2(5.0, 3.0));
        style.spacing.interact_size.y = 22.0;
        let visuals = &mut style.visuals;
        visuals.weak_text_alpha = 0.72;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (shade(6), shade(10), shade(0));
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (Easel::colour(SUN), Stroke::new(1.0, Easel::colour(INK)));
        (visuals.window_shadow, visuals.error_fg_color) = (egui::Shadow::NONE, Color32::from_rgb(0xff, 0x80, 0x84));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = shade(32);
        let states = [
            &mut widgets.noninteractive,
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
            &mut widgets.open,
        ];
        for (widget, light) in states.into_iter().zip([6, 30, 50, 64, 40]) {
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (shade(light), shade(light), 4.into());
            widget.fg_stroke.color = Color32::from_gray(205 + light * 3 / 4);
        }
    });
}
