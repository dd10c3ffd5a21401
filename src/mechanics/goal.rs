use super::{Behaviour, Context, Mechanic, Needs, Outcome, Site};
use crate::physics::{Happened, Sensing};
use crate::source::{Field, Kind, Value};

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "goal",
    help: "Ends the run when the ball's centre reaches the model's trigger.",
    needs: Needs::Place,
    fields: || {
        vec![
            Field::defaulted("model", Kind::Name, "gate", "An entry of the goal database, such as `gate` or `pad`."),
            Field::defaulted("warp", Kind::whole(1, 1000), 1.0, "How many stages of a course it advances."),
            Field::defaulted("score", Kind::whole(0, u32::MAX), 0.0, "It stays shut until the score is this much."),
        ]
    },
    install,
};

#[derive(Debug)]
struct Goal {
    warp: u32,
    score: u32,
}

fn install(value: &Value, site: &mut Site) {
    let goal = Goal { warp: value.number("warp") as u32, score: value.number("score") as u32 };
    let top = site.stage.top_score();
    if u64::from(goal.score) > top {
        let message = format!("this goal needs a score of {}, but the stage's pickups add up to {top}", goal.score);
        site.reader.error_with(value.place_of("score"), message, "add pickups, or lower `score`");
    }
    if goal.score > 0 {
        site.installed.locks.push((site.object, goal.score));
    }
    if let Some(trigger) = site.stage.goal_trigger(site.object) {
        site.add_trigger(trigger, Sensing::default(), goal);
    }
}

impl Behaviour for Goal {
    fn answer(&self, what: &Happened, context: &mut Context) {
        let is_reached = matches!(what, Happened::Entered | Happened::Crossed { .. } | Happened::Overlapping { .. });
        if is_reached && context.world.score >= self.score {
            context.effects.end(context.share, Outcome::Goal, Some((context.object, self.warp)));
        }
    }
}
