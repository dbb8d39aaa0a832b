//! The inner loops, on one thread: `cargo bench -p rps-lab-benches`.

use criterion::{Criterion, Throughput, criterion_main};
use rps_lab::{Player, Settings, Tournament};

fn players(forms: &[&str]) -> Vec<Player> {
    Player::parse_all(forms).expect("these are built-ins")
}

fn rounds(criterion: &mut Criterion) {
    let settings = Settings::new().seed(1).jobs(1);
    let too_large_for_vectors = format!("sequence:{}", "RPS".repeat(7));
    let mut group = criterion.benchmark_group("rounds");
    for (name, first, matches) in [
        ("vector kernel", "never-repeat", 1_000),
        ("portable kernel", &too_large_for_vectors, 1_000),
        ("frequency", "frequency", 20),
        ("markov", "markov", 20),
        ("regret-matching", "regret-matching", 20),
        ("history-match", "history-match", 20),
        ("iocaine", "iocaine", 5),
        ("champion", "champion", 2),
    ] {
        let tournament = Tournament::new(players(&[first, "biased"])).matches(matches);
        group.throughput(Throughput::Elements(matches * 1_000));
        group.bench_function(name, |bencher| bencher.iter(|| tournament.clone().play(&settings)));
    }
    group.finish();
}

fn exact(criterion: &mut Criterion) {
    let (settings, field) =
        (Settings::new().jobs(1), players(&["@classic", "never-repeat", "biased", "react"]));
    criterion
        .bench_function("analyze", |bencher| bencher.iter(|| rps_lab::analyze(field.clone(), &settings)));
}

fn benches() {
    let mut criterion = Criterion::default().configure_from_args();
    rounds(&mut criterion);
    exact(&mut criterion);
}

criterion_main!(benches);
