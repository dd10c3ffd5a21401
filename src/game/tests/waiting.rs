//! Nothing is played until its own stage's picture is ready.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::replay::Replay;
use tiltway::sim::Input;

use super::rig::{Rig, SlowPicture};
use crate::game::library::{Library, StagedReplay};
use crate::game::play::{ReplayViewer, TimeTrial};

/// A stage that is loaded anew, so that it has no picture yet.
fn staged_replay(rig: &Rig) -> StagedReplay {
    let entry = rig.app.world().resource::<Library>().stages().next().unwrap().clone();
    let stage = entry.load().unwrap();
    let replay = Replay::of_inputs(&stage, std::iter::repeat_n(Input::default(), 600), default());
    StagedReplay { entry, stage, replay: Arc::new(replay), report: None }
}

#[test]
fn no_ball_rolls_over_another_stage_s_picture() {
    let openings: [fn(&mut Rig, StagedReplay); 3] = [
        |rig, staged| rig.open(ReplayViewer::new(staged)),
        |rig, staged| rig.open(TimeTrial::take_over(staged, 0)),
        |rig, staged| rig.open(TimeTrial::begin(staged.entry, staged.stage, false, None)),
    ];
    for open in openings {
        let mut rig = Rig::new();
        rig.wait_until("the title had a picture", |rig| !rig.ticks().is_empty());
        rig.app.insert_resource(SlowPicture);
        let staged = staged_replay(&rig);
        open(&mut rig, staged);
        rig.frames(200);
        assert_eq!(rig.ticks(), [0]);
        rig.app.world_mut().remove_resource::<SlowPicture>();
        rig.wait_until("the ball rolled", |rig| rig.ticks()[0] > 0);
    }
}
