//! `bundle.sh`: makes the file to paste, tests it, and only then hands it out.

use super::{Arguments, Spec};
use crate::build::{Program, Recipe};
use crate::bundler::{self, Bundle, Libraries};
use crate::judge::overflow::Hunt;
use crate::judge::report::{self, Detail, Tally};
use crate::judge::Judge;
use crate::project::cases;
use crate::system::console::{self, note, warn};
use crate::system::{clipboard, files};
use crate::Result;
use std::path::Path;

/// Codeforces has the lowest known limit.
const SOURCE_LIMIT_BYTES: usize = 64 * 1024;
const WAYS_OUT: &str = "if other answers are right too, set a checker (scripts/judging.md); \
    --force hands the file out unverified";

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bundle.sh [problem] [-o FILE] [--copy] [--force] [--edition YEAR] [--no-verify] [--no-prune]

Makes one file of the problem and what it uses of its libraries, compiles it with
plain `rustc -O`, runs every case on it, and prints it only if none fails.

  -o FILE         write FILE instead of printing; a failure leaves it as it was
  --copy          put the file on the clipboard instead of printing
  --force         show every verdict, and hand out the file as long as it compiles
  --edition YEAR  verify in the judge's edition instead of the crate's
  --no-verify     skip building the file and running the cases
  --no-prune      carry the libraries whole

Set RUSTC to verify with another compiler.
",
    switches: &["--no-verify", "--no-prune", "--copy", "--force"],
    options: &["-o", "--edition"],
    run,
};

/// What to do about a case that fails.
#[derive(Clone, Copy, PartialEq)]
enum OnFailure {
    Stop,
    GoOn,
}

fn run(arguments: &Arguments) -> Result<()> {
    // The clipboard still holds what it held, and that is easily pasted.
    hand_out(arguments).map_err(|cause| match cause.trim_end() {
        cause if !arguments.has("--copy") => cause.into(),
        cause if cause.ends_with(WAYS_OUT) => format!("nothing was copied; {cause}"),
        cause if cause.contains('\n') => format!("{cause}\nerror: nothing was copied"),
        cause => format!("{cause}; nothing was copied"),
    })
}

fn hand_out(arguments: &Arguments) -> Result<()> {
    let problem = arguments.problem()?;
    let edition = arguments.value("--edition").unwrap_or(&problem.binary.edition);
    if edition.len() != 4 || edition.parse::<u16>().is_err() {
        return Err(format!("--edition takes a year such as 2021, not {edition:?}"));
    }
    let libraries = if arguments.has("--no-prune") { Libraries::Whole } else { Libraries::Pruned };
    let recipe = Recipe { edition, libraries, ..Recipe::of(&problem) };
    let (bundle, mut summary) = if arguments.has("--force") {
        verified(recipe, OnFailure::GoOn)?
    } else if arguments.has("--no-verify") {
        let bundle = recipe.bundle()?;
        bundle.warnings.iter().for_each(|warning| warn(warning));
        (bundle, "not verified".into())
    } else {
        verified(recipe, OnFailure::Stop)?
    };
    let file = arguments.value("-o").map(Path::new);
    if let Some(file) = file {
        check_destination(file, &problem.root, &bundle)?;
        files::replace(file, bundle.text.as_bytes())?;
        summary += &format!(", written to {}", file.display());
    }
    if arguments.has("--copy") {
        clipboard::copy(&bundle.text)?;
        summary += ", copied to the clipboard";
    } else if file.is_none() {
        console::print(&bundle.text)?;
    }
    note(&format!("{}: {} bytes, {summary}", problem.name, bundle.text.len()));
    if bundle.text.len() > SOURCE_LIMIT_BYTES {
        warn("the file is over 64 KB, which Codeforces refuses");
    }
    Ok(())
}

/// Returns the bundle with a summary.
fn verified(recipe: Recipe, on_failure: OnFailure) -> Result<(Bundle, String)> {
    let (bundle, program) = recipe.compile()?;
    program.print_notes();
    let summary = match (run_cases(recipe, &program, on_failure), on_failure) {
        (Ok(Tally { failed: 1.., .. }), OnFailure::Stop) => return Err(WAYS_OUT.into()),
        (Err(cause), OnFailure::Stop) => {
            note(&format!("error: {}", cause.trim_end()));
            return Err(WAYS_OUT.into());
        }
        (Ok(tally @ Tally { failed: 1.., .. }), OnFailure::GoOn) => {
            format!("NOT VERIFIED: {tally}")
        }
        (Err(cause), OnFailure::GoOn) => format!("NOT VERIFIED: {}", cause.trim_end()),
        (Ok(Tally { passed: 0, unjudged: 0, .. }), _) => {
            warn(&cases::none_yet(recipe.problem));
            "compiled but untested".into()
        }
        (Ok(tally @ Tally { passed: 0, .. }), _) => {
            format!("{tally}; warning: untested, as no case has an answer")
        }
        (Ok(tally), _) => tally.to_string(),
    };
    Ok((bundle, summary))
}

/// Reports each failure as it comes.
fn run_cases(recipe: Recipe, program: &Program, on_failure: OnFailure) -> Result<Tally> {
    let (judge, cases) = (Judge::new(recipe.problem)?, cases::find(recipe.problem)?);
    let (mut tally, mut noisy_case) = (Tally::default(), None);
    for case in &cases {
        let judged = judge.judge(program, case);
        tally.count(&judged);
        match &judged {
            _ if on_failure == OnFailure::GoOn => {
                note(report::entry(&case.name, &judged, Detail::Brief).trim_end())
            }
            Err(fault) => return Err(format!("{}: {fault}", case.name)),
            Ok(outcome) if outcome.verdict().is_failure() => {
                let (name, verdict) = (&case.name, outcome.verdict());
                note(
                    format!(
                        "error: the bundle fails {name} ({verdict}): {}",
                        report::explanation(outcome)
                    )
                    .trim_end(),
                );
                report::catch(&Hunt::new(recipe).run(&judge, case, verdict)).lines().for_each(note);
                break;
            }
            Ok(_) => {}
        }
        if judged.is_ok_and(|it| !it.verdict().is_failure() && !it.run.stderr.is_empty()) {
            noisy_case.get_or_insert(&case.name);
        }
    }
    if let Some(name) = noisy_case {
        warn(&format!(
            "the solution writes to standard error on {name}, which takes time on a judge too"
        ));
    }
    Ok(tally)
}

/// Inside the workspace or a library, `-o` replaces only `submit*` or an earlier bundle.
fn check_destination(file: &Path, root: &Path, bundle: &Bundle) -> Result<()> {
    let Some(real) = file.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
    let holds_it = |dir: &Path| dir.canonicalize().is_ok_and(|dir| real.starts_with(dir));
    let is_inside = holds_it(root) || bundle.folders.iter().any(|dir| holds_it(dir));
    let text = files::read_text(&real).unwrap_or_default();
    let is_replaceable = files::name(&real).starts_with("submit")
        || text == bundle.text
        || bundler::carries_a_library(&text);
    if bundle.sources.contains(&real) || is_inside && !is_replaceable {
        let cause = "which is part of the workspace; choose a name such as submit.rs";
        return Err(format!("-o would overwrite {}, {cause}", file.display()));
    }
    Ok(())
}
