use super::{Definition, Installer, Needs};
use crate::source::{Field, Kind, Value};

/// A surface with less drag than this is ice.
const ICE_DRAG: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceOverride {
    pub drag: Option<f64>,
    pub restitution: Option<f64>,
}

impl SurfaceOverride {
    /// Whether it looks and sounds like ice. The physics knows only the drag.
    pub fn is_ice(&self) -> bool {
        self.drag.is_some_and(|drag| drag < ICE_DRAG)
    }
}

impl Definition for SurfaceOverride {
    const KEY: &str = "surface";
    const HELP: &str = "Overrides the stage's physics for this object. Ice is `{ drag = 0 }`.";
    const NEEDS: Needs = Needs::Surface;

    fn fields() -> Vec<Field> {
        vec![
            Field::optional("drag", Kind::DRAG, "In place of `rolling_drag`."),
            Field::optional("restitution", Kind::FRACTION, "In place of the stage's `restitution`."),
        ]
    }

    fn read(table: &Value) -> Self {
        Self { drag: table.given_number("drag"), restitution: table.given_number("restitution") }
    }

    fn install(&self, installer: &mut Installer) {
        if let Some(drag) = self.drag {
            installer.surface.set_drag(drag);
        }
        if let Some(restitution) = self.restitution {
            installer.surface.restitution = restitution;
        }
    }
}
