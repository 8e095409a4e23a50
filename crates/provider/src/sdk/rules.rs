//! `ProviderRules`: the hooks through which hand-written rules add to what a provider's pack knows.

use std::sync::Arc;

use simulate_eval::addr::Mode;
use simulate_eval::schema::Block;
use simulate_value::{Type, Value};

use super::{PlanDraft, PlanRule, Stored};
use crate::mock::MockObject;
use crate::{Answer, AnswerSource, ApplyRequest, ConfigureRequest, ProviderDiagnostic, ProviderResult, ReadRequest};

/// What probing cannot learn about one provider. Each `schema` is that of the type in the request.
pub trait ProviderRules: Send + Sync {
    /// The same rules, with what the provider block says.
    fn configure(&self, request: &ConfigureRequest) -> ProviderResult<Arc<dyn ProviderRules>>;

    /// Checks of arguments beyond the pack's.
    fn validate(&self, _mode: Mode, _type_name: &str, _config: &Value) -> Vec<ProviderDiagnostic> {
        Vec::new()
    }

    /// Whether a mock gives this text where it does not know the real form, so that no check may refuse it.
    fn is_placeholder(&self, _text: &str) -> bool {
        false
    }

    /// What a resource type does beyond its pack's facts.
    fn plan_rules(&self, _type_name: &str) -> Vec<PlanRule> {
        Vec::new()
    }

    /// What the provider does to the plan of every type, before the type's own [`PlanRule::CustomizeDiff`].
    fn adjust(&self, _draft: &mut PlanDraft) {}

    /// Whether [`ProviderRules::upgrade_stored`] takes a type from one schema version to another.
    fn knows_upgrade(&self, _type_name: &str, _from: u64, _to: u64) -> bool {
        false
    }

    /// Moves values about as the provider's state upgrade does. Decoding then drops what the schema lacks.
    fn upgrade_stored(&self, _type_name: &str, _stored: &mut Stored) {}

    /// Fills in what an object from an older provider lacks and a refresh would supply.
    fn upgrade(&self, object: Value) -> Value {
        object
    }

    /// See [`Provider::apply`](crate::Provider::apply).
    fn apply(&self, schema: &Block, request: &ApplyRequest) -> ProviderResult<Value> {
        let mut mock = MockObject::of_apply(schema, request);
        mock.keep_prior(|_| false);
        self.fill(&request.address.resource.type_name, &mut mock);
        Ok(mock.finish_symbolic())
    }

    /// What can be told of an object or of a data source's answer. Unless `apply` and `read` say otherwise, the rest are symbols.
    fn fill(&self, _type_name: &str, _mock: &mut MockObject) {}

    /// See [`Provider::read`](crate::Provider::read).
    fn read(&self, schema: &Block, request: &ReadRequest) -> ProviderResult<Answer> {
        let mut mock = MockObject::of_read(schema, request);
        self.fill(&request.address.resource.type_name, &mut mock);
        Ok(Answer { value: mock.finish_opaque(), source: AnswerSource::Opaque })
    }

    /// See [`Provider::import`](crate::Provider::import).
    fn import(&self, schema: &Block, request: &ApplyRequest, id: &str) -> ProviderResult<Value> {
        let mut mock = MockObject::of_apply(schema, request);
        mock.fill("id", id);
        self.fill(&request.address.resource.type_name, &mut mock);
        Ok(mock.finish_symbolic())
    }

    /// See [`Provider::imports_exactly`](crate::Provider::imports_exactly).
    fn imports_exactly(&self, _type_name: &str) -> bool {
        false
    }

    /// See [`Provider::identity_type`](crate::Provider::identity_type).
    fn identity_type(&self, _type_name: &str) -> Option<Type> {
        None
    }

    /// Checks of an identity beyond its type.
    fn refuse_identity(&self, _identity: &Value) -> Option<ProviderDiagnostic> {
        None
    }

    /// Whether a type on the plugin framework is known to take no object of the type `from`.
    fn refuses_move(&self, _from: &str, _to: &str) -> bool {
        false
    }
}
