#include <stdexcept>
#include <string>
void risky(int x) {
    std::string name(40, 'x');
    if (x) throw std::runtime_error("too big"); // @mark:throws
}
int careful() {
    try { risky(1); } catch (const std::exception &) { return 1; }
    return 0;
}
int main() {
    int caught = careful(); // @mark:first
    for (int i = 0; i < 2; i++) { // @mark:loop
        try {
            risky(1); // @mark:here
        } catch (const std::exception &) {
            caught++; // @mark:catch
        }
    }
    return caught - 3;
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@first"]}
//> step_over
//+ @loop
//- caught an
//> step_over {"count": 5}
//+ @catch.*std::runtime_error: too big.*step 2 of 5
//> continue_execution {"until": "@throws"}
//> step_out
//+ std::runtime_error: too big.*#0 main at \S*@catch
//> continue_execution
//+ Exited with code 0
