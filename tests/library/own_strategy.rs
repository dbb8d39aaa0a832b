//! A saved run never mixes two versions of a strategy that is written in Rust.

use std::path::{Path, PathBuf};

use rps_lab::{Compare, Move, Player, Result, Round, Settings, Strategy, Stream, Tournament};

/// Throws paper, and then scissors from the round `switch` on.
struct Switcher {
    played: u64,
    switch: u64,
}

impl Strategy for Switcher {
    fn choose(&mut self, _: &mut Stream) -> Move {
        if self.played + 1 < self.switch { Move::Paper } else { Move::Scissors }
    }

    fn observe(&mut self, _: Round) {
        self.played += 1;
    }
}

const NEVER: u64 = u64::MAX;

fn mine(switch: u64) -> Player {
    Player::new("mine", move || Switcher { played: 0, switch })
}

fn score_against_rock(switch: u64, rounds: u64, matches: u64, file: &Path) -> Result<f64> {
    let tournament = Tournament::new(vec![mine(switch), Player::parse("rock")?]).matches(matches).save(file);
    Ok(tournament.play(&Settings::new().seed(1).rounds(rounds))?.pairs[0].mean)
}

fn copy_of(fixture: &str, folder: &Path) -> PathBuf {
    let copy = folder.join(fixture);
    std::fs::copy(Path::new("tests/fixtures/upgrades").join(fixture), &copy).unwrap();
    copy
}

#[test]
fn a_change_in_the_last_round_of_a_long_match_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.run");
    assert_eq!(score_against_rock(NEVER, 5_000, 1, &file).unwrap(), 5_000.0);
    assert_eq!(score_against_rock(NEVER, 5_000, 2, &file).unwrap(), 5_000.0);
    let refusal = score_against_rock(5_000, 5_000, 3, &file).unwrap_err();
    assert!(refusal.to_string().contains("mine has changed"), "{refusal}");
}

#[test]
fn a_tournament_that_release_1_2_saved_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let file = copy_of("1.2-strategy.run", folder.path());
    assert_eq!(score_against_rock(NEVER, 10, 4, &file).unwrap(), 10.0);
}

#[test]
fn a_comparison_that_release_1_2_saved_plays_nothing_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = copy_of("1.2-strategy-scores.run", folder.path());
    let before = std::fs::read(&file).unwrap();
    let [old, pool] = ["rock", "biased"].map(|name| Player::parse(name).unwrap());
    let mut comparison = Compare::new(old, mine(NEVER), vec![pool]);
    comparison.resume.save = Some(file.clone());
    comparison.play(&Settings::new().seed(1).rounds(10)).unwrap();
    assert_eq!(std::fs::read(&file).unwrap(), before);
}
