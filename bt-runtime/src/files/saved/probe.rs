//! Saving a registered type if it has serde's traits, and an error if it has not.

use core::any::type_name;

use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize, Serializer, de, ser};

use crate::files::probe::Probe;
use crate::machine::storage::Machine;
use crate::saved::{
    Fingerprint, Fingerprinted, Load, Save, SeqAccess, SerializeSeq, Sink, Source, Summarize,
    Summary,
};
use crate::shape::table::Scope;

const LACKS: &str = "cannot be saved or loaded: derive `Serialize` and `Deserialize` for it";

/// A subtree's root has the number `base`.
pub trait LacksSerde<T> {
    const FINGERPRINT: Option<Fingerprint> = None;

    fn write<S: Serializer>(_: &T, _: S) -> Result<S::Ok, S::Error> {
        Err(ser::Error::custom(format_args!("`{}` {LACKS}", type_name::<T>())))
    }

    fn read<'de, D: Deserializer<'de>>(_: D) -> Result<T, D::Error> {
        Err(de::Error::custom(format_args!("`{}` {LACKS}", type_name::<T>())))
    }

    fn summarize_guest(_: &T, _base: u32, _: &mut Summary<'_>) {}

    fn write_guest<S: SerializeSeq>(_: &T, _base: u32, sink: &mut Sink<S>) {
        sink.fail(format_args!("`{}` {LACKS}", type_name::<T>()));
    }

    fn read_guest<'de, A: SeqAccess<'de>>(
        _: &mut T,
        _base: u32,
        _: &mut Source<A>,
    ) -> Result<(), A::Error> {
        Err(de::Error::custom(format_args!("`{}` {LACKS}", type_name::<T>())))
    }
}

impl<T> LacksSerde<T> for Probe<T> {}

impl<T: Serialize + DeserializeOwned> Probe<T> {
    pub fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        value.serialize(serializer)
    }

    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::deserialize(deserializer)
    }
}

impl<T: Machine<Root: Save + for<'de> Load<'de>> + Fingerprinted> Probe<T> {
    pub const FINGERPRINT: Option<Fingerprint> = Some(T::FINGERPRINT);

    pub fn summarize_guest(tree: &T, base: u32, summary: &mut Summary<'_>) {
        let own = tree.__storage();
        T::Root::summarize(Some(&own.root), &own.memory, Scope::new(T::TABLE, base), summary);
    }

    pub fn write_guest<S: SerializeSeq>(tree: &T, base: u32, sink: &mut Sink<S>) {
        let own = tree.__storage();
        T::Root::save(Some(&own.root), &own.memory, Scope::new(T::TABLE, base), sink);
    }

    pub fn read_guest<'de, A: SeqAccess<'de>>(
        tree: &mut T,
        base: u32,
        source: &mut Source<A>,
    ) -> Result<(), A::Error> {
        let own = tree.__storage_mut();
        own.root.load(&mut own.memory, Scope::new(T::TABLE, base), source)
    }
}
