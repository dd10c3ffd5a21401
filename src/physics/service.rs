use super::{BALL_RADIUS, Body, Collider, Role, Surface};
use crate::geometry::{Bvh, Triangle};
use crate::math::Bounds;
use crate::scene::{Poses, Scene, Timeline};

/// Every collision body of a stage, indexed for the step. It never changes after loading.
#[derive(Debug)]
pub(crate) struct Service {
    /// In the order of the stage's file, which breaks every tie.
    pub bodies: Vec<Body>,
    /// A box round wherever any body may be.
    pub extent: Bounds,
    /// The hard triangles that never move or hide, in world space.
    pub(super) static_triangles: Vec<StaticTriangle>,
    pub(super) static_bvh: Bvh,
    /// All other bodies, with a BVH of their reaches.
    pub(super) proxies: Vec<BodyProxy>,
    pub(super) proxy_bvh: Bvh,
    /// Outside this box, a ray along *down* hits nothing that wants to know.
    pub(super) down_ray_region: Bounds,
    /// The longest such ray that any surface asks for.
    pub(super) down_ray_length: f64,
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
pub(super) struct BodyProxy {
    pub body: usize,
    pub hard: bool,
    /// Wherever the body may be or, for a trigger, may notice the centre.
    pub reach: Bounds,
    /// An upper bound, in degrees per second.
    pub turn_rate: f64,
}

impl Service {
    pub fn new(bodies: Vec<Body>, scene: &Scene, start: &Timeline) -> Self {
        let mut poses = Poses::new(scene);
        let mut static_triangles = Vec::new();
        let mut proxies = Vec::new();
        let mut extent = Bounds::EMPTY;
        let mut down_ray_region = Bounds::EMPTY;
        let mut down_ray_length = 0.0_f64;
        for (id, body) in bodies.iter().enumerate() {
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
            let is_static = !scene.moves(body.owner) && !scene.can_hide(body.owner);
            match (&body.role, &body.collider) {
                (Role::Hard(surface), Collider::Mesh(mesh)) if is_static && !surface.yielding => {
                    static_triangles.extend((0..mesh.triangles.len()).map(|index| StaticTriangle {
                        triangle: Triangle::new(mesh.corners(index).map(|corner| frame.place.transform_point3(corner))),
                        body: id as u32,
                        index: index as u32,
                    }));
                }
                (role, collider) => {
                    if let Collider::Mesh(mesh) = collider {
                        // Built now, so that no tick has to.
                        mesh.bvh();
                    }
                    let motions = scene.chain(body.owner).filter_map(|node| node.motion.as_ref());
                    let turn_rate = motions.map(|motion| motion.turn_rate()).sum();
                    proxies.push(BodyProxy {
                        body: id,
                        hard: matches!(role, Role::Hard(_)),
                        reach: reach.grown(margin),
                        turn_rate,
                    });
                }
            }
        }
        let static_bvh = Bvh::new(static_triangles.len(), |item| static_triangles[item].triangle.bounds());
        let proxy_bvh = Bvh::new(proxies.len(), |item| proxies[item].reach);
        Self { bodies, extent, static_triangles, static_bvh, proxies, proxy_bvh, down_ray_region, down_ray_length }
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

    /// Visits the owner of each hard body that moves, and can ever be in `region`.
    pub fn movers_in(&self, scene: &Scene, region: Bounds, mut visit: impl FnMut(usize)) {
        self.proxy_bvh.within(region, |item| {
            let proxy = &self.proxies[item];
            let owner = self.bodies[self.proxies[item].body].owner;
            if proxy.hard && proxy.reach.meets(region) && scene.moves(owner) {
                visit(owner);
            }
        });
    }
}
