// Prints one input. testlib seeds `rnd` from the arguments, which the test lines in problem.yaml give.
#include "testlib.h"

int main(int argc, char* argv[]) {
    registerGen(argc, argv, 1);
    int n = opt<int>(1), low = opt<int>(2), high = opt<int>(3);
    println(n, rnd.next(low, high));
}
