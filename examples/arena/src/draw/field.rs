//! The floor and everyone on it.

use std::time::Duration;

use macroquad::prelude::*;

use super::{
    BACKGROUND, FAINT, LINE, MINT, SURFACE, TEXT, View, fill, line, mood_color, small_text_width,
    text,
};
use crate::enemy::{Enemy, Look, Mood};
use crate::level::{self, BODY_RADIUS, FIELD, WALLS};
use crate::plane::Point;
use crate::world::World;

const FLASH: Duration = Duration::from_millis(200);
const ROUND: u8 = 72;
/// How many rays outline what an enemy can see.
const RAYS: u16 = 720;

pub fn draw(world: &World, view: View, selected: usize) {
    let floor = view.rect(FIELD);
    let enemies: Vec<_> = world.enemies.iter().map(|enemy| (enemy, enemy.look())).collect();
    fill(floor, SURFACE);
    crowd(world, view);
    for (index, (enemy, look)) in enemies.iter().enumerate() {
        senses(enemy, look, view, index == selected);
    }
    trim_to(floor);
    for wall in WALLS {
        fill(view.rect(wall), LINE);
    }
    for (index, (enemy, look)) in enemies.iter().enumerate() {
        if enemy.last_strike.is_some_and(|time| world.now < time + FLASH) {
            let ends = [enemy.position, world.player].map(|end| view.point(end));
            line(ends[0], ends[1], 3.0, mood_color(Mood::Fighting));
        }
        body(enemy, look, view, index == selected);
    }
    player(world, view);
}

fn crowd(world: &World, view: View) {
    let crowd = &world.crowd;
    for (&position, guard) in crowd.positions.iter().zip(&crowd.generated.guards) {
        let at = view.point(position) - 1.0;
        let mood = Mood::of_guard(guard);
        let color = mood_color(mood).with_alpha(if mood == Mood::Calm { 0.25 } else { 0.5 });
        draw_rectangle(at.x, at.y, 2.0, 2.0, color);
    }
}

/// An enemy's ranges, its waypoints and the route that it is on.
fn senses(enemy: &Enemy, look: &Look<'_>, view: View, is_selected: bool) {
    let (at, color) = (view.point(enemy.position), mood_color(look.mood));
    let strength = if is_selected { 1.0 } else { 0.55 };
    let range = |radius: f32, color: Color, alpha: f32| {
        let edge = |ray| view.point(end_of_ray(enemy.position, ray, radius));
        let mut from = edge(0);
        for to in (1..=RAYS).map(edge) {
            draw_triangle(at, from, to, color.with_alpha(0.07 * strength));
            line(from, to, 1.2, color.with_alpha(alpha * strength));
            from = to;
        }
    };
    range(look.sight, color, 0.55);
    for &reach in look.reaches {
        range(reach, mood_color(Mood::Fighting), 0.8);
    }

    let following = look.waypoints.iter().cycle().skip(1);
    for (&waypoint, &next) in look.waypoints.iter().zip(following) {
        let flag = view.point(waypoint);
        line(flag, view.point(next), 1.0, FAINT.with_alpha(0.3 * strength));
        draw_poly_lines(flag.x, flag.y, 4, 4.0, 0.0, 2.0, color.with_alpha(strength));
    }
    let mut from = at;
    for &corner in enemy.walker.route.iter().rev() {
        let to = view.point(corner);
        line(from, to, 2.0, color.with_alpha(0.8 * strength));
        from = to;
    }
}

/// Where a ray from `eye` meets a wall, or else the end of its range.
fn end_of_ray(eye: Point, ray: u16, range: f32) -> Point {
    let way = range * Vec2::from_angle(std::f32::consts::TAU * f32::from(ray) / f32::from(RAYS));
    let end = Point::new(eye.x + way.x, eye.y + way.y);
    eye.towards(end, range * level::clear_share(eye, end))
}

/// Covers what spilled over the edge of the floor.
fn trim_to(floor: Rect) {
    let (width, height) = (screen_width(), screen_height());
    draw_rectangle(0.0, 0.0, width, floor.top(), BACKGROUND);
    draw_rectangle(0.0, floor.bottom(), width, height, BACKGROUND);
    draw_rectangle(0.0, 0.0, floor.left(), height, BACKGROUND);
    draw_rectangle(floor.right(), 0.0, width, height, BACKGROUND);
}

/// A guard is round and a sentry is square.
fn body(enemy: &Enemy, look: &Look<'_>, view: View, is_selected: bool) {
    let (at, color) = (view.point(enemy.position), mood_color(look.mood));
    let (sides, corner) = if look.is_sentry { (4, 1.3) } else { (ROUND, 1.0) };
    let radius = BODY_RADIUS * view.scale * corner;
    draw_poly(at.x, at.y, sides, radius, 45.0, color);
    if is_selected {
        draw_poly_lines(at.x, at.y, sides, radius + 3.5, 45.0, 2.0, TEXT);
    }
    tag(&look.behaviour, at - vec2(0.0, radius + 13.0), color);
}

/// Words on a plate, so that they can be read over the crowd.
fn tag(words: &str, middle: Vec2, color: Color) {
    let width = small_text_width(words);
    let start = middle - vec2(width / 2.0, 0.0);
    let plate = Rect::new(start.x - 5.0, start.y - 13.0, width + 10.0, 18.0);
    fill(plate, BACKGROUND.with_alpha(0.85));
    text(words, start, 13.0, color);
}

fn player(world: &World, view: View) {
    let (at, radius) = (view.point(world.player), BODY_RADIUS * view.scale);
    draw_poly(at.x, at.y, ROUND, radius, 0.0, TEXT);
    let bar = Rect::new(at.x - 15.0, at.y + radius + 5.0, 30.0, 4.0);
    fill(bar, LINE);
    draw_rectangle(bar.x, bar.y, bar.w * world.health, bar.h, MINT);
    tag("You", vec2(at.x, bar.bottom() + 17.0), TEXT);
}
