//! Queues, topics and the functions that read them.

use super::kinds;
use super::table::Wanted;
use crate::foresight::{Field, Finding, Rule, Survey};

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
        check: |survey| survey.each("aws_sns_topic_subscription", |subscription| endpoint(survey, &subscription)),
    },
    Rule {
        name: "redrive-queue",
        title: "a redrive policy names something other than a queue",
        constraint: "The dead-letter target and the sources in redrive policies are the ARNs of queues.",
        source: "SQS SetQueueAttributes (InvalidAttributeValue)",
        check: |survey| {
            let types = "aws_sqs_queue aws_sqs_queue_redrive_policy aws_sqs_queue_redrive_allow_policy aws_sns_topic_subscription";
            survey.each(types, |object| redrive_queues(survey, &object))
        },
    },
    Rule {
        name: "event-target",
        title: "the target does not suit its parameters",
        constraint: "An event target with parameters for ECS, SQS or Kinesis is a cluster, a queue or a stream.",
        source: "EventBridge PutTargets (ValidationException)",
        check: |survey| survey.each("aws_cloudwatch_event_target", |target| event_target(survey, &target)),
    },
];

fn endpoint<'s>(survey: &'s Survey<'s>, subscription: &Field<'s>) -> Option<Finding<'s>> {
    let kind = match subscription.get("protocol").text()? {
        "sqs" => "queue ARN",
        "lambda" => "function ARN",
        "firehose" => "delivery stream ARN",
        _ => return None,
    };
    kinds::check(survey, &subscription.written("endpoint"), "endpoint", Wanted::of(kind))
}

fn redrive_queues<'s>(survey: &'s Survey<'s>, object: &Field<'s>) -> Option<Finding<'s>> {
    let members = [("redrive_policy", "deadLetterTargetArn"), ("redrive_allow_policy", "sourceQueueArns")];
    members.into_iter().find_map(|(argument, member)| {
        let queues = object.written(argument).decoded()?.get(member).items();
        queues.iter().find_map(|queue| kinds::check(survey, queue, member, Wanted::of("queue ARN")))
    })
}

fn event_target<'s>(survey: &'s Survey<'s>, target: &Field<'s>) -> Option<Finding<'s>> {
    let blocks = [("ecs_target", "ECS cluster ARN"), ("sqs_target", "queue ARN"), ("kinesis_target", "stream ARN")];
    let (_, kind) = blocks.into_iter().find(|(block, _)| target.written(block).is_set())?;
    kinds::check_narrowed(survey, &target.written("arn"), kind)
}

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
