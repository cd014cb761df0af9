//! Finding what a file names in the registry.

use alloc::collections::btree_map::Entry as Found;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bt_compiler::files::{Defined, TokenStream, is_path, nearest};
use bt_compiler::syntax::name_text;

use super::Linker;
use crate::files::Registry;
use crate::files::registry::{Entry, Parameter, Role};

const MAX_ADVISED_NAMES: usize = 32;
const MAX_ADVISED_BYTES: usize = 100;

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
        } else if matches!(role, Role::Subtree | Role::Const) {
            self.report_undefined(role, name, &text);
        } else {
            let advice = self.advice(word, &text, Self::entries(role).map(|(_, entry)| entry.name));
            self.errors.add(name, format!("the registry has no `{word}({text})`{advice}"));
        }
        None
    }

    /// Of a subtree or a constant, which a file could define too.
    fn report_undefined(&mut self, role: Role, name: &TokenStream, text: &str) {
        let Defined { by_name, constants, is_incomplete, .. } = self.defined;
        // Its definition may be in what could not be read.
        if *is_incomplete || role == Role::Const && constants.contains_key(text) {
            return;
        }
        let (word, registered) = (role.word(), Self::entries(role).map(|(_, entry)| entry.name));
        let advice = if role == Role::Const {
            self.advice(word, text, registered.chain(constants.keys().map(String::as_str)))
        } else {
            self.advice(word, text, registered.chain(by_name.keys().map(String::as_str)))
        };
        let message = format!("no file defines `{text}`, and the registry has no `{word}({text})`");
        self.errors.add(name, message + &advice);
    }

    /// Each search compares with every known name, so their number and length are limited.
    pub(super) fn advice<'n>(
        &mut self,
        sort: &'static str,
        name: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> String {
        let has_room = self.advised.len() < MAX_ADVISED_NAMES && name.len() <= MAX_ADVISED_BYTES;
        let search = || nearest(name, known).map(|it| format!(": the nearest name is `{it}`"));
        match self.advised.entry((name.into(), sort)) {
            Found::Occupied(advice) => advice.get().clone(),
            Found::Vacant(room) if has_room => room.insert(search().unwrap_or_default()).clone(),
            Found::Vacant(_) => String::new(),
        }
    }

    pub(super) fn find_type(written: &TokenStream) -> Option<usize> {
        let text = name_text(written);
        R::__TYPES.iter().position(|known| known.name == text)
    }

    pub(super) fn known_type(&mut self, written: &TokenStream) -> Option<usize> {
        let found = Self::find_type(written);
        if found.is_none() {
            let text = name_text(written);
            let advice = self.advice("with", &text, R::__TYPES.iter().map(|known| known.name));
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
