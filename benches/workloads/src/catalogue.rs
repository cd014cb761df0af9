//! Which contenders run which workloads.

use crate::boxed::Boxed;
use crate::contender::{Contender, HAND_WRITTEN, Ours};
use crate::{chores, courier, hand, lanes, robot, route, soldier, survey, trees};

/// The contenders for the tree in `trees::$tree`, whose `bt_dyn!` form needs `$feature`.
macro_rules! workload {
    ($tree:ident, $feature:literal, $hand:expr $(, $split:ident)?) => {{
        let name = stringify!($tree);
        vec![
            Contender::new(name, "named", || Ours(trees::$tree::Named::new())),
            Contender::new(name, "inline", || Ours(trees::$tree::inline())),
            $(
                Contender::new(name, "spliced", || Ours(trees::$tree::Spliced::new())),
                Contender::new(name, "subtrees", || Ours(trees::$tree::$split::new())),
            )?
            Contender::new(name, HAND_WRITTEN, $hand),
            #[cfg(feature = $feature)]
            Contender::new(name, "bt_dyn", || Ours(trees::$tree::dynamic())),
            #[cfg(feature = $feature)]
            Contender::new(name, "loaded", || Ours(trees::$tree::loaded())),
            Contender::new(name, "boxed", trees::$tree::build::<Boxed>),
        ]
    }};
}

/// Every contender that needs no other behavior-tree library.
pub fn contenders() -> Vec<Contender> {
    let workloads = [
        workload!(guard, "dynamic", hand::guard::Guard::default, Split),
        workload!(guard_tasks, "dynamic", hand::guard_tasks::Guard::default, Split),
        workload!(squad, "dynamic", hand::squad::Squad::default, Split),
        workload!(mission, "dynamic", hand::mission::Mission::default, Split),
        route::contenders(),
        chores::contenders(),
        soldier::contenders(),
        robot::contenders(),
        courier::contenders(),
        survey::contenders(),
        lanes::contenders(),
        #[cfg(feature = "resume")]
        workload!(resume_10, "dynamic", trees::resume_10::by_hand),
        #[cfg(feature = "resume")]
        workload!(resume_1000, "full", trees::resume_1000::by_hand),
        #[cfg(feature = "resume")]
        workload!(resume_deep, "dynamic", trees::resume_deep::by_hand),
        #[cfg(feature = "full")]
        crate::crowd::contenders(),
    ];
    workloads.into_iter().flatten().collect()
}
