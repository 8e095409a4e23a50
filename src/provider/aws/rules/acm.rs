//! Certificates.

use simulate_value::{Type, Value};

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Draft, Fields};

const NAMES: &str = "subject_alternative_names";
const OPTIONS: &str = "domain_validation_options";

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "acm_certificate" => &[Steady("pending_renewal"), Adjust(certificate)],
        _ => &[],
    }
}

/// The domain is one of the certificate's names. Each name gets a validation record, of which only the domain is
/// known before apply: that is what lets `for_each` work over the records of a new certificate.
fn certificate(draft: &mut Draft) {
    if !draft.changes("domain_name") && !draft.config.has(NAMES) {
        return;
    }
    let is_by_dns = draft.text("validation_method") == "DNS";
    let domain = draft.field("domain_name").clone();
    if draft.config.field("domain_name").is_null() {
        return;
    }
    if !domain.is_known() {
        draft.wait_for(NAMES, &domain);
        if is_by_dns {
            draft.wait_for(OPTIONS, &domain);
        }
        return;
    }
    let names = Value::set(Type::String, draft.items(NAMES).iter().cloned().chain([domain]));
    draft.set(NAMES, names.clone());
    draft.replace_if(NAMES, true);
    if is_by_dns && (draft.changes("domain_name") || draft.changes(NAMES)) {
        let record = ["resource_record_name", "resource_record_type", "resource_record_value"];
        let option = |name: &Value| {
            let unknowns = record.map(|member| (member, Value::unknown(Type::String)));
            Value::object(unknowns.into_iter().chain([("domain_name", name.clone())]))
        };
        draft.set(OPTIONS, Value::set(Type::Dynamic, names.elements().iter().map(option)));
    }
}
