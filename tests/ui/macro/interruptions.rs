use bt_runtime::prelude::*;

fn show(_: &mut (), _: &u32) {}
fn bump(_: &mut (), _: &mut u32) {}

bt!(
    type NoCleanUp: Tree<()> = finally<running>;
    type NotAnAct: Tree<()> = finally<running, success>;
    type Changes: Tree<()> = with<n: u32, finally<running, act(bump, &mut n)>>;
    type Reads: Tree<()> = finally<running, act(show, from(|()| &1))>;
    type Changed: Tree<()> = with<n: u32, finally<act(bump, &mut n), act(show, &n)>>;
    type Never: Tree<()> = limit<0, success>;
    type NoCount: Tree<()> = limit<success>;
    type OneBound: Tree<()> = wait<between<1s>>;
    type NoUnit: Tree<()> = wait<between<1, 2s>>;
    type NoDuration: Tree<()> = repeat<between<1, 2>, success>;
    type NoMaker: Tree<()> = custom<control(Turns), success>;
    type Outlives: Tree<()> = with<n: u32, custom<control(Turns, make, &n), success>>;
    type Itself: Tree<()> = between<1s, 2s>;
);

fn main() {}
