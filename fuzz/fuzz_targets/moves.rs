//! A game that reads can be written and read again, and the strict judge never disagrees.
#![no_main]

use rps_lab::judge::Game;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lenient = Game::parse(bytes).ok();
    if let Some(game) = &lenient {
        assert_eq!(&Game::parse(game.to_string().as_bytes()).unwrap(), game);
    }
    if let Some(game) = Game::parse_strict(bytes) {
        assert_eq!(Some(game), lenient);
    }
    if let Ok(answer) = rps_lab::assignment::answer(bytes) {
        assert!((0..=3).contains(&answer));
    }
});
