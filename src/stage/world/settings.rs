//! A world's tables, typed. The keys are explained in `format.rs`.

use glam::{Vec2, Vec3};

use super::CHARACTERS;
use crate::source::Value;

/// Red, green and blue in sRGB, each from 0 to 1.
pub type Colour = [f32; 3];

/// A world file's keys, and then those of its base. A built-in world has every key.
pub(super) struct Layers<'a>(pub [&'a Value; 2]);

/// One table of each layer that has it.
struct Tables<'a>(Vec<&'a Value>);

impl<'a> Layers<'a> {
    fn tables(&self, key: &str) -> Tables<'a> {
        Tables(self.0.iter().filter_map(|layer| layer.get(key)).collect())
    }
}

impl<'a> Tables<'a> {
    fn with(&self, key: &str) -> &'a Value {
        self.0.iter().copied().find(|table| table.get(key).is_some()).expect("a built-in world has every key")
    }

    fn text(&self, key: &str) -> String {
        self.with(key).text(key).into()
    }

    fn colour(&self, key: &str) -> Colour {
        self.with(key).colour(key).unwrap_or_default()
    }

    fn number(&self, key: &str) -> f32 {
        self.with(key).number(key) as f32
    }

    fn vector(&self, key: &str) -> Vec3 {
        self.with(key).vector(key).as_vec3()
    }

    fn points(&self, key: &str) -> Vec<Vec2> {
        self.with(key).list(key).iter().filter_map(Value::as_pair).map(|point| point.as_vec2()).collect()
    }
}

#[derive(Debug, PartialEq)]
pub struct Sky {
    pub pattern: String,
    pub colour: Colour,
    pub accent: Colour,
    pub sun: Vec3,
}

#[derive(Debug, PartialEq)]
pub struct Light {
    pub from: Vec3,
    pub colour: Colour,
    pub shade: Colour,
}

#[derive(Debug, PartialEq)]
pub struct Haze {
    pub colour: Colour,
    pub distance: f32,
}

#[derive(Debug, PartialEq)]
pub struct Ground {
    pub pattern: String,
    pub colour: Colour,
    pub accent: Colour,
}

#[derive(Debug, PartialEq)]
pub struct Floor {
    pub pattern: String,
    pub size: f32,
    pub colour: Colour,
    pub accent: Colour,
    pub side: Colour,
    pub rail: Colour,
    pub trim: Colour,
}

#[derive(Debug, PartialEq)]
pub struct Ball {
    /// A place in [`CHARACTERS`].
    pub character: usize,
    pub colour: Colour,
}

#[derive(Debug, PartialEq)]
pub struct Grade {
    pub exposure: f32,
    pub contrast: f32,
    pub saturation: f32,
    pub shadows: Vec3,
    pub highlights: Vec3,
    pub vignette: f32,
    pub bloom: f32,
}

#[derive(Debug, PartialEq)]
pub struct Stand {
    pub neck: Vec<Vec2>,
    pub foot: Vec<Vec2>,
    pub sides: u32,
    pub colour: Colour,
    pub accent: Colour,
    pub band: f32,
    pub gloss: f32,
}

impl Layers<'_> {
    pub fn sky(&self) -> Sky {
        let keys = self.tables("sky");
        Sky {
            pattern: keys.text("pattern"),
            colour: keys.colour("colour"),
            accent: keys.colour("accent"),
            sun: keys.vector("sun"),
        }
    }

    pub fn light(&self) -> Light {
        let keys = self.tables("light");
        Light { from: keys.vector("from"), colour: keys.colour("colour"), shade: keys.colour("shade") }
    }

    pub fn haze(&self) -> Haze {
        let keys = self.tables("haze");
        Haze { colour: keys.colour("colour"), distance: keys.number("distance") }
    }

    pub fn ground(&self) -> Ground {
        let keys = self.tables("ground");
        Ground { pattern: keys.text("pattern"), colour: keys.colour("colour"), accent: keys.colour("accent") }
    }

    pub fn floor(&self) -> Floor {
        let keys = self.tables("floor");
        Floor {
            pattern: keys.text("pattern"),
            size: keys.number("size"),
            colour: keys.colour("colour"),
            accent: keys.colour("accent"),
            side: keys.colour("side"),
            rail: keys.colour("rail"),
            trim: keys.colour("trim"),
        }
    }

    /// A place in [`CHARACTERS`].
    pub fn character(&self) -> usize {
        let name = self.tables("ball").text("character");
        CHARACTERS.iter().position(|&own| own == name).unwrap_or(0)
    }

    pub fn ball(&self) -> Ball {
        Ball { character: self.character(), colour: self.tables("ball").colour("colour") }
    }

    pub fn grade(&self) -> Grade {
        let keys = self.tables("grade");
        Grade {
            exposure: keys.number("exposure"),
            contrast: keys.number("contrast"),
            saturation: keys.number("saturation"),
            shadows: keys.vector("shadows"),
            highlights: keys.vector("highlights"),
            vignette: keys.number("vignette"),
            bloom: keys.number("bloom"),
        }
    }

    pub fn stand(&self) -> Stand {
        let keys = self.tables("stand");
        Stand {
            neck: keys.points("neck"),
            foot: keys.points("foot"),
            sides: keys.number("sides") as u32,
            colour: keys.colour("colour"),
            accent: keys.colour("accent"),
            band: keys.number("band"),
            gloss: keys.number("gloss"),
        }
    }
}
