// Thins out what the camera does not avoid, where it would hide the ball or fill the screen.
#define_import_path tiltway::fading

#import tiltway::basics::{around, view}

const BALL_RADIUS = 0.5;
// The radii, at the ball, of the cone in which nothing is left and of the one outside which all is.
const CLEAR_RADIUS = 0.75;
const WHOLE_RADIUS = 1.35;
// The same, as metres from the eye.
const CLEAR_DISTANCE = 1.3;
const WHOLE_DISTANCE = 2.1;

// How much is left of a surface at this place, from 0 to 1.
fn presence(position: vec3<f32>) -> f32 {
    let line = position - view.world_position;
    let to_ball = around.ball.centre - view.world_position;
    // 0 at the eye, and 1 at the ball.
    let along = dot(line, to_ball) / dot(to_ball, to_ball);
    let aside = length(line - to_ball * along) / max(along, 0.001);
    let from_ball = position - around.ball.centre;
    // A mat under the ball keeps all but what would really cover it.
    let raised = saturate(1.6 - 4.0 * dot(from_ball, around.ball.down));
    let clear_radius = mix(BALL_RADIUS, CLEAR_RADIUS, raised);
    let whole_radius = mix(BALL_RADIUS + 0.01, WHOLE_RADIUS, raised);
    let beside = saturate((aside - clear_radius) / (whole_radius - clear_radius));
    let beyond = saturate((along - 0.97) * 12.0);
    let far = saturate((length(line) - CLEAR_DISTANCE * raised) / (WHOLE_DISTANCE - CLEAR_DISTANCE));
    return max(min(beside, far), beyond);
}

// An even scatter of values from 0 to 1 over the pixels: the ordered matrix of 4 by 4.
fn threshold(pixel: vec2<f32>) -> f32 {
    let coarse = floor(pixel * 0.5);
    let fine = floor(pixel);
    return fract(fine.x * 0.5 + fine.y * fine.y * 0.75) + fract(coarse.x * 0.5 + coarse.y * coarse.y * 0.75) * 0.25;
}

fn is_faded_out(position: vec3<f32>, pixel: vec2<f32>) -> bool {
    return around.ball.reach > 0.0 && presence(position) <= threshold(pixel % 4.0);
}
