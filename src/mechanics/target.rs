use super::{Definition, Installer, Needs};
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    pub score: u32,
}

impl Definition for Target {
    const KEY: &str = "target";
    const HELP: &str = "In a round of Target, a ball that comes to rest on this surface scores.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![Field::defaulted("score", Kind::whole(1, 9999), 100.0, "What the ball scores.")]
    }

    fn read(table: &Value) -> Self {
        Self { score: table.number("score") as u32 }
    }

    /// A match looks at what each ball rests on, so there is nothing to register.
    fn install(&self, _installer: &mut Installer) {}
}
