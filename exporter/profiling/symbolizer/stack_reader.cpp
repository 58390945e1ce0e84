#include "profiling/symbolizer/stack_reader.h"

#include <malloc.h>

#include <cmath>
#include <fstream>

#include "base/file.h"
#include "base/text.h"
#include "profiling/formats/labelling.h"

namespace pmuscope {
namespace {

// A new cgroup's first batches come sooner. One that is costly to name has them less often.
constexpr Duration kBatchTime = std::chrono::seconds(10);
constexpr Duration kSlowBatchTime = std::chrono::seconds(30);
constexpr Duration kCgroupLife = std::chrono::minutes(2);
// All files are closed this often, as one that is shared may hold an ended container's root.
constexpr Duration kCodeLife = std::chrono::minutes(5);

// Of the allowance. The price of samples keeps to it on average, and these are the hard limits.
constexpr double kCgroupShare = 0.3;
constexpr double kWholeShare = 1.2;

std::string loaded_modules() {
  const std::string text = read_kernel_file("/proc/modules").value_or("");
  std::string modules;
  for (const std::string_view line : split(text, '\n')) {
    modules.append(line.substr(0, line.find(' '))).append(line.substr(line.rfind(" 0x") + 1));
  }
  return modules;
}

}  // namespace

StackReader::StackReader(const Clocks& clocks, uint32_t seed, Send send)
    : clocks_(clocks),
      random_(seed),
      send_(std::move(send)),
      sources_{
          .kernel =
              [this](AddressNames& names) { return kernel_ && kernel_->name_addresses(names); },
          .reads_lines = false} {
  read_kernel_symbols();
  cpu_seconds_ = reader_cpu_seconds(clocks_);
}

void StackReader::read_kernel_symbols() {
  std::string modules = loaded_modules();
  if (kernel_ && modules == modules_) return;
  modules_ = std::move(modules);
  std::ifstream kallsyms("/proc/kallsyms");
  kernel_.emplace(kallsyms);
}

void StackReader::add(ProfileSample& taken) {
  const Time now = clocks_.now();
  Cgroup& cgroup = cgroups_[taken.cgroup_id];
  if (cgroup.recorded.empty() && cgroup.unread.empty()) cgroup.began = now;
  cgroup.last_sample = now;
  if (std::isinf(allowance_)) cgroup.credit.earn(0, allowance_);
  const double unix_seconds = clocks_.unix_seconds_at(Time(Duration(taken.sample.time_ns)));
  taken.sample.tag = SampleTag{taken.event, static_cast<uint32_t>(unix_seconds)}.packed();

  const bool reads = !cgroup.credit.is_spent() && !credit_.is_spent();
  if (reads) {
    const uint64_t odds = cgroup.credit.odds();
    if (random_() % odds != 0) return;
    taken.sample.weight *= odds;
  }
  Unread& sum = (reads ? cgroup.recorded : cgroup.unread)[taken.sample.tag];
  ++sum.count;
  sum.weight += taken.sample.weight;
  if (!reads) return;
  const double began = clocks_.cpu_seconds();
  try {
    code_->look_at(taken);
    if (!cgroup.recorder) cgroup.recorder.emplace(code_->files(), code_->tables(), false);
    cgroup.recorder->add_sample(taken.sample);
  } catch (const std::bad_alloc&) {
    cgroup.credit.spend(1);
  }
  cgroup.credit.spend(clocks_.cpu_seconds() - began);
}

void StackReader::send_batch(uint64_t id, Cgroup& cgroup) {
  if (cgroup.recorded.empty() && cgroup.unread.empty()) return;
  const double began = reader_cpu_seconds(clocks_);
  StackBatch batch{id};
  try {
    if (cgroup.recorder) {
      const Profile profile =
          name_recording(cgroup.recorder->take(), code_->files(), sources_).profile;
      batch.stacks = label_stacks(profile, OwnCode(profile, {}));
      cgroup.recorded.clear();
    }
  } catch (const std::bad_alloc&) {
    cgroup.credit.spend(1);
  }
  cgroup.recorder.reset();

  uint64_t unread = 0;
  auto& [labels, stacks] = batch.stacks;
  const auto mark = static_cast<uint32_t>(labels.size());
  labels.push_back({"[unknown]"});
  labels.push_back({"[over budget]", "", StackLabel::Kind::kCutShort});
  for (auto* sums : {&cgroup.recorded, &cgroup.unread}) {
    for (const auto& [tag, sum] : std::exchange(*sums, {})) {
      stacks.push_back({{mark, mark + 1}, sum.count, sum.weight, tag});
      unread += sum.count;
    }
  }
  cgroup.batch_time = std::min(2 * cgroup.batch_time, kBatchTime);
  cgroup.credit.spend(reader_cpu_seconds(clocks_) - began);
  send_(std::move(batch), unread);
}

void StackReader::send_all() {
  for (auto& [id, cgroup] : cgroups_) send_batch(id, cgroup);
}

void StackReader::step(double allowance, bool hurry) {
  const Time now = clocks_.now();
  const double elapsed = to_seconds(now - std::exchange(stepped_at_, now));
  allowance_ = allowance;
  credit_.earn(elapsed, kWholeShare * allowance);
  for (auto& [id, cgroup] : cgroups_) {
    cgroup.credit.earn(elapsed, kCgroupShare * allowance);
    const bool saves = cgroup.credit.is_low() || credit_.is_low();
    const Duration due = saves ? kSlowBatchTime : hurry ? Duration() : cgroup.batch_time;
    if (now >= cgroup.began + due) send_batch(id, cgroup);
  }
  std::erase_if(cgroups_, [&](const auto& entry) {
    return now > entry.second.last_sample + kCgroupLife && !entry.second.credit.is_spent();
  });
  if (now > renewed_at_ + kCodeLife) {
    send_all();
    renewed_at_ = now;
    code_.reset();
    ::malloc_trim(0);
    code_ = std::make_unique<LiveCode>(clocks_);
    read_kernel_symbols();
  }
  code_->tidy();
  const double before = std::exchange(cpu_seconds_, reader_cpu_seconds(clocks_));
  credit_.spend(cpu_seconds_ - before);
}

}  // namespace pmuscope
