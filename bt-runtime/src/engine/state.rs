//! One agent's bytes, and what can be told from them without a context.

use core::hash::Hasher;
use core::iter;
use core::ops::{Deref, DerefMut};

use bt_kinds::Behavior;

use super::step::{Bytes, Cover};
use super::{Guest, NONE, Step};
use crate::Status::{self, Failure, Running, Success};
use crate::schedule::Digest;

/// A number of `N` bytes in the state, by its offset.
#[derive(Clone, Copy)]
pub struct Field<const N: usize>(pub(super) u32);

/// What a lane holds between ticks. If a node runs there, it is that node's index.
#[derive(Clone, Copy, PartialEq)]
pub struct Place(pub u32);

impl Place {
    pub const IDLE: Self = Self(NONE);
    /// A lane of a `parallel` that has finished.
    const SUCCEEDED: Self = Self(NONE - 1);
    const FAILED: Self = Self(NONE - 2);
    /// The root's after a panic, when any node may hold something.
    pub const PANICKED: Self = Self(NONE - 3);
    const ENDED: u32 = 1 << 31;

    /// A protected child has ended, and its parent waits a tick. Since that is a place, whatever
    /// would have halted the child forgets it.
    pub fn ended(child: u32) -> Self {
        Self(child | Self::ENDED)
    }

    pub fn finished(status: Status) -> Self {
        if status == Success { Self::SUCCEEDED } else { Self::FAILED }
    }

    /// The node that runs or has ended. Without one, a number past every node.
    #[inline]
    pub fn node(self) -> u32 {
        self.0 & !Self::ENDED
    }

    #[inline]
    pub fn is_running(self) -> bool {
        self.node() < Self::PANICKED.node()
    }

    /// Only for a place that [is running](Self::is_running).
    #[inline]
    pub fn has_ended(self) -> bool {
        self.0 >= Self::ENDED
    }

    #[inline]
    pub fn result(self) -> Option<Status> {
        match self {
            Self::SUCCEEDED => Some(Success),
            Self::FAILED => Some(Failure),
            _ => None,
        }
    }
}

/// Gives the guest at a node.
pub type Guests<'g> = &'g dyn Fn(u32) -> Option<&'g dyn Guest>;

/// A program, and the bytes of one agent. All are 0 in a new one.
pub struct State<'p, B> {
    pub steps: &'p [Step],
    pub bytes: B,
}

impl<'p, B: Deref<Target = [u8]>> State<'p, B> {
    #[inline]
    pub fn step(&self, id: u32) -> &'p Step {
        &self.steps[id as usize]
    }

    #[inline]
    pub fn children(&self, id: u32) -> impl Iterator<Item = u32> + use<'p, B> {
        let (steps, end, mut next) = (self.steps, self.step(id).end, id + 1);
        iter::from_fn(move || {
            let child = Some(next).filter(|&child| child < end)?;
            next = steps[child as usize].end;
            Some(child)
        })
    }

    /// From its parent up to the root.
    pub fn ancestors(&self, id: u32) -> impl Iterator<Item = u32> + Clone + use<'p, B> {
        let steps = self.steps;
        let parent = move |&id: &u32| Some(steps[id as usize].parent).filter(|&it| it != NONE);
        iter::successors(parent(&id), parent)
    }

    /// The child of `id` that is, or is above, the node `inner`.
    pub fn child_toward(&self, id: u32, mut inner: u32) -> u32 {
        while self.step(inner).parent != id {
            inner = self.step(inner).parent;
        }
        inner
    }

    #[inline]
    pub fn get<const N: usize>(&self, Field(offset): Field<N>) -> u64 {
        let (offset, mut bytes) = (offset as usize, [0; 8]);
        bytes[..N].copy_from_slice(&self.bytes[offset..offset + N]);
        u64::from_le_bytes(bytes)
    }

    /// It is kept inverted, so that `IDLE` is 0.
    #[inline]
    #[allow(clippy::cast_possible_truncation)]
    pub fn place_in(&self, field: Field<4>) -> Place {
        Place(!(self.get(field) as u32))
    }

    /// That of the lane which the node is in.
    #[inline]
    pub fn place(&self, id: u32) -> Place {
        self.place_in(self.step(id).place)
    }

    pub fn result(&self, step: &Step) -> Option<Status> {
        [None, Some(Success), Some(Failure)][usize::from(self.bytes[step.result().0 as usize])]
    }

    /// Whether the results of the lanes of `id` end a `parallel` that needs that many successes.
    pub fn is_decided(&self, id: u32, needed: Option<u32>) -> bool {
        let (mut all, mut successes, mut failures) = (0, 0, 0);
        for result in self.children(id).map(|child| self.place(child).result()) {
            all += 1;
            successes += u32::from(result == Some(Success));
            failures += u32::from(result == Some(Failure));
        }
        let needed = needed.unwrap_or(all);
        successes >= needed || all - failures < needed
    }

    /// Whether the lane that begins at `top` protects the nodes above it.
    pub fn is_lane_protected(&self, top: u32, guests: Guests<'_>) -> bool {
        let place = self.place(top);
        place.is_running()
            && match self.step(place.node()).cover {
                Cover::Protects => true,
                Cover::Stops => false,
                Cover::None => !place.has_ended() && self.is_protected_from_within(place.0, guests),
            }
    }

    /// Whether the running node `id` is protected by one of its lanes, or by the guest that it is.
    pub fn is_protected_from_within(&self, id: u32, guests: Guests<'_>) -> bool {
        match self.step(id) {
            step if !step.may_protect_from_within() => false,
            Step { behavior: Behavior::Subtree, .. } => guests(id).is_some_and(Guest::is_protected),
            _ => self.children(id).any(|child| self.is_lane_protected(child, guests)),
        }
    }

    /// Reports the places of the lane that begins at `top` and of those in it, innermost first.
    /// For a child that has ended, it reports the parent.
    pub fn visit_running(&self, top: u32, guests: Guests<'_>, visit: &mut dyn FnMut(u32)) {
        let place = self.place(top);
        let Some(step) = self.steps.get(place.node() as usize) else {
            return;
        };
        if place.has_ended() {
            return visit(self.step(step.parent).number);
        }
        if step.has_lanes() {
            self.children(place.0).for_each(|child| self.visit_running(child, guests, visit));
        } else if let Some(guest) = guests(place.0) {
            guest.visit_running(&mut |inner| visit(step.number + 1 + inner));
        }
        visit(step.number);
    }

    pub fn digest(&self, guests: Guests<'_>, digest: &mut Digest) {
        let words = self.bytes.chunks_exact(4);
        digest.write(words.remainder());
        for word in words {
            digest.write_u32(u32::from_le_bytes([word[0], word[1], word[2], word[3]]));
        }
        self.digest_guests(0, guests, digest);
    }

    fn digest_guests(&self, id: u32, guests: Guests<'_>, digest: &mut Digest) {
        if let Some(guest) = guests(id) {
            guest.digest(digest);
        } else if self.step(id).has_position {
            // That holds above every guest, so most branches are passed over.
            self.children(id).for_each(|child| self.digest_guests(child, guests, digest));
        }
    }
}

impl<B: DerefMut<Target = [u8]>> State<'_, B> {
    /// `value` must fit.
    #[inline]
    pub fn set<const N: usize>(&mut self, Field(offset): Field<N>, value: u64) {
        let offset = offset as usize;
        self.bytes[offset..offset + N].copy_from_slice(&value.to_le_bytes()[..N]);
    }

    #[inline]
    pub fn set_place_in(&mut self, field: Field<4>, place: Place) {
        self.set(field, (!place.0).into());
    }

    #[inline]
    pub fn set_place(&mut self, id: u32, place: Place) {
        self.set_place_in(self.step(id).place, place);
    }

    pub fn set_result(&mut self, step: &Step, status: Status) {
        let byte = match status {
            Running => 0,
            Success => 1,
            Failure => 2,
        };
        self.set(step.result(), byte);
    }

    #[inline]
    pub fn clear(&mut self, step: &Step) {
        let (Bytes::ForRun(count) | Bytes::UntilReset(count)) = step.bytes();
        self.bytes[step.offset as usize..][..count as usize].fill(0);
    }
}
