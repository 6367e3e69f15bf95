//! `test.sh`: a verdict for each case.

mod save;
mod watch;

use super::{Arguments, Spec};
use crate::build::{Profile, Recipe};
use crate::judge::report::{self, Detail};
use crate::judge::session::{Remark, Session, Until};
use crate::judge::wrong_test::{Alone, Discovery, WrongTest};
use crate::judge::{excerpt, Judged, Outcome};
use crate::project::cases::selection::Selector;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::console::{self, print};
use crate::system::files::{self, Scratch};
use crate::Result;
use std::path::{Path, PathBuf};

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/test.sh [problem] [--debug] [--fail-fast] [--watch] [--save NAME] [case...]

Compiles the bundle as a judge does, runs the named cases or all of them, and prints the
verdict, the time and the peak memory of each. A case is its name or number, the name of
its folder, the path of any input file, or - for standard input. The limits, and the
checker if any, are under [package.metadata.judge] in the problem's Cargo.toml.
A WA, an RE and a case without an answer are then run again with overflow checks.
If the first failure is a WA on an input of many tests, the wrong test is shown.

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

fn run(arguments: &Arguments) -> Result<()> {
    let (problem, wanted) = arguments.problem_and_inputs()?;
    let (scratch, mut wanted) = (Scratch::new()?, wanted.to_vec());
    let mut typed = scratch.path().join("standard input");
    if let Some(name) = arguments.value("--save") {
        typed = save::save(&problem, name)?;
        wanted.push("-");
    } else if wanted.contains(&"-") {
        files::create(&typed, &console::read_input("input")?)?;
    }
    let judge = |problem: &Problem| judge(arguments, problem, &wanted, &typed);
    if arguments.has("--watch") {
        watch::watch(problem, &wanted, judge)
    } else {
        judge(&problem)
    }
}

/// `typed` is the file that holds standard input, if that was read.
fn judge(arguments: &Arguments, problem: &Problem, wanted: &[&str], typed: &Path) -> Result<()> {
    let stored = cases::find(problem)?;
    let cases = select(problem, &stored, wanted, typed)?;
    let (profile, detail) = match wanted {
        _ if arguments.has("--debug") => (Profile::Debug, Detail::Debug),
        [] => (Profile::Optimised, Detail::Brief),
        _ => (Profile::Optimised, Detail::Output),
    };
    let recipe = Recipe { profile, ..Recipe::of(problem) };
    let solution = recipe.build()?;
    solution.print_compilers_warnings();
    solution.print_notes();
    let session = Session::new(recipe, solution, stored)?;
    let show = |case: &Case, judged: Judged| {
        print(&report::entry(&case.name, &judged, detail))?;
        let Ok(outcome) = judged else { return Ok(()) };
        if detail == Detail::Debug && excerpt::is_too_long(&outcome.run.stderr) {
            let file = folder_of_kept_files(problem, "stderr")?.join(files::digest(&case.name));
            files::replace(&file, &outcome.run.stderr)?;
            print(&format!("  all of standard error is in {}\n", problem.as_typed(&file)))?;
        }
        if outcome.verdict().is_failure() && session.tally.get().failed == 1 {
            show_wrong_test(problem, &session, &outcome)?;
        }
        Ok(())
    };
    let until = if arguments.has("--fail-fast") { Until::FirstFailure } else { Until::End };
    for remark in session.run(&cases, until, show)? {
        match remark {
            Remark::Caught { verdict, .. } if verdict.is_failure() => {
                print(&format!("{}\n", report::remark(&remark)))?
            }
            _ => console::note(&report::remark(&remark)),
        }
    }
    let tally = session.tally.get();
    match (tally.failed, cases.len() - tally.total()) {
        (0, _) => print(&format!("{tally}\n")),
        (_, 0) => Err(tally.to_string()),
        (_, left) => Err(format!("{tally}; {left} more not run")),
    }
}

fn show_wrong_test(problem: &Problem, session: &Session, outcome: &Outcome) -> Result<()> {
    let search = || session.narrow_down(outcome);
    let Some(found) = console::with_progress("Looking for the wrong test", search) else {
        return Ok(());
    };
    print(&report::discovery(&found))?;
    if let Discovery::Test(WrongTest { number, input, alone: Alone::Same { answer }, .. }) = found {
        let dir = folder_of_kept_files(problem, "tests")?;
        let kept = cases::store(&dir, &format!("test-{number}"), &input, answer.as_deref())?;
        let with = if answer.is_some() { "with" } else { "without" };
        let path = problem.as_typed(&kept.input);
        print(&format!("  alone it gives the same output; kept {with} its answer as {path}\n"))?;
    }
    Ok(())
}

fn folder_of_kept_files(problem: &Problem, kind: &str) -> Result<PathBuf> {
    let dir = files::cache_dir(&problem.root).join(kind).join(&problem.name);
    files::create_dir(&dir).map(|()| dir)
}

fn select(problem: &Problem, stored: &[Case], wanted: &[&str], typed: &Path) -> Result<Vec<Case>> {
    let mut selector = Selector::new(problem, stored);
    let mut selected = if wanted.is_empty() { stored.to_vec() } else { Vec::new() };
    let is_typed = |case: &Case| case.files().any(|file| file == typed);
    for &word in wanted {
        if word != "-" {
            selected.extend(selector.select(word)?);
        } else if !selected.iter().any(is_typed) {
            let saved = stored.iter().find(|case| is_typed(case)).cloned();
            selected.push(saved.unwrap_or(Case::temporary(files::name(typed), typed.into(), None)));
        }
    }
    if selected.is_empty() {
        return Err(cases::none_yet(problem));
    }
    Ok(selected)
}
