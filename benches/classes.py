"""What a teacher waits for."""

import random
import subprocess
import sys
import time
from pathlib import Path

from measure import RPS, show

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
