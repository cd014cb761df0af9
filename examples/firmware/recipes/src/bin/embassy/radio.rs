//! Stands for a HAL's driver, whose methods are `async` and take `&mut self`.

use embassy_time::Timer;

pub struct Radio {
    send_millis: core::slice::Iter<'static, u64>,
    /// How many messages went out whole.
    pub sent: u32,
}

pub struct Unplanned;

impl Radio {
    pub fn new(send_millis: &'static [u64]) -> Self {
        Self { send_millis: send_millis.iter(), sent: 0 }
    }

    pub async fn send(&mut self, _message: u16) -> Result<(), Unplanned> {
        Timer::after_millis(*self.send_millis.next().ok_or(Unplanned)?).await;
        self.sent += 1;
        Ok(())
    }
}
