//! A program for the interpreter that is made from a shape, and what each of its nodes may do.
#![allow(clippy::cast_possible_truncation)] // It has at most twice `MAX_NODES` steps.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use bt_kinds::{Behavior, Chooser, Filling, Kind, Resumes};

use super::Map;
use crate::Status::{self, Failure, Running, Success};
use crate::engine::{Number, State, Step, lay_out};
use crate::inspect::Node;
use crate::shape::owned::OwnedShape;

const MAX_NODES: usize = 65_536;

/// Room for the largest count or index.
const SPARE_BYTES: usize = 8;

pub struct Model {
    pub shape: OwnedShape,
    /// Each has its index as its number. Subtrees are written out.
    pub steps: Vec<Step>,
    pub nodes: Vec<ModelNode>,
    /// The value of each operand, if it is fixed, and the step that reads it.
    pub operands: Vec<(Option<Number>, u32)>,
    /// The size of the state, without the spare bytes after it.
    pub bytes: usize,
    /// The steps that have each name, in order.
    names: Map<String, Vec<u32>>,
}

pub struct ModelNode {
    /// Its number in the shape.
    pub number: u32,
    /// It is one of the steps that stand for the future of a `with`, which has that number.
    pub is_added: bool,
    /// What a call of it may give. For a variable, Failure means no value and Running the same.
    pub answers: &'static [Status],
    pub may_match_nothing: bool,
}

impl Model {
    pub fn of(root: Node<'_>) -> Result<Self, String> {
        if root.walk().len() > MAX_NODES {
            return Err(format!("a tested tree has at most {MAX_NODES} nodes, with its subtrees"));
        }
        let mut model = Self {
            shape: OwnedShape::copy_of(root),
            steps: Vec::new(),
            nodes: Vec::new(),
            operands: Vec::new(),
            bytes: 0,
            names: Map::default(),
        };
        // The steps that still take children, each with the number of the node after it.
        let mut open: Vec<(u32, u32)> = Vec::new();
        for (number, node) in (0..).zip(root.walk()) {
            let own = node.describe();
            let first = model.add(node, number);
            open.push((first, number + own.size));
            if own.known.awaits {
                let may_fail = own.kind == Kind::WithSome;
                let answers: &[_] = if may_fail { ANY } else { &[Success, Running] };
                model.nodes[first as usize].answers = &[Success];
                open.push((model.push(Kind::MemorySequence, 0, number, true), number + own.size));
                model.push(Kind::Task, 0, number, true);
                model.nodes[first as usize + 2].answers = answers;
            }
            while let Some(&(id, _)) = open.last().filter(|&&(_, end)| end == number + 1) {
                model.steps[id as usize].end = model.steps.len() as u32;
                open.pop();
            }
        }
        model.bytes = lay_out(&mut model.steps);
        Ok(model)
    }

    fn add(&mut self, node: Node<'_>, number: u32) -> u32 {
        let own = node.describe();
        // A future is a task to its parents.
        let kind = if own.kind == Kind::Future { Kind::Task } else { own.kind };
        let id = self.push(kind, own.known.operands.len(), number, false);
        self.operands.extend(own.known.operands.iter().map(|&fixed| (fixed, id)));
        self.steps[id as usize].is_constant = own.is_constant;
        self.nodes[id as usize].may_match_nothing = own.known.may_match_nothing;
        for name in node.label().into_iter().chain(node.name()) {
            self.names.entry(name.into()).or_default().push(id);
        }
        id
    }

    fn push(&mut self, kind: Kind, operands: usize, number: u32, is_added: bool) -> u32 {
        let id = self.steps.len() as u32;
        self.steps.push(Step::new(kind, id, id, operands as u32));
        let answers = answers_of(kind.behavior());
        self.nodes.push(ModelNode { number, is_added, answers, may_match_nothing: false });
        id
    }

    /// Keeps out of the state the index of each `for_each` and each counter that has no fixed
    /// count. Since any outcome is tried whatever they hold, they would only make states differ.
    pub fn leave_out_open_counters(&mut self) {
        for id in 0..self.steps.len() as u32 {
            if self.has_open_counter(id) {
                self.steps[id as usize].move_bytes(self.bytes as u32);
            }
        }
    }

    pub fn has_open_counter(&self, id: u32) -> bool {
        let behavior = self.behavior(id);
        let counts =
            matches!(behavior, Behavior::Rounds { .. } | Behavior::ResumedRounds | Behavior::Limit);
        matches!(behavior, Behavior::Variable(Filling::Items | Filling::ResumedItems))
            || counts && self.fixed(id).any(|count| count.is_none())
    }

    pub fn idle_state(&self) -> Vec<u8> {
        vec![0; self.bytes + SPARE_BYTES]
    }

    pub fn state<'b>(&self, bytes: &'b [u8]) -> State<'_, &'b [u8]> {
        State { steps: &self.steps, bytes }
    }

    pub fn children(&self, id: u32) -> impl Iterator<Item = u32> {
        self.state(&[]).children(id)
    }

    pub fn behavior(&self, id: u32) -> Behavior {
        self.steps[id as usize].behavior
    }

    pub fn contains(&self, id: u32, inner: u32) -> bool {
        (id..self.steps[id as usize].end).contains(&inner)
    }

    pub fn is_leaf(&self, id: u32) -> bool {
        matches!(self.behavior(id), Behavior::Cond | Behavior::Act | Behavior::Task)
    }

    pub fn is_weighted(&self, id: u32) -> bool {
        matches!(
            self.behavior(id),
            Behavior::RandomOrder { .. } | Behavior::Choice { by: Chooser::Weight, .. }
        )
    }

    /// Whether a tick goes as it would in an idle tree while this is the root's place, apart from
    /// what starts and is halted on the way to it.
    pub fn is_ticked_as_if_idle(&self, place: u32) -> bool {
        let Some(step) = self.steps.get(place as usize) else { return false };
        matches!(step.behavior, Behavior::Act | Behavior::Task | Behavior::Running)
            && self.state(&[]).ancestors(place).all(|id| {
                matches!(
                    self.behavior(id),
                    Behavior::Chain { resumes: Resumes::AtFirst, .. } | Behavior::Map { .. }
                )
            })
    }

    /// The node's operands.
    pub fn fixed(&self, id: u32) -> impl Iterator<Item = Option<Number>> + Clone {
        let step = &self.steps[id as usize];
        let own = &self.operands[step.first_operand as usize..][..step.operands as usize];
        own.iter().map(|&(fixed, _)| fixed)
    }

    pub fn node(&self, id: u32) -> Node<'_> {
        Node::new(&self.shape, self.nodes[id as usize].number)
    }

    /// The index of a name, for [`Self::named`].
    pub fn find(&self, name: &str) -> Result<usize, String> {
        self.names.get_index_of(name).ok_or_else(|| {
            let distance = |known: &str| {
                let last_segment = known.rsplit("::").next().unwrap_or(known);
                strsim::osa_distance(known, name).min(strsim::osa_distance(last_segment, name))
            };
            match self.names.keys().min_by_key(|known| distance(known)) {
                Some(nearest) => {
                    format!("the tree has no node named `{name}`: the nearest is `{nearest}`")
                }
                None => format!("the tree has no node named `{name}`: give one that label"),
            }
        })
    }

    pub fn name(&self, index: usize) -> &str {
        self.names.get_index(index).map_or("", |(name, _)| name)
    }

    pub fn named(&self, index: usize) -> &[u32] {
        &self.names[index]
    }

    /// The nodes with this name for which `fits` holds. Without one it says that none is a `sort`.
    pub fn find_all(
        &self,
        name: &str,
        sort: &str,
        fits: impl Fn(u32) -> bool,
    ) -> Result<Vec<u32>, String> {
        let named = self.named(self.find(name)?);
        let found: Vec<_> = named.iter().copied().filter(|&id| fits(id)).collect();
        if found.is_empty() {
            return Err(format!("`{name}` is `{}`, which is not {sort}", self.node(named[0])));
        }
        Ok(found)
    }

    /// The steps that answer for a name, if each can give one of `answers`.
    pub fn find_answering(&self, name: &str, answers: &[Status]) -> Result<Vec<u32>, String> {
        let answering = |id: u32| {
            let awaits = self.nodes.get(id as usize + 1).is_some_and(|next| next.is_added);
            if awaits { id + 2 } else { id }
        };
        let own = |id: u32| self.nodes[answering(id) as usize].answers;
        let found = self
            .find_all(name, "a leaf, or a node that looks for a value", |id| own(id).len() > 1)?;
        match found.iter().find(|&&id| !answers.iter().any(|it| own(id).contains(it))) {
            Some(&id) => Err(format!("`{}` cannot answer any of {answers:?}", self.node(id))),
            None => Ok(found.into_iter().map(answering).collect()),
        }
    }
}

const ANY: &[Status] = &[Success, Failure, Running];

fn answers_of(behavior: Behavior) -> &'static [Status] {
    match behavior {
        Behavior::Act | Behavior::Task | Behavior::Future | Behavior::Variable(Filling::Latest) => {
            ANY
        }
        Behavior::Cond
        | Behavior::Variable(Filling::Optional | Filling::Items | Filling::ResumedItems) => {
            &[Success, Failure]
        }
        Behavior::Variable(Filling::Value) => &[Success],
        Behavior::Subtree
        | Behavior::Answer(_)
        | Behavior::Running
        | Behavior::Wait
        | Behavior::Chain { .. }
        | Behavior::RandomOrder { .. }
        | Behavior::ScoredOrder
        | Behavior::Choice { .. }
        | Behavior::Parallel
        | Behavior::Race
        | Behavior::Custom
        | Behavior::Map { .. }
        | Behavior::Rounds { .. }
        | Behavior::ResumedRounds
        | Behavior::Timeout
        | Behavior::Cooldown
        | Behavior::Once
        | Behavior::Limit
        | Behavior::Finally
        | Behavior::Fresh
        | Behavior::Uninterruptible
        | Behavior::Interruptible => &[],
    }
}
