//! Counters of every width, and clocks that go on after a load.

use bt_runtime::{Clock, CounterClock, ResumableClock, prelude::*};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

const SECOND: u64 = 1_000_000;

/// Compares with a count that never wraps, counting up, down, and with noise above the counter.
fn keeps_exact_time<const HZ: u32, const BITS: u32>() {
    let top = u32::try_from((1_u64 << BITS) - 1).unwrap();
    let mut random = fastrand::Rng::with_seed(BITS.into());
    let [mut up, mut down, mut noisy] = [const { CounterClock::<HZ, BITS>::new() }; 3];
    let mut total = 0_u128;
    for round in 0..1000 {
        let step = [0, 1, top, random.u32(..=top)][round % 4];
        total += u128::from(step);
        let counter = u32::try_from(total % (1 << BITS)).unwrap();
        up.update(counter);
        down.update(!(top - counter));
        noisy.update(counter | (random.u32(..) & !top));
        let exact = u64::try_from(total * 1_000_000 / u128::from(HZ)).unwrap();
        let times = [&up, &down, &noisy].map(Clock::now_micros);
        assert_eq!(times, [exact; 3], "{BITS} bits at {HZ} Hz");
    }
}

#[test]
fn counters_of_any_width_never_drift() {
    keeps_exact_time::<50, 1>();
    keeps_exact_time::<4_297, 8>();
    keeps_exact_time::<1_000, 16>();
    keeps_exact_time::<1_000_000, 16>();
    keeps_exact_time::<32_768, 24>();
    keeps_exact_time::<168_000_000, 24>();
    keeps_exact_time::<{ u32::MAX }, 31>();
    keeps_exact_time::<14_745_600, 32>();
}

#[test]
fn a_reading_that_goes_back_is_a_new_origin() {
    let mut clock = ResumableClock::new();
    let times = [900, 910, 5, 5, 25].map(|reading| {
        clock.update(reading);
        clock.now_micros()
    });
    assert_eq!(times, [0, 10, 10, 10, 30]);
}

#[test]
fn a_resumable_clock_wraps_without_a_panic() {
    let mut clock = ResumableClock::starting_at(u64::MAX);
    clock.update(0);
    clock.update(3);
    assert_eq!(clock.now_micros(), 2);
}

bt!(
    #[derive(Serialize, Deserialize)]
    type Wait: Tree<impl Clock> = wait<10s>;
    #[derive(Serialize, Deserialize)]
    type Timeout: Tree<impl Clock> = timeout<10s, running>;
    #[derive(Serialize, Deserialize)]
    type Cooldown: Tree<impl Clock> = cooldown<10s, success>;
);

/// Saves a timer of 10 seconds after 7, and expects the first status for exactly 3 more.
fn ends_on_time<T, C>(update: fn(&mut C, u64), [before, after]: [Status; 2])
where
    T: Tree<C> + Default + Serialize + DeserializeOwned,
    C: Default + Serialize + DeserializeOwned,
{
    let (mut tree, mut clock) = (T::default(), C::default());
    for seconds in [90, 100] {
        update(&mut clock, seconds * SECOND);
    }
    tree.tick(&mut clock);
    update(&mut clock, 107 * SECOND);
    let text = serde_json::to_string(&(&tree, &clock)).unwrap();
    let bytes = postcard::to_allocvec(&(&tree, &clock)).unwrap();

    for origin in [0, 103 * SECOND, 107 * SECOND, 5_000 * SECOND + 1] {
        let loads: [(T, C); 2] =
            [serde_json::from_str(&text).unwrap(), postcard::from_bytes(&bytes).unwrap()];
        for (mut tree, mut clock) in loads {
            let statuses = [0, 3 * SECOND - 1, 3 * SECOND].map(|elapsed| {
                update(&mut clock, origin + elapsed);
                tree.tick(&mut clock)
            });
            assert_eq!(statuses, [before, before, after], "from {origin}");
        }
    }
}

fn timers_end_on_time<C>(update: fn(&mut C, u64))
where
    C: Clock + Default + Serialize + DeserializeOwned,
{
    ends_on_time::<Wait, C>(update, [Status::Running, Status::Success]);
    ends_on_time::<Timeout, C>(update, [Status::Running, Status::Failure]);
    ends_on_time::<Cooldown, C>(update, [Status::Failure, Status::Success]);
}

#[test]
fn a_loaded_resumable_clock_leaves_timers_the_time_that_was_left() {
    timers_end_on_time(ResumableClock::update);
}

#[test]
fn a_loaded_counter_clock_leaves_timers_the_time_that_was_left() {
    fn update<const BITS: u32>(clock: &mut CounterClock<1_000_000, BITS>, micros: u64) {
        clock.update(u32::try_from(micros % (1 << BITS)).unwrap());
    }
    timers_end_on_time(update::<24>);
    timers_end_on_time(update::<32>);
}

#[test]
fn a_loaded_counter_clock_gains_no_fraction_of_a_microsecond() {
    let saved = json!({ "seconds": 1, "micros": 0 });
    let mut clock: CounterClock<16_000_000> = serde_json::from_value(saved).unwrap();
    let times = [100, 115, 116].map(|counter| {
        clock.update(counter);
        clock.now_micros()
    });
    assert_eq!(times, [SECOND, SECOND, SECOND + 1]);
}

#[test]
fn both_clocks_save_any_time_in_numbers_that_javascript_keeps() {
    for (time, saved) in [
        (0, json!({ "seconds": 0, "micros": 0 })),
        (7_999_999, json!({ "seconds": 7, "micros": 999_999 })),
        (u64::MAX, json!({ "seconds": 18_446_744_073_709_u64, "micros": 551_615 })),
    ] {
        assert_eq!(json!(ResumableClock::starting_at(time)), saved);
        let resumable = ResumableClock::deserialize(&saved).unwrap();
        let counter = CounterClock::<32_768, 16>::deserialize(&saved).unwrap();
        assert_eq!([resumable.now_micros(), counter.now_micros()], [time; 2]);
        assert_eq!(json!(counter), saved);
    }
}

#[test]
fn a_damaged_clock_is_refused() {
    for (saved, reason) in [
        (r#"{"seconds":0,"micros":1000000}"#, "below 1000000"),
        (r#"{"seconds":18446744073710,"micros":0}"#, "64 bits"),
        (r#"{"seconds":18446744073709,"micros":551616}"#, "64 bits"),
        (r#"{"seconds":-1,"micros":0}"#, "invalid value"),
        (r#"{"seconds":1.5,"micros":0}"#, "invalid type"),
        (r#"{"seconds":1}"#, "missing field `micros`"),
        (r#"{"seconds":1,"micros":0,"nanos":5}"#, "unknown field"),
        ("7", "expected a saved clock"),
    ] {
        for error in [
            serde_json::from_str::<ResumableClock>(saved).unwrap_err(),
            serde_json::from_str::<CounterClock<1000>>(saved).unwrap_err(),
        ] {
            assert!(error.to_string().contains(reason), "{saved}: {error}");
        }
    }
}
