//! Builds and runs the programs that hold the contenders.

use crate::callgrind;
use crate::figures::Figures;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// Otherwise the same few instructions take different times at different addresses.
const ALIGNED: &str = "-C llvm-args=-align-all-functions=6";

/// The repository.
pub fn root() -> &'static Path {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.ancestors().nth(2).expect("in benches/measure")
}

/// A package with the `probe` and `heap` programs.
pub struct Package {
    /// Stands in the package's directory, and has its settings for cargo.
    pub shell: Shell,
    /// The directory with its `Cargo.lock` and `target`.
    pub workspace: PathBuf,
}

impl Package {
    /// This library's contenders.
    pub fn ours() -> Result<Self> {
        Self::at("benches/workloads", root().join("benches"))
    }

    /// Those and the peers.
    pub fn peers() -> Result<Self> {
        let package = Self::at("benches/peers", root().join("benches/peers"))?;
        package.shell.set_var("RUSTFLAGS", ALIGNED);
        Ok(package)
    }

    fn at(directory: &str, workspace: PathBuf) -> Result<Self> {
        let shell = Shell::new()?;
        shell.change_dir(root().join(directory));
        shell.set_var("CARGO_TARGET_DIR", workspace.join("target"));
        Ok(Self { shell, workspace })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.workspace.join("target/release").join(name)
    }

    pub fn build(&self, features: &[&str]) -> Result<()> {
        cmd!(self.shell, "valgrind --version")
            .output()
            .context("counting instructions needs valgrind")?;
        let features = features.join(",");
        let build = cmd!(self.shell, "cargo build --release --features={features}");
        Ok(build.quiet().run()?)
    }

    /// Builds no more of what is slow to compile than it must, and counts.
    pub fn count(&self, workloads: &[&str], with_dynamic: bool) -> Result<Figures> {
        let with_resume = workloads.iter().any(|name| name.starts_with("resume"));
        let features = [with_resume.then_some("resume"), with_dynamic.then_some("dynamic")];
        self.build(&features.into_iter().flatten().collect::<Vec<_>>())?;
        self.count_built(workloads)
    }

    /// Proves the contenders equal, and takes every figure that needs no clock.
    pub fn count_built(&self, workloads: &[&str]) -> Result<Figures> {
        let (mut figures, heap) = (Figures::default(), self.program("heap"));
        figures.read(&cmd!(self.shell, "{heap} {workloads...}").read()?)?;
        callgrind::count(self, "probe", workloads, &mut figures)?;
        Ok(figures)
    }

    pub fn time(&self, workload: &str, figures: &mut Figures) -> Result<()> {
        let probe = self.program("probe");
        figures.read(&cmd!(self.shell, "{probe} time {workload}").read()?)?;
        Ok(())
    }

    /// Times this library's contenders. It builds in a directory of its own, since other flags
    /// would make every later count start from nothing.
    pub fn times(workloads: &[&str]) -> Result<Figures> {
        let package = Self::at("benches/workloads", root().join("benches/target/timing"))?;
        package.shell.set_var("RUSTFLAGS", ALIGNED);
        let with_resume = workloads.iter().any(|name| name.starts_with("resume"));
        let features = if with_resume { "timing,resume" } else { "timing" };
        cmd!(package.shell, "cargo build --release --bin=probe --features={features}")
            .quiet()
            .run()?;
        let mut figures = Figures::default();
        for workload in workloads {
            package.time(workload, &mut figures)?;
        }
        Ok(figures)
    }

    /// Times and counts the crowds of sleeping agents.
    pub fn sleepy(&self) -> Result<Figures> {
        self.build(&[])?;
        let (mut figures, sleepy) = (Figures::default(), self.program("sleepy"));
        figures.read(&cmd!(self.shell, "{sleepy} time").read()?)?;
        let workloads: Vec<_> = (figures.rows.iter().map(|row| row.workload.clone())).collect();
        let workloads: Vec<_> = workloads.iter().map(String::as_str).collect();
        callgrind::count(self, "sleepy", &workloads, &mut figures)?;
        Ok(figures)
    }

    /// Runs a program that needs the feature of its own name.
    pub fn run_with_feature(&self, name: &str) -> Result<()> {
        Ok(cmd!(self.shell, "cargo run --quiet --release --features={name} --bin={name}")
            .quiet()
            .run()?)
    }

    /// The compiler's version and host.
    pub fn compiler(&self) -> Result<String> {
        let about = cmd!(self.shell, "rustc -vV").read()?;
        let field = |name| about.lines().find_map(|line| line.strip_prefix(name));
        let (release, host) = (field("release: ").zip(field("host: "))).context("rustc -vV")?;
        Ok(format!("Rust {release} on {host}"))
    }
}
