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
mod notes;
mod outline;
mod pairing;
mod part;
mod reason;
mod recording;
mod rules;
mod series;
mod trace;
mod values;
mod words;

use alloc::string::{String, ToString};
use alloc::{format, sync::Arc};
use core::{fmt, ops::RangeInclusive};

#[cfg(feature = "live")]
pub use live::Live;
pub use reason::{Hint, Reason};

use crate::Status;
use crate::inspect::{Node, Observer, Reading};
use crate::shape::handle::ShapeHandle;
use listener::Listener;
use notes::Notes;
use outline::Outline;
use part::Part;
use recording::Recording;
use values::Readings;

/// An [`Observer`] that keeps the latest ticks of one tree, and tells why they went as they did.
///
/// Ticks count from 1. Those that went alike are stored once, and values are stored when they
/// change. A reason can go back to an earlier tick, so the recorder should hear every tick from an
/// idle tree on.
///
/// It follows its tree through a reload, and each tick keeps the tree as it then was. A node of any
/// version can be asked about any tick in which the tree had that node.
#[derive(Clone)]
pub struct Recorder {
    listener: Listener,
    /// The shape that it heard last.
    shape: ShapeHandle,
    readings: Readings,
    notes: Notes,
    #[cfg(feature = "live")]
    live: live::Sender,
}

impl Recorder {
    /// Makes a recorder for the tree that has `shape`, which keeps the last `ticks` ticks. A halt
    /// between ticks takes the room of one.
    ///
    /// Give each agent its own recorder. One that hears another tree takes that for a reload.
    #[must_use]
    pub fn new(shape: Node<'_>, ticks: usize) -> Self {
        let outline = Outline::new(shape.with_id(0));
        Self {
            listener: Listener::new(Recording::new(Arc::new(outline), ticks as u64)),
            shape: ShapeHandle::of(shape),
            readings: Readings::default(),
            notes: Notes::default(),
            #[cfg(feature = "live")]
            live: live::Sender::default(),
        }
    }

    /// Records a value of your own, which holds from the next tick until you give `name` another.
    /// Its text is cut short after 500 bytes.
    ///
    /// Of the names that were last given before its oldest tick, the recorder keeps the latest 256
    /// and may forget the rest.
    pub fn note(&mut self, name: &str, value: impl fmt::Debug) {
        self.notes.store(&mut self.listener.recording, name, &value);
    }

    /// The ticks that it holds.
    #[must_use]
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.recording().start().ticks + 1..=self.recording().end().ticks
    }

    /// Why the node was ticked in `tick`, or why it was not. `None` if the recorder does not hold
    /// that tick, or the tree had no such node in it.
    #[must_use]
    pub fn why(&self, node: Node<'_>, tick: u64) -> Option<Reason<'_>> {
        let part = self.recording().part_with(tick)?;
        Reason::find(part, self.find(node, part)?, tick, |account| account.why)
    }

    /// Why the node was halted in `tick`, or else why it answered as it did. `None` as for
    /// [`why`](Self::why), and if it did neither.
    #[must_use]
    pub fn why_result(&self, node: Node<'_>, tick: u64) -> Option<Reason<'_>> {
        let part = self.recording().part_with(tick)?;
        Reason::find(part, self.find(node, part)?, tick, |account| account.outcome)
    }

    /// The text of a value at the end of `tick`. A time is there only if that tick read it, and
    /// any other value of a node only up to the tick in which its run ended.
    ///
    /// With a node, `name` is `score`, `weight`, `elapsed`, `period`, `count` or `variable`: see
    /// [`Reading`]. Without one, it is `clock` or a name given to [`note`](Self::note).
    #[must_use]
    pub fn value(&self, node: Option<Node<'_>>, name: &str, tick: u64) -> Option<String> {
        let part = self.recording().part_with(tick)?;
        let (step, _) = part.history.find(tick)?;
        let node = match node {
            Some(node) => Some(self.find(node, part)?),
            None => None,
        };
        part.value(node, name)?.at(step)?.as_ref().map(ToString::to_string)
    }

    /// Likely mistakes: each `task`, `future` or `wait` that was halted and started afresh in three
    /// or more ticks in a row, since the last reload.
    pub fn hints(&self) -> impl Iterator<Item = Hint<'_>> {
        let part = &self.recording().current;
        part.restarts.iter().map(move |(&node, ticks)| Hint { part, node, ticks: ticks.clone() })
    }

    /// The replay as one HTML page, which needs no other file and no network.
    #[must_use]
    pub fn to_html(&self) -> String {
        html::page(&format!("{{\"parts\":{}}}", self.recording().to_json(None)))
    }

    fn recording(&self) -> &Recording {
        &self.listener.recording
    }

    /// The number that a node of any version of the tree has in `part`.
    fn find(&self, node: Node<'_>, part: &Part) -> Option<u32> {
        let (recording, root) = (self.recording(), node.with_id(0));
        let current = &recording.current.outline;
        if self.shape.has(node) && part.outline.version == current.version {
            return Some(node.id());
        }
        let mut versions = [part].into_iter().chain(recording.parts().rev()).map(|it| &it.outline);
        if let Some(own) = versions.find(|outline| outline.is_copy_of(root)) {
            return part.outline.counterpart(own, node.id());
        }
        // It has not been ticked since it was reloaded.
        let targets = pairing::pair(current.node(0), root);
        let (was, _) = (0..).zip(targets).find(|&(_, is)| is == Some(node.id()))?;
        part.outline.counterpart(current, was)
    }

    /// Makes sure that the current version of the tree is that of `node`.
    #[inline]
    fn follow(&mut self, node: Node<'_>) {
        if !self.shape.has(node) {
            self.change_shape(node.with_id(0));
        }
    }

    #[cold]
    fn change_shape(&mut self, root: Node<'_>) {
        self.shape = ShapeHandle::of(root);
        if self.recording().current.outline.is_copy_of(root) {
            return;
        }
        let notes = self.notes.latest(&self.listener.recording);
        self.listener.reload(root);
        for (name, value) in notes {
            self.listener.recording.current.set_value(None, name, value);
        }
        self.readings = Readings::default();
    }

    fn end_step(&mut self, is_tick: bool) {
        self.readings.end_step(&mut self.listener);
        self.listener.end_step(is_tick);
        #[cfg(feature = "live")]
        self.live.send(&self.listener.recording);
    }
}

impl Observer for Recorder {
    fn begin_run(&mut self, root: Node<'_>) {
        self.follow(root);
        self.listener.begin_run();
        self.readings.begin_run();
    }

    fn enter(&mut self, node: Node<'_>) {
        self.follow(node);
        self.listener.enter(node);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        self.follow(node);
        self.listener.result(node, status);
        if node.index() == 0 {
            self.end_step(true);
        }
    }

    fn halt(&mut self, node: Node<'_>) {
        self.follow(node);
        self.listener.halt(node);
        if node.index() == 0 {
            self.end_step(false);
        }
    }

    fn reading(&mut self, node: Node<'_>, reading: Reading<'_>) {
        self.follow(node);
        self.readings.store(&mut self.listener, node, reading);
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}
