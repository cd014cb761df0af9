//! The selected enemy's live tree, and the crowd's tick times.

use bt_runtime::Status;
use bt_runtime::inspect::{LastTick, Node};
use macroquad::prelude::*;

use super::{
    AMBER, AZURE, CORAL, FAINT, LINE, MARGIN, MINT, SURFACE, TEXT, fill, line, small_text_width,
    text,
};
use crate::crowd::Crowd;
use crate::enemy::Enemy;
use crate::world::World;

const ROW: f32 = 25.0;
const INDENT: f32 = 14.0;
const CROWD_HEIGHT: f32 = 124.0;

pub fn draw(world: &World, area: Rect, enemy: &Enemy, paused: bool) {
    fill(area, SURFACE);
    let (left, right) = (area.left() + MARGIN, area.right() - MARGIN);
    let look = enemy.look();
    text(enemy.name(), vec2(left, area.y + 32.0), 20.0, TEXT);
    let (state, color) = if paused { ("paused at ", AMBER) } else { ("", FAINT) };
    let clock = format!("{state}tick {}", world.ticks);
    text_ending_at(&clock, vec2(right, area.y + 30.0), color);
    let running = look.tree.running().to_string();
    text(&running, vec2(left, area.y + 56.0), 13.0, AZURE);

    let mut row = Rect::new(left, area.y + 74.0, right - left, ROW);
    branch(look.tree.shape(), &enemy.last_tick, left, &mut row);
    let top = (area.bottom() - CROWD_HEIGHT).max(row.y);
    crowd(&world.crowd, Rect::new(left, top, right - left, CROWD_HEIGHT));
}

fn text_ending_at(words: &str, end: Vec2, color: Color) {
    text(words, end - vec2(small_text_width(words), 0.0), 13.0, color);
}

/// Draws `node` and all below it, and moves `row` on past them.
fn branch(node: Node<'_>, last: &LastTick<Vec<u8>>, x: f32, row: &mut Rect) {
    let result = match last.status(node) {
        _ if last.was_halted(node) => Some(("Halted", AMBER)),
        Some(Status::Running) => Some(("Running", AZURE)),
        Some(Status::Success) => Some(("Success", MINT)),
        Some(Status::Failure) => Some(("Failure", CORAL)),
        None => None,
    };
    let plate = Rect::new(x, row.y, row.right() - x, ROW - 3.0);
    let baseline = row.y + 15.0;
    if let Some((word, color)) = result {
        fill(plate, color.with_alpha(0.14));
        draw_rectangle(x, plate.y, 2.0, plate.h, color);
        text_ending_at(word, vec2(row.right() - 6.0, baseline), color);
    }
    let color = if result.is_some() { TEXT } else { FAINT };
    text(&node.to_string(), vec2(x + 7.0, baseline), 13.0, color);
    row.y += ROW;

    let stem = vec2(x + 5.5, plate.bottom());
    for child in node.children() {
        let fork = vec2(stem.x, row.y + 11.5);
        line(stem, fork, 1.0, LINE);
        line(fork, vec2(x + INDENT, fork.y), 1.0, LINE);
        branch(child, last, x + INDENT, row);
    }
}

fn crowd(crowd: &Crowd, area: Rect) {
    line(area.point(), vec2(area.right(), area.y), 1.0, LINE);
    let at = |down: f32| vec2(area.x, area.y + down);
    let count = crowd.positions.len();
    let (Some(generated), Some(dynamic), 1..) =
        (crowd.generated.tick_time(), crowd.dynamic.tick_time(), count)
    else {
        let hint = match count {
            0 => "Press G to add 10,000 guards and time their trees.",
            _ => "The guards are timed once the game runs.",
        };
        text(hint, at(28.0), 13.0, FAINT);
        return;
    };
    let title = format!("One tick of {},{:03} guards", count / 1000, count % 1000);
    text(&title, at(28.0), 15.0, TEXT);
    let longest = generated.max(dynamic);
    for (name, time, color, down) in
        [("generated", generated, MINT, 54.0), ("dynamic", dynamic, AMBER, 78.0)]
    {
        text(name, at(down), 13.0, TEXT);
        let width = (area.w - 175.0) * time.div_duration_f32(longest);
        draw_rectangle(area.x + 84.0, area.y + down - 11.0, width, 13.0, color);
        let millis = format!("{:.3} ms", time.as_secs_f32() * 1000.0);
        text_ending_at(&millis, vec2(area.right(), area.y + down), TEXT);
    }
    if cfg!(debug_assertions) {
        text("A debug build: run with --release for real times.", at(104.0), 13.0, CORAL);
    } else {
        text("Median. Leaves included, pathfinding not.", at(104.0), 13.0, FAINT);
    }
}
