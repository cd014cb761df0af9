//! Three kinds of villager, whose trees are in `assets/trees`.

use bevy_ecs::entity::Entity;
use bt_runtime::{bt_registry, files::Either};

use crate::agent::Agent;
use crate::raid::{capture, chase, claim, nearest_free_raider, release};
use crate::work::{Work, deliver, is_raided, is_tired, reach, recover, walk_to};

mod compiled {
    #[allow(clippy::wildcard_imports)]
    use super::*;
    use bt_runtime::{bt, bt_file};

    bt_file!("assets/trees");
}

bt_registry!(
    pub type Leaves: Registry<Agent<'_>> {
        cond(is_raided);
        cond(is_tired);
        act(walk_to, f32);
        act(reach, &f32);
        act(recover);
        act(deliver);
        task(Work);
        from(nearest_free_raider) -> Option<Entity>;
        act(claim, &Entity);
        act(chase, &Entity);
        act(capture, &Entity);
        act(release, &Entity);
    }
);

const LOADS: bool = cfg!(feature = "editor");

pub type Farmer = Either<compiled::Farmer, Leaves, LOADS>;
pub type Woodcutter = Either<compiled::Woodcutter, Leaves, LOADS>;
pub type Guard = Either<compiled::Guard, Leaves, LOADS>;
