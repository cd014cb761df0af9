use super::*;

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
        include_str!("editor.rs"),
        include_str!("main.rs"),
        include_str!("raid.rs"),
        include_str!("trees.rs"),
        include_str!("../assets/trees/guard.bt"),
        include_str!("../assets/trees/villagers.bt"),
        include_str!("../../../bt-bevy/tests/plugin/saves.rs"),
        include_str!("../../../bt-bevy/tests/plugin/sleeping.rs"),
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
