//! Breaks a tree into lines, since rustfmt cannot parse all that `bt!` takes.

const WIDTH: usize = 100;

/// A list between two texts, on one line if that fits and else with a line for each item.
pub struct Layout {
    open: String,
    items: Vec<Layout>,
    /// What follows each item.
    separator: &'static str,
    close: String,
}

impl Layout {
    pub fn word(text: impl Into<String>) -> Self {
        Self::list(text, Vec::new(), ",", "")
    }

    pub fn list(
        open: impl Into<String>,
        items: Vec<Self>,
        separator: &'static str,
        close: &str,
    ) -> Self {
        Self { open: open.into(), items, separator, close: close.into() }
    }

    /// A node, or a part of one.
    pub fn angled(head: &str, items: Vec<Self>) -> Self {
        let is_bare = items.iter().all(|item| !item.open.starts_with('{'));
        match (head.rsplit(' ').next(), items.len()) {
            (_, 0) => Self::word(head),
            // Without arguments these take only parentheses.
            (Some("cond" | "act" | "task" | "subtree"), 1) | (Some("control"), 2) if is_bare => {
                Self::list(format!("{head}("), items, ",", ")")
            }
            _ => Self::list(format!("{head}<"), items, ",", ">"),
        }
    }

    /// About how wide it is on one line.
    fn width(&self) -> usize {
        let items: usize = self.items.iter().map(|item| item.width() + 2).sum();
        self.open.chars().count() + items.saturating_sub(2) + self.close.len()
    }

    pub fn write(&self, indent: usize, column: usize, out: &mut String) {
        if self.items.is_empty() || column + self.width() < WIDTH {
            return self.write_line(out);
        }
        *out += self.open.trim_end();
        for item in &self.items {
            new_line(indent + 4, out);
            item.write(indent + 4, indent + 4, out);
            // Nothing may follow the base of a struct.
            if !item.open.starts_with("..") {
                *out += self.separator;
            }
        }
        new_line(indent, out);
        *out += self.close.trim_start();
    }

    fn write_line(&self, out: &mut String) {
        *out += &self.open;
        for (index, item) in self.items.iter().enumerate() {
            if index > 0 {
                out.extend([self.separator, " "]);
            }
            item.write_line(out);
        }
        if self.separator == ";" {
            *out += self.separator;
        }
        *out += &self.close;
    }
}

fn new_line(indent: usize, out: &mut String) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent));
}
