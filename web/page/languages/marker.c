/* This file is compiled twice, and linked before and after the student's code. runtime.c uses the addresses of these
 * markers to find the student's global variables. */

char DATA = 1;
char ZERO;
