//! `bundle.sh`: makes the file to paste, tests it, and only then hands it out.

use super::{Arguments, Spec};
use crate::bundler::{bundle, Bundle};
use crate::project::build::Program;
use crate::project::problem::Problem;
use crate::system::clipboard;
use crate::system::{console, files};
use crate::Result;
use std::path::Path;

/// Codeforces has the lowest known limit.
const SOURCE_LIMIT_BYTES: usize = 64 * 1024;

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bundle.sh <problem> [--no-verify] [-o FILE] [--copy] [--edition YEAR]

Makes one file of the problem and cp_io, compiles it with plain `rustc -O`, runs
every case on it, and prints it only if they all pass.

  --no-verify     skip the compiler and the cases
  -o FILE         write FILE instead of printing; a failure leaves it as it was
  --copy          put the file on the clipboard instead of printing
  --edition YEAR  verify in the judge's edition instead of the crate's

Set RUSTC to verify with another compiler.
",
    switches: &["--no-verify", "--copy"],
    options: &["-o", "--edition"],
    max_operands: 1,
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let edition = arguments.flag("--edition").unwrap_or(&problem.edition);
    if edition.len() != 4 || edition.parse::<u16>().is_err() {
        return Err(format!("--edition takes a year such as 2021, not {edition:?}"));
    }
    let bundle = bundle(&problem)?;
    let (file, copy) = (arguments.flag("-o").map(Path::new), arguments.flag("--copy").is_some());
    if let Some(file) = file.filter(|file| is_input(file, &problem, &bundle)) {
        return Err(format!("-o would overwrite {}, which is part of the problem", file.display()));
    }
    let mut summary = match arguments.flag("--no-verify") {
        Some(_) => "not verified".into(),
        None => verify(&problem, &bundle.text, edition)?,
    };
    if copy {
        clipboard::copy(&bundle.text)?;
        summary += ", copied to the clipboard";
    }
    if let Some(file) = file {
        files::replace(file, bundle.text.as_bytes())?;
        summary += &format!(", written to {}", file.display());
    } else if !copy {
        console::print(&bundle.text)?;
    }
    console::note(&format!("{}: {} bytes, {summary}", problem.name, bundle.text.len()));
    if bundle.text.len() > SOURCE_LIMIT_BYTES {
        console::note("warning: the file is over 64 KB, which Codeforces refuses");
    }
    Ok(())
}

fn is_input(file: &Path, problem: &Problem, bundle: &Bundle) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let kept =
        [problem.case_dir(), problem.dir().join("Cargo.toml"), problem.root.join("Cargo.toml")];
    bundle.sources.contains(&file)
        || kept.iter().any(|path| path.canonicalize().is_ok_and(|path| file.starts_with(path)))
}

fn verify(problem: &Problem, source: &str, edition: &str) -> Result<String> {
    let program = Program::compile(source, edition)?;
    let names = crate::project::cases::case_names(problem)?;
    if names.is_empty() {
        return Ok(format!(
            "compiled; warning: untested, {}",
            crate::project::cases::no_cases(problem,)
        ));
    }
    for name in &names {
        if let Some(failure) = crate::judge::run_case(
            problem,
            &program.path(),
            &crate::project::cases::case(problem, name)?,
        )?
        .failure
        {
            return Err(format!(
                "the bundle fails {name} ({}): {}",
                failure.verdict, failure.report
            ));
        }
    }
    Ok(format!("{0} of {0} cases passed", names.len()))
}
