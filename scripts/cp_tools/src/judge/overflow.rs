//! Runs a failed case again with overflow checks, to see where that panics.

use super::{Judge, Outcome, Verdict};
use crate::build::{Profile, Program, Recipe};
use crate::project::cases::Case;
use std::cell::OnceCell;

/// The first compiles sooner. The second is for a case that is too much for the first.
const PROFILES: [Profile; 2] = [Profile::Unoptimised, Profile::Checked];

pub struct Hunt<'a> {
    recipe: Recipe<'a>,
    /// Each is built at the first failure that it might explain.
    programs: [OnceCell<Option<Program>>; 2],
}

#[derive(Debug, PartialEq)]
pub struct Panic {
    pub place: String,
    pub message: String,
}

pub enum Catch {
    Nothing,
    Panic(Panic),
    DoesNotBuild,
}

impl<'a> Hunt<'a> {
    pub fn new(recipe: Recipe<'a>) -> Self {
        Hunt { recipe, programs: Default::default() }
    }

    pub fn run(&self, judge: &Judge, case: &Case, verdict: Verdict) -> Catch {
        if !matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            return Catch::Nothing;
        }
        for (profile, program) in PROFILES.into_iter().zip(&self.programs) {
            let build = || Recipe { profile, ..self.recipe }.build().ok();
            let Some(program) = program.get_or_init(build) else { return Catch::DoesNotBuild };
            let Ok(Outcome { run, .. }) = judge.judge(program, case) else { break };
            if let Some(panic) = Panic::of(&run.stderr) {
                return Catch::Panic(panic);
            } else if run.ending.is_success() {
                break;
            }
        }
        Catch::Nothing
    }
}

impl Panic {
    /// From a Rust program's standard error.
    pub fn of(stderr: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(stderr);
        let mut lines = text.split_once(" panicked at ")?.1.lines();
        let (place, _column) = lines.next()?.trim_end_matches(':').rsplit_once(':')?;
        Some(Panic { place: place.replace('\\', "/"), message: lines.next()?.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::{Catch, Panic};
    use crate::judge::report;

    #[test]
    fn a_panic_is_reported_with_its_line() {
        for (message, kind) in [("attempt to add with overflow", "overflow"), ("oops", "panic")] {
            let stderr =
                format!("aside\nthread 'main' panicked at p\\src\\main.rs:8:3:\n{message}\n");
            let line = report::catch(&Catch::Panic(Panic::of(stderr.as_bytes()).unwrap()));
            assert_eq!(line, format!("  with checks on: {kind} at p/src/main.rs:8: {message}\n"));
        }
        assert_eq!(Panic::of(b"aside"), None);
    }
}
