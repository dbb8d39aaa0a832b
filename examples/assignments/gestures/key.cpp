// The teacher's solution to gestures.toml.
#include <string>

int place_of(std::string gesture) {
    const std::string circle[] = {"rock", "spock", "paper", "lizard", "scissors"};
    for (int place = 0; place < 5; place++) {
        if (circle[place] == gesture) {
            return place;
        }
    }
    return -1;
}

bool beats(std::string mine, std::string theirs) {
    int steps = (place_of(mine) - place_of(theirs) + 5) % 5;
    return steps == 1 || steps == 2;
}
