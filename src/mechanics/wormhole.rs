use super::{Behaviour, Context, EventKind, Mechanic, Needs, Site};
use crate::math::{DMat3, DVec3};
use crate::physics::{Form, Happened, Sensing};
use crate::source::{Field, Kind, Value};

/// The ball comes out this far in front of the exit, so that rounding cannot put it behind.
const HAIR: f64 = 1e-6;
const HALF_TURN: DVec3 = DVec3::new(-1.0, 1.0, -1.0);

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "wormhole",
    help: "An opening 3 m wide and 2.5 m high. A ball that crosses it towards −Z comes out of another, towards +Z.",
    needs: Needs::Place,
    fields: || vec![Field::required("to", Kind::Object, "The wormhole that it comes out of.")],
    install,
};

#[derive(Debug)]
struct Wormhole {
    exit: usize,
}

fn install(value: &Value, site: &mut Site) {
    let Some((exit, keys)) = value.get("to").and_then(|to| site.stage.find(site.object, to, site.reader)) else {
        return;
    };
    if !keys.has(MECHANIC.key) {
        let message = format!("this wormhole has no partner: `{}` is not a wormhole", value.text("to"));
        site.reader.error_with(value.place_of("to"), message, "give that object a `wormhole` too");
    }
    site.installed.links.push((site.object, exit));
    let sensing = Sensing { interrupts: true, ..Sensing::default() };
    site.add_trigger(Form::Opening { width: 3.0, height: 2.5 }, sensing, Wormhole { exit });
}

impl Behaviour for Wormhole {
    fn answer(&self, what: &Happened, context: &mut Context) {
        if !matches!(what, Happened::Crossed { forwards: true }) {
            return;
        }
        let (entrance, share, position) = (context.frame(), context.share, context.world.ball.position);
        let local = entrance.place.inverse().transform_point3(position);
        if !context.scene.is_shown(self.exit, &context.world.timeline) {
            context.world.ball.position = entrance.place.transform_point3(local.with_z(-HAIR));
            return;
        }
        let (object, mut space) = (context.object, context.space());
        let exit = space.frame(self.exit, share);
        let arrival = exit.place.transform_point3((local * HALF_TURN).with_z(HAIR));
        let carried = [space.velocity_at(object, position, share), space.velocity_at(self.exit, arrival, share)];
        let turn = exit.turn * DMat3::from_diagonal(HALF_TURN) * entrance.turn.transpose();
        let world = &mut *context.world;
        world.ball.position = arrival;
        world.ball.velocity = turn * (world.ball.velocity - carried[0]) + carried[1];
        (world.down, world.forward) = ((turn * world.down).normalize(), (turn * world.forward).normalize());
        (world.lean, world.blown) = (turn * world.lean, turn * world.blown);
        context.effects.down = None;
        context.object = self.exit;
        context.announce(EventKind::Warp);
    }
}
