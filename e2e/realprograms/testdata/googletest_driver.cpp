// Tests nlohmann/json with GoogleTest, so that both run.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

using nlohmann::json;

static const char order[] = R"({"id": 7, "price": 12.625, "tags": ["téa", null, true], "stock": {"low": -3, "high": 18446744073709551615}})";

TEST(Json, SurvivesText) {
    json parsed = json::parse(order);
    EXPECT_EQ(json::parse(parsed.dump(2)), parsed);
}

TEST(Json, IsPatched) {
    json before = json::parse(order), after = before;
    after["/stock/low"_json_pointer] = 4.5;
    after["tags"].push_back("new");
    EXPECT_EQ(before.patch(json::diff(before, after)), after);
    EXPECT_EQ(after.flatten().size(), 8u);
}

TEST(Json, RefusesBadText) { EXPECT_THROW(json ignored = json::parse("[1, }"), json::parse_error); }

class Numbers : public testing::TestWithParam<double> {};

TEST_P(Numbers, SurviveCbor) { EXPECT_DOUBLE_EQ(json::from_cbor(json::to_cbor(GetParam())).get<double>(), GetParam()); }

INSTANTIATE_TEST_SUITE_P(Some, Numbers, testing::Values(0.1, -2e300));

int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
