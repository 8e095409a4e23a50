//! Policy documents, whether they are JSON, a `jsonencode` or a data source that is read during apply.

use super::kinds;
use super::table::Wanted;
use crate::foresight::{Field, Finding, Rule, Survey};

const IDENTITY_POLICIES: &str = "aws_iam_policy aws_iam_role_policy aws_iam_user_policy aws_iam_group_policy";
const RESOURCE_POLICIES: &str = "aws_iam_role aws_s3_bucket_policy aws_kms_key aws_kms_key_policy aws_sqs_queue_policy \
    aws_sns_topic_policy aws_ecr_repository_policy aws_secretsmanager_secret_policy aws_efs_file_system_policy";
const LONGEST_MANAGED_POLICY: usize = 6144;
/// The most documents that are followed from one policy.
const MOST_DOCUMENTS: usize = 100;

pub const RULES: &[Rule] = &[
    Rule {
        name: "policy-resource",
        title: "a policy's resource is not an ARN that it can name",
        constraint: "A statement's resource is an ARN or *, and in a bucket policy it is of the bucket.",
        source: "IAM User Guide, Resource element (MalformedPolicyDocument)",
        check: |survey| {
            let mut findings = survey.each(IDENTITY_POLICIES, |policy| resource(survey, &policy, "ARN"));
            findings.extend(survey.each("aws_s3_bucket_policy", |policy| resource(survey, &policy, "bucket ARN")));
            findings
        },
    },
    Rule {
        name: "policy-principal",
        title: "a policy's principal is not one",
        constraint: "An AWS principal is an account, a role, a user or a session.",
        source: "IAM User Guide, Principal element (MalformedPolicyDocument)",
        check: |survey| survey.each(RESOURCE_POLICIES, |policy| principal(survey, &policy)),
    },
    Rule {
        name: "policy-element",
        title: "the policy has an element that does not belong",
        constraint: "A policy for an identity names no principal, and a role's trust policy names no resource.",
        source: "IAM User Guide, Grammar of the policy language (MalformedPolicyDocument)",
        check: |survey| {
            let mut findings = survey.each(IDENTITY_POLICIES, misplaced_element);
            findings.extend(survey.each("aws_iam_role", misplaced_element));
            findings
        },
    },
    Rule {
        name: "policy-too-long",
        title: "the policy is too long",
        constraint: "A managed policy has at most 6,144 characters, white space aside.",
        source: "IAM User Guide, IAM and STS quotas (LimitExceeded)",
        check: |survey| survey.each("aws_iam_policy", too_long),
    },
];

fn document<'s>(object: &Field<'s>) -> Field<'s> {
    object.written(if object.type_name() == "aws_iam_role" { "assume_role_policy" } else { "policy" })
}

struct Statement<'s> {
    resources: Vec<Field<'s>>,
    has_principal: bool,
    aws_principals: Vec<Field<'s>>,
}

/// The statements that a policy is sure to have. Their parts all count as the policy's own argument.
fn statements<'s>(policy: &Field<'s>) -> Vec<Statement<'s>> {
    let (mut found, mut pending) = (Vec::new(), vec![policy.clone()]);
    let own = |parts: Vec<Field<'s>>| parts.iter().map(|part| policy.standing_for(part)).collect();
    for _ in 0..MOST_DOCUMENTS {
        let Some(document) = pending.pop() else { break };
        if let Some(json) = document.decoded() {
            found.extend(json.get("Statement").items().iter().map(|statement| Statement {
                resources: own(statement.get("Resource").items()),
                has_principal: statement.get("Principal").is_set(),
                aws_principals: own(statement.get("Principal.AWS").items()),
            }));
        }
        let source =
            document.source().map(|(data, _)| data).filter(|data| data.type_name() == "aws_iam_policy_document");
        let Some(data) = source.filter(|data| data.get("override_policy_documents").is_unset()) else { continue };
        let written = data.get("statement").items();
        // A statement replaces one with the same id in a source document.
        if written.iter().all(|statement| statement.get("sid").is_unset()) {
            pending.extend(data.get("source_policy_documents").items());
        }
        found.extend(written.iter().map(|statement| {
            let principals = statement.get("principals").items();
            let of_aws = principals.iter().filter(|principal| principal.get("type").is("AWS"));
            Statement {
                resources: own(statement.get("resources").items()),
                has_principal: !principals.is_empty(),
                aws_principals: own(of_aws.flat_map(|principal| principal.get("identifiers").items()).collect()),
            }
        }));
    }
    found
}

fn resource<'s>(survey: &'s Survey<'s>, policy: &Field<'s>, kinds: &'static str) -> Option<Finding<'s>> {
    statements(&document(policy)).iter().flat_map(|statement| &statement.resources).find_map(|resource| match resource
        .text()
    {
        Some(text) if text.starts_with(['*', '$']) || text.starts_with("arn:") => None,
        Some(_) => Some(resource.fails(format!("A statement has the resource {resource}."))),
        None => kinds::check(survey, resource, "A statement's resource", Wanted::of(kinds)),
    })
}

fn principal<'s>(survey: &'s Survey<'s>, policy: &Field<'s>) -> Option<Finding<'s>> {
    const PRINCIPALS: Wanted = Wanted::of("role ARN | user ARN | other principal ARN | account id");
    let statements = statements(&document(policy));
    let mut principals = statements.iter().flat_map(|statement| &statement.aws_principals);
    principals.find_map(|principal| match account_in(principal) {
        Some(account) => kinds::check(survey, &account, "The account in a principal's ARN", Wanted::of("account id")),
        None => kinds::check(survey, principal, "A statement's principal", PRINCIPALS),
    })
}

/// The unknown that stands where the account belongs, in a template for an ARN of IAM.
fn account_in<'s>(template: &Field<'s>) -> Option<Field<'s>> {
    let parts = template.template_parts()?;
    let start: Vec<&str> = parts.iter().map_while(Field::text).collect();
    let prefix = start.concat();
    parts.get(start.len()).filter(|_| prefix.starts_with("arn:") && prefix.ends_with(":iam::")).cloned()
}

fn misplaced_element(object: Field) -> Option<Finding> {
    let policy = document(&object);
    let statements = statements(&policy);
    let (is_misplaced, element) = match object.type_name() {
        "aws_iam_role" => {
            (statements.iter().any(|statement| statement.resources.iter().any(Field::is_set)), "resource")
        }
        _ => (statements.iter().any(|statement| statement.has_principal), "principal"),
    };
    is_misplaced
        .then(|| policy.fails(format!("A statement names a {element}. Are the trust and permission policies swapped?")))
}

fn too_long(object: Field) -> Option<Finding> {
    let policy = document(&object);
    let length = policy.text()?.chars().filter(|character| !character.is_whitespace()).count();
    (length > LONGEST_MANAGED_POLICY).then(|| policy.fails("Split it into several policies, or use wildcards."))
}
