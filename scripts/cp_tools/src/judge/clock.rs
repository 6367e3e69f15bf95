//! Decides whose time passes in a dialogue. The wait before a message is charged to the side that
//! sends it. A wait that is still going on has not been charged to either side yet.

use std::time::Duration;

/// The delay that passing a message on may add. The solution is not charged for it, but any work
/// that it does meanwhile still shows in its CPU time.
const RELAY_DELAY: Duration = Duration::from_micros(250);

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// The parts add up to the time since the start.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub solution: Duration,
    /// The time of the interactor and of the relay, which the solution is not charged for.
    pub excused: Duration,
    /// The time since the last message.
    pub silence: Duration,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    pub solution: Duration,
    pub interactor: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    Solution,
    Interactor,
    /// The two limits together have run out during one wait, and either side may be at fault.
    Either,
}

impl Clock {
    pub fn after(self, speaker: Speaker) -> Self {
        let excused = match speaker {
            Speaker::Interactor => self.silence,
            Speaker::Solution => self.silence.min(RELAY_DELAY),
        };
        let solution = self.solution + (self.silence - excused);
        Clock { solution, excused: self.excused + excused, silence: Duration::ZERO }
    }

    /// Tells which side is over its limit. `idle` is how long the interactor is known to have been
    /// waiting for input, or to have been gone. Only that much of the current wait is charged to
    /// the solution, because during the rest the interactor may have been working on a reply.
    pub fn overrun(self, allowance: Allowance, idle: Duration) -> Option<Overrun> {
        let charged = self.solution + self.silence.min(idle);
        let total = self.solution + self.excused + self.silence;
        if charged > allowance.solution {
            Some(Overrun::Solution)
        } else if total <= allowance.solution + allowance.interactor {
            None
        } else if self.excused > allowance.interactor {
            Some(Overrun::Interactor)
        } else {
            Some(Overrun::Either)
        }
    }

    /// The time of a solution that has just ended.
    pub fn final_time(self, cpu_time: Duration) -> Duration {
        (self.solution + self.silence).max(cpu_time)
    }

    /// Whether most of the solution's time went by in one silence, and without work.
    pub fn has_stalled(self, cpu_time: Duration) -> bool {
        self.silence > self.solution && cpu_time < self.silence / 4
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn clock([solution, excused, silence]: [u64; 3]) -> Clock {
        Clock { solution: millis(solution), excused: millis(excused), silence: millis(silence) }
    }

    #[test]
    fn the_wait_before_a_message_is_charged_to_its_sender() {
        let parts = |it: Clock| [it.solution, it.excused, it.silence].map(|it| it.as_micros());
        assert_eq!(parts(clock([1, 2, 5]).after(Speaker::Interactor)), [1000, 7000, 0]);
        assert_eq!(parts(clock([1, 2, 5]).after(Speaker::Solution)), [5750, 2250, 0]);
        assert_eq!(parts(clock([1, 2, 0]).after(Speaker::Solution)), [1000, 2000, 0]);
    }

    #[test]
    fn each_side_has_its_own_allowance() {
        let allowance = Allowance { solution: millis(1000), interactor: millis(10_000) };
        for (times, idle, overrun) in [
            ([1000, 0, 0], 0, None),
            ([1001, 0, 0], 0, Some(Overrun::Solution)),
            ([100, 0, 1500], 0, None),
            ([100, 0, 1500], 900, None),
            ([100, 0, 1500], 901, Some(Overrun::Solution)),
            ([100, 5000, 900], 2000, None),
            ([100, 5000, 901], 2000, Some(Overrun::Solution)),
            ([100, 900, 10_000], 0, None),
            ([100, 900, 10_001], 0, Some(Overrun::Either)),
            ([100, 10_000, 901], 0, Some(Overrun::Either)),
            ([100, 10_001, 900], 0, Some(Overrun::Interactor)),
        ] {
            assert_eq!(clock(times).overrun(allowance, millis(idle)), overrun, "{times:?}");
        }
    }

    #[test]
    fn work_that_hides_in_the_interactors_time_still_counts() {
        assert_eq!(clock([10, 900, 20]).final_time(millis(5)), millis(30));
        assert_eq!(clock([10, 900, 20]).final_time(millis(800)), millis(800));
    }

    #[test]
    fn only_one_long_silence_without_work_is_a_stall() {
        for (times, cpu, has_stalled) in [
            ([0, 0, 1000], 249, true),
            ([0, 0, 1000], 250, false),
            ([499, 0, 500], 0, true),
            ([500, 0, 500], 0, false),
        ] {
            assert_eq!(clock(times).has_stalled(millis(cpu)), has_stalled, "{times:?} {cpu}");
        }
    }
}
