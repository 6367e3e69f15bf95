//! The benchmark's arithmetic and its report.

use crate::judge::report;
use crate::system::process::Run;
use std::time::Duration;

/// One program on one input.
pub struct Measurement {
    pub times: Vec<Duration>,
    /// In MB. It is marked as in a verdict if the run was not measured to its end.
    peak: String,
}

#[derive(Default)]
pub struct Table {
    speed_ups: Vec<f64>,
}

impl Table {
    pub fn heading() -> String {
        format!("{:24}{:>22}{:>22}  ratio\n", "input", "bundle", "baseline")
    }

    pub fn row(&mut self, input: &str, bundle: &Measurement, baseline: &Measurement) -> String {
        let speed_up = baseline.median_seconds() / bundle.median_seconds();
        self.speed_ups.push(speed_up);
        format!("{input:24}{}{}  {}\n", bundle.column(), baseline.column(), ratio(speed_up))
    }

    pub fn summary(&self) -> String {
        let log_sum: f64 = self.speed_ups.iter().map(|speed_up| speed_up.ln()).sum();
        let mean = (log_sum / self.speed_ups.len() as f64).exp();
        format!("{:68}  {}\n", "geometric mean", ratio(mean))
    }
}

impl Measurement {
    /// Takes the memory of a first run, which is not timed.
    pub fn after(run: &Run) -> Self {
        let peak = report::marked_peak(run, run.peak_bytes as f64 / 1e6);
        Measurement { times: Vec::new(), peak }
    }

    fn median_seconds(&self) -> f64 {
        let mut times = self.times.clone();
        times.sort();
        times[times.len() / 2].as_secs_f64()
    }

    fn column(&self) -> String {
        format!("{:10.3} ms{:>6} MB", self.median_seconds() * 1e3, self.peak)
    }
}

fn ratio(speed_up: f64) -> String {
    if speed_up >= 1.0 {
        format!("{speed_up:.1}x faster")
    } else {
        format!("{:.2}x its time", 1.0 / speed_up)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_medians_ratios_and_their_geometric_mean() {
        let measured = |millis: &[u64], peak_bytes| Measurement {
            times: millis.iter().copied().map(Duration::from_millis).collect(),
            ..Measurement::after(&Run {
                peak_bytes,
                may_miss_peak: peak_bytes < 2_000_000,
                ..Run::default()
            })
        };
        let mut table = Table::default();
        let text = table.row("a", &measured(&[90, 1, 2], 3_000_000), &measured(&[36], 39_140_000))
            + &table.row("b", &measured(&[10], 0), &measured(&[6, 4, 5], 1_200_000))
            + &table.summary();
        let expected = "a 2.000 ms 3.0 MB 36.000 ms 39.1 MB 18.0x faster \
            b 10.000 ms ? MB 5.000 ms > 1.2 MB 2.00x its time geometric mean 3.0x faster";
        assert_eq!(Vec::from_iter(text.split_whitespace()).join(" "), expected);
    }
}
