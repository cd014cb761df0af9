//! `Self` types for the functions of a large tree, so that rustc optimizes those in parallel.
//!
//! rustc makes a codegen unit of each module, and puts a method with its `Self` type. Modules that
//! the macro writes do not count, since they are inside a constant or a function.

macro_rules! units {
    ($($module:ident: $name:ident),*) => {$(
        mod $module {
            pub struct $name;
        }
        pub use $module::$name;
    )*};
}

units!(a: Unit0, b: Unit1, c: Unit2, d: Unit3, e: Unit4, f: Unit5, g: Unit6, h: Unit7);
