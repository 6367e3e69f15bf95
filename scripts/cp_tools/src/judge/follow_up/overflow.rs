//! Runs a case again with overflow checks, to see where that panics.

use super::Summary;
use crate::build::{Profile, Program, Recipe};
use crate::judge::panic::Panic;
use crate::judge::{Judge, Verdict};
use crate::project::cases::{self, Case};
use crate::system::process::Ending;
use std::collections::HashMap;

pub struct OverflowSearch<'a> {
    pub recipe: Recipe<'a>,
    /// Each is built when a case first needs it, and is `None` if it does not build.
    builds: HashMap<Profile, Option<Program>>,
    /// The builds that have broken a limit, or crashed without a panic.
    given_out: Vec<Profile>,
    /// The places that have overflowed so far, and whether each does so on purpose.
    places: HashMap<String, bool>,
}

/// What a run with overflow checks has shown. A run that ends well gives none of these.
pub enum OverflowCheck {
    Panicked(Panic),
    /// The same line overflows on a case that passes, so that is taken to be on purpose.
    Wrapped {
        place: String,
        passing_case: String,
    },
    /// It could not be built or run with checks.
    NotRun,
    /// The run with checks broke a limit or crashed, so an overflow may have gone unseen.
    Unfinished(Ending),
}

impl<'a> OverflowSearch<'a> {
    pub fn new(recipe: Recipe<'a>) -> Self {
        let (builds, given_out, places) = Default::default();
        OverflowSearch { recipe, builds, given_out, places }
    }

    /// An overflow can explain a WA or an RE, and can hide in a case that has no answer.
    pub fn run(
        &mut self,
        judge: &Judge,
        solution: &Program,
        summary: &Summary,
    ) -> Option<OverflowCheck> {
        let Summary { ref case, verdict, has_ended_well, ref panic, .. } = *summary;
        let may_overflow = match self.recipe.profile {
            // The checks were on, and only a panic in foreign code still lacks its line.
            Profile::Debug => panic.as_ref().is_some_and(Panic::is_foreign),
            // An interactor that lacks its answer may have broken off the run.
            _ => verdict.is_failure() || has_ended_well,
        };
        if !may_overflow {
            return None;
        }
        let panic = match self.check(judge, case, verdict)? {
            OverflowCheck::Panicked(panic) if panic.is_overflow() && !panic.is_foreign() => panic,
            // The case has failed already, and its report says how.
            OverflowCheck::Unfinished(_) if verdict.is_failure() => return None,
            check => return Some(check),
        };
        if let Some(&is_deliberate) = self.places.get(&panic.place) {
            return (!is_deliberate).then_some(OverflowCheck::Panicked(panic));
        }
        let wraps_and_passes = |other: &&Case| {
            other.has_answer()
                && other.name != case.name
                && matches!(self.check(judge, other, verdict), Some(OverflowCheck::Panicked(it)) if it == panic)
                && judge.passes(solution, other)
        };
        // After a failure the line is shown either way, so large cases are not worth their time.
        let witness = match verdict {
            Verdict::NotJudged => judge.stored.iter().find(wraps_and_passes),
            _ => cases::small_ones(&judge.stored).find(wraps_and_passes),
        };
        self.places.insert(panic.place.clone(), witness.is_some());
        Some(match witness.map(|other| other.name.clone()) {
            Some(passing_case) => OverflowCheck::Wrapped { place: panic.place, passing_case },
            None => OverflowCheck::Panicked(panic),
        })
    }

    /// Whether the checks have been stopped by a line that is meant to wrap.
    pub fn has_met_a_wrap(&self) -> bool {
        self.places.values().any(|&is_deliberate| is_deliberate)
    }

    /// Moves a panic in std or a crate, as in `sum` or `pow`, to the user's line that led there.
    pub fn place(&mut self, panic: Panic, judge: &Judge, case: &Case) -> OverflowCheck {
        let is_worth_tracing = panic.is_foreign() && !self.given_out.contains(&Profile::Traced);
        match is_worth_tracing.then(|| self.run_build(Profile::Traced, judge, case)) {
            Some(Some(traced @ OverflowCheck::Panicked(_))) => traced,
            _ => OverflowCheck::Panicked(panic),
        }
    }

    /// Chooses the build that suits a case with this verdict, and runs it.
    fn check(&mut self, judge: &Judge, case: &Case, verdict: Verdict) -> Option<OverflowCheck> {
        let has_failed = matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        let profile = match verdict {
            // The unoptimised program compiles sooner, but may be too slow or recurse too deep.
            _ if has_failed && !self.given_out.contains(&Profile::Unoptimised) => {
                Profile::Unoptimised
            }
            // A case without an answer is usually a large one.
            Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::NotJudged => Profile::Checked,
            _ => return None,
        };
        match self.run_build(profile, judge, case)? {
            OverflowCheck::Unfinished(_) if profile == Profile::Unoptimised => {
                self.check(judge, case, verdict)
            }
            OverflowCheck::Panicked(panic) => Some(self.place(panic, judge, case)),
            check => Some(check),
        }
    }

    fn run_build(&mut self, profile: Profile, judge: &Judge, case: &Case) -> Option<OverflowCheck> {
        // Checks cost time and stack, so a run that nothing else can replace gets more of them.
        let limits = match profile {
            Profile::Unoptimised => judge.settings.limits,
            _ => judge.settings.helper_limits,
        };
        let build = || Recipe { profile, ..self.recipe }.build_program().ok();
        let program = self.builds.entry(profile).or_insert_with(build).as_ref();
        let ran = program.and_then(|program| judge.run_once(program, case, limits).ok());
        let Some(outcome) = ran.filter(|it| it.verdict != Verdict::HelperFailed) else {
            return Some(OverflowCheck::NotRun);
        };
        match outcome.panic() {
            Some(panic) => Some(OverflowCheck::Panicked(panic)),
            None if outcome.run.ending.is_success() => None,
            None => {
                self.given_out.push(profile);
                Some(OverflowCheck::Unfinished(outcome.run.ending))
            }
        }
    }
}
