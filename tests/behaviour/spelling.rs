//! The ways of writing a tree: brackets, generics, contexts, and what rustfmt makes of them.

use std::time::Duration;

use bt_runtime::inspect::Inspect;
use bt_runtime::prelude::*;
use bt_runtime::{Clock, Subtree};

#[allow(clippy::trivially_copy_pass_by_ref)]
fn in_attack_range(distance: &u32) -> bool {
    *distance < 2
}

fn attack(_: &mut u32) -> Status {
    Status::Running
}

fn patrol(distance: &mut u32) {
    *distance -= 1;
}

#[test]
#[rustfmt::skip]
fn any_brackets_and_any_spacing() {
    let trees: [&mut dyn Tree<u32>; 3] = [
        &mut bt! { selector < sequence < cond(in_attack_range), act(attack) >, act(patrol) > },
        &mut bt![selector<sequence<cond(in_attack_range,),act(attack),>,act(patrol),>],
        &mut bt!(selector<공격: sequence<cond<{ in_attack_range }>, act<{ attack }>>, r#type: invert<invert<act(patrol)>>>),
    ];
    for tree in trees {
        let mut distance = 2;
        assert_eq!([(); 2].map(|()| tree.tick(&mut distance)), [Status::Success, Status::Running]);
    }
}

#[test]
fn only_the_inline_form_evaluates_a_function_once() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    static MADE: AtomicU32 = AtomicU32::new(0);
    fn counter() -> impl FnMut(&mut u32) {
        MADE.fetch_add(1, Relaxed);
        let mut calls = 0;
        move |seen| {
            calls += 1;
            *seen = calls;
        }
    }
    bt!(
        type Named: Tree<u32> = act(counter());
    );

    let run = |tree: &mut dyn Tree<u32>| {
        let mut seen = 0;
        tree.tick(&mut seen);
        tree.reset(&mut seen);
        tree.tick(&mut seen);
        (seen, MADE.swap(0, Relaxed))
    };
    assert_eq!(run(&mut bt!(act(counter()))), (2, 1));
    assert_eq!(run(&mut Named::new()), (1, 2));
}

#[test]
fn a_task_borrows_its_function_in_braces() {
    struct Add(u32);
    impl Task<u32> for Add {
        fn tick(&mut self, sum: &mut u32) -> Status {
            *sum += self.0;
            Status::Success
        }
    }
    let amounts = Box::new([1, 10]);
    let make = move |sum: &u32| Add(amounts[usize::from(*sum > 0)]);
    let mut sum = 0;
    bt!(memory_sequence<task(Add, { &make }), task<Add, { &make }>>).tick(&mut sum);
    assert_eq!(sum, 11);
}

trait Motor {
    fn turn(&mut self);
}

impl Motor for u32 {
    fn turn(&mut self) {
        *self += 1;
    }
}

struct Frame<'a, 'b, M: ?Sized> {
    motor: &'a mut M,
    now: &'b u64,
}

impl<M: ?Sized> Clock for Frame<'_, '_, M> {
    fn now_micros(&self) -> u64 {
        *self.now
    }
}

#[derive(Clone, Default, PartialEq)]
struct Turn;

impl<M: Motor + ?Sized> Task<Frame<'_, '_, M>> for Turn {
    fn tick(&mut self, frame: &mut Frame<'_, '_, M>) -> Status {
        frame.motor.turn();
        Status::Running
    }
}

bt!(
    type AnyMotor: Tree<Frame<'_, '_, impl Motor + ?Sized>> = timeout<1s, task(Turn)>;
    type OneMotor: Tree<Frame<'_, '_, u32>> =
        parallel<subtree(AnyMotor), act(|frame| frame.motor.turn())>;
    type Pair: Tree<(&mut u32, &dyn Fn(&u32) -> bool)> = cond(|(level, test)| test(level));
    type Unsized: Tree<dyn Motor> = act(Motor::turn);
    type Slice: Tree<[u8]> = act(<[u8]>::reverse);
);

#[test]
fn contexts_borrow_and_leave_types_open() {
    static IDLE: AnyMotor = AnyMotor::new();
    let (mut any, mut one, mut turns) = (AnyMotor::default(), OneMotor::new(), 0);
    for now in [0, 2_000_000] {
        let motor: &mut dyn Motor = &mut turns;
        any.tick(&mut Frame { motor, now: &now });
        one.tick(&mut Frame { motor: &mut turns, now: &now });
    }
    Unsized::new().tick(&mut turns);
    assert_eq!(Pair::new().tick(&mut (&mut turns, &|turns| *turns == 4)), Status::Success);

    let mut bytes = [1, 2];
    Slice::new().tick(&mut bytes);
    assert_eq!((bytes, IDLE.running().to_string()), ([2, 1], String::new()));
}

#[test]
fn a_written_lifetime_in_the_context_is_kept() {
    fn greet(said: &mut Vec<&'static str>) {
        said.push("hello");
    }
    bt!(
        type Greets: Tree<Vec<&'static str>> = act(greet);
    );
    let mut said = Vec::new();
    Greets::new().tick(&mut said);
    assert_eq!(said, ["hello"]);
}

type Plain<'a> = Frame<'a, 'a, u32>;

bt!(
    #[derive(Clone, Default, PartialEq)]
    type Burst<T, const MILLIS: u64 = 2>: Tree<Plain<'_>>
    where
        T: Default + for<'a> Task<Plain<'a>>,
    = timeout<{ Duration::from_millis(MILLIS) }, task(T)>;

    type Inverted<'a, N>: Tree<Plain<'a>>
        = invert<subtree(N)>
    where
        N: Subtree<Plain<'a>>;

    #[cfg(any())]
    type Absent: Tree<Missing> = act(missing);
);

#[test]
fn a_tree_takes_parameters() {
    let (mut tree, mut turns) = (Inverted::<Burst<Turn>>::new(), 0);
    let clock = [0, 1000, 2000];
    let mut spare = [0; 3];
    let results: Vec<_> = spare
        .iter_mut()
        .zip(&clock)
        .map(|(motor, now)| tree.tick(&mut Frame { motor, now }))
        .collect();
    assert_eq!(results, [Status::Running, Status::Running, Status::Success]);

    let mut burst = Burst::<Turn, 5>::default();
    burst.tick(&mut Frame { motor: &mut turns, now: &0 });
    assert!(burst.clone() == burst && burst != Burst::new());
}

#[test]
fn an_inline_tree_uses_its_callers_generics() {
    fn rounds<C, T: Task<C> + Default, const N: u32>() -> impl Tree<C> {
        bt!(for C: race<task(T), repeat<{ N }, success>>)
    }
    let (mut turns, now) = (0, 0);
    let (mut frame, mut tree) = (Frame { motor: &mut turns, now: &now }, rounds::<_, Turn, 3>());
    while tree.tick(&mut frame) == Status::Running {}
    assert_eq!(*frame.motor, 3);
}

#[test]
#[should_panic = "not yet implemented"]
fn a_leaf_can_be_a_stub() {
    bt!(for (): sequence<cond(|()| true), act(|()| todo!())>).tick(&mut ());
}

struct Step<T>(T);

impl<T: Into<u32> + Default> Step<T> {
    fn by<const N: u32>(level: &mut u32) {
        *level += N + T::default().into();
    }
}

/// `cargo fmt --check` in CI keeps this as rustfmt writes it, without its turbofishes.
#[test]
fn what_rustfmt_writes_compiles() {
    fn add<const N: u32>(level: &mut u32) {
        *level += N;
    }
    fn twice(f: fn(&mut u32)) -> impl Fn(&mut u32) {
        move |level| (0..2).for_each(|_| f(level))
    }
    bt!(
        type Formatted: Tree<u32> = sequence<
            first: act(add<1>),
            act(Step<u8>::by<10>),
            cond<{ |level| *level > 5 }>,
            repeat<1, act(twice(add<100>))>,
        >;
    );
    let mut level = 0;
    assert_eq!(Formatted::new().tick(&mut level), Status::Success);
    assert_eq!(level, 211);
}

/// Each level doubles the tree, and must not double its code.
#[test]
fn subtrees_nest_deeply() {
    macro_rules! levels {
        ($inner:ident) => {};
        ($inner:ident $outer:ident $($rest:ident)*) => {
            bt!(type $outer: Tree<u32> = memory_selector<subtree($inner), subtree($inner)>;);
            levels!($outer $($rest)*);
        };
    }
    bt!(
        type L0: Tree<u32> = act(attack);
    );
    levels!(L0 L1 L2 L3 L4 L5 L6 L7 L8 L9 L10 L11 L12 L13 L14 L15 L16 L17 L18 L19 L20);

    let mut tree = L20::new();
    assert_eq!(tree.tick(&mut 0), Status::Running);
    assert_eq!(tree.shape().walk().len(), 4 * (1 << 20) - 3);
    assert!(tree.running().to_string().ends_with("L1 > L0 > attack"));
}
