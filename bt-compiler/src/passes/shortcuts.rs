//! Begins a tick with one jump on the running place, to a copy of the guards above that place.
//!
//! Below a reactive node a tick tests the place again and again: after each guard that fails, at
//! each level that may be protected, and to resume. In a copy for one place, the answers are known.
//! Every other way out of the copy leads back into the ordinary code.

use std::collections::BTreeMap;

use super::parts::{MOST_QUESTIONS_UNSPLIT, questions};
use super::prune::skip_empty_blocks;
use crate::ir::{
    Block, Code, Exit, Expr, Halting, Layout, Op, PlaceId, Places, Protected, RegionId, Target, Way,
};

/// Costs in instructions, roughly.
const TEST: usize = 2;
const TABLE: usize = 5;
/// Each copied question is the user's code once more.
const MOST_QUESTIONS: usize = 10;

pub fn run(layout: &Layout<'_>, region: RegionId, code: &mut Code<'_>) {
    let room = MOST_QUESTIONS_UNSPLIT.saturating_sub(questions(&code.blocks) + 2);
    let places = &layout.regions[region].places;
    if room < places.len() {
        return;
    }
    let shortcut = |&place: &PlaceId| Copier { layout, region, place }.shortcut(code);
    let shortcuts: Vec<_> = places.iter().filter_map(shortcut).collect();
    let saved: usize = shortcuts.iter().map(|shortcut| shortcut.saved).sum();
    let copies = questions(shortcuts.iter().flat_map(|it| it.blocks.values()));
    if saved >= places.len() * (TABLE + TEST) && copies <= room {
        prepend(region, shortcuts, code);
    }
}

struct Shortcut<'t> {
    place: PlaceId,
    /// By the numbers of their originals.
    blocks: BTreeMap<usize, Block<'t>>,
    /// On the shortest way to the place.
    saved: usize,
}

/// Copies blocks for a tick that begins at `place`.
struct Copier<'a, 't> {
    layout: &'a Layout<'t>,
    region: RegionId,
    place: PlaceId,
}

impl Copier<'_, '_> {
    fn shortcut<'t>(&self, code: &Code<'t>) -> Option<Shortcut<'t>> {
        let (mut copies, mut ends) = (BTreeMap::new(), BTreeMap::new());
        let mut reached = vec![0];
        while let Some(index) = reached.pop() {
            if copies.contains_key(&index) {
                continue;
            }
            let block = &code.blocks[index];
            match self.copy(block) {
                Some((mut copy, saved)) => {
                    reached.extend(copy.exit.blocks_mut().map(|next| *next));
                    copies.insert(index, (copy, saved));
                }
                None if self.is_of_place(block) => _ = ends.insert(index, 0),
                None => {}
            }
        }
        // From the back, so that only the copies that lead to the place are kept.
        let mut blocks = BTreeMap::new();
        for (index, (mut copy, saved)) in copies.into_iter().rev() {
            if let Some(later) = copy.exit.blocks_mut().filter_map(|next| ends.get(next)).min() {
                ends.insert(index, saved + later);
                blocks.insert(index, copy);
            }
        }
        let is_short = questions(blocks.values()) <= MOST_QUESTIONS;
        let saved = *ends.get(&0).filter(|_| blocks.contains_key(&0) && is_short)?;
        Some(Shortcut { place: self.place, blocks, saved })
    }

    fn is_of_place(&self, block: &Block<'_>) -> bool {
        let own = self.layout.tree.branch(self.layout.places[self.place].node);
        own.contains(&block.node)
            || block.ops.iter().any(|op| matches!(op, Op::Leave(place) if *place == self.place))
    }

    /// With the instructions that it saves. `None` if the block does more than ask.
    fn copy<'t>(&self, block: &Block<'t>) -> Option<(Block<'t>, usize)> {
        let (mut copy, mut saved) = (Block { ops: Vec::new(), ..block.clone() }, 0);
        for op in &block.ops {
            let op = self.op(op, &mut saved)?;
            copy.ops.extend(op);
        }
        copy.exit = self.exit(&block.exit, &mut saved)?;
        // Another branch is followed only as far as it is made of guards.
        let is_above =
            self.layout.tree.branch(block.node).contains(&self.layout.places[self.place].node);
        let is_guard = matches!(
            copy.exit,
            Exit::Jump(_) | Exit::IfSome { .. } | Exit::Branch { .. } | Exit::Status { .. }
        );
        (block.staged.is_empty() && (is_above || is_guard)).then_some((copy, saved))
    }

    /// The inner `None` is for an operation that has nothing to do.
    #[allow(clippy::option_option)]
    fn op<'t>(&self, op: &Op<'t>, saved: &mut usize) -> Option<Option<Op<'t>>> {
        match op {
            Op::Reach(_)
            | Op::Report(..)
            | Op::Show { .. }
            | Op::If(Expr::Call("is_observed", _), _) => Some(None),
            Op::Halt { places, except, scope, halting } => {
                let is_spared = except.as_ref().is_some_and(|except| self.is_among(except));
                let is_tested = scope.is_some() || *halting == Halting::Hooks;
                *saved += if is_tested { TEST } else { 0 };
                (is_spared || !self.is_among(places)).then_some(None)
            }
            Op::Let(_, Expr::Update(_, field, _))
                if self.layout.fields[*field].place == Some(self.place) =>
            {
                None
            }
            Op::Let(name, value) => Some(Some(Op::Let(name, self.expr(value, saved)))),
            Op::Do(value) => Some(Some(Op::Do(self.expr(value, saved)))),
            Op::Set { target: target @ Expr::Flag(_), value } => {
                Some(Some(Op::Set { target: target.clone(), value: self.expr(value, saved) }))
            }
            Op::Set { .. }
            | Op::If(..)
            | Op::Begin(..)
            | Op::Restage(_)
            | Op::Enter(..)
            | Op::Commit(_)
            | Op::TakeOver(_)
            | Op::MakeWay(_)
            | Op::Leave(_)
            | Op::LeaveAfter(..)
            | Op::Open(_)
            | Op::HaltInside(_)
            | Op::ReadTimer(_)
            | Op::ReadAgain
            | Op::StartTask(_)
            | Op::HaltTask(_)
            | Op::HaltControl(..)
            | Op::Reset(_)
            | Op::EndScope(_) => None,
        }
    }

    fn exit<'t>(&self, exit: &Exit<'t>, saved: &mut usize) -> Option<Exit<'t>> {
        match exit {
            Exit::Resume { region, ways, otherwise, .. } if *region == self.region => {
                *saved += (TEST * ways.len()).min(TABLE);
                let way = ways.iter().find(|way| self.is_among(&way.places));
                Some(Exit::Jump(way.map_or(*otherwise, |way| way.target)))
            }
            &Exit::Branch { ref condition, yes, no } => {
                let condition = self.expr(condition, saved);
                let Expr::Bool(holds) = condition else {
                    return Some(Exit::Branch { condition, yes, no });
                };
                Some(Exit::Jump(if holds { yes } else { no }))
            }
            Exit::Status { status: Expr::Call(..), .. }
            | Exit::Jump(_)
            | Exit::Switch { .. }
            | Exit::IfSome { then: Op::Begin(..), .. } => Some(exit.clone()),
            Exit::Status { .. } | Exit::Resume { .. } | Exit::IfSome { .. } => None,
        }
    }

    fn expr<'t>(&self, expr: &Expr<'t>, saved: &mut usize) -> Expr<'t> {
        let known = if let Expr::IsRunning(places) = expr {
            Some(self.is_among(places))
        } else if let Expr::IsProtected(_, protected) = expr {
            self.is_protected(protected)
        } else if let Expr::Not(inner) = expr {
            let inner = self.expr(inner, saved);
            return if let Expr::Bool(holds) = inner {
                Expr::Bool(!holds)
            } else {
                inner.negated()
            };
        } else if let Expr::Call(function, arguments) = expr {
            return Expr::Call(function, arguments.iter().map(|it| self.expr(it, saved)).collect());
        } else {
            None
        };
        // A tree whose subtrees never protect makes no test of that.
        let is_tested = !matches!(expr, Expr::IsProtected(_, it) if it.always.is_empty());
        *saved += if known.is_some() && is_tested { TEST } else { 0 };
        known.map_or_else(|| expr.clone(), Expr::Bool)
    }

    /// `None` if that depends on what the place holds.
    fn is_protected(&self, protected: &Protected) -> Option<bool> {
        let is_always = protected.always.iter().any(|places| self.is_among(places));
        let is_asked = protected.if_inside.iter().any(|places| self.is_among(places));
        (!is_asked).then_some(is_always)
    }

    fn is_among(&self, places: &Places) -> bool {
        self.layout.contains(places, self.place)
    }
}

fn prepend<'t>(region: RegionId, shortcuts: Vec<Shortcut<'t>>, code: &mut Code<'t>) {
    let ordinary = 2 + shortcuts.iter().map(|shortcut| shortcut.blocks.len()).sum::<usize>();
    let (mut copies, mut ways) = (Vec::new(), Vec::new());
    for Shortcut { place, blocks, .. } in shortcuts {
        let (first, originals) = (2 + copies.len(), blocks.keys().copied().collect::<Vec<_>>());
        ways.push(Way { places: Places::One(place), target: Target::Block(first) });
        for mut block in blocks.into_values() {
            for next in block.exit.blocks_mut() {
                *next = originals.binary_search(next).map_or(ordinary + *next, |copy| first + copy);
            }
            copies.push(block);
        }
    }
    code.blocks.iter_mut().flat_map(|it| it.exit.blocks_mut()).for_each(|next| *next += ordinary);
    let (otherwise, condition) =
        (Target::Block(ordinary), Expr::call("takes_shortcuts", [Expr::Watch]));
    let exits = [
        Exit::Branch { condition, yes: Target::Block(1), no: otherwise },
        Exit::Resume { region, ways, otherwise, is_full_table: false },
    ];
    let first = exits.map(|exit| Block { ops: Vec::new(), exit, ..code.blocks[0].clone() });
    code.blocks.splice(0..0, first.into_iter().chain(copies));
    skip_empty_blocks(code);
}
