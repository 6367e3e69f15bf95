//! `bundle.sh`: makes the file to paste, tests it, and only then hands it out.

mod destination;

use super::{Arguments, Spec};
use crate::build::{Program, Recipe};
use crate::bundler::{Libraries, USUAL_LIMIT_BYTES};
use crate::judge::report::{self, Detail};
use crate::judge::{follow_up::FollowUp, session::Session, Judge, Outcome, Retrial, Tally};
use crate::project::settings::{self, Settings};
use crate::project::{cases, sites};
use crate::system::clipboard;
use crate::system::console::{note, print, warn};
use crate::Result;
use std::path::Path;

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

fn run(arguments: &Arguments) -> Result<()> {
    let mode = match (arguments.has("--force"), arguments.has("--no-verify")) {
        (true, true) => Mode::ForceWithoutCases,
        (true, false) => Mode::Force,
        (false, true) => Mode::NoVerify,
        (false, false) => Mode::Verify,
    };
    match hand_out(arguments, mode) {
        // The clipboard still holds what it held, and that is easily pasted.
        Err(cause) if arguments.has("--copy") => {
            let cause = cause.trim_end();
            let separator = if cause.contains('\n') { "\nerror: " } else { "; " };
            Err(format!("{cause}{separator}nothing was copied"))
        }
        result => result,
    }
}

fn hand_out(arguments: &Arguments, mode: Mode) -> Result<()> {
    let problem = arguments.problem()?;
    let edition = arguments.value("--edition").unwrap_or(Recipe::of(&problem).edition);
    if !settings::is_edition(edition) {
        return Err(format!("--edition takes a year such as 2021, not {edition:?}"));
    }
    let libraries = if arguments.has("--no-prune") { Libraries::Whole } else { Libraries::Pruned };
    let recipe = Recipe { edition, libraries, ..Recipe::of(&problem) };
    let (bundle, rustc_minor, mut summary) = if mode == Mode::NoVerify {
        let (bundle, review) = recipe.review_bundle()?;
        review.check_submittable().map_err(|errors| errors.to_string())?;
        review.print();
        (bundle, None, NOT_VERIFIED.into())
    } else {
        let (bundle, program) = recipe.compile_bundle()?;
        (bundle, program.rustc_minor, verify(recipe, program, mode)?)
    };
    let Settings { site, source_limit, ref rustc_version, .. } = problem.settings;
    if site.is_named() {
        summary += &format!(" ({}, edition {edition})", site.title);
    }
    let file = arguments.value("-o").map(Path::new);
    if let Some(file) = file {
        destination::write(file, &problem, &bundle)?;
        summary += &format!(", written to {}", file.display());
    }
    if arguments.has("--copy") {
        clipboard::copy(&bundle.text)?;
        summary += ", copied to the clipboard";
    } else if file.is_none() {
        print(&bundle.text)?;
    }
    if let (Some(ours), Some(judges)) = (rustc_minor, rustc_version) {
        summary += &if sites::minor(judges) == Some(ours) {
            format!("; built with rustc 1.{ours}, as on the judge")
        } else {
            format!("; built with rustc 1.{ours}; the judge has {judges}")
        };
    }
    if bundle.bytes_saved > 0 {
        let full_size = bundle.text.len() + bundle.bytes_saved;
        let limit = if source_limit.is_some() { "the judge's limit" } else { "64 KB" };
        note(&format!(
            "note: {full_size} bytes would be over {limit}, so the libraries' comments and indentation are dropped"
        ));
    }
    note(&format!("{}: {} bytes, {summary}", problem.name, bundle.text.len()));
    if source_limit.is_none() && bundle.text.len() > USUAL_LIMIT_BYTES {
        warn("the file is over 64 KB, which Codeforces refuses");
    }
    Ok(())
}

/// Returns what the summary says of the cases.
fn verify(recipe: Recipe, program: Program, mode: Mode) -> Result<String> {
    let is_refused = match program.review.check_submittable() {
        Err(objections) if mode == Mode::Verify => {
            return Err(format!("{objections}; {TRY_FORCE}"))
        }
        checked => checked.is_err(),
    };
    program.review.print();
    if mode == Mode::ForceWithoutCases {
        return Ok(if is_refused { REFUSED } else { NOT_VERIFIED }.into());
    }
    let judge = match cases::find(recipe.problem).and_then(|it| Judge::new(recipe.problem, it)) {
        Ok(judge) => judge,
        Err(cause) if mode == Mode::Force => {
            return Ok(format!("NOT VERIFIED: {}", cause.trim_end()))
        }
        Err(cause) => return Err(format!("{}\nerror: {TRY_FORCE}", cause.trim_end())),
    };
    let tally = run_cases(Session::new(recipe, program, judge), mode)?;
    Ok(match tally {
        Tally { failed: 1.., .. } => format!("NOT VERIFIED: {tally}"),
        _ if is_refused => format!("{REFUSED}; {tally}"),
        Tally { passed: 1.., .. } => tally.to_string(),
        Tally { unjudged: 1.., .. } => {
            format!("{tally}; warning: untested, as no case has an answer")
        }
        _ => {
            warn(&cases::none_yet(recipe.problem));
            "compiled but untested".into()
        }
    })
}

/// A failure is reported as it comes, so the error that ends the script only gives advice.
fn run_cases(mut session: Session, mode: Mode) -> Result<Tally> {
    let (mut noisy_case, mut might_need_checker) = (None, false);
    for case in session.judge.stored.clone() {
        let (name, judged) = (&case.name, session.judge(&case));
        if judged
            .as_ref()
            .is_ok_and(|it| !it.verdict.is_failure() && !it.evidence.run.stderr.is_empty())
        {
            noisy_case.get_or_insert(name.clone());
        }
        show(name, &judged, mode)?;
        if session.tally.failed > 0 && mode != Mode::Force {
            might_need_checker = judged.as_ref().is_ok_and(might_be_another_answer);
            break;
        }
    }
    session.follow_up(&|| false, |follow_up| {
        if let FollowUp::FailsAfterAll { case, judged } = &follow_up {
            might_need_checker |= (**judged).as_ref().is_ok_and(might_be_another_answer);
            return show(case, judged, mode);
        }
        note(&report::follow_up(&follow_up));
        might_need_checker &= !follow_up.is_panic();
        Ok(())
    })?;
    if let Some(name) = noisy_case {
        warn(&format!(
            "the solution writes to standard error on {name}, which takes time on a judge too"
        ));
    }
    match session.tally {
        tally if tally.failed == 0 || mode == Mode::Force => Ok(tally),
        _ if might_need_checker => Err(format!("{TRY_A_CHECKER}; {TRY_FORCE}")),
        _ => Err(TRY_FORCE.into()),
    }
}

/// Only `--force` shows a case that has not failed, and goes on after one without a verdict.
fn show(case: &str, judged: &Result<Outcome>, mode: Mode) -> Result<()> {
    if mode == Mode::Force {
        note(&report::entry(case, judged, Detail::Brief));
        return Ok(());
    }
    let outcome =
        judged.as_ref().map_err(|cause| format!("{case}: {cause}\nerror: {TRY_FORCE}"))?;
    if outcome.verdict.is_failure() {
        let explanation = report::explanation(outcome);
        note(&format!("error: the bundle fails {case} ({}): {explanation}", outcome.verdict));
    }
    Ok(())
}

/// Whether a checker might accept an output that differs from the answer.
fn might_be_another_answer(outcome: &Outcome) -> bool {
    let needs_lf = matches!(outcome.retrial, Some(Retrial::WithCrlf { .. }));
    let has_ended_well =
        outcome.evidence.run.ending.is_success() && outcome.evidence.panic().is_none();
    outcome.evidence.mismatch.is_some() && has_ended_well && !needs_lf
}
