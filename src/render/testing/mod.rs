//! The results of tests, for people and for programs.

mod coverage;
mod events;
mod junit;
mod text;

pub use coverage::{coverage_event, coverage_text, lcov};
pub use events::{file_events, outline_event, summary_event};
pub use junit::{junit_document, junit_suite};
pub use text::{file_text, summary_text};

use crate::testing::Status;

/// How a whole suite came out.
pub struct Summary {
    pub status: Status,
    /// That of each run.
    pub runs: Vec<Status>,
}

impl Summary {
    fn count(&self, status: Status) -> usize {
        self.runs.iter().filter(|run| **run == status).count()
    }

    /// The verdict, and the counts that follow it.
    fn words(&self) -> (&'static str, String) {
        let (passed, failed) = (self.count(Status::Pass), self.count(Status::Fail) + self.count(Status::Error));
        let skipped = match self.count(Status::Skip) {
            0 => String::new(),
            count => format!(", {count} skipped"),
        };
        (
            if self.status > Status::Pass { "Failure!" } else { "Success!" },
            format!("{passed} passed, {failed} failed{skipped}."),
        )
    }
}
