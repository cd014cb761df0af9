//! Which agents need no tick yet.

use std::marker::PhantomData;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{self, Waker};

use bevy_app::App;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bt_runtime::NextTick;

use crate::{Brain, TickTrees};

/// Trigger it after a change to what an entity's [sleeping](crate::TreePlugin::sleeping) tree reads.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Wake(pub Entity);

/// Wakes every agent, as after a change to a resource that all read.
#[derive(Event, Clone, Copy, Debug)]
pub struct WakeAll;

/// The time from which the entity's tree of the kind `T` needs a tick.
///
/// Comparing it for each entity costs less than finding the due ones by their ids, and can be done
/// in parallel.
#[derive(Component)]
pub(crate) struct Due<T>(u64, PhantomData<fn() -> T>);

impl<T> Default for Due<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T> Due<T> {
    pub fn is_reached(&self, now: u64) -> bool {
        self.0 <= now
    }

    pub fn set(&mut self, next: NextTick) {
        self.0 = match next {
            NextTick::Now => 0,
            NextTick::At(micros) => micros,
            NextTick::OnEvent => u64::MAX,
        };
    }
}

/// The entities whose futures have woken them since their trees were last ticked.
#[derive(Clone, Default)]
pub struct Woken(Arc<Mutex<Vec<Entity>>>);

impl Woken {
    /// A waker that adds `entity`.
    #[must_use]
    pub fn waker(&self, entity: Entity) -> Waker {
        Arc::new(EntityWaker(self.clone(), entity)).into()
    }

    fn entities(&self) -> MutexGuard<'_, Vec<Entity>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct EntityWaker(Woken, Entity);

impl task::Wake for EntityWaker {
    fn wake(self: Arc<Self>) {
        self.0.entities().push(self.1);
    }
}

/// Those with a tree of the kind `T`.
#[derive(Resource)]
pub(crate) struct WokenOf<T>(pub Woken, PhantomData<fn() -> T>);

type Sleepers<'w, 's, T> = Query<'w, 's, &'static mut Due<T>, Allow<Disabled>>;

fn wake<T: 'static>(entity: Entity, mut sleepers: Sleepers<T>) {
    if let Ok(mut due) = sleepers.get_mut(entity) {
        due.set(NextTick::Now);
    }
}

fn wake_for_futures<T: 'static>(woken: Res<WokenOf<T>>, mut sleepers: Sleepers<T>) {
    let entities = mem::take(&mut *woken.0.entities());
    for entity in entities {
        wake(entity, sleepers.reborrow());
    }
}

pub(crate) fn add<T: Send + Sync + 'static>(app: &mut App, schedule: InternedScheduleLabel) {
    app.register_required_components::<Brain<T>, Due<T>>()
        .insert_resource(WokenOf::<T>(Woken::default(), PhantomData))
        .add_systems(schedule, wake_for_futures::<T>.before(TickTrees))
        .add_observer(|event: On<Wake>, all: Sleepers<T>| wake(event.0, all))
        .add_observer(|new: On<Insert<Brain<T>>>, all: Sleepers<T>| wake(new.entity, all))
        .add_observer(|_: On<WakeAll>, mut all: Sleepers<T>| {
            all.iter_mut().for_each(|mut due| due.set(NextTick::Now));
        });
}
