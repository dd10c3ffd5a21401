use std::path::Path;

use crate::math::DQuat;
use crate::scene::{Poses, TICK};
use crate::source::Memory;
use crate::stage::Stage;

const RAILS: [&str; 3] = [
    "{ straight = 30 }",
    "{ turn = 360, radius = 6 }",
    "{ straight = 4, slope = 30 }, { turn = 100, radius = 7, bank = 20 }, { loop = -80, radius = 9, shift = 2 }",
];
const TRAVELS: [&str; 4] = [
    "follow.speed = 5",
    "follow = { speed = 3, ease = 'in', play = 'ping-pong' }, level = true, swing.amplitude = [9, 20, 0]",
    "follow.speed = -2, wave = { amplitude = [0, 0.3, 1], period = 1 }, scale = [2, 2, 2]",
    "wave.amplitude = [0, 0, 9], group = 'fast', on = [{ when = 'start', action = 'play', group = 'fast', speed = 3 }]",
];
const PARTS: &str = "
{ parent = 'body', shape.sphere = 0.5, roll = {} },
{ parent = 'body', shape.box = [1, 2, 2], roll.ease = 'out' },
{ id = 'foot', parent = 'body', position = [2, -3, 1], leg = { stride = 3, hip = [-1, 3, 0], stance = 0.7 } },
{ parent = 'foot', bone = 'thigh', shape.box = [0.2, 2.4, 0.2] },
{ parent = 'foot', bone = 'shin', shape.box = [0.2, 1.8, 0.2] },";

/// A tick is split by these rates, so one that is too low lets a body cut a corner.
#[test]
fn nothing_turns_faster_than_its_lineage_says() {
    for (rail, travel) in RAILS.into_iter().flat_map(|rail| TRAVELS.map(|travel| (rail, travel))) {
        let text = format!(
            "format = 1\nname = 'Test'\nstart.position = [0, 9, 0]\nobject = [\n\
             {{ id = 'rail', shape.track.path = [{rail}] }},\n{{ id = 'body', parent = 'rail', {travel} }},{PARTS}]"
        );
        let files = Memory([("test.toml".into(), text.into())].into());
        let stage = Stage::load(&files, Path::new("test.toml")).unwrap();
        let mut timeline = stage.timeline.clone();
        for clock in &mut timeline.clocks {
            clock.run(3.0, 0.0);
        }
        let mut poses = Poses::new(&stage.scene);
        for (object, lineage) in stage.scene.lineages().into_iter().enumerate().skip(2) {
            let mut fastest = 0.0_f64;
            for tick in 1..1200 {
                timeline.tick = tick;
                poses.invalidate();
                let [from, to] = [0.0, 1.0].map(|fraction| poses.frame(&stage.scene, &timeline, object, fraction).turn);
                let half_sine = DQuat::from_mat3(&(from.transpose() * to)).xyz().length();
                fastest = fastest.max(2.0 * libm::asin(half_sine).to_degrees() / TICK);
            }
            let bound = lineage.turn_rate;
            assert!(fastest <= bound + 1e-6, "object {object} with {travel} on {rail}: {fastest} is over {bound}");
        }
    }
}
