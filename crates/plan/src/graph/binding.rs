//! A resource block together with its provider's schema, or with one that is inferred from the block.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use simulate_config::state::StoredObject;
use simulate_eval::schema::{BoundBody, Schema};
use simulate_provider::sdk::is_zero;
use simulate_syntax::Body;
use simulate_value::json::from_json;
use simulate_value::{Str, Value};

use super::{NodeId, ProviderKey};
use crate::no_schema::is_unset;

pub struct BoundResource {
    /// A position in [`Graph::providers`](super::Graph::providers).
    pub provider: usize,
    pub provider_key: Option<ProviderKey>,
    /// With no pack, it is inferred from the block.
    pub schema: Arc<Schema>,
    pub body: BoundBody,
    pub has_pack: bool,
    /// For a block that fits the pack of another version but for some members.
    pub(super) narrowed: Option<Box<Narrowed>>,
    as_written: OnceLock<Box<BoundResource>>,
    /// Whether its objects may have attributes that the schema lacks.
    is_open: AtomicBool,
    /// What state records as the block's dependencies, worked out on first use.
    pub dependencies: OnceLock<Arc<[String]>>,
    /// See [`Graph::read_waits_for`](super::Graph::read_waits_for).
    pub(super) waits_for: OnceLock<Vec<NodeId>>,
}

/// A block without the members that the pack lacks. A module names every argument, and most callers set few.
pub struct Narrowed {
    pub binding: BoundResource,
    /// The names that lead to each of those members.
    left_out: Vec<Vec<Str>>,
}

impl BoundResource {
    /// With no `schema`, the body's own is an inferred one.
    pub(super) fn new(
        provider: usize,
        provider_key: Option<ProviderKey>,
        body: BoundBody,
        schema: Option<Arc<Schema>>,
    ) -> BoundResource {
        BoundResource {
            provider,
            provider_key,
            has_pack: schema.is_some(),
            is_open: schema.is_none().into(),
            schema: schema.unwrap_or_else(|| Arc::new(Schema { version: 0, block: body.schema.clone() })),
            body,
            narrowed: None,
            as_written: OnceLock::new(),
            dependencies: OnceLock::new(),
            waits_for: OnceLock::new(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.is_open.load(Ordering::Relaxed)
    }

    pub(super) fn open(&self) {
        self.is_open.store(true, Ordering::Relaxed);
    }

    /// `body` is the same block, bound to the pack's `schema`.
    pub(super) fn narrow(&mut self, mut body: BoundBody, schema: Arc<Schema>) {
        if body.overlook_extras() {
            let left_out = self.body.names_beyond(&body);
            let binding = BoundResource::new(self.provider, self.provider_key.clone(), body, Some(schema));
            binding.open();
            self.narrowed = Some(Box::new(Narrowed { binding, left_out }));
        }
    }

    pub(crate) fn narrowed(&self) -> Option<&Narrowed> {
        self.narrowed.as_deref()
    }

    /// The same block, whose code is `body`, with no pack.
    pub(crate) fn as_written(&self, body: &Body) -> &BoundResource {
        let bind = || BoundResource::new(self.provider, self.provider_key.clone(), BoundBody::inferred(body), None);
        if self.has_pack { self.as_written.get_or_init(|| Box::new(bind())) } else { self }
    }
}

impl Narrowed {
    /// Whether an instance's arguments, as they are written, leave all that the pack lacks unset.
    pub fn fits(&self, written: &Value) -> bool {
        self.left_out.iter().all(|names| holds_at(written, names, is_unset))
    }

    /// The same for an object in state, where the old plugin SDK stores a zero for what is unset.
    pub fn fits_stored(&self, object: &StoredObject) -> bool {
        let is_blank = |value: &Value| is_unset(value) || is_zero(value);
        object.schema_version <= self.binding.schema.version
            && from_json(&object.attributes)
                .is_ok_and(|stored| self.left_out.iter().all(|names| holds_at(&stored, names, is_blank)))
    }
}

/// Whether `test` holds of a member in each of the blocks around it.
fn holds_at(value: &Value, names: &[Str], test: fn(&Value) -> bool) -> bool {
    match (names, value.as_sequence()) {
        _ if !value.is_known() => false,
        ([], _) => test(value),
        (_, Some(blocks)) => blocks.iter().all(|block| holds_at(block, names, test)),
        ([name, rest @ ..], None) => holds_at(value.get_or_null(name), rest, test),
    }
}
