//! Keeps what is drawn apart from what is asked for, since the two differ while a new stage is being baked.
//!
//! The systems that draw read a [`Picture`], never the [`View`] itself. So a stage's entities are only ever placed by
//! a state of that stage.

use std::sync::Arc;

use bevy::prelude::*;

use super::component::View;
use crate::game::settings::Quality;

/// A longer frame moves wobbles, particles and props by only this many seconds.
const LONGEST_ADVANCE: f64 = 0.15;

/// On a view whose entities have been built.
#[derive(Component)]
pub struct Picture {
    /// The view, as it last was while it had the stage and the ball that have been built.
    pub view: View,
    /// Seconds of the run since the last frame. It is 0 in a pause.
    pub elapsed: f32,
}

/// On a view that is waiting for a stage to be baked. It holds the view, as it last was while it had that stage.
///
/// A view that moves on to yet another stage still waits for this one first. Otherwise a stream of edits, each
/// quicker than a bake, would never be drawn.
#[derive(Component)]
pub struct NextPicture(pub View);

impl Picture {
    pub fn new(view: View) -> Self {
        Self { view, elapsed: 0.0 }
    }

    fn can_show(&self, view: &View) -> bool {
        let is_baked_alike = self.view.quality == view.quality && self.view.is_draft == view.is_draft;
        Arc::ptr_eq(&self.view.stage, &view.stage) && self.view.has_balls_of(view) && is_baked_alike
    }

    fn advance_to(&mut self, view: &View) {
        self.elapsed = (view.run_time() - self.view.run_time()).clamp(0.0, LONGEST_ADVANCE) as f32;
        self.view.drain();
        self.view.catch_up_with(view);
    }

    fn stand_still(&mut self) {
        self.elapsed = 0.0;
        self.view.drain();
    }
}

pub fn note_quality(mut views: Query<&mut View>, quality: Res<Quality>) {
    for mut view in &mut views {
        view.quality = *quality;
    }
}

/// Copies each view to its picture or, if that is of another stage, to its next picture. Then drains the view.
pub fn track_views(
    mut commands: Commands,
    mut views: Query<(Entity, &mut View, Option<&mut Picture>, Option<&mut NextPicture>)>,
) {
    for (camera, mut view, picture, next) in &mut views {
        match picture {
            Some(mut picture) if picture.can_show(&view) => {
                picture.advance_to(&view);
                if next.is_some() {
                    commands.entity(camera).remove::<NextPicture>();
                }
            }
            outdated => {
                if let Some(mut picture) = outdated {
                    picture.stand_still();
                }
                match next {
                    Some(mut next) if Arc::ptr_eq(&next.0.stage, &view.stage) => next.0.catch_up_with(&view),
                    Some(_) => {}
                    None => {
                        commands.entity(camera).insert(NextPicture(view.clone()));
                    }
                }
            }
        }
        view.drain();
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use tiltway::camera::Chase;
    use tiltway::party::MatchEvent;
    use tiltway::sim::{Input, State, step};

    use super::super::tests::party_view;
    use super::super::worlds::load_model;
    use super::*;

    /// A view of a newly loaded stage, after some ticks.
    fn new_view(ticks: u32) -> View {
        let stage = Arc::new(load_model("fittings/coin"));
        let mut view = View::new(stage.clone(), Chase::new(&stage, &State::new(&stage)).eye(1.0));
        for _ in 0..ticks {
            step(&stage, &mut view.state, Input::default());
        }
        view
    }

    fn show(world: &mut World, camera: Entity, view: &View) {
        world.entity_mut(camera).insert(view.clone());
        world.run_system_once(track_views).unwrap();
    }

    #[test]
    fn a_picture_follows_its_own_stage_and_stands_still_for_another() {
        let mut world = World::new();
        let mut old = new_view(0);
        let camera = world.spawn(Picture::new(old.clone())).id();
        step(&old.stage, &mut old.state, Input::default());
        show(&mut world, camera, &old);
        assert_eq!(world.get::<Picture>(camera).unwrap().view.state.tick(), 1);
        assert!(world.get::<NextPicture>(camera).is_none());

        show(&mut world, camera, &new_view(7));
        let picture = world.get::<Picture>(camera).unwrap();
        assert!(Arc::ptr_eq(&picture.view.stage, &old.stage));
        assert_eq!(picture.view.state.tick(), 1);
        assert_eq!(picture.elapsed, 0.0);
    }

    #[test]
    fn a_matchs_events_are_drawn_once_and_another_players_view_is_another_picture() {
        let mut world = World::new();
        let mut view = party_view(vec![MatchEvent::NewFlight]);
        let camera = world.spawn(Picture::new(view.clone())).id();
        let events = |world: &World| world.get::<Picture>(camera).unwrap().view.party.as_ref().unwrap().events.len();
        show(&mut world, camera, &view);
        assert_eq!(events(&world), 1);
        world.run_system_once(track_views).unwrap();
        assert_eq!(events(&world), 0);
        assert!(world.get::<NextPicture>(camera).is_none());

        view.party.as_mut().unwrap().own = 1;
        show(&mut world, camera, &view);
        assert!(world.get::<NextPicture>(camera).is_some());
    }

    #[test]
    fn another_quality_asks_for_another_picture() {
        let mut world = World::new();
        let view = new_view(0);
        let camera = world.spawn(Picture::new(view.clone())).id();
        show(&mut world, camera, &View { quality: Quality::Low, ..view });
        assert_eq!(world.get::<NextPicture>(camera).unwrap().0.quality, Quality::Low);
    }

    #[test]
    fn the_picture_of_a_draft_is_not_kept_for_play() {
        let mut world = World::new();
        let view = new_view(0);
        let camera = world.spawn(Picture::new(View { is_draft: true, ..view.clone() })).id();
        show(&mut world, camera, &view);
        assert!(!world.get::<NextPicture>(camera).unwrap().0.is_draft);
    }

    #[test]
    fn later_stages_do_not_replace_the_one_that_is_being_baked() {
        let mut world = World::new();
        let camera = world.spawn_empty().id();
        let first = new_view(3);
        show(&mut world, camera, &first);
        show(&mut world, camera, &new_view(5));
        show(&mut world, camera, &new_view(9));
        let NextPicture(next) = world.get::<NextPicture>(camera).unwrap();
        assert!(Arc::ptr_eq(&next.stage, &first.stage));
        assert_eq!(next.state.tick(), 3);
    }
}
