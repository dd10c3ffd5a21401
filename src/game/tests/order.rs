//! No two systems of the game may touch the same data in an order that Bevy is free to choose.

use bevy::ecs::schedule::{ScheduleLabel, SystemKey};
use bevy::prelude::*;

use crate::game::launch::{self, WindowOptions};
use crate::game::library::Library;
use crate::game::platform::Storage;
use crate::game::start::{core_plugin, devices_plugin};

/// Bevy's own systems can have this crate's types in their names, so only the start of a name counts.
fn is_ours(system_name: &str) -> bool {
    system_name.trim_start_matches("Pipe(").trim_start_matches('<').starts_with("tiltway::")
}

/// Each pair of this crate's systems that conflict and have no order between them.
///
/// Bevy's own switch for this would also fail on pairs within the engine and its plugins.
fn ambiguities(app: &mut App) -> Vec<String> {
    let world = app.world_mut();
    let labels: Vec<_> = world.resource::<Schedules>().iter().map(|(_, schedule)| schedule.label()).collect();
    let mut found = Vec::new();
    for label in labels {
        world.schedule_scope(label, |world, schedule| {
            schedule.initialize(world).unwrap();
            let name_of = |key: SystemKey| {
                let (_, system) = schedule.systems().unwrap().find(|&(other, _)| other == key).unwrap();
                system.name().to_string()
            };
            for &(first, second, _) in schedule.graph().conflicting_systems().iter() {
                let names = [first, second].map(name_of);
                if names.iter().all(|name| is_ours(name)) {
                    found.push(format!("{label:?}: {} and {}", names[0], names[1]));
                }
            }
        });
    }
    found
}

#[test]
fn the_order_of_the_game_s_systems_is_never_left_to_chance() {
    let home = tempfile::tempdir().unwrap();
    let mut app = launch::windowless(&WindowOptions::default()).unwrap();
    app.insert_resource(Storage::at(home.path()));
    app.init_resource::<Library>();
    app.add_plugins((core_plugin, devices_plugin));
    app.finish();
    app.cleanup();
    let found = ambiguities(&mut app);
    assert!(found.is_empty(), "give each of these pairs an order:\n{}", found.join("\n"));
}

#[test]
fn a_pair_with_no_order_is_found() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Unordered;
    fn one(_: ResMut<Library>) {}
    fn other(_: Res<Library>) {}
    fn piped(_: In<()>) {}

    let mut app = App::new();
    app.add_systems(Update, (one, other).chain());
    assert_eq!(ambiguities(&mut app), [""; 0]);
    app.add_systems(Unordered, (one, other.pipe(piped)));
    assert_eq!(ambiguities(&mut app).len(), 1);
}
