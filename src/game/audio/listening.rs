//! Fills [`Sounds`] from what is being played.

use bevy::prelude::*;
use tiltway::sound::Effect;

use super::run_audio::RunAudio;
use super::sounds::Sounds;
use crate::game::FrameSystems;
use crate::game::play::{Audible, Demo, RunFrame, SessionCue, Shown};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Audible, RunAudio>();
    app.add_observer(play_cue);
    app.add_systems(Update, (choose_music, listen_to_runs).chain().in_set(FrameSystems::Follow));
}

fn choose_music(
    frames: Query<&RunFrame, Changed<RunFrame>>,
    demos: Query<(), (With<Demo>, With<Shown>)>,
    mut sounds: ResMut<Sounds>,
) {
    if !demos.is_empty() {
        sounds.play_title_music();
    } else if let Some(frame) = frames.iter().next() {
        sounds.play_music_of(&frame.stage);
    }
}

/// A run in which no time has passed holds no loop, and so falls silent.
fn listen_to_runs(mut runs: Query<(&RunFrame, &mut RunAudio), Changed<RunFrame>>, mut sounds: ResMut<Sounds>) {
    for (frame, mut audio) in &mut runs {
        if frame.news.has_advanced || frame.news.has_jumped {
            audio.listen(frame, &mut sounds);
        }
    }
}

fn play_cue(cue: On<SessionCue>, mut sounds: ResMut<Sounds>) {
    sounds.play(match *cue {
        SessionCue::Beat => Effect::Count,
        SessionCue::Go => Effect::Go,
        SessionCue::StateSavedOrLoaded => Effect::Checkpoint,
        SessionCue::NewRecord => Effect::Record,
        SessionCue::TallyLine => Effect::Pickup,
    });
}
