//! Turns a problem's sources into programs. Whatever runs the solution gets it here, and so
//! judges the very file that is pasted.
//!
//! A `Recipe` says what to build. Its three ways in differ in what they give back:
//!
//! | method | the file to paste | a program | for |
//! |---|---|---|---|
//! | `review_bundle` | yes | no | `bundle.sh --no-verify` |
//! | `compile_bundle` | yes | that file's | `bundle.sh`, `bench.sh` and `cargo test` |
//! | `build_program` | no | that file's, or else cargo's | `test.sh`, `stress.sh` and helpers |

mod artifacts;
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
mod program;
mod provided;
mod receipt;
mod review;
mod rustc;

use crate::bundler::{Bundle, Libraries};
use crate::project::metadata::{Target, TargetKind};
use crate::project::problem::Problem;
use crate::project::settings::Defines;
use crate::system::files::{self, Scratch};
use crate::system::os::Linker;
pub use failure::Failure;
use failure::Suspect;
pub use program::Program;
pub use review::Review;
use rustc::Toolchain;

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Profile {
    /// What a judge builds.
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
    fn is_optimised(self) -> bool {
        !matches!(self, Profile::Unoptimised | Profile::Traced)
    }

    /// Without a level, an optimised build gets `-O`.
    fn flags(self, opt_level: Option<u8>, linker: Linker) -> Vec<String> {
        const CHECKS: &str = "-Coverflow-checks=yes";
        let own_flags: &[&str] = match self {
            Profile::Optimised => &[],
            Profile::Checked => &[CHECKS],
            Profile::Debug => &[CHECKS, "-Cdebug-assertions=yes"],
            Profile::Unoptimised => &[CHECKS, "-Cdebug-assertions=no"],
            Profile::Traced => &[CHECKS, "-Cdebug-assertions=no", "-Cdebuginfo=1", "-Cstrip=none"],
        };
        let mut flags = Vec::from_iter(own_flags.iter().map(|flag| flag.to_string()));
        if self.is_optimised() {
            flags.push(opt_level.map_or("-O".into(), |level| format!("-Copt-level={level}")));
        }
        // The debug tables of std are nine tenths of a program's file, and a panic knows its line
        // without them. But on macOS an old rustc calls the first `strip` in PATH, and GNU's leaves
        // a program that the system kills.
        if self != Profile::Traced && linker != Linker::Apple {
            flags.push("-Cstrip=debuginfo".into());
        }
        flags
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
    /// The level of an optimised build, if that is not left to `-O`.
    pub opt_level: Option<u8>,
    pub defines: &'a Defines,
}

impl<'a> Recipe<'a> {
    /// The solution, as a judge builds it.
    pub fn of(problem: &'a Problem) -> Self {
        Recipe {
            problem,
            target: &problem.binary,
            edition: problem.settings.edition(&problem.binary.edition),
            libraries: Libraries::Pruned,
            profile: Profile::Optimised,
            opt_level: problem.settings.site.opt_level,
            defines: &problem.settings.defines,
        }
    }

    /// The bundle is compiled only if the judge's own compiler is there, as that then takes
    /// clippy's place in finding what is too new for the judge.
    pub fn review_bundle(&self) -> Result<(Bundle, Review), Failure> {
        let (toolchain, bundle) = Toolchain::with_bundle(self, || self.make_bundle())?;
        let mut review = match toolchain.compiler.judges_toolchain {
            Some(_) => rustc::compile(self, &toolchain, &bundle)?.review,
            None => Review::of(self, &toolchain, &bundle, Scratch::new()?.path())?,
        };
        for import in &bundle.withheld {
            review.notes.push(format!("warning: left out of the bundle: {import}"));
        }
        Ok((bundle, review))
    }

    /// If pruning may have broken the bundle, it is tried again with its libraries whole.
    pub fn compile_bundle(&self) -> Result<(Bundle, Program), Failure> {
        let (toolchain, bundle) = Toolchain::with_bundle(self, || self.make_bundle())?;
        let mut program = match rustc::compile(self, &toolchain, &bundle) {
            Err(failure @ Failure::Compiler { may_be_overpruned: true, .. })
                if self.libraries == Libraries::Pruned =>
            {
                // If that fails too, pruning was not the cause, and the first errors stand.
                return self.compile_whole().or(Err(failure));
            }
            compiled => compiled?,
        };
        if let Some(entry) = &program.entry {
            entry.keep_as_latest(&self.problem.root, &self.target.source, self.profile);
        }
        program.review.notes.extend(review::note_on(self.defines, &bundle.text));
        Ok((bundle.without_tokens(), program))
    }

    fn compile_whole(&self) -> Result<(Bundle, Program), Failure> {
        let whole = Recipe { libraries: Libraries::Whole, ..*self };
        let (bundle, mut program) = whole.compile_bundle()?;
        let note =
            "note: the pruned bundle does not compile, so this one carries its libraries whole";
        program.review.notes.push(note.into());
        Ok((bundle, program))
    }

    /// A program that cannot be bundled is built by cargo.
    pub fn build_program(&self) -> Result<Program, Failure> {
        let failure = match self.compile_bundle() {
            Ok((_, program)) => return Ok(program),
            Err(failure) => failure,
        };
        let is_known_to_cargo = self.problem.package.targets.contains(self.target);
        if !is_known_to_cargo {
            return Err(failure);
        }
        let Some(reason) = failure.reason_to_try_cargo() else { return Err(failure) };
        let mut program = cargo::build(self).map_err(|error| match failure {
            // Cargo would only say the same again.
            Failure::Compiler { suspect: Suspect::Library, .. } => failure,
            _ => Failure::Other(format!("{reason}\n{error}")),
        })?;
        let notes = &mut program.review.notes;
        notes.push(format!("note: built by cargo, and cannot be submitted: {reason}"));
        notes.extend(self.note_on_defines());
        Ok(program)
    }

    /// A program that does nothing, built in the same way.
    pub fn empty_program(&self) -> Result<Program, Failure> {
        let make = || Ok(Bundle::without_libraries("fn main() {}"));
        let (toolchain, bundle) = Toolchain::with_bundle(self, make)?;
        rustc::compile(self, &toolchain, &bundle)
    }

    /// Whether cargo's test build lacks something that the judge's has: a `cfg`, or a
    /// stack that the linker sets.
    pub fn is_unlike_test_build(&self) -> bool {
        self.stack_argument().is_some() || self.note_on_defines().is_some()
    }

    fn make_bundle(&self) -> Result<Bundle, Failure> {
        Bundle::of(self.problem, &self.target.source, self.libraries).map_err(|error| {
            // rustc can often tell which bracket is missing, and we cannot.
            let malformed = error.malformed_file.and_then(|file| rustc::refuse_tokens(self, &file));
            malformed.unwrap_or(Failure::NotOneFile(error.cause))
        })
    }

    fn is_solution(&self) -> bool {
        self.target.kind == TargetKind::Binary
    }

    /// Whether it is the very build that the judge makes.
    fn is_submission(&self) -> bool {
        self.is_solution() && self.profile == Profile::Optimised
    }

    /// Every judge that we know has stable Rust. Any other may not, and no judge sees a helper.
    fn needs_stable_rust(&self) -> bool {
        self.is_solution() && self.problem.settings.site.is_named()
    }

    fn judges_version(&self) -> Option<&'a str> {
        self.problem.settings.rustc_version.as_deref()
    }

    fn profile_flags(&self) -> Vec<String> {
        self.profile.flags(self.opt_level, Linker::OF_RUSTC)
    }

    /// The `cfg`s that the judge sets. They change nothing in a program that does not mention them.
    fn judges_flags(&self) -> Vec<String> {
        self.defines.cfgs.iter().map(|name| format!("--cfg={name}")).collect()
    }

    fn stack_argument(&self) -> Option<String> {
        let settings = &self.problem.settings;
        let limits = if self.is_solution() { settings.limits } else { settings.helper_limits };
        let argument = Linker::OF_RUSTC.stack_argument(limits.stack_mib << 20)?;
        Some(format!("-Clink-arg={argument}"))
    }

    /// If there can be no bundle, only the main file is looked at.
    fn note_on_defines(&self) -> Option<String> {
        let text = match Bundle::of(self.problem, &self.target.source, self.libraries) {
            Ok(bundle) => bundle.text,
            Err(_) => files::read_text(&self.target.source).ok()?,
        };
        review::note_on(self.defines, &text)
    }
}

#[cfg(test)]
mod tests {
    use super::{Linker, Profile};

    #[test]
    fn nothing_is_stripped_on_macos() {
        for profile in [Profile::Optimised, Profile::Checked, Profile::Debug, Profile::Unoptimised]
        {
            let strips = |linker| profile.flags(None, linker).concat().contains("-Cstrip");
            assert_eq!(
                [Linker::Apple, Linker::Unix, Linker::Msvc].map(strips),
                [false, true, true]
            );
        }
    }
}
