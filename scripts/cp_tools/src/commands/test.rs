//! `test.sh`: a verdict for each case.

use super::{Arguments, Spec};
use crate::judge::{self, Judge, Judgement, Verdict};
use crate::project::build::Profile;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::console::{paint, print};
use crate::Result;
use std::path::Path;
use std::process::Stdio;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/test.sh [problem] [--debug] [case...]

Runs the named cases, or all of them, on an optimised build, and prints AC, WA, RE,
TLE or MLE with the time and the peak memory of each. A case is its name, the name
of its folder, or the path of any input file. The limits, and the checker if any,
are under [package.metadata.judge] in the problem's Cargo.toml.

  --debug  build with overflow checks and debug assertions, and show the standard
           error of every case
",
    switches: &["--debug"],
    options: &[],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let (problem, wanted) = arguments.problem_and_rest()?;
    let cases = select(&problem, wanted)?;
    let mut judge = Judge::new(judge::builder_for(&problem))?;
    judge.is_debugging = arguments.has("--debug");
    let profile = if judge.is_debugging { Profile::Checked } else { Profile::Optimised };
    let program = judge.builder.solution(profile, Stdio::inherit())?;
    let (mut passed, mut failed) = (0, 0);
    for case in &cases {
        match judge.run(&program, case) {
            Ok(mut judgement) => {
                judge.explain(case, &mut judgement);
                print(&entry(case, &judgement))?;
                passed += usize::from(judgement.verdict == Verdict::Accepted);
                failed += usize::from(judgement.verdict.is_failure());
            }
            Err(message) => {
                let cause = message.strip_prefix(&format!("{} ", case.name)).unwrap_or(&message);
                print(&format!("{} {}: {cause}\n", paint("???", false), case.name))?;
                failed += 1;
            }
        }
    }
    match (failed, cases.len() - passed) {
        (0, 0) => print(&format!("{passed} of {passed} cases passed\n")),
        (0, others) => print(&format!("{passed} passed, {others} not judged\n")),
        _ => Err(format!("{failed} of {} cases failed", cases.len())),
    }
}

fn entry(case: &Case, judgement: &Judgement) -> String {
    let label = paint(&format!("{:3}", judgement.verdict), !judgement.verdict.is_failure());
    let memory = judgement
        .peak_bytes
        .map_or("?".into(), |bytes| format!("{:.1}", bytes as f64 / f64::from(1 << 20)));
    let reasons: String = judgement.reasons.iter().map(|reason| format!("  {reason}\n")).collect();
    let time = judgement.time.as_millis();
    format!("{label} {time:5} ms {memory:>6} MiB  {}\n{reasons}{}", case.name, judgement.evidence)
}

fn select(problem: &Problem, wanted: &[&str]) -> Result<Vec<Case>> {
    let stored = cases::find(problem)?;
    let mut selected = if wanted.is_empty() { stored.clone() } else { Vec::new() };
    for &word in wanted {
        let path = Path::new(word);
        let is_stored_name =
            !word.contains(['/', '.']) && stored.iter().any(|case| case.name == word);
        if path.is_file() && !is_stored_name {
            selected.push(Case::of_file(path)?);
            continue;
        }
        // The end of a stored file's path counts too, as in `sample-1.in`.
        let is_meant = |case: &&Case| {
            Path::new(&case.name).starts_with(path)
                || problem.case_dir().join(&case.name).ends_with(path)
                || case.files().any(|file| file.ends_with(path))
        };
        let exact = Vec::from_iter(stored.iter().filter(|case| case.name == word));
        let meant = if exact.is_empty() { stored.iter().filter(is_meant).collect() } else { exact };
        if meant.is_empty() && !stored.is_empty() {
            let names = Vec::from_iter(stored.iter().map(|case| &*case.name));
            return Err(format!(
                "no case {word:?}, and no such file; the cases are: {}",
                names.join(", ")
            ));
        } else if meant.is_empty() {
            return Err(format!("no file {word:?}, and {}", cases::none_yet(problem)));
        }
        selected.extend(meant.into_iter().cloned());
    }
    if selected.is_empty() {
        return Err(cases::none_yet(problem));
    }
    Ok(selected)
}
