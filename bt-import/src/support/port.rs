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
    /// As `getInput`.
    #[must_use]
    pub fn get(self, context: &Context) -> Option<T> {
        match self {
            Self::Unset => None,
            Self::Value(make) => Some(make()),
            Self::Entry(read, _) => read(context).clone(),
        }
    }

    /// As `setOutput`. It does nothing unless the port is connected to an entry.
    pub fn set(self, context: &mut Context, value: T) {
        if let Self::Entry(_, write) = self {
            *write(context) = Some(value);
        }
    }
}
