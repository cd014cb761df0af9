use bt_runtime::prelude::*;

fn look(_: &(), _: &u32) -> bool {
    true
}

fn show(_: &mut (), _: &u32) {}
fn bump(_: &mut (), _: &mut u32) {}
fn add(_: &mut (), _: &u32, _: &mut u32) {}

bt!(
    type Misspelled: Tree<()> = with<target: u32, act(show, &taget)>;
    type Undeclared: Tree<()> = act(show, &target);
    type OutOfScope: Tree<()> = sequence<with<n: u32, act(show, &n)>, act(show, &n)>;
    type Twice: Tree<()> = with<n: u32, act(add, &n, &mut n)>;
    type Shared: Tree<(), n = &u32> = act(bump, &mut n);
    type Changes: Tree<()> = with<n: u32, cond(look, &mut n)>;
    type Bare: Tree<()> = with<n: u32, act(show, n)>;
    type BareValue: Tree<()> = with<n: u32, repeat<n, success>>;
    type Field: Tree<()> = with<n: (u32, u32), act(show, &n.0)>;
    type NoType: Tree<()> = with<n, act(show, &n)>;
    type NoFunction: Tree<()> = for_each<n: u32, act(show, &n)>;
    type NoChild: Tree<()> = with<n: u32, 3>;
    type ByValue: Tree<(), n = u32> = act(show, &n);
    type SameName: Tree<(), n = &u32, n = &u32> = act(show, &n);
);

fn main() {
    bt!(with<target: u32, act(show, &taget)>).tick(&mut ());
    bt_runtime::bt_dyn!(with<n: u32, act(add, &n, &mut n)>).tick(&mut ());
}
