//! Borrowing several of an agent's values at once, without `unsafe` and without cells.

/// A borrow from [`lend`]. It is `Absent` if the index is past the end.
pub enum Lent<'d, D> {
    Absent,
    Shared(&'d D),
    Mutable(&'d mut D),
}

/// Borrows the values at `indices`. An index that is borrowed as mutable must occur only once.
#[allow(clippy::inline_always)] // `is_mutable` is a constant, so only one of three cases remains.
#[inline(always)]
pub fn lend<D, const N: usize>(
    values: &mut [D],
    indices: [usize; N],
    is_mutable: [bool; N],
) -> [Lent<'_, D>; N] {
    // Loops over indices, since `array::map` is not always inlined.
    let mut lent = [const { Lent::Absent }; N];
    if !is_mutable.contains(&true) {
        let values = &*values;
        for at in 0..N {
            lent[at] = values.get(indices[at]).map_or(Lent::Absent, Lent::Shared);
        }
        return lent;
    }
    if let (1, Some(at)) =
        (is_mutable.iter().filter(|&&it| it).count(), is_mutable.iter().position(|&it| it))
    {
        let Some((before, [own, after @ ..])) = values.split_at_mut_checked(indices[at]) else {
            return lent;
        };
        let (before, after) = (&*before, &*after);
        for other in (0..N).filter(|&other| other != at) {
            let index = indices[other];
            let value =
                before.get(index).or_else(|| after.get(index.wrapping_sub(before.len() + 1)));
            lent[other] = value.map_or(Lent::Absent, Lent::Shared);
        }
        lent[at] = Lent::Mutable(own);
        return lent;
    }
    let mut rest = values;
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

/// Takes values out of `owner`, so that `run` can borrow both, and puts them back even after a
/// panic. `swap` exchanges them with `stand_ins`.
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
