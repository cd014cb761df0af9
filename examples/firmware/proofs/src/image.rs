//! The `main` of an image.

use core::hint::black_box;

use bt_runtime::TickScheduled;

/// An image that holds a static `$state` and its `tick`, or another method.
#[macro_export]
macro_rules! image_of_tick {
    ($state:ty, $context:ty) => {
        $crate::image_of_tick!($state, $context, tick);
    };
    ($state:ty, $context:ty, $method:ident) => {
        static mut STATE: $state = <$state>::new();

        #[firmware::board::entry]
        fn main() -> ! {
            #[allow(unused_imports)] // A hand-written `tick` is inherent.
            use bt_runtime::{TickScheduled, Tree};

            let tick = <$state>::$method;
            #[cfg(feature = "run")]
            $crate::image::report::<_, $context, _>(<$state>::new(), tick);
            $crate::image::keep((&raw mut STATE, tick as $crate::image::Tick<_, $context, _>))
        }
    };
}

pub type Tick<S, C, R> = fn(&mut S, &mut C) -> R;

/// Links whatever `pointers` lead to, for arguments that the compiler knows nothing about.
pub fn keep<T>(pointers: T) -> ! {
    black_box(pointers);
    firmware::board::exit(true)
}

/// Links all of a tree's methods.
pub fn keep_tree<C>(tree: &mut dyn TickScheduled<C>) -> ! {
    keep(tree)
}

/// Prints the bytes of the state, and the most bytes of stack that a tick of the workload writes.
#[cfg(feature = "run")]
pub fn report<S, C: crate::Workload, R>(mut state: S, tick: Tick<S, C, R>) {
    const PAINT: u32 = 0xC5C5_C5C5;
    const WORDS: usize = 128;

    let (mut context, mut rng) = (C::new(), fastrand::Rng::with_seed(1));
    let mut deepest = 0;
    for _ in 0..20_000 {
        context.stir(&mut rng);
        let tick = black_box(tick);
        let top = cortex_m::register::msp::read() as *mut u32;
        // SAFETY: RAM below the stack pointer is free while no interrupt is enabled. The loops
        // call nothing, so only the tick writes there.
        unsafe {
            let mut depth = 0;
            while depth < WORDS {
                depth += 1;
                top.sub(depth).write_volatile(PAINT);
            }
            tick(&mut state, &mut context);
            while depth > deepest && top.sub(depth).read_volatile() == PAINT {
                depth -= 1;
            }
            deepest = depth;
        }
    }
    assert!(deepest < WORDS, "the tick went past the paint");
    semihosting::println!("{} {}", size_of::<S>(), deepest * 4);
}

/// Prints the bytes that a main loop keeps between ticks, and exits.
#[cfg(feature = "run")]
pub fn report_size(bytes: usize) {
    semihosting::println!("{}", bytes);
    firmware::board::exit(true);
}
