#include <cstdio>

namespace geometry {
struct Box {
    int width;
    double height;
    double area(int scale) const {
        bool wide = width > height;
        double result = width * height * scale;
        return wide ? result : -result; // @mark:stop
    }
};
} // namespace geometry

int main() {
    geometry::Box box{4, 2.5};
    std::printf("%g\n", box.area(3)); // @mark:call
}
