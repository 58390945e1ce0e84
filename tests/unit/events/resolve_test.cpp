#include "events/names/resolve.h"

#include "base/text.h"
#include "events/names/syntax.h"
#include "events/perf/perf_event.h"
#include "events/planning/planner.h"
#include "made_up_host.h"

namespace pmuscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// One line for each PMU.
std::string encodings(const std::string& name, const Machine& machine) {
  const std::vector<ResolvedEvent> events = resolve_events(name, machine);
  EXPECT_EQ(events.size(), 1U) << name;
  std::string text;
  for (const Form& form : events[0].forms) text += (text.empty() ? "" : "\n") + form.text();
  return text;
}

std::vector<std::string> stems(const std::string& list) {
  std::vector<std::string> found;
  for (const ResolvedEvent& event : resolve_events(list, machine_for_cpu("GenuineIntel-6-55"))) {
    found.push_back(event.stem);
  }
  return found;
}

Encoding only_encoding(const std::string& name, const Machine& machine) {
  return resolve_events(name, machine).at(0).forms.at(0).parts.at(0).encoding;
}

TEST(Names, AliasesInAnyCaseGiveTheCanonicalStem) {
  EXPECT_THAT(
      stems("CPU-Cycles,faults,cs,cpu-clock,migrations,branch-instructions,ITLB-LOAD-MISSES,"
            "l1d-read-miss,d-tlb-write,LLC-misses"),
      ElementsAre("cycles", "page_faults", "context_switches", "cpu_seconds", "cpu_migrations",
                  "branches", "itlb_load_misses", "l1_dcache_load_misses", "dtlb_stores",
                  "llc_load_misses"));
}

TEST(Names, CacheEventsHaveTheKernelsEncoding) {
  const Machine machine = machine_for_cpu("GenuineIntel-6-55");
  const std::map<std::string, uint64_t> caches = {
      {"L1-dcache", 0}, {"L1-icache", 1}, {"LLC", 2}, {"dTLB", 3}, {"iTLB", 4}, {"branch", 5}};
  const std::vector<std::pair<std::string, uint64_t>> endings = {
      {"loads", 0},          {"load-misses", 0x10000},
      {"prefetches", 0x200}, {"prefetch-misses", 0x10200},
      {"stores", 0x100},     {"store-misses", 0x10100}};
  for (const auto& [cache, id] : caches) {
    const size_t known = id >= 4 ? 2 : id == 1 ? 4 : 6;
    for (size_t i = 0; i < known; ++i) {
      const Encoding encoding = only_encoding(cache + "-" + endings[i].first, machine);
      EXPECT_EQ(encoding.type, PERF_TYPE_HW_CACHE);
      EXPECT_EQ(encoding.config, id | endings[i].second) << cache << "-" << endings[i].first;
    }
  }
  EXPECT_EQ(only_encoding("branch-misses", machine).type, PERF_TYPE_HARDWARE);
}

TEST(Names, PresetsExpandAndRepeatsMerge) {
  EXPECT_THAT(
      stems("default,tlb,cpu-cycles"),
      ElementsAre("cycles", "instructions", "itlb_walks", "dtlb_walks", "page_faults",
                  "major_faults", "preemptions", "system_seconds", "itlb_walk_cycles",
                  "dtlb_walk_cycles", "itlb_stlb_hits", "dtlb_stlb_hits", "tlb_shootdowns"));
  EXPECT_EQ(stems("detailed").size(), 22U);
  EXPECT_THAT(stems("branch:u"), ElementsAre("branches_u", "branch_misses_u"));
}

TEST(Syntax, AListAsPeopleSaveItReadsLikeACleanOne) {
  EXPECT_EQ(stems("\xef\xbb\xbf Cycles ,\r\n\r\n{ branches , branch-misses }\r\nfaults,"),
            stems("cycles,{branches,branch-misses},faults"));
}

TEST(Syntax, RawFormsTermsAndModifiers) {
  const Machine machine = MadeUpHost().intel(0x55).machine();
  EXPECT_EQ(encodings("r0e85", machine), "0x0e85");
  EXPECT_EQ(encodings("cpu/r0x0E85/u", machine), "0x0e85:u");
  EXPECT_EQ(encodings("cpu/event=0x85,umask=0x0e,cmask=1/", machine), "0x1000e85");
  EXPECT_EQ(encodings("cpu/event=133,edge,inv=1/:k", machine), "0x840085:k");
  EXPECT_EQ(encodings("cpu/config=0x1b7,config1=5/", machine), "0x01b7,config1=0x5");
  EXPECT_EQ(encodings("mem-loads", machine), "0x01cd,config1=0x3*2");
  EXPECT_EQ(encodings("cpu/mem-loads,ldlat=30/", machine), "0x01cd,config1=0x1e*2");
  EXPECT_EQ(encodings("cycles:uk", machine), "generic:cycles");
  EXPECT_EQ(encodings("cpu/cycles/", machine), "generic:cycles");
  EXPECT_TRUE(only_encoding("cycles:u", machine).exclude_kernel);
  EXPECT_TRUE(only_encoding("{cycles}:k", machine).exclude_user);
  EXPECT_THAT(stems("r0e85,cycles:u,cpu/event=0x85,name=My.Walks/,faults/name='pf'/,cpu/event=1/"),
              ElementsAre("r0e85", "cycles_u", "my_walks", "pf", "cpu_event_1"));
}

TEST(Syntax, HostAndGuestModifiers) {
  const Machine machine = MadeUpHost().intel(0x55).machine();
  const auto excluded = [&](const std::string& name) {
    const perf_event_attr attributes = attributes_of(only_encoding(name, machine));
    return std::string(attributes.exclude_host ? "host" : "") +
           (attributes.exclude_guest ? "guest" : "");
  };
  EXPECT_EQ(excluded("cycles"), "");
  EXPECT_EQ(excluded("CYCLES:H"), "guest");
  EXPECT_EQ(excluded("{r1}:G"), "host");
  EXPECT_EQ(excluded("cycles:HG"), "");
  EXPECT_EQ(encodings("cpu/event=0x3c/HU", machine), "0x003c:uH");
  EXPECT_THAT(stems("\xef\xbb\xbf"
                    "default:H,cycles:kG"),
              ElementsAre("cycles_host", "instructions_host", "itlb_walks_host", "dtlb_walks_host",
                          "page_faults", "major_faults", "preemptions", "system_seconds",
                          "cycles_k_guest"));
}

TEST(Syntax, AFieldMayBeSplitAcrossTheConfig) {
  EXPECT_EQ(encodings("cpu/event=0x1d0,umask=3/", MadeUpHost().amd(25, 0x11).machine()),
            "0x1000003d0");
}

TEST(Syntax, BadListsAreRefusedWithTheirCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" ,", "is empty"},
      {"cylces", "did you mean 'cycles'"},
      {"defualt", "did you mean 'default'"},
      {"iTLB-stores", "unknown event"},
      {"itlb_misses.walk_complete", "did you mean 'itlb_misses.walk_completed'"},
      {"l2_rqsts.bananas", "unknown event 'l2_rqsts.bananas'; `pmuscope events` lists"},
      {"l2_rqsts.bananas", "cpu/event=0x85,umask=0x0e"},
      {"walks", "unknown event 'walks'; `pmuscope events` lists"},
      {"itlb_misses.stlb_hit.u", "unknown event"},
      {"{cycles", "has no '}'"},
      {"cycles}", "expected the name"},
      {"{{cycles}}", "do not nest"},
      {"{}", "is empty"},
      {"cycles instructions", "expected a comma"},
      {"cycles:pppp", "not a modifier"},
      {"cycles:S", ":H (host)"},
      {"cycles:user", "not a modifier"},
      {"itlb_misses:stlb_hit", "follows a dot"},
      {"default:user", "not a modifier"},
      {"l2_rqsts:bananas", "follows a dot"},
      {"cycl*", "only a tracepoint takes"},
      {"faults:G", "takes no :G"},
      {"cpu/event=1", "no closing '/'"},
      {"cpu/event=x/", "bad event term"},
      {"cpu/event=0x10000000000000000/", "at most 64 bits"},
      {"cpu/event=0x10085/", "does not fit"},
      {"cpu/evnt=1/", "has no term 'evnt'"},
      {"cycles/cmask=1/", "term"},
      {"faults/cmask=1/", "takes no term"},
      {"default/name=x/", "takes no terms"},
      {"preemptions:u", "not read from a counter"},
      {"cycles,r1/name=cycles/", "would both be the metric 'cycles'"},
      {"r1/name=cpu_seconds/", "always on"},
      {"r1/name=kilobytes/", "promtool"},
      {"r1/name=_/", "no letter or digit"},
      {"r1/name=a\"b/", "name= takes"},
      {"../../cpu/event=1/", "expected the name"},
      {std::string(kMaxEventListBytes + 1, ','), "longer than 16384 bytes"}};
  MadeUpHost without_pmu;
  MadeUpHost with_pmu;
  for (const HostPaths& paths : {without_pmu.paths(), with_pmu.intel(0x55).paths()}) {
    for (const auto& bad : cases) {
      SCOPED_TRACE(bad.first.substr(0, 40));
      expect_usage_error([&] { resolve_events(bad.first, read_machine(paths)); }, bad.second);
    }
  }
  std::string masks = "itlb_misses";
  for (int i = 0; i < 1500; ++i) masks += ".stlb_hit";
  expect_usage_error([&] { resolve_events(masks, read_machine(with_pmu.paths())); },
                     "unknown event");
  std::string many;
  for (size_t i = 0; i <= kMaxListedEvents; ++i) many += "cs,";
  expect_usage_error([&] { parse_event_list(many); }, "more than 256 events");
}

TEST(Sysfs, OtherPmusServeOnlyIfTheyCountPerCpu) {
  MadeUpHost host;
  host.add_pmu("msr", 9, {{"format/event", "config:0-63"}, {"events/aperf", "event=0x01"}});
  host.add_pmu("power", 11, {{"cpumask", "0"}});
  host.add_pmu("hisi_l3c_0", 12, {{"cpumask", "0"}});
  EXPECT_EQ(only_encoding("msr/aperf/", host.machine()), (Encoding{"msr", 9, 1}));
  for (const char* name : {"power/energy-pkg/", "hisi_l3c/rd_hit/", "uncore_imc/cas_count_read/",
                           "UNC_M_CAS_COUNT.RD", "l3_lookup_state.all_l3_req_typs"}) {
    EXPECT_THAT(resolve_events(name, host.machine()).at(0).advice, HasSubstr("whole socket"))
        << name;
  }
  for (const char* name : {"msr/smi/", "intel_pt//", "arm_spe_0/ts_enable=1/"}) {
    EXPECT_EQ(resolve_events(name, host.machine()).at(0).reason, "not_supported") << name;
  }
}

TEST(Sysfs, APmuNeedsNoNumber) {
  EXPECT_EQ(only_encoding("armv8_pmuv3/event=0x11/", MadeUpHost().arm("0x410fd0c0").machine()),
            (Encoding{"armv8_pmuv3_0", 8, 0x11}));
}

TEST(Sysfs, TracepointsComeFromTracefsWithWildcardsInAnyCase) {
  MadeUpHost host;
  const auto first = [&](const char* name) { return resolve_events(name, host.machine()).at(0); };
  EXPECT_THAT(first("sched:sched_switch").advice, HasSubstr("mount -t tracefs"));
  host.write("sys/kernel/tracing/events/sched/enable", "0");
  host.write("sys/kernel/tracing/events/sched/sched_switch/id", "310");
  host.write("sys/kernel/tracing/events/sched/sched_wakeup/id", "311");
  EXPECT_EQ(only_encoding("SCHED:Sched_Switch", host.machine()),
            (Encoding{"tracepoint", PERF_TYPE_TRACEPOINT, 310}));
  EXPECT_EQ(first("sched:sched_wakeup:k").stem, "sched_sched_wakeup_k");
  EXPECT_EQ(resolve_events("s*:s*", host.machine()).size(), 2U);
  EXPECT_EQ(first("sched:sched_stat").reason, "not_supported");
  host.write("sys/kernel/tracing/events/sched/sched_stat_runtime/id", "312");
  MadeUpTrials trials;
  EXPECT_THAT(plan_for_machine("sched:*", host.machine(), trials).missing,
              ElementsAre(testing::Field(&MissingEvent::advice, HasSubstr("nanoseconds"))));
}

TEST(Syntax, PerfsOtherModifiers) {
  const Machine machine = MadeUpHost().intel(0x55).machine();
  const auto attributes = [&](const char* name) {
    return attributes_of(only_encoding(name, machine));
  };
  const perf_event_attr hypervisor = attributes("cycles:h");
  EXPECT_TRUE(hypervisor.exclude_user && hypervisor.exclude_kernel && !hypervisor.exclude_hv);
  EXPECT_TRUE(attributes("cycles:u").exclude_hv);
  EXPECT_FALSE(attributes("cycles:uh").exclude_hv || attributes("cycles:uh").exclude_user);
  EXPECT_TRUE(attributes("cycles:D").pinned && !attributes("cycles").pinned);
  EXPECT_EQ(resolve_events("{cycles:upp}:W", machine)[0].modifiers.precision, 2);
  EXPECT_THAT(
      stems("cycles:ppp,branches:DP,cycles:h,task-clock:u,cs:k,cs:u,faults:H,system_time"),
      ElementsAre("cycles", "branches", "cycles_hypervisor", "cpu_seconds", "context_switches",
                  "context_switches_u", "page_faults", "system_seconds"));
  MadeUpTrials trials;
  EXPECT_EQ(plan_for_machine("cycles:D,instructions,branches", machine, trials).groups.size(), 2U);
}

TEST(Names, AWordThatTheLinterDislikesIsJoinedToItsNeighbour) {
  EXPECT_THAT(stems("idq.ms_uops,uops_retired.ms:u,r1/name=kilobytes_read/,r2/name=m_s_a_counter/"),
              ElementsAre("idq_msuops", "uops_retiredms_u", "kilobytesread", "msacounter"));
}

TEST(VendorNames, SkylakesItlbEventsHaveIntelsEncodings) {
  const Machine machine = MadeUpHost().intel(0x55).machine();
  const std::map<std::string, std::string> expected = {
      {"iTLB-load-misses", "generic:iTLB-load-misses"},
      {"iTLB-loads", "generic:iTLB-loads"},
      {"frontend_retired.itlb_miss", "0x01c6,config1=0x14"},
      {"itlb.itlb_flush", "0x01ae"},
      {"itlb_misses.miss_causes_a_walk", "0x0185"},
      {"itlb_misses.stlb_hit", "0x2085"},
      {"itlb_misses.walk_active", "0x1001085"},
      {"ITLB_MISSES.WALK_COMPLETED", "0x0e85"},
      {"itlb_misses.walk_completed_1g", "0x0885"},
      {"itlb_misses.walk_completed_2m_4m", "0x0485"},
      {"itlb_misses.walk_completed_4k", "0x0285"},
      {"itlb_misses.walk_pending", "0x1085"},
      {"itlb_misses.walk_pending/cmask=2/", "0x2001085"},
      {"inst_retired.any", "0x00c0"}};
  for (const auto& [name, encoding] : expected) EXPECT_EQ(encodings(name, machine), encoding);
  EXPECT_EQ(encodings("itlb_misses.walk_completed", machine_for_cpu("GenuineIntel-6-8F")),
            "0x0e11");

  EXPECT_EQ(encodings("topdown.bad_spec_slots", machine_for_cpu("GenuineIntel-6-8F")), "0x04a4");

  const ResolvedEvent on_amd =
      resolve_events("itlb.itlb_flush", machine_for_cpu("AuthenticAMD-25-11"))[0];
  EXPECT_TRUE(on_amd.absent());
  EXPECT_THAT(on_amd.advice, HasSubstr("raw form"));
  EXPECT_GT(named_events(machine).size(), 300U);
}

TEST(TlbTable, HasTheVendorsEncodings) {
  const std::string skylake = "0x0e85 0x0e08+0x0e49 0x1001085 0x1001008+0x1001049";
  const std::string golden_cove = "0x0e11 0x0e12+0x0e13 0x1001011 0x1001012+0x1001013";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"GenuineIntel-6-5E genuineintel-6-55-7 GenuineIntel-6-6A GenuineIntel-6-8C "
       "GenuineIntel-6-AF",
       skylake},
      {"GenuineIntel-6-8F GenuineIntel-6-CF GenuineIntel-6-AD", golden_cove},
      {"GenuineIntel-6-97 GenuineIntel-6-B7",
       "0x0e11\n0x0e85 0x0e12+0x0e13\n0x0e08+0x0e49 0x1001011 0x1001012+0x1001013"},
      {"AuthenticAMD-23-1 AuthenticAMD-23-31 AuthenticAMD-25-01 AuthenticAMD-25-11 "
       "AuthenticAMD-26-2",
       "0xff85 0xf045  "},
      {"0x410fd0c0 0x00000000413fd0c1 0x410fd400 0x410fd490 0x410FD4F0 0x410fd8e0",
       "0x0035 0x0034  "},
      {"0x410fd840", "0x0035 0x0034 0x8129 0x8128"},
      {"GenuineIntel-6-3F",
       "generic:iTLB-load-misses generic:dTLB-load-misses+generic:dTLB-store-misses  "}};
  for (const auto& [ids, expected] : cases) {
    for (const std::string_view id : split(ids, ' ')) {
      const Machine machine = machine_for_cpu(std::string(id));
      EXPECT_EQ(
          fmt::format("{} {} {} {}", encodings("itlb-walks", machine),
                      encodings("dtlb-walks", machine), encodings("itlb-walk-cycles", machine),
                      encodings("dtlb-walk-cycles", machine)),
          expected)
          << id;
    }
  }
}

TEST(TlbTable, EveryRowIsReachedByACpuId) {
  std::set<const CpuRow*> reached;
  for (int model = 0; model < 256; ++model) {
    std::vector<std::string> ids = {fmt::format("GenuineIntel-6-{:X}", model),
                                    fmt::format("0x410fd{:02x}0", model)};
    if (model % 16 == 0) {
      for (const int family : {23, 25, 26})
        ids.push_back(fmt::format("AuthenticAMD-{}-{:X}", family, model));
      ids.push_back(fmt::format("0xc00fac{:02x}", model));
    }
    for (const std::string& id : ids) {
      for (const CpuRow* row : rows_for_cpu(id)) reached.insert(row);
    }
  }
  for (const CpuRow& row : cpu_table()) EXPECT_TRUE(reached.contains(&row)) << row.name;
}

TEST(Machines, AreIdentifiedAsPerfDoes) {
  EXPECT_EQ(MadeUpHost().intel(143).machine().cpu_model, "GenuineIntel-6-8F");
  EXPECT_EQ(MadeUpHost().amd(25, 17).machine().cores.at(0).row->name, "Zen 4");
  const Machine arm = MadeUpHost().arm("0x00000000413fd0c1").machine();
  EXPECT_EQ(arm.cpu_model, "0x410fd0c0");
  EXPECT_EQ(only_encoding("STALL_BACKEND", arm), (Encoding{"armv8_pmuv3_0", 8, 0x24}));
  for (const char* id : {"", "skylake", "GenuineIntel-6", "GenuineIntel-6-100", "0xzz"}) {
    expect_usage_error([&] { machine_for_cpu(id); }, "is not a CPU id");
  }
}

}  // namespace
}  // namespace pmuscope::test
