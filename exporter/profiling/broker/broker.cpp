#include "profiling/broker/broker.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/capabilities.h"
#include "base/file.h"
#include "base/text.h"
#include "profiling/broker/untrusted_file.h"
#include "profiling/runtimes/registry.h"
#include "profiling/stack/mappings.h"
#include "profiling/symbols/byte_reader.h"
#include "profiling/symbols/code_file.h"

namespace pmuscope {
namespace {

// Tenants decide how many files there are. kPastFileLimit quotes this limit.
constexpr rlim_t kMaxHeldFiles = 8192;
constexpr rlim_t kBrokersOwnDescriptors = 32;
// The kernel reports a process that is still being sampled again every few seconds.
constexpr Duration kSampledLife = std::chrono::minutes(1);

int descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min(limit.rlim_cur - kBrokersOwnDescriptors, kMaxHeldFiles));
}

Broker::Answer failure(BrokerStatus status) { return {{.status = status}}; }

Broker::Answer lending(Fd file) {
  return file ? Broker::Answer{.lent = std::move(file)} : failure(BrokerStatus::kMissing);
}

// A symbolizer that names a process which has ended gets this directory, where nothing is found.
constexpr const char* kNoProcess = "/proc/0";

// The start of an ELF header is the same for both word sizes. Returns nothing for any other file.
std::optional<uint16_t> elf_type_of(const Fd& file) {
  const std::string start = read_part(file, 0, std::min<uint64_t>(facts_of(file).size, 18));
  if (!start.starts_with(ELFMAG)) return std::nullopt;
  return ByteReader(start, EI_NIDENT).read<uint16_t>();
}

// A runtime maps its jitdump as code, so that profilers find it.
bool is_jitdump(const Fd& file) {
  return ByteReader(read_part(file, 0, sizeof(kJitdumpMagic))).read<uint32_t>() == kJitdumpMagic;
}

std::string parent_of(const std::filesystem::path& path) {
  return path.lexically_normal().parent_path();
}

}  // namespace

Broker::Broker(const BrokerOptions& options)
    : options_(options),
      descriptor_limit_(descriptor_limit()),
      sampled_(options.is_continuous ? kSampledLife : Duration::max()),
      code_files_(options.is_continuous ? kSampledLife : Duration::max()),
      own_root_(open_root("/proc/self")) {}

void Broker::note_sampled(const SampledProcess& process) {
  const std::scoped_lock lock(mutex_);
  // The parent stands in for a process that has ended before it could be looked at.
  const Duration now = clock_time(CLOCK_BOOTTIME);
  const Sampled* parent = sampled_.find(process.parent.pid);
  if (process.parent.pid != 0 && !(parent && parent->identity.start_ns == process.parent.start_ns))
    sampled_.add(process.parent.pid, {process.parent, process.uid, true, now});
  sampled_.add(process.self.pid, {process.self, process.uid, false, now});
}

// The process's directory in /proc.
std::string Broker::directory_of(const Sampled& process) {
  std::string directory = fmt::format("/proc/{}", process.identity.pid);
  const auto ticks = parse_integer<int64_t>(read_stat_field(directory, StatField::kStartTime));
  const Duration tick = Duration(std::chrono::seconds(1)) / ::sysconf(_SC_CLK_TCK);
  if (ticks && *ticks * tick > process.noted_at) return kNoProcess;

  // Once the main thread has ended, only the directories of the other threads show the process.
  char target = 0;
  if (::readlink((directory + "/root").c_str(), &target, 1) > 0 || errno != ENOENT)
    return directory;
  std::error_code error;
  std::filesystem::directory_iterator thread(directory + "/task", error);
  for (; thread != std::filesystem::directory_iterator(); thread.increment(error)) {
    std::string other = "/proc/" + thread->path().filename().string();
    if (other != directory) return other;
  }
  return directory;
}

void Broker::note_code_file(uint64_t device, uint64_t inode) {
  const std::scoped_lock lock(mutex_);
  code_files_.add({device, inode}, true);
}

std::shared_ptr<const Broker::Held> Broker::find(uint64_t handle) {
  const std::scoped_lock lock(mutex_);
  const auto found = held_.find(handle);
  return found == held_.end() ? nullptr : found->second;
}

// Closing a file can block too. So one thread closes all files of a device, without the lock.
void Broker::close(uint64_t handle) {
  std::unique_lock lock(mutex_);
  auto entry = held_.extract(handle);
  if (!entry) return;
  const auto [queue, is_ours] = closing_.try_emplace(entry.mapped()->device);
  queue->second.push_back(std::move(entry.mapped()));
  if (!is_ours) return;
  while (!queue->second.empty()) {
    auto closed = std::exchange(queue->second, {});
    lock.unlock();
    closed.clear();
    lock.lock();
  }
  closing_.erase(queue);
}

// Processes share the descriptors of their root.
std::shared_ptr<const Broker::Root> Broker::open_root(const std::string& proc_directory) {
  Root root{.directory =
                Fd(::open((proc_directory + "/root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC))};
  struct statx status {};
  if (!root.directory || ::statx(root.directory.get(), "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC,
                                 STATX_INO | STATX_MNT_ID, &status) != 0) {
    return nullptr;
  }
  const RootIdentity key{status.stx_mnt_id,
                         uint64_t{status.stx_dev_major} << 32 | status.stx_dev_minor,
                         status.stx_ino};
  root.identity = key;
  if (!options_.is_continuous)
    root.mount_namespace = Fd(::open((proc_directory + "/ns/mnt").c_str(), O_RDONLY | O_CLOEXEC));
  const std::scoped_lock lock(mutex_);
  if (roots_.size() > 2 * roots_when_swept_) {
    std::erase_if(roots_, [](const auto& entry) { return entry.second.expired(); });
    roots_when_swept_ = roots_.size();
  }
  std::shared_ptr<const Root> held = roots_[key].lock();
  if (!held && root.directory.get() < descriptor_limit_)
    roots_[key] = held = std::make_shared<Root>(std::move(root));
  return held;
}

// Returns the lines of a process's maps that describe code, and notes their files.
std::string Broker::read_code_lines(const std::string& proc_directory) {
  std::string lines = code_lines(read_kernel_file(proc_directory + "/maps").value_or(""));
  for (const Mapping& mapping : parse_maps(lines)) {
    if (mapping.inode != 0) note_code_file(mapping.device, mapping.inode);
  }
  return lines;
}

bool Broker::is_code_file(const BrokerRequest& request, const Sampled& process) {
  const auto is_noted = [&] {
    const std::scoped_lock lock(mutex_);
    return code_files_.find({request.device, request.inode}) != nullptr;
  };
  if (is_noted()) return true;
  read_code_lines(directory_of(process));
  return is_noted();
}

Broker::Answer Broker::describe(const BrokerRequest& request) {
  auto held = std::make_shared<Held>();
  {
    const std::scoped_lock lock(mutex_);
    const Sampled* sampled = sampled_.find(static_cast<uint32_t>(request.pid));
    if (!sampled) return failure(BrokerStatus::kRefused);
    held->process = *sampled;
  }
  const Sampled process = held->process.value_or(Sampled());
  Answer answer;
  if (options_.is_continuous && request.handle == 0)
    answer.lent = Fd(static_cast<int>(::syscall(SYS_pidfd_open, process.identity.pid, 0)));

  // Read the root and the maps. Another start of the stack shows that an exec came in between.
  const std::string directory = directory_of(process);
  errno = 0;
  held->root = open_root(directory);
  if (!held->root && (errno == EACCES || errno == EPERM))
    answer.reply.status = BrokerStatus::kDenied;
  answer.bytes = read_code_lines(directory);
  if (request.offset != 0 &&
      read_stat_field(directory, StatField::kStackStart) != std::to_string(request.offset)) {
    answer.bytes.clear();
  }
  answer.bytes.resize(std::min(answer.bytes.size(), kMaxMapsBytes));
  answer.reply.time_ns = monotonic_ns();
  answer.reply.facts.size = answer.bytes.size();
  if (answer.bytes.size() > kMaxReplyBytes) held->long_maps = std::exchange(answer.bytes, {});
  held->long_maps.shrink_to_fit();

  // The process may have given up root since its sample, but must not gain rights by running su.
  if (options_.annotates && held->root && !process.is_only_a_parent) {
    held->user = user_in_status(read_kernel_file(directory + "/status").value_or(""));
    if (held->user && process.uid != 0 && process.uid != held->user->uid) held->user.reset();
  }

  const std::shared_ptr<const Held> earlier = find(request.handle);
  if (earlier && !held->root) held->root = earlier->root;
  answer.reply.has_root = held->root != nullptr;
  if (held->root) answer.reply.root = held->root->identity;
  answer.reply.has_user = held->user.has_value();
  const std::scoped_lock lock(mutex_);
  if (request.handle == 0) {
    held_[answer.reply.handle = ++last_handle_] = held;
  } else if (earlier && held_.contains(request.handle)) {
    held_[request.handle] = held;
  }
  return answer;
}

Broker::Answer Broker::hold(Fd file, const BrokerRequest& request, std::string directory,
                            uint64_t family) {
  if (!file) return failure(BrokerStatus::kMissing);
  if (file.get() >= descriptor_limit_ / (request.is_optional != 0 ? 2 : 1))
    return failure(BrokerStatus::kTooManyFiles);
  struct statfs system {};
  ::fstatfs(file.get(), &system);
  Answer answer{{.facts = facts_of(file), .is_elf = elf_type_of(file).has_value()}};
  answer.reply.facts.file_system = system.f_type;
  const uint64_t device = device_of(file);
  const auto held = std::make_shared<Held>(Held{.file = std::move(file),
                                                .opened_by = request.call,
                                                .file_system = answer.reply.facts.file_system,
                                                .device = device,
                                                .is_elf = answer.reply.is_elf != 0,
                                                .directory = std::move(directory),
                                                .family = family});
  const std::scoped_lock lock(mutex_);
  held_[answer.reply.handle = ++last_handle_] = held;
  return answer;
}

Broker::Answer Broker::open_mapped(const BrokerRequest& request, const std::string& path,
                                   const Sampled& process, const Root* root) {
  if (!is_code_file(request, process)) return failure(BrokerStatus::kRefused);
  // The symbolizer shares a file between tenants by its device and inode, so a file that is merely
  // at the right path will not do.
  Fd found;
  const auto keep = [&](Fd file) {
    if (file && is_mapped_as(file, request.device, request.inode)) found = std::move(file);
    return static_cast<bool>(found);
  };
  // The links in /proc reach deleted files too, but only while the process is alive. A path from
  // /proc/PID/maps of a chrooted process starts at our own root.
  if (root && keep(open_in_root(root->directory, path)))
    return hold(std::move(found), request, parent_of(path));
  const std::string directory = directory_of(process);
  if (keep(open_proc_link(fmt::format("{}/map_files/{:x}-{:x}", directory, request.offset,
                                      request.offset + request.size))) ||
      keep(open_proc_link(directory + "/exe")) ||
      (own_root_ && keep(open_in_root(own_root_->directory, path)))) {
    std::string real_directory = parent_of(path_of_descriptor(found));
    return hold(std::move(found), request, std::move(real_directory));
  }
  const bool lacks_right = path.ends_with(kDeletedMark) &&
                           !has_capability(CAP_CHECKPOINT_RESTORE) &&
                           !has_capability(CAP_SYS_ADMIN);
  return failure(lacks_right ? BrokerStatus::kDeleted : BrokerStatus::kMissing);
}

Broker::Answer Broker::open_debug_file(const BrokerRequest& request, const std::string& path,
                                       const Held* code, const Root* root) {
  std::string directory = parent_of(path);
  const bool is_central = (directory + "/").starts_with(std::string(kDebugRoot) + "/");
  if (directory.ends_with("/.debug")) directory = parent_of(directory);
  if (!is_central && !(code && code->is_elf && !directory.empty() && code->directory == directory))
    return failure(BrokerStatus::kRefused);
  const std::string normal = std::filesystem::path(path).lexically_normal();
  Fd file = root ? open_in_root(root->directory, normal, LastLink::kFollow) : Fd();
  if (file && elf_type_of(file).value_or(ET_CORE) == ET_CORE) file = {};
  return hold(std::move(file), request);
}

Broker::Answer Broker::open_memory(const BrokerRequest& request, const Held& process) {
  // The descriptor stays with the program that the process runs now, so that is checked afterwards.
  const std::string directory = directory_of(process.process.value_or(Sampled()));
  const uint64_t family = family_of(directory);
  errno = 0;
  Fd memory = open_proc_link(directory + "/mem");
  if (!memory && (errno == EACCES || errno == EPERM)) return failure(BrokerStatus::kDenied);
  const auto runs_a_runtime = [&] {
    return std::ranges::any_of(parse_maps(read_code_lines(directory)),
                               [](const Mapping& each) { return kind_of_runtime_in(each.path); });
  };
  if (!process.user && !runs_a_runtime()) return failure(BrokerStatus::kRefused);
  if (family_of(directory) != family) return failure(BrokerStatus::kMissing);
  return hold(std::move(memory), request, {}, family);
}

Broker::Answer Broker::open(const BrokerRequest& request, const std::string& path) {
  const std::shared_ptr<const Held> held = find(request.handle);
  const std::shared_ptr<const Held> in = find(request.root);
  const Root* root = request.root == 0 ? own_root_.get() : in ? in->root.get() : nullptr;
  if (request.call == BrokerCall::kOpenDebugFile)
    return open_debug_file(request, path, held.get(), root);

  if (!held || !held->process) return failure(BrokerStatus::kRefused);
  const ProcessIdentity& identity = held->process->identity;
  switch (request.call) {
    case BrokerCall::kOpenMapped:
      return open_mapped(request, path, *held->process, root);
    case BrokerCall::kOpenPerfMap:
      return hold(root ? open_in_root(root->directory, perf_map_path(identity)) : Fd(), request);
    case BrokerCall::kOpenSource:
      if (!held->user || !held->root) return failure(BrokerStatus::kRefused);
      return hold(open_as_user(*held->user, held->root->directory, path), request);
    default:
      return open_memory(request, *held);
  }
}

Broker::Answer Broker::use(const BrokerRequest& request) {
  const std::shared_ptr<const Held> held = find(request.handle);
  if (!held) return failure(BrokerStatus::kRefused);
  uint64_t size = std::min<uint64_t>(request.size, kMaxReplyBytes);
  if (held->process) {
    const std::string& maps = held->long_maps;
    return {.bytes = maps.substr(std::min<uint64_t>(request.offset, maps.size()), size)};
  }
  // Any file can be mapped as code, and its inode may since have gone to another.
  if (held->opened_by == BrokerCall::kOpenMapped && request.call != BrokerCall::kFacts &&
      !held->is_elf && !is_jitdump(held->file)) {
    return failure(BrokerStatus::kRefused);
  }
  if (held->opened_by == BrokerCall::kOpenMemory) return failure(BrokerStatus::kRefused);
  if (request.call == BrokerCall::kLend) return lending(Fd(::dup(held->file.get())));

  Answer answer{{.facts = facts_of(held->file)}};
  answer.reply.facts.file_system = held->file_system;
  // Reading no more than the stated size keeps us out of procfs, whose files state 0 and can block.
  const uint64_t end = answer.reply.facts.size;
  size = std::min(size, end - std::min(end, request.offset));
  if (size > 0) answer.bytes = read_part(held->file, request.offset, size);
  return answer;
}

Broker::Answer Broker::use_memory(const BrokerRequest& request, std::string_view bytes) {
  const std::shared_ptr<const Held> held = find(request.handle);
  if (!held || held->opened_by != BrokerCall::kOpenMemory) return failure(BrokerStatus::kRefused);
  ByteReader reader(bytes);
  if (request.call == BrokerCall::kSetWalk) {
    const std::scoped_lock lock(mutex_);
    if (!walks_) return failure(BrokerStatus::kRefused);
    walks_->set(held->family, reader.read<pmu_walk>());
    return {{.time_ns = monotonic_ns()}};
  }
  Answer answer{{.time_ns = monotonic_ns()}};
  while (!reader.at_end()) {
    const auto range = reader.read<MemoryRange>();
    if (range.size >= kMaxReplyBytes - answer.bytes.size()) return failure(BrokerStatus::kRefused);
    std::string part = read_part(held->file, range.address, range.size);
    answer.bytes.push_back(part.size() == range.size ? 1 : 0);
    part.resize(range.size);
    answer.bytes += part;
  }
  return answer;
}

void Broker::take_walks(const Fd& table) {
  const std::scoped_lock lock(mutex_);
  walks_.emplace(table);
}

Broker::Answer Broker::answer(const BrokerRequest& request, const std::string& path) {
  using enum BrokerCall;
  switch (request.call) {
    case kDescribe:
      return describe(request);
    case kOpenMapped:
    case kOpenDebugFile:
    case kOpenPerfMap:
    case kOpenSource:
    case kOpenMemory:
      return open(request, path);
    case kRead:
    case kFacts:
    case kLend:
      return use(request);
    case kReadMemory:
    case kSetWalk:
      return use_memory(request, path);
    case kClose:
      close(request.handle);
      return {};
    // The kernel decides whether to show addresses by the rights of whoever opens the file.
    case kLendKernelSymbols:
      return lending(open_proc_link("/proc/kallsyms"));
    case kLendModules:
      return lending(open_proc_link("/proc/modules"));
  }
  return failure(BrokerStatus::kRefused);
}

}  // namespace pmuscope
