//! The managed objects that a walk has passed, for mock data to agree with.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use simulate_value::{Str, Value};

use crate::addr::InstanceAddress;
use crate::provider::Objects;

#[derive(Default)]
pub struct KnownObjects(RefCell<FxHashMap<Str, OfType>>);

#[derive(Default)]
struct OfType {
    by_address: BTreeMap<InstanceAddress, Value>,
    by_id: FxHashMap<Str, Value>,
}

impl KnownObjects {
    /// An object that is still to be created does not count.
    pub fn add(&self, address: &InstanceAddress, object: &Value) {
        if object.get_or_null("id").is_known() {
            let mut all = self.0.borrow_mut();
            let of_type = all.entry(address.resource.type_name.clone()).or_default();
            of_type.by_address.insert(address.clone(), object.clone());
            of_type.by_id.extend(object.get_or_null("id").as_shared_str().map(|id| (id.clone(), object.clone())));
        }
    }
}

impl Objects for KnownObjects {
    fn of_type(&self, type_name: &str) -> Vec<Value> {
        self.0
            .borrow()
            .get(type_name)
            .into_iter()
            .flat_map(|found| found.by_address.values())
            .map(Value::unmarked)
            .collect()
    }

    fn by_id(&self, type_name: &str, id: &str) -> Option<Value> {
        self.0.borrow().get(type_name)?.by_id.get(id).map(Value::unmarked)
    }
}
