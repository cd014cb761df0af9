//! The user's tokens as text for a tree's shape, spaced as people write them.
//!
//! A token stream's own `to_string` spaces them differently from one compiler to the next.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

pub fn expression_text(tokens: &TokenStream) -> String {
    text(tokens.clone(), false)
}

pub fn type_text(tokens: &TokenStream) -> String {
    text(tokens.clone(), true)
}

/// The text by which a file and a registry agree on a name, with or without a turbofish.
pub fn name_text(tokens: &TokenStream) -> String {
    type_text(tokens).replace("::<", "<").replace(",>", ">").replace(", >", ">")
}

fn text(tokens: TokenStream, is_type: bool) -> String {
    let mut printer = Printer { angles: usize::from(is_type), ..Printer::default() };
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Punct(mut punct) => {
                let mut operator = punct.to_string();
                while punct.spacing() == Spacing::Joint {
                    let Some(TokenTree::Punct(next)) = tokens.peek() else {
                        break;
                    };
                    if !printer.joins(&operator, next.as_char()) {
                        break;
                    }
                    punct = next.clone();
                    operator.push(punct.as_char());
                    tokens.next();
                }
                printer.operator(&operator);
            }
            TokenTree::Group(group) => {
                let inside = text(
                    group.stream(),
                    printer.angles > 0 && group.delimiter() != Delimiter::Brace,
                );
                match group.delimiter() {
                    Delimiter::Parenthesis => printer.bracket(&format!("({inside})")),
                    Delimiter::Bracket => printer.bracket(&format!("[{inside}]")),
                    Delimiter::Brace => printer.word(&format!("{{ {inside} }}")),
                    Delimiter::None => printer.word(&inside),
                }
            }
            word @ (TokenTree::Ident(_) | TokenTree::Literal(_)) => printer.word(&word.to_string()),
        }
    }
    printer.text.trim_end().to_owned()
}

#[derive(Default)]
struct Printer {
    text: String,
    follows_operand: bool,
    /// How many generic argument lists are open. A type counts as one.
    angles: usize,
    is_in_parameters: bool,
}

impl Printer {
    fn joins(&self, operator: &str, next: char) -> bool {
        const OPERATORS: &str =
            ":: -> => == != <= >= && || << >> .. ..= += -= *= /= %= ^= &= |= <<= >>=";
        let is_angle = self.angles > 0 && matches!(operator, "<" | ">");
        let joined = format!("{operator}{next}");
        !is_angle && OPERATORS.split(' ').any(|known| known == joined)
    }

    fn word(&mut self, word: &str) {
        if self.follows_operand {
            self.text.push(' ');
        }
        self.bracket(word);
        if matches!(word, "move" | "mut" | "if" | "else" | "match" | "return" | "in" | "as" | "let")
        {
            self.text.push(' ');
            self.follows_operand = false;
        }
    }

    fn bracket(&mut self, text: &str) {
        self.text.push_str(text);
        self.follows_operand = true;
    }

    fn operator(&mut self, operator: &str) {
        let (before, after, is_operand) = match operator {
            "<" if self.angles > 0 || !self.follows_operand => {
                self.angles += 1;
                ("", "", false)
            }
            ">" if self.angles > 0 => {
                self.angles -= 1;
                ("", "", true)
            }
            "|" if self.is_in_parameters || !self.follows_operand => {
                self.is_in_parameters = !self.is_in_parameters;
                ("", if self.is_in_parameters { "" } else { " " }, false)
            }
            "?" => ("", "", true),
            "," | ";" | ":" => ("", " ", false),
            "::" | "." | ".." | "..=" | "!" | "'" => ("", "", false),
            _ if self.follows_operand => (" ", " ", false),
            "||" | "->" => ("", " ", false),
            _ => ("", "", false),
        };
        self.text.extend([before, operator, after]);
        self.follows_operand = is_operand;
    }
}
