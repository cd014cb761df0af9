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

bt!(
    type A: Tree<Robot> = with<n: u32, act(say, &n, 5)>;
    type B: Tree<Robot> = with<n: u8, act(say, &n, "hi")>;
    type C: Tree<Robot> = with<n: u32, act(say, &n)>;
    type D: Tree<Robot> = with<n: u32, cond(near, &n)>;
    type E: Tree<Robot> = with<n: u32, act(|_| true, &n)>;
    type F: Tree<Robot> = with<n: u8, task(Walk, &n)>;
    type G: Tree<Robot> = with<n: u8, subtree(Say, &n, "hi")>;
    type H: Tree<Robot> = subtree(Say, true, "hi");
    type I: Tree<Robot> = with<n: u32, subtree(Say, &n)>;
    type J: Tree<Robot> = subtree(Bump, 1, 2);
    type K: Tree<Robot> = with<n: u32, subtree(Bump, &n)>;
    type L: Tree<Robot> = subtree(Bump);
    type M: Tree<Robot> = subtree(Plain, 1);
    type N: Tree<Robot> = with<_p: Pose, success>;
    type O: Tree<Robot> = with<_n: u32, from(pose), success>;
    type P: Tree<Robot> = with<_n: u32, "one", success>;
    type Q: Tree<Robot> = with_some<_p: Pose, from(pose), success>;
    type R: Tree<Robot> = for_each<_p: Pose, from(|_| Some(Pose)), success>;
    type S: Tree<Robot> = with<n: u8, repeat<&n, success>>;
    type T: Tree<Robot> = with<p: Pose, from(pose), finally<success, act(|_, _| {}, &p)>>;
    type U: Tree<Robot> = finally<success, act(|_| true)>;
    type V: Tree<Robot> = with<_n: Missing, success>;
);

fn main() {
    Say::new().tick(&mut Robot);
}
