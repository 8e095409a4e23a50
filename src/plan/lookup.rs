//! Finding what a finished walk did with an address.

use super::scope::{Site, Slot};
use super::{Change, Plan, Walk};
use crate::addr::InstanceAddress;
use crate::graph::{Binding, Item};

impl Walk {
    /// The instance's place for evaluating, and its block's binding.
    pub fn instance_site(&self, address: &InstanceAddress) -> Option<(Site<'_>, &Binding)> {
        let scope = self.find_scope(&address.module)?;
        let item = Item::Resource(self.module_of(scope).resources.get_index_of(&address.resource)?);
        let Some(Slot::Resource { instances: Some(instances), .. }) = self.slot(scope, item) else { return None };
        let position = instances.binary_search_by(|instance| instance.key.cmp(&address.key)).ok()?;
        let binding = self.graph().node(self.graph().id(self.scopes[scope].module, item)).binding.as_deref()?;
        Some((Site { repetition: &instances[position], ..self.site(scope) }, binding))
    }

    /// The change to the current object at `address`, if the walk has come to it.
    pub fn change_of(&self, address: &InstanceAddress) -> Option<Change> {
        let findings = self.findings.borrow();
        findings.changes.get(*findings.change_positions.get(address)?).cloned()
    }
}

impl Plan {
    pub(crate) fn change_at(&self, address: &InstanceAddress) -> Option<&Change> {
        let position = self.changes.partition_point(|change| change.address < *address);
        self.changes.get(position).filter(|change| change.address == *address && change.deposed.is_none())
    }
}
