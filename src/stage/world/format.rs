//! The description of a world file. A key that is left out has its value in the base.

use std::sync::LazyLock;

use super::{CHARACTERS, NONE};
use crate::source::{Field, Kind};
use crate::stage::format;
use crate::stage::look::{PATTERNS, WORLDS};

/// The newest version of the world format.
const FORMAT: u32 = 1;
/// A file that has one of these, and no `start`, is a world.
pub(in crate::stage) const TELLING_KEYS: [&str; 11] =
    ["base", "scenery", "music", "sky", "light", "haze", "ground", "floor", "ball", "grade", "stand"];

static WORLD: LazyLock<Vec<Field>> = LazyLock::new(|| {
    format::with_definitions(vec![
        Field::format(FORMAT),
        Field::optional(
            "base",
            Kind::choice(&WORLDS),
            "The built-in world that gives every key that is left out. With none, `breakfast` gives all but scenery.",
        ),
        Field::optional(
            "scenery",
            Kind::Choice(WORLDS.into_iter().chain([NONE]).collect()),
            "The built-in scenery that stands round the stage, besides this file's objects.",
        ),
        Field::optional(
            "music",
            Kind::Name,
            "A built-in world's name, `title`, `none`, a score such as `tune.toml`, or an Ogg Vorbis file.",
        ),
        Field::table("sky", "All that is above the horizon.", sky()),
        Field::table("light", "The sunlight.", light()),
        Field::table("haze", "What hides far things.", haze()),
        Field::table("ground", "The endless ground, far below the stage.", ground()),
        Field::table("floor", "How a floor with no `look` is painted.", floor()),
        Field::table("ball", "The ball of a player who has chosen no character.", ball()),
        Field::table("grade", "The colour correction of medium and high quality.", grade()),
        Field::table("stand", "What an object's `look.stand` is.", stand()),
        Field::optional("meta", Kind::Free, "Free for tools."),
        format::objects(),
    ])
});

/// The keys of a world file.
pub fn world_fields() -> &'static [Field] {
    &WORLD
}

fn colour(key: &'static str, help: &'static str) -> Field {
    Field::optional(key, Kind::Colour, help)
}

fn sky() -> Vec<Field> {
    let patterns = ["clouds", "stars", "aurora", "nebula", "rainbow", "embers", "fireworks"];
    vec![
        Field::optional("pattern", Kind::choice(&patterns), "What is in the sky."),
        colour("colour", "Straight overhead. At the horizon it has the haze's colour."),
        colour("accent", "Of the clouds, the aurora, the nebula, the embers or the searchlights."),
        Field::optional("sun", Kind::Direction, "Where the sun or the moon is drawn. The ball starts facing −Z."),
    ]
}

fn light() -> Vec<Field> {
    vec![
        Field::optional("from", Kind::Direction, "Where it comes from. Keep it high, so that floors are bright."),
        colour("colour", "Of the light, and of the sun."),
        colour("shade", "Of the light in a shadow."),
    ]
}

fn haze() -> Vec<Field> {
    vec![
        colour("colour", "Of the haze, and of the horizon."),
        Field::optional("distance", Kind::number(20.0, 100_000.0, "m"), "Where it hides half of a floor's colour."),
    ]
}

fn ground() -> Vec<Field> {
    let patterns = ["plain", "cloth", "cloud-sea", "quarry", "floes", "chart", "pond", "melt", "lights"];
    vec![
        Field::optional("pattern", Kind::choice(&patterns), "What is on the ground."),
        colour("colour", "The ground's main colour."),
        colour("accent", "Its second colour."),
    ]
}

fn floor() -> Vec<Field> {
    vec![
        Field::optional("pattern", Kind::choice(&PATTERNS), "Of the top and the sides."),
        Field::optional("texture", Kind::Text, "A PNG, JPEG or WebP file, which is tiled on the top instead."),
        Field::optional("size", Kind::LENGTH, "The side of one square of the pattern, or of one copy of the texture."),
        colour("colour", "The pattern's main colour. If it is written beside `texture`, it tints that."),
        colour("accent", "The pattern's second colour."),
        colour("side", "Of the sides and the underside."),
        colour("rail", "Of a track's rails."),
        colour("trim", "Of the line along the edges."),
    ]
}

fn ball() -> Vec<Field> {
    vec![
        Field::optional("character", Kind::choice(&CHARACTERS), "Who is in it."),
        colour("colour", "Left out, it is the character's own. Keep it unlike the floors and the sky."),
    ]
}

fn grade() -> Vec<Field> {
    let factor = |key, help| Field::optional(key, Kind::number(0.0, 4.0, ""), help);
    let tint = |key, help| Field::optional(key, Kind::Vector { max: 4.0, unit: "" }, help);
    vec![
        factor("exposure", "Multiplies all light."),
        factor("contrast", "1 changes nothing."),
        factor("saturation", "1 changes nothing, and 0 is grey."),
        tint("shadows", "Multiplies the red, green and blue of dark colours."),
        tint("highlights", "The same, for bright colours."),
        Field::optional("vignette", Kind::FRACTION, "How much the picture's corners darken at high quality."),
        Field::optional("bloom", Kind::FRACTION, "How strongly what glows spreads its light."),
    ]
}

fn stand() -> Vec<Field> {
    let profile = |key, help| Field::optional(key, Kind::list(Kind::Pair { min: 0.0, max: 100.0 }), help);
    vec![
        profile("neck", "From the top down: each point's radius and depth, in the stand's radii."),
        profile("foot", "From the ground up: each point's radius and height, in the stand's radii."),
        Field::optional("sides", Kind::whole(3, 32), "How many sides it has."),
        colour("colour", "Of every second band."),
        colour("accent", "Of the other bands."),
        Field::optional("band", Kind::LENGTH, "The height of a band."),
        Field::optional("gloss", Kind::FRACTION, "How much it shines."),
    ]
}
