use bevy_ecs::entity_disabling::Disabled;

use super::*;

/// Two farmers with a tool each, of whom `interrupt` gets one.
fn tools_on_loan_after(interrupt: fn(EntityWorldMut)) -> u32 {
    let [awake, asleep] = [farmers(), farmers().sleeping()].map(|plugin| {
        let mut app = app_with(plugin);
        let [farmer, _] = [spawn::<Farmer>(&mut app), spawn::<Farmer>(&mut app)];
        app.world_mut().entity_mut(farmer).insert(Hat);
        run(&mut app, 3);
        assert_eq!(tools_on_loan(&app), 2);
        interrupt(app.world_mut().entity_mut(farmer));
        tools_on_loan(&app)
    });
    assert_eq!(awake, asleep);
    awake
}

#[test]
fn despawning_halts_once_even_if_the_agent_is_disabled() {
    assert_eq!(tools_on_loan_after(|farmer| farmer.despawn()), 1);
    let tools = tools_on_loan_after(|mut farmer| {
        farmer.insert(Disabled);
        farmer.despawn();
    });
    assert_eq!(tools, 1);
}

#[test]
fn removing_or_replacing_the_tree_halts_it() {
    assert_eq!(tools_on_loan_after(|mut it| _ = it.remove::<Brain<Farmer>>()), 1);
    assert_eq!(tools_on_loan_after(|mut it| _ = it.insert(Brain::<Farmer>::default())), 1);
}

#[test]
fn only_the_loss_of_a_needed_component_halts_it() {
    assert_eq!(tools_on_loan_after(|mut farmer| _ = farmer.remove::<Farm>()), 1);
    assert_eq!(tools_on_loan_after(|mut farmer| _ = farmer.insert(Farm::default())), 2);
    assert_eq!(tools_on_loan_after(|mut farmer| _ = farmer.remove::<Hat>()), 2);
}

#[test]
fn an_entity_can_have_two_trees_in_two_schedules() {
    let mut app = app_with((farmers(), TreePlugin::<Agent, Grow>::new(FixedUpdate).sleeping()));
    let farmer = spawn::<Farmer>(&mut app);
    app.world_mut().entity_mut(farmer).insert(Brain::<Grow>::default());
    run(&mut app, 10);
    assert_eq!((farm(&app, farmer).harvests, tools_on_loan(&app)), (0, 2));
    run(&mut app, 3);
    assert_eq!(farm(&app, farmer).harvests, 2);
    app.world_mut().despawn(farmer);
    assert_eq!(tools_on_loan(&app), 0);
}
