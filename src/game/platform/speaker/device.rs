//! Keeps the mixer playing on the system's default sound device, as devices come and go.
//!
//! kira's own backend panics when a change of device fails, and stops looking for one after an unplug.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{DeviceId, ErrorKind};
use kira::backend::{Backend, Renderer};
use tiltway::sound::SAMPLE_RATE;

use crate::game::platform::shared::Shared;

const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// Dropping it closes the device.
#[derive(Default)]
pub struct DeviceBackend {
    is_connected: Arc<AtomicBool>,
}

impl DeviceBackend {
    pub fn is_connected(&self) -> bool {
        self.is_connected.load(Ordering::Relaxed)
    }
}

impl Backend for DeviceBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup(_: (), _buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self::default(), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        let is_connected = Arc::downgrade(&self.is_connected);
        thread::spawn(move || follow_default_device(Shared::new(renderer), &is_connected));
        Ok(())
    }
}

fn follow_default_device(renderer: Shared<Renderer>, is_connected: &Weak<AtomicBool>) {
    let devices = SystemDevices { host: cpal::default_host(), renderer };
    let mut connection = Connection::default();
    while let Some(flag) = is_connected.upgrade() {
        // ALSA would print its complaints in every round. This gives it a new buffer for them.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        connection.follow(&devices);
        flag.store(connection.open.is_some(), Ordering::Relaxed);
        drop(flag);
        thread::sleep(CHECK_INTERVAL);
    }
}

/// The system's sound devices.
trait Devices {
    type Id: PartialEq;
    /// It plays until it is dropped.
    type Stream;

    fn default_id(&self) -> Option<Self::Id>;

    /// Starts the default device. If that fails later, it sets the flag.
    fn open_default(&self, has_failed: Arc<AtomicBool>) -> Option<Self::Stream>;
}

struct Connection<D: Devices> {
    open: Option<OpenDevice<D>>,
}

struct OpenDevice<D: Devices> {
    id: Option<D::Id>,
    has_failed: Arc<AtomicBool>,
    _stream: D::Stream,
}

impl<D: Devices> Default for Connection<D> {
    fn default() -> Self {
        Self { open: None }
    }
}

impl<D: Devices> Connection<D> {
    /// Opens the default device, unless it is playing already.
    fn follow(&mut self, devices: &D) {
        let id = devices.default_id();
        if self.open.as_ref().is_some_and(|open| open.id == id && !open.has_failed.load(Ordering::Relaxed)) {
            return;
        }
        // A device may allow only one stream, so the old one is closed first.
        self.open = None;
        let has_failed = Arc::new(AtomicBool::new(false));
        let stream = devices.open_default(has_failed.clone());
        self.open = stream.map(|stream| OpenDevice { id, has_failed, _stream: stream });
    }
}

struct SystemDevices {
    host: cpal::Host,
    renderer: Shared<Renderer>,
}

impl Devices for SystemDevices {
    type Id = DeviceId;
    type Stream = cpal::Stream;

    fn default_id(&self) -> Option<DeviceId> {
        // macOS moves a stream to the new default by itself, and crackles if it is asked about a device that is playing.
        if cfg!(target_os = "macos") {
            return None;
        }
        self.host.default_output_device()?.id().ok()
    }

    fn open_default(&self, has_failed: Arc<AtomicBool>) -> Option<cpal::Stream> {
        let device = self.host.default_output_device()?;
        let config = device.default_output_config().ok()?.config();
        self.renderer.lock().on_change_sample_rate(config.sample_rate);

        let renderer = self.renderer.clone();
        let channels = config.channels;
        let fill = move |samples: &mut [f32], _: &_| {
            let mut renderer = renderer.lock();
            renderer.on_start_processing();
            renderer.process(samples, channels);
        };
        let on_error = move |error: cpal::Error| {
            let plays_on =
                matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
            if !plays_on {
                has_failed.store(true, Ordering::Relaxed);
            }
        };
        let stream = device.build_output_stream(config, fill, on_error, None).ok()?;
        stream.play().ok()?;
        Some(stream)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[derive(Default)]
    struct FakeDevices {
        default: Option<&'static str>,
        refuses_to_open: bool,
        times_opened: Cell<u32>,
    }

    impl Devices for FakeDevices {
        type Id = &'static str;
        type Stream = ();

        fn default_id(&self) -> Option<&'static str> {
            self.default
        }

        fn open_default(&self, _: Arc<AtomicBool>) -> Option<()> {
            self.default.filter(|_| !self.refuses_to_open)?;
            self.times_opened.update(|times| times + 1);
            Some(())
        }
    }

    fn playing_on(connection: &mut Connection<FakeDevices>, devices: &FakeDevices) -> Option<&'static str> {
        connection.follow(devices);
        connection.open.as_ref()?.id
    }

    #[test]
    fn sound_comes_back_after_an_unplug_and_after_a_failed_change_of_device() {
        let mut connection = Connection::default();
        let mut devices = FakeDevices::default();
        assert_eq!(playing_on(&mut connection, &devices), None);

        devices.default = Some("headphones");
        assert_eq!(playing_on(&mut connection, &devices), Some("headphones"));
        devices.default = None;
        assert_eq!(playing_on(&mut connection, &devices), None);

        devices.default = Some("speakers");
        devices.refuses_to_open = true;
        assert_eq!(playing_on(&mut connection, &devices), None);
        devices.refuses_to_open = false;
        assert_eq!(playing_on(&mut connection, &devices), Some("speakers"));
    }

    #[test]
    fn a_device_is_opened_again_only_when_its_stream_has_failed() {
        let mut connection = Connection::default();
        let devices = FakeDevices { default: Some("speakers"), ..FakeDevices::default() };
        connection.follow(&devices);
        connection.follow(&devices);
        assert_eq!(devices.times_opened.get(), 1);

        connection.open.as_ref().unwrap().has_failed.store(true, Ordering::Relaxed);
        connection.follow(&devices);
        connection.follow(&devices);
        assert_eq!(devices.times_opened.get(), 2);
    }
}
