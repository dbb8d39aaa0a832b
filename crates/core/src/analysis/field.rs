//! The analysis of a set of machines: every pair's score, a ranking, a circle in which each player beats the
//! next, and an equilibrium.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::best_response::best_response;
use super::equilibrium::equilibrium;
use super::{Counter, ExactPair, Named, TOLERANCE, rank_key, tidy};
use crate::cancel::Cancel;
use crate::conditions::Conditions;
use crate::error::Result;
use crate::left_out::LeftOut;
use crate::machine::{equivalent_names, first_equivalents, ranks, share_evenly};
use crate::settings::Settings;
use crate::sort::Sort;

/// What `analyze` finds.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// How the run was played.
    #[serde(flatten)]
    pub conditions: Conditions<Option<u64>>,
    /// Best first.
    pub standings: Vec<ExactStanding>,
    /// Every pair, in the order of entry.
    pub pairs: Vec<ExactPair>,
    /// A shortest circle of players in which each beats the next and the last beats the first. May be empty.
    pub circle: Vec<String>,
    /// A mix of the players, chosen before each match, that none of them beats.
    pub equilibrium: BTreeMap<String, f64>,
    /// Groups of the names of players that play identically. A group's players have the same rank, and equal
    /// weights in the equilibrium.
    pub same: Vec<Vec<String>>,
    /// The players that were named, or found in a folder, but were not analysed.
    pub left_out: Vec<LeftOut>,
}

/// One player in an [`Analysis`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ExactStanding {
    /// The player's name.
    pub name: String,
    /// Its rank, from 1. Players that play identically have the same rank.
    pub rank: usize,
    /// Its expected score per match, averaged over the other players; `None` if there are none.
    pub expected: Option<f64>,
    /// Its exploitability: the most that any opponent can expect to score against it.
    pub best_response: f64,
    /// What beats it; `None` if nothing does, or nothing that can be put in a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counter: Option<Counter>,
}

impl Analysis {
    #[doc(hidden)]
    pub fn of(players: &[Named], settings: &Settings) -> Result<Self> {
        let (count, rounds, cancel) = (players.len(), settings.match_length(), &settings.cancel);
        let noise = settings.noise;
        let slipping = Vec::from_iter(players.iter().map(|player| player.1.with_noise(noise)));
        let indices: Vec<(usize, usize)> =
            (0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j))).collect();
        let progress = settings.progress(indices.len() as u64);
        let pairs = settings.in_parallel(&indices, |&(i, j)| {
            ExactPair::of([i, j].map(|one| (players[one].0, &slipping[one])), rounds, cancel)
                .inspect(|_| progress.advance(1))
        })?;
        let best_responses =
            settings.in_parallel(players, |player| best_response(player.1, rounds, noise, cancel))?;
        let counters =
            settings.in_parallel(players, |player| Counter::of(player.1, rounds, noise, cancel))?;
        let mut scores = vec![vec![0.0; count]; count];
        for (&(i, j), pair) in indices.iter().zip(&pairs) {
            (scores[i][j], scores[j][i]) = (pair.expected, -pair.expected);
        }
        let name = |i: usize| players[i].0.to_owned();
        let standing = |i: usize| ExactStanding {
            name: name(i),
            rank: 0,
            expected: (count > 1).then(|| tidy(scores[i].iter().sum::<f64>() / (count - 1) as f64)),
            best_response: best_responses[i],
            counter: counters[i].clone().filter(|counter| counter.expected > TOLERANCE),
        };
        let firsts = first_equivalents(players.iter().map(|player| Some(player.1)), noise);
        let same = equivalent_names(&firsts, name);
        let by_place = Vec::from_iter((0..count).map(standing));
        let mut order = Vec::from_iter(0..count);
        // Identical players are sorted by the same score, so that rounding error cannot separate them.
        order.order_by_key(|&i| (Reverse(by_place[firsts[i]].expected.map(rank_key)), name(i)));
        let ranked = ranks(&order, &firsts).into_iter();
        let standings = ranked.map(|(i, rank)| ExactStanding { rank, ..by_place[i].clone() }).collect();
        Ok(Self {
            conditions: Conditions::new(None, settings),
            standings,
            pairs,
            circle: shortest_circle(&scores, cancel)?.into_iter().map(name).collect(),
            equilibrium: (0..count)
                .map(name)
                .zip(share_evenly(&equilibrium(&scores, cancel)?, &firsts))
                .collect(),
            same,
            left_out: Vec::new(),
        })
    }
}

/// Runs a breadth-first search from each player. It stops early at a circle of three, the shortest possible.
fn shortest_circle(scores: &[Vec<f64>], cancel: &Cancel) -> Result<Vec<usize>> {
    let beats = |i: usize, j: usize| scores[i][j] > TOLERANCE;
    let circle_through = |start: usize| {
        let mut beaten_by = vec![None; scores.len()];
        let mut queue = std::collections::VecDeque::from([start]);
        while let Some(player) = queue.pop_front() {
            if beats(player, start) {
                let mut circle: Vec<usize> = std::iter::successors(Some(player), |&i| beaten_by[i]).collect();
                circle.reverse();
                return Some(circle);
            }
            for (next, by) in
                beaten_by.iter_mut().enumerate().filter(|(next, by)| by.is_none() && beats(player, *next))
            {
                *by = Some(player);
                queue.push_back(next);
            }
        }
        None
    };
    let mut shortest: Vec<usize> = Vec::new();
    for start in 0..scores.len() {
        cancel.check()?;
        let Some(circle) = circle_through(start) else { continue };
        if shortest.is_empty() || circle.len() < shortest.len() {
            shortest = circle;
        }
        if shortest.len() == 3 {
            break;
        }
    }
    Ok(shortest)
}
