use crate::ir::{Code, Layout, RegionId};
pub fn run(_: &Layout<'_>, _: RegionId, _: &mut Code<'_>) {}
