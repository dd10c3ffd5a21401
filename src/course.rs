//! Courses: stages to be played in order, as a data file. See `docs/courses.md`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::source::{Field, Files, Kind, Problems, Reader, Value, beside};

const FORMAT: u32 = 1;
const MAX_STAGES: usize = 1000;

static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let course = vec![
        Field::required("name", Kind::Text, "What the menus call it."),
        Field::optional("id", Kind::Text, "What its records know it by, if it is renamed."),
        Field::optional("author", Kind::Text, "Who made it."),
        Field::optional("about", Kind::Text, "One line for the menus."),
        Field::optional("colour", Kind::Colour, "Its colour in the menus."),
        Field::defaulted("lives", Kind::whole(1, 99), 3.0, "The lives that an arcade game starts with."),
        Field::defaulted("continues", Kind::whole(0, 99), 3.0, "How often a game may go on after its last life."),
        Field::defaulted("arcade", Kind::Flag, true, "Whether arcade mode offers it."),
        Field::defaulted("locked", Kind::Flag, false, "Whether its stages open only as earlier ones are cleared."),
        Field::optional("after", Kind::Text, "A course in which the player must do what `needs` says, to open this."),
        Field::defaulted(
            "needs",
            Kind::choice(&["half", "gold"]),
            "half",
            "`half`: clear half of the stages of `after`. `gold`: win every gold medal that they offer.",
        ),
        Field::optional("bonus", Kind::list(Kind::Text), "Bonus stages, which an arcade game deals in by turns."),
        Field::defaulted("bonus_every", Kind::whole(1, 1000), 5.0, "How many clears earn a bonus stage."),
        Field::required("stages", Kind::list(Kind::Text), "Its stage files in order, relative to this file."),
    ];
    vec![
        Field::format(FORMAT),
        Field::required("course", Kind::Table(course), "The course."),
        Field::optional("meta", Kind::Free, "Free for tools."),
    ]
});

/// What a player must do in one course to open another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Requirement {
    HalfCleared,
    EveryGold,
}

/// A list of stages, and the terms on which they are played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Course {
    pub path: PathBuf,
    pub name: String,
    pub id: Option<String>,
    pub author: String,
    pub about: String,
    /// Red, green and blue in sRGB.
    pub colour: Option<[f32; 3]>,
    pub lives: u32,
    pub continues: u32,
    pub arcade: bool,
    pub locked: bool,
    pub after: Option<PathBuf>,
    /// What must be done in the course `after`.
    pub needs: Requirement,
    /// Never empty. Each was there when the course was read.
    pub stages: Vec<PathBuf>,
    /// The bonus stages, in the order in which they are dealt.
    pub bonus: Vec<PathBuf>,
    /// How many clears earn a bonus stage. It is at least 1.
    pub bonus_every: usize,
}

impl Course {
    /// The description of a course file.
    pub fn fields() -> &'static [Field] {
        &FIELDS
    }

    /// Reads a course, and checks that the files it names are there. It does not load them.
    pub fn load(files: &dyn Files, path: &Path) -> Result<Self, Problems> {
        let mut reader = Reader::default();
        let document = reader.read_first(files, path, &FIELDS)?;
        let Some(table) = document.get("course") else { return Err(reader.problems()) };
        let listed = table.list("stages");
        for key in ["stages", "bonus"] {
            if table.list(key).len() > MAX_STAGES {
                reader.error(table.span_of(key), format!("this is past the limit of {MAX_STAGES} stages"));
                return Err(reader.problems());
            }
        }
        let needs = if table.text("needs") == "gold" { Requirement::EveryGold } else { Requirement::HalfCleared };
        if needs == Requirement::EveryGold && table.get("after").is_none() {
            reader.error(table.span_of("needs"), "`needs` is about another course: name that with `after`");
        }
        if listed.is_empty() && table.get("stages").is_some() {
            reader.error(table.span_of("stages"), "a course needs at least one stage");
        }
        let mut find = |name: &Value| find_beside(&mut reader, files, path, name);
        let course = Self {
            path: path.to_owned(),
            name: table.text("name").into(),
            id: table.given_text("id").map(Into::into),
            author: table.text("author").into(),
            about: table.text("about").into(),
            colour: table.colour("colour"),
            lives: table.number("lives") as u32,
            continues: table.number("continues") as u32,
            arcade: table.flag("arcade"),
            locked: table.flag("locked"),
            after: table.get("after").and_then(&mut find),
            needs,
            stages: listed.iter().filter_map(&mut find).collect(),
            bonus: table.list("bonus").iter().filter_map(find).collect(),
            bonus_every: table.number("bonus_every") as usize,
        };
        reader.stop_on_errors()?;
        Ok(course)
    }

    /// Its stages, and then its bonus stages.
    pub fn all_stages(&self) -> impl DoubleEndedIterator<Item = &PathBuf> {
        self.stages.iter().chain(&self.bonus)
    }
}

/// The stage that a goal of stage `index` leads to, or `count` after the last. A warp never skips the last stage.
///
/// The game and its server share it, and it may change in any release.
#[doc(hidden)]
pub fn index_after(index: usize, warp: u32, count: usize) -> usize {
    let last = count - 1;
    if index == last { count } else { (index + warp as usize).min(last) }
}

fn find_beside(reader: &mut Reader, files: &dyn Files, course: &Path, name: &Value) -> Option<PathBuf> {
    let path = beside(course, &files.spelling(name.as_text()?));
    // A limit of no bytes asks whether the file is there without reading it.
    match files.read(&path, 0) {
        Err(error) if error.kind() != std::io::ErrorKind::FileTooLarge => {
            reader.unreadable(name.span, files, &path, &error);
            None
        }
        _ => Some(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Memory;

    fn load(course: &str) -> Result<Course, Problems> {
        let text = format!("\u{feff}format = 1\r\n[course]\r\nname = \"Tour\"\r\n{course}");
        let files = [("tour/course.toml", text.as_str()), ("tour/first.toml", "a"), ("other/second.toml", "b")];
        let files = Memory(files.map(|(path, text)| (path.into(), text.into())).into());
        Course::load(&files, Path::new("tour/course.toml"))
    }

    #[test]
    fn stages_are_found_beside_the_course() {
        let course = load(r"stages = ['first.toml', '..\other\second.toml']").unwrap();
        assert_eq!(course.stages, [Path::new("tour/first.toml"), Path::new("other/second.toml")]);
        assert_eq!((course.lives, course.continues, course.arcade, course.locked), (3, 3, true, false));
    }

    #[test]
    fn every_mistake_is_placed_and_named() {
        let message = load("lifes = 2\nstages = ['frist.toml']").unwrap_err().to_string();
        assert!(message.contains("course.toml:4:1") && message.contains("did you mean `lives`"), "{message}");
        assert!(message.contains("course.toml:5:11") && message.contains("did you mean `first.toml`"), "{message}");
    }

    #[test]
    fn bonus_stages_are_found_and_checked_as_the_others_are() {
        let course = load("stages = ['first.toml']\nbonus = ['../other/second.toml']").unwrap();
        assert_eq!(course.bonus, [Path::new("other/second.toml")]);
        assert_eq!(course.bonus_every, 5);
        let missing = load("stages = ['first.toml']\nbonus = ['frist.toml']").unwrap_err().to_string();
        assert!(missing.contains("course.toml:5:10") && missing.contains("did you mean `first.toml`"), "{missing}");
        assert!(load("stages = ['first.toml']\nbonus_every = 0").is_err());
        let endless = format!("stages = ['first.toml']\nbonus = [{}]", "'first.toml',".repeat(MAX_STAGES + 1));
        assert!(load(&endless).unwrap_err().to_string().contains("limit"));
    }

    #[test]
    fn a_course_that_needs_gold_says_where() {
        let message = load("stages = ['first.toml']\nneeds = 'gold'").unwrap_err().to_string();
        assert!(message.contains("course.toml:5:") && message.contains("`after`"), "{message}");
    }

    #[test]
    fn an_empty_or_endless_course_is_refused() {
        assert!(load("stages = []").unwrap_err().to_string().contains("at least one stage"));
        assert!(load("").unwrap_err().to_string().contains("stages"));
        let endless = format!("stages = [{}]", "'first.toml',".repeat(MAX_STAGES + 1));
        assert!(load(&endless).unwrap_err().to_string().contains("limit"));
    }
}
