//! What Terraform makes of a provider's answer.

use simulate_eval::addr::Mode;
use simulate_eval::schema::Block;
use simulate_learn::client::{Failure, Plan};
use simulate_provider::{PlanRequest, Provider, proposed_new};
use simulate_value::{Kind, Path, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Nothing,
    Create,
    Update,
    Replace,
    Refuse,
}

impl Action {
    pub const ALL: [Action; 5] = [Action::Nothing, Action::Create, Action::Update, Action::Replace, Action::Refuse];
}

pub struct Verdict {
    pub action: Action,
    /// Null if the plan is refused.
    pub planned: Value,
    /// The paths that force replacement, or the error.
    pub reason: String,
    pub is_doubted: bool,
}

impl Verdict {
    pub fn of_real(prior: &Value, answer: Result<Plan, Failure>) -> Verdict {
        match answer {
            Ok(Plan { value, requires_replace, .. }) => {
                let differs = |names: &&Vec<String>| values_at(prior, names) != values_at(&value, names);
                let causes = requires_replace.iter().filter(differs).map(|names| names.join(".")).collect();
                Verdict::new(prior, value, causes)
            }
            Err(failure) => Verdict::refusal(failure.to_string()),
        }
    }

    pub fn of_model(model: &dyn Provider, type_name: &str, schema: &Block, prior: &Value, config: &Value) -> Verdict {
        let proposed = &proposed_new(schema, prior, config);
        let mut problems = model.validate(Mode::Managed, type_name, config);
        problems.retain(|problem| !problem.is_warning);
        let request = PlanRequest { type_name, prior, config, proposed };
        match if problems.is_empty() { model.plan(&request) } else { Err(problems) } {
            Ok(planned) => {
                let at = |root: &Value, path: &Path| root.at(path).filter(|value| !value.is_null()).cloned();
                let causes = planned.requires_replace.iter().filter(|path| at(prior, path) != at(&planned.value, path));
                let names = |path: &Path| path.iter().filter_map(|step| step.name()).collect::<Vec<_>>().join(".");
                let causes: Vec<String> = causes.map(names).collect();
                let is_doubted = planned.doubt.is_some() || (planned.replacement_unjudged && causes.is_empty());
                Verdict { is_doubted, ..Verdict::new(prior, planned.value, causes) }
            }
            Err(problems) => Verdict::refusal(problems.into_iter().map(|problem| problem.summary).collect()),
        }
    }

    fn new(prior: &Value, planned: Value, causes: Vec<String>) -> Verdict {
        let action = match () {
            () if prior.is_null() => Action::Create,
            () if !causes.is_empty() => Action::Replace,
            () if planned == *prior => Action::Nothing,
            () => Action::Update,
        };
        Verdict { action, planned, reason: causes.join(" "), is_doubted: false }
    }

    fn refusal(reason: String) -> Verdict {
        Verdict { action: Action::Refuse, planned: Value::NULL, reason, is_doubted: false }
    }

    /// The top-level members that one of the two plans leaves wholly unknown and the other does not.
    pub fn other_unknowns(&self, other: &Verdict) -> Vec<&str> {
        let members = self.planned.entries().iter();
        let differing = members.filter(|(name, value)| value.is_known() != other.planned.get_or_null(name).is_known());
        differing.map(|(name, _)| &**name).collect()
    }
}

/// What is set at a path that has no indexes, in every block on the way.
fn values_at<'v>(value: &'v Value, names: &[String]) -> Vec<&'v Value> {
    match (value.kind(), names) {
        (Kind::Null(_), _) => Vec::new(),
        (Kind::Unknown(_), _) | (_, []) => vec![value],
        (Kind::Object(_), [name, rest @ ..]) => values_at(value.get_or_null(name), rest),
        _ => value.members().flat_map(|(_, element)| values_at(element, names)).collect(),
    }
}
