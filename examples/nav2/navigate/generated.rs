// Written by bt-import. Do not edit: your code goes in `nodes/`. Checksum: 12ed50d4

#![allow(clippy::approx_constant, clippy::unreadable_literal)]

use super::*;

#[allow(unused_imports)]
use {
    self::Port::Value,
    bt_runtime::{Children, Clock, Control, Status, Task, TaskWith, Tree, bt},
    std::{borrow::Cow, collections::VecDeque, marker::PhantomData, time::Duration},
};

#[allow(unused_imports)]
use self::Scalar::{Int, Real, Text};

// <BehaviorTree ID="Navigate">
bt! {
    /// An imported tree.
    #[allow(deprecated)]
    pub type Navigate: Tree<Context> = custom<
        control<
            RecoveryNode,
            RecoveryNode::new,
            const { &RecoveryNodePorts {
                number_of_retries: Value(|| 3),
                ..RecoveryNodePorts::DEFAULT
            } },
        >,
        custom<
            PipelineSequence,
            custom<
                control<
                    RateController,
                    RateController::new,
                    const { &RateControllerPorts { hz: Value(|| 2.0), last_result: LAST_RESULT } },
                >,
                task<PlanPath, const { &PlanPathPorts { goal: GOAL, path: PATH } }>,
            >,
            task<FollowPath, const { &FollowPathPorts { path: PATH } }>,
        >,
        recoveries: custom<
            control<
                RoundRobin,
                RoundRobin::new,
                const { &RoundRobinPorts {
                    wrap_around: Value(|| true),
                    ..RoundRobinPorts::DEFAULT
                } },
            >,
            wait<1000ms>,
            task<BackUp, const { &BackUpPorts { distance: Value(|| 2) } }>,
        >,
    >;
}

/// The blackboard, and your [`World`]. Make one for each tree that you run.
#[allow(dead_code, missing_docs, clippy::struct_field_names)]
pub struct Context {
    pub world: World,
    /// How often [`halt_tree`] has been called.
    pub halt_count: u64,
    /// For the child that is ticked next: its last result, if it has not been reset since.
    pub last_result: Option<Status>,
    /// Whether a node has returned Running only so that it can be interrupted.
    pub has_paused: bool,
    // {goal}
    pub goal: Option<i32>,
    // {path}
    pub path: Option<Vec<i32>>,
}

#[allow(dead_code, clippy::too_many_lines)]
impl Context {
    /// The entries are empty, except those to which a `<SubTree>` gives a literal.
    #[must_use]
    pub fn new(world: World) -> Self {
        Self { world, halt_count: 0, last_result: None, has_paused: false, goal: None, path: None }
    }
}

// With `for`, this is no error for a `World` that has no default.
impl Default for Context
where
    for<'a> World: Default,
{
    fn default() -> Self {
        Self::new(World::default())
    }
}

impl Clock for Context {
    fn now_micros(&self) -> u64 {
        self.world.now_micros()
    }
}

const GOAL: Port<i32> = Port::Entry(|c| &c.goal, |c| &mut c.goal);
const PATH: Port<Vec<i32>> = Port::Entry(|c| &c.path, |c| &mut c.path);

/// The ports of `PlanPath`.
#[allow(dead_code, missing_docs, clippy::struct_field_names)]
pub struct PlanPathPorts {
    /// An input.
    pub goal: Port<i32>,
    /// An output.
    pub path: Port<Vec<i32>>,
}

#[allow(dead_code)]
impl PlanPathPorts {
    const DEFAULT: Self = Self { goal: Port::Unset, path: Port::Unset };
}

/// The ports of `RateController`.
#[allow(dead_code, missing_docs, clippy::struct_field_names)]
pub struct RateControllerPorts {
    /// An input.
    pub hz: Port<f64>,
    /// As `status()`: its last result, if its parent has not reset it since.
    pub last_result: Port<Status>,
}

#[allow(dead_code)]
impl RateControllerPorts {
    const DEFAULT: Self = Self { hz: Value(|| 10.0), last_result: Port::Unset };
}

/// The ports of `FollowPath`.
#[allow(dead_code, missing_docs, clippy::struct_field_names)]
pub struct FollowPathPorts {
    /// An input.
    pub path: Port<Vec<i32>>,
}

#[allow(dead_code)]
impl FollowPathPorts {
    const DEFAULT: Self = Self { path: Port::Unset };
}

/// The ports of `BackUp`.
#[allow(dead_code, missing_docs, clippy::struct_field_names)]
pub struct BackUpPorts {
    /// An input.
    pub distance: Port<i32>,
}

#[allow(dead_code)]
impl BackUpPorts {
    const DEFAULT: Self = Self { distance: Value(|| 1) };
}

/// The ports of `RoundRobin`.
#[allow(dead_code, missing_docs, clippy::struct_field_names)]
pub struct RoundRobinPorts {
    /// An input.
    pub wrap_around: Port<bool>,
    /// As `status()`: its last result, if its parent has not reset it since.
    pub last_result: Port<Status>,
}

#[allow(dead_code)]
impl RoundRobinPorts {
    const DEFAULT: Self = Self { wrap_around: Value(|| false), last_result: Port::Unset };
}

/// The ports of `RecoveryNode`.
#[allow(dead_code, missing_docs, clippy::struct_field_names)]
pub struct RecoveryNodePorts {
    /// An input.
    pub number_of_retries: Port<i32>,
    /// As `status()`: its last result, if its parent has not reset it since.
    pub last_result: Port<Status>,
}

#[allow(dead_code)]
impl RecoveryNodePorts {
    const DEFAULT: Self = Self { number_of_retries: Value(|| 1), last_result: Port::Unset };
}

/// As `haltTree()`: halts what runs and rewinds every `RoundRobin`, but keeps what `RunOnce` and
/// `SequenceWithMemory` remember.
#[allow(dead_code)]
pub fn halt_tree(tree: &mut impl Tree<Context>, context: &mut Context) {
    tree.halt(context);
    context.halt_count += 1;
}

/// As `tickOnce()`: ticks again at once while a node has only paused between two of its steps.
/// The tree's own `tick` is `tickExactlyOnce()`.
#[allow(dead_code)]
pub fn tick_once(tree: &mut impl Tree<Context>, context: &mut Context) -> Status {
    loop {
        let status = tree.tick(context);
        if status != Status::Running || !std::mem::take(&mut context.has_paused) {
            return status;
        }
    }
}

/// The result that a node gave before, if its parent ticks it again without a reset in between.
/// Read it before ticking a child, which overwrites it.
#[allow(dead_code)]
const LAST_RESULT: Port<Status> = Port::Entry(|c| &c.last_result, |c| &mut c.last_result);

/// What a port of a node is connected to.
#[derive(Clone)]
#[allow(dead_code)]
pub enum Port<T> {
    /// Nothing.
    Unset,
    /// A literal.
    Value(fn() -> T),
    /// A field of the context, to read and to write.
    Entry(fn(&Context) -> &Option<T>, fn(&mut Context) -> &mut Option<T>),
}

impl<T: Clone> Copy for Port<T> {}

#[allow(dead_code)]
impl<T: Clone> Port<T> {
    /// As `getInput`, but an entry is borrowed.
    #[must_use]
    pub fn get(self, context: &Context) -> Option<Cow<'_, T>> {
        match self {
            Self::Unset => None,
            Self::Value(make) => Some(Cow::Owned(make())),
            Self::Entry(read, _) => read(context).as_ref().map(Cow::Borrowed),
        }
    }

    /// As `getInput`: a copy, for a number or for a value to keep.
    #[must_use]
    pub fn cloned(self, context: &Context) -> Option<T> {
        self.get(context).map(Cow::into_owned)
    }

    /// The entry, to change in place. `None` unless the port is connected to one.
    pub fn entry(self, context: &mut Context) -> Option<&mut Option<T>> {
        if let Self::Entry(_, write) = self { Some(write(context)) } else { None }
    }

    /// As `setOutput`. It does nothing unless the port is connected to an entry.
    pub fn set(self, context: &mut Context, value: T) {
        if let Some(entry) = self.entry(context) {
            *entry = Some(value);
        }
    }
}

/// Nav2's `PipelineSequence`: ticks its children in order, and the earlier ones again while a
/// later one runs. It fails when any child fails, and succeeds when the last one does.
#[derive(Default)]
pub struct PipelineSequence {
    /// The furthest child that has returned Running in this run.
    front: usize,
}

impl Control<Context> for PipelineSequence {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let front = std::mem::take(&mut self.front);
        for index in 0..children.count() {
            let has_succeeded = index < front && !children.is_running(index);
            context.last_result = has_succeeded.then_some(Status::Success);
            match children.tick(index, context) {
                Status::Failure => return Status::Failure,
                Status::Running if index >= front => {
                    self.front = index;
                    return Status::Running;
                }
                Status::Running | Status::Success => {}
            }
        }
        Status::Success
    }

    fn halt(&mut self, _: &mut Context) {
        self.front = 0;
    }
}

/// Nav2's `RecoveryNode`: when its first child fails, runs the second and then tries the first
/// again, in the same tick. It fails when the second does, or when no retry is left.
pub struct RecoveryNode {
    ports: &'static RecoveryNodePorts,
    limit: i128,
    retries: i128,
}

impl RecoveryNode {
    fn new(_: &Context, ports: &'static RecoveryNodePorts) -> Self {
        Self { ports, limit: 1, retries: 0 }
    }
}

impl Control<Context> for RecoveryNode {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let limit = self.ports.number_of_retries.scalar(context).and_then(|limit| limit.to_int());
        self.limit = limit.filter(|&limit| limit >= 0).unwrap_or(self.limit);
        if !children.is_running(0) && !children.is_running(1) {
            self.retries = 0;
        }
        while self.retries <= self.limit {
            if !children.is_running(1) {
                let status = children.tick(0, context);
                if status != Status::Failure || self.retries == self.limit {
                    return status;
                }
            }
            match children.tick(1, context) {
                Status::Success => self.retries += 1,
                status => return status,
            }
        }
        Status::Failure
    }
}

/// Nav2's `RoundRobin`: tries its children in turn until one succeeds, and begins its next run
/// with the child after that.
///
/// It fails once all have failed in a row. Without `wrap_around` it also fails when the last child
/// ends, with either result. A failure, a halt and [`halt_tree`] rewind it.
pub struct RoundRobin {
    wrap_around: bool,
    next: usize,
    failures: usize,
    halt_count: u64,
}

impl RoundRobin {
    fn new(context: &Context, ports: &RoundRobinPorts) -> Self {
        let wrap_around = ports.wrap_around.scalar(context).and_then(|flag| flag.to_bool());
        Self { wrap_around: wrap_around == Some(true), next: 0, failures: 0, halt_count: 0 }
    }
}

impl Control<Context> for RoundRobin {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        if std::mem::replace(&mut self.halt_count, context.halt_count) != context.halt_count {
            self.halt(context);
        }
        while self.failures < children.count() {
            let status = children.tick(self.next, context);
            if status == Status::Running {
                return status;
            }
            self.next = (self.next + 1) % children.count();
            if self.next == 0 && !self.wrap_around {
                break;
            }
            if status == Status::Success {
                self.failures = 0;
                return status;
            }
            self.failures += 1;
        }
        self.halt(context);
        Status::Failure
    }

    fn halt(&mut self, _: &mut Context) {
        (self.next, self.failures) = (0, 0);
    }
}

/// Nav2's `RateController`: ticked again without a reset, it is Running without ticking its child
/// until a period has passed since that last succeeded.
pub struct RateController {
    ports: &'static RateControllerPorts,
    period: Duration,
    since_micros: u64,
    is_running: bool,
}

impl RateController {
    fn new(_: &Context, ports: &'static RateControllerPorts) -> Self {
        Self { ports, period: Duration::ZERO, since_micros: 0, is_running: false }
    }
}

impl Control<Context> for RateController {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        let now = context.now_micros();
        let is_new = !self.is_running && self.ports.last_result.get(context).is_none();
        if is_new {
            let hz = self.ports.hz.scalar(context).and_then(|hz| hz.to_real()).unwrap_or(1.0);
            self.period = Duration::try_from_secs_f64(hz.recip().max(0.0)).unwrap_or(Duration::MAX);
            self.since_micros = now;
        }
        // A clock that has gone back ends the pause.
        let elapsed = now.checked_sub(self.since_micros).map(Duration::from_micros);
        let is_due = is_new || elapsed.is_none_or(|elapsed| elapsed >= self.period);
        let ticks_child = is_due || children.is_running(0);
        let status = if ticks_child { children.tick(0, context) } else { Status::Running };
        if status == Status::Success {
            self.since_micros = context.now_micros();
        }
        self.is_running = status == Status::Running;
        status
    }

    fn halt(&mut self, _: &mut Context) {
        self.is_running = false;
    }
}

/// A number or a text: what a script works with, and the type of an entry that no model types.
#[derive(Clone, Debug)]
#[allow(dead_code)]
pub enum Scalar {
    /// A whole number.
    Int(i128),
    /// Any other number, and every result of arithmetic.
    Real(f64),
    /// A text.
    Text(String),
}

#[allow(dead_code, clippy::cast_possible_truncation, clippy::cast_precision_loss)]
impl Scalar {
    /// As `getInput<int>`, which ignores what follows the digits of a text.
    #[must_use]
    pub fn to_int(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Real(number) => (number.fract() == 0.0).then_some(*number as i128),
            Self::Text(text) => Self::leading(text),
        }
    }

    /// As `getInput<double>`.
    #[must_use]
    pub fn to_real(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Real(number) => Some(*number),
            Self::Text(text) => Self::leading(text),
        }
    }

    /// As `getInput<bool>`.
    #[must_use]
    pub fn to_bool(&self) -> Option<bool> {
        match self {
            Self::Text(text) => match &**text {
                "1" | "true" | "True" | "TRUE" => Some(true),
                "0" | "false" | "False" | "FALSE" => Some(false),
                _ => None,
            },
            number => number.to_real().filter(|number| *number >= 0.0).map(|number| number > 0.0),
        }
    }

    /// As `getInput<std::string>`.
    #[must_use]
    pub fn to_text(&self) -> String {
        match self {
            Self::Int(number) => number.to_string(),
            Self::Real(number) => format!("{number:.6}").to_lowercase(),
            Self::Text(text) => text.clone(),
        }
    }

    fn leading<T: std::str::FromStr>(text: &str) -> Option<T> {
        let text = text.trim_start();
        (1..=text.len().min(64)).rev().find_map(|end| text.get(..end)?.parse().ok())
    }

    /// BehaviorTree.CPP takes numbers for equal that are as close as this.
    fn is_near(a: f64, b: f64) -> bool {
        (a - b).abs() <= f64::from(f32::EPSILON)
    }
}

/// The type of an entry that scripts and built-in nodes can use.
#[allow(dead_code)]
pub trait AsScalar: Clone {
    /// The value as a script sees it.
    fn to_scalar(&self) -> Scalar;

    /// What an entry that held `old` holds after it is given `new`. `None` if that does not fit.
    fn assigned(old: Option<&Self>, new: &Scalar) -> Option<Self>;
}

impl AsScalar for Scalar {
    fn to_scalar(&self) -> Scalar {
        self.clone()
    }

    // An entry keeps the type of its first value.
    fn assigned(old: Option<&Self>, new: &Scalar) -> Option<Self> {
        match (old, new) {
            (None, _) | (Some(Self::Text(_)), Self::Text(_)) => Some(new.clone()),
            (Some(Self::Text(_)), _) => None,
            (Some(Self::Int(_)), Self::Int(_) | Self::Real(_)) => new.to_int().map(Self::Int),
            (Some(_), _) => new.to_real().map(Self::Real),
        }
    }
}

macro_rules! impl_as_scalar {
    ($($of:ty),+: $to:expr, $from:expr) => {$(
        #[allow(clippy::cast_possible_truncation)]
        impl AsScalar for $of {
            fn to_scalar(&self) -> Scalar {
                $to(self.clone().into())
            }

            fn assigned(_: Option<&Self>, new: &Scalar) -> Option<Self> {
                $from(new)
            }
        }
    )+};
}

impl_as_scalar!(String: Scalar::Text, |new: &Scalar| Some(new.to_text()));
impl_as_scalar!(bool: Scalar::Int, Scalar::to_bool);
impl_as_scalar!(f32: Scalar::Real, |new: &Scalar| Some(new.to_real()? as f32));
impl_as_scalar!(f64: Scalar::Real, Scalar::to_real);
impl_as_scalar!(
    i8, i16, i32, i64, u8, u16, u32, u64: Scalar::Int, |new: &Scalar| new.to_int()?.try_into().ok()
);

/// Each of these panics where BehaviorTree.CPP throws.
#[allow(dead_code)]
impl<T: AsScalar> Port<T> {
    fn scalar(self, context: &Context) -> Option<Scalar> {
        self.get(context).map(|value| value.to_scalar())
    }

    #[track_caller]
    fn read(self, context: &Context) -> Scalar {
        self.scalar(context).expect("the tree reads an entry that is not set")
    }

    #[track_caller]
    fn int(self, context: &Context) -> i128 {
        self.read(context).to_int().expect("the tree needs a whole number in an entry")
    }

    #[track_caller]
    fn assign(self, context: &mut Context, new: &Scalar) {
        let value = T::assigned(self.get(context).as_deref(), new);
        self.set(context, value.expect("the tree gives an entry a value of another type"));
    }
}
