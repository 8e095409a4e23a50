//! Queues, topics and the functions that read them.

use crate::foresight::{Field, Finding, Rule};

pub const RULES: &[Rule] = &[
    Rule {
        name: "visibility-timeout",
        title: "the function may run longer than the queue waits",
        constraint: "A queue's visibility timeout is at least the timeout of the function that reads it.",
        source: "Lambda Developer Guide, Configuring a queue to use with Lambda",
        check: |survey| survey.each("aws_lambda_event_source_mapping", visibility),
    },
    Rule {
        name: "fifo-mismatch",
        title: "FIFO and standard are mixed",
        constraint: "A dead-letter queue is of its source's type, and a FIFO queue subscribes only to a FIFO topic.",
        source: "SQS SetQueueAttributes (RedrivePolicy); SNS Subscribe",
        check: |survey| survey.each("aws_sqs_queue aws_sqs_queue_redrive_policy aws_sns_topic_subscription", fifo),
    },
    Rule {
        name: "subscription-endpoint",
        title: "the endpoint does not suit the protocol",
        constraint: "A subscription for sqs, lambda or firehose has the ARN of a queue, function or delivery stream.",
        source: "SNS Subscribe (InvalidParameter)",
        check: |survey| {
            survey.each("aws_sns_topic_subscription", |subscription| {
                let kind = match subscription.get("protocol").text()? {
                    "sqs" => "queue ARN",
                    "lambda" => "function ARN",
                    "firehose" => "delivery stream ARN",
                    _ => return None,
                };
                super::kinds::check(
                    survey,
                    &subscription.written("endpoint"),
                    "endpoint",
                    super::table::Wanted::of(kind),
                )
            })
        },
    },
];

fn visibility(mapping: Field) -> Option<Finding> {
    let source = mapping.get("event_source_arn");
    let wait = source.target("aws_sqs_queue")?.get("visibility_timeout_seconds");
    let run = mapping.get("function_name").target("aws_lambda_function")?.get("timeout");
    (wait.number()? < run.number()?).then(|| {
        let detail = format!("{} waits {wait} seconds, and {} may run for {run}.", wait.object(), run.object());
        source.fails(detail).with(&wait).with(&run)
    })
}

fn fifo(object: Field) -> Option<Finding> {
    let (at, sender, queue) = if object.type_name() == "aws_sns_topic_subscription" {
        let topic = object.get("topic_arn").target("aws_sns_topic")?.get("fifo_topic");
        (object.get("endpoint"), Some(topic).filter(|topic| topic.flag() == Some(false))?, object.get("endpoint"))
    } else {
        let policy = object.written("redrive_policy");
        let own = if object.type_name() == "aws_sqs_queue" {
            object
        } else {
            object.get("queue_url").target("aws_sqs_queue")?
        };
        (policy.clone(), own.get("fifo_queue"), policy.decoded()?.get("deadLetterTargetArn"))
    };
    let receiver = queue.target("aws_sqs_queue")?.get("fifo_queue");
    let (is_fifo, other) = if sender.flag()? { (&sender, &receiver) } else { (&receiver, &sender) };
    (sender.flag()? != receiver.flag()?)
        .then(|| at.fails(format!("{} is FIFO, and {} is not.", is_fifo.object(), other.object())).with(&receiver))
}
