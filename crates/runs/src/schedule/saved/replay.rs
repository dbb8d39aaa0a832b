//! Going on with a saved run after some of its players have changed.

use std::collections::BTreeSet;

use rps_lab_core::engine::{Backend, RunContext};
use rps_lab_core::error::Result;
use rps_lab_core::text::{counted, listed, printable};
use serde::Deserialize;

use super::dependencies::Dependencies;
use super::format;
use super::join::{Source, add_up};
use super::writer::SavedRun;
use crate::players::chance::is_builtin;
use crate::players::{Entry, LeftOut, Player};
use crate::schedule::plan::{Plan, Shard};

/// Which of a saved run's matches to play again.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Replay {
    /// With --save: replay the matches of players that have changed, and keep a copy of the old file
    #[cfg_attr(feature = "cli", arg(long, requires = "save"))]
    pub replay_changed: bool,
    /// With --save: replay the matches that were forfeited, and keep a copy of the old file
    #[cfg_attr(feature = "cli", arg(long, requires = "save"))]
    pub replay_forfeits: bool,
}

impl SavedRun {
    /// Removes from `field` the source files found in a folder that the saved run does not have. This applies
    /// only to a shard, which cannot gain players, and to a file from release 1.0.
    pub fn keep_its_players(&self, field: &mut Vec<Player>, run: &RunContext) -> Vec<LeftOut> {
        let (Some(first), Some(latest)) = (self.plans.first(), self.plans.last()) else { return Vec::new() };
        // Release 1.0 passed over the source files in a folder, so they may have been there all along.
        let is_closed = first.may_be_from_release_1_0() || latest.shard != Shard::WHOLE;
        let is_gained = |player: &mut Player| {
            is_closed
                && player.entry == Entry::Stray
                && latest.players.iter().all(|saved| saved.name != player.name())
        };
        let gained = Vec::from_iter(field.extract_if(.., is_gained).map(|player| player.form().to_owned()));
        if !gained.is_empty() {
            run.settings.warn(&printable(&format!(
                "{} goes on with the players that it had, and so without {}",
                self.log.path().display(),
                listed(&gained)
            )));
        }
        let reason = "the saved run began without it; to enter it, add its path to the command";
        gained.into_iter().map(|name| LeftOut::new(name, reason.into())).collect()
    }

    /// If a player's fingerprint differs only because of a new release, copies the saved fingerprint into
    /// `plan` so that the run can resume.
    pub fn accept_earlier_release(&self, plan: &mut Plan, replay: Replay, run: &RunContext) {
        let Some(latest) = self.plans.last() else { return };
        let Ok(places) = latest.places_in(plan) else { return };
        let mut revised = Vec::new();
        for (saved, &place) in latest.players.iter().zip(&places) {
            let player = &mut plan.players[place];
            if player.earlier_fingerprint.as_ref() == Some(&saved.fingerprint) {
                player.fingerprint = saved.fingerprint.clone();
            } else if player.fingerprint != saved.fingerprint
                && player.form == saved.form
                && is_builtin(&saved.form)
            {
                revised.push((place, saved));
            }
        }
        // A built-in whose behaviour has changed matters only if there are matches left to play.
        let mut as_saved = plan.clone();
        revised
            .iter()
            .for_each(|&(place, saved)| as_saved.players[place].fingerprint = saved.fingerprint.clone());
        let is_finished = || {
            let played = add_up(&[self.source()], &as_saved, &mut Dependencies::default());
            played.is_ok_and(|(ledger, _)| {
                ledger.outstanding(&|pair| plan.share(plan.shard, pair)).matches == 0
            })
        };
        if !revised.is_empty()
            && !replay.replay_changed
            && self.check_fit(&self.plans, &as_saved).is_ok()
            && is_finished()
        {
            run.settings.warn(&printable(&format!(
                "this run was finished with an earlier release's {}, and these are its results. To play those \
                 matches again with this release's, add --replay-changed",
                listed(&Vec::from_iter(revised.iter().map(|(_, saved)| &saved.name)))
            )));
            *plan = as_saved;
        }
    }

    /// Checks that this file fits `plan`, ignoring changes in the players' contents. Returns `plan` with the
    /// saved players that are now left out added back.
    pub(super) fn fit_despite_changes(&self, plan: &Plan) -> Result<Plan> {
        let mut whole = plan.clone();
        for saved in self.plans.iter().flat_map(|saved| &saved.players).filter(|_| plan.shard == Shard::WHOLE)
        {
            let is_left_out = plan.left_out.iter().any(|one| one.name == saved.name);
            if is_left_out && whole.players.iter().all(|player| player.name != saved.name) {
                whole.players.push(saved.clone());
            }
        }
        let mut plans = self.plans.clone();
        for saved in &mut plans {
            for (place, player) in
                saved.places_in(&whole).unwrap_or_default().into_iter().zip(&mut saved.players)
            {
                player.fingerprint = whole.players[place].fingerprint.clone();
            }
        }
        self.check_fit(&plans, &whole).map(|()| whole)
    }

    /// Drops the matches that the settings ask to have played again. The file as it was is kept beside it.
    pub fn drop_replayed(
        &mut self,
        plan: &Plan,
        backends: &[&dyn Backend],
        replay: Replay,
        run: &RunContext,
    ) -> Result<()> {
        let (source, settings) = (self.source(), &run.settings);
        if self.plans.is_empty() || !(replay.replay_changed || replay.replay_forfeits) {
            return Ok(());
        }
        let whole = self.fit_despite_changes(plan).map_err(|error| error.at(&source.label))?;
        let mut dependencies = Dependencies::default();
        add_up(std::slice::from_ref(&source), &whole, &mut dependencies)?;
        let mut changed = BTreeSet::from_iter(plan.players.len()..whole.players.len());
        for saved in &self.plans {
            let places = saved.places_in(&whole)?.into_iter().zip(&saved.players);
            changed.extend(
                places
                    .filter(|&(at, one)| whole.players[at].fingerprint != one.fingerprint)
                    .map(|pair| pair.0),
            );
        }
        let mut uses = dependencies.all();
        for used in &uses {
            let now = backends.get(used.player).and_then(|backend| backend.version_of(&used.name, run));
            changed.extend(now.is_some_and(|now| now != used.version).then_some(used.player));
        }
        if !changed.is_empty() && !replay.replay_changed {
            // `resume` will refuse the file, and say why.
            return Ok(());
        }
        uses.retain(|used| !changed.contains(&used.player));

        let (mut text, mut dropped) = (format::heading(plan), 0);
        source.each_plan(|saved, lines| {
            lines.records(&saved, &whole, &mut dependencies, |number, segment| {
                let pair = whole.pair(number);
                if pair.iter().any(|one| changed.contains(one))
                    || replay.replay_forfeits && !segment.forfeits.is_empty()
                {
                    dropped += segment.sums.count;
                } else {
                    text += &format::record(pair, segment, std::mem::take(&mut uses));
                }
            })
        })?;
        if changed.is_empty() && dropped == 0 {
            return Ok(());
        }
        let backup = self.log.replace_with(&text)?.display().to_string();
        (self.bytes, self.plans) = (text.into_bytes(), vec![plan.clone()]);
        let names = Vec::from_iter(changed.iter().map(|&player| &whole.players[player].name));
        let who =
            if names.is_empty() { String::new() } else { format!(", since {} changed", listed(&names)) };
        settings.note(&printable(&format!(
            "set aside {}{who}. The earlier file is now {backup}",
            counted(dropped, "saved match")
        )));
        Ok(())
    }

    pub(super) fn source(&self) -> Source<'_> {
        Source::new(format_args!("cannot resume {}", self.log.path().display()), &self.bytes)
    }
}
