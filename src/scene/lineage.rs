//! What an object's motion and those of all its ancestors add up to.

use super::{Motion, Scene};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lineage {
    /// An upper bound, in degrees per second.
    pub turn_rate: f64,
    /// Whether any has an animation, or another movement that can turn back within a tick.
    pub is_keyed: bool,
    /// Whether any has keys for its scale.
    pub is_rescaled: bool,
    pub can_jump: bool,
    /// How many of them move, and how many can be hidden.
    pub depth: u32,
}

impl Scene {
    /// For each object.
    pub fn lineages(&self) -> Vec<Lineage> {
        let own: Vec<_> = self.nodes.iter().map(|node| node.motion.as_deref().map(Lineage::of)).collect();
        let lineage = |node: usize| {
            let carriers = std::iter::successors(Some(node), |&node| self.nodes[node].carrier);
            let hideable = Lineage { depth: self.hidden_flags(node).count() as u32, ..Lineage::default() };
            carriers.filter_map(|node| own[node]).fold(hideable, Lineage::and)
        };
        (0..self.nodes.len()).map(lineage).collect()
    }
}

impl Lineage {
    fn of(motion: &Motion) -> Self {
        Self {
            turn_rate: motion.turn_rate() * motion.fastest_rate(),
            is_keyed: motion.animation.is_some() || motion.is_machine(),
            is_rescaled: motion.animation.as_ref().is_some_and(|animation| animation.scale.is_some()),
            can_jump: motion.can_jump(),
            depth: 1,
        }
    }

    fn and(self, outer: Self) -> Self {
        Self {
            turn_rate: self.turn_rate + outer.turn_rate,
            is_keyed: self.is_keyed || outer.is_keyed,
            is_rescaled: self.is_rescaled || outer.is_rescaled,
            can_jump: self.can_jump || outer.can_jump,
            depth: self.depth + outer.depth,
        }
    }
}
