//! Bakes stages in the background, and keeps the meshes that views share.

use std::sync::{Arc, Weak};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tiltway::stage::Stage;

use super::asset_buffer::AssetBuffer;
use super::bake::{BakePurpose, MeshGroup, NewAssets, bake};
use super::batch::{Batches, Finish};
use super::fittings::{Fitting, FittingShape};
use super::occlusion::OcclusionBaker;
use super::{textures, worlds};
use crate::game::platform::Task;
use crate::game::settings::Quality;

/// One of the game's own stage files that serves as a model.
pub struct BakedModel {
    pub stage: Stage,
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
    /// Its world's far scenery.
    pub scenery: Arc<BakedModel>,
    /// For each world, the runner in its ball.
    pub runners: Vec<Arc<BakedModel>>,
}

type ModelsByName = HashMap<String, Arc<BakedModel>>;

#[derive(Resource)]
pub struct AssetCache {
    models: ModelsByName,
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
        Self { models: default(), latest: None, bakes: Vec::new(), empty_mesh, noise }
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
        let assets = Arc::new(assets);
        self.latest = Some((Arc::downgrade(stage), assets.clone()));
        Some(assets)
    }

    pub fn cancel_bakes_except(&mut self, is_wanted: impl Fn(&Arc<Stage>) -> bool) {
        self.bakes.retain(|bake| is_wanted(&bake.stage));
    }

    fn start_bake(&mut self, stage: &Arc<Stage>, options: BakeOptions, new_assets: NewAssets) {
        let mut baker = StageBaker { models: self.models.clone(), new_assets };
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
    new_assets: NewAssets,
}

impl StageBaker {
    async fn bake_stage(&mut self, stage: &Stage, options: BakeOptions) -> StageAssets {
        let occlusion = if options.is_draft { None } else { OcclusionBaker::of(options.quality) };
        let baked = bake(stage, BakePurpose::Stage, occlusion, &mut self.new_assets).await;
        let mut fittings = Vec::new();
        for (object, fitting) in baked.fittings {
            self.bake_fitting(object, fitting, &mut fittings).await;
        }
        let scenery = self.model(worlds::of(stage).name, BakePurpose::Scenery).await;
        let mut runners = Vec::new();
        for world in worlds::WORLDS.iter() {
            runners.push(self.model(&format!("runners/{}", world.name), BakePurpose::Runner).await);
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
        let stage = worlds::load_model_pausing(name).await;
        let groups = bake(&stage, purpose, None, &mut self.new_assets).await.groups;
        let model = Arc::new(BakedModel { stage, groups });
        self.models.insert(name.into(), model.clone());
        model
    }
}
