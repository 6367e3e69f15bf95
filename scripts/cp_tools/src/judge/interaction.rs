//! Lets a solution talk to an interactor, through a relay that keeps the dialogue's end.

use super::clock::{Allowance, Clock, Overrun, Speaker};
use super::excerpt::{shorten, SHOWN_WIDTH};
use crate::system::process::{Ending, Process, Run};
use crate::system::text::whole_lines;
use crate::Result;
use std::collections::VecDeque;
use std::io::{Read, Write};
use std::sync::{mpsc, Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub const KEPT_LINES: usize = 2000;
const KEPT_WIDTH: usize = 200;
/// The time an interactor gets to reject a solution by itself, after that has failed.
const GRACE: Duration = Duration::from_millis(500);

pub struct Interaction {
    pub solution: Run,
    /// `None` if the solution failed first, so that the interactor's opinion does not count.
    pub interactor: Option<Run>,
    pub was_deadlocked: bool,
    pub dialogue: Vec<String>,
}

/// Why the solution's part in a dialogue is over.
struct Halt {
    ending: Ending,
    clock: Clock,
    /// Whose time has run out, if that is the reason.
    overrun: Option<Overrun>,
}

pub fn interact(
    mut solution: Process,
    mut interactor: Process,
    is_acceptance: impl Fn(&Ending) -> bool,
) -> Result<Interaction> {
    let relay = Relay::start(&mut solution, &mut interactor);
    let allowance =
        Allowance { solution: solution.limits.time, interactor: interactor.limits.time };
    let Halt { ending, clock, overrun } =
        watch(&mut solution, &mut interactor, &relay, allowance, is_acceptance)?;
    let may_be_reading = overrun.is_some() && solution.is_awaiting_input() != Some(false);
    let mut solution = solution.stop(ending)?;
    solution.time = clock.final_time(solution.cpu_time);
    if solution.ending.is_success() && solution.time > allowance.solution {
        solution.ending = Ending::TimedOut(allowance.solution);
    }

    // The interactor's input is still open, so a rejection now cannot have been caused by the
    // solution's crash.
    let is_unprompted = solution.ending.is_success() || !interactor.wait_for(GRACE)?.is_timeout();
    drop(relay.hold_open);
    let run = let_finish(interactor, overrun)?;
    let does_interactor_count = is_unprompted || run.ending.is_timeout();

    // The threads are not joined, because a process that has left its group could hold a pipe open
    // for ever.
    let _ = relay.silenced.recv_timeout(GRACE);
    let dialogue = lock(&relay.dialogue).transcript();
    Ok(Interaction {
        was_deadlocked: may_be_reading && !is_unprompted && clock.has_stalled(solution.cpu_time),
        solution,
        interactor: if does_interactor_count { Some(run) } else { None },
        dialogue,
    })
}

/// Polls both sides until the solution ends, the interactor rejects it, or the time runs out.
fn watch(
    solution: &mut Process,
    interactor: &mut Process,
    relay: &Relay,
    allowance: Allowance,
    is_acceptance: impl Fn(&Ending) -> bool,
) -> Result<Halt> {
    let mut idle_since = None;
    loop {
        let interactors_end = interactor.poll()?;
        if interactors_end.is_some() || interactor.is_awaiting_input() == Some(true) {
            idle_since.get_or_insert_with(Instant::now);
        } else {
            idle_since = None;
        }
        let clock = lock(&relay.dialogue).clock();
        let idle = idle_since.map_or(Duration::ZERO, |start| start.elapsed());
        let overrun = clock.overrun(allowance, idle);
        if let Some(ending) = solution.poll()? {
            return Ok(Halt { ending, clock, overrun: None });
        }
        let is_rejected = interactors_end.is_some_and(|ending| !is_acceptance(&ending));
        if overrun.is_some() || is_rejected {
            return Ok(Halt { ending: Ending::TimedOut(allowance.solution), clock, overrun });
        }
        solution.pause();
    }
}

/// Gives the interactor the time that is left to it, now that its input is closed.
fn let_finish(mut interactor: Process, overrun: Option<Overrun>) -> Result<Run> {
    let limit = interactor.limits.time;
    let patience = match overrun {
        Some(Overrun::Interactor) => return interactor.stop(Ending::TimedOut(limit)),
        // An interactor that was only waiting will end at once.
        Some(Overrun::Either) => GRACE,
        _ => limit,
    };
    match interactor.wait_for(patience)? {
        Ending::TimedOut(_) => interactor.stop(Ending::TimedOut(limit)),
        ending => interactor.stop(ending),
    }
}

struct Relay {
    dialogue: Arc<Mutex<Dialogue>>,
    /// The interactor does not see the end of its input until this is dropped.
    hold_open: mpsc::Sender<()>,
    /// Nothing is sent on this channel. It is disconnected once both sides have closed their
    /// output.
    silenced: mpsc::Receiver<()>,
}

impl Relay {
    fn start(solution: &mut Process, interactor: &mut Process) -> Self {
        let (mut to_solution, from_solution) = solution.take_pipes();
        let (mut to_interactor, from_interactor) = interactor.take_pipes();
        let dialogue = Arc::new(Mutex::new(Dialogue::new(solution.started)));
        let (hold_open, released) = mpsc::channel();
        let (speaking, silenced) = mpsc::channel();
        let questions = dialogue.clone();
        let asking = speaking.clone();
        thread::spawn(move || {
            forward(from_solution, &mut to_interactor, Speaker::Solution, &questions);
            drop(asking);
            let _ = released.recv();
        });
        let replies = dialogue.clone();
        thread::spawn(move || {
            forward(from_interactor, &mut to_solution, Speaker::Interactor, &replies);
            drop(speaking);
        });
        Relay { dialogue, hold_open, silenced }
    }
}

fn forward(mut from: impl Read, to: &mut impl Write, speaker: Speaker, dialogue: &Mutex<Dialogue>) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        lock(dialogue).record(speaker, &buffer[..length]);
        // An error is ignored, so that one side does not crash just because the other has ended.
        let _ = to.write_all(&buffer[..length]);
    }
    // The other side may have been waiting for the end.
    lock(dialogue).record(speaker, b"");
}

struct Dialogue {
    lines: VecDeque<(Speaker, Vec<u8>)>,
    last_heard: Instant,
    /// The clock as it stood at the last message.
    settled: Clock,
}

fn lock(dialogue: &Mutex<Dialogue>) -> MutexGuard<'_, Dialogue> {
    dialogue.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Dialogue {
    fn new(start: Instant) -> Self {
        Dialogue { lines: VecDeque::new(), last_heard: start, settled: Clock::default() }
    }

    fn clock(&self) -> Clock {
        Clock { silence: self.last_heard.elapsed(), ..self.settled }
    }

    fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        self.settled = self.clock().after(speaker);
        self.last_heard = Instant::now();
        for piece in whole_lines(bytes) {
            // The last byte stays, as it tells whether the line is complete.
            let (start, last_byte) = piece.split_at(piece.len() - 1);
            let kept = [&start[..start.len().min(KEPT_WIDTH)], last_byte].concat();
            match self.lines.back_mut() {
                Some((last_speaker, line))
                    if *last_speaker == speaker && !line.ends_with(b"\n") =>
                {
                    line.truncate(KEPT_WIDTH);
                    line.extend(kept);
                }
                _ => self.lines.push_back((speaker, kept)),
            }
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
            }
        }
    }

    fn transcript(&self) -> Vec<String> {
        let line = |(speaker, line): &(Speaker, Vec<u8>)| {
            let name = if *speaker == Speaker::Solution { "solution:   " } else { "interactor: " };
            format!("{name}{}\n", shorten(line.trim_ascii_end(), SHOWN_WIDTH))
        };
        self.lines.iter().map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_a_line_are_joined_until_the_other_side_speaks() {
        let mut dialogue = Dialogue::new(Instant::now());
        dialogue.record(Speaker::Solution, b"? ");
        dialogue.record(Speaker::Solution, b"1\r\n? 2");
        dialogue.record(Speaker::Interactor, b"<\n");
        assert_eq!(
            dialogue.transcript().concat(),
            "solution:   ? 1\nsolution:   ? 2\ninteractor: <\n"
        );
    }

    #[test]
    fn only_the_last_lines_are_kept() {
        let mut dialogue = Dialogue::new(Instant::now());
        dialogue.record(Speaker::Solution, format!("first\n{}", "x\n".repeat(2000)).as_bytes());
        assert_eq!(dialogue.transcript(), ["solution:   x\n"; 2000]);
    }

    #[test]
    fn a_long_line_is_kept_short_and_still_ends() {
        let mut dialogue = Dialogue::new(Instant::now());
        dialogue.record(Speaker::Solution, format!("{}\ny", "x".repeat(9999)).as_bytes());
        assert_eq!(Vec::from_iter(dialogue.lines.iter().map(|it| it.1.len())), [KEPT_WIDTH + 1, 1]);
    }
}
