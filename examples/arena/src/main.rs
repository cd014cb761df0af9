//! A playable arena whose enemies run the trees of the `guard` and `sentry` examples.
//!
//! `cargo run --release --manifest-path examples/arena/Cargo.toml`
//!
//! Without `--release`, the guards follow each edit of `trees/rounds.bt` while it runs.

mod crowd;
mod draw;
mod enemy;
#[path = "../../guard/ai.rs"]
mod guard;
mod level;
#[path = "../../common/plane.rs"]
mod plane;
mod rounds;
#[path = "../../sentry/ai.rs"]
mod sentry;
#[cfg(test)]
mod tests;
mod walker;
mod world;

use std::time::Duration;

use macroquad::prelude::*;

use draw::View;
use plane::Point;
use world::World;

/// One press of the step key.
const STEP: Duration = Duration::from_micros(16_667);
/// A slower frame slows the game, so that nobody steps through a wall.
const LONGEST_FRAME: Duration = Duration::from_millis(50);
const LIVE_PORT: u16 = 7878;

fn window() -> Conf {
    Conf {
        window_title: "Behavior tree arena".into(),
        window_width: 1360,
        window_height: 700,
        high_dpi: true,
        sample_count: 4,
        ..Conf::default()
    }
}

fn heading() -> Point {
    let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(is_key_down));
    Point::new(
        held([KeyCode::D, KeyCode::Right]) - held([KeyCode::A, KeyCode::Left]),
        held([KeyCode::S, KeyCode::Down]) - held([KeyCode::W, KeyCode::Up]),
    )
}

#[macroquad::main(window)]
async fn main() {
    let font = load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR);
    set_default_font(font.expect("the built-in font is valid"));
    let mut world = World::new();
    let (mut selected, mut paused) = (0, false);

    while !is_key_pressed(KeyCode::Escape) {
        let view = View::fit();
        if is_key_pressed(KeyCode::Tab) {
            selected = (selected + 1) % world.enemies.len();
        }
        if is_mouse_button_pressed(MouseButton::Left)
            && let Some(enemy) = world.enemy_near(view.to_world(mouse_position().into()))
        {
            selected = enemy;
        }
        if is_key_pressed(KeyCode::G) {
            world.crowd.grow(crowd::BATCH);
        }
        if is_key_pressed(KeyCode::C) {
            world.crowd = crowd::Crowd::default();
        }
        if is_key_pressed(KeyCode::L)
            && world.live.is_none()
            && let Err(error) = world.serve(LIVE_PORT)
        {
            eprintln!("{error}");
        }

        world.reload();
        paused ^= is_key_pressed(KeyCode::Space);
        if is_key_pressed(KeyCode::N) {
            paused = true;
            world.advance(STEP, heading());
        } else if !paused {
            let elapsed = Duration::try_from_secs_f32(get_frame_time()).unwrap_or(STEP);
            world.advance(elapsed.min(LONGEST_FRAME), heading());
        }

        draw::frame(&world, view, selected, paused);
        next_frame().await;
    }
}
