use super::{Definition, Installer, Needs};
use crate::source::{Field, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sticky {
    pub drag: Option<f64>,
}

impl Definition for Sticky {
    const KEY: &str = "sticky";
    const HELP: &str = "The ball does not bounce, and stays attached, on walls and ceilings too. A launch frees it.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![Field::optional("drag", Kind::DRAG, "In place of the surface's drag.")]
    }

    fn read(table: &Value) -> Self {
        Self { drag: table.given_number("drag") }
    }

    fn install(&self, installer: &mut Installer) {
        installer.surface.adhesive = true;
        if let Some(drag) = self.drag {
            installer.surface.set_drag(drag);
        }
    }
}
