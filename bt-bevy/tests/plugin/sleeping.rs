use bevy_ecs::entity_disabling::Disabled;
use bt_bevy::{Recorded, Wake, WakeAll};

use super::*;

/// The frames in which a farmer was ticked, counted from the next.
fn ticked(app: &mut App, farmer: Entity, frames: u32) -> Vec<u32> {
    let stamp = |app: &App| {
        let brain = app.world().entity(farmer).get_ref::<Brain<Farmer>>();
        brain.unwrap().last_changed()
    };
    let is_ticked = |_: &u32| {
        let before = stamp(app);
        app.update();
        stamp(app) != before
    };
    (0..frames).filter(is_ticked).collect()
}

/// A farmer that is asleep, halfway through its wait.
fn asleep() -> (App, Entity) {
    let mut app = app_with(TreePlugin::<Agent, Farmer>::new(Update).sleeping());
    let farmer = spawn::<Farmer>(&mut app);
    assert_eq!(ticked(&mut app, farmer, 5), [0, 1]);
    (app, farmer)
}

#[test]
fn a_farmer_sleeps_until_its_wait_ends() {
    let (mut app, farmer) = asleep();
    assert_eq!(ticked(&mut app, farmer, 12), [5, 6, 7]);
    assert_eq!(farm(&app, farmer).harvests, 1);
}

#[derive(EntityEvent)]
struct Letter(Entity);

fn deliver(letter: On<Letter>, mut farms: Query<&mut Farm>, mut commands: Commands) {
    if let Ok(mut farm) = farms.get_mut(letter.0) {
        farm.has_letter = true;
        commands.trigger(Wake(letter.0));
    }
}

#[test]
fn a_letter_wakes_its_addressee_and_replaces_the_deadline() {
    let (mut app, farmer) = asleep();
    app.add_observer(deliver).world_mut().commands().trigger(Letter(farmer));
    app.world_mut().flush();
    assert_eq!(ticked(&mut app, farmer, 10), [0, 1, 2]);
    assert_eq!((farm(&app, farmer).harvests, farm(&app, farmer).answers), (0, 1));
}

#[test]
fn a_new_tree_and_one_that_was_halted_are_ticked_at_once() {
    let (mut app, farmer) = asleep();
    app.world_mut().entity_mut(farmer).insert(Brain::from(Farmer::new()));
    assert_eq!(ticked(&mut app, farmer, 5), [0, 1]);
    app.world_mut().entity_mut(farmer).remove::<Farm>().insert(Farm::default());
    assert_eq!(ticked(&mut app, farmer, 5), [0, 1]);
}

#[test]
fn a_farmer_that_was_disabled_keeps_its_wake_up() {
    let (mut app, farmer) = asleep();
    app.world_mut().entity_mut(farmer).insert(Disabled);
    app.world_mut().trigger(WakeAll);
    assert!(ticked(&mut app, farmer, 2).is_empty());
    app.world_mut().entity_mut(farmer).remove::<Disabled>();
    assert_eq!(ticked(&mut app, farmer, 5), [0, 3, 4]);
}

#[test]
fn a_recorded_farmer_sleeps_through_a_missed_wake_up_too() {
    let (mut app, farmer) = asleep();
    app.world_mut().entity_mut(farmer).insert(Recorded::<Farmer>::new("farmer", 100));
    app.world_mut().get_mut::<Farm>(farmer).unwrap().has_letter = true;
    assert_eq!(ticked(&mut app, farmer, 12), [5, 6, 7]);
    let mut recorded = app.world_mut().get_mut::<Recorded<Farmer>>(farmer).unwrap();
    assert_eq!(recorded.recorder().unwrap().ticks(), 1..=3);
}
