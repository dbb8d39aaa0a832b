//! How long a bot may take over its next move.

use std::time::Duration;

use rps_lab_core::rules::Rules;
use rps_lab_core::settings::{BotLimits, KAGGLE_MOVE_TIME, KAGGLE_OVERAGE, Settings};

pub const KAGGLE_ALLOWS_MORE: &str =
    "Kaggle's clock would have allowed that long; --rules kaggle plays by that clock";

/// The limit that a move would run into first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Start,
    Move,
    Match,
    Overage,
}

pub struct Clock {
    limits: BotLimits,
    rules: Rules,
    /// The total time of the bot's moves after its first. `None` until it has made its first move.
    used: Option<Duration>,
    /// What is left of Kaggle's extra time for slow moves. It is tracked under all rules, so that a time-out
    /// can say whether Kaggle would have waited longer.
    overage_left: Duration,
}

impl Clock {
    pub fn new(settings: &Settings) -> Self {
        Self {
            limits: settings.bot_limits(),
            rules: settings.rules,
            used: None,
            overage_left: KAGGLE_OVERAGE,
        }
    }

    /// Records a move that took `taken`. `used` is the total time of all moves after the first, including
    /// this move.
    pub fn record_move(&mut self, taken: Duration, used: Duration) {
        self.used = Some(used);
        self.overage_left = self.overage_left.saturating_sub(taken.saturating_sub(KAGGLE_MOVE_TIME));
    }

    pub fn allowance(&self) -> (Duration, Limit) {
        let BotLimits { move_time, start_time, match_time, .. } = self.limits;
        let ours = match self.used.map(|used| match_time.saturating_sub(used)) {
            None => (start_time, Limit::Start),
            Some(left) if left < move_time => (left, Limit::Match),
            Some(_) => (move_time, Limit::Move),
        };
        if self.rules == Rules::Kaggle && self.on_kaggle() <= ours.0 {
            return (self.on_kaggle(), Limit::Overage);
        }
        ours
    }

    fn on_kaggle(&self) -> Duration {
        KAGGLE_MOVE_TIME + self.overage_left
    }

    /// Whether `--rules kaggle` would give the coming move more time.
    pub fn is_stricter_than_kaggle(&self) -> bool {
        self.rules != Rules::Kaggle && self.allowance().0 < self.on_kaggle()
    }

    pub fn describe(&self, limit: Limit) -> String {
        let BotLimits { move_time, start_time, match_time, .. } = self.limits;
        match limit {
            Limit::Start => format!("no first move within {start_time:?} (--start-time)"),
            Limit::Move => format!("no move within {move_time:?} (--move-time)"),
            Limit::Match => format!("used up its {match_time:?} for the match (--match-time)"),
            Limit::Overage => format!(
                "used up the {KAGGLE_OVERAGE:?} that Kaggle allows beyond {KAGGLE_MOVE_TIME:?} a move (--rules kaggle)"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The clock after a series of moves, whose durations are given in milliseconds.
    fn after(moves: &[u64], settings: &Settings) -> Clock {
        let mut clock = Clock::new(settings);
        for (number, &taken) in moves.iter().enumerate() {
            let used = moves[1..=number].iter().sum();
            clock.record_move(Duration::from_millis(taken), Duration::from_millis(used));
        }
        clock
    }

    #[test]
    fn kaggle_charges_only_what_a_move_takes_beyond_a_second() {
        let allowed = |moves: &[u64]| after(moves, &Settings::new().rules(Rules::Kaggle)).allowance();
        assert_eq!(allowed(&[]), (Duration::from_secs(61), Limit::Overage));
        assert_eq!(allowed(&[999; 998]), (Duration::from_secs(61), Limit::Overage));
        assert_eq!(allowed(&[31_000, 500, 11_000]), (Duration::from_secs(21), Limit::Overage));
        assert_eq!(allowed(&[2_000; 60]), (Duration::from_secs(1), Limit::Overage));
    }

    #[test]
    fn a_limit_that_is_set_holds_under_kaggles_rules_too() {
        let settings = Settings::new().move_time(Duration::from_secs(2)).rules(Rules::Kaggle);
        assert_eq!(after(&[10], &settings).allowance(), (Duration::from_secs(2), Limit::Move));
    }

    #[test]
    fn kaggle_is_more_patient_until_its_overage_is_gone() {
        assert!(after(&[10], &Settings::new()).is_stricter_than_kaggle());
        assert!(after(&[200; 600], &Settings::new()).is_stricter_than_kaggle());
        assert!(!after(&[4_000; 20], &Settings::new()).is_stricter_than_kaggle());
    }
}
