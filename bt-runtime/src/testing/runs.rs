//! What can be asked about all the runs of a tree.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;

use super::counterexample::verb;
use super::host::{Outcome, Setup};
use super::model::Model;
use super::results::Cause;
use super::search::{DEFAULT_LIMIT, Findings, Goal, Search};
use super::{Proof, Set, Tick, Unproved};
use crate::inspect::Node;
use crate::{Control, Status};

/// Proves that no run of the tree has a tick for which `is_bad` holds.
///
/// It is [`Runs::never`] without any setting.
///
/// # Errors
///
/// If a run has such a tick, the search gives up, or `is_bad` uses a name that the tree lacks.
pub fn never(shape: Node<'_>, is_bad: impl Fn(&Tick) -> bool) -> Result<Proof, Unproved> {
    Runs::new(shape).never(is_bad)
}

/// Every run of a tree from idle.
///
/// Each call of a leaf may give any answer that its kind allows, and each draw and `from` may have
/// any outcome. A timer may run out at any check, except that one with a fixed duration above 0
/// cannot as it starts. A `custom` node may do anything with its children.
///
/// A mistake in a setting is the error of each search.
#[must_use]
pub struct Runs<'a> {
    root: Node<'a>,
    tree: Result<(Arc<Model>, Setup), String>,
    assumptions: Vec<String>,
    limit: usize,
}

impl<'a> Runs<'a> {
    /// The runs of a whole tree, or of any node in one as if it stood alone.
    pub fn new(shape: Node<'a>) -> Self {
        let tree = Model::of(shape).map(|mut model| {
            model.leave_out_open_counters();
            let setup = Setup::new(&model);
            (Arc::new(model), setup)
        });
        Self { root: shape, tree, assumptions: Vec::new(), limit: DEFAULT_LIMIT }
    }

    /// Assumes that a leaf gives only these answers. With the label of a `with_some` or a
    /// `for_each`, Success means a value and Failure none.
    pub fn assume(mut self, name: &str, answers: &[Status]) -> Self {
        let verbs: Vec<_> = answers.iter().map(|&answer| verb(answer)).collect();
        self.assumptions.push(format!("`{name}` only {}", verbs.join(" or ")));
        self.set_up(|model, setup| {
            for id in model.find_answering(name, answers)? {
                let left = &mut setup.answers[id as usize];
                left.retain(|it| answers.iter().any(|&answer| *it == Outcome::Answer(answer)));
                if left.is_empty() {
                    return Err(format!("the assumptions leave `{name}` no answer"));
                }
            }
            Ok(())
        })
    }

    /// Assumes that a `custom` node acts as `control` does, which is its value when new.
    #[allow(clippy::needless_pass_by_value)]
    pub fn control<T>(mut self, name: &str, control: T) -> Self
    where
        T: Control<()> + Clone + Eq + Hash + 'static,
    {
        self.assumptions.push(format!("`{name}` acts as the supplied control"));
        self.set_up(|model, setup| setup.controls.supply(model, name, &control))
    }

    /// Also tries a halt of the tree before each tick. It counts as the beginning of that tick.
    pub fn allow_halts(self) -> Self {
        self.set_up(|_, setup| {
            setup.tries_halts = true;
            Ok(())
        })
    }

    /// Gives up after this many states, in place of 100,000. More raises the bounds on time and
    /// memory in proportion.
    pub fn max_states(self, states: usize) -> Self {
        Self { limit: states, ..self }
    }

    /// Proves that no run has a tick for which `is_bad` holds. That must depend on the tick alone.
    ///
    /// # Errors
    ///
    /// If a run has such a tick, the search gives up, or `is_bad` uses a name that the tree lacks.
    pub fn never(&self, is_bad: impl Fn(&Tick) -> bool) -> Result<Proof, Unproved> {
        self.never_with((), |(), tick| is_bad(tick))
    }

    /// As [`never`](Self::never), with a state that `is_bad` carries from each tick of a run to the
    /// next. It is `first` before the first.
    ///
    /// # Errors
    ///
    /// As for [`never`](Self::never).
    pub fn never_with<S: Clone + Eq + Hash>(
        &self,
        first: S,
        is_bad: impl Fn(&mut S, &Tick) -> bool,
    ) -> Result<Proof, Unproved> {
        let mut states = Set::from_iter([first]);
        let found = self.search(Goal::Never(&mut |number, tick| {
            let mut state = states[number].clone();
            (!is_bad(&mut state, tick)).then(|| states.insert_full(state).0)
        }))?;
        let ((model, setup), mut assumptions) = (self.tree()?, self.assumptions.clone());
        if !setup.tries_halts {
            assumptions.push("the tree is not halted".into());
        }
        let is_ticked =
            |&name: &usize| model.named(name).iter().any(|&id| found.entered[id as usize]);
        let names: Set<_> = found.questions.iter().filter_map(|it| it.name()).collect();
        let unticked = names.into_iter().filter(|name| !is_ticked(name));
        let unticked = unticked.map(|name| model.name(name).into()).collect();
        Ok(Proof { states: found.states, assumptions, unticked })
    }

    /// The outermost nodes that no run ticks.
    ///
    /// # Errors
    ///
    /// If the search gives up.
    pub fn unreachable_nodes(&self) -> Result<Vec<Node<'a>>, Unproved> {
        let (entered, model) = (self.search(Goal::Unreachable)?.entered, self.tree()?.0);
        let steps = entered.iter().zip(&model.steps).zip(&model.nodes);
        let outermost = steps.filter(|((is_entered, step), _)| {
            !**is_entered && entered.get(step.parent as usize) == Some(&true)
        });
        Ok(outermost.map(|(_, node)| self.root.with_id(self.root.id() + node.number)).collect())
    }

    /// The most answers that `cond`, `act`, `task` and `future` leaves can give in one tick. It
    /// counts no `start`, `halt`, clean-up or `from` function.
    ///
    /// # Errors
    ///
    /// If the search gives up, or reaches a `custom` node whose control was not supplied.
    pub fn max_leaf_calls(&self) -> Result<usize, Unproved> {
        Ok(self.search(Goal::MostCalls)?.most_calls as usize)
    }

    fn set_up(mut self, change: impl FnOnce(&Model, &mut Setup) -> Result<(), String>) -> Self {
        self.tree = (self.tree)
            .and_then(|(model, mut setup)| change(&model, &mut setup).map(|()| (model, setup)));
        self
    }

    fn tree(&self) -> Result<(&Arc<Model>, &Setup), Unproved> {
        let tree =
            self.tree.as_ref().map_err(|error| self.unproved(Cause::Other(error.clone())))?;
        Ok((&tree.0, &tree.1))
    }

    fn search(&self, goal: Goal<'_>) -> Result<Findings, Unproved> {
        let (model, setup) = self.tree()?;
        Search { model, setup, limit: self.limit }.run(goal).map_err(|cause| self.unproved(cause))
    }

    fn unproved(&self, cause: Cause) -> Unproved {
        Unproved { cause, assumptions: self.assumptions.clone() }
    }
}

impl fmt::Debug for Runs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runs").field("assumptions", &self.assumptions).finish_non_exhaustive()
    }
}
