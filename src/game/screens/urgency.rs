//! Tells background work how much the player is waiting for it.

use bevy::prelude::*;

use super::loading::Loading;
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::platform::TaskUrgency;
use crate::game::play::{ReadyPicture, Session, Transport};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, set_urgency.in_set(FrameSystems::Follow));
}

/// These show a cover until their picture is ready.
type CoversItsPicture = Or<(With<Session>, With<Transport>)>;

fn set_urgency(
    mut urgency: ResMut<TaskUrgency>,
    picture: Res<ReadyPicture>,
    loading: Query<(), (With<Loading>, With<Active>)>,
    covering: Query<(), (CoversItsPicture, With<Active>)>,
    mut has_had_picture: Local<bool>,
) {
    let is_ready = picture.0.is_some();
    *has_had_picture |= is_ready;
    let is_covered = !loading.is_empty() || !is_ready && !covering.is_empty();
    *urgency = if is_covered || !*has_had_picture {
        TaskUrgency::High
    } else if is_ready {
        TaskUrgency::Low
    } else {
        TaskUrgency::Medium
    };
}
