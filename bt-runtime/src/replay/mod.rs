//! Records what a tree does, tells why, and writes a web page that plays it back.
//!
//! ```
//! use bt_runtime::inspect::{Inspect, Observe};
//! use bt_runtime::prelude::*;
//! use bt_runtime::replay::Recorder;
//!
//! let mut tree = bt!(for u32: selector<cond(|level| *level > 9), act(|level| *level += 1)>);
//! let mut recorder = Recorder::new(tree.shape(), 10_000);
//! let mut level = 0;
//! for _ in 0..20 {
//!     tree.tick_observed(&mut level, &mut recorder);
//! }
//! let act = tree.shape().children().last().unwrap();
//! let reason = recorder.why(act, 20).unwrap();
//! assert_eq!((reason.status(), reason.decider().index()), (None, 1));
//!
//! let page = recorder.to_html(); // For `std::fs::write("replay.html", page)`.
//! assert!(page.starts_with("<!doctype html>"));
//! ```

mod data;
mod explain;
mod history;
mod html;
mod listener;
#[cfg(feature = "live")]
mod live;
mod manner;
mod outline;
mod reason;
mod recording;
mod rules;
mod series;
mod trace;
mod values;
mod words;

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::{fmt, iter, ops::RangeInclusive};

#[cfg(feature = "live")]
pub use live::Live;
pub use reason::{Hint, Reason};

use crate::Status;
use crate::inspect::{Node, Observer, Reading};
use listener::Listener;
use outline::Outline;
use recording::Recording;

/// An [`Observer`] that keeps the latest ticks of one tree, and tells why they went as they did.
///
/// Ticks count from 1. Those that went alike are stored once, and values are stored when they
/// change. A reason can go back to an earlier tick, so the recorder should hear every tick and halt
/// from an idle tree on: call `halt_observed` before a `reset`.
#[derive(Clone)]
pub struct Recorder {
    listener: Listener,
    /// For the text of a value, which is mostly the same as before.
    scratch: String,
    #[cfg(feature = "live")]
    live: live::Sender,
}

impl Recorder {
    /// Makes a recorder for the tree that has `shape`, which keeps the last `ticks` ticks. A halt
    /// between ticks takes the room of one.
    ///
    /// Give each tree its own recorder. One that was told of nodes that `shape` lacks gives no
    /// reasons, and its page warns.
    #[must_use]
    pub fn new(shape: Node<'_>, ticks: usize) -> Self {
        let ancestors = iter::successors(Some(shape), |node| node.parent());
        let outline = Outline::new(ancestors.last().unwrap_or(shape));
        Self {
            listener: Listener::new(Recording::new(Arc::new(outline), ticks as u64)),
            scratch: String::new(),
            #[cfg(feature = "live")]
            live: live::Sender::default(),
        }
    }

    /// Records a value of your own, which holds from the next tick until you give `name` another.
    /// Its text is cut short after 500 bytes.
    pub fn note(&mut self, name: &str, value: impl fmt::Debug) {
        self.store_text(None, name, &value);
    }

    /// The ticks that it holds.
    #[must_use]
    pub fn ticks(&self) -> RangeInclusive<u64> {
        let history = &self.recording().history;
        history.start().ticks + 1..=history.end.ticks
    }

    /// Why the node was ticked in `tick`, or why it was not. `None` if the recorder does not hold
    /// that tick, or its tree has no such node.
    #[must_use]
    pub fn why(&self, node: Node<'_>, tick: u64) -> Option<Reason<'_>> {
        Reason::find(self.recording(), node, tick, |account| account.why)
    }

    /// Why the node was halted in `tick`, or else why it answered as it did. `None` as for
    /// [`why`](Self::why), and if it did neither.
    #[must_use]
    pub fn why_result(&self, node: Node<'_>, tick: u64) -> Option<Reason<'_>> {
        Reason::find(self.recording(), node, tick, |account| account.outcome)
    }

    /// The text of a value as it last was by the end of `tick`.
    ///
    /// With a node, `name` is `score`, `weight`, `elapsed`, `period`, `count` or `variable`: see
    /// [`Reading`]. Without one, it is `clock` or a name given to [`note`](Self::note).
    #[must_use]
    pub fn value(&self, node: Option<Node<'_>>, name: &str, tick: u64) -> Option<String> {
        let (step, _) = self.recording().history.find(tick)?;
        let series = self.recording().value(node.map(Node::id), name)?;
        series.at(step).map(ToString::to_string)
    }

    /// Likely mistakes: each `task`, `future` or `wait` that was halted and started afresh in three
    /// or more ticks in a row.
    pub fn hints(&self) -> impl Iterator<Item = Hint<'_>> {
        let recording = self.recording();
        recording.restarts.iter().map(move |(&node, ticks)| Hint {
            recording,
            node,
            ticks: ticks.clone(),
        })
    }

    /// The replay as one HTML page, which needs no other file and no network.
    #[must_use]
    pub fn to_html(&self) -> String {
        html::page(&self.recording().to_json())
    }

    fn recording(&self) -> &Recording {
        &self.listener.recording
    }

    fn knows(&mut self, node: Node<'_>) -> bool {
        let recording = &mut self.listener.recording;
        let knows = recording.outline.has(node);
        recording.heard_another_tree |= !knows;
        knows
    }
}

impl Observer for Recorder {
    fn enter(&mut self, node: Node<'_>) {
        if self.knows(node) {
            self.listener.enter(node);
        }
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        if self.knows(node) {
            self.listener.result(node, status);
            #[cfg(feature = "live")]
            self.live.send(&self.listener.recording);
        }
    }

    fn halt(&mut self, node: Node<'_>) {
        if self.knows(node) {
            self.listener.halt(node);
            #[cfg(feature = "live")]
            self.live.send(&self.listener.recording);
        }
    }

    fn reading(&mut self, node: Node<'_>, reading: Reading<'_>) {
        if self.knows(node) {
            self.store(node.id(), reading);
        }
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}
