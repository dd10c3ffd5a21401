use tiltway::math::DVec3;
use tiltway::stage::edit::Refusal;
use tiltway::stage::edit::drawing::Grasp;

use super::{SNAPPED, assert_has, drag_to, load, shape, stage_of};

const SLAB: &str = r#"numbers.half = 4
[[object]]
position = [10, 0, 0]
shape.prism.height = 2
shape.prism.outline = [["-half", "-half"], [4, -4.123], [4, 4], [4, 4], [-4, 4]]
shape.prism.holes = [[[-1, -1], [1, -1], [0, 1]]]
"#;

fn corner(ring: usize, index: usize) -> Grasp {
    Grasp::Corner { ring, index }
}

#[test]
fn a_corner_keeps_what_the_drag_does_not_change() {
    let mut document = stage_of(SLAB);
    drag_to(&mut document, corner(0, 0), [4.4, 1.0, -4.1]);
    drag_to(&mut document, corner(0, 1), [15.0, 1.0, -4.2]);
    drag_to(&mut document, corner(0, 3), [16.0, 1.0, 5.0]);
    drag_to(&mut document, corner(1, 2), [10.0, 1.0, 2.0]);
    assert_has(&document, r#"[["-half - 1.5", "-half"], [5, -4.123], [6, 5], [6, 5], [-4, 4]]"#);
    assert_has(&document, "[[[-1, -1], [1, -1], [0, 2]]]");
}

#[test]
fn corners_are_added_and_removed() {
    let mut document = stage_of(SLAB);
    drag_to(&mut document, Grasp::NewCorner { ring: 0, after: 4 }, [3.0, 1.0, 0.0]);
    assert_has(&document, "[-4, 4], [-7, 0]]");
    shape(&document).remove(&mut document, corner(1, 0)).unwrap();
    assert!(!document.text().contains("holes"));
    shape(&document).remove(&mut document, corner(0, 3)).unwrap();
    shape(&document).remove(&mut document, corner(0, 3)).unwrap();
    assert_has(&document, r#"[["-half", "-half"], [4, -4.123], [-4, 4]]"#);
    assert_eq!(shape(&document).remove(&mut document, corner(0, 0)), Err(Refusal::TooFewCorners));
    load(&document);
}

#[test]
fn an_outline_is_not_dragged_across_itself_or_a_hole() {
    let mut document = stage_of(SLAB);
    let before = document.text().to_owned();
    for (grasp, shift) in [(corner(0, 0), [12.0, 0.0, 4.0]), (corner(1, 2), [0.0, 0.0, 9.0])] {
        let refused = shape(&document).drag(&mut document, grasp, DVec3::from(shift), SNAPPED);
        assert_eq!((refused, document.text()), (Err(Refusal::CrossedOutline), before.as_str()));
    }
}
