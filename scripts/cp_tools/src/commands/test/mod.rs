//! `test.sh`: a verdict for each case.

mod save;
mod watch;

use super::{reference, small_test, Arguments, Spec};
use crate::build::{helper, Profile, Recipe};
use crate::judge::report::{self, Detail};
use crate::judge::session::{Remark, Session, Until};
use crate::judge::{excerpt, Judged};
use crate::project::cases::selection::Selector;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::console::{self, print};
use crate::system::files;
use crate::Result;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/test.sh [problem] [--debug] [--fail-fast] [--watch] [--save NAME] [case...]

Compiles the bundle as a judge does, runs the named cases or all of them, and prints the
verdict, the time and the peak memory of each. A case is its name or number, the name of
its folder, the path of any input file, or - for standard input. The limits, and the
checker if any, are under [package.metadata.judge] in the problem's Cargo.toml.
A WA, an RE and a case without an answer are then run again with overflow checks.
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

fn run(arguments: &Arguments) -> Result<()> {
    let (problem, wanted) = arguments.problem_and_inputs()?;
    let (mut wanted, mut typed) = (wanted.to_vec(), None);
    if let Some(name) = arguments.value("--save") {
        typed = Some(save::save(&problem, name)?);
        wanted.push("-");
    } else if wanted.contains(&"-") {
        typed = Some(Case::of_text("standard input", &console::read_input()?)?);
    }
    let judge = |problem: &Problem, is_outdated: &dyn Fn() -> bool| {
        judge(arguments, problem, &wanted, typed.as_ref(), is_outdated)
    };
    if arguments.has("--watch") {
        watch::watch(problem, &wanted, judge)
    } else {
        judge(&problem, &|| false)
    }
}

/// `typed` is the case that holds standard input, if that was read.
fn judge(
    arguments: &Arguments,
    problem: &Problem,
    wanted: &[&str],
    typed: Option<&Case>,
    is_outdated: &dyn Fn() -> bool,
) -> Result<()> {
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
    let mut session = Session::new(recipe, solution, stored)?;
    session.is_outdated = is_outdated;
    let show = |case: &Case, judged: Judged| show(problem, &session, case, judged, detail);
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
        _ if is_outdated() => Ok(()),
        (0, _) => print(&format!("{tally}\n")),
        (_, 0) => Err(tally.to_string()),
        (_, left) => Err(format!("{tally}; {left} more not run")),
    }
}

/// The verdict's line comes first, as the search for the wrong test can take a while.
fn show(
    problem: &Problem,
    session: &Session,
    case: &Case,
    judged: Judged,
    detail: Detail,
) -> Result<()> {
    print(&report::heading(&case.name, &judged))?;
    let Ok(mut outcome) = judged else { return Ok(()) };
    let is_first_failure = outcome.verdict().is_failure() && session.tally.get().failed == 1;
    if is_first_failure && !(session.is_outdated)() {
        session.narrow_down(&mut outcome);
    }
    print(&report::body(&outcome, detail))?;
    if detail == Detail::Debug && excerpt::is_too_long(&outcome.run.stderr) {
        let file = problem.kept_files("stderr")?.join(files::digest(&case.name));
        files::replace(&file, &outcome.run.stderr)?;
        print(&format!("  all of standard error is in {}\n", problem.as_typed(&file)))?;
    }
    let Some(test) = outcome.test_to_keep() else { return Ok(()) };
    let trusted = |program| reference::trusted(program, &session.judge, &session.stored);
    let found = helper::reference(problem).and_then(|it| it.map(trusted).transpose());
    let reference = found.inspect_err(|cause| console::warn(cause)).unwrap_or(None);
    small_test::keep(problem, test, reference.as_ref())
}

fn select(
    problem: &Problem,
    stored: &[Case],
    wanted: &[&str],
    typed: Option<&Case>,
) -> Result<Vec<Case>> {
    let mut selector = Selector::new(problem, stored);
    let mut selected = if wanted.is_empty() { stored.to_vec() } else { Vec::new() };
    let is_typed =
        |case: &Case| typed.is_some_and(|it| case.files().any(|file| it.input() == Ok(file)));
    for &word in wanted {
        if word != "-" {
            selected.extend(selector.select(word)?);
        } else if !selected.iter().any(is_typed) {
            // A stored case is taken as it is now, since it may have got an answer.
            selected.extend(stored.iter().find(|case| is_typed(case)).or(typed).cloned());
        }
    }
    if selected.is_empty() {
        return Err(cases::none_yet(problem));
    }
    Ok(selected)
}
