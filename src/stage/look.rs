//! The `look` tables. The game draws by them, and they never affect play.

use crate::source::{Field, Kind};

pub(super) const WORLDS: [&str; 8] = ["breakfast", "harbour", "amber", "polar", "atlas", "pond", "foundry", "fair"];
pub(super) const PATTERNS: [&str; 15] = [
    "plain", "checks", "diamonds", "gingham", "stripes", "dots", "tiles", "planks", "bricks", "waves", "speckle",
    "stars", "bands", "rings", "rays",
];

pub(super) fn of_stage() -> Field {
    Field::table(
        "look",
        "How the stage is drawn.",
        [Field::defaulted(
            "world",
            Kind::Name,
            WORLDS[0],
            "Its sky, scenery, floors, ball and music: `breakfast`, `harbour`, `amber`, `polar`, `atlas`, `pond`, \
             `foundry`, `fair`, or a world file such as `dusk.toml`.",
        )],
    )
}

pub(super) fn of_object() -> Field {
    Field::table(
        "look",
        "How it is drawn. An object with no shape hands each key down to its children.",
        [
            Field::optional("colour", Kind::Colour, "The main colour. Left out, it is the world's, or a model's own."),
            Field::optional("accent", Kind::Colour, "The pattern's second colour."),
            Field::optional("side", Kind::Colour, "The colour of the sides and the underside."),
            Field::optional("rail", Kind::Colour, "The colour of a track's rails."),
            Field::optional("trim", Kind::Colour, "The colour of the line along its edges."),
            Field::defaulted("trimmed", Kind::Flag, true, "Whether a hard object has that line."),
            Field::optional("pattern", Kind::choice(&PATTERNS), "The pattern, which is fixed to the object."),
            Field::defaulted("size", Kind::LENGTH, 1.0, "The side of one square of the pattern."),
            Field::optional("gloss", Kind::FRACTION, "How much it shines."),
            Field::optional("metal", Kind::FRACTION, "How much it mirrors the sky in its own colour."),
            Field::optional("glow", Kind::FRACTION, "How much it is lit from within."),
            Field::optional("glass", Kind::FRACTION, "How much can be seen through it."),
            Field::optional(
                "stand",
                Kind::LENGTH,
                "The radius of a stand that reaches from under it to the world's ground. It is not handed down.",
            ),
            Field::defaulted("invisible", Kind::Flag, false, "Leaves it out of the picture, though it still acts."),
        ],
    )
}
