//! Ticking and halting.

use bevy_ecs::event::EventPattern;
use bevy_ecs::system::StaticSystemParam;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bt_runtime::NextTick;

use crate::clock::Now;
use crate::recorded::{Recording, observer};
use crate::sleep::{Due, WokenOf};
use crate::{Brain, Context, RunsIn, Trees};

type Agent<C, T> = (
    Entity,
    &'static mut Brain<T>,
    <C as Context>::Components,
    Option<&'static mut Due<T>>,
    Recording<T>,
);

pub(crate) fn tick<C: Context, T: RunsIn<C>>(
    mut agents: Query<Agent<C, T>>,
    params: StaticSystemParam<C::Params>,
    trees: Res<Trees<T>>,
    woken: Option<Res<WokenOf<T>>>,
    now: Now,
) {
    let Some(definition) = trees.definition() else { return };
    let (params, now) = (&*params, now.micros());
    let woken = woken.as_ref().map(|woken| &woken.0);
    agents.par_iter_mut().for_each(|(entity, mut brain, components, due, recorded)| {
        let ctx = &mut C::borrow(entity, components, params, now, woken);
        let tree = &mut brain.bypass_change_detection().0;
        let is_edited = tree.as_mut().is_some_and(|tree| definition.update(tree, ctx));
        if !is_edited && due.as_ref().is_some_and(|due| !due.is_reached(now)) {
            return;
        }
        let tree = brain.0.get_or_insert_with(|| definition.tree());
        let next = match (observer(recorded, tree), &due) {
            (Some(observer), _) => tree.tick_scheduled_observed(ctx, observer).1,
            (None, Some(_)) => tree.tick_scheduled(ctx).1,
            (None, None) => {
                tree.tick(ctx);
                NextTick::Now
            }
        };
        if let Some(mut due) = due {
            due.bypass_change_detection().set(next);
        }
    });
}

/// Runs while the components are still there. A second halt does nothing.
pub(crate) fn halt<E: EventPattern<Event: EntityEvent>, C: Context, T: RunsIn<C>>(
    event: On<E>,
    mut agents: Query<Agent<C, T>, Allow<Disabled>>,
    params: StaticSystemParam<C::Params>,
    now: Now,
) {
    let Ok((entity, mut brain, components, due, recorded)) = agents.get_mut(event.event_target())
    else {
        return;
    };
    let Some(tree) = &mut brain.0 else { return };
    let ctx = &mut C::borrow(entity, components, &params, now.micros(), None);
    match observer(recorded, tree) {
        Some(observer) => tree.halt_observed(ctx, observer),
        None => tree.halt(ctx),
    }
    if let Some(mut due) = due {
        due.set(NextTick::Now);
    }
}
