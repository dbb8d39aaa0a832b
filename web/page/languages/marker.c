/* Is compiled twice, and linked before and after the student's code. runtime.c finds the student's variables by it. */

char DATA = 1;
char ZERO;
