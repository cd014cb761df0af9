use bt_runtime::prelude::*;

fn near(_: &u32) -> bool {
    true
}

bt!(
    type Functions: Tree<u32> = sequence<cond(), act, cond<near>, cond(near, five)>;
    type Tasks: Tree<u32> = sequence<task(), task(|_| 1), task(Chase::new(3))>;
    type Subtrees: Tree<u32> = sequence<subtree(), subtree<Tasks>, subtree(Tasks, Chase)>;
    type Endless: Tree<u32> = sequence<subtree(Endless)>;
);

fn main() {}
