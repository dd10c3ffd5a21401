use super::effects::PendingEnd;
use super::installer::GoalLock;
use super::{Behaviour, Definition, Installer, Needs, Outcome, TickContext};
use crate::physics::{Happened, Sensing};
use crate::source::{Field, Kind, Span, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    /// How many stages of a course it advances.
    pub warp: u32,
    /// It stays shut until the score is this much.
    pub score: u32,
}

impl Goal {
    /// The key that names an entry of the goal database.
    pub(crate) const MODEL_KEY: &str = "model";

    /// The model that an object's goal names, and where that is written. The loader needs it before objects exist.
    pub(crate) fn model_in(object_keys: &Value) -> Option<(&str, Span)> {
        let table = object_keys.get(Self::KEY)?;
        Some((table.text(Self::MODEL_KEY), table.span_of(Self::MODEL_KEY)))
    }
}

impl Definition for Goal {
    const KEY: &str = "goal";
    const HELP: &str = "Ends the run when the ball's centre reaches the model's trigger.";
    const NEEDS: Needs = Needs::Place;

    fn fields() -> Vec<Field> {
        let model_help = "An entry of the goal database, such as `gate` or `pad`.";
        vec![
            Field::defaulted(Self::MODEL_KEY, Kind::Name, "gate", model_help),
            Field::defaulted("warp", Kind::whole(1, 1000), 1.0, "How many stages of a course it advances."),
            Field::defaulted("score", Kind::whole(0, u32::MAX), 0.0, "It stays shut until the score is this much."),
        ]
    }

    fn read(table: &Value) -> Self {
        Self { warp: table.number("warp") as u32, score: table.number("score") as u32 }
    }

    fn install(&self, installer: &mut Installer) {
        let top = installer.stage.top_score();
        if u64::from(self.score) > top {
            let span = installer.written(Self::KEY).span_of("score");
            let message = format!("this goal needs a score of {}, but the stage's pickups add up to {top}", self.score);
            installer.reader.error_with(span, message, "add pickups, or lower `score`");
        }
        if self.score > 0 {
            installer.installed.locks.push(GoalLock { goal: installer.object, score: self.score });
        }
        if let Some(trigger) = installer.stage.goal_trigger(installer.object) {
            installer.add_trigger(trigger, Sensing::default(), *self);
        }
    }
}

impl Behaviour for Goal {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        let is_reached = matches!(what, Happened::Entered | Happened::Crossed { .. } | Happened::Overlapping { .. });
        if is_reached && context.world.score >= self.score {
            context.effects.offer_end(PendingEnd {
                fraction: context.fraction,
                outcome: Outcome::Goal,
                goal: Some(context.object),
                warp: self.warp,
            });
        }
    }
}
