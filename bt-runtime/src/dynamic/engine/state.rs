//! All that one agent has of a tree, and what can be told from it without a context.

use alloc::boxed::Box;
use core::hash::Hasher;

use super::program::{FAILED, SUCCEEDED};
use super::{NONE, Program, Store};
use crate::Status;
use crate::schedule::Digest;

/// Marks a place that holds no running step, but a child that has ended while its parent waits.
const ENDED: u64 = 1 << 32;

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
        Self { words, host, panicked: false }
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

    /// The step that runs in the region of the node `id`, or the child that has ended there.
    pub(crate) fn running(&self, program: &Program<H::Call>, id: u32) -> Option<u32> {
        Some(self.place(program.node(id).place)).filter(|&step| step < FAILED)
    }

    /// Whether the region of the node `id` holds a child that has ended while its parent waits.
    #[inline]
    pub(crate) fn waits(&self, program: &Program<H::Call>, id: u32) -> bool {
        self.words[program.node(id).place as usize] & ENDED != 0
    }

    pub(crate) fn wait_after(&mut self, program: &Program<H::Call>, child: u32) {
        *self.word(program.node(child).place) = u64::from(!child) | ENDED;
    }

    /// The result that a `parallel` keeps of its child, or an `uninterruptible` from an old save.
    pub(crate) fn result(&self, program: &Program<H::Call>, child: u32) -> Option<Status> {
        match self.place(program.node(child).place) {
            SUCCEEDED => Some(Status::Success),
            FAILED => Some(Status::Failure),
            _ => None,
        }
    }

    pub(crate) fn keep_result(&mut self, program: &Program<H::Call>, child: u32, status: Status) {
        let place = if status == Status::Success { SUCCEEDED } else { FAILED };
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

    /// Reports the running steps and the parents that wait, children first.
    pub(crate) fn visit_running(&self, program: &Program<H::Call>, visit: &mut dyn FnMut(u32)) {
        self.visit_region(program, 0, visit);
    }

    fn visit_region(&self, program: &Program<H::Call>, top: u32, visit: &mut dyn FnMut(u32)) {
        let Some(id) = self.running(program, top) else {
            return;
        };
        let node = program.node(id);
        if self.waits(program, id) {
            return visit(program.node(node.parent).number);
        }
        for child in program.regions_below(id) {
            self.visit_region(program, child, visit);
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
