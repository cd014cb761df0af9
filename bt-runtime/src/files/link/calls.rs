//! What a node asks of the user's code.

use alloc::format;
use alloc::vec::Vec;

use bt_compiler::files::TokenStream;
use bt_compiler::syntax::name_text;
use bt_compiler::tree::{Borrow, Node, NodeId, Source, Tree, VariableType};
use bt_kinds::{Filling, Kind, Operand as Written};

use super::{Linker, Scope, Variable};
use crate::files::Registry;
use crate::files::call::{Argument, Call, Cloned};
use crate::files::registry::{Entry, Parameter, Role};

const FUTURE: &str = "a `future` cannot be loaded: use a `task`";

impl<R: Registry> Linker<'_, R> {
    pub(super) fn call(&mut self, scope: &mut Scope<'_>, id: NodeId) -> Option<Call> {
        let written = &scope.tree[id];
        let role = match written.operand() {
            Written::Condition => Role::Cond,
            Written::Action => Role::Act,
            Written::Task => Role::Task,
            Written::Control => Role::Custom,
            Written::Variable(filling) => return self.declare(scope, id, filling),
            Written::CleanUp => return self.clean_up(scope, written),
            Written::Future => {
                self.errors.add(&written.span, FUTURE);
                return None;
            }
            Written::None
            | Written::Subtree
            | Written::Duration
            | Written::Count
            | Written::OptionalCount
            | Written::Quorum
            | Written::Matched => return None,
        };
        Some(self.entry_call(scope, written, role)?.0)
    }

    /// It gets its slot once the whole tree is known.
    pub(super) fn entry_call(
        &mut self,
        scope: &Scope<'_>,
        written: &Node,
        role: Role,
    ) -> Option<(Call, &'static Entry)> {
        let function = written.value().and_then(|value| value.function());
        let arguments = written.value().map_or(&[][..], |value| &value.arguments);
        let (name, maker) = match &written.operands.rust_type {
            Some(name) => (name, function),
            None => (function?, None),
        };
        let found = self.entry(role, name, maker, arguments.len());
        let parameters = found.map(|(_, entry)| entry.parameters);
        let arguments = self.arguments(scope, maker.unwrap_or(name), parameters, arguments)?;
        let (entry, line) = found?;
        Some((Call::Entry { entry, slot: 0, arguments }, line))
    }

    /// Whether the node declares a variable that is the same in every run.
    pub(super) fn is_constant(&self, tree: &Tree, id: NodeId) -> bool {
        let (Some(variable), Some(value)) = (tree[id].operands.variable, tree[id].value()) else {
            return false;
        };
        match &tree.variables[variable].rust_type {
            VariableType::Written(_) => tree.has_constant_variable(id),
            // Only the subtree says whether it takes the value as `&mut`.
            VariableType::OfParameter { tree, index } => {
                let parameter = self.parameters_of(tree).and_then(|all| all.get(*index).copied());
                value.function().is_none()
                    && value.uses().is_empty()
                    && matches!(parameter, Some(Parameter::Shared(_)))
            }
        }
    }

    fn declare(&mut self, scope: &mut Scope<'_>, id: NodeId, filling: Filling) -> Option<Call> {
        let written = &scope.tree[id];
        let (variable, value) = (written.operands.variable?, written.value()?);
        let own_type = match &scope.tree.variables[variable].rust_type {
            VariableType::Written(written) => self.known_type(written),
            VariableType::OfParameter { tree, index } => {
                match self.parameters_of(tree).and_then(|all| all.get(*index).copied()) {
                    Some(Parameter::Shared(number) | Parameter::Mutable(number)) => Some(number),
                    _ => None,
                }
            }
        };
        let key = self.new_key();
        scope.variables[variable] = own_type.map(|own_type| Variable { key, own_type });
        if written.future().is_some() {
            self.errors.add(&value.span, FUTURE);
            return None;
        }
        if written.kind == Kind::WithLatest {
            self.new_key();
            if let Some(own) = own_type.map(|it| &R::__TYPES[it]).filter(|own| !own.has_eq) {
                let message =
                    format!("`with_latest` compares values, and `{}` is not `PartialEq`", own.name);
                self.errors.add(&scope.tree.variables[variable].name, message);
            }
        }
        let value = if let Source::Default = value.source {
            let own = &R::__TYPES[own_type?];
            if !own.has_default {
                let message = format!(
                    "`{}` does not implement `Default`: give the variable a value",
                    own.name
                );
                self.errors.add(&scope.tree.variables[variable].name, message);
            }
            Argument::Default(own_type?)
        } else {
            self.value(scope, value, own_type)?
        };
        Some(Call::Variable { key, own_type: own_type?, value, is_item: filling != Filling::Value })
    }

    fn clean_up(&mut self, scope: &Scope<'_>, written: &Node) -> Option<Call> {
        let (Call::Entry { entry, mut arguments, .. }, _) =
            self.entry_call(scope, written, Role::Act)?
        else {
            return None;
        };
        let mut clones = Vec::<Cloned>::new();
        for borrow in Borrow::all(written.value()?.uses()) {
            let Variable { key: from, own_type } = scope.variables[borrow.variable]?;
            if !R::__TYPES[own_type].is_clone {
                let message = format!(
                    "a clean-up gets a clone, and `{}` is not `Clone`",
                    R::__TYPES[own_type].name
                );
                self.errors.add(&written.value()?.span, message);
            }
            clones.push(Cloned { from, to: self.new_key(), own_type });
        }
        for argument in &mut arguments {
            if let Some(cloned) = clones.iter().find(|cloned| argument.key() == Some(cloned.from)) {
                *argument = Argument::Variable(cloned.to);
            }
        }
        let key = clones.last().map_or_else(|| self.new_key(), |last| last.to);
        Some(Call::CleanUp { entry, key, arguments, clones })
    }

    /// The index of the files' tree of that name.
    pub(super) fn own_tree(&self, name: &TokenStream) -> Option<usize> {
        self.defined.by_name.get(&name_text(name)).copied()
    }

    pub(super) fn guest_entry(name: &TokenStream) -> Option<&'static Entry> {
        let text = name_text(name);
        Some(Self::entries(Role::Subtree).find(|(_, entry)| entry.name == text)?.1)
    }

    /// Those of a subtree. An unknown name or type is reported elsewhere.
    pub(super) fn parameters_of(&self, name: &TokenStream) -> Option<Vec<Parameter>> {
        let Some(own) = self.own_tree(name) else {
            return Some(Self::guest_entry(name)?.parameters.into());
        };
        let parameters = self.defined.trees[own].parameters.iter().map(|parameter| {
            let passed = if parameter.is_mutable { Parameter::Mutable } else { Parameter::Shared };
            Some(passed(Self::find_type(&parameter.rust_type)?))
        });
        parameters.collect()
    }
}
