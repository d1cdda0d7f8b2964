// Says what a valid input is. Give each value the name that it has in `constraints`.
#include "testlib.h"

int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 1000000, "N");
    inf.readSpace();
    inf.readInt(1, n);
    inf.readEoln();
    inf.readEof();
}
