//! Whether a place is inside a solid, and the nearest place that has room for the ball.

use std::collections::BTreeMap;

use super::tolerances::{FIT, START_SLACK};
use super::{BALL_RADIUS, Collider, Space};
use crate::geometry::{ShellCrossing, Triangle};
use crate::math::{Bounds, DVec3};

/// Any ray from inside a solid meets it. This one is near to straight up, where most stages have least.
const WAY_OUT: DVec3 = DVec3::new(0.0313, 0.9987, 0.0402);
/// How many pushes, each from the nearest surface, a ball is given to settle in a corner.
const MOST_PUSHES: usize = 24;
/// How many of a solid's nearest points are tried as exits.
const MOST_EXITS: usize = 64;
/// Metres at which room is sought all round a ball that has no exit.
const DISTANCES: [f64; 8] = [0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];

/// Metres beneath a ball within which it has a floor.
const FLOOR_REACH: f64 = 3.0;

/// A sphere, or one shell of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Solid {
    body: usize,
    shell: u32,
}

/// A way into or out of a room.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Door {
    /// The ball's centre.
    Start(DVec3),
    /// Its object.
    Goal(usize),
    /// Its object.
    Wormhole(usize),
}

/// The buffers of a search.
#[derive(Clone, Debug)]
pub(crate) struct SolidSearch {
    bodies: Vec<usize>,
    crossings: Vec<ShellCrossing>,
    /// Round the last point that was tested, in order.
    found: Vec<Solid>,
    /// Round the ball that room is sought for, in order.
    enclosing: Vec<Solid>,
    /// Points on their surfaces.
    exits: Vec<DVec3>,
}

impl SolidSearch {
    pub fn new() -> Self {
        Self {
            bodies: Vec::with_capacity(64),
            crossings: Vec::with_capacity(32),
            found: Vec::with_capacity(8),
            enclosing: Vec::with_capacity(8),
            exits: Vec::with_capacity(MOST_EXITS + 1),
        }
    }
}

impl Space<'_> {
    /// The first hard body that has a point inside it.
    pub fn solid_at(&mut self, fraction: f64, point: DVec3, search: &mut SolidSearch) -> Option<usize> {
        self.list_solids(fraction, point, search);
        search.found.retain(|solid| self.service.rooms.binary_search(solid).is_err());
        search.found.first().map(|solid| solid.body)
    }

    /// Whether a point is in a solid that counts as a room.
    pub fn is_in_room(&mut self, point: DVec3, search: &mut SolidSearch) -> bool {
        self.list_solids(1.0, point, search);
        search.found.iter().any(|solid| self.service.rooms.binary_search(solid).is_ok())
    }

    /// Lists the solids round a point in `search.found`, and the rooms among them too.
    fn list_solids(&mut self, fraction: f64, point: DVec3, search: &mut SolidSearch) {
        let service = self.service;
        let SolidSearch { bodies, crossings, found, .. } = search;
        found.clear();
        let spot = Bounds::around(point, 0.0);
        // Quicksand is lowered by up to the ball's diameter.
        let extent = service.extent.grown(2.0 * BALL_RADIUS);
        if !extent.holds(spot) {
            return;
        }
        bodies.clear();
        let ray = WAY_OUT * (extent.max.y - point.y) / WAY_OUT.y;
        let static_visits = service.static_bvh.along(point, ray, |item| {
            let fixed = &service.static_triangles[item];
            if bodies.last() != Some(&(fixed.body as usize)) && fixed.triangle.crossing(point, ray).is_some() {
                bodies.push(fixed.body as usize);
            }
        });
        let proxy_visits = service.proxy_bvh.within(spot, |item| {
            if self.is_hard_and_in(&service.proxies[item], spot) {
                bodies.push(service.proxies[item].body);
            }
        });
        self.meter.charge(static_visits + proxy_visits);
        bodies.sort_unstable();
        bodies.dedup();
        for &body in bodies.iter() {
            let local = self.hard_transform(body, fraction).inverse().transform_point3(point);
            match &service.bodies[body].collider {
                Collider::Mesh(mesh) => {
                    let visits = mesh.solid_shells(local, crossings, |shell| found.push(Solid { body, shell }));
                    self.meter.charge(1 + visits);
                }
                sphere if sphere.contains(local, self.meter) => found.push(Solid { body, shell: 0 }),
                _ => {}
            }
        }
    }

    /// Whether a ball at `centre` is in a solid, or is further into a surface than rounded figures would put it.
    pub fn is_buried(&mut self, centre: DVec3, search: &mut SolidSearch) -> bool {
        self.nearest(centre, BALL_RADIUS - START_SLACK, |_| true).is_some()
            || self.solid_at(1.0, centre, search).is_some()
    }

    /// The solids that are rooms, in order: each holds both a way in and a way out. A stage that is played inside a
    /// closed shape means that shape as a room, whichever way its faces turn.
    pub fn rooms(&mut self, doors: impl Iterator<Item = Door>) -> Vec<Solid> {
        let mut search = SolidSearch::new();
        let mut doors_of = BTreeMap::<Solid, Vec<Door>>::new();
        for door in doors {
            let centre = match door {
                Door::Start(centre) => centre,
                Door::Goal(object) | Door::Wormhole(object) => {
                    let frame = self.frame(object, 1.0);
                    frame.origin() + frame.turn.y_axis * BALL_RADIUS
                }
            };
            // A start or a wormhole that has no room is only misplaced.
            let is_clear = |space: &mut Self| space.nearest(centre, BALL_RADIUS - START_SLACK, |_| true).is_none();
            if self.meter.is_exhausted() || !matches!(door, Door::Goal(_)) && !is_clear(self) {
                continue;
            }
            self.solid_at(1.0, centre, &mut search);
            // A sphere pushes the ball out from anywhere inside it.
            for &solid in search.found.iter().filter(|solid| self.service.bodies[solid.body].collider.mesh().is_some())
            {
                doors_of.entry(solid).or_default().push(door);
            }
        }
        let is_room = |doors: &[Door]| doors.len() > 1 && doors.iter().any(|door| !matches!(door, Door::Goal(_)));
        doors_of.into_iter().filter(|(_, doors)| is_room(doors)).map(|(solid, _)| solid).collect()
    }

    /// Pushes a ball out of the surfaces that it overlaps, without taking its centre through any. Gives `None` if
    /// they leave it no room.
    pub fn settle(&mut self, fraction: f64, from: DVec3) -> Option<DVec3> {
        let mut centre = from;
        for _ in 0..MOST_PUSHES {
            let Some((_, near)) = self.nearest_at(fraction, centre, BALL_RADIUS - FIT, |_| true) else {
                let is_reached = centre == from || self.cast_ray(fraction, from, centre - from, |_| true).is_none();
                return is_reached.then_some(centre);
            };
            if self.meter.is_exhausted() {
                break;
            }
            centre = near + (centre - near).try_normalize()? * BALL_RADIUS;
        }
        None
    }

    /// The nearest place with room for a ball that is inside solids, or is squeezed. A straight line leads there
    /// through no surface but theirs. The nearest side of a crate is often its bottom, which is over a floor.
    /// With `needs_floor`, the ball must have something beneath it there.
    pub fn room_near(
        &mut self,
        fraction: f64,
        centre: DVec3,
        up: DVec3,
        needs_floor: bool,
        search: &mut SolidSearch,
    ) -> Option<DVec3> {
        let floor_line = needs_floor.then_some(-up * FLOOR_REACH);
        self.solid_at(fraction, centre, search);
        search.enclosing.clone_from(&search.found);
        self.list_exits(fraction, centre, search);
        for index in 0..search.exits.len() {
            let side = search.exits[index];
            // From a surface itself there is no telling which way is out.
            let ways = (side - centre).try_normalize().map_or([Some(up), Some(-up)], |out| [Some(out), None]);
            for out in ways.into_iter().flatten() {
                if let Some(room) = self.room_at(fraction, centre, side + out * BALL_RADIUS, floor_line, search) {
                    return Some(room);
                }
            }
        }
        let neighbours = (0..27).map(|k| DVec3::from([k % 3, k / 3 % 3, k / 9].map(|n| f64::from(n) - 1.0)));
        let ways = [up].into_iter().chain(neighbours.filter_map(DVec3::try_normalize));
        // The nearest points of a large solid may all be under a floor, so its surface is also sought in each direction.
        search.exits.clear();
        for way in ways.clone() {
            let is_enclosing = |body: usize| search.enclosing.binary_search_by_key(&body, |solid| solid.body).is_ok();
            let line = way * self.service.extent.size().length();
            if let Some(hit) = self.cast_ray(fraction, centre, line, is_enclosing) {
                search.exits.push(centre + line * hit.along - hit.normal * BALL_RADIUS);
            }
        }
        search.exits.sort_unstable_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
        for index in 0..search.exits.len() {
            if let Some(room) = self.room_at(fraction, centre, search.exits[index], floor_line, search) {
                return Some(room);
            }
        }
        let mut places = DISTANCES.into_iter().flat_map(|far| ways.clone().map(move |way| centre + way * far));
        places.find_map(|place| self.room_at(fraction, centre, place, floor_line, search))
    }

    /// The first place with room for the ball on the way up from `centre`, through whatever is there.
    pub fn room_above(&mut self, fraction: f64, centre: DVec3, up: DVec3, search: &mut SolidSearch) -> Option<DVec3> {
        // The steps grow, so that they soon pass the top of any stage.
        let mut height = BALL_RADIUS;
        while !self.meter.is_exhausted() {
            let room = self.settle(fraction, centre + up * height);
            if room.is_some_and(|room| self.solid_at(fraction, room, search).is_none()) {
                return room;
            }
            height += BALL_RADIUS.max(0.05 * height);
        }
        None
    }

    /// Lists the nearest points of the enclosing solids' triangles, from the nearest.
    fn list_exits(&mut self, fraction: f64, centre: DVec3, search: &mut SolidSearch) {
        let service = self.service;
        let SolidSearch { enclosing, exits, .. } = search;
        exits.clear();
        let mut offer = |side: DVec3| {
            let place = exits.partition_point(|exit| exit.distance(centre) <= side.distance(centre));
            if place < MOST_EXITS && !exits.iter().any(|exit| exit.abs_diff_eq(side, FIT)) {
                exits.insert(place, side);
                exits.truncate(MOST_EXITS);
            }
        };
        for solids in enclosing.chunk_by(|a, b| a.body == b.body) {
            let collider = &service.bodies[solids[0].body].collider;
            let place = self.hard_transform(solids[0].body, fraction);
            let Some(mesh) = collider.mesh() else {
                offer(collider.nearest(&place, centre, 0.0, self.meter).unwrap_or(centre));
                continue;
            };
            self.meter.charge(mesh.triangles.len() / 4);
            for index in 0..mesh.triangles.len() {
                if solids.binary_search_by_key(&mesh.shell_of(index), |solid| solid.shell).is_ok() {
                    let triangle = Triangle::new(mesh.corners(index).map(|corner| place.transform_point3(corner)));
                    offer(triangle.closest(centre).0);
                }
            }
        }
    }

    /// Where a ball from `centre` would come to rest if it were put at `place`, if it can get there and has room.
    /// Any `floor_line` from there must meet something.
    fn room_at(
        &mut self,
        fraction: f64,
        centre: DVec3,
        place: DVec3,
        floor_line: Option<DVec3>,
        search: &mut SolidSearch,
    ) -> Option<DVec3> {
        if self.meter.is_exhausted() {
            return None;
        }
        let room = self.settle(fraction, place)?;
        if let Some(line) = floor_line {
            self.cast_ray(fraction, room, line, |_| true)?;
        }
        let service = self.service;
        let mut is_barred = false;
        self.each_crossing(fraction, centre, room - centre, |hit| {
            let is_enclosing = search.enclosing.binary_search_by_key(&hit.body, |solid| solid.body).is_ok();
            let shell = || service.bodies[hit.body].collider.mesh().map_or(0, |mesh| mesh.shell_of(hit.index));
            is_barred |=
                !is_enclosing || search.enclosing.binary_search(&Solid { body: hit.body, shell: shell() }).is_err();
        });
        (!is_barred && self.solid_at(fraction, room, search).is_none()).then_some(room)
    }
}
