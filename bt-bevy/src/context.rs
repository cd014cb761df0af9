//! What a tree works on: one entity's components, and the rest of the world.

use bevy_ecs::entity::Entity;
use bevy_ecs::query::{IterQueryData, QueryItem};
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bt_runtime::TickScheduled;
use bt_runtime::files::FileTree;
use bt_runtime::inspect::Observe;

use crate::sleep::Woken;

/// Defines the context of trees, as a struct that is made anew for each agent in each tick.
///
/// - `components` are the agent's own, as a query gives them: `Mut<'a, T>`, `&'a T`,
///   `Option<Mut<'a, T>>` and so on. An entity that lacks one is not ticked.
/// - `params` are those of a system, such as `Res`, `Query` and `ParallelCommands`. Agents tick in
///   parallel, so each field is a shared reference to its parameter.
///
/// The struct also has the field `entity`, and is a [`Clock`](bt_runtime::Clock) that reads the
/// [`TreeClock`](crate::TreeClock). As an [`AgentWaker`](bt_runtime::AgentWaker), it lets a future
/// wake its entity.
///
/// ```
/// use bevy_ecs::prelude::*;
///
/// #[derive(Component)]
/// pub struct Health(u32);
///
/// bt_bevy::context!(
///     pub struct Agent<'a> {
///         components { pub health: Mut<'a, Health> }
///         params { pub commands: ParallelCommands<'a, 'a> }
///     }
/// );
///
/// fn die(agent: &mut Agent) {
///     agent.commands.command_scope(|mut commands| commands.entity(agent.entity).despawn());
/// }
/// ```
#[macro_export]
macro_rules! context {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident<$a:lifetime> {
            components { $($(#[$own_attribute:meta])* $own_visibility:vis $own:ident: $own_type:ty),* $(,)? }
            params { $($(#[$param_attribute:meta])* $param_visibility:vis $param:ident: $param_type:ty),* $(,)? }
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name<$a> {
            /// The entity whose tree this is.
            #[allow(dead_code)]
            $visibility entity: $crate::expansion::Entity,
            $($(#[$own_attribute])* $own_visibility $own: $own_type,)*
            $($(#[$param_attribute])* $param_visibility $param: &$a $param_type,)*
            __now: u64,
            __woken: ::core::option::Option<&$a $crate::expansion::Woken>,
        }

        const _: () = {
            type Components<$a> = ($($own_type,)*);
            type Params<$a> = ($($param_type,)*);

            impl $crate::Context for $name<'static> {
                type Components = Components<'static>;
                type Params = Params<'static>;
                type Borrowed<'b> = $name<'b>;

                #[inline]
                fn borrow<'b, 'w: 'b, 's: 'b, 'pw: 'b, 'ps: 'b>(
                    entity: $crate::expansion::Entity,
                    ($($own,)*): $crate::expansion::QueryItem<'w, 's, Self::Components>,
                    ($($param,)*): &'b $crate::expansion::SystemParamItem<'pw, 'ps, Self::Params>,
                    now: u64,
                    woken: ::core::option::Option<&'b $crate::expansion::Woken>,
                ) -> $name<'b> {
                    $name { entity, $($own,)* $($param,)* __now: now, __woken: woken }
                }
            }

            impl $crate::expansion::Clock for $name<'_> {
                #[inline]
                fn now_micros(&self) -> u64 {
                    self.__now
                }
            }

            impl $crate::expansion::AgentWaker for $name<'_> {
                fn waker(&self) -> ::core::option::Option<::core::task::Waker> {
                    self.__woken.map(|woken| woken.waker(self.entity))
                }
            }
        };
    };
}

/// A struct that [`context!`] has defined.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a context for Bevy",
    label = "define it with `bt_bevy::context!`"
)]
pub trait Context: 'static {
    #[doc(hidden)]
    type Components: IterQueryData + 'static;
    #[doc(hidden)]
    type Params: for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static;
    #[doc(hidden)]
    type Borrowed<'b>;

    #[doc(hidden)]
    fn borrow<'b, 'w: 'b, 's: 'b, 'pw: 'b, 'ps: 'b>(
        entity: Entity,
        components: QueryItem<'w, 's, Self::Components>,
        params: &'b SystemParamItem<'pw, 'ps, Self::Params>,
        now: u64,
        woken: Option<&'b Woken>,
    ) -> Self::Borrowed<'b>;
}

/// A named or loaded tree for the context `C`, whose tasks and variables are `Send + Sync`.
pub trait RunsIn<C: Context>:
    FileTree
    + for<'b> Observe<C::Borrowed<'b>>
    + for<'b> TickScheduled<C::Borrowed<'b>>
    + Send
    + Sync
    + 'static
{
}

impl<C: Context, T> RunsIn<C> for T where
    T: FileTree
        + for<'b> Observe<C::Borrowed<'b>>
        + for<'b> TickScheduled<C::Borrowed<'b>>
        + Send
        + Sync
        + 'static
{
}
