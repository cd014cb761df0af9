use bevy_ecs::entity_disabling::Disabled;

use super::*;

/// The frames in which a farmer was ticked, counted from the next.
fn ticked(app: &mut App, farmer: Entity, frames: u32) -> Vec<u32> {
    let stamp = |app: &App| {
        let brain = app.world().entity(farmer).get_ref::<Brain>();
        brain.unwrap().last_changed()
    };
    let is_ticked = |_: &u32| {
        let before = stamp(app);
        app.update();
        stamp(app) != before
    };
    (0..frames).filter(is_ticked).collect()
}

fn work(app: &App, farmer: Entity) -> (u32, u32) {
    let farm = app.world().get::<Farm>(farmer).unwrap();
    (farm.harvests, farm.answers)
}

/// A farmer that is asleep, halfway through its wait.
fn asleep() -> (App, Entity) {
    let mut app = countryside();
    let farmer = app.world_mut().spawn(Brain::new()).id();
    assert_eq!(ticked(&mut app, farmer, 5), [0, 1]);
    (app, farmer)
}

#[test]
fn a_farmer_sleeps_until_its_wait_ends() {
    let (mut app, farmer) = asleep();
    assert_eq!(ticked(&mut app, farmer, 12), [5, 6, 7]);
    assert_eq!(work(&app, farmer), (1, 0));
}

#[test]
fn a_letter_wakes_its_addressee_and_replaces_the_deadline() {
    let (mut app, farmer) = asleep();
    app.world_mut().trigger(Letter(farmer));
    assert_eq!(ticked(&mut app, farmer, 10), [0, 1, 2]);
    assert_eq!(work(&app, farmer), (0, 1));
}

#[test]
fn a_new_tree_is_ticked_at_once() {
    let (mut app, farmer) = asleep();
    app.world_mut().entity_mut(farmer).insert(Brain::new());
    assert_eq!(ticked(&mut app, farmer, 10), [0, 1]);
}

#[test]
fn a_farmer_that_was_disabled_catches_up() {
    let (mut app, farmer) = asleep();
    app.world_mut().entity_mut(farmer).insert(Disabled);
    assert_eq!(ticked(&mut app, farmer, 10), []);
    app.world_mut().entity_mut(farmer).remove::<Disabled>();
    assert_eq!(ticked(&mut app, farmer, 5), [0, 1, 2]);
    assert_eq!(work(&app, farmer), (1, 0));
}

#[test]
fn a_farmer_that_reuses_an_index_is_ticked() {
    let (mut app, old) = asleep();
    let entity = app.world_mut().despawn_no_free(old).unwrap();
    app.world_mut().spawn_at(entity, Brain::new()).unwrap();
    assert_eq!((entity.index(), entity == old), (old.index(), false));
    assert_eq!(ticked(&mut app, entity, 10), [0, 1]);
}
