//! One small game, built with its folder of trees compiled and with it loaded.
#![allow(clippy::trivially_copy_pass_by_ref)]

use bt_runtime::crowd::Scheduler;
use bt_runtime::files::{Definition, Either, TreeFile};
use bt_runtime::inspect::{Inspect, Observe};
use bt_runtime::replay::Recorder;
use bt_runtime::{CarriedOver, Clock, NextTick, ResumableClock, TaskWith, TickScheduled};
use bt_runtime::{bt_file, bt_registry, prelude::*};
use serde::{Deserialize, Serialize};

use crate::reloading::{Folder, next_edit};

const SECOND: u64 = 1_000_000;

struct Frame<'a> {
    hunger: &'a mut u32,
    /// The sites at which somebody works.
    sites: &'a mut Vec<u32>,
    clock: &'a ResumableClock,
}

impl Clock for Frame<'_> {
    fn now_micros(&self) -> u64 {
        self.clock.now_micros()
    }
}

fn is_hungrier_than(frame: &Frame, limit: u32) -> bool {
    *frame.hunger > limit
}

fn eat(frame: &mut Frame) {
    *frame.hunger = 0;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Work(u32);

impl TaskWith<Frame<'_>, &u32> for Work {
    fn start(&mut self, frame: &mut Frame, site: &u32) {
        self.0 = *site;
        frame.sites.push(*site);
    }

    fn tick(&mut self, _: &mut Frame, _: &u32) -> Status {
        Status::Running
    }

    fn halt(&mut self, frame: &mut Frame) {
        frame.sites.retain(|&site| site != self.0);
    }

    fn next_tick_due(&self, _: &Frame) -> NextTick {
        NextTick::OnEvent
    }
}

/// No tree holds one, so it need not be `Clone`.
struct Plan;

#[allow(unused_doc_comments)]
mod trees {
    use super::{Deserialize, Frame, Serialize, Work, bt, bt_file, eat, is_hungrier_than};

    bt_file!("tests/files/colony");
}

bt!(
    /// The farmer of a later release.
    #[derive(Serialize, Deserialize)]
    type Patched: Tree<Frame<'_>> = selector<
        cond<is_hungrier_than, 99>,
        sequence<cond<is_hungrier_than, 30>, memory_sequence<wait<1s>, act(eat)>>,
        subtree<WorkAt, 1>,
    >;

    #[derive(Serialize, Deserialize)]
    type WorkAt: Tree<Frame<'_>, site = &u32> = race<wait<10s>, task(Work, &site)>;
);

bt_registry!(
    type Leaves: Registry<Frame<'_>> {
        cond(is_hungrier_than, u32);
        act(eat);
        task(Work, &u32);
        with(Plan);
    }
);

macro_rules! game {
    ($name:ident, $loads:literal) => {
        mod $name {
            use super::*;

            type Farmer = Either<trees::Farmer, Leaves, $loads>;
            type Miner = Either<trees::Miner, Leaves, $loads>;

            /// That both can have it shows that they are two types.
            trait Named {
                const NAME: &str;
            }

            impl Named for Farmer {
                const NAME: &str = "Farmer";
            }

            impl Named for Miner {
                const NAME: &str = "Miner";
            }

            #[derive(Clone, PartialEq, Serialize, Deserialize)]
            struct Save<F = Farmer> {
                farmer: F,
                miner: Miner,
                hunger: [u32; 2],
                sites: Vec<u32>,
                clock: ResumableClock,
            }

            struct Game {
                state: Save,
                farmers: TreeFile<Farmer>,
                miners: TreeFile<Miner>,
                scheduler: Scheduler,
                recorder: Recorder,
                reading: u64,
            }

            impl Game {
                fn new(folder: &Folder) -> Self {
                    let farmers = TreeFile::<Farmer>::watch(folder, Farmer::NAME).unwrap();
                    let miners = TreeFile::<Miner>::watch(folder, Miner::NAME).unwrap();
                    let (farmer, miner) = (farmers.definition().tree(), miners.definition().tree());
                    let recorder = Recorder::new(farmer.shape(), 1_000);
                    let (hunger, sites, clock) = Default::default();
                    let mut scheduler = Scheduler::new();
                    (0..2).for_each(|index| scheduler.wake(index));
                    let state = Save { farmer, miner, hunger, sites, clock };
                    Self { state, farmers, miners, scheduler, recorder, reading: 0 }
                }

                /// Gives the number of ticks.
                fn run(&mut self, seconds: u64) -> usize {
                    let Save { farmer, miner, hunger: [first, second], sites, clock } =
                        &mut self.state;
                    let mut ticks = 0;
                    for _ in 0..seconds * 10 {
                        clock.update(self.reading);
                        self.reading += SECOND / 10;
                        let frame = &mut Frame { hunger: first, sites, clock };
                        if self.farmers.definition().update(farmer, frame) {
                            self.scheduler.wake(0);
                        }
                        frame.hunger = second;
                        if self.miners.definition().update(miner, frame) {
                            self.scheduler.wake(1);
                        }
                        self.scheduler.tick_due(clock.now_micros(), |index| {
                            ticks += 1;
                            if index == 1 {
                                return miner
                                    .tick_scheduled(&mut Frame { hunger: second, sites, clock })
                                    .1;
                            }
                            let frame = &mut Frame { hunger: first, sites, clock };
                            farmer.tick_scheduled_observed(frame, &mut self.recorder).1
                        });
                    }
                    ticks
                }

                fn load(&mut self, save: &[u8]) {
                    let _entered =
                        (self.farmers.definition().enter(), self.miners.definition().enter());
                    self.state = postcard::from_bytes(save).unwrap();
                }
            }

            #[test]
            fn agents_sleep_roll_back_and_are_saved_with_the_time_that_was_left() {
                let folder = Folder::copy_of_colony(concat!(stringify!($name), "_saved"));
                let mut game = Game::new(&folder);
                assert!(game.run(7) <= 4);
                assert_eq!(game.state.sites, [1, 2]);
                let (copy, save) =
                    (game.state.clone(), postcard::to_allocvec(&game.state).unwrap());
                assert!(game.state == copy);
                game.run(4);
                assert!(game.state.miner != copy.miner && game.state.farmer != copy.farmer);

                let mut later = Game::new(&folder);
                later.load(&save);
                assert!(later.state.miner == copy.miner && later.state.farmer == copy.farmer);
                later.run(3);
                assert_eq!(later.state.sites, [1, 2]);
                later.run(1);
                assert_eq!(later.state.sites, [1]);
            }

            #[test]
            fn a_save_goes_through_a_patch() {
                type Later = Either<Patched, Leaves, $loads>;
                let folder = Folder::copy_of_colony(concat!(stringify!($name), "_patched"));
                let mut game = Game::new(&folder);
                game.run(7);
                let save = serde_json::to_string(&game.state).unwrap();

                folder.replace("farmer.bt", "selector<", "selector<cond<is_hungrier_than, 99>,");
                let patched = Definition::<Later>::read(&folder, "Farmer").unwrap();
                let _entered = (patched.enter(), game.miners.definition().enter());
                assert!(serde_json::from_str::<Save<Later>>(&save).is_err());
                let Save::<CarriedOver<Later>> { farmer, .. } =
                    serde_json::from_str(&save).unwrap();
                assert!(!farmer.restarted && farmer.dropped.is_empty());
                assert_eq!(farmer.tree.running().to_string(), "WorkAt > wait, WorkAt > Work");
            }

            #[test]
            fn an_edit_reaches_every_user_that_is_loaded() {
                let folder = Folder::copy_of_colony(concat!(stringify!($name), "_edited"));
                let mut game = Game::new(&folder);
                game.state.hunger = [20, 20];
                game.run(5);
                let (file, line) =
                    game.state.miner.shape().walk().last().unwrap().location().unwrap();
                assert!(file.ends_with("jobs.bt") && line == 10, "{file}:{line}");

                folder.replace("shared/jobs.bt", "from_secs(10)", "from_secs(6)");
                folder.replace("farmer.bt", "= 30", "= 10");
                folder.replace("farmer.bt", "selector<", "selector<cond<is_hungrier_than, 99>,");
                if $loads {
                    next_edit(&mut game.farmers).unwrap();
                    next_edit(&mut game.miners).unwrap();
                }
                game.run(3);
                assert_eq!(game.state.hunger, if $loads { [0, 0] } else { [20, 20] });

                let ate =
                    game.state.farmer.shape().walk().find(|it| it.name() == Some("eat")).unwrap();
                let reasons = game.recorder.ticks().filter_map(|tick| game.recorder.why(ate, tick));
                let meals = reasons.filter(|reason| reason.status() == Some(Status::Success));
                assert_eq!(meals.count(), usize::from($loads));
            }
        }
    };
}

game!(compiled, false);
game!(loaded, true);

#[test]
fn a_loaded_tree_is_not_deserialized_without_its_definition() {
    type Miner = Either<trees::Miner, Leaves, true>;
    let save = serde_json::to_string(&trees::Miner::new()).unwrap();
    let miners = Definition::<Miner>::read("tests/files/colony", "Miner").unwrap();
    let entered = miners.enter();
    assert!(serde_json::from_str::<Miner>(&save).unwrap() == miners.tree());
    drop(entered);
    assert!(serde_json::from_str::<Miner>(&save).unwrap_err().to_string().contains(".enter()"));
}

#[test]
fn a_tree_that_derives_clone_cannot_be_given_a_value_that_has_none() {
    let text = "bt!(type Miner: Tree<u32> = with<_lock: std::sync::Mutex<u8>, running>;);";
    bt_registry!(
        type Plans: Registry<u32> {
            with(std::sync::Mutex<u8>);
        }
    );
    assert!(Definition::<bt_runtime::files::Loaded<Plans>>::load("a.bt", text, "Miner").is_ok());
    let error = Definition::<Either<trees::Miner, Plans, true>>::load("a.bt", text, "Miner");
    assert!(error.unwrap_err().errors()[0].message().starts_with("the tree derives `Clone`"));
}
