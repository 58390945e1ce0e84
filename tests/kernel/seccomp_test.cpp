// A container's seccomp profile may answer an unlisted system call with ENOSYS, as if the kernel
// lacked it.

#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "support/host/child.h"

namespace pmuscope::test {
namespace {

std::string check_without_call(uint32_t call) {
  Child check({built("pmuscope"), "check", "--web.listen-address=127.0.0.1:0"}, [call] {
    std::array<sock_filter, 4> rules{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{.len = rules.size(), .filter = rules.data()};
    if (::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) ::_exit(99);
  });
  EXPECT_EQ(check.wait(), 1) << check.output();
  return check.output();
}

TEST(Seccomp, AFilterThatHidesBpfIsNamed) {
  EXPECT_THAT(check_without_call(SYS_bpf),
              testing::HasSubstr("a seccomp filter hides the bpf system call"));
}

TEST(Seccomp, AFilterThatHidesPerfEventsIsNamed) {
  EXPECT_THAT(check_without_call(SYS_perf_event_open),
              testing::HasSubstr("a seccomp filter blocks perf_event_open although"));
}

}  // namespace
}  // namespace pmuscope::test
