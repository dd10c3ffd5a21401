use super::{Behaviour, Context, EventKind, Mechanic, Needs};
use crate::physics::{Form, Happened, Sensing};
use crate::source::{Field, Kind, Value};

/// Metres from the origin, at any scale.
const REACH: f64 = 1.0;

pub(super) const MECHANIC: Mechanic = Mechanic {
    key: "pickup",
    help: "Collected, once, when the ball's centre comes within 1 m of its origin. It needs no shape.",
    needs: Needs::Place,
    fields: || vec![Field::defaulted("value", Kind::whole(0, 1_000_000), 1.0, "What it adds to the score.")],
    install: |value, site| {
        let pickup = Pickup { flag: site.installed.spendable.len(), value: value.number("value") as u32 };
        site.installed.spendable.push(site.object);
        site.add_trigger(Form::Reach(REACH), Sensing::default(), pickup);
    },
};

/// What the pickups among these objects add up to.
pub(crate) fn total_value<'a>(objects: impl Iterator<Item = &'a Value>) -> u64 {
    objects.filter_map(|object| object.get(MECHANIC.key)).map(|pickup| pickup.number("value") as u64).sum()
}

#[derive(Debug)]
struct Pickup {
    flag: usize,
    value: u32,
}

impl Behaviour for Pickup {
    fn answer(&self, what: &Happened, context: &mut Context) {
        if matches!(what, Happened::Entered) && !std::mem::replace(&mut context.world.spent[self.flag], true) {
            context.world.score = context.world.score.saturating_add(self.value);
            context.announce_at(context.object, EventKind::Collect);
        }
    }
}
