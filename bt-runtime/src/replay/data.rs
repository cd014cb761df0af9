//! Writes a [`Recording`] as the JSON that the page shows: a list with an object for each [`Part`].
//!
//! A *step* is a tick, or a halt between ticks. Steps count from 0 and ticks from 1, since the
//! recorder was made. Steps that went alike share a *pattern*, and reasons are worked out once for
//! each pattern. Indexes hold within one part, so each stands alone.
//!
//! | Key | Holds |
//! |---|---|
//! | `format` | 2 |
//! | `version` | How many reloads came before it |
//! | `nodes` | `{key, parent, kind, text, label, name, arm, path, source}`, in pre-order. No two paths are equal. A node has the same `key` in every version. Null if the reader has this version's already. |
//! | `firstStep`, `droppedTicks` | How many steps and ticks came before the first one here |
//! | `runs` | `[pattern, steps]`: equal steps in a row |
//! | `traces` | By pattern, the nodes' marks in order: `a` plus the bits of each node that did something, and a decimal count for a stretch that did nothing. The bits are 1 for Success, 2 for Failure or 3 for Running, plus 4 for a halt. |
//! | `events` | By pattern, the answers and halts in the order in which they came, each `node * 8` plus its bits |
//! | `why` | By pattern, for each node, the index of the reason why it was ticked, or why not |
//! | `outcomes` | The same for why it was halted, or else gave its answer; -1 if it did neither |
//! | `chosen` | By pattern, the nodes at which the tree was left running, or else at which its result began |
//! | `pieces` | Lists of numbers. An entry of `events`, `why` or `outcomes` lists the pieces to join, since patterns have most of them in common. |
//! | `reasons` | `{text, decider, tick, series}` |
//! | `decisions` | `{steps, values}`: the number of a tick, as its changes |
//! | `series` | `{node, name, steps, values}`: a value's text, or null while there is none, as its changes. The clock and the user's values have no node. |
//! | `hints` | `{node, text, firstTick, lastTick}`: likely mistakes |
//!
//! A reason's `text` is in whole sentences, with code between backticks. Its `decider` is a node,
//! which decided in this step if `tick` is null, and otherwise in the tick that `decisions[tick]`
//! has at this step; that tick may have been dropped. Its `series` are the values to show beside it.
//!
//! At a step, a series or decision has the last of its `values` whose entry in `steps` is not later.

use alloc::borrow::ToOwned;
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::borrow::Borrow;
use core::fmt::Write;

use serde_json::{Value, json, to_string};

use super::explain::{Account, Explained};
use super::outline::Outline;
use super::part::Part;
use super::reason::values_beside;
use super::recording::Recording;
use super::rules::Cause;
use super::trace::{Event, HALT, code, events};
use super::values::title;
use crate::inspect::Node;

const FORMAT: u32 = 2;

/// How many nodes a piece covers.
const PIECE: u8 = 32;

/// Numbers distinct items in the order in which they come.
struct Numbering<T>(BTreeMap<T, i32>, i32);

impl<T: Ord> Numbering<T> {
    fn new() -> Self {
        Self(BTreeMap::new(), 0)
    }

    fn number<Q: Ord + ToOwned<Owned = T> + ?Sized>(&mut self, item: &Q) -> i32
    where
        T: Borrow<Q>,
    {
        self.0.get(item).copied().unwrap_or_else(|| {
            self.0.insert(item.to_owned(), self.1);
            self.1 += 1;
            self.1 - 1
        })
    }

    fn items(&self) -> Vec<&T> {
        let mut items: Vec<_> = self.0.iter().collect();
        items.sort_unstable_by_key(|(_, number)| **number);
        items.into_iter().map(|(item, _)| item).collect()
    }
}

/// The JSON entries that have one item for each pattern, and the lists that they refer to.
struct Patterns {
    traces: Vec<String>,
    events: Vec<Vec<i32>>,
    why: Vec<Vec<i32>>,
    outcomes: Vec<Vec<i32>>,
    chosen: Vec<Vec<u32>>,
    pieces: Numbering<Vec<i64>>,
    causes: Numbering<Cause>,
}

impl Patterns {
    fn new(outline: &Outline, traces: &[&&[u8]]) -> Self {
        let mut this = Self {
            traces: Vec::new(),
            events: Vec::new(),
            why: Vec::new(),
            outcomes: Vec::new(),
            chosen: Vec::new(),
            pieces: Numbering::new(),
            causes: Numbering::new(),
        };
        for trace in traces {
            this.add_events(trace);
            this.add_reasons(Explained::new(outline, trace));
        }
        this
    }

    fn add_events(&mut self, trace: &[u8]) {
        let number = |node, bits| Some(i64::from(node) * 8 + i64::from(bits));
        let numbers: Vec<_> = events(trace)
            .filter_map(|event| match event {
                Event::Answer(node, status) => number(node, code(status)),
                Event::Halt { node, .. } => number(node, HALT),
                Event::Recall { .. } => None,
            })
            .collect();
        let span = 8 * i64::from(PIECE);
        let pieces = numbers.chunk_by(|one, next| one / span == next / span);
        let pieces = pieces.map(|piece| self.pieces.number(piece)).collect();
        self.events.push(pieces);
    }

    fn add_reasons(&mut self, step: Explained) {
        let causes = step.causes.iter();
        let numbers: Vec<_> = causes.map(|cause| self.causes.number(cause)).collect();
        let mut pieces = |cause: fn(&Account) -> Option<usize>| {
            let number = |account| cause(account).map_or(-1, |index| numbers[index].into());
            let all: Vec<i64> = step.accounts.iter().map(number).collect();
            let pieces = all.chunks(PIECE.into());
            pieces.map(|piece| self.pieces.number(piece)).collect()
        };
        self.why.push(pieces(|account| account.why));
        self.outcomes.push(pieces(|account| account.outcome));
        self.traces.push(marks(&step.accounts));
        self.chosen.push(step.chosen);
    }
}

fn marks(accounts: &[Account]) -> String {
    let (mut text, mut skipped) = (String::new(), 0_usize);
    for account in accounts {
        let mark = account.status.map_or(0, code) + if account.was_halted { HALT } else { 0 };
        if mark == 0 {
            skipped += 1;
            continue;
        }
        if skipped > 0 {
            _ = write!(text, "{skipped}"); // A `String` takes any text.
            skipped = 0;
        }
        text.push(char::from(b'a' + mark));
    }
    text
}

impl Recording {
    /// `known` is the version of the tree whose nodes the reader has, if any.
    pub(super) fn to_json(&self, known: Option<u64>) -> String {
        let parts = self.parts().map(|part| part.to_json(Some(part.outline.version) != known));
        format!("[{}]", parts.collect::<Vec<_>>().join(","))
    }
}

impl Part {
    fn to_json(&self, with_nodes: bool) -> String {
        let mut traces = Numbering::<&[u8]>::new();
        let runs = self.history.runs.iter();
        let runs: Vec<_> = runs.map(|run| (traces.number(&&*run.trace), run.steps)).collect();
        let patterns = Patterns::new(&self.outline, &traces.items());
        let nodes = self.outline.node(0).walk();
        let nodes: Option<Vec<_>> =
            with_nodes.then(|| nodes.map(|node| self.describe(node)).collect());
        // Entry by entry, since the long lists would be many times their size as a `Value`.
        let entries = [
            ("format", to_string(&FORMAT)),
            ("version", to_string(&self.outline.version)),
            ("nodes", to_string(&nodes)),
            ("firstStep", to_string(&self.history.start().steps)),
            ("droppedTicks", to_string(&self.history.start().ticks)),
            ("runs", to_string(&runs)),
            ("traces", to_string(&patterns.traces)),
            ("events", to_string(&patterns.events)),
            ("why", to_string(&patterns.why)),
            ("outcomes", to_string(&patterns.outcomes)),
            ("chosen", to_string(&patterns.chosen)),
            ("pieces", to_string(&patterns.pieces.items())),
            ("reasons", to_string(&self.reasons(&patterns.causes))),
            ("decisions", to_string(&self.decision_changes())),
            ("series", to_string(&self.value_changes())),
            ("hints", to_string(&self.hint_texts())),
        ];
        // Only a map whose keys are not text can fail to become JSON.
        let entries = entries.map(|(key, json)| format!("\"{key}\":{}", json.unwrap_or_default()));
        format!("{{{}}}", entries.join(","))
    }

    fn describe(&self, node: Node<'_>) -> Value {
        json!({
            "key": self.outline.key(node.id()),
            "parent": node.parent().map(Node::index),
            "kind": node.kind().keyword(),
            "text": node.to_string(),
            "label": node.label(),
            "name": node.name(),
            "arm": node.arm(),
            "path": self.outline.path(node.id()),
            "source": node.location().map(|(file, line)| format!("{file}:{line}")),
        })
    }

    fn reasons(&self, causes: &Numbering<Cause>) -> Vec<Value> {
        let decisions: Vec<_> = self.decisions.keys().copied().collect();
        let series = self.series().into_iter();
        let series: Vec<_> = series.map(|(node, name, _)| (node, &**name)).collect();
        let reason = |cause: &Cause| {
            let beside = values_beside(self, cause).into_iter();
            let beside =
                beside.filter_map(|(node, name)| series.binary_search(&(Some(node), name)).ok());
            json!({
                "text": self.outline.sentence(cause),
                "decider": cause.decider.node,
                "tick": cause.decider.earlier.and_then(|key| decisions.binary_search(&key).ok()),
                "series": beside.collect::<Vec<_>>(),
            })
        };
        causes.items().into_iter().map(reason).collect()
    }

    fn decision_changes(&self) -> Vec<Value> {
        let changes = self.decisions.values().map(|series| {
            let (steps, ticks): (Vec<_>, Vec<_>) = series.during(self.steps()).copied().unzip();
            json!({ "steps": steps, "values": ticks })
        });
        changes.collect()
    }

    fn value_changes(&self) -> Vec<Value> {
        let changes = self.series().into_iter().map(|(node, name, series)| {
            let changes = series.during(self.steps());
            let changes =
                changes.map(|(step, value)| (step, value.as_ref().map(ToString::to_string)));
            let (steps, values): (Vec<u64>, Vec<_>) = changes.unzip();
            let name = node.map_or(&**name, |node| title(self.outline.node(node), name));
            json!({ "node": node, "name": name, "steps": steps, "values": values })
        });
        changes.collect()
    }

    fn hint_texts(&self) -> Vec<Value> {
        let hints = self.restarts.iter().map(|(&node, ticks)| {
            json!({
                "node": node,
                "text": self.outline.restart_hint(node, ticks),
                "firstTick": ticks.start(),
                "lastTick": ticks.end(),
            })
        });
        hints.collect()
    }
}
