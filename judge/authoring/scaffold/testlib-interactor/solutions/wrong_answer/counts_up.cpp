#include <iostream>
#include <string>

int main() {
    std::string reply;
    std::cin >> reply;
    for (int guess = 1; std::cin && reply != "correct"; guess++) {
        std::cout << guess << std::endl;
        std::cin >> reply;
    }
}
