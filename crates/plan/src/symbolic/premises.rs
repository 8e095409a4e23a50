//! What a plan rests on beyond its objects: the backend, each provider's account, and blocks that were not planned.
//!
//! Under `-from`, a change to one of these may change anything, so the plan cannot say "No changes".

use simulate_config::state::{Premises, ProviderAddress};
use simulate_syntax::{Block, Body};
use simulate_value::{Marks, Value};

use crate::ScopeId;
use crate::graph::ProviderSlot;
use crate::no_schema::hide_likely_secrets;
use crate::resource::Instance;
use crate::walk::Walker;
use crate::walk_output::WalkOutput;

/// The one attribute of what a block with an error is given.
pub(super) const FAILS_WITH: &str = "fails_with";
const BACKEND: &str = "terraform.backend";
/// They say how state is guarded, and not where it is.
const SAME_STATE: [&str; 5] = ["acl", "dynamodb_table", "encrypt", "kms_key_id", "use_lockfile"];

/// A difference between the two sides of `-from` whose effect simulate cannot work out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChangedPremise {
    /// The address of a module, a provider configuration or a block, or `terraform.backend`.
    pub subject: String,
    /// What it is given on the earlier side: an object, or null if it is not there.
    pub before: Value,
    /// The same for the present side.
    pub after: Value,
}

impl ChangedPremise {
    /// Whether a side stands for a block that has an error.
    #[doc(hidden)]
    pub fn is_failure(side: &Value) -> bool {
        side.get(FAILS_WITH).is_some()
    }
}

impl Walker {
    /// Those of the earlier side, if this walk is compared with one.
    pub(crate) fn earlier_premises(&self) -> Option<&Premises> {
        self.request.prior.premises.as_deref().filter(|_| !self.request.is_earlier_side)
    }

    /// The settings among `config` that say which account or server a provider reaches.
    pub(crate) fn target_of(&self, slot: &ProviderSlot, config: &Value) -> Value {
        let support = self.planner.configuration.catalog.providers.named(&slot.address.source);
        let config = slot.body.as_ref().map_or_else(|| config.clone(), |body| body.schema.mark_sensitive(config));
        let setting = |path: &str| match path.split_once('.') {
            Some((block, name)) if config.get_or_null(block).is_known() => {
                let blocks = config.get_or_null(block);
                Value::tuple(
                    blocks.elements().iter().map(|one| one.get_or_null(name).clone().with_marks(blocks.marks())),
                )
            }
            Some((block, _)) => config.get_or_null(block).clone(),
            None => config.get_or_null(path).clone(),
        };
        let settings: Vec<(&str, Value)> = match support.and_then(|support| support.target_settings) {
            Some(paths) => paths.iter().map(|path| (*path, setting(path))).collect(),
            None => config.entries().iter().map(|(name, value)| (&**name, value.clone())).collect(),
        };
        let counts = |value: &Value| {
            !value.is_null()
                && value.as_sequence().is_none_or(|all| !all.is_empty())
                && !value.marks().has(Marks::EPHEMERAL)
        };
        hide_likely_secrets("", &Value::object(settings.into_iter().filter(|(_, value)| counts(value))))
    }

    /// After a whole walk: the backend, what a tool around Terraform adds, and the late arguments of modules.
    pub(crate) fn note_surroundings(&self, out: &mut WalkOutput) {
        self.note_late_arguments(out);
        let given = self.planner.inputs.surroundings.premises.iter();
        out.premises.blocks.extend(given.map(|(name, value)| (name.clone(), hide_likely_secrets("", value))));
        if let Some(block) = &self.graph().config.root().settings.backend {
            let kind = block.labels.first().map_or(&block.name, |label| &label.text);
            let settings =
                hide_likely_secrets("", &self.settings_in(&block.body)).with_attribute("type", kind.clone().into());
            out.premises.blocks.insert(BACKEND.into(), settings);
        }
    }

    /// Under OpenTofu they may use variables and locals.
    fn settings_in(&self, body: &Body) -> Value {
        let arguments = body.arguments.iter().filter(|argument| !SAME_STATE.contains(&&*argument.name));
        let arguments = arguments
            .map(|argument| (argument.name.clone(), self.value_or_code(self.context(ScopeId::ROOT), &argument.value)));
        let inner =
            |block: &Block| (block.name.clone(), simulate_syntax::stack::with_room(|| self.settings_in(&block.body)));
        Value::object(arguments.chain(body.blocks.iter().map(inner)))
    }

    /// After a whole walk.
    pub(crate) fn compare_premises(&self, out: &mut WalkOutput) {
        let Some(earlier) = self.earlier_premises() else { return };
        self.note_surroundings(out);
        let is_new = self.request.prior.instances.is_empty() && earlier.blocks.is_empty();
        let subjects: std::collections::BTreeSet<&String> =
            earlier.blocks.keys().chain(out.premises.blocks.keys()).collect();
        for subject in subjects.into_iter().filter(|subject| !(is_new && *subject == BACKEND)) {
            let [before, after] =
                [earlier, &out.premises].map(|side| side.blocks.get(subject).cloned().unwrap_or(Value::NULL));
            if !before.is_same(&after) {
                out.changed_premises.push(ChangedPremise { subject: subject.clone(), before, after });
            }
        }
    }
}

impl Instance<'_> {
    pub fn target(&self) -> Value {
        self.configured.map_or(Value::NULL, |configured| configured.target.clone())
    }

    pub fn provider_address(&self) -> &ProviderAddress {
        self.configured.map_or(&self.walker.graph().providers[self.binding.provider].address, |one| &one.address)
    }

    /// Notes if this object would be looked for in another account than the one that it was made in.
    pub fn compare_targets(&self, out: &mut WalkOutput) {
        let (walker, after) = (self.walker, self.target());
        let Some((earlier, stored)) = walker.earlier_premises().zip(walker.request.prior.instances.get(&self.address))
        else {
            return;
        };
        let Some(before) = earlier.providers.get(&stored.provider).filter(|before| !before.is_same(&after)) else {
            return;
        };
        let provider = self.provider_address();
        let subject = if *provider == stored.provider { provider.to_string() } else { self.address.block() };
        if out.changed_premises.iter().all(|changed| changed.subject != subject) {
            out.changed_premises.push(ChangedPremise { subject, before: before.clone(), after });
        }
    }
}
