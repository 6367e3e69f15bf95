//! `bundle.sh`: makes the file to paste, tests it, and only then hands it out.

mod destination;

use super::{Arguments, Spec};
use crate::bundler::{Bundle, Libraries};
use crate::judge::verification::{self, Compiled};
use crate::judge::{Judge, Verdict};
use crate::project::cases;
use crate::project::problem::Problem;
use crate::system::{clipboard, console, files};
use crate::Result;
use std::path::Path;

/// Codeforces has the lowest known limit.
const SOURCE_LIMIT_BYTES: usize = 64 * 1024;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bundle.sh [problem] [-o FILE] [--copy] [--edition YEAR] [--no-verify] [--no-prune]

Makes one file of the problem and what it uses of its libraries, compiles it with
plain `rustc -O`, runs every case on it, and prints it only if they all pass.

  -o FILE         write FILE instead of printing; a failure leaves it as it was
  --copy          put the file on the clipboard instead of printing
  --edition YEAR  verify in the judge's edition instead of the crate's
  --no-verify     skip building the file and running the cases
  --no-prune      carry the libraries whole

Set RUSTC to verify with another compiler.
",
    switches: &["--no-verify", "--no-prune", "--copy"],
    options: &["-o", "--edition"],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let edition = arguments.value("--edition").unwrap_or(&problem.binary.edition);
    if edition.len() != 4 || edition.parse::<u16>().is_err() {
        return Err(format!("--edition takes a year such as 2021, not {edition:?}"));
    }
    let libraries = if arguments.has("--no-prune") { Libraries::Whole } else { Libraries::Pruned };
    let (bundle, mut summary) = if arguments.has("--no-verify") {
        (verification::unverified(&problem, edition, libraries)?, "not verified".into())
    } else {
        verify(&problem, verification::compile(&problem, edition, libraries)?)?
    };
    let file = arguments.value("-o").map(Path::new);
    if let Some(file) = file {
        destination::check(file, &problem, &bundle)?;
    }
    if arguments.has("--copy") {
        clipboard::copy(&bundle.text)?;
        summary += ", copied to the clipboard";
    }
    if let Some(file) = file {
        files::replace(file, bundle.text.as_bytes())?;
        summary += &format!(", written to {}", file.display());
    } else if !arguments.has("--copy") {
        console::print(&bundle.text)?;
    }
    console::note(&format!("{}: {} bytes, {summary}", problem.name, bundle.text.len()));
    if bundle.text.len() > SOURCE_LIMIT_BYTES {
        console::warn("the file is over 64 KB, which Codeforces refuses");
    }
    Ok(())
}

/// Returns the bundle with a summary, if it passes every case.
fn verify(problem: &Problem, compiled: Compiled) -> Result<(Bundle, String)> {
    let Compiled { bundle, program, builder } = compiled;
    let (judge, cases) = (Judge::new(builder)?, cases::find(problem)?);
    if cases.is_empty() {
        return Ok((bundle, format!("compiled; warning: untested, {}", cases::none_yet(problem))));
    }
    for case in &cases {
        let mut judgement = judge.run(&program.path(), case)?;
        if judgement.verdict != Verdict::Accepted {
            judge.explain(case, &mut judgement);
            return Err(format!(
                "the bundle fails {} ({}): {}",
                case.name,
                judgement.verdict,
                judgement.report()
            ));
        }
    }
    Ok((bundle, format!("{0} of {0} cases passed", cases.len())))
}
