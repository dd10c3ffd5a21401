//! A worker makes the sounds and the browser mixes them, so a slow frame cannot break them up.

use bevy::prelude::*;
use js_sys::Float32Array;
use tiltway::sound::{Effect, Loop, SAMPLE_RATE, Samples, Tune};
use wasm_bindgen::prelude::*;

mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./speaker.js")]
    extern "C" {
        #[wasm_bindgen(js_name = makeSounds)]
        pub fn make_sounds(effects: usize, loops: usize, sample_rate: u32);
        #[wasm_bindgen(js_name = isReady)]
        pub fn is_ready() -> bool;
        #[wasm_bindgen(js_name = playEffect)]
        pub fn play_effect(index: usize, gain: f32, pitch: f32);
        #[wasm_bindgen(js_name = steerLoop)]
        pub fn steer_loop(index: usize, gain: f32, pitch: f32);
        #[wasm_bindgen(js_name = playMusic)]
        pub fn play_music(piece: js_sys::Uint8Array);
        #[wasm_bindgen(js_name = setMusicGain)]
        pub fn set_music_gain(gain: f32);
    }
}

#[derive(Resource)]
pub struct Speaker(());

impl Default for Speaker {
    fn default() -> Self {
        page::make_sounds(Effect::ALL.len(), Loop::ALL.len(), SAMPLE_RATE);
        Self(())
    }
}

impl Speaker {
    /// The page starts each sound itself, when its worker has made it.
    pub fn receive_sounds(&mut self) {}

    /// A browser allows no sound before the first press.
    pub fn is_ready(&mut self) -> bool {
        page::is_ready()
    }

    pub fn play_effect(&mut self, effect: Effect, gain: f32, pitch: f32) {
        if let Some(index) = Effect::ALL.iter().position(|&other| other == effect) {
            page::play_effect(index, gain, pitch);
        }
    }

    pub fn steer_loop(&mut self, sound: Loop, gain: f32, pitch: f32) {
        if let Some(index) = Loop::ALL.iter().position(|&other| other == sound) {
            page::steer_loop(index, gain, pitch);
        }
    }

    /// Fades out the piece that is playing, and starts this one when it has been made.
    pub fn play_music(&mut self, piece: Tune) {
        page::play_music(piece.bytes().into());
    }

    pub fn set_music_gain(&mut self, gain: f32) {
        page::set_music_gain(gain);
    }
}

#[wasm_bindgen(js_name = renderEffect)]
pub fn render_effect(index: usize) -> Float32Array {
    channels(&Effect::ALL[index].render())
}

#[wasm_bindgen(js_name = renderLoop)]
pub fn render_loop(index: usize) -> Float32Array {
    channels(&Loop::ALL[index].render())
}

/// It is empty for silence.
#[wasm_bindgen(js_name = renderMusic)]
pub fn render_music(piece: &[u8]) -> Float32Array {
    channels(&Tune::render_bytes(piece).unwrap_or_default())
}

/// All of the left channel, then all of the right.
fn channels(samples: &Samples) -> Float32Array {
    let left = samples.iter().map(|[left, _]| *left);
    let right = samples.iter().map(|[_, right]| *right);
    let joined: Vec<f32> = left.chain(right).collect();
    joined.as_slice().into()
}
