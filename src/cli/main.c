/* main.c: the program's entry. */
#include <stdio.h>

int main(void) {
    puts(PACKAGE_STRING);
    return 0;
}
