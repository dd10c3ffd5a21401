use super::{Behaviour, Definition, EventKind, Installer, Needs, TickContext};
use crate::math::{DMat3, DVec3};
use crate::physics::{BALL_RADIUS, Collider, Happened, Sensing, Space};
use crate::source::{Field, Kind, Value};

/// The ball comes out this far in front of the exit, so that rounding cannot put it behind.
const CLEARANCE: f64 = 1e-6;
/// Metres. It is enough to tell which side of a wall the centre is on.
const WALL_GAP: f64 = 0.01;
const WIDTH: f64 = 3.0;
const HEIGHT: f64 = 2.5;
const HALF_TURN: DVec3 = DVec3::new(-1.0, 1.0, -1.0);

/// Its exit differs from one copy of an object to the next, so that is in [`Stage::links`](crate::stage::Stage::links).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wormhole;

impl Definition for Wormhole {
    const KEY: &str = "wormhole";
    const HELP: &str =
        "An opening 3 m wide and 2.5 m high. A ball that crosses it towards −Z comes out of another, towards +Z.";
    const NEEDS: Needs = Needs::Place;
    const NAMES_AN_OBJECT: bool = true;

    fn fields() -> Vec<Field> {
        vec![Field::required("to", Kind::Object, "The wormhole that it comes out of.")]
    }

    fn read(_table: &Value) -> Self {
        Self
    }

    fn install(&self, installer: &mut Installer) {
        let table = installer.written(Self::KEY);
        let Some(name) = table.get("to") else { return };
        let Some(exit) = installer.stage.find(installer.object, name, installer.reader) else { return };
        if !installer.stage.keys(exit).has(Self::KEY) {
            let message = format!("this wormhole has no partner: `{}` is not a wormhole", table.text("to"));
            installer.reader.error_with(table.span_of("to"), message, "give that object a `wormhole` too");
        }
        installer.installed.links.push((installer.object, exit));
        let sensing = Sensing { interrupts: true, ..Sensing::default() };
        installer.add_trigger(Collider::Opening { width: WIDTH, height: HEIGHT }, sensing, WormholeBehaviour { exit });
    }
}

#[derive(Debug)]
struct WormholeBehaviour {
    exit: usize,
}

impl Behaviour for WormholeBehaviour {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        if !matches!(what, Happened::Crossed { forwards: true }) {
            return;
        }
        let TickContext { object, fraction, .. } = *context;
        let entrance = context.frame();
        let position = context.ball.body.position;
        let local = entrance.place.inverse().transform_point3(position);
        if !context.scene.is_shown(self.exit, &context.world.timeline) {
            // The step stopped at the opening. The ball goes on from just behind it.
            context.ball.body.position = entrance.place.transform_point3(local.with_z(-CLEARANCE));
            return;
        }
        let mut space = context.space();
        let exit = space.frame(self.exit, fraction);
        let arrival = exit.place.transform_point3((local * HALF_TURN).with_z(CLEARANCE));
        let middle = exit.place.transform_point3(DVec3::new(0.0, HEIGHT / 2.0, CLEARANCE));
        let arrival = within_walls(&mut space, fraction, middle, arrival);
        let entrance_velocity = space.velocity_at(object, position, fraction);
        let exit_velocity = space.velocity_at(self.exit, arrival, fraction);
        let turn = exit.turn * DMat3::from_diagonal(HALF_TURN) * entrance.turn.transpose();

        let ball = &mut *context.ball;
        ball.body.position = arrival;
        ball.body.velocity = turn * (ball.body.velocity - entrance_velocity) + exit_velocity;
        ball.down = (turn * ball.down).normalize();
        if let Some(edge_turn) = &mut ball.edge_turn {
            edge_turn.level_down = (turn * edge_turn.level_down).normalize();
        }
        ball.forward = (turn * ball.forward).normalize();
        ball.lean = turn * ball.lean;
        ball.field_acceleration = turn * ball.field_acceleration;
        context.effects.down = None;
        context.object = self.exit;
        context.announce(EventKind::Warp);
    }
}

/// Walls may cover part of an exit, as a narrow pipe's do. The ball comes out on the side of them that the middle of the
/// opening is on, if there is room for it there.
fn within_walls(space: &mut Space, fraction: f64, middle: DVec3, arrival: DVec3) -> DVec3 {
    let line = arrival - middle;
    let Some(wall) = space.cast_ray(fraction, middle, line, |_| true) else { return arrival };
    let has_room = space.nearest_at(fraction, middle, BALL_RADIUS, |_| true).is_none();
    // It is put just short of the wall, and is then pushed clear like any ball that arrives.
    if has_room { middle + line * wall.along - line.normalize() * WALL_GAP } else { arrival }
}
