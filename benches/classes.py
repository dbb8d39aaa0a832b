"""What a teacher waits for."""

import random
import subprocess
import sys
import time
from pathlib import Path

from measure import RPS, cost, run_once, show

# Students start their files in different ways, and a precompiled header helps only those who start alike.
HEADERS = [["iostream"], ["iostream", "string"], ["iostream", "cstdlib", "ctime"], ["cmath", "iostream"], ["iostream"]]
SOLUTION = """
using namespace std;
int strategy1(int p, int r, int own, int their) { return own % 3 + 1; }
int strategy2(int p, int r, int own, int their) { return r == 3 - p ? their : own; }
int strategy3(int p, int r, int own, int their) { return r == 3 - p ? their % 3 + 1 : own; }
int score_round(int a, int b) { return (a - b + 3) % 3; }
int main() {
    int n, a, b, c, d;
    cin >> n >> a >> b;
    if (n == 4) cout << score_round(a, b) << endl;
    else if (cin >> c >> d) cout << (n == 1 ? strategy1 : n == 2 ? strategy2 : strategy3)(a, b, c, d) << endl;
}
"""


def write_class(folder: Path, students: int) -> None:
    for number in range(students):
        includes = "".join(f"#include <{header}>\n" for header in HEADERS[number % len(HEADERS)])
        (folder / f"student{number}").mkdir(parents=True)
        (folder / f"student{number}" / "proj03.cpp").write_text(f"// Student {number}\n{includes}{SOLUTION}")


def classroom() -> None:
    """The saved run appears once every entry is built, which divides the time in two."""
    rng = random.Random(150)
    for number in range(150):
        table = ", ".join(str(rng.randint(1, 3)) for _ in range(9))
        Path("class", f"student{number}").mkdir(parents=True)
        Path("class", f"student{number}", "proj03.cpp").write_text(
            f"#include <iostream>\nconst int TABLE[9] = {{{table}}};\n"
            "int strategy4(int player, int result, int own, int their) { return TABLE[3 * own + their - 4]; }\n"
            "int main() { std::cout << strategy4(1, 0, 1, 1); }\n"
        )
    command = [RPS, *"tournament class --function strategy4 --save class.run".split()]
    started, built = time.time(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            built = built or Path("class.run").exists() * time.time()
            time.sleep(0.005)
    ended = time.time()
    if run.returncode != 0:
        sys.exit("the class's tournament failed")
    show("building and probing 150 C++ functions, in the sandbox", f"{(built or ended) - started:.1f} s")
    show("their tournament, once built", f"{ended - (built or ended):.2f} s")


def grading() -> None:
    write_class(Path("solutions"), 150)
    cost("building and grading 150 C++ solutions", "grade assignment solutions")
    for parts in [55, 100]:
        names = [f"part{number}" for number in range(parts)]
        exercise = (f'[[parts]]\nfunction = "{name}"\nlike = "cycle"\nmarks = 1\n' for name in names)
        solution = (f"int {name}(int p, int r, int own, int their) {{ return own % 3 + 1; }}\n" for name in names)
        Path("parts.toml").write_text("".join(exercise))
        Path("parts.cpp").write_text("#include <iostream>\n" + "".join(solution) + "int main() {}\n")
        cost(f"a C++ solution to an exercise of {parts} parts", "grade parts.toml parts.cpp", tries=3)
    for students in [150, 1_500]:
        grading_again(students)


def grading_again(students: int) -> None:
    folder = Path(f"canvas{students}")
    folder.mkdir()
    rows = ["Student,ID,Week 3 (7001)", "Points Possible,,20"]
    for number in range(10_001, 10_001 + students):
        name = "".join(chr(ord("a") + int(digit)) for digit in str(number))
        code = f"# {name}\ndef winner(first, second):\n    return (first - second) % 3\n"
        (folder / f"{name}_{number}_{number}_week3.py").write_text(code)
        rows.append(f"{name},{number},")
    Path("week3.toml").write_text('[[parts]]\nfunction = "winner"\nlike = "score_round"\nmarks = 1\n')
    Path("gradebook.csv").write_text("\n".join(rows))
    command = f"grade week3.toml {folder} --save {folder}.run"
    run_once(command)
    outputs = f"--gradebook gradebook.csv --feedback {folder}-notes --sources {folder}-code"
    cost(f"gradebook, feedback and sources for {students:,} saved grades", f"{command} {outputs}", tries=3)
