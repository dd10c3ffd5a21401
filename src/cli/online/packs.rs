//! `tiltway publish`, `tiltway download` and `tiltway withdraw`.

use std::error::Error;
use std::path::PathBuf;
use std::str::FromStr;

use serde_json::json;
use tiltway::pack::{EXTENSION, Pack};
use tiltway::source::{Disk, Files, has_extension};

use super::{Client, ServerOption, player_key};
use crate::cli::{Done, Failure, about, say, write_file};
use crate::online::api::MAX_PACK_BYTES;
use crate::online::{Id, ServerAddress};

/// Put a pack in a server's catalogue. One with the name of a pack that you have published is its next version
#[derive(clap::Args)]
pub struct PublishCommand {
    /// It needs a winning run for every stage: see `prove` and `pack`
    pack: PathBuf,
    #[command(flatten)]
    server: ServerOption,
}

/// Fetch a pack from a server's catalogue
#[derive(clap::Args)]
pub struct DownloadCommand {
    /// The pack's id, or the address of its page
    #[arg(value_name = "ID")]
    pack: NamedPack,
    /// Where to write it. `.tiltpack` is added if it is left off [default: named after the id, in the current folder]
    #[arg(short, long, value_name = "PACK")]
    output: Option<PathBuf>,
    #[command(flatten)]
    server: ServerOption,
}

/// Take a pack of yours out of a server's catalogue
#[derive(clap::Args)]
pub struct WithdrawCommand {
    /// The pack's id, or the address of its page
    #[arg(value_name = "ID")]
    pack: NamedPack,
    #[command(flatten)]
    server: ServerOption,
}

#[derive(Clone)]
struct NamedPack {
    id: Id,
    /// That of its link, if it was named by one.
    server: Option<ServerAddress>,
}

impl FromStr for NamedPack {
    type Err = Box<dyn Error + Send + Sync>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let server = text.split_once("/packs/").map(|(server, _)| server.parse()).transpose()?;
        Ok(Self { id: Id::from_link(text)?, server })
    }
}

impl NamedPack {
    /// `--server` comes before the link's own.
    fn client(&self, option: &ServerOption) -> Result<Client, Failure> {
        ServerOption { server: option.server.clone().or(self.server.clone()) }.client()
    }
}

impl PublishCommand {
    pub async fn run(&self, json: bool) -> Done {
        let client = self.server.client()?;
        if self.pack.is_dir() || has_extension(&self.pack, "toml") {
            return Err(about(&self.pack, "it is not a pack: make one of it with `tiltway pack`"));
        }
        let bytes = Disk.read(&self.pack, MAX_PACK_BYTES as u64).map_err(|error| about(&self.pack, error))?;
        let published = client.publish(&player_key()?, &bytes).await?;
        let link = client.pack_link(&published.id);
        if json {
            return say(json!({ "id": published.id, "version": published.version, "url": link }));
        }
        say(format_args!("Published version {}: {link}", published.version))
    }
}

impl DownloadCommand {
    pub async fn run(&self, json: bool) -> Done {
        let bytes = self.pack.client(&self.server)?.download(&self.pack.id).await?;
        let pack = Pack::from_bytes(&bytes, self.pack.id.as_str())?;
        let output = self.output.clone().unwrap_or_else(|| self.pack.id.as_str().into());
        let output = if has_extension(&output, EXTENSION) { output } else { output.with_added_extension(EXTENSION) };
        write_file(&output, &bytes)?;
        if json {
            return say(json!({ "file": output.to_string_lossy(), "name": pack.name }));
        }
        say(format_args!("Wrote {}: {}.", output.display(), pack.name))
    }
}

impl WithdrawCommand {
    pub async fn run(&self, json: bool) -> Done {
        self.pack.client(&self.server)?.withdraw(&player_key()?, &self.pack.id).await?;
        if json { say(json!({ "withdrawn": self.pack.id })) } else { say("The pack is withdrawn.") }
    }
}
