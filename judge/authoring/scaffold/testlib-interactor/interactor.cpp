// Talks to the solution, which reads what goes to `std::cout`, and writes what `ouf` reads.
#include "testlib.h"

const int GUESSES = 20;

int main(int argc, char* argv[]) {
    registerInteraction(argc, argv);
    int n = inf.readInt();
    int secret = inf.readInt();
    std::cout << n << std::endl;
    for (int used = 1; used <= GUESSES; used++) {
        int guess = ouf.readInt(1, n, "a guess");
        std::cout << (guess == secret ? "correct" : secret > guess ? "higher" : "lower") << std::endl;
        if (guess == secret) quitf(_ok, "found with guess %d", used);
    }
    quitf(_wa, "the secret was not found in %d guesses", GUESSES);
}
