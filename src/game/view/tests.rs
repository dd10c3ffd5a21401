//! What the view's tests share.

use std::path::Path;
use std::sync::Arc;

use tiltway::camera::Chase;
use tiltway::sim::State;
use tiltway::source::Memory;
use tiltway::stage::Stage;

use super::component::View;

/// The start of a stage whose ball is at the origin, and whose file goes on with `rest`.
pub fn view_of(rest: &str) -> View {
    let text = format!("format = 1\nname = 'Test'\nstart.position = [0, 0, 0]\n{rest}");
    let stage = Arc::new(Stage::load(&Memory([("a".into(), text.into())].into()), Path::new("a")).unwrap());
    View::new(stage.clone(), Chase::new(&stage, &State::new(&stage)).eye(1.0))
}
