//! Stages that no designer would write: movers, curves, wormholes, checkpoints and gravity, thrown together at random.

use crate::math::{DVec3, Random};

/// Metres from the origin within which things are put, so that the ball meets them often and they overlap.
const SPREAD: f64 = 5.0;

/// The text of a stage file. The same seed gives the same stage.
pub fn generated_stage(seed: u64) -> String {
    let mut writer = StageWriter { random: Random::new(seed), text: String::new() };
    writer.header(seed);
    writer.ground();
    for _ in 0..2 + writer.random.below(6) {
        writer.obstacle();
    }
    for _ in 0..writer.random.below(3) {
        writer.volume();
    }
    for pair in 0..writer.random.below(3) {
        writer.wormholes(pair);
    }
    for _ in 0..writer.random.below(3) {
        writer.checkpoint();
    }
    if writer.random.chance(0.1) {
        writer.blade();
    }
    if writer.random.chance(0.5) {
        writer.switched_block();
    }
    if writer.random.chance(0.4) {
        writer.machine();
    }
    writer.text
}

struct StageWriter {
    random: Random,
    text: String,
}

impl StageWriter {
    fn header(&mut self, seed: u64) {
        let drag = self.pick(&["0", "0.6", "0.6"]);
        let restitution = self.pick(&["0", "0.5", "0.5", "1"]);
        self.text = format!(
            "format = 1\nname = \"Generated {seed}\"\ntime_limit = 30\nstart.position = [0, 1, 0]\n\
             physics = {{ rolling_drag = {drag}, restitution = {restitution} }}\n"
        );
    }

    /// What the ball starts on or in.
    fn ground(&mut self) {
        let radius = self.number(3.0, 7.0);
        let spin = self.number(-250.0, 250.0);
        let stretch = self.number(1.0, 2.5);
        let gravity = self.pick(&["", "", "gravity_floor = {}", "gravity_floor.trace = false"]);
        let drum = format!("shape.lathe.profile = [[0, -6], [{radius}, -6], [{radius}, 6], [0.1, 6]]");
        let keys = match self.random.below(7) {
            0 => "position = [0, -0.5, 0]\nshape.box = [16, 1, 16]".into(),
            1 => {
                format!("scale = [{stretch}, 1, 1]\nshape.lathe = {{ profile = [[0, 0], [7, 0], [7, 9]], round = 3 }}")
            }
            2 => format!("position = [0, {radius}, 0]\nrotation = [90, 0, 0]\nspin = [0, {spin}, 0]\n{drum}"),
            3 => format!("position = [0, {radius}, 0]\nrotation = [90, 0, 0]\nscale = [{stretch}, 1, 1]\n{drum}"),
            4 => format!(
                "position = [0, -{radius}, 0]\nrotation = [0, 0, 90]\nshape.cylinder = {{ radius = {radius}, height = 14 }}"
            ),
            5 => format!(
                "position = [-4, 0, 0]\nscale = [{stretch}, 1, 1]\n\
                 shape.track = {{ width = 7, curl = 150, rails = 0.5, path = [{{ turn = -360, radius = 4.5 }}] }}"
            ),
            _ => {
                let scale = self.number(0.3, 0.8);
                let time = self.number(0.2, 3.0);
                format!(
                    "position = [0, 3, 0]\nshape.lathe.profile = [[0, -3], [{radius}, -3], [{radius}, 4], [0.1, 4]]\n\
                     animation = {{ play = \"ping-pong\", keys = [{{ time = 0, scale = [1, 1, 1] }}, \
                     {{ time = {time}, scale = [{scale}, {scale}, {scale}] }}] }}"
                )
            }
        };
        self.object(&[&keys, gravity]);
    }

    fn obstacle(&mut self) {
        let place = self.place();
        let shape = self.shape();
        let motion = self.motion();
        let behaviour = self.pick(&[
            "",
            "",
            "gravity_floor = {}",
            "gravity_floor = {}\nsurface.drag = 0",
            "gravity_floor.trace = false",
            "surface = { drag = 0, restitution = 1 }",
            "conveyor.velocity = [2, 0, -6]",
            "spring.velocity = [2, 18, 0]",
            "bumper.speed = 20",
            "sticky = {}",
            "quicksand.sink = 1",
            "seesaw = {}",
        ]);
        self.object(&[&place, &shape, &motion, behaviour]);
    }

    fn volume(&mut self) {
        let place = self.place();
        let size = self.vector(0.1, 4.0);
        let motion = self.motion();
        let behaviour = self.pick(&[
            "body = \"trigger\"",
            "fall_out = {}",
            "gravity_volume.down = [0, -1, 0]",
            "wind = { velocity = [0, 25, 9], density = 0.3 }",
        ]);
        self.object(&[&place, &format!("shape.box = {size}"), &motion, behaviour]);
    }

    fn wormholes(&mut self, pair: usize) {
        for (own, other) in [("in", "out"), ("out", "in")] {
            let place = self.place();
            let motion = if self.random.chance(0.3) { self.motion() } else { String::new() };
            self.object(&[&format!("id = \"{own}-{pair}\"\nwormhole.to = \"{other}-{pair}\""), &place, &motion]);
        }
    }

    fn checkpoint(&mut self) {
        let place = self.place();
        self.object(&[&place, "checkpoint = {}"]);
    }

    fn blade(&mut self) {
        let place = self.place();
        let length = self.number(1.0, 6.0);
        let spin = self.number(500.0, 6000.0);
        self.object(&[&place, &format!("shape.box = [{length}, 1, 0.05]\nspin = [0, {spin}, 0]")]);
    }

    /// A solid that a trigger shows, hides and resets.
    fn switched_block(&mut self) {
        let place = self.place();
        let shape = self.shape();
        let motion = self.motion();
        self.object(&[&place, &shape, &motion, "group = \"block\"\nhidden = true"]);
        let delay = self.number(0.0, 0.6);
        let actions =
            [("enter", "show", delay), ("enter", "play", 0.0), ("exit", "reset", delay), ("exit", "hide", 1.0)];
        let rules = actions.map(|(when, action, delay)| {
            format!("{{ when = \"{when}\", action = \"{action}\", group = \"block\", delay = {delay} }}")
        });
        self.object(&[&place, "shape.sphere = 3\nbody = \"trigger\"", &format!("on = [{}]", rules.join(", "))]);
    }

    /// Something that waves, swings, follows a track, rolls or walks.
    fn machine(&mut self) {
        let place = self.place();
        let shape = self.shape();
        let period = self.number(0.2, 4.0);
        let speed = self.number(1.0, 12.0);
        let play = self.pick(&["loop", "loop", "ping-pong"]);
        let ease = self.pick(&["linear", "smooth", "in", "out"]);
        let follow = format!("parent = \"rail\"\nfollow = {{ speed = {speed}, play = \"{play}\", ease = \"{ease}\" }}");
        let piece = self.pick(&["turn = 360, radius = 3", "straight = 9, slope = 20", "loop = 360, radius = 2"]);
        self.object(&[&place, &format!("id = \"rail\"\nshape.track.path = [{{ {piece}, gap = true }}]")]);
        match self.random.below(5) {
            0 => {
                let amplitude = self.vector(-3.0, 3.0);
                self.object(&[&place, &shape, &format!("wave = {{ amplitude = {amplitude}, period = {period} }}")]);
            }
            1 => {
                let amplitude = self.vector(-60.0, 60.0);
                let pivot = self.vector(-2.0, 2.0);
                let swing = format!("pivot = {pivot}\nswing = {{ amplitude = {amplitude}, period = {period} }}");
                self.object(&[&place, &shape, &swing]);
            }
            2 => self.object(&[&follow, &shape]),
            3 => {
                let sides = 3 + self.random.below(8);
                let drum = format!("shape.cylinder = {{ radius = 1.5, height = 3, sides = {sides} }}");
                self.object(&[&follow, &drum, "position = [0, 1.5, 0]\nrotation = [0, 0, 90]\nroll = {}"]);
            }
            _ => {
                self.object(&[&follow, "id = \"body\"\nposition = [0, 3, 0]\nshape.box = [2, 0.5, 3]"]);
                let foot = "id = \"foot\"\nparent = \"body\"\nposition = [-1, -3, 0]\nshape.box = [1, 0.4, 1.5]";
                let pair = "repeat = { count = 2, move = [2, 0, 0], phase = 0.5 }";
                self.object(&[foot, pair, "leg = { stride = 3, hip = [0, 3, 0] }"]);
                for bone in ["thigh", "shin"] {
                    self.object(&[&format!("parent = \"foot\"\nbone = \"{bone}\"\nshape.box = [0.3, 2, 0.3]")]);
                }
            }
        }
    }

    fn place(&mut self) -> String {
        let position = self.position();
        let yaw = self.number(0.0, 360.0);
        let rotation = if self.random.chance(0.4) { self.vector(-180.0, 180.0) } else { DVec3::Y * yaw };
        format!("position = {position}\nrotation = {rotation}")
    }

    fn shape(&mut self) -> String {
        let radius = self.number(0.3, 2.5);
        let height = self.number(0.1, 4.0);
        let shape = match self.random.below(6) {
            0 => return format!("shape.sphere = {radius}"),
            1 | 2 => format!("box = {}", self.vector(0.1, 5.0)),
            3 => format!("cylinder = {{ radius = {radius}, height = {height} }}"),
            4 => format!("track = {{ width = 3, rails = 0.4, path = [{{ loop = 100, radius = {} }}] }}", radius + 1.5),
            _ => "track = { width = 3, path = [{ straight = 2 }, { straight = 0.7, gap = true }, { straight = 2 }] }"
                .into(),
        };
        let scale = if self.random.chance(0.3) { self.vector(0.5, 2.0) } else { DVec3::ONE };
        format!("shape.{shape}\nscale = {scale}")
    }

    fn motion(&mut self) -> String {
        let (play, ease, seconds) = match self.random.below(9) {
            0 | 1 => return format!("spin = {}", self.vector(-150.0, 150.0)),
            2 => ("loop", "step", self.number(0.3, 2.0)),
            3 => ("loop", "linear", self.number(0.5, 3.0)),
            4 => ("ping-pong", self.pick(&["linear", "smooth", "spline"]), self.number(0.5, 3.0)),
            5 => ("ping-pong", "linear", self.number(0.05, 0.3)),
            _ => return String::new(),
        };
        let keys = [0.0, 1.0, 2.0].map(|key| format!("{{ time = {}, position = {} }}", key * seconds, self.position()));
        format!("animation = {{ play = \"{play}\", ease = \"{ease}\", keys = [{}] }}", keys.join(", "))
    }

    fn object(&mut self, lines: &[&str]) {
        self.text.push_str("\n[[object]]\n");
        for line in lines.iter().filter(|line| !line.is_empty()) {
            self.text.push_str(line);
            self.text.push('\n');
        }
    }

    fn position(&mut self) -> DVec3 {
        DVec3::new(self.number(-SPREAD, SPREAD), self.number(-0.5, 2.0), self.number(-SPREAD, SPREAD))
    }

    fn vector(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.number(low, high)))
    }

    /// It has three decimals, so that the file is easy to read.
    fn number(&mut self, low: f64, high: f64) -> f64 {
        (self.random.between(low, high) * 1000.0).round() / 1000.0
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.below(choices.len())]
    }
}
