//! Answers for the stubs, and a record of their calls.

use std::cell::RefCell;
use std::collections::HashMap;

use bt_runtime::Status;

thread_local! {
    static ANSWERS: RefCell<HashMap<String, Vec<char>>> = RefCell::default();
    static CALLS: RefCell<Vec<&'static str>> = RefCell::default();
}

/// `A=RF` makes `A` run once and fail from then on. A stub that is not named succeeds.
pub fn answer(answers: &str) {
    let each = answers.split_whitespace().map(|answer| answer.split_once('=').unwrap());
    ANSWERS.set(each.map(|(name, letters)| (name.into(), letters.chars().collect())).collect());
}

pub fn calls() -> Vec<&'static str> {
    CALLS.take()
}

pub fn call<T: Answer>(name: &'static str) -> T {
    CALLS.with_borrow_mut(|calls| calls.push(name));
    T::from_letter(ANSWERS.with_borrow_mut(|answers| match answers.get_mut(name) {
        Some(letters) if letters.len() > 1 => letters.remove(0),
        Some(letters) => letters[0],
        None => 'S',
    }))
}

pub trait Answer {
    fn from_letter(letter: char) -> Self;
}

impl Answer for () {
    fn from_letter(_: char) {}
}

impl Answer for bool {
    fn from_letter(letter: char) -> Self {
        letter == 'S'
    }
}

impl Answer for Status {
    fn from_letter(letter: char) -> Self {
        match letter {
            'S' => Self::Success,
            'F' => Self::Failure,
            _ => Self::Running,
        }
    }
}
