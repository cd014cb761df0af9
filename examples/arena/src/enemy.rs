//! An enemy: one of the two examples' minds, in a body that walks.

use std::time::Duration;

use bt_runtime::files::Definition;
use bt_runtime::inspect::{Inspect, LastTick, Node, Observe};
use bt_runtime::replay::Recorder;

use crate::guard::{self, Guard};
use crate::level;
use crate::plane::Point;
use crate::rounds::Brain;
use crate::sentry::{self, Intruder, Sentry, SentryTree};
use crate::walker::Walker;
use crate::world::Frame;

/// A minute at 60 frames a second.
const RECORDED_TICKS: usize = 3600;

enum Mind {
    Guard(Brain, Guard),
    Sentry(SentryTree, Sentry),
}

impl Mind {
    fn shape(&self) -> Node<'_> {
        match self {
            Self::Guard(tree, _) => tree.shape(),
            Self::Sentry(tree, _) => tree.shape(),
        }
    }

    /// One with room for each node of its tree.
    fn last_tick(&self) -> LastTick<Vec<u8>> {
        LastTick::new(vec![0; self.shape().walk().len()])
    }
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
    pub recorder: Recorder,
    pub last_strike: Option<Duration>,
}

impl Enemy {
    pub fn guard(rounds: &Definition<Brain>, waypoints: &[Point]) -> Self {
        let guard = Guard::new(waypoints[0], waypoints);
        Self::new(Mind::Guard(rounds.tree(), guard), waypoints[0])
    }

    pub fn sentry(home: Point) -> Self {
        Self::new(Mind::Sentry(SentryTree::new(), Sentry::new(home)), home)
    }

    fn new(mind: Mind, position: Point) -> Self {
        let (last_tick, recorder) = (mind.last_tick(), Recorder::new(mind.shape(), RECORDED_TICKS));
        Self { mind, position, walker: Walker::default(), last_tick, recorder, last_strike: None }
    }

    /// Moves a guard over to the latest version of its tree.
    pub fn follow(&mut self, rounds: &Definition<Brain>) {
        if let Mind::Guard(tree, guard) = &mut self.mind
            && rounds.update(tree, guard)
        {
            guard.stand_down();
            self.last_tick = self.mind.last_tick();
        }
    }

    /// Ticks the tree and walks. Returns whether it struck the player.
    pub fn advance(&mut self, frame: &Frame<'_>) -> bool {
        let player_is_hidden = level::is_hidden(self.position, frame.player);
        self.recorder.note("player is hidden", player_is_hidden);
        let observers = &mut (&mut self.last_tick, &mut self.recorder);
        let (destination, struck) = match &mut self.mind {
            Mind::Guard(tree, guard) => {
                let blows = guard.blows;
                (guard.now, guard.position, guard.player) =
                    (frame.now, self.position, frame.player);
                guard.player_is_hidden = player_is_hidden;
                tree.tick_observed(guard, observers);
                (guard.destination, guard.blows > blows)
            }
            Mind::Sentry(tree, sentry) => {
                let strikes = sentry.strikes;
                (sentry.now, sentry.position) = (frame.now, self.position);
                sentry.intruders.clear();
                sentry.intruders.extend((!player_is_hidden).then_some(Intruder {
                    id: 0,
                    position: frame.player,
                    wounded: frame.player_is_wounded,
                }));
                tree.tick_observed(sentry, observers);
                (sentry.destination, sentry.strikes > strikes)
            }
        };
        self.position = self.walker.walk(self.position, destination, frame);
        if struck {
            self.last_strike = Some(frame.now);
        }
        struck
    }

    pub fn name(&self) -> &'static str {
        match self.mind {
            Mind::Guard(..) => "Guard",
            Mind::Sentry(..) => "Sentry",
        }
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
