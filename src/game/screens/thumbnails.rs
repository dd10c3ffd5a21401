//! The pictures of a page of stages, and the facts that only loading them gives, fetched in the background.

use std::io::Cursor;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use tiltway::pausing::pause;

use crate::game::library::StageEntry;
use crate::game::platform::Task;

const LONGEST_SIDE: u32 = 4096;

/// Dropping it stops the work after the stage in hand.
pub struct Thumbnails {
    entries: Vec<Arc<StageEntry>>,
    decoding: Option<Task<Vec<Option<Image>>>>,
    images: Vec<Option<Handle<Image>>>,
    loading: Option<Task<()>>,
    /// How many of the stages have been sent for loading.
    loads_begun: usize,
}

impl Thumbnails {
    pub fn of(entries: &[Arc<StageEntry>]) -> Self {
        let to_decode = entries.to_vec();
        let decoding = Task::pausing(async move || decode_all(&to_decode).await);
        Self { entries: entries.to_vec(), decoding: Some(decoding), images: Vec::new(), loading: None, loads_begun: 0 }
    }

    /// Takes in the pictures when they arrive, and then has the stages loaded one at a time.
    pub fn poll(&mut self, assets: &mut Assets<Image>) {
        if let Some(Ok(images)) = Task::take_result(&mut self.decoding) {
            self.images = images.into_iter().map(|image| Some(assets.add(image?))).collect();
        }
        Task::take_result(&mut self.loading);
        if self.decoding.is_some() || self.loading.is_some() {
            return;
        }
        let Some(unknown) = self.entries[self.loads_begun..].iter().position(|entry| entry.facts().is_none()) else {
            return;
        };
        let entry = self.entries[self.loads_begun + unknown].clone();
        self.loads_begun += unknown + 1;
        // A stage that fails to load says why when it is chosen.
        self.loading = Some(Task::pausing(async move || _ = entry.facts_or_load().await));
    }

    pub fn get(&self, index: usize) -> Option<Handle<Image>> {
        self.images.get(index)?.clone()
    }
}

async fn decode_all(entries: &[Arc<StageEntry>]) -> Vec<Option<Image>> {
    let mut images = Vec::new();
    for entry in entries {
        pause().await;
        let picture = entry.picture().await;
        images.push(picture.and_then(decode));
    }
    images
}

pub fn decode(picture: Vec<u8>) -> Option<Image> {
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    let mut reader = image::ImageReader::new(Cursor::new(picture)).with_guessed_format().ok()?;
    reader.limits(limits);
    let pixels = reader.decode().ok()?.into_rgba8();
    Some(Image::from_dynamic(pixels.into(), true, RenderAssetUsages::default()))
}
