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
        let reads = self
            .arms(&[Role::From, Role::ForEach, Role::Const, Role::Task, Role::Custom], Line::read);
        let requests = self.arms(&[Role::Task, Role::Custom, Role::Subtree], |line| {
            line.request(context, &self.types)
        });
        let insides = self.arms(&[Role::Custom, Role::Subtree], Line::tick_inside);
        quote! {
            #[inline(always)]
            fn __poll<'__c>(
                __entry: u32, __arguments: impl __bt::Fn() -> &'__c [__bt::Argument],
                __slots: &mut __bt::Slots<'_, Self>, __ctx: &mut #context,
            ) -> __bt::Option<__bt::Status> {
                match __entry { #polls _ => __bt::None }
            }
            fn __read(
                __entry: u32, __index: __bt::Option<usize>, __arguments: &[__bt::Argument],
                __slots: &mut __bt::Slots<'_, Self>, __ctx: &#context,
            ) -> __bt::Option<__Data> {
                match __entry { #reads _ => __bt::None }
            }
            #[inline]
            fn __request(
                __entry: u32, __request: __bt::Request<'_>, __key: u32, __arguments: &[__bt::Argument],
                __slots: &mut __bt::Slots<'_, Self>, __ctx: &mut #context,
            ) -> __bt::Option<__bt::Status> {
                match __entry { #requests _ => {} }
                __bt::None
            }
            fn __tick_inside(
                __entry: u32, __key: u32, __arguments: &[__bt::Argument],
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
        let lent = lend(quote!([#(#is_mutable),*]));
        quote!(let [#(#patterns),*] = #lent else { return __bt::None };)
    }
}

impl Line {
    fn names(&self) -> Vec<Ident> {
        (0..self.parameters.len()).map(|index| format_ident!("__a{index}")).collect()
    }

    /// Those of the variables, after the node's own value as `__own` if `has_own`.
    fn borrows(&self, has_own: bool) -> Borrows {
        let mut all = Borrows::default();
        if has_own {
            all.push(quote!(__key), &format_ident!("__own"), self.own_type, true);
        }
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
    fn bind(&self, has_own: bool) -> TokenStream {
        let values = self.parameters.iter().zip(self.names()).enumerate().map(|(index, (parameter, name))| {
            let operand = quote!(__arguments.get(#index)?);
            match *parameter {
                Parameter::Value(number) => {
                    let variant = variant(number);
                    quote!(let __Data::#variant(#name) = #operand.get(__slots, &*__ctx)? else { return __bt::None };)
                }
                Parameter::Text => quote!(let #name = #operand.text()?;),
                Parameter::Shared(_) | Parameter::Mutable(_) => quote!(),
            }
        });
        let borrows = self.borrows(has_own);
        let keys = &borrows.keys;
        let lend = (!keys.is_empty()).then(|| borrows.bind(|last| quote!(__slots.lend([#(#keys),*], #last))));
        quote!(#(#values)* #lend)
    }

    /// Calls `function`, so that rustc reports a wrong signature at it.
    fn call(&self, function: &TokenStream, first: &TokenStream) -> TokenStream {
        let names = self.names();
        quote_spanned!(first_span(function)=> (#function)(#first, #(#names),*))
    }

    fn poll(&self) -> TokenStream {
        let answer = if self.role == Role::Cond {
            let call = self.call(&self.name, &quote!(&*__ctx));
            quote!(__bt::status::<bool>(#call))
        } else {
            let call = self.call(&self.name, &quote!(__ctx));
            quote!(__bt::status(#call))
        };
        let bind = (!self.parameters.is_empty()).then(|| self.bind(false));
        let bind = bind.map(|bind| quote!(let __arguments = __arguments(); #bind));
        quote!(#bind __bt::Some(#answer))
    }

    /// With an `__index`, it gives what is inside an `Option`.
    fn read(&self) -> TokenStream {
        let (name, own, bind) = (&self.name, variant(self.own_type), self.bind(false));
        let value = match (self.role, &self.maker) {
            (Role::Const, _) => return quote!(__bt::Some(__Data::#own(#name))),
            (Role::Task | Role::Custom, None) => {
                let made = quote_spanned!(first_span(name)=> <#name as ::core::default::Default>::default());
                return quote!(__bt::Some(__Data::#own(#made)));
            }
            (Role::ForEach, _) => self.call(name, &quote!(__ctx, __index?)),
            (_, maker) => self.call(maker.as_ref().unwrap_or(name), &quote!(__ctx)),
        };
        let item = self.item_type.map(variant).map(|item| {
            quote!(if __index.is_some() { return __bt::Option::map(__value, __Data::#item); })
        });
        quote!(#bind let __value = #value; #item __bt::Some(__Data::#own(__value)))
    }

    fn request(&self, context: &Type, types: &[TokenStream]) -> TokenStream {
        let (name, own) = (&self.name, variant(self.own_type));
        let borrow_own = quote! {
            let __Data::#own(__own) = __slots.get_mut(__key)? else { return __bt::None };
        };
        if self.role == Role::Subtree {
            return quote!(#borrow_own __bt::held::guest(__own, __request, __ctx););
        }
        let ask = |methods: &TokenStream| {
            quote!(__bt::Request::Schedule(__schedule) => {
                #borrow_own
                __bt::ask(__schedule, #methods::next_tick_due(__own, __ctx));
            })
        };
        if self.role == Role::Custom {
            let methods = quote!(<#name as __bt::Control<#context>>);
            let ask = ask(&methods);
            return quote!(match __request {
                __bt::Request::Halt(_) => { #borrow_own #methods::halt(__own, __ctx); }
                __bt::Request::Reset => ::core::mem::drop(__slots.remove(__key)),
                #ask
                _ => {}
            });
        }
        let (methods, bind, arguments) = if self.maker.is_some() || self.parameters.is_empty() {
            (quote!(<#name as __bt::Task<#context>>), borrow_own.clone(), quote!())
        } else {
            let (names, types) =
                (self.names(), self.parameters.iter().map(|one| one.written(types)));
            // In parentheses, one is itself and several are a tuple.
            let methods = quote!(<#name as __bt::TaskWith<#context, (#(#types),*)>>);
            (methods, self.bind(true), quote!((#(#names),*)))
        };
        let ask = ask(&methods);
        quote!(match __request {
            __bt::Request::Tick => {
                let __status = { #bind #methods::tick(__own, __ctx, #arguments) };
                if __status != __bt::Status::Running { __slots.remove(__key); }
                return __bt::Some(__status);
            }
            __bt::Request::Start(_) => { #bind #methods::start(__own, __ctx, #arguments); }
            #ask
            _ => {
                // The tasks of a lane share a key, and after a panic each of them is halted.
                #borrow_own
                if let __Data::#own(mut __own) = __slots.remove(__key)? {
                    #methods::halt(&mut __own, __ctx);
                }
            }
        })
    }

    fn tick_inside(&self) -> TokenStream {
        let (borrows, tick) = if self.role == Role::Custom {
            let mut own = Borrows::default();
            own.push(quote!(__key), &format_ident!("__own"), self.own_type, true);
            (own, quote!(__bt::Control::tick(__own, &mut { __lanes }, __ctx)))
        } else {
            let names = self.names();
            (self.borrows(true), quote!(__lanes.tick_guest(__own, __ctx, (#(#names,)*))))
        };
        let (keys, lend) = (&borrows.keys, borrows.bind(|last| quote!(__bt::lend(__taken, __indices, #last))));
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
