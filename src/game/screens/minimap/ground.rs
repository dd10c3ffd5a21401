//! The picture under a minimap's markers, which is drawn again and again in the background.
//!
//! It reaches past the minimap's rim, so that it can slide and turn in every frame until the next one is ready.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use tiltway::map::Surroundings;
use tiltway::math::DVec3;
use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;

use crate::game::platform::Task;
use crate::game::play::RunFrame;

/// How many times further than the rim the picture reaches.
const OVERREACH: f32 = 1.4;
/// The picture's pixels to one of the window's. More than one smooths its edges.
const DENSITY: f32 = 1.4;
const LARGEST_SIDE: u32 = 400;

#[derive(Component, Default)]
pub(super) struct Ground {
    drawn: Option<DrawnGround>,
    drawing: Option<Task<(Surroundings, Vec<Goal>)>>,
    /// The tick and the request of the latest picture that was begun.
    begun: Option<(u32, GroundRequest)>,
    seconds_since_begun: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct GroundRequest {
    /// The metres from the ball to the minimap's rim.
    pub reach: f64,
    /// The minimap's, in the window's pixels.
    pub diameter: f32,
    /// The fewest seconds from one picture to the next.
    pub interval: f64,
}

pub(super) struct DrawnGround {
    pub surroundings: Surroundings,
    pub image: Handle<Image>,
    pub goals: Vec<Goal>,
}

pub(super) struct Goal {
    pub position: DVec3,
    pub is_open: bool,
    pub skips_stages: bool,
}

impl Ground {
    /// None until the first picture is ready.
    pub fn drawn(&self) -> Option<&DrawnGround> {
        self.drawn.as_ref()
    }

    /// Takes in a finished picture, and begins another if the run has moved on.
    pub fn follow(&mut self, frame: &RunFrame, request: GroundRequest, seconds: f64, images: &mut Assets<Image>) {
        if let Some(Ok((surroundings, goals))) = Task::take_result(&mut self.drawing) {
            let handle = self.drawn.take().map_or_else(|| images.reserve_handle(), |old| old.image);
            let image = Image::from_dynamic(surroundings.picture().clone().into(), true, RenderAssetUsages::default());
            images.insert(&handle, image).expect("a handle that is held is valid");
            self.drawn = Some(DrawnGround { surroundings, image: handle, goals });
        }
        self.seconds_since_begun += seconds;
        let wanted = Some((frame.state.tick(), request));
        let is_due = self.seconds_since_begun >= request.interval || frame.news.has_jumped;
        if self.drawing.is_some() || self.begun == wanted || !is_due {
            return;
        }
        self.begun = wanted;
        self.seconds_since_begun = 0.0;
        let stage = frame.stage.clone();
        let state = frame.state.clone();
        let reach = request.reach * f64::from(OVERREACH);
        let side = LARGEST_SIDE.min((request.diameter * OVERREACH * DENSITY) as u32);
        self.drawing = Some(Task::pausing(async move || {
            let surroundings = Surroundings::of_pausing(&stage, &state, reach, side).await;
            (surroundings, goals(&stage, &state))
        }));
    }
}

fn goals(stage: &Stage, state: &State) -> Vec<Goal> {
    let mut layout = Layout::new(stage);
    let shown = stage.goals().filter(|&goal| state.is_shown(stage, goal));
    let describe = |goal: usize| Goal {
        position: layout.frame(stage, state, goal, 1.0).origin(),
        is_open: state.is_open(stage, goal),
        skips_stages: stage.objects[goal].warp() > Some(1),
    };
    shown.map(describe).collect()
}
