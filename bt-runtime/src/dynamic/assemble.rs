//! Turns the nodes of a whole tree into its program, its shape and its user's code.
#![allow(clippy::cast_possible_truncation)] // A tree has at most 4,096 nodes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::BuildError;
use super::node::{Draft, Unresolved};
use super::parts::{ClockAndRandom, GuestSlots, Parts, Resolved, Slot};
use super::variables::InScope;
use crate::engine::Step;
use crate::inspect::{self, Kind};
use crate::shape::owned::OwnedShape;

pub(super) struct Assembly<'a, C: ?Sized> {
    pub steps: Vec<Step>,
    pub shape: OwnedShape,
    pub parts: Parts<'a, C>,
    variables: InScope,
}

impl<'a, C: ?Sized> Assembly<'a, C> {
    pub fn of(root: Draft<'a, C>) -> Result<Self, BuildError> {
        let (nodes, operands, slots) = (Vec::with_capacity(root.nodes), Vec::new(), Vec::new());
        let mut assembly = Self {
            steps: Vec::with_capacity(root.nodes),
            shape: OwnedShape::with_capacity(root.nodes),
            parts: Parts { nodes, operands, slots, clock_and_random: ClockAndRandom::NONE },
            variables: InScope::default(),
        };
        assembly.add(root)?;
        Ok(assembly)
    }

    fn add(&mut self, draft: Draft<'a, C>) -> Result<(), BuildError> {
        let id = self.steps.len();
        self.try_add(draft).map_err(|mut error| {
            if let Some(label) = inspect::Node::new(&self.shape, self.steps[id].number).label() {
                error.offer_label(label.into());
            }
            error
        })
    }

    fn try_add(&mut self, draft: Draft<'a, C>) -> Result<(), BuildError> {
        let (id, kind) = (self.steps.len(), draft.shape.kind);
        let number = self.shape.open(draft.shape);
        self.steps.push(Step::new(kind, id as u32, number, draft.operands.len() as u32));
        if let Kind::Cond | Kind::Act = kind {
            self.steps[id].function = id as u32;
        }
        let clock_and_random = &mut self.parts.clock_and_random;
        clock_and_random.now = clock_and_random.now.or(draft.clock_and_random.now);
        clock_and_random.draw = clock_and_random.draw.or(draft.clock_and_random.draw);
        for operand in draft.operands {
            let resolved = self.resolve(kind, operand)?;
            self.parts.operands.push(resolved);
        }
        let mut own = self.resolve(kind, draft.own)?;
        let outer = self.variables.enter(if kind == Kind::Finally { &own.indices } else { &[] });
        if let Some(declaration) = draft.declaration {
            let index = self.parts.slots.len();
            self.parts.slots.push(declaration.slot);
            self.variables.declare(kind, declaration.variable, index, declaration.is_fixed);
            own.indices = [&own.indices[..], &[index]].concat().into();
        }
        if let Some(guest) = draft.guest {
            self.steps[id].set_guest(guest.may_protect);
            self.shape.append(guest.shape);
            let first = |index| own.indices.iter().take_while(|&other| other != index).count();
            let indices = own.indices.iter().map(first).collect();
            let slots = own.indices.iter().map(|_| Box::new(()) as Slot).collect();
            own.guest_slots =
                (!own.indices.is_empty()).then(|| Box::new(GuestSlots { slots, indices }));
        }
        self.parts.nodes.push(own);
        for (index, child) in draft.children.into_iter().enumerate() {
            self.add(child).map_err(|error| error.in_child(index))?;
        }
        self.steps[id].end = self.steps.len() as u32;
        self.steps[id].is_constant = self.variables.leave(outer);
        self.shape.close();
        Ok(())
    }

    fn resolve(
        &mut self,
        kind: Kind,
        Unresolved { part, mentions }: Unresolved<'a, C>,
    ) -> Result<Resolved<'a, C>, BuildError> {
        let indices = self.variables.resolve(kind, &mentions)?;
        Ok(Resolved { part, indices, guest_slots: None })
    }
}
