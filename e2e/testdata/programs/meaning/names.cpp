// Each ROW prints an expression and its value. The debugger must give the same in the caller of the next stop().
#include <iostream>
#include <stack>
#include <string>
#include <thread>

#define ROW(...) std::cout << std::boolalpha << #__VA_ARGS__ << '\t' << (__VA_ARGS__) << '\n'
void stop() {
    std::cout << "stop" << std::endl; // @mark:stop
}

int level = 1, count = 2;
int scale(int v) { return v * 3; }
thread_local std::string label = "tls";
thread_local int depth = 2;
namespace { int hidden = 3; }
using window_t = long;
window_t widest;
enum class Kind { window_t } kind;
enum Mode { FAST = 1, SLOW };

namespace net {
int level = 10;
constexpr double ratio = 0.25;
int scale(int v) { return v * 100; }
inline namespace v2 { int port = 80; }
namespace { int secret = 11; }
namespace tcp { int level = 20, window = 21; enum State { FAST = 7, CLOSED }; }
struct Peer { int id; };
int id_of(Peer peer) { return peer.id; }
}
namespace disk { int sectors = 30; int blocks = 31; }
namespace io = net::tcp;

struct Base { static int shared; int x = 1; enum { LIMIT = 9 }; };
int Base::shared = 40;

template <class T, int N = 2> struct Box {
    static inline int count = sizeof(T);
    static constexpr int doubled = 2 * N;
    T v;
    void show() { const int *kept = &doubled; ROW(count); ROW(::count); ROW(N); ROW(sizeof(T)); ROW(doubled + v); ROW((T)2.75 + 0); ROW(Box::count); stop(); }
};

namespace net {
struct Config : Base {
    static int level;
    static const int scale_table[];
    static constexpr long big = 5000000000;
    static constexpr float half = 0.5f;
    static thread_local int calls;
    static int make(int n) { return n + 50; }
    using Id = unsigned char;
    int x = 2;
    Id id = 0;
    int sum(int n) const { return x + n; }

    void method(int argument) {
        static int visits = 60;
        int local = 5, unused = 6;
        ROW(level); ROW(net::level); ROW(::level); ROW(tcp::level); ROW(shared); ROW(x); ROW(Base::x); ROW(LIMIT + 0); ROW(big); ROW(half);
        ROW(calls); ROW(make(1)); ROW(sum(1)); ROW(scale(2)); ROW(::scale(2)); ROW(ratio); ROW(port); ROW(secret); ROW(sizeof(Id)); ROW(hidden);
        stop();
        [this, local, &argument](int own) {
            ROW(local + argument + own); ROW(x); ROW(this->x); ROW(sum(2)); ROW(level); ROW(visits); ROW(scale(1));
            stop();
        }(unused);
        [*this, renamed = local + 1] { ROW(x + renamed); stop(); }();
    }
};
int Config::level = 4;
const int Config::scale_table[] = {8, 9};
thread_local int Config::calls = 70;
}

int main() {
    net::Config config, *pointer = &config;
    net::Peer peer{6};
    Box<char> small{1};
    Box<unsigned long, 3> large{2};
    Box<net::Peer> boxed{peer};
    Box<std::stack<unsigned>> nested{};
    Mode mode = SLOW;
    net::tcp::State state = net::tcp::CLOSED;
    label += "!";
    using disk::sectors;
    {
        static int level = 90;
        level++;
    }
    ROW(level); ROW(config.level); ROW(pointer->shared); ROW(net::Config::scale_table[1]); ROW(config.big); ROW(net::Config::calls);
    ROW(net::Config::make(2)); ROW(config.make(3)); ROW(scale(2)); ROW(label == "tls!"); ROW(depth); ROW(net::port); ROW(net::v2::port);
    ROW(io::window); ROW(sectors); ROW(id_of(peer)); ROW(FAST + mode); ROW(net::tcp::FAST + state); ROW(Box<char>::count);
    ROW(Box<unsigned long, 3>::count); ROW(Box<net::Peer>::count); ROW(small.count); ROW(sizeof(Box<size_t, 3>)); ROW(boxed.v.id);
    ROW(Box<std::stack<unsigned>>::count);
    ROW(count); ROW(sizeof(window_t));
    stop();
    int count = 5;
    {
        using namespace net::tcp;
        ROW(window); ROW(CLOSED + 0);
        stop();
    }
    config.method(7);
    {
        static int hidden = 91;
        ROW(hidden);
        stop();
    }
    small.show();
    large.show();
    std::thread([] { depth = 9; net::Config::calls++; ROW(depth); ROW(net::Config::calls); stop(); }).join();
}
