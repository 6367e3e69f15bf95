//! Turns a problem's sources into programs. Every script gets the solution here, and so
//! judges the very file that is pasted.

mod cache;
mod cargo;
mod compiler;
mod cpp;
mod diagnostics;
mod editions;
mod failure;
pub mod helper;
mod messages;
mod newer_std;
mod objections;
mod program;
mod provided;
mod receipt;
mod rustc;

use crate::bundler::{self, Bundle, Libraries};
use crate::project::metadata::{Target, TargetKind};
use crate::project::platform::minor;
use crate::project::problem::Problem;
use crate::project::signs::Signs;
use crate::system::files::{self, Scratch};
use crate::system::os::Linker;
pub use failure::Failure;
use failure::Suspect;
pub use program::Program;
use rustc::Toolchain;

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Profile {
    /// What `rustc -O` gives.
    Optimised,
    /// The same with overflow checks.
    Checked,
    /// With debug assertions too.
    Debug,
    /// With overflow checks and without optimisation, which compiles soonest.
    Unoptimised,
    /// Unoptimised, and with the tables that give a backtrace its lines.
    Traced,
}

impl Profile {
    fn flags(self) -> &'static [&'static str] {
        const CHECKS: &str = "-Coverflow-checks=yes";
        // The debug tables of std are nine tenths of a program's file. They are never loaded, and
        // a panic knows its line without them.
        const STRIP: &str = "-Cstrip=debuginfo";
        match self {
            Profile::Optimised => &["-O", STRIP],
            Profile::Checked => &["-O", STRIP, CHECKS],
            Profile::Debug => &["-O", STRIP, CHECKS, "-Cdebug-assertions=yes"],
            Profile::Unoptimised => &[STRIP, CHECKS, "-Cdebug-assertions=no"],
            Profile::Traced => &[CHECKS, "-Cdebug-assertions=no", "-Cdebuginfo=1", "-Cstrip=none"],
        }
    }
}

/// What to build, and how.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub problem: &'a Problem,
    pub target: &'a Target,
    pub edition: &'a str,
    pub libraries: Libraries,
    pub profile: Profile,
    pub signs: &'a Signs,
}

impl<'a> Recipe<'a> {
    /// The solution, as a judge builds it.
    pub fn of(problem: &'a Problem) -> Self {
        let (target, libraries) = (&problem.binary, Libraries::Pruned);
        let platform = &problem.settings.platform;
        Recipe {
            problem,
            target,
            edition: platform.edition(&target.edition),
            libraries,
            profile: Profile::Optimised,
            signs: &platform.signs,
        }
    }

    /// The file to paste. It is compiled only if the judge's own compiler is there, as that then
    /// takes clippy's place in finding what is too new for the judge.
    pub fn bundle(&self) -> Result<Bundle, Failure> {
        let (toolchain, mut bundle) = Toolchain::with_bundle(self, || self.unchecked_bundle())?;
        let doubts = if toolchain.compiler.judges_toolchain.is_some() {
            rustc::compile(self, &toolchain, &bundle)?.doubts()
        } else {
            editions::check(self, &toolchain, &bundle)?
        };
        bundle.warnings.extend(doubts);
        let withheld = bundle.withheld.iter().map(|it| format!("left out of the bundle: {it}"));
        bundle.warnings.extend(withheld);
        let dir = Scratch::new()?;
        files::create(&dir.path().join(diagnostics::FILE), bundle.text.as_bytes())?;
        objections::refuse(&objections::find(self, &bundle, &toolchain, dir.path()))?;
        Ok(bundle)
    }

    /// Like `compile`, but a program that cannot be bundled is built by cargo.
    pub fn build(&self) -> Result<Program, Failure> {
        let failure = match self.compile() {
            Ok((_, program)) => return Ok(program),
            Err(failure) => failure,
        };
        let is_known_to_cargo = self.problem.package.targets.contains(self.target);
        let (Some(reason), true) = (failure.reason_to_try_cargo(), is_known_to_cargo) else {
            return Err(failure);
        };
        let mut program = cargo::build(self).map_err(|error| match failure {
            // Cargo would only say the same again.
            Failure::Compiler { suspect: Suspect::Library, .. } => failure,
            _ => Failure::Other(format!("{reason}\n{error}")),
        })?;
        program.notes.push(format!("note: built by cargo, and cannot be submitted: {reason}"));
        program.notes.extend(self.signs.note(&self.whole_text()));
        Ok(program)
    }

    /// A program that does nothing, built in the same way.
    pub fn empty_program(&self) -> Result<Program, Failure> {
        let (toolchain, bundle) =
            Toolchain::with_bundle(self, || Ok(Bundle::without_libraries("fn main() {}")))?;
        rustc::compile(self, &toolchain, &bundle).map(|entry| Program::cached(entry, self))
    }

    /// Whether cargo's test build lacks something that the judge's has: a `cfg`, or a
    /// stack that the linker sets.
    pub fn is_unlike_test_build(&self) -> bool {
        self.stack_argument().is_some() || self.signs.note(&self.whole_text()).is_some()
    }

    /// The file to paste, and the program that it compiles to.
    pub fn compile(&self) -> Result<(Bundle, Program), Failure> {
        let (toolchain, bundle) = Toolchain::with_bundle(self, || self.unchecked_bundle())?;
        match rustc::compile(self, &toolchain, &bundle) {
            Ok(entry) => {
                entry.keep_as_latest(&self.problem.root, &self.target.source, self.profile);
                let objections = if self.is_submission() {
                    objections::find(self, &bundle, &toolchain, &entry.dir)
                } else {
                    Vec::new()
                };
                let warnings = [bundle.warnings.clone(), entry.doubts()].concat();
                let mut program = Program::cached(entry, self).with_origins(bundle.origins.clone());
                program.objections = objections;
                program.rustc_minor = minor(toolchain.compiler.version());
                program.notes.extend(warnings.iter().map(|it| format!("warning: {it}")));
                program.notes.extend(self.signs.note(&bundle.text));
                Ok((bundle.without_tokens(), program))
            }
            Err(failure @ Failure::Compiler { may_be_overpruned: true, .. })
                if self.libraries == Libraries::Pruned =>
            {
                let whole = Recipe { libraries: Libraries::Whole, ..*self };
                let (bundle, mut program) = whole.compile().map_err(|_| failure)?;
                let note = "note: the pruned bundle does not compile, so this one carries its libraries whole";
                program.notes.push(note.into());
                Ok((bundle, program))
            }
            Err(failure) => Err(failure),
        }
    }

    fn unchecked_bundle(&self) -> Result<Bundle, Failure> {
        Bundle::of(self.problem, &self.target.source, self.libraries).map_err(|error| {
            let bundler::Error { cause, malformed_file } = error;
            // rustc can often tell which bracket is missing, and we cannot.
            match malformed_file.and_then(|file| Some((rustc::token_errors(self, &file)?, file))) {
                Some((errors, file)) => Failure::Compiler {
                    file: self.problem.shown(&file),
                    errors,
                    suspect: Suspect::Source,
                    may_be_overpruned: false,
                },
                None => Failure::NotOneFile(cause),
            }
        })
    }

    fn is_solution(&self) -> bool {
        self.target.kind == TargetKind::Binary
    }

    /// Whether it is the very build that the judge makes.
    fn is_submission(&self) -> bool {
        self.is_solution() && self.profile == Profile::Optimised
    }

    fn judges_version(&self) -> Option<&'a str> {
        self.problem.settings.platform.rustc_version.as_deref()
    }

    /// The `cfg`s that the judge sets. They change nothing in a program that does not mention them.
    fn judges_flags(&self) -> Vec<String> {
        self.signs.cfgs.iter().map(|name| format!("--cfg={name}")).collect()
    }

    fn stack_argument(&self) -> Option<String> {
        let settings = &self.problem.settings;
        let limits = if self.is_solution() { settings.limits } else { settings.helper_limits() };
        let argument = Linker::OF_RUSTC.stack_argument(limits.stack_mib << 20)?;
        Some(format!("-Clink-arg={argument}"))
    }

    /// The text of the bundle, or that of the main file if there can be no bundle.
    fn whole_text(&self) -> String {
        let bundle = Bundle::of(self.problem, &self.target.source, self.libraries);
        bundle
            .map(|it| it.text)
            .or_else(|_| files::read_text(&self.target.source))
            .unwrap_or_default()
    }
}
