//! Runs a case again with overflow checks, to see where that panics.

use super::Summary;
use crate::build::{Profile, Program, Recipe};
use crate::judge::panic::Panic;
use crate::judge::{Judge, Outcome, Verdict};
use crate::project::cases::{self, Case};
use crate::project::settings::generous;
use crate::system::process::Ending;
use std::collections::HashMap;

pub struct OverflowSearch<'a> {
    pub recipe: Recipe<'a>,
    /// Each is built when a case first needs it, and is `None` if it does not build.
    builds: HashMap<Profile, Option<Program>>,
    /// The builds that have proved too slow or too large for this solution, and are not run again.
    abandoned: Vec<Profile>,
    /// The places that have overflowed so far, and whether each does so on purpose.
    places: HashMap<String, bool>,
}

/// What a run with overflow checks has shown. A run that ends well gives none of these.
pub enum OverflowCheck {
    Panicked(Panic),
    /// The same line overflows on a case that does not fail, so that is taken to be on purpose.
    Wrapped {
        place: String,
        other_case: String,
    },
    /// It could not be built or run with checks.
    NotRun,
    /// The run with checks broke a limit or crashed, so an overflow may have gone unseen.
    Unfinished(Ending),
}

impl<'a> OverflowSearch<'a> {
    pub fn new(recipe: Recipe<'a>) -> Self {
        OverflowSearch {
            recipe,
            builds: HashMap::new(),
            abandoned: Vec::new(),
            places: HashMap::new(),
        }
    }

    /// An overflow can explain a WA or an RE, and can hide in a case that is not judged.
    pub fn run(
        &mut self,
        judge: &Judge,
        solution: &Program,
        summary: &Summary,
    ) -> Option<OverflowCheck> {
        let may_overflow = match self.recipe.profile {
            // The checks were on, and only a panic in foreign code still lacks its line.
            Profile::Debug => summary.panic.as_ref().is_some_and(Panic::is_foreign),
            // An interactor that lacks its answer may have broken off the run.
            _ => summary.verdict.is_failure() || summary.has_ended_well,
        };
        if !may_overflow {
            return None;
        }
        let panic = match self.check(judge, &summary.case, summary.verdict)? {
            OverflowCheck::Panicked(panic) if panic.is_overflow() && !panic.is_foreign() => panic,
            // The case has failed already, and its report says how.
            OverflowCheck::Unfinished(_) if summary.verdict.is_failure() => return None,
            check => return Some(check),
        };
        match self.places.get(&panic.place) {
            // A line that wraps on purpose is told only once.
            Some(true) => return None,
            Some(false) => return Some(OverflowCheck::Panicked(panic)),
            None => {}
        }
        let witness = self.case_that_wraps(judge, solution, summary, &panic);
        self.places.insert(panic.place.clone(), witness.is_some());
        Some(match witness {
            Some(other_case) => OverflowCheck::Wrapped { place: panic.place, other_case },
            None => OverflowCheck::Panicked(panic),
        })
    }

    /// The name of another case that has the same overflow, and is right all the same.
    fn case_that_wraps(
        &mut self,
        judge: &Judge,
        solution: &Program,
        summary: &Summary,
        panic: &Panic,
    ) -> Option<String> {
        let others = if summary.verdict.is_failure() {
            // The line is shown either way, so large cases are not worth their time.
            Vec::from_iter(cases::small_ones(&judge.stored))
        } else {
            Vec::from_iter(judge.stored.iter().filter(|case| case.has_answer()))
        };
        for other in others {
            if other.name == summary.case.name {
                continue;
            }
            // Under `by-eye` no case may ever pass. The user has seen a sample's output, so that
            // is enough for the generated inputs.
            let is_seen = other.is_sample() && summary.case.is_temporary;
            let vouches = |outcome: Outcome| {
                outcome.verdict == Verdict::Accepted || (is_seen && outcome.is_for_the_eye())
            };
            if let Some(OverflowCheck::Panicked(found)) = self.check(judge, other, summary.verdict)
            {
                if found == *panic && judge.judge(solution, other).is_ok_and(vouches) {
                    return Some(other.name.clone());
                }
            }
        }
        None
    }

    /// Whether the checks have been stopped by a line that is meant to wrap.
    pub fn has_met_a_wrap(&self) -> bool {
        self.places.values().any(|&is_deliberate| is_deliberate)
    }

    /// Moves a panic in std or a crate, as in `sum` or `pow`, to the user's line that led there.
    pub fn trace(&mut self, panic: Panic, judge: &Judge, case: &Case) -> OverflowCheck {
        if panic.is_foreign() {
            let traced = self.try_in_order(&[Profile::Traced], judge, case);
            if let Some(found @ OverflowCheck::Panicked(_)) = traced {
                return found;
            }
        }
        OverflowCheck::Panicked(panic)
    }

    /// Runs the builds that suit a case with this verdict.
    fn check(&mut self, judge: &Judge, case: &Case, verdict: Verdict) -> Option<OverflowCheck> {
        let profiles: &[Profile] = match verdict {
            // The unoptimised program compiles sooner, but may be too slow or recurse too deep.
            Verdict::WrongAnswer | Verdict::RuntimeError => {
                &[Profile::Unoptimised, Profile::Checked]
            }
            // A case that is not judged is often a large one.
            Verdict::NotJudged => &[Profile::Checked],
            _ => &[],
        };
        match self.try_in_order(profiles, judge, case)? {
            OverflowCheck::Panicked(panic) => Some(self.trace(panic, judge, case)),
            check => Some(check),
        }
    }

    /// Each build is tried until one finishes the case or panics.
    fn try_in_order(
        &mut self,
        profiles: &[Profile],
        judge: &Judge,
        case: &Case,
    ) -> Option<OverflowCheck> {
        for &profile in profiles {
            if self.abandoned.contains(&profile) {
                continue;
            }
            match self.run_build(profile, judge, case) {
                // The optimised build is the last resort, and so is never abandoned.
                Some(OverflowCheck::Unfinished(_)) if profile != Profile::Checked => {
                    self.abandoned.push(profile);
                }
                check => return check,
            }
        }
        None
    }

    fn run_build(&mut self, profile: Profile, judge: &Judge, case: &Case) -> Option<OverflowCheck> {
        // Checks cost time and stack, so a run that nothing else can replace gets more of them.
        let limits = match profile {
            Profile::Unoptimised => judge.settings.limits,
            _ => generous(judge.settings.limits),
        };
        let build = || Recipe { profile, ..self.recipe }.build_program().ok();
        let Some(program) = self.builds.entry(profile).or_insert_with(build) else {
            return Some(OverflowCheck::NotRun);
        };
        let evidence = match judge.run_once(program, case, limits) {
            Ok(evidence) if !evidence.has_failed_helper() => evidence,
            _ => return Some(OverflowCheck::NotRun),
        };
        let was_rejected = evidence.objection().is_some();
        match evidence.panic() {
            // The end of the dialogue makes many a solution panic, unless it is killed first.
            Some(panic) if was_rejected && !panic.is_overflow() => None,
            Some(panic) => Some(OverflowCheck::Panicked(panic)),
            None if evidence.has_ended_well() => None,
            None => Some(OverflowCheck::Unfinished(evidence.run.ending)),
        }
    }
}
