//! The intermediate form is plain data, so these read it directly.
#![allow(clippy::wildcard_enum_match_arm)] // They look for one operation among all.

use super::{checked, expand, tokens};
use crate::expand::Backend;
use crate::ir::{Block, Exit, Halting, Layout, Op, Places, Target};
use crate::lower::lower;

fn laid_out(source: &str) -> Layout<'static> {
    lower(Box::leak(Box::new(checked(source).0)), false)
}

fn blocks(source: &str) -> Vec<Block<'static>> {
    laid_out(source).regions.remove(0).tick.blocks
}

#[test]
fn the_form_is_printed() {
    let source = "selector<sequence<cond(a), task(B)>, cooldown<1s, race<act(c), wait<2s>>>>";
    insta::assert_snapshot!(laid_out(source));
}

/// The nodes of the places of each region, from place 1.
fn places(layout: &Layout<'_>) -> Vec<Vec<usize>> {
    let nodes = |region| layout.places_of(region).map(|(_, place)| place.node).collect::<Vec<_>>();
    (0..layout.regions.len()).map(|region| nodes(region).into_iter().rev().collect()).collect()
}

#[test]
fn concurrent_children_are_regions_of_their_own() {
    let layout = laid_out("sequence<act(a), parallel<act(b), race<act(c)>>, cond(d), act(e)>");
    // A lane of a `parallel` has two more, for its results.
    assert_eq!(places(&layout), [vec![7, 2, 1], vec![3, 3, 3], vec![4, 4, 4], vec![5]]);
    let numbers = [0..8, 2..8, 6..7].map(|nodes| layout.numbers(&Places::Of(nodes)));
    assert_eq!(numbers, [1..4, 1..3, 2..2]);
}

#[test]
fn scopes_share_their_region_and_come_below_all_inside_them() {
    let layout = laid_out(
        "selector<with<v: u8, finally<timeout<1s, fresh<task(A, &v)>>, act(b)>>, repeat<2, act(c)>>",
    );
    assert_eq!(places(&layout), [[6, 7, 1, 2, 3, 4, 5]]);
    let held = |node| layout.held_at(layout.places.iter().position(|it| it.node == node).unwrap());
    assert_eq!([1, 2, 3, 5, 7].map(|node| held(node).len()), [1, 1, 2, 3, 1]);
}

#[test]
fn a_variable_gets_a_lane_only_if_a_subtree_may_displace_a_node_while_it_borrows_it() {
    let has_lane = |inside| laid_out(&format!("with<v: u8, {inside}>")).regions.len() > 1;
    assert!(has_lane("selector<subtree(S, &v), task(A)>"));
    assert!(!has_lane("selector<task(A), subtree(S, &v)>"));
    assert!(!has_lane("selector<subtree(S), task(A, &v)>"));
    assert!(!has_lane("memory_selector<subtree(S, &v), task(A)>"));
}

#[test]
fn a_leaf_displaces_only_later_children_of_reactive_nodes() {
    let layout =
        laid_out("memory_sequence<selector<act(a), task(B), act(c), act(d), cond(e)>, task(F)>");
    let rivals: Vec<_> = layout.places[..4].iter().map(|place| place.rivals).collect();
    assert_eq!(rivals, [Halting::Hooks, Halting::Report, Halting::Report, Halting::Nothing]);
}

/// For each block that evaluates the leaf, whether something is staged there.
fn copies(source: &str, leaf: &str) -> Vec<bool> {
    let asks = |block: &Block<'_>| block.exit.to_string().contains(&format!("`{leaf}`"));
    blocks(source).into_iter().filter(asks).map(|block| !block.staged.is_empty()).collect()
}

#[test]
fn only_what_can_run_before_the_first_task_has_a_staged_copy() {
    let scope = "with<v: u8, memory_sequence<cond(z), cond(a, &v), act(b), task(C), act(d)>>";
    let ahead = format!("selector<{scope}, task(E)>");
    assert_eq!(copies(&ahead, "a"), [true]);
    assert_eq!(copies(&ahead, "b"), [true, false]);
    assert_eq!(copies(&ahead, "d"), [false]);
    assert_eq!(copies(scope, "b"), [false]);
}

#[test]
fn guards_are_copied_only_where_that_spares_tests() {
    let tree = |leaf: &str| {
        let branch = |guard| format!("sequence<cond({guard}), memory_sequence<{leaf}, {leaf}>>,");
        format!("selector<{}>", ["a", "b", "c", "d", "e"].map(branch).concat())
    };
    assert_eq!(copies(&tree("task(T)"), "a").len(), 11);
    assert_eq!(copies(&tree("task(T)"), "e").len(), 3);
    assert_eq!(copies(&tree("act(x)"), "a").len(), 1);
}

/// Whether each halt in the root region calls hooks.
fn halts(source: &str) -> Vec<bool> {
    let has_hooks = |op: &Op<'_>| match op {
        Op::Halt { halting, .. } => Some(*halting == Halting::Hooks),
        _ => None,
    };
    blocks(source).iter().flat_map(|block| &block.ops).filter_map(has_hooks).collect()
}

#[test]
fn only_halts_that_can_reach_a_hook_cost_a_plain_tick_anything() {
    assert_eq!(halts("sequence<cond(a), task(B), act(c)>"), [true, false]);
    assert_eq!(halts("memory_sequence<cond(a), task(B), act(c)>"), []);
    assert_eq!(halts("if_else<cond(a), task(B), act(c)>"), [true, true]);
    assert_eq!(halts("if_else<cond(a), task(B), success>"), [true]);
    assert_eq!(halts("random<task(A), task(B)>"), []);
}

#[test]
fn nested_memory_resumes_in_one_jump() {
    let blocks = blocks(
        "memory_sequence<act(a), invert<once<memory_selector<act(b), cooldown<1s, random<act(c), repeat<act(d)>>>>>>>",
    );
    let is_resume = |block: &&Block<'_>| matches!(block.exit, Exit::Resume { .. });
    assert_eq!(blocks.iter().filter(is_resume).count(), 1);
    let Exit::Resume { ways, .. } = &blocks[0].exit else {
        panic!("the tick begins with the resume")
    };
    let leaf = |mut target| loop {
        let Target::Block(block) = target else { panic!("a resume leads to a leaf") };
        match &blocks[block].exit {
            Exit::Status { status, .. } => break status.to_string(),
            Exit::Jump(next) => target = *next,
            other => panic!("not a leaf: {other}"),
        }
    };
    let leaves: Vec<_> = ways.iter().map(|way| leaf(way.target)).collect();
    assert_eq!(leaves, ["`a`", "`b`", "`c`", "`d`", "`d`"]);
}

#[test]
fn an_effect_is_written_once_however_many_ways_lead_to_it() {
    let is_effect_inlined = |source| {
        let is_set = |op: &Op<'_>| matches!(op, Op::Set { .. });
        let effects = blocks(source).into_iter().filter(|block| block.ops.iter().any(is_set));
        effects.map(|block| block.is_inlined).collect::<Vec<_>>()
    };
    assert_eq!(is_effect_inlined("cooldown<1s, cond(a)>"), [true]);
    assert_eq!(is_effect_inlined("cooldown<1s, selector<cond(a), cond(b)>>"), [false]);
}

#[test]
fn a_region_is_split_only_when_it_is_large() {
    let layout = |leaves| laid_out(&format!("memory_sequence<{}>", "task(T),".repeat(leaves)));
    assert_eq!(layout(199).regions[0].tick.parts.len(), 1);
    assert!(layout(200).regions[0].tick.parts.len() > 1);
    assert_eq!(layout(255).regions[0].banks, None);
    let large = layout(256);
    let banks = large.regions[0].banks;
    assert!(banks > Some(1));
    assert!(large.places.iter().all(|place| place.bank.is_some() && place.bank < banks));
}

#[test]
fn code_grows_linearly() {
    let plan = "sequence<cond(c), with<v: V, memory_sequence<act(a, &v), task(A), timeout<1s, act(b)>, act(d)>>>,";
    let length = |plans| {
        let tree = tokens(&format!("type T: Tree<C> = selector<{}>;", plan.repeat(plans)));
        expand(&tree, Backend::Machine).to_string().len()
    };
    assert!(length(300) < 6 * length(60));
}
