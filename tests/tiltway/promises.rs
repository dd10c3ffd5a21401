//! What the physics promises in any play.

use tiltway::soak::soak;

use crate::common::stages_in;

#[test]
fn random_play_keeps_every_promise() {
    for stage in stages_in("tests/stages").chain(stages_in("stages/gallery")) {
        if let Some((breach, _)) = soak(&stage, 10_000, 1).breach {
            panic!("{}: {}", stage.name, breach.describe(&stage));
        }
    }
}
