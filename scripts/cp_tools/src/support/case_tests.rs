//! Runs a problem's cases under `cargo test`.

use crate::build::{Profile, Program, Recipe};
use crate::judge::follow_up::FollowUp;
use crate::judge::test_build::{self, Runner};
use crate::judge::{report, session::Session, Evidence, Judge, Outcome, Tally, Verdict};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::process::Run;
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
        must(Recipe { profile: Profile::Debug, ..recipe }.build_program())
    } else {
        Program::at(locate(&problem.binary.name))
    };
    let mut session = start(recipe, program);
    let cases = session.judge.stored.clone();
    let results = Results::of(&cases, |case| test_build::judge(&mut session, runner, case));
    let is_interactive = problem.settings.interactor.is_some();
    results.announce(&problem, if is_interactive { "on the binary" } else { "through assert_cmd" });
}

pub fn check_bundle(crate_dir: &str) {
    let problem = load(crate_dir);
    let recipe = Recipe::of(&problem);
    let (_, program) = must(recipe.compile_bundle());
    must(program.review.check_submittable());
    program.review.print();
    let mut session = start(recipe, program);
    let cases = session.judge.stored.clone();
    let mut results = Results::of(&cases, |case| session.judge(case));
    must(session.follow_up(&|| false, |follow_up| {
        match &follow_up {
            FollowUp::FailsAfterAll { case, judged } => results.report(case, judged),
            FollowUp::PanicsAfterAll { .. } => {
                results.failures += &format!("{}\n", report::follow_up(&follow_up));
            }
            _ => console::note(&report::follow_up(&follow_up)),
        }
        Ok::<_, String>(())
    }));
    // A follow-up may have taken a pass back.
    results.tally = session.tally;
    results.announce(&problem, "on the bundle");
}

/// Confirms every stored answer with a solver that is called in memory.
pub fn check_stored_answers(crate_dir: &str, answer: fn(&str) -> Result<String>) {
    let problem = load(crate_dir);
    assert!(problem.settings.interactor.is_none(), "an interactive problem needs case_tests!()");
    let judge = judge_of(&problem);
    let confirm = |case: &Case| {
        if !case.has_answer() {
            return Ok(Outcome::new(Verdict::NotJudged, Evidence::default()));
        }
        let input = files::read(case.input()?)?;
        let output = answer(&String::from_utf8_lossy(&input))?;
        judge.judge_run(case, Run { stdout: output.into(), ..Run::default() })
    };
    Results::of(&judge.stored, confirm).assert_passed();
}

#[derive(Default)]
struct Results {
    tally: Tally,
    /// The reports of the cases that have failed, without their times.
    failures: String,
}

impl Results {
    fn of(cases: &[Case], mut judge: impl FnMut(&Case) -> Result<Outcome>) -> Self {
        let mut results = Results::default();
        for case in cases {
            let judged = judge(case);
            results.tally.count(&judged);
            results.report(&case.name, &judged);
        }
        results
    }

    fn report(&mut self, case: &str, judged: &Result<Outcome>) {
        let Ok(outcome) = judged else {
            self.failures += &report::heading(case, judged);
            return;
        };
        match outcome.verdict {
            Verdict::Accepted => {}
            Verdict::NotJudged => {
                let reason = report::main_reason(outcome).unwrap_or_default();
                console::warn(&format!("{case} is {reason}"));
            }
            verdict => {
                self.failures += &format!("{verdict} {case}: {}\n", report::explanation(outcome));
            }
        }
    }

    /// Panics if any case has failed, or if none is tested.
    fn assert_passed(&self) {
        let Results { tally, failures } = self;
        assert!(tally.failed() == 0 && tally.is_tested, "{tally}\n{failures}");
    }

    fn announce(&self, problem: &Problem, how: &str) {
        self.assert_passed();
        let passed = self.tally.of(Verdict::Accepted);
        let cases = if passed == 1 { "case" } else { "cases" };
        // This avoids `println!`, whose text the test harness hides when a test passes.
        console::note(&format!("{}: {passed} {cases} passed {how}", problem.name));
    }
}

fn start(recipe: Recipe, program: Program) -> Session {
    Session::new(recipe, program, judge_of(recipe.problem))
}

fn judge_of(problem: &Problem) -> Judge<'_> {
    let cases = must(cases::find(problem));
    assert!(!cases.is_empty(), "{}", cases::none_yet(problem));
    must(Judge::new(problem, cases))
}

fn must<T>(result: Result<T, impl Display>) -> T {
    result.unwrap_or_else(|message| panic!("{message}"))
}

fn load(crate_dir: &str) -> Problem {
    let dir = must(files::absolute(crate_dir.as_ref()));
    let parent = dir.parent().unwrap_or(&dir);
    // It may have been moved into a folder such as archive/.
    let root = parent.ancestors().find(|above| above.join("Cargo.toml").is_file());
    let mut problem = must(Problem::load(root.unwrap_or(parent), &dir));
    problem.settings.limits.time *= LIMIT_FACTOR;
    // Cargo runs a test in its crate's folder, but is usually called at the root.
    problem.working_dir = problem.root.clone();
    problem
}
