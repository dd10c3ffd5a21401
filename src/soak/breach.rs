//! What can go wrong, and how it is told.

use std::fmt;

use crate::math::DVec3;
use crate::stage::Stage;

/// A promise that the physics did not keep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breach {
    pub tick: u32,
    pub position: DVec3,
    pub broken: Broken,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Broken {
    NotFinite,
    /// Metres inside an object's surface.
    Inside {
        object: usize,
        depth: f64,
    },
    Through {
        object: usize,
    },
    /// Joules a kilogram, with nothing to give them.
    GainedEnergy {
        energy: f64,
    },
    /// The ball kept its speed, but did not move.
    Stalled,
    FalseCrush,
    /// The centre is inside an object's solid.
    InSolid {
        object: usize,
    },
    /// The ball met a hard body, a trigger or a wormhole, and nothing came of it.
    Missed {
        object: usize,
    },
    /// Joules a kilogram, at a seam of a curve.
    LostEnergy {
        energy: f64,
    },
    /// The ball hops along a curve that it is pressed into.
    Skipped {
        object: usize,
    },
    /// *Down* faces an edge that the ball has left, or a face that its ray only glanced.
    DownAstray {
        object: usize,
    },
    /// Metres inside another ball.
    InsideBall {
        depth: f64,
    },
}

impl Breach {
    /// Says what happened, and to which of the stage's objects.
    pub fn describe(&self, stage: &Stage) -> impl fmt::Display {
        let name = |object: usize| match &stage.objects[object].id {
            Some(id) => format!("`{}`", id.escape_debug()),
            None => format!("object {}", stage.objects[object].entry + 1),
        };
        let what = match self.broken {
            Broken::NotFinite => "has a number that is not finite".into(),
            Broken::Inside { object, depth } => format!("is {:.1} cm inside {}", depth * 100.0, name(object)),
            Broken::Through { object } => format!("has passed through {}", name(object)),
            Broken::GainedEnergy { energy } => format!("has gained {energy:.2} J/kg from nothing"),
            Broken::InsideBall { depth } => format!("is {:.1} cm inside another ball", depth * 100.0),
            Broken::Stalled => "has stalled".into(),
            Broken::FalseCrush => "is crushed, though it has room".into(),
            Broken::InSolid { object } => format!("is within the solid of {}", name(object)),
            Broken::Missed { object } => format!("has met {} unnoticed", name(object)),
            Broken::LostEnergy { energy } => format!("has lost {energy:.2} J/kg at a seam of a curve"),
            Broken::Skipped { object } => format!("skips over the facets of {}", name(object)),
            Broken::DownAstray { object } => format!("has its down turned to an edge or an end of {}", name(object)),
        };
        format!("at tick {}, at {:.3}, the ball {what}", self.tick, self.position)
    }
}
