//! The resources of the time provider.

use crate::provider::mock::Draft;
use crate::provider::moment::Moment;
use crate::provider::utility::schedule;
use crate::provider::{Outcome, Problem};

pub fn create(kind: &str, draft: &mut Draft, now: Moment) -> Outcome<()> {
    let base_name = if kind == "offset" { "base_rfc3339" } else { "rfc3339" };
    draft.fill(base_name, draft.prior.get_or_null(base_name).as_str().map_or(now.to_string(), str::to_owned));
    let base = moment_in(draft, base_name)?.unwrap_or(now);
    let argument = |name: &str| draft.get(name).as_i64().unwrap_or(0);
    let (name, shown) = match kind {
        "offset" => ("rfc3339", schedule::offset(base, argument)),
        "rotating" => {
            let by_period = schedule::rotation(base, argument);
            ("rotation_rfc3339", moment_in(draft, "rotation_rfc3339")?.unwrap_or(by_period))
        }
        _ => ("rfc3339", base),
    };
    draft.fill("id", base.to_string());
    draft.fill(name, shown.to_string());
    schedule::parts(shown).for_each(|(name, part)| draft.fill(name, part));
    Ok(())
}

fn moment_in(draft: &Draft, name: &str) -> Outcome<Option<Moment>> {
    let detail = || format!("The value of {name} is not a timestamp such as 2026-01-31T12:00:00Z.");
    let parse =
        |text| Moment::parse(text).ok_or_else(|| vec![Problem::error("Invalid RFC3339 String Value", detail())]);
    draft.text(name).map(parse).transpose()
}
