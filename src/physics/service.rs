use super::{BALL_RADIUS, Body, Form, Role, Surface};
use crate::geometry::{Tree, Triangle};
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
    pub(super) fixed: Vec<Fixed>,
    pub(super) fixed_tree: Tree,
    /// All other bodies, with a tree of their reaches.
    pub(super) free: Vec<Free>,
    pub(super) free_tree: Tree,
    /// Where a ray along *down* can matter, and the longest that does.
    pub(super) sensed: (Bounds, f64),
}

#[derive(Debug)]
pub(super) struct Fixed {
    pub triangle: Triangle,
    pub body: u32,
    /// Which of its mesh's triangles this is.
    pub index: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Free {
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
        let (mut fixed, mut free) = (Vec::new(), Vec::new());
        let (mut extent, mut sensed) = (Bounds::EMPTY, (Bounds::EMPTY, 0.0_f64));
        for (id, body) in bodies.iter().enumerate() {
            let frame = poses.frame(scene, start, body.owner, 1.0);
            let reach = scene.reach(body.owner, &frame, |place| body.form.bounds_in(place));
            extent = extent.join(reach);
            let margin = match (&body.role, &body.form) {
                (Role::Hard(surface), _) if surface.yielding => 2.0 * BALL_RADIUS,
                (_, Form::Reach(radius)) => *radius,
                (Role::Trigger(sensing), _) if sensing.depth => BALL_RADIUS,
                _ => 0.0,
            };
            if let Role::Hard(surface) = &body.role
                && surface.sensed_from > 0.0
            {
                sensed = (sensed.0.join(reach.grown(surface.sensed_from + margin)), sensed.1.max(surface.sensed_from));
            }
            let is_fixed = !scene.moves(body.owner) && !scene.can_hide(body.owner);
            match (&body.role, &body.form) {
                (Role::Hard(surface), Form::Mesh(mesh)) if is_fixed && !surface.yielding => {
                    fixed.extend((0..mesh.triangles.len()).map(|index| Fixed {
                        triangle: Triangle::new(mesh.corners(index).map(|corner| frame.place.transform_point3(corner))),
                        body: id as u32,
                        index: index as u32,
                    }));
                }
                (role, form) => {
                    if let Form::Mesh(mesh) = form {
                        // Built now, so that no tick has to.
                        mesh.tree();
                    }
                    let motions = scene.chain(body.owner).filter_map(|node| node.motion.as_ref());
                    let turn_rate = motions.map(|motion| motion.turn_rate()).sum();
                    free.push(Free {
                        body: id,
                        hard: matches!(role, Role::Hard(_)),
                        reach: reach.grown(margin),
                        turn_rate,
                    });
                }
            }
        }
        let fixed_tree = Tree::new(fixed.len(), |item| fixed[item].triangle.bounds());
        let free_tree = Tree::new(free.len(), |item| free[item].reach);
        Self { bodies, extent, fixed, fixed_tree, free, free_tree, sensed }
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
        self.free_tree.within(region, |item| {
            let free = &self.free[item];
            found |= free.reach.meets(region) && scene.moves(self.bodies[free.body].owner);
        });
        found
    }

    /// Visits the owner of each hard body that moves, and can ever be in `region`.
    pub fn movers_in(&self, scene: &Scene, region: Bounds, mut visit: impl FnMut(usize)) {
        self.free_tree.within(region, |item| {
            let (free, owner) = (&self.free[item], self.bodies[self.free[item].body].owner);
            if free.hard && free.reach.meets(region) && scene.moves(owner) {
                visit(owner);
            }
        });
    }
}
