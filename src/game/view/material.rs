//! The one material. Colours are in the vertices, so that any number of objects can share a mesh.

use bevy::asset::uuid_handle;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::shader::{ShaderDefVal, ShaderRef};
use tiltway::party::MOST_PLAYERS;
use tiltway::stage;

use super::grade::Grade;
use super::pattern::Pattern;
use super::sampling;
use crate::game::settings::Quality;

pub const PAPER: MeshVertexAttribute = MeshVertexAttribute::new("Paper", 0x7117_0001, VertexFormat::Unorm8x4);
pub const INK: MeshVertexAttribute = MeshVertexAttribute::new("Ink", 0x7117_0002, VertexFormat::Unorm8x4);
pub const TRAITS: MeshVertexAttribute = MeshVertexAttribute::new("Traits", 0x7117_0003, VertexFormat::Float32x4);
/// Occlusion, metal, the alpha cut-off and radiance.
pub const MATTER: MeshVertexAttribute = MeshVertexAttribute::new("Matter", 0x7117_0004, VertexFormat::Unorm8x4);

/// It matches `basics.wgsl`.
const MOST_OTHER_BALLS: usize = MOST_PLAYERS - 1;

const BASICS: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0001");
const PATTERNS: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0002");
const SURFACE: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0003");
const SKY: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0004");
const CASTER: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0010");
const SHADOWS: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0011");
const DAYLIGHT: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0012");
const GRADE: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0013");
const FADING: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0020");

pub fn plugin(app: &mut App) {
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, name, source) in [
        (BASICS, "basics.wgsl", include_str!("../../../assets/shaders/basics.wgsl")),
        (PATTERNS, "patterns.wgsl", include_str!("../../../assets/shaders/patterns.wgsl")),
        (FADING, "fading.wgsl", include_str!("../../../assets/shaders/fading.wgsl")),
        (SHADOWS, "shadows.wgsl", include_str!("../../../assets/shaders/shadows.wgsl")),
        (DAYLIGHT, "daylight.wgsl", include_str!("../../../assets/shaders/daylight.wgsl")),
        (GRADE, "grade.wgsl", include_str!("../../../assets/shaders/grade.wgsl")),
        (CASTER, "caster.wgsl", include_str!("../../../assets/shaders/caster.wgsl")),
        (SURFACE, "surface.wgsl", include_str!("../../../assets/shaders/surface.wgsl")),
        (SKY, "sky.wgsl", include_str!("../../../assets/shaders/sky.wgsl")),
    ] {
        shaders.insert(&handle, Shader::from_wgsl(source, name)).expect("a UUID handle is always valid");
    }
    app.add_plugins(MaterialPlugin::<PatternMaterial>::default());
}

/// When a surface is drawn, and how it meets what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DrawLayer {
    #[default]
    Solid,
    /// A solid with no way to see its inside, so that the faces turned away need not be drawn.
    Closed,
    /// A solid with holes, where its alpha is less than its cut-off.
    CutOut,
    /// After the solids, so that it is shaded only where it shows.
    Above,
    Below,
    /// A second pattern on a solid.
    Decal,
    Clear,
    ShellInside,
    ShellOutside,
}

/// What a surface is a part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Stage,
    /// It is hazier and softer than the stage, and too far off for shadows.
    Scenery,
    /// It casts no shadow, since a second one beside the ball's would mislead a landing.
    Runner,
}

/// Multiplies the light that a surface gives off. The default is white.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct EmissiveTexture {
    pub texture: Handle<Image>,
    pub sampler: stage::Sampler,
}

/// What two surfaces must have in common to be drawn together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialKey {
    pub pattern: Pattern,
    pub layer: DrawLayer,
    pub texture: Handle<Image>,
    pub sampler: stage::Sampler,
    /// If it has one, it gives off light in the colour of its ink.
    pub emission: Option<EmissiveTexture>,
    pub role: Role,
    /// Whether it thins out between the eye and the ball.
    pub fades: bool,
}

impl MaterialKey {
    pub fn casts_shadow(&self) -> bool {
        self.role == Role::Stage && matches!(self.layer, DrawLayer::Solid | DrawLayer::Closed | DrawLayer::CutOut)
    }
}

#[derive(Asset, TypePath, Clone)]
pub struct PatternMaterial {
    pub key: MaterialKey,
    pub quality: Quality,
    pub uniform: Buffer,
    pub noise: Handle<Image>,
}

/// A ball, and its shadow straight *down*. It matches the struct in `basics.wgsl`.
#[derive(Clone, Copy, Default, ShaderType)]
pub struct BallShadow {
    pub centre: Vec3,
    /// Metres below the centre. It is 0 for a ball that is not drawn.
    pub reach: f32,
    pub down: Vec3,
}

/// What changes each frame. It matches the struct in `basics.wgsl`.
#[derive(Clone, Default, ShaderType)]
pub struct ViewUniform {
    pub ball: BallShadow,
    pub other_balls: [BallShadow; MOST_OTHER_BALLS],
    /// How many of those have a shadow.
    pub other_ball_count: u32,
    pub run_time: f32,
    pub up: Vec3,
    pub idle_time: f32,
    pub sun: Vec3,
    pub haze_distance: f32,
    pub eye_over_ground: Vec3,
    pub scenery_scale: f32,
    /// Towards the light that casts shadows. Unlike `sun`, it does not turn with the drawn tilt.
    pub sunward: Vec3,
    pub cloud_shade: f32,
    pub grade: Grade,
    pub sun_in_sky: Vec4,
    pub sunlight: Vec4,
    pub shade: Vec4,
    pub haze: Vec4,
    pub zenith: Vec4,
    pub cloud: Vec4,
    pub ground: Vec4,
    pub ground_accent: Vec4,
}

impl ViewUniform {
    pub fn clear_other_balls(&mut self) {
        self.other_ball_count = 0;
    }

    pub fn add_other_ball(&mut self, ball: BallShadow) {
        self.other_balls[self.other_ball_count as usize] = ball;
        self.other_ball_count += 1;
    }
}

/// A view's [`ViewUniform`], in one buffer that all its materials share, so that no material is ever rebuilt.
#[derive(Component)]
pub struct Lighting {
    pub uniform: ViewUniform,
    pub buffer: Buffer,
}

impl Lighting {
    pub fn new(device: &RenderDevice) -> Self {
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("uniform"),
            size: ViewUniform::min_size().get(),
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { uniform: default(), buffer }
    }
}

pub fn upload_uniforms(views: Extract<Query<&Lighting>>, queue: Res<RenderQueue>) {
    for lighting in &views {
        let mut bytes = encase::UniformBuffer::new(Vec::<u8>::new());
        bytes.write(&lighting.uniform).expect("a Vec grows to fit");
        queue.write_buffer(&lighting.buffer, 0, bytes.as_ref());
    }
}

/// All that chooses a material's pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShaderVariant {
    pattern: Pattern,
    layer: DrawLayer,
    fades: bool,
    emits: bool,
    is_scenery: bool,
    quality: Quality,
}

impl ShaderVariant {
    /// The switches that do not depend on the layer.
    fn switches(self) -> impl Iterator<Item = ShaderDefVal> {
        let switches = [
            ("FADES", self.fades),
            ("EMITS", self.emits),
            ("SCENERY", self.is_scenery),
            ("LIT", self.quality >= Quality::Medium),
            ("HIGH", self.quality == Quality::High),
        ];
        let set = switches.into_iter().filter(|&(_, is_set)| is_set).map(|(name, _)| name.into());
        set.chain([self.pattern.switch().into()])
    }
}

impl AsBindGroup for PatternMaterial {
    type Data = ShaderVariant;
    /// Samplers are shared, since a GPU allows few of them.
    type Param = (SRes<RenderAssets<GpuImage>>, Local<'static, HashMap<(stage::Sampler, Quality), Sampler>>);

    fn label() -> &'static str {
        "pattern material"
    }

    fn bind_group_data(&self) -> Self::Data {
        ShaderVariant {
            pattern: self.key.pattern,
            layer: self.key.layer,
            fades: self.key.fades,
            emits: self.key.emission.is_some(),
            is_scenery: self.key.role == Role::Scenery,
            quality: self.quality,
        }
    }

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        device: &RenderDevice,
        (images, samplers): &mut SystemParamItem<'_, '_, Self::Param>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let image = |handle: &Handle<Image>| images.get(handle).ok_or(AsBindGroupError::RetryNextUpdate);
        let view =
            |image: &GpuImage| OwnedBindingResource::TextureView(TextureViewDimension::D2, image.texture_view.clone());
        let filtering =
            |sampler: &Sampler| OwnedBindingResource::Sampler(SamplerBindingType::Filtering, sampler.clone());
        let mut sampler = |wanted: stage::Sampler| {
            let create = || device.create_sampler(&sampling::descriptor(wanted, self.quality));
            filtering(samplers.entry((wanted, self.quality)).or_insert_with(create))
        };
        let emission = self.key.emission.clone().unwrap_or_default();
        let noise = image(&self.noise)?;
        let bindings = BindingResources(vec![
            (0, OwnedBindingResource::Buffer(self.uniform.clone())),
            (1, view(image(&self.key.texture)?)),
            (2, sampler(self.key.sampler)),
            (3, view(image(&emission.texture)?)),
            (4, sampler(emission.sampler)),
            (5, view(noise)),
            (6, filtering(&noise.sampler)),
        ]);
        Ok(UnpreparedBindGroup { bindings })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let sampler = sampler(SamplerBindingType::Filtering);
        let entries = (uniform_buffer::<ViewUniform>(false), texture, sampler, texture, sampler, texture, sampler);
        BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries).to_vec()
    }
}

impl Material for PatternMaterial {
    fn vertex_shader() -> ShaderRef {
        SURFACE.into()
    }

    fn fragment_shader() -> ShaderRef {
        SURFACE.into()
    }

    /// Bevy draws shadow maps with the shaders of the prepass.
    fn prepass_vertex_shader() -> ShaderRef {
        CASTER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        CASTER.into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.key.layer {
            DrawLayer::Solid | DrawLayer::Closed => AlphaMode::Opaque,
            DrawLayer::CutOut | DrawLayer::Above | DrawLayer::Below => AlphaMode::Mask(0.0),
            _ => AlphaMode::Blend,
        }
    }

    /// The order among see-through things.
    fn depth_bias(&self) -> f32 {
        match self.key.layer {
            DrawLayer::Decal => -1e4,
            DrawLayer::ShellInside => 1e4,
            // So little more that a far ball is drawn whole before a near one.
            DrawLayer::ShellOutside => 1e4 + 0.1,
            _ => 0.0,
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let attributes =
            [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_UV_0, PAPER, INK, TRAITS, MATTER];
        let located: Vec<_> = attributes.iter().zip(0..).map(|(one, place)| one.at_shader_location(place)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
        let variant = key.bind_group_data;
        if descriptor.vertex.shader == CASTER {
            if let Some(fragment) = &mut descriptor.fragment
                && variant.layer == DrawLayer::CutOut
            {
                fragment.shader_defs.push("CUT_OUT".into());
            }
            return Ok(());
        }
        let (shader, switch, cull_mode) = match variant.layer {
            DrawLayer::Solid => (SURFACE, "SOLID", None),
            DrawLayer::Closed => (SURFACE, "SOLID", Some(Face::Back)),
            DrawLayer::CutOut => (SURFACE, "CUT_OUT", None),
            DrawLayer::Above => (SKY, "ABOVE", None),
            DrawLayer::Below => (SKY, "BELOW", None),
            DrawLayer::Decal | DrawLayer::Clear => (SURFACE, "CLEAR", None),
            DrawLayer::ShellInside => (SURFACE, "INSIDE", Some(Face::Front)),
            DrawLayer::ShellOutside => (SURFACE, "OUTSIDE", Some(Face::Back)),
        };
        descriptor.primitive.cull_mode = cull_mode;
        descriptor.vertex.shader = shader.clone();
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = shader;
            fragment.shader_defs.push(switch.into());
            fragment.shader_defs.extend(variant.switches());
        }
        Ok(())
    }
}
