//! The flat world that the example enemies live on.

/// A place on the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn distance(self, other: Self) -> f32 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    /// Where a straight walk of `stride` towards `goal` ends. It never overshoots.
    #[must_use]
    pub fn towards(self, goal: Self, stride: f32) -> Self {
        let distance = self.distance(goal);
        if distance <= stride {
            return goal;
        }
        let share = stride / distance;
        Self::new(self.x + (goal.x - self.x) * share, self.y + (goal.y - self.y) * share)
    }
}
