//! The walls, and the navigation mesh around them.

use macroquad::math::{Rect, vec2};
use polyanya::{Coords, Mesh, Triangulation};

use crate::plane::Point;

pub const FIELD: Rect = Rect::new(0.0, 0.0, 68.0, 50.0);
pub const BODY_RADIUS: f32 = 0.7;
pub const WALLS: [Rect; 9] = [
    Rect::new(13.0, 9.5, 6.0, 5.0),
    Rect::new(29.0, 4.0, 1.5, 12.0),
    Rect::new(39.0, 12.0, 10.0, 1.5),
    Rect::new(5.0, 25.0, 13.0, 1.5),
    Rect::new(30.0, 23.0, 7.0, 4.0),
    Rect::new(51.0, 23.0, 12.0, 1.5),
    Rect::new(21.0, 33.0, 1.5, 11.0),
    Rect::new(30.0, 38.0, 8.0, 1.5),
    Rect::new(50.0, 34.0, 5.0, 6.0),
];

/// Whether a body may stand at `point`. Every such point is on the mesh, with room to spare.
pub fn is_free(point: Point) -> bool {
    let reach = BODY_RADIUS + 0.05;
    let body = Rect::new(point.x - reach, point.y - reach, 2.0 * reach, 2.0 * reach);
    FIELD.contains(body.point())
        && FIELD.contains(vec2(body.right(), body.bottom()))
        && !WALLS.iter().any(|wall| wall.overlaps(&body))
}

/// The share of the straight line from `from` to `to` that lies before the first wall.
pub fn clear_share(from: Point, to: Point) -> f32 {
    let (start, way) = (vec2(from.x, from.y), vec2(to.x - from.x, to.y - from.y));
    let hit = |wall: &Rect| {
        // The line is in the wall while it is between both pairs of its sides.
        let [a, b] = [wall.point(), wall.point() + wall.size()].map(|at| (at - start) / way);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (enters < leaves).then_some(enters)
    };
    WALLS.iter().filter_map(hit).fold(1.0, f32::min)
}

pub fn is_hidden(from: Point, to: Point) -> bool {
    clear_share(from, to) < 1.0
}

pub struct Level {
    mesh: Mesh,
}

impl Level {
    pub fn new() -> Self {
        let corners = |rect: Rect| {
            let (left, top, right, bottom) = (rect.left(), rect.top(), rect.right(), rect.bottom());
            [(left, top), (right, top), (right, bottom), (left, bottom)].map(Into::into)
        };
        let mut floor = Triangulation::from_outer_edges(&corners(FIELD));
        floor.add_obstacles(WALLS.map(corners));
        floor.set_agent_radius(BODY_RADIUS);
        floor.set_agent_radius_simplification(0.01);
        let mut mesh = floor.as_navmesh();
        mesh.bake();
        Self { mesh }
    }

    /// The corners of the shortest walk, from the last to the first. Empty if there is none.
    pub fn route(&self, from: Point, to: Point) -> Vec<Point> {
        let coords = |point: Point| Coords::on_mesh((point.x, point.y).into());
        let path = self.mesh.path(coords(from), coords(to));
        let corners = path.into_iter().flat_map(|path| path.path).rev();
        corners.map(|at| Point::new(at.x, at.y)).collect()
    }
}
