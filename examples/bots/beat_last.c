/* The line protocol in C: beats the opponent's last move.
 *
 *     cc examples/bots/beat_last.c -o beat_last && rps check ./beat_last
 */
#include <stdio.h>

int main(void) {
    char theirs = 'S';
    do {
        puts(theirs == 'R' ? "P" : theirs == 'P' ? "S" : "R");
        fflush(stdout); /* or the move never arrives */
    } while (scanf(" %c", &theirs) == 1);
    return 0;
}
