// Catches one exception, and not the next.
#include <stdexcept>
#include <string>

struct QuotaError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Timeout : std::exception {
    const char *what() const noexcept override { return "no answer in time"; }
};

static void reserve(int wanted) {
    if (wanted == 2) throw Timeout();
    if (wanted == 3) throw wanted;
    throw QuotaError("over quota\nStopped: by " + std::to_string(wanted));
}

int main(int argc, char **) {
    for (int wanted : {2, 3}) {
        try {
            reserve(wanted);
        } catch (...) {
        }
    }
    reserve(argc);
}
