//! Finding what a file names in the registry.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bt_compiler::files::{TokenStream, is_path, nearest};
use bt_compiler::syntax::name_text;

use super::Linker;
use crate::files::Registry;
use crate::files::registry::{Entry, Parameter, Role};

impl Role {
    fn word(self) -> &'static str {
        match self {
            Self::Cond => "cond",
            Self::Act => "act",
            Self::Task => "task",
            Self::Custom => "custom",
            Self::Subtree => "subtree",
            Self::From => "from",
            Self::ForEach => "for_each",
            Self::Const => "const",
            Self::Case => "case",
        }
    }
}

impl<R: Registry> Linker<'_, R> {
    pub(super) fn entries(role: Role) -> impl Iterator<Item = (u32, &'static Entry)> + Clone {
        (0..).zip(R::__ENTRIES).filter(move |(_, entry)| entry.role == role)
    }

    /// The line for `name` and `maker`, by preference one with `arguments` parameters.
    pub(super) fn entry(
        &mut self,
        role: Role,
        name: &TokenStream,
        maker: Option<&TokenStream>,
        arguments: usize,
    ) -> Option<(u32, &'static Entry)> {
        let (text, maker_text) = (name_text(name), maker.map(name_text).unwrap_or_default());
        let named = Self::entries(role).filter(|(_, entry)| entry.name == text);
        let fitting = named.clone().filter(|(_, entry)| entry.maker == maker_text);
        if let Some(found) = fitting.min_by_key(|(_, entry)| entry.parameters.len() != arguments) {
            return Some(found);
        }
        let (word, is_type) =
            (role.word(), matches!(role, Role::Task | Role::Custom | Role::Subtree));
        let function = if is_type { maker } else { Some(name) };
        if let Some(expression) = function.filter(|function| !is_path(function)) {
            let message = "a closure or other Rust expression cannot be loaded: \
                give it a name in Rust, and add that to the registry";
            self.errors.add(expression, message);
        } else if let Some((_, other)) = named.min_by_key(|(_, entry)| entry.maker.is_empty()) {
            let by =
                |maker: &str| format!("`{}`", if maker.is_empty() { "Default" } else { maker });
            let message = format!(
                "the registry makes `{text}` with {}, not with {}",
                by(other.maker),
                by(&maker_text)
            );
            self.errors.add(maker.unwrap_or(name), message);
        } else if let Some(other) = R::__ENTRIES.iter().find(|entry| entry.name == text) {
            let message =
                format!("`{text}` is registered for `{}`, not for `{word}`", other.role.word());
            self.errors.add(name, message);
        } else {
            let own = self.names.iter().map(String::as_str).filter(|_| role == Role::Subtree);
            let advice = advice(&text, Self::entries(role).map(|(_, entry)| entry.name).chain(own));
            self.errors.add(name, format!("the registry has no `{word}({text})`{advice}"));
        }
        None
    }

    pub(super) fn find_type(written: &TokenStream) -> Option<usize> {
        let text = name_text(written);
        R::__TYPES.iter().position(|known| known.name == text)
    }

    pub(super) fn known_type(&mut self, written: &TokenStream) -> Option<usize> {
        let found = Self::find_type(written);
        if found.is_none() {
            let text = name_text(written);
            let advice = advice(&text, R::__TYPES.iter().map(|known| known.name));
            self.errors.add(
                written,
                format!(
                    "the registry has no type `{text}`, which `with({text});` would add{advice}"
                ),
            );
        }
        found
    }

    pub(super) fn parameter_text(parameter: Parameter) -> String {
        match parameter {
            Parameter::Value(number) => R::__TYPES[number].name.into(),
            Parameter::Shared(number) => format!("&{}", R::__TYPES[number].name),
            Parameter::Mutable(number) => format!("&mut {}", R::__TYPES[number].name),
            Parameter::Text => "&str".into(),
        }
    }

    pub(super) fn parameters_text(parameters: &[Parameter]) -> String {
        let each: Vec<_> = parameters.iter().map(|&one| Self::parameter_text(one)).collect();
        if each.is_empty() { "no arguments".into() } else { format!("`{}`", each.join(", ")) }
    }
}

pub(super) fn advice<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> String {
    nearest(name, known)
        .map(|nearest| format!(": the nearest name is `{nearest}`"))
        .unwrap_or_default()
}
