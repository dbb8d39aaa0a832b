use crate::lab::{Lab, text};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn a_folder_gives_a_gradebook_with_passes_by_function() {
    let lab = Lab::new();
    // Always sticking is right whenever the round was not lost, and for a third of the losses.
    lab.script("work/sticks", "read n player result own their; echo \" $own \"")
        .script("work/=crash", "echo 1; kill -SEGV $$");
    lab.write("work/late.go", "");
    let run = lab.rps("grade assignment work --format csv");
    assert_eq!(
        run.stdout
            .replace("\"its functions could not be called directly, so `main` was tested instead\"", "NOTE"),
        "program,passed,total,strategy1,strategy2,strategy3,score_round,student,mark,problem,file,notes\n\
         work/=crash,0,171,0,0,0,0,'=crash,0,,,NOTE\nwork/sticks,84,171,0,42,42,0,sticks,38.89,,,NOTE\n"
    );
    assert!(run.status == 1 && run.stderr.contains("late.go is not graded"), "{run:?}");
    let first = &lab.rps("grade assignment work/sticks --format json").json()[0]["failures"][0];
    assert_eq!([&first["input"], &first["expected"], &first["actual"]], ["1 1 0 1 1\n", "2", "1"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn hanging_and_flooding_fail_their_own_cases_only() {
    let lab = Lab::new();
    lab.script("hangs", "echo x >> starts; sleep 600")
        .script("some", "read line; [ \"$line\" = '4 2 2' ] && sleep 600; echo $line | rps assignment");
    let grades = lab
        .rps("grade assignment ./hangs yes ./some --sandbox off --move-time 0.5 --jobs 2 --format json")
        .json();
    assert_eq!([&grades[0]["passed"], &grades[1]["passed"], &grades[2]["passed"]], [0, 0, 170]);
    assert!(
        text(&grades[0]["failures"][0]["problem"]).contains("never ends")
            && text(&grades[1]["failures"][0]["problem"]).contains("flooded")
    );
    assert!(lab.read("starts").lines().count() < 30);
    assert_eq!(lab.survivors(), [""; 0]);
}

#[test]
fn a_program_killed_or_stopped_once_loses_no_marks() {
    let lab = Lab::new();
    lab.write("e.toml", "[[parts]]\nname = 'echo'\nmarks = 1\ncases = [{ input = '1', prints = '1' }, { input = '2', prints = '2' }]");
    for signal in ["KILL", "TERM", "STOP"] {
        lab.script("p", &format!("mkdir {signal} 2>/dev/null && kill -{signal} $$; exec cat"));
        assert_eq!(lab.json("grade e.toml ./p --sandbox off --move-time 1")[0]["passed"], 2, "{signal}");
    }
}

#[test]
fn a_program_that_is_not_there_is_a_wrong_call() {
    let lab = Lab::new();
    lab.rps("grade judge ./absent").refused();
    lab.write("judge.go", "").rps("grade judge judge.go").refused();
}
