#include "workloads/kubernetes/pod_watcher.h"

#include <fmt/core.h>

#include <utility>

#include "base/clocks.h"
#include "base/log.h"
#include "workloads/api/backoff.h"

namespace pmuscope {
namespace {

constexpr const char* kPodsPath = "/api/v1/pods";
constexpr int kPodsPerPage = 100;
constexpr int kMaxPages = 10'000;
constexpr size_t kMaxPageBytes = 32 << 20;
constexpr size_t kMaxEventBytes = 8 << 20;
constexpr std::chrono::seconds kListTimeout{70};  // the server gives up on a list after 60 s
constexpr std::chrono::seconds kLongestWatch{600};
constexpr Duration kLongestRetryAfter = std::chrono::minutes(5);

struct AnswerTooLarge : Error {
  using Error::Error;
};

void append_within(std::string& text, std::string_view more, size_t limit) {
  if (text.size() + more.size() > limit) {
    throw AnswerTooLarge(fmt::format("its answer is larger than the limit of {} MiB", limit >> 20));
  }
  text += more;
}

// 410 is for a version that is too old; 504 for one that is too new, as after a restored backup.
bool rejects_version(int status) { return status == 410 || status == 504; }

class PodWatcher {
 public:
  PodWatcher(const std::stop_token& stop, const ApiServer& server, const std::string& node_name,
             const PodReader& reader, PodTable& table)
      : stop_(stop),
        client_(server, stop),
        address_(fmt::format("{} port {}", server.host, server.port)),
        selector_("spec.nodeName=" + node_name),
        reader_(reader),
        table_(table) {}

  void run() {
    while (!stop_.stop_requested()) {
      const Duration retry_after = std::min(follow(), kLongestRetryAfter);
      system_clocks().sleep(std::max(retry_after, backoff_.next()), stop_);
    }
  }

 private:
  // Lists the pods if needed, and runs one watch. Returns the server's Retry-After, or zero.
  Duration follow() {
    try {
      if (resource_version_.empty()) list();
      watch();
    } catch (const ApiRefusal& refusal) {
      if (rejects_version(refusal.status)) resource_version_.clear();
      if (refusal.status != 410) note_failure(refusal.what());
      return refusal.retry_after;
    } catch (const std::exception& error) {
      note_failure(error.what());
    }
    return {};
  }

  void list() {
    for (int pods_per_page = kPodsPerPage;;) {
      try {
        list_pages(pods_per_page);
        return;
      } catch (const AnswerTooLarge&) {
        // The server's cache ignores `limit`, so first retry without the cache. Then try smaller
        // pages.
        if (std::exchange(may_use_cache_, false)) continue;
        if (pods_per_page == 1) throw;
        pods_per_page /= 10;
      }
    }
  }

  void list_pages(int pods_per_page) {
    const ApiClient::Query base{{"fieldSelector", selector_},
                                {"limit", std::to_string(pods_per_page)}};
    ApiClient::Query query = base;
    // Prefer the server's cache, which has an index by node. Without the cache, an older server
    // reads every pod of the cluster. The cache can be stale, so it is used again only after a
    // watch has made progress.
    if (may_use_cache_) query.emplace("resourceVersion", "0");
    std::set<std::string> listed;
    for (int pages = 0; pages < kMaxPages; ++pages) {
      std::string body;
      client_.get(kPodsPath, query, kListTimeout,
                  [&](std::string_view piece) { append_within(body, piece, kMaxPageBytes); });
      may_use_cache_ = false;
      const PodPage page = reader_.page(body);
      for (const Pod& pod : page.pods) {
        table_.update(pod, Clock::now());
        if (!pod.is_finished && listed.size() < PodTable::kMaxPods) listed.insert(pod.api_uid);
      }
      if (page.continue_token.empty()) {
        table_.end_all_but(listed, Clock::now());
        resource_version_ = page.resource_version;
        log::info(fmt::format("the API server lists {} unfinished pods with {}", listed.size(),
                              selector_));
        return;
      }
      query = base;
      query.emplace("continue", page.continue_token);
    }
    throw Error(fmt::format("its list has more than {} pages", kMaxPages));
  }

  void watch() {
    // Each watch has a random length, so that nodes that started together do not reconnect
    // together.
    const auto length =
        std::chrono::ceil<std::chrono::seconds>(backoff_.half_to_all_of(kLongestWatch));
    const ApiClient::Query query{{"fieldSelector", selector_},
                                 {"watch", "true"},
                                 {"resourceVersion", resource_version_},
                                 {"allowWatchBookmarks", "true"},
                                 {"timeoutSeconds", std::to_string(length.count())}};
    const Time started = Clock::now();
    std::string line;
    client_.get(kPodsPath, query, length + kListTimeout, [&](std::string_view piece) {
      // Clear the version while this piece is parsed. If parsing throws, the next attempt lists the
      // pods, since a watch from the same version would bring the same event again.
      std::string resume_from = std::exchange(resource_version_, {});
      for (size_t end = 0; (end = piece.find('\n')) != piece.npos; piece.remove_prefix(end + 1)) {
        append_within(line, piece.substr(0, end), kMaxEventBytes);
        if (line.empty()) continue;
        const PodEvent event = reader_.event(std::exchange(line, {}));
        apply(event);
        if (!event.resource_version.empty()) resume_from = event.resource_version;
      }
      append_within(line, piece, kMaxEventBytes);
      resource_version_ = std::move(resume_from);
    });
    if (Clock::now() - started > Backoff::kLongest) note_progress();
  }

  void apply(const PodEvent& event) {
    if (event.type == "ERROR") throw ApiRefusal(event.error_code, event.error_message);
    const Time now = Clock::now();
    if (event.type != "BOOKMARK") table_.update(event.pod, now);
    if (event.type == "DELETED") table_.end(event.pod, now);
    note_progress();
  }

  void note_progress() {
    table_.forget_expired(Clock::now());
    backoff_.reset();
    may_use_cache_ = true;
    if (!std::exchange(last_failure_, {}).empty()) log::info("watching pods again");
  }

  void note_failure(const std::string& cause) {
    if (stop_.stop_requested() || cause == last_failure_) return;
    last_failure_ = cause;
    log::warn(fmt::format("new pods go unnamed until the API server at {} can be watched: {}",
                          address_, cause));
  }

  const std::stop_token stop_;
  const ApiClient client_;
  const std::string address_;
  const std::string selector_;
  const PodReader& reader_;
  PodTable& table_;
  Backoff backoff_{std::random_device()()};
  std::string resource_version_;  // where to watch from; empty when a list is needed
  bool may_use_cache_ = true;     // whether a list may come from the server's cache
  std::string last_failure_;
};

}  // namespace

void watch_pods(const std::stop_token& stop, const ApiServer& server, const std::string& node_name,
                const PodReader& reader, PodTable& table) {
  PodWatcher(stop, server, node_name, reader, table).run();
}

}  // namespace pmuscope
