//! A bot in a race: from checkpoint to checkpoint, and then to the goal.

use super::driver::{Leg, Navigation};
use super::{Bot, Decision, Outlook};

/// At most this many goals are looked at, to find the nearest.
const MOST_GOALS: usize = 8;

impl Bot {
    pub(super) fn race(&mut self, navigation: &Navigation, outlook: &mut Outlook) -> Decision {
        let party = &outlook.stage.party;
        let progress = outlook.round.rules.players[outlook.player].race;
        let Some(goal) = nearest_goal(navigation, outlook) else { return Decision::default() };
        // A race of one lap needs no checkpoint.
        let checkpoints = if party.laps > 1 { &party.checkpoints[..] } else { &[] };
        let mut legs = [goal; 3];
        let mut count = 0;
        let mut next = progress.checkpoints.min(checkpoints.len());
        let mut laps = progress.laps;
        while count < legs.len() && laps < party.laps {
            if let Some(&checkpoint) = checkpoints.get(next) {
                legs[count] = navigation.leg_to(outlook, checkpoint);
                next += 1;
            } else {
                laps += 1;
                next = 0;
            }
            count += 1;
        }
        self.drive(navigation, outlook, &legs[..count])
    }
}

fn nearest_goal<'a>(navigation: &'a Navigation, outlook: &mut Outlook) -> Option<Leg<'a>> {
    let position = outlook.ball.position();
    let cell = navigation.cell_of(position);
    let distance =
        |leg: &Leg| cell.and_then(|cell| navigation.bearing(leg, position, cell)).map_or(f64::MAX, |it| it.0);
    let goals = &outlook.stage.party.goals;
    let legs = goals.iter().take(MOST_GOALS).map(|&goal| navigation.leg_to(outlook, goal));
    legs.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
