//! Hunt: which clusters of coins are out, and where the next appears.

use serde::{Deserialize, Serialize};

use super::{Match, MatchEvent, ticks};
use crate::math::DVec3;
use crate::stage::Stage;

/// A cluster appears this often even if none has been cleared, so that a few stray coins cannot stall a round.
const LONGEST_WAIT: u32 = ticks(6.0);
/// So many clusters are kept out for one player, and one more for each of so many others.
const FEWEST_OUT: usize = 2;
const PLAYERS_A_CLUSTER: usize = 3;
/// The next cluster is the farthest from the leader of this many that are drawn at random.
const DRAWS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Hunt {
    /// The tick on which a cluster last appeared.
    appeared_on: u32,
}

fn flag_of(stage: &Stage, coin: usize) -> usize {
    stage.installed.pickups.partition_point(|&pickup| pickup < coin)
}

impl Match {
    /// The objects of the pickups that are there to collect. In Hunt, those are the clusters that are out.
    pub fn coins<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = usize> + 'a {
        let world = &self.crowd.world;
        let flagged = stage.installed.pickups.iter().zip(&world.collected);
        let left = flagged.filter(|(_, is_collected)| !**is_collected).map(|(&coin, _)| coin);
        left.filter(|&coin| stage.scene.is_shown(coin, &world.timeline))
    }

    /// The same coins, cluster by cluster. A cluster that has none left is not among them.
    pub fn clusters(&self, stage: &Stage) -> Vec<Vec<usize>> {
        let left: Vec<_> = self.coins(stage).collect();
        let left_of = |cluster: &Vec<usize>| {
            Vec::from_iter(cluster.iter().copied().filter(|coin| left.binary_search(coin).is_ok()))
        };
        stage.party.clusters.iter().map(left_of).filter(|coins| !coins.is_empty()).collect()
    }

    pub(super) fn begin_hunt(&mut self, stage: &Stage) {
        self.crowd.world.collected.fill(true);
        self.top_up_clusters(stage);
    }

    /// Gives whether the hunt is over.
    pub(super) fn judge_hunt(&mut self, stage: &Stage) -> bool {
        let mut has_scored = false;
        for player in self.players() {
            let score = self.ball(player).score.into();
            has_scored |= self.rules.players[player].score != score;
            self.rules.players[player].score = score;
        }
        if self.is_time_up() {
            return true;
        }
        if has_scored {
            self.top_up_clusters(stage);
        }
        if self.tick().saturating_sub(self.rules.hunt.appeared_on) >= LONGEST_WAIT {
            self.bring_out_cluster(stage);
        }
        false
    }

    fn top_up_clusters(&mut self, stage: &Stage) {
        let clusters = &stage.party.clusters;
        // The last comes out only after a wait, so that a cleared cluster need not come straight back.
        let wanted = (FEWEST_OUT + (self.rules.setup.players - 1) / PLAYERS_A_CLUSTER).min(clusters.len() - 1);
        let out = clusters.iter().filter(|cluster| self.is_out(stage, cluster)).count();
        for _ in out..wanted {
            self.bring_out_cluster(stage);
        }
    }

    fn is_out(&self, stage: &Stage, cluster: &[usize]) -> bool {
        cluster.iter().any(|&coin| !self.crowd.world.collected[flag_of(stage, coin)])
    }

    fn bring_out_cluster(&mut self, stage: &Stage) {
        self.rules.hunt.appeared_on = self.tick();
        let Some((cluster, position)) = self.choose_cluster(stage) else { return };
        for &coin in cluster {
            self.crowd.world.collected[flag_of(stage, coin)] = false;
        }
        // A ball that is where a coin appears collects it.
        let is_of_cluster = |body: usize| cluster.binary_search(&stage.service.bodies[body].owner).is_ok();
        for ball in &mut self.crowd.balls {
            ball.state.body.forget_triggers(|body| is_of_cluster(body) && !stage.installed.is_shape[body]);
        }
        self.events.push(MatchEvent::Cluster { position });
    }

    /// Draws among those that are not out, leaving out the one that is nearest to the leader unless it is the last.
    fn choose_cluster<'a>(&mut self, stage: &'a Stage) -> Option<(&'a [usize], DVec3)> {
        let clusters = &stage.party.clusters;
        let mut waiting = 0;
        let mut nearest = None;
        let mut least = f64::INFINITY;
        for (index, cluster) in clusters.iter().enumerate() {
            if self.is_out(stage, cluster) {
                continue;
            }
            waiting += 1;
            let middle = self.middle_of_cluster(stage, cluster);
            let distance = self.distance_to_leader(middle);
            if distance < least {
                least = distance;
                nearest = Some(index);
            }
        }
        let left_out = nearest.filter(|_| waiting > 1);
        let choices = waiting - usize::from(left_out.is_some());
        let mut farthest: Option<(&[usize], DVec3)> = None;
        for _ in 0..DRAWS {
            let draw = self.rules.random.below(choices);
            let is_choice = |index: &usize| Some(*index) != left_out && !self.is_out(stage, &clusters[*index]);
            let cluster = &clusters[(0..clusters.len()).filter(is_choice).nth(draw)?];
            let middle = self.middle_of_cluster(stage, cluster);
            if farthest.is_none_or(|(_, best)| self.distance_to_leader(middle) > self.distance_to_leader(best)) {
                farthest = Some((cluster, middle));
            }
        }
        farthest
    }

    fn middle_of_cluster(&mut self, stage: &Stage, cluster: &[usize]) -> DVec3 {
        let sum: DVec3 =
            self.crowd.survey(stage, |space| cluster.iter().map(|&coin| space.frame(coin, 1.0).origin()).sum());
        sum / cluster.len() as f64
    }

    /// To the nearest of the players who have the best score.
    fn distance_to_leader(&self, point: DVec3) -> f64 {
        let score_of = |player: usize| self.rules.players[player].score;
        let best = self.players().map(score_of).max().unwrap_or(0);
        let leaders = self.players().filter(|&player| score_of(player) == best);
        leaders.map(|player| self.ball(player).position().distance(point)).fold(f64::INFINITY, f64::min)
    }
}
