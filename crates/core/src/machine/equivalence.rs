//! Finds the machines that play identically, even if they were written differently.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::{Machine, State};

/// For each state of a smallest machine: its probabilities, and the state after each round.
type MinimalForm = Vec<([i32; 2], [u16; 9])>;

/// For each player, the index of the first player that plays identically. A `None` in `machines` is a player
/// that is not finite-state, and is equivalent only to itself.
pub fn first_equivalents<'a>(
    machines: impl IntoIterator<Item = Option<&'a Machine>>,
    noise: f64,
) -> Vec<usize> {
    let mut seen = HashMap::new();
    let first = |(place, machine): (usize, Option<&Machine>)| {
        machine
            .map_or(place, |machine| *seen.entry(minimal_form(&machine.with_noise(noise))).or_insert(place))
    };
    machines.into_iter().enumerate().map(first).collect()
}

/// The names of equivalent players, in groups of two or more. The groups, and the names in each, are sorted.
pub fn equivalent_names(firsts: &[usize], name: impl Fn(usize) -> String) -> Vec<Vec<String>> {
    let mut groups = vec![BTreeSet::new(); firsts.len()];
    for (place, &first) in firsts.iter().enumerate() {
        groups[first].insert(name(place));
    }
    let groups = groups.into_iter().filter(|group| group.len() > 1).map(Vec::from_iter);
    BTreeSet::from_iter(groups).into_iter().collect()
}

/// Each player in `order`, best first, with its rank. Equivalent players move up to the first of them, and share its rank.
pub fn ranks(order: &[usize], firsts: &[usize]) -> Vec<(usize, usize)> {
    let mut groups = vec![Vec::new(); firsts.len()];
    order.iter().for_each(|&player| groups[firsts[player]].push(player));
    let mut ranked = Vec::new();
    for &player in order {
        let rank = ranked.len() + 1;
        ranked.extend(groups[firsts[player]].drain(..).map(|member| (member, rank)));
    }
    ranked
}

/// Divides the weight of each group of equivalent players evenly among them.
pub fn share_evenly(weights: &[f64], firsts: &[usize]) -> Vec<f64> {
    let mut groups = vec![(0.0, 0.0); firsts.len()];
    for (weight, &first) in weights.iter().zip(firsts) {
        groups[first] = (groups[first].0 + weight, groups[first].1 + 1.0);
    }
    firsts.iter().map(|&first| groups[first].0 / groups[first].1).collect()
}

impl Machine {
    /// Whether the two machines play identically: without noise, no opponent can tell them apart.
    pub fn plays_like(&self, other: &Machine) -> bool {
        minimal_form(self) == minimal_form(other)
    }

    /// The same strategy, with equivalent states merged. Apply any noise before merging, not after.
    pub(crate) fn merged(&self) -> Machine {
        let (classes, mut states) = (classes(self.states()), Vec::new());
        for (state, &class) in self.states().iter().zip(&classes) {
            let next = state.next.map(|next| classes[usize::from(next)] as u16);
            states.extend((class == states.len()).then_some(State { next, ..*state }));
        }
        Machine::new(states)
    }

    /// The machine with the fewest states that plays as this one does under this much noise.
    #[doc(hidden)]
    pub fn smallest(&self, noise: f64) -> Machine {
        let slipping = self.with_noise(noise);
        let classes = classes(slipping.states());
        // One state of each class that play can reach, in the order in which it reaches them.
        let (mut kept, mut numbers) = (vec![0], HashMap::from([(classes[0], 0)]));
        let mut states = Vec::new();
        while let Some(&old) = kept.get(states.len()) {
            let mut state = State { next: [0; 9], ..self.states()[old] };
            for round in slipping.states()[old].rounds() {
                let next = self.states()[old].after(round);
                state.next[round.index()] = *numbers.entry(classes[next]).or_insert_with(|| {
                    kept.push(next);
                    kept.len() as u16 - 1
                });
            }
            states.push(state);
        }
        Machine::new(states)
    }
}

/// Moore's algorithm splits the states into classes that play alike.
fn classes(states: &[State]) -> Vec<usize> {
    let mut classes = vec![0; states.len()];
    let behaviour = |state: &State, classes: &[usize]| {
        (state.play.thresholds(), Vec::from_iter(state.rounds().map(|round| classes[state.after(round)])))
    };
    loop {
        let refined = numbered(states.iter().map(|state| behaviour(state, &classes)));
        if std::mem::replace(&mut classes, refined) == classes {
            return classes;
        }
    }
}

/// The smallest machine, in a form that can be compared and hashed.
fn minimal_form(machine: &Machine) -> MinimalForm {
    machine.smallest(0.0).states().iter().map(|state| (state.play.thresholds(), state.next)).collect()
}

/// Equal items get equal numbers, from 0 in order of first appearance.
fn numbered<T: Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let number = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strategies::contract::machine;

    #[test]
    fn machines_are_equivalent_if_no_opponent_can_tell_them_apart() {
        let forms = [
            "sequence:RPS",
            "cycle:open=R",
            "sequence:RPSRPS",
            "cycle",
            "rock",
            "sequence:RR",
            "sequence:RRP",
        ];
        let machines = forms.map(machine);
        let firsts = |noise| first_equivalents(machines.iter().map(Some), noise);
        assert_eq!(firsts(0.0), [0, 0, 0, 3, 4, 4, 6]);
        // When noise changes a move, `cycle` continues from the changed move, but a sequence ignores the
        // change.
        assert_eq!(firsts(0.1), [0, 1, 0, 3, 4, 4, 6]);
    }
}
