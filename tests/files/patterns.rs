//! Every kind of pattern, with and without spaces, in every form of a tree.
#![allow(clippy::pedantic, clippy::style, clippy::complexity)] // The odd spellings are the point.

use bt_runtime::files::{Definition, Loaded};
use bt_runtime::prelude::*;
use bt_runtime::{bt_dyn, bt_registry};

struct Probe {
    number: i32,
    matches: Vec<bool>,
}

fn hit(probe: &mut Probe) {
    probe.matches.push(true);
}

fn miss(probe: &mut Probe) {
    probe.matches.push(false);
}

/// Tests that each pattern matches what it does in a `match`, for the values that `$read` makes.
///
/// A row has the pattern with spaces, and then a whole `case` without: only tokens that are passed
/// on together still touch. The registry lists the patterns that a file cannot read by itself.
macro_rules! patterns {
    (
        $test:ident: $type:ty = $read:expr;
        $(readable { $([$($readable:tt)*] [$($readable_case:tt)*])* })?
        $(registered { $([$($registered:tt)*] [$($registered_case:tt)*])* })?
    ) => {
        #[test]
        fn $test() {
            fn read(probe: &Probe) -> $type {
                ($read)(probe.number)
            }
            bt_registry!(type Leaves: Registry<Probe> {
                act(hit);
                act(miss);
                from(read) -> $type;
                $($(case($($registered)*) -> $type;)*)?
            });
            patterns!(@rows
                $($([$($readable)*] [$($readable_case)*])*)?
                $($([$($registered)*] [$($registered_case)*])*)?
            );
        }
    };
    (@rows $([$($pattern:tt)*] [$($case:tt)*])*) => {
        let expected = |probe: &Probe| {
            [$(match read(probe) { $($pattern)* => [true; 2], _ => [false; 2] }),*].concat()
        };
        patterns!(@forms expected sequence<$(
            switch<from(read), case< $($pattern)* , act(hit)>, case<_, act(miss)>>,
            switch<from(read), $($case)*, case<_,act(miss)>>,
        )*>);
    };
    (@forms $expected:ident $($tree:tt)*) => {
        bt!(type Named: Tree<Probe> = $($tree)*;);
        let file = concat!("bt!(type Named: Tree<Probe> = ", stringify!($($tree)*), ";);");
        let definition = Definition::<Loaded<Leaves>>::load("tree.bt", file, "Named");
        let forms: [(_, &mut dyn Tree<Probe>); 4] = [
            ("named", &mut Named::new()),
            ("inline", &mut bt!(for Probe: $($tree)*)),
            ("boxed", &mut bt_dyn!(for Probe: $($tree)*)),
            ("loaded", &mut definition.unwrap_or_else(|error| panic!("{error}")).tree()),
        ];
        for (form, tree) in forms {
            for number in -5..=5 {
                let mut probe = Probe { number, matches: Vec::new() };
                tree.tick(&mut probe);
                assert_eq!(probe.matches, $expected(&probe), "{form}, {number}");
            }
        }
    };
}

struct Pair<A, B>(A, B);

impl<A, B> Pair<A, B> {
    const TWO: i32 = 2;
}

trait Bounded<A, B> {
    const LOW: i32;
}

impl Bounded<u8, u8> for i32 {
    const LOW: i32 = -2;
}

macro_rules! three {
    () => {
        3
    };
}

patterns! {
    ranges_and_alternatives: i32 = |number| number;
    readable {
        [-1] [case<-1,act(hit)>]
        [2 ..] [case<2..,act(hit)>]
        [- 2 ..] [case<-2..,act(hit)>]
        [.. 2] [case<..2,act(hit)>]
        [.. -2] [case<..-2,act(hit)>]
        [..= -2] [case<..=-2,act(hit)>]
        [0 .. 2] [case<0..2,act(hit)>]
        [-4 ..= -2] [case<-4..=-2,act(hit)>]
        [-1 | 3 ..] [case<-1|3..,act(hit)>]
        [3 .. | -1] [case<3..|-1,act(hit)>]
        [| 1 | .. -3] [case<|1|..-3,act(hit)>]
    }
    registered {
        [(2 ..)] [case<(2..),act(hit)>]
        [_n @ 2 ..] [case<_n@2..,act(hit)>]
        [ref _n @ (-1 | 2 ..)] [case<ref _n@(-1|2..),act(hit)>]
        [three!()] [case<three!(),act(hit)>]
    }
}

patterns! {
    paths: i32 = |number| number;
    registered {
        [::core::primitive::i32::MIN .. 0] [case<::core::primitive::i32::MIN..0,act(hit)>]
        [0 ..= <i32>::MAX] [case<0..=<i32>::MAX,act(hit)>]
        [Pair::<u8, Vec<u8>>::TWO] [case<Pair<u8,Vec<u8>>::TWO,act(hit)>]
        [Pair::<u8, fn() -> u8>::TWO ..] [case<Pair::<u8,fn()->u8>::TWO..,act(hit)>]
        [<i32 as Bounded<u8, u8>>::LOW ..] [case<<i32 as Bounded<u8,u8>>::LOW..,act(hit)>]
        [.. <Pair<u8, u8>>::TWO] [case<..<Pair<u8,u8>>::TWO,act(hit)>]
    }
}

patterns! {
    guards: i32 = |number| number;
    registered {
        [n if n > 2] [case<n if n>2,act(hit)>]
        [n if n < -2 || n >= 2] [case<n if n< -2||n>=2,act(hit)>]
        [n if n << 1 <= 4 >> 1] [case<n if n<<1<=4>>1,act(hit)>]
        [n @ 2 .. if n != 3] [case<n@2..if n!=3,act(hit)>]
        [1 | 2 if false] [case<1|2 if false,act(hit)>]
        [n if n < Pair::<u8, u8>::TWO] [case<n if n<Pair::<u8,u8>::TWO,act(hit)>]
        [n if n == <Pair<u8, u8>>::TWO] [case<n if n==<Pair<u8,u8>>::TWO,act(hit)>]
        [n if <Pair<u8, u8>>::TWO < n] [case<n if<Pair<u8,u8>>::TWO<n,act(hit)>]
    }
}

patterns! {
    letters: char = |number| char::from(b'f'.wrapping_add(number as u8));
    readable {
        ['f' ..] [case<'f'..,act(hit)>]
        ['>' | ',' | 'b' ..= 'd'] [case<'>'|','|'b'..='d',act(hit)>]
    }
}

patterns! {
    floats: f32 = |number| number as f32;
    registered {
        [-1.5 ..] [case<-1.5..,act(hit)>]
        [..= 2.] [case<..=2.,act(hit)>]
    }
}

patterns! {
    references: &'static &'static i32 = |number| if number < 0 { &&-1 } else { &&2 };
    registered {
        [& & -1] [case<&&-1,act(hit)>]
        [& & (2 ..)] [case<&&(2..),act(hit)>]
        [& & <Pair<u8, u8>>::TWO] [case<&&<Pair<u8,u8>>::TWO,act(hit)>]
    }
}

patterns! {
    slices: [i32; 3] = |number| [number, 0, -number];
    registered {
        [[1, ..]] [case<[1,..],act(hit)>]
        [[_rest @ .., (2 ..)]] [case<[_rest@..,(2..)],act(hit)>]
        [[1, ..] | [.., 1]] [case<[1,..]|[..,1],act(hit)>]
    }
}

struct Point<T> {
    x: T,
    y: Option<(T, T)>,
}

patterns! {
    structs: Point<i32> = |x: i32| Point { x, y: (x > 0).then_some((x, -x)) };
    registered {
        [Point { x: 2 .., .. }] [case<Point{x:2..,..},act(hit)>]
        [Point::<i32> { y: None, .. }] [case<Point::<i32>{y:None,..},act(hit)>]
        [Point { y: Some((.., .. -2)), .. }] [case<Point{y:Some((..,..-2)),..},act(hit)>]
    }
}

#[test]
fn a_file_refuses_a_closed_range_without_an_end() {
    bt_registry!(type Leaves: Registry<i32> { from(i32::clone) -> i32; });
    let load = |pattern| {
        let tree = format!("switch<from(i32::clone), case<{pattern},success>, case<_,failure>>");
        let file = format!("bt!(type Named: Tree<i32> = {tree};);");
        Definition::<Loaded<Leaves>>::load("tree.bt", &file, "Named").is_ok()
    };
    assert_eq!(["2..=3", "2..="].map(load), [true, false]);
}

/// Types, values and closures whose first or last sign touches the tree's own.
#[test]
#[rustfmt::skip]
fn signs_may_touch_outside_patterns() {
    fn never() -> ! {
        unreachable!("it is only stored")
    }
    fn add(sum: &mut i32, amount: i32) {
        *sum += amount;
    }
    macro_rules! in_every_form {
        ($($tree:tt)*) => {{
            bt!(type Named:Tree<i32,>=$($tree)*;);
            let forms: [&mut dyn Tree<i32>; 3] =
                [&mut Named::new(), &mut bt!(for i32:$($tree)*), &mut bt_dyn!(for i32:$($tree)*)];
            forms.map(|tree| {
                let mut sum = 0;
                (tree.tick(&mut sum), sum)
            })
        }};
    }
    let results = in_every_form!(sequence<
        with<_stop:fn()->!,{never},act<add,-1>>,
        with<list=Vec<Vec<u8>>,cond(|_,list|list.is_empty(),&list)>,
        with<step:<i32 as std::ops::Neg>::Output,-10,act(|sum,step|*sum+=step,&step)>,
        with<low:i32,3,with<rest:std::ops::RangeFrom<i32>,from(|_,low|*low..,&low),
            act(|sum,rest|*sum+=100*rest.start,&rest)>>,
        utility<score<-2.0,failure>,score<-1.0,success>>,
    >);
    assert_eq!(results, [(Status::Success, 289); 3]);
}
