#include "server/http/passwords.h"

#include <crypt.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <random>

#include "base/text.h"
#include "server/http/client_limits.h"

namespace pmuscope {
namespace {

constexpr size_t kBcryptLength = 60;
constexpr size_t kMaxWrongRemembered = 1024;  // bounds the memory that guessing can use
// After a wrong password, hashing pauses for this many times the CPU time that the hash took.
constexpr int kPausePerWrongHash = 9;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// "USER:PASSWORD" from "Basic BASE64"; empty if it is anything else.
std::string basic_credentials(std::string_view authorization) {
  const auto words = split(authorization, ' ');
  if (words.size() != 2 || lower_case(words[0]) != "basic") return {};
  const std::string_view encoded = words[1];
  std::string text(encoded.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes_of(encoded),
                                   static_cast<int>(encoded.size()));
  const int padding = encoded.ends_with("==") ? 2 : encoded.ends_with('=') ? 1 : 0;
  text.resize(static_cast<size_t>(std::max(0, size - padding)));
  return text.find('\0') == text.npos ? text : std::string();  // crypt would stop at a NUL
}

bool matches(const std::string& password, const std::string& hash, crypt_data& scratch) {
  const char* result = ::crypt_rn(password.c_str(), hash.c_str(), &scratch, sizeof scratch);
  return result && CRYPTO_memcmp(result, hash.data(), kBcryptLength) == 0;
}

}  // namespace

std::optional<int> bcrypt_cost(std::string_view hash) {
  const auto is_digit = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '/';
  };
  const bool well_formed =
      hash.size() == kBcryptLength &&
      (hash.starts_with("$2a$") || hash.starts_with("$2b$") || hash.starts_with("$2y$")) &&
      hash[6] == '$' && std::ranges::all_of(hash.substr(7), is_digit);
  const std::optional<int> cost =
      well_formed ? parse_integer<int>(hash.substr(4, 2)) : std::nullopt;
  return cost >= 4 ? cost : std::nullopt;
}

PasswordCheck::PasswordCheck() {
  std::random_device random;
  for (int i = 0; i < 4; ++i) salt_ += std::to_string(random());
}

std::optional<PasswordCheck::Verdict> PasswordCheck::recall(const std::string& user,
                                                            const Digest& digest) const {
  const auto found = right_.find(user);
  if (found != right_.end() && found->second == digest) return Verdict::kRight;
  if (wrong_.contains(digest)) return Verdict::kWrong;
  return std::nullopt;
}

PasswordCheck::Verdict PasswordCheck::check(const PasswordHashes& users,
                                            std::string_view authorization,
                                            const std::stop_token& stop) {
  const std::string credentials = basic_credentials(authorization);
  const size_t colon = credentials.find(':');
  if (colon == credentials.npos) return Verdict::kWrong;
  const std::string user = credentials.substr(0, colon);
  const std::string password = credentials.substr(colon + 1);
  const bool known = users.contains(user);
  // An unknown user takes as long as a known one.
  const std::string& hash = known ? users.at(user) : users.begin()->second;
  const std::string attempt = salt_ + (known ? '+' : '-') + hash + credentials;
  Digest digest;
  SHA256(bytes_of(attempt), attempt.size(), digest.data());

  std::unique_lock lock(mutex_);
  // Wait until the verdict is cached, or until this thread may compute a hash.
  const Time deadline = Clock::now() + web_limits::kQueueTime;
  while (true) {
    if (const auto verdict = recall(user, digest)) return *verdict;
    const Time now = Clock::now();
    if (stop.stop_requested() || now >= deadline) return Verdict::kBusy;
    if (now >= next_hash_) break;
    if (waiting_ == web_limits::kQueuedPasswords) return Verdict::kBusy;
    ++waiting_;
    hashed_.wait_until(lock, std::min(next_hash_, now + std::chrono::milliseconds(250)));
    --waiting_;
  }

  // Hash without the lock, so that cached verdicts are still served meanwhile.
  const auto scratch = std::make_unique<crypt_data>();
  next_hash_ = Time::max();
  lock.unlock();
  const Duration before = clock_time(CLOCK_THREAD_CPUTIME_ID);
  const bool right = matches(password, hash, *scratch) && known;
  const Duration cost = clock_time(CLOCK_THREAD_CPUTIME_ID) - before;
  const Duration pause = right ? Duration::zero() : kPausePerWrongHash * cost;
  lock.lock();
  next_hash_ = Clock::now() + pause;
  hashed_.notify_all();
  if (right) {
    right_[user] = digest;
    return Verdict::kRight;
  }
  if (wrong_.size() == kMaxWrongRemembered) wrong_.clear();
  wrong_.insert(digest);
  return Verdict::kWrong;
}

}  // namespace pmuscope
