//! Generated trees in dynamic ones, and the reverse.

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::dynamic::{DynTree, memory_sequence, selector, subtree, task};
use bt_runtime::inspect::Inspect;
use bt_runtime::{Tree, TreeTask, bt, bt_dyn};

use crate::faults::expect_tick;
use crate::scripted::journal::take_text;
use crate::scripted::{Errand, Job, World, a, c, job};

#[test]
fn a_generated_task_displaces_a_dynamic_one_before_it_starts() {
    let inline = bt!(for World: sequence<cond(c(0)), task(Job<1>)>);
    let root = selector([subtree(inline), subtree(Errand::new()), task(job(2))]);
    let (mut tree, world) = (DynTree::new(root).unwrap(), &mut World::default());

    expect_tick(&mut tree, world, Running, "cond0 cond900 make2 start2 tick2.1");
    let calls = "cond0 cond900 halt2 drop2 make901 start901 tick901.1";
    expect_tick(&mut tree, world.pin(900, Success), Running, calls);
    assert_eq!(tree.running().to_string(), "Errand > Job<901>");
    let calls = "cond0 halt901 drop901 make1 start1 tick1.1";
    expect_tick(&mut tree, world.pin(0, Success), Running, calls);
}

#[test]
fn a_reset_reaches_into_a_generated_subtree() {
    let inline = bt!(for World: once<act(a(0))>);
    let mut tree = DynTree::new(memory_sequence([subtree(inline)])).unwrap();
    let world = &mut World::default();

    expect_tick(&mut tree, world.pin(0, Failure), Failure, "act0");
    tree.halt(world);
    expect_tick(&mut tree, world, Failure, "");
    tree.reset(world);
    expect_tick(&mut tree, world, Failure, "act0");
}

type Plan = TreeTask<DynTree<'static, World>>;

fn plan(_: &World) -> Plan {
    TreeTask::new(bt_dyn!(for World: memory_sequence<act(a(1)), task(Job<2>)>))
}

on_both_forms! {
    fn a_dynamic_tree_is_a_task_like_any_other(
        tree = selector<sequence<cond(c(0)), task(Plan, plan)>, task(Job<3>)>
    ) {
        let world = &mut World::default();
        expect_tick(&mut tree, world, Running, "cond0 make3 start3 tick3.1");
        let calls = "cond0 halt3 drop3 act1 make2 start2 tick2.1";
        expect_tick(&mut tree, world.pin(0, Success).pin(1, Success), Running, calls);
        expect_tick(&mut tree, world, Running, "cond0 tick2.2");
        tree.halt(world);
        assert_eq!(take_text(), "halt2 drop2");
    }
}
