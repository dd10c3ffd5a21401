//! Opens the window, or says in plain words why it cannot.

mod adapter;
#[cfg(not(web))]
mod latency;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::log::{Level, LogPlugin};
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::render::{RenderApp, RenderPlugin, RenderStartup, init_gpu_resource};

pub(super) use adapter::DefaultQualityPlugin;

use super::settings::Quality;
use super::{order_frame, props, view};

const SIDES: std::ops::RangeInclusive<u32> = 64..=8192;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct WindowOptions {
    /// The size of the window in pixels, such as 1280x720
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    pub window: Option<UVec2>,
    /// How much work goes into the picture
    #[arg(long)]
    pub quality: Option<Quality>,
}

#[cfg(not(web))]
impl WindowOptions {
    pub fn size(&self) -> UVec2 {
        self.window.unwrap_or(UVec2::new(1280, 720))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("write it as 1280x720, with each side from {} to {}", SIDES.start(), SIDES.end())]
struct BadWindowSize;

#[derive(Clone, Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("there is no display to open a window on. Run this from a desktop, or under `xvfb-run`")]
    NoDisplay,
    #[error("no GPU was found. Install your graphics driver, or on Linux `mesa-vulkan-drivers`, which needs no GPU")]
    NoGpu,
    #[error("the display could not be started: {0}")]
    Other(String),
}

impl LaunchError {
    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref().copied()).unwrap_or_default();
        if message.contains("event loop") {
            Self::NoDisplay
        } else if message.contains("GPU") {
            Self::NoGpu
        } else {
            Self::Other(message.into())
        }
    }
}

fn parse_size(text: &str) -> Result<UVec2, BadWindowSize> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or(BadWindowSize)?;
    Ok(UVec2::new(side(width).ok_or(BadWindowSize)?, side(height).ok_or(BadWindowSize)?))
}

/// An app with a window, Bevy's plugins and the view.
#[cfg(not(web))]
pub fn windowed(options: &WindowOptions) -> Result<App, LaunchError> {
    use bevy::app::TerminalCtrlCHandlerPlugin;

    use super::platform::window_size::{self, WantedSize};

    let window = Window { title: "Tiltway".into(), resolution: options.size().into(), ..default() };
    let plugins = plugins(false).set(WindowPlugin { primary_window: Some(window), ..default() });
    // `platform::quit` handles Ctrl-C.
    let plugins = plugins.disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = start(plugins.add(latency::LowLatencyPlugin), options)?;
    app.insert_resource(options.window.map_or(WantedSize::Points(options.size()), WantedSize::Pixels));
    app.add_plugins(window_size::plugin);
    Ok(app)
}

/// An app that fills its page, with Bevy's plugins and the view.
#[cfg(web)]
pub fn windowed(options: &WindowOptions) -> Result<App, LaunchError> {
    let canvas = Some(super::platform::page::CANVAS.into());
    let window = Window { title: "Tiltway".into(), canvas, fit_canvas_to_parent: true, ..default() };
    start(plugins(false).set(WindowPlugin { primary_window: Some(window), ..default() }), options)
}

/// The same with no window, for drawing into images. Call `finish` and `cleanup`, then `update` for each frame.
#[cfg(not(web))]
pub fn windowless(options: &WindowOptions) -> Result<App, LaunchError> {
    use bevy::app::TerminalCtrlCHandlerPlugin;
    use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
    use bevy::window::ExitCondition;
    use bevy::winit::WinitPlugin;

    let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = plugins(true).set(no_window).disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>();
    start(plugins.disable::<GilrsPlugin>().disable::<TerminalCtrlCHandlerPlugin>(), options)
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
fn add_engine(app: &mut App, plugins: PluginGroupBuilder) -> Result<(), LaunchError> {
    // A browser cannot catch a panic, and its page has looked for WebGL2 already.
    if cfg!(web) {
        app.add_plugins(plugins);
        return Ok(());
    }
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(hook);
    started.map_err(|payload| LaunchError::of_panic(&*payload))
}

fn start(plugins: PluginGroupBuilder, options: &WindowOptions) -> Result<App, LaunchError> {
    let mut app = App::new();
    add_engine(&mut app, plugins)?;
    // Told not to sort on the GPU, Bevy still bins solid meshes for it, and they are never drawn.
    let sort_on_cpu =
        |mut support: ResMut<GpuPreprocessingSupport>| support.max_supported_mode = GpuPreprocessingMode::None;
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, sort_on_cpu.after(init_gpu_resource::<GpuPreprocessingSupport>));
    app.insert_resource(options.quality.unwrap_or_default());
    app.add_plugins((order_frame, view::plugin, props::plugin));
    Ok(app)
}
