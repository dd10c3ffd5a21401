//! The description of stage, kit and goal model files.

use std::path::Path;
use std::sync::LazyLock;

use super::expand::{copies, tiles};
use super::{FORMAT, MAX_TIME, groups, joining, look, machines, motion, numbers, party, shapes, world};
use crate::math::DVec3;
use crate::mechanics::DESCRIPTIONS;
use crate::physics::STANDARD_GRAVITY;
use crate::source::{Field, Files, Kind, MAX_TOML_BYTES, Outline, decode};

pub(super) static STAGE: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let seconds = Kind::number(0.001, MAX_TIME, "s");
    let medal = |key| Field::required(key, seconds.clone(), "The slowest time that earns it.");
    let author_time = Field::optional("author", seconds.clone(), "A time for experts. It is no slower than gold.");
    let own = vec![
        Field::format(FORMAT),
        Field::required("name", Kind::Text, "What players see."),
        Field::optional("id", Kind::Text, "What records know it by, even if it is renamed or moved."),
        Field::optional("author", Kind::Text, "Who made it."),
        Field::optional("hint", Kind::Text, "A line that is shown at the start."),
        Field::defaulted(
            "time_limit",
            Kind::Either(vec![seconds.clone(), Kind::choice(&["none"])]),
            60.0,
            "How long a run may last.",
        ),
        Field::table("medals", "Times to beat.", [author_time, medal("gold"), medal("silver"), medal("bronze")]),
        Field::optional(
            "route",
            Kind::list(Kind::Object),
            "Objects that the intended route passes, in order, for `solve`.",
        ),
        Field::optional(
            "shortcut",
            Kind::list(Kind::Object),
            "Objects that a quicker and riskier way passes, in order. `prove` keeps a run of it.",
        ),
        Field::required("start", Kind::Table(start()), "Where the ball begins."),
        Field::table("physics", "How the ball behaves on this stage.", physics()),
        party::field(start().into_iter().filter(|field| field.key != "on").collect()),
        look::of_stage(),
        Field::optional("meta", Kind::Free, "Free for tools. The game does not read it."),
        objects(),
    ];
    with_definitions(own)
});

pub(super) static KIT: LazyLock<Vec<Field>> = LazyLock::new(|| {
    with_definitions(vec![Field::format(FORMAT), Field::optional("meta", Kind::Free, "Free for tools.")])
});

pub(super) static GOAL_MODEL: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let size = |across_key| {
        Kind::Table(vec![
            Field::required(across_key, Kind::LENGTH, "Across."),
            Field::required("height", Kind::LENGTH, "Up from the origin."),
        ])
    };
    let trigger = vec![
        Field::optional("opening", size("width"), "A rectangle in the XY plane, which the centre passes either way."),
        Field::optional("cylinder", size("radius"), "An upright cylinder, which the centre enters."),
    ];
    let tape = [
        Field::required("width", Kind::LENGTH, "From post to post."),
        Field::required("height", Kind::LENGTH, "Above the origin."),
        Field::optional("colour", Kind::Colour, "Of the tape."),
    ];
    with_definitions(vec![
        Field::format(FORMAT),
        Field::required("trigger", Kind::Table(trigger), "What the ball's centre must reach."),
        Field::table("tape", "A tape that snaps.", tape),
        objects(),
    ])
});

/// The keys of a stage file.
pub fn fields() -> &'static [Field] {
    &STAGE
}

pub fn kit_fields() -> &'static [Field] {
    &KIT
}

pub fn goal_model_fields() -> &'static [Field] {
    &GOAL_MODEL
}

fn start() -> Vec<Field> {
    vec![
        Field::required("position", Kind::POSITION, "The ball's centre, which is 0.5 above a floor."),
        Field::optional("on", Kind::Object, "An object to start on. The other keys are then measured from its floor."),
        Field::defaulted("yaw", Kind::number(-1e9, 1e9, "degrees"), 0.0, "About +Y: 0 faces −Z, and 90 faces −X."),
        Field::defaulted("velocity", Kind::VELOCITY, DVec3::ZERO, "How it is moving."),
    ]
}

fn physics() -> Vec<Field> {
    vec![
        Field::defaulted("gravity", Kind::number(0.0, 10_000.0, "m/s²"), STANDARD_GRAVITY, "Its strength."),
        Field::defaulted("max_tilt", Kind::number(0.0, 60.0, "degrees"), 23.0, "How far the full stick tilts gravity."),
        Field::defaulted("restitution", Kind::FRACTION, 0.5, "Rebound = restitution × (impact speed − 3 m/s)."),
        Field::defaulted("rolling_drag", Kind::DRAG, 0.6, "Speed along a surface decays as exp(−drag × time)."),
    ]
}

pub(super) fn objects() -> Field {
    Field::optional("object", Kind::list(Kind::Table(object())), "The things that it is made of.")
}

/// Adds the keys with which a file defines parts and numbers.
pub(super) fn with_definitions(mut fields: Vec<Field>) -> Vec<Field> {
    let parts = Kind::Names(Box::new(Kind::list(Kind::Table(object()))));
    fields.push(Field::optional("part", parts, "Named lists of objects, for `use`."));
    fields.extend(numbers::fields());
    fields
}

fn object() -> Vec<Field> {
    let id = || Field::optional("id", Kind::Text, "A unique name, needed only if something refers to it.");
    let parent =
        Field::optional("parent", Kind::Object, "The object that it moves with, which may come later in the file.");
    let of_tile = [vec![id()], pose(), contents()].concat();
    let of_copy = [pose(), joining::fields().into(), contents()].concat();
    let multiples = vec![copies::field(of_copy), tiles::field(of_tile)];
    [vec![id(), parent], pose(), joining::fields().into(), multiples, contents()].concat()
}

fn pose() -> Vec<Field> {
    vec![
        Field::defaulted("position", Kind::POSITION, DVec3::ZERO, "In the parent's frame."),
        Field::defaulted("rotation", Kind::ANGLES, DVec3::ZERO, "About Z, then X, then Y."),
        Field::defaulted("scale", Kind::SCALE, DVec3::ONE, "A negative one mirrors."),
    ]
}

/// The keys that say what an object is and does.
fn contents() -> Vec<Field> {
    let mut fields = vec![
        Field::optional("use", Kind::Text, "A part, as `NAME` or `kit.toml#NAME`, whose objects become its children."),
        Field::optional("with", numbers::by_name(), "With `use`: values for the part's parameters."),
        shapes::field(),
        Field::optional(
            "body",
            Kind::choice(&["hard", "trigger", "none"]),
            "What its shape is to the ball. It is hard, unless it is a volume or a prop. `none` is scenery.",
        ),
        look::of_object(),
    ];
    fields.extend(motion::fields());
    fields.extend(machines::fields());
    fields.extend(groups::fields());
    fields.extend(DESCRIPTIONS.iter().map(|mechanic| Field::table(mechanic.key, mechanic.help, (mechanic.fields)())));
    fields
}

/// What a TOML file among stages is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    Stage,
    Kit,
    Course,
    GoalModel,
    World,
    Score,
}

impl FileKind {
    /// Tells by the top-level keys. A file that has none to tell by is a stage, whose loading says what is wrong.
    pub fn of(files: &dyn Files, path: &Path) -> Self {
        let bytes = files.read(path, MAX_TOML_BYTES).unwrap_or_default();
        let text = decode(&bytes).0;
        Self::of_outline(&Outline::of(&text))
    }

    pub(super) fn of_outline(outline: &Outline) -> Self {
        let has = |key: &str| outline.keys.contains_key(key);
        if has("start") {
            Self::Stage
        } else if has("course") {
            Self::Course
        } else if has("trigger") {
            Self::GoalModel
        } else if has("tempo") || has("chords") {
            Self::Score
        } else if world::TELLING_KEYS.into_iter().any(has) {
            Self::World
        } else if has("part") && !has("name") && !has("object") {
            Self::Kit
        } else {
            Self::Stage
        }
    }
}
