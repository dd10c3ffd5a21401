//! The halo round what glows, at medium and high quality.

use bevy::camera::Hdr;
use bevy::post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter};
use bevy::prelude::*;

use super::component::View;
use crate::game::settings::Quality;

/// The shaders keep all that does not glow below this brightness.
const THRESHOLD: f32 = 1.0;

pub fn keep_bloom(mut commands: Commands, views: Query<(Entity, &View, Option<&Bloom>)>) {
    for (camera, view, bloom) in &views {
        let wanted = bloom_of(view);
        let strength = |bloom: &Bloom| (bloom.intensity, bloom.low_frequency_boost);
        if wanted.as_ref().map(strength) == bloom.map(strength) {
            continue;
        }
        match wanted {
            Some(wanted) => commands.entity(camera).insert(wanted),
            None => commands.entity(camera).remove::<(Bloom, Hdr)>(),
        };
    }
}

fn bloom_of(view: &View) -> Option<Bloom> {
    let spread = match view.quality {
        Quality::Low => return None,
        Quality::Medium => 0.2,
        Quality::High => 0.6,
    };
    Some(Bloom {
        intensity: view.stage.world().grade.bloom,
        low_frequency_boost: spread,
        prefilter: BloomPrefilter { threshold: THRESHOLD, threshold_softness: 0.0 },
        composite_mode: BloomCompositeMode::Additive,
        ..Bloom::NATURAL
    })
}
