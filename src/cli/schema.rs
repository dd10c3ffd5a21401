use tiltway::course::Course;
use tiltway::source::Field;
use tiltway::stage::{fields, goal_model_fields, json_schema, kit_fields, reference};

use super::{Done, say};

const PREAMBLE: &str = "# Reference

Every key of every kind of file, in metres, seconds and degrees. A vector in a behaviour is in its object's own frame.
`tiltway schema --markdown` writes this page from the descriptions that the loader itself reads.";

/// Print a JSON Schema, with which a TOML editor completes and checks keys
#[derive(clap::Args)]
pub struct Schema {
    /// Which kind of file
    #[arg(default_value = "stage")]
    kind: Kind,
    /// Print the reference page, of every kind of file, instead
    #[arg(long, conflicts_with_all = ["kind", "json"])]
    markdown: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Stage,
    Kit,
    GoalModel,
    Course,
}

impl Schema {
    pub fn run(&self) -> Done {
        let files: [(&str, &[Field]); 4] = [
            ("Stage", fields()),
            ("Kit", kit_fields()),
            ("Goal model", goal_model_fields()),
            ("Course file", Course::fields()),
        ];
        if self.markdown {
            return say(format_args!("{PREAMBLE}\n{}", reference(&files).trim_end()));
        }
        let (title, fields) = files[self.kind as usize];
        say(json_schema(&format!("Tiltway {}", title.to_lowercase()), fields))
    }
}
