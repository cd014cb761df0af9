use std::io::{self, Write};
use std::net::TcpStream;
use std::time::Duration;

use bt_runtime::inspect::Inspect;
use macroquad::math::vec2;

use crate::crowd::dynamic_guard;
use crate::enemy::{Enemy, Mood};
use crate::guard::GuardTree;
use crate::level::{BODY_RADIUS, FIELD, WALLS};
use crate::plane::Point;
use crate::world::World;
use crate::{LONGEST_FRAME, STEP};

const STILL: Point = Point::new(0.0, 0.0);

/// Rounded corners are cut a little, so this allows some of the radius.
fn assert_clear_of_walls(point: Point) {
    let at = vec2(point.x, point.y);
    assert!(FIELD.contains(at), "{point:?} is outside the field");
    for wall in WALLS {
        let gap = at.distance(at.clamp(wall.point(), wall.point() + wall.size()));
        assert!(gap > 0.8 * BODY_RADIUS, "{point:?} is in {wall:?}");
    }
}

/// Plays with the player standing at `player`, and lists the first enemy's behaviours.
fn play(world: &mut World, player: Point, seconds: u64) -> Vec<String> {
    let mut behaviours = Vec::new();
    let end = world.now + Duration::from_secs(seconds);
    while world.now < end {
        world.player = player;
        world.advance(STEP, STILL);
        assert_clear_of_walls(world.enemies[0].position);
        behaviours.push(world.enemies[0].look().behaviour);
    }
    behaviours.dedup();
    behaviours
}

fn guard(waypoints: &[Point]) -> Enemy {
    Enemy::guard(crate::rounds::file().definition(), waypoints)
}

fn alone(enemy: Enemy) -> World {
    let mut world = World::new();
    world.enemies = vec![enemy];
    world
}

#[test]
fn a_wall_hides_the_player_from_both_kinds_of_enemy() {
    let (post, behind_wall) = (Point::new(11.0, 23.0), Point::new(11.0, 29.0));
    let in_the_open = Point::new(5.0, 23.0);
    for (enemy, calm, fight) in
        [(guard(&[post]), "Patrol", "Attack"), (Enemy::sentry(post), "Idle", "Shoot")]
    {
        let mut world = alone(enemy);
        assert_eq!(play(&mut world, behind_wall, 1), [calm]);
        assert_eq!(play(&mut world, in_the_open, 3), ["Chase", fight]);
        assert!(world.health < 0.95);
    }
}

#[test]
fn a_guard_walks_its_route_in_order_around_a_wall_and_begins_again() {
    let route = [(11.0, 23.0), (11.0, 29.0), (4.0, 29.0)].map(|(x, y)| Point::new(x, y));
    let mut world = alone(guard(&route));
    let mut reached = Vec::new();
    for _ in 0..400 {
        world.advance(LONGEST_FRAME, STILL);
        let position = world.enemies[0].position;
        assert_clear_of_walls(position);
        reached.extend(route.iter().position(|stop| stop.distance(position) < 0.3));
    }
    reached.dedup();
    assert_eq!(reached[..5], [0, 1, 2, 0, 1]);
}

#[test]
fn a_sentry_chases_shoots_and_walks_home() {
    let mut world = alone(Enemy::sentry(Point::new(7.0, 38.0)));
    assert_eq!(play(&mut world, Point::new(18.0, 38.0), 4), ["Chase", "Shoot"]);
    assert_eq!(play(&mut world, Point::new(60.0, 5.0), 4), ["WalkHome", "Idle"]);
}

#[test]
fn every_enemy_reaches_all_its_waypoints_and_leaves_the_start_alone() {
    let mut world = World::new();
    let mut ahead: Vec<_> =
        (world.enemies.iter()).map(|enemy| enemy.look().waypoints.to_vec()).collect();
    for _ in 0..400 {
        world.advance(LONGEST_FRAME, STILL);
        for (enemy, ahead) in world.enemies.iter().zip(&mut ahead) {
            assert_eq!(enemy.look().mood, Mood::Calm);
            assert_clear_of_walls(enemy.position);
            ahead.retain(|waypoint| waypoint.distance(enemy.position) > 0.3);
        }
    }
    assert_eq!(ahead.concat(), []);
}

#[test]
fn the_player_slides_along_walls_and_stays_in_the_field() {
    let mut world = World::new();
    world.enemies.clear();
    world.player = Point::new(36.0, 29.0);
    for _ in 0..200 {
        world.advance(LONGEST_FRAME, Point::new(-1.0, -1.0));
        assert_clear_of_walls(world.player);
    }
    assert!(world.player.distance(STILL) < 2.0, "{:?}", world.player);
}

#[test]
fn the_dynamic_guard_is_the_generated_one() {
    let texts =
        [dynamic_guard().shape().text().to_string(), GuardTree::new().shape().text().to_string()];
    assert_eq!(texts[0], texts[1]);
}

#[test]
fn both_kinds_of_tree_lead_the_crowd_alike_and_nobody_is_stuck() {
    let mut world = World::new();
    world.crowd.grow(200);
    let mut moods = Vec::new();
    for _ in 0..100 {
        let before = world.crowd.positions.clone();
        world.advance(LONGEST_FRAME, STILL);
        let crowd = &world.crowd;
        assert_eq!(crowd.generated.guards, crowd.dynamic.guards);
        for ((guard, &now), before) in
            crowd.generated.guards.iter().zip(&crowd.positions).zip(before)
        {
            assert_clear_of_walls(now);
            let has_far_to_go = guard.destination.is_some_and(|goal| goal.distance(now) > 0.1);
            assert!(!has_far_to_go || now != before, "stuck at {now:?}");
            moods.push(Mood::of_guard(guard));
        }
    }
    for mood in [Mood::Calm, Mood::Hunting, Mood::Fighting] {
        assert!(moods.contains(&mood), "nobody was {mood:?}");
    }
}

#[test]
fn a_click_selects_only_an_enemy_near_it() {
    let world = World::new();
    assert_eq!(world.enemy_near(world.enemies[3].position), Some(3));
    assert_eq!(world.enemy_near(world.player), None);
}

#[test]
#[cfg(debug_assertions)]
fn a_guard_follows_an_edit_of_its_tree() {
    let (post, near) = (Point::new(11.0, 23.0), Point::new(10.0, 23.0));
    let mut world = alone(guard(&[post]));
    assert_eq!(play(&mut world, near, 1), ["Attack"]);
    let text = include_str!("../trees/rounds.bt").replace("Guard::attack", "Guard::stand_down");
    let edited = bt_runtime::files::Definition::load("rounds.bt", &text, "Rounds").unwrap();
    world.enemies[0].follow(&edited);
    let before = *world.enemies[0].recorder.ticks().end();
    assert_eq!(play(&mut world, near, 1), ["Idle"]);
    let enemy = &world.enemies[0];
    let names_attack = |tick| {
        let reason = enemy.recorder.why_result(enemy.look().tree.shape(), tick).unwrap();
        reason.decider().name() == Some("Guard::attack")
    };
    assert_eq!([before, before + 1].map(names_attack), [true, false]);
}

#[test]
fn the_live_page_lists_every_enemy() {
    let mut world = World::new();
    world.serve(0).unwrap();
    world.advance(STEP, STILL);
    let url = world.live.as_ref().unwrap().url();
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let mut socket = TcpStream::connect(address).unwrap();
    write!(socket, "GET /agents HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").unwrap();
    let answer = io::read_to_string(socket).unwrap();
    for name in ["Sentry", "Sentry #2", "Guard", "Guard #2", "Guard #3"] {
        assert!(answer.contains(&format!("{name:?}")), "{answer}");
    }
}
