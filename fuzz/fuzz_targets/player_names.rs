//! Players that parse have distinct names, and the finite-state ones play. No program is started.
#![no_main]

use std::collections::HashSet;

use rps_lab::{Match, Player, Settings};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Paths stay inside the working directory.
    if text.contains('/') || text.contains("..") {
        return;
    }
    let Ok(players) = Player::parse_all(text.split('\n')) else { return };
    assert_eq!(players.iter().map(Player::name).collect::<HashSet<_>>().len(), players.len());
    if let Some(player) = players.iter().find(|player| player.machine().is_ok()) {
        let played = Match::new(player.clone(), player.clone()).play(&Settings::new().rounds(5));
        assert!(played.unwrap().score.abs() <= 5);
    }
});
