// Accepts any closest pair.
#include "testlib.h"

// Reads the output and the answer alike. A fault in the answer is a judge error.
int difference(InStream& pair, const std::vector<int>& values) {
    int n = values.size();
    int first = pair.readInt(1, n, "a position");
    int second = pair.readInt(1, n, "a position");
    if (first == second) pair.quitf(_wa, "the two positions are the same");
    return std::abs(values[first - 1] - values[second - 1]);
}

int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    std::vector<int> values = inf.readInts(inf.readInt());
    int best = difference(ans, values);
    int found = difference(ouf, values);
    if (found > best) quitf(_wa, "the difference is %d, but it can be %d", found, best);
    if (found < best) quitf(_fail, "the output is better than the answer");
    quitf(_ok, "the difference is %d", found);
}
