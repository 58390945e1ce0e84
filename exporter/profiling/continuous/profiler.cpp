#include "profiling/continuous/profiler.h"

#include <malloc.h>

#include <algorithm>
#include <random>

#include "base/capabilities.h"
#include "base/log.h"
#include "profiling/formats/hotspots.h"
#include "profiling/symbolizer/service/main_loop.h"

namespace pmuscope {
namespace {

constexpr uint64_t kHostPidNamespace = 0xeffffffc;
constexpr size_t kMaxLoggedNotes = 64;  // tenants decide which releases there are

Duration retention_of(const ProfilerOptions& options) {
  return options.retention.value_or(std::chrono::hours(options.directory.empty() ? 1 : 24));
}

std::vector<SeriesEvent> series_events(const std::vector<ProfiledEvent>& profiled) {
  std::vector<SeriesEvent> events;
  events.reserve(profiled.size());
  for (const ProfiledEvent& each : profiled) events.push_back({each.event, each.is_clock});
  return events;
}

std::vector<QueryableEvent> queryable_events(const ProfileSources& sources) {
  std::vector<QueryableEvent> events;
  for (const ProfiledEvent& profiled : sources.events) {
    const PlannedEvent& event = sources.plan.events[profiled.event];
    events.push_back({event.name, event.stem, profiled.is_clock});
  }
  return events;
}

std::vector<std::string> stems_of(const std::vector<QueryableEvent>& events) {
  std::vector<std::string> stems(events.size());
  std::ranges::transform(events, stems.begin(), &QueryableEvent::stem);
  return stems;
}

}  // namespace

std::unique_ptr<StackDirectory> open_stack_directory(const ProfilerOptions& options) {
  if (options.directory.empty()) return nullptr;
  return std::make_unique<StackDirectory>(options.directory, options.most_disk_mebibytes << 20,
                                          retention_of(options));
}

std::vector<std::string> obstacles_to_symbolization() {
  std::vector<std::string> obstacles;
  if (!std::ranges::all_of(symbolizer_capabilities(), has_capability)) {
    obstacles.emplace_back(
        "--profile cannot name all code; run as root, or add CAP_SYS_PTRACE, CAP_DAC_READ_SEARCH, "
        "CAP_SYSLOG and CAP_CHECKPOINT_RESTORE (Helm: profile.enabled=true)");
  }
  if (own_pid_namespace() != kHostPidNamespace) {
    obstacles.emplace_back(
        "--profile names only the code of processes in this pid namespace; run on the host, or in "
        "a container with the host's pids (Helm: profile.enabled=true)");
  }
  return obstacles;
}

ProfileSources profile_sources(Engine& engine, ContinuousSampler& sampler,
                               const SymbolizerLauncher& launcher) {
  return {.plan = engine.plan(),
          .events = sampler.events(),
          .lost_samples = [&sampler] { return sampler.lost_samples(); },
          .charge_symbolizer =
              [&sampler](double seconds) { return sampler.charge_symbolizer(seconds); },
          .note_sample_cost = std::bind_front(&ContinuousSampler::note_sample_cost, &sampler),
          .label_of = [&engine](uint64_t cgroup_id) { return engine.label_of(cgroup_id); },
          .start_symbolizer =
              [&] {
                sampler.report_processes_again();
                return launcher.start(sampler.samples_fd(), sampler.notices_fd(),
                                      sampler.walks_fd());
              }};
}

Profiler::Profiler(Clocks& clocks, const ProfilerOptions& options, const ProfileSources& sources,
                   const NameDirectory& names, StackDirectory* directory)
    : clocks_(clocks),
      retention_(retention_of(options)),
      label_of_(sources.label_of),
      lost_samples_(sources.lost_samples),
      note_sample_cost_(sources.note_sample_cost),
      names_(names),
      events_(queryable_events(sources)),
      series_(clocks, series_events(sources.events), options.max_functions),
      directory_(directory),
      store_({stems_of(events_), retention_, options.most_mebibytes << 20, std::random_device()(),
              directory},
             clocks_.unix_now()),
      stepped_second_(static_cast<int64_t>(clocks_.unix_now())),
      client_(clocks, sources.events.size(),
              {sources.start_symbolizer, sources.charge_symbolizer,
               [this](const StackBatch& batch) { take(batch); },
               [this](const auto& outage) { step_store(outage); }}) {}

void Profiler::start() {
  if (directory_) {
    writer_.start([this] {
      directory_->write_queued(clocks_.unix_now());
      return ControlThread::Next{Clock::now() + std::chrono::hours(1)};  // or when it is woken
    });
  }
  client_.start();
}

void Profiler::save() {
  if (!directory_) return;
  client_.catch_up({});
  store_.save(clocks_.unix_now());
  directory_->write_queued(clocks_.unix_now());
}

void Profiler::take(const StackBatch& batch) {
  note_sample_cost_(batch.cgroup_id, batch.sample_seconds);
  for (const std::string& note : notes_on_runtimes(batch.profile)) {
    if (logged_.size() < kMaxLoggedNotes && logged_.insert(note).second) log::warn(note);
  }
  StackOwner owner{std::string(kOther), std::string(kOther)};
  if (const SharedLabel label = label_of_(batch.cgroup_id)) {
    const CgroupNames names = names_.names(label->text);
    owner = {label->text, names.workload,  names.pod_namespace,
             names.pod,   names.container, names.revision};
    const std::scoped_lock lock(series_mutex_);
    series_.add(owner.cgroup, batch.profile, clocks_.now());
  }
  store_.add(owner, batch.profile, clocks_.unix_now());
}

void Profiler::step_store(const std::optional<SymbolizerClient::Outage>& outage) {
  const double now = clocks_.unix_now();
  const auto second = static_cast<int64_t>(now);
  std::optional<Gap> gap;
  if (outage)
    gap = {static_cast<int64_t>(clocks_.unix_seconds_at(outage->since)), second + 1, outage->cause};
  const bool is_down = outage && outage->is_certain;
  store_.suspect_gap(is_down ? std::nullopt : gap);

  // While no symbolizer reads the ring, it goes without saying that the ring is full.
  const uint64_t lost = lost_samples_();
  if (gap && is_down) {
    store_.add_gap(*gap);
  } else if (lost != lost_) {
    store_.add_gap({stepped_second_, second + 1, GapCause::kLost});
  }
  lost_ = lost;
  stepped_second_ = second;
  if (store_.step(now)) writer_.wake();
}

double Profiler::kept_since() const {
  return std::max(store_.kept_since(), clocks_.unix_now() - to_seconds(retention_));
}

ProfileTotals Profiler::totals(const Report& report) {
  const std::scoped_lock lock(series_mutex_);
  ProfileTotals totals = series_.update(report.snapshot, report.time);
  client_.describe(totals);
  totals.stack_bytes = store_.bytes();
  if (directory_) totals.disk = directory_->health();
  totals.stacks_since = kept_since();
  totals.lost_samples = lost_samples_();
  return totals;
}

std::string Profiler::query(const std::map<std::string, std::string>& parameters, Format format,
                            const std::stop_token& stop) {
  QueryResult result{parse_profile_query(
      parameters, {events_, clocks_.unix_now(), kept_since(), format == Format::kPprof})};
  const ProfileQuery& asked = result.query;
  const auto end =
      static_cast<double>(std::max(asked.selection.to, asked.base ? asked.base->to : 0));
  clocks_.sleep(from_seconds(end - clocks_.unix_now()), stop);
  const auto refuse_if_cancelled = [&] {
    if (!stop.stop_requested()) return;
    throw Refusal(503,
                  "the request was cancelled, because the exporter is stopping or the client has "
                  "closed its side of the connection");
  };
  refuse_if_cancelled();
  if (end > clocks_.unix_now() - kLateSeconds) client_.catch_up(stop);

  const bool needs_disk =
      store_.needs_disk(asked.selection) || (asked.base && store_.needs_disk(*asked.base));
  const std::scoped_lock answering(needs_disk ? disk_answer_mutex_ : answer_mutex_);
  refuse_if_cancelled();
  result.found = store_.select(asked.selection, stop);
  if (asked.base) result.base = store_.select(*asked.base, stop);
  refuse_if_cancelled();
  std::string body = format == Format::kPprof ? result_to_pprof(std::move(result))
                                              : result_to_flame_graph(std::move(result));
  ::malloc_trim(0);
  return body;
}

}  // namespace pmuscope
