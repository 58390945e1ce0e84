#include "profiling/unwind/call_frames.h"

#include <gmock/gmock.h>

#include <random>

namespace pmuscope {
namespace {

using namespace std::string_literals;

std::string with_length(const std::string& body) {
  const auto size = static_cast<uint32_t>(body.size());
  return std::string(reinterpret_cast<const char*>(&size), sizeof(size)) + body;
}

// For one function of 0x40 bytes at 0x1000. At its start the CFA is r7 + 8, with r16 below it.
std::string frames_with(const std::string& program) {
  const std::string common = with_length("\0\0\0\0\1zR\0\1\x78\x10\1\3\x0c\7\x08\x90\1"s);
  const std::string link = {static_cast<char>(common.size() + 4), 0, 0, 0};
  return common + with_length(link + "\0\x10\0\0\x40\0\0\0\0"s + program);
}

// After 1 byte it has pushed r6, after 4 that is its base, and for byte 20 alone it has returned.
const std::string kUsualProgram = "\x41\x0e\x10\x86\2\x43\x0d\6\x50\x0a\x0c\7\x08\xc6\x41\x0b";

TEST(CallFrames, GivesTheRuleOfEachAddress) {
  const CallFrames frames(frames_with(kUsualProgram), 0, true);
  const auto shape = [&](uint64_t address) {
    const FrameRule rule = frames.rule_at(address).value();
    return std::tuple(rule.cfa_register, rule.cfa_offset, rule.registers.size());
  };
  EXPECT_EQ(shape(0x1000), std::tuple(7, 8, 1));
  EXPECT_EQ(shape(0x1003), std::tuple(7, 16, 2));
  EXPECT_EQ(shape(0x1004), std::tuple(6, 16, 2));
  EXPECT_EQ(shape(0x1014), std::tuple(7, 8, 1));
  EXPECT_EQ(shape(0x103f), std::tuple(6, 16, 2));
  EXPECT_EQ(frames.rule_at(0x1004)->registers[0].value, -16);
  EXPECT_FALSE(frames.rule_at(0xfff) || frames.rule_at(0x1040) || frames.is_damaged());
}

TEST(CallFrames, AllocatesNothingThatATableAsksFor) {
  const CallFrames huge_register(frames_with("\5\xff\xff\xff\x3f\1"), 0, true);
  EXPECT_EQ(huge_register.rule_at(0x1000)->registers.size(), 1U);
  const CallFrames endless_memory(frames_with(std::string(100'000, '\x0a')), 0, true);
  EXPECT_GE(endless_memory.rule_at(0x1000)->cfa_register, 32U);
}

TEST(CallFrames, SurvivesDamage) {
  std::minstd_rand random(1);
  int damaged = 0;
  int right = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = frames_with(kUsualProgram);
    for (int i = 0; i < 2; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    const CallFrames frames(bytes, 0, true);
    damaged += frames.is_damaged() ? 1 : 0;
    right += frames.rule_at(0x1004).value_or(FrameRule()).cfa_register == 6 ? 1 : 0;
  }
  EXPECT_GT(damaged, 100);
  EXPECT_GT(right, 100);
}

}  // namespace
}  // namespace pmuscope
