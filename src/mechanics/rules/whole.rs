//! All that the rules have done to a world: hashing it, and checking a copy that was read from bytes.

use super::Rules;
use crate::math::Hasher;
use crate::mechanics::World;

impl Rules {
    /// It leaves out what only concerns scenery. `rank_of` numbers the objects that affect play, and gives others 0.
    pub fn hash_whole(&self, world: &World, hasher: &mut Hasher, rank_of: impl Fn(usize) -> u64) {
        let timeline = &world.timeline;
        let mut members: Vec<_> = self.groups.iter().flatten().filter(|member| member.affects_play).collect();
        members.sort_by_key(|member| member.object);
        members.dedup_by_key(|member| member.object);
        for member in members {
            hasher.data(&member.clock.map(|clock| timeline.clocks[clock]));
            hasher.data(&member.hidden_flag.map(|flag| (timeline.hidden[flag], timeline.shown_on[flag])));
        }
        world.rule_memory.hash(hasher);
        let affects_play = |rule: &usize| self.groups[self.rules[*rule].group].iter().any(|member| member.affects_play);
        let in_play: Vec<_> = (0..self.rules.len()).filter(affects_play).collect();
        for action in world.queue.sorted() {
            if let Ok(rank) = in_play.binary_search(&action.rule) {
                hasher.data(&(action.due, rank));
            }
        }
        let is_heard = |object: &&usize| in_play.iter().any(|&rule| self.rules[rule].is_for_release_of(**object));
        for &object in world.rule_memory.pressed.iter().filter(is_heard) {
            hasher.word(rank_of(object));
        }
    }

    /// Whether they could have left a world so, on a stage of this many objects.
    pub fn fit(&self, world: &World, objects: usize) -> bool {
        let is_sent = |rule: usize, due: u32| self.rules.get(rule).is_some_and(|rule| due >= rule.delay);
        world.rule_memory.has_shape_of(&self.new_memory())
            && world.rule_memory.pressed.iter().all(|&object| object < objects)
            && world.queue.sorted().iter().all(|action| is_sent(action.rule, action.due))
    }
}
