//! Futures in trees that are ticked by hand.

use std::cell::Cell;
use std::future::pending;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::Waker;

use bt_runtime::NextTick::{Now, OnEvent};
use bt_runtime::crowd::{Scheduler, Wakers};
use bt_runtime::files::{Definition, Loaded};
use bt_runtime::{AgentWaker, AsyncTask, Await, TickScheduled, bt_dyn, bt_registry, prelude::*};
use tokio::sync::oneshot::{Sender, channel};

type Path = Vec<u8>;
type Search = AsyncTask<Option<Path>>;

#[derive(Default)]
struct Walker {
    place: Option<(Wakers, usize)>,
    /// Answers the last search.
    request: Mutex<Option<Sender<Path>>>,
    has_heard: Arc<AtomicBool>,
    walked: Path,
}

impl AgentWaker for Walker {
    fn waker(&self) -> Option<Waker> {
        self.place.as_ref().map(|(wakers, index)| wakers.of(*index))
    }
}

impl Walker {
    fn ask(&self) -> impl Future<Output = Option<Path>> + use<> {
        let (sender, receiver) = channel();
        *self.request.lock().unwrap() = Some(sender);
        async { receiver.await.ok() }
    }

    fn request(&self) -> Sender<Path> {
        self.request.lock().unwrap().take().unwrap()
    }
}

fn find(walker: &Walker) -> Search {
    AsyncTask::new(walker.ask())
}

fn walk(walker: &mut Walker, path: &Path) {
    walker.walked.extend(path);
}

bt_registry!(
    type Leaves: Registry<Walker> {
        from(find) -> Search;
        task(Await, &mut Search, &mut Path);
        act(walk, &Path);
    }
);

macro_rules! errand {
    ($($tree:tt)*) => {
        bt!(
            #[derive(serde::Serialize, serde::Deserialize)]
            type Errand: Tree<Walker> = $($tree)*;
        );

        const TEXT: &str = stringify!($($tree)*);

        fn forms() -> [Box<dyn TickScheduled<Walker> + Send + Sync>; 3] {
            [Box::new(Errand::new()), Box::new(bt_dyn!(for Walker: $($tree)*)), Box::new(load(TEXT).tree())]
        }
    };
}

errand!(with<path: Path, memory_sequence<
    with<search: Search, from(find), task(Await, &mut search, &mut path)>,
    act(walk, &path),
>>);

fn load(tree: &str) -> Definition<Loaded<Leaves>> {
    Definition::load("main.bt", &format!("bt!(type Main: Tree<Walker> = {tree};);"), "Main")
        .unwrap()
}

/// A scheduler, and a walker that is its agent with this index.
fn crowd(index: usize) -> (Scheduler, Walker) {
    let mut scheduler = Scheduler::new();
    scheduler.wake(index);
    let place = Some((scheduler.wakers(), index));
    (scheduler, Walker { place, ..Walker::default() })
}

/// The results of the ticks until all sleep, or the tree has finished.
fn settle(
    scheduler: &mut Scheduler,
    tree: &mut dyn TickScheduled<Walker>,
    walker: &mut Walker,
) -> Vec<Status> {
    let mut results = Vec::new();
    for _ in 0..10 {
        scheduler.tick_due(0, |index| {
            assert_eq!(Some(index), walker.place.as_ref().map(|it| it.1));
            let (status, next) = tree.tick_scheduled(walker);
            results.push(status);
            if status == Status::Running { next } else { OnEvent }
        });
    }
    results
}

#[test]
fn without_a_waker_it_is_polled_at_each_tick() {
    for mut tree in forms() {
        let walker = &mut Walker::default();
        for _ in 0..3 {
            assert_eq!(tree.tick_scheduled(walker), (Status::Running, Now));
        }
        walker.request().send(vec![1, 2]).unwrap();
        assert_eq!((tree.tick(walker), &walker.walked[..]), (Status::Success, &[1, 2][..]));

        tree.tick(walker);
        drop(walker.request());
        assert_eq!(tree.tick(walker), Status::Failure);

        tree.tick(walker);
        tree.halt(walker);
        assert!(walker.request().is_closed());
    }
}

#[test]
fn another_thread_wakes_an_agent_that_has_moved() {
    for mut tree in forms() {
        let (mut scheduler, mut walker) = crowd(70);
        assert_eq!(settle(&mut scheduler, &mut *tree, &mut walker), [Status::Running; 2]);
        walker.place = Some((scheduler.wakers(), 3));
        scheduler.wake(3);
        scheduler.remove(70);
        assert_eq!(settle(&mut scheduler, &mut *tree, &mut walker), [Status::Running]);

        let request = walker.request();
        std::thread::spawn(|| request.send(vec![5])).join().unwrap().unwrap();
        assert_eq!(settle(&mut scheduler, &mut *tree, &mut walker), [Status::Success]);
        assert_eq!(walker.walked, [5]);
    }
}

#[test]
fn a_waker_reaches_neither_a_removed_agent_nor_a_clone() {
    let (mut scheduler, _) = crowd(1);
    let due = |scheduler: &mut Scheduler| {
        let mut count = 0;
        scheduler.tick_due(0, |_| {
            count += 1;
            OnEvent
        });
        count
    };
    let wakers = scheduler.wakers();
    scheduler.remove(1);
    wakers.of(1).wake();
    wakers.of(999).wake();
    assert_eq!(due(&mut scheduler), 0);
    scheduler.schedule(1, OnEvent);
    wakers.of(1).wake();
    assert_eq!((due(&mut scheduler.clone()), due(&mut scheduler)), (0, 1));
}

#[test]
fn the_guards_see_what_a_future_changes_before_it_waits_again() {
    fn listen(walker: &Walker) -> AsyncTask<()> {
        let (answer, has_heard) = (walker.ask(), walker.has_heard.clone());
        // A future need not be `Sync`.
        let not_sync = Cell::new(true);
        AsyncTask::new(async move {
            answer.await;
            has_heard.store(not_sync.get(), SeqCst);
            pending::<()>().await;
        })
    }
    let mut tree = bt!(for Walker:
        selector<cond(|walker| walker.has_heard.load(SeqCst)), task(AsyncTask<()>, listen)>
    );
    let (mut scheduler, mut walker) = crowd(0);
    assert_eq!(settle(&mut scheduler, &mut tree, &mut walker), [Status::Running; 2]);
    drop(walker.request());
    assert_eq!(settle(&mut scheduler, &mut tree, &mut walker), [Status::Running, Status::Success]);
}

#[test]
fn an_output_is_the_result_of_the_task() {
    let result = |output| {
        let make = move |_: &Walker| AsyncTask::new(async move { output });
        bt_dyn!(for Walker: task(AsyncTask<Status>, make)).tick(&mut Walker::default())
    };
    let results = [Status::Success, Status::Failure, Status::Running].map(result);
    assert_eq!(results, [Status::Success, Status::Failure, Status::Failure]);
}

#[test]
fn a_reload_keeps_the_future() {
    let (mut tree, walker) = (load(TEXT).tree(), &mut Walker::default());
    tree.tick(walker);
    let request = walker.request();
    assert!(load(&format!("selector<failure, {TEXT}>")).update(&mut tree, walker));
    request.send(vec![8]).unwrap();
    assert_eq!((tree.tick(walker), &walker.walked[..]), (Status::Success, &[8][..]));
}

#[test]
fn after_a_load_the_node_fails_and_can_start_again() {
    let (mut tree, walker) = (Errand::new(), &mut Walker::default());
    tree.tick(walker);
    let (json, definition) = (serde_json::to_string(&tree).unwrap(), load(TEXT));
    let _entered = definition.enter();
    let loaded: [&mut dyn Tree<Walker>; 2] = [
        &mut postcard::from_bytes::<Errand>(&postcard::to_allocvec(&tree).unwrap()).unwrap(),
        &mut serde_json::from_str::<Loaded<Leaves>>(&json).unwrap(),
    ];
    for tree in loaded {
        assert_eq!([tree.tick(walker), tree.tick(walker)], [Status::Failure, Status::Running]);
    }
}
