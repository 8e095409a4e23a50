//! The resources of the time provider.

use crate::provider::mock::Draft;
use crate::provider::moment::Moment;
use crate::provider::{Outcome, Problem};

pub fn create(kind: &str, draft: &mut Draft, now: Moment) -> Outcome<()> {
    let base_name = if kind == "offset" { "base_rfc3339" } else { "rfc3339" };
    draft.fill(base_name, draft.prior.get_or_null(base_name).as_str().map_or(now.to_string(), str::to_owned));
    let base = moment_in(draft, base_name)?.unwrap_or(now);
    let amounts = |prefix: &str| {
        let units = ["days", "hours", "minutes", "months", "seconds", "years"].into_iter();
        units.filter_map(|unit| Some((unit, draft.get(&format!("{prefix}_{unit}")).as_i64()?))).collect::<Vec<_>>()
    };
    let (name, shown) = match kind {
        "offset" => ("rfc3339", amounts("offset").into_iter().fold(base, later)),
        "rotating" => {
            let by_period = amounts("rotation").pop().map_or(base, |amount| later(base, amount));
            ("rotation_rfc3339", moment_in(draft, "rotation_rfc3339")?.unwrap_or(by_period))
        }
        _ => ("rfc3339", base),
    };
    draft.fill("id", base.to_string());
    draft.fill(name, shown.to_string());
    let ((year, month, day), (hour, minute, second)) = (shown.date(), shown.clock());
    let names = ["year", "month", "day", "hour", "minute", "second", "unix"];
    for (name, number) in names.into_iter().zip([year, month, day, hour, minute, second, shown.unix]) {
        draft.fill(name, number);
    }
    Ok(())
}

fn moment_in(draft: &Draft, name: &str) -> Outcome<Option<Moment>> {
    let detail = || format!("The value of {name} is not a timestamp such as 2026-01-31T12:00:00Z.");
    let parse =
        |text| Moment::parse(text).ok_or_else(|| vec![Problem::error("Invalid RFC3339 String Value", detail())]);
    draft.text(name).map(parse).transpose()
}

fn later(moment: Moment, (unit, amount): (&str, i64)) -> Moment {
    match unit {
        "years" => moment.plus_months(amount.saturating_mul(12)),
        "months" => moment.plus_months(amount),
        "days" => moment.plus_seconds(amount.saturating_mul(86_400)),
        "hours" => moment.plus_seconds(amount.saturating_mul(3600)),
        "minutes" => moment.plus_seconds(amount.saturating_mul(60)),
        _ => moment.plus_seconds(amount),
    }
}
