//! A bot in a race: from checkpoint to checkpoint, and then to the goal.

use super::navigation::{Leg, Navigation};
use super::{Bot, BotView, Decision};

/// At most this many goals are looked at, to find the nearest.
const MOST_GOALS: usize = 8;

impl Bot {
    pub(super) fn race(&mut self, navigation: &Navigation, view: &mut BotView) -> Decision {
        let party = &view.stage.party;
        let progress = view.round.rules.players[view.player].race;
        let Some(goal) = nearest_goal(navigation, view) else { return Decision::default() };
        // A race of one lap needs no checkpoint.
        let checkpoints = if party.laps > 1 { &party.checkpoints[..] } else { &[] };
        let mut legs = [goal; 3];
        let mut count = 0;
        let mut next = progress.checkpoints.min(checkpoints.len());
        let mut laps = progress.laps;
        while count < legs.len() && laps < party.laps {
            if let Some(&checkpoint) = checkpoints.get(next) {
                legs[count] = navigation.leg_to(view, checkpoint);
                next += 1;
            } else {
                laps += 1;
                next = 0;
            }
            count += 1;
        }
        self.drive(navigation, view, &legs[..count])
    }
}

fn nearest_goal<'a>(navigation: &'a Navigation, view: &mut BotView) -> Option<Leg<'a>> {
    let position = view.ball.position();
    let cell = navigation.cell_of(position);
    let distance =
        |leg: &Leg| cell.and_then(|cell| navigation.bearing(leg, position, cell)).map_or(f64::MAX, |it| it.0);
    let goals = &view.stage.party.goals;
    let legs = goals.iter().take(MOST_GOALS).map(|&goal| navigation.leg_to(view, goal));
    legs.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
