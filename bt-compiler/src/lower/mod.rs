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
mod variables;

use std::mem;

use bt_kinds::{Behavior, Chooser, Filling, Resumes};

use crate::ir::{Layout, Placement};
use crate::passes;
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
        match self.tree[id].kind.behavior() {
            Behavior::Cond => self.cond(id, flow),
            Behavior::Act => self.act(id, flow),
            Behavior::Task | Behavior::Future => self.task(id, flow),
            Behavior::Subtree if self.tree[id].is_spliced() => self.node(id + 1, flow),
            Behavior::Subtree => self.subtree(id, flow),
            Behavior::Answer(result) => self.answer(id, result, flow),
            Behavior::Running => self.running(id, flow),
            Behavior::Wait => self.wait(id, flow),
            Behavior::Chain { goes_on, resumes } => match resumes {
                Resumes::AtFirst => self.reactive_chain(id, goes_on, flow),
                Resumes::AtRunning => self.memory_chain(id, goes_on, flow),
                Resumes::AtPosition => self.resume_sequence(id, flow),
            },
            Behavior::RandomOrder { goes_on } => self.random_order(id, goes_on, flow),
            Behavior::ScoredOrder => self.scored_order(id, flow),
            Behavior::Choice { by, stays } => {
                let choose = match by {
                    Chooser::Condition => Self::ask_condition,
                    Chooser::Case => Self::match_cases,
                    Chooser::Score => Self::compare_scores,
                    Chooser::Weight => Self::draw_child,
                };
                if stays {
                    self.choose_when_idle(id, choose, flow);
                } else {
                    self.choose_each_tick(id, choose, flow);
                }
            }
            Behavior::Parallel => self.parallel(id, flow),
            Behavior::Race => self.race(id, flow),
            Behavior::Custom => self.custom(id, flow),
            Behavior::Map { success, failure } => self.map(id, success, failure, flow),
            Behavior::Rounds { again } => self.rounds(id, again, flow),
            Behavior::ResumedRounds => self.resume_repeat(id, flow),
            Behavior::Timeout => self.timeout(id, flow),
            Behavior::Cooldown => self.cooldown(id, flow),
            Behavior::Once => self.once(id, flow),
            Behavior::Limit => self.limit(id, flow),
            Behavior::Variable(_) if self.tree[id].future().is_some() => self.with_future(id, flow),
            Behavior::Variable(Filling::Value) => self.with(id, flow),
            Behavior::Variable(Filling::Optional) => self.with_some(id, flow),
            Behavior::Variable(Filling::Latest) => self.with_latest(id, flow),
            Behavior::Variable(Filling::Items | Filling::ResumedItems) => self.for_each(id, flow),
            Behavior::Finally => self.finally(id, flow),
            Behavior::Fresh => self.fresh(id, flow),
            Behavior::Uninterruptible => self.uninterruptible(id, flow),
            Behavior::Interruptible => self.interruptible(id, flow),
        }
    }
}
