//! The overlays that are lines. Each has a budget, spent on what is nearest, so a huge stage costs no more.

use std::sync::{Arc, Weak};

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::mechanics::{Goal, Mechanic};
use tiltway::scene::Frame;
use tiltway::sim::{Layout, State};
use tiltway::stage::Stage;

use super::{Layer, Overlays, Pen, Sketch, bounds_of};
use crate::game::ui::{CORAL, GRAPE, INK, MINT, SKY, SUN, TANGERINE, WHITE};
use crate::game::view::View;

const MOST_WIRES: usize = 9000;
/// Of forces, of moving parts and of links.
const MOST_OF_A_KIND: usize = 96;
const POINTS_A_PATH: u32 = 48;
/// The nearest objects are chosen again when the focus has gone this far.
const STRIDE: f64 = 40.0;

pub const KINDS: [(&str, Color); 3] = [("still", INK), ("moving", TANGERINE), ("trigger", MINT)];

type Draw = fn(&mut Survey, &View, &mut Sketch);

/// What is worth drawing near one place on one stage.
pub struct Survey {
    stage: Weak<Stage>,
    centre: DVec3,
    layout: Layout,
    /// The objects that have a [`Force`].
    forces: Vec<usize>,
    paths: Vec<Vec<DVec3>>,
    links: Vec<(usize, usize)>,
}

/// What a mechanic does to the ball without touching it.
enum Force {
    Wind { velocity: DVec3 },
    Magnet { range: f64, pushes: bool },
}

impl Force {
    fn of(mechanic: &Mechanic) -> Option<Self> {
        match mechanic {
            Mechanic::Wind(wind) => Some(Self::Wind { velocity: wind.velocity }),
            Mechanic::Magnet(magnet) => Some(Self::Magnet { range: magnet.range, pushes: magnet.pushes }),
            Mechanic::Goal(_)
            | Mechanic::Surface(_)
            | Mechanic::Conveyor(_)
            | Mechanic::Spring(_)
            | Mechanic::Bumper(_)
            | Mechanic::Sticky(_)
            | Mechanic::Quicksand(_)
            | Mechanic::Seesaw(_)
            | Mechanic::GravityFloor(_)
            | Mechanic::GravityVolume(_)
            | Mechanic::FallOut(_)
            | Mechanic::Pickup(_)
            | Mechanic::Wormhole(_)
            | Mechanic::Checkpoint(_)
            | Mechanic::Prop(_) => None,
        }
    }

    fn draw(self, sketch: &mut Sketch, frame: &Frame, bounds: Bounds) {
        match self {
            Self::Magnet { range, pushes } => {
                let length = if pushes { range / 4.0 } else { -range / 4.0 };
                for axis in DVec3::AXES {
                    sketch.ring(Pen::Thin(SKY), frame.origin(), axis, range);
                    for outwards in [axis, -axis] {
                        sketch.arrow(
                            Pen::Over(SKY),
                            frame.origin() + outwards * (0.75 * range - length / 2.0),
                            outwards * length,
                        );
                    }
                }
            }
            Self::Wind { velocity } => {
                let line = (frame.turn * velocity / 6.0).clamp_length_max(4.0);
                sketch.cuboid(Pen::Thin(SKY), bounds, &frame.place);
                for corner in bounds.corners() {
                    let middle = frame.place.transform_point3(corner.lerp(bounds.centre(), 0.55));
                    sketch.arrow(Pen::Over(SKY), middle - line / 2.0, line);
                }
            }
        }
    }
}

pub fn draw(overlays: Res<Overlays>, views: Query<&View>, mut sketch: ResMut<Sketch>, mut kept: Local<Option<Survey>>) {
    let is_wanted = overlays.is_open || overlays.editing.is_some();
    let Some(view) = views.iter().find(|view| view.seat.index == 0 && is_wanted) else { return };
    let focus = overlays.editing.map_or(view.state.position(), |editing| editing.focus);
    kept.take_if(|survey| survey.stage.as_ptr() != Arc::as_ptr(&view.stage) || survey.centre.distance(focus) > STRIDE);
    let survey = kept.get_or_insert_with(|| Survey::new(view, focus));
    let layers: [(Layer, Draw); 6] = [
        (Layer::Contacts, Survey::contacts),
        (Layer::Traces, Survey::traces),
        (Layer::GravityRay, Survey::gravity_ray),
        (Layer::Wind, Survey::forces),
        (Layer::Paths, Survey::paths),
        (Layer::Links, Survey::links),
    ];
    layers.iter().filter(|(layer, _)| overlays.shows(*layer)).for_each(|(_, draw)| draw(survey, view, &mut sketch));
    if overlays.shows(Layer::Bodies) {
        for wire in survey.layout.wires(&view.stage, &view.state, focus, MOST_WIRES) {
            let kind = if wire.is_hard { usize::from(view.stage.objects[wire.object].moves) } else { 2 };
            sketch.line(Pen::Thin(KINDS[kind].1), wire.ends[0], wire.ends[1]);
        }
    }
}

impl Survey {
    fn new(view: &View, centre: DVec3) -> Self {
        let (stage, mut layout) = (&*view.stage, Layout::new(&view.stage));
        let mut nearest = |is_wanted: &dyn Fn(usize) -> bool| {
            let mut objects: Vec<_> = (0..stage.objects.len()).filter(|&object| is_wanted(object)).collect();
            objects.sort_by_cached_key(|&object| {
                layout.frame(stage, &view.state, object, 1.0).origin().distance(centre) as u64
            });
            objects.truncate(MOST_OF_A_KIND);
            objects
        };
        let forces = nearest(&|object| stage.objects[object].mechanics().iter().any(|it| Force::of(it).is_some()));
        let is_solid = |object: usize| stage.objects[object].body != tiltway::stage::BodyKind::None;
        let movers = nearest(&|object| {
            stage.objects[object].moves
                && stage.objects[object].part_of.is_none()
                && (is_solid(object) || stage.objects[object].has::<Goal>())
        });
        let switches = nearest(&|object| !stage.objects[object].sends_to.is_empty());
        let members = nearest(&|object| stage.objects[object].group.is_some());
        let pairs = switches.iter().flat_map(|&switch| members.iter().map(move |&member| (switch, member)));
        let is_linked = |&(switch, member): &(usize, usize)| {
            switch != member
                && stage.objects[member].group.is_some_and(|group| stage.objects[switch].sends_to.contains(&group))
        };
        let links = pairs.filter(is_linked).chain(stage.links().iter().copied()).take(MOST_OF_A_KIND).collect();
        Self {
            stage: Arc::downgrade(&view.stage),
            centre,
            paths: paths(stage, &mut layout, &movers),
            layout,
            forces,
            links,
        }
    }

    fn contacts(&mut self, view: &View, sketch: &mut Sketch) {
        for contact in self.layout.contacts(&view.stage, &view.state) {
            sketch.ring(Pen::Over(CORAL), contact.point, contact.normal, 0.12);
            sketch.arrow(Pen::Bold(CORAL), contact.point, contact.normal * 1.2);
        }
    }

    fn traces(&mut self, view: &View, sketch: &mut Sketch) {
        for trace in self.layout.traces(&view.stage, &view.state).into_iter().take(MOST_OF_A_KIND) {
            let pen = Pen::Bold(if trace.is_inside { MINT } else { WHITE });
            sketch.line(pen, trace.ends[0], trace.ends[1]);
            sketch.cross(pen, trace.ends[0], 0.05);
        }
    }

    fn gravity_ray(&mut self, view: &View, sketch: &mut Sketch) {
        let Some((line, hit)) = self.layout.gravity_ray(&view.stage, &view.state) else { return };
        let centre = view.state.position();
        sketch.arrow(Pen::Over(GRAPE), centre, hit.map_or(line, |hit| hit.point - centre));
        hit.iter().for_each(|hit| sketch.ring(Pen::Over(GRAPE), hit.point, hit.normal, 0.3));
    }

    fn forces(&mut self, view: &View, sketch: &mut Sketch) {
        for &object in self.forces.iter().filter(|&&object| view.state.is_shown(&view.stage, object)) {
            let frame = self.layout.frame(&view.stage, &view.state, object, view.fraction);
            for force in view.stage.objects[object].mechanics().iter().filter_map(Force::of) {
                force.draw(sketch, &frame, bounds_of(&view.stage, object));
            }
        }
    }

    fn paths(&mut self, _view: &View, sketch: &mut Sketch) {
        self.paths.iter().for_each(|path| sketch.strip(Pen::Thin(TANGERINE), path));
    }

    fn links(&mut self, view: &View, sketch: &mut Sketch) {
        for &(from, to) in &self.links {
            let [from, to] =
                [from, to].map(|object| self.layout.frame(&view.stage, &view.state, object, view.fraction).origin());
            let rise = DVec3::Y * (1.0 + from.distance(to) * 0.6);
            let point = |share: f64| from.lerp(to, share) + rise * share * (1.0 - share);
            sketch.strip(Pen::Over(SUN), &(0..=14).map(|step| point(f64::from(step) / 16.0)).collect::<Vec<_>>());
            sketch.arrow(Pen::Over(SUN), point(14.0 / 16.0), to - point(14.0 / 16.0));
        }
    }
}

/// Where the top corners of each object go, over a cycle of its motion.
fn paths(stage: &Stage, layout: &mut Layout, movers: &[usize]) -> Vec<Vec<DVec3>> {
    let (mut state, mut paths) = (State::rehearsal(stage, 0.0), Vec::new());
    for (object, cycle) in movers.iter().filter_map(|&object| Some((object, stage.cycle(object)?))) {
        let places = (0..=POINTS_A_PATH).map(|point| {
            // A loop has jumped back by its very end.
            state.wind_to((cycle - 0.01) * f64::from(point) / f64::from(POINTS_A_PATH));
            layout.frame(stage, &state, object, 1.0).place
        });
        let (places, bounds): (Vec<_>, _) = (places.collect(), bounds_of(stage, object));
        let corners = bounds.corners().into_iter().filter(|corner| corner.y == bounds.max.y);
        paths.extend(corners.map(|corner| places.iter().map(|place| place.transform_point3(corner)).collect()));
    }
    paths
}
