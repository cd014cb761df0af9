use super::*;
use Behaviour::{Chase, Idle, Melee, Shoot, WalkHome};

fn healthy(id: u32, x: f32) -> Intruder {
    Intruder { id, position: Point::new(x, 0.0), wounded: false }
}

fn wounded(id: u32, x: f32) -> Intruder {
    Intruder { wounded: true, ..healthy(id, x) }
}

fn after(frames: u32, intruders: &[Intruder]) -> Scene {
    let mut scene = Scene::new();
    for _ in 0..frames {
        assert_eq!(scene.advance(intruders), Status::Running);
    }
    scene
}

fn target(scene: &Scene) -> Option<u32> {
    scene.sentry.target().map(|target| target.id)
}

#[test]
fn the_scene_shows_every_behaviour() {
    let changes = Scene::new().play();
    let behaviours: Vec<_> = changes.iter().map(|change| change.behaviour).collect();
    assert_eq!(behaviours, [Idle, Chase, Shoot, Melee, WalkHome, Idle]);
}

#[test]
fn a_scan_notes_only_those_in_the_detection_range() {
    let scene = after(1, &[healthy(1, 12.0), wounded(2, 12.1)]);
    assert_eq!(scene.sentry.noticed, [healthy(1, 12.0)]);
    assert_eq!(target(&scene), Some(1));
}

#[test]
fn it_picks_a_wounded_intruder_or_else_the_nearest() {
    let mixed = [healthy(1, 6.0), wounded(2, 11.0), wounded(3, 9.0)];
    assert_eq!(target(&after(1, &mixed)), Some(3));
    let unhurt = [healthy(1, 9.0), healthy(2, -6.0)];
    assert_eq!(target(&after(1, &unhurt)), Some(2));
}

#[test]
fn it_picks_melee_or_else_shoots() {
    for (x, behaviour) in [(1.0, Melee), (4.0, Shoot), (8.0, Chase)] {
        assert_eq!(after(2, &[healthy(1, x)]).sentry.behaviour, behaviour);
    }
}

#[test]
fn it_strikes_once_a_second() {
    assert_eq!(after(25, &[healthy(1, 4.0)]).sentry.strikes, 3);
}

#[test]
fn it_keeps_a_target_that_it_can_hit() {
    let mut scene = after(2, &[healthy(1, 4.0)]);
    scene.advance(&[wounded(2, 1.0), healthy(1, 4.0)]);
    assert_eq!(target(&scene), Some(1));
}

#[test]
fn it_forgets_a_target_that_escapes() {
    let mut scene = after(5, &[healthy(1, 10.0)]);
    scene.advance(&[healthy(1, 30.0)]);
    assert_eq!((target(&scene), scene.sentry.behaviour), (None, WalkHome));
}

#[test]
fn walking_home_fails_on_arrival_so_that_it_idles() {
    for (x, status, behaviour) in [(0.11, Status::Running, WalkHome), (0.1, Status::Failure, Idle)]
    {
        let mut scene = Scene::new();
        scene.sentry.position = Point::new(x, 0.0);
        assert_eq!(scene.sentry.walk_home(), status);
        scene.advance(&[]);
        assert_eq!(scene.sentry.behaviour, behaviour);
    }
}
