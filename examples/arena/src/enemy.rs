//! An enemy: one of the two examples' minds, in a body that walks.

use std::time::Duration;

use bt_runtime::files::Definition;
use bt_runtime::inspect::{Inspect, LastTick, Observe};

use crate::guard::{self, Guard};
use crate::level;
use crate::plane::Point;
use crate::rounds::Brain;
use crate::sentry::{self, Intruder, Sentry, SentryTree};
use crate::walker::Walker;
use crate::world::Frame;

enum Mind {
    Guard(Brain, Guard),
    Sentry(SentryTree, Sentry),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Calm,
    Hunting,
    Fighting,
}

impl Mood {
    pub fn of_guard(guard: &Guard) -> Self {
        match guard.behaviour {
            None | Some(guard::Behaviour::Patrol) => Self::Calm,
            Some(guard::Behaviour::Chase) => Self::Hunting,
            Some(guard::Behaviour::Attack) => Self::Fighting,
        }
    }

    fn of_sentry(sentry: &Sentry) -> Self {
        match sentry.behaviour {
            sentry::Behaviour::Idle | sentry::Behaviour::WalkHome => Self::Calm,
            sentry::Behaviour::Chase => Self::Hunting,
            sentry::Behaviour::Melee | sentry::Behaviour::Shoot => Self::Fighting,
        }
    }
}

/// What there is to show of a mind.
pub struct Look<'a> {
    pub tree: &'a dyn Inspect,
    pub is_sentry: bool,
    pub mood: Mood,
    pub behaviour: String,
    pub sight: f32,
    pub reaches: &'static [f32],
    pub waypoints: &'a [Point],
}

pub struct Enemy {
    mind: Mind,
    pub position: Point,
    pub walker: Walker,
    pub last_tick: LastTick<Vec<u8>>,
    pub last_strike: Option<Duration>,
}

impl Enemy {
    pub fn guard(rounds: &Definition<Brain>, waypoints: &[Point]) -> Self {
        let (tree, start) = (rounds.tree(), waypoints[0]);
        Self::new(
            last_tick(&tree),
            Mind::Guard(tree, Guard::new(start, waypoints)),
            start,
        )
    }

    pub fn sentry(home: Point) -> Self {
        let tree = SentryTree::new();
        Self::new(
            last_tick(&tree),
            Mind::Sentry(tree, Sentry::new(home)),
            home,
        )
    }

    fn new(last_tick: LastTick<Vec<u8>>, mind: Mind, position: Point) -> Self {
        Self {
            mind,
            position,
            walker: Walker::default(),
            last_tick,
            last_strike: None,
        }
    }

    /// Moves a guard over to the latest version of its tree.
    pub fn follow(&mut self, rounds: &Definition<Brain>) {
        if let Mind::Guard(tree, guard) = &mut self.mind
            && rounds.update(tree, guard)
        {
            guard.stand_down();
            self.last_tick = last_tick(tree);
        }
    }

    /// Ticks the tree and walks. Returns whether it struck the player.
    pub fn advance(&mut self, frame: &Frame<'_>) -> bool {
        let player_is_hidden = level::is_hidden(self.position, frame.player);
        let (destination, struck) = match &mut self.mind {
            Mind::Guard(tree, guard) => {
                let blows = guard.blows;
                (guard.now, guard.position, guard.player) =
                    (frame.now, self.position, frame.player);
                guard.player_is_hidden = player_is_hidden;
                tree.tick_observed(guard, &mut self.last_tick);
                (guard.destination, guard.blows > blows)
            }
            Mind::Sentry(tree, sentry) => {
                let strikes = sentry.strikes;
                (sentry.now, sentry.position) = (frame.now, self.position);
                sentry.intruders.clear();
                sentry
                    .intruders
                    .extend((!player_is_hidden).then_some(Intruder {
                        id: 0,
                        position: frame.player,
                        wounded: frame.player_is_wounded,
                    }));
                tree.tick_observed(sentry, &mut self.last_tick);
                (sentry.destination, sentry.strikes > strikes)
            }
        };
        self.position = self.walker.walk(self.position, destination, frame);
        if struck {
            self.last_strike = Some(frame.now);
        }
        struck
    }

    pub fn look(&self) -> Look<'_> {
        match &self.mind {
            Mind::Guard(tree, guard) => Look {
                tree,
                is_sentry: false,
                mood: Mood::of_guard(guard),
                behaviour: (guard.behaviour).map_or("Idle".into(), |now| format!("{now:?}")),
                sight: guard::SIGHT_RANGE,
                reaches: &[guard::ATTACK_RANGE],
                waypoints: &guard.waypoints,
            },
            Mind::Sentry(tree, sentry) => Look {
                tree,
                is_sentry: true,
                mood: Mood::of_sentry(sentry),
                behaviour: format!("{:?}", sentry.behaviour),
                sight: sentry::DETECTION_RANGE,
                reaches: &[sentry::ATTACK_RANGE, sentry::MELEE_RANGE],
                waypoints: std::slice::from_ref(&sentry.home),
            },
        }
    }
}

fn last_tick(tree: &dyn Inspect) -> LastTick<Vec<u8>> {
    LastTick::new(vec![0; tree.shape().walk().len()])
}
