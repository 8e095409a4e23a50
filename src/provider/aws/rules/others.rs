//! Types of other services, each with a habit or two.

use crate::provider::packed::Habit::{self, *};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "batch_job_definition" => &[Rewrites("retry_strategy.evaluate_on_exit.action", str::to_lowercase)],
        "cloudfront_distribution" => &[DefaultsTo("origin.origin_path", "")],
        "kinesis_firehose_delivery_stream" => {
            &[Replaces("extended_s3_configuration.dynamic_partitioning_configuration.enabled")]
        }
        _ => &[],
    }
}
