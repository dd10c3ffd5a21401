//! `tiltway schema`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;
use tiltway::course::Course;
use tiltway::sound::score_fields;
use tiltway::source::{Field, has_extension};
use tiltway::stage::{fields, goal_model_fields, json_schema, kit_fields, reference, world_fields};

use super::{Done, about, say, write_file};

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
    /// Write it to this file, in UTF-8
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// `tiltway schema -o my-stage.toml` is an easy slip, and would lose the stage.
#[derive(Debug, thiserror::Error)]
#[error("a schema is not TOML: name a file such as stage.schema.json")]
struct NamedLikeAStage;

#[derive(Clone, Copy, ValueEnum)]
enum SchemaKind {
    Stage,
    Kit,
    GoalModel,
    Course,
    World,
    Score,
}

impl SchemaKind {
    fn title_and_fields(self) -> (&'static str, &'static [Field]) {
        match self {
            Self::Stage => ("Stage", fields()),
            Self::Kit => ("Kit", kit_fields()),
            Self::GoalModel => ("Goal model", goal_model_fields()),
            Self::Course => ("Course file", Course::fields()),
            Self::World => ("World file", world_fields()),
            Self::Score => ("Score file", score_fields()),
        }
    }
}

impl SchemaCommand {
    pub fn run(&self, json: bool) -> Done {
        let text = self.text();
        let Some(path) = &self.output else { return text.lines().try_for_each(say) };
        if has_extension(path, "toml") {
            return Err(about(path, NamedLikeAStage));
        }
        write_file(path, format!("{text}\n").as_bytes())?;
        if json {
            return say(json!({ "file": path.to_string_lossy() }));
        }
        say(format_args!("Wrote {}.", path.display()))
    }

    fn text(&self) -> String {
        if self.markdown {
            let files: Vec<_> = SchemaKind::value_variants().iter().map(|kind| kind.title_and_fields()).collect();
            return format!("{PREAMBLE}\n{}", reference(&files).trim_end());
        }
        let (title, fields) = self.kind.title_and_fields();
        json_schema(&format!("Tiltway {}", title.to_lowercase()), fields).to_string()
    }
}
