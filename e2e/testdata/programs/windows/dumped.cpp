// A program for Windows, with no runtime or headers, that crashes and writes its own dump.
extern "C" {
int _fltused;
void *AddVectoredExceptionHandler(unsigned first, long (*handler)(void *));
void *CreateFileA(const char *, unsigned access, unsigned share, void *, unsigned create, unsigned, void *);
void *GetCurrentProcess();
unsigned GetCurrentProcessId();
unsigned GetCurrentThreadId();
void ExitProcess(unsigned);
int MiniDumpWriteDump(void *process, unsigned id, void *file, unsigned kind, void *exception, void *, void *);
}

static long dump(void *pointers) {
    struct __attribute__((packed)) { unsigned thread; void *pointers; int elsewhere; } exception = {GetCurrentThreadId(), pointers, 0};
    const unsigned write = 0x40000000, always = 2, all_memory = 2;
    void *file = CreateFileA("dumped.dmp", write, 0, nullptr, always, 0, nullptr);
    ExitProcess(!MiniDumpWriteDump(GetCurrentProcess(), GetCurrentProcessId(), file, all_memory, &exception, nullptr, nullptr));
    return 0;
}

struct Base { int id = 7; };
struct Shared : virtual Base { int own = 1; };
struct Node { long value; Node *next; };
namespace app { int counter = 9; }

long second(Node *node) {
    // The compiler's own answers.
    int long_size = sizeof(long), literal_size = sizeof(1L);
    unsigned long all_ones = (unsigned long)-1;
    const wchar_t *wide = L"wé";
    Shared shared;
    return node->next->value + app::counter; // @mark:crash
}

extern "C" int start() {
    AddVectoredExceptionHandler(1, dump);
    Node first = {-5, nullptr};
    return second(&first);
}
