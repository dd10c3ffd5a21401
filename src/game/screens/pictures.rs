//! The pictures of a page of stages, and the facts that only loading them gives, fetched off the main thread.

use std::io::Cursor;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;

use crate::game::library::Entry;

const LONGEST_SIDE: u32 = 4096;

pub struct Pictures {
    arrived: Vec<Option<Handle<Image>>>,
    arriving: Mutex<Receiver<Option<Image>>>,
}

impl Pictures {
    /// The work stops when this is dropped.
    pub fn of(entries: &[Arc<Entry>]) -> Self {
        let (entries, (sender, arriving)) = (entries.to_vec(), mpsc::channel());
        thread::spawn(move || {
            entries.iter().try_for_each(|entry| sender.send(decode(entry)).ok())?;
            entries.iter().try_for_each(|entry| sender.send(None).ok().map(|()| _ = entry.study()))
        });
        Self { arrived: Vec::new(), arriving: Mutex::new(arriving) }
    }

    pub fn get(&mut self, world: &mut World, index: usize) -> Option<Handle<Image>> {
        for image in self.arriving.get_mut().ok()?.try_iter() {
            self.arrived.push(image.map(|image| world.add_asset(image)));
        }
        self.arrived.get(index)?.clone()
    }
}

fn decode(entry: &Entry) -> Option<Image> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    let mut reader = image::ImageReader::new(Cursor::new(entry.beside("jpg")?)).with_guessed_format().ok()?;
    reader.limits(limits);
    Some(Image::from_dynamic(reader.decode().ok()?.into_rgba8().into(), true, RenderAssetUsages::default()))
}
