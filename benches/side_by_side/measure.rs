//! The wall time and peak memory of a process.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Cost {
    pub seconds: f64,
    /// The peak resident size of the process or, if that is larger, of one of its children.
    pub megabytes: f64,
    pub has_succeeded: bool,
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.seconds {
            ..1.0 => write!(out, "{:.1} ms", self.seconds * 1000.0)?,
            _ => write!(out, "{:.2} s", self.seconds)?,
        }
        write!(out, ", {:.0} MB{}", self.megabytes, if self.has_succeeded { "" } else { ", error" })
    }
}

/// One run, under GNU `time`.
pub fn once(command: &Command) -> Cost {
    let mut timed = Command::new("time");
    timed.arg("--format=\n%M").arg(command.get_program()).args(command.get_args()).stdout(Stdio::null());
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    timed.current_dir(command.get_current_dir().expect("the command has a folder"));
    let start = Instant::now();
    let output = timed.output().expect("GNU time is installed");
    let seconds = start.elapsed().as_secs_f64();
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{command:?} broke down: {report}");
    let kilobytes: f64 = report.lines().last().and_then(|line| line.parse().ok()).expect("time reports a size");
    Cost { seconds, megabytes: kilobytes / 1024.0, has_succeeded: output.status.success() }
}

/// The median time of `runs` runs with nothing around them, since starting `time` would be much of a short one.
pub fn median(runs: usize, command: impl Fn() -> Command) -> Cost {
    let first = once(&command());
    let run = |_| {
        let start = Instant::now();
        let status = command().stdout(Stdio::null()).stderr(Stdio::null()).status().expect("the program starts");
        assert_eq!(status.success(), first.has_succeeded);
        start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(run).collect();
    times.sort_by(f64::total_cmp);
    Cost { seconds: times[runs / 2], ..first }
}
