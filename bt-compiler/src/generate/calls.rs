//! A value with arguments as a closure, which is the same in every form.
//!
//! The closure takes the context and a tuple of the variables that the value mentions. They keep
//! the user's names there, so that an editor finds their declarations. It is written where
//! `__context` is in scope, and its expression is a pair: the closure, and the `Type` of its result.

use bt_kinds::{Filling, Kind};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::env::borrow;
use super::rust::{any_fixed_value, case_index, located_at, start_of};
use crate::syntax::{is_written_closure, path_start};
use crate::tree::{
    Argument, Borrow, NodeId, Role, Source, Tree, Use, Value, VariableId, VariableType,
};

/// One parameter of a closure.
enum Parameter {
    Reference {
        is_mutable: bool,
        target: TokenStream,
    },
    /// An expression for its `Type`.
    Value(TokenStream),
    Tuple(Vec<Parameter>),
}

impl Value {
    /// The others are as simple as a function of the context, or a number.
    pub(super) fn needs_closure(&self) -> bool {
        match self.role {
            Role::Variable(_) | Role::CleanUp | Role::Future | Role::Argument => true,
            Role::Subtree => false,
            Role::Control => self.function().is_some(),
            Role::Condition | Role::Action | Role::Case | Role::Task | Role::Number(_) => {
                !self.arguments.is_empty() || matches!(self.source, Source::Variable(_))
            }
        }
    }

    /// Whether its arguments go to a `TaskWith`, whose closure also takes the task and whether to
    /// start it. The pair then has the `Type` of the arguments.
    pub(super) fn is_task_with(&self) -> bool {
        self.role == Role::Task && self.function().is_none() && !self.arguments.is_empty()
    }

    /// Whether its variables are needed for making the node's data, and not for each call of that.
    pub(super) fn is_read_when_made(&self) -> bool {
        !self.is_task_with() && self.role != Role::Future
    }

    pub(super) fn changes_context(&self) -> bool {
        matches!(self.role, Role::Action | Role::CleanUp) || self.is_task_with()
    }

    pub(super) fn has_index(&self) -> bool {
        self.role == Role::Variable(Filling::Items)
    }

    pub(super) fn borrows(&self) -> Vec<Borrow> {
        Borrow::all(self.uses())
    }

    /// What the closure returns, given the type of the node or of its variable.
    pub(super) fn result_type(&self, own: &TokenStream) -> TokenStream {
        match self.role {
            Role::Condition => quote!(__bt::bool),
            Role::Task if !self.is_task_with() => own.clone(),
            Role::Action | Role::Task | Role::Subtree => quote!(__bt::Status),
            Role::CleanUp => quote!(()),
            Role::Case => quote!(__bt::usize),
            Role::Control | Role::Variable(Filling::Value) => own.clone(),
            Role::Variable(_) => quote!(__bt::Option<#own>),
            Role::Future | Role::Argument => quote!(_),
            Role::Number(unit) => unit.rust_type(),
        }
    }
}

pub fn written_type(tree: &Tree, variable: VariableId) -> TokenStream {
    match &tree.variables[variable].rust_type {
        VariableType::Written(written) => written.clone(),
        VariableType::OfParameter { tree: subtree, index } => {
            let index = super::number(*index);
            quote_spanned!(located_at(tree.variables[variable].name.span())=> <#subtree as __bt::Parameter<#index>>::Owned)
        }
    }
}

/// A constant that says whether the node's variable is the same in every run, if it may be.
pub fn is_constant(
    tree: &Tree,
    id: NodeId,
    type_of_subtree: impl Fn(NodeId) -> TokenStream,
) -> Option<TokenStream> {
    let Some((subtree, index)) = tree.constant_argument(id) else {
        return tree.has_constant_variable(id).then(|| quote!(true));
    };
    let (subtree, index) = (type_of_subtree(subtree), super::number(index));
    Some(quote!(__bt::is_shared::<#subtree>(#index)))
}

/// A tuple of something for each of the borrows, given its `&` or `&mut`.
pub fn tuple_of(
    borrows: &[Borrow],
    item: impl Fn(VariableId, TokenStream) -> TokenStream,
) -> TokenStream {
    let items = borrows.iter().map(|each| item(each.variable, borrow(each.is_mutable)));
    quote!((#(#items,)*))
}

/// The type of a tuple of the borrows.
pub fn reference_types(tree: &Tree, borrows: &[Borrow]) -> TokenStream {
    tuple_of(borrows, |variable, borrow| {
        let target = written_type(tree, variable);
        quote!(#borrow #target)
    })
}

/// The pattern that names the value's variables as the user does.
pub fn pattern(tree: &Tree, value: &Value) -> TokenStream {
    tuple_of(&value.borrows(), |variable, _| {
        let mut name = name_in(value, variable);
        name.set_span(name.span().located_at(tree.variables[variable].name.span()));
        quote!(#name)
    })
}

fn name_in(value: &Value, variable: VariableId) -> Ident {
    let first = value.uses().into_iter().find(|used| used.variable == variable);
    first.map_or_else(|| format_ident!("_"), |used| used.name.clone())
}

/// The variables that a subtree is given, by the names of [`pattern`].
pub fn subtree_arguments(value: &Value) -> TokenStream {
    let names = value.arguments.iter().filter_map(Argument::variable).map(|used| &used.name);
    quote_spanned!(located_at(value.span)=> (#(#names,)*))
}

/// The same as borrows, with one for each argument.
pub fn subtree_borrows(value: &Value) -> Vec<Borrow> {
    let uses = value.arguments.iter().filter_map(Argument::variable);
    uses.map(|&Use { variable, is_mutable, .. }| Borrow { variable, is_mutable }).collect()
}

/// The function that clones a variable for the node's clean-up.
pub fn cloner(tree: &Tree, id: NodeId, variable: VariableId) -> TokenStream {
    let first = tree[id].uses().find(|used| used.variable == variable);
    let span = first.map_or_else(Span::call_site, |used| located_at(used.name.span()));
    let rust_type = written_type(tree, variable);
    // As a path, a missing `Clone` would be reported wherever its type goes.
    quote_spanned!(span=> (|__value: &#rust_type| __bt::clone_of::<#rust_type>(__value)))
}

/// The function that compares two values of the variable of a `with_latest`.
pub fn comparer(tree: &Tree, variable: VariableId) -> TokenStream {
    let rust_type = written_type(tree, variable);
    let is_equal =
        quote_spanned!(start_of(&rust_type)=> __bt::is_equal::<#rust_type>(__old, __new));
    quote!((|__old: &#rust_type, __new: &#rust_type| #is_equal))
}

/// The code for one argument.
struct Passing {
    /// Statements that run when the closure is made, and when it is called.
    when_made: TokenStream,
    when_called: TokenStream,
    passed: TokenStream,
    parameter: Parameter,
}

/// The code of a value that has arguments.
pub struct Evaluation {
    /// Statements that come before the variables have their names, and need `__context`.
    pub prepare: TokenStream,
    /// Statements that evaluate the arguments.
    pub arguments: TokenStream,
    /// Gives the value. For a `TaskWith` it gives the arguments.
    pub body: TokenStream,
    /// The type of the node, or of its variable.
    pub own: TokenStream,
}

pub fn own_type(tree: &Tree, id: NodeId) -> TokenStream {
    let operands = &tree[id].operands;
    let variable = operands.variable.map(|variable| written_type(tree, variable));
    variable.or(operands.rust_type.clone()).unwrap_or_default()
}

pub fn evaluation(tree: &Tree, id: NodeId, value: &Value) -> Evaluation {
    let own = own_type(tree, id);
    let passing = |(index, argument)| pass(tree, id, index, argument);
    let mut arguments: Vec<_> = value.arguments.iter().enumerate().map(passing).collect();
    let when_made: TokenStream = arguments.iter().map(|it| it.when_made.clone()).collect();
    let when_called: TokenStream = arguments.iter().map(|it| it.when_called.clone()).collect();
    if value.is_task_with() {
        let passed = arguments.iter().map(|argument| &argument.passed);
        let passed =
            if arguments.len() == 1 { quote!(#(#passed)*) } else { quote!((#(#passed),*)) };
        return Evaluation { prepare: when_made, arguments: when_called, body: passed, own };
    }
    if value.has_index() {
        let (when_made, when_called) = Default::default();
        let (passed, parameter) = (quote!(__index), index_parameter());
        arguments.insert(0, Passing { when_made, when_called, passed, parameter });
    }
    let (before, after, body) = evaluate(tree, id, value, arguments, &value.result_type(&own));
    Evaluation { prepare: quote!(#before #when_made #after), arguments: when_called, body, own }
}

fn index_parameter() -> Parameter {
    Parameter::Value(type_of(&quote!(0_usize)))
}

/// The closure for a value of the node.
pub fn closure(tree: &Tree, id: NodeId, value: &Value) -> TokenStream {
    let Evaluation { prepare, arguments, body, own } = evaluation(tree, id, value);
    let variables =
        value.borrows().into_iter().map(|each| reference(tree, each.variable, each.is_mutable));
    let (variables, pattern) = (Parameter::Tuple(variables.collect()), pattern(tree, value));
    let result = value.result_type(&own);

    if value.is_task_with() {
        let call =
            |method| quote!(#arguments __bt::task_with::<#own, _, _>(__task, __ctx, #method));
        let method = quote!(__bt::Call::new(__is_start, #body));
        // The same call, never made, gives the type of the arguments. So it raises no other error.
        let references = reference_types(tree, &value.borrows());
        let (unused, call) = (
            call(quote!(if true { #method } else { __bt::Call::halt_of(__arguments) })),
            call(method),
        );
        let unused = typed(
            value,
            &[],
            &result,
            &quote!(|__ctx| {
                let (__task, __is_start, #pattern) = __bt::value_of::<(&mut #own, __bt::bool, #references)>(__bt::PhantomData);
                #unused
            }),
        );
        let task = Parameter::Reference { is_mutable: true, target: own };
        let parameters = [task, Parameter::Value(type_of(&quote!(false))), variables];
        let closure = quote!(move |__ctx, __task, __is_start, #pattern| { #call });
        let typed = typed(value, &parameters, &result, &closure);
        return quote!({ #prepare let __arguments = __bt::PhantomData; let _ = #unused; (#typed.0, __arguments) });
    }

    let index = value.has_index().then(|| quote!(__index,));
    let parameters: Vec<_> =
        value.has_index().then(index_parameter).into_iter().chain([variables]).collect();
    let typed = typed(
        value,
        &parameters,
        &result,
        &quote!(move |__ctx, #index #pattern| { #arguments #body }),
    );
    quote!({ #prepare #typed })
}

/// The statements before and after those that make the arguments, and the closure's result.
fn evaluate(
    tree: &Tree,
    id: NodeId,
    value: &Value,
    arguments: Vec<Passing>,
    result: &TokenStream,
) -> (TokenStream, TokenStream, TokenStream) {
    let (span, none) = (located_at(value.span), TokenStream::new);
    let function = match &value.source {
        Source::Function(function) => function,
        Source::Variable(Use { name, .. }) => {
            return (none(), none(), quote_spanned!(span=> __bt::copy_of(#name)));
        }
        Source::Default => {
            let default =
                quote_spanned!(start_of(result)=> <#result as __bt::DefaultVariable>::make());
            return (none(), none(), default);
        }
        Source::Integer(_)
        | Source::Score(_)
        | Source::Duration(_)
        | Source::Literal(_)
        | Source::Constant { .. }
        | Source::Between(_)
        | Source::Missing => return (none(), none(), any_fixed_value(value)),
    };
    let name = Ident::new("function", Span::mixed_site().located_at(value.span));
    let (passed, parameters): (Vec<_>, Vec<_>) =
        arguments.into_iter().map(|argument| (argument.passed, argument.parameter)).unzip();
    // A generic function must be named where it is called, to take a borrow of any lifetime.
    let is_hidden = |first: Ident| value.uses().iter().any(|used| used.name == first);
    let is_direct = path_start(function).is_some_and(|first| !is_hidden(first));
    let callee = if is_direct { function.clone() } else { quote!(#name) };
    let call = quote_spanned!(span=> #callee(__ctx, #(#passed),*));
    let (body, returned) = match value.role {
        Role::Action => (quote_spanned!(span=> __bt::status_of(#call)), quote!(_)),
        Role::Future if tree[id].operands.variable.is_some() => {
            let own = own_type(tree, id);
            let output = if tree[id].kind == Kind::With { own } else { quote!(__bt::Option<#own>) };
            (quote_spanned!(span=> __bt::future_of::<#output, _>(#call)), quote!(_))
        }
        Role::Future => (quote_spanned!(span=> __bt::checked_future(#call).leaf()), quote!(_)),
        Role::Case => {
            let index = case_index(tree, id);
            (quote!(let __value = #call; #index), quote!(_))
        }
        Role::Condition
        | Role::CleanUp
        | Role::Task
        | Role::Control
        | Role::Subtree
        | Role::Variable(_)
        | Role::Argument
        | Role::Number(_) => (call, result.clone()),
    };
    if is_written_closure(function) {
        let typed = typed(value, &parameters, &returned, function);
        return (none(), quote!(let mut #name = #typed.0;), body);
    }
    (if is_direct { none() } else { quote!(let mut #name = #function;) }, none(), body)
}

fn pass(tree: &Tree, id: NodeId, index: usize, argument: &Argument) -> Passing {
    let (when_made, when_called) = Default::default();
    let value = match argument {
        Argument::Variable(Use { variable, name, is_mutable }) => {
            let parameter = reference(tree, *variable, *is_mutable);
            return Passing { when_made, when_called, passed: quote!(#name), parameter };
        }
        Argument::Value(value) => value,
    };
    if value.function().is_none() {
        let passed = any_fixed_value(value);
        return Passing {
            when_made,
            when_called,
            parameter: Parameter::Value(type_of(&passed)),
            passed,
        };
    }
    let [read, rust_type] = ["__read", "__type"].map(|name| format_ident!("{name}{index}"));
    let passed = format_ident!("__value{index}", span = located_at(value.span));
    let variables = tuple_of(&value.borrows(), |variable, _| {
        let name = name_in(value, variable);
        quote!(&*#name)
    });
    let closure = closure(tree, id, value);
    Passing {
        when_made: quote!(let (mut #read, #rust_type) = #closure;),
        when_called: quote!(let #passed = #read(&*__ctx, #variables);),
        passed: quote!(#passed),
        parameter: Parameter::Value(quote!(#rust_type)),
    }
}

fn reference(tree: &Tree, variable: VariableId, is_mutable: bool) -> Parameter {
    Parameter::Reference { is_mutable, target: written_type(tree, variable) }
}

fn type_of(value: &TokenStream) -> TokenStream {
    quote!(__bt::type_of(|| #value))
}

/// Passes a closure through a function whose bound tells it the types of its parameters.
fn typed(
    value: &Value,
    parameters: &[Parameter],
    result: &TokenStream,
    closure: &TokenStream,
) -> TokenStream {
    let mut generics = Generics::default();
    let inputs: Vec<_> = parameters.iter().map(|parameter| generics.add(parameter)).collect();
    let (context, Generics { declared, given, values, value_types }) =
        (borrow(value.changes_context()), generics);
    // There rustc reports a closure with the wrong parameters.
    let inputs_given = quote!(__context, #(#value_types,)* #closure);
    let call =
        quote_spanned!(start_of(closure)=> __closure::<_, #(#given,)* #result, _>(#inputs_given));
    quote!(({
        #[inline(always)]
        fn __closure<C: ?__bt::Sized, #(#declared,)* R, F: __bt::FnMut(#context C, #(#inputs),*) -> R>(
            _: __bt::Context<C>, #(_: __bt::Type<#values>,)* closure: F,
        ) -> (F, __bt::Type<R>) {
            (closure, __bt::PhantomData)
        }
        #call
    }))
}

#[derive(Default)]
struct Generics {
    declared: Vec<TokenStream>,
    given: Vec<TokenStream>,
    /// The parameters that are inferred from a `Type`, and the expressions for those.
    values: Vec<Ident>,
    value_types: Vec<TokenStream>,
}

impl Generics {
    /// Gives the parameter's type, in terms of new generic parameters.
    fn add(&mut self, parameter: &Parameter) -> TokenStream {
        let name = format_ident!("A{}", self.declared.len());
        match parameter {
            Parameter::Reference { is_mutable, target } => {
                self.declared.push(quote!(#name: ?__bt::Sized));
                self.given.push(target.clone());
                let borrow = borrow(*is_mutable);
                quote!(#borrow #name)
            }
            Parameter::Value(rust_type) => {
                self.declared.push(quote!(#name));
                self.given.push(quote!(_));
                self.value_types.push(rust_type.clone());
                self.values.push(name.clone());
                quote!(#name)
            }
            Parameter::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|item| self.add(item)).collect();
                quote!((#(#items,)*))
            }
        }
    }
}

/// A closure that gives the variable as a `&dyn Debug`, if its type is known to be one.
pub fn shower(tree: &Tree, variable: VariableId) -> TokenStream {
    let rust_type = written_type(tree, variable);
    // rustc would take a type that it has yet to infer for `Debug`, and then insist on that.
    let shown = if has_placeholder(&rust_type) {
        quote!(|_| __bt::None)
    } else {
        quote!(|__value| __bt::Shown(__value).get())
    };
    quote!(__bt::shows::<#rust_type, _>(#shown))
}

fn has_placeholder(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == "_",
        TokenTree::Group(group) => has_placeholder(&group.stream()),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
