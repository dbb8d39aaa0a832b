//! Wraps a player to show what it prints and keep the files that it writes. Its moves do not change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rps_lab_core::engine::{Backend, Debugger, Fault, MatchSeed, RunContext, Seat, start_with_noise};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Round};
use rps_lab_core::limits;
use rps_lab_core::machine::Machine;
use rps_lab_core::settings::{OnOutput, Settings};
use rps_lab_core::text::printable;
use rps_lab_runs::players::Player;

use super::files::Kept;
use super::lines::Lines;

const MOST_PROBLEMS_TOLD: usize = 10;

pub struct DebuggedPlayer {
    pub player: Player,
    /// A function that was replaced by an equivalent table is never called. This copy of the function is
    /// called each round as well, so that its prints can be shown.
    shadow: Option<Player>,
    log: Arc<Log>,
}

struct Log {
    name: String,
    lines: Option<Mutex<Lines>>,
    folder: Option<PathBuf>,
    kept: Mutex<Kept>,
    settings: Settings,
}

/// Whether the player is a program or a function, and so may print.
pub fn has_code(player: &Player) -> bool {
    player.backend().is_ok_and(|backend| backend.can_forfeit())
        || !player.private_paths().is_empty()
            && player.proven_machine().is_some_and(|machine| !machine.is_from_file())
}

impl DebuggedPlayer {
    pub(super) fn new(
        player: &Player,
        on_output: Option<OnOutput>,
        folder: Option<PathBuf>,
        run: &RunContext,
    ) -> Result<Self> {
        let log = Arc::new(Log {
            name: printable(player.name()),
            lines: on_output.map(|show| Mutex::new(Lines::new(player.name(), show))),
            folder,
            kept: Mutex::default(),
            settings: run.settings.clone(),
        });
        let mut shadow = None;
        if has_code(player) && player.proven_machine().is_some() {
            run.settings.validate(limits::ROUNDS)?;
            let copy = Player::parse(player.form())?;
            copy.build(&run.debugged_by(log.clone()))?.map_err(Clone::clone)?;
            shadow = Some(copy).filter(|copy| copy.proven_machine().is_none());
        }
        Ok(Self { player: player.clone(), shadow, log })
    }

    /// Returns the copies that were made, and warns about the files that could not be copied.
    pub fn kept_files(&self) -> Vec<PathBuf> {
        let Log { name, kept, settings, .. } = &*self.log;
        let Kept { files, problems } = std::mem::take(&mut *kept.lock());
        for problem in problems.iter().take(MOST_PROBLEMS_TOLD) {
            settings.warn(&format!("not kept from {name}: {}", printable(problem)));
        }
        if problems.len() > MOST_PROBLEMS_TOLD {
            settings.warn(&format!("not kept from {name}: {} more", problems.len() - MOST_PROBLEMS_TOLD));
        }
        files
    }
}

impl Backend for DebuggedPlayer {
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>> {
        self.log.kept.lock().discard();
        let run = run.debugged_by(self.log.clone());
        let seat = start_with_noise(self.player.backend()?, matches, &run)?;
        let shadow = self.shadow.as_ref().map(|copy| copy.backend()?.start(matches, &run)).transpose()?;
        Ok(Box::new(WatchedSeat { seat, shadow, log: self.log.clone() }))
    }

    fn fingerprint(&self) -> Result<String> {
        self.player.backend()?.fingerprint()
    }

    fn machine(&self) -> Option<&Machine> {
        self.player.proven_machine().filter(|_| self.shadow.is_none())
    }

    fn can_forfeit(&self) -> bool {
        self.player.backend().is_ok_and(|backend| backend.can_forfeit())
    }
}

impl Log {
    fn with_lines(&self, action: impl FnOnce(&mut Lines)) {
        if let Some(lines) = &self.lines {
            action(&mut lines.lock());
        }
    }
}

impl Debugger for Log {
    fn hear(&self, stream: usize, bytes: &[u8]) {
        self.with_lines(|lines| lines.hear(stream, bytes));
    }

    fn see_files(&self, top_and_home: Option<[&Path; 2]>) {
        let Some(folder) = &self.folder else { return };
        *self.kept.lock() = match top_and_home {
            Some([top, home]) => Kept::copy(top, home, folder),
            None => {
                let why = "it runs in your own directory, so its files are where it wrote them";
                Kept { files: Vec::new(), problems: vec![why.into()] }
            }
        };
    }
}

/// This seat never says that it is prompt, so the two bots move one after the other and their output comes in
/// a fixed order.
struct WatchedSeat {
    seat: Box<dyn Seat>,
    shadow: Option<Box<dyn Seat>>,
    log: Arc<Log>,
}

impl Seat for WatchedSeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        self.log.with_lines(Lines::begin_round);
        if let Some(shadow) = &mut self.shadow
            && let Some(fault) = shadow.choose(&mut [Move::Rock])?
        {
            shadow.finish()?;
            self.shadow = None;
            let Log { name, settings, .. } = &*self.log;
            settings.warn(&format!(
                "{name} plays on as a table, but is no longer called, so its prints stop here: {}",
                fault.detail
            ));
        }
        let fault = self.seat.choose(moves);
        self.log.with_lines(Lines::end_round);
        fault
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.shadow.iter_mut().chain([&mut self.seat]).for_each(|seat| seat.observe(rounds));
    }

    fn finish(&mut self) -> Result<()> {
        let finished = self.shadow.iter_mut().chain([&mut self.seat]).try_for_each(|seat| seat.finish());
        self.log.with_lines(Lines::end_match);
        finished
    }
}
