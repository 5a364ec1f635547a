#include <algorithm>
#include <functional>
struct Named { virtual int name() { return 1; } long pad = 0; };
struct Shape { virtual int area() = 0; };
struct Square : Named, Shape {
    int area() override {
        return 4; // @mark:override
    }
};
int inner(int n) {
    return n + 1;
}
int outer(int n) {
    return inner(n) * 2; // @mark:outer
}
int main() {
    int k = 7, numbers[] = {2, 1};
    std::function<int(int)> add = [k](int x) {
        return x + k; // @mark:body
    };
    Square square;
    Shape *shape = &square;
    k = add(1); // @mark:here
    k += shape->area(); // @mark:virtual
    k += outer(inner(1)); // @mark:nested
    std::sort(numbers, numbers + 2, [](int a, int b) { // @mark:sort
        return a < b; // @mark:compare
    });
    return k - 18;
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//> step_into
//+ #0 .* at \S*@body
//> continue_execution {"until": "@virtual"}
//> step_into
//+ #0 Square::area\S* at \S*@override
//> continue_execution {"until": "@nested"}
//> step_into {"target": "otter"}
//+ has not moved.*otter.*inner, outer
//> step_into {"target": "outer"}
//+ #0 outer\S* at \S*@outer.*n = 2
//> continue_execution {"until": "@sort"}
//> step_into {"target": "inner"}
//+ did not call inner
//> restart_debugging
//> continue_execution {"until": "@sort"}
//> step_into
//+ #0 .* at \S*@compare
