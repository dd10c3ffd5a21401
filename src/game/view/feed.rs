//! Hands each [`RunFrame`] to the [`View`] of its seat. The views are kept from one screen to the next.

use bevy::prelude::*;

use super::component::{Draft, View};
use super::worlds::balls;
use crate::game::FrameSystems;
use crate::game::play::RunFrame;
use crate::game::settings::Settings;

/// It needs no renderer, unlike the rest of the view.
pub fn plugin(app: &mut App) {
    app.add_systems(Update, feed_views.in_set(FrameSystems::Follow));
}

/// With no new frame, the views keep their last picture.
fn feed_views(
    mut commands: Commands,
    frames: Query<(&RunFrame, Has<Draft>), Changed<RunFrame>>,
    mut views: Query<(Entity, &mut View)>,
    settings: Res<Settings>,
) {
    let Some(seats) = frames.iter().map(|(frame, _)| frame.seat.count).next() else { return };
    for (entity, view) in &views {
        if view.seat.index >= seats {
            commands.entity(entity).despawn();
        }
    }
    let chosen_ball = settings.ball.filter(|&ball| ball < balls().len());
    for (frame, is_draft) in &frames {
        // Each racer has the ball of their seat.
        let ball = if seats > 1 { Some(frame.seat.index) } else { chosen_ball };
        if let Some((_, mut view)) = views.iter_mut().find(|(_, view)| view.seat.index == frame.seat.index) {
            copy_frame(frame, ball, is_draft, &mut view);
        } else {
            let mut view = View::new(frame.stage.clone(), frame.eye);
            copy_frame(frame, ball, is_draft, &mut view);
            commands.spawn(view);
        }
    }
}

fn copy_frame(frame: &RunFrame, ball: Option<usize>, is_draft: bool, view: &mut View) {
    view.stage = frame.stage.clone();
    view.state.clone_from(&frame.state);
    view.fraction = frame.fraction;
    view.eye = frame.eye;
    view.orthographic_height = frame.orthographic_height;
    view.events.clone_from(&frame.news.events);
    view.ghosts.clone_from(&frame.ghosts);
    view.party.clone_from(&frame.party);
    view.seat = frame.seat;
    view.ball = ball;
    view.is_draft = is_draft;
    view.restarted |= frame.news.has_jumped;
}
