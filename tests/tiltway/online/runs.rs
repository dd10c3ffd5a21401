//! Small stages, and runs of them through the game's camera.

use tiltway::camera::Leash;
use tiltway::math::DVec2;
use tiltway::replay::{Marks, Recorder, Replay};
use tiltway::sim::{Input, step};
use tiltway::stage::Stage;

use crate::common::load;

/// A wide road with a goal this far along it.
pub fn lane_text(name: &str, length: u32) -> String {
    format!(
        "format = 1\nname = '{name}'\nstart.position = [0, 0.5, 0]\n\
         [[object]]\nposition = [0, -0.5, -40]\nshape.box = [30, 1, 90]\n\
         [[object]]\nposition = [0, 0, -{length}]\nscale = [8, 1, 1]\ngoal.model = 'pad'\n"
    )
}

pub fn stage_of(text: &str) -> Stage {
    load(&[("lane.toml", text.as_bytes())]).unwrap()
}

/// `stick` is given the number of each tick.
pub fn steered(stage: &Stage, marks: Marks, stick: impl Fn(u32) -> DVec2) -> Replay {
    let mut state = marks.start(stage);
    let mut leash = Leash::new(&state);
    let mut recorder = Recorder::new(stage);
    recorder.marks = marks;
    while state.ending().is_none() {
        let input = Input::new(stick(state.tick()), leash.heading());
        step(stage, &mut state, input);
        leash.follow(&state);
        recorder.record(input, &state);
    }
    recorder.replay(&state)
}

/// A plain run with the stick held this far forward.
pub fn pushed(stage: &Stage, push: f64) -> Replay {
    steered(stage, Marks::default(), |_| DVec2::Y * push)
}
