//! `test.sh`: a verdict for each case.

use super::{Arguments, Spec};
use crate::system::console::{paint, print};
use crate::Result;
use std::path::Path;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/test.sh <problem> [case...]

Runs the named cases, or all of them, on an optimised build, and prints AC, WA, RE
or TLE with the time for each. A case is its name or the path of its input.
The limits are under [package.metadata.judge] in the problem's Cargo.toml.
",
    switches: &[],
    options: &[],
    max_operands: usize::MAX,
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let known = crate::project::cases::case_names(&problem)?;
    if known.is_empty() {
        return Err(crate::project::cases::no_cases(&problem));
    }
    let find = |wanted: &&str| {
        let stem = Path::new(wanted).file_stem().unwrap_or_default();
        let name = known.iter().find(|name| name == wanted);
        let name = name.or(known.iter().find(|name| stem == name.as_str()));
        name.cloned().ok_or(format!("no case {wanted:?}; the cases are: {}", known.join(", ")))
    };
    let names = match &arguments.operands[1..] {
        [] => known.clone(),
        wanted => wanted.iter().map(find).collect::<Result<_>>()?,
    };
    let program = crate::project::build::build_solution(&problem)?;
    let mut passed = 0;
    for name in &names {
        let judgement = match crate::project::cases::case(&problem, name) {
            Ok(case) => crate::judge::run_case(&problem, &program, &case)?,
            Err(message) => {
                print(&format!("{} {message}\n", paint("???", false)))?;
                continue;
            }
        };
        let verdict = judgement
            .failure
            .as_ref()
            .map_or(crate::judge::Verdict::Accepted, |failure| failure.verdict);
        let label = paint(&format!("{verdict:3}"), judgement.failure.is_none());
        print(&format!("{label} {:5} ms  {name}\n", judgement.time.as_millis()))?;
        match judgement.failure {
            Some(failure) => print(&format!("  {}", failure.report))?,
            None => passed += 1,
        }
    }
    match names.len() - passed {
        0 => print(&format!("{passed} of {passed} cases passed\n")),
        failed => Err(format!("{failed} of {} cases failed", names.len())),
    }
}
