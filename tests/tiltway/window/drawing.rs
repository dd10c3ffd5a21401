//! Stages that are drawn in the editor with the mouse alone.

use std::fs;

use tiltway::math::DVec2;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::mouse::Mouse;
use crate::common::Sandbox;

const MAZE: &str = r########"tiles.rows = [
  "#######",
  "#G__M_#",
  "#####_#",
  "#o__M_#",
  "#_#####",
  "#__o__#",
  "#####_#",
  "#######",
]"########;

/// Both are drawn in one window, since opening one takes longer than drawing either.
#[test]
fn a_banked_road_and_a_maze_are_drawn_by_mouse_alone_and_can_be_won() {
    let folder = Sandbox::new();
    fs::create_dir_all(folder.path("home")).unwrap();
    let mut mouse = Mouse::edit(&folder.path("home"), "drawn.toml");
    mouse.click("Above");
    replace(&mut mouse, "road", "Straight");
    draw_road(&mut mouse);
    mouse.save();
    fs::copy(folder.path("home/drawn.toml"), folder.path("road.toml")).unwrap();
    replace(&mut mouse, "straight-1", "Tile map");
    draw_maze(&mut mouse);
    mouse.save();
    fs::copy(folder.path("home/drawn.toml"), folder.path("maze.toml")).unwrap();
    drop(mouse);

    let road = Stage::load(&Disk, &folder.path("road.toml")).unwrap();
    let ends = road.objects[0].piece_ends();
    let text = fs::read_to_string(folder.path("road.toml")).unwrap();
    assert!(text.contains("{ turn = 90, radius = 8, bank = "), "{text}");
    assert!(ends.len() == 4 && ends[2].bank >= 10.0 && ends[3].bank == 0.0 && ends[3].width > ends[2].width, "{text}");
    let text = fs::read_to_string(folder.path("maze.toml")).unwrap();
    assert!(text.contains(MAZE) && text.contains("on = \"map-1.5.6\""), "{text}");
    assert!(text.contains("action = \"toggle\", group = \"map-1-5-4\""), "{text}");
    for stage in ["road", "maze"] {
        assert_eq!(folder.run(&format!("check {stage}.toml --json")).json()["problems"], serde_json::json!([]));
        assert_eq!(folder.run(&format!("solve {stage}.toml --json")).json()["solved"], true);
    }
}

/// Deletes an object, and adds an item of the palette under the ball.
fn replace(mouse: &mut Mouse, id: &str, item: &str) {
    for control in [id, "Edit", "Delete", "Start", "+ Add", item] {
        mouse.click(control);
    }
}

/// It begins with a straight of 12 m, which is seen from above.
fn draw_road(mouse: &mut Mouse) {
    let end = mouse.find("End of piece 1");
    let metre = (mouse.find("Left edge at the start").y - end.y) / 12.0;
    mouse.drag("New piece", end + DVec2::new(-8.0, -8.0) * metre);
    let end = mouse.find("End of piece 2");
    mouse.drag("New piece", end + DVec2::new(-8.0, 0.0) * metre);
    for (handle, metres_up) in [("Bank of piece 2", 1.2), ("Bank of piece 3", -1.2), ("Right edge of piece 3", 1.0)] {
        let from = mouse.find(handle);
        mouse.drag(handle, from - DVec2::Y * metres_up * metre);
    }
    mouse.click("+ Add");
    mouse.click("gate");
}

/// It begins with a map of 3 by 3, which the first stroke grows leftwards, upwards and rightwards.
fn draw_maze(mouse: &mut Mouse) {
    let first = mouse.find("Cell 0, 0");
    let tile = (mouse.find("Cell 2, 2") - first) / 2.0;
    let cell = |column: i32, row: i32| first + tile * DVec2::new((column - 3).into(), (row - 5).into());
    mouse.click("# wall");
    mouse.click("Rectangle");
    mouse.drag_through(&[cell(0, 0), cell(6, 7)]);
    mouse.click("Rectangle");
    mouse.click("_ floor");
    mouse.drag_through(&[cell(1, 1), cell(5, 1), cell(5, 3), cell(1, 3), cell(1, 5), cell(5, 5), cell(5, 6)]);
    let dabs = [
        ("M moving block", &[(4, 3), (4, 1)][..]),
        ("G goal", &[(1, 1)]),
        ("o pickup", &[(3, 5), (1, 3)]),
        ("Start here", &[(5, 6)]),
    ];
    for (brush, cells) in dabs {
        mouse.click(brush);
        for &(column, row) in cells {
            mouse.click_at(cell(column, row));
        }
    }

    // A switch sinks a wall, which opens a short cut.
    mouse.click("Select");
    mouse.right_click_at(cell(4, 5));
    mouse.click("Switch");
    mouse.drag("Wire", cell(5, 4));
    mouse.click("Toggle");
}
