#pragma once

// How the overhead budget (--overhead.budget, 1% of each CPU by default) is divided. Every limiter
// takes its number from this table. A share is a fraction of the budget unless it says otherwise.
//
//   counting                    0.80
//     context switches            at least 0.30, and all that the other sources leave
//       sampling                    0.15 to 0.50
//       the switch hook             the rest
//     other sources               at most 0.50 together, or 0.80 if no counter is read
//       the run-queue timer         at most 0.10
//       requested sweeps            at most 0.10
//       other hooks, tracepoints    the rest
//   the profile                 0.15, or more out of what counting leaves unspent
//     events for page faults      at most 0.20
//     samples                     at most 0.50
//   reserve                     0.05
//
// Lines at the same depth can be spent at the same time. An indented line comes out of the line
// above it, and is not added to it.
//
// Some work cannot be skipped and so has no share: the hooks on fork, exec and exit, reading the
// paths of new cgroups, and scrapes. That work is measured, and it shrinks the shares of context
// switches and of the profile down to their minimums. The lowest rates of the timers and of
// sampling are kept too, even under a budget so small that they exceed their shares.
namespace pmuscope::share {

// All of counting on one CPU, with that CPU's part of the exporter's own CPU time.
constexpr double kCounting = 0.8;

// Reading the counters at their overflows, on a CPU that cannot afford to read them at each switch.
// The minimum keeps the estimates usable. Beyond the maximum, more samples gain little.
constexpr double kMinSampling = 0.15;
constexpr double kMaxSampling = 0.5;

// The switch hook and sampling together always get this much, since they produce the counts.
constexpr double kMinSwitches = 2 * kMinSampling;

// The calls of the switch hook where it returns at once, together with the other sources. Above
// this there is no room for the minimum of sampling, and the hook is detached.
constexpr double kSwitchHookCalls = kCounting - kMinSampling;

// The other detachable hooks, the tracepoints, the run-queue timer and requested sweeps, together.
// Above this the costliest hook is detached, or the costliest tracepoint is closed.
constexpr double kOtherSources = kCounting - kMinSwitches;

// The timer that samples a CPU's run queue. It slows down to stay within this share.
constexpr double kQueueTimer = 0.1;

// The sweeps and flushes that the BPF programs request, which a tenant can cause at will. The
// exporter's thread does them, so this is a share of one CPU's budget for the whole node.
constexpr double kRequests = 0.1;

// The profile gets what counting leaves of kCounting, and at least the minimum. It therefore never
// turns an exact count into an estimate. Its samples may take no more than the maximum.
constexpr double kMinProfile = 0.15;
constexpr double kMaxProfile = 0.5;

// Never allotted. It pays for the moments before a storm (a very high rate of events) is noticed,
// and for the symbolizer's overshoot. Without a profile, the profile's minimum is in reserve too.
constexpr double kReserve = 0.05;

// While a software event for page faults is enabled, every fault pays for it. That cost is deducted
// first, and may reach this fraction of what the samples would get without it.
constexpr double kProfileFaults = 0.4;
// The samples' allowance is divided between the overflows, and copying and symbolizing the stacks.
constexpr double kProfileOverflows = 1.0 / 3;
constexpr double kProfileStacks = 1 - kProfileOverflows;

// These are fractions of the stacks' part. The sampling probability keeps the symbolizer within
// that part on average, and these are the hard limits for one cgroup and for the whole node.
constexpr double kSymbolizerPerCgroup = 0.3;
constexpr double kSymbolizerLimit = 1.2;

// These are fractions of one CPU, and not of the budget. Turning command lines into program labels
// counts as work that cannot be skipped, and these only bound the damage of a slow rule.
constexpr double kNaming = 0.1;
constexpr double kNamingPerCgroup = 0.02;

}  // namespace pmuscope::share
