//! Grading and playing a student's code that the caller runs in its own way.

use std::io::{Cursor, Write};
use std::time::Duration;

use rps_lab::program::{Ending, Function, Instance, Program, RunLimits, RunOutput, SideEffects};
use rps_lab::{
    Error, ErrorKind, Exercise, Fault, Grade, Grading, Match, MatchSeed, Player, Result, RunContext,
    Settings, SourceFiles, assignment, report,
};

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Stands in for a compiled solution. The comment in its source says what it does.
struct Described(String);

fn compile(source: SourceFiles) -> Result<Described> {
    match str::from_utf8(&source.files[&source.main]).unwrap().split_once("// ") {
        Some((_, comment)) => Ok(Described(comment.into())),
        None => Err(Error::new(ErrorKind::Input, format!("{} does not build", source.main))),
    }
}

impl Program for Described {
    fn run(&self, input: &str, _: RunLimits, _: &RunContext) -> Result<RunOutput> {
        let (ending, answer) = match self.0.as_str() {
            "always 0" => (Ending::Success, 0),
            "strategy1 hangs" if input.starts_with('1') => (Ending::TimedOut, 0),
            _ => (Ending::Success, assignment::answer(input.as_bytes())?),
        };
        let time = Duration::from_millis(1);
        Ok(RunOutput { ending, stdout: format!("{answer}\n"), stderr: String::new(), time })
    }
}

fn grade_all(name: &str, bytes: &[u8]) -> Vec<Grade> {
    let settings = Settings::new();
    let grading = Grading::from_bytes(Exercise::Assignment, name, bytes, &settings).unwrap();
    let solutions = grading.solutions().iter();
    solutions.map(|one| grading.grade(one, one.source().and_then(compile), &settings).unwrap()).collect()
}

#[test]
fn a_zip_in_memory_gets_its_marks_and_feedback() {
    let bos_zip = zip_of(&[("a_test.cpp", b"main() // right"), ("work/p.cpp.txt", b"main() // always 0")]);
    let class = zip_of(&[
        ("Ann Lee_1_assignsubmission_file/helper.cpp", b"// always 0"),
        ("Ann Lee_1_assignsubmission_file/p.cpp", b"main() // right"),
        ("Bo_2_assignsubmission_file/p.zip", &bos_zip),
        ("Cy_3_assignsubmission_file/p.cpp", b"main() // strategy1 hangs"),
        ("Di_4_assignsubmission_file/p.cpp", b"main()"),
        ("Ed_5_assignsubmission_file/report.pdf", b""),
    ]);
    let grades = grade_all("class.zip", &class);

    // Each strategy has 54 cases, and `score_round` has 9, of which 3 are ties. Each of the four is worth 25.
    let marks = Vec::from_iter(grades.iter().map(|grade| (&*grade.student, grade.passed, grade.mark)));
    assert_eq!(
        marks,
        [("Ann Lee", 171, 100.0), ("Bo", 3, 8.33), ("Cy", 117, 75.0), ("Di", 0, 0.0), ("Ed", 0, 0.0)]
    );
    let sentences = [
        "Mark: 100 out of 100. p.cpp passes 171 of 171 cases.",
        "score_round: 3 of 9 cases pass; it always prints `0`.\n  \
         - Input `4 1 2`: rock against paper.\n    The answer is `2`, but your program printed `0`.",
        "strategy1: 0 of 54 cases pass; it never ends",
        "Nothing could be tested, because p.cpp does not build",
        "Nothing could be tested, because no program was handed in, only report.pdf",
    ];
    for (feedback, sentence) in grades.iter().map(report::feedback).zip(sentences) {
        assert!(feedback.contains(sentence), "{feedback}");
    }
    assert_eq!(grades[1].file.as_deref(), Some("p.zip/work/p.cpp"));
    assert_eq!(grades[1].program, "class.zip/Bo_2_assignsubmission_file");
}

#[test]
fn one_file_is_one_student() {
    let grades = grade_all("ann.py", b"input() // right");
    assert_eq!((grades.len(), &*grades[0].student, grades[0].mark), (1, "ann", 100.0));
}

#[test]
fn a_failure_that_is_not_the_students_gives_no_mark() {
    let settings = Settings::new();
    let grading = Grading::from_bytes(Exercise::Judge, "Ann.java", b"main()", &settings).unwrap();
    let no_compiler: Result<Described> = Err(Error::new(ErrorKind::System, "there is no Java here"));
    let error = grading.grade(&grading.solutions()[0], no_compiler, &settings).unwrap_err();
    assert_eq!(error.to_string(), "there is no Java here");
}

/// `rule` is given the arguments, and the number of this call.
#[derive(Clone)]
struct Counting {
    rule: fn(&[i32], u32) -> i32,
    calls: u32,
    time_a_call: Duration,
    can_be_audited: bool,
}

impl Function for Counting {
    fn load(&self, _: MatchSeed, _: &RunContext) -> Result<Box<dyn Instance>> {
        Ok(Box::new(self.clone()))
    }
}

impl Instance for Counting {
    fn call(&mut self, arguments: &[i32]) -> Result<std::result::Result<i32, Fault>> {
        self.calls += 1;
        Ok(Ok((self.rule)(arguments, self.calls)))
    }

    fn side_effects(&mut self) -> Result<Option<SideEffects>> {
        Ok(self.can_be_audited.then(SideEffects::default))
    }

    fn elapsed(&self) -> Duration {
        self.time_a_call * self.calls
    }
}

#[test]
fn a_function_is_probed_and_plays() {
    let function = |milliseconds, rule| {
        Player::from_function(
            "f",
            Counting {
                rule,
                calls: 0,
                time_a_call: Duration::from_millis(milliseconds),
                can_be_audited: milliseconds == 0,
            },
        )
    };
    let why_no_table = |player: &Player| player.machine().unwrap_err().to_string();
    let wins_against_rock = |player: Player| {
        let played =
            Match::new(player, Player::parse("rock").unwrap()).play(&Settings::new().rounds(10).seed(1));
        played.unwrap().score
    };

    // After its random opening, which scores -1, 0 or 1, it takes the other nine rounds.
    let beat_last = |arguments: &[i32], _| arguments[3] % 3 + 1;
    let table = function(0, beat_last);
    assert!(table.machine().is_ok());
    let score = wins_against_rock(table);
    assert!((8..=10).contains(&score));

    // Without an audit the probe makes 8,991 calls, which at 10 ms each would pass its limit of a minute.
    let slow = function(10, beat_last);
    assert!(why_no_table(&slow).contains("too slow"));
    assert_eq!(wins_against_rock(slow), score);

    // Paper four times and then scissors five times make -1 in place of 9.
    let tiring = function(0, |_, call| if call <= 4 { 2 } else { 3 });
    assert!(why_no_table(&tiring).contains("returns 2 in round 2, but 3 in round 6"));
    assert_eq!(wins_against_rock(tiring), score - 10);

    assert!(why_no_table(&function(0, |_, _| 0)).contains("f(1, 0, 1, 1): returned 0; a move is 1 (rock)"));
}
