//! A provider that plans from its pack, with hand-written rules for what a pack cannot hold.

mod doubt;
#[cfg(test)]
mod doubt_tests;
mod draft;
mod fields;
mod framework;
pub mod json_text;
mod legacy;
mod member;
mod plan_rule;
pub mod policy;
mod rules;
mod upgrade;

use std::mem::take;
use std::sync::Arc;

pub use doubt::replaces;
pub use draft::PlanDraft;
pub use fields::{Fields, equivalent, is_or_unset, is_zero, is_zero_block};
use plan_rule::PlanRules;
pub use plan_rule::{Change, Edit, PlanRule};
pub use rules::ProviderRules;
use serde_json::Value as Json;
use simulate_eval::addr::Mode;
use simulate_eval::schema::{Block, Schema};
use simulate_value::{Path, Step, Type, Value};

pub use self::upgrade::Stored;
use super::pack::{Pack, Sdk, TypeFacts};
use super::{
    Answer, ApplyRequest, ConfigureRequest, PlanRequest, Planned, Provider, ProviderDiagnostic, ProviderResult,
    ReadRequest,
};

pub struct PackProvider {
    pub pack: Arc<Pack>,
    pub rules: Arc<dyn ProviderRules>,
}

impl PackProvider {
    fn learned(&self, mode: Mode, type_name: &str) -> ProviderResult<Arc<TypeFacts>> {
        self.pack.get(mode, type_name).ok_or_else(|| {
            let detail = format!("Version {} of {} has no {type_name:?}.", self.pack.version, self.pack.source);
            vec![ProviderDiagnostic::error("Invalid resource type", detail)]
        })
    }

    fn check(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<ProviderDiagnostic> {
        let learned = self.pack.get(mode, type_name).map(|facts| super::pack::validate(&facts, config));
        let (learned, mut by_rule) = (learned.unwrap_or_default(), self.rules.validate(mode, type_name, config));
        by_rule.retain(|problem| !learned.iter().any(|other| other.summary == problem.summary));
        [learned, by_rule].concat()
    }

    fn without_placeholders(&self, value: &Value) -> Value {
        match value.as_str() {
            Some(text) if self.rules.is_placeholder(text) => Value::unknown(Type::String),
            _ => value.map_members(|_, member| self.without_placeholders(member)),
        }
    }
}

impl Provider for PackProvider {
    fn config_schema(&self) -> Option<Arc<Block>> {
        Some(self.pack.config().schema.block.clone())
    }

    fn schema(&self, mode: Mode, type_name: &str) -> Option<Arc<Schema>> {
        Some(self.pack.get(mode, type_name)?.schema.clone())
    }

    fn type_names(&self, mode: Mode) -> Vec<&str> {
        self.pack.type_names(mode)
    }

    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<ProviderDiagnostic> {
        let problems = self.check(mode, type_name, config);
        match problems.iter().all(|problem| problem.is_warning) {
            true => problems,
            false => self.check(mode, type_name, &self.without_placeholders(config)),
        }
    }

    fn configure(&self, request: &ConfigureRequest) -> ProviderResult<Arc<dyn Provider>> {
        Ok(Arc::new(PackProvider { pack: self.pack.clone(), rules: self.rules.configure(request)? }))
    }

    fn upgrade_state(&self, mode: Mode, type_name: &str, version: u64, attributes: &Json) -> ProviderResult<Value> {
        let learned = self.learned(mode, type_name)?;
        let moved =
            (mode == Mode::Managed).then(|| upgrade::moved(&*self.rules, type_name, &learned, version, attributes));
        let object = upgrade::decode(&learned, version, moved.flatten().as_ref().unwrap_or(attributes));
        Ok(self.rules.upgrade(object.map_err(|problem| vec![problem])?))
    }

    fn knows_upgrade(&self, type_name: &str, version: u64) -> bool {
        let current = self.pack.get(Mode::Managed, type_name).map_or(version, |learned| learned.schema.version);
        version >= current || self.rules.knows_upgrade(type_name, version, current)
    }

    fn plan(&self, request: &PlanRequest) -> ProviderResult<Planned> {
        let PlanRequest { type_name, prior, config, .. } = *request;
        let learned = self.learned(Mode::Managed, type_name)?;
        let (plan_rules, is_legacy) = (self.rules.plan_rules(type_name), learned.sdk == Sdk::Legacy);
        let by_member = PlanRules::new(&plan_rules);
        let (planned, mut findings) = match is_legacy {
            true => legacy::plan(&learned, &by_member, request)?,
            false => framework::plan(&learned, &by_member, request),
        };

        let (schema, requires_replace) = (&*learned.schema.block, take(&mut findings.requires_replace));
        let (problems, doubt) = (Vec::new(), None);
        let mut draft =
            PlanDraft { type_name, schema, is_legacy, prior, config, planned, requires_replace, problems, doubt };
        for name in take(&mut findings.recomputed) {
            let path = Path::attribute(name.clone());
            let is_steady = by_member.at(&path).iter().any(PlanRule::pins);
            if !is_steady && (is_legacy || config.get_or_null(&name).is_null()) {
                draft.recompute(&name);
            }
        }
        doubt::guess(&learned.places, &by_member, &mut draft);
        self.rules.adjust(&mut draft);
        plan_rules.iter().for_each(|plan_rule| plan_rule.finish(&mut draft));
        if !draft.problems.is_empty() {
            return Err(draft.problems);
        }

        let is_changed = |path: &Path| path.first().and_then(Step::name).is_some_and(|name| draft.changes(name));
        let replacement_unjudged = findings.unjudged.iter().any(is_changed);
        let doubt = draft.doubt.take().or_else(|| doubt::find(&learned.places, &plan_rules, &by_member, &draft));
        let PlanDraft { planned, mut requires_replace, .. } = draft;
        requires_replace.sort();
        requires_replace.dedup();
        let value = if is_legacy { legacy::settle(prior, planned, &findings) } else { planned };
        if is_legacy && value != *prior {
            legacy::refuse_unknown_timeouts(config)?;
        }
        requires_replace.retain(|path| prior.at(path).is_some() || value.at(path).is_some());
        Ok(Planned { value, requires_replace, legacy_type_system: is_legacy, replacement_unjudged, doubt })
    }

    fn apply(&self, request: &ApplyRequest) -> ProviderResult<Value> {
        let learned = self.learned(Mode::Managed, &request.address.resource.type_name)?;
        let object = self.rules.apply(&learned.schema.block, request)?;
        Ok(if learned.sdk == Sdk::Legacy { legacy::with_blocks_spelt_out(&object) } else { object })
    }

    fn read(&self, request: &ReadRequest) -> ProviderResult<Answer> {
        let resource = &request.address.resource;
        self.rules.read(&self.learned(resource.mode, &resource.type_name)?.schema.block, request)
    }

    fn import(&self, request: &ApplyRequest, id: &str) -> ProviderResult<Value> {
        self.rules.import(&self.learned(Mode::Managed, &request.address.resource.type_name)?.schema.block, request, id)
    }

    fn imports_exactly(&self, type_name: &str) -> bool {
        self.rules.imports_exactly(type_name)
    }

    fn identity_type(&self, type_name: &str) -> Option<Type> {
        self.rules.identity_type(type_name)
    }

    fn refuse_identity(&self, type_name: &str, identity: &Value) -> Option<ProviderDiagnostic> {
        let Type::Object(object) = self.identity_type(type_name)? else { return None };
        if object.attributes().is_empty() {
            return Some(ProviderDiagnostic::error(
                format!("unknown identity type {type_name:?}"),
                "This type has no identity. Import it by id.",
            ));
        }
        let missing = identity.entries().iter().find(|(name, value)| value.is_null() && !object.is_optional(name));
        let missing = missing.map(|(name, _)| {
            ProviderDiagnostic::error(format!("identity attribute {name:?} is required"), "It is null.")
        });
        missing.or_else(|| self.rules.refuse_identity(identity))
    }

    fn refuse_move(&self, from: &str, to: &str) -> Option<ProviderDiagnostic> {
        let summary = match self.pack.get(Mode::Managed, to)?.sdk {
            Sdk::Legacy => "Move Resource State Not Supported",
            Sdk::Framework => self.rules.refuses_move(from, to).then_some("Unable to Move Resource State")?,
        };
        Some(ProviderDiagnostic::error(summary, format!("The provider cannot turn {from} into {to}.")))
    }
}
