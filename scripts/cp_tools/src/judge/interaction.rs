//! Lets a solution talk to an interactor, through a relay that keeps the dialogue's end.

use super::clock::{Allowance, Clock, Overrun, Speaker};
use super::excerpt::{shorten, SHOWN_WIDTH};
use crate::system::process::{Ending, Process, Run};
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

pub fn interact(
    mut solution: Process,
    mut interactor: Process,
    is_acceptance: impl Fn(&Ending) -> bool,
) -> Result<Interaction> {
    let relay = Relay::start(&mut solution, &mut interactor);
    let allowance =
        Allowance { solution: solution.limits.time, interactor: interactor.limits.time };
    let timed_out = Ending::TimedOut(allowance.solution);
    let mut idle_since = None;
    let (ending, clock, overrun) = loop {
        let interactors_end = interactor.poll()?;
        let is_idle = interactors_end.is_some() || interactor.is_awaiting_input() == Some(true);
        idle_since = is_idle.then(|| idle_since.unwrap_or_else(Instant::now));
        let clock = lock(&relay.dialogue).clock();
        let overrun =
            clock.overrun(allowance, idle_since.map_or(Duration::ZERO, |it| it.elapsed()));
        match solution.poll()? {
            Some(ending) => break (ending, clock, None),
            None if overrun.is_some() || interactors_end.is_some_and(|it| !is_acceptance(&it)) => {
                break (timed_out.clone(), clock, overrun);
            }
            None => solution.pause(),
        }
    };
    let may_be_reading = overrun.is_some() && solution.is_awaiting_input() != Some(false);
    let mut solution = solution.stop(ending)?;
    solution.time = clock.final_time(solution.cpu_time);
    if solution.ending.is_success() && solution.time > allowance.solution {
        solution.ending = timed_out;
    }

    // The interactor's input is still open, so a rejection now cannot have been caused by the
    // solution's crash.
    let is_unprompted =
        solution.ending.is_success() || !matches!(interactor.wait_for(GRACE)?, Ending::TimedOut(_));
    drop(relay.hold_open);
    let ending = match overrun {
        Some(Overrun::Interactor) => Ending::TimedOut(allowance.interactor),
        // An interactor that was only waiting will end as soon as its input is closed.
        Some(Overrun::Either) => interactor.wait_for(GRACE)?,
        _ => interactor.wait_for(allowance.interactor)?,
    };
    let hangs = matches!(ending, Ending::TimedOut(_));
    let run =
        interactor.stop(if hangs { Ending::TimedOut(allowance.interactor) } else { ending })?;

    // The threads are not joined, because a process that has left its group could hold a pipe open
    // for ever.
    let _ = relay.silenced.recv_timeout(GRACE);
    let dialogue = lock(&relay.dialogue).transcript();
    let was_deadlocked = may_be_reading && !is_unprompted && clock.has_stalled(solution.cpu_time);
    Ok(Interaction {
        solution,
        interactor: (is_unprompted || hangs).then_some(run),
        was_deadlocked,
        dialogue,
    })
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
        let (questions, asking) = (dialogue.clone(), speaking.clone());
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
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            // The last byte stays, as it tells whether the line is complete.
            let (last_byte, start) = (piece.len() - 1, (piece.len() - 1).min(KEPT_WIDTH));
            let piece = [&piece[..start], &piece[last_byte..]].concat();
            match self.lines.back_mut() {
                Some((last, line)) if *last == speaker && !line.ends_with(b"\n") => {
                    line.truncate(KEPT_WIDTH);
                    line.extend(piece);
                }
                _ => self.lines.push_back((speaker, piece)),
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
