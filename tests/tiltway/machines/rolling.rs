//! Rolling and tumbling without slipping.

use super::*;

const THERE_AND_BACK: &str = "animation = { relative = true, play = 'ping-pong', ease = 'smooth', keys = [\
                              { time = 0, position = [0, 0, 0] }, { time = 2, position = [0, 0, -9] }] }";
/// Ways to travel along Z, over a floor at y = 0.
const TRAVELS: [&str; 5] = [
    "parent = 'rail', follow = { speed = 3, play = 'ping-pong' }",
    "parent = 'rail', at = 'end', follow.speed = -3",
    THERE_AND_BACK,
    "wave = { amplitude = [0, 0, 4], period = 5 }",
    "parent = 'cart'",
];
const CART: &str = "id = 'cart', rotation = [0, 180, 0], wave = { amplitude = [0, 0, 4], period = 5 }";

/// The fastest that the point of a wheel moves which is `radius` from its middle towards `down`, in m/s.
fn top_slip(places: &[DAffine3], down: DVec3, radius: f64) -> f64 {
    let slip = |three: &[DAffine3]| {
        let contact = three[1].inverse().transform_point3(three[1].translation + down * radius);
        three[0].transform_point3(contact).distance(three[2].transform_point3(contact)) * 60.0
    };
    assert!(places.iter().any(|place| place.translation.distance(places[0].translation) > 2.0));
    places.windows(3).map(slip).fold(0.0, f64::max)
}

#[test]
fn a_wheel_stands_still_where_it_meets_the_floor() {
    let wheels = [
        "shape.sphere = 1.5, roll = {}",
        "shape.cylinder = { radius = 1.5, height = 1 }, rotation = [0, 0, 90], roll = {}",
        "shape.cylinder = { radius = 0.5, height = 1 }, rotation = [0, 0, -90], scale = [-3, 1, 3], roll = {}",
        "shape.lathe.profile = [[1, -1], [1.5, 0], [1, 1]], rotation = [90, 90, 0], roll = {}",
        "roll.radius = 1.5",
    ];
    for wheel in wheels {
        for travel in TRAVELS {
            let stage = workshop(&[STRAIGHT, CART, &format!("id = 'it', position = [0, 1.5, 0], {wheel}, {travel}")]);
            let slip = top_slip(&places(&stage, "it", 5.0), DVec3::NEG_Y, 1.5);
            assert!(slip < 0.005, "{wheel}, {travel}: {slip}");
        }
    }
}

#[test]
fn a_wheel_rolls_round_a_bend_and_up_a_wall_and_under_a_scaled_cart() {
    let bend = "id = 'it', parent = 'rail', position = [0, 1, 0], shape.sphere = 1, roll = {}, follow = {}";
    // A track's chords are up to a degree from its heading.
    assert!(top_slip(&places(&workshop(&[RING, bend]), "it", 9.0), DVec3::NEG_Y, 1.0) < 0.07);
    let wall = "id = 'it', shape.sphere = 1, roll.down = [1, 0, 0], wave.amplitude = [0, 3, 0]";
    assert!(top_slip(&places(&workshop(&[wall]), "it", 4.0), DVec3::X, 1.0) < 0.005);
    let cart = format!("{CART}, scale = [-2, 2, 2]");
    let wheel = "id = 'it', parent = 'cart', shape.sphere = 1, roll = {}";
    assert!(top_slip(&places(&workshop(&[&cart, wheel]), "it", 4.0), DVec3::NEG_Y, 2.0) < 0.005);
}

#[test]
fn a_prism_tumbles_about_its_lowest_edge() {
    let drum =
        |sides: u32| format!("shape.cylinder = {{ radius = 2, height = 3, sides = {sides} }}, rotation = [0, 0, 90]");
    for prism in [drum(3), drum(6), drum(8), "shape.box = [1, 4, 4]".into()] {
        for (travel, ease) in TRAVELS.into_iter().zip(["linear", "smooth", "in", "out", "linear"]) {
            let keys = format!("id = 'it', position = [0, 2, 0], {prism}, roll.ease = '{ease}', {travel}");
            let stage = workshop(&[STRAIGHT, CART, &keys]);
            let mesh = stage.objects[stage.find("it").unwrap()].shape.as_ref().unwrap().mesh().unwrap();
            let on_floor = |place: &DAffine3| {
                let corners = mesh.positions.iter().map(|&corner| place.transform_point3(corner));
                assert!(corners.clone().all(|corner| corner.y > -1e-9), "{keys} is in the floor");
                corners.map(|corner| (corner.y < 1e-9).then_some(corner)).collect::<Vec<_>>()
            };
            let run: Vec<_> = places(&stage, "it", 5.0).iter().map(on_floor).collect();
            let mut prints: Vec<f64> = run.iter().flatten().flatten().map(|corner| corner.z).collect();
            assert!(run.iter().all(|corners| corners.iter().any(Option::is_some)), "{keys} leaves the floor");
            let first: Vec<_> = run[0].iter().flatten().collect();
            assert!(first.iter().any(|corner| (corner.z - first[0].z).abs() > 1.0), "{keys} does not start on a side");

            // Its edges only ever touch the floor at places that are one side apart.
            prints.sort_by(f64::total_cmp);
            prints.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
            assert!((3..=12).contains(&prints.len()), "{keys}: {prints:?}");
            for three in prints.windows(3) {
                assert_near(three[2] - three[1], three[1] - three[0], 1e-9);
            }
        }
    }
}

#[test]
fn a_hollow_drum_takes_the_ball_along() {
    let shell = "shape.lathe = { sides = 8, profile = [[0, -3], [3, -3], [3, 3], [0.1, 3]] }";
    let drum =
        format!("parent = 'rail', position = [0, 3, 0], rotation = [0, 0, 90], {shell}, roll = {{}}, follow.speed = 2");
    let state = after(&throw(RESTING, STILL, "", &[STRAIGHT, &drum]), 7.0);
    assert!(state.ending().is_none());
    assert_at(state.position(), [0.0, 0.8, -14.0], 2.0);
}
