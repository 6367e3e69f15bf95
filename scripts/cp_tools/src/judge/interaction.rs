//! Lets a solution talk to an interactor, through a relay that keeps the dialogue's end.

use super::helper::Helper;
use super::protocol::{Decision, Hearing};
use crate::system::process::{Ending, Process, Run};
use crate::Result;
use std::collections::VecDeque;
use std::io::{Read, Write};
use std::sync::{mpsc, Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const KEPT_LINES: usize = 12;
const KEPT_WIDTH: usize = 200;
/// The time an interactor gets to reject a solution by itself, after that has failed.
const GRACE: Duration = Duration::from_millis(500);
/// What the relay may add to one exchange. Work that hides in it still counts as CPU time.
const RELAY_DELAY: Duration = Duration::from_micros(250);

pub struct Interaction {
    pub solution: Run,
    /// `None` if the solution failed first.
    pub decision: Option<Decision>,
    pub dialogue: Vec<u8>,
}

pub fn interact(
    mut solution: Process,
    mut interactor: Process,
    (hearing, helper): (&Hearing, &Helper),
) -> Result<Interaction> {
    let relay = Relay::start(&mut solution, &mut interactor);
    let (time_limit, patience) = (solution.limits.time, interactor.limits.time);
    let started = Instant::now();
    // Waiting for a reply is not the solution's time.
    let own_time = || started.elapsed().saturating_sub(lock(&relay.dialogue).waited);
    let ending = loop {
        let broke_off = interactor.poll()?.is_some_and(|it| hearing.meaning(&it) != Some(true));
        match solution.poll()? {
            Some(ending) => break ending,
            None if broke_off
                || own_time() > time_limit
                || started.elapsed() > time_limit + patience =>
            {
                break Ending::TimedOut(time_limit)
            }
            None => solution.pause(),
        }
    };
    let time = own_time();
    let mut solution = solution.stop(ending)?;
    solution.time = time.max(solution.cpu_time.unwrap_or_default());
    if solution.ending.is_success() && solution.time > time_limit {
        solution.ending = Ending::TimedOut(time_limit);
    }

    // Its input is still open, so what the interactor decides now is no reaction to a crash.
    let unprompted =
        solution.ending.is_success() || !matches!(interactor.wait_for(GRACE)?, Ending::TimedOut(_));
    drop(relay.hold_open);
    let ending = interactor.wait_for(patience)?;
    let hangs = matches!(ending, Ending::TimedOut(_));
    let run = interactor.stop(ending)?;
    let decision = if unprompted || hangs { Some(hearing.decision(helper, &run)?) } else { None };

    // Not joined: a process that has left its group could hold a pipe for ever.
    let start = Instant::now();
    while !relay.threads.iter().all(JoinHandle::is_finished) && start.elapsed() < GRACE {
        thread::sleep(Duration::from_micros(100));
    }
    let dialogue = lock(&relay.dialogue).transcript();
    Ok(Interaction { solution, decision, dialogue })
}

struct Relay {
    dialogue: Arc<Mutex<Dialogue>>,
    /// The interactor does not see the end of its input until this is dropped.
    hold_open: mpsc::Sender<()>,
    threads: [JoinHandle<()>; 2],
}

impl Relay {
    fn start(solution: &mut Process, interactor: &mut Process) -> Self {
        let (mut to_solution, from_solution) = solution.take_pipes();
        let (mut to_interactor, from_interactor) = interactor.take_pipes();
        let dialogue =
            Dialogue { lines: VecDeque::new(), last_heard: Instant::now(), waited: Duration::ZERO };
        let dialogue = Arc::new(Mutex::new(dialogue));
        let (hold_open, released) = mpsc::channel();
        let (questions, replies) = (dialogue.clone(), dialogue.clone());
        let threads = [
            thread::spawn(move || {
                forward(from_solution, &mut to_interactor, Speaker::Solution, &questions);
                let _ = released.recv();
            }),
            thread::spawn(move || {
                forward(from_interactor, &mut to_solution, Speaker::Interactor, &replies)
            }),
        ];
        Relay { dialogue, hold_open, threads }
    }
}

fn forward(mut from: impl Read, to: &mut impl Write, speaker: Speaker, dialogue: &Mutex<Dialogue>) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        lock(dialogue).record(speaker, &buffer[..length]);
        // The speaker must not die of a listener that has gone.
        let _ = to.write_all(&buffer[..length]);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

struct Dialogue {
    lines: VecDeque<(Speaker, Vec<u8>)>,
    last_heard: Instant,
    /// The silences that were not the solution's doing.
    waited: Duration,
}

fn lock(dialogue: &Mutex<Dialogue>) -> MutexGuard<'_, Dialogue> {
    dialogue.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Dialogue {
    fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        self.waited += match speaker {
            Speaker::Interactor => self.last_heard.elapsed(),
            Speaker::Solution => self.last_heard.elapsed().min(RELAY_DELAY),
        };
        self.last_heard = Instant::now();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self.lines.back_mut() {
                Some((last, line)) if *last == speaker && !line.ends_with(b"\n") => {
                    line.truncate(KEPT_WIDTH);
                    line.extend(piece);
                }
                _ => self.lines.push_back((speaker, piece.into())),
            }
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
            }
        }
    }

    fn transcript(&self) -> Vec<u8> {
        let line = |(speaker, line): &(Speaker, Vec<u8>)| {
            let name = if *speaker == Speaker::Solution { "solution:   " } else { "interactor: " };
            [name.as_bytes(), line.trim_ascii_end(), b"\n"].concat()
        };
        self.lines.iter().flat_map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_interactor_nor_the_relay_costs_the_solution_time() {
        let second = Duration::from_secs(1);
        let excused_after_a_second = |speaker| {
            let last_heard = Instant::now() - second;
            let mut dialogue =
                Dialogue { lines: VecDeque::new(), last_heard, waited: Duration::ZERO };
            dialogue.record(speaker, b"1\n");
            dialogue.waited
        };
        assert!(excused_after_a_second(Speaker::Interactor) >= second);
        assert_eq!(excused_after_a_second(Speaker::Solution), RELAY_DELAY);
    }
}
