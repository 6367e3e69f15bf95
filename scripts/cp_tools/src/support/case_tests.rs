//! Runs a problem's cases under `cargo test`.

use crate::build::{Profile, Program, Recipe};
use crate::judge::report::{self, Detail};
use crate::judge::session::{Session, Until};
use crate::judge::{Judge, Judged, Runner, Tally, Verdict};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::process::{Ending, Run};
use crate::system::{console, files};
use crate::Result;
use std::fmt::Display;
use std::path::PathBuf;

/// Tests are not timed: their limit only ends a hang, even in a slow build.
const LIMIT_FACTOR: u32 = 10;

/// Defines the tests that have `assert_cmd` run the crate's binary on every case, and
/// that run every case on its bundle.
#[macro_export]
macro_rules! case_tests {
    () => {
        #[test]
        fn binary_passes_every_case() {
            $crate::testing::check_test_build(
                env!("CARGO_MANIFEST_DIR"),
                // Before cargo 1.94, assert_cmd can only guess where the binary lies.
                |name| match option_env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))) {
                    Some(path) if name == env!("CARGO_PKG_NAME") => path.into(),
                    _ => assert_cmd::cargo::cargo_bin(name),
                },
                |command, input, limit| {
                    assert_cmd::Command::from_std(command)
                        .write_stdin(input)
                        .timeout(limit)
                        .output()
                },
            );
        }

        #[test]
        fn bundle_passes_every_case() {
            $crate::testing::check_bundle(env!("CARGO_MANIFEST_DIR"));
        }
    };
}

/// `locate` takes the name of a binary, and gives the path of cargo's test build of it.
#[doc(hidden)]
pub fn check_test_build(crate_dir: &str, locate: fn(&str) -> PathBuf, runner: Runner) {
    let problem = load(crate_dir);
    let recipe = Recipe::of(&problem);
    let program = if recipe.is_unlike_test_build() {
        must(Recipe { profile: Profile::Debug, ..recipe }.build())
    } else {
        Program::at(locate(&problem.binary.name))
    };
    let session = must(Session::new(recipe, program, stored(&problem))).of_test_build(runner);
    let is_interactive = problem.settings.interactor.is_some();
    check(&problem, session, if is_interactive { "on the binary" } else { "through assert_cmd" });
}

pub fn check_bundle(crate_dir: &str) {
    let problem = load(crate_dir);
    let recipe = Recipe::of(&problem);
    let (_, program) = must(recipe.compile());
    must(program.check_submittable());
    program.print_notes();
    check(&problem, must(Session::new(recipe, program, stored(&problem))), "on the bundle");
}

/// Confirms every stored answer with a solver that is called in memory.
pub fn check_stored_answers(crate_dir: &str, answer: fn(&str) -> Result<String>) {
    let problem = load(crate_dir);
    assert!(problem.settings.interactor.is_none(), "an interactive problem needs case_tests!()");
    let judge = must(Judge::new(&problem));
    let confirm = |case: &Case| {
        let output = answer(&String::from_utf8_lossy(&files::read(case.input()?)?))?;
        let exit = Ending::Exited(Default::default());
        judge.assess(case, Run::unmeasured(exit, output.into(), Vec::new()))
    };
    let (mut tally, mut reports) = (Tally::default(), String::new());
    for case in stored(&problem) {
        if !case.has_answer() {
            warn_of_no_answer(&case);
            continue;
        }
        let judged = confirm(&case);
        tally = tally.counting(&judged);
        reports += &failure(&case, &judged);
    }
    assert_passed(tally, &reports);
}

fn check(problem: &Problem, mut session: Session, how: &str) {
    session.judge.limits.time *= LIMIT_FACTOR;
    let mut reports = String::new();
    let remarks = session.run(&session.stored, Until::End, |case, judged| {
        if judged.as_ref().is_ok_and(|it| it.verdict() == Verdict::NotJudged) {
            warn_of_no_answer(case);
        }
        reports += &failure(case, &judged);
        Ok(())
    });
    must(remarks).for_each(|remark| console::note(&report::remark(&remark)));
    let tally = session.tally.get();
    assert_passed(tally, &reports);
    // This avoids `println!`, whose text the test harness hides when a test passes.
    let cases = if tally.passed == 1 { "case" } else { "cases" };
    console::note(&format!("{}: {} {cases} passed {how}", problem.name, tally.passed));
}

/// Panics if any case has failed, or if none has passed.
fn assert_passed(tally: Tally, reports: &str) {
    assert!(tally.failed == 0 && tally.passed > 0, "{tally}\n{reports}");
}

fn warn_of_no_answer(case: &Case) {
    console::warn(&format!("{} is not judged, as it has no answer", case.name));
}

/// The report of a case, without its time, or nothing if it has not failed.
fn failure(case: &Case, judged: &Judged) -> String {
    match judged {
        Ok(outcome) if !outcome.verdict().is_failure() => String::new(),
        Ok(it) => format!("{} {}: {}\n", it.verdict(), case.name, report::explanation(it)),
        Err(_) => report::entry(&case.name, judged, Detail::Brief),
    }
}

fn stored(problem: &Problem) -> Vec<Case> {
    let cases = must(cases::find(problem));
    assert!(!cases.is_empty(), "{}", cases::none_yet(problem));
    cases
}

fn must<T>(result: std::result::Result<T, impl Display>) -> T {
    result.unwrap_or_else(|message| panic!("{message}"))
}

fn load(crate_dir: &str) -> Problem {
    let dir =
        must(std::path::absolute(crate_dir).map_err(files::cannot("find", crate_dir.as_ref())));
    let parent = dir.parent().unwrap_or(&dir);
    // It may have been moved into a folder such as archive/.
    let root = parent.ancestors().find(|above| above.join("Cargo.toml").is_file());
    must(Problem::load(root.unwrap_or(parent), &dir))
}
