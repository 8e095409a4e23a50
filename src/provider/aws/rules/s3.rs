//! Buckets and objects.

use crate::provider::packed::Habit::{self, *};
use crate::provider::packed::{Draft, Fields, policy};

pub fn habits(name: &str) -> &'static [Habit] {
    match name {
        "s3_bucket" | "s3_bucket_policy" | "s3_access_point" => &[Same("policy", policy::same)],
        "s3_bucket_versioning" => &[Adjust(versioning)],
        "s3_object" | "s3_bucket_object" => &[Adjust(object)],
        _ => &[],
    }
}

fn versioning(draft: &mut Draft) {
    let status = "versioning_configuration.status";
    let old = draft.prior.text(status);
    if matches!(old, "Enabled" | "Suspended") && draft.text(status) == "Disabled" {
        draft.reject(format!("versioning_configuration.status cannot be updated from '{old}' to 'Disabled'"));
    }
}

fn object(draft: &mut Draft) {
    if draft.updates("source_hash") {
        draft.recompute("version_id etag");
    }
}
