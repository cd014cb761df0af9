//! All that joins a tree to Bevy: one system and one observer.

use bevy_app::{App, Update};
use bevy_ecs::{component::Mutable, entity_disabling::Disabled, prelude::*};
use bt_runtime::Tree;

use crate::agent::{Agent, Body, Surroundings};

pub trait Brain: Component<Mutability = Mutable> + for<'a> Tree<Agent<'a>> {}
impl<B: Component<Mutability = Mutable> + for<'a> Tree<Agent<'a>>> Brain for B {}

pub fn plugin<B: Brain>(app: &mut App) {
    app.add_systems(Update, tick::<B>).add_observer(halt::<B>);
}

fn tick<B: Brain>(mut agents: Query<(&mut B, &mut Body)>, world: Surroundings) {
    let world = &world;
    agents.par_iter_mut().for_each(|(mut brain, body)| {
        brain.tick(&mut Agent { body, world });
    });
}

fn halt<B: Brain>(
    discard: On<Discard<(B, Body)>>,
    mut agents: Query<(&mut B, &mut Body), Allow<Disabled>>,
    world: Surroundings,
) {
    let world = &world;
    if let Ok((mut brain, body)) = agents.get_mut(discard.entity) {
        brain.halt(&mut Agent { body, world });
    }
}
