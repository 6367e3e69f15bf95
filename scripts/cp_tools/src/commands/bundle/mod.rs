//! `bundle.sh`: makes the file to paste, tests it, and only then hands it out.

mod destination;
mod verification;

use super::{Arguments, Spec};
use crate::build::{Program, Recipe};
use crate::bundler::{Bundle, Libraries, USUAL_LIMIT_BYTES};
use crate::project::settings::{self, Settings};
use crate::project::{problem::Problem, sites};
use crate::system::console::{note, print, warn};
use crate::system::{clipboard, errors::Errors};
use crate::Result;
use verification::{verify, Mode, NOT_VERIFIED};

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bundle.sh [problem] [-o FILE] [--copy] [--force] [--edition YEAR] [--no-verify] [--no-prune]

Makes one file of the problem and what it uses of its libraries, compiles it as
its judge does, runs every case on it, and prints it only if none fails.

  -o FILE         write FILE instead of printing; a failure leaves it as it was
  --copy          put the file on the clipboard instead of printing
  --force         show every verdict, and hand out the file as long as it compiles
  --edition YEAR  verify in that edition instead of the site's or the crate's
  --no-verify     check only the judge's rules, and run no case
  --no-prune      carry the libraries whole

The compiler is the one in RUSTC, or else the judge's version if rustup has it.
",
    switches: &["--no-verify", "--no-prune", "--copy", "--force"],
    options: &["-o", "--edition"],
    run,
};

fn run(arguments: &Arguments) -> Result<(), Errors> {
    let mode = match (arguments.has("--force"), arguments.has("--no-verify")) {
        (true, true) => Mode::ForceWithoutCases,
        (true, false) => Mode::Force,
        (false, true) => Mode::NoVerify,
        (false, false) => Mode::Verify,
    };
    match hand_out(arguments, mode) {
        // The clipboard still holds what it held, and that is easily pasted.
        Err(errors) if arguments.has("--copy") => {
            Err(errors.with_consequence("nothing was copied"))
        }
        result => result,
    }
}

fn hand_out(arguments: &Arguments, mode: Mode) -> Result<(), Errors> {
    let problem = arguments.problem()?;
    let edition = arguments.value("--edition").unwrap_or(Recipe::of(&problem).edition);
    if !settings::is_edition(edition) {
        return Err(format!("--edition takes a year such as 2021, not {edition:?}").into());
    }
    let libraries = if arguments.has("--no-prune") { Libraries::Whole } else { Libraries::Pruned };
    let recipe = Recipe { edition, libraries, ..Recipe::of(&problem) };
    let mut compiler = String::new();
    let (bundle, mut summary) = if mode == Mode::NoVerify {
        let (bundle, review) = recipe.review_bundle()?;
        review.check_submittable()?;
        review.print();
        (bundle, NOT_VERIFIED.into())
    } else {
        let (bundle, program) = recipe.compile_bundle()?;
        compiler = remark_on_compiler(&program, &problem.settings).unwrap_or_default();
        (bundle, verify(recipe, program, mode)?)
    };
    let site = problem.settings.site;
    if site.is_named() {
        summary += &format!(" ({}, edition {edition})", site.title);
    }
    summary += &deliver(arguments, &problem, &bundle)?;
    print_summary(&problem, &bundle, &(summary + &compiler));
    Ok(())
}

/// Returns what the summary says of where the file has gone.
fn deliver(arguments: &Arguments, problem: &Problem, bundle: &Bundle) -> Result<String> {
    let mut places = String::new();
    let file = arguments.value("-o");
    if let Some(file) = file {
        destination::write(file.as_ref(), problem, bundle)?;
        places += &format!(", written to {file}");
    }
    if arguments.has("--copy") {
        clipboard::copy(&bundle.text)?;
        places += ", copied to the clipboard";
    } else if file.is_none() {
        print(&bundle.text)?;
    }
    Ok(places)
}

/// The end of the summary, if the judge's version of Rust is known.
fn remark_on_compiler(program: &Program, settings: &Settings) -> Option<String> {
    let ours = program.rustc_minor?;
    let judges = settings.rustc_version.as_ref()?;
    Some(if sites::minor(judges) == Some(ours) {
        format!("; built with rustc 1.{ours}, as on the judge")
    } else {
        format!("; built with rustc 1.{ours}; the judge has {judges}")
    })
}

fn print_summary(problem: &Problem, bundle: &Bundle, summary: &str) {
    let size = bundle.text.len();
    let is_limit_known = problem.settings.source_limit.is_some();
    if bundle.bytes_saved > 0 {
        let full_size = size + bundle.bytes_saved;
        let limit = if is_limit_known { "the judge's limit" } else { "64 KB" };
        note(&format!(
            "note: {full_size} bytes would be over {limit}, so the libraries' comments and indentation are dropped"
        ));
    }
    note(&format!("{}: {size} bytes, {summary}", problem.name));
    if !is_limit_known && size > USUAL_LIMIT_BYTES {
        warn("the file is over 64 KB, which Codeforces refuses");
    }
}
