//! Bakes stages in the background, and keeps the meshes that views share.

use std::sync::{Arc, Weak};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tiltway::stage::Stage;
use tiltway::stage::world::{self, BUILT_IN};

use super::asset_buffer::AssetBuffer;
use super::bake::{BakePurpose, MeshGroup, NewAssets, bake};
use super::batch::{Batches, Finish};
use super::fittings::{Fitting, FittingShape};
use super::occlusion::OcclusionBaker;
use super::textures::{self, TextureCache};
use super::worlds::{self, FloorImage, Palette, srgb};
use crate::game::platform::Task;
use crate::game::settings::Quality;

/// A stage that serves as a model: one of the game's own, or a world's scenery.
pub struct BakedModel {
    pub stage: Arc<Stage>,
    pub groups: Vec<MeshGroup>,
}

/// What a bake depends on, besides its stage.
#[derive(Clone, Copy, PartialEq)]
pub struct BakeOptions {
    pub quality: Quality,
    /// A draft has no dark corners.
    pub is_draft: bool,
}

/// All that is baked for the picture of one stage.
pub struct StageAssets {
    options: BakeOptions,
    /// Its objects' own shapes.
    pub shapes: Vec<MeshGroup>,
    /// For each object.
    pub floor_colours: Arc<[Srgba]>,
    /// The models that stand for its mechanics.
    pub fittings: Vec<MeshGroup>,
    /// Its world's far scenery: a built-in world's, its own, or both.
    pub scenery: Vec<Arc<BakedModel>>,
    /// For each world, the runner in its ball.
    pub runners: Vec<Arc<BakedModel>>,
}

/// What is made from the files of a world that is not built in.
#[derive(Clone)]
struct OwnWorldAssets {
    picture_digest: [u8; 32],
    scenery: Arc<BakedModel>,
    floor: Option<FloorImage>,
}

type ModelsByName = HashMap<String, Arc<BakedModel>>;

#[derive(Resource)]
pub struct AssetCache {
    models: ModelsByName,
    /// The latest, so that an edit to a stage does not bake its world again.
    own_world: Option<OwnWorldAssets>,
    /// The seats of a split screen share the latest stage.
    latest: Option<(Weak<Stage>, Arc<StageAssets>)>,
    bakes: Vec<RunningBake>,
    /// A triangle of no size.
    pub empty_mesh: Handle<Mesh>,
    pub noise: Handle<Image>,
}

struct RunningBake {
    stage: Arc<Stage>,
    options: BakeOptions,
    task: Task<(StageAssets, StageBaker)>,
}

impl FromWorld for AssetCache {
    fn from_world(world: &mut World) -> Self {
        let mut batches = Batches::default();
        batches.polygon([(Vec3::ZERO, Vec2::ZERO); 3], &Finish::plain(Srgba::BLACK));
        let (_, empty_mesh) = batches.into_meshes(|mesh| world.add_asset(mesh)).remove(0);
        let noise = world.add_asset(textures::noise());
        Self { models: default(), own_world: None, latest: None, bakes: Vec::new(), empty_mesh, noise }
    }
}

impl AssetCache {
    /// A stage's assets, if they have been baked. The first call starts the bake, so call it again in each frame.
    pub fn request_stage(
        &mut self,
        stage: &Arc<Stage>,
        options: BakeOptions,
        meshes: &mut Assets<Mesh>,
        images: &mut Assets<Image>,
    ) -> Option<Arc<StageAssets>> {
        if let Some((latest, assets)) = &self.latest
            && latest.as_ptr() == Arc::as_ptr(stage)
            && assets.options == options
        {
            return Some(assets.clone());
        }
        self.bakes.retain(|bake| bake.options == options);
        let Some(index) = self.bakes.iter().position(|bake| Arc::ptr_eq(&bake.stage, stage)) else {
            self.start_bake(
                stage,
                options,
                NewAssets { meshes: AssetBuffer::new(meshes), images: AssetBuffer::new(images) },
            );
            return None;
        };
        let (assets, baker) = self.bakes[index].task.poll()?.expect("any stage that loads can be baked");
        self.bakes.remove(index);
        baker.new_assets.meshes.flush(meshes);
        baker.new_assets.images.flush(images);
        self.models.extend(baker.models);
        self.own_world = baker.own_world;
        let assets = Arc::new(assets);
        self.latest = Some((Arc::downgrade(stage), assets.clone()));
        Some(assets)
    }

    pub fn cancel_bakes_except(&mut self, is_wanted: impl Fn(&Arc<Stage>) -> bool) {
        self.bakes.retain(|bake| is_wanted(&bake.stage));
    }

    fn start_bake(&mut self, stage: &Arc<Stage>, options: BakeOptions, new_assets: NewAssets) {
        let mut baker = StageBaker { models: self.models.clone(), own_world: self.own_world.clone(), new_assets };
        let baked_stage = stage.clone();
        let task = Task::pausing(async move || {
            let assets = baker.bake_stage(&baked_stage, options).await;
            (assets, baker)
        });
        self.bakes.push(RunningBake { stage: stage.clone(), options, task });
    }
}

/// Bakes one stage, and the models that it needs and that are not cached yet.
struct StageBaker {
    models: ModelsByName,
    own_world: Option<OwnWorldAssets>,
    new_assets: NewAssets,
}

impl StageBaker {
    async fn bake_stage(&mut self, stage: &Stage, options: BakeOptions) -> StageAssets {
        let occlusion = if options.is_draft { None } else { OcclusionBaker::of(options.quality) };
        let world = stage.world();
        self.own_world = self.bake_own_world(world).await;
        let texture = self.own_world.as_ref().and_then(|own| own.floor.clone());
        let palette = Palette { texture, ..Palette::of(world) };
        let baked = bake(stage, BakePurpose::Stage, &palette, occlusion, &mut self.new_assets).await;
        let mut fittings = Vec::new();
        for (object, fitting) in baked.fittings {
            self.bake_fitting(object, fitting, &mut fittings).await;
        }
        let mut scenery = Vec::new();
        if let Some(name) = world.built_in_scenery {
            scenery.push(self.model(name, BakePurpose::Scenery).await);
        }
        scenery.extend(self.own_world.as_ref().map(|own| own.scenery.clone()));
        let mut runners = Vec::new();
        for name in BUILT_IN {
            runners.push(self.model(&format!("runners/{name}"), BakePurpose::Runner).await);
        }
        StageAssets {
            options,
            shapes: baked.groups,
            floor_colours: baked.floor_colours.into(),
            fittings,
            scenery,
            runners,
        }
    }

    async fn bake_own_world(&mut self, world: &world::World) -> Option<OwnWorldAssets> {
        let stage = world.own_scenery.clone()?;
        let picture_digest = world.picture_digest;
        if let Some(same) = self.own_world.take_if(|latest| latest.picture_digest == picture_digest) {
            return Some(same);
        }
        let groups = bake(&stage, BakePurpose::Scenery, &Palette::of(world), None, &mut self.new_assets).await.groups;
        let floor = world.floor_texture.as_ref().map(|texture| FloorImage {
            image: TextureCache::new(&mut self.new_assets.images).image_of(&texture.picture),
            tint: srgb(texture.tint),
        });
        Some(OwnWorldAssets { picture_digest, scenery: Arc::new(BakedModel { stage, groups }), floor })
    }

    async fn bake_fitting(&mut self, object: usize, fitting: Fitting, groups: &mut Vec<MeshGroup>) {
        let Fitting { shape, rest, animation } = fitting;
        let group = |meshes| MeshGroup { anchor: Some(object), rest, animation, meshes };
        match shape {
            FittingShape::Model(name) => {
                let model = self.model(name, BakePurpose::Model).await;
                groups.extend(model.groups.iter().map(|own| group(own.meshes.clone())));
            }
            FittingShape::Polygons(batches) => {
                groups.push(group(batches.into_meshes(|mesh| self.new_assets.meshes.add(mesh))));
            }
        }
    }

    async fn model(&mut self, name: &str, purpose: BakePurpose) -> Arc<BakedModel> {
        if let Some(model) = self.models.get(name) {
            return model.clone();
        }
        let (stage, palette) = if purpose == BakePurpose::Scenery {
            (world::built_in_scenery(name).await, Palette::of(world::World::built_in(name)))
        } else {
            (worlds::load_model_pausing(name).await, Palette::of(world::World::built_in(BUILT_IN[0])))
        };
        let groups = bake(&stage, purpose, &palette, None, &mut self.new_assets).await.groups;
        let model = Arc::new(BakedModel { stage: Arc::new(stage), groups });
        self.models.insert(name.into(), model.clone());
        model
    }
}
