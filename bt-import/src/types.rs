//! Finds one Rust type for each set of ports and entries that are connected.

use indexmap::IndexMap;

use crate::names::Names;
use crate::report::{Place, Warnings};

#[derive(Clone, PartialEq)]
pub enum Type {
    Text,
    Bool,
    Integer(&'static str),
    Float(&'static str),
    Milliseconds,
    /// A C++ type that becomes a stub.
    Other(String),
}

impl Type {
    /// `None` for a port that takes anything.
    fn from_cpp(written: &str) -> Option<Self> {
        let name = written.trim().replace("std::", "").replace("__cxx11::", "");
        Some(match name.strip_suffix("_t").unwrap_or(&name) {
            "" | "void" | "BT::Any" | "BT::AnyTypeAllowed" => return None,
            "string" => Self::Text,
            name if name.starts_with("basic_string<char") => Self::Text,
            "bool" => Self::Bool,
            "int8" | "signed char" => Self::Integer("i8"),
            "int16" | "short" => Self::Integer("i16"),
            "int32" | "int" => Self::Integer("i32"),
            "int64" | "long" | "long long" => Self::Integer("i64"),
            "uint8" | "unsigned char" => Self::Integer("u8"),
            "uint16" | "unsigned short" => Self::Integer("u16"),
            "uint32" | "unsigned" | "unsigned int" => Self::Integer("u32"),
            "uint64" | "unsigned long" | "unsigned long long" | "size" => Self::Integer("u64"),
            "float" => Self::Float("f32"),
            "double" => Self::Float("f64"),
            "chrono::milliseconds" => Self::Milliseconds,
            _ => Self::Other(name),
        })
    }

    /// The text as a Rust constant, if it is a value of this type.
    pub fn constant(&self, text: &str) -> Option<String> {
        let number = text.trim();
        match self {
            Self::Text | Self::Other(_) => Some(format!("{text:?}")),
            Self::Bool => boolean(number).map(|value| value.to_string()),
            Self::Milliseconds => Some(match number.parse::<u64>().ok()? {
                time if time % 1000 == 0 => format!("Duration::from_secs({})", time / 1000),
                time => format!("Duration::from_millis({time})"),
            }),
            Self::Integer(name) => {
                let (value, bits) = (number.parse::<i128>().ok()?, name[1..].parse::<u32>().ok()?);
                let least = if name.starts_with('i') { -1 << (bits - 1) } else { 0 };
                (least..least + (1 << bits)).contains(&value).then(|| value.to_string())
            }
            Self::Float(name) => {
                // Nav2's models write this default as C++.
                let number = if number.ends_with(">::infinity()") && !number.starts_with('-') {
                    "inf"
                } else {
                    number
                };
                let value = match *name {
                    "f32" => format!("{:?}", number.parse::<f32>().ok()?),
                    _ => format!("{:?}", number.parse::<f64>().ok()?),
                };
                Some(match &*value {
                    "inf" => format!("{name}::INFINITY"),
                    "-inf" => format!("{name}::NEG_INFINITY"),
                    "NaN" => format!("{name}::NAN"),
                    _ => value,
                })
            }
        }
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// The type of one port or entry.
#[derive(Clone, Copy)]
pub struct TypeId(usize);

#[derive(Default)]
pub struct Types {
    /// Each leads to the first of its set.
    links: Vec<usize>,
    declared: Vec<(TypeId, String, Place)>,
    literals: Vec<(TypeId, String, Place)>,
    printed: Vec<(TypeId, Place)>,
    found: Vec<Option<Type>>,
    /// The Rust name of each C++ type that has a stub.
    pub stubs: IndexMap<String, String>,
}

impl Types {
    pub fn add(&mut self) -> TypeId {
        self.links.push(self.links.len());
        TypeId(self.links.len() - 1)
    }

    fn first(&self, TypeId(mut id): TypeId) -> usize {
        while self.links[id] != id {
            id = self.links[id];
        }
        id
    }

    pub fn connect(&mut self, a: TypeId, b: TypeId) {
        let (first_a, first_b) = (self.first(a), self.first(b));
        for id in [first_a, first_b, a.0, b.0] {
            self.links[id] = first_a.min(first_b);
        }
    }

    pub fn declare(&mut self, id: TypeId, cpp: &str, at: &Place) {
        self.declared.push((id, cpp.into(), at.clone()));
    }

    pub fn must_hold(&mut self, id: TypeId, text: &str, at: &Place) {
        self.literals.push((id, text.into(), at.clone()));
    }

    /// A built-in node reads it through `ToString`.
    pub fn must_print(&mut self, id: TypeId, at: &Place) {
        self.printed.push((id, at.clone()));
    }

    /// Where the demands on a set clash it becomes text, which can hold any of them.
    pub fn solve(&mut self, names: &mut Names, warnings: &mut Warnings) {
        let mut found = vec![None; self.links.len()];
        let mut first_declared = vec![None; self.links.len()];
        let mut give_up = |found: &mut Option<Type>, at: &Place, reason: String| {
            *found = Some(Type::Text);
            warnings.add(at, format!("{reason}, so the ports and entries concerned are text"));
        };
        for (id, cpp, at) in &self.declared {
            let (set, Some(new)) = (self.first(*id), Type::from_cpp(cpp)) else { continue };
            let (old_cpp, old_at) = *first_declared[set].get_or_insert((cpp, at));
            if *found[set].get_or_insert_with(|| new.clone()) != new && old_cpp != cpp {
                let reason = format!("this `{cpp}` is connected to a `{old_cpp}` ({old_at})");
                give_up(&mut found[set], at, reason);
            }
        }
        for (id, text, at) in &self.literals {
            let found = &mut found[self.first(*id)];
            if found.as_ref().is_some_and(|found| found.constant(text).is_none()) {
                give_up(found, at, format!("`{text}` is not a value of its port's type"));
            }
        }
        for (id, at) in &self.printed {
            let found = &mut found[self.first(*id)];
            if matches!(found, Some(Type::Other(_) | Type::Milliseconds)) {
                give_up(found, at, "this node cannot read the type of its entry".into());
            }
        }
        for found in found.iter().flatten() {
            if let Type::Other(cpp) = found {
                self.stubs.entry(cpp.clone()).or_insert_with(|| {
                    let paths = cpp.split(['<', '>', ',']);
                    let last: Vec<_> = paths.filter_map(|path| path.rsplit("::").next()).collect();
                    names.camel(&last.join(" "))
                });
            }
        }
        self.found = found;
    }

    pub fn of(&self, id: TypeId) -> &Type {
        self.found[self.first(id)].as_ref().unwrap_or(&Type::Text)
    }

    pub fn uses(&self, wanted: &Type) -> bool {
        self.found.iter().flatten().any(|found| found == wanted)
    }

    pub fn name(&self, id: TypeId) -> &str {
        match self.of(id) {
            Type::Text => "String",
            Type::Bool => "bool",
            Type::Integer(name) | Type::Float(name) => name,
            Type::Milliseconds => "Duration",
            Type::Other(cpp) => &self.stubs[cpp],
        }
    }

    /// The text as an expression of the type [`Self::name`].
    pub fn value(&self, id: TypeId, text: &str) -> String {
        let constant = self.of(id).constant(text).expect("`solve` has checked every literal");
        match self.of(id) {
            Type::Text => format!("{constant}.into()"),
            Type::Other(_) => format!("{}::parse({constant})", self.name(id)),
            _ => constant,
        }
    }
}
