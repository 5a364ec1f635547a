// Built for macOS, and run in an emulator.
struct Timeout {
    int seconds;
};

struct Named {
    int id = 7;
};

struct Job : virtual Named {
    static inline int started = 12;
    int priority = 2;
};

template <typename T> T largest(T a, T b) {
    return a > b ? a : b;
}

int main() {
    Job job;
    int seconds = largest(job.id, job.priority) + Job::started;
    throw Timeout{seconds}; // @mark:throw
}
