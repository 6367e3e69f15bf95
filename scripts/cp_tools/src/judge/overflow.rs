//! Runs a case again with overflow checks, to see where that panics.

use super::panic::Panic;
use super::{Judge, Verdict};
use crate::build::{Profile, Program, Recipe};
use crate::project::cases::Case;
use crate::system::process::Ending;
use std::cell::OnceCell;

/// Each program is built when a case first needs it, and is `None` if it does not build.
pub struct Hunt<'a> {
    recipe: Recipe<'a>,
    unoptimised: OnceCell<Option<Program>>,
    checked: OnceCell<Option<Program>>,
    traced: OnceCell<Option<Program>>,
}

pub enum Catch {
    Nothing,
    Panic(Panic),
    DoesNotBuild,
    /// The run with checks broke a limit or crashed, so an overflow may have gone unseen.
    Unfinished(Ending),
}

impl<'a> Hunt<'a> {
    pub fn new(recipe: Recipe<'a>) -> Self {
        let [unoptimised, checked, traced] = Default::default();
        Hunt { recipe, unoptimised, checked, traced }
    }

    /// An overflow can explain a WA or an RE, and can hide in a case that has no answer.
    pub fn run(&self, judge: &Judge, case: &Case, verdict: Verdict) -> Catch {
        let catch = match verdict {
            // The unoptimised program compiles sooner, but may be too slow or recurse too deep.
            Verdict::WrongAnswer | Verdict::RuntimeError => {
                match self.attempt(Profile::Unoptimised, judge, case) {
                    Catch::Unfinished(_) => self.attempt(Profile::Checked, judge, case),
                    catch => catch,
                }
            }
            // Such a case is usually a large one.
            Verdict::NotJudged => self.attempt(Profile::Checked, judge, case),
            _ => Catch::Nothing,
        };
        match catch {
            Catch::Panic(panic) => Catch::Panic(self.place(panic, judge, case)),
            // The case has failed already, and its report says how.
            Catch::Unfinished(_) if verdict.is_failure() => Catch::Nothing,
            catch => catch,
        }
    }

    /// Moves a panic that lies in std, as in `sum` or `pow`, to the user's line that led there.
    pub fn place(&self, panic: Panic, judge: &Judge, case: &Case) -> Panic {
        match panic.is_in_std().then(|| self.attempt(Profile::Traced, judge, case)) {
            Some(Catch::Panic(traced)) => traced,
            _ => panic,
        }
    }

    fn attempt(&self, profile: Profile, judge: &Judge, case: &Case) -> Catch {
        // Checks cost time and stack, so a run that nothing else can replace gets more of them.
        let generous = judge.settings.helper_limits();
        let (program, limits) = match profile {
            Profile::Unoptimised => (&self.unoptimised, judge.limits),
            Profile::Traced => (&self.traced, generous),
            Profile::Checked | Profile::Optimised => (&self.checked, generous),
        };
        let build = || Recipe { profile, ..self.recipe }.build().ok();
        let Some(program) = program.get_or_init(build) else { return Catch::DoesNotBuild };
        let mut command = program.command();
        command.env("RUST_BACKTRACE", if profile == Profile::Traced { "1" } else { "0" });
        let Ok(run) = judge.probe(command, limits, case) else { return Catch::Nothing };
        match Panic::of(&program.relocate(run.stderr)) {
            Some(panic) => Catch::Panic(panic),
            None if run.ending.is_success() => Catch::Nothing,
            None => Catch::Unfinished(run.ending),
        }
    }
}
