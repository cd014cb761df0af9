//! One run, in which the test gives the answers.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::hash::Hash;
use core::time::Duration;
use core::{fmt, mem};

use bt_kinds::{Behavior, Chooser, Filling};

use super::Tick;
use super::host::{Driver, Heard, Host, Outcome, Setup};
use super::model::Model;
use crate::Control;
use crate::Status::{self, Failure, Running, Success};
use crate::engine::Number;
use crate::inspect::Node;

/// One run of a tree, with answers that you give by name. Each holds until you give another.
///
/// Until then a `cond` fails, an `act` succeeds, a task runs, no variable finds a value, a choice
/// takes the first child that it can, and a count or a duration that is not known never runs out.
///
/// Its methods panic on a name that the tree lacks, or that is of another sort of node.
///
/// ```
/// use bt_runtime::testing::Script;
/// use bt_runtime::{Status, bt, inspect::Inspect};
///
/// fn is_near(distance: &f32) -> bool {
///     *distance < 2.0
/// }
///
/// let tree = bt!(selector<sequence<cond(is_near), attack: running>, patrol: running>);
/// let mut script = Script::new(tree.shape());
/// assert!(script.tick().is_running("patrol"));
///
/// let tick = script.set_answer("is_near", Status::Success).tick();
/// assert!(tick.started("attack") && tick.halted("patrol"));
/// ```
pub struct Script {
    setup: Setup,
    bytes: Vec<u8>,
    told: RefCell<Told>,
}

/// What the test has said of each step, and what has happened since the last tick.
struct Told {
    model: Arc<Model>,
    outcomes: Vec<Option<Outcome>>,
    numbers: Vec<Option<Number>>,
    time: Duration,
    heard: Vec<(u32, Heard)>,
}

#[track_caller]
fn or_panic<T>(result: Result<T, String>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl Script {
    /// An idle tree, or any node in one as if it stood alone, at the time 0.
    ///
    /// # Panics
    ///
    /// If it has more than 65,536 nodes.
    #[must_use]
    #[track_caller]
    pub fn new(shape: Node<'_>) -> Self {
        let model = Arc::new(or_panic(Model::of(shape)));
        let (setup, bytes, steps) = (Setup::new(&model), model.idle_state(), model.steps.len());
        let (outcomes, numbers) = (vec![None; steps], vec![None; steps]);
        let told = Told { model, outcomes, numbers, time: Duration::ZERO, heard: Vec::new() };
        Self { setup, bytes, told: RefCell::new(told) }
    }

    /// Sets what a leaf answers. With the label of a `with_some`, `with_latest` or `for_each`,
    /// Success means a value and Failure none. To a `with_latest`, each call gives a new value.
    #[track_caller]
    pub fn set_answer(&mut self, name: &str, answer: Status) -> &mut Self {
        let told = self.told.get_mut();
        for id in or_panic(told.model.find_answering(name, &[answer])) {
            told.outcomes[id as usize] = Some(Outcome::Answer(answer));
        }
        self
    }

    /// Has each `switch`, draw or choice by score above the named node take the way to it, if fixed
    /// scores and weights allow that.
    #[track_caller]
    pub fn choose(&mut self, name: &str) -> &mut Self {
        let Told { model, outcomes, .. } = self.told.get_mut();
        let choices_above = |named: u32| {
            let model = &**model;
            (0..named).filter(move |&id| model.contains(id, named) && picks(model.behavior(id)))
        };
        let is_chosen = |named| choices_above(named).next().is_some();
        let sort = "below a `switch`, a draw or a choice by score";
        for named in or_panic(model.find_all(name, sort, is_chosen)).into_iter().rev() {
            for id in choices_above(named) {
                let child = (0..).zip(model.children(id)).find(|it| model.contains(it.1, named));
                outcomes[id as usize] = Some(Outcome::Child(child.map(|(index, _)| index)));
            }
        }
        self
    }

    /// Sets the count or the threshold of a node, if the shape does not know it.
    #[track_caller]
    pub fn set_count(&mut self, label: &str, count: u32) -> &mut Self {
        let counts = |behavior| !is_timer(behavior) && !picks(behavior);
        self.set_number(label, "a node whose count is not known", counts, Number::Whole(count))
    }

    /// Sets the duration of a timer, if the shape does not know it.
    #[track_caller]
    pub fn set_duration(&mut self, label: &str, duration: Duration) -> &mut Self {
        let sort = "a timer whose duration is not known";
        self.set_number(label, sort, is_timer, Number::Duration(duration))
    }

    /// Has a `custom` node act as `control` does, which is its value when new.
    #[track_caller]
    #[allow(clippy::needless_pass_by_value)]
    pub fn control<T>(&mut self, name: &str, control: T) -> &mut Self
    where
        T: Control<()> + Clone + Eq + Hash + 'static,
    {
        or_panic(self.setup.controls.supply(&self.told.get_mut().model, name, &control));
        self
    }

    /// Moves the clock.
    pub fn advance(&mut self, time: Duration) -> &mut Self {
        let told = self.told.get_mut();
        told.time = told.time.saturating_add(time);
        self
    }

    /// Halts the tree. The next [`Tick`] tells what was halted.
    pub fn halt(&mut self) -> &mut Self {
        let model = Arc::clone(&self.told.get_mut().model);
        Host { model: &model, setup: &self.setup, driver: &self.told }.halt(&mut self.bytes);
        self
    }

    /// Ticks the tree once.
    ///
    /// # Panics
    ///
    /// If it reaches a `custom` node that has no [`control`](Self::control), or a `parallel` whose
    /// threshold is not known.
    pub fn tick(&mut self) -> Tick {
        let model = Arc::clone(&self.told.get_mut().model);
        let host = Host { model: &model, setup: &self.setup, driver: &self.told };
        let status = host.tick(&mut self.bytes, None);
        Tick::new(&model, mem::take(&mut self.told.get_mut().heard), &self.bytes, status)
    }

    #[track_caller]
    fn set_number(
        &mut self,
        label: &str,
        sort: &str,
        fits: fn(Behavior) -> bool,
        number: Number,
    ) -> &mut Self {
        let Told { model, numbers, .. } = self.told.get_mut();
        let is_open = |id| fits(model.behavior(id)) && model.fixed(id).any(|it| it.is_none());
        for id in or_panic(model.find_all(label, sort, is_open)) {
            numbers[id as usize] = Some(number);
        }
        self
    }
}

fn is_timer(behavior: Behavior) -> bool {
    matches!(behavior, Behavior::Wait | Behavior::Timeout | Behavior::Cooldown)
}

/// Whether something other than its children's results picks its child.
fn picks(behavior: Behavior) -> bool {
    matches!(behavior, Behavior::RandomOrder { .. } | Behavior::ScoredOrder)
        || matches!(behavior, Behavior::Choice { by, .. } if by != Chooser::Condition)
}

impl Driver for Told {
    fn choose(&mut self, id: u32, outcomes: &[Outcome]) -> usize {
        let (behavior, told) = (self.model.behavior(id), &mut self.outcomes[id as usize]);
        if let Behavior::Custom | Behavior::Parallel = behavior {
            let method = if behavior == Behavior::Custom { "control" } else { "set_count" };
            let node = self.model.node(id);
            or_panic::<()>(Err(format!("the script needs `{method}` for `{node}`")));
        }
        let outcome = told.unwrap_or(Outcome::Answer(if behavior == Behavior::Act {
            Success
        } else if behavior == Behavior::Task {
            Running
        } else {
            Failure
        }));
        if behavior == Behavior::Variable(Filling::Latest) && outcome == Outcome::Answer(Success) {
            *told = Some(Outcome::Answer(Running));
        }
        outcomes.iter().position(|&it| it == outcome).unwrap_or(0)
    }

    fn hear(&mut self, id: u32, heard: Heard) {
        self.heard.push((id, heard));
    }

    fn now(&self) -> Option<u64> {
        Some(self.time.as_micros().try_into().unwrap_or(u64::MAX))
    }

    fn number(&self, id: u32) -> Option<Number> {
        let endless = is_timer(self.model.behavior(id)).then_some(Number::Duration(Duration::MAX));
        self.numbers[id as usize].or(endless)
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script").finish_non_exhaustive()
    }
}
