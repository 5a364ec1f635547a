#include <functional>
#include <memory>
#include <variant>
#include <vector>
struct Expr { virtual ~Expr() = default; };
struct Add : Expr { int n = 2; };
struct Mul : Expr { int n = 2; };
struct Eof {}; struct Comma {}; struct Meters { int v; }; struct Feet { int v; };
int next(int x) { return x + 1; }
int main() {
    std::vector<std::unique_ptr<Expr>> all;
    all.push_back(std::make_unique<Add>());
    all.push_back(std::make_unique<Mul>());
    Expr &last = *all[1];
    std::variant<Eof, Comma, Meters, Feet> mark = Comma{}, length = Feet{3};
    std::function<int(int)> step = next;
    return step(-1); // @mark:here
}

//% -std=c++20
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= all  ->  .*Add.*Mul
//= last  ->  .*Mul
//= mark  ->  .*Comma
//= length  ->  .*Feet.*3
//= step  ->  .*next
