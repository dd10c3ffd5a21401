//! What the view's tests share.

use std::path::Path;
use std::sync::Arc;

use tiltway::camera::Chase;
use tiltway::math::DVec3;
use tiltway::party::MatchEvent;
use tiltway::sim::State;
use tiltway::source::Memory;
use tiltway::stage::Stage;

use super::component::View;
use crate::game::palette::PARTY_COLOURS;
use crate::game::play::{PartyBall, PartyFrame};

/// The start of a stage whose ball is at the origin, and whose file goes on with `rest`.
pub fn view_of(rest: &str) -> View {
    let text = format!("format = 1\nname = 'Test'\nstart.position = [0, 0, 0]\n{rest}");
    let stage = Arc::new(Stage::load(&Memory([("a".into(), text.into())].into()), Path::new("a")).unwrap());
    View::new(stage.clone(), Chase::new(&stage, &State::new(&stage)).eye(1.0))
}

/// A ball at rest in the air.
pub fn party_ball(position: DVec3) -> PartyBall {
    PartyBall {
        position,
        velocity: DVec3::ZERO,
        down: DVec3::NEG_Y,
        contact: None,
        character: 0,
        colour: PARTY_COLOURS[0],
        charge: 0.0,
        has_open_wings: false,
        is_in_play: true,
        outcome: None,
    }
}

/// The first player's view of a match of two.
pub fn party_view(events: Vec<MatchEvent>) -> View {
    let balls = vec![party_ball(DVec3::ZERO), party_ball(DVec3::X * 3.0)];
    View { party: Some(PartyFrame { own: 0, balls, events, wind: DVec3::ZERO, time_left: 60.0 }), ..view_of("") }
}
