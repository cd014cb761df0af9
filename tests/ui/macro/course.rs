use bt_runtime::prelude::*;

fn find(_: &()) -> Option<u32> {
    None
}
fn bump(_: &mut (), _: &mut u32) {}

bt!(
    type Changed: Tree<()> = with_latest<n: u32, from(find), act(bump, &mut n)>;
    type NoFunction: Tree<()> = with_latest<_n: u32, 3, running>;
    type NotAwaited: Tree<()> = with_latest<_n: u32, future(find), running>;
    type NoCount: Tree<()> = resume_repeat<success>;
    type NoItems: Tree<()> = resume_for_each<_n: u32, success>;
    type NoScore: Tree<()> = utility_selector<success, score<0.5, failure>>;
);

fn main() {}
