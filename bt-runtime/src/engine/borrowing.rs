//! Borrowing several of an agent's values at once, without `unsafe` and without cells.

use core::array;

pub enum Lent<'d, D> {
    Absent,
    Shared(&'d D),
    Mutable(&'d mut D),
}

/// Borrows the values at some indices. One that is mutable is not among them twice.
#[inline]
pub fn lend<D, const N: usize>(
    values: &mut [D],
    indices: [usize; N],
    is_mutable: [bool; N],
) -> [Lent<'_, D>; N] {
    if !is_mutable.contains(&true) {
        let values = &*values;
        return indices.map(|index| values.get(index).map_or(Lent::Absent, Lent::Shared));
    }
    let (mut lent, mut rest) = (array::from_fn(|_| Lent::Absent), values);
    while let Some(&last) = indices.iter().filter(|&&index| index < rest.len()).max() {
        let (before, from_last) = rest.split_at_mut(last);
        let (value, takers) = (&mut from_last[0], (0..N).filter(|&at| indices[at] == last));
        rest = before;
        if let Some(at) = takers.clone().find(|&at| is_mutable[at]) {
            lent[at] = Lent::Mutable(value);
        } else {
            let value = &*value;
            takers.for_each(|at| lent[at] = Lent::Shared(value));
        }
    }
    lent
}

/// Takes values out of `owner`, runs `run` on both, and puts them back, even after a panic. `swap`
/// exchanges them with `stand_ins`.
#[inline]
pub fn with_taken<O: ?Sized, T, R>(
    owner: &mut O,
    mut stand_ins: T,
    mut swap: impl FnMut(&mut O, &mut T),
    run: impl FnOnce(&mut O, &mut T) -> R,
) -> R {
    struct Guard<'o, O: ?Sized, T, F: FnMut(&mut O, &mut T)>(&'o mut O, T, F);

    impl<O: ?Sized, T, F: FnMut(&mut O, &mut T)> Drop for Guard<'_, O, T, F> {
        #[inline]
        fn drop(&mut self) {
            self.2(self.0, &mut self.1);
        }
    }

    swap(owner, &mut stand_ins);
    let mut guard = Guard(owner, stand_ins, swap);
    run(guard.0, &mut guard.1)
}
