//! The intermediate form is plain data, so these read it directly.
#![allow(clippy::wildcard_enum_match_arm)] // They look for one operation among all.

use super::{checked, expand, tokens};
use crate::expand::Backend;
use crate::ir::{Block, Exit, FieldType, Halting, Layout, Op, Region, Storage, Target, Width};
use crate::lower::lower;

fn laid_out(source: &str) -> Layout<'static> {
    lower(Box::leak(Box::new(checked(source).0)))
}

fn blocks(source: &str) -> Vec<Block<'static>> {
    laid_out(source).regions.remove(0).tick.blocks
}

#[test]
fn the_form_is_printed() {
    let source = "selector<sequence<cond(a), task(B)>, cooldown<1s, race<act(c), wait<2s>>>>";
    insta::assert_snapshot!(laid_out(source));
}

#[test]
fn concurrent_children_are_regions_of_their_own() {
    let layout = laid_out("sequence<act(a), parallel<act(b), race<act(c)>>, cond(d), act(e)>");
    let nodes = |region: &Region<'_>| region.places.iter().map(|place| place.node).collect();
    let places: Vec<_> =
        layout.regions.iter().map(|region| (nodes(region), region.keeps_result)).collect();
    assert_eq!(
        places,
        [(vec![7, 2, 1], false), (vec![3], true), (vec![4], true), (vec![5], false)]
    );
    assert_eq!((layout.places_below(0), layout.places_below(6)), (1..4, 2..2));
}

#[test]
fn a_place_holds_the_slots_of_its_own_path_only() {
    let layout = laid_out("selector<timeout<1s, retry<3, act(a)>>, repeat<2, act(b)>, act(c)>");
    let slots = [3, 5, 6].map(|node| layout.place(node).slots.clone());
    assert_eq!(slots, [vec![0, 2], vec![2], vec![]]);
}

#[test]
fn a_group_starts_in_place_if_its_first_lane_leads_to_a_task_or_to_its_end() {
    let starts_in_place = |source| laid_out(source).groups[0].opener.is_some();
    assert!(starts_in_place("parallel<task(A), act(b)>"));
    assert!(starts_in_place("parallel<sequence<cond(c), timeout<1s, task(A)>>, act(b)>"));
    assert!(starts_in_place("race<selector<cond(c), task(A)>, act(b)>"));
    assert!(!starts_in_place("parallel<selector<cond(c), task(A)>, act(b)>"));
    assert!(!starts_in_place("parallel<1, sequence<cond(c), task(A)>, act(b)>"));
    assert!(!starts_in_place("race<sequence<act(b), task(A)>, act(b)>"));
    assert!(!starts_in_place("race<subtree(S), act(b)>"));
    assert!(!starts_in_place("custom<T, task(A)>"));
    assert!(!starts_in_place("with<_v: u8, task(A)>"));
}

#[test]
fn slots_are_shared_by_depth() {
    let layout = laid_out(
        "selector<retry<3, timeout<1s, repeat<300, wait<1s>>>>, repeat<70000, wait<1s>>, timeout<1s, cond(c)>>",
    );
    let slots: Vec<_> = (layout.regions[0].slots.iter())
        .map(|slot| (slot.value_type.clone(), slot.depth))
        .collect();
    assert_eq!(
        slots,
        [
            (FieldType::Counter(Width::U32), 0),
            (FieldType::Timer, 0),
            (FieldType::Micros, 0),
            (FieldType::Counter(Width::U16), 1),
            (FieldType::Timer, 1),
            (FieldType::Micros, 1),
        ]
    );
    let fields: Vec<_> = (layout.fields.iter())
        .filter(|field| field.value_type != FieldType::Micros)
        .map(|field| (field.node, field.storage))
        .collect();
    assert_eq!(
        fields,
        [
            (1, Storage::Slot(0)),
            (2, Storage::Slot(1)),
            (3, Storage::Slot(3)),
            (4, Storage::Place { copy: Some(4) }),
            (5, Storage::Slot(0)),
            (6, Storage::Place { copy: Some(1) }),
            (7, Storage::Local(1)),
        ]
    );
}

#[test]
fn a_leaf_displaces_only_later_children_of_reactive_nodes() {
    let layout =
        laid_out("memory_sequence<selector<act(a), task(B), act(c), act(d), cond(e)>, task(F)>");
    let displaced: Vec<_> = (2..6).map(|id| layout.placements[id].displaces).collect();
    assert_eq!(displaced, [Halting::Hooks, Halting::Report, Halting::Report, Halting::Nothing]);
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
    assert_eq!(halts("if_else<cond(a), task(B), act(c)>"), [false, true]);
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
    let leaf = |target| match target {
        Target::Block(block) => match &blocks[block].exit {
            Exit::Status { status, .. } => status.to_string(),
            other => panic!("not a leaf: {other}"),
        },
        Target::Finish(_) => panic!("a resume leads to a leaf"),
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
    let region = |leaves| {
        laid_out(&format!("memory_sequence<{}>", "task(T),".repeat(leaves))).regions.remove(0)
    };
    assert_eq!(region(199).tick.parts.len(), 1);
    assert!(region(200).tick.parts.len() > 1);
    assert_eq!(region(253).banks, None);
    let large = region(254);
    assert!(large.banks > Some(1));
    assert!(large.places.iter().all(|place| place.bank.is_some() && place.bank < large.banks));
}

#[test]
fn code_grows_linearly() {
    let plan =
        "sequence<cond(c), memory_sequence<task(A), timeout<1s, act(b)>, act(c), act(d), act(e)>>,";
    let length = |plans| {
        let tree = tokens(&format!("type T: Tree<C> = selector<{}>;", plan.repeat(plans)));
        expand(&tree, Backend::Machine).to_string().len()
    };
    assert!(length(400) < 11 * length(40));
}
