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

/// A command that is timed again and again, with nothing around it, since starting `time` would be much of a short run.
pub struct Series {
    command: Command,
    first: Cost,
    times: Vec<f64>,
}

impl Series {
    pub fn new(mut command: Command) -> Series {
        let first = once(&command);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Series { command, first, times: Vec::new() }
    }

    pub fn run(&mut self, runs: usize) {
        for _ in 0..runs {
            let start = Instant::now();
            assert_eq!(self.command.status().expect("the program starts").success(), self.first.has_succeeded);
            self.times.push(start.elapsed().as_secs_f64());
        }
    }

    pub fn median(mut self) -> Cost {
        self.times.sort_by(f64::total_cmp);
        Cost { seconds: self.times[self.times.len() / 2], ..self.first }
    }
}
