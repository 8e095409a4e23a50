//! The calendar arithmetic of the time provider, which its plan and its apply share.

use crate::provider::moment::Moment;

/// In the order in which the provider takes them.
const UNITS: [&str; 6] = ["days", "hours", "minutes", "months", "seconds", "years"];

/// Offsets add up. `argument` gives a number by its name, or zero.
pub fn offset(start: Moment, argument: impl Fn(&str) -> i64) -> Moment {
    UNITS.into_iter().fold(start, |moment, unit| later(moment, unit, argument(&format!("offset_{unit}"))))
}

/// Of several rotation periods, only the last counts.
pub fn rotation(start: Moment, argument: impl Fn(&str) -> i64) -> Moment {
    let mut periods = UNITS.into_iter().map(|unit| (unit, argument(&format!("rotation_{unit}"))));
    periods.rfind(|(_, amount)| *amount != 0).map_or(start, |(unit, amount)| later(start, unit, amount))
}

fn later(moment: Moment, unit: &str, amount: i64) -> Moment {
    match unit {
        "years" => moment.plus_months(amount.saturating_mul(12)),
        "months" => moment.plus_months(amount),
        "days" => moment.plus_seconds(amount.saturating_mul(86_400)),
        "hours" => moment.plus_seconds(amount.saturating_mul(3600)),
        "minutes" => moment.plus_seconds(amount.saturating_mul(60)),
        _ => moment.plus_seconds(amount),
    }
}

/// The attributes that spell a moment out.
pub fn parts(moment: Moment) -> impl Iterator<Item = (&'static str, i64)> {
    let ((year, month, day), (hour, minute, second)) = (moment.date(), moment.clock());
    let names = ["year", "month", "day", "hour", "minute", "second", "unix"];
    names.into_iter().zip([year, month, day, hour, minute, second, moment.unix])
}
