//! Random machines for seeded property tests.

use proptest::prelude::*;

use super::{Machine, Mix, RuleTable, State};
use crate::game::Move;

fn pure() -> BoxedStrategy<Mix> {
    (0..3usize).prop_map(|index| Mix::pure(Move::wrapping(index))).boxed()
}

fn any_mix() -> BoxedStrategy<Mix> {
    let weighted = [0..4u8, 0..4, 0..4].prop_filter_map("all zero", |w| Mix::from_weights(w.map(f64::from)));
    prop_oneof![pure(), weighted].boxed()
}

fn of(most_states: u16, mix: fn() -> BoxedStrategy<Mix>) -> impl Strategy<Value = Machine> {
    (1..=most_states).prop_flat_map(move |count| {
        // States that ignore the round make periodic and reducible chains common.
        let next = prop_oneof![prop::array::uniform9(0..count), (0..count).prop_map(|next| [next; 9])];
        let state = (mix(), next).prop_map(|(play, next)| State { play, next });
        prop::collection::vec(state, usize::from(count)).prop_map(Machine::new)
    })
}

pub fn machine(most_states: u16) -> impl Strategy<Value = Machine> {
    of(most_states, any_mix)
}

pub fn deterministic(most_states: u16) -> impl Strategy<Value = Machine> {
    of(most_states, pure)
}

pub fn rules() -> impl Strategy<Value = RuleTable> {
    (any_mix(), prop::array::uniform9(any_mix())).prop_map(|(open, after)| RuleTable { open, after })
}
