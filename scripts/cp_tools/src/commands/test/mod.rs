//! `test.sh`: a verdict for each case.

mod save;
mod watch;

use super::{reference::Reference, small_test, Arguments, Spec};
use crate::build::{Profile, Recipe};
use crate::judge::report::{self, Detail};
use crate::judge::{excerpt, follow_up::FollowUp, session::Session, Judge, Outcome};
use crate::project::cases::selection::Selector;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::console::{self, print};
use crate::system::{errors::Errors, files};
use crate::Result;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/test.sh [problem] [--debug] [--fail-fast] [--watch] [--save NAME] [case...]

Compiles the bundle as a judge does, runs the named cases or all of them, and prints the
verdict, the time and the peak memory of each. A case is its name or number, the name of
its folder, the path of any input file or folder, or - for standard input. The limits, and
the checker if any, are under [package.metadata.judge] in the problem's Cargo.toml.
A WA, an RE and a case that is not judged are then run again with overflow checks.
If the first failure is a WA or an RE on an input of many tests, its test is shown.

  --debug      build with overflow checks and debug assertions, and show the standard
               error and the dialogue of every case
  --fail-fast  stop at the first failure
  --watch      judge again whenever a source, a setting or a case changes
  --save NAME  store standard input as a case, and judge it; the answer is the
               reference's, or else a terminal asks for it
",
    switches: &["--debug", "--fail-fast", "--watch"],
    options: &["--save"],
    run,
};

/// What the command line asks for. Under `--watch`, it holds for every round.
struct Request<'a> {
    arguments: &'a Arguments<'a>,
    /// The words that name cases.
    wanted: Vec<&'a str>,
    /// The case that holds standard input, if that was read.
    typed: Option<Case>,
}

fn run(arguments: &Arguments) -> Result<(), Errors> {
    let (problem, wanted) = arguments.problem_and_inputs()?;
    let mut request = Request { arguments, wanted: wanted.to_vec(), typed: None };
    let mut judge = None;
    if let Some(name) = arguments.value("--save") {
        let (case, used_judge) = save::save(&problem, name)?;
        request.typed = Some(case);
        judge = Some(used_judge);
        request.wanted.push("-");
    } else if wanted.contains(&"-") {
        request.typed = Some(Case::of_text("standard input", &console::read_input()?)?);
    }
    if arguments.has("--watch") {
        // Each round sets up its own judge, as the helpers and the cases may have changed.
        drop(judge);
        watch::watch(problem, &request.wanted, |problem, stop| request.round(problem, None, stop))?;
    } else {
        request.round(&problem, judge, &|| false)?;
    }
    Ok(())
}

impl Request<'_> {
    /// Judges the cases once. `--save` has set up a judge already.
    fn round(
        &self,
        problem: &Problem,
        judge: Option<Judge>,
        is_outdated: &dyn Fn() -> bool,
    ) -> Result<()> {
        let stored = match &judge {
            Some(judge) => judge.stored.clone(),
            None => cases::find(problem)?,
        };
        let cases = self.select(problem, &stored)?;
        let profile =
            if self.arguments.has("--debug") { Profile::Debug } else { Profile::Optimised };
        let recipe = Recipe { profile, ..Recipe::of(problem) };
        let solution = recipe.build_program()?;
        solution.print_warnings_and_notes();
        let judge = match judge {
            Some(judge) => judge,
            None => Judge::new(problem, stored)?,
        };
        // This comes after the builds, as their errors matter without a case too.
        if cases.is_empty() {
            return Err(cases::none_yet(problem));
        }
        let mut session = Session::new(recipe, solution, judge);
        self.give_verdicts(&mut session, &cases, is_outdated)?;
        session.follow_up(is_outdated, show)?;
        if is_outdated() {
            return Ok(());
        }
        let tally = session.tally;
        match (tally.failed(), cases.len() - tally.total()) {
            (0, _) => print(&format!("{tally}\n")),
            (_, 0) => Err(tally.to_string()),
            (_, left) => Err(format!("{tally}; {left} more not run")),
        }
    }

    fn give_verdicts(
        &self,
        session: &mut Session,
        cases: &[Case],
        is_outdated: &dyn Fn() -> bool,
    ) -> Result<()> {
        for case in cases {
            if is_outdated() {
                break;
            }
            // The verdict's line comes first, as the search for the wrong test can take a while.
            let judged = session.judge(case);
            print(&report::heading(&case.name, &judged))?;
            if let Ok(mut outcome) = judged {
                let is_first_failure = outcome.verdict.is_failure() && session.tally.failed() == 1;
                if is_first_failure && !is_outdated() {
                    session.narrow_down(&mut outcome);
                }
                explain(session, case, &outcome, self.detail())?;
            }
            if session.tally.failed() > 0 && self.arguments.has("--fail-fast") {
                break;
            }
        }
        Ok(())
    }

    fn detail(&self) -> Detail {
        if self.arguments.has("--debug") {
            Detail::Debug
        } else if self.wanted.is_empty() {
            Detail::Brief
        } else {
            Detail::Output
        }
    }

    fn select(&self, problem: &Problem, stored: &[Case]) -> Result<Vec<Case>> {
        let mut selector = Selector::new(problem, stored);
        let mut selected = if self.wanted.is_empty() { stored.to_vec() } else { Vec::new() };
        let typed = self.typed.as_ref();
        let typed_file = typed.and_then(|case| case.input().ok());
        let is_typed = |case: &Case| case.files().any(|file| typed_file == Some(file));
        for &word in &self.wanted {
            if word != "-" {
                selected.extend(selector.select(word)?);
            } else if !selected.iter().any(is_typed) {
                // A stored case is taken as it is now, since it may have got an answer.
                selected.extend(stored.iter().find(|case| is_typed(case)).or(typed).cloned());
            }
        }
        cases::warn_of_strays(problem, &selector.strays);
        Ok(selected)
    }
}

/// Prints what follows a verdict's line, and keeps the files that this names.
fn explain(session: &Session, case: &Case, outcome: &Outcome, detail: Detail) -> Result<()> {
    let Session { problem, judge, .. } = session;
    print(&report::body(outcome, detail))?;
    let stderr = &outcome.evidence.run.stderr;
    if detail == Detail::Debug && excerpt::is_too_long(stderr) {
        let file = problem.kept_files("stderr")?.join(files::digest(&case.name));
        files::replace(&file, stderr)?;
        print(&format!("  all of standard error is in {}\n", problem.as_typed(&file)))?;
    }
    let Some(test) = outcome.test_to_keep() else { return Ok(()) };
    let reference = Reference::trusted(problem, judge).unwrap_or_else(|cause| {
        console::warn(&cause);
        None
    });
    small_test::keep(problem, test, reference.as_ref())
}

/// What explains a failure goes to standard output with its report, and a warning does not.
fn show(follow_up: FollowUp) -> Result<()> {
    let line = report::follow_up(&follow_up) + "\n";
    let explains_failure =
        matches!(follow_up, FollowUp::Overflow { verdict, .. } if verdict.is_failure());
    if explains_failure || follow_up.overturns() {
        return print(&line);
    }
    console::note(&line);
    Ok(())
}
