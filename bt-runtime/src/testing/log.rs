//! Makes a tick again from its choices, in order to hear all of it.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::slice;

use super::Tick;
use super::host::{Driver, Heard, Host, Outcome, Setup};
use super::model::Model;

struct Log<'c> {
    choices: slice::Iter<'c, u32>,
    heard: Vec<(u32, Heard)>,
}

impl Driver for Log<'_> {
    fn choose(&mut self, _: u32, _: &[Outcome]) -> usize {
        self.choices.next().map_or(0, |&choice| choice as usize)
    }

    fn hear(&mut self, id: u32, heard: Heard) {
        self.heard.push((id, heard));
    }
}

pub fn tick_again(model: &Arc<Model>, setup: &Setup, bytes: &mut [u8], choices: &[u32]) -> Tick {
    let heard = Vec::with_capacity(choices.len() * 8);
    let log = RefCell::new(Log { choices: choices.iter(), heard });
    let status = Host { model, setup, driver: &log }.tick(bytes, None);
    Tick::new(model, log.into_inner().heard, bytes, status)
}
