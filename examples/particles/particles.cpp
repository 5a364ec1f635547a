// A firework: each spark that has enough energy splits in two.
#include <cstdio>
#include <vector>

struct Spark {
    float height, energy;
};

class Firework {
  public:
    explicit Firework(float energy) : sparks_{{0, energy}} {}

    void advance() {
        for (std::size_t i = 0, count = sparks_.size(); i < count; i++) {
            Spark &spark = sparks_[i];
            if (spark.energy > 10) {
                emit(spark.height, spark.energy / 2);
                spark.energy /= 2;
            }
            spark.height += spark.energy;
        }
    }

    std::size_t size() const { return sparks_.size(); }

  private:
    void emit(float height, float energy) { sparks_.push_back({height, energy}); }

    std::vector<Spark> sparks_;
};

int main() {
    Firework firework(80);
    for (int tick = 0; tick < 5; tick++) firework.advance();
    std::printf("%zu sparks\n", firework.size());
}
