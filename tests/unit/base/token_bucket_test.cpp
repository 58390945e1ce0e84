#include "base/token_bucket.h"

#include <gtest/gtest.h>

namespace pmuscope::test {
namespace {

TEST(TokenBucket, StartsFullAndSavesNoMoreThanItsBurst) {
  TokenBucket bucket(2, 3);
  bucket.refill(Time(std::chrono::seconds(100)));
  EXPECT_TRUE(bucket.try_spend(3));
  EXPECT_FALSE(bucket.try_spend(1));
  bucket.refill(Time(std::chrono::seconds(101)));
  EXPECT_EQ(bucket.tokens(), 2);
  bucket.refill(Time(std::chrono::seconds(200)));
  EXPECT_EQ(bucket.tokens(), 3);
  EXPECT_TRUE(bucket.is_full());
}

TEST(TokenBucket, StaysOverdrawnUntilTheExcessIsEarnedBack) {
  TokenBucket bucket(2, 3);
  bucket.spend(103);
  bucket.refill(49.0);
  EXPECT_TRUE(bucket.is_overdrawn());
  bucket.refill(1.0);
  EXPECT_FALSE(bucket.is_overdrawn());
  bucket.spend(100);
  bucket.limit_overdraft(5);
  EXPECT_EQ(bucket.tokens(), -10);
}

TEST(TokenBucket, AnInfiniteRateFillsItInNoTime) {
  TokenBucket bucket(2, 3);
  bucket.spend(100);
  bucket.set_limits(INFINITY, 5);
  bucket.refill(0.0);
  EXPECT_EQ(bucket.tokens(), 5);
}

}  // namespace
}  // namespace pmuscope::test
