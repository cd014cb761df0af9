//! Parses the scripts that can be translated: those that compare, assign and do arithmetic.

use indexmap::IndexSet;

/// A longer script stays a stub, which bounds the depth of recursion here and in rustc.
const TOKENS: usize = 256;
/// Longest first.
const SYMBOLS: &str = ":= += -= *= /= == != <= >= && || .. = < > + - * / ! ? : ( ) ;";
const COMPARISON: u8 = 3;
const PREFIX: u8 = 6;

pub struct Statement {
    /// The entry that gets the value. `a += 1` is held as `a = a + 1`.
    pub target: Option<String>,
    pub value: Expression,
}

#[derive(Clone)]
pub enum Expression {
    Entry(String),
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(String),
    Negative(Box<Self>),
    Not(Box<Self>),
    Binary(&'static str, Box<[Self; 2]>),
    /// `a < b < c` has two.
    Comparisons(Vec<(Self, &'static str, Self)>),
    /// The condition, and the values for true and for false.
    Choice(Box<[Self; 3]>),
}

enum Token {
    Symbol(&'static str),
    Atom(Expression),
}

/// The words outside a script's strings. An enumerator among them cannot be told from an entry.
pub fn names(script: &str) -> IndexSet<&str> {
    let mut quote = None;
    let ends_word = move |c: char| {
        match quote {
            None if matches!(c, '\'' | '"') => quote = Some(c),
            None => return !(c.is_alphanumeric() || matches!(c, '_' | '@')),
            Some(open) if open == c => quote = None,
            Some(_) => {}
        }
        true
    };
    let is_name = |word: &&str| {
        word.starts_with(|c: char| !c.is_ascii_digit()) && !matches!(*word, "true" | "false")
    };
    script.split(ends_word).filter(is_name).collect()
}

/// `None` for any other script.
pub fn parse(script: &str) -> Option<Vec<Statement>> {
    let mut tokens = tokens(script)?;
    tokens.reverse();
    let (mut parser, mut statements) = (Parser(tokens), Vec::new());
    loop {
        statements.push(parser.statement()?);
        while parser.take(|symbol| symbol == ";").is_some() {}
        if parser.0.is_empty() {
            return Some(statements);
        }
    }
}

fn tokens(script: &str) -> Option<Vec<Token>> {
    let (mut tokens, mut rest) = (Vec::new(), script.trim_start());
    while !rest.is_empty() && tokens.len() < TOKENS {
        let (token, length) = match SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol)) {
            Some(symbol) => (Token::Symbol(symbol), symbol.len()),
            None => atom(rest).map(|(atom, length)| (Token::Atom(atom), length))?,
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    rest.is_empty().then_some(tokens)
}

/// The literal or the name at the start of `text`, and its length.
fn atom(text: &str) -> Option<(Expression, usize)> {
    if let Some(rest) = text.strip_prefix('\'') {
        let (inner, _) = rest.split_once('\'')?;
        return Some((Expression::Text(inner.into()), inner.len() + 2));
    }
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let is_part = |&(at, c): &(usize, char)| match c {
        '@' => at == 0,
        '.' => is_number && !text[at..].starts_with(".."),
        '+' | '-' => {
            is_number && text[..at].ends_with(['e', 'E']) && !text[..at].contains(['x', 'X'])
        }
        _ => c.is_ascii_alphanumeric() || c == '_',
    };
    let word = &text[..text.char_indices().take_while(is_part).count()];
    let atom = match word {
        "" => return None,
        "true" | "false" => Expression::Bool(word == "true"),
        _ if !is_number => Expression::Entry(word.into()),
        _ => match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
            Some(digits) => Expression::Int(i64::from_str_radix(digits, 16).ok()?),
            None if word.bytes().all(|c| c.is_ascii_digit()) => Expression::Int(word.parse().ok()?),
            None => Expression::Real(word.parse().ok().filter(|real: &f64| real.is_finite())?),
        },
    };
    Some((atom, word.len()))
}

/// How tightly an operator between two operands binds. 0 for any other symbol.
pub fn precedence(symbol: &str) -> u8 {
    match symbol {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" => COMPARISON,
        "+" | "-" | ".." => 4,
        "*" | "/" => 5,
        _ => 0,
    }
}

/// The tokens that are left, with the next one last.
struct Parser(Vec<Token>);

impl Parser {
    fn take(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'static str> {
        let &Token::Symbol(symbol) = self.0.last()? else { return None };
        is_wanted(symbol).then(|| {
            self.0.pop();
            symbol
        })
    }

    fn statement(&mut self) -> Option<Statement> {
        let left = self.expression()?;
        let is_assignment = |symbol: &str| symbol.ends_with('=') && precedence(symbol) == 0;
        let Some(symbol) = self.take(is_assignment) else {
            return Some(Statement { target: None, value: left });
        };
        let Expression::Entry(target) = left.clone() else { return None };
        let value = match (symbol, self.expression()?) {
            ("=" | ":=", right) => right,
            (_, right) => Expression::Binary(&symbol[..1], Box::new([left, right])),
        };
        Some(Statement { target: Some(target), value })
    }

    fn expression(&mut self) -> Option<Expression> {
        let condition = self.operation(1)?;
        if self.take(|symbol| symbol == "?").is_none() {
            return Some(condition);
        }
        let if_true = self.expression()?;
        self.take(|symbol| symbol == ":")?;
        Some(Expression::Choice(Box::new([condition, if_true, self.expression()?])))
    }

    /// Operands with the operators between them that bind at least as tightly as `least`.
    fn operation(&mut self, least: u8) -> Option<Expression> {
        let mut left = self.operand()?;
        while let Some(symbol) = self.take(|symbol| precedence(symbol) >= least) {
            left = match (precedence(symbol), self.operation(precedence(symbol) + 1)?) {
                (COMPARISON, right) => self.comparisons(vec![(left, symbol, right)])?,
                (_, right) => Expression::Binary(symbol, Box::new([left, right])),
            };
        }
        Some(left)
    }

    fn comparisons(
        &mut self,
        mut chain: Vec<(Expression, &'static str, Expression)>,
    ) -> Option<Expression> {
        while let Some(symbol) = self.take(|symbol| precedence(symbol) == COMPARISON) {
            let middle = chain.last()?.2.clone();
            // It is written twice, so chains within it would grow exponentially.
            if middle.any(&|part| matches!(part, Expression::Comparisons(_))) {
                return None;
            }
            chain.push((middle, symbol, self.operation(COMPARISON + 1)?));
        }
        Some(Expression::Comparisons(chain))
    }

    fn operand(&mut self) -> Option<Expression> {
        match self.0.pop()? {
            Token::Atom(atom) => Some(atom),
            Token::Symbol("-") => Some(Expression::Negative(self.operation(PREFIX)?.into())),
            Token::Symbol("!") => Some(Expression::Not(self.operation(PREFIX)?.into())),
            Token::Symbol("(") => {
                let inner = self.expression()?;
                self.take(|symbol| symbol == ")").map(|_| inner)
            }
            Token::Symbol(_) => None,
        }
    }
}

impl Expression {
    /// Whether it or any part of it passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Negative(inner) | Self::Not(inner) => inner.any(test),
                Self::Binary(_, parts) => parts.iter().any(|part| part.any(test)),
                Self::Choice(parts) => parts.iter().any(|part| part.any(test)),
                Self::Comparisons(chain) => {
                    chain.iter().any(|(a, _, b)| a.any(test) || b.any(test))
                }
                _ => false,
            }
    }

    /// Whether it gives only true or false.
    pub fn is_logical(&self) -> bool {
        matches!(
            self,
            Self::Bool(_) | Self::Not(_) | Self::Comparisons(_) | Self::Binary("&&" | "||", _)
        )
    }
}
