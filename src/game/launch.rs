//! Opens the window, or says in plain words why it cannot.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::log::{Level, LogPlugin};
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::render::{RenderApp, RenderPlugin, RenderStartup, init_gpu_resource};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

use super::view::{self, Quality};

const SIDES: std::ops::RangeInclusive<u32> = 64..=8192;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct WindowOptions {
    /// The size of the window in pixels, such as 1280x720
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub window: Option<UVec2>,
    /// How much work goes into the picture
    #[arg(long)]
    pub quality: Option<Quality>,
}

impl WindowOptions {
    pub fn size(&self) -> UVec2 {
        self.window.unwrap_or(UVec2::new(1280, 720))
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or_else(|| format!("write it as 1280x720, with each side from {} to {}", SIDES.start(), SIDES.end()))
}

/// An app with a window, Bevy's plugins and the view.
pub fn app(options: &WindowOptions) -> Result<App, String> {
    let window = Window { title: "Tiltway".into(), resolution: options.size().into(), ..default() };
    start(plugins(false).set(WindowPlugin { primary_window: Some(window), ..default() }), options)
}

/// The same with no window, for drawing into images. Call `update` to draw a frame.
pub fn windowless(options: &WindowOptions) -> Result<App, String> {
    let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = plugins(true).set(no_window).disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>();
    let mut app = start(plugins.disable::<GilrsPlugin>().disable::<TerminalCtrlCHandlerPlugin>(), options)?;
    app.finish();
    app.cleanup();
    Ok(app)
}

fn plugins(synchronous_pipeline_compilation: bool) -> PluginGroupBuilder {
    // Validation layers would otherwise be on in the profile that people play in.
    let graphics = WgpuSettings { instance_flags: InstanceFlags::empty().with_env(), ..default() };
    DefaultPlugins
        .set(LogPlugin { level: Level::ERROR, filter: String::new(), ..default() })
        .set(RenderPlugin { render_creation: graphics.into(), synchronous_pipeline_compilation, ..default() })
        // A stage is a few meshes, so sorting them on the GPU costs more than it saves.
        .set(PbrPlugin { use_gpu_instance_buffer_builder: false, ..default() })
}

/// Bevy reports a missing display or GPU only by panicking, so that is caught here.
fn start(plugins: PluginGroupBuilder, options: &WindowOptions) -> Result<App, String> {
    let mut app = App::new();
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(hook);
    started.map_err(|cause| {
        explain(cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied()).unwrap_or(""))
    })?;
    // Told not to sort on the GPU, Bevy still bins solid meshes for it, and they are never drawn.
    let sort_on_cpu =
        |mut support: ResMut<GpuPreprocessingSupport>| support.max_supported_mode = GpuPreprocessingMode::None;
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, sort_on_cpu.after(init_gpu_resource::<GpuPreprocessingSupport>));
    app.insert_resource(options.quality.unwrap_or_default()).add_plugins((view::plugin, super::props::plugin));
    Ok(app)
}

fn explain(cause: &str) -> String {
    if cause.contains("event loop") {
        "there is no display to open a window on. Run this from a desktop, or under `xvfb-run`".into()
    } else if cause.contains("GPU") {
        "no GPU was found. Install your graphics driver, or on Linux `mesa-vulkan-drivers`, which needs no GPU".into()
    } else {
        format!("the display could not be started: {cause}")
    }
}
