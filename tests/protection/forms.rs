//! One tree in all its forms, and the ways to run them.

use bt_runtime::files::{Definition, Loaded};
use bt_runtime::inspect::{Node, Observe, Observer};
use bt_runtime::{CarriedOver, NextTick, Status, TickScheduled};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::world::{Leaves, World};

/// Takes a tree in three pieces. Some forms make the middle one a subtree.
macro_rules! forms {
    ([$($before:tt)*] [$($part:tt)*] [$($after:tt)*]) => {{
        use $crate::forms::Form;
        bt_runtime::bt!(
            #[allow(deprecated)]
            #[derive(serde::Serialize, serde::Deserialize)]
            type Named: Tree<World> = $($before)* $($part)* $($after)*;
            #[allow(deprecated)]
            #[derive(serde::Serialize, serde::Deserialize)]
            type Part: Tree<World> = $($part)*;
            #[allow(deprecated)]
            #[derive(serde::Serialize, serde::Deserialize)]
            type SameCall: Tree<World> = $($before)* subtree(Part) $($after)*;
        );
        bt_runtime::bt!(
            #[allow(deprecated)]
            #[derive(serde::Serialize, serde::Deserialize)]
            type OtherCall: Tree<World> = $($before)* subtree(Part) $($after)*;
        );
        let loaded = load(stringify!($($before)* $($part)* $($after)*));
        let loaded_parts = load_all(stringify!(
            type Part: Tree<World> = $($part)*;
            type Main: Tree<World> = $($before)* subtree(Part) $($after)*;
        ));
        #[allow(deprecated)] // Some trees restart tasks on purpose.
        let forms = [
            Form::named::<Named>("named"),
            Form::named::<SameCall>("subtree of the same call"),
            Form::named::<OtherCall>("subtree of another call"),
            Form::unsaved("inline", || bt_runtime::bt!(for World: $($before)* $($part)* $($after)*)),
            Form::unsaved("boxed", || bt_runtime::bt_dyn!(for World: $($before)* $($part)* $($after)*)),
            Form::unsaved("subtree of a boxed tree", || {
                bt_runtime::bt_dyn!(for World: $($before)* subtree(Part) $($after)*)
            }),
            Form::loaded("loaded", loaded),
            Form::loaded("loaded with a subtree", loaded_parts),
        ];
        forms
    }};
}

pub trait AnyTree: Observe<World> + TickScheduled<World> {}

impl<T: Observe<World> + TickScheduled<World>> AnyTree for T {}

/// How a tree is ticked, or what it goes through before each tick.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Plain,
    Observed,
    Scheduled,
    StrictJson,
    CarriedOverPostcard,
}

/// What is done with a tree in each tick.
type Tick<'a> = dyn FnMut(&mut dyn AnyTree) + 'a;

/// Makes a tree, and gives it to the function so many times.
type Run = dyn Fn(Way, usize, &mut Tick<'_>);

pub struct Form {
    name: &'static str,
    run: Box<Run>,
}

fn json(tree: &impl Serialize) -> serde_json::Value {
    serde_json::to_value(tree).unwrap()
}

fn whole<T>(loaded: CarriedOver<T>) -> T {
    assert!(!loaded.restarted && loaded.dropped.is_empty());
    loaded.tree
}

impl Form {
    fn new<T: AnyTree>(
        name: &'static str,
        make: impl Fn() -> T + 'static,
        reload: impl Fn(&T, Way) -> Option<T> + 'static,
    ) -> Self {
        let run = Box::new(move |way, ticks, tick: &mut Tick<'_>| {
            let mut tree = make();
            for _ in 0..ticks {
                tree = reload(&tree, way).unwrap_or(tree);
                tick(&mut tree);
            }
        });
        Self { name, run }
    }

    pub fn unsaved<T: AnyTree>(name: &'static str, make: impl Fn() -> T + 'static) -> Self {
        Self::new(name, make, |_, _| None)
    }

    pub fn named<T>(name: &'static str) -> Self
    where
        T: AnyTree + Default + Serialize + DeserializeOwned + 'static,
        CarriedOver<T>: DeserializeOwned,
    {
        Self::new(name, T::default, |tree, way| match way {
            Way::StrictJson => Some(serde_json::from_value(json(tree)).unwrap()),
            Way::CarriedOverPostcard => {
                let save = postcard::to_allocvec(tree).unwrap();
                Some(whole(postcard::from_bytes(&save).unwrap()))
            }
            _ => None,
        })
    }

    pub fn loaded(name: &'static str, definition: Definition<Loaded<Leaves>>) -> Self {
        let shared = definition.clone();
        let reload = move |tree: &Loaded<Leaves>, way| match way {
            Way::StrictJson => Some(shared.restore(json(tree)).unwrap()),
            Way::CarriedOverPostcard => {
                let save = postcard::to_allocvec(tree).unwrap();
                let save = &mut postcard::Deserializer::from_bytes(&save);
                Some(whole(shared.carry_over(save).unwrap()))
            }
            _ => None,
        };
        Self::new(name, move || definition.tree(), reload)
    }

    /// One line for each tick. They come 1 ms apart, and a `!` in `alarms` sounds the alarm.
    fn lines(
        &self,
        way: Way,
        alarms: &str,
        mut line: impl FnMut(&mut dyn AnyTree, &mut World) -> String,
    ) -> Vec<String> {
        let (mut world, mut lines) = (World::default(), Vec::new());
        (self.run)(way, alarms.len(), &mut |tree| {
            world.alarm = alarms.as_bytes()[lines.len()] == b'!';
            lines.push(line(tree, &mut world));
            world.millis += 1;
        });
        lines
    }
}

/// Hears the nodes that have a label.
#[derive(Default)]
struct Heard(Vec<String>);

impl Observer for Heard {
    fn enter(&mut self, node: Node<'_>) {
        self.0.extend(node.label().map(|label| format!("{label}(")));
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        self.0.extend(node.label().map(|_| format!("{status:?})")));
    }

    fn halt(&mut self, node: Node<'_>) {
        self.0.extend(node.label().map(|label| format!("-{label}")));
    }
}

/// The labels of the innermost running nodes, or else their keywords.
pub fn running(tree: &dyn AnyTree) -> String {
    let mut names = Vec::new();
    tree.running().for_each(|node| {
        names.push(node.label().map_or(node.kind().to_string(), str::to_owned));
    });
    names.join(" ")
}

/// Names every form that differs, and not only the first.
#[track_caller]
fn compare(runs: impl Iterator<Item = (String, Vec<String>)>, expected: &[&str]) {
    let wrong: Vec<_> = runs.filter(|(_, lines)| lines != expected).collect();
    let wrong: Vec<_> = wrong.iter().map(|run| format!("{run:?}")).collect();
    assert!(wrong.is_empty(), "{expected:?}, but\n{}", wrong.join("\n"));
}

/// Checks each tick's calls and its result, or else what it leaves running, in every [`Way`].
#[track_caller]
pub fn expect(forms: &[Form], alarms: &str, expected: &[&str]) {
    use Way::{CarriedOverPostcard, Observed, Plain, Scheduled, StrictJson};
    let run = |form: &Form, way| {
        let lines = form.lines(way, alarms, |tree, world| {
            let status = match way {
                Observed => tree.tick_observed(world, &mut Heard::default()),
                Scheduled => tree.tick_scheduled(world).0,
                _ => tree.tick(world),
            };
            match status {
                Status::Running => format!("{} = {}", world.take_log(), running(tree)),
                _ => format!("{} = {status:?}", world.take_log()),
            }
        });
        (format!("{}, {way:?}", form.name), lines)
    };
    let ways = [Plain, Observed, Scheduled, StrictJson, CarriedOverPostcard];
    let runs = forms.iter().flat_map(|form| ways.map(|way| run(form, way)));
    compare(runs, expected);
}

/// Checks what an observer hears in each tick.
#[track_caller]
pub fn expect_heard(forms: &[Form], alarms: &str, expected: &[&str]) {
    let line = |tree: &mut dyn AnyTree, world: &mut World| {
        let mut heard = Heard::default();
        tree.tick_observed(world, &mut heard);
        heard.0.join(" ")
    };
    let run = |form: &Form| (form.name.into(), form.lines(Way::Observed, alarms, line));
    compare(forms.iter().map(run), expected);
}

/// Checks when each tick wants the next, in milliseconds, with an observer and without.
#[track_caller]
pub fn expect_next(forms: &[Form], expected: &[&str]) {
    let alarms = ".".repeat(expected.len());
    let run = |form: &Form, way| {
        let lines = form.lines(way, &alarms, |tree, world| {
            let (_, next) = match way {
                Way::Observed => tree.tick_scheduled_observed(world, &mut Heard::default()),
                _ => tree.tick_scheduled(world),
            };
            match next {
                NextTick::At(micros) => (micros / 1000).to_string(),
                other => format!("{other:?}"),
            }
        });
        (format!("{}, {way:?}", form.name), lines)
    };
    let ways = [Way::Scheduled, Way::Observed];
    compare(forms.iter().flat_map(|form| ways.map(|way| run(form, way))), expected);
}
