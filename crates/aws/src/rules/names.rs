//! Rules for names that the provider states only in prose, so that probing cannot read them.

use simulate_provider::ProviderDiagnostic;
use simulate_provider::sdk::Fields;
use simulate_value::{Path, Value, quote};

#[derive(Clone, Copy)]
enum Fault {
    /// A character that is not a letter, a digit or one of these.
    Beyond(&'static str),
    /// The same, with capitals at fault too.
    BeyondLowercase(&'static str),
    StartsWithNoLetter,
    StartsWith(&'static str),
    StartsWithout(&'static str),
    EndsWith(&'static str),
    Contains(&'static str),
    Is(&'static str),
}

use Fault::*;

impl Fault {
    fn is_in(self, name: &str) -> bool {
        match self {
            Beyond(marks) => name.chars().any(|c| !c.is_ascii_alphanumeric() && !marks.contains(c)),
            BeyondLowercase(marks) => name.chars().any(char::is_uppercase) || Beyond(marks).is_in(name),
            StartsWithNoLetter => !name.starts_with(|c: char| c.is_ascii_lowercase()),
            StartsWith(text) => name.starts_with(text),
            StartsWithout(text) => !name.starts_with(text),
            EndsWith(text) => name.ends_with(text),
            Contains(text) => name.contains(text),
            Is(text) => name == text,
        }
    }

    fn remedy(self) -> String {
        match self {
            Beyond(marks) => format!("Use only letters, digits and the characters {marks:?}."),
            BeyondLowercase(marks) => format!("Use only small letters, digits and the characters {marks:?}."),
            StartsWithNoLetter => "Start it with a small letter.".to_owned(),
            StartsWith(text) => format!("Do not start it with {text:?}."),
            StartsWithout(text) => format!("Start it with {text:?}."),
            EndsWith(text) => format!("Do not end it with {text:?}."),
            Contains(text) => format!("Leave {text:?} out of it."),
            Is(text) => format!("The name {text:?} is taken. Choose another."),
        }
    }
}

/// Each fault has the provider's summary, in which `KEY` and `VALUE` stand for the argument and its value in quotes.
type Faults = &'static [(Fault, &'static str)];

const DATABASE: Faults = &[
    (BeyondLowercase("-"), "only lowercase alphanumeric characters and hyphens allowed in KEY"),
    (StartsWithNoLetter, "first character of KEY must be a letter"),
    (Contains("--"), "KEY cannot contain two consecutive hyphens"),
    (EndsWith("-"), "KEY cannot end with a hyphen"),
];

fn rule(type_name: &str) -> Option<(&'static str, Faults)> {
    Some(match type_name {
        "lb" => (
            "name",
            &[
                (Beyond("-"), "only alphanumeric characters and hyphens allowed in KEY: VALUE"),
                (StartsWith("-"), "KEY cannot begin with a hyphen: VALUE"),
                (EndsWith("-"), "KEY cannot end with a hyphen: VALUE"),
                (StartsWith("internal-"), "KEY cannot begin with \"internal-\": VALUE"),
            ],
        ),
        "cloudwatch_event_bus" => ("name", &[(Is("default"), "invalid value for name (cannot be 'default')")]),
        "lb_target_group" => (
            "name",
            &[
                (Beyond("-"), "only alphanumeric characters and hyphens allowed in KEY"),
                (StartsWith("-"), "KEY cannot begin with a hyphen"),
                (EndsWith("-"), "KEY cannot end with a hyphen"),
            ],
        ),
        "security_group" => ("name", &[(StartsWith("sg-"), "invalid value for name (cannot begin with sg-)")]),
        "db_instance" | "rds_cluster_instance" => ("identifier", DATABASE),
        "rds_cluster" => ("cluster_identifier", DATABASE),
        "db_option_group" => ("name", DATABASE),
        "db_subnet_group" => (
            "name",
            &[(
                BeyondLowercase("-_. "),
                "only lowercase alphanumeric characters, hyphens, underscores, periods, and spaces allowed in KEY",
            )],
        ),
        "db_parameter_group" | "rds_cluster_parameter_group" => (
            "name",
            &[
                (
                    BeyondLowercase("-."),
                    "only lowercase alphanumeric characters, periods, and hyphens allowed in parameter group KEY",
                ),
                (StartsWithNoLetter, "first character of parameter group KEY must be a letter"),
            ],
        ),
        "iam_role" => ("name", &[(Beyond("_+=,.@-"), r"invalid value for name (must match [\w+=,.@-])")]),
        "kms_alias" => (
            "name",
            &[
                (StartsWith("alias/aws/"), "KEY cannot begin with reserved AWS CMK prefix 'alias/aws/'"),
                (StartsWithout("alias/"), "KEY must begin with 'alias/' and only contain [0-9A-Za-z_/-]"),
            ],
        ),
        "acm_certificate" => {
            ("domain_name", &[(EndsWith("."), "invalid value for domain_name (cannot end with a period)")])
        }
        "lambda_function" => (
            "function_name",
            &[(Beyond("-_:$"), "invalid value for function_name (must be valid function name or function ARN)")],
        ),
        "cloudwatch_log_group" => (
            "name",
            &[(
                Beyond("_-/#."),
                "KEY isn't a valid log group name (alphanumeric characters, underscores, hyphens, slashes, hash signs and \
                 dots are allowed): VALUE",
            )],
        ),
        "secretsmanager_secret" => (
            "name",
            &[(Beyond("/_+=.@-"), "only alphanumeric characters and /_+=.@- special characters are allowed in KEY")],
        ),
        _ => return None,
    })
}

pub fn validate(type_name: &str, config: &Value) -> Vec<ProviderDiagnostic> {
    let Some((key, faults)) = rule(type_name) else { return Vec::new() };
    let name = config.text(key);
    let problem = |(fault, summary): &(Fault, &str)| {
        let summary = summary.replace("KEY", &quote(key)).replace("VALUE", &quote(name));
        ProviderDiagnostic::error(summary, fault.remedy()).at(Path::attribute(key))
    };
    faults.iter().filter(|(fault, _)| !name.is_empty() && fault.is_in(name)).map(problem).collect()
}
