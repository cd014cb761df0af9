/// What a port of a node is connected to.
#[derive(Clone)]
#[allow(dead_code)]
pub enum Port<T> {
    /// Nothing.
    Unset,
    /// A literal.
    Value(fn() -> T),
    /// A field of the context, to read and to write.
    Entry(fn(&Context) -> &Option<T>, fn(&mut Context) -> &mut Option<T>),
}

impl<T: Clone> Copy for Port<T> {}

#[allow(dead_code)]
impl<T: Clone> Port<T> {
    /// As `getInput`, but an entry is borrowed.
    #[must_use]
    pub fn get(self, context: &Context) -> Option<Cow<'_, T>> {
        match self {
            Self::Unset => None,
            Self::Value(make) => Some(Cow::Owned(make())),
            Self::Entry(read, _) => read(context).as_ref().map(Cow::Borrowed),
        }
    }

    /// As `getInput`: a copy, for a number or for a value to keep.
    #[must_use]
    pub fn cloned(self, context: &Context) -> Option<T> {
        self.get(context).map(Cow::into_owned)
    }

    /// The entry, to change in place. `None` unless the port is connected to one.
    pub fn entry(self, context: &mut Context) -> Option<&mut Option<T>> {
        if let Self::Entry(_, write) = self { Some(write(context)) } else { None }
    }

    /// As `setOutput`. It does nothing unless the port is connected to an entry.
    pub fn set(self, context: &mut Context, value: T) {
        if let Some(entry) = self.entry(context) {
            *entry = Some(value);
        }
    }
}
