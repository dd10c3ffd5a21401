//! The one material. Colours are in the vertices, so that any number of objects can share a mesh.

use bevy::asset::uuid_handle;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, RenderApp};
use bevy::shader::ShaderRef;

use super::pattern::Pattern;

pub const PAPER: MeshVertexAttribute = MeshVertexAttribute::new("Paper", 0x7117_0001, VertexFormat::Unorm8x4);
pub const INK: MeshVertexAttribute = MeshVertexAttribute::new("Ink", 0x7117_0002, VertexFormat::Unorm8x4);
pub const TRAITS: MeshVertexAttribute = MeshVertexAttribute::new("Traits", 0x7117_0003, VertexFormat::Float32x4);

const BASICS: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0001");
const PATTERNS: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0002");
const SURFACE: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0003");
const SKY: Handle<Shader> = uuid_handle!("6f0c1d52-7a1e-4b7b-9d33-52a1c07e0004");

pub fn plugin(app: &mut App) {
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, name, source) in [
        (BASICS, "basics.wgsl", include_str!("../../../assets/shaders/basics.wgsl")),
        (PATTERNS, "patterns.wgsl", include_str!("../../../assets/shaders/patterns.wgsl")),
        (SURFACE, "surface.wgsl", include_str!("../../../assets/shaders/surface.wgsl")),
        (SKY, "sky.wgsl", include_str!("../../../assets/shaders/sky.wgsl")),
    ] {
        shaders.insert(&handle, Shader::from_wgsl(source, name)).expect("a UUID handle is always valid");
    }
    app.add_plugins(MaterialPlugin::<Paint>::default());
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, upload);
}

/// When a surface is drawn, and how it meets what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Layer {
    #[default]
    Solid,
    /// A solid with no way to see its inside, so that the faces turned away need not be drawn.
    Closed,
    /// After the solids, so that it is shaded only where it shows.
    Above,
    Below,
    /// A second pattern on a solid.
    Decal,
    Clear,
    ShellInside,
    ShellOutside,
}

/// What two surfaces must have in common to be drawn together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coat {
    pub pattern: Pattern,
    pub layer: Layer,
    pub texture: Handle<Image>,
}

#[derive(Asset, TypePath, Clone)]
pub struct Paint {
    pub coat: Coat,
    pub surroundings: Buffer,
}

/// What changes each frame. It matches the struct in `basics.wgsl`.
#[derive(Clone, Default, ShaderType)]
pub struct Surroundings {
    pub ball: Vec3,
    pub shadow_reach: f32,
    pub down: Vec3,
    pub run_time: f32,
    pub up: Vec3,
    pub idle_time: f32,
    pub sun: Vec3,
    pub haze_distance: f32,
    pub eye_over_ground: Vec3,
    pub scenery_scale: f32,
    pub sun_in_sky: Vec4,
    pub sunlight: Vec4,
    pub shade: Vec4,
    pub haze: Vec4,
    pub zenith: Vec4,
    pub cloud: Vec4,
    pub ground: Vec4,
    pub ground_accent: Vec4,
}

/// A view's surroundings, in one buffer that all its materials share, so that no material is ever rebuilt.
#[derive(Component)]
pub struct Lighting {
    pub surroundings: Surroundings,
    pub buffer: Buffer,
}

impl Lighting {
    pub fn new(device: &RenderDevice) -> Self {
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("surroundings"),
            size: Surroundings::min_size().get(),
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { surroundings: default(), buffer }
    }
}

fn upload(views: Extract<Query<&Lighting>>, queue: Res<RenderQueue>) {
    for lighting in &views {
        let mut bytes = encase::UniformBuffer::new(Vec::<u8>::new());
        bytes.write(&lighting.surroundings).expect("a Vec grows to fit");
        queue.write_buffer(&lighting.buffer, 0, bytes.as_ref());
    }
}

impl AsBindGroup for Paint {
    type Data = (Pattern, Layer);
    type Param = SRes<RenderAssets<GpuImage>>;

    fn label() -> &'static str {
        "paint"
    }

    fn bind_group_data(&self) -> Self::Data {
        (self.coat.pattern, self.coat.layer)
    }

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        _: &RenderDevice,
        images: &mut SystemParamItem<'_, '_, Self::Param>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let image = images.get(&self.coat.texture).ok_or(AsBindGroupError::RetryNextUpdate)?;
        let bindings = BindingResources(vec![
            (0, OwnedBindingResource::Buffer(self.surroundings.clone())),
            (1, OwnedBindingResource::TextureView(TextureViewDimension::D2, image.texture_view.clone())),
            (2, OwnedBindingResource::Sampler(SamplerBindingType::Filtering, image.sampler.clone())),
        ]);
        Ok(UnpreparedBindGroup { bindings })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        let entries = (
            uniform_buffer::<Surroundings>(false),
            texture_2d(TextureSampleType::Float { filterable: true }),
            sampler(SamplerBindingType::Filtering),
        );
        BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries).to_vec()
    }
}

impl Material for Paint {
    fn vertex_shader() -> ShaderRef {
        SURFACE.into()
    }

    fn fragment_shader() -> ShaderRef {
        SURFACE.into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.coat.layer {
            Layer::Solid | Layer::Closed => AlphaMode::Opaque,
            Layer::Above | Layer::Below => AlphaMode::Mask(0.0),
            _ => AlphaMode::Blend,
        }
    }

    /// The order among see-through things.
    fn depth_bias(&self) -> f32 {
        match self.coat.layer {
            Layer::Decal => -1e4,
            Layer::ShellInside => 1e4,
            Layer::ShellOutside => 2e4,
            _ => 0.0,
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_UV_0, PAPER, INK, TRAITS];
        let located: Vec<_> = attributes.iter().zip(0..).map(|(one, place)| one.at_shader_location(place)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
        let (pattern, layer) = key.bind_group_data;
        let (shader, switch, cull_mode) = match layer {
            Layer::Solid => (SURFACE, "SOLID", None),
            Layer::Closed => (SURFACE, "SOLID", Some(Face::Back)),
            Layer::Above => (SKY, "ABOVE", None),
            Layer::Below => (SKY, "BELOW", None),
            Layer::Decal | Layer::Clear => (SURFACE, "CLEAR", None),
            Layer::ShellInside => (SURFACE, "INSIDE", Some(Face::Front)),
            Layer::ShellOutside => (SURFACE, "OUTSIDE", Some(Face::Back)),
        };
        descriptor.primitive.cull_mode = cull_mode;
        descriptor.vertex.shader = shader.clone();
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = shader;
            fragment.shader_defs.extend([switch.into(), pattern.switch().into()]);
        }
        Ok(())
    }
}
