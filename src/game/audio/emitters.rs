//! Loops that come from a place on the stage.

use std::sync::{Arc, Weak};

use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;

use super::mechanic_sounds::{MechanicSounds, NearbyLoop};

/// The objects of one stage that have a [`NearbyLoop`].
pub struct Emitters {
    stage: Weak<Stage>,
    layout: Layout,
    /// Each with its object.
    loops: Vec<(usize, NearbyLoop)>,
}

impl Emitters {
    pub fn new(stage: &Arc<Stage>) -> Self {
        let objects = stage.objects.iter().enumerate();
        let loops = objects.filter_map(|(index, object)| Some((index, MechanicSounds::of(object).nearby?))).collect();
        Self { stage: Arc::downgrade(stage), layout: Layout::new(stage), loops }
    }

    pub fn are_of(&self, stage: &Arc<Stage>) -> bool {
        self.stage.as_ptr() == Arc::as_ptr(stage)
    }

    /// Each loop that the ball is in range of, and how near it is: 0 at the edge of the range, and 1 at the origin.
    pub fn in_range(&mut self, stage: &Stage, state: &State) -> impl Iterator<Item = (NearbyLoop, f32)> {
        self.loops.iter().filter_map(|&(object, nearby)| {
            let distance = self.layout.frame(stage, state, object, 1.0).origin().distance(state.position());
            let is_heard = distance < nearby.range && state.is_shown(stage, object);
            is_heard.then_some((nearby, (1.0 - distance / nearby.range) as f32))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tiltway::sound::Loop;
    use tiltway::source::Memory;

    use super::*;

    #[test]
    fn only_a_magnet_that_is_shown_and_in_range_is_heard() {
        let text = "format = 1\nname = ''\nstart.position = [0, 2, 0]\n\
                    object = [{ magnet.range = 8 }, { magnet.range = 1.5 }, { magnet.range = 9, hidden = true }]";
        let files = Memory([("stage.toml".into(), text.into())].into());
        let stage = Arc::new(Stage::load(&files, Path::new("stage.toml")).unwrap());
        let state = State::new(&stage);
        let mut emitters = Emitters::new(&stage);
        let heard: Vec<_> =
            emitters.in_range(&stage, &state).map(|(nearby, nearness)| (nearby.sound, nearness)).collect();
        assert_eq!(heard, [(Loop::Magnet, 0.75)]);
    }
}
