//! Recording an agent, and showing it on the live page.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bt_runtime::inspect::{Inspect, Observer};
use bt_runtime::replay::{Live, Recorder};

/// Records the ticks of the entity's tree of the kind `T`, through sleep and reloads.
#[derive(Component)]
pub struct Recorded<T> {
    name: String,
    ticks: usize,
    recorder: Option<Recorder>,
    is_shown: bool,
    kind: PhantomData<fn() -> T>,
}

impl<T> Recorded<T> {
    /// Keeps the last `ticks` ticks. The [`LivePage`] lists it under `name`.
    pub fn new(name: impl Into<String>, ticks: usize) -> Self {
        Self { name: name.into(), ticks, recorder: None, is_shown: false, kind: PhantomData }
    }

    /// The recorder, from the agent's next tick on.
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }
}

/// Shows each [`Recorded`] agent in a browser: insert `LivePage(Live::serve(7878)?)`.
#[derive(Resource)]
pub struct LivePage(pub Live);

pub(crate) type Recording<T> = Option<&'static mut Recorded<T>>;

pub(crate) fn observer<'r, T: Inspect>(
    recorded: Option<Mut<'r, Recorded<T>>>,
    tree: &T,
) -> Option<&'r mut dyn Observer> {
    let Recorded { recorder, ticks, .. } = recorded?.into_inner();
    Some(recorder.get_or_insert_with(|| Recorder::new(tree.shape(), *ticks)))
}

pub(crate) fn show<T: 'static>(page: If<Res<LivePage>>, mut all: Query<&mut Recorded<T>>) {
    for recorded in all.iter_mut().filter(|it| !it.is_shown || page.is_changed()) {
        let Recorded { name, recorder, is_shown, .. } = recorded.into_inner();
        if let Some(recorder) = recorder {
            page.0.0.watch(name, recorder);
            *is_shown = true;
        }
    }
}
