//! `bundle.sh`: makes the file to paste, tests it, and only then hands it out.

mod destination;

use super::{Arguments, Spec};
use crate::build::{Failure, Program, Recipe};
use crate::bundler::{Bundle, Libraries, USUAL_LIMIT_BYTES};
use crate::judge::report::{self, Detail};
use crate::judge::session::{Session, Until};
use crate::judge::{Finding, Tally};
use crate::project::cases;
use crate::project::platform::{self, Platform};
use crate::system::clipboard;
use crate::system::console::{note, print, warn};
use std::path::{Path, PathBuf};

const TRY_A_CHECKER: &str = "if other answers are right too, set a checker (scripts/judging.md)";
const TRY_FORCE: &str = "--force hands the file out unverified";

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/bundle.sh [problem] [-o FILE] [--copy] [--force] [--edition YEAR] [--no-verify] [--no-prune]

Makes one file of the problem and what it uses of its libraries, compiles it with
plain `rustc -O`, runs every case on it, and prints it only if none fails.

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

/// Why no file is handed out.
enum Refusal {
    Error(String),
    /// The compiler's errors, which take many lines.
    Compiler(Failure),
    /// A case has failed or could not be judged, and that has been reported.
    Unverified {
        might_need_checker: bool,
    },
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Refusal::Error(cause)
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Compiler { .. } => Refusal::Compiler(failure),
            other => Refusal::Error(other.into()),
        }
    }
}

/// A bundle without its tokens, which would otherwise be in memory while the solution runs.
struct Submission {
    text: String,
    sources: Vec<PathBuf>,
    bytes_saved: usize,
    /// As in `Program`, once it is compiled.
    rustc_minor: Option<u32>,
}

impl From<Bundle> for Submission {
    fn from(Bundle { text, sources, bytes_saved, .. }: Bundle) -> Self {
        Submission { text, sources, bytes_saved, rustc_minor: None }
    }
}

fn run(arguments: &Arguments) -> crate::Result<()> {
    let Err(refusal) = hand_out(arguments) else { return Ok(()) };
    // The clipboard still holds what it held, and that is easily pasted.
    let uncopied = arguments.has("--copy").then_some("nothing was copied");
    let join = |parts: &[Option<&str>], glue: &str| {
        Vec::from_iter(parts.iter().flatten().copied()).join(glue)
    };
    Err(match refusal {
        Refusal::Error(cause) => join(&[Some(&cause), uncopied], "; "),
        Refusal::Compiler(failure) => join(&[Some(&failure.to_string()), uncopied], "\nerror: "),
        Refusal::Unverified { might_need_checker } => {
            join(&[uncopied, might_need_checker.then_some(TRY_A_CHECKER), Some(TRY_FORCE)], "; ")
        }
    })
}

fn hand_out(arguments: &Arguments) -> Result<(), Refusal> {
    let problem = arguments.problem()?;
    let edition = arguments.value("--edition").unwrap_or(Recipe::of(&problem).edition);
    if !platform::is_edition(edition) {
        return Err(format!("--edition takes a year such as 2021, not {edition:?}").into());
    }
    let libraries = if arguments.has("--no-prune") { Libraries::Whole } else { Libraries::Pruned };
    let recipe = Recipe { edition, libraries, ..Recipe::of(&problem) };
    let (bundle, mut summary) = if arguments.has("--force") {
        verified(recipe, Until::End)?
    } else if arguments.has("--no-verify") {
        let bundle = recipe.bundle()?;
        bundle.warnings.iter().for_each(|warning| warn(warning));
        (bundle.into(), "not verified".into())
    } else {
        verified(recipe, Until::FirstFailure)?
    };
    let Platform { site, source_limit, ref rustc_version, .. } = problem.settings.platform;
    if !site.name.is_empty() {
        summary += &format!(" ({}, edition {edition})", site.title);
    }
    let file = arguments.value("-o").map(Path::new);
    if let Some(file) = file {
        destination::write(file, &problem, &bundle)?;
        summary += &format!(", written to {}", file.display());
    }
    if arguments.has("--copy") {
        clipboard::copy(&bundle.text)?;
        summary += ", copied to the clipboard";
    } else if file.is_none() {
        print(&bundle.text)?;
    }
    if let (Some(ours), Some(judges)) = (bundle.rustc_minor, rustc_version) {
        summary += &if platform::minor(judges) == Some(ours) {
            format!("; built with rustc 1.{ours}, as on the judge")
        } else {
            format!("; built with rustc 1.{ours}; the judge has {judges}")
        };
    }
    if bundle.bytes_saved > 0 {
        let full_size = bundle.text.len() + bundle.bytes_saved;
        let limit = if source_limit.is_some() { "the judge's limit" } else { "64 KB" };
        note(&format!(
            "note: {full_size} bytes would be over {limit}, so the libraries' comments and indentation are dropped"
        ));
    }
    note(&format!("{}: {} bytes, {summary}", problem.name, bundle.text.len()));
    if source_limit.is_none() && bundle.text.len() > USUAL_LIMIT_BYTES {
        warn("the file is over 64 KB, which Codeforces refuses");
    }
    Ok(())
}

/// Returns the bundle with a summary.
fn verified(recipe: Recipe, until: Until) -> Result<(Submission, String), Refusal> {
    let (bundle, program) = recipe.compile()?;
    let bundle = Submission { rustc_minor: program.rustc_minor, ..bundle.into() };
    let is_submittable = match program.check_submittable() {
        Err(objections) if until == Until::FirstFailure => {
            return Err(format!("{objections}; {TRY_FORCE}").into());
        }
        checked => checked.is_ok(),
    };
    program.print_notes();
    let summary = match (run_cases(recipe, program, until), until) {
        (Err(Refusal::Error(cause)), Until::FirstFailure) => {
            note(&format!("error: {cause}"));
            return Err(Refusal::Unverified { might_need_checker: false });
        }
        (Err(Refusal::Error(cause)), Until::End) => {
            format!("NOT VERIFIED: {}", cause.trim_end())
        }
        (Err(refusal), _) => return Err(refusal),
        (Ok(tally @ Tally { failed: 1.., .. }), _) => format!("NOT VERIFIED: {tally}"),
        (Ok(tally), _) if !is_submittable => {
            format!("NOT VERIFIED: the judge would refuse it; {tally}")
        }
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
fn run_cases(recipe: Recipe, program: Program, until: Until) -> Result<Tally, Refusal> {
    let session = Session::new(recipe, program, cases::find(recipe.problem)?)?;
    let (mut noisy_case, mut might_need_checker) = (None, false);
    let remarks = session.run(&session.stored, until, |case, judged| {
        let name = &case.name;
        if judged.as_ref().is_ok_and(|it| !it.verdict().is_failure() && !it.run.stderr.is_empty()) {
            noisy_case.get_or_insert(name.clone());
        }
        match judged {
            _ if until == Until::End => note(&report::entry(name, &judged, Detail::Brief)),
            Err(fault) => return Err(format!("{name}: {fault}")),
            Ok(outcome) if outcome.verdict().is_failure() => {
                let (verdict, explanation) = (outcome.verdict(), report::explanation(&outcome));
                note(&format!("error: the bundle fails {name} ({verdict}): {explanation}"));
                might_need_checker =
                    matches!(outcome.finding, Finding::Differs { .. }) && outcome.panic().is_none();
            }
            Ok(_) => {}
        }
        Ok(())
    })?;
    for remark in remarks {
        note(&report::remark(&remark));
        might_need_checker &= remark.panic().is_none();
    }
    if let Some(name) = noisy_case {
        warn(&format!(
            "the solution writes to standard error on {name}, which takes time on a judge too"
        ));
    }
    match session.tally.get() {
        Tally { failed: 1.., .. } if until == Until::FirstFailure => {
            Err(Refusal::Unverified { might_need_checker })
        }
        tally => Ok(tally),
    }
}
