use super::{Scene, Timeline};
use crate::math::{DAffine3, DMat3, DVec3};

/// Where an object is in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// For points.
    pub place: DAffine3,
    /// For the vectors of behaviours, which are turned and mirrored but never scaled.
    pub turn: DMat3,
}

impl Frame {
    pub const IDENTITY: Self = Self { place: DAffine3::IDENTITY, turn: DMat3::IDENTITY };

    pub(crate) fn rigid(turn: DMat3, origin: DVec3) -> Self {
        Self { place: DAffine3::from_mat3_translation(turn, origin), turn }
    }

    pub(crate) fn shifted(origin: DVec3) -> Self {
        Self::rigid(DMat3::IDENTITY, origin)
    }

    pub(crate) fn inverse(&self) -> Self {
        Self { place: self.place.inverse(), turn: self.turn.transpose() }
    }

    pub fn origin(&self) -> DVec3 {
        self.place.translation
    }
}

impl std::ops::Mul for Frame {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self { place: self.place * inner.place, turn: self.turn * inner.turn }
    }
}

/// A cache of world transforms, each computed when it is first asked for. Still objects cost nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Poses {
    /// Two for each node, because a step asks for the start and the end of a stretch of time.
    slots: Vec<[CachedFrame; 2]>,
    generation: u64,
    /// How many transforms it has computed.
    pub computed: usize,
}

#[derive(Clone, Copy, Debug)]
struct CachedFrame {
    /// The slot is valid while this is the cache's generation.
    generation: u64,
    fraction: f64,
    frame: Frame,
}

impl Poses {
    pub fn new(scene: &Scene) -> Self {
        let moving = (0..scene.nodes.len()).rfind(|&node| scene.moves(node)).map_or(0, |last| last + 1);
        Self {
            slots: vec![[CachedFrame { generation: 0, fraction: 0.0, frame: Frame::IDENTITY }; 2]; moving],
            generation: 1,
            computed: 0,
        }
    }

    /// Marks every moving object's transform as stale. Call it whenever the timeline changes.
    #[inline]
    pub fn invalidate(&mut self) {
        self.generation += 1;
    }

    /// An object's frame, `fraction` of the way through the timeline's latest tick and after any jump in it.
    pub fn frame(&mut self, scene: &Scene, timeline: &Timeline, node: usize, fraction: f64) -> Frame {
        let own = &scene.nodes[node];
        if !scene.moves(node) {
            return own.offset;
        }
        let generation = self.generation;
        if let Some(slot) =
            self.slots[node].iter().find(|slot| slot.generation == generation && slot.fraction == fraction)
        {
            return slot.frame;
        }
        self.computed += 1;
        let mut frame = own.offset;
        if let Some(motion) = &own.motion {
            frame = frame * motion.frame(timeline, fraction, 1.0);
        }
        if let Some(carrier) = own.carrier {
            frame = self.frame(scene, timeline, carrier, fraction) * frame;
        }
        self.slots[node] = [CachedFrame { generation, fraction, frame }, self.slots[node][0]];
        frame
    }
}
