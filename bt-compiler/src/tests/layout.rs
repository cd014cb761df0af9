//! The layout is plain data, so these read it directly.

use super::{checked, expand, tokens};
use crate::expand::Backend;
use crate::layout::{Block, Displaces, Effect, Layout, Slot, Step, Target, Width};

fn laid_out(source: &str) -> Layout {
    Layout::new(&checked(source).0)
}

#[test]
fn concurrent_children_are_regions_of_their_own() {
    let layout = laid_out("sequence<act(a), parallel<act(b), race<act(c)>>, cond(d), act(e)>");
    let places: Vec<_> =
        layout.regions.iter().map(|region| (region.places.clone(), region.keeps_result)).collect();
    assert_eq!(
        places,
        [(vec![1, 2, 7], false), (vec![3], true), (vec![4], true), (vec![5], false)]
    );
    assert_eq!((layout[0].places.clone(), layout[6].places.clone()), (1..4, 3..3));
}

#[test]
fn only_a_branch_that_displaces_nothing_uses_its_slots_in_the_state() {
    let layout = laid_out("timeout<1s, selector<timeout<2s, act(a)>, timeout<3s, act(b)>>>");
    let timers = |id: usize| (layout[id].slots.timers, layout[id].slots_in_state.timers);
    assert_eq!((timers(3), timers(5)), ((2, 1), (2, 2)));
}

#[test]
fn steps_that_are_resumed_at_their_timer_share_its_reading() {
    let layout = laid_out(
        "memory_sequence<timeout<1s, act(a)>, sequence<cond(b), wait<1s>>, invert<wait<2s>>>",
    );
    assert_eq!(layout[0].times_on_resume, [1, 7]);
    assert!(!layout[5].is_timed_on_resume);
}

#[test]
fn slots_are_shared_by_depth() {
    let layout = laid_out(
        "selector<retry<3, timeout<1s, repeat<300, wait<1s>>>>, repeat<70000, wait<1s>>, timeout<1s, cond(c)>>",
    );
    let slots: Vec<_> = (1..8).map(|id| layout[id].slot).collect();
    let (timer, counter) = (|depth| Some(Slot::Timer(depth)), |depth| Some(Slot::Counter(depth)));
    assert_eq!(slots, [counter(0), timer(0), counter(1), None, counter(0), timer(0), None]);
    assert_eq!(
        (layout.regions[0].timers, &layout.regions[0].counters[..]),
        (1, &[Width::U32, Width::U16][..])
    );
    assert_eq!((layout[4].has_data, layout[6].has_data), (true, false));
}

#[test]
fn a_leaf_displaces_only_later_children_of_reactive_nodes() {
    let layout =
        laid_out("memory_sequence<selector<act(a), task(B), act(c), act(d), cond(e)>, task(F)>");
    let displaced: Vec<_> = (2..6).map(|id| layout[id].displaces).collect();
    assert_eq!(
        displaced,
        [Displaces::Hooks, Displaces::Quietly, Displaces::Quietly, Displaces::Nothing]
    );
}

/// Whether each halt in the root region calls hooks.
fn halts(source: &str) -> Vec<bool> {
    let has_hooks = |step: &Step| match step {
        Step::Effect(Effect::Halt { has_hooks, .. }) => Some(*has_hooks),
        _ => None,
    };
    laid_out(source).regions[0].blocks.iter().filter_map(|block| has_hooks(&block.step)).collect()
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
    let layout = laid_out(
        "memory_sequence<act(a), invert<once<memory_selector<act(b), cooldown<1s, random<act(c), repeat<act(d)>>>>>>>",
    );
    let blocks = &layout.regions[0].blocks;
    let resumes: Vec<_> =
        blocks.iter().filter(|block| matches!(block.step, Step::Resume(_))).collect();
    let node = |exit: &Target| match exit {
        Target::Block(block) => blocks[*block].node,
        Target::Finish(_) => panic!("a resume leads to a leaf"),
    };
    assert_eq!(resumes.len(), 1);
    assert_eq!(resumes[0].exits.iter().map(node).collect::<Vec<_>>(), [1, 1, 5, 8, 10, 10]);
}

#[test]
fn an_effect_is_written_once_however_many_ways_lead_to_it() {
    let is_effect_inlined = |source| {
        let blocks = laid_out(source).regions.remove(0).blocks;
        let is_effect = |block: &&Block| matches!(block.step, Step::Effect(_));
        blocks.iter().filter(is_effect).map(|block| block.is_inlined).collect::<Vec<_>>()
    };
    assert_eq!(is_effect_inlined("cooldown<1s, cond(a)>"), [true]);
    assert_eq!(is_effect_inlined("cooldown<1s, selector<cond(a), cond(b)>>"), [false]);
}

#[test]
fn a_region_is_split_only_when_it_is_large() {
    let region = |leaves| {
        laid_out(&format!("memory_sequence<{}>", "task(T),".repeat(leaves))).regions.remove(0)
    };
    assert_eq!(region(199).parts.len(), 1);
    assert!(region(200).parts.len() > 1);
    assert!(!region(253).is_large() && region(253).banks.is_empty());
    assert!(region(254).is_large() && region(254).banks.len() > 1);
    assert_eq!(region(254).banks.concat(), (1..=254).collect::<Vec<_>>());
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
