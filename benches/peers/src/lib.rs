//! The benchmark trees in other libraries, each used as its documentation shows.

pub mod with_bhv;
pub mod with_bonsai;
pub mod with_lite;

// For the crates whose build time `cargo measure` takes, which depend on this one alone.
pub use {bt_runtime, bt_workloads};

use bt_workloads::contender::Contender;
use bt_workloads::trees::{guard, guard_tasks, mission, squad};
use with_bhv::Bhv;
use with_bonsai::Bonsai;
use with_lite::Lite;

const BHV: &str = "bhv";
const BONSAI: &str = "bonsai-bt";
const LITE: &str = "behavior-tree-lite";

/// This library's contenders, and the peers.
pub fn contenders() -> Vec<Contender> {
    let no_hooks = "it does not tell a leaf that it was preempted";
    let mut contenders = bt_workloads::catalogue::contenders();
    contenders.extend([
        Contender::new("guard", BHV, with_bhv::guard),
        Contender::new("guard", LITE, || Lite::new(guard::build::<Lite>())),
        Contender::new("guard", BONSAI, || Bonsai::new(guard::build::<Bonsai>())),
        Contender::new("guard_tasks", BHV, || Bhv::new(guard_tasks::build::<Bhv>()))
            .differing(no_hooks),
        Contender::new("guard_tasks", LITE, || {
            Lite::new(guard_tasks::build::<Lite>())
        })
        .differing(no_hooks),
        Contender::new("guard_tasks", BONSAI, || {
            Bonsai::new(guard_tasks::build::<Bonsai>())
        })
        .differing(no_hooks),
        Contender::new("squad", BHV, || Bhv::new(squad::build::<Bhv>()))
            .differing("its selector either has memory or, with the feature `events`, is reactive, and this tree needs both"),
        Contender::new("squad", LITE, || Lite::new(squad::build::<Lite>()))
            .differing("it resumes a preempted branch where that left off"),
        Contender::new("squad", BONSAI, || Bonsai::new(squad::build::<Bonsai>()))
            .differing("it forgets memory that is nested under a reactive node"),
        Contender::new("mission", BHV, || Bhv::new(mission::build::<Bhv>())),
        Contender::new("mission", LITE, || Lite::new(mission::build::<Lite>())),
        Contender::new(
            "mission",
            BONSAI,
            || Bonsai::new(mission::build::<Bonsai>()),
        ),
    ]);
    contenders
}
