//! `test.sh`: a verdict for each case.

use super::{Arguments, Spec};
use crate::build::{Profile, Recipe};
use crate::judge::report::{self, Detail};
use crate::judge::session::{Remark, Session, Until};
use crate::project::cases::selection::Selector;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::console::{self, print};
use crate::system::files::{self, Scratch};
use crate::Result;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/test.sh [problem] [--debug] [case...]

Compiles the bundle as a judge does, runs the named cases or all of them, and prints the
verdict, the time and the peak memory of each. A case is its name or number, the name of
its folder, the path of any input file, or - for standard input. The limits, and the
checker if any, are under [package.metadata.judge] in the problem's Cargo.toml.
A WA, an RE and a case without an answer are then run again with overflow checks.

  --debug  build with overflow checks and debug assertions, and show the standard
           error and the dialogue of every case
",
    switches: &["--debug"],
    options: &[],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let (problem, wanted) = arguments.problem_and_inputs()?;
    let scratch = Scratch::new()?;
    let stored = cases::find(&problem)?;
    let cases = select(&problem, &stored, wanted, &scratch)?;
    let (profile, detail) = match wanted {
        _ if arguments.has("--debug") => (Profile::Debug, Detail::Debug),
        [] => (Profile::Optimised, Detail::Brief),
        _ => (Profile::Optimised, Detail::Output),
    };
    let recipe = Recipe { profile, ..Recipe::of(&problem) };
    let solution = recipe.build()?;
    solution.print_compilers_warnings();
    solution.print_notes();
    let session = Session::new(recipe, solution, stored)?;
    let show = |case: &Case, judged| print(&report::entry(&case.name, &judged, detail));
    for remark in session.run(&cases, Until::End, show)? {
        match remark {
            Remark::Caught { verdict, .. } if verdict.is_failure() => {
                print(&format!("{}\n", report::remark(&remark)))?
            }
            _ => console::note(&report::remark(&remark)),
        }
    }
    let tally = session.tally.get();
    match tally.failed {
        0 => print(&format!("{tally}\n")),
        _ => Err(tally.to_string()),
    }
}

fn select(
    problem: &Problem,
    stored: &[Case],
    wanted: &[&str],
    scratch: &Scratch,
) -> Result<Vec<Case>> {
    let mut selector = Selector::new(problem, stored);
    let mut selected = if wanted.is_empty() { stored.to_vec() } else { Vec::new() };
    let typed = scratch.path().join("standard input");
    for &word in wanted {
        if word != "-" {
            selected.extend(selector.select(word)?);
        } else if !typed.exists() {
            files::create(&typed, &console::read_input()?)?;
            selected.push(Case::temporary(files::name(&typed), typed.clone(), None));
        }
    }
    if selected.is_empty() {
        return Err(cases::none_yet(problem));
    }
    Ok(selected)
}
