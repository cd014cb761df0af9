/// What a `Loop` node takes its items from.
pub trait Queue: Clone {
    /// The items for one run. `None` for a shared queue, which is used up instead.
    fn items(&self) -> Option<VecDeque<Scalar>>;

    /// The next item of a shared queue.
    fn take_next(&mut self) -> Option<Scalar> {
        None
    }
}

impl<T: AsScalar> Queue for VecDeque<T> {
    fn items(&self) -> Option<VecDeque<Scalar>> {
        None
    }

    fn take_next(&mut self) -> Option<Scalar> {
        self.pop_front().map(|item| item.to_scalar())
    }
}

impl<T: AsScalar> Queue for Vec<T> {
    fn items(&self) -> Option<VecDeque<Scalar>> {
        Some(self.iter().map(T::to_scalar).collect())
    }
}

impl Queue for String {
    fn items(&self) -> Option<VecDeque<Scalar>> {
        Some(self.split_terminator(';').map(|item| Scalar::Text(item.into())).collect())
    }
}

impl Queue for Scalar {
    fn items(&self) -> Option<VecDeque<Scalar>> {
        self.to_text().items()
    }
}

/// The ports of [`Loop`].
pub struct LoopPorts<Q, T> {
    queue: Port<Q>,
    value: Port<T>,
    if_empty: Status,
    last_result: Port<Status>,
}

/// `LoopInt`, `LoopDouble`, `LoopBool` and `LoopString`: one round for each item, a tick apart.
pub struct Loop<Q: 'static, T: 'static> {
    ports: &'static LoopPorts<Q, T>,
    items: Option<VecDeque<Scalar>>,
    is_running: bool,
}

impl<Q, T> Loop<Q, T> {
    fn new(_: &Context, ports: &'static LoopPorts<Q, T>) -> Self {
        Self { ports, items: None, is_running: false }
    }
}

impl<Q: Queue, T: AsScalar> Loop<Q, T> {
    fn next_item(&mut self, context: &mut Context) -> Option<Scalar> {
        let queue = self.ports.queue;
        if !self.is_running && self.ports.last_result.get(context).is_none() {
            self.items = queue.get(context).expect("the queue of a loop is not set").items();
        }
        match &mut self.items {
            Some(items) => items.pop_front(),
            None => queue.entry(context)?.as_mut()?.take_next(),
        }
    }
}

impl<Q: Queue, T: AsScalar> Control<Context> for Loop<Q, T> {
    fn tick(&mut self, children: &mut impl Children<Context>, context: &mut Context) -> Status {
        if !children.is_running(0) {
            let Some(item) = self.next_item(context) else {
                self.is_running = self.ports.if_empty == Status::Running;
                return self.ports.if_empty;
            };
            self.ports.value.assign(context, &item);
        }
        self.is_running = children.tick(0, context) != Status::Failure;
        if self.is_running { Status::Running } else { Status::Failure }
    }

    fn halt(&mut self, _: &mut Context) {
        self.is_running = false;
    }
}
