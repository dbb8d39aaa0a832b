use std::io::{Cursor, Write};

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn empty_files<'a>(names: &[&'a str]) -> Vec<(&'a str, &'static [u8])> {
    names.iter().map(|name| (*name, &b""[..])).collect()
}

/// Opens it on disk, and checks that its bytes give the same class.
fn open_zip(bytes: &[u8]) -> Result<Class> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("c.zip"), bytes).unwrap();
    let on_disk = Class::open(&folder.path().join("c.zip")).map(Option::unwrap);
    let whole = |class: &Result<Class>| match class {
        Ok(class) => format!("{:?} {:?}", class.students, class.left_out)
            .replace(class.scratch.path().to_str().unwrap(), ""),
        Err(error) => error.to_string(),
    };
    let on_disk_shortened = whole(&on_disk).replace(folder.path().join("").to_str().unwrap(), "");
    assert_eq!(whole(&Class::from_bytes("c.zip", bytes)), on_disk_shortened);
    on_disk
}

fn folder_of(names: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for path in names.iter().map(|name| folder.path().join(name)) {
        unpack::make_parent(&path).unwrap();
        std::fs::write(path, "").unwrap();
    }
    folder
}

/// "name: files", or "name! problem".
fn roll(class: &Class) -> Vec<String> {
    let line = |student: &Student| match &student.problem {
        Some(problem) => format!("{}! {problem}", student.name),
        None => {
            format!("{}: {}", student.name, listed(&Vec::from_iter(student.files.iter().map(|f| name_of(f)))))
        }
    };
    class.students.iter().map(line).collect()
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for start in Vec::from_iter(memchr::memmem::find_iter(&bytes, old)) {
        bytes[start..start + new.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn each_layout_gives_the_same_class_as_a_zip_or_a_folder_wrapped_or_not() {
    let layouts: [&[&str]; 5] = [
        &["ann_1_assignsubmission_file/p.cpp", "bo_2_assignsubmission_file_/p.cpp", "index.html"],
        &["ann_1_assignsubmission_file_p.cpp", "bo_2_assignsubmission_file_p.cpp"],
        &["ann_LATE_1_10_p-1.cpp", "ann_1_9_p.cpp", "bo_2_11_p.cpp", ".DS_Store"],
        &["p-3-ann/src/a/p.cpp", "p-3-ann/.git/x.c", "p-3-bo/p.cpp", "p-3-bo/.git/HEAD"],
        &["ann/p.cpp", "bo/p.cpp", "__MACOSX/ann/._p.cpp", "README.md"],
    ];
    for (layout, top) in layouts.into_iter().flat_map(|layout| [(layout, ""), (layout, "all/of them/")]) {
        let names: Vec<String> = layout.iter().map(|name| format!("{top}{name}")).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let folder = folder_of(&names);
        let zipped = open_zip(&zip_of(&empty_files(&names))).unwrap();
        for class in [Class::open(folder.path()).unwrap().unwrap(), zipped] {
            assert_eq!(roll(&class), ["ann: p.cpp", "bo: p.cpp"], "{names:?}");
        }
    }
}

#[test]
fn a_download_of_python_files_is_the_same_class_once_it_is_unzipped() {
    let layouts: [&[&str]; 2] = [
        &["ann_41_9001_p.py", "ann_41_9002_p-1.py", "bo_42_9003_p.py", "bo_42_9004_q.py"],
        &[
            "ann_1_assignsubmission_file_p.py",
            "bo_2_assignsubmission_file_p.py",
            "bo_2_assignsubmission_file_q.py",
        ],
    ];
    for names in layouts {
        let folder = folder_of(names);
        let zipped = open_zip(&zip_of(&empty_files(names))).unwrap();
        for class in [Class::open(folder.path()).unwrap().unwrap(), zipped] {
            assert_eq!(roll(&class), ["ann: p.py", "bo: p.py and q.py"], "{names:?}");
        }
    }
}

#[test]
fn a_folder_that_holds_players_or_programs_itself_is_no_class() {
    let folders: [&[&str]; 4] = [
        &["a.py", "old/b.py", "older/c.py"],
        &["a_1_2_p.py", "b_3_4_p.py", "c_5_6_p.cpp"],
        &["a.cpp", "b.cpp", "include/x.h"],
        &[],
    ];
    for names in folders {
        assert!(Class::open(folder_of(names).path()).unwrap().is_none(), "{names:?}");
    }
}

#[test]
fn every_student_is_there_whatever_they_handed_in() {
    let inner = zip_of(&[("deep.zip", &zip_of(&[("x/p.cpp", b"")]))]);
    let files: [(&str, &[u8]); 8] = [
        ("Al_7_assignsubmission_file/p.zip", &inner),
        ("Al_3_assignsubmission_file\\p.py", b""),
        ("Bo_1_assignsubmission_file/p.zip", b"PK"),
        ("Cy_2_assignsubmission_file/p.pdf", b""),
        ("Cy_2_assignsubmission_onlinetext/t.html", b""),
        ("Di_4_assignsubmission_file/.DS_Store", b""),
        ("Ed_5_assignsubmission_file/../../../p.cpp", b""),
        ("/p.cpp", b""),
    ];
    let class = open_zip(&zip_of(&files)).unwrap();
    let expected = [
        "Al (3): p.py",
        "Al (7): p.cpp",
        "Bo! no program can be found: `p.zip` cannot be unpacked: it is damaged",
        "Cy! no program was handed in, only p.pdf and t.html",
        "Di! nothing was handed in",
        "Ed! no program can be found: `p.cpp` leads out of the archive",
    ];
    let roll = roll(&class);
    assert!(
        roll.len() == 6 && roll.iter().zip(expected).all(|(line, start)| line.starts_with(start)),
        "{roll:?}"
    );
    assert_eq!(class.left_out.len(), 1);
}

#[test]
fn a_download_inside_another_is_never_one_student() {
    let download = zip_of(&empty_files(&["ann_1_2_p.cpp", "bo_3_4_p.cpp"]));
    assert_eq!(roll(&open_zip(&zip_of(&[("x/all.zip", &download)])).unwrap()), ["ann: p.cpp", "bo: p.cpp"]);
    let sections = roll(&open_zip(&zip_of(&[("a.zip", &download), ("b.zip", &download)])).unwrap());
    assert_eq!(sections[0], "a! it is a whole class's download, with ann and bo; name it by itself");
    for (own, files) in [(&["p.cpp", "q.cpp"][..], "ann: p.cpp and q.cpp"), (&["work/p.cpp"], "ann: p.cpp")] {
        assert_eq!(roll(&open_zip(&zip_of(&[("ann.zip", &zip_of(&empty_files(own)))])).unwrap()), [files]);
    }
}

#[test]
fn a_download_of_which_nothing_unpacks_gives_no_marks() {
    let damaged = replaced(&zip_of(&[("ann/p.c", b""), ("bo/p.c", b"")]), b"\x03\x00PK", b"\xff\xffPK");
    assert!(open_zip(&damaged).err().unwrap().to_string().contains("cannot unpack"));
}

#[test]
fn notepads_extension_is_dropped_and_an_archive_that_stays_packed_is_named() {
    let names =
        ["ann_1_8_p.cpp", "ann_1_9_p-1.cpp.txt", "bo/p.cpp.txt", "cy/p.c", "cy/final.rar", "di.c.txt"];
    let class = open_zip(&zip_of(&empty_files(&names))).unwrap();
    assert_eq!(roll(&class), ["ann: p.cpp", "bo: p.cpp", "cy: final.rar and p.c", "di: di.c"]);
    assert_eq!(class.students[0].notes, ["`ann_1_8_p.cpp` was replaced by a later upload"]);
    assert_eq!(class.students[2].notes, ["`final.rar` is not unpacked, as it is no .zip or .tar.gz"]);
}

#[test]
fn one_repository_is_one_student() {
    let folder = folder_of(&["ann/src/p.cpp", "ann/tests/t.cpp"]);
    assert_eq!(roll(&Class::open(&folder.path().join("ann")).unwrap().unwrap()), ["ann: p.cpp and t.cpp"]);
}

#[test]
fn a_link_to_a_classmates_file_is_not_followed() {
    let folder = folder_of(&["ann/p.cpp", "bo/.keep"]);
    std::os::unix::fs::symlink("../ann/p.cpp", folder.path().join("bo/p.cpp")).unwrap();
    assert!(roll(&Class::open(folder.path()).unwrap().unwrap())[1].contains("`p.cpp` is a symbolic link"));
}

#[test]
fn accents_survive_each_way_of_writing_a_name() {
    let zip = zip_of(&empty_files(&["Zo@@.c", "Ren#.c", "Jose\u{301}.c"]));
    let zip = replaced(&replaced(&zip, b"Zo@@", "Zoë".as_bytes()), b"Ren#", b"Ren\x82");
    assert_eq!(roll(&open_zip(&zip).unwrap()), ["José: Jose\u{301}.c", "René: René.c", "Zoë: Zoë.c"]);
}

#[test]
fn an_archive_past_the_limits_is_refused_even_if_it_lies() {
    let honest = zip_of(&[("ann/p.c", &[b' '; 0x12345]), ("bo/p.c", b"")]);
    let stating = |size: u32| replaced(&honest, &0x12345u32.to_le_bytes(), &size.to_le_bytes());
    assert!(open_zip(&stating(600 << 20)).err().unwrap().to_string().contains("512 MB"));
    assert!(roll(&open_zip(&stating(10)).unwrap())[0].contains("cannot be unpacked"));
    for (size, words) in [(600 << 20, "512 MB"), (10, "cannot be unpacked"), (0, "cannot be unpacked")] {
        // A fault in a student's own archive affects only that student.
        let class = open_zip(&zip_of(&[("al.zip", &stating(size)), ("cy.zip", &honest)])).unwrap();
        assert!(
            format!("{:?}", class.students[0]).contains(words) && class.students[1].problem.is_none(),
            "{:?}",
            class.students
        );
    }
}

#[test]
fn two_files_of_one_name_stop_nobody() {
    let zip = replaced(&zip_of(&empty_files(&["ann/p.c", "ann/q.c", "bo/p.c"])), b"q.c", b"p.c");
    let class = open_zip(&zip).unwrap();
    assert_eq!((roll(&class), class.left_out.len()), (vec!["ann: p.c".into(), "bo: p.c".into()], 1));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_name_puts_a_file_outside_its_students_folder(
        names in prop::collection::btree_set(r"(\.\./|/|\\|a|b_1_2_|\.|\.c|\.txt|\.zip){1,6}", 1..6),
    ) {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        if let Ok(class) = open_zip(&zip_of(&empty_files(&names))) {
            for student in &class.students {
                let is_inside = |file: &PathBuf| file.canonicalize().unwrap().starts_with(&student.folder);
                prop_assert!(student.folder.starts_with(class.scratch.path()) && student.files.iter().all(is_inside));
            }
        }
    }
}
