//! The page reads what comes in, and it is copied into the tree in memory. What goes out is a download.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use tiltway::disk;
use tiltway::pack::Pack;
use tiltway::playtest::Report;
use tiltway::replay::Replay;
use tiltway::save::SaveArchive;
use tiltway::source::{Disk, Files, MAX_TOML_BYTES, has_extension};
use wasm_bindgen::prelude::*;

pub use super::browser_paths::with_known_paths;
use super::browser_paths::{OPENED, opened_path};
use super::messages::{ChooseFiles, FilesArrived};
use crate::game::FrameSystems;
use crate::game::platform::page::ask_before_leaving;
use crate::game::toast::Toast;

/// The most bytes that the reader of each kind of file accepts. The page refuses more without reading it.
const SIZE_LIMITS: [(&str, u64); 5] = [
    ("ogg", tiltway::sound::Tune::MAX_BYTES),
    ("toml", MAX_TOML_BYTES),
    ("replay", Replay::MAX_BYTES),
    (Report::EXTENSION, Report::MAX_BYTES),
    (SaveArchive::EXTENSION, SaveArchive::MAX_BYTES),
];
/// For a pack, and for a mesh or a picture.
const OTHER_SIZE_LIMIT: u64 = Pack::MAX_BYTES;

#[wasm_bindgen]
extern "C" {
    type Arrival;
    #[wasm_bindgen(method, getter)]
    fn files(this: &Arrival) -> js_sys::Array;
    #[wasm_bindgen(method, getter)]
    fn stage(this: &Arrival) -> Option<String>;

    type ArrivedFile;
    #[wasm_bindgen(method, getter)]
    fn name(this: &ArrivedFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &ArrivedFile) -> Vec<u8>;
}

#[wasm_bindgen(raw_module = "./arrivals.js")]
extern "C" {
    #[wasm_bindgen(js_name = awaitArrivals)]
    fn await_arrivals(size_limit: JsValue);
    #[wasm_bindgen(js_name = takeArrival)]
    fn take_arrival() -> Option<Arrival>;
    #[wasm_bindgen(js_name = chooseFiles)]
    fn choose_files();
}

#[wasm_bindgen(raw_module = "./download.js")]
extern "C" {
    #[wasm_bindgen(js_name = downloadFile)]
    fn download_file(name: &str, bytes: &[u8]);
}

pub fn plugin(app: &mut App) {
    await_arrivals(Closure::<dyn Fn(String) -> f64>::new(size_limit).into_js_value());
    app.add_message::<ChooseFiles>();
    app.add_systems(Update, (open_chooser, take_files).chain().in_set(FrameSystems::Interrupt));
}

/// Has the browser download a file, under the file's own name.
pub fn download(path: &Path) -> io::Result<()> {
    download_file(&path.file_name().unwrap_or_default().to_string_lossy(), &Disk.read(path, u64::MAX)?);
    Ok(())
}

/// Gives the player a file that was written for them, and keeps no copy. The result says where it is.
pub fn hand_over(path: &Path) -> io::Result<String> {
    download(path)?;
    disk::remove(path)?;
    Ok(format!("{}, among your downloads", path.file_name().unwrap_or_default().display()))
}

/// Where to write a file that is made only to be handed over. It is outside the storage, so it replaces nothing.
pub fn output_path(usual: PathBuf) -> PathBuf {
    Path::new("/downloads").join(usual.file_name().unwrap_or_default())
}

/// Whether a file that came in is the game's own copy, which is gone when the game closes.
pub fn is_temporary(path: &Path) -> bool {
    path.starts_with(OPENED)
}

/// Has the browser ask before it closes the page.
pub fn set_has_unsaved_work(has_any: bool) {
    ask_before_leaving("edits", has_any);
}

fn size_limit(name: String) -> f64 {
    let known = SIZE_LIMITS.iter().find(|(extension, _)| has_extension(Path::new(&name), extension));
    known.map_or(OTHER_SIZE_LIMIT, |&(_, limit)| limit) as f64
}

/// The chooser has no filter, since iOS greys out every file whose extension it does not know.
fn open_chooser(mut requests: MessageReader<ChooseFiles>) {
    if requests.read().last().is_some() {
        choose_files();
    }
}

fn take_files(mut commands: Commands, mut batch: Local<u32>) {
    let Some(arrival) = take_arrival() else { return };
    *batch += 1;
    let mut paths = Vec::new();
    for file in arrival.files().iter() {
        let file: ArrivedFile = file.unchecked_into();
        let path = opened_path(*batch, &file.name());
        match disk::write_atomically(&path, &file.bytes()) {
            Ok(()) => paths.push(path),
            Err(error) => commands.trigger(Toast::new(format!("{} cannot be opened: {error}.", path.display()))),
        }
    }
    commands.trigger(FilesArrived { paths, stage_id: arrival.stage() });
}
