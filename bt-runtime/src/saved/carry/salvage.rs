//! Reading the data of a dropped record as the user's type `D`.

use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{self, EnumAccessDeserializer};
use serde::de::{DeserializeSeed, EnumAccess, Error, IntoDeserializer, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use crate::identity::Tag;

/// How `D` takes the data that has some name.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    None,
    /// It is an enum with a variant of that name.
    AsVariant,
    /// It takes any data.
    AsItIs,
}

impl Interest {
    /// Found out before the data is touched, since it can be read only once.
    pub fn of<'de, D: Deserialize<'de>>(name: &str) -> Self {
        let mut interest = Self::None;
        _ = D::deserialize(Question { name, answer: &mut interest });
        interest
    }
}

/// Notes what a type asks of it, and gives nothing.
struct Question<'a> {
    name: &'a str,
    answer: &'a mut Interest,
}

impl<'de> Deserializer<'de> for Question<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        *self.answer = Interest::AsItIs;
        visitor.visit_unit()
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_unit()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        if variants.contains(&self.name) {
            *self.answer = Interest::AsVariant;
        }
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// Reads a record that holds data, as the variant of `D` that has this name.
pub struct AsVariant<'a, D>(pub &'a str, pub PhantomData<D>);

impl<'de, D: Deserialize<'de>> DeserializeSeed<'de> for AsVariant<'_, D> {
    type Value = (Tag, D);

    fn deserialize<R: Deserializer<'de>>(self, record: R) -> Result<(Tag, D), R::Error> {
        record.deserialize_enum("Record", &["task", "control", "variable"], self)
    }
}

impl<'de, D: Deserialize<'de>> Visitor<'de> for AsVariant<'_, D> {
    type Value = (Tag, D);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the record of `{}`", self.0)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, record: A) -> Result<(Tag, D), A::Error> {
        let (tag, data) = record.variant()?;
        let renamed = EnumAccessDeserializer::new(Renamed(self.0, data));
        Ok((tag, D::deserialize(renamed)?))
    }
}

struct Renamed<'a, A>(&'a str, A);

impl<'de, A: VariantAccess<'de, Error: Error>> EnumAccess<'de> for Renamed<'_, A> {
    type Error = A::Error;
    type Variant = A;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, A), A::Error> {
        Ok((seed.deserialize(self.0.into_deserializer())?, self.1))
    }
}
