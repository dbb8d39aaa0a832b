// A solution to the exercise, and a fourth strategy. Try: rps improve proj03.cpp:strategy4
#include <iostream>

int above(int move) { return move % 3 + 1; }

bool has_lost(int player, int result) { return result != 0 && result != player; }

int strategy1(int player, int result, int own, int their) { return above(own); }

int strategy2(int player, int result, int own, int their) { return has_lost(player, result) ? their : own; }

int strategy3(int player, int result, int own, int their) { return has_lost(player, result) ? above(their) : own; }

// Expects them to try to beat its last move, unless they have just won.
int strategy4(int player, int result, int own, int their) {
    return has_lost(player, result) ? above(their) : above(above(own));
}

int score_round(int move1, int move2) { return move1 == move2 ? 0 : move1 == above(move2) ? 1 : 2; }

int main() {
    int which, a, b, c, d;
    std::cin >> which >> a >> b;
    if (which == 4) {
        std::cout << score_round(a, b) << std::endl;
        return 0;
    }
    std::cin >> c >> d;
    std::cout << (which == 1 ? strategy1 : which == 2 ? strategy2 : strategy3)(a, b, c, d) << std::endl;
}
