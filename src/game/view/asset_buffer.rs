//! Meshes and images that are made away from the frame, where Bevy's `Assets` cannot be reached.

use bevy::asset::AssetHandleProvider;
use bevy::prelude::*;

/// Gives each new asset its handle at once, and holds the asset until [`flush`](Self::flush).
pub struct AssetBuffer<A: Asset> {
    handles: AssetHandleProvider,
    added: Vec<(Handle<A>, A)>,
}

impl<A: Asset> AssetBuffer<A> {
    pub fn new(assets: &Assets<A>) -> Self {
        Self { handles: assets.get_handle_provider(), added: Vec::new() }
    }

    pub fn add(&mut self, asset: A) -> Handle<A> {
        let handle = self.handles.reserve_handle().typed::<A>();
        self.added.push((handle.clone(), asset));
        handle
    }

    pub fn flush(self, assets: &mut Assets<A>) {
        for (handle, asset) in self.added {
            assets.insert(&handle, asset).expect("a handle is valid while it is held");
        }
    }
}
