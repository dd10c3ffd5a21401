use super::down::{self, DownPriority};
use super::{Behaviour, Definition, Installer, Needs, TickContext};
use crate::physics::{ContactSummary, Footing, Happened};
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GravityFloor {
    /// How far below the ball's centre it is looked for. With `None`, only a touch turns *down*.
    pub trace_reach: Option<f64>,
}

impl GravityFloor {
    fn reach(&self) -> f64 {
        self.trace_reach.unwrap_or(0.0)
    }
}

impl Definition for GravityFloor {
    const KEY: &str = "gravity_floor";
    const HELP: &str =
        "*Down* turns to face this surface when the ball touches it, and stays so. A track's rails do not turn it.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![
            Field::defaulted("trace", Kind::Flag, true, "Also when it is the first hard thing below the ball."),
            Field::defaulted("reach", Kind::LENGTH, 5.0, "How far below the ball's centre the trace looks."),
        ]
    }

    fn read(table: &Value) -> Self {
        Self { trace_reach: table.flag("trace").then(|| table.number("reach")) }
    }

    fn install(&self, installer: &mut Installer) {
        installer.surface.sensed_from = self.reach();
        installer.surface.attracts = true;
        installer.listen(*self);
    }
}

impl Behaviour for GravityFloor {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        match *what {
            Happened::Pressed(ContactSummary { footing: Some(Footing::Face(up)), impulse, .. }) => {
                down::request(context, DownPriority::Touch { impulse }, -up);
            }
            Happened::Pressed(ContactSummary { footing: Some(Footing::Edge(up)), impulse, .. }) => {
                down::request_at_edge(context, impulse, -up);
            }
            Happened::Below { normal, distance } if distance <= self.reach() => {
                down::request(context, DownPriority::Ray, -normal);
            }
            _ => {}
        }
    }
}
