//! `import` blocks.

use rustc_hash::FxHashMap;
use simulate_value::{Marks, Type, Value, convert};

use super::GuessKind;
use super::scope::{Repetition, ScopeId, Site, Slot};
use super::walk::{Status, Visited, Walk};
use crate::addr::{InstanceAddress, Key};
use crate::config::{Address, Import};
use crate::diag::Diagnostic;
use crate::eval::{brief, iterate};
use crate::graph::NodeId;

/// How an import names the real object.
#[derive(Clone, Debug)]
pub enum Importing {
    Id(String),
    /// Attributes that together tell the object apart.
    Identity(Value),
    /// By something that is unknown to simulate.
    Unknown,
}

impl Walk {
    /// What to import for each key of a resource in one module instance.
    pub(super) fn imports_into(&self, node: NodeId, scope: ScopeId) -> Visited<FxHashMap<Key, Importing>> {
        let mut ids = FxHashMap::default();
        for import in self
            .graph()
            .config
            .root()
            .imports
            .iter()
            .filter(|import| self.graph().find_resource(&import.block) == Some(node))
        {
            for (address, id) in self
                .expand_import(import)?
                .into_iter()
                .filter(|(address, _)| address.module == self.scopes[scope].address)
            {
                if ids.insert(address.key.clone(), id).is_some() {
                    let summary = format!("Duplicate import configuration for \"{address}\"");
                    return self.fail(
                        Diagnostic::error(summary, "An instance can be imported only once.").at(&import.to.span),
                    );
                }
            }
        }
        Ok(ids)
    }

    fn expand_import(&self, import: &Import) -> Visited<Vec<(InstanceAddress, Importing)>> {
        let Some(expr) = &import.for_each else {
            return Ok(Vec::from_iter(self.import_target(import, &Repetition::SINGLE)?));
        };
        let items = self.evaluate(self.site(0), expr)?;
        if self.origins.may_be_known_to_terraform(&items) {
            self.guess(GuessKind::NotJudged, format_args!("the import into {}", import.block));
            return Ok(Vec::new());
        }
        if !items.is_wholly_known() || items.is_null() || items.ty().is_primitive() || items.is_sensitive() {
            let detail = format!(
                "An import's for_each must be a collection that is wholly known and not sensitive. This is {}.",
                brief(&items)
            );
            return self.fail(Diagnostic::error("Invalid for_each argument", detail).at(&expr.span));
        }
        let targets = iterate(&items).map(|(index, value)| {
            self.import_target(import, &Repetition { index, value: value.clone(), ..Repetition::SINGLE })
        });
        targets.filter_map(Result::transpose).collect()
    }

    fn import_target(&self, import: &Import, repetition: &Repetition) -> Visited<Option<(InstanceAddress, Importing)>> {
        let site = Site { repetition, ..self.site(0) };
        let key_of = |key: Value| Key::from_value(&key).filter(|_| !key.is_sensitive());
        let address =
            Address::with_keys(&import.to, &mut |key| key_of(self.evaluate(site, key).ok()?)).or_else(|_| {
                self.fail(
                    Diagnostic::error(
                        "Import block 'to' address contains an invalid key",
                        "A key must be a known string or whole number.",
                    )
                    .at(&import.to.span),
                )
            })?;
        let given = self.evaluate(site, &import.id)?;
        if self.origins.may_be_known_to_terraform(&given) {
            return Ok(address.instance().map(|address| (address, Importing::Unknown)));
        }
        if import.is_by_identity {
            let is_secret = given.deep_marks().has(Marks::SENSITIVE | Marks::EPHEMERAL);
            if given.as_mapping().is_none() || !given.is_wholly_known() || is_secret {
                let detail = format!(
                    "The identity is {}, and must be an object that is wholly known and not sensitive.",
                    brief(&given)
                );
                return self.fail(Diagnostic::error("Invalid import identity argument", detail).at(&import.id.span));
            }
            return Ok(address.instance().map(|address| (address, Importing::Identity(given.unmarked()))));
        }
        let id = convert(&given, &Type::String).ok().filter(|id| !id.marks().has(Marks::SENSITIVE | Marks::EPHEMERAL));
        match id.as_ref().and_then(Value::as_str).filter(|id| !id.is_empty()) {
            Some(id) => Ok(address.instance().map(|address| (address, Importing::Id(id.into())))),
            None => {
                let detail = format!(
                    "The id is {}, and must be a string that is known, not empty and not sensitive.",
                    brief(&given)
                );
                self.fail(Diagnostic::error("Invalid import id argument", detail).at(&import.id.span))
            }
        }
    }

    /// After the walk: each import must have found its instance.
    pub(super) fn check_imports(&self) {
        for import in &self.graph().config.root().imports {
            let Some(node) =
                self.graph().find_resource(&import.block).filter(|node| self.statuses[*node] == Status::Done)
            else {
                continue;
            };
            for (address, _) in self.expand_import(import).unwrap_or_default() {
                let exists = match self
                    .find_scope(&address.module)
                    .and_then(|scope| self.slot(scope, self.graph().node(node).item))
                {
                    Some(Slot::Resource { instances: Some(all), .. }) => {
                        all.binary_search_by(|one| one.key.cmp(&address.key)).is_ok()
                    }
                    slot => slot.is_some() || self.is_unjudged(&address.module),
                };
                if !exists {
                    let detail = format!("The configuration has no instance {address}. Check its count or for_each.");
                    let _ = self.fail::<()>(
                        Diagnostic::error("Configuration for import target does not exist", detail).at(&import.to.span),
                    );
                }
            }
        }
    }
}
