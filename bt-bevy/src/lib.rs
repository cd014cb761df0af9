//! Runs the behavior trees of `bt-runtime` in Bevy: name a [`context!`], add a [`TreePlugin`] for
//! each kind of tree, and give entities a [`Brain`].
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use bt_bevy::{Brain, TreePlugin};
//! use bt_runtime::prelude::*;
//!
//! #[derive(Component)]
//! struct Energy(u32);
//!
//! bt_bevy::context!(
//!     struct Agent<'a> {
//!         components { energy: Mut<'a, Energy> }
//!         params {}
//!     }
//! );
//!
//! bt!(
//!     type Resting: Tree<Agent<'_>> = cooldown<1s, act(|agent| agent.energy.0 += 1)>;
//! );
//!
//! let mut app = App::new();
//! app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin));
//! app.add_plugins(TreePlugin::<Agent, Resting>::new(Update));
//! let entity = app.world_mut().spawn((Brain::<Resting>::default(), Energy(0))).id();
//! app.update();
//! assert_eq!(app.world().get::<Energy>(entity).unwrap().0, 1);
//! ```
//!
//! `docs/bevy.md` in the repository is the guide.
//!
//! | Feature | Adds |
//! |---|---|
//! | `live` | `Recorded`, which records an agent, and `LivePage`, which shows those in a browser |
//! | `serde` | serde's traits for [`Brain`] and [`TreeClock`] |

mod assets;
mod brain;
mod clock;
mod context;
mod plugin;
#[cfg_attr(not(feature = "live"), path = "unrecorded.rs")]
mod recorded;
mod sleep;
mod systems;

pub use brain::{Brain, Trees};
pub use clock::TreeClock;
pub use context::{Context, RunsIn};
pub use plugin::{TickTrees, TreePlugin};
#[cfg(feature = "live")]
pub use recorded::{LivePage, Recorded};
pub use sleep::{Wake, WakeAll};

/// What `context!` uses.
#[doc(hidden)]
pub mod expansion {
    pub use bevy_ecs::entity::Entity;
    pub use bevy_ecs::query::QueryItem;
    pub use bevy_ecs::system::SystemParamItem;
    pub use bt_runtime::{AgentWaker, Clock};

    pub use crate::sleep::Woken;
}
