//! The one judgement of a solution: a verdict for each case, and the runs that follow it up.

use super::overflow::{Catch, Hunt};
use super::replay::{self, Runner};
use super::second_run::AddressSpace;
use super::{wrong_test, Judge, Judged, Outcome, Panic, Tally, Verdict};
use crate::build::{Profile, Program, Recipe};
use crate::project::cases::Case;
use crate::system::console::with_progress;
use crate::system::os;
use crate::Result;
use std::cell::Cell;
use std::iter;

pub struct Session<'a> {
    pub judge: Judge<'a>,
    /// The problem's cases, which show how its checker and its overflows are meant.
    pub stored: Vec<Case>,
    pub hunt: Hunt<'a>,
    pub tally: Cell<Tally>,
    /// Once this holds, no further case is run or followed up.
    pub is_outdated: &'a dyn Fn() -> bool,
    solution: Program,
    build: Build,
}

/// The kind of program that the solution is.
#[derive(Clone, Copy)]
enum Build {
    Optimised,
    Debug,
    /// The one that `cargo test` makes, which the runner must run as well.
    Test(Runner),
}

/// When to stop.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    End,
    FirstFailure,
}

/// What was found beside a verdict.
pub enum Remark {
    /// What became of a passing case once its address space was capped.
    FailsCapped { case: String, limit_mib: u64, judged: Box<Judged> },
    /// What a run with overflow checks says of a case that has this verdict.
    Caught { case: String, verdict: Verdict, catch: Catch },
}

impl Remark {
    /// The panic that it tells of, unless that is on purpose.
    pub fn panic(&self) -> Option<&Panic> {
        let Remark::Caught { catch: Catch::Panic(panic), .. } = self else { return None };
        Some(panic)
    }
}

/// The runs behind these are made only as they are read, so no verdict waits for a second build.
pub type Remarks<'a> = Box<dyn Iterator<Item = Remark> + 'a>;

impl<'a> Session<'a> {
    /// `solution` is what the recipe builds.
    pub fn new(recipe: Recipe<'a>, solution: Program, stored: Vec<Case>) -> Result<Self> {
        Ok(Session {
            judge: Judge::new(recipe.problem)?,
            stored,
            tally: Cell::default(),
            is_outdated: &|| false,
            solution,
            build: if recipe.profile == Profile::Debug { Build::Debug } else { Build::Optimised },
            hunt: Hunt::new(recipe),
        })
    }

    /// For a solution that is cargo's test build.
    pub fn of_test_build(self, runner: Runner) -> Self {
        Session { build: Build::Test(runner), ..self }
    }

    /// Hands each verdict to `show` as it comes.
    pub fn run(
        &self,
        cases: &[Case],
        until: Until,
        mut show: impl FnMut(&Case, Judged) -> Result<()>,
    ) -> Result<Remarks<'_>> {
        let (mut pending, mut passing) = (Vec::new(), Vec::new());
        for case in cases.iter().take_while(|_| !(self.is_outdated)()) {
            let (judged, remarks) = self.judge_case(case);
            pending.push(remarks);
            let passed = judged.as_ref().ok().filter(|it| !it.verdict().is_failure());
            passing.extend(passed.map(|outcome| (outcome.input.len(), case)));
            show(case, judged)?;
            if until == Until::FirstFailure && self.tally.get().failed > 0 {
                break;
            }
        }
        let longest = passing.into_iter().max_by_key(|&(bytes, _)| bytes).map(|it| it.1.clone());
        pending.push(Box::new(longest.into_iter().filter_map(|case| self.try_capped(&case))));
        let mut remarks = pending.into_iter().take_while(|_| !(self.is_outdated)()).flatten();
        Ok(Box::new(iter::from_fn(move || {
            with_progress("Looking for overflows", || remarks.next())
        })))
    }

    pub fn judge_case(&self, case: &Case) -> (Judged, Remarks<'_>) {
        let mut judged = self.settle(&self.solution, case, AddressSpace::Free);
        let mut remarks: Remarks = Box::new(iter::empty());
        if let Ok(outcome) = &judged {
            let verdict = outcome.verdict();
            let has_crashed = matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
            if matches!(self.build, Build::Test(_)) && has_crashed {
                (judged, remarks) = self.ask_optimised_build(case, outcome);
            } else {
                remarks = self.follow_up(case, outcome);
            }
        }
        // A failure's report has its panic already.
        let shown =
            judged.as_ref().ok().filter(|it| it.verdict().is_failure()).and_then(Outcome::panic);
        let is_new = move |remark: &Remark| shown.is_none() || remark.panic() != shown.as_ref();
        self.tally.set(self.tally.get().counting(&judged));
        (judged, Box::new(remarks.filter(is_new)))
    }

    /// Runs a case that has passed once more, as a judge that limits address space would.
    pub fn try_capped(&self, case: &Case) -> Option<Remark> {
        // No judge will see how much the test build reserves.
        if !os::CAPS_ADDRESS_SPACE || matches!(self.build, Build::Test(_)) {
            return None;
        }
        let run = || self.settle(&self.solution, case, AddressSpace::Capped);
        let judged = Box::new(with_progress("Limiting the address space", run));
        if matches!(&*judged, Ok(outcome) if !outcome.verdict().is_failure()) {
            return None;
        }
        let limit_mib = self.judge.limits.memory_mib;
        Some(Remark::FailsCapped { case: case.name.clone(), limit_mib, judged })
    }

    /// Looks for the one test that fails, if the input holds many.
    pub fn narrow_down(&self, outcome: &mut Outcome) {
        let search = || wrong_test::find(&self.judge, &self.solution, outcome);
        outcome.discovery = with_progress("Looking for the wrong test", search);
    }

    fn settle(&self, program: &Program, case: &Case, space: AddressSpace) -> Judged {
        let run = |case: &Case| self.judge.judge(program, case, space);
        let mut judged = run(case);
        // `assert_cmd` cannot hold a dialogue, or stop a program that floods it or hoards memory.
        if let (Build::Test(runner), None) = (self.build, &self.judge.interactor) {
            if judged.as_ref().is_ok_and(|it| !it.verdict().is_failure()) {
                judged = self.judge.assess(case, replay::run(&self.judge, runner, program, case)?);
            }
        }
        self.judge.excuse_missing_answer(case, judged, &self.stored, run)
    }

    /// A judge's build has no overflow checks, and smaller stack frames.
    fn ask_optimised_build(&self, case: &Case, crash: &Outcome) -> (Judged, Remarks<'_>) {
        let optimised = self.hunt.recipe.build().map_err(|failure| String::from(failure).into());
        let judged = optimised.and_then(|program| self.settle(&program, case, AddressSpace::Free));
        let catch = match crash.panic() {
            Some(panic) => Catch::Panic(self.hunt.place(panic, &self.judge, case)),
            None => Catch::Unfinished(crash.run.ending.clone()),
        };
        let verdict = judged.as_ref().map_or(crash.verdict(), Outcome::verdict);
        (judged, Box::new(iter::once(Remark::Caught { case: case.name.clone(), verdict, catch })))
    }

    fn follow_up(&self, case: &Case, outcome: &Outcome) -> Remarks<'_> {
        let (case, verdict) = (case.clone(), outcome.verdict());
        let may_overflow = match self.build {
            // An interactor that lacks its answer may have broken off the run.
            Build::Optimised => verdict.is_failure() || outcome.run.ending.is_success(),
            // The checks were on, and only a panic in foreign code still lacks its line.
            Build::Debug => outcome.panic().is_some_and(|it| it.is_foreign()),
            Build::Test(_) => false,
        };
        let hunt = move |case: Case| {
            let passes = |case: &Case| {
                let judged = self.settle(&self.solution, case, AddressSpace::Free);
                judged.is_ok_and(|it| it.verdict() == Verdict::Accepted)
            };
            let catch = self.hunt.run(&self.judge, &case, verdict, &self.stored, passes)?;
            Some(Remark::Caught { case: case.name, verdict, catch })
        };
        Box::new(may_overflow.then_some(case).into_iter().filter_map(hunt))
    }
}
