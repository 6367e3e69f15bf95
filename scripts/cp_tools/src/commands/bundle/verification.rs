//! Runs the cases on a bundle, and decides whether it may be handed out.

use crate::build::{Program, Recipe};
use crate::judge::report::{self, Detail};
use crate::judge::{advice, follow_up::FollowUp, session::Session, Judge, Outcome, Tally};
use crate::project::cases;
use crate::system::console::{error, note, warn};
use crate::system::errors::Errors;
use crate::Result;

pub const NOT_VERIFIED: &str = "not verified";
const REFUSED: &str = "NOT VERIFIED: the judge would refuse it";
const TRY_FORCE: &str = "--force hands the file out unverified";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The first failure stops the script, and there is no file.
    Verify,
    /// Every verdict is shown, and any file that compiles is handed out.
    Force,
    /// Only the judge's rules are checked.
    NoVerify,
    /// No case is run, and any file that compiles is handed out.
    ForceWithoutCases,
}

/// Returns what the summary says of the cases.
pub fn verify(recipe: Recipe, program: Program, mode: Mode) -> Result<String, Errors> {
    let is_refused = match program.review.check_submittable() {
        Err(objections) if mode == Mode::Verify => return Err(objections.with_advice(TRY_FORCE)),
        checked => checked.is_err(),
    };
    program.review.print();
    if mode == Mode::ForceWithoutCases {
        return Ok(if is_refused { REFUSED } else { NOT_VERIFIED }.into());
    }
    let problem = recipe.problem;
    let judge = match cases::find(problem).and_then(|cases| Judge::new(problem, cases)) {
        Ok(judge) => judge,
        Err(cause) if mode == Mode::Force => {
            return Ok(format!("NOT VERIFIED: {}", cause.trim_end()))
        }
        Err(cause) => return Err(Errors::from(cause.trim_end()).and(TRY_FORCE)),
    };
    let tally = run_cases(Session::new(recipe, program, judge), mode)?;
    Ok(if tally.failed() > 0 {
        format!("NOT VERIFIED: {tally} ({})", report::kinds(&tally))
    } else if is_refused {
        format!("{REFUSED}; {tally}")
    } else if tally.is_tested {
        tally.to_string()
    } else if tally.total() > 0 {
        format!("{tally}; warning: untested, as no case has an answer")
    } else {
        warn(&cases::none_yet(problem));
        "compiled but untested".into()
    })
}

/// A failure is reported as it comes, so the error that ends the script only gives advice.
fn run_cases(mut session: Session, mode: Mode) -> Result<Tally, Errors> {
    let mut noisy_case = None;
    let mut hint = None;
    for case in session.judge.stored.clone() {
        let judged = session.judge(&case);
        show(&case.name, &judged, mode)?;
        if judged.as_ref().is_ok_and(is_noisy) {
            noisy_case.get_or_insert(case.name);
        }
        if session.tally.failed() > 0 && mode != Mode::Force {
            hint = judged.iter().find_map(advice::try_a_checker);
            break;
        }
    }
    session.follow_up(&|| false, |follow_up| {
        if let FollowUp::FailsAfterAll { case, judged } = &follow_up {
            hint = judged.iter().find_map(advice::try_a_checker);
            return show(case, judged, mode);
        }
        note(&report::follow_up(&follow_up));
        if follow_up.is_panic() {
            hint = None;
        }
        Ok(())
    })?;
    if let Some(name) = noisy_case {
        warn(&format!(
            "the solution writes to standard error on {name}, which takes time on a judge too"
        ));
    }
    if session.tally.failed() == 0 || mode == Mode::Force {
        Ok(session.tally)
    } else if let Some(hint) = hint {
        Err(Errors::from(hint).with_advice(TRY_FORCE))
    } else {
        Err(TRY_FORCE.into())
    }
}

/// `--force` shows every case, and goes on after one without a verdict. Otherwise a case is shown
/// only if it has failed, or if the user is to judge it.
fn show(case: &str, judged: &Result<Outcome>, mode: Mode) -> Result<(), Errors> {
    if mode == Mode::Force || judged.as_ref().is_ok_and(Outcome::is_for_the_eye) {
        note(&report::entry(case, judged, Detail::Brief));
        return Ok(());
    }
    let outcome = match judged {
        Ok(outcome) => outcome,
        Err(cause) => return Err(Errors::from(format!("{case}: {cause}")).and(TRY_FORCE)),
    };
    if outcome.verdict.is_failure() {
        let explanation = report::explanation(outcome);
        error(format!("the bundle fails {case} ({}): {explanation}", outcome.verdict));
    }
    Ok(())
}

/// After a crash, standard error may hold nothing but the message of that crash.
fn is_noisy(Outcome { evidence, .. }: &Outcome) -> bool {
    let has_not_crashed = evidence.has_ended_well() || evidence.run.ending.is_timeout();
    has_not_crashed && !evidence.run.stderr.is_empty()
}
