//! Numbered leaves, values and controls. Each writes its calls into the journal.

use std::mem;
use std::time::Duration;

use bt_runtime::{Children, Control, Status, Task, TaskWith};
use serde::{Deserialize, Serialize};

use super::World;
use super::journal::{Entry, call, write};

/// The function of a `cond`.
pub fn c(leaf: usize) -> impl Fn(&World) -> bool {
    move |world| {
        call(Entry::Call("cond", leaf));
        world.answer(leaf) == Status::Success
    }
}

/// The function of an `act`.
pub fn a(leaf: usize) -> impl Fn(&mut World) -> Status {
    move |world| {
        call(Entry::Call("act", leaf));
        world.answer(leaf)
    }
}

/// A task: `task(Job<3>)`, or `task(Job, job(3))` where the number is computed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job<const LEAF: usize = 0> {
    leaf: usize,
    age: u32,
}

impl<const LEAF: usize> Job<LEAF> {
    fn new(leaf: usize) -> Self {
        call(Entry::Call("make", leaf));
        Self { leaf, age: 0 }
    }
}

pub fn job(leaf: usize) -> impl Fn(&World) -> Job {
    move |_| Job::new(leaf)
}

impl<const LEAF: usize> Default for Job<LEAF> {
    fn default() -> Self {
        Self::new(LEAF)
    }
}

impl<const LEAF: usize> Task<World> for Job<LEAF> {
    fn start(&mut self, _: &mut World) {
        call(Entry::Call("start", self.leaf));
    }

    fn tick(&mut self, world: &mut World) -> Status {
        self.age += 1;
        call(Entry::Tick(self.leaf, self.age));
        world.answer(self.leaf)
    }

    fn halt(&mut self, _: &mut World) {
        call(Entry::Call("halt", self.leaf));
    }
}

impl<const LEAF: usize> Drop for Job<LEAF> {
    fn drop(&mut self) {
        write(Entry::Call("drop", self.leaf));
    }
}

/// A [`Job`] that adds its first argument to its second at every tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Carry<const LEAF: usize>(Job<LEAF>);

impl<const LEAF: usize> TaskWith<World, (&u32, &mut u32)> for Carry<LEAF> {
    fn start(&mut self, world: &mut World, (load, _): (&u32, &mut u32)) {
        given(*load);
        self.0.start(world);
    }

    fn tick(&mut self, world: &mut World, (load, pile): (&u32, &mut u32)) -> Status {
        *pile = (*pile + load + 1) % 5;
        given(*pile);
        self.0.tick(world)
    }

    fn halt(&mut self, world: &mut World) {
        self.0.halt(world);
    }
}

fn given(argument: u32) {
    write(Entry::Call("given", argument as usize));
}

/// The function of an `act` that takes a variable.
pub fn show(leaf: usize) -> impl Fn(&mut World, &u32) -> Status {
    move |world, argument| {
        given(*argument);
        a(leaf)(world)
    }
}

/// The same, but it changes the variable.
pub fn bump(leaf: usize) -> impl Fn(&mut World, &mut u32) -> Status {
    move |world, argument| {
        *argument = (*argument + 1) % 5;
        show(leaf)(world, argument)
    }
}

/// The function of a clean-up.
pub fn tidy(leaf: usize) -> impl Fn(&mut World, &u32) {
    move |_, argument| {
        given(*argument);
        call(Entry::Call("tidy", leaf));
    }
}

/// A number from 0 to 3, or none.
pub fn maybe<const VALUE: usize>(world: &World) -> Option<u32> {
    count::<VALUE>(world).checked_sub(1)
}

/// An item of a list of up to 4.
pub fn item<const VALUE: usize>(world: &World, index: usize) -> Option<u32> {
    (0..count::<VALUE>(world)).nth(index)
}

/// A weight from 0 to 4.
pub fn share<const VALUE: usize>(world: &World) -> u16 {
    call(Entry::Call("read", VALUE));
    world.values[VALUE]
}

/// A count from 0 to 4.
pub fn count<const VALUE: usize>(world: &World) -> u32 {
    share::<VALUE>(world).into()
}

/// A duration of up to 4 ms.
pub fn span<const VALUE: usize>(world: &World) -> Duration {
    Duration::from_millis(share::<VALUE>(world).into())
}

/// A score, which is often odd or tied.
pub fn worth<const VALUE: usize>(world: &World) -> f32 {
    [f32::NAN, f32::NEG_INFINITY, -0.0, 0.0, 2.0][usize::from(share::<VALUE>(world))]
}

/// A sequence whose earlier children keep running beside later ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    furthest: usize,
}

impl Control<World> for Pipeline {
    fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
        let furthest = mem::take(&mut self.furthest);
        for index in 0..children.count() {
            match children.tick(index, world) {
                Status::Failure => return Status::Failure,
                Status::Running if index >= furthest => {
                    self.furthest = index;
                    return Status::Running;
                }
                _ => {}
            }
        }
        Status::Success
    }

    fn halt(&mut self, _: &mut World) {
        call(Entry::Call("stop", mem::take(&mut self.furthest)));
    }
}

/// Does all that `Children` allows, to any child and to one past the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Juggler {
    turns: usize,
}

pub fn juggler(_: &World, turns: usize) -> Juggler {
    Juggler { turns }
}

impl Control<World> for Juggler {
    fn tick(&mut self, children: &mut impl Children<World>, world: &mut World) -> Status {
        self.turns += 1;
        call(Entry::Call("turn", self.turns));
        let slots = children.count() + 1;
        for index in (0..slots).filter(|&index| children.is_running(index)) {
            write(Entry::Call("runs", index));
        }
        let [first, second, trick, goes_on] = world.values.map(usize::from);
        let mut status = children.tick(first % slots, world);
        match trick {
            0 => children.halt(second % slots, world),
            1 => children.reset(second % slots, world),
            2 => children.make_way(world),
            _ => status = children.tick(second % slots, world),
        }
        if goes_on > 0 { Status::Running } else { status }
    }

    fn halt(&mut self, _: &mut World) {
        call(Entry::Call("stop", self.turns));
    }
}
