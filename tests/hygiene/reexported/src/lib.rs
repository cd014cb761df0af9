//! The macros through a re-export, and from a user's own `macro_rules!`.
#![cfg(test)]
#![deny(warnings, clippy::pedantic)]

use hygiene_renamed::{bt, bt_dyn, crowded, Add, Robot, Status, Tree};

fn runs_two_jobs(mut tree: impl Tree<Robot>) {
    let mut robot = Robot::default();
    assert_eq!(tree.tick(&mut robot), Status::Running);
    tree.halt(&mut robot);
    assert_eq!((robot.work, robot.halts), (2, 2));
}

#[test]
fn every_form_works_in_a_crowded_module() {
    runs_two_jobs(crowded::Everything::new());
    runs_two_jobs(crowded::inline());
    runs_two_jobs(crowded::dynamic());
}

#[test]
fn a_subtree_comes_from_another_crate() {
    bt!(
        #[derive(Clone, PartialEq)]
        type Host: Tree<Robot> = invert<subtree(crowded::Everything)>;
    );
    runs_two_jobs(Host::new());
    runs_two_jobs(bt!(subtree(crowded::Everything)));
    runs_two_jobs(bt_dyn!(subtree(crowded::Everything)));
}

#[test]
fn a_subtree_from_another_crate_takes_arguments() {
    fn adds_up(mut tree: impl Tree<Robot>) {
        let mut robot = Robot::default();
        assert_eq!((tree.tick(&mut robot), robot.work), (Status::Success, 6));
    }
    bt!(type Host: Tree<Robot> = with<sum: u32, 4, subtree(Add, 2, &mut sum)>;);
    adds_up(Host::new());
    adds_up(bt!(with<sum: u32, 4, subtree(Add, 2, &mut sum)>));
    adds_up(bt_dyn!(with<sum: u32, 4, subtree(Add, 2, &mut sum)>));
}

#[test]
fn fragments_of_every_sort_pass_through() {
    macro_rules! patrol {
        ($(#[$attribute:meta])* $vis:vis $name:ident, $context:ty, $count:literal, $step:expr, $rest:ty, $pattern:pat, $limit:block) => {
            bt!($(#[$attribute])* $vis type $name: Tree<$context> = switch<
                from(|level| *level),
                case<$pattern, repeat<$count, act($step)>>,
                case<_, retry<$limit, $rest>>,
            >;);
        };
    }
    patrol!(
        #[derive(Debug, PartialEq)]
        Patrol,
        u32,
        2,
        |level| *level += 1,
        invert<success>,
        0 | 1,
        { 1 }
    );

    let (mut tree, mut level) = (Patrol::new(), 0);
    let results = [(); 3].map(|()| tree.tick(&mut level));
    assert_eq!(results, [Status::Running, Status::Success, Status::Failure]);
    assert_eq!(tree, Patrol::new());
}

#[test]
fn closures_capture_the_callers_variables_whatever_their_names() {
    let (ctx, __ctx, __context, __tree) = (1, 2, 3, 4);
    let mut tree = bt!(for u32: act(|sum| *sum = ctx + __ctx + __context + __tree));
    let mut sum = 0;
    tree.tick(&mut sum);
    assert_eq!(sum, 10);
}
