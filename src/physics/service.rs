use super::room::Solid;
use super::{BALL_RADIUS, Body, Collider, Door, Meter, Role, Space, Surface};
use crate::geometry::{Bvh, Mesh, Triangle};
use crate::math::{Bounds, DVec3, is_uniform};
use crate::pausing::pause;
use crate::scene::{Poses, Scene, Timeline};

/// On a stage with no more hard triangles than this, the meshes' shells are found at load, so that no tick has to.
const MOST_PREPARED_TRIANGLES: usize = 200_000;

/// The most work that a load spends on looking for rooms.
const ROOM_WORK: u64 = 4_000_000;
/// A still mesh of more triangles than this is not copied among the static triangles, which take 120 bytes each.
const LARGEST_STATIC_MESH: usize = 2_000_000;

/// Every collision body of a stage, indexed for the step. It never changes after loading.
#[derive(Debug)]
pub(crate) struct Service {
    /// In the order of the stage's file, which breaks every tie.
    pub bodies: Vec<Body>,
    /// For each body.
    pub(crate) traits: Vec<BodyTraits>,
    /// The closed shapes that the stage is played inside, in order. They count as hollow.
    pub(super) rooms: Vec<Solid>,
    /// A box round wherever any body may be.
    pub extent: Bounds,
    /// The hard triangles that never move or hide, in world space.
    pub(super) static_triangles: Vec<StaticTriangle>,
    pub(super) static_bvh: Bvh,
    /// All other bodies, with a BVH of their reaches.
    pub(super) proxies: Vec<BodyProxy>,
    pub(super) proxy_bvh: Bvh,
    /// Whether any of them moves, or can appear.
    pub(super) has_movers: bool,
    /// Outside this box, a ray along *down* hits nothing that wants to know.
    pub(super) down_ray_region: Bounds,
    /// The longest such ray that any surface asks for.
    pub(super) down_ray_length: f64,
}

/// What follows from where a body is in the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyTraits {
    /// Whether its triangles are among the static ones.
    pub is_static: bool,
    /// Whether the ball is held to it from facet to facet, as `curve.rs` explains.
    pub is_followed: bool,
    pub turns: bool,
    /// Whether it is hard, and does nothing to a ball that rolls on it but bear it and drag it.
    pub is_plain: bool,
}

#[derive(Debug)]
pub(super) struct StaticTriangle {
    pub triangle: Triangle,
    pub body: u32,
    /// Which of its mesh's triangles this is.
    pub index: u32,
}

/// The broad phase's entry for a body that is not static triangles: a trigger, a sphere, or one that can move, hide or
/// yield.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyProxy {
    pub body: usize,
    pub hard: bool,
    /// Wherever the body may be or, for a trigger, may notice the centre.
    pub reach: Bounds,
    /// An upper bound, in degrees per second.
    pub turn_rate: f64,
    /// Whether it or an ancestor has an animation, or another movement that can turn back within a tick.
    pub is_keyed: bool,
    /// Whether it can appear, or be put somewhere new, between two ticks.
    pub can_jump: bool,
    /// How many ancestors are consulted to place it, or to learn whether it is shown.
    pub depth: u32,
}

impl BodyProxy {
    /// The work of looking at it once.
    #[inline]
    pub fn work(&self) -> usize {
        1 + self.depth as usize / 8
    }
}

/// A body's mesh, if it is hard and never moves, hides or yields.
fn static_mesh<'a>(body: &'a Body, scene: &Scene) -> Option<&'a Mesh> {
    let (Role::Hard(surface), Collider::Mesh(mesh)) = (&body.role, &body.collider) else { return None };
    (!surface.yielding
        && mesh.triangles.len() <= LARGEST_STATIC_MESH
        && !scene.moves(body.owner)
        && !scene.can_hide(body.owner))
    .then_some(mesh)
}

impl Service {
    pub async fn new(bodies: Vec<Body>, scene: &Scene, start: &Timeline) -> Self {
        let mut poses = Poses::new(scene);
        // A list that grew by doubling could take nearly twice the memory, which is most of a large stage's.
        let static_meshes = bodies.iter().filter_map(|body| static_mesh(body, scene));
        let mut static_triangles = Vec::with_capacity(static_meshes.map(|mesh| mesh.triangles.len()).sum());
        let mut proxies = Vec::new();
        let mut traits = Vec::with_capacity(bodies.len());
        let lineages = scene.lineages();
        let mut extent = Bounds::EMPTY;
        let mut down_ray_region = Bounds::EMPTY;
        let mut down_ray_length = 0.0_f64;
        for (id, body) in bodies.iter().enumerate() {
            pause().await;
            let frame = poses.frame(scene, start, body.owner, 1.0);
            let reach = scene.reach(body.owner, &frame, |place| body.collider.bounds_in(place));
            extent = extent.join(reach);
            let margin = match (&body.role, &body.collider) {
                (Role::Hard(surface), _) if surface.yielding => 2.0 * BALL_RADIUS,
                (_, Collider::Reach(radius)) => *radius,
                (Role::Trigger(sensing), _) if sensing.depth => BALL_RADIUS,
                _ => 0.0,
            };
            if let Role::Hard(surface) = &body.role
                && surface.sensed_from > 0.0
            {
                down_ray_region = down_ray_region.join(reach.grown(surface.sensed_from + margin));
                down_ray_length = down_ray_length.max(surface.sensed_from);
            }
            let lineage = lineages[body.owner];
            let is_stretched = lineage.is_rescaled || !is_uniform(frame.place.matrix3);
            let hard_mesh = match (&body.role, &body.collider) {
                (Role::Hard(surface), Collider::Mesh(mesh)) => Some((surface, mesh)),
                _ => None,
            };
            let is_static = static_mesh(body, scene).is_some();
            let is_odd_curve = hard_mesh.is_some_and(|(_, mesh)| {
                mesh.curved
                    && (lineage.turn_rate > 0.0 || is_stretched || mesh.is_coarse_tube() || !mesh.normals.is_empty())
            });
            let is_followed =
                matches!(&body.role, Role::Hard(surface) if !surface.adhesive && (surface.attracts || is_odd_curve));
            let is_plain = !is_followed && matches!(&body.role, Role::Hard(surface) if surface.is_plain());
            traits.push(BodyTraits { is_static, is_followed, is_plain, turns: lineage.turn_rate > 0.0 });
            match (&body.role, &body.collider) {
                (_, Collider::Mesh(mesh)) if is_static => {
                    static_triangles.extend((0..mesh.triangles.len()).map(|index| StaticTriangle {
                        triangle: Triangle::new(mesh.corners(index).map(|corner| frame.place.transform_point3(corner))),
                        body: id as u32,
                        index: index as u32,
                    }));
                }
                (role, collider) => {
                    if let Collider::Mesh(mesh) = collider {
                        // Built now, so that no tick has to.
                        mesh.prepare_queries().await;
                    }
                    proxies.push(BodyProxy {
                        body: id,
                        hard: matches!(role, Role::Hard(_)),
                        reach: reach.grown(margin),
                        turn_rate: lineage.turn_rate,
                        is_keyed: lineage.is_keyed,
                        can_jump: lineage.can_jump || scene.can_hide(body.owner),
                        depth: lineage.depth,
                    });
                }
            }
        }
        let static_bvh = Bvh::new(static_triangles.len(), |item| static_triangles[item].triangle.bounds()).await;
        let proxy_bvh = Bvh::new(proxies.len(), |item| proxies[item].reach).await;
        let has_movers = proxies.iter().any(|proxy| proxy.can_jump || scene.moves(bodies[proxy.body].owner));
        Self {
            has_movers,
            rooms: Vec::new(),
            bodies,
            traits,
            extent,
            static_triangles,
            static_bvh,
            proxies,
            proxy_bvh,
            down_ray_region,
            down_ray_length,
        }
    }

    /// Takes as hollow each closed shape that holds a way in and a way out, as the stage first stands.
    pub fn find_rooms(&mut self, scene: &Scene, timeline: &Timeline, doors: impl Iterator<Item = Door>) {
        let poses = &mut Poses::new(scene);
        let meter = &mut Meter::allowing(ROOM_WORK);
        self.rooms = Space { service: self, scene, timeline, poses, meter, sunk: DVec3::ZERO }.rooms(doors);
    }

    /// Does at load what the first search for a solid would do in a tick, unless the stage is very large.
    /// `has_teleports` says whether any mechanic moves the ball to another place.
    pub async fn prepare_solids(&self, has_teleports: bool) {
        let meshes = self.bodies.iter().filter(|body| body.is_hard()).filter_map(|body| body.collider.mesh());
        let is_needed = has_teleports || self.proxies.iter().any(|proxy| proxy.hard && proxy.can_jump);
        if is_needed && meshes.clone().map(|mesh| mesh.triangles.len()).sum::<usize>() <= MOST_PREPARED_TRIANGLES {
            for mesh in meshes {
                pause().await;
                mesh.prepare_shells();
            }
        }
    }

    /// The surface of a body that is known to be hard.
    #[inline]
    pub fn surface(&self, body: usize) -> &Surface {
        match &self.bodies[body].role {
            Role::Hard(surface) => surface,
            Role::Trigger(_) => unreachable!("only hard bodies are touched"),
        }
    }

    /// Whether a body that moves can ever be in `region`.
    pub fn has_movers_in(&self, scene: &Scene, region: Bounds) -> bool {
        let mut found = false;
        self.proxy_bvh.within(region, |item| {
            let proxy = &self.proxies[item];
            found |= proxy.reach.meets(region) && scene.moves(self.bodies[proxy.body].owner);
        });
        found
    }

    /// Visits each body that is not static triangles and can ever be in `region`.
    pub fn proxies_in(&self, region: Bounds, mut visit: impl FnMut(&BodyProxy)) {
        self.proxy_bvh.within(region, |item| {
            let proxy = &self.proxies[item];
            if proxy.reach.meets(region) {
                visit(proxy);
            }
        });
    }
}
