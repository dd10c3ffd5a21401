//! Finds the pickups that other players have just taken. A view has the events of only its own ball.

use bevy::prelude::*;
use tiltway::mechanics::Pickup;
use tiltway::sim::{EventKind, Layout};

use super::component::View;

/// Metres from a pickup within which a ball may have taken it, besides what it has rolled in the frame.
const REACH: f64 = 2.0;

pub struct TakenPickups {
    /// Each pickup's object, and whether it was shown in the last frame.
    pickups: Vec<(usize, bool)>,
}

impl TakenPickups {
    pub fn new(view: &View) -> Self {
        let pickups = (0..view.stage.objects.len()).filter(|&object| view.stage.objects[object].has::<Pickup>());
        Self { pickups: pickups.map(|object| (object, view.state.is_shown(&view.stage, object))).collect() }
    }

    /// Where those were that have vanished beside another ball, in the `seconds` since the last call.
    pub fn since_last_frame(&mut self, view: &View, layout: &mut Layout, seconds: f32) -> Vec<Vec3> {
        let Some(party) = &view.party else { return Vec::new() };
        let mut taken = Vec::new();
        for (object, was_shown) in &mut self.pickups {
            let is_shown = view.state.is_shown(&view.stage, *object);
            let has_vanished = std::mem::replace(was_shown, is_shown) && !is_shown && !view.restarted;
            let is_own = || view.events.iter().any(|event| event.kind == EventKind::Collect && event.object == *object);
            if !has_vanished || is_own() {
                continue;
            }
            let position = layout.frame(&view.stage, &view.state, *object, view.fraction).origin();
            let mut others = party.other_balls().map(|(_, ball)| ball);
            if others.any(|ball| ball.position.distance(position) < REACH + ball.velocity.length() * f64::from(seconds))
            {
                taken.push(position.as_vec3());
            }
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use tiltway::party::{Match, Mode, PartyInput, Setup};

    use super::super::tests::view_of;
    use super::*;
    use crate::game::play::PartyFrame;

    #[test]
    fn a_pickup_bursts_once_for_whoever_did_not_take_it() {
        let mut view = view_of(
            "party.start = [{ position = [0, 0, 0] }, { position = [9, 0, 0], velocity = [0, 0, -8] }]
            object = [
                { position = [0, -1, 0], shape.box = [60, 1, 60] },
                { position = [9, 0, -3], pickup = {} },
                { position = [-20, 0, 0], goal = {} },
            ]",
        );
        for (own, expected) in [(0, vec![Vec3::new(9.0, 0.0, -3.0)]), (1, vec![])] {
            let mut round = Match::new(&view.stage, Setup::new(Mode::Race, 2, 0)).unwrap();
            view.state = round.state_of(own);
            let mut layout = Layout::new(&view.stage);
            let mut pickups = TakenPickups::new(&view);
            let mut bursts = Vec::new();
            for _ in 0..120 {
                round.step(&view.stage, &[PartyInput::default(); 2]);
                view.state = round.state_of(own);
                view.events = view.state.events().to_vec();
                view.party = Some(PartyFrame::of(&round, own, 1.0, |player| player));
                bursts.extend(pickups.since_last_frame(&view, &mut layout, 0.0));
            }
            assert!(!view.state.is_shown(&view.stage, 1));
            assert_eq!(bursts, expected);
        }
    }
}
