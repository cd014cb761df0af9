#![deny(deprecated)]

use bt_runtime::prelude::*;

fn bump(_: &mut (), _: &mut u32) {}

#[derive(Default)]
struct Walk;

impl Task<()> for Walk {
    fn tick(&mut self, (): &mut ()) -> Status {
        Status::Running
    }
}

bt!(
    type Unused: Tree<()> = with<n: u32, success>;
    type UnusedParameter: Tree<(), n = &u32> = success;
    type Once: Tree<()> = with<n: u32, once<act(bump, &mut n)>>;
    type Limit: Tree<(), n = &mut u32> = limit<2, act(bump, &mut n)>;
    type Stroll: Tree<(), _pace = &u32> = task(Walk);
    type Restarts: Tree<()> = sequence<subtree(Stroll, 1), task(Walk)>;

    // None of these warns.
    type Underscore: Tree<()> = with<_n: u32, success>;
    type Inside: Tree<()> = once<with<n: u32, act(bump, &mut n)>>;
    type Fresh: Tree<()> = with<n: u32, fresh<repeat<2, once<act(bump, &mut n)>>>>;
    type Value: Tree<()> = once<subtree(Limit, 1)>;
    type Guarded: Tree<()> = selector<with_some<_n: u32, from(|()| None), task(Walk)>, task(Walk)>;
);

fn main() {
    bt!(for (): with<n: u32, success>).tick(&mut ());
    bt_runtime::bt_dyn!(with<n: u32, once<act(bump, &mut n)>>).tick(&mut ());
}
