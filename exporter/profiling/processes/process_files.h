#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "profiling/broker/brokered_file.h"
#include "profiling/processes/address_spaces.h"
#include "profiling/processes/process.h"
#include "profiling/runtimes/remote_memory.h"

namespace pmuscope {

// Gets the files of sampled processes from the broker. Processes that map the same file share one
// CodeFile, and so its tables. In an attempt, any function may throw Deferred.
class ProcessFiles {
 public:
  // `hot` keeps each file open until the end of its run. With `closes_early`, a file is closed with
  // the handle of the process that it was opened for, and opened again when another needs it.
  ProcessFiles(BrokerClient& broker, bool closes_early);

  // The file of a region that is not anonymous. It is never null, but may hold only a cause.
  const std::shared_ptr<CodeFile>& file_of(const Process& process, Region& region);

  // Opens a region's file although no sample may ever need it, and sees whether it lists JIT code.
  void open_ahead(Process& process, Region& region);

  void refresh_listings(Process& process);
  // Opens the process's memory, unless that has been tried.
  void hold_memory(Process& process);
  // The result has no parts if the memory is not held. `once` is as in BrokerClient::call().
  MemoryContent read_memory(const Process& process, std::span<const MemoryRange> ranges, bool once);

  // Reads a file only if the process's user could. Empty on failure.
  std::string read_source(const Process& process, const std::string& path, uint64_t most_bytes);

  void forget_unused();

 private:
  // The device and inode of the root directory, those of the file, and its path. Containers share
  // no CodeFile, because each may bring its own debug files. The path tells apart btrfs's
  // subvolumes, which have one device and the same inode numbers.
  using FileKey = std::tuple<uint64_t, uint64_t, uint64_t, uint64_t, std::string>;

  std::shared_ptr<BrokerExchange> open(const Process& process, BrokerRequest request,
                                       uint64_t place, const std::string& path = {});
  std::shared_ptr<CodeFile> open_mapped(const Process& process, const Region& region,
                                        bool is_optional);
  FileFinder finder(const ProcessRoot& root, const BrokeredFile& code);
  const std::shared_ptr<CodeFile>& missing_file(const std::string& path, const std::string& cause);

  BrokerClient& broker_;
  bool closes_early_;
  std::shared_ptr<CodeFile> vdso_;
  std::map<FileKey, std::weak_ptr<CodeFile>> files_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<CodeFile>> missing_files_;
};

// What may stall when the broker looks at a process, or at paths below its root directory.
constexpr uint64_t place_of_process(uint32_t pid) { return uint64_t{1} << 63 | pid; }

}  // namespace pmuscope
