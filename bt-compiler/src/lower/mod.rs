//! A checked tree to the intermediate form: what each kind of node stores, and what it does.
//!
//! Each node is told where Success and Failure lead, so most composites leave no code of their
//! own: a leaf jumps straight to the next leaf that matters.

mod builder;
mod chains;
mod choices;
mod decorators;
mod groups;
mod leaves;
mod protection;
mod scopes;
mod state;
mod survey;
mod timers;

use std::mem;

use crate::ir::{Layout, Placement};
use crate::kind::Kind;
use crate::passes;
use crate::tree::Finished::{Failure, Success};
use crate::tree::{NodeId, Tree};
use builder::{Builder, Flow};

/// `is_loadable` adds the places that only a save can lead to.
pub fn lower(tree: &Tree, is_loadable: bool) -> Layout<'_> {
    let mut builder = Builder::new(tree, is_loadable);
    builder.called_region(None, tree.branch(0), |builder, flow| builder.node(0, flow));
    let mut layout = builder.layout;
    passes::run(&mut layout);
    layout
}

impl Builder<'_> {
    fn node(&mut self, id: NodeId, flow: Flow) {
        let (region, outer) = (self.region, mem::replace(&mut self.node, id));
        let (first, own) = (self.layout.regions[region].places.len(), self.unnumbered.len());
        self.by_kind(id, flow);
        let places = &mut self.layout.regions[region].places;
        places.extend(self.unnumbered.drain(own..));
        self.layout.placements[id] = Placement { region, places: first..places.len() };
        self.node = outer;
    }

    fn by_kind(&mut self, id: NodeId, flow: Flow) {
        match self.tree[id].kind {
            Kind::Cond => self.cond(id, flow),
            Kind::Act => self.act(id, flow),
            Kind::Task | Kind::Future => self.task(id, flow),
            Kind::Subtree if self.tree[id].is_spliced() => self.node(id + 1, flow),
            Kind::Subtree => self.subtree(id, flow),
            Kind::Success => self.answer(id, Success, flow),
            Kind::Failure => self.answer(id, Failure, flow),
            Kind::Running => self.running(id, flow),
            Kind::Wait => self.wait(id, flow),
            Kind::Sequence => self.reactive_chain(id, Success, flow),
            Kind::Selector => self.reactive_chain(id, Failure, flow),
            Kind::MemorySequence => self.memory_chain(id, Success, flow),
            Kind::MemorySelector => self.memory_chain(id, Failure, flow),
            Kind::Parallel => self.parallel(id, flow),
            Kind::Race => self.race(id, flow),
            Kind::IfElse => self.choose_each_tick(id, Self::ask_condition, flow),
            Kind::Switch => self.choose_each_tick(id, Self::match_cases, flow),
            Kind::Utility => self.choose_each_tick(id, Self::compare_scores, flow),
            Kind::Random => self.choose_when_idle(id, Self::draw_child, flow),
            Kind::Custom => self.custom(id, flow),
            Kind::Invert => self.map(id, Failure, Success, flow),
            Kind::ForceSuccess => self.map(id, Success, Success, flow),
            Kind::ForceFailure => self.map(id, Failure, Failure, flow),
            Kind::Repeat => self.rounds(id, Success, flow),
            Kind::Retry => self.rounds(id, Failure, flow),
            Kind::Timeout => self.timeout(id, flow),
            Kind::Cooldown => self.cooldown(id, flow),
            Kind::Once => self.once(id, flow),
            Kind::With => self.with(id, flow),
            Kind::WithSome => self.with_some(id, flow),
            Kind::ForEach => self.for_each(id, flow),
            Kind::Finally => self.finally(id, flow),
            Kind::Uninterruptible => self.uninterruptible(id, flow),
            Kind::Interruptible => self.interruptible(id, flow),
            Kind::ResumeSequence => self.resume_sequence(id, flow),
            Kind::MemoryIfElse => self.choose_when_idle(id, Self::ask_condition, flow),
            Kind::MemorySwitch => self.choose_when_idle(id, Self::match_cases, flow),
            Kind::MemoryUtility => self.choose_when_idle(id, Self::compare_scores, flow),
            Kind::RandomSelector => self.random_order(id, Failure, flow),
            Kind::RandomSequence => self.random_order(id, Success, flow),
            Kind::Limit => self.limit(id, flow),
            Kind::Fresh => self.fresh(id, flow),
        }
    }
}
