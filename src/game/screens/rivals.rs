//! What a time trial shows of its ghosts: their names, their gaps, the tags over them, and choosing them.

use bevy::prelude::*;
use tiltway::stage::Stage;

use super::screen::Screen;
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::play::{Character, Rival, RivalKind, Session, TimeTrial};
use crate::game::settings::{GhostChoice, Settings};
use crate::game::ui::*;
use crate::game::view::extras::{BALL_RADIUS, DrawingExtras, Picture};
use crate::game::view::{self, GhostPresence};

/// The chosen ghost, and the player's best.
const MOST_RIVALS: usize = 2;
/// The most characters that fit in a tag.
const LONGEST_NAME: usize = 12;
/// No tag is larger than this.
const TAG_SIZE: Vec2 = Vec2::new(96.0, 26.0);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(choose_ghosts);
    app.add_systems(OnEnter(Screen::TimeTrial), spawn_tags);
    app.add_systems(Update, write_tags.in_set(FrameSystems::Present));
    app.add_systems(PostUpdate, place_tags.in_set(FrameSystems::Draw).after(DrawingExtras));
}

pub fn rival_name(rival: &Rival, stage: &Stage, settings: &Settings) -> String {
    let name = match rival.kind {
        RivalKind::Medal(medal) => view::balls()[view::character_index(Character::Rival(medal), stage, settings.ball)],
        RivalKind::Best => "Best",
        RivalKind::Example => "Example",
        RivalKind::Picked => rival.player_name.as_deref().unwrap_or("Ghost"),
    };
    short(name, LONGEST_NAME)
}

/// Its medal, or a disc of its ghost's colour.
pub fn rival_icon(kind: RivalKind) -> Element {
    match kind {
        RivalKind::Medal(held) => medal(held),
        _ => row().size(13.0, 13.0).round(7.0).fill(kind.colour()).edge(INK, 1.5, 0.0),
    }
}

/// Its name and time, and how far behind it the player is.
pub fn rival_plate(rival: &Rival, stage: &Stage, settings: &Settings) -> Element {
    let words = format!("{} {}", rival_name(rival, stage, settings), clock(rival.replay.header.time));
    let (gap, colour) = gap(rival.gap());
    plate().with_all([rival_icon(rival.kind), text(words, SMALL, WHITE), text(gap, BODY, colour)])
}

#[derive(Event)]
struct GhostsChosen {
    ghost: GhostChoice,
    best_ghost_too: bool,
}

/// The widgets that choose the ghosts. A picked replay cannot be changed.
pub fn ghost_widgets(commands: &mut Commands, menu: &mut Menu, trial: &TimeTrial, settings: &Settings) -> Vec<Element> {
    let mut chosen = GhostsChosen { ghost: settings.ghost, best_ghost_too: settings.best_ghost_too };
    let mut widgets = Vec::new();
    if !trial.rivals.is_picked() {
        widgets.push(menu.choice("Ghost", &mut chosen.ghost, &GhostChoice::NAMED));
    }
    widgets.push(menu.toggle("My best too", &mut chosen.best_ghost_too));
    if chosen.ghost != settings.ghost || chosen.best_ghost_too != settings.best_ghost_too {
        commands.trigger(chosen);
    }
    widgets
}

fn choose_ghosts(chosen: On<GhostsChosen>, mut settings: ResMut<Settings>) {
    settings.ghost = chosen.ghost;
    settings.best_ghost_too = chosen.best_ghost_too;
}

/// On the node that moves a tag, and on the canvas within it. It holds an index into the view's ghosts.
#[derive(Component, Clone, Copy)]
struct RivalTag(usize);

fn spawn_tags(mut commands: Commands) {
    for tag in (0..MOST_RIVALS).map(RivalTag) {
        let node = Node { position_type: PositionType::Absolute, ..default() };
        let holder = (tag, node, Visibility::Hidden, GlobalZIndex(-1), DespawnOnExit(Screen::TimeTrial));
        commands.spawn(holder).with_child((tag, Canvas::default()));
    }
}

fn write_tags(
    trial: Single<(&TimeTrial, &Session), With<Active>>,
    mut tags: Query<(&RivalTag, &mut Canvas)>,
    settings: Res<Settings>,
) {
    let (trial, session) = *trial;
    for (&RivalTag(index), mut canvas) in &mut tags {
        let mut tag = column().size(TAG_SIZE.x, TAG_SIZE.y).align(AlignItems::Center).justify(JustifyContent::End);
        if let Some(rival) = trial.rivals.racing.get(index).filter(|_| !session.is_paused) {
            let name = badge(&rival_name(rival, &session.stage, &settings), rival.kind.colour());
            tag = tag.with(name).with(row().size(2.0, 4.0).fill(INK));
        }
        canvas.show(tag);
    }
}

/// Stands each tag over its ghost, once the camera has moved. It shows through walls, and never over the player's ball.
fn place_tags(
    picture: Single<(&Picture, &Camera, &Transform)>,
    mut tags: Query<(&RivalTag, &mut UiTransform, &mut Visibility), Without<Canvas>>,
    scale: Res<UiScale>,
) {
    let (Picture { view, .. }, camera, eye) = *picture;
    let project = |point: Vec3| Some(camera.world_to_viewport(&(*eye).into(), point).ok()? / scale.0);
    let top_of = |centre: Vec3| project(centre + eye.up() * BALL_RADIUS);
    let ball = view.state.position_at(view.fraction).as_vec3();
    let ball_area = project(ball)
        .zip(top_of(ball))
        .map(|(centre, top)| Rect::from_center_half_size(centre, Vec2::splat(centre.distance(top))));
    let tag_area = |index: usize| {
        let ghost = view.ghosts.get(index)?.position.as_vec3();
        let foot = top_of(ghost).filter(|_| GhostPresence::of(ghost, ball, eye.translation) == GhostPresence::Whole)?;
        Some(Rect::from_center_size(foot - Vec2::Y * TAG_SIZE.y / 2.0, TAG_SIZE))
    };
    let overlap = |a: Rect, b: Option<Rect>| b.is_some_and(|b| !a.intersect(b).is_empty());

    let mut areas: [_; MOST_RIVALS] = std::array::from_fn(tag_area);
    if let [Some(first), Some(second)] = &mut areas
        && overlap(*first, Some(*second))
    {
        *second = Rect::from_center_size(Vec2::new(second.center().x, first.center().y - TAG_SIZE.y), TAG_SIZE);
    }
    for (&RivalTag(index), mut transform, mut visibility) in &mut tags {
        let area = areas[index].filter(|&area| !overlap(area, ball_area));
        visibility.set_if_neq(if area.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(area) = area {
            transform.translation = Val2::px(area.min.x, area.min.y);
        }
    }
}
