//! Code that is copied into the output where it is needed. The tests compile it there.

/// One file of that code.
#[derive(Clone, Copy)]
pub struct Support {
    pub source: &'static str,
    /// The files that it uses, besides [`PORT`] and [`TICKING`].
    pub needs: &'static [Support],
}

macro_rules! files {
    ($($name:ident = $file:literal $(+ $needed:ident)*;)+) => {
        $(pub const $name: Support =
            Support { source: include_str!($file), needs: &[$($needed),*] };)+

        /// In the order of printing.
        pub const ALL: &[Support] = &[$($name),+];
    };
}

files! {
    TICKING = "ticking.rs";
    PORT = "port.rs";
    PIPELINE_SEQUENCE = "nav2/pipeline_sequence.rs";
    NONBLOCKING_SEQUENCE = "nav2/nonblocking_sequence.rs";
    PERSISTENT_SEQUENCE = "nav2/persistent_sequence.rs" + SCALAR;
    RECOVERY_NODE = "nav2/recovery_node.rs" + SCALAR;
    ROUND_ROBIN = "nav2/round_robin.rs" + SCALAR;
    RATE_CONTROLLER = "nav2/rate_controller.rs" + SCALAR;
    SINGLE_TRIGGER = "nav2/single_trigger.rs";
    GOAL_UPDATED_CONTROLLER = "nav2/goal_updated_controller.rs";
    SET_ENTRY = "set_entry.rs";
    COPY_ENTRY = "copy_entry.rs";
    UNSET_ENTRY = "unset_entry.rs";
    CASE_OF = "case_of.rs" + SCALAR;
    ENTRIES_MATCH = "entries_match.rs" + OPERATORS;
    TIMES = "times.rs" + SCALAR;
    REACTIVE = "reactive.rs";
    PAUSING = "pausing.rs";
    SEQUENCE_STAR = "sequence_star.rs";
    IF_THEN_ELSE = "if_then_else.rs";
    WHILE_DO_ELSE = "while_do_else.rs";
    PARALLEL = "parallel.rs";
    PARALLEL_ALL = "parallel_all.rs";
    REPEAT = "repeat.rs" + SCALAR;
    LOOP = "queue_loop.rs" + SCALAR;
    KEEP_RESULT = "keep_result.rs";
    ON_HALTED = "on_halted.rs";
    SCALAR = "scalar.rs";
    OPERATORS = "operators.rs" + SCALAR;
}

/// The files that a module needs.
pub struct Needed(Vec<&'static str>);

impl Default for Needed {
    fn default() -> Self {
        Self(vec![TICKING.source, PORT.source])
    }
}

impl Needed {
    pub fn add(&mut self, support: Support) {
        if !self.has(support) {
            self.0.push(support.source);
            support.needs.iter().for_each(|&needed| self.add(needed));
        }
    }

    pub fn has(&self, support: Support) -> bool {
        self.0.contains(&support.source)
    }

    pub fn sources(&self) -> impl Iterator<Item = &'static str> {
        ALL.iter().map(|support| support.source).filter(|source| self.0.contains(source))
    }
}

/// What the output imports, prints or takes from the prelude, and words of `bt!` that a function
/// could be mistaken for.
const USED: &str = "Box Children Clock Clone Context Control Copy Cow Debug Default Duration Err \
    Fn Int None Ok Option P PartialEq PartialOrd PhantomData Real Send Some Status String Sync \
    Task TaskWith Text Tree Value Vec VecDeque World bt context control from";

/// The names that no tree, stub or entry may take, whether or not this module needs them: a stub
/// must keep its name when a later import does.
pub fn reserved_names() -> impl Iterator<Item = String> {
    let lines = ALL.iter().flat_map(|support| support.source.lines());
    let defined = lines.filter_map(|line| {
        let (keyword, rest) = line.trim_start_matches("pub ").split_once(' ')?;
        let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        matches!(keyword, "struct" | "enum" | "trait" | "fn" | "const").then_some(name)
    });
    let with_ports = defined.flat_map(|name| [name.into(), format!("{name}Ports")]);
    with_ports.chain(USED.split(' ').map(Into::into))
}
