//! When work is late, and what that costs.

use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::excerpt;
use rps_lab_files::class::{ParsedName, Timestamp};
use time::{Date, Duration, PrimitiveDateTime};

/// The world's clocks are from 12 hours behind UTC to 14 hours ahead of it.
const TIME_ZONES: [Duration; 2] = [Duration::hours(-12), Duration::hours(14)];

#[derive(Debug, Clone, Copy, Default)]
pub struct LatePolicy {
    /// The percentage of their mark that a late student loses.
    pub penalty: Option<f64>,
    pub due: Option<Due>,
}

#[derive(Debug, Clone, Copy)]
pub struct Due {
    /// The last moment that is in time, on the course's clock.
    pub time: PrimitiveDateTime,
    /// How far that clock is ahead of UTC, if the exercise says.
    pub utc_offset: Option<Duration>,
}

impl LatePolicy {
    /// `None` if nothing says. It is an error if a time is given that may be on either side of the due date.
    pub fn is_late(&self, work: &ParsedName) -> Result<Option<bool>> {
        let (Some(due), Some(submitted), None | Some(false)) = (self.due, &work.submitted, work.late) else {
            return Ok(work.late);
        };
        let Some(time) = (if let Timestamp::Known(fields) = submitted { moment(*fields) } else { None })
        else {
            return Err(Error::input(format!(
                "the date `{}` cannot be read, so it cannot be compared with the due date. Download the class with \
                 your account's language set to English",
                excerpt(&submitted.to_string())
            )));
        };
        // A download that gives no time zone is on the course's clock.
        let Some(offset) = work.utc_offset_minutes.map(Duration::minutes) else {
            return Ok(Some(time > due.time));
        };
        let is_late_in = |zone: Duration| time - due.time > offset - zone;
        match due.utc_offset.map_or(TIME_ZONES, |zone| [zone; 2]).map(is_late_in) {
            [west, east] if west == east => Ok(Some(west)),
            _ => Err(Error::input(
                "whether this work is late depends on your time zone. Add your offset from UTC to the exercise's due \
                 date, as in due = 2027-02-06T23:59:00-05:00",
            )),
        }
    }

    /// The policy in a sentence for students, if there is one.
    pub fn in_words(&self) -> Option<String> {
        let due = self.due.map(|Due { time, .. }| {
            format!("The work is due on {} at {:02}:{:02}.", time.date(), time.hour(), time.minute())
        });
        let penalty = self.penalty.map(|percent| format!("Late work loses {percent}% of its mark."));
        due.into_iter().chain(penalty).reduce(|first, second| format!("{first} {second}"))
    }
}

/// `None` if the calendar has no such year, month, day, hour, minute and second.
pub fn moment([year, month, day, hour, minute, second]: [u32; 6]) -> Option<PrimitiveDateTime> {
    let small = |field: u32| u8::try_from(field).ok();
    let date = Date::from_calendar_date(year.try_into().ok()?, small(month)?.try_into().ok()?, small(day)?);
    date.ok()?.with_hms(small(hour)?, small(minute)?, small(second)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work is due at 23:59 on 28 February 2027.
    fn is_late(submitted: &str, download_hours: Option<i64>, course_hours: Option<i64>) -> Option<bool> {
        let time = moment([2027, 2, 28, 23, 59, 0]).unwrap();
        let due = Some(Due { time, utc_offset: course_hours.map(Duration::hours) });
        let work = ParsedName {
            submitted: Some(Timestamp::read(submitted)),
            utc_offset_minutes: download_hours.map(|hours| 60 * hours),
            ..ParsedName::default()
        };
        LatePolicy { penalty: Some(10.0), due }.is_late(&work).ok().flatten()
    }

    #[test]
    fn lateness_is_decided_on_one_clock_and_never_guessed() {
        assert_eq!(is_late("Feb 28, 2027 1159 PM", None, None), Some(false));
        assert_eq!(is_late("Mar 1, 2027 1200 AM", None, Some(-5)), Some(true));
        // 04:59 in UTC is 23:59 in New York.
        assert_eq!(is_late("2027-03-01 04:59:00", Some(0), Some(-5)), Some(false));
        assert_eq!(is_late("2027-03-01 04:59:01", Some(0), Some(-5)), Some(true));
        assert_eq!(is_late("2027-02-28 21:00:00", Some(-8), Some(-5)), Some(true));
        assert_eq!(is_late("2027-03-01 04:59:00", Some(0), None), None);
        assert_eq!(is_late("2027-03-01 12:00:00", Some(0), None), Some(true));
        assert_eq!(is_late("2027-02-28 09:00:00", Some(0), None), Some(false));
        assert_eq!(is_late("01-03-2027 0915", None, None), None);
    }
}
