use super::{Definition, Installer, Needs};
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// In kg.
    pub mass: f64,
}

impl Definition for Prop {
    const KEY: &str = "prop";
    const HELP: &str = "A loose thing that the ball scatters. It is part of the picture, and never affects the run.";
    const NEEDS: Needs = Needs::Scenery;

    fn fields() -> Vec<Field> {
        vec![Field::defaulted("mass", Kind::number(0.001, 1000.0, "kg"), 0.5, "Against other props, and the wind.")]
    }

    fn read(table: &Value) -> Self {
        Self { mass: table.number("mass") }
    }

    /// The game moves props, so the simulation has nothing to register.
    fn install(&self, _installer: &mut Installer) {}
}
