#include <gtest/gtest.h>

#include <stdexcept>

static int twice(int n) { return n == 2 ? 5 : n * 2; }

TEST(Twice, Passes) { EXPECT_EQ(twice(1), 2); }

TEST(Twice, PassesNot)
{
    int doubled = twice(2); // @mark:first
    EXPECT_EQ(doubled, 4) << "of two"; // @mark:expect
    ASSERT_LT(doubled, 0); // @mark:assert
}

TEST(Twice, DISABLED_Throws) {
    throw std::runtime_error("no way"); // @mark:throw
}

TEST(Twice, IsSkipped) { GTEST_SKIP(); }

class Numbers : public testing::TestWithParam<int> {};

TEST_P(Numbers, AreEven) {
    int n = GetParam(); // @mark:parameter
    EXPECT_EQ(twice(n) % 2, 0); // @mark:even
}

INSTANTIATE_TEST_SUITE_P(Small, Numbers, testing::Values(1, 2, 3));

template <class T> class Sizes : public testing::Test {};
using Types = testing::Types<char, long>;
TYPED_TEST_SUITE(Sizes, Types);

TYPED_TEST(Sizes, AreOne) {
    int size = sizeof(TypeParam); // @mark:typed
    EXPECT_EQ(size, 1); // @mark:size
}
