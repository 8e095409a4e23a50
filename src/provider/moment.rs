//! Points in time, as providers read and write them.

use std::fmt;

const SECONDS_A_DAY: i64 = 86_400;
/// From 1 March of the year 0 to 1 January 1970. Years that start in March have their leap day last.
const DAYS_TO_EPOCH: i64 = 719_468;
const DAYS_IN_400_YEARS: i64 = 146_097;

/// A whole second, and the offset from UTC at which it is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub unix: i64,
    offset: i64,
}

/// Days since 1970. A month or a day out of range runs on into the next.
fn day_number(year: i64, month: i64, day: i64) -> i64 {
    let months = year * 12 + month - 3;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 1 - DAYS_TO_EPOCH
}

fn number(text: &str, digits: std::ops::RangeInclusive<usize>, most: i64) -> Option<i64> {
    let is_plain = digits.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|number| is_plain && *number <= most)
}

impl Moment {
    pub fn utc(unix: i64) -> Moment {
        Moment { unix, offset: 0 }
    }

    /// Reads RFC 3339 as leniently as Go does: an hour may have one digit, and a fraction a comma.
    pub fn parse(text: &str) -> Option<Moment> {
        let (date, time) = text.split_once('T')?;
        let (time, zone) = time.split_at(time.find(['Z', '+', '-'])?);
        let (time, fraction) = time.split_once(['.', ',']).unwrap_or((time, "0"));
        let [year, month, day] = date.split('-').collect::<Vec<_>>()[..] else { return None };
        let [hour, minute, second] = time.split(':').collect::<Vec<_>>()[..] else { return None };
        let (year, month, day) = (number(year, 4..=4, 9999)?, number(month, 2..=2, 12)?, number(day, 2..=2, 31)?);
        let seconds = number(hour, 1..=2, 23)? * 3600 + number(minute, 2..=2, 59)? * 60 + number(second, 2..=2, 59)?;
        let offset = match zone.split_at_checked(1)? {
            ("Z", "") => 0,
            ("Z", _) => return None,
            (sign, rest) => {
                let (hours, minutes) = rest.split_once(':')?;
                let seconds = number(hours, 2..=2, 24)? * 3600 + number(minutes, 2..=2, 60)? * 60;
                if sign == "-" { -seconds } else { seconds }
            }
        };
        let moment = Moment { unix: day_number(year, month, day) * SECONDS_A_DAY + seconds - offset, offset };
        let has_fraction = !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit());
        (has_fraction && moment.date() == (year, month, day)).then_some(moment)
    }

    fn days(self) -> i64 {
        self.unix.saturating_add(self.offset).div_euclid(SECONDS_A_DAY)
    }

    /// Year, month and day.
    pub fn date(self) -> (i64, i64, i64) {
        let days = self.days();
        let estimate = 1970 + (days * 400).div_euclid(DAYS_IN_400_YEARS);
        let year = (estimate - 1..=estimate + 1).rfind(|year| day_number(*year, 1, 1) <= days).unwrap_or(estimate);
        let month = (1..=12).rfind(|month| day_number(year, *month, 1) <= days).unwrap_or(1);
        (year, month, days - day_number(year, month, 1) + 1)
    }

    /// Hour, minute and second.
    pub fn clock(self) -> (i64, i64, i64) {
        let seconds = self.unix.saturating_add(self.offset).rem_euclid(SECONDS_A_DAY);
        (seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    /// From 0 for Sunday.
    pub fn weekday(self) -> i64 {
        (self.days() + 4).rem_euclid(7)
    }

    /// From 1.
    pub fn day_of_year(self) -> i64 {
        self.days() - day_number(self.date().0, 1, 1) + 1
    }

    /// The year and week of ISO 8601, where a week belongs to the year of its Thursday.
    pub fn iso_week(self) -> (i64, i64) {
        let thursday = self.plus_seconds((3 - (self.weekday() + 6) % 7) * SECONDS_A_DAY);
        (thursday.date().0, (thursday.day_of_year() - 1) / 7 + 1)
    }

    #[must_use]
    pub fn plus_seconds(self, seconds: i64) -> Moment {
        Moment { unix: self.unix.saturating_add(seconds), ..self }
    }

    /// A day that the new month lacks runs on into the next.
    #[must_use]
    pub fn plus_months(self, months: i64) -> Moment {
        let (year, month, day) = self.date();
        let days = day_number(year, month + months.clamp(i32::MIN.into(), i32::MAX.into()), day) - self.days();
        self.plus_seconds(days * SECONDS_A_DAY)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ((year, month, day), (hour, minute, second)) = (self.date(), self.clock());
        let era = if year < 0 { "-" } else { "" };
        write!(f, "{era}{:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}", year.abs())?;
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / 60);
        if minutes == 0 { f.write_str("Z") } else { write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        for unix in (-62_167_219_200..253_402_300_799).step_by(86_400 * 97 + 3_601) {
            assert_eq!(Moment::parse(&Moment::utc(unix).to_string()), Some(Moment::utc(unix)));
        }
    }

    #[test]
    fn a_short_month_runs_on() {
        let moment = Moment::parse("2023-01-31T10:00:00-08:00").unwrap();
        assert_eq!(moment.plus_months(1).to_string(), "2023-03-03T10:00:00-08:00");
        assert_eq!(moment.plus_months(-13).to_string(), "2021-12-31T10:00:00-08:00");
    }
}
