//! What the tests share.

use std::path::{Path, PathBuf};
use std::process::Command;

use tiltway::math::{DVec2, DVec3, Random};
use tiltway::replay::Replay;
use tiltway::scene::{Frame, TICK_RATE};
use tiltway::sim::{EventKind, Input, Layout, Outcome, State, step};
use tiltway::source::{Disk, Kind, Memory, Problems};
use tiltway::stage::{FileKind, Stage};

pub const GRAVITY: f64 = 35.28;
/// The two lines that every stage begins with.
pub const HEADER: &str = "format = 1\nname = \"Test\"\n";
/// The keys of a wide floor whose top is at y = 0.
pub const SLAB: &str = "position = [0, -0.5, 0], shape.box = [400, 1, 400]";
/// The keys of a goal that is too small to meet. A closed shape that holds it and the start is a room.
pub const ROOM_GOAL: &str = "position = [1.2, 1.7, 1.3], scale = [0.001, 0.001, 0.001], goal.model = \"pad\"";
/// Where the ball rests on [`SLAB`].
pub const RESTING: [f64; 3] = [0.0, 0.5, 0.0];
pub const STILL: [f64; 3] = [0.0; 3];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files in a folder of the repository, at any depth, that have this extension.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(repository().join(folder)).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    assert!(!files.is_empty(), "{folder} has no {extension} files");
    files
}

/// The stages in a folder of the repository, without arenas and those that only the solver's tests play.
pub fn stages_in(folder: &str) -> impl Iterator<Item = Stage> {
    stages_and_arenas_in(folder).filter(|stage| !stage.is_arena())
}

pub fn stages_and_arenas_in(folder: &str) -> impl Iterator<Item = Stage> {
    let paths = files_in(folder, "toml").into_iter().filter(|path| FileKind::of(&Disk, path) == FileKind::Stage);
    let paths = paths.filter(|path| !path.starts_with(repository().join("tests/stages/solver")));
    paths.map(|path| Stage::load(&Disk, &path).unwrap_or_else(|problems| panic!("{problems}")))
}

/// Loads the first of some files, each a name and its bytes.
pub fn load(files: &[(&str, &[u8])]) -> Result<Stage, Problems> {
    let memory = Memory(files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect());
    Stage::load(&memory, Path::new(files[0].0))
}

/// Loads a stage from the text that follows [`HEADER`].
pub fn try_stage(text: &str) -> Result<Stage, Problems> {
    load(&[("test.toml", format!("{HEADER}{text}").as_bytes())])
}

#[track_caller]
pub fn stage(text: &str) -> Stage {
    try_stage(text).unwrap_or_else(|problems| panic!("{problems}"))
}

/// A stage with the ball set going among `objects`, each the keys of an inline table.
#[track_caller]
pub fn throw(position: [f64; 3], velocity: [f64; 3], physics: &str, objects: &[&str]) -> Stage {
    let text = throw_text(position, velocity, physics, objects);
    load(&[("test.toml", text.as_bytes())]).unwrap_or_else(|problems| panic!("{problems}"))
}

/// The file that [`throw`] loads.
pub fn throw_text(position: [f64; 3], velocity: [f64; 3], physics: &str, objects: &[&str]) -> String {
    let start = format!("position = {position:?}, velocity = {velocity:?}");
    let objects = objects.join(" },\n{ ");
    format!("{HEADER}start = {{ {start} }}\nphysics = {{ {physics} }}\nobject = [{{ {objects} }}]")
}

/// A stage with one of everything, and no way out but its goal and a hole.
pub fn fair() -> Stage {
    Stage::load(&Disk, &repository().join("tests/stages/fair.toml")).unwrap()
}

pub fn ticks(seconds: f64) -> usize {
    (seconds * f64::from(TICK_RATE)).round() as usize
}

/// The state after each input, up to the end of the run.
pub fn states(stage: &Stage, inputs: impl IntoIterator<Item = Input>) -> Vec<State> {
    let mut state = State::new(stage);
    let next = |input| {
        state.ending().is_none().then(|| {
            step(stage, &mut state, input);
            state.clone()
        })
    };
    inputs.into_iter().map_while(next).collect()
}

/// The state after each tick, with the stick held.
pub fn hold(stage: &Stage, stick: DVec2, seconds: f64) -> Vec<State> {
    states(stage, std::iter::repeat_n(Input::new(stick, 0.0), ticks(seconds)))
}

/// The state after each tick, with hands off.
pub fn coast(stage: &Stage, seconds: f64) -> Vec<State> {
    hold(stage, DVec2::ZERO, seconds)
}

/// The state after this long with hands off, or at the end of the run.
pub fn after(stage: &Stage, seconds: f64) -> State {
    coast(stage, seconds).pop().unwrap()
}

/// The stick in a new direction three times a second, for ever.
pub fn random_inputs(seed: u64) -> impl Iterator<Item = Input> {
    let mut random = Random::new(seed);
    std::iter::repeat_with(move || std::iter::repeat_n(Input::new(random.direction(), 0.0), 40)).flatten()
}

pub fn outcome(state: &State) -> Option<Outcome> {
    state.ending().map(|ending| ending.outcome)
}

pub fn has(state: &State, kind: EventKind) -> bool {
    state.events().iter().any(|event| event.kind == kind)
}

/// The states whose ticks had such an event.
pub fn with(states: &[State], kind: EventKind) -> Vec<&State> {
    states.iter().filter(|state| has(state, kind)).collect()
}

/// Where the object with this id is.
#[track_caller]
pub fn place_of(stage: &Stage, state: &State, id: &str) -> DVec3 {
    Layout::new(stage).frame(stage, state, stage.find(id).expect(id), 1.0).origin()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// The run has the chase camera's heading. Its stick moves at a thumb's speed, and turns back only between moves of a
/// quarter of a second.
#[track_caller]
pub fn assert_steered_by_a_thumb(stage: &Stage, run: &Replay) {
    assert!(tiltway::solver::is_through_camera(stage, run), "{}", stage.name);
    assert!(run.inputs.windows(2).all(|pair| pair[0].stick().distance(pair[1].stick()) < 0.1), "{}", stage.name);
    for held in run.inputs.chunks(ticks(0.25)) {
        let is_one_way = |axis: usize| {
            let values = || held.iter().map(|input| input.stick()[axis]);
            values().is_sorted() || values().rev().is_sorted()
        };
        assert!(is_one_way(0) && is_one_way(1), "{}", stage.name);
    }
}

/// A run that is paced to a time does not use up the last of it beside the goal.
#[track_caller]
pub fn assert_never_waits_at_the_line(run: &Replay) {
    let end = run.header.time;
    let finish = run.position_at(end);
    let moments = (0..=30).map(|tenths| end - f64::from(tenths) / 10.0);
    let furthest = moments.map(|time| run.position_at(time).distance(finish)).fold(0.0, f64::max);
    assert!(furthest > 3.0, "{} in {end} s ends with 3 s within {furthest} m", run.header.stage_name);
}

/// A scratch folder in which to run the binary, with the game's own folder inside it.
pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Runs `tiltway` with arguments that are parted by spaces.
    pub fn run(&self, arguments: &str) -> Output {
        self.run_with(arguments, &[])
    }

    /// The same, with these environment variables.
    pub fn run_with(&self, arguments: &str, variables: &[(&str, &str)]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tiltway"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("TILTWAY_HOME", self.path("home"));
        command.envs(variables.iter().copied());
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().expect("no signal"), stdout, stderr }
    }
}

impl Output {
    /// The last line of a command that succeeded.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        assert_eq!(self.status, 0, "{self:?}");
        serde_json::from_str(self.stdout.lines().last().unwrap()).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, message: &str) {
        assert!(self.status == status && self.stderr.contains(message), "expected {status} and `{message}`: {self:?}");
    }
}

/// The keys of the mechanics that none of the stages has. They are the last of an object's, from `goal` on.
/// `target` is left out, since only a match reads it. The party's tests cover it.
pub fn missing_mechanics(stages: &[Stage]) -> Vec<&'static str> {
    let objects = tiltway::stage::fields().iter().find(|field| field.key == "object").unwrap();
    let Kind::List(object) = &objects.kind else { panic!("`object` is a list") };
    let Kind::Table(keys) = &**object else { panic!("an object is a table") };
    let is_used = |key| stages.iter().flat_map(|stage| &stage.objects).any(|object| object.get(key).is_some());
    keys.iter()
        .map(|field| field.key)
        .skip_while(|&key| key != "goal")
        .filter(|&key| key != "target" && !is_used(key))
        .collect()
}

/// Where an object is as a run starts.
#[track_caller]
pub fn frame_of(stage: &Stage, id: &str) -> Frame {
    Layout::new(stage).frame(stage, &State::new(stage), stage.find(id).expect(id), 1.0)
}

#[track_caller]
pub fn origin_of(stage: &Stage, id: &str) -> DVec3 {
    place_of(stage, &State::new(stage), id)
}
