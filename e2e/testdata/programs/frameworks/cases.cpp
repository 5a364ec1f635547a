// The same tests for doctest, and for Catch2 in the version that CATCH2 names.
#if CATCH2 == 2
#include <catch2/catch.hpp>
#elif CATCH2 == 3
#include <catch2/catch_template_test_macros.hpp>
#else
#include <doctest/doctest.h>
#define TEMPLATE_TEST_CASE(name, tags, ...) TEST_CASE_TEMPLATE(name, TestType, __VA_ARGS__)
#endif

#include <cstdio>

TEST_CASE("adds up")
{
    int sum = 2 + 3; // @mark:first
    INFO("of two");
    CHECK(sum == 4); // @mark:expect
    REQUIRE(sum < 0); // @mark:assert
}

TEMPLATE_TEST_CASE("sizes", "", char, long) {
    int size = sizeof(TestType); // @mark:typed
    CHECK(size == 1); // @mark:size
}

#if CATCH2
TEST_CASE("tolerates") { CHECK_NOFAIL(1 == 2); }
#endif

#define SAYS_ITS_NAME(name) \
    TEST_CASE(name) { std::printf("ran <%s>\n", name); }

SAYS_ITS_NAME("a")
SAYS_ITS_NAME("a*")
SAYS_ITS_NAME("ab")
SAYS_ITS_NAME("a, b")
SAYS_ITS_NAME("-v[0] ~ \"é\" \\ $(x) ?, z")
SAYS_ITS_NAME("exclude:a")
SAYS_ITS_NAME("#7")
