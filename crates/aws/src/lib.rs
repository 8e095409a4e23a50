//! The AWS provider beyond its pack: plan rules, data sources, mock values, functions, and what AWS rejects at apply.

mod account;
mod arn;
mod configure;
mod data;
mod foresight;
mod functions;
mod identity;
mod matching_text;
mod mock;
mod rules;
mod stateful;
#[cfg(test)]
mod tests;
mod upgrade;

use std::sync::Arc;

use account::Account;
use configure::IgnoredTags;
pub use foresight::FORESIGHT;
use simulate_config::version::Version;
use simulate_eval::addr::Mode;
use simulate_eval::schema::Block;
use simulate_provider::sdk::{Fields, PlanDraft, PlanRule, ProviderRules, Stored};
use simulate_provider::{
    Answer, ApplyRequest, ConfigureRequest, ProviderDiagnostic, ProviderResult, ProviderSupport, ReadRequest,
};
use simulate_value::{Type, Value};

pub static SUPPORT: ProviderSupport = ProviderSupport {
    namespace: "hashicorp",
    name: "aws",
    samples: include_str!("samples.txt"),
    packs: &[
        // The playground fetches a pack when the text needs it.
        #[cfg(not(target_family = "wasm"))]
        include_bytes!("../packs/aws-5.100.0.pack"),
        #[cfg(not(target_family = "wasm"))]
        include_bytes!("../packs/aws-6.46.0.pack"),
    ],
    rules: |version, _| Arc::new(Aws::new(version)),
    functions: Some(functions::FUNCTIONS),
    stands_in_for: &[],
    reads_files: false,
    actions: Some(include_str!("../packs/aws.actions.json")),
    data_held_by: stateful::data_held_by,
    effects_of_unknown_settings: EFFECTS_OF_UNKNOWN_SETTINGS,
    target_settings: Some(&[
        "access_key",
        "allowed_account_ids",
        "assume_role.role_arn",
        "assume_role_with_web_identity.role_arn",
        "endpoints",
        "profile",
        "region",
    ]),
    hints: Some(include_str!("../packs/aws.hints.json")),
};

#[derive(Clone)]
struct Aws {
    version: Version,
    account: Account,
    ignored_tags: IgnoredTags,
    /// Whether prior state records who called on this account.
    is_caller_in_state: bool,
    /// Whether the provider block keeps it from asking which account it is in.
    never_asks_account: bool,
}

impl Aws {
    pub fn new(version: &Version) -> Aws {
        Aws {
            version: version.clone(),
            account: Account::default(),
            ignored_tags: IgnoredTags::default(),
            is_caller_in_state: false,
            never_asks_account: false,
        }
    }

    /// Version 6 gave nearly every type a `region` argument.
    fn has_region_argument(&self) -> bool {
        self.version.major() >= 6
    }
}

impl ProviderRules for Aws {
    fn configure(&self, request: &ConfigureRequest) -> ProviderResult<Arc<dyn ProviderRules>> {
        let (account, ignored_tags) = (configure::account(request)?, IgnoredTags::new(request));
        let mut callers = request.prior_objects.iter().filter(|(type_name, _)| *type_name == "aws_caller_identity");
        let is_caller_in_state = callers.any(|(_, caller)| caller["account_id"] == account.id);
        let never_asks_account =
            ["skip_credentials_validation", "skip_requesting_account_id"].iter().all(|name| request.config.flag(name));
        Ok(Arc::new(Aws {
            version: self.version.clone(),
            account,
            ignored_tags,
            is_caller_in_state,
            never_asks_account,
        }))
    }

    fn validate(&self, mode: Mode, type_name: &str, config: &Value) -> Vec<ProviderDiagnostic> {
        if mode == Mode::Managed { rules::validate(type_name, config, self.version.major()) } else { Vec::new() }
    }

    fn is_placeholder(&self, text: &str) -> bool {
        mock::is_placeholder(text)
    }

    fn plan_rules(&self, type_name: &str) -> Vec<PlanRule> {
        rules::plan_rules(type_name, self.version.major())
    }

    fn adjust(&self, draft: &mut PlanDraft) {
        if self.has_region_argument() {
            rules::plan_region(draft, &self.account);
            let caller = self.is_caller_in_state.then_some(&*self.account.id);
            rules::plan_bucket_owner(draft, if self.never_asks_account { Some("") } else { caller });
        }
        rules::plan_tags(draft, &self.account.default_tags, &self.ignored_tags);
    }

    fn knows_upgrade(&self, type_name: &str, from: u64, to: u64) -> bool {
        upgrade::known_from(type_name) == Some(from) && to == from + 1
    }

    fn upgrade_stored(&self, type_name: &str, stored: &mut Stored) {
        upgrade::upgrade(&self.account, type_name, stored);
    }

    fn upgrade(&self, mut object: Value) -> Value {
        // A refresh fills these in, in state from before version 6.
        for name in ["region", "bucket_region"] {
            if self.has_region_argument() && object.get(name).is_some_and(Value::is_null) {
                let region = object.get_or_null("region").as_str().unwrap_or(&self.account.region).into();
                object = object.with_attribute(name, region);
            }
        }
        object
    }

    fn apply(&self, schema: &Block, request: &ApplyRequest) -> ProviderResult<Value> {
        Ok(mock::apply(self, schema, request))
    }

    fn read(&self, schema: &Block, request: &ReadRequest) -> ProviderResult<Answer> {
        data::read(self, schema, request)
    }

    fn import(&self, schema: &Block, request: &ApplyRequest, id: &str) -> ProviderResult<Value> {
        Ok(mock::import(self, schema, request, id))
    }

    fn identity_type(&self, type_name: &str) -> Option<Type> {
        identity::type_of(type_name, &self.version)
    }

    fn refuse_identity(&self, identity: &Value) -> Option<ProviderDiagnostic> {
        identity::refuse_other_account(identity, &self.account)
    }

    fn refuses_move(&self, from: &str, to: &str) -> bool {
        !(from == "aws_security_group_rule" && to.starts_with("aws_vpc_security_group_"))
    }
}

const EFFECTS_OF_UNKNOWN_SETTINGS: &[(&str, &str)] = &[(
    "default_tags",
    "While one default tag is unknown, the provider plans as if there were none, so the others seem to be removed from \
     tags_all. The apply does have them, and may fail with \"Provider produced inconsistent final plan\". Give a value \
     that is known at plan time, such as a variable, or move that tag to the tags of each resource.",
)];
