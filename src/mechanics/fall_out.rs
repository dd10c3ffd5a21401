use super::{Behaviour, Definition, Installer, Needs, Outcome, TickContext};
use crate::physics::Happened;
use crate::source::{Field, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FallOut;

impl Definition for FallOut {
    const KEY: &str = "fall_out";
    const HELP: &str = "Entering it is a fall.";
    const NEEDS: Needs = Needs::Volume;

    fn fields() -> Vec<Field> {
        Vec::new()
    }

    fn read(_table: &Value) -> Self {
        Self
    }

    fn install(&self, installer: &mut Installer) {
        installer.listen(*self);
    }
}

impl Behaviour for FallOut {
    fn answer(&self, what: &Happened, context: &mut TickContext) {
        if matches!(what, Happened::Entered) {
            context.effects.end_run(context.fraction, Outcome::Fall);
        }
    }
}
