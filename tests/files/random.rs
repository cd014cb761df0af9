//! Writes random trees. rustc must see them too, so they are kept in `random.bt`.

use std::fmt::Write;

use bt_kinds::{Behavior, Children, Kind};
use fastrand::Rng;

pub const TREES: usize = 12;

struct Writer {
    rng: Rng,
    /// Kinds that no tree has yet come first.
    unused: Vec<Kind>,
    leaves: usize,
    /// How many variables are in scope, and how many of those must not change.
    variables: usize,
    frozen: usize,
}

impl Writer {
    fn pick(&mut self, options: &[&str]) -> String {
        let usable = |option: &&&str| {
            (self.variables > 0 || !option.contains('$'))
                && (self.variables > self.frozen || !option.contains('%'))
        };
        let options: Vec<_> = options.iter().filter(usable).collect();
        let mut text = (*self.rng.choice(options).unwrap()).to_owned();
        while text.contains('$') {
            text = text.replacen('$', &format!("&_v{}", self.rng.usize(..self.variables)), 1);
        }
        self.leaves += 1;
        let innermost = format!("&mut _v{}", self.variables.saturating_sub(1));
        text.replace('%', &innermost).replace('#', &self.leaves.to_string())
    }

    fn leaf(&mut self) -> String {
        self.pick(&[
            "cond<is, #>",
            "cond<is, #>",
            "act<step, #>",
            "act<step, #>",
            "task<Job, job, #>",
            "task<Job, job, #>",
            "task(Job<5>)",
            "act<show, #, $>",
            "act<bump, #, %>",
            "act<say, \"hello\", -1.5>",
            "subtree(Ritual)",
            "subtree<Haul, $, 1>",
            "subtree<Errand, 2, %>",
            "subtree<Errand, from(count::<0>), { THREE }>",
            "wait<2ms>",
            "wait<between<1ms, from(span::<2>)>>",
            "force_failure<success>",
            "timeout<1ms, running>",
        ])
    }

    fn operand(&mut self, kind: Kind) -> String {
        match kind.keyword() {
            "parallel" => self.pick(&["", "1, ", "2, "]),
            "if_else" | "memory_if_else" => self.pick(&["cond<is, #>, "]),
            "custom" => self.pick(&["Pipeline, ", "control<Juggler, juggler, 4>, "]),
            "repeat" | "retry" => {
                self.pick(&["", "1, ", "2, ", "{ THREE }, ", "from(count::<0>), ", "$, "])
            }
            "limit" | "resume_repeat" => self.pick(&["2, ", "from(count::<0>), "]),
            "timeout" | "cooldown" => {
                self.pick(&["3ms, ", "from(span::<2>), ", "between<1ms, 4ms>, "])
            }
            "with" => self.pick(&["", "2, ", "$, ", "from<plus, $, from(count::<0>)>, "]),
            "with_some" | "with_latest" => "from(maybe::<1>), ".into(),
            "for_each" | "resume_for_each" => "from(item::<2>), ".into(),
            _ => String::new(),
        }
    }

    fn node(&mut self, levels: usize) -> String {
        if levels == 0 {
            return self.leaf();
        }
        if self.unused.is_empty() {
            self.unused
                .extend(Kind::ALL.iter().filter(|kind| kind.facts().children != Children::None));
            self.unused.extend([Kind::Selector, Kind::Sequence, Kind::With].repeat(4));
            self.rng.shuffle(&mut self.unused);
        }
        let (kind, outer) = (self.unused.pop().unwrap(), (self.variables, self.frozen));
        let (mut before, mut after) = (self.operand(kind), String::new());
        if let Behavior::Variable(_) = kind.behavior() {
            before = format!("_v{}: u32, {before}", self.variables);
            self.variables += 1;
            self.frozen = if kind == Kind::WithLatest { self.variables } else { self.frozen };
        } else if kind == Kind::Finally {
            after = self.pick(&[", act<sweep, #>", ", act(tidy, $, $)", ", act(tidy, $, $)"]);
            self.frozen = self.variables;
        }
        let (read, cases) = [
            ("from(count::<0>), ", ["0 | 3", "1..3", "_"]),
            ("from(maybe::<1>), ", ["None", "Some(0)", "_"]),
        ][self.rng.usize(..2)];
        let count = match kind.facts().children {
            Children::One => 1,
            Children::Branches | Children::Many => 2,
            _ => 3,
        };
        let children: Vec<_> = cases[..count]
            .iter()
            .map(|case| {
                let arm = match kind {
                    Kind::Switch | Kind::MemorySwitch => format!("case<{case}, "),
                    Kind::Utility | Kind::MemoryUtility | Kind::UtilitySelector => {
                        self.pick(&["score<0.0, ", "score<from(worth::<3>), "])
                    }
                    _ if count == 3 => self.pick(&["weight<2, ", "weight<from(share::<1>), "]),
                    _ => String::new(),
                };
                let below = self.rng.usize(levels.saturating_sub(2)..levels);
                format!("{arm}{}{}", self.node(below), if arm.is_empty() { "" } else { ">" })
            })
            .collect();
        if matches!(kind, Kind::Switch | Kind::MemorySwitch) {
            before = read.into();
        }
        (self.variables, self.frozen) = outer;
        format!("{kind}<{before}{}{after}>", children.join(", "))
    }
}

/// A file with the trees `Tree0` and so on.
pub fn file(seed: u64) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        unused: Vec::new(),
        leaves: 0,
        variables: 0,
        frozen: 0,
    };
    let attributes = "#[allow(deprecated)] #[derive(serde::Serialize, serde::Deserialize)]";
    let mut text = format!(
        "// Written by random.rs.\nbt!(\n    {attributes}\n    type Errand: Tree<World, load = &u32, pile = &mut u32> = \
         resume_sequence<task(Carry<7>, &load, &mut pile), subtree(Haul, &load, &mut pile)>;\n"
    );
    for index in 0..TREES {
        let (guarded, other) = (writer.node(3), writer.node(4));
        let root = format!("selector<first: sequence<cond<is, 0>, {guarded}>, {other}>");
        writeln!(text, "    {attributes}\n    type Tree{index}: Tree<World> = {root};").unwrap();
    }
    text + ");\n"
}

#[test]
fn the_kept_file_is_that_of_the_first_seed() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/random.bt");
    if let Ok(seed) = std::env::var("WRITE_RANDOM_TREES") {
        std::fs::write(path, file(seed.parse().unwrap())).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == file(0),
        "run this with WRITE_RANDOM_TREES=0"
    );
}
