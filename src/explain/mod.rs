//! Why a value is unknown, why an instance is replaced, and what to change.

use crate::plan::Plan;

pub fn annotate(_: &mut Plan) {}

impl Plan {
    /// The `-target` addresses to apply first, if the plan failed on a `count` or `for_each` that is not known.
    pub(crate) fn targets_to_unblock(&self) -> Vec<String> {
        let findings = self.walk.findings.borrow();
        let roots = findings.unknown_expansions.iter().flat_map(|unknown| self.walk.origins.roots(&unknown.value));
        let block = |(_, cause): (_, std::rc::Rc<crate::origin::Cause>)| match &*cause {
            crate::origin::Cause::Attribute { address, .. } => Some(address.module.qualify(&address.resource)),
            _ => None,
        };
        roots.filter_map(block).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}
