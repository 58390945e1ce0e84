#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/duration.h"

namespace pmuscope {

using PasswordHashes = std::map<std::string, std::string>;  // bcrypt, by user

constexpr int kMaxBcryptCost = 18;  // each step doubles the time; this one takes over 10 s

// Nothing if the text is not a bcrypt hash.
std::optional<int> bcrypt_cost(std::string_view hash);

// Checks basic authentication at a bounded cost. Verdicts are cached, one hash is computed at a
// time, and hashing pauses after a wrong password. So guessing uses at most a tenth of a core.
class PasswordCheck {
 public:
  enum class Verdict : uint8_t { kRight, kWrong, kBusy };

  PasswordCheck();

  Verdict check(const PasswordHashes& users, std::string_view authorization,
                const std::stop_token& stop);

 private:
  using Digest = std::array<unsigned char, 32>;

  std::optional<Verdict> recall(const std::string& user, const Digest& digest) const;

  std::string salt_;  // so that a precomputed table cannot reverse the cached digests
  std::mutex mutex_;
  std::condition_variable hashed_;
  std::map<std::string, Digest> right_;  // by user
  std::set<Digest> wrong_;
  size_t waiting_ = 0;
  Time next_hash_;  // Time::max() while one is computed
};

}  // namespace pmuscope
