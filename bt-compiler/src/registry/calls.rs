//! The arms that call the user's code. A value of the wrong type ends one with `None`, though the
//! loader has checked that there is none.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Type;

use super::lines::{Line, Parameter, Registry, Role};
use super::variant;
use crate::syntax::first_span;

impl Registry {
    pub(super) fn calls(&self, context: &Type) -> TokenStream {
        let polls = self.arms(&[Role::Cond, Role::Act], Line::poll);
        let ticks = self.arms(&[Role::Task, Role::Subtree], |line| line.tick(context, &self.types));
        let reads = self.arms(&[Role::From, Role::ForEach, Role::Const], Line::read);
        let numbers = self.arms(&[Role::From, Role::Const], |line| {
            let (name, own) = (&line.name, &self.types[line.own_type]);
            let value = if line.role == Role::Const {
                name.clone()
            } else {
                line.call(name, &quote!(__ctx))
            };
            if line.parameters.is_empty() {
                quote!(__bt::Probe::<#own>::scalar(&#value))
            } else {
                quote!(__bt::None)
            }
        });
        let requests = self.arms(&[Role::Task, Role::Custom, Role::Subtree], |line| {
            line.request(context, &self.types)
        });
        let insides = self.arms(&[Role::Custom, Role::Subtree], Line::tick_inside);
        let split = quote! {
            let (__held, mut __variables) = __slots.split(__slot)?;
            let __variables = &mut __variables;
        };
        quote! {
            #[inline(always)]
            fn __poll<'__c>(
                __entry: u32, __arguments: impl __bt::Fn() -> &'__c [__bt::Argument],
                __slots: &mut __bt::Slots<Self>, __ctx: &mut #context,
            ) -> __bt::Option<__bt::Status> {
                match __entry { #polls _ => __bt::None }
            }
            #[inline(always)]
            fn __tick(
                __entry: u32, __slot: u32, __arguments: &[__bt::Argument],
                __slots: &mut __bt::Slots<Self>, __ctx: &mut #context,
            ) -> __bt::Option<__bt::Status> {
                #split
                match __entry { #ticks _ => __bt::None }
            }
            #[inline]
            fn __number(__entry: u32, __ctx: &#context) -> __bt::Number {
                __bt::Scalar::number(match __entry { #numbers _ => __bt::None })
            }
            fn __read(
                __entry: u32, __index: __bt::Option<usize>, __arguments: &[__bt::Argument],
                __variables: &mut __bt::Variables<'_, Self>, __ctx: &#context,
            ) -> __bt::Option<__Data> {
                match __entry { #reads _ => __bt::None }
            }
            #[inline]
            fn __request(
                __entry: u32, __request: __bt::Request<'_>, __slot: u32, __arguments: &[__bt::Argument],
                __slots: &mut __bt::Slots<Self>, __ctx: &mut #context,
            ) -> __bt::Option<__bt::Status> {
                #split
                match __entry { #requests _ => {} }
                __bt::None
            }
            fn __tick_inside(
                __entry: u32, __slot: u32, __arguments: &[__bt::Argument],
                __caller: &mut __bt::Caller<'_, Self>, __inside: __bt::Inside<'_, #context>,
                __ctx: &mut #context,
            ) -> __bt::Option<__bt::Status> {
                match __entry { #insides _ => __bt::None }
            }
            #[inline]
            fn __now(__ctx: &#context) -> __bt::Option<u64> {
                __bt::Some(__bt::Probe::<#context>::NOW?(__ctx))
            }
            #[inline]
            fn __draw(__ctx: &mut #context) -> __bt::Option<u32> {
                __bt::Some(__bt::Probe::<#context>::DRAW?(__ctx))
            }
        }
    }
}

/// The values that one call borrows: an expression for each key, and a pattern for what is lent.
#[derive(Default)]
struct Borrows {
    keys: Vec<TokenStream>,
    is_mutable: Vec<bool>,
    patterns: Vec<TokenStream>,
}

impl Borrows {
    fn push(&mut self, key: TokenStream, name: &Ident, number: usize, is_mutable: bool) {
        let (variant, lent) =
            (variant(number), if is_mutable { quote!(Mutable) } else { quote!(Shared) });
        self.keys.push(key);
        self.is_mutable.push(is_mutable);
        self.patterns.push(quote!(__bt::Lent::#lent(__Data::#variant(#name))));
    }

    /// `lend` gives what is lent, given the last argument.
    fn bind(&self, lend: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
        let Self { is_mutable, patterns, .. } = self;
        let values = lend(quote!([#(#is_mutable),*]));
        quote!(let [#(#patterns),*] = #values else { return __bt::None };)
    }
}

impl Line {
    fn names(&self) -> Vec<Ident> {
        (0..self.parameters.len()).map(|index| format_ident!("__a{index}")).collect()
    }

    /// Adds those of the variables.
    fn borrows(&self, mut all: Borrows) -> Borrows {
        for (index, (parameter, name)) in self.parameters.iter().zip(self.names()).enumerate() {
            if let Parameter::Shared(number) | Parameter::Mutable(number) = *parameter {
                let is_mutable = matches!(parameter, Parameter::Mutable(_));
                all.push(quote!(__arguments.get(#index)?.key()?), &name, number, is_mutable);
            }
        }
        all
    }

    /// Binds the arguments. All values are read before any variable is borrowed, since reading
    /// one may need a variable that the call borrows as mutable.
    fn bind(&self) -> TokenStream {
        let values = self.parameters.iter().zip(self.names()).enumerate().map(|(index, (parameter, name))| {
            let operand = quote!(__arguments.get(#index)?);
            match *parameter {
                Parameter::Value(number) => {
                    let variant = variant(number);
                    quote! {
                        let __argument = #operand;
                        let __value = match __argument.literal() {
                            __bt::Some(__literal) => <Self as __bt::Registry>::__literal(#number, __literal),
                            __bt::None => __argument.get(&mut *__variables, &*__ctx),
                        };
                        let __Data::#variant(#name) = __value? else { return __bt::None };
                    }
                }
                Parameter::Text => quote!(let #name = #operand.text()?;),
                Parameter::Shared(_) | Parameter::Mutable(_) => quote!(),
            }
        });
        let borrows = self.borrows(Borrows::default());
        let keys = &borrows.keys;
        let lend = (!keys.is_empty())
            .then(|| borrows.bind(|last| quote!(__variables.lend([#(#keys),*], #last))));
        quote!(#(#values)* #lend)
    }

    /// Calls `function`, so that rustc reports a wrong signature at it.
    fn call(&self, function: &TokenStream, first: &TokenStream) -> TokenStream {
        let names = self.names();
        quote_spanned!(first_span(function)=> (#function)(#first, #(#names),*))
    }

    /// Binds `__own` to the value in `__held`.
    fn own(&self) -> TokenStream {
        let own = variant(self.own_type);
        quote!(let __Data::#own(__own) = &mut *__held else { return __bt::None };)
    }

    /// A task's trait, what binds the arguments of its methods, and those arguments.
    fn task_methods(&self, context: &Type, types: &[TokenStream]) -> [TokenStream; 3] {
        let name = &self.name;
        if self.maker.is_some() || self.parameters.is_empty() {
            return [quote!(<#name as __bt::Task<#context>>), quote!(), quote!()];
        }
        let (names, types) = (self.names(), self.parameters.iter().map(|one| one.written(types)));
        // In parentheses, one is itself and several are a tuple.
        [
            quote!(<#name as __bt::TaskWith<#context, (#(#types),*)>>),
            self.bind(),
            quote!((#(#names),*)),
        ]
    }

    fn tick(&self, context: &Type, types: &[TokenStream]) -> TokenStream {
        let (names, own) = (self.names(), self.own());
        if self.role == Role::Subtree {
            let bind = self.bind();
            return quote!(#own #bind __bt::Some(__bt::TakesArguments::tick_in_place(__own, __ctx, (#(#names,)*))));
        }
        let [methods, bind, arguments] = self.task_methods(context, types);
        quote! {
            #own #bind
            let __status = #methods::tick(__own, __ctx, #arguments);
            if __status != __bt::Status::Running { *__held = __Data::Free; }
            __bt::Some(__status)
        }
    }

    fn poll(&self) -> TokenStream {
        let bind = self.bind();
        let answer = if self.role == Role::Cond {
            let call = self.call(&self.name, &quote!(&*__ctx));
            quote!(__bt::status::<bool>(#call))
        } else {
            let call = self.call(&self.name, &quote!(__ctx));
            quote!(__bt::status(#call))
        };
        let bind = (!self.parameters.is_empty()).then(|| quote!(let (__arguments, __variables) = (__arguments(), &mut __slots.variables()); #bind));
        quote!(#bind __bt::Some(#answer))
    }

    /// With an `__index`, it gives what is inside an `Option`.
    fn read(&self) -> TokenStream {
        let (name, own, bind) = (&self.name, variant(self.own_type), self.bind());
        if self.role == Role::Const {
            return quote!(__bt::Some(__Data::#own(#name)));
        }
        let index = (self.role == Role::ForEach).then(|| quote!(, __index?));
        let value = self.call(name, &quote!(__ctx #index));
        let item = self.item_type.map(variant).map(|item| {
            quote!(if __index.is_some() { return __bt::Option::map(__value, __Data::#item); })
        });
        quote!(#bind let __value = #value; #item __bt::Some(__Data::#own(__value)))
    }

    /// Puts a new task or control into `__held`.
    fn make(&self) -> TokenStream {
        let (name, own) = (&self.name, variant(self.own_type));
        let made = match &self.maker {
            None => {
                quote_spanned!(first_span(name)=> <#name as ::core::default::Default>::default())
            }
            Some(maker) => {
                let (bind, call) = (self.bind(), self.call(maker, &quote!(&*__ctx)));
                quote!({ #bind #call })
            }
        };
        quote!(*__held = __Data::#own(#made);)
    }

    fn request(&self, context: &Type, types: &[TokenStream]) -> TokenStream {
        let (name, own, make) = (&self.name, self.own(), self.make());
        if self.role == Role::Subtree {
            return quote!(#own __bt::held::guest(__own, __request, __ctx););
        }
        let (methods, start, halt) = if self.role == Role::Custom {
            let methods = quote!(<#name as __bt::Control<#context>>);
            let halt = quote!(#methods::halt(__own, __ctx););
            (methods, quote!(), halt)
        } else {
            let ([methods, bind, arguments], variant) =
                (self.task_methods(context, types), variant(self.own_type));
            let start = quote!(#own #bind #methods::start(__own, __ctx, #arguments););
            let halt = quote! {
                if let __Data::#variant(mut __own) = ::core::mem::take(__held) { #methods::halt(&mut __own, __ctx); }
            };
            (methods, start, halt)
        };
        let is_plain_task =
            self.role == Role::Task && (self.maker.is_some() || self.parameters.is_empty());
        let tick_tree = is_plain_task
            .then(|| quote!(#own if let __some @ __bt::Some(_) = #methods::__tick_scheduled(__own, __ctx) { __answer.set(__some); }));
        // Tasks share slots, and after a panic each is halted, so the type of the value is checked.
        quote!(match __request {
            __bt::Request::Start(_) => { #make #start }
            __bt::Request::Halt(_) => { #own #halt }
            __bt::Request::Schedule(__schedule) => { #own __bt::ask(__schedule, #methods::next_tick_due(__own, __ctx)); }
            __bt::Request::TickTree(__answer) => { #tick_tree }
            _ => *__held = __Data::Free,
        })
    }

    fn tick_inside(&self) -> TokenStream {
        let mut own = Borrows::default();
        own.push(quote!(__slot), &format_ident!("__own"), self.own_type, true);
        let (borrows, tick) = if self.role == Role::Custom {
            (own, quote!(__bt::Control::tick(__own, &mut { __lanes }, __ctx)))
        } else {
            let names = self.names();
            (
                self.borrows(own),
                quote!(__bt::TakesArguments::tick_inside(__own, __lanes, __ctx, (#(#names,)*))),
            )
        };
        let (keys, lend) =
            (&borrows.keys, borrows.bind(|last| quote!(__bt::lend(__taken, __indices, #last))));
        quote!(__caller.apart(__inside, [#(#keys),*], |__lanes, __taken, __indices| {
            #lend
            __bt::Some(#tick)
        }))
    }
}

impl Parameter {
    fn written(self, types: &[TokenStream]) -> TokenStream {
        let (prefix, number) = match self {
            Self::Value(number) => (quote!(), number),
            Self::Shared(number) => (quote!(&), number),
            Self::Mutable(number) => (quote!(&mut), number),
            Self::Text => return quote!(&str),
        };
        let written = &types[number];
        quote!(#prefix #written)
    }
}
