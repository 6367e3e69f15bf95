//! `test.sh`: a verdict for each case.

use super::{Arguments, Spec};
use crate::build::{Profile, Recipe};
use crate::judge::overflow::Hunt;
use crate::judge::panic::Panic;
use crate::judge::report::{self, Detail, Tally};
use crate::judge::{address_space, Judge, Verdict};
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
    let cases = select(&problem, wanted, &scratch)?;
    let (profile, detail) = match wanted {
        _ if arguments.has("--debug") => (Profile::Checked, Detail::Debug),
        [] => (Profile::Optimised, Detail::Brief),
        _ => (Profile::Optimised, Detail::Output),
    };
    let recipe = Recipe { profile, ..Recipe::of(&problem) };
    let solution = recipe.build()?;
    solution.print_compilers_warnings();
    solution.print_notes();
    let (judge, hunt) = (Judge::new(&problem)?, Hunt::new(recipe));
    let (mut tally, mut suspects, mut overreserved) = (Tally::default(), Vec::new(), None);
    for case in &cases {
        let judged = judge.judge(&solution, case);
        tally.count(&judged);
        print(&report::entry(&case.name, &judged, detail))?;
        let Ok(outcome) = judged else { continue };
        overreserved =
            overreserved.or_else(|| address_space::warning(&judge, &solution, case, &outcome));
        // Under --debug the checks were on, and only a panic in std still lacks its line.
        let is_in_std = || Panic::of(&outcome.run.stderr).is_some_and(|it| it.is_in_std());
        if profile == Profile::Optimised || is_in_std() {
            suspects.push((case, outcome.verdict()));
        }
    }
    overreserved.iter().for_each(|warning| console::warn(warning));
    // These come last, so that no verdict waits for a second build.
    for (case, verdict) in suspects {
        match &*report::catch(&hunt.run(&judge, case, verdict)) {
            "" => {}
            line if verdict == Verdict::NotJudged => {
                console::warn(&format!("{}: {}", case.name, line.trim()))
            }
            line => print(&format!("{}: {}", case.name, line.trim_start()))?,
        }
    }
    match tally.failed {
        0 => print(&format!("{tally}\n")),
        _ => Err(tally.to_string()),
    }
}

fn select(problem: &Problem, wanted: &[&str], scratch: &Scratch) -> Result<Vec<Case>> {
    let stored = cases::find(problem)?;
    let mut selector = Selector::new(problem, &stored);
    let mut selected = if wanted.is_empty() { stored.clone() } else { Vec::new() };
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
