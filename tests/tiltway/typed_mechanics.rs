//! Mechanics stay typed after loading.

use tiltway::math::DVec3;
use tiltway::mechanics::{self, Conveyor, Mechanic, SurfaceOverride};

use crate::common::*;

#[test]
fn no_file_outside_the_mechanics_folder_names_one_in_a_string() {
    let mut found = Vec::new();
    for path in files_in("src", "rs") {
        let is_test = path.iter().any(|part| part == "tests" || part == "tests.rs");
        if is_test || path.starts_with(repository().join("src/mechanics")) {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let before_tests = text.lines().take_while(|line| !line.starts_with("mod tests {"));
        for line in before_tests.filter(|line| !line.trim_start().starts_with("//")) {
            if mechanics::keys().any(|key| line.contains(&format!("\"{key}\""))) {
                found.push(format!("{}: {}", path.display(), line.trim()));
            }
        }
    }
    assert!(found.is_empty(), "match on `Object::mechanics`, or use `Object::mechanic`:\n{}", found.join("\n"));
}

#[test]
fn an_object_has_its_mechanics_in_the_order_of_the_enum_with_their_defaults() {
    let belt = "shape.box = [4, 1, 4], pickup = {}, conveyor.velocity = [1, 2, 3]";
    let stage = throw([0.0, 9.0, 0.0], STILL, "", &[belt]);
    let object = &stage.objects[0];
    let [Mechanic::Conveyor(conveyor), Mechanic::Pickup(pickup)] = object.mechanics() else {
        panic!("{:?}", object.mechanics());
    };
    assert_eq!(conveyor.velocity, DVec3::new(1.0, 2.0, 3.0));
    assert!(conveyor.follows_path);
    assert_eq!(pickup.value, 1);
    assert_eq!(object.mechanic::<Conveyor>(), Some(conveyor));
    assert!(!object.has::<SurfaceOverride>());
}

#[test]
fn ice_is_a_drag_under_0_15() {
    let is_ice = |key: &str| {
        let stage = throw([0.0, 9.0, 0.0], STILL, "", &[&format!("shape.box = [4, 1, 4], surface.{key}")]);
        stage.objects[0].mechanic::<SurfaceOverride>().unwrap().is_ice()
    };
    assert!(is_ice("drag = 0"));
    assert!(is_ice("drag = 0.149"));
    assert!(!is_ice("drag = 0.15"));
    assert!(!is_ice("restitution = 0"));
}
