//! `bundle.sh`: makes the file to paste, tests it, and only then hands it out.

mod destination;

use super::{Arguments, Spec};
use crate::build::{Program, Recipe};
use crate::bundler::{Bundle, Libraries, USUAL_LIMIT_BYTES};
use crate::judge::report::{self, Detail};
use crate::judge::{follow_up::FollowUp, session::Session, Judge, Outcome, Retrial, Tally};
use crate::project::settings::{self, Settings};
use crate::project::{cases, problem::Problem, sites};
use crate::system::console::{error, note, print, warn};
use crate::system::{clipboard, errors::Errors};
use crate::Result;

const TRY_A_CHECKER: &str = "if other answers are right too, set a checker (scripts/judging.md)";
const NOT_VERIFIED: &str = "not verified";
const REFUSED: &str = "NOT VERIFIED: the judge would refuse it";
const TRY_FORCE: &str = "--force hands the file out unverified";

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bundle.sh [problem] [-o FILE] [--copy] [--force] [--edition YEAR] [--no-verify] [--no-prune]

Makes one file of the problem and what it uses of its libraries, compiles it with
plain `rustc -O`, runs every case on it, and prints it only if none fails.

  -o FILE         write FILE instead of printing; a failure leaves it as it was
  --copy          put the file on the clipboard instead of printing
  --force         show every verdict, and hand out the file as long as it compiles
  --edition YEAR  verify in that edition instead of the site's or the crate's
  --no-verify     check only the judge's rules, and run no case
  --no-prune      carry the libraries whole

The compiler is the one in RUSTC, or else the judge's version if rustup has it.
",
    switches: &["--no-verify", "--no-prune", "--copy", "--force"],
    options: &["-o", "--edition"],
    run,
};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// The first failure stops the script, and there is no file.
    Verify,
    /// Every verdict is shown, and any file that compiles is handed out.
    Force,
    /// Only the judge's rules are checked.
    NoVerify,
    /// No case is run, and any file that compiles is handed out.
    ForceWithoutCases,
}

fn run(arguments: &Arguments) -> Result<(), Errors> {
    let mode = match (arguments.has("--force"), arguments.has("--no-verify")) {
        (true, true) => Mode::ForceWithoutCases,
        (true, false) => Mode::Force,
        (false, true) => Mode::NoVerify,
        (false, false) => Mode::Verify,
    };
    match hand_out(arguments, mode) {
        // The clipboard still holds what it held, and that is easily pasted.
        Err(errors) if arguments.has("--copy") => {
            Err(errors.with_consequence("nothing was copied"))
        }
        result => result,
    }
}

fn hand_out(arguments: &Arguments, mode: Mode) -> Result<(), Errors> {
    let problem = arguments.problem()?;
    let edition = arguments.value("--edition").unwrap_or(Recipe::of(&problem).edition);
    if !settings::is_edition(edition) {
        return Err(format!("--edition takes a year such as 2021, not {edition:?}").into());
    }
    let libraries = if arguments.has("--no-prune") { Libraries::Whole } else { Libraries::Pruned };
    let recipe = Recipe { edition, libraries, ..Recipe::of(&problem) };
    let mut compiler = String::new();
    let (bundle, mut summary) = if mode == Mode::NoVerify {
        let (bundle, review) = recipe.review_bundle()?;
        review.check_submittable()?;
        review.print();
        (bundle, NOT_VERIFIED.into())
    } else {
        let (bundle, program) = recipe.compile_bundle()?;
        compiler = remark_on_compiler(&program, &problem.settings).unwrap_or_default();
        (bundle, verify(recipe, program, mode)?)
    };
    let site = problem.settings.site;
    if site.is_named() {
        summary += &format!(" ({}, edition {edition})", site.title);
    }
    summary += &deliver(arguments, &problem, &bundle)?;
    print_summary(&problem, &bundle, &(summary + &compiler));
    Ok(())
}

/// Returns what the summary says of where the file has gone.
fn deliver(arguments: &Arguments, problem: &Problem, bundle: &Bundle) -> Result<String> {
    let mut places = String::new();
    let file = arguments.value("-o");
    if let Some(file) = file {
        destination::write(file.as_ref(), problem, bundle)?;
        places += &format!(", written to {file}");
    }
    if arguments.has("--copy") {
        clipboard::copy(&bundle.text)?;
        places += ", copied to the clipboard";
    } else if file.is_none() {
        print(&bundle.text)?;
    }
    Ok(places)
}

/// The end of the summary, if the judge's version of Rust is known.
fn remark_on_compiler(program: &Program, settings: &Settings) -> Option<String> {
    let ours = program.rustc_minor?;
    let judges = settings.rustc_version.as_ref()?;
    Some(if sites::minor(judges) == Some(ours) {
        format!("; built with rustc 1.{ours}, as on the judge")
    } else {
        format!("; built with rustc 1.{ours}; the judge has {judges}")
    })
}

fn print_summary(problem: &Problem, bundle: &Bundle, summary: &str) {
    let size = bundle.text.len();
    let is_limit_known = problem.settings.source_limit.is_some();
    if bundle.bytes_saved > 0 {
        let full_size = size + bundle.bytes_saved;
        let limit = if is_limit_known { "the judge's limit" } else { "64 KB" };
        note(&format!(
            "note: {full_size} bytes would be over {limit}, so the libraries' comments and indentation are dropped"
        ));
    }
    note(&format!("{}: {size} bytes, {summary}", problem.name));
    if !is_limit_known && size > USUAL_LIMIT_BYTES {
        warn("the file is over 64 KB, which Codeforces refuses");
    }
}

/// Returns what the summary says of the cases.
fn verify(recipe: Recipe, program: Program, mode: Mode) -> Result<String, Errors> {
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
    Ok(if tally.failed > 0 {
        format!("NOT VERIFIED: {tally}")
    } else if is_refused {
        format!("{REFUSED}; {tally}")
    } else if tally.passed > 0 {
        tally.to_string()
    } else if tally.unjudged > 0 {
        format!("{tally}; warning: untested, as no case has an answer")
    } else {
        warn(&cases::none_yet(problem));
        "compiled but untested".into()
    })
}

/// A failure is reported as it comes, so the error that ends the script only gives advice.
fn run_cases(mut session: Session, mode: Mode) -> Result<Tally, Errors> {
    let mut noisy_case = None;
    let mut might_need_checker = false;
    for case in session.judge.stored.clone() {
        let judged = session.judge(&case);
        show(&case.name, &judged, mode)?;
        if judged.as_ref().is_ok_and(passes_noisily) {
            noisy_case.get_or_insert(case.name);
        }
        if session.tally.failed > 0 && mode != Mode::Force {
            might_need_checker = might_be_another_answer(&judged);
            break;
        }
    }
    session.follow_up(&|| false, |follow_up| {
        if let FollowUp::FailsAfterAll { case, judged } = &follow_up {
            might_need_checker |= might_be_another_answer(judged);
            return show(case, judged, mode);
        }
        note(&report::follow_up(&follow_up));
        if follow_up.is_panic() {
            might_need_checker = false;
        }
        Ok(())
    })?;
    if let Some(name) = noisy_case {
        warn(&format!(
            "the solution writes to standard error on {name}, which takes time on a judge too"
        ));
    }
    if session.tally.failed == 0 || mode == Mode::Force {
        Ok(session.tally)
    } else if might_need_checker {
        Err(Errors::from(TRY_A_CHECKER).with_advice(TRY_FORCE))
    } else {
        Err(TRY_FORCE.into())
    }
}

/// Only `--force` shows a case that has not failed, and goes on after one without a verdict.
fn show(case: &str, judged: &Result<Outcome>, mode: Mode) -> Result<(), Errors> {
    if mode == Mode::Force {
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

fn passes_noisily(outcome: &Outcome) -> bool {
    !outcome.verdict.is_failure() && !outcome.evidence.run.stderr.is_empty()
}

/// Whether a checker might accept an output that differs from the answer.
fn might_be_another_answer(judged: &Result<Outcome>) -> bool {
    let Ok(Outcome { evidence, retrial, .. }) = judged else { return false };
    let needs_lf = matches!(retrial, Some(Retrial::WithCrlf { .. }));
    // A thread can panic in a program that ends well.
    let is_sound = evidence.has_ended_well() && evidence.panic().is_none();
    evidence.mismatch.is_some() && is_sound && !needs_lf
}
