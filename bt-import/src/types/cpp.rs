//! The Rust type for a C++ one, and its literals.

#[derive(Clone, PartialEq)]
pub enum Type {
    Text,
    Bool,
    Integer(&'static str),
    Float(&'static str),
    Milliseconds,
    /// A `std::vector`.
    List(Box<Type>),
    /// A `SharedQueue`, which a loop uses up.
    Queue(Box<Type>),
    /// A number or a text, for an entry of scripts that no model types.
    Scalar,
    /// A C++ type that becomes a stub.
    Other(String),
}

impl Type {
    /// `None` for a port that takes anything.
    pub fn from_cpp(written: &str) -> Option<Self> {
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
            _ => Self::container(&name).unwrap_or(Self::Other(name)),
        })
    }

    fn container(name: &str) -> Option<Self> {
        let item = |prefix| {
            let first = name.strip_prefix(prefix)?.split([',', '>']).next()?;
            // A container of containers stays a stub, and this goes no deeper.
            let is_plain = !first.trim_start_matches("basic_string<").contains('<');
            Self::from_cpp(is_plain.then_some(first)?).filter(Self::is_scalar).map(Box::new)
        };
        let queue =
            ["shared_ptr<deque<", "BT::SharedQueue<", "SharedQueue<"].into_iter().find_map(item);
        queue.map(Self::Queue).or_else(|| item("vector<").map(Self::List))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Text | Self::Bool | Self::Integer(_) | Self::Float(_) | Self::Scalar)
    }

    pub fn is_iterable(&self) -> bool {
        matches!(self, Self::Text | Self::Scalar | Self::List(_) | Self::Queue(_))
    }

    /// The text as a Rust expression, if it is a value of this type. That of a stub is its text.
    pub fn value(&self, text: &str) -> Option<String> {
        let number = text.trim();
        match self {
            Self::Other(_) => Some(format!("{text:?}")),
            Self::Text => Some(if text.is_empty() {
                "String::new()".into()
            } else {
                format!("{text:?}.into()")
            }),
            Self::Scalar => Some(format!("Text({})", Self::Text.value(text)?)),
            Self::List(_) | Self::Queue(_) if text.starts_with("json:") => None,
            Self::List(item) | Self::Queue(item) => {
                let items = text.split_terminator(';').map(|text| item.value(text));
                let into = if matches!(self, Self::Queue(_)) { ".into()" } else { "" };
                Some(format!("vec![{}]{into}", items.collect::<Option<Vec<_>>>()?.join(", ")))
            }
            Self::Bool => boolean(number).map(|value| value.to_string()),
            Self::Milliseconds => Some(match u64::try_from(whole(number)?).ok()? {
                time if time % 1000 == 0 => format!("Duration::from_secs({})", time / 1000),
                time => format!("Duration::from_millis({time})"),
            }),
            Self::Integer(name) => {
                let (value, bits) = (whole(number)?, name[1..].parse::<u32>().ok()?);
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

/// `1000.0` too.
pub fn whole(text: &str) -> Option<i128> {
    let (digits, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    digits.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
