// Says what a valid input is. Give each value the name that it has in `constraints`.
#include "testlib.h"

int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(2, 100000, "N");
    inf.readEoln();
    inf.readInts(n, 0, 1000000000, "A");
    inf.readEoln();
    inf.readEof();
}
