//! A machine under search. It never throws at random, and is small enough to copy freely.

use crate::game::{Move, Round};
use crate::limits::SEARCHED_STATES;
use crate::machine::{Machine, Mix, State};
use crate::rng::Stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Node {
    /// The index of the move that it means to throw.
    pub throw: u8,
    /// The next state, by [`Controller::slot`].
    pub next: [u8; 9],
}

/// A deterministic finite-state controller, as such a machine is called in planning. Play starts in node 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Controller {
    pub(super) nodes: [Node; SEARCHED_STATES],
    pub(super) size: usize,
    /// The slots of `next` that are in use. Without noise a node knows what it threw, so it needs 3 and not 9.
    pub(super) slots: usize,
}

/// A number from 0 up to, but not including, `count`.
pub fn below(count: usize, rng: &mut Stream) -> usize {
    ((u64::from(rng.next_u32()) * count as u64) >> 32) as usize
}

impl Controller {
    /// It throws rock for ever.
    pub fn new(size: usize, noise: f64) -> Self {
        Self { nodes: [Node::default(); SEARCHED_STATES], size, slots: if noise > 0.0 { 9 } else { 3 } }
    }

    pub(super) fn slot(&self, own: usize, theirs: usize) -> usize {
        if self.slots == 9 { 3 * own + theirs } else { theirs }
    }

    /// Another of the same size, drawn uniformly.
    pub fn random(mut self, rng: &mut Stream) -> Self {
        for node in &mut self.nodes[..self.size] {
            node.throw = below(3, rng) as u8;
            node.next[..self.slots].fill_with(|| below(self.size, rng) as u8);
        }
        self
    }

    /// With one throw or one transition drawn again.
    pub fn mutated(mut self, rng: &mut Stream) -> Self {
        let node = &mut self.nodes[below(self.size, rng)];
        match below(self.slots + 1, rng) {
            slot if slot < self.slots => node.next[slot] = below(self.size, rng) as u8,
            _ => node.throw = (node.throw + 1 + below(2, rng) as u8) % 3,
        }
        self
    }

    /// The 27 that stick, step up or step down after a win, a tie and a loss, if there is a node for each move.
    pub fn by_outcome(self) -> impl Iterator<Item = Self> {
        (0..if self.size < 3 { 0 } else { 27 }).map(move |number| {
            let mut found = Self { nodes: [Node::default(); SEARCHED_STATES], ..self };
            for (throw, node) in found.nodes[..3].iter_mut().enumerate() {
                node.throw = throw as u8;
                for round in
                    Round::all().into_iter().filter(|round| self.slots == 9 || round.own.index() == throw)
                {
                    let step = number / 3usize.pow((round.outcome().score() + 1) as u32);
                    node.next[self.slot(round.own.index(), round.theirs.index())] =
                        ((round.own.index() + step) % 3) as u8;
                }
            }
            found
        })
    }

    /// How many there are of this size.
    pub(super) fn count(&self) -> f64 {
        (3.0 * (self.size as f64).powi(self.slots as i32)).powi(self.size as i32)
    }

    /// The one with this number, below [`count`](Self::count).
    pub(super) fn numbered(mut self, mut number: usize) -> Self {
        let mut digit = |base: usize| {
            let rest = number / base;
            (std::mem::replace(&mut number, rest) % base) as u8
        };
        for node in &mut self.nodes[..self.size] {
            node.throw = digit(3);
            node.next[..self.slots].fill_with(|| digit(self.size));
        }
        self
    }

    /// The same machine, with its nodes numbered as play can reach them and the others cleared; and how many it reaches.
    pub(super) fn renumbered(&self) -> (Self, usize) {
        let (mut order, mut renumbered) =
            (vec![0], Self { nodes: [Node::default(); SEARCHED_STATES], ..*self });
        let mut done = 0;
        while let Some(&old) = order.get(done) {
            let mut node = self.nodes[usize::from(old)];
            for next in &mut node.next[..self.slots] {
                let known = order.iter().position(|known| known == next);
                order.extend(known.is_none().then_some(*next));
                *next = known.unwrap_or(order.len() - 1) as u8;
            }
            (renumbered.nodes[done], done) = (node, done + 1);
        }
        (renumbered, done)
    }

    /// It has only the states that play can reach.
    pub fn machine(&self) -> Machine {
        let (renumbered, size) = self.renumbered();
        // A round that cannot happen leads where the first one that can does, which keeps the strategy file short.
        let slot = |node: &Node, round: Round| match self.slots == 9
            || round.own.index() == usize::from(node.throw)
        {
            true => self.slot(round.own.index(), round.theirs.index()),
            false => 0,
        };
        let state = |node: &Node| State {
            play: Mix::pure(Move::wrapping(node.throw.into())),
            next: Round::all().map(|round| node.next[slot(node, round)].into()),
        };
        Machine::new(renumbered.nodes[..size].iter().map(state).collect())
    }
}
