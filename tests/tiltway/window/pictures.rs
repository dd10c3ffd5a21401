//! What `shot` draws.

use image::RgbImage;

use crate::common::Sandbox;

/// A post on a parent that has the first scale for a second, and the second from then on.
/// It stands in the middle, since the scenery is placed round a stage's extent.
fn post_after(scales: [&str; 2]) -> RgbImage {
    let [first, second] = scales;
    let stage = format!(
        r#"format = 1
name = "Post"
start.position = [0, 0.5, 0]
physics.gravity = 0
object = [
  {{ id = "mount", position = [0, 0, -4], animation = {{ play = "once", ease = "step", keys = [
    {{ time = 0, scale = {first} }}, {{ time = 1, scale = {second} }},
  ] }} }},
  {{ parent = "mount", position = [0, 1, 0], rotation = [0, 30, 0], shape.box = [2, 2, 2] }},
]"#
    );
    let sandbox = Sandbox::new();
    sandbox.write("post.toml", stage);
    let shot = sandbox.run("shot post.toml -o post.png --time 1.5 --window 320x180 --quality low");
    image::open(sandbox.path("post.png")).unwrap_or_else(|_| panic!("{}", shot.stderr)).into_rgb8()
}

fn pixels_that_differ(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8)).count()
}

#[test]
fn a_shape_that_is_mirrored_during_a_run_looks_like_one_that_began_so() {
    let plain = "[1, 1, 1]";
    let mirrored = "[-1, 1, 1]";
    let expected = post_after([mirrored, mirrored]);
    assert!(pixels_that_differ(&post_after([plain, plain]), &expected) > 2000);
    assert!(pixels_that_differ(&post_after([plain, mirrored]), &expected) < 500);
}

#[test]
fn a_picture_is_a_jpeg_if_its_name_says_so() {
    let sandbox = Sandbox::new();
    sandbox.run("new a.toml");
    let shot = sandbox.run("shot a.toml -o a.jpg --window 320x180 --quality low");
    let bytes = std::fs::read(sandbox.path("a.jpg")).unwrap_or_else(|_| panic!("{}", shot.stderr));
    assert_eq!(image::guess_format(&bytes).unwrap(), image::ImageFormat::Jpeg);
    for name in ["a.bmp", "a.picture", "a.toml"] {
        sandbox.run(&format!("shot a.toml -o {name}")).assert_fails(1, ".png, .jpg or .jpeg");
    }
}

/// The pixels in the middle of the ball at the start, with `objects` between it and the eye.
fn ball_behind(objects: &str) -> RgbImage {
    // The two far corners fix the stage's extent, and so the scenery.
    let stage = format!(
        r#"format = 1
name = "Screened"
start.position = [0, 0.5, 0]
object = [
  {{ position = [0, -0.5, 0], shape.box = [30, 1, 30] }},
  {{ position = [14, 5, 14], shape.box = [1, 10, 1] }},
  {objects}
]"#
    );
    let sandbox = Sandbox::new();
    sandbox.write("screened.toml", stage);
    let shot = sandbox.run("shot screened.toml -o screened.png --window 320x180 --quality low");
    let picture = image::open(sandbox.path("screened.png")).unwrap_or_else(|_| panic!("{}", shot.stderr));
    picture.crop_imm(146, 111, 28, 28).into_rgb8()
}

#[test]
fn nothing_that_the_camera_goes_through_hides_the_ball() {
    let screens = [
        "{ position = [0, 1, 1.2], shape.box = [4, 2, 0.2], body = 'none' }",
        "{ position = [0, 1.4, 1.6], shape.box = [0.7, 0.7, 0.7], prop = {} }",
        "{ position = [0, 2.2, 3], shape.sphere = 1, body = 'none' }",
        "{ position = [1.65, 0, 2], goal.model = 'gate' }",
        "{ position = [0, 1.6, 2], pickup = {} }",
    ];
    let screened = ball_behind(&screens.join(",\n"));
    assert!(pixels_that_differ(&screened, &ball_behind("")) < 30);
}

/// The middle of an arena's white floor. The second ball starts at `second`, above the eye.
fn floor_under_a_ball(second: &str) -> RgbImage {
    let stage = format!(
        r##"format = 1
name = "Shadow"
start.position = [9, 0.5, 9]
party = {{ modes = ["sumo"], start = [{{ position = [9, 0.5, 9] }}, {{ position = {second} }}] }}
object = [{{ position = [0, -0.5, 0], shape.box = [30, 1, 30], look = {{ colour = "#ffffff", pattern = "plain" }} }}]"##
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", stage);
    let shot = sandbox.run("shot a.toml -o a.png --eye 0,3,1 --target 0,0,0 --window 320x180 --quality low");
    image::open(sandbox.path("a.png")).unwrap_or_else(|_| panic!("{}", shot.stderr)).into_rgb8()
}

#[test]
fn another_players_ball_has_a_shadow_straight_down() {
    let shaded = floor_under_a_ball("[0, 8, 0]");
    let bare = floor_under_a_ball("[-9, 8, 9]");
    assert!(shaded[(160, 90)][0] < bare[(160, 90)][0] - 50);
    assert!((1000..4000).contains(&pixels_that_differ(&shaded, &bare)));
}
