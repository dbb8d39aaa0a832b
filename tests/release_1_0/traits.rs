//! Every trait that a public type implements, the auto traits included. The compiler does the checking.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use rps_lab::report::{self, ToCsv, ToHtml, ToTable};
use rps_lab::{
    Analysis, BestTable, Builtin, Cause, Checkup, Compare, Comparison, Cycle, Difference, Edit, Error,
    ErrorKind, Estimate, Evaluate, Evaluation, ExactPair, ExactStanding, Exercise, Exploitability, Failure,
    Forfeit, ForfeitSummary, FunctionGrade, Grade, Habit, Habits, Improvement, Machine, Match, MatchResult,
    Missing, MissingPair, Move, OpeningEffect, Opponent, OpponentResult, Outcome, PairResult, Parameter,
    Player, PublishedResult, Round, Settings, Shard, Standing, Stream, Tally, Tournament, TournamentResult,
    Verdict, judge,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> AutoTraits for T {}

macro_rules! implement {
    ([$($type:ty),+]: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: ?Sized + $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

implement!([report::Style]: Clone + Copy + Debug + Default + AutoTraits);
implement!([Tally]: Clone + Copy + Debug + Default + PartialEq + Eq + AutoTraits);
implement! {
    [Move]: Clone + Copy + Debug + Display + FromStr<Err = Error> + Hash + PartialEq + Eq + PartialOrd + Ord +
    AutoTraits
}
implement!([Shard]: Clone + Copy + Debug + Display + FromStr<Err = Error> + PartialEq + Eq + AutoTraits);
implement!([Outcome]: Clone + Copy + Debug + Display + Hash + PartialEq + Eq + AutoTraits);
implement! {
    [Cause]: Clone + Copy + Debug + Display + Hash + PartialEq + Eq + Serialize + DeserializeOwned +
    AutoTraits
}
implement!([judge::Verdict]: Clone + Copy + Debug + Display + PartialEq + Eq + AutoTraits);
implement!([Round]: Clone + Copy + Debug + Hash + PartialEq + Eq + AutoTraits);
implement!([ErrorKind, Exercise]: Clone + Copy + Debug + PartialEq + Eq + AutoTraits);
implement!([OpeningEffect, Verdict]: Clone + Copy + Debug + PartialEq + Eq + Serialize + AutoTraits);
implement!([Estimate]: Clone + Copy + Debug + PartialEq + Serialize + AutoTraits);
implement!([PublishedResult]: Clone + Copy + Debug + Serialize + AutoTraits);
implement!([Stream]: Clone + Debug + AutoTraits);
implement!([Settings]: Clone + Debug + Default + Send + Sync + Unpin);
implement!([Error]: Clone + Debug + Display + AutoTraits);
implement!([judge::Game]: Clone + Debug + Display + PartialEq + Eq + AutoTraits);
implement!([Machine]: Clone + Debug + PartialEq + AutoTraits);
implement!([Forfeit, ForfeitSummary]: Clone + Debug + PartialEq + Eq + Serialize + AutoTraits);
implement!([Compare, Evaluate, Match, Player, Tournament]: Clone + Debug + Send + Sync + Unpin);
implement! {
    [BestTable, Checkup, Cycle, Difference, Edit, ExactPair, ExactStanding, Exploitability, Failure,
    FunctionGrade, Grade, Habit, Missing, MissingPair, OpponentResult, PairResult, Standing]: Clone + Debug +
    Serialize + AutoTraits
}
implement!([Analysis, Comparison, Habits, Improvement]: Clone + Debug + Serialize + ToTable + AutoTraits);
implement! {
    [Evaluation, TournamentResult]: Clone + Debug + Serialize + ToTable + ToCsv + ToHtml + AutoTraits
}
implement!([MatchResult]: Clone + Debug + Serialize + ToTable + ToHtml + AutoTraits);
implement!([Builtin, Parameter]: Debug + Serialize + AutoTraits);
implement!([Opponent]: Unpin);
implement!([Error]: std::error::Error);
implement!([Tally]: FromIterator<Round>);
implement!([[Builtin], [Checkup], [Grade]]: ToTable);
implement!([[Grade]]: ToCsv);
