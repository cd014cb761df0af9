use bt_runtime::prelude::*;

struct Robot;
struct Pose;

#[derive(Default)]
struct Walk;

impl bt_runtime::TaskWith<Robot, &u32> for Walk {
    fn tick(&mut self, _: &mut Robot, _: &u32) -> Status {
        Status::Running
    }
}

fn say(_: &mut Robot, _: &u32, _: &str) {}
fn near(_: &Robot, _: &u32) -> u32 {
    0
}
fn pose(_: &Robot) -> Pose {
    Pose
}

bt!(type Say: Tree<Robot, n = &u32, words = &str> = act(say, &n, &words););
bt!(type Bump: Tree<Robot, n = &mut u32> = act(|_, n| *n += 1, &mut n););
bt!(type Plain: Tree<Robot> = success;);

fn main() {
    bt!(for Robot: with<n: u32, act(say, &n, 5)>).tick(&mut Robot);
    bt!(for Robot: with<n: u8, act(say, &n, "hi")>).tick(&mut Robot);
    bt!(for Robot: with<n: u32, act(say, &n)>).tick(&mut Robot);
    bt!(for Robot: with<n: u32, cond(near, &n)>).tick(&mut Robot);
    bt!(for Robot: with<n: u32, act(|_| true, &n)>).tick(&mut Robot);
    bt!(for Robot: with<n: u8, task(Walk, &n)>).tick(&mut Robot);
    bt!(for Robot: with<n: u8, subtree(Say, &n, "hi")>).tick(&mut Robot);
    bt!(for Robot: subtree(Say, true, "hi")).tick(&mut Robot);
    bt!(for Robot: with<n: u32, subtree(Say, &n)>).tick(&mut Robot);
    bt!(for Robot: subtree(Bump, 1, 2)).tick(&mut Robot);
    bt!(for Robot: with<n: u32, subtree(Bump, &n)>).tick(&mut Robot);
    bt!(for Robot: subtree(Bump)).tick(&mut Robot);
    bt!(for Robot: subtree(Plain, 1)).tick(&mut Robot);
    bt!(for Robot: with<_p: Pose, success>).tick(&mut Robot);
    bt!(for Robot: with<_n: u32, from(pose), success>).tick(&mut Robot);
    bt!(for Robot: with<_n: u32, "one", success>).tick(&mut Robot);
    bt!(for Robot: with_some<_p: Pose, from(pose), success>).tick(&mut Robot);
    bt!(for Robot: for_each<_p: Pose, from(|_| Some(Pose)), success>).tick(&mut Robot);
    bt!(for Robot: with<n: u8, repeat<&n, success>>).tick(&mut Robot);
    bt!(for Robot: with<p: Pose, from(pose), finally<success, act(|_, _| {}, &p)>>).tick(&mut Robot);
    bt!(for Robot: finally<success, act(|_| true)>).tick(&mut Robot);
    bt!(for Robot: with<_n: Missing, success>).tick(&mut Robot);
}
