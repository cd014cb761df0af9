//! The words of the language, and what a user who wrote another word probably meant.

use std::fmt;

use bt_kinds::{Arm, Kind, Operand};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    Node(Kind),
    Arm(Arm),
    From,
    Between,
}

/// Names from other behavior-tree libraries, in lower case and without underscores.
const FOREIGN: &[(Kind, &[&str])] = &[
    (Kind::Cond, &["condition", "check", "predicate", "guard"]),
    (Kind::Act, &["action", "syncaction", "leaf", "do"]),
    (Kind::Task, &["statefulaction", "asyncaction", "behaviour", "behavior"]),
    (Kind::Success, &["alwayssuccess", "succeed"]),
    (Kind::Failure, &["alwaysfailure", "fail"]),
    (Kind::Running, &["waitforever", "alwaysrunning"]),
    (Kind::Wait, &["sleep", "delay", "timer"]),
    (Kind::Sequence, &["reactivesequence", "seq"]),
    (Kind::Selector, &["fallback", "reactivefallback", "select", "sel", "priority"]),
    (Kind::MemorySequence, &["sequencewithmemory", "sequencestar", "memsequence"]),
    (Kind::MemorySelector, &["memoryfallback", "fallbackstar", "memselector"]),
    (Kind::Parallel, &["parallelall", "whenall", "whenany"]),
    (Kind::IfElse, &["if", "ifthenelse", "whiledoelse"]),
    (Kind::Switch, &["match"]),
    (Kind::Invert, &["inverter", "not"]),
    (Kind::ForceSuccess, &["alwayssucceed", "succeeder", "failureissuccess"]),
    (Kind::ForceFailure, &["alwaysfail", "failer", "successisfailure"]),
    (Kind::Repeat, &["repeater", "loop", "keeprunninguntilfailure", "untilfailure"]),
    (Kind::Retry, &["retryuntilsuccessful", "untilsuccess"]),
    (Kind::Once, &["runonce", "oneshot"]),
];

/// How like a keyword an unknown word must be for the rest of the node to be read as that one.
const LIKELY: f64 = 0.6;

#[derive(Clone, Copy)]
pub enum Lookup {
    Exact(Keyword),
    /// A misspelling, or another library's name.
    Likely(Keyword),
    Unknown {
        nearest: Keyword,
    },
}

impl Lookup {
    pub fn of(word: &str) -> Self {
        if let Some(exact) = Keyword::all().find(|keyword| keyword.word() == word) {
            return Self::Exact(exact);
        }
        let plain = |word: &str| word.replace('_', "").to_lowercase();
        let written = plain(word);
        let foreign = FOREIGN
            .iter()
            .flat_map(|&(kind, names)| names.iter().map(move |name| (Keyword::Node(kind), *name)));
        let (mut nearest, mut likeness) = (Keyword::Node(Kind::Act), 0.0);
        for (keyword, name) in Keyword::all().map(|own| (own, own.word())).chain(foreign) {
            let this_likeness = strsim::normalized_damerau_levenshtein(&written, &plain(name));
            if this_likeness > likeness {
                (nearest, likeness) = (keyword, this_likeness);
            }
        }
        if likeness >= LIKELY { Self::Likely(nearest) } else { Self::Unknown { nearest } }
    }

    /// What to read the node as.
    pub fn keyword(self) -> Option<Keyword> {
        match self {
            Self::Exact(keyword) | Self::Likely(keyword) => Some(keyword),
            Self::Unknown { .. } => None,
        }
    }
}

impl Keyword {
    fn all() -> impl Iterator<Item = Self> {
        let arms = [Arm::Case, Arm::Score, Arm::Weight].map(Self::Arm);
        Kind::ALL.iter().copied().map(Self::Node).chain(arms).chain([Self::From, Self::Between])
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Node(kind) => kind.keyword(),
            Self::Arm(_) | Self::From | Self::Between => {
                self.example().split(['<', '(']).next().unwrap_or_default()
            }
        }
    }

    /// How it is written, for error messages.
    pub fn example(self) -> &'static str {
        match self {
            Self::Node(kind) => kind.example(),
            Self::Arm(Arm::Case) => "case<PATTERN, a>",
            Self::Arm(Arm::Score) => "score<0.5, a>",
            Self::Arm(Arm::Weight) => "weight<3, a>",
            Self::From => "from(function)",
            Self::Between => "between<100ms, 1s>",
        }
    }

    /// Whether it takes Rust in parentheses, and no nodes.
    pub fn takes_rust(self) -> bool {
        match self {
            Self::Node(kind) => kind.facts().operand.is_rust(),
            Self::Arm(_) | Self::Between => false,
            Self::From => true,
        }
    }

    /// Whether its argument at `index` is Rust, which must not be read as a node.
    pub fn has_rust_at(self, index: usize) -> bool {
        let begins_with_rust = matches!(self, Self::Node(kind) if kind.facts().operand == Operand::Control)
            || self.declares();
        self.takes_rust() || begins_with_rust && index == 0
    }

    pub fn declares(self) -> bool {
        matches!(self, Self::Node(kind) if matches!(kind.facts().operand, Operand::Variable(_)))
    }

    /// Whether it stands for a value, and not for a node.
    pub fn is_value(self) -> bool {
        matches!(self, Self::From | Self::Between)
    }

    /// How many arguments it can take, if there is a limit.
    pub fn most_arguments(self) -> Option<usize> {
        match self {
            Self::Node(kind) if !self.takes_rust() => {
                let facts = kind.facts();
                let operands =
                    usize::from(facts.operand != Operand::None) + usize::from(self.declares());
                Some(facts.children.count()? + operands)
            }
            Self::Node(_) | Self::From => None,
            Self::Arm(_) | Self::Between => Some(2),
        }
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}
