#pragma once

#include <chrono>
#include <cstddef>

// What clients may cost. docs/security.md repeats the main figures.
namespace pmuscope::web_limits {

constexpr size_t kConnections = 256;
constexpr size_t kScrapes = 8;  // each holds a snapshot and a compressor
constexpr size_t kHeadBytes = 16 << 10;
constexpr size_t kLineBytes = 8 << 10;

// Queued requests keep their connections, so they must leave some for health checks.
constexpr size_t kQueuedScrapes = 192;
constexpr size_t kQueuedPasswords = 16;
constexpr size_t kProfiles = 16;  // that are waited for or built
static_assert(kScrapes + kQueuedScrapes + kQueuedPasswords + kProfiles < kConnections - 16);

constexpr std::chrono::seconds kRequestTime{10};   // for the TLS handshake and the request's head
constexpr std::chrono::seconds kResponseTime{60};  // from its first byte
constexpr std::chrono::seconds kLingerTime{1};  // for the client to close after the last response
constexpr std::chrono::seconds kIdleTime{300};  // Prometheus keeps a connection this long
constexpr std::chrono::seconds kQueueTime{10};  // for a turn to scrape or to have a password hashed

// A scrape whose client reads nothing for this long gives way to one that waits.
constexpr std::chrono::milliseconds kStallTime{500};
// The same while one client after another stalls, so that a queue full of them clears in time.
constexpr std::chrono::milliseconds kShortStallTime{100};
static_assert(kStallTime + kShortStallTime * (kQueuedScrapes / kScrapes) < kQueueTime / 2);

}  // namespace pmuscope::web_limits
