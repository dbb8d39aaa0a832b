//! The traits that 1.1's new types implement, and its new traits. The compiler does the checking.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::str::FromStr;

use rps_lab::report::{ToCsv, ToHtml, ToTable};
use rps_lab::{
    Account, Backend, Cancel, Candidate, Confirmation, Counter, Description, Environment, Error, Evolution,
    Evolve, Explain, Explanation, Fault, FccOpponent, FccTest, Fit, Forecaster, GameExplanation, Grading,
    Improve, LeftOut, Machine, MatchResult, MatchSeed, Move, Observations, OpponentScore, Pattern,
    PatternRow, Phase, Population, Posterior, Process, Record, RecordLayout, Result, Round, Rules,
    RunContext, SampledPair, Sampling, SavedResult, Seat, Share, Status, Tune, Tuning,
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

implement!([MatchSeed]: Clone + Copy + Debug + AutoTraits);
implement!([Status]: Clone + Copy + Debug + Eq + PartialEq + AutoTraits);
implement!([Pattern]: Clone + Copy + Debug + PartialEq + Serialize + AutoTraits);
implement!([Population, Share]: Clone + Copy + Debug + Serialize + AutoTraits);
implement!([Description, Observations, SavedResult]: Clone + Debug + AutoTraits);
implement!([RecordLayout]: Clone + Debug + Default + AutoTraits);
implement!([Cancel]: Clone + Debug + Default + Send + Sync + Unpin);
implement!([LeftOut]: Clone + Debug + DeserializeOwned + Eq + PartialEq + Serialize + AutoTraits);
implement!([Fault, Record]: Clone + Debug + Eq + PartialEq + AutoTraits);
implement!([Evolve, Explain, Improve, Tune]: Clone + Debug + Send + Sync + Unpin);
implement! {
    [Account, Candidate, Confirmation, Counter, FccOpponent, FccTest, Forecaster, OpponentScore, PatternRow,
    Phase, Posterior, SampledPair, Sampling]: Clone + Debug + Serialize + AutoTraits
}
implement!([Evolution]: Clone + Debug + Serialize + ToCsv + ToHtml + ToTable + AutoTraits);
implement!([Fit, Tuning]: Clone + Debug + Serialize + ToCsv + ToTable + AutoTraits);
implement!([Explanation]: Clone + Debug + Serialize + ToHtml + ToTable + AutoTraits);
implement!([GameExplanation]: Clone + Debug + Serialize + ToTable + AutoTraits);
implement!([Grading]: Debug + AutoTraits);
implement!([RunContext]: Debug + Send + Sync + Unpin);
implement! {
    [Rules]: FromStr<Err = Error> + Clone + Copy + Debug + Default + DeserializeOwned + Display + Eq +
    PartialEq + Serialize + AutoTraits
}
implement!([Process]: FromStr<Err = Error> + Clone + Copy + Debug + Eq + PartialEq + Serialize + AutoTraits);
implement!([Environment]: Send + Unpin);
implement!([MatchResult]: ToCsv);
implement!([[GameExplanation]]: ToTable + ToCsv + ToHtml);

/// Overrides every method that has a default. `behaviour.rs` has a backend and a seat that override none.
struct _Full;

impl Backend for _Full {
    fn start(&self, _: &[MatchSeed], _: &RunContext) -> Result<Box<dyn Seat>> {
        Ok(Box::new(_Full))
    }

    fn fingerprint(&self) -> Result<String> {
        Ok(String::new())
    }

    fn width(&self) -> usize {
        1
    }

    fn max_width(&self) -> usize {
        1
    }

    fn machine(&self) -> Option<&Machine> {
        None
    }

    fn can_forfeit(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn dependencies(&self, _: &RunContext) -> Result<BTreeMap<String, String>> {
        Ok(BTreeMap::new())
    }

    fn version_of(&self, _: &str, _: &RunContext) -> Option<String> {
        None
    }

    fn describe(&self) -> Result<Description> {
        Ok(Description::new("full"))
    }
}

impl Seat for _Full {
    fn choose(&mut self, _: &mut [Move]) -> Result<Option<Fault>> {
        Ok(None)
    }

    fn observe(&mut self, _: &[Round]) {}

    fn is_prompt(&self) -> bool {
        true
    }

    fn ask(&mut self) {}

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

impl ToCsv for _Full {
    fn to_csv(&self) -> String {
        String::new()
    }

    fn csv_warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

implement!([dyn Backend]: Send + Sync);
implement!([dyn ToCsv]: ToCsv);
