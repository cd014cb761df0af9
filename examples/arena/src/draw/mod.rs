//! Draws the world: the field on the left, the panel on the right.

mod field;
mod panel;

use macroquad::prelude::*;

use crate::enemy::Mood;
use crate::level::FIELD;
use crate::plane::Point;
use crate::world::World;

const MARGIN: f32 = 16.0;
const PANEL_WIDTH: f32 = 440.0;
const FOOTER_HEIGHT: f32 = 28.0;

const BACKGROUND: Color = Color::from_hex(0x10_141c);
const SURFACE: Color = Color::from_hex(0x19_1f2b);
const LINE: Color = Color::from_hex(0x3a_455a);
const TEXT: Color = Color::from_hex(0xe4_e9f2);
const FAINT: Color = Color::from_hex(0x8c_98ae);
const AZURE: Color = Color::from_hex(0x62_aaff);
const MINT: Color = Color::from_hex(0x56_d38f);
const AMBER: Color = Color::from_hex(0xf5_bd55);
const CORAL: Color = Color::from_hex(0xff_7079);

const KEYS: [(&str, &str); 7] = [
    ("WASD/arrows", "move"),
    ("Tab/click", "select"),
    ("Space", "pause"),
    ("N", "step"),
    ("G", "add 10,000 guards"),
    ("C", "clear them"),
    ("L", "serve on localhost:7878"),
];

/// Where the field is on the screen.
#[derive(Clone, Copy)]
pub struct View {
    origin: Vec2,
    scale: f32,
}

impl View {
    pub fn fit() -> Self {
        let room = vec2(
            screen_width() - PANEL_WIDTH - 3.0 * MARGIN,
            screen_height() - FOOTER_HEIGHT - 2.0 * MARGIN,
        );
        let scale = (room / FIELD.size()).min_element().max(1.0);
        Self { origin: MARGIN + ((room - FIELD.size() * scale) / 2.0).max(Vec2::ZERO), scale }
    }

    pub fn to_world(self, pixel: Vec2) -> Point {
        let at = (pixel - self.origin) / self.scale;
        Point::new(at.x, at.y)
    }

    fn point(self, point: Point) -> Vec2 {
        self.origin + vec2(point.x, point.y) * self.scale
    }

    fn rect(self, rect: Rect) -> Rect {
        let corner = self.point(Point::new(rect.x, rect.y));
        Rect::new(corner.x, corner.y, rect.w * self.scale, rect.h * self.scale)
    }
}

pub fn frame(world: &World, view: View, selected: usize, paused: bool) {
    clear_background(BACKGROUND);
    field::draw(world, view, selected);
    let left = screen_width() - PANEL_WIDTH - MARGIN;
    let height = screen_height() - FOOTER_HEIGHT - 2.0 * MARGIN;
    let area = Rect::new(left, MARGIN, PANEL_WIDTH, height);
    panel::draw(world, area, &world.enemies[selected], paused);

    let mut at = vec2(MARGIN, screen_height() - MARGIN - 1.0);
    for (key, effect) in KEYS {
        at.x += text(key, at, 13.0, TEXT) + 7.0;
        at.x += text(effect, at, 13.0, FAINT) + 22.0;
    }
}

fn mood_color(mood: Mood) -> Color {
    match mood {
        Mood::Calm => AZURE,
        Mood::Hunting => AMBER,
        Mood::Fighting => CORAL,
    }
}

/// Draws on whole pixels, which keeps letters sharp, and returns the width.
fn text(words: &str, at: Vec2, size: f32, color: Color) -> f32 {
    draw_text(words, at.x.round(), at.y.round(), size, color).width
}

fn small_text_width(words: &str) -> f32 {
    measure_text(words, None, 13, 1.0).width
}

fn fill(rect: Rect, color: Color) {
    draw_rectangle(rect.x, rect.y, rect.w, rect.h, color);
}

fn line(from: Vec2, to: Vec2, thickness: f32, color: Color) {
    draw_line(from.x, from.y, to.x, to.y, thickness, color);
}
