use bevy_ecs::entity_disabling::Disabled;

use super::*;

fn tools_on_loan(app: &App) -> u32 {
    app.world().resource::<Village>().tools_on_loan.load(Relaxed)
}

/// Two farmers in the middle of their `Work`, of whom `interrupt` gets one.
fn tools_on_loan_after(interrupt: impl FnOnce(EntityWorldMut)) -> u32 {
    let mut app = village();
    spawn::<Farmer>(&mut app, 2);
    run(&mut app, 2);
    assert_eq!(tools_on_loan(&app), 2);
    let farmer = agents(&mut app)[0];
    interrupt(app.world_mut().entity_mut(farmer));
    tools_on_loan(&app)
}

#[test]
fn despawning_halts_the_task_once() {
    assert_eq!(tools_on_loan_after(|farmer| farmer.despawn()), 1);
}

#[test]
fn despawning_a_disabled_agent_halts_the_task() {
    let tools = tools_on_loan_after(|mut farmer| {
        farmer.insert(Disabled);
        farmer.despawn();
    });
    assert_eq!(tools, 1);
}

#[test]
fn removing_or_replacing_the_tree_halts_the_task() {
    assert_eq!(tools_on_loan_after(|mut farmer| _ = farmer.remove::<Farmer>()), 1);
    assert_eq!(tools_on_loan_after(|mut farmer| _ = farmer.insert(Farmer::new())), 1);
}

#[test]
fn assigning_to_the_tree_halts_nothing() {
    let tools = tools_on_loan_after(|mut farmer| {
        *farmer.get_mut::<Farmer>().unwrap() = Farmer::new();
    });
    assert_eq!(tools, 2);
}

#[test]
fn a_tick_marks_a_sleeping_tree_as_changed_but_not_its_body() {
    let mut app = village();
    let body = Body { fatigue: 10.0, ..Body::default() };
    let farmer = app.world_mut().spawn((Farmer::new(), body)).id();
    let last_changes = |app: &App| {
        let farmer = app.world().entity(farmer);
        (
            farmer.get_ref::<Farmer>().unwrap().last_changed(),
            farmer.get_ref::<Body>().unwrap().last_changed(),
        )
    };
    app.update();
    let (tree, body) = last_changes(&app);
    app.update();
    assert_ne!(last_changes(&app).0, tree);
    assert_eq!(last_changes(&app).1, body);
}

#[test]
fn removing_the_body_halts_the_task() {
    assert_eq!(tools_on_loan_after(|mut farmer| _ = farmer.remove::<Body>()), 1);
}

#[test]
fn a_tired_farmer_sleeps_by_bevys_clock() {
    let mut app = village();
    let body = Body { fatigue: 10.0, ..Body::default() };
    let farmer = app.world_mut().spawn((Farmer::new(), body)).id();
    let is_tired = |app: &App| app.world().get::<Body>(farmer).unwrap().fatigue > 0.0;
    // The first frame is at time 0, so this stops one frame short of two seconds.
    run(&mut app, 2);
    assert!(is_tired(&app));
    app.update();
    assert!(!is_tired(&app));
}

fn spawn_raider(app: &mut App, position: f32) -> Entity {
    app.world_mut().spawn(Raider::at(position)).id()
}

/// `None` once it is gone.
fn is_claimed(app: &App, raider: Entity) -> Option<bool> {
    Some(app.world().get::<Raider>(raider)?.is_claimed.load(Relaxed))
}

#[test]
fn a_guard_picks_the_nearest_raider_and_keeps_it_until_it_is_captured() {
    let mut app = village();
    spawn::<Guard>(&mut app, 1);
    let [far, near] = [-40.0, 8.0].map(|position| spawn_raider(&mut app, position));
    run(&mut app, 1);
    let nearer = spawn_raider(&mut app, 3.0);
    run(&mut app, 1);
    let claims = |app: &App| [far, near, nearer].map(|raider| is_claimed(app, raider));
    assert_eq!(claims(&app), [Some(false), Some(true), Some(false)]);
    run(&mut app, 1);
    assert_eq!(claims(&app), [Some(false), None, Some(true)]);
}

#[test]
fn one_guard_hunts_a_raider_and_another_takes_over_when_it_is_despawned() {
    let mut app = village();
    spawn::<Guard>(&mut app, 2);
    let raider = spawn_raider(&mut app, -8.0);
    run(&mut app, 1);
    let mut hunters = agents(&mut app);
    hunters.retain(|&guard| app.world().get::<Body>(guard).unwrap().position < 0.0);
    assert_eq!(hunters.len(), 1);
    app.world_mut().despawn(hunters[0]);
    assert_eq!(is_claimed(&app, raider), Some(false));
    run(&mut app, 4);
    assert_eq!(is_claimed(&app, raider), None);
}

#[test]
fn a_guard_whose_raider_vanishes_picks_another() {
    let mut app = village();
    spawn::<Guard>(&mut app, 1);
    let [first, second] = [20.0, -30.0].map(|position| spawn_raider(&mut app, position));
    run(&mut app, 1);
    app.world_mut().despawn(first);
    run(&mut app, 1);
    assert_eq!(is_claimed(&app, second), Some(true));
}

#[test]
fn the_manual_quotes_this_example() {
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let source = unspaced(concat!(
        include_str!("agent.rs"),
        include_str!("plugin.rs"),
        include_str!("raid.rs"),
        include_str!("trees.rs"),
        include_str!("../examples/reloading/walker.rs"),
        include_str!("../examples/reloading/plugin.rs"),
    ));
    let blocks: Vec<_> = include_str!("../../../docs/bevy.md").split("```rust").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (code, _) = block.split_once("```").unwrap();
        for excerpt in code.split("// ...") {
            assert!(source.contains(&unspaced(excerpt)), "not in the example:\n{excerpt}");
        }
    }
}
