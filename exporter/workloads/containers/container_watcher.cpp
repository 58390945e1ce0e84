#include "workloads/containers/container_watcher.h"

#include <fmt/core.h>

#include <utility>

#include "base/clocks.h"
#include "base/log.h"
#include "workloads/api/backoff.h"
#include "workloads/api/object_splitter.h"

namespace pmuscope {
namespace {

constexpr std::chrono::seconds kEngineListTimeout{30};

// An inspection delays the events. So after one times out, no container is inspected for a while.
constexpr std::chrono::seconds kInspectionTimeout{5};
constexpr std::chrono::minutes kInspectionPause{1};

// Events are replayed from this long before the list, to name containers that have already ended.
constexpr std::chrono::seconds kEventReplay{60};

// An overloaded engine drops events, so the containers are listed again at this interval.
constexpr std::chrono::minutes kRelistTime{10};

// Returns how many objects were too large. The paths have no API version, because no one version is
// accepted by every engine. The fields that are read are the same in all versions.
size_t get_objects(const ApiClient& engine, const std::string& path, Duration idle_timeout,
                   const std::function<void(std::string_view)>& take) {
  ObjectSplitter objects(take);
  engine.get(path, {}, idle_timeout, [&](std::string_view piece) { objects.add(piece); });
  return objects.skipped_count();
}

class ContainerWatcher {
 public:
  ContainerWatcher(const std::stop_token& stop, const std::string& socket, ContainerTable& table)
      : stop_(stop), socket_(socket), client_(EngineSocket{socket}, stop), table_(table) {}

  void run() {
    while (!stop_.stop_requested()) {
      try {
        const auto since = static_cast<int64_t>(unix_seconds_at(Clock::now() - kEventReplay));
        list();
        watch(since);
      } catch (const std::exception& error) {
        note_failure(error.what());
      }
      system_clocks().sleep(backoff_.next(), stop_);
    }
  }

 private:
  void list() {
    std::map<std::string, Container> listed;
    note_too_large(list_containers(client_, [&](const Container& container) {
      if (listed.size() < ContainerTable::kMaxContainers) listed.emplace(container.id, container);
    }));
    std::set<std::string> ids;
    for (const auto& [id, container] : listed) ids.insert(id);
    // Update which containers are running before adding any, so that only stopped ones are evicted.
    table_.stop_all_but(ids);
    for (const std::string& id : ids) table_.set_running(id, true);
    for (auto& [id, container] : listed) {
      remember(std::move(container));
      table_.set_running(id, true);
    }
    log::debug(fmt::format("the engine at {} lists {} containers", socket_, ids.size()));
  }

  void watch(int64_t since_unix_seconds) {
    const ApiClient::Query query{{"since", std::to_string(since_unix_seconds)},
                                 {"filters", R"({"type":["container"]})"}};
    ObjectSplitter events([this](std::string_view text) {
      if (const auto event = read_container_event(text)) apply(*event);
      note_progress();
    });
    const Time started = Clock::now();
    const auto is_time_to_list = [&] { return Clock::now() - started >= kRelistTime; };
    try {
      client_.get("/events", query, kRelistTime, [&](std::string_view piece) {
        events.add(piece);
        note_too_large(events.skipped_count());
        if (is_time_to_list()) throw Error("the watch is over");
      });
      throw Error("it ended its stream of events");
    } catch (const Error&) {
      // Reset the backoff only if the stream stayed open for a while. Receiving events proves
      // nothing, since a stream that fails at once still begins with the replayed events.
      if (Clock::now() - started > Backoff::kLongest) {
        backoff_.reset();
        note_progress();
      }
      if (!is_time_to_list()) throw;
    }
  }

  void apply(const ContainerEvent& event) {
    const Container& container = event.container;
    if (event.kind == ContainerEvent::kEnded) return table_.set_running(container.id, false);
    remember(container);
    if (event.kind == ContainerEvent::kStarted) table_.set_running(container.id, true);
  }

  void remember(Container container) {
    // Only a container's name can change. Keep the image as first seen, since its tag may have
    // moved.
    const std::optional<Container> known = table_.find(container.id);
    const bool has_image = known && !known->image_id.empty() && !needs_inspection(*known);
    if (has_image || needs_inspection(container)) {
      if (const std::optional<Container> better = has_image ? known : inspect(container.id)) {
        container.image = better->image;
        container.image_id = better->image_id;
      }
    }
    table_.put(container);
  }

  std::optional<Container> inspect(const std::string& id) {
    std::optional<Container> found;
    if (Clock::now() < next_inspection_) return found;
    try {
      get_objects(client_, "/containers/" + id + "/json", kInspectionTimeout,
                  [&](std::string_view text) { found = read_inspected_container(text); });
    } catch (const ApiRefusal& refusal) {
      // Usually the container is already gone.
      log::debug(fmt::format("cannot inspect container {}: status {}", id, refusal.status));
    } catch (const Error& error) {
      log::debug(fmt::format("cannot inspect container {}: {}", id, error.what()));
      next_inspection_ = Clock::now() + kInspectionPause;
    }
    return found;
  }

  void note_too_large(size_t count) {
    if (count == 0 || std::exchange(has_warned_of_size_, true)) return;
    log::warn(fmt::format(
        "a container goes unnamed, because the engine at {} describes it in over {} MiB; give it "
        "fewer labels",
        socket_, ObjectSplitter::kMaxObjectBytes >> 20));
  }

  void note_progress() {
    if (!std::exchange(last_failure_, {}).empty()) log::info("watching containers again");
  }

  void note_failure(const std::string& cause) {
    if (stop_.stop_requested() || cause == last_failure_) return;
    last_failure_ = cause;
    log::warn(fmt::format("new containers go unnamed until the engine at {} can be watched: {}",
                          socket_, cause));
  }

  const std::stop_token stop_;
  const std::string socket_;
  const ApiClient client_;
  ContainerTable& table_;
  Backoff backoff_{std::random_device()()};
  Time next_inspection_{};
  std::string last_failure_;
  bool has_warned_of_size_ = false;
};

}  // namespace

size_t list_containers(const ApiClient& engine, const std::function<void(const Container&)>& take) {
  return get_objects(engine, "/containers/json", kEngineListTimeout, [&](std::string_view text) {
    const std::optional<Container> container = read_listed_container(text);
    if (!container) {
      throw Error(
          "its answer is not a list of containers; give the socket of Docker's or Podman's API");
    }
    take(*container);
  });
}

void watch_containers(const std::stop_token& stop, const std::string& socket,
                      ContainerTable& table) {
  ContainerWatcher(stop, socket, table).run();
}

}  // namespace pmuscope
