//! Runs a case again with overflow checks, to see where that panics.

use super::panic::Panic;
use super::{Judge, Verdict};
use crate::build::{Profile, Program, Recipe};
use crate::project::cases::{self, Case};
use crate::system::process::Ending;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

pub struct Hunt<'a> {
    pub recipe: Recipe<'a>,
    unoptimised: CheckedBuild,
    checked: CheckedBuild,
    traced: CheckedBuild,
    /// The places that have overflowed so far, and whether each does so on purpose.
    places: RefCell<BTreeMap<String, bool>>,
}

/// One build of the solution with checks.
#[derive(Default)]
struct CheckedBuild {
    /// It is built when a case first needs it, and is `None` if it does not build.
    program: OnceCell<Option<Program>>,
    has_given_out: Cell<bool>,
}

pub enum Catch {
    Panic(Panic),
    /// The same line overflows on a case that passes, so that is taken to be on purpose.
    Wrap {
        place: String,
        passing_case: String,
    },
    /// It could not be built or run with checks.
    NotRun,
    /// The run with checks broke a limit or crashed, so an overflow may have gone unseen.
    Unfinished(Ending),
}

impl<'a> Hunt<'a> {
    pub fn new(recipe: Recipe<'a>) -> Self {
        let [unoptimised, checked, traced] = Default::default();
        Hunt { recipe, unoptimised, checked, traced, places: RefCell::default() }
    }

    /// An overflow can explain a WA or an RE, and can hide in a case that has no answer.
    pub fn run(
        &self,
        judge: &Judge,
        case: &Case,
        verdict: Verdict,
        stored: &[Case],
        passes: impl Fn(&Case) -> bool,
    ) -> Option<Catch> {
        let panic = match self.search(judge, case, verdict)? {
            Catch::Panic(panic) if panic.is_overflow() && !panic.is_foreign() => panic,
            // The case has failed already, and its report says how.
            Catch::Unfinished(_) if verdict.is_failure() => return None,
            catch => return Some(catch),
        };
        if let Some(&is_deliberate) = self.places.borrow().get(&panic.place) {
            return (!is_deliberate).then_some(Catch::Panic(panic));
        }
        let wraps_and_passes = |other: &&Case| {
            other.has_answer()
                && other.name != case.name
                && matches!(self.search(judge, other, verdict), Some(Catch::Panic(it)) if it == panic)
                && passes(other)
        };
        // After a failure the line is shown either way, so large cases are not worth their time.
        let witness = match verdict {
            Verdict::NotJudged => stored.iter().find(wraps_and_passes),
            _ => cases::small_ones(stored).find(wraps_and_passes),
        };
        self.places.borrow_mut().insert(panic.place.clone(), witness.is_some());
        Some(match witness {
            Some(other) => Catch::Wrap { place: panic.place, passing_case: other.name.clone() },
            None => Catch::Panic(panic),
        })
    }

    /// Whether the checks have been stopped by a line that is meant to wrap.
    pub fn has_met_a_wrap(&self) -> bool {
        self.places.borrow().values().any(|&is_deliberate| is_deliberate)
    }

    /// Moves a panic in std or a crate, as in `sum` or `pow`, to the user's line that led there.
    pub fn place(&self, panic: Panic, judge: &Judge, case: &Case) -> Panic {
        let is_worth_tracing = panic.is_foreign() && !self.traced.has_given_out.get();
        match is_worth_tracing.then(|| self.attempt(Profile::Traced, judge, case)) {
            Some(Some(Catch::Panic(traced))) => traced,
            _ => panic,
        }
    }

    fn search(&self, judge: &Judge, case: &Case, verdict: Verdict) -> Option<Catch> {
        let can_skip_optimising = !self.unoptimised.has_given_out.get();
        let profile = match verdict {
            // A case without an answer is usually a large one.
            Verdict::NotJudged => Profile::Checked,
            // The unoptimised program compiles sooner, but may be too slow or recurse too deep.
            Verdict::WrongAnswer | Verdict::RuntimeError if can_skip_optimising => {
                Profile::Unoptimised
            }
            Verdict::WrongAnswer | Verdict::RuntimeError => Profile::Checked,
            _ => return None,
        };
        match self.attempt(profile, judge, case)? {
            Catch::Unfinished(_) if profile == Profile::Unoptimised => {
                self.search(judge, case, verdict)
            }
            Catch::Panic(panic) => Some(Catch::Panic(self.place(panic, judge, case))),
            catch => Some(catch),
        }
    }

    fn attempt(&self, profile: Profile, judge: &Judge, case: &Case) -> Option<Catch> {
        // Checks cost time and stack, so a run that nothing else can replace gets more of them.
        let (checked, limits) = match profile {
            Profile::Unoptimised => (&self.unoptimised, judge.settings.limits),
            Profile::Traced => (&self.traced, judge.settings.helper_limits()),
            _ => (&self.checked, judge.settings.helper_limits()),
        };
        let build = || Recipe { profile, ..self.recipe }.build().ok();
        let Some(program) = checked.program.get_or_init(build) else { return Some(Catch::NotRun) };
        let mut command = program.command();
        command.envs((profile == Profile::Traced).then_some(("RUST_BACKTRACE", "1")));
        let Ok(run) = judge.probe(command, limits, case) else { return Some(Catch::NotRun) };
        match Panic::of(&program.readable_errors(&run.stderr)) {
            Some(panic) => Some(Catch::Panic(panic)),
            None if run.ending.is_success() => None,
            None => {
                checked.has_given_out.set(true);
                Some(Catch::Unfinished(run.ending))
            }
        }
    }
}
