use core::fmt;

/// What a node answers to a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It has finished, and did what it was for.
    Success,
    /// It has finished, and did not.
    Failure,
    /// It wants another tick.
    Running,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Success => "Success",
            Self::Failure => "Failure",
            Self::Running => "Running",
        })
    }
}

/// What the function of an `act` may return: a [`Status`], a `bool`, `()` for Success, or an
/// `Option<Status>`, whose `None` is Failure so that `?` works.
///
/// `Result` is left out on purpose, so that an error cannot vanish unseen. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "an `act` cannot return `{Self}`",
    label = "this must return `Status`, `bool`, `()` or `Option<Status>`",
    note = "an error must not vanish unseen: handle a `Result` in the leaf, then return a `Status`"
)]
pub trait Outcome: sealed::IntoStatus {}

pub(crate) mod sealed {
    pub trait IntoStatus {
        fn into_status(self) -> super::Status;
    }

    pub trait Returns {
        type Output;
    }

    impl<T> Returns for fn() -> T {
        type Output = T;
    }
}

impl Outcome for Status {}
impl sealed::IntoStatus for Status {
    #[inline]
    fn into_status(self) -> Status {
        self
    }
}

impl Outcome for bool {}
impl sealed::IntoStatus for bool {
    #[inline]
    fn into_status(self) -> Status {
        if self { Status::Success } else { Status::Failure }
    }
}

impl Outcome for () {}
impl sealed::IntoStatus for () {
    #[inline]
    fn into_status(self) -> Status {
        Status::Success
    }
}

impl Outcome for Option<Status> {}
impl sealed::IntoStatus for Option<Status> {
    #[inline]
    fn into_status(self) -> Status {
        self.unwrap_or(Status::Failure)
    }
}

/// Stable Rust's only spelling of `!`, so that `act(|_| todo!())` compiles.
type Never = <fn() -> ! as sealed::Returns>::Output;

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl Outcome for Never {}
impl sealed::IntoStatus for Never {
    fn into_status(self) -> Status {
        self
    }
}
