//! Trees that are legal but hardly what was meant.

use bt_kinds::{Finished, Kind, Results, Start};
use proc_macro2::Ident;

use super::restarts::KnownTrees;
use super::variables::{warn_of_unfilled, warn_of_unused};
use crate::diagnostics::Diagnostics;
use crate::tree::{Node, Tree, Value};

/// The answers that a node can give.
#[derive(Clone, Copy, Default)]
struct Answers {
    success: bool,
    failure: bool,
    running: bool,
}

impl Answers {
    const ANY: Self = Self { success: true, failure: true, running: true };

    fn of(&mut self, status: Finished) -> &mut bool {
        match status {
            Finished::Success => &mut self.success,
            Finished::Failure => &mut self.failure,
        }
    }

    fn with(mut self, status: Finished, is_possible: bool) -> Self {
        *self.of(status) = is_possible;
        self
    }

    fn or(self, other: Self) -> Self {
        Self {
            success: self.success || other.success,
            failure: self.failure || other.failure,
            running: self.running || other.running,
        }
    }
}

/// Adds the warnings of the trees of one call, each with its name if it has one.
pub fn warn<'a>(
    trees: impl IntoIterator<Item = (Option<&'a Ident>, &'a Tree, &'a mut Diagnostics)>,
) {
    let trees: Vec<_> = trees.into_iter().collect();
    let named: Vec<_> =
        trees.iter().filter_map(|&(name, tree, _)| Some((name?.to_string(), tree))).collect();
    let known = KnownTrees::new(&named);
    for (_, tree, diagnostics) in trees {
        if !diagnostics.has_errors() {
            warn_of_children(tree, &known, diagnostics);
            warn_of_needless_memory(tree, diagnostics);
            warn_of_unused(tree, diagnostics);
            warn_of_unfilled(tree, diagnostics);
        }
    }
}

fn warn_of_children(tree: &Tree, known: &KnownTrees, diagnostics: &mut Diagnostics) {
    let mut answers = vec![Answers::ANY; tree.nodes.len()];
    for (id, node) in tree.nodes.iter().enumerate().rev() {
        let children: Vec<_> = node.children.iter().map(|&child| answers[child]).collect();
        answers[id] = answers_of(node, &children[..reachable(node, &children)]);
    }
    for node in &tree.nodes {
        let children: Vec<_> = node.children.iter().map(|&child| answers[child]).collect();
        let (reached, unreached) = node.children.split_at(reachable(node, &children));
        if let (Some(&last), Some(&first)) = (reached.last(), unreached.first()) {
            warn_unreachable(node, &tree[last], &tree[first], diagnostics);
        }
        if node.kind.facts().start == Start::FirstChildEachTick {
            known.warn_of_restarts(tree, node, reached, diagnostics);
        }
    }
}

fn warn_of_needless_memory(tree: &Tree, diagnostics: &mut Diagnostics) {
    for (outer, node) in tree.nodes.iter().zip(&tree.nodes[1..]) {
        let kind = node.kind;
        if outer.kind == Kind::Fresh && matches!(kind, Kind::Cooldown | Kind::Once | Kind::Limit) {
            let message = format!(
                "this `{kind}` does nothing, since the `fresh` around it resets it after each run: \
                 put the `fresh` inside it, or around the node that runs it again"
            );
            diagnostics.warn(node.span, "NEEDLESS_MEMORY", &message);
        }
    }
}

/// How many of the children can ever be ticked.
fn reachable(node: &Node, children: &[Answers]) -> usize {
    let mut children = children.iter().copied();
    let (count, results) = (children.len(), node.kind.facts().results);
    let last = if let Results::Chain(goes_on) = results {
        children.position(|mut child| !*child.of(goes_on))
    } else if results == Results::FirstToFinish {
        children.position(|child| !child.running)
    } else if results == Results::Quorum {
        let needed = node.value().map_or(Some(count), |k| Some(k.integer()? as usize));
        let (mut successes, mut failures) = (0, 0);
        children.position(|child| {
            successes += usize::from(!child.failure && !child.running);
            failures += usize::from(!child.success && !child.running);
            needed.is_some_and(|needed| successes >= needed || failures > count - needed)
        })
    } else {
        None
    };
    last.map_or(count, |last| last + 1)
}

/// May include an answer that cannot happen, but never leaves out one that can.
fn answers_of(node: &Node, children: &[Answers]) -> Answers {
    let nothing = Answers::default();
    let mut any_child = children.iter().fold(nothing, |all, &child| all.or(child));
    match node.kind.facts().results {
        Results::Any => Answers::ANY,
        Results::Finishes => Answers { running: false, ..Answers::ANY },
        Results::NeverFails => Answers { failure: false, ..Answers::ANY },
        Results::Always(status) => nothing.with(status, true),
        Results::Runs => Answers { running: true, ..nothing },
        Results::OfChildren | Results::Quorum | Results::FirstToFinish => any_child,
        Results::OfChildrenOr(status) => any_child.with(status, true),
        Results::OfBranches => children[1].or(children[2]),
        Results::Mapped { success, failure } => Answers { running: any_child.running, ..nothing }
            .or(nothing.with(success, any_child.success))
            .or(nothing.with(failure, any_child.failure)),
        Results::Chain(goes_on) => {
            any_child.with(goes_on, children.iter().copied().all(|mut child| *child.of(goes_on)))
        }
        Results::Rounds(again) => {
            let (goes_round, limit) = (*any_child.of(again), node.value());
            let may_be_zero = limit.map(Value::integer) == Some(None);
            Answers { running: any_child.running || goes_round, ..any_child }
                .with(again, may_be_zero || goes_round && limit.is_some())
        }
    }
}

fn warn_unreachable(parent: &Node, last: &Node, first: &Node, diagnostics: &mut Diagnostics) {
    let (parent_word, last_word) = (parent.kind, last.kind);
    let results = parent.kind.facts().results;
    let reason = if results == Results::Chain(Finished::Success) {
        "never succeeds"
    } else if results == Results::Chain(Finished::Failure) {
        "never fails"
    } else {
        "always decides it"
    };
    let message = format!(
        "the `{parent_word}` never gets to this child, since the `{last_word}` before it {reason}: \
         remove or move one of them"
    );
    diagnostics.warn(first.span, "UNREACHABLE_CHILD", &message);
}
