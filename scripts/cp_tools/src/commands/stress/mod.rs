//! `stress.sh`: judges the solution on generated inputs.

mod trial;

use super::{reference::Reference, small_test, Arguments, Spec};
use crate::build::{helper, Program, Recipe};
use crate::judge::follow_up::{FollowUp, Summary};
use crate::judge::{excerpt, report, session::Session, Judge, Verdict};
use crate::project::cases::{self, Case, Saved};
use crate::project::problem::Problem;
use crate::system::console::{note, print, progress, warn};
use crate::system::{errors::Errors, files};
use crate::Result;
use std::collections::HashSet;
use std::time::{Duration, Instant};
use trial::{Counterexample, Stress, Trial, MAX_SIZE};

const SHRINK_TRIES_PER_SIZE: usize = 100;
const SHRINK_BUDGET: Duration = Duration::from_secs(10);

pub const SPEC: Spec = Spec {
    help: "\
usage: scripts/stress.sh [problem] [--seed N] [--runs N] [--size N]

Judges the bundle on inputs from the problem's generator (gen.*), with answers from its
reference (brute.*). Without a reference it looks only for crashes, broken limits and
overflows. It saves the first failure as a case, and looks for a smaller one. If that
holds many tests, the one that fails is shown.

  --seed N  the first seed (default 1); each run takes the next
  --runs N  the number of inputs (default 1000)
  --size N  give the generator this size every time, instead of 1 to 30 in turn
",
    switches: &[],
    options: &["--seed", "--runs", "--size"],
    run,
};

/// The runs that have shown no failure.
#[derive(Default)]
struct Passes {
    count: u64,
    /// How many of them were not judged.
    unchecked: u64,
    /// The hashes of their inputs.
    inputs: HashSet<String>,
    /// The one with the longest input, and its seed.
    longest: Option<(Summary, u64)>,
}

fn run(arguments: &Arguments) -> Result<(), Errors> {
    let problem = arguments.problem()?;
    let positive = |option: &str| match arguments.number(option)? {
        Some(0) => Err(format!("{option} must be at least 1")),
        number => Ok(number),
    };
    let first_seed = arguments.number("--seed")?.unwrap_or(1);
    let runs = positive("--runs")?.unwrap_or(1000);
    let fixed_size = positive("--size")?;
    let (generator, reference) = build_helpers(&problem)?;
    let solution = Recipe::of(&problem).build_program()?;
    solution.print_warnings_and_notes();
    let judge = Judge::new(&problem, cases::find(&problem)?)?;
    let reference = reference.map(|program| Reference::tried(program, &judge)).transpose()?;
    let session = Session::new(Recipe::of(&problem), solution, judge);
    let mut stress = Stress { session, generator, reference, fixed_size };
    let found = search(&mut stress, first_seed, runs);
    progress("");
    let Some(mut failure) = found? else { return Ok(()) };
    let saved = save_and_shrink(&mut stress, &mut failure);
    let path = saved.map(|saved| problem.as_typed(&saved.input));
    // The failure is shown even if it cannot be saved.
    failure.outcome.evidence.input_path = path.clone().ok();
    show(&mut stress, failure)?;
    Err(format!("the solution fails; saved as {}", path?).into())
}

/// The generator, and the reference if there is one. If both have a fault, both are told.
fn build_helpers(problem: &Problem) -> Result<(Program, Option<Program>), Errors> {
    let reference = helper::reference(problem);
    if let Ok(None) = reference {
        if problem.settings.lacks_interactor() {
            return Err(cases::none_yet(problem).into());
        }
        if problem.settings.compares() {
            note(&format!("note: {}", helper::how_to_add_a_reference(problem)));
        }
    }
    match (helper::generator(problem), reference) {
        (Err(first), Err(second)) => Err(Errors::from(first).and(&second)),
        (generator, reference) => Ok((generator?, reference?)),
    }
}

/// Prints a summary if it finds nothing.
fn search(stress: &mut Stress, first_seed: u64, runs: u64) -> Result<Option<Counterexample>> {
    let mut passes = Passes::default();
    let mut largest_size = stress.fixed_size.unwrap_or(MAX_SIZE);
    for seed in seeds_from(first_seed) {
        if passes.count == runs {
            break;
        }
        let size = stress.size_of(seed);
        if size > largest_size {
            continue;
        }
        progress(&format!("run {} of {runs}, size {size}", passes.count + 1));
        let origin = origin(stress, seed);
        let with_seed = |cause: String| format!("{origin}, {cause}");
        let input = stress.generate(seed).map_err(with_seed)?;
        let digest = files::digest(&input);
        match stress.attempt(seed, input).map_err(with_seed)? {
            Trial::Passed(summary) => passes.add(summary, seed, digest),
            Trial::Failed(found) => return Ok(Some(*found)),
            Trial::Undecided(case, report) => {
                print(&format!("??? {origin}: {report}\n"))?;
                let problem = stress.session.problem;
                let path = problem.as_typed(&cases::save(problem, &case)?.input);
                return Err(format!("there is no verdict; saved as {path}"));
            }
            Trial::TooLargeForReference(ending, stderr) if stress.fixed_size.is_some() => {
                stress.reference = None;
                let news = format!("at size {size} the reference {ending}; going on without it");
                warn(&format!("{news}\n{}", excerpt::of_errors(&stderr)));
            }
            Trial::TooLargeForReference(..) => {
                largest_size = size - 1;
                warn(&format!(
                    "the reference timed out at size {size}; going on with sizes up to {largest_size}"
                ));
            }
        }
    }
    if let Some((summary, seed)) = passes.longest.take() {
        if let Some(failure) = try_capped(stress, summary.case, seed)? {
            return Ok(Some(failure));
        }
    }
    passes.print_summary(stress, first_seed)?;
    Ok(None)
}

impl Passes {
    fn add(&mut self, summary: Summary, seed: u64, digest: String) {
        self.count += 1;
        if summary.verdict == Verdict::NotJudged {
            self.unchecked += 1;
        }
        self.inputs.insert(digest);
        match &self.longest {
            Some((longest, _)) if longest.input_bytes >= summary.input_bytes => {}
            _ => self.longest = Some((summary, seed)),
        }
    }

    fn print_summary(&self, stress: &Stress, first_seed: u64) -> Result<()> {
        let settings = stress.session.judge.settings;
        let Passes { count, unchecked, .. } = *self;
        let no_crash = if stress.session.overflows.has_met_a_wrap() {
            "show no crash or broken limit"
        } else {
            "show no crash, broken limit or overflow"
        };
        let result = if unchecked > 0 && stress.reference.is_some() && settings.is_by_eye() {
            format!(
                "{no_crash}, and no conflict with the reference in the lines that say only YES, \
                 NO or -1; other lines differ in {unchecked} of them, and were not judged"
            )
        } else if unchecked == count {
            format!("{no_crash}, but no answer was checked")
        } else if unchecked > 0 {
            format!("{no_crash}, but {unchecked} of their answers were not checked")
        } else if settings.compares() {
            "agree with the reference".into()
        } else {
            "are accepted".into()
        };
        let distinct = self.inputs.len() as u64;
        progress("");
        print(&format!(
            "{count} runs from seed {first_seed} {result}; distinct inputs: {distinct}\n"
        ))?;
        if distinct <= count / 2 {
            warn("few inputs were distinct; does the generator use the seed, its first argument?");
        }
        Ok(())
    }
}

/// A failure that only comes under the cap gets a warning, and is no counterexample.
fn try_capped(stress: &Stress, case: Case, seed: u64) -> Result<Option<Counterexample>> {
    let Some(follow_up) = stress.session.try_capped(&case) else { return Ok(None) };
    let FollowUp::FailsAfterAll { judged, .. } = follow_up else {
        note(&report::follow_up(&follow_up));
        return Ok(None);
    };
    let outcome = judged.map_err(|cause| format!("{}, {cause}", origin(stress, seed)))?;
    Ok(Some(Counterexample { seed, case, outcome, panic: None }))
}

/// Only the generator knows what a valid input is, so this asks it for shorter ones.
fn shrink(stress: &mut Stress, first: &Counterexample) -> Option<Counterexample> {
    let start = Instant::now();
    let mut best = None;
    for size in stress.fixed_size.unwrap_or(1)..=stress.size_of(first.seed) {
        progress(&format!("size {size}"));
        let seeds = seeds_from(first.seed).filter(|&seed| stress.size_of(seed) == size);
        for seed in Vec::from_iter(seeds.take(SHRINK_TRIES_PER_SIZE)) {
            let known = best.as_ref().unwrap_or(first);
            if start.elapsed() > SHRINK_BUDGET || size > stress.size_of(known.seed) {
                break;
            }
            // A helper that fails now is ignored, so that the failure already found is not lost.
            let Ok(input) = stress.generate(seed) else { continue };
            if input.len() >= known.outcome.evidence.input.len() {
                continue;
            }
            if let Ok(Trial::Failed(smaller)) = stress.attempt(seed, input) {
                best = Some(*smaller);
            }
        }
    }
    progress("");
    best
}

/// Saves the failure at once, and then replaces it and its files if there is a smaller one.
fn save_and_shrink(stress: &mut Stress, failure: &mut Counterexample) -> Result<Saved> {
    if let Some(Reference { doubt: Some(doubt), .. }) = &stress.reference {
        return Err(doubt.clone());
    }
    let problem = stress.session.problem;
    let saved = cases::save(problem, &failure.case)?;
    let title = title(stress, failure);
    let path = problem.as_typed(&saved.input);
    print(&format!("{title}: saved as {path}; looking for a smaller input\n"))?;
    let Some(smaller) = shrink(stress, failure) else { return Ok(saved) };
    let larger = std::mem::replace(failure, smaller);
    let replacement = cases::save(problem, &failure.case)?;
    cases::undo_save(&saved, &larger.case)?;
    Ok(replacement)
}

fn title(stress: &Stress, Counterexample { seed, outcome, .. }: &Counterexample) -> String {
    let origin = origin(stress, *seed);
    match outcome.verdict {
        Verdict::NotJudged => format!("A panic under overflow checks {origin}"),
        verdict => format!("{verdict} {origin}"),
    }
}

/// What the generator was given for an input.
fn origin(stress: &Stress, seed: u64) -> String {
    format!("with seed {seed}, size {}", stress.size_of(seed))
}

fn show(stress: &mut Stress, failure: Counterexample) -> Result<()> {
    let title = title(stress, &failure);
    let Counterexample { mut outcome, case, panic, .. } = failure;
    stress.session.narrow_down(&mut outcome);
    print(&match outcome.verdict {
        Verdict::NotJudged => format!("{title}:\n{}", report::input_of(&outcome.evidence)),
        _ => format!("{title}: {}", report::explanation(&outcome)),
    })?;
    if let Some(test) = outcome.test_to_keep() {
        let trusted = stress.reference.as_ref().filter(|it| it.doubt.is_none());
        small_test::keep(stress.session.problem, test, trusted)?;
    }
    let summary = Summary::of(&case, &outcome);
    if let Some(follow_up) = panic.or_else(|| stress.session.look_for_overflow(&summary)) {
        print(&format!("{}\n", report::follow_up(&follow_up)))?;
    }
    if outcome.evidence.answer.is_some_and(|answer| answer.trim_ascii().is_empty()) {
        warn("the reference printed nothing; if it writes to a file, mend it and delete the saved case");
    }
    Ok(())
}

fn seeds_from(first: u64) -> impl Iterator<Item = u64> {
    (0..).map(move |step| first.wrapping_add(step))
}
