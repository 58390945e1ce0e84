#include "profiling/broker/broker_for_run.h"

#include <poll.h>

#include <array>
#include <set>

#include "base/file.h"
#include "profiling/broker/broker_loop.h"
#include "profiling/broker/child_process.h"
#include "profiling/broker/packets.h"
#include "profiling/symbols/byte_reader.h"

namespace pmuscope {
namespace {

// It reports a process, or a file that has been mapped as code, or comes with the table of walks.
struct BrokerNotice {
  SampledProcess process;
  uint64_t device = 0;
  uint64_t inode = 0;
};

void read_notices(const Fd& notices, Broker& broker) {
  std::array<char, sizeof(BrokerNotice)> buffer{};
  for (pollfd wait{notices.get(), POLLIN}; ::poll(&wait, 1, 0) > 0;) {
    std::vector<Fd> walks;
    const std::optional<std::string_view> packet = receive_packet(notices, buffer, &walks);
    if (!packet) return;
    const auto notice = ByteReader(*packet).read<BrokerNotice>();
    if (!walks.empty()) {
      broker.take_walks(walks[0]);
    } else if (notice.inode != 0) {
      broker.note_code_file(notice.device, notice.inode);
    } else {
      broker.note_sampled(notice.process);
    }
  }
}

}  // namespace

BrokerForRun::BrokerForRun(bool annotates) {
  Fd requests;
  Fd notices;
  std::tie(socket_, requests) = packet_socket_pair();
  std::tie(notices_, notices) = packet_socket_pair();
  pid_ = fork_helper({requests.get(), notices.get()}, [&] {
    require_descriptors(0);
    Broker broker({.annotates = annotates});
    run_broker(broker, requests, {notices.get(), [&] { read_notices(notices, broker); }});
  });
}

BrokerForRun::~BrokerForRun() { end_helper(pid_); }

void BrokerForRun::share_walks(int walks_fd) const {
  send_packet(notices_, bytes_of(BrokerNotice{}), {}, {walks_fd});
}

void BrokerForRun::note_sampled(const SampledProcess& process) const {
  send_packet(notices_, bytes_of(BrokerNotice{process}));
}

void BrokerForRun::note_changes(const std::vector<MemoryChange>& changes) const {
  std::set<std::pair<uint64_t, uint64_t>> files;
  for (const MemoryChange& change : changes) {
    const Mapping& mapping = change.mapping;
    if (mapping.inode != 0 && files.emplace(mapping.device, mapping.inode).second)
      send_packet(notices_, bytes_of(BrokerNotice{{}, mapping.device, mapping.inode}));
  }
}

}  // namespace pmuscope
