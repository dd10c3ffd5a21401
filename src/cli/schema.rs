//! `tiltway schema`.

use clap::ValueEnum;
use tiltway::course::Course;
use tiltway::source::Field;
use tiltway::stage::{fields, goal_model_fields, json_schema, kit_fields, reference};

use super::{Done, say};

const PREAMBLE: &str = "# Reference

Every key of every kind of file, in metres, seconds and degrees. A vector in a behaviour is in its object's own frame.
`tiltway schema --markdown` writes this page from the descriptions that the loader itself reads.";

/// Print a JSON Schema, with which a TOML editor completes and checks keys
#[derive(clap::Args)]
pub struct SchemaCommand {
    /// Which kind of file
    #[arg(default_value = "stage")]
    kind: SchemaKind,
    /// Print the reference page, of every kind of file, instead
    #[arg(long, conflicts_with_all = ["kind", "json"])]
    markdown: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaKind {
    Stage,
    Kit,
    GoalModel,
    Course,
}

impl SchemaKind {
    fn title_and_fields(self) -> (&'static str, &'static [Field]) {
        match self {
            Self::Stage => ("Stage", fields()),
            Self::Kit => ("Kit", kit_fields()),
            Self::GoalModel => ("Goal model", goal_model_fields()),
            Self::Course => ("Course file", Course::fields()),
        }
    }
}

impl SchemaCommand {
    pub fn run(&self) -> Done {
        if self.markdown {
            let files: Vec<_> = SchemaKind::value_variants().iter().map(|kind| kind.title_and_fields()).collect();
            return format!("{PREAMBLE}\n{}", reference(&files).trim_end()).lines().try_for_each(say);
        }
        let (title, fields) = self.kind.title_and_fields();
        say(json_schema(&format!("Tiltway {}", title.to_lowercase()), fields))
    }
}
