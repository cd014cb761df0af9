//! All that one agent has of a tree, and what can be told from it without a context.

use alloc::boxed::Box;
use core::hash::Hasher;

use super::program::{FAILED, SUCCEEDED};
use super::{NONE, Program, Store};
use crate::Status;
use crate::inspect::Kind;
use crate::schedule::Digest;

pub struct State<H> {
    /// Places, timers and counters. What is not in use is 0.
    pub(crate) words: Box<[u64]>,
    pub(crate) host: H,
    /// A tick or a halt has panicked, so a node may run without the knowledge of those above it.
    pub(super) panicked: bool,
}

impl<H: Store> State<H> {
    pub(crate) fn new(program: &Program<H::Call>, host: H) -> Self {
        let words = alloc::vec![0; program.words as usize].into();
        Self {
            words,
            host,
            panicked: false,
        }
    }

    #[inline]
    pub(crate) fn word(&mut self, index: u32) -> &mut u64 {
        &mut self.words[index as usize]
    }

    /// The step that runs in a region. It is kept inverted, so that `NONE` is 0.
    #[inline]
    #[allow(clippy::cast_possible_truncation)]
    pub(crate) fn place(&self, place: u32) -> u32 {
        !(self.words[place as usize] as u32)
    }

    #[inline]
    pub(super) fn set_place(&mut self, place: u32, step: u32) {
        *self.word(place) = (!step).into();
    }

    /// The step that runs in the region of the node `id`.
    pub(crate) fn running(&self, program: &Program<H::Call>, id: u32) -> Option<u32> {
        Some(self.place(program.node(id).place)).filter(|&step| step < FAILED)
    }

    /// The result that a `parallel` keeps of its child.
    pub(crate) fn result(&self, program: &Program<H::Call>, child: u32) -> Option<Status> {
        match self.place(program.node(child).place) {
            SUCCEEDED => Some(Status::Success),
            FAILED => Some(Status::Failure),
            _ => None,
        }
    }

    pub(crate) fn keep_result(&mut self, program: &Program<H::Call>, child: u32, status: Status) {
        let place = if status == Status::Success {
            SUCCEEDED
        } else {
            FAILED
        };
        self.set_place(program.node(child).place, place);
    }

    /// Makes the step `id`, and each step above it, the one that runs in its region.
    pub(crate) fn claim(&mut self, program: &Program<H::Call>, id: u32) {
        let mut next = Some(id);
        while let Some(step) = next {
            self.set_place(program.node(step).place, step);
            next = program.owner(step);
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.place(0) == NONE && !self.panicked
    }

    /// The steps that run in the regions directly below the step `id`.
    fn running_below(&self, program: &Program<H::Call>, id: u32) -> impl Iterator<Item = u32> {
        let places = if program.node(id).is_concurrent() {
            usize::MAX
        } else {
            1
        };
        let children = program.children(id).take(places);
        children.filter_map(|child| self.running(program, child))
    }

    /// Whether the running step `id` holds the nodes above it.
    pub(crate) fn is_protected(&self, program: &Program<H::Call>, id: u32) -> bool {
        let node = program.node(id);
        if node.is_guest {
            return self
                .host
                .guest(&node.call)
                .is_some_and(super::Guest::is_protected);
        }
        let protects =
            |step| node.kind == Kind::Uninterruptible || self.is_protected(program, step);
        node.may_protect && self.running_below(program, id).any(protects)
    }

    /// Reports the running steps, children first.
    pub(crate) fn visit_running(&self, program: &Program<H::Call>, visit: &mut dyn FnMut(u32)) {
        if let Some(step) = self.running(program, 0) {
            self.visit_step(program, step, visit);
        }
    }

    fn visit_step(&self, program: &Program<H::Call>, id: u32, visit: &mut dyn FnMut(u32)) {
        let node = program.node(id);
        for step in self.running_below(program, id) {
            self.visit_step(program, step, visit);
        }
        if let Some(guest) = node.is_guest.then(|| self.host.guest(&node.call)).flatten() {
            guest.visit_running(&mut |inner| visit(node.number + 1 + inner));
        }
        visit(node.number);
    }

    pub(crate) fn digest(&self, program: &Program<H::Call>, digest: &mut Digest) {
        for &word in &self.words {
            digest.write_u64(word);
        }
        let guests = program.nodes.iter().filter(|node| node.is_guest);
        for guest in guests.filter_map(|node| self.host.guest(&node.call)) {
            guest.digest(digest);
        }
    }
}
