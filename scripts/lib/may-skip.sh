# shellcheck shell=bash disable=SC2034
# The tests that each suite expects to skip on some hosts, with what such a host lacks.

UNIT_MAY_SKIP=(
  'PerfLists.LibpfmAgrees*' # x86, where alone libpfm4 has Intel's and AMD's tables
)

KERNEL_MAY_SKIP=(
  'Attribution.OnV1*' 'SeriesLife.ARenamedV1*' # cgroup v1
  'Budget.ACounterWithNoInterrupt*'            # the event msr/tsc/
  'Memory.HugeBytes*'                          # transparent huge pages
  'ThreadCounts.MajorFaults*'                  # a disk under the build directory
  'Waits.OnlyACgroupWithCpuIdle*'              # Linux 5.15
)

SYSTEM_MAY_SKIP=(
  '*/test_cgroup_label.py.*'                     # cgroup v1 beside v2
  '*/test_pages*.py.*'                           # huge pages in the mode madvise
  '*/test_profile_access.py.*ipv6*'              # IPv6
  '*/test_profile_tenants.py.*stalled*'          # FUSE
  '*/test_runtimes*.py.*node*'                   # Node 20, 22 or 24
  '*/test_runtimes.py.*yjit*'                    # a Ruby with YJIT
  '*.test_without_privilege_a_command*'          # perf_event_paranoid at 2
)

ACCURACY_MAY_SKIP=(
  'Pmu.*Walks*' 'Pmu.InstructionsOf*' # a PMU
  'Storms.ACounterWithNoInterrupt*'   # the event msr/tsc/
  'WaitShares.ACgroupWithCpuIdle*'    # Linux 5.15
)
