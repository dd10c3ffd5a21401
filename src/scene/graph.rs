use super::{Frame, Motion, Mount, Timeline};
use crate::math::{Bounds, DAffine3, DVec3};

/// An object's place in the graph. Chains of still objects are multiplied out at load.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// The nearest ancestor that moves. Without one, `offset` is in the world. A leg has that of its body.
    pub carrier: Option<usize>,
    /// From the carrier to this object or, if it has a motion, to the frame in which it moves.
    pub offset: Frame,
    pub motion: Option<Box<Motion>>,
    /// The index of its own flag in the timeline's `hidden`, if rules can hide it.
    pub hidden_flag: Option<usize>,
    /// The nearest ancestor that has such a flag.
    pub hideable_ancestor: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    pub nodes: Vec<Node>,
}

impl Scene {
    pub fn of_size(count: usize) -> Self {
        let unplaced =
            Node { carrier: None, offset: Frame::IDENTITY, motion: None, hidden_flag: None, hideable_ancestor: None };
        Self { nodes: vec![unplaced; count] }
    }

    /// Places an object under a parent that is already placed. With a motion, `offset` leaves out its own pose.
    pub fn place(
        &mut self,
        node: usize,
        parent: Option<usize>,
        offset: Frame,
        motion: Option<Motion>,
        hidden_flag: Option<usize>,
    ) {
        let above = parent.map(|parent| &self.nodes[parent]);
        let (carrier, offset) = match above {
            Some(above) if above.motion.is_some() => (parent, offset),
            Some(above) => (above.carrier, above.offset * offset),
            None => (None, offset),
        };
        let hideable_ancestor =
            above.and_then(|above| if above.hidden_flag.is_some() { parent } else { above.hideable_ancestor });
        self.nodes[node] = Node { carrier, offset, motion: motion.map(Box::new), hidden_flag, hideable_ancestor };
    }

    /// Gives a mount to an object that has a motion and no children yet. The mount is in the frame in which the
    /// object's carrier moves, so the object is no longer carried by that.
    pub fn mount_beside_carrier(&mut self, node: usize, mount: Mount) {
        let Some(carrier) = self.nodes[node].carrier else { return };
        let Node { carrier, offset, .. } = self.nodes[carrier];
        let own = &mut self.nodes[node];
        let Some(motion) = &mut own.motion else { return };
        motion.mount = Some(Box::new(mount));
        own.carrier = carrier;
        own.offset = offset;
    }

    #[inline]
    pub fn moves(&self, node: usize) -> bool {
        self.nodes[node].carrier.is_some() || self.nodes[node].motion.is_some()
    }

    pub fn can_hide(&self, node: usize) -> bool {
        self.nodes[node].hidden_flag.is_some() || self.nodes[node].hideable_ancestor.is_some()
    }

    #[inline]
    pub fn is_shown(&self, node: usize, timeline: &Timeline) -> bool {
        !self.hidden_flags(node).any(|hidden_flag| timeline.hidden[hidden_flag])
    }

    #[inline]
    pub fn hidden_flags(&self, node: usize) -> impl Iterator<Item = usize> {
        let ancestors =
            std::iter::successors(Some(&self.nodes[node]), |node| Some(&self.nodes[node.hideable_ancestor?]));
        ancestors.filter_map(|node| node.hidden_flag)
    }

    /// The node and each ancestor that moves, innermost first.
    pub fn chain(&self, node: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[node]), |node| Some(&self.nodes[node.carrier?]))
    }

    /// Whether the object was put somewhere new, or appeared, as the latest tick began.
    pub fn jumped(&self, node: usize, timeline: &Timeline) -> bool {
        let now = Some(timeline.tick);
        let was_reset = |motion: &Motion| motion.clock.is_some_and(|clock| timeline.clocks[clock].reset_on == now);
        let leapt = |motion: &Motion| {
            was_reset(motion)
                || motion.walker().is_some_and(was_reset)
                || !motion.frame(timeline, 0.0, 0.0).place.abs_diff_eq(motion.frame(timeline, 0.0, 1.0).place, 1e-3)
        };
        self.hidden_flags(node).any(|hidden_flag| timeline.shown_on[hidden_flag] == now)
            || self.chain(node).any(|node| node.motion.as_deref().is_some_and(leapt))
    }

    /// A box round everywhere that a body can ever be. `bounds_in` gives the body's box under a transform, and
    /// `start` is the object's frame at time 0.
    pub fn reach(&self, node: usize, start: &Frame, bounds_in: impl Fn(&DAffine3) -> Bounds) -> Bounds {
        let carry = |bounds: Bounds| {
            self.chain(node).fold(bounds, |bounds, node| {
                node.motion.as_ref().map_or(bounds, |motion| motion.sweep(bounds)).transformed(&node.offset.place)
            })
        };
        if self.chain(node).all(|node| node.motion.as_deref().is_none_or(Motion::only_slides)) {
            // What never turns gets an exact box: its own, moved to wherever its origin goes.
            return bounds_in(&DAffine3::from_mat3(start.place.matrix3))
                .shifted_by(carry(Bounds::around(DVec3::ZERO, 0.0)));
        }
        carry(bounds_in(&DAffine3::IDENTITY))
    }
}
