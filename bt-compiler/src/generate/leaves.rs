//! How the machine gets at the user's functions and types: the one thing in which the forms differ.

use std::collections::HashMap;

use bt_kinds::{Kind, Operand};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::bundle::{Key, Path, bundled_type};
use super::calls::{
    cloner, closure, comparer, pattern, subtree_arguments, subtree_borrows, tuple_of, written_type,
};
use super::checked::call_with_any;
use super::env::variable_name;
use super::members::clean_up_name;
use super::number;
use super::rust::{case_index, fixed_in_machine, located_at};
use super::values::{function_name, has_function};
use crate::tree::{Borrow, Need, NodeId, Role, Source, Tree, Unit, Value, VariableId};

pub struct Leaves<'t> {
    tree: &'t Tree,
    /// Of the first node that needs the trait. Every use has that span, so that rustc reports a
    /// missing trait once.
    clock: Span,
    random: Span,
    form: Form,
}

pub enum Form {
    Named {
        context: TokenStream,
        /// By which some types go.
        aliases: HashMap<NodeId, TokenStream>,
        /// The type that has the functions of `values.rs`.
        root: TokenStream,
    },
    Inline(HashMap<Key, Path>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum TaskCall {
    Start,
    Tick,
    Halt,
}

/// The machine's locals for some variables, as a tuple.
fn lent(borrows: &[Borrow]) -> TokenStream {
    tuple_of(borrows, |variable, borrow| {
        let name = variable_name(variable);
        quote!(#borrow *#name)
    })
}

impl<'t> Leaves<'t> {
    pub fn is_named(&self) -> bool {
        matches!(self.form, Form::Named { .. })
    }

    pub fn new(tree: &'t Tree, form: Form) -> Self {
        let [clock, random] = [Need::Clock, Need::Random].map(|need| {
            tree.first_to_need(need).map_or_else(Span::call_site, |node| located_at(node.span))
        });
        Self { tree, clock, random, form }
    }

    pub fn path(&self, key: Key) -> Option<&Path> {
        match &self.form {
            Form::Named { .. } => None,
            Form::Inline(paths) => paths.get(&key),
        }
    }

    fn held(&self, key: Key) -> Option<&TokenStream> {
        self.path(key).map(|path| &path.value)
    }

    pub fn variable_type(&self, variable: VariableId) -> TokenStream {
        match self.form {
            Form::Named { .. } => written_type(self.tree, variable),
            Form::Inline(_) => bundled_type(variable),
        }
    }

    /// The variable that the node declares, as an `Option<&dyn Debug>`.
    pub fn shown(&self, id: NodeId) -> TokenStream {
        let variable = self.tree[id].operands.variable.unwrap_or_default();
        let name = variable_name(variable);
        match self.held(Key::Show(variable)) {
            Some(show) => quote!((#show)(&*#name)),
            None => quote!(__bt::Shown(&*#name).get()),
        }
    }

    /// The type that the node names, if any.
    pub fn rust_type(&self, id: NodeId) -> TokenStream {
        let node = &self.tree[id];
        if node.operand() == Operand::Future {
            return quote!(__bt::FutureMark);
        }
        let key = node.value().map_or(Key::Subtree(id), |value| Key::Value(value.id));
        let held = match (&self.form, &node.operands.rust_type) {
            (_, None) => return TokenStream::new(),
            (Form::Named { aliases, .. }, Some(written)) => {
                return aliases.get(&id).unwrap_or(written).clone();
            }
            (Form::Inline(paths), Some(_)) => paths.get(&key).map(|path| &path.rust_type),
        };
        match node.value().filter(|value| !value.needs_closure()).map(|value| value.role) {
            Some(Role::Task) => quote!(<#held as __bt::MakesTask<__C>>::Task),
            Some(Role::Control) => quote!(<#held as __bt::NamesControl<__C>>::Control),
            None if node.value().is_none() => quote!(<#held as __bt::NamesSubtree<__C>>::Tree),
            _ => quote!(<#held as __bt::Names>::Type),
        }
    }

    /// Evaluates a value of the node, with an `index` and a comma before its variables if it takes
    /// one. A duration comes as a `Period`.
    pub fn value(&self, id: NodeId, value: &Value, index: &TokenStream) -> TokenStream {
        let is_named = matches!(self.form, Form::Named { .. });
        if value.needs_closure() || is_named && has_function(value) {
            return self.through_function(id, value, index);
        }
        let own = self.without_arguments(id, value, &quote!(__watch));
        let is_read = value.role == Role::Number(Unit::Duration) && value.function().is_some();
        if is_read { quote!(__bt::Period::new(#own)) } else { own }
    }

    /// A duration that is read from the context comes as a `Duration`.
    pub fn without_arguments(&self, id: NodeId, value: &Value, watch: &TokenStream) -> TokenStream {
        let (row, keyword) = (number(id), located_at(self.tree[id].span));
        let (held, written) = (self.held(Key::Value(value.id)), value.function());
        match value.role {
            Role::Condition => {
                let function = held.map(|held| quote!(__bt::held_cond(#held))).or(written.cloned());
                quote_spanned!(keyword=> __bt::cond(#row, #watch, __ctx, #function))
            }
            Role::Action => {
                let function = held.map(|held| quote!(__bt::held_act(#held))).or(written.cloned());
                quote_spanned!(keyword=> __bt::act(#row, #watch, __ctx, #function))
            }
            Role::Case if held.is_some() => quote!(__bt::read(__ctx, #held)),
            Role::Case => {
                let index = case_index(self.tree, id);
                quote!({ let __value = __bt::read(__ctx, #written); #index })
            }
            Role::Task => match (held, written, self.rust_type(id)) {
                (Some(held), ..) => quote!(__bt::MakesTask::make(#held, &*__ctx)),
                (None, Some(make), task) => quote!(__bt::read::<#task, _>(__ctx, #make)),
                (None, None, task) => quote!(<#task as __bt::DefaultTask>::make()),
            },
            Role::Control => {
                let control = self.rust_type(id);
                quote!(<#control as __bt::Default>::default())
            }
            Role::Number(unit) => number_value(value, unit, held),
            Role::CleanUp | Role::Subtree | Role::Variable(_) | Role::Future | Role::Argument => {
                TokenStream::new()
            }
        }
    }

    /// The path of the value's function, in the named form.
    fn function(&self, id: NodeId, value: &Value) -> Option<TokenStream> {
        let Form::Named { root, .. } = &self.form else {
            return None;
        };
        let name = function_name(id, value);
        Some(quote!(#root::#name))
    }

    fn through_function(&self, id: NodeId, value: &Value, index: &TokenStream) -> TokenStream {
        let (row, variables) = (number(id), lent(&value.borrows()));
        if value.is_task_with() {
            let task = self.rust_type(id);
            return quote!(<#task as __bt::DefaultTask>::make());
        }
        let held = self.held(Key::Value(value.id));
        let call = match self.function(id, value) {
            Some(function) => quote!(#function(__ctx, #index #variables)),
            None if matches!(value.role, Role::Task | Role::Control) => {
                quote!(__bt::Makes::make(#held, &*__ctx, #variables))
            }
            None if value.role == Role::CleanUp => {
                let name = clean_up_name(id);
                quote!(if let __bt::Some(__clean_up) = &mut __memory.#name { __clean_up(__ctx, #variables) })
            }
            None => quote!((#held)(__ctx, #index #variables)),
        };
        match value.role {
            Role::Condition => {
                quote!(__bt::cond(#row, __watch, __ctx, #[inline(always)] |__ctx| #call))
            }
            Role::Action => {
                quote!(__bt::act(#row, __watch, __ctx, #[inline(always)] |__ctx| #call))
            }
            Role::Number(Unit::Duration) => quote!(__bt::Period::new(#call)),
            Role::Future => quote!(__bt::FutureMark),
            Role::CleanUp
            | Role::Case
            | Role::Task
            | Role::Control
            | Role::Subtree
            | Role::Variable(_)
            | Role::Argument
            | Role::Number(_) => call,
        }
    }

    /// Calls a method of the node's task, to which `task` refers.
    pub fn call_task(
        &self,
        id: NodeId,
        call: TaskCall,
        task: &TokenStream,
        context: &TokenStream,
    ) -> TokenStream {
        let (own, row) = (self.rust_type(id), number(id));
        let reach = quote!(__bt::Watch::reach(__watch, #row););
        if let Some(future) = self.tree[id].future() {
            let given = Self::given_to_future(id, future);
            return match call {
                TaskCall::Start => quote!(__bt::start_future(#given)),
                TaskCall::Tick => quote!({ #reach __bt::tick_future(#given) }),
                TaskCall::Halt => quote!(__bt::drop_future(#row, __watch)),
            };
        }
        let Some(value) = self.tree[id].value().filter(|value| value.is_task_with()) else {
            let method = match call {
                TaskCall::Start => quote!(StartTask),
                TaskCall::Tick => quote!(TickTask(#row, __watch)),
                TaskCall::Halt => quote!(HaltTask),
            };
            return quote!(__bt::task::<#own, #context>(#task, __ctx, __bt::#method));
        };
        let variables = lent(&value.borrows());
        let method = match call {
            TaskCall::Start => quote!(Start(#variables)),
            TaskCall::Tick => quote!(Tick(#variables, __bt::Watch::schedule(&__watch))),
            TaskCall::Halt => quote!(Halt),
        };
        let made = match self.function(id, value) {
            Some(function) => quote!(#function(#task, __ctx, __bt::Call::#method)),
            None => {
                self.call_held_task(id, call, task, self.held(Key::Value(value.id)), &variables)
            }
        };
        if call == TaskCall::Tick { quote!({ #reach #made }) } else { made }
    }

    /// The same for a `TaskWith` of the inline form, whose halt has no leaves.
    fn call_held_task(
        &self,
        id: NodeId,
        call: TaskCall,
        task: &TokenStream,
        held: Option<&TokenStream>,
        variables: &TokenStream,
    ) -> TokenStream {
        let path = self.tree[id].value().and_then(|value| self.path(Key::Value(value.id)));
        let leaf = path.map(|path| &path.rust_type);
        match call {
            TaskCall::Start => quote!(__bt::CallsTask::call(#held, __ctx, #task, true, #variables)),
            TaskCall::Tick => {
                quote!(__bt::tick_held_task(#held, #task, __watch, __ctx, #variables))
            }
            TaskCall::Halt => quote!(<#leaf as __bt::HaltsTask<__C>>::halt(#task, __ctx)),
        }
    }

    /// The row, the hook, the watch, the context and the variables.
    fn given_to_future(id: NodeId, future: &Value) -> TokenStream {
        let variables = future.borrows().into_iter().map(|each| variable_name(each.variable));
        let row = number(id);
        quote!(#row, __hook, __watch, __ctx, &[#(&*#variables),*])
    }

    /// An `Option` of the value for the node's variable.
    pub fn await_value(&self, id: NodeId, is_pending: &TokenStream) -> TokenStream {
        let node = &self.tree[id];
        let given = node.future().map(|future| Self::given_to_future(id, future));
        let poll = quote!(__bt::await_value(#given, &mut #is_pending));
        if node.kind == Kind::With { poll } else { quote!(__bt::Option::flatten(#poll)) }
    }

    /// Whether the variable equals `__value`.
    pub fn is_unchanged(&self, variable: VariableId) -> TokenStream {
        let compare = self.held(Key::Compare(variable)).cloned();
        let (compare, name) =
            (compare.unwrap_or_else(|| comparer(self.tree, variable)), variable_name(variable));
        quote!((#compare)(&*#name, &__value))
    }

    /// What makes the node's future, if it is one. The inline form needs `__leaves` for that.
    pub fn future_maker(&self, id: NodeId) -> Option<TokenStream> {
        let value = self.tree[id].future()?;
        let Form::Named { context, .. } = &self.form else {
            let held = self.held(Key::Value(value.id));
            return Some(quote!(__bt::Clone::clone(#held)));
        };
        let closure = closure(self.tree, id, value);
        let maker = call_with_any(self.tree, id, value, &quote!(((#closure).0)));
        Some(quote!({ let __context = __bt::Context::<#context>::NEW; #maker }))
    }

    pub fn tick_subtree(&self, id: NodeId, guest: &TokenStream) -> TokenStream {
        let (subtree, shared) = (self.rust_type(id), quote!(#guest, __ctx));
        let Some(value) = self.tree[id].value() else {
            return quote!(__bt::subtree::<#subtree, _, _, _>(#shared));
        };
        if let Some(Path { rust_type, .. }) = self.path(Key::Value(value.id)) {
            let variables = lent(&subtree_borrows(value));
            return quote!(<#rust_type as __bt::TicksSubtree<__C, _>>::tick(#shared, #variables));
        }
        let (pattern, variables, arguments) =
            (pattern(self.tree, value), lent(&value.borrows()), subtree_arguments(value));
        quote!({
            let #pattern = #variables;
            __bt::subtree_with::<#subtree, _, _, _>(#shared, #arguments)
        })
    }

    /// A tuple of clones of the variables that the node uses.
    pub fn clones(&self, id: NodeId) -> TokenStream {
        tuple_of(&Borrow::all(self.tree[id].uses()), |variable, _| {
            let clone = self.held(Key::Clone(id, variable)).cloned();
            let (clone, name) =
                (clone.unwrap_or_else(|| cloner(self.tree, id, variable)), variable_name(variable));
            quote!((#clone)(&*#name))
        })
    }

    pub fn now(&self) -> TokenStream {
        match self.held(Key::Need(Need::Clock)) {
            Some(held) => quote!(__bt::read(__ctx, #held)),
            None => quote_spanned!(self.clock=> __bt::now(__ctx)),
        }
    }

    pub fn next_u32(&self) -> TokenStream {
        match self.held(Key::Need(Need::Random)) {
            Some(held) => quote!(#held(__ctx)),
            None => quote_spanned!(self.random=> __bt::next_u32(__ctx)),
        }
    }
}

fn number_value(value: &Value, unit: Unit, held: Option<&TokenStream>) -> TokenStream {
    let function = match (held, &value.source) {
        (None, Source::Function(written)) => written,
        (Some(held), Source::Function(_)) => held,
        (Some(held), _) => return quote!(__bt::read(__ctx, #held)),
        (None, _) => return fixed_in_machine(value),
    };
    let rust_type = unit.rust_type();
    quote!(__bt::read::<#rust_type, _>(__ctx, #function))
}
